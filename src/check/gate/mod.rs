//! The gate: what a change of the manifests takes away of what they guaranteed.
//!
//! `pairs` finds what each workload and container was, and `differences` lists the edits. `shifts`
//! compares the figures of probes. `services` follows each Service to its apps, and `workloads`
//! tries a rollout, a drain and the loss of a pod.

mod differences;
mod pairs;
mod services;
mod shifts;
mod workloads;

use std::sync::Arc;

pub use differences::Difference;
pub use shifts::{Shift, Trend};

use super::{Check, Experiment};
use crate::analysis::parallel;
use crate::input::Loaded;
use crate::spec::{ObjectId, Origin, Traffic, Workload, words};
use pairs::{Pairs, Side};

words!(
    /// What a change has taken away. `docs/gate.md` describes each.
    #[non_exhaustive]
    HarmName {
        Start = "start",
        Stall = "stall",
        Hang = "hang",
        Readiness = "readiness",
        Endpoints = "endpoints",
        Rollout = "rollout",
        Drain = "drain",
        PodLoss = "pod-loss",
        Apply = "apply",
    }
);

/// Something that the baseline guaranteed, and that no longer holds.
pub struct Harm {
    pub name: HarmName,
    /// A workload or a Service.
    pub object: ObjectId,
    pub container: Option<String>,
    /// One sentence.
    pub text: String,
    /// The edits that bear on it.
    pub causes: Vec<Difference>,
    /// Where the object is written, or what is left of it.
    origin: Origin,
    pub replay: Option<Replay>,
}

impl Harm {
    /// That of its first cause which has left something to point at.
    pub fn origin(&self) -> &Origin {
        let mut origins = self.causes.iter().filter_map(|cause| cause.origin.as_ref());
        origins.next().unwrap_or(&self.origin)
    }
}

/// A run that shows a harm.
pub enum Replay {
    Of(Arc<Workload>, Box<Experiment>),
    /// All of the manifests, with these requests.
    Requests(Box<Traffic>),
}

/// How the manifests stand against their baseline.
#[derive(Default)]
pub struct Comparison {
    pub harms: Vec<Harm>,
    /// The edits that may do harm for all that podsim can tell. Each has its `doubt`.
    pub unjudged: Vec<Difference>,
    /// Containers that only the baseline has, as `workload container`, and Services that went with them.
    pub removed: Vec<String>,
}

impl Check {
    /// `baseline` is the check of `old`, as this one is of `new`.
    pub fn compare_with(&mut self, new: &Loaded, baseline: &Check, old: &Loaded) {
        let (before, after) = (Side::new(old), Side::new(new));
        let pairs = Pairs::new(&before, &after);
        let mut comparison = Comparison::default();
        let doubts_of_figures = self.compare_figures(baseline, &pairs, &mut comparison);
        let changed: Vec<_> = pairs.all.iter().filter(|pair| pair.has_changed()).collect();
        let differences = changed.iter().flat_map(|pair| &pair.differences);
        comparison
            .unjudged
            .extend(differences.filter(|it| it.doubt.is_some()).cloned());
        comparison.unjudged.extend(doubts_of_figures);
        let starts = [baseline, self].map(Check::slowest_starts);
        let of_workloads = parallel::map(changed, |pair| workloads::harms(pair, &starts));
        comparison.harms.extend(of_workloads.into_iter().flatten());
        services::compare(&pairs, &mut comparison);
        // What is down altogether comes before what is slower to heal.
        comparison
            .harms
            .sort_by_key(|harm| harm.name < HarmName::Endpoints);
        self.baseline_version = Some(baseline.version);
        self.comparison = comparison;
    }
}
