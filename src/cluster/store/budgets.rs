//! The PodDisruptionBudgets, each with a count of its pods.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::pods::Share;
use super::workloads::Workloads;
use crate::cluster::ids::{BudgetId, WorkloadId};
use crate::kernel::{Id, Time};
use crate::spec::{
    Amount, Budget, Condition, ConditionType, Controller, Demand, ObjectId, Reason, Scenario,
    SelectorIndex,
};
use crate::trace::{BudgetStatus, ObjectRef, Recorder};

/// One budget, with a count of its pods.
pub struct BudgetEntry<'a> {
    /// `None` while it does not exist.
    pub spec: Option<&'a Budget>,
    pub about: Arc<ObjectRef>,
    pub created: Time,
    pub pods: u32,
    healthy: u32,
    /// How many of its pods each workload has.
    owners: BTreeMap<WorkloadId, u32>,
    pub status: Option<BudgetStatus>,
    pub recorder: Recorder,
}

/// The numbers of a budget's status.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub healthy: u32,
    pub desired: u32,
    expected: u32,
    pub allowed: u32,
    /// It selects a bare pod, which adds nothing to `expected`.
    pub has_unmanaged: bool,
    /// The kind of an owner that has no replicas to count. The budget then allows nothing.
    pub unscalable: Option<&'static str>,
}

impl BudgetEntry<'_> {
    /// `getExpectedPodCount` and `updatePdbStatus`.
    pub fn standing(&self, workloads: &Workloads) -> Standing {
        let demand = self.spec.map_or(Demand::Unset, |spec| spec.demand);
        let mut standing = Standing {
            healthy: self.healthy,
            ..Standing::default()
        };
        match demand {
            Demand::Unset => {}
            Demand::MinAvailable(Amount::Pods(_)) => standing.expected = self.pods,
            Demand::MinAvailable(Amount::Percent(_)) | Demand::MaxUnavailable(_) => {
                for &owner in self.owners.keys() {
                    let unscalable = match workloads[owner].spec.controller {
                        Controller::Job(_) => "job",
                        Controller::DaemonSet { .. } => "daemonset",
                        Controller::Pod { .. } => {
                            standing.has_unmanaged = true;
                            continue;
                        }
                        _ => {
                            standing.expected += workloads[owner].replicas;
                            continue;
                        }
                    };
                    return Standing {
                        unscalable: Some(unscalable),
                        ..Standing::default()
                    };
                }
            }
        }
        standing.desired = demand.desired_healthy(standing.expected);
        if standing.expected > 0 {
            standing.allowed = standing.healthy.saturating_sub(standing.desired);
        }
        standing
    }

    pub fn count(&mut self, owner: WorkloadId, before: Share, after: Share) {
        self.healthy =
            self.healthy + u32::from(after == Share::Healthy) - u32::from(before == Share::Healthy);
        let arrivals = i32::from(after != Share::Absent) - i32::from(before != Share::Absent);
        self.pods = self.pods.strict_add_signed(arrivals);
        let owned = self.owners.entry(owner).or_default();
        *owned = owned.strict_add_signed(arrivals);
        if *owned == 0 {
            self.owners.remove(&owner);
        }
    }

    pub fn status(&self, spec: &Budget, standing: Standing) -> BudgetStatus {
        let reason = match standing {
            Standing {
                unscalable: Some(_),
                ..
            } => Reason::SyncFailed,
            Standing { allowed: 0, .. } => Reason::InsufficientPods,
            _ => Reason::SufficientPods,
        };
        let (min_available, max_unavailable) = match spec.demand {
            Demand::MinAvailable(amount) => (Some(amount.to_string()), None),
            Demand::MaxUnavailable(amount) => (None, Some(amount.to_string())),
            Demand::Unset => (None, None),
        };
        BudgetStatus {
            about: self.about.clone(),
            min_available,
            max_unavailable,
            disruptions_allowed: standing.allowed,
            current_healthy: standing.healthy,
            desired_healthy: standing.desired,
            expected_pods: standing.expected,
            conditions: vec![Condition::new(
                ConditionType::DisruptionAllowed,
                standing.allowed > 0,
                reason,
            )]
            .into(),
            created_at: Some(self.created),
            gone: false,
        }
    }
}

/// Every budget that the scenario ever applies.
pub struct Budgets<'a> {
    pub entries: Vec<BudgetEntry<'a>>,
    pub by_name: BTreeMap<&'a ObjectId, BudgetId>,
    /// Each version of each, with its place in the scenario.
    pub index: SelectorIndex<'a, (BudgetId, usize)>,
    /// For each budget, the place of the version that is applied.
    pub applied: Vec<Option<usize>>,
}

impl<'a> Budgets<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let mut budgets = Budgets {
            entries: Vec::new(),
            by_name: BTreeMap::new(),
            index: SelectorIndex::default(),
            applied: Vec::new(),
        };
        for (place, spec) in scenario.budgets.iter().enumerate() {
            let next = BudgetId::new(budgets.entries.len());
            let id = *budgets.by_name.entry(&spec.id).or_insert(next);
            if id == next {
                budgets.applied.push(None);
                budgets.entries.push(BudgetEntry {
                    spec: None,
                    about: Arc::new((&spec.id).into()),
                    created: Time::ZERO,
                    pods: 0,
                    healthy: 0,
                    owners: BTreeMap::new(),
                    status: None,
                    recorder: Recorder::default(),
                });
            }
            if let Some(selector) = &spec.selector {
                budgets.index.add(&spec.id.namespace, selector, (id, place));
            }
        }
        budgets
    }

    /// The budget with this name, if it exists.
    pub fn find(&self, name: &ObjectId) -> Option<BudgetId> {
        self.by_name
            .get(name)
            .copied()
            .filter(|&id| self.applied[id].is_some())
    }
}
