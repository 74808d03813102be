//! What an experiment shows of the container under test.

use crate::analysis::follow::{Follower, Step};
use crate::kernel::Time;
use crate::spec::ProbeKind;
use crate::trace::{Detail, ProbeAttempt, Process, What};

/// The check with which a liveness or startup probe reached its threshold.
#[derive(Clone, Copy)]
pub struct FatalCheck {
    pub probe: ProbeKind,
    pub sent: Time,
    pub failed: Time,
}

/// One run of the container.
#[derive(Clone, Copy, Default)]
pub struct RunMilestones {
    pub started: Option<Time>,
    pub fatal_check: Option<FatalCheck>,
}

/// The first time, from the experiment's onset on, that each thing happened to the container.
#[derive(Clone, Copy, Default)]
pub struct Milestones {
    /// These two are kept from before the onset too.
    pub first_run: RunMilestones,
    pub second_run: RunMilestones,
    /// The readiness probe reached its threshold.
    pub readiness_failed: Option<Time>,
    pub killing: Option<Time>,
    pub sigterm: Option<Time>,
    pub exit: Option<Time>,
    pub ready: Option<Time>,
    pub unready: Option<Time>,
}

impl Milestones {
    /// When a probe gave up on the first run.
    pub fn liveness_failed(&self) -> Option<Time> {
        self.first_run.fatal_check.map(|check| check.failed)
    }

    fn run_mut(&mut self, number: u32) -> Option<&mut RunMilestones> {
        match number {
            0 => Some(&mut self.first_run),
            1 => Some(&mut self.second_run),
            _ => None,
        }
    }
}

/// Ends the simulation as soon as it has seen enough.
pub struct Observer<'a> {
    pub onset: Time,
    pub is_enough: &'a dyn Fn(&Milestones) -> bool,
    pub was_ready: bool,
    pub seen: Milestones,
}

impl Observer<'_> {
    fn note_first(&mut self, now: Time, what: fn(&mut Milestones) -> &mut Option<Time>) {
        if now >= self.onset {
            what(&mut self.seen).get_or_insert(now);
        }
    }

    fn note_process(&mut self, now: Time, process: &Process) {
        match process.what {
            What::Start => {
                if let Some(run) = self.seen.run_mut(process.run) {
                    run.started.get_or_insert(now);
                }
            }
            What::Sigterm => self.note_first(now, |seen| &mut seen.sigterm),
            What::Exit { .. } => self.note_first(now, |seen| &mut seen.exit),
            _ => {}
        }
    }

    fn note_readiness(&mut self, now: Time, is_ready: bool) {
        match (self.was_ready, is_ready) {
            (false, true) => self.note_first(now, |seen| &mut seen.ready),
            (true, false) => self.note_first(now, |seen| &mut seen.unready),
            _ => {}
        }
        self.was_ready = is_ready;
    }

    fn note_threshold(&mut self, now: Time, check: &ProbeAttempt) {
        if check.probe == ProbeKind::Readiness {
            self.note_first(now, |seen| &mut seen.readiness_failed);
        } else if let Some(run) = self.seen.run_mut(check.run) {
            run.fatal_check.get_or_insert(FatalCheck {
                probe: check.probe,
                sent: check.began,
                failed: now,
            });
        }
    }
}

impl Follower for Observer<'_> {
    const DETAIL: Detail = Detail::Decisions;

    fn note(&mut self, now: Time, step: Step<'_>) {
        match step {
            Step::Process(process) => self.note_process(now, process),
            Step::Check(check) if check.reaches_threshold() => self.note_threshold(now, check),
            Step::Check(_) => {}
            Step::Killing => self.note_first(now, |seen| &mut seen.killing),
            Step::Status(status) => self.note_readiness(now, status.ready),
        }
    }

    fn has_enough(&self) -> bool {
        (self.is_enough)(&self.seen)
    }
}
