//! Kubernetes' rule for one probe of one container (prober/worker.go). It knows nothing of timers.

use crate::kernel::Time;
use crate::kubelet::status::{State, Status};
use crate::spec::{Probe, ProbeKind, Traits};
use crate::trace::{Phase, ProbeResult};

/// What a probe worker remembers from one tick to the next.
pub struct ProbeWorker {
    pub kind: ProbeKind,
    /// The run that it last saw in the status. It stands for the container ID.
    pub run: Option<u32>,
    /// It has had its say about this run, and waits for the next.
    on_hold: bool,
    /// The last result, how often it has come in a row (upstream's `resultRun`), and when the first
    /// of those checks began. Failures short of the threshold carry over to the next run.
    last_result: ProbeResult,
    result_run: u32,
    result_run_began: Time,
}

/// What a tick comes to before any check is sent.
#[derive(Debug, PartialEq)]
pub enum DoProbe {
    /// Nothing, on this tick and on every other until the status changes.
    Idle,
    /// Nothing, because `initialDelaySeconds` last until then.
    WaitUntil(Time),
    /// The status names another run. It gets the probe's initial result, and the tick goes on.
    NewContainer(u32),
    /// A container that is not running has failed, with no check and no count.
    NotRunning,
    Run,
}

/// What the count made of one check.
pub struct Counted {
    /// Failures in a row, this one included.
    pub failures: u32,
    /// The check before this one failed.
    pub was_failing: bool,
    /// The result has come often enough in a row to be cached.
    pub reaches_threshold: bool,
}

impl ProbeWorker {
    pub fn new(kind: ProbeKind) -> ProbeWorker {
        ProbeWorker {
            kind,
            run: None,
            on_hold: false,
            last_result: ProbeResult::Success,
            result_run: 0,
            result_run_began: Time::ZERO,
        }
    }

    /// A worker that has long been probing the first run.
    pub fn settled(
        kind: ProbeKind,
        probe: &Probe,
        has_passed: bool,
        traits: Traits,
    ) -> ProbeWorker {
        ProbeWorker {
            run: Some(0),
            on_hold: kind == ProbeKind::Startup
                && has_passed
                && traits.startup_worker_holds_after_success,
            result_run: probe.success_threshold,
            ..ProbeWorker::new(kind)
        }
    }

    /// The first half of `doProbe`. It goes by the status of the last sync, and not by the runtime.
    pub fn do_probe(&self, probe: &Probe, phase: Phase, status: &Status, now: Time) -> DoProbe {
        if phase.is_terminal() {
            return DoProbe::Idle;
        }
        let Some(run) = status.run else {
            return DoProbe::Idle;
        };
        if self.run != Some(run) {
            return DoProbe::NewContainer(run);
        }
        if self.on_hold {
            return DoProbe::Idle;
        }
        let State::Running { started } = status.state else {
            return DoProbe::NotRunning;
        };
        // The startup probe runs only until the container has started, and the others only after.
        let applies = match self.kind {
            ProbeKind::Startup => !status.started,
            ProbeKind::Liveness | ProbeKind::Readiness => status.started,
        };
        if !applies {
            return DoProbe::Idle;
        }
        let first_allowed = started + probe.initial_delay_seconds;
        if now < first_allowed {
            return DoProbe::WaitUntil(first_allowed);
        }
        DoProbe::Run
    }

    /// Takes up a new run. Returns the result that it starts with (`initialValue`).
    pub fn begin_run(&mut self, run: u32) -> ProbeResult {
        self.run = Some(run);
        self.on_hold = false;
        match self.kind {
            ProbeKind::Startup => ProbeResult::Unknown,
            ProbeKind::Liveness => ProbeResult::Success,
            ProbeKind::Readiness => ProbeResult::Failure,
        }
    }

    /// The second half of `doProbe`: counts the result of a check that was sent at `began`.
    pub fn count(
        &mut self,
        probe: &Probe,
        result: ProbeResult,
        began: Time,
        traits: Traits,
    ) -> Counted {
        let was_failing = self.failures() > 0;
        let threshold = match result {
            ProbeResult::Success => probe.success_threshold,
            ProbeResult::Failure => probe.failure_threshold,
            // A check that could not be run is thrown away.
            ProbeResult::Unknown => {
                return Counted {
                    failures: self.failures(),
                    was_failing,
                    reaches_threshold: false,
                };
            }
        };
        if self.last_result != result || self.result_run == 0 {
            self.last_result = result;
            self.result_run = 0;
            self.result_run_began = began;
        }
        self.result_run = self.result_run.saturating_add(1);
        let counted = Counted {
            failures: self.failures(),
            was_failing,
            reaches_threshold: self.result_run >= threshold,
        };
        let may_hold = result == ProbeResult::Failure || traits.startup_worker_holds_after_success;
        if counted.reaches_threshold && result.is_final_for(self.kind) && may_hold {
            self.on_hold = true;
            self.result_run = 0;
        }
        counted
    }

