//! The nodes, and which pods are on each.

use super::held::Held;
use crate::trace::Recorder;
use std::collections::{BTreeSet, VecDeque};
use std::ops::{Index, IndexMut};

use crate::cluster::ids::PodId;
use crate::kernel::{Deadline, Draws, Fingerprint, Id, Time};
use crate::kubelet::Clocks;
use crate::spec::{Interruption, Labels, NodeId, PodSpec, Scenario, Taint, TaintEffect};

/// Why a kubelet does not report.
#[derive(Clone, Copy, PartialEq)]
pub enum Absence {
    /// The node is cut off, until an action brings it back.
    Down,
    Interrupted(Interruption),
}

/// One machine with its kubelet.
pub struct Node {
    pub draws: Draws,
    pub clocks: Clocks,
    pub pods: BTreeSet<PodId>,
    pub held: Held,
    pub labels: Labels,
    pub taints: Vec<Taint>,
    pub is_cordoned: bool,
    pub recorder: Recorder,
    /// Its kubelet does not report.
    pub absence: Option<Absence>,
    /// The node controller has noticed that it is down.
    pub is_not_ready: bool,
    /// When it will notice.
    pub not_ready_at: Deadline,
    /// The place of the upgrade that it is away for.
    pub upgrade: Option<usize>,
}

impl Node {
    /// The first of its own taints that keeps the pod out.
    pub fn taint_against(&self, pod: &PodSpec) -> Option<&Taint> {
        let mut hard = self
            .taints
            .iter()
            .filter(|taint| taint.effect != TaintEffect::PreferNoSchedule);
        hard.find(|taint| {
            !pod.tolerations
                .iter()
                .any(|toleration| toleration.tolerates(taint))
        })
    }
}

/// All of the scenario's nodes.
pub struct Nodes {
    /// An upgrade's spare ones come last.
    nodes: Vec<Node>,
    /// How many of them are in the cluster.
    present: usize,
    /// How many are cordoned.
    pub cordoned: u32,
    /// How many pods have been placed.
    pub placements: usize,
    /// A node is listed each time that it turns ready or not ready, joins or is removed.
    pub readiness_changes: Vec<NodeId>,
    pub taints: Taints,
}

impl Nodes {
    pub fn new(scenario: &Scenario) -> Nodes {
        let cluster = Draws::new(scenario.seed, Fingerprint::default());
        let pool = &scenario.pool;
        let nodes = (0..scenario.most_nodes()).map(|number| {
            let id = NodeId::new(number as usize);
            let key = Fingerprint::default().text("node").number(number.into());
            let draws = Draws::new(scenario.seed, key);
            Node {
                draws,
                clocks: Clocks::new(draws, cluster),
                pods: BTreeSet::new(),
                held: Held::default(),
                labels: scenario.labels_of(id),
                taints: pool
                    .taints
                    .get(&scenario.model_of(id))
                    .cloned()
                    .unwrap_or_default(),
                is_cordoned: false,
                recorder: Recorder::default(),
                absence: None,
                is_not_ready: false,
                not_ready_at: Deadline::UNSET,
                upgrade: None,
            }
        });
        Nodes {
            nodes: nodes.collect(),
            present: scenario.nodes as usize,
            cordoned: 0,
            placements: 0,
            readiness_changes: Vec::new(),
            taints: Taints::default(),
        }
    }

    pub fn count(&self) -> u32 {
        self.present as u32
    }

    /// With the spare ones that are not there now.
    pub fn most(&self) -> usize {
        self.nodes.len()
    }

    /// Lets spare nodes join, or removes them. Each joins with no cordon.
    pub fn resize(&mut self, size: usize) {
        for place in self.present.min(size)..self.present.max(size) {
            self.cordoned -= u32::from(std::mem::take(&mut self.nodes[place].is_cordoned));
            self.readiness_changes.push(NodeId::new(place));
        }
        self.present = size;
    }

    /// A manifest may name a node of some real cluster, which the first one then stands for.
    pub fn named_or_first(&self, name: &str) -> NodeId {
        NodeId::named(name, self.count()).unwrap_or(NodeId::FIRST)
    }

    /// All of them, from the one whose turn it is.
    pub fn in_turn(&self, turn: usize) -> impl Iterator<Item = NodeId> + use<> {
        let count = self.present;
        let first = turn % count;
        (first..count).chain(0..first).map(NodeId::new)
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

/// The NoExecute taints of the nodes that are not ready.
#[derive(Default)]
pub struct Taints {
    pub waiting: VecDeque<NodeId>,
    pub tainted: BTreeSet<NodeId>,
    pub last: Option<Time>,
}
