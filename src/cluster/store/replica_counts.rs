//! What controllers know of their pods. It is kept up as they change, so that no sync walks them.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use crate::cluster::ids::PodId;
use crate::kubelet::{PodSummary, ReadySince};
use crate::spec::NodeId;
use crate::trace::Phase;

/// One pod, as its owner last saw it.
#[derive(Clone, Copy, PartialEq)]
pub struct Counted {
    pub summary: PodSummary,
    pub node: Option<NodeId>,
    /// It has been ready for `minReadySeconds`, whether or not it is being deleted.
    pub has_stayed_ready: bool,
}

impl Counted {
    /// A pod that its owner has not seen yet counts as one that is gone.
    pub fn unseen() -> Counted {
        Counted {
            summary: PodSummary {
                gone: true,
                ..PodSummary::default()
            },
            node: None,
            has_stayed_ready: false,
        }
    }

    pub fn is_available(self) -> bool {
        self.has_stayed_ready && self.summary.is_active()
    }
}

/// How many of a workload's pods, or of one revision's, are in each state.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ReplicaCounts {
    /// Not yet gone from the API.
    pub present: u32,
    /// Neither finished nor being deleted.
    pub active: u32,
    pub ready: u32,
    pub available: u32,
    pub terminating: u32,
    /// StatefulSets and DaemonSets count these too.
    pub ready_terminating: u32,
    pub available_terminating: u32,
}

impl ReplicaCounts {
    /// What one pod adds.
    pub fn of(counted: Counted) -> ReplicaCounts {
        let summary = counted.summary;
        if summary.gone {
            return ReplicaCounts::default();
        }
        ReplicaCounts {
            present: 1,
            active: summary.is_active().into(),
            ready: (summary.is_active() && summary.is_ready()).into(),
            available: counted.is_available().into(),
            ready_terminating: (summary.deleting && summary.is_ready()).into(),
            available_terminating: (summary.deleting && counted.has_stayed_ready).into(),
            terminating: (summary.deleting && !summary.phase.is_terminal()).into(),
        }
    }

    pub fn shift(&mut self, from: ReplicaCounts, to: ReplicaCounts) {
        self.present = self.present + to.present - from.present;
        self.active = self.active + to.active - from.active;
        self.ready = self.ready + to.ready - from.ready;
        self.available = self.available + to.available - from.available;
        self.ready_terminating =
            self.ready_terminating + to.ready_terminating - from.ready_terminating;
        self.available_terminating =
            self.available_terminating + to.available_terminating - from.available_terminating;
        self.terminating = self.terminating + to.terminating - from.terminating;
    }
}

/// How much an active pod is worth keeping. The least is deleted first
/// (controller_utils.go `ActivePodsWithRanks`).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    bound: bool,
    phase: Phase,
    ready_since: Option<Reverse<ReadySince>>,
    restarts: Reverse<u32>,
    pod: Reverse<PodId>,
}

impl Rank {
    pub fn of(pod: PodId, summary: PodSummary) -> Option<Rank> {
        summary.is_active().then_some(Rank {
            bound: summary.bound,
            phase: summary.phase,
            ready_since: summary.ready_since.map(Reverse),
            restarts: Reverse(summary.restarts),
            pod: Reverse(pod),
        })
    }

    /// With the number of its workload's pods on its node, which counts after whether it is Ready
    /// and before how long it has been.
    pub fn among(self, neighbours: u32) -> impl Ord + use<> {
        (
            self.bound,
            self.phase,
            self.ready_since.is_some(),
            Reverse(neighbours),
            self,
        )
    }

    pub fn pod(self) -> PodId {
        self.pod.0
    }
}

/// A revision's active pods by node, each node's in the order of their [`Rank`].
#[derive(Default)]
pub struct Ranking(BTreeMap<Option<NodeId>, BTreeSet<Rank>>);

impl Ranking {
    pub fn shift(&mut self, pod: PodId, before: Counted, after: Counted) {
        if let Some(rank) = Rank::of(pod, before.summary)
            && let Entry::Occupied(mut on_node) = self.0.entry(before.node)
        {
            on_node.get_mut().remove(&rank);
            if on_node.get().is_empty() {
                on_node.remove();
            }
        }
        if let Some(rank) = Rank::of(pod, after.summary) {
            self.0.entry(after.node).or_default().insert(rank);
        }
    }

    pub fn count_on(&self, node: Option<NodeId>) -> u32 {
        self.0.get(&node).map_or(0, |ranks| ranks.len() as u32)
    }

    /// So many of the first on each node.
    pub fn leaders(&self, count: usize) -> impl Iterator<Item = (Option<NodeId>, Rank)> {
        let nodes = self.0.iter();
        nodes
            .flat_map(move |(&node, ranks)| ranks.iter().take(count).map(move |&rank| (node, rank)))
    }
}
