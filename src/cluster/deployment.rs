//! The Deployment controller (pkg/controller/deployment).

use super::Cluster;
use super::owner::Owner;
use crate::kernel::Time;
use crate::spec::{Condition, ConditionType, Reason, RollingUpdate};
use crate::trace::{Counts, Message};

const CREATED: Reason = Reason::NewReplicaSetCreated;
const FOUND: Reason = Reason::FoundNewReplicaSet;
const UPDATED: Reason = Reason::ReplicaSetUpdated;
const COMPLETE: Reason = Reason::NewReplicaSetAvailable;
const TIMED_OUT: Reason = Reason::ProgressDeadlineExceeded;

/// The Progressing condition.
#[derive(Default)]
pub struct Progress {
    condition: Option<Reason>,
    updated: Time,
    /// What the condition becomes once the controller takes up a new template.
    begun: Option<Reason>,
    /// Replicas and surge at the last sync.
    ceiling: u32,
}

impl Progress {
    pub fn begin(&mut self, seen_before: bool) {
        self.begun = Some(if seen_before { FOUND } else { CREATED });
    }
}

#[derive(Clone, Copy)]
struct Fenceposts {
    /// Replicas and surge.
    ceiling: u32,
    minimum_available: u32,
}

impl Fenceposts {
    /// `ResolveFenceposts`: surge rounds up and unavailable down, and they are never both 0.
    fn of(strategy: Option<RollingUpdate>, replicas: u32) -> Fenceposts {
        let (surge, unavailable) = match strategy.map(|it| {
            (
                it.max_surge.of(replicas, true),
                it.max_unavailable.of(replicas, false),
            )
        }) {
            Some((0, 0)) => (0, 1),
            amounts => amounts.unwrap_or_default(),
        };
        Fenceposts {
            ceiling: replicas.saturating_add(surge),
            minimum_available: replicas.saturating_sub(unavailable),
        }
    }
}

impl Owner {
    fn total_desired(&self) -> u32 {
        self.revisions.iter().map(|set| set.desired).sum()
    }

    /// Oldest first.
    fn old_sets(&self) -> Vec<usize> {
        (0..self.revisions.len())
            .filter(|&set| set != self.current && self.revisions[set].desired > 0)
            .collect()
    }
}

impl Cluster<'_, '_> {
    pub fn sync_deployment(
        &mut self,
        index: usize,
        strategy: Option<RollingUpdate>,
        deadline: Time,
    ) {
        (0..self.owners[index].revisions.len()).for_each(|set| self.manage_replicas(index, set));
        let fenceposts = Fenceposts::of(strategy, self.owners[index].replicas);
        let has_new_set = if strategy.is_some() {
            self.scale_in_proportion(index, fenceposts.ceiling);
            while self.exceeded.is_none()
                && (self.grow_new_set(index, fenceposts) || self.shrink_old_sets(index, fenceposts))
            {
            }
            true
        } else {
            self.recreate(index)
        };

        let owner = &self.owners[index];
        let unavailable_replicas = owner.total_desired().saturating_sub(owner.tally.available);
        let counts = Counts {
            unavailable_replicas,
            ..owner.counts(owner.replicas)
        };
        let progressing = self.track_progress(index, counts, has_new_set, deadline);
        let is_available = counts.available_replicas >= fenceposts.minimum_available;
        let reason = if is_available {
            Reason::MinimumReplicasAvailable
        } else {
            Reason::MinimumReplicasUnavailable
        };
        let conditions = vec![
            Condition::new(ConditionType::Available, is_available, reason),
            Condition::new(
                ConditionType::Progressing,
                progressing != TIMED_OUT,
                progressing,
            ),
        ];
        self.write_status(index, counts, conditions.into());
    }

    /// Returns whether that was a change.
    fn scale_set(&mut self, index: usize, revision: usize, to: u32) -> bool {
        let set = &mut self.owners[index].revisions[revision];
        let from = std::mem::replace(&mut set.desired, to);
        if from != to {
            let set = set.name.clone();
            self.owner_event(
                index,
                None,
                &Message::Scaling {
                    set: &set,
                    from,
                    to,
                },
            );
            self.manage_replicas(index, revision);
        }
        from != to
    }

