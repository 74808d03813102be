//! The Deployment controller (pkg/controller/deployment).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::client::Client;
use super::progress::Progress;
use super::replica_set::manage_replicas;
use crate::cluster::Exceeded;
use crate::cluster::ids::RevisionId;
use crate::cluster::store::workloads::{Status, TemplateChange};
use crate::kernel::Time;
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

/// The size that a Deployment asks for.
#[derive(Clone, Copy)]
struct Size {
    replicas: u32,
    /// With the surge.
    ceiling: u32,
}

/// `GetReplicaSetProportion`: the new sizes of sets, which come largest first. Each takes its
/// rounded share of the change while that lasts, and the first takes what is left over.
fn share_out(sizes: &[u32], old: Size, new: Size) -> Vec<u32> {
    let allowed = if new.replicas == 0 { 0 } else { new.ceiling };
    let mut left = i64::from(allowed) - i64::from(sizes.iter().sum::<u32>());
    let is_growing = left > 0;
    let mut shares = Vec::new();
    for &size in sizes {
        let scaled = f64::from(size) * f64::from(allowed) / f64::from(old.ceiling.max(1));
        let fraction = scaled.round() as i64 - i64::from(size);
        let change = match left {
            0 => 0,
            _ if is_growing => fraction.min(left),
            _ => fraction.max(left),
        };
        left -= change;
        shares.push(i64::from(size) + change);
    }
    if let Some(first) = shares.first_mut() {
        *first += left;
    }
    shares
        .into_iter()
        .map(|share| share.max(0) as u32)
        .collect()
}

/// The controller of one Deployment.
pub struct DeploymentController {
    /// The `spec.replicas` of each ReplicaSet that is to have pods.
    sizes: BTreeMap<RevisionId, u32>,
    /// As of the last sync of a rolling update. Upstream keeps it in the sets' annotations.
    scaled_for: Option<Size>,
    progress: Progress,
}

impl DeploymentController {
    pub fn new() -> DeploymentController {
        DeploymentController {
            sizes: BTreeMap::new(),
            scaled_for: None,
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
        client: &mut impl Client,
    ) -> Result<(), Exceeded> {
        let mut sets = client.workload().active_revisions.clone();
        sets.extend(self.sizes.keys());
        for set in sets {
            manage_replicas(set, self.size(set), client)?;
        }
        let fenceposts = Fenceposts::of(strategy, client.workload().replicas);
        let has_new_set = if client.workload().is_paused {
            self.scale_while_paused(strategy.is_some(), fenceposts, client)?;
            false
        } else if strategy.is_some() {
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
            ..Status::default()
        });
        Ok(())
    }

    fn total(&self) -> u32 {
        self.sizes.values().sum()
    }

    fn size(&self, set: RevisionId) -> u32 {
        self.sizes.get(&set).copied().unwrap_or(0)
    }

    /// The sets that are to have pods, oldest first.
    fn active_sets(&self) -> Vec<RevisionId> {
        self.sizes.keys().copied().collect()
    }

    fn old_sets(&self, client: &impl Client) -> Vec<RevisionId> {
        let mut sets = self.active_sets();
        sets.retain(|&set| set != client.workload().current);
        sets
    }