    /// So many more checks have come out as the last did, and none of them has decided anything.
    pub fn repeat_last_result(&mut self, checks: u32) {
        self.result_run = self.result_run.saturating_add(checks);
    }

    /// How many checks in a row have failed.
    pub fn failures(&self) -> u32 {
        if self.last_result == ProbeResult::Failure {
            self.result_run
        } else {
            0
        }
    }

    /// When the first check with the last result was sent.
    pub fn result_run_began(&self) -> Time {
        self.result_run_began
    }

    /// Whether checks have passed, but not yet enough of them in a row.
    pub fn is_counting_passes(&self, probe: &Probe) -> bool {
        self.last_result == ProbeResult::Success
            && (1..probe.success_threshold).contains(&self.result_run)
    }

    /// Whether enough checks have passed in a row that one more would count for nothing.
    pub fn is_steadily_passing(&self, probe: &Probe) -> bool {
        self.last_result == ProbeResult::Success && self.result_run >= probe.success_threshold
    }
}

#[cfg(test)]
mod tests {
    use super::DoProbe::{Idle, NewContainer, NotRunning, Run, WaitUntil};
    use super::*;
    use crate::kubelet::testing::{exited, probe, running, traits, waiting};
    use crate::spec::ProbeKind::{Liveness, Readiness, Startup};
    use crate::trace::ProbeResult::{Failure, Success, Unknown};

    fn worker(kind: ProbeKind) -> ProbeWorker {
        let mut worker = ProbeWorker::new(kind);
        worker.begin_run(0);
        worker
    }

    #[test]
    fn a_tick_goes_by_the_status() {
        let starting = Status {
            started: false,
            ..running()
        };
        let restarted = Status {
            run: Some(1),
            ..running()
        };
        let cases = [
            (Liveness, Phase::Pending, waiting(), 10, Idle),
            (
                Liveness,
                Phase::Running,
                running(),
                4,
                WaitUntil(Time::secs(5)),
            ),
            (Liveness, Phase::Running, running(), 5, Run),
            (Liveness, Phase::Running, starting, 10, Idle),
            (Readiness, Phase::Running, starting, 10, Idle),
            (Startup, Phase::Running, starting, 10, Run),
            (Startup, Phase::Running, running(), 10, Idle),
            (Liveness, Phase::Running, restarted, 10, NewContainer(1)),
            (Readiness, Phase::Running, exited(1), 10, NotRunning),
            (Readiness, Phase::Failed, exited(1), 10, Idle),
        ];
        for (row, (kind, phase, status, now, expected)) in cases.into_iter().enumerate() {
            let decision = worker(kind).do_probe(&probe(), phase, &status, Time::secs(now));
            assert_eq!(decision, expected, "row {row}");
        }
    }

    #[test]
    fn only_failures_in_a_row_reach_the_threshold() {
        // The results in order, whether the last reaches a threshold, and what the next tick does.
        let cases = [
            (Liveness, &[Failure, Failure][..], false, Run),
            (Liveness, &[Failure, Failure, Failure], true, Idle),
            (Liveness, &[Failure, Failure, Success, Failure], false, Run),
            (Liveness, &[Failure, Failure, Unknown], false, Run),
            (Liveness, &[Failure, Unknown, Failure, Failure], true, Idle),
            (Readiness, &[Failure, Failure, Failure], true, Run),
            (Startup, &[Failure, Success], true, Idle),
        ];
        for (row, (kind, results, reaches, next)) in cases.into_iter().enumerate() {
            let mut worker = worker(kind);
            let mut reached = false;
            for &result in results {
                reached = worker
                    .count(&probe(), result, Time::ZERO, traits())
                    .reaches_threshold;
            }
            let status = Status {
                started: kind != Startup,
                ..running()
            };
            let decision = worker.do_probe(&probe(), Phase::Running, &status, Time::secs(60));
            assert_eq!((reached, decision), (reaches, next), "row {row}");
        }
    }

    #[test]
    fn a_new_run_inherits_the_count() {
        let mut worker = worker(Liveness);
        worker.count(&probe(), Failure, Time::ZERO, traits());
        worker.begin_run(1);
        assert_eq!(
            worker
                .count(&probe(), Failure, Time::ZERO, traits())
                .failures,
            2
        );
    }
}
