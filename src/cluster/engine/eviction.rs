//! The eviction API (registry/core/pod/storage/eviction.go).

use super::Cluster;
use super::update_rules::Refusal;
use crate::cluster::ids::{BudgetId, PodId};
use crate::kubelet::{Disruption, Pod};
use crate::trace::Phase;

/// Why a pod may not be evicted.
#[derive(Clone, Copy, PartialEq)]
pub enum Denial {
    /// A 429, which is worth another try.
    WouldViolate(BudgetId),
    /// A 500, which is not.
    SeveralBudgets,
}

impl From<Denial> for Refusal {
    fn from(denial: Denial) -> Refusal {
        let (reason, message) = match denial {
            Denial::WouldViolate(_) => (
                "TooManyRequests",
                "Cannot evict pod as it would violate the pod's disruption budget.",
            ),
            Denial::SeveralBudgets => (
                "InternalError",
                "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.",
            ),
        };
        Refusal {
            reason,
            message: message.to_owned(),
        }
    }
}

impl Cluster<'_, '_> {
    /// `canIgnorePDB` and `checkAndDecrement`. An eviction shows in the budget's counts at once,
    /// which stands for the API server's own decrement.
    pub fn may_evict(&self, id: PodId) -> Result<(), Denial> {
        let entry = &self.pods[id];
        let pod = entry.pod.summary();
        if !pod.is_active() || pod.phase == Phase::Pending {
            return Ok(());
        }
        let id = match entry.coverage.budgets[..] {
            [] => return Ok(()),
            [only] => only,
            _ => return Err(Denial::SeveralBudgets),
        };
        let budget = &self.budgets.entries[id];
        let standing = budget.standing(&self.workloads);
        let is_met = standing.healthy >= standing.desired && standing.desired > 0;
        let lets_unhealthy_go =
            is_met || budget.spec.is_some_and(|spec| spec.always_allows_unhealthy);
        if standing.allowed > 0 || !pod.is_ready() && lets_unhealthy_go {
            Ok(())
        } else {
            Err(Denial::WouldViolate(id))
        }
    }

    /// Carries out an eviction that is allowed.
    pub fn delete_for_eviction(&mut self, id: PodId) {
        if self.pods[id].pod.template().workload.is_static_pod() {
            self.with_pod(id, Pod::delete_mirror);
        } else {
            self.with_pod(id, |pod, cx| pod.evict(Disruption::EvictionApi, cx));
        }
    }
}
