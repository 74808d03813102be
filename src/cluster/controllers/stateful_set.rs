//! The StatefulSet controller (stateful_set_control.go).

use crate::spec::Amount;
use crate::trace::Counts;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::client::Client;
use crate::cluster::Exceeded;
use crate::cluster::ids::{PodId, RevisionId};
use crate::cluster::store::pods::Slot;
use crate::cluster::store::replica_counts::Counted;
use crate::cluster::store::workloads::Status;

/// What a StatefulSet's spec says of the order of things.
#[derive(Clone, Copy)]
pub struct Policy {
    pub parallel: bool,
    /// `None` is OnDelete.
    pub partition: Option<u32>,
    pub first_ordinal: u32,
    pub bare_rolling_update: bool,
    pub max_unavailable: Option<Amount>,
}

/// Whether a sync may go on to its next part.
#[derive(PartialEq)]
enum Next {
    Proceed,
    Wait,
}

/// The set's ordinals, sorted into what a sync asks about.
#[derive(Default)]
struct Ordinals {
    pods: BTreeMap<u32, PodId>,
    vacant: BTreeSet<u32>,
    unavailable: BTreeSet<u32>,
    outdated: BTreeSet<u32>,
    /// Those that are to have a pod.
    wanted: Range<u32>,
}

impl Ordinals {
    fn of(first: u32, client: &impl Client) -> Ordinals {
        let workload = client.workload();
        let wanted = first..first + workload.replicas;
        let mut ordinals = Ordinals {
            vacant: wanted.clone().collect(),
            wanted,
            ..Ordinals::default()
        };
        for (id, entry) in client.pods() {
            let is_outdated = entry.revision != workload.current;
            ordinals.note(id, entry.slot, entry.counted, is_outdated);
        }
        ordinals
    }

    /// Takes in what has become of the pods.
    fn catch_up(&mut self, client: &mut impl Client) {
        let current = client.workload().current;
        for change in client.take_changes() {
            let is_outdated = change.revision != current;
            self.note(change.pod, change.slot, change.after, is_outdated);
        }
    }

    fn note(&mut self, pod: PodId, slot: Slot, counted: Counted, is_outdated: bool) {
        let Slot::Ordinal(ordinal) = slot else {
            // It was made by a custom kind of the same name.
            return;
        };
        self.pods.remove(&ordinal);
        self.vacant.remove(&ordinal);
        self.unavailable.remove(&ordinal);
        self.outdated.remove(&ordinal);
        if counted.summary.gone {
            if self.wanted.contains(&ordinal) {
                self.vacant.insert(ordinal);
            }
            return;
        }
        self.pods.insert(ordinal, pod);
        if !counted.is_available() {
            self.unavailable.insert(ordinal);
        }
        if is_outdated {
            self.outdated.insert(ordinal);
        }
    }
}

/// The controller of one StatefulSet.
pub struct StatefulSetController {
    ordinals: Ordinals,
    /// The generation that `ordinals` were sorted for.
    generation: Option<u32>,
    /// `currentRevision`: that of the last complete rollout, which pods below the partition keep.
    stable: RevisionId,
}

impl StatefulSetController {
    pub fn new(revision: RevisionId) -> StatefulSetController {
        StatefulSetController {
            ordinals: Ordinals::default(),
            generation: None,
            stable: revision,
        }
    }

    pub fn sync(&mut self, policy: Policy, client: &mut impl Client) -> Result<(), Exceeded> {
        self.ordinals.catch_up(client);
        if self.generation != Some(client.workload().generation) {
            self.generation = Some(client.workload().generation);
            self.ordinals = Ordinals::of(policy.first_ordinal, client);
        }
        if self.fill_ordinals(policy, client)? == Next::Proceed
            && self.drop_surplus(policy, client) == Next::Proceed
            && let Some(partition) = policy.partition
        {
            let lowest = policy.first_ordinal + partition;
            match policy.max_unavailable {
                Some(most) => self.replace_several(lowest, most, client),
                None => self.replace_outdated(lowest, client),
            }
        }

        let workload = client.workload();
        let ordinals = &self.ordinals;
        if ordinals.outdated.is_empty()
            && ordinals.unavailable.is_empty()
            && ordinals.vacant.is_empty()
        {
            self.stable = workload.current;
        }
        // `computeReplicaStatus` counts a pod for as long as it exists.
        let pods = workload.counts;
        let counts = Counts {
            replicas: pods.present,
            ready_replicas: pods.ready + pods.ready_terminating,
            available_replicas: pods.available + pods.available_terminating,
            ..workload.status_counts(workload.replicas)
        };
        client.write_status(Status {
            counts,
            held_back: policy.partition.unwrap_or(0).min(workload.replicas),
            ..Status::default()
        });
        Ok(())
    }