    /// sync.go `scale`: a change of size in the middle of a rollout is shared among the sets.
    fn scale_in_proportion(&mut self, index: usize, ceiling: u32) {
        let owner = &mut self.owners[index];
        let (before, replicas) = (
            std::mem::replace(&mut owner.progress.ceiling, ceiling),
            owner.replicas,
        );
        if before == ceiling || before == 0 {
            return;
        }
        let mut sets: Vec<(u32, usize)> = (0..)
            .zip(&owner.revisions)
            .map(|(set, it)| (it.desired, set))
            .filter(|set| set.0 > 0)
            .collect();
        sets.sort_by_key(|&(size, set)| (std::cmp::Reverse(size), set));
        let mut left = if sets.len() > 1 && replicas > 0 {
            ceiling
        } else {
            replicas
        };
        for (position, &(size, set)) in sets.iter().enumerate().rev() {
            let share = (u64::from(size) * u64::from(ceiling) * 2 + u64::from(before))
                / (u64::from(before) * 2);
            let to = if position == 0 {
                left
            } else {
                share.min(left.into()) as u32
            };
            left -= to;
            self.scale_set(index, set, to);
        }
    }

    /// rolling.go `reconcileNewReplicaSet`.
    fn grow_new_set(&mut self, index: usize, fenceposts: Fenceposts) -> bool {
        let owner = &self.owners[index];
        let room = fenceposts.ceiling.saturating_sub(owner.total_desired());
        self.scale_set(
            index,
            owner.current,
            owner.revisions[owner.current]
                .desired
                .saturating_add(room)
                .min(owner.replicas),
        )
    }

    /// `reconcileOldReplicaSets`: first the old pods that serve nobody, then as many as availability allows.
    fn shrink_old_sets(&mut self, index: usize, fenceposts: Fenceposts) -> bool {
        let owner = &self.owners[index];
        let new = &owner.revisions[owner.current];
        let reserved =
            fenceposts.minimum_available + new.desired.saturating_sub(new.tally.available);
        let mut budget = owner.total_desired().saturating_sub(reserved);
        if budget == 0 {
            return false;
        }
        let mut changed = false;
        for revision in owner.old_sets() {
            let set = &self.owners[index].revisions[revision];
            let cut = set.desired.saturating_sub(set.tally.available).min(budget);
            budget -= cut;
            changed |= self.scale_set(index, revision, set.desired - cut);
        }
        for revision in self.owners[index].old_sets() {
            let spare = self.owners[index]
                .tally
                .available
                .saturating_sub(fenceposts.minimum_available);
            changed |= self.scale_set(
                index,
                revision,
                self.owners[index].revisions[revision]
                    .desired
                    .saturating_sub(spare),
            );
        }
        changed
    }

    /// recreate.go. Returns whether the old pods are gone.
    fn recreate(&mut self, index: usize) -> bool {
        for revision in self.owners[index].old_sets() {
            self.scale_set(index, revision, 0);
        }
        let owner = &self.owners[index];
        let is_clear = owner.tally.present == owner.revisions[owner.current].tally.present;
        if is_clear {
            self.scale_set(index, owner.current, owner.replicas);
        }
        is_clear
    }

    /// progress.go `syncRolloutStatus`. The deadline runs from the last progress, and only sets the condition.
    fn track_progress(
        &mut self,
        index: usize,
        new: Counts,
        has_new_set: bool,
        deadline: Time,
    ) -> Reason {
        let (now, stamp) = (self.cx.now, self.lags_of(index).timestamp(self.cx.now));
        let owner = &mut self.owners[index];
        let (progress, mut old) = (
            &mut owner.progress,
            owner
                .status
                .as_ref()
                .map(|status| status.counts)
                .unwrap_or_default(),
        );
        if let Some(condition) = progress
            .begun
            .take_if(|_| has_new_set || progress.condition.is_none())
        {
            (progress.condition, progress.updated, old.updated_replicas) =
                (Some(condition), stamp, 0);
        }
        let has_advanced = new.updated_replicas > old.updated_replicas
            || new.replicas - new.updated_replicas < old.replicas - old.updated_replicas
            || new.ready_replicas > old.ready_replicas
            || new.available_replicas > old.available_replicas;
        if progress.condition == Some(COMPLETE) && new.replicas == new.updated_replicas {
            return COMPLETE;
        } else if [new.replicas, new.updated_replicas, new.available_replicas] == [new.desired; 3] {
            progress.condition = Some(COMPLETE);
        } else if has_advanced {
            (progress.condition, progress.updated) = (Some(UPDATED), stamp);
        } else if progress.condition != Some(COMPLETE) && now > progress.updated + deadline {
            progress.condition = Some(TIMED_OUT);
        }
        let (condition, lapses) = (
            progress.condition.clone().expect("a rollout has begun"),
            progress.updated + deadline + Time::SECOND,
        );
        self.wake_at(
            index,
            if [COMPLETE, TIMED_OUT].contains(&condition) {
                Time::NEVER
            } else {
                lapses
            },
        );
        condition
    }
}
