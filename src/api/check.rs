//! What a scenario's probes tolerate, and how fast they react.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Error, Files, Scenario};
use crate::check::report::edits;
use crate::check::report::{Report, TextStyle, words};
use crate::check::{Check, Checked, Figure, HarmName, Requirement, Trend, check};
use crate::input::{Diagnostic, Edit, Options, Repository};
use crate::kernel::Time;
use crate::spec::{FindingName, Requirements, Version};

/// What `check` holds the containers to, where no annotation says otherwise.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// A start this slow must always survive.
    pub startup: Option<Time>,
    /// So must a start that needs this much CPU time, under the container's limit.
    pub startup_cpu: Option<Time>,
    /// A pause this long must never cause a restart.
    pub stall: Option<Time>,
    /// A hung process must always be restarted this soon.
    pub restart_within: Option<Time>,
    /// Findings to leave out.
    pub ignore: Vec<FindingName>,
    /// The manifests as they were. What they had too is not new.
    pub baseline: Option<Files>,
    /// The version that the baseline ran on. With no `baseline`, the manifests are the same.
    pub baseline_kubernetes: Option<Version>,
    /// Manifests that make no pods are no error.
    pub allow_empty: bool,
    of_containers: Vec<(String, Requirements)>,
}

impl CheckOptions {
    /// Holds the containers of `target`, a workload or `[WORKLOAD/]CONTAINER`, to this whatever their
    /// annotations say. `None` waives the requirement.
    pub fn require(&mut self, target: &str, requirement: Requirement, time: Option<Time>) {
        self.of_containers
            .push((target.to_owned(), requirement.alone(time)));
    }
}

impl Scenario {
    /// Experiments on its manifests, as `podsim check` does. Its apps and actions play no part.
    pub fn check(&self, options: &CheckOptions) -> Result<CheckReport, Error> {
        self.files.check(&self.options, options)
    }
}

impl Files {
    /// The same as [`Scenario::check`], for manifests whose scenario need not be valid.
    pub fn check(&self, options: &Options, against: &CheckOptions) -> Result<CheckReport, Error> {
        // The experiments choose their own seeds, lags and durations.
        let mut options = Options {
            only: options.only.clone(),
            namespace: options.namespace.clone(),
            kubernetes: options.kubernetes,
            set: options.set.clone(),
            values: options.values,
            manifests_only: self.has_scenario(),
            required: against.of_containers.clone(),
            allows_empty: against.allow_empty,
            ..Options::default()
        };
        let loaded = self.load(&options)?.loaded;
        if loaded.describes_apps {
            return Err(Error::invalid(
                "check tries out apps of its own, so --set can change only the manifests",
            ));
        }
        let required = Requirements {
            startup: against.startup,
            startup_cpu: against.startup_cpu,
            stall: against.stall,
            restart_within: against.restart_within,
        };
        let mut checked = check(&loaded.scenario, required, &against.ignore);
        if against.baseline.is_some() || against.baseline_kubernetes.is_some() {
            let mut as_it_was = Options {
                kubernetes: against.baseline_kubernetes.or(options.kubernetes),
                namespace: options.namespace.clone(),
                manifests_only: true,
                // The change may be the one that adds the first workload.
                allows_empty: true,
                ..Options::default()
            };
            // `set` is part of the change, unless only the version changes.
            if against.baseline.is_none() {
                as_it_was.set.clone_from(&options.set);
                as_it_was.only.clone_from(&options.only);
            }
            let baseline = against.baseline.as_ref().unwrap_or(self);
            let old = baseline.load(&as_it_was)?.loaded;
            let before = check(&old.scenario, Requirements::default(), &against.ignore);
            checked.compare_with(&loaded, &before, &old);
            // What `only` leaves out has not been removed.
            if !options.only.is_empty() {
                checked.comparison.removed.clear();
            }
        }
        let picks_by_name = !options.only.is_empty() || loaded.scenario.workloads.len() > 1;
        options.only.clear();
        Ok(CheckReport {
            check: checked,
            words: self.words_with(&options),
            picks_by_name,
            warnings: loaded.log.to_vec(),
        })
    }
}

/// All that `check` found.
pub struct CheckReport {
    check: Check,
    words: Vec<String>,
    picks_by_name: bool,
    warnings: Vec<Diagnostic>,
}

impl CheckReport {
    fn report(&self) -> Report<'_> {
        Report {
            check: &self.check,
            words: &self.words,
            picks_by_name: self.picks_by_name,
        }
    }

    /// Each container that is meant to keep running.
    pub fn containers(&self) -> impl ExactSizeIterator<Item = CheckedContainer<'_>> {
        let all = self.check.containers.iter();
        all.map(|checked| CheckedContainer {
            report: self,
            checked,
        })
    }

    /// The warnings and notes about the input.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Whether a requirement is unmet that the baseline, if there is one, met.
    pub fn has_unmet(&self) -> bool {
        self.check.has_new_shortfalls()
    }

    /// Whether there is a finding, other than a note, that the baseline does not have.
    pub fn has_findings(&self) -> bool {
        self.check.has_new_findings()
    }

    /// Whether it has any of the [`harms`](CheckReport::harms).
    pub fn has_worse(&self) -> bool {
        !self.check.comparison.harms.is_empty()
    }

    /// What the baseline guaranteed, and no longer holds.
    pub fn harms(&self) -> Vec<Harm> {
        let all = self.check.comparison.harms.iter().map(|harm| Harm {
            name: harm.name,
            object: harm.object.qualified(),
            message: harm.text.clone(),
            causes: harm.causes.iter().map(ToString::to_string).collect(),
            file: harm.origin().source.name.clone(),
            line: harm.origin().line,
            replay: self.report().replay_of_harm(harm),
        });
        all.collect()
    }

    /// What `podsim check` prints.
    pub fn to_text(&self, style: TextStyle) -> String {
        self.report().text(style)
    }

    /// What `podsim check -o json` prints.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", self.report().json())
    }

    /// What `podsim check -o markdown` prints.
    pub fn to_markdown(&self) -> String {
        self.report().markdown()
    }

    /// What `podsim check -o sarif` prints. It points at the files of the repository that the
    /// working folder is in, and looks there for a chart's templates.
    pub fn to_sarif(&self) -> String {
        let repository = Repository::of_working_folder();
        format!(
            "{:#}\n",
            self.report().sarif(&|origin| repository.locate(origin))
        )
    }
}

