//! The records of HorizontalPodAutoscalers.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Conditions, ObjectRef};
use crate::kernel::Time;
use crate::spec::{ConditionType, Reason, Resource, is_default};

/// What the autoscaler's controller says of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AutoscalerStatus {
    /// The autoscaler.
    #[serde(flatten)]
    pub about: Arc<ObjectRef>,
    /// The workload that it scales, as `Deployment/web`.
    #[serde(default)]
    pub reference: String,
    /// The fewest replicas that it leaves.
    #[serde(default)]
    pub min_replicas: u32,
    /// The most that it asks for.
    #[serde(default)]
    pub max_replicas: u32,
    /// Those that it found at its last sync.
    #[serde(default)]
    pub current_replicas: u32,
    /// Those that it asked for then.
    #[serde(default)]
    pub desired_replicas: u32,
    /// Those of its metrics that podsim models.
    #[serde(default)]
    pub metrics: Vec<MetricStatus>,
    /// AbleToScale, ScalingActive and ScalingLimited, once it has had reason to write each.
    #[serde(default)]
    pub conditions: Conditions,
    /// The message of each condition.
    #[serde(default)]
    pub messages: BTreeMap<ConditionType, String>,
    /// When it was created.
    #[serde(default, skip_serializing_if = "is_default")]
    pub created_at: Option<Time>,
    /// The object has been removed, and this is its last record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}

impl AutoscalerStatus {
    /// That of its first metric which has one.
    pub fn utilization(&self) -> Option<u32> {
        self.metrics.iter().find_map(|metric| metric.utilization)
    }

    /// The message of a condition that keeps it from scaling.
    pub fn failure(&self) -> Option<&str> {
        let kinds = [ConditionType::AbleToScale, ConditionType::ScalingActive];
        let mut conditions = kinds.iter().filter_map(|kind| self.conditions.get(kind));
        let failed = conditions.find(|condition| !condition.is_true())?;
        self.messages.get(&failed.kind).map(String::as_str)
    }

    pub(crate) fn has_reason(&self, reason: Reason) -> bool {
        let mut conditions = self.conditions.iter();
        conditions.any(|condition| condition.reason.as_ref() == Some(&reason))
    }
}

/// What an autoscaler has done over a run.
pub struct AutoscalerTally {
    pub status: AutoscalerStatus,
    /// The fewest and the most replicas, once it has synced.
    pub sizes: Option<(u32, u32)>,
    pub rescales: u32,
    pub first_held_by_max: Option<Time>,
}

impl AutoscalerTally {
    pub fn new(status: &AutoscalerStatus) -> AutoscalerTally {
        AutoscalerTally {
            status: status.clone(),
            sizes: None,
            rescales: 0,
            first_held_by_max: None,
        }
    }

    pub fn note(&mut self, now: Time, status: &AutoscalerStatus) {
        self.status = status.clone();
        if status.gone || status.conditions.iter().len() == 0 {
            return;
        }
        let has_rescaled = status.has_reason(Reason::SucceededRescale);
        self.rescales += u32::from(has_rescaled);
        let desired = has_rescaled.then_some(status.desired_replicas);
        for size in desired.into_iter().chain([status.current_replicas]) {
            let (least, most) = self.sizes.unwrap_or((size, size));
            self.sizes = Some((least.min(size), most.max(size)));
        }
        if status.has_reason(Reason::TooManyReplicas) {
            self.first_held_by_max.get_or_insert(now);
        }
    }
}

/// A metric's target, and what the autoscaler last read of it. Values are in cores or bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MetricStatus {
    /// What it measures.
    pub resource: Resource,
    /// The one container that it is of, if it is not of the whole pod.
    #[serde(default, skip_serializing_if = "is_default")]
    pub container: Option<String>,
    /// The percentage of their requests that pods are to use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target_utilization: Option<u32>,
    /// Or else, what each pod is to use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target_value: Option<f64>,
    /// The percentage that they use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub utilization: Option<u32>,
    /// What a pod uses on average.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<f64>,
}
