//! What the runtime and the kubelet keep for one container.

use std::rc::Rc;
use std::sync::Arc;

use super::backoff::BackOff;
use super::kill::Stopping;
use super::prober::Worker;
use super::status::Status;
use super::template::{Image, Template};
use crate::app::{Ending, Process};
use crate::kernel::Time;
use crate::spec::{self, ProbeKind, Role};
use crate::trace::{Cause, Waiting};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terminated {
    pub ending: Ending,
    pub started: Time,
    pub finished: Time,
}

/// One run, as the runtime has it.
pub struct Instance {
    pub run: u32,
    pub image: Rc<str>,
    pub started: Time,
    pub life: Life,
}

pub enum Life {
    Running(Process),
    /// `seen` once a relist has put it into the kubelet's snapshot.
    Exited {
        terminated: Terminated,
        seen: bool,
    },
}

pub struct Container {
    pub template: Rc<Template>,
    index: usize,
    pub name: Arc<str>,
    pub image: Image,
    pub current: Option<Instance>,
    pub previous: Option<Terminated>,
    /// The last exit in the snapshot that the sync under way began with.
    pub last_exit_in_snapshot: Option<Time>,
    /// When a liveness or startup probe last reached its threshold.
    pub failed_at: Time,
    pub back_off: Option<BackOff>,
    pub pull_back_off: Option<BackOff>,
    pub pulled: bool,
    /// The reason cache: why the last start failed.
    pub start_error: Option<Waiting>,
    pub stopping: Option<Stopping>,
    /// By [`ProbeKind`].
    pub workers: [Option<Worker>; 3],
    pub status: Status,
    /// Why `status.ready` has changed since the last row.
    pub ready_cause: Option<Cause>,
}

impl Container {
    pub fn spec(&self) -> &spec::Container {
        &self.template.pod().containers[self.index]
    }

    pub fn new(template: &Rc<Template>, index: usize) -> Self {
        Container {
            template: template.clone(),
            index,
            name: template.names[index].clone(),
            image: template.images[index].clone(),
            current: None,
            previous: None,
            last_exit_in_snapshot: None,
            failed_at: Time::NEVER,
            back_off: None,
            pull_back_off: None,
            pulled: false,
            start_error: None,
            stopping: None,
            workers: [None, None, None],
            status: Status::default(),
            ready_cause: None,
        }
    }

    pub fn run(&self) -> u32 {
        self.current.as_ref().map_or(0, |instance| instance.run)
    }

    pub fn next_run(&self) -> u32 {
        self.current
            .as_ref()
            .map_or(0, |instance| instance.run.saturating_add(1))
    }

    pub fn process(&self) -> Option<&Process> {
        match &self.current.as_ref()?.life {
            Life::Running(process) => Some(process),
            Life::Exited { .. } => None,
        }
    }

    pub fn process_mut(&mut self) -> Option<&mut Process> {
        match &mut self.current.as_mut()?.life {
            Life::Running(process) => Some(process),
            Life::Exited { .. } => None,
        }
    }

    /// The current run's exit, if the kubelet knows of it.
    pub fn seen_exit(&self) -> Option<Terminated> {
        match self.current.as_ref()?.life {
            Life::Exited {
                terminated,
                seen: true,
            } => Some(terminated),
            _ => None,
        }
    }

    pub fn seems_running(&self) -> bool {
        self.current.is_some() && self.seen_exit().is_none()
    }

    pub fn worker(&self, kind: ProbeKind) -> Option<&Worker> {
        self.workers[kind as usize].as_ref()
    }

    /// What a probe has published about the current run.
    pub fn result(&self, kind: ProbeKind) -> Option<bool> {
        self.worker(kind)?.result_for(self.run())
    }

    pub fn has_started(&self) -> bool {
        self.seems_running()
            && (self.spec().startup_probe.is_none()
                || self.result(ProbeKind::Startup) == Some(true))
    }

    pub fn is(&self, role: Role) -> bool {
        self.spec().role == role
    }
}
