//! A scenario, ready to be run.

use std::io::{BufRead, Cursor, Read};
use std::path::Path;
use std::time::Duration;

use super::{Error, Files, Playback, Trace};
use crate::analysis::golden::{Golden, read_header};
use crate::analysis::outcome::Outcome;
use crate::input::{Diagnostic, ErrorKind, Loaded, Options};
use crate::kernel::Time;
use crate::report::golden::Differs;
use crate::spec::{self, Moment, Timing, Values, Version, limits};
use crate::trace::{Sink, Summary};
use crate::view::flow::block;
use crate::{analysis, cluster, report};

/// Manifests, how their apps behave, and what is done to them.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(super) files: Files,
    pub(super) options: Options,
    pub(super) loaded: Loaded,
}

impl Scenario {
    /// Reads a scenario, or bare manifests, from YAML or JSON. Paths in it are relative to the
    /// working folder.
    pub fn from_yaml(text: &str) -> Result<Scenario, Error> {
        Files::from_yaml("<scenario>", text)?.load(&Options::default())
    }

    /// Reads a file or a folder. A word that is no path names a built-in scenario.
    pub fn open(path: impl AsRef<Path>) -> Result<Scenario, Error> {
        Files::open(&[path])?.load(&Options::default())
    }

    /// Changes an app key or a field of a manifest, as `--set` does: `listen=80`,
    /// `web.livenessProbe.periodSeconds=5`.
    pub fn set(mut self, setting: &str) -> Result<Scenario, Error> {
        self.options.set.push(setting.to_owned());
        self.files.load(&self.options)
    }

    /// Chooses the version of Kubernetes, such as `"1.35"`.
    pub fn kubernetes(mut self, version: &str) -> Result<Scenario, Error> {
        self.options.kubernetes = Some(version.parse().map_err(Error::invalid)?);
        self.files.load(&self.options)
    }

    /// Masks nothing in what comes of it, as under `--show-values`.
    pub fn show_values(mut self) -> Result<Scenario, Error> {
        self.options.values = Values::Shown;
        self.files.load(&self.options)
    }

    /// Chooses between the lags of a real node and none.
    #[must_use]
    pub fn timing(mut self, timing: Timing) -> Scenario {
        self.options.timing = Some(timing);
        self.loaded.scenario.settings.timing = timing;
        self
    }

