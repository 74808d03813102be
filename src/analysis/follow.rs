//! An experiment on one workload, followed for one of its containers. `check` and `diagnose` both
//! make these, and differ in what they keep of them.

use std::sync::Arc;

use crate::cluster::simulate;
use crate::kernel::Time;
use crate::spec::{Manifests, Scenario, Settings, Workload};
use crate::trace::{
    Body, ContainerStatus, Detail, EventReason, ProbeAttempt, Process, Record, Sink,
};

/// A scenario that has only the workload.
pub fn alone(workload: Workload, settings: Settings) -> Scenario {
    Scenario {
        settings,
        workloads: vec![Arc::new(workload)],
        applied: Manifests {
            workloads: 0..1,
            ..Manifests::default()
        },
        ..Scenario::default()
    }
}

/// Something that happens to the container.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Process(&'a Process),
    /// A check that has not passed, or the pass that ends a streak of those.
    Check(&'a ProbeAttempt),
    Killing,
    /// Its status in a row, which may be the same as before.
    Status(&'a ContainerStatus),
}

/// Keeps what it needs of the steps.
pub trait Follower {
    const DETAIL: Detail;

    fn note(&mut self, now: Time, step: Step<'_>);

    /// Ends the simulation early.
    fn has_enough(&self) -> bool;
}

struct Following<'a, F> {
    container: &'a str,
    follower: &'a mut F,
}

impl<F: Follower> Sink for Following<'_, F> {
    fn record(&mut self, record: Record) {
        let is_ours = |container: &str| container == self.container;
        let step = match &record.body {
            Body::Process(process) if is_ours(&process.container) => Some(Step::Process(process)),
            Body::Probe(check) if is_ours(&check.container) => Some(Step::Check(check)),
            Body::Event(event)
                if event.reason == EventReason::Killing
                    && event.container.as_deref().is_some_and(is_ours) =>
            {
                Some(Step::Killing)
            }
            Body::Row(row) => row.containers.get(self.container).map(Step::Status),
            _ => None,
        };
        if let Some(step) = step {
            self.follower.note(record.t, step);
        }
    }

    fn detail(&self) -> Detail {
        F::DETAIL
    }

    fn has_enough(&self) -> bool {
        self.follower.has_enough()
    }
}

/// A run that meets a limit has seen what it saw up to then.
pub fn follow(scenario: &Scenario, container: &str, follower: &mut impl Follower) {
    _ = simulate(
        scenario,
        &mut Following {
            container,
            follower,
        },
    );
}
