//! A pod as the API server has it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Age, ByName, Cause, Conditions, Fraction, PodRef, Restarts, Text};
use crate::kernel::Time;
use crate::spec::{ConditionType, Reason, is_default, words};

words!(#[derive(Default)] Phase {
    #[default] Pending = "Pending", Running = "Running", Succeeded = "Succeeded", Failed = "Failed", Unknown = "Unknown"
});
words!(#[derive(Default)] ContainerState { #[default] Waiting = "waiting", Running = "running", Terminated = "terminated" });

impl Phase {
    pub fn is_terminal(self) -> bool {
        matches!(self, Phase::Succeeded | Phase::Failed)
    }
}

/// Timestamps are cut to the API's whole seconds, which need not fall on the scenario's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    #[serde(flatten)]
    pub pod: Arc<PodRef>,
    pub ready: Fraction,
    pub status: Text,
    pub restarts: Restarts,
    pub age: Age,
    pub phase: Phase,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<Reason>,
    pub conditions: Conditions,
    pub containers: ByName<ContainerStatus>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spec: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub node: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub created_at: Option<Time>,
    /// What the "ago" in RESTARTS counts from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub restarted_at: Option<Time>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleted_at: Option<Time>,
    /// Of a change of the Ready condition that no container accounts for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}

impl Row {
    pub fn is_ready(&self) -> bool {
        !self.gone && self.conditions.is_true(ConditionType::Ready)
    }

    /// Whether the node controller has marked it, which alone sets Ready to False with no reason.
    pub fn is_on_lost_node(&self) -> bool {
        let ready = self.conditions.get(&ConditionType::Ready);
        ready.is_some_and(|ready| !ready.is_true() && ready.reason.is_none())
    }

    pub fn is_deleting(&self) -> bool {
        self.deleted_at.is_some() || self.status == "Terminating"
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ContainerStatus {
    pub state: ContainerState,
    #[serde(skip_serializing_if = "is_default")]
    pub reason: Option<Reason>,
    #[serde(skip_serializing_if = "is_default")]
    pub exit_code: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub message: Option<String>,
    pub started: Option<bool>,
    pub ready: bool,
    pub restart_count: u32,
    /// Where it is not the spec's.
    #[serde(skip_serializing_if = "is_default")]
    pub image: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub started_at: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub finished_at: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub last_state: Option<LastState>,
    /// Of a change of `ready` in this row.
    #[serde(skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LastState {
    pub reason: Reason,
    pub exit_code: i32,
    pub started_at: Time,
    pub finished_at: Time,
}
