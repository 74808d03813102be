//! What the input says of one pod.

use super::{Clock, EventEvidence, Labels, Lines, Said, When};
use crate::kernel::Time;
use crate::spec::{Container, Quantity, Resources, RestartPolicy, Role};

/// A run that has ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ended {
    pub reason: Option<String>,
    pub code: Option<i32>,
    /// The runtime's, or the process's own termination message.
    pub message: Option<Said>,
    pub started: Option<When>,
    pub finished: Option<When>,
    pub lines: Vec<Lines>,
}

impl Ended {
    /// Only where it is known to the second.
    pub fn lifetime(&self) -> Option<Time> {
        let is_exact = |when| Clock::default().moment(when).cut <= Time::SECOND;
        let lifetime = match (self.started?, self.finished?) {
            (When::At(started), When::At(finished)) => finished - started,
            (When::Ago(started), When::Ago(finished)) if is_exact(When::Ago(started)) => {
                started - finished
            }
            _ => return None,
        };
        (lifetime >= Time::ZERO).then_some(lifetime)
    }

    pub fn is(&self, reason: &str) -> bool {
        self.reason.as_deref() == Some(reason)
    }

    pub fn has_succeeded(&self) -> bool {
        !self.is("OOMKilled") && (self.code == Some(0) || self.is("Completed"))
    }
}

/// A container's `state`.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Unknown,
    Waiting(Option<String>),
    Running(Option<When>),
    Terminated(Ended),
}

/// One container. Its spec has an empty name where the input gives none.
#[derive(Clone, Debug, Default)]
pub struct ContainerEvidence {
    pub spec: Container,
    /// The input has its limits and its probes, so one that is absent is not there.
    pub has_spec: bool,
    /// By `ProbeKind`.
    pub probe_lines: [Option<Lines>; 3],
    /// Its place in its list in the workload's manifest, where the input has that.
    pub place: Option<usize>,
    pub memory_limit: Option<String>,
    pub state: State,
    pub last: Option<Ended>,
    pub started: Option<bool>,
    pub ready: Option<bool>,
    pub restarts: Option<u32>,
    /// The input's lines that tell of its state, its readiness and its restarts.
    pub lines: Vec<Lines>,
    /// The input has no block for it: it stands for whichever container a row or the events tell of.
    pub is_stand_in: bool,
}

impl ContainerEvidence {
    /// What is no quantity says nothing.
    pub fn note_cpu_limit(&mut self, text: &str) {
        let limit = text.parse::<Quantity>().ok();
        self.spec.limits.cpu = limit.and_then(|limit| limit.0.try_into().ok());
    }

    /// The latest run that has ended.
    pub fn ended(&self) -> Option<&Ended> {
        match &self.state {
            State::Terminated(ended) => Some(ended),
            _ => self.last.as_ref(),
        }
    }

    pub fn running_since(&self) -> Option<When> {
        match self.state {
            State::Running(started) => started,
            _ => None,
        }
    }

    pub fn is_running(&self) -> bool {
        matches!(self.state, State::Running(_))
    }

    pub fn waiting_for(&self) -> Option<&str> {
        match &self.state {
            State::Waiting(reason) => reason.as_deref(),
            _ => None,
        }
    }

    /// It waits, and for nothing that has gone wrong with it.
    pub fn is_on_its_way(&self) -> bool {
        matches!(
            self.waiting_for(),
            Some("ContainerCreating" | "PodInitializing" | "Pending")
        )
    }

    pub fn has_status(&self) -> bool {
        self.state != State::Unknown || self.last.is_some() || self.restarts.is_some()
    }

    pub fn is_init(&self) -> bool {
        self.spec.role == Role::Init
    }

    pub fn name(&self) -> Option<&str> {
        Some(self.spec.name.as_str()).filter(|name| !name.is_empty())
    }
}

/// A row of `kubectl get pods`.
#[derive(Clone, Debug, Default)]
pub struct RowEvidence {
    /// Containers that are ready, and all that there are.
    pub ready: Option<(u32, u32)>,
    pub status: String,
    pub restarts: Option<u32>,
    pub restarted: Option<When>,
    pub created: Option<When>,
    pub node: Option<String>,
    pub lines: Lines,
}

/// One pod.
#[derive(Clone, Debug, Default)]
pub struct PodEvidence {
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub uid: Option<String>,
    /// Its kind in lower case, and its name. A pod that is known to have none owns itself.
    pub owner: Option<(String, String)>,
    pub labels: Labels,
    pub node: Option<String>,
    pub created: Option<When>,
    /// When the kubelet took it on.
    pub accepted: Option<When>,
    pub phase: Option<String>,
    pub reason: Option<String>,
    pub is_deleting: bool,
    /// When its grace period ends.
    pub deletion_due: Option<When>,
    /// `describe` shows that that is still to come.
    pub is_within_grace: bool,
    pub finalizers: Vec<String>,
    pub restart_policy: Option<RestartPolicy>,
    pub grace: Option<Time>,
    pub requests: Resources,
    pub is_best_effort: bool,
    pub is_scheduled: Option<bool>,
    /// The Ready condition.
    pub is_ready: Option<bool>,
    /// When a condition last changed.
    pub changed: Option<Time>,
    /// The input's lines that tell of its phase, its deletion and its conditions.
    pub lines: Vec<Lines>,
    pub containers: Vec<ContainerEvidence>,
    /// Oldest first, as a watch prints them.
    pub rows: Vec<RowEvidence>,
    /// Oldest first, and last what its status says.
    pub events: Vec<EventEvidence>,
    /// Where `describe` says that it has none.
    pub no_events: Option<Lines>,
    /// The end of a pasted log.
    pub log: Vec<Said>,
    /// A command shows that `log` is this pod's, and not only lines that look like a log's errors.
    pub is_log_its_own: bool,
    pub was_described: bool,
    /// The input lists pods, and not this one.
    pub is_unlisted: bool,
    pub clock: Clock,
}

impl PodEvidence {
    pub fn has_finished(&self) -> bool {
        matches!(self.phase.as_deref(), Some("Succeeded" | "Failed"))
    }

    /// When its deletion was asked for.
    pub fn deleted(&self) -> Option<When> {
        Some(When::At(
            self.deletion_due?.instant()? - self.grace.unwrap_or_default(),
        ))
    }

    /// The latest timestamp of its status.
    pub fn latest_timestamp(&self) -> Option<Time> {
        let of_containers = self.containers.iter().flat_map(|it| {
            [
                it.running_since(),
                it.ended().and_then(|ended| ended.finished),
            ]
        });
        let all = of_containers
            .chain([self.created, self.accepted, self.deleted()])
            .flatten();
        all.filter_map(When::instant).chain(self.changed).max()
    }

    /// Whether the input has more of it than rows.
    pub fn has_detail(&self) -> bool {
        self.events.iter().any(|event| !event.is_status)
            || self.containers.iter().any(|it| !it.is_stand_in)
    }

    /// Whether it says anything of how the pod fares.
    pub fn has_status(&self) -> bool {
        !self.events.is_empty()
            || !self.rows.is_empty()
            || self.phase.is_some()
            || self.is_deleting
            || self.containers.iter().any(ContainerEvidence::has_status)
    }
}
