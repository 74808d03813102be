//! The nodes, and which pods are on each.

use super::node_lifecycle::Taints;
use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};

use super::PodId;
use crate::kernel::{Deadline, Draws, Fingerprint, Id};
use crate::kubelet::Clocks;
use crate::spec::{NodeId, Resources, Scenario};

/// One machine with its kubelet.
pub struct Node {
    pub draws: Draws,
    pub clocks: Clocks,
    pub pods: BTreeSet<PodId>,
    /// By the pods that are bound to it and have not finished.
    pub requested: Resources,
    pub is_down: bool,
    /// The node controller has noticed that it is down.
    pub is_not_ready: bool,
    /// When it will notice.
    pub not_ready_at: Deadline,
}

impl Node {
    /// A node that is down takes pods until the control plane notices.
    pub fn is_schedulable(&self) -> bool {
        !self.is_not_ready
    }
}

/// All of the scenario's nodes.
pub struct Nodes {
    nodes: Vec<Node>,
    /// The pods for which the scheduler has found none.
    pub unschedulable: BTreeSet<PodId>,
    pub taints: Taints,
}

impl Nodes {
    pub fn new(scenario: &Scenario) -> Nodes {
        let cluster = Draws::new(scenario.seed, Fingerprint::default());
        let nodes = (0..scenario.nodes).map(|number| {
            let key = Fingerprint::default().text("node").number(number.into());
            let draws = Draws::new(scenario.seed, key);
            Node {
                draws,
                clocks: Clocks::new(draws, cluster),
                pods: BTreeSet::new(),
                requested: Resources::default(),
                is_down: false,
                is_not_ready: false,
                not_ready_at: Deadline::UNSET,
            }
        });
        Nodes {
            nodes: nodes.collect(),
            unschedulable: BTreeSet::new(),
            taints: Taints::default(),
        }
    }

    pub fn count(&self) -> u32 {
        self.nodes.len() as u32
    }

    /// A manifest may name a node of some real cluster, which the first one then stands for.
    pub fn named_or_first(&self, name: &str) -> NodeId {
        NodeId::named(name, self.count()).unwrap_or(NodeId::FIRST)
    }

    /// All of them, from the one whose turn it is.
    pub fn in_turn(&self, turn: u32) -> impl Iterator<Item = NodeId> + use<> {
        let count = self.nodes.len();
        (0..count).map(move |step| NodeId::new((turn as usize + step) % count))
    }

    /// The pod is forgotten.
    pub fn release(&mut self, pod: PodId, node: Option<NodeId>) {
        match node {
            Some(node) => self[node].pods.remove(&pod),
            None => self.unschedulable.remove(&pod),
        };
    }
}

impl Index<NodeId> for Nodes {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<NodeId> for Nodes {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }
}
