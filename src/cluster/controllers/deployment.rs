//! The Deployment controller (pkg/controller/deployment).

use std::cmp::Reverse;

use super::client::Client;
use super::progress::Progress;
use super::replica_set::manage_replicas;
use crate::cluster::Exceeded;
use crate::cluster::workloads::Status;
use crate::cluster::workloads::{RevisionId, TemplateChange};
use crate::kernel::{Id, Time};
use crate::spec::{Condition, ConditionType, Reason, RollingUpdate};
use crate::trace::{Counts, Message};

/// The bounds of a rollout.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Fenceposts {
    /// Replicas and surge.
    ceiling: u32,
    minimum_available: u32,
}

impl Fenceposts {
    /// `ResolveFenceposts`: surge rounds up and unavailable down, and they are never both 0.
    fn of(strategy: Option<RollingUpdate>, replicas: u32) -> Fenceposts {
        let mut surge = 0;
        let mut unavailable = 0;
        if let Some(strategy) = strategy {
            surge = strategy.max_surge.rounded_up(replicas);
            unavailable = strategy.max_unavailable.rounded_down(replicas);
            if surge == 0 {
                unavailable = unavailable.max(1);
            }
        }
        Fenceposts {
            ceiling: replicas.saturating_add(surge),
            minimum_available: replicas.saturating_sub(unavailable),
        }
    }
}

/// The controller of one Deployment.
pub struct DeploymentController {
    /// By revision: each ReplicaSet's `spec.replicas`.
    sizes: Vec<u32>,
    /// Replicas and surge at the last sync of a rolling update, or 0 before the first.
    ceiling: u32,
    progress: Progress,
}

impl DeploymentController {
    pub fn new() -> DeploymentController {
        DeploymentController {
            sizes: Vec::new(),
            ceiling: 0,
            progress: Progress::new(),
        }
    }

    pub fn note_template(&mut self, change: TemplateChange) {
        self.progress.note_template(change);
    }

    /// A `strategy` of `None` is Recreate.
    pub fn sync(
        &mut self,
        strategy: Option<RollingUpdate>,
        deadline: Time,
        client: &mut Client<'_, '_, '_>,
    ) -> Result<(), Exceeded> {
        self.sizes.resize(client.workload().revisions.len(), 0);
        for (set, &size) in RevisionId::enumerate(&self.sizes) {
            manage_replicas(set, size, client)?;
        }
        let fenceposts = Fenceposts::of(strategy, client.workload().replicas);
        let has_new_set = if strategy.is_some() {
            self.roll(fenceposts, client)?;
            true
        } else {
            self.recreate(client)?
        };

        let workload = client.workload();
        let counts = Counts {
            unavailable_replicas: self.total().saturating_sub(workload.counts.available),
            ..workload.status_counts(workload.replicas)
        };
        let available = if counts.available_replicas >= fenceposts.minimum_available {
            Condition::new(
                ConditionType::Available,
                true,
                Reason::MinimumReplicasAvailable,
            )
        } else {
            Condition::new(
                ConditionType::Available,
                false,
                Reason::MinimumReplicasUnavailable,
            )
        };
        let progressing = self.progress.sync(counts, has_new_set, deadline, client);
        client.write_status(Status {
            counts,
            conditions: vec![available, progressing].into(),
            held_back: 0,
        });
        Ok(())
    }

    fn total(&self) -> u32 {
        self.sizes.iter().sum()
    }

    /// The sets that are to have pods, oldest first.
    fn active_sets(&self) -> Vec<RevisionId> {
        let all = RevisionId::all(self.sizes.len());
        all.filter(|&set| self.sizes[set] > 0).collect()
    }

    fn old_sets(&self, client: &Client<'_, '_, '_>) -> Vec<RevisionId> {
        let mut sets = self.active_sets();
        sets.retain(|&set| set != client.workload().current);
        sets
    }

    /// Returns whether that was a change.
    fn scale_set(
        &mut self,
        set: RevisionId,
        to: u32,
        client: &mut Client<'_, '_, '_>,
    ) -> Result<bool, Exceeded> {
        let from = self.sizes[set];
        if from == to {
            return Ok(false);
        }
        self.sizes[set] = to;
        let name = client.workload().revisions[set].name.clone();
        let is_new = from == 0 && self.progress.is_creating_set();
        client.event(&Message::Scaling {
            set: &name,
            from,
            to,
            is_new,
        });
        manage_replicas(set, to, client)?;
        Ok(true)
    }

