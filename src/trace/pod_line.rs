//! One pod over a whole trace: its containers' runs, and what each was doing.

use std::sync::Arc;

use super::{
    Cause, ContainerState, ContainerStatus, Event, EventReason, Fraction, PodRef, Process, Row,
    Steps, What,
};
use crate::kernel::Time;
use crate::spec::{Reason, words};

/// A recording gives no cause for a start. A gap longer than any lag was a back-off.
const LONGEST_PLAIN_RESTART: Time = Time::secs(5);

words!(
    /// What a container is doing.
    Band {
        Starting = "starting",
        Unready = "running, unready",
        Ready = "ready",
        Killing = "being killed",
        BackOff = "backing off",
        Exited = "exited",
        NotUp = "ready, but the app is not up",
    }
);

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
    pub failed_checks: Vec<Time>,
    shown: Option<Shown>,
    /// When the app of the last run comes up.
    up_at: Time,
}

impl ContainerLine {
    fn living(&mut self) -> Option<&mut Run> {
        self.runs.last_mut().filter(|run| run.exit.is_none())
    }

    fn update_band(&mut self, now: Time) {
        let shown = self.shown;
        if let Some(run) = self.living() {
            let band = match (run.killed, shown) {
                (Some(_), _) => Band::Killing,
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
    fn name_the_gap(&mut self, band: Band) {
        self.bands.revise_last(Band::Exited, band);
    }

    pub fn note_process(&mut self, now: Time, process: &Process) {
        match process.what {
            What::Start => self.note_start(now, process),
            What::Sigterm | What::PreStop => self.note_kill(now),
            What::Exit { code, .. } => {
                if let Some(run) = self.living() {
                    run.exit = Some(Exited { at: now, code });
                    self.bands.set(now, Band::Exited);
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
        self.runs.push(Run {
            number: process.run,
            started: now,
            waited,
            exit: None,
            killed: None,
        });
    }

    fn note_kill(&mut self, now: Time) {
        if let Some(run) = self.living() {
            run.killed.get_or_insert(now);
        }
        self.update_band(now);
    }

    fn note_status(&mut self, now: Time, status: &ContainerStatus, row: &Row) {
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

/// One pod over a whole trace.
#[derive(Clone, Debug)]
pub struct PodLine {
    pub pod: Arc<PodRef>,
    pub spec: Option<usize>,
    pub created: Time,
    pub gone: Option<Time>,
    pub containers: Vec<ContainerLine>,
    pub ready: Steps<Fraction>,
    /// The Ready condition.
    pub is_ready: Steps<bool>,
    pub restarts: Steps<u32>,
}

impl PodLine {
    pub fn new(now: Time, row: &Row) -> PodLine {
        PodLine {
            pod: row.pod.clone(),
            spec: row.spec,
            created: now,
            gone: None,
            containers: Vec::new(),
            ready: Steps::default(),
            is_ready: Steps::default(),
            restarts: Steps::default(),
        }
    }

    pub fn container(&self, name: &str) -> Option<&ContainerLine> {
        self.containers.iter().find(|line| *line.name == *name)
    }

    /// The container's line, which begins with the pod however late it is first heard of.
    pub fn container_entry(&mut self, name: &Arc<str>) -> &mut ContainerLine {
        match self.containers.iter().position(|line| line.name == *name) {
            Some(index) => &mut self.containers[index],
            None => self.containers.push_mut(ContainerLine {
                name: name.clone(),
                bands: Steps::starting(self.created, Band::Starting),
                ..ContainerLine::default()
            }),
        }
    }

    pub fn note_row(&mut self, now: Time, row: &Row) {
        self.ready.set(now, row.ready);
        self.is_ready.set(now, row.is_ready());
        self.restarts.set(now, row.restarts.count);
        self.gone = row.gone.then_some(now);
        for (name, status) in row.containers.iter() {
            self.container_entry(name).note_status(now, status, row);
        }
    }

    pub fn note_event(&mut self, now: Time, event: &Event) {
        // A recording's events name no container, but a kill's message does.
        let is_named = |line: &&mut ContainerLine| {
            event.reason == EventReason::Killing
                && event.message.split(' ').any(|word| *word == *line.name)
        };
        let line = match (&event.container, self.containers.len()) {
            (Some(name), _) => self.container_entry(name),
            (None, 1) => &mut self.containers[0],
            (None, _) => match self.containers.iter_mut().find(is_named) {
                Some(line) => line,
                None => return,
            },
        };
        match (&event.reason, event.cause) {
            (EventReason::Killing, Some(_)) => line.note_kill(now),
            // A recorded event may arrive after the quick restart that it has led to.
            (EventReason::Killing, None)
                if event.uid.is_empty()
                    && line
                        .runs
                        .last()
                        .is_some_and(|run| now - run.started > Time::SECOND) =>
            {
                line.note_kill(now)
            }
            (EventReason::BackOff, Some(Cause::BackOff { .. })) => line.name_the_gap(Band::BackOff),
            // A simulated trace has probe records for these.
            (EventReason::Unhealthy, _) if event.uid.is_empty() => line.failed_checks.push(now),
            _ => {}
        }
    }
}
