//! What gives way under too much load, and in which order.

use crate::kernel::Time;
use crate::spec::{ProbeKind, words};
use crate::trace::{Body, Detail, Loss, Record, Sink, What};

const MOST_TOLD: usize = 3;

words!(Failure {
    ClientTimeout = "client-timeout",
    Queue = "queue",
    Readiness = "readiness",
    Liveness = "liveness",
    Memory = "memory",
});

impl Failure {
    pub fn clause(self) -> &'static str {
        match self {
            Failure::ClientTimeout => "clients time out",
            Failure::Queue => "the queue overflows",
            Failure::Readiness => "the readiness probe takes a pod out",
            Failure::Liveness => "the liveness probe kills a pod",
            Failure::Memory => "a pod runs out of memory",
        }
    }
}

/// The first time of each.
#[derive(Default)]
pub struct FirstFailures(pub Vec<(Time, Failure)>);

impl Sink for FirstFailures {
    fn record(&mut self, record: Record) {
        let failure = match record.body {
            Body::Traffic(mix) if mix.failing.contains_key(&Loss::QueueFull) => Failure::Queue,
            Body::Traffic(mix) if mix.failing.contains_key(&Loss::TimedOut) => {
                Failure::ClientTimeout
            }
            Body::Probe(check) if check.reaches_threshold() => match check.probe {
                ProbeKind::Readiness => Failure::Readiness,
                _ => Failure::Liveness,
            },
            Body::Process(process) if matches!(process.what, What::Exit { oom: true, .. }) => {
                Failure::Memory
            }
            _ => return,
        };
        if self.0.iter().all(|(_, seen)| *seen != failure) {
            self.0.push((record.t, failure));
        }
    }

    fn detail(&self) -> Detail {
        Detail::Decisions
    }

    fn has_enough(&self) -> bool {
        self.0.len() >= MOST_TOLD
    }
}
