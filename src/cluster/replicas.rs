//! Keeping a number of pods: bare pods, ReplicaSets, and the sets inside a Deployment.

use std::cmp::Reverse;

use super::Cluster;
use super::members::Counted;
use crate::kubelet::ReadySince;
use crate::trace::{Conditions, Phase};

/// The least is deleted first (controller_utils.go `ActivePodsWithRanks`).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    bound: bool,
    phase: Phase,
    ready_since: Option<Reverse<ReadySince>>,
    restarts: Reverse<u32>,
    pub pod: Reverse<u32>,
}

impl Rank {
    pub fn of(pod: u32, counted: Option<Counted>) -> Option<Rank> {
        let summary = counted?.summary;
        let (ready_since, restarts) = (summary.ready_since.map(Reverse), Reverse(summary.restarts));
        summary.is_active().then_some(Rank {
            bound: summary.bound,
            phase: summary.phase,
            ready_since,
            restarts,
            pod: Reverse(pod),
        })
    }
}

impl Cluster<'_, '_> {
    pub fn sync_bare_pod(&mut self, index: usize) {
        let owner = &mut self.owners[index];
        if owner.wanted && owner.tally.present == 0 {
            owner.wanted = false;
            let revision = owner.current;
            self.create_pod(index, revision, 0);
        }
    }

    /// A new template reaches only the pods that are made after it.
    pub fn sync_replica_set(&mut self, index: usize) {
        self.keep_active(index, self.owners[index].replicas);
        self.write_status(
            index,
            self.owners[index].counts(self.owners[index].replicas),
            Conditions::default(),
        );
    }

    fn least_worth_keeping(&mut self, index: usize, revision: usize) -> Option<Rank> {
        let owner = &mut self.owners[index];
        let members = owner
            .pods
            .iter()
            .filter_map(|&pod| Some((pod, self.members[pod as usize].as_ref()?)));
        let ranks = members
            .filter(|(_, member)| member.revision == revision)
            .filter_map(|(pod, member)| Rank::of(pod, member.counted));
        owner.revisions[revision]
            .ranked
            .get_or_insert_with(|| ranks.collect())
            .first()
            .copied()
    }

    /// Creates pods from the current template, or deletes pods of any.
    pub fn keep_active(&mut self, index: usize, wanted: u32) {
        while self.owners[index].tally.active < wanted
            && self.create_pod(index, self.owners[index].current, 0)
        {}
        while self.owners[index].tally.active > wanted {
            let Some(victim) = (0..self.owners[index].revisions.len())
                .filter_map(|set| self.least_worth_keeping(index, set))
                .min()
            else {
                return;
            };
            self.delete_pod(victim.pod.0);
        }
    }

    /// replica_set.go `manageReplicas`, for one revision.
    pub fn manage_replicas(&mut self, index: usize, revision: usize) {
        let counts = |cluster: &Self| {
            let set = &cluster.owners[index].revisions[revision];
            (set.tally.active, set.desired)
        };
        let (active, desired) = counts(self);
        for _ in desired..active {
            let victim = self.least_worth_keeping(index, revision);
            victim
                .into_iter()
                .for_each(|victim| self.delete_pod(victim.pod.0));
        }
        while counts(self).0 < desired && self.create_pod(index, revision, 0) {}
    }
}