    /// `processReplica`. In order, each pod waits for all below it to be available.
    fn fill_ordinals(
        &mut self,
        policy: Policy,
        client: &mut impl Client,
    ) -> Result<Next, Exceeded> {
        loop {
            let ordinals = &self.ordinals;
            let blocker = ordinals.unavailable.range(ordinals.wanted.clone()).next();
            if let Some(blocker) = blocker {
                let pod = ordinals.pods[blocker];
                let summary = client.pod(pod).pod.summary();
                if summary.phase.is_terminal() && !summary.deleting {
                    self.delete(pod, client);
                    continue;
                }
            }
            let may_pass = |ordinal: u32| policy.parallel || blocker.is_none_or(|&at| ordinal < at);
            match ordinals.vacant.first() {
                Some(&ordinal) if may_pass(ordinal) => {
                    let revision = self.revision_for(ordinal, policy, client);
                    client.create_pod(revision, Slot::Ordinal(ordinal))?;
                    self.ordinals.catch_up(client);
                }
                _ if may_pass(ordinals.wanted.end) => return Ok(Next::Proceed),
                _ => return Ok(Next::Wait),
            }
        }
    }

    /// `newVersionedStatefulSetPod`. With no partition to go by, it takes as many of the lowest
    /// ordinals for old as there are old pods.
    fn revision_for(&self, ordinal: u32, policy: Policy, client: &impl Client) -> RevisionId {
        let workload = client.workload();
        let old = if policy.bare_rolling_update {
            workload.revisions[self.stable].counts.active
        } else {
            policy.partition.unwrap_or(0)
        };
        if ordinal - policy.first_ordinal < old {
            self.stable
        } else {
            workload.current
        }
    }

    /// `processCondemned`: from the top, and in order one at a time. There a pod that is not
    /// available goes only if no lower one is in the same state.
    fn drop_surplus(&mut self, policy: Policy, client: &mut impl Client) -> Next {
        let Ordinals {
            pods,
            wanted,
            unavailable,
            ..
        } = &self.ordinals;
        let mut surplus = pods
            .range(..wanted.start)
            .chain(pods.range(wanted.end..))
            .rev();
        if policy.parallel {
            let surplus: Vec<PodId> = surplus.map(|(_, &pod)| pod).collect();
            for pod in surplus {
                self.delete(pod, client);
            }
            return Next::Proceed;
        }
        let Some((ordinal, &pod)) = surplus.next() else {
            return Next::Proceed;
        };
        if !unavailable.contains(ordinal) || unavailable.first() == Some(ordinal) {
            self.delete(pod, client);
        }
        Next::Wait
    }

    /// From the top, each waiting until all above it are available again.
    fn replace_outdated(&mut self, partition: u32, client: &mut impl Client) {
        let ordinals = &self.ordinals;
        let highest = |set: &BTreeSet<u32>| set.range(ordinals.wanted.clone()).next_back().copied();
        if let Some(ordinal) = highest(&ordinals.outdated)
            && ordinal >= partition
            && highest(&ordinals.unavailable).is_none_or(|unavailable| unavailable <= ordinal)
        {
            self.delete(ordinals.pods[&ordinal], client);
        }
    }

    /// `updateStatefulSetAfterInvariantEstablished`: from the top, as many as may be unavailable.
    fn replace_several(&mut self, partition: u32, most: Amount, client: &mut impl Client) {
        let ordinals = &self.ordinals;
        let most = most.rounded_down(client.workload().replicas).max(1) as usize;
        let unavailable =
            ordinals.unavailable.range(ordinals.wanted.clone()).count() + ordinals.vacant.len();
        let outdated = ordinals.outdated.range(ordinals.wanted.clone()).rev();
        let pods = outdated
            .take_while(|&&ordinal| ordinal >= partition)
            .map(|ordinal| ordinals.pods[ordinal]);
        let live = pods.filter(|&pod| !client.pod(pod).pod.summary().deleting);
        for pod in live
            .take(most.saturating_sub(unavailable))
            .collect::<Vec<_>>()
        {
            self.delete(pod, client);
        }
    }

    fn delete(&mut self, pod: PodId, client: &mut impl Client) {
        client.delete_pod(pod);
        self.ordinals.catch_up(client);
    }
}
