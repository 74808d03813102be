//! Choosing a pod's node (pkg/scheduler). `filters` rules nodes out, and `scores` picks one of the rest.

mod filters;
mod scores;
mod topology;

use super::store::nodes::Nodes;
use super::store::pods::{PodEntry, Slot};
use crate::spec::{NodeId, NodePool, Traits};
use filters::{Filters, FitError};
pub use topology::Topology;

/// The scheduler stops looking when it has found this many nodes (`numFeasibleNodesToFind`). In a
/// large cluster a real one looks at more.
const ENOUGH_NODES: usize = 100;

/// All that the scheduler goes by. It changes none of it.
#[derive(Clone, Copy)]
pub struct Scheduler<'c> {
    pub nodes: &'c Nodes,
    pub topology: &'c Topology<'c>,
    pub pool: &'c NodePool,
    pub traits: Traits,
}

impl Scheduler<'_> {
    /// The best of the nodes that the pod fits.
    pub fn choose_node(self, entry: &PodEntry) -> Option<NodeId> {
        let workload = &entry.pod.template().workload;
        let filters = Filters::new(self, entry);
        if let Slot::Node(node) = entry.slot {
            return filters.passes(node).then_some(node);
        } else if workload.is_static_pod() {
            return Some(NodeId::FIRST);
        } else if let Some(name) = &workload.pod.node_name {
            return Some(self.nodes.named_or_first(name));
        }
        if self.nodes.count() == 1 {
            return filters.passes(NodeId::FIRST).then_some(NodeId::FIRST);
        }
        // Each search begins where the last one ended, so that a large pool is used evenly.
        let is_large = self.nodes.count() as usize > ENOUGH_NODES;
        let first = if is_large {
            self.nodes.placements * ENOUGH_NODES
        } else {
            0
        };
        let feasible = self
            .nodes
            .in_turn(first)
            .filter(|&node| filters.passes(node));
        let mut found = Vec::with_capacity(ENOUGH_NODES);
        found.extend(feasible.take(ENOUGH_NODES));
        scores::best(&found, entry, self)
    }

    /// Why the pod fits no node.
    pub fn fit_error(self, entry: &PodEntry) -> FitError {
        Filters::new(self, entry).fit_error()
    }
}
