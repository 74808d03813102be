//! The pod as the API server has it, but for the status that the kubelet computes.

use std::sync::Arc;

use super::status::StatusManager;
use crate::kernel::Deadline;
use crate::kernel::Time;
use crate::trace::{Cause, Phase, PodRef, Standing};

/// When a pod's Ready condition turned True.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReadySince {
    /// Before the scenario began, and for longer than any `minReadySeconds`.
    LongAgo,
    At(Time),
}

/// What controllers and Services go by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PodSummary {
    pub bound: bool,
    pub phase: Phase,
    pub has_ip: bool,
    pub ready_since: Option<ReadySince>,
    pub restarts: u32,
    pub deleting: bool,
    pub gone: bool,
}

impl PodSummary {
    /// `IsPodActive`.
    pub fn is_active(&self) -> bool {
        !(self.deleting || self.gone || self.phase.is_terminal())
    }

    pub fn is_ready(&self) -> bool {
        self.ready_since.is_some()
    }

    fn standing(&self) -> Standing {
        Standing {
            restarts: self.restarts,
            is_ready: self.is_ready(),
            is_active: self.is_active(),
            has_finished: self.phase.is_terminal(),
        }
    }

    /// When it is available, if it stays as it is (`IsPodAvailable`).
    pub fn available_at(&self, min_ready: Time) -> Deadline {
        if self.gone || self.phase.is_terminal() {
            return Deadline::UNSET;
        }
        Deadline::from(self.ready_since.map(|since| match since {
            ReadySince::LongAgo => Time::ZERO,
            ReadySince::At(since) => since + min_ready,
        }))
    }
}

/// Who has evicted a pod.
#[derive(Clone, Copy)]
pub enum Disruption {
    TaintManager,
    EvictionApi,
}

/// What users, the scheduler and the node controller have written.
pub struct ApiPod {
    pub id: Arc<PodRef>,
    pub created: Time,
    pub node: Option<Arc<str>>,
    /// The scheduler has found no node.
    pub unschedulable: bool,
    pub deleted_at: Option<Time>,
    /// The object has been removed.
    pub gone: bool,
    /// For each readiness gate, its condition if someone has set it.
    pub gates: Vec<Option<bool>>,
    /// The node controller has set Ready to False.
    pub node_lost: bool,
    /// The reason of its DisruptionTarget condition.
    pub disruption: Option<Disruption>,
    /// For the trace: why Ready has changed since the last row, where no container accounts for it.
    pub cause: Option<Cause>,
    /// When Ready turned False, if it is.
    pub unready_since: Option<Time>,
    summary: PodSummary,
    has_a_row: bool,
    /// A row has been stored since the watchers last asked.
    has_new_summary: bool,
}

impl ApiPod {
    pub fn new(id: Arc<PodRef>, created: Time, gates: usize) -> ApiPod {
        ApiPod {
            id,
            created,
            node: None,
            unschedulable: false,
            deleted_at: None,
            gone: false,
            gates: vec![None; gates],
            node_lost: false,
            disruption: None,
            cause: None,
            unready_since: None,
            summary: PodSummary::default(),
            has_a_row: false,
            has_new_summary: false,
        }
    }

    pub fn is_deleted(&self) -> bool {
        self.deleted_at.is_some()
    }

    /// As of the last row.
    pub fn summary(&self) -> PodSummary {
        self.summary
    }

    /// The summary, if a row has been stored since this was last asked.
    pub fn take_new_summary(&mut self) -> Option<PodSummary> {
        std::mem::take(&mut self.has_new_summary).then_some(self.summary)
    }

    /// How the pod stood in its last row, as far as totals count it.
    pub fn standing(&self) -> Standing {
        if self.has_a_row {
            self.summary.standing()
        } else {
            Standing::default()
        }
    }

    /// Sets the deletion timestamp. The API server waits for no kubelet where there is no node, no
    /// grace, or nothing left to stop (pod/strategy.go `CheckGracefulDelete`).
    pub fn delete(&mut self, now: Time, grace: Time) {
        self.deleted_at = Some(now);
        self.gone = self.node.is_none() || grace == Time::ZERO || self.summary.phase.is_terminal();
    }

    /// Stores a row, from which moment on the controllers see it.
    pub fn accept(&mut self, is_ready: bool, status: &StatusManager, timestamp: Time) {
        let ready_since = self
            .summary
            .ready_since
            .unwrap_or(ReadySince::At(timestamp));
        self.has_a_row = true;
        self.has_new_summary = true;
        self.cause = None;
        if is_ready {
            self.unready_since = None;
        } else if status.pod.exists {
            self.unready_since.get_or_insert(timestamp);
        }
        self.summary = PodSummary {
            bound: self.node.is_some(),
            phase: status.pod.published_phase,
            has_ip: status.pod.has_ip,
            ready_since: is_ready.then_some(ready_since),
            restarts: status.restarts(),
            deleting: self.is_deleted(),
            gone: self.gone,
        };
    }

    /// For a warm pod, which has been as it is for a long time.
    pub fn backdate_readiness(&mut self) {
        if let Some(since) = &mut self.summary.ready_since {
            *since = ReadySince::LongAgo;
        }
    }
}
