//! The cached result of each probe, which is all that a sync knows of it (prober/results).

use crate::kernel::Time;
use crate::spec::{Probe, ProbeKind};
use crate::trace::{Cause, ProbeResult};

/// What a probe has come to for one run.
#[derive(Clone, Copy)]
pub struct Cached {
    pub run: u32,
    pub result: ProbeResult,
    /// When the first of the checks that led to it was sent.
    pub first_check: Time,
}

impl Cached {
    /// The cause to give in the trace for a failure. One that kills has a grace period.
    pub fn failure(self, kind: ProbeKind, probe: &Probe, grace: Option<Time>) -> Cause {
        Cause::ProbeFailed {
            probe: kind,
            failures: probe.failure_threshold,
            period: probe.period_seconds,
            first: self.first_check,
            grace,
            before_startup: false,
        }
    }
}

/// The results of one container's probes.
#[derive(Clone, Copy, Default)]
pub struct Results {
    by_kind: [Option<Cached>; 3],
    /// The probes whose workers have quit.
    has_quit: [bool; 3],
    /// When its liveness or startup probe last failed.
    pub failed_at: Option<Time>,
}

impl Results {
    /// A result is about one run, so a new run has none until its worker has ticked.
    pub fn get(&self, kind: ProbeKind, run: Option<u32>) -> Option<Cached> {
        self.by_kind[kind as usize].filter(|cached| Some(cached.run) == run)
    }

    /// The run that the probe has a result for.
    pub fn run_of(&self, kind: ProbeKind) -> Option<u32> {
        self.by_kind[kind as usize].map(|cached| cached.run)
    }

    pub fn is(&self, kind: ProbeKind, run: Option<u32>, result: ProbeResult) -> bool {
        self.get(kind, run)
            .is_some_and(|cached| cached.result == result)
    }

    pub fn has_quit(&self, kind: ProbeKind) -> bool {
        self.has_quit[kind as usize]
    }

    pub fn has_any_quit(&self) -> bool {
        self.has_quit != [false; 3]
    }

    /// A worker that quits takes its result with it, and a new one has none yet.
    pub fn set_has_quit(&mut self, kind: ProbeKind, has_quit: bool) {
        self.has_quit[kind as usize] = has_quit;
        self.by_kind[kind as usize] = None;
    }

    pub fn set(&mut self, kind: ProbeKind, cached: Cached) {
        self.by_kind[kind as usize] = Some(cached);
    }
}