impl fmt::Debug for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(TextStyle::default()))
    }
}

/// What `check` found of one container.
#[derive(Clone, Copy)]
pub struct CheckedContainer<'a> {
    report: &'a CheckReport,
    checked: &'a Checked,
}

impl<'a> CheckedContainer<'a> {
    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.checked.container().name
    }

    /// Its workload, as `kind/name`.
    pub fn workload(&self) -> String {
        self.checked.workload.id.to_string()
    }

    /// The least and the most over every phase and lag, where there are bounds.
    pub fn figure(&self, figure: Figure) -> Option<RangeInclusive<Time>> {
        let span = self.checked.figures.span(figure)?;
        Some(span.min..=span.max)
    }

    /// The commands that reach the least and the most of a figure.
    pub fn replays(&self, figure: Figure) -> Option<[String; 2]> {
        let ends = &self.checked.figures.get(figure).ok()?.witnesses;
        Some([&ends.min, &ends.max].map(|end| self.report.report().replay(self.checked, end)))
    }

    /// How long the drain of a node takes at best and at worst, where the workload has a budget
    /// that lets it end. Only a pod's first regular container has it.
    pub fn drain(&self) -> Option<RangeInclusive<Time>> {
        let span = self.checked.drain.as_ref()?.span;
        Some(span.min..=span.max)
    }

    /// Which way a figure has gone, if it differs from the baseline's.
    pub fn trend(&self, figure: Figure) -> Option<Trend> {
        let mut shifts = self.checked.shifts.iter();
        Some(shifts.find(|shift| shift.figure == figure)?.trend)
    }

    /// The mistakes in its manifest that a run demonstrates.
    pub fn findings(&self) -> Vec<Finding> {
        let all = self.checked.findings.iter().map(|finding| {
            let (message, _) = words::evidence(&finding.evidence);
            Finding {
                name: finding.name,
                message,
                file: finding.origin.source.name.clone(),
                line: finding.origin.line,
                replay: self
                    .report
                    .report()
                    .replay(self.checked, &finding.experiment),
                fix: finding.evidence.fix(),
                edit: edits::of_finding(finding),
                is_new: finding.is_new,
                is_note: finding.is_note,
            }
        });
        all.collect()
    }

    /// The requirements that its worst case does not meet.
    pub fn unmet(&self) -> Vec<Requirement> {
        let all = self.checked.shortfalls.iter();
        all.map(|shortfall| shortfall.requirement).collect()
    }

    /// Probes that were verified to meet them, as YAML to put in the container. In place of a
    /// handler that is masked, a comment says which one to copy.
    pub fn fix(&self) -> Option<String> {
        let fix = self.checked.fix.as_ref()?.as_ref().ok()?;
        Some(words::fix_yaml(self.checked, &fix.container))
    }

    /// The same fix as changes to the manifest's text, in their order. There are none where
    /// [`CheckedContainer::try_edits`] is an error.
    pub fn edits(&self) -> Option<Vec<Edit>> {
        self.try_edits().ok()
    }

    /// The error says why the text cannot be changed, as when an alias shares the probe.
    pub fn try_edits(&self) -> Result<Vec<Edit>, Error> {
        let fix = self.checked.fix.as_ref().and_then(|fix| fix.as_ref().ok());
        let fix = fix.ok_or_else(|| Error::invalid("there is no fix"))?;
        edits::of_probes(self.checked, &fix.container).map_err(Error::invalid)
    }

    /// Its workload's namespace.
    pub fn namespace(&self) -> &'a str {
        &self.checked.workload.id.namespace
    }

    /// The line of its file that it begins on.
    pub fn line(&self) -> u32 {
        self.checked.container().origin.line
    }

    /// A sentence for each of [`CheckedContainer::unmet`].
    pub fn shortfalls(&self) -> Vec<String> {
        self.checked
            .shortfalls
            .iter()
            .map(words::shortfall)
            .collect()
    }
}

/// Something that the baseline guaranteed, and that no longer holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Harm {
    /// Which kind it is.
    pub name: HarmName,
    /// The workload or the Service that suffers it.
    pub object: String,
    /// What it is, in a sentence.
    pub message: String,
    /// The edits that bear on it, a clause each.
    pub causes: Vec<String>,
    /// The file that the first of those is in.
    pub file: String,
    /// Its line there, from 1.
    pub line: u32,
    /// The command that shows it, where a run can.
    pub replay: Option<String>,
}

/// A mistake in a manifest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Which one it is.
    pub name: FindingName,
    /// What a run showed.
    pub message: String,
    /// The file that it is in.
    pub file: String,
    /// Its line there, from 1.
    pub line: u32,
    /// The command that plays that run.
    pub replay: String,
    /// What to put in place of that line, where a run has verified it.
    pub fix: Option<String>,
    /// The same as a change to the file's text.
    pub edit: Option<Edit>,
    /// The baseline, if there is one, does not have it.
    pub is_new: bool,
    /// A sound manifest often looks the same, so it does not fail `--strict`.
    pub is_note: bool,
}
