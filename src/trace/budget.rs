//! The records of PodDisruptionBudgets.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Conditions, ObjectRef};
use crate::kernel::Time;
use crate::spec::is_default;

/// What the disruption controller says of a budget.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BudgetStatus {
    /// The budget.
    #[serde(flatten)]
    pub about: Arc<ObjectRef>,
    /// Its `minAvailable`, as it was written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub min_available: Option<String>,
    /// Its `maxUnavailable`, as it was written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_unavailable: Option<String>,
    /// The evictions that it would allow now.
    pub disruptions_allowed: u32,
    /// Its pods that are Ready and not being deleted.
    pub current_healthy: u32,
    /// How many of those it demands.
    pub desired_healthy: u32,
    /// Its workloads' replicas or, with a whole number for `minAvailable`, its pods.
    pub expected_pods: u32,
    /// It has one, DisruptionAllowed.
    #[serde(default)]
    pub conditions: Conditions,
    /// When it was created.
    #[serde(default, skip_serializing_if = "is_default")]
    pub created_at: Option<Time>,
    /// The object has been removed, and this is its last record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}
