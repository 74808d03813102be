//! The records of workloads.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Conditions, ObjectRef};
use crate::kernel::Time;
use crate::spec::{ObjectId, is_default};

/// The numbers in a workload's status. As in the API, JSON leaves out a count of 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Counts {
    /// The generation that the controller has seen.
    #[serde(skip_serializing_if = "is_default")]
    pub observed_generation: u32,
    /// Replicas, nodes or completions that the spec asks for.
    #[serde(skip_serializing_if = "is_default")]
    pub desired: u32,
    /// Pods that are neither finished nor being deleted.
    #[serde(skip_serializing_if = "is_default")]
    pub replicas: u32,
    /// Those of them that have the current template.
    #[serde(skip_serializing_if = "is_default")]
    pub updated_replicas: u32,
    /// Those that are Ready.
    #[serde(skip_serializing_if = "is_default")]
    pub ready_replicas: u32,
    /// Those that have been Ready for `minReadySeconds`.
    #[serde(skip_serializing_if = "is_default")]
    pub available_replicas: u32,
    /// What a Deployment's sets ask for, less those that are available.
    #[serde(skip_serializing_if = "is_default")]
    pub unavailable_replicas: u32,
    /// A Job's pods that are neither finished nor being deleted.
    #[serde(skip_serializing_if = "is_default")]
    pub active: u32,
    /// Those of them that are Ready.
    #[serde(skip_serializing_if = "is_default")]
    pub ready: u32,
    /// A Job's pods that are being deleted.
    #[serde(skip_serializing_if = "is_default")]
    pub terminating: u32,
    /// A Job's pods that have succeeded.
    #[serde(skip_serializing_if = "is_default")]
    pub succeeded: u32,
    /// A Job's pods that have failed.
    #[serde(skip_serializing_if = "is_default")]
    pub failed: u32,
}

/// What a controller says of its workload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WorkloadStatus {
    /// The workload.
    #[serde(flatten)]
    pub about: Arc<ObjectRef>,
    /// Its numbers.
    #[serde(flatten)]
    pub counts: Counts,
    /// Its conditions.
    #[serde(default)]
    pub conditions: Conditions,
    /// Rises with each change of the pod template.
    #[serde(default, skip_serializing_if = "is_default")]
    pub revision: u32,
    /// Pods are still to be replaced, or to become available, since the last such change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rolling: bool,
    /// When it was created.
    #[serde(default, skip_serializing_if = "is_default")]
    pub created_at: Option<Time>,
    /// What only a CronJob's status has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cron: Option<Box<CronStatus>>,
    /// The CronJob that has made this Job.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<String>,
    /// When a Job was last resumed, which is then its `startTime`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resumed_at: Option<Time>,
    /// When a Job became Complete. A reader of the trace works it out.
    #[serde(skip)]
    pub(crate) completed_at: Option<Time>,
    /// The object has been removed, and this is its last record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}

impl WorkloadStatus {
    pub(crate) fn owner_id(&self) -> Option<ObjectId> {
        let (kind, name) = self.owner.as_ref()?.split_once('/')?;
        Some(ObjectId::new(kind, &self.about.namespace, name))
    }
}

/// What a CronJob that follows its schedule has done. Its `active` counts Jobs, and not pods.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct CronStatus {
    /// Its schedule.
    pub schedule: String,
    /// Its `timeZone`.
    #[serde(skip_serializing_if = "is_default")]
    pub time_zone: Option<String>,
    /// It makes no Jobs for now.
    #[serde(skip_serializing_if = "is_default")]
    pub suspend: bool,
    /// The time that its latest Job was for.
    #[serde(skip_serializing_if = "is_default")]
    pub last_schedule_time: Option<Time>,
    /// The Jobs that it has made.
    pub started: u32,
    /// Those of them that are Complete.
    pub succeeded: u32,
    /// Those that have failed.
    pub failed: u32,
    /// The scheduled times that have got no Job, and never will.
    pub missed: u32,
}
