//! `check`: what each container's probes tolerate and how fast they react, found by experiment on
//! the simulator. `gate` holds that to a baseline, `guards` makes the suite of `init` of it, and
//! `report` puts it into words.

mod disturbance;
mod drains;
mod experiment;
mod extremes;
mod figures;
mod findings;
mod fix;
mod gate;
pub mod guards;
mod measure;
mod observer;
mod ports;
mod probe_findings;
mod reactions;
pub mod report;
mod requirements;
mod rollout_findings;
mod slow_start;
mod stage;
mod surroundings;
mod tester;
mod up_to_ready;
mod waits;

use crate::kernel::Time;
use std::sync::Arc;

pub use drains::DrainTimes;
pub use experiment::{Experiment, Pace};
pub use figures::{Figure, Figures, Unbounded};
pub use findings::{Evidence, Finding};
pub use fix::{Conflict, Fix, add_startup_probe};
pub use gate::{Comparison, Difference, Harm, HarmName, Replay, Shift, Trend};
pub use requirements::{Requirement, Shortfall};
pub use surroundings::Surroundings;
pub use tester::RARE_SCHEDULE;
use tester::Tester;

use crate::analysis::parallel;
use crate::spec::{
    Assumption, Container, FindingName, HelmHook, Quantity, Requirements, Role, Scenario, Settings,
    Version, Workload,
};

/// One container that is meant to keep running.
pub struct Checked {
    pub workload: Arc<Workload>,
    /// The container's place in the pod.
    index: usize,
    pub figures: Figures,
    pub findings: Vec<Finding>,
    /// How long a drain takes. Only the first container of a workload with a budget has it.
    pub drain: Option<DrainTimes>,
    /// As they were given, before the container's limit made a start of its CPU time.
    asked: Requirements,
    pub shortfalls: Vec<Shortfall>,
    /// Where there are shortfalls.
    pub fix: Option<Result<Fix, Conflict>>,
    pub shifts: Vec<Shift>,
    /// There is a baseline, and it has no such container.
    pub is_added: bool,
}

impl Checked {
    pub fn container(&self) -> &Container {
        &self.workload.pod.containers[self.index]
    }

    /// Where a required start comes from CPU time, how.
    fn time_of_start_cpu(&self) -> Option<Assumption> {
        let container = self.container();
        let takes = self.asked.time_for_startup_cpu(container)?;
        let under = match container.limits.cpu.filter(|&limit| limit < 1000) {
            Some(limit) => format!("under its limit of {}", Quantity(limit.into())),
            None => "on one core".to_owned(),
        };
        let (id, name) = (self.workload.id.qualified(), &container.name);
        let text = format!(
            "{id}: the {} of CPU that {name} needs to start take {takes} {under}",
            self.asked.startup_cpu?
        );
        Some(Assumption::of_manifests(text, ""))
    }
}

/// All that `check` found.
pub struct Check {
    pub containers: Vec<Checked>,
    pub version: Version,
    /// Where there is a baseline.
    pub baseline_version: Option<Version>,
    /// Empty where there is no baseline.
    pub comparison: Comparison,
    /// What was taken for granted in reading the manifests.
    pub assumptions: Vec<Assumption>,
}

/// `required` holds where no annotation says otherwise.
pub fn check(scenario: &Scenario, required: Requirements, ignored: &[FindingName]) -> Check {
    let surroundings = Surroundings::of_each(scenario);
    let mut long_running = Vec::new();
    for (workload, around) in scenario.workloads.iter().zip(&surroundings) {
        for (index, container) in workload.pod.containers.iter().enumerate() {
            if container.role != Role::Init && workload.helm_hook != Some(HelmHook::Test) {
                long_running.push((workload, around, index));
            }
        }
    }
    let containers = parallel::map(long_running, |(workload, around, index)| {
        let mut tester = Tester::new(scenario.settings, workload, index);
        let figures = Figures::measure(&mut tester);
        let mut findings = findings::find(&mut tester, &figures, around);
        let mut drain = None;
        let drainer = drains::Drainer {
            settings: scenario.settings,
            workload,
            around,
        };
        if index == workload.pod.init_count() && drainer.applies() {
            match drainer.blocked() {
                Some(finding) => findings.push(finding),
                None => drain = drainer.times(),
            }
        }
        findings.retain(|finding| {
            !ignored.contains(&finding.name)
                && !workload.silences(finding.name, &workload.pod.containers[index])
        });
        let asked = workload.requirements[index].or(required);
        let required = asked.under_limits_of(&workload.pod.containers[index]);
        let shortfalls = requirements::shortfalls(&figures, required);
        let fix = (!shortfalls.is_empty()).then(|| fix::fix(&mut tester, required, &shortfalls));
        Checked {
            workload: workload.clone(),
            index,
            figures,
            findings,
            drain,
            asked,
            shortfalls,
            fix,
            shifts: Vec::new(),
            is_added: false,
        }
    });
    let of_manifests = scenario.assumptions.iter().filter(|it| it.is_of_manifests);
    let of_starts = containers.iter().filter_map(Checked::time_of_start_cpu);
    Check {
        assumptions: of_starts.chain(of_manifests.cloned()).collect(),
        containers,
        version: scenario.settings.version,
        baseline_version: None,
        comparison: Comparison::default(),
    }
}

/// The figures of one container, by its place in the pod.
pub fn figures(settings: Settings, workload: &Workload, index: usize) -> Figures {
    Figures::measure(&mut Tester::new(settings, workload, index))
}

/// A round time by which every container of a healthy pod has long been ready.
pub fn settled(settings: Settings, workload: &Workload) -> Time {
    let each =
        (0..workload.apps.len()).map(|index| Tester::new(settings, workload, index).settled());
    each.max().unwrap_or_default()
}

impl Check {
    /// Whether a requirement is unmet that the baseline, if there is one, met.
    pub fn has_new_shortfalls(&self) -> bool {
        let mut all = self.containers.iter().flat_map(|each| &each.shortfalls);
        all.any(|shortfall| shortfall.is_new)
    }

    /// Each figure that has gone this way since the baseline.
    pub fn shifts(&self, trend: Trend) -> impl Iterator<Item = (&Checked, &Shift)> {
        let all = self
            .containers
            .iter()
            .flat_map(|checked| checked.shifts.iter().map(move |shift| (checked, shift)));
        all.filter(move |(_, shift)| shift.trend == trend)
    }

    pub fn has_new_findings(&self) -> bool {
        let mut all = self.containers.iter().flat_map(|each| &each.findings);
        all.any(|finding| finding.is_new && !finding.is_note)
    }
}