    /// Returns whether that was a change.
    fn scale_set(
        &mut self,
        set: RevisionId,
        to: u32,
        client: &mut impl Client,
    ) -> Result<bool, Exceeded> {
        let from = self.size(set);
        if from == to {
            return Ok(false);
        }
        if to == 0 {
            self.sizes.remove(&set);
        } else {
            self.sizes.insert(set, to);
        }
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
    fn roll(&mut self, fenceposts: Fenceposts, client: &mut impl Client) -> Result<(), Exceeded> {
        let size = Size {
            replicas: client.workload().replicas,
            ceiling: fenceposts.ceiling,
        };
        if let Some(old) = self.scaled_for.replace(size)
            && old.replicas != size.replicas
        {
            self.scale(old, size, client)?;
        }
        while self.grow_new_set(fenceposts, client)? || self.shrink_old_sets(fenceposts, client)? {}
        Ok(())
    }

    /// sync.go `sync`: the sets that there are go on being scaled, and no other is made.
    fn scale_while_paused(
        &mut self,
        is_rolling_update: bool,
        fenceposts: Fenceposts,
        client: &mut impl Client,
    ) -> Result<(), Exceeded> {
        let workload = client.workload();
        let size = Size {
            replicas: workload.replicas,
            ceiling: fenceposts.ceiling,
        };
        let old = self.scaled_for.replace(size).unwrap_or(size);
        if self.total() == 0 {
            if let Some(&latest) = workload.history.last() {
                self.scale_set(latest, size.replicas, client)?;
            }
        } else if self.is_saturated(size, client) {
            for set in self.old_sets(client) {
                self.scale_set(set, 0, client)?;
            }
        } else if is_rolling_update || self.active_sets().len() == 1 {
            self.scale(old, size, client)?;
        }
        Ok(())
    }

    /// `IsSaturated`: the new set has all the pods, and they are available.
    fn is_saturated(&self, size: Size, client: &impl Client) -> bool {
        let workload = client.workload();
        self.size(workload.current) == size.replicas
            && workload.current().counts.available == size.replicas
    }

    /// sync.go `scale`: a change of size in the middle of a rollout is shared among the sets.
    fn scale(&mut self, old: Size, new: Size, client: &mut impl Client) -> Result<(), Exceeded> {
        let mut sets = self.active_sets();
        if let [only] = sets[..] {
            self.scale_set(only, new.replicas, client)?;
            return Ok(());
        }
        // The rollout will now empty the old sets.
        if self.is_saturated(new, client) {
            return Ok(());
        }
        // Of sets of one size, the newer grows first and the older shrinks first.
        if new.ceiling > self.total() {
            sets.reverse();
        }
        sets.sort_by_key(|&set| Reverse(self.size(set)));
        let sizes: Vec<u32> = sets.iter().map(|&set| self.size(set)).collect();
        for (set, size) in sets.into_iter().zip(share_out(&sizes, old, new)) {
            self.scale_set(set, size, client)?;
        }
        Ok(())
    }

    /// `reconcileNewReplicaSet`.
    fn grow_new_set(
        &mut self,
        fenceposts: Fenceposts,
        client: &mut impl Client,
    ) -> Result<bool, Exceeded> {
        let workload = client.workload();
        let room = fenceposts.ceiling.saturating_sub(self.total());
        let size = self.size(workload.current).saturating_add(room);
        self.scale_set(workload.current, size.min(workload.replicas), client)
    }

    /// `reconcileOldReplicaSets`: first the old pods that serve nobody, then as many as
    /// availability allows.
    fn shrink_old_sets(
        &mut self,
        fenceposts: Fenceposts,
        client: &mut impl Client,
    ) -> Result<bool, Exceeded> {
        let unavailable_new = self.unavailable(client.workload().current, client);
        let mut budget = self
            .total()
            .saturating_sub(fenceposts.minimum_available + unavailable_new);
        if budget == 0 {
            return Ok(false);
        }
        let mut changed = false;
        for set in self.old_sets(client) {
            let cut = self.unavailable(set, client).min(budget);
            budget -= cut;
            changed |= self.scale_set(set, self.size(set) - cut, client)?;
        }
        for set in self.old_sets(client) {
            let available = client.workload().counts.available;
            let spare = available.saturating_sub(fenceposts.minimum_available);
            changed |= self.scale_set(set, self.size(set).saturating_sub(spare), client)?;
        }
        Ok(changed)
    }

    fn unavailable(&self, set: RevisionId, client: &impl Client) -> u32 {
        self.size(set)
            .saturating_sub(client.workload().revisions[set].counts.available)
    }

    /// recreate.go. Returns whether the old pods are gone, and so the new set is there.
    fn recreate(&mut self, client: &mut impl Client) -> Result<bool, Exceeded> {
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
    fn the_largest_set_takes_its_share_first() {
        let size = |replicas, ceiling| Size { replicas, ceiling };
        assert_eq!(share_out(&[3, 1], size(3, 4), size(5, 6)), [5, 1]);
        assert_eq!(share_out(&[8, 5], size(10, 13), size(15, 18)), [11, 7]);
        assert_eq!(share_out(&[8, 5], size(10, 13), size(0, 3)), [0, 0]);
    }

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