    /// rolling.go `rolloutRolling`, again and again until it has nothing to do.
    fn roll(
        &mut self,
        fenceposts: Fenceposts,
        client: &mut Client<'_, '_, '_>,
    ) -> Result<(), Exceeded> {
        if self.ceiling != 0 && self.ceiling != fenceposts.ceiling {
            self.scale_in_proportion(fenceposts.ceiling, client)?;
        }
        self.ceiling = fenceposts.ceiling;
        while self.grow_new_set(fenceposts, client)? || self.shrink_old_sets(fenceposts, client)? {}
        Ok(())
    }

    /// sync.go `scale`: a change of size in the middle of a rollout is shared among the sets. The
    /// largest takes what the rounding leaves.
    fn scale_in_proportion(
        &mut self,
        ceiling: u32,
        client: &mut Client<'_, '_, '_>,
    ) -> Result<(), Exceeded> {
        let replicas = client.workload().replicas;
        let mut sets = self.active_sets();
        sets.sort_by_key(|&set| Reverse(self.sizes[set]));
        let Some((&largest, others)) = sets.split_first() else {
            return Ok(());
        };
        let mut left = if others.is_empty() || replicas == 0 {
            replicas
        } else {
            ceiling
        };
        for &set in others.iter().rev() {
            let share = f64::from(self.sizes[set]) * f64::from(ceiling) / f64::from(self.ceiling);
            let size = left.min(share.round() as u32);
            left -= size;
            self.scale_set(set, size, client)?;
        }
        self.scale_set(largest, left, client)?;
        Ok(())
    }

    /// `reconcileNewReplicaSet`.
    fn grow_new_set(
        &mut self,
        fenceposts: Fenceposts,
        client: &mut Client<'_, '_, '_>,
    ) -> Result<bool, Exceeded> {
        let workload = client.workload();
        let room = fenceposts.ceiling.saturating_sub(self.total());
        let size = self.sizes[workload.current].saturating_add(room);
        self.scale_set(workload.current, size.min(workload.replicas), client)
    }

    /// `reconcileOldReplicaSets`: first the old pods that serve nobody, then as many as
    /// availability allows.
    fn shrink_old_sets(
        &mut self,
        fenceposts: Fenceposts,
        client: &mut Client<'_, '_, '_>,
    ) -> Result<bool, Exceeded> {
        let unavailable = |sizes: &[u32], set: RevisionId, client: &Client<'_, '_, '_>| {
            sizes[set].saturating_sub(client.workload().revisions[set].counts.available)
        };
        let unavailable_new = unavailable(&self.sizes, client.workload().current, client);
        let mut budget = self
            .total()
            .saturating_sub(fenceposts.minimum_available + unavailable_new);
        if budget == 0 {
            return Ok(false);
        }
        let mut changed = false;
        for set in self.old_sets(client) {
            let cut = unavailable(&self.sizes, set, client).min(budget);
            budget -= cut;
            changed |= self.scale_set(set, self.sizes[set] - cut, client)?;
        }
        for set in self.old_sets(client) {
            let available = client.workload().counts.available;
            let spare = available.saturating_sub(fenceposts.minimum_available);
            changed |= self.scale_set(set, self.sizes[set].saturating_sub(spare), client)?;
        }
        Ok(changed)
    }

    /// recreate.go. Returns whether the old pods are gone, and so the new set is there.
    fn recreate(&mut self, client: &mut Client<'_, '_, '_>) -> Result<bool, Exceeded> {
        for set in self.old_sets(client) {
            self.scale_set(set, 0, client)?;
        }
        let workload = client.workload();
        if workload.counts.present > workload.current().counts.present {
            return Ok(false);
        }
        self.scale_set(workload.current, workload.replicas, client)?;
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Amount::{Percent, Pods};

    #[test]
    fn fenceposts() {
        for (max_surge, max_unavailable, replicas, ceiling, minimum_available) in [
            (Percent(25), Percent(25), 1, 2, 1),
            (Percent(25), Percent(25), 10, 13, 8),
            (Pods(0), Percent(25), 3, 3, 2),
            (Pods(2), Pods(9), 3, 5, 0),
        ] {
            let strategy = RollingUpdate {
                max_surge,
                max_unavailable,
            };
            let expected = Fenceposts {
                ceiling,
                minimum_available,
            };
            assert_eq!(Fenceposts::of(Some(strategy), replicas), expected);
        }
    }
}
