//! `check`: what each container's probes tolerate and how fast they react, found by experiment on the simulator.

mod baseline;
mod bench;
mod figures;
mod findings;
mod measure;
mod requirements;
mod search;

use rayon::prelude::*;

pub use baseline::Shift;
pub use bench::Experiment;
pub use figures::{Bounds, Figure, Figures, Unbounded};
pub use findings::{Evidence, Finding};
pub use requirements::{Conflict, Requirement, Shortfall};

use crate::spec::{
    Container, FindingName, Requirements, Role, Scenario, Service, ServiceIndex, Workload,
};

/// One container that is meant to keep running.
pub struct Checked<'a> {
    pub workload: &'a Workload,
    pub container: &'a Container,
    pub figures: Figures,
    pub findings: Vec<Finding>,
    pub required: Requirements,
    pub shortfalls: Vec<Shortfall>,
    /// For the shortfalls: the container with probes that were found to meet every requirement.
    pub fix: Option<Result<(Container, Figures), Conflict>>,
    pub shifts: Vec<Shift>,
}

pub struct Check<'a> {
    pub containers: Vec<Checked<'a>>,
    pub has_baseline: bool,
    /// Containers that only the baseline has, as `workload container`.
    pub removed: Vec<String>,
}

/// `required` holds where no annotation says otherwise.
pub fn check<'a>(
    scenario: &'a Scenario,
    required: Requirements,
    ignored: &[FindingName],
) -> Check<'a> {
    let selectors = ServiceIndex::new(&scenario.services);
    let places = scenario
        .workloads
        .iter()
        .enumerate()
        .flat_map(|(index, workload)| {
            let long_running = workload
                .pod
                .containers
                .iter()
                .enumerate()
                .filter(|(_, container)| container.role != Role::Init);
            long_running.map(move |(container, _)| (index, container))
        });
    let containers = places.collect::<Vec<_>>().into_par_iter().map(|place| {
        let workload = &scenario.workloads[place.0];
        let (container, required) = (
            &workload.pod.containers[place.1],
            workload.requirements[place.1].or(required),
        );
        let services: Vec<&Service> = selectors
            .selecting(workload)
            .map(|place| &scenario.services[place])
            .collect();
        let mut bench = bench::Bench::new(scenario.settings, workload, place.1);
        let figures = Figures::measure(&mut bench);
        let mut findings = findings::find(&mut bench, &figures, &services);
        findings.retain(|finding| {
            let names = [
                finding.name.to_string(),
                format!("{}.{}", finding.name, container.name),
            ];
            !ignored.contains(&finding.name)
                && !names.iter().any(|name| workload.ignored.contains(name))
        });
        let shortfalls = requirements::shortfalls(&figures, required);
        let fix = (!shortfalls.is_empty()).then(|| requirements::fix(&mut bench, required));
        Checked {
            workload,
            container,
            figures,
            findings,
            required,
            shortfalls,
            fix,
            shifts: Vec::new(),
        }
    });
    Check {
        containers: containers.collect(),
        has_baseline: false,
        removed: Vec::new(),
    }
}

impl Check<'_> {
    /// What the baseline had too does not count.
    pub fn fails(&self, strict: bool) -> bool {
        self.containers.iter().any(|it| {
            it.shortfalls.iter().any(|it| it.is_new)
                || strict && it.findings.iter().any(|it| it.is_new)
        })
    }
}
