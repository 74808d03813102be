//! The StatefulSet controller (stateful_set_control.go).

use std::collections::{BTreeMap, BTreeSet};

use super::Cluster;
use super::members::{Counted, Member};
use crate::trace::Conditions;

/// The set's indices, sorted into what a sync asks about.
#[derive(Default)]
pub struct Slots {
    pods: BTreeMap<u32, u32>,
    vacant: BTreeSet<u32>,
    unavailable: BTreeSet<u32>,
    outdated: BTreeSet<u32>,
    /// The revision of the last complete rollout, which the pods below the partition keep.
    stable: usize,
    /// How many pods the partition keeps at an old revision.
    pub held_back: u32,
    /// The generation that `vacant` and `outdated` are right for.
    generation: u32,
}

fn mark(set: &mut BTreeSet<u32>, slot: u32, is_in: bool) {
    if is_in {
        set.insert(slot)
    } else {
        set.remove(&slot)
    };
}

impl Slots {
    pub fn note(&mut self, member: &Member, counted: Counted, replicas: u32, current: usize) {
        let (slot, present) = (member.slot, !counted.summary.gone);
        if present {
            self.pods.insert(slot, member.number)
        } else {
            self.pods.remove(&slot)
        };
        mark(&mut self.vacant, slot, !present && slot < replicas);
        mark(&mut self.unavailable, slot, present && !counted.available);
        mark(
            &mut self.outdated,
            slot,
            present && member.revision != current,
        );
    }

    /// The set has been made anew.
    pub fn invalidate(&mut self, current: usize) {
        (self.generation, self.stable) = (0, current);
    }
}

impl Cluster<'_, '_> {
    pub fn sync_stateful_set(&mut self, index: usize, parallel: bool, partition: Option<u32>) {
        if self.owners[index].slots.generation != self.owners[index].generation {
            self.sort_slots(index, partition.unwrap_or_default());
        }
        if self.fill_slots(index, parallel, partition.unwrap_or_default())
            && self.drop_surplus(index, parallel)
            && let Some(partition) = partition
        {
            self.replace_outdated(index, partition);
        }
        let owner = &mut self.owners[index];
        if owner.slots.outdated.is_empty()
            && owner.slots.unavailable.is_empty()
            && owner.slots.vacant.is_empty()
        {
            owner.slots.stable = owner.current;
        }
        let counts = owner.counts(owner.replicas);
        self.write_status(index, counts, Conditions::default());
    }

    fn sort_slots(&mut self, index: usize, partition: u32) {
        let owner = &self.owners[index];
        let pods = &owner.slots.pods;
        let is_old = |pod: u32| {
            self.member(pod)
                .is_some_and(|member| member.revision != owner.current)
        };
        let outdated = pods
            .iter()
            .filter(|(_, pod)| is_old(**pod))
            .map(|(slot, _)| *slot)
            .collect();
        let vacant = (0..owner.replicas)
            .filter(|slot| !pods.contains_key(slot))
            .collect();
        let owner = &mut self.owners[index];
        (
            owner.slots.outdated,
            owner.slots.vacant,
            owner.slots.generation,
        ) = (outdated, vacant, owner.generation);
        owner.slots.held_back = partition.min(owner.replicas);
    }

    /// In order, each pod waits for all below it to be available. Returns whether the sync may go on.
    fn fill_slots(&mut self, index: usize, parallel: bool, partition: u32) -> bool {
        loop {
            let owner = &self.owners[index];
            let blocker = owner
                .slots
                .unavailable
                .first()
                .copied()
                .filter(|&slot| slot < owner.replicas);
            let blocking = blocker.map(|slot| owner.slots.pods[&slot]);
            if let Some(pod) = blocking.filter(|&pod| {
                self.member(pod).is_some_and(|it| {
                    it.pod.summary().phase.is_terminal() && !it.pod.summary().deleting
                })
            }) {
                self.delete_pod(pod);
                continue;
            }
            let next = owner
                .slots
                .vacant
                .first()
                .copied()
                .filter(|&slot| parallel || blocker.is_none_or(|blocker| slot < blocker));
            let Some(slot) = next else {
                return parallel || blocker.is_none();
            };
            if !self.create_pod(
                index,
                if slot < partition {
                    owner.slots.stable
                } else {
                    owner.current
                },
                slot,
            ) {
                return false;
            }
        }
    }

    /// From the top, and in order one at a time. Returns whether the sync may go on.
    fn drop_surplus(&mut self, index: usize, parallel: bool) -> bool {
        let owner = &self.owners[index];
        let surplus = owner
            .slots
            .pods
            .range(owner.replicas..)
            .rev()
            .map(|(_, pod)| *pod);
        let surplus: Vec<u32> = surplus
            .take(if parallel { usize::MAX } else { 1 })
            .collect();
        surplus.iter().for_each(|&pod| self.delete_pod(pod));
        parallel || surplus.is_empty()
    }

    /// From the top, each waiting until all above it are available again.
    fn replace_outdated(&mut self, index: usize, partition: u32) {
        let owner = &self.owners[index];
        let highest = |slots: &BTreeSet<u32>| slots.range(..owner.replicas).next_back().copied();
        let (outdated, unavailable) = (
            highest(&owner.slots.outdated),
            highest(&owner.slots.unavailable),
        );
        if let Some(slot) = outdated.filter(|&slot| slot >= partition && outdated >= unavailable) {
            self.delete_pod(owner.slots.pods[&slot]);
        }
    }
}