    /// Chooses the lags and the draws. The same scenario and seed always give the same trace.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Scenario {
        self.options.seed = Some(seed);
        self.loaded.scenario.seed = seed;
        self
    }

    /// Chooses how long to simulate.
    #[must_use]
    pub fn duration(mut self, duration: Duration) -> Scenario {
        self.options.duration = Some(duration.into());
        self.loaded.scenario.duration = duration.into();
        self
    }

    /// Its `description`.
    pub fn description(&self) -> &str {
        &self.loaded.scenario.description
    }

    /// The last moment that it simulates.
    pub fn end(&self) -> Time {
        self.loaded.scenario.duration
    }

    /// The version of Kubernetes that it models.
    pub fn version(&self) -> Version {
        self.loaded.scenario.settings.version
    }

    /// Its workloads, as `kind/name`.
    pub fn workloads(&self) -> Vec<String> {
        let all = self.loaded.scenario.workloads.iter();
        all.map(|workload| workload.id.to_string()).collect()
    }

    /// The warnings and notes about its input.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.loaded.log.to_vec()
    }

    /// What podsim took for granted, each with the flag that changes it.
    pub fn assumptions(&self) -> Vec<String> {
        let all = self.loaded.scenario.assumptions.iter();
        all.map(ToString::to_string).collect()
    }

    pub(super) fn runnable(&self) -> Result<&spec::Scenario, Error> {
        limits::check_duration(self.end()).map_err(|past| Error::new(ErrorKind::Limit, past))?;
        Ok(&self.loaded.scenario)
    }

    /// Returns how many events that took.
    pub(crate) fn run_into(&self, sink: &mut dyn Sink) -> Result<u64, Error> {
        cluster::simulate(self.runnable()?, sink).map_err(Error::exceeded)
    }

    /// Runs it, and keeps all that happened.
    pub fn simulate(&self) -> Result<Trace, Error> {
        self.play().into_trace()
    }

    /// A run that is simulated as it is read, and so takes no memory for a trace.
    pub fn play(&self) -> Playback<'_> {
        Playback::simulating(std::borrow::Cow::Borrowed(self))
    }

    /// Runs it and only counts, which is quicker and takes no memory for a trace.
    pub fn totals(&self) -> Result<Totals, Error> {
        let mut summary = Summary::new(&self.loaded.scenario.workloads);
        let events = self.run_into(&mut summary)?;
        Ok(Totals {
            events,
            restarts: summary.restarts(),
            failed_requests: summary.failed_requests(self.end()),
        })
    }

    /// Runs it and holds it to its `expect`. The error lists each expectation that is not met;
    /// having none is one too.
    pub fn verify(&self) -> Result<(), Error> {
        let scenario = self.runnable()?;
        if scenario.expect.is_empty() {
            return Err(Error::invalid(
                "the scenario has no `expect`, so it checks nothing",
            ));
        }
        let mut moments = scenario.expect.iter().map(|expectation| expectation.moment);
        if let Some(Moment::During(span)) = moments.find(|it| matches!(it, Moment::During(span) if span.max != Time::NEVER && span.max > self.end())) {
            return Err(Error::invalid(format!("`during: {span}` goes past the end of the run at {}", self.end())));
        }
        let unmet = analysis::expect::judge(scenario).map_err(Error::exceeded)?;
        if unmet.is_empty() {
            return Ok(());
        }
        let lines: Vec<String> = unmet.iter().flat_map(report::expect::unmet).collect();
        Err(Error::new(ErrorKind::Unmet, lines.join("\n")))
    }

    /// Runs it and holds it to a golden trace, which [`Trace::write_jsonl`] wrote. The error gives
    /// the outcome and the first difference, and calls the golden `name`. A scenario that names no
    /// version of Kubernetes runs on the golden's.
    pub fn verify_golden(&self, name: &str, mut golden: impl BufRead) -> Result<(), Error> {
        let mut first_line = String::new();
        let header = read_header(&mut golden, &mut first_line);
        let scenario = self.files.load(&Options {
            kubernetes_unless_named: header.map(|header| header.settings.version),
            ..self.options.clone()
        })?;
        match scenario.divergence(name, Cursor::new(first_line).chain(golden))? {
            None => Ok(()),
            Some(differs) => {
                let lines = [differs.outcome(), differs.first_difference(name)].concat();
                Err(Error::new(ErrorKind::Unmet, lines.join("\n")))
            }
        }
    }

    pub(super) fn divergence(
        &self,
        name: &str,
        golden: impl BufRead,
    ) -> Result<Option<Differs>, Error> {
        let mut golden = Golden::new(golden);
        self.run_into(&mut golden)?;
        let divergence = golden
            .finish(&self.loaded.scenario.workloads)
            .map_err(|mut bad| {
                bad.problem += "; --update writes it anew";
                Error::in_trace(name, bad)
            })?;
        let Some(divergence) = divergence else {
            return Ok(None);
        };
        let mut summary = Summary::new(&self.loaded.scenario.workloads);
        self.run_into(&mut summary)?;
        Ok(Some(Differs {
            divergence,
            outcome: Outcome::of(summary, self.end()),
        }))
    }

    /// One file that gives the same run with no flag and no other file. It has no comments.
    pub fn to_yaml(&self, values: Values) -> String {
        block(&self.loaded.written.scenario(&self.options, values))
    }

    /// The command line that runs it.
    pub fn command(&self, values: Values) -> String {
        let words = self.files.words_with(&Options {
            values,
            ..self.options.clone()
        });
        report::command(["run".to_owned()].into_iter().chain(words))
    }
}

/// What a simulation came to, over all of its pods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// Restarts of all containers.
    pub restarts: u64,
    /// Requests of the scenario's `traffic` that failed.
    pub failed_requests: u64,
    /// Timers that fired: the work that the simulation took, and what `--max-events` limits.
    pub events: u64,
}
