//! A pod as the API server has it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Age, ByName, Cause, Conditions, Fraction, PodRef, Restarts, Text};
use crate::kernel::Time;
use crate::spec::{ConditionType, Reason, is_default, words};

words!(
    /// A pod's phase.
    #[derive(Default)] Phase {
    #[default] Pending = "Pending", Running = "Running", Succeeded = "Succeeded", Failed = "Failed", Unknown = "Unknown"
});
words!(
    /// Which of its three states a container's status has.
    #[derive(Default)] ContainerState { #[default] Waiting = "waiting", Running = "running", Terminated = "terminated" });

impl Phase {
    /// Whether the pod has ended for good.
    pub fn is_terminal(self) -> bool {
        matches!(self, Phase::Succeeded | Phase::Failed)
    }
}

/// A pod's cells in `kubectl get pods`, and its status. Timestamps are cut to the API's whole
/// seconds, which need not fall on the scenario's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Row {
    /// The pod.
    #[serde(flatten)]
    pub pod: Arc<PodRef>,
    /// READY.
    pub ready: Fraction,
    /// STATUS.
    pub status: Text,
    /// RESTARTS.
    pub restarts: Restarts,
    /// AGE.
    pub age: Age,
    /// Its phase.
    pub phase: Phase,
    /// The pod's own `reason`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<Reason>,
    /// Its conditions.
    pub conditions: Conditions,
    /// Init containers first. It is empty until the kubelet has reported.
    pub containers: ByName<ContainerStatus>,
    /// Its workload's place in the header's `specs`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spec: Option<usize>,
    /// The node that it is bound to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub node: Option<Arc<str>>,
    /// When it was created.
    #[serde(default, skip_serializing_if = "is_default")]
    pub created_at: Option<Time>,
    /// What the "ago" in RESTARTS counts from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub restarted_at: Option<Time>,
    /// When it was deleted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleted_at: Option<Time>,
    /// Why the Ready condition has changed, where no container accounts for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
    /// The object has been removed, and this is its last record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}

impl Row {
    /// Whether the eviction API has deleted it, as in a drain.
    pub fn is_evicted(&self) -> bool {
        let target = self.conditions.get(&ConditionType::DisruptionTarget);
        target.is_some_and(|target| target.reason == Some(Reason::EvictionByEvictionAPI))
    }

    /// Whether its Ready condition is True.
    pub fn is_ready(&self) -> bool {
        !self.gone && self.conditions.is_true(ConditionType::Ready)
    }

    /// Whether the node controller has marked it, which alone sets Ready to False with no reason.
    pub fn is_on_lost_node(&self) -> bool {
        let ready = self.conditions.get(&ConditionType::Ready);
        ready.is_some_and(|ready| !ready.is_true() && ready.reason.is_none())
    }

    /// Whether it was read from the text of `kubectl get pods`, which has nothing of its containers.
    pub(crate) fn has_only_cells(&self) -> bool {
        let has = |kind| self.conditions.get(&kind).is_some();
        self.containers.is_empty() && has(ConditionType::Ready) && !has(ConditionType::PodScheduled)
    }

    /// Whether it has been deleted.
    pub fn is_deleting(&self) -> bool {
        self.deleted_at.is_some() || self.status == "Terminating"
    }
}

/// One container in a pod's status.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct ContainerStatus {
    /// Its state.
    pub state: ContainerState,
    /// Why it waits, or why it ended.
    #[serde(skip_serializing_if = "is_default")]
    pub reason: Option<Reason>,
    /// The exit code of a container that has terminated.
    #[serde(skip_serializing_if = "is_default")]
    pub exit_code: Option<i32>,
    /// The message of a container that waits.
    #[serde(skip_serializing_if = "is_default")]
    pub message: Option<String>,
    /// It runs, and any startup probe has passed.
    pub started: Option<bool>,
    /// It has started, and any readiness probe passes.
    pub ready: bool,
    /// The number of its latest run.
    pub restart_count: u32,
    /// Its image, where that is not the manifest's.
    #[serde(skip_serializing_if = "is_default")]
    pub image: Option<String>,
    /// When that run started.
    #[serde(skip_serializing_if = "is_default")]
    pub started_at: Option<Time>,
    /// When it ended.
    #[serde(skip_serializing_if = "is_default")]
    pub finished_at: Option<Time>,
    /// The last run that ended, where `state` is not of that.
    #[serde(skip_serializing_if = "is_default")]
    pub last_state: Option<LastState>,
    /// Why `ready` has changed in this row.
    #[serde(skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
}

/// A run that has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LastState {
    /// Why it ended.
    pub reason: Reason,
    /// Its exit code.
    pub exit_code: i32,
    /// When it started. A run that RestartAllContainers has removed has no times.
    #[serde(default, skip_serializing_if = "is_default")]
    pub started_at: Option<Time>,
    /// When it ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finished_at: Option<Time>,
}
