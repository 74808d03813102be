//! One container over a whole trace: its runs, and what it was doing.

use std::sync::Arc;

use super::{Band, ContainerState, ContainerStatus, Process, Row, Steps, What};
use crate::kernel::Time;
use crate::spec::Reason;

/// A recording gives no cause for a start. A gap longer than any lag was a back-off.
const LONGEST_PLAIN_RESTART: Time = Time::secs(5);

/// The end of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exited {
    pub at: Time,
    pub code: i32,
}

/// One life of a container's process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub number: u32,
    pub started: Time,
    /// Since the exit of the run before.
    pub waited: Option<Time>,
    pub exit: Option<Exited>,
    pub killed: Option<Time>,
}

impl Run {
    pub fn lived(&self) -> Option<Time> {
        self.exit.map(|exit| exit.at - self.started)
    }
}

/// What the API's status says of a run, which is a little behind the process.
#[derive(Clone, Copy, Debug)]
struct Shown {
    run: u32,
    band: Band,
}

/// One container over a whole trace.
#[derive(Clone, Debug, Default)]
pub struct ContainerLine {
    pub name: Arc<str>,
    pub runs: Vec<Run>,
    pub bands: Steps<Band>,
    /// Of liveness and startup probes.
    pub failed_checks: Vec<Time>,
    pub failed_readiness: Vec<Time>,
    /// When each kill began, but for those of a deletion.
    pub kills: Vec<Time>,
    /// When each fault of the scenario's began to act on a run.
    pub faults: Vec<Time>,
    /// When a process failed with no kill under way, and when the kernel killed one.
    pub crashes: Vec<Time>,
    pub oom_kills: Vec<Time>,
    is_deleting: bool,
    is_in_pre_stop: bool,
    shown: Option<Shown>,
    /// When the app of the last run comes up.
    up_at: Time,
}

impl ContainerLine {
    pub(super) fn new(name: Arc<str>, bands: Steps<Band>) -> ContainerLine {
        ContainerLine {
            name,
            bands,
            ..ContainerLine::default()
        }
    }

    pub fn note_failed_check(&mut self, now: Time, is_of_readiness: bool) {
        if is_of_readiness {
            self.failed_readiness.push(now);
        } else {
            self.failed_checks.push(now);
        }
    }

    fn living(&mut self) -> Option<&mut Run> {
        self.runs.last_mut().filter(|run| run.exit.is_none())
    }

    fn update_band(&mut self, now: Time) {
        let shown = self.shown;
        let stopping = match (self.is_deleting, self.is_in_pre_stop) {
            (_, true) => Band::PreStop,
            (true, _) => Band::Terminating,
            _ => Band::Killing,
        };
        if let Some(run) = self.living() {
            let band = match (run.killed, shown) {
                (Some(_), _) => stopping,
                (None, Some(shown)) if shown.run == run.number => shown.band,
                (None, _) => Band::Starting,
            };
            if band == Band::Ready && now < self.up_at {
                // No record comes when the app is up, so that step is set ahead.
                self.bands.set(now, Band::NotUp);
                self.bands.set(self.up_at, band);
            } else {
                self.bands.set(now, band);
            }
        }
    }

    /// Only what comes after an exit tells what the gap was.
    pub(super) fn name_the_gap(&mut self, band: Band) {
        self.bands.revise_last(Band::Exited, band);
    }

    pub fn note_process(&mut self, now: Time, process: &Process) {
        match process.what {
            What::Start => self.note_start(now, process),
            What::Sigterm | What::PreStop => {
                // A hook that only sleeps leaves no record, so it shows as a wait for SIGTERM.
                if process.what == What::Sigterm && !process.pod.uid.is_empty() {
                    self.bands.revise_last(Band::Terminating, Band::PreStop);
                }
                self.is_in_pre_stop = process.what == What::PreStop;
                self.note_kill(now);
            }
            What::Exit { code, oom } => {
                if let Some(run) = self.living() {
                    run.exit = Some(Exited { at: now, code });
                    let has_crashed = code != 0 && !oom && run.killed.is_none();
                    self.crashes.extend(has_crashed.then_some(now));
                    self.oom_kills.extend(oom.then_some(now));
                    self.bands.set(now, Band::Exited);
                    self.faults
                        .truncate(self.faults.partition_point(|&from| from < now));
                }
            }
            _ => {}
        }
        self.update_band(now);
    }

    fn note_start(&mut self, now: Time, process: &Process) {
        let last_exit = self.runs.last().and_then(|run| run.exit);
        let waited = last_exit.map(|exit| now - exit.at);
        // A recording's BackOff events may have been dropped by the rate limit.
        if process.cause.is_none() && waited > Some(LONGEST_PLAIN_RESTART) {
            self.name_the_gap(Band::BackOff);
        } else {
            self.name_the_gap(Band::Starting);
        }
        self.up_at = now + process.startup;
        self.is_in_pre_stop = false;
        let earlier = self.faults.len();
        self.faults
            .extend(process.faults.iter().map(|fault| fault.from.max(now)));
        self.faults[earlier..].sort_unstable();
        self.runs.push(Run {
            number: process.run,
            started: now,
            waited,
            exit: None,
            killed: None,
        });
    }

    pub(super) fn note_kill(&mut self, now: Time) {
        if let Some(run) = self.living().filter(|run| run.killed.is_none()) {
            run.killed = Some(now);
            self.kills.extend((!self.is_deleting).then_some(now));
        }
        self.update_band(now);
    }

    /// What was not seen is not drawn as unready.
    pub(super) fn doubt_readiness(&mut self, now: Time) {
        if let Some(shown) = &mut self.shown {
            shown.band = Band::Running;
        }
        self.update_band(now);
    }

    pub(super) fn note_status(&mut self, now: Time, status: &ContainerStatus, row: &Row) {
        self.is_deleting = row.is_deleting();
        if status.state == ContainerState::Running {
            let band = if status.ready && !row.is_on_lost_node() {
                Band::Ready
            } else if status.started == Some(false) {
                Band::Starting
            } else {
                Band::Unready
            };
            self.shown = Some(Shown {
                run: status.restart_count,
                band,
            });
        }
        let cannot_pull = matches!(
            status.reason,
            Some(Reason::ErrImagePull | Reason::ImagePullBackOff)
        );
        if status.reason == Some(Reason::CrashLoopBackOff) {
            self.name_the_gap(Band::BackOff);
        } else if self.living().is_none() && cannot_pull {
            self.bands.set(now, Band::BackOff);
        } else if self.living().is_none() && row.phase.is_terminal() {
            self.bands.set(now, Band::Exited);
        }
        self.update_band(now);
    }
}
