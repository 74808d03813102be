//! PodDisruptionBudgets.

use super::{Amount, LabelSelector, ObjectId, Origin};

/// The kind of a budget, as podsim names it.
pub const BUDGET: &str = "poddisruptionbudget";

/// A PodDisruptionBudget.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    pub id: ObjectId,
    /// With none it selects no pod. An empty one selects its whole namespace.
    pub selector: Option<LabelSelector>,
    pub demand: Demand,
    /// Its `unhealthyPodEvictionPolicy` is AlwaysAllow.
    pub always_allows_unhealthy: bool,
    /// Where its `minAvailable` or `maxUnavailable` was written.
    pub origin: Origin,
}

/// How many of its pods a budget keeps healthy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Demand {
    MinAvailable(Amount),
    MaxUnavailable(Amount),
    /// It has neither field. It then expects no pods, and so allows no eviction.
    Unset,
}

impl Demand {
    /// `desiredHealthy`. A percentage rounds up in both fields.
    pub fn desired_healthy(self, expected: u32) -> u32 {
        match self {
            Demand::MinAvailable(amount) => amount.rounded_up(expected),
            Demand::MaxUnavailable(amount) => expected.saturating_sub(amount.rounded_up(expected)),
            Demand::Unset => 0,
        }
    }
}

/// As in a manifest: `minAvailable: 50%`.
impl std::fmt::Display for Demand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Demand::MinAvailable(amount) => write!(f, "minAvailable: {amount}"),
            Demand::MaxUnavailable(amount) => write!(f, "maxUnavailable: {amount}"),
            Demand::Unset => f.write_str("neither minAvailable nor maxUnavailable"),
        }
    }
}
