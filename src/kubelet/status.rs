//! The status that the kubelet last computed for a pod (status/status_manager.go).
//!
//! Probe workers and the API server both go by it. Only a sync computes it anew, in `generate.rs`.

use std::mem::replace;

use super::ContainerId;
use super::generate::is_initialized;
use super::runtime::Terminated;
use crate::app::Ending;
use crate::kernel::Time;
use crate::spec::PodSpec;
use crate::trace::{Cause, Phase, Waiting};

/// A container's `state`.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Waiting(Waiting),
    Running {
        started: Time,
    },
    Terminated(Terminated),
    /// The pod ended while the container was waiting.
    NotLocated,
}

/// A container's `lastState`.
#[derive(Clone, Copy, PartialEq)]
pub enum Last {
    Exit(Terminated),
    /// By RestartAllContainers.
    Removed,
}

/// One container's status.
#[derive(Clone, Copy, PartialEq)]
pub struct Status {
    /// Stands for the container ID.
    pub run: Option<u32>,
    pub restart_count: u32,
    pub state: State,
    pub last: Option<Last>,
    pub started: bool,
    pub ready: bool,
}

impl Default for Status {
    fn default() -> Status {
        Status {
            run: None,
            restart_count: 0,
            state: State::Waiting(Waiting::ContainerCreating),
            last: None,
            started: false,
            ready: false,
        }
    }
}

impl Status {
    /// How the container ended, if it is not running and has run.
    pub fn ending(&self) -> Option<Ending> {
        match self.state {
            State::Terminated(terminated) => Some(terminated.ending),
            State::Waiting(_) => match self.last? {
                Last::Exit(terminated) => Some(terminated.ending),
                Last::Removed => None,
            },
            State::Running { .. } => None,
            State::NotLocated => Some(Ending::KILLED),
        }
    }

    /// It has started, and only its readiness probe can make it ready.
    pub fn awaits_readiness(&self) -> bool {
        self.started && !self.ready
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.state, State::Waiting(_))
    }

    /// It is running, or its status tells of a run that has ended.
    pub fn has_ever_run(&self) -> bool {
        !self.is_waiting() || self.last.is_some()
    }

    pub fn is_terminated(&self) -> bool {
        matches!(self.state, State::Terminated(_))
    }

    pub fn is_running(&self) -> bool {
        matches!(self.state, State::Running { .. })
    }
}

/// What a status says of the pod as a whole.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct PodStatus {
    /// The kubelet has published a status.
    pub exists: bool,
    pub start_time: Option<Time>,
    pub phase: Phase,
    /// A terminal phase reaches the API only once no container can be running (`mergePodStatus`).
    pub published_phase: Phase,
    pub past_deadline: bool,
    pub has_sandbox: bool,
    pub has_ip: bool,
    pub initialized: bool,
    pub gates_open: bool,
    /// The condition AllContainersRestarting.
    pub is_restarting_all: bool,
}

/// The status manager, as far as it concerns one pod. A method that returns `bool` says whether it
/// changed anything, which the API server is then to be told.
pub struct StatusManager {
    pub pod: PodStatus,
    containers: Vec<Status>,
    /// For the trace: why each container's `ready` has changed since the last row.
    pub ready_causes: Vec<Option<Cause>>,
}

impl StatusManager {
    pub fn new(containers: usize) -> StatusManager {
        StatusManager {
            pod: PodStatus::default(),
            containers: vec![Status::default(); containers],
            ready_causes: vec![None; containers],
        }
    }

    pub fn containers(&self) -> &[Status] {
        &self.containers
    }

    /// `SetPodStatus`, for one container. `cause` is kept if `ready` changes.
    pub fn set_container(&mut self, id: ContainerId, status: Status, cause: Option<Cause>) {
        if status.ready != self.containers[id].ready {
            self.ready_causes[id] = cause;
        }
        self.containers[id] = status;
    }

    /// `SetContainerReadiness`, which does not wait for the pod worker.
    pub fn set_readiness(&mut self, id: ContainerId, ready: bool, cause: Cause) -> bool {
        let changed = replace(&mut self.containers[id].ready, ready) != ready;
        if changed {
            self.ready_causes[id] = Some(cause);
        }
        changed
    }

    /// `SetContainerStartup`, which does not either.
    pub fn set_startup(&mut self, id: ContainerId, started: bool) -> bool {
        replace(&mut self.containers[id].started, started) != started
    }

    /// `TerminatePod`: the last status, in which nothing is left waiting.
    pub fn terminate(&mut self, spec: &PodSpec) -> bool {
        let (inits, regulars) = self.containers.split_at(spec.init_count());
        // `hasPodInitialized` and `initializedContainers`.
        let had_their_turn = if is_initialized(spec, &self.containers)
            || regulars.iter().any(Status::has_ever_run)
        {
            self.containers.len()
        } else {
            inits.iter().rposition(Status::has_ever_run).unwrap_or(0) + 1
        };
        let mut changed = false;
        for status in &mut self.containers[..had_their_turn] {
            if status.is_waiting() {
                status.state = State::NotLocated;
                changed = true;
            }
        }
        if !self.pod.phase.is_terminal() {
            self.pod.phase = Phase::Failed;
        }
        changed |= self.pod.published_phase != self.pod.phase;
        self.pod.published_phase = self.pod.phase;
        changed
    }

    /// The restarts of all containers, init containers included.
    pub fn restarts(&self) -> u32 {
        self.containers
            .iter()
            .map(|status| status.restart_count)
            .fold(0, u32::saturating_add)
    }
}
