//! How many pods of each group are on each node, for anti-affinity and topology spread.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::Hold;
use crate::cluster::pods::PodEntry;
use crate::cluster::workloads::{RevisionId, WorkloadId};
use crate::spec::{LabelSelector, NodeId, PodTerm, Scenario, SelectorIndex, Workload};

/// Some pods that a rule speaks of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group {
    /// Those that the selector with this number fits.
    Selected(usize),
    Revision(WorkloadId, RevisionId),
}

/// Which pods are counted for a group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Counted {
    /// Its members that are not being deleted, as spread has it.
    Live,
    /// All of its members, as anti-affinity has it.
    Present,
    /// The pods whose anti-affinity keeps its members away.
    Repelling,
}

/// A number of pods for each node.
#[derive(Default)]
pub struct Census {
    by_node: HashMap<NodeId, u32>,
    /// How many nodes have each number above 0.
    nodes_with: BTreeMap<u32, u32>,
}

impl Census {
    pub fn on(&self, node: NodeId) -> u32 {
        self.by_node.get(&node).copied().unwrap_or(0)
    }

    /// The least number on any of so many nodes.
    pub fn least(&self, nodes: u32) -> u32 {
        match self.nodes_with.first_key_value() {
            Some((&least, _)) if self.by_node.len() == nodes as usize => least,
            _ => 0,
        }
    }

    fn change(&mut self, node: NodeId, by: i32) {
        let before = self.by_node.remove(&node).unwrap_or(0);
        if let Some(nodes @ 2..) = self.nodes_with.remove(&before) {
            self.nodes_with.insert(before, nodes - 1);
        }
        let after = before.strict_add_signed(by);
        if after > 0 {
            self.by_node.insert(node, after);
            *self.nodes_with.entry(after).or_default() += 1;
        }
    }
}

/// The censuses of a pool.
#[derive(Default)]
pub struct Topology<'a> {
    specs: &'a [Arc<Workload>],
    /// Each selector of the scenario's rules once, by its namespace.
    numbers: HashMap<(&'a str, &'a LabelSelector), usize>,
    index: SelectorIndex<'a, usize>,
    censuses: HashMap<(Group, Counted), Census>,
}

impl<'a> Topology<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let mut topology = Topology {
            specs: &scenario.workloads,
            ..Topology::default()
        };
        for workload in scenario
            .workloads
            .iter()
            .filter(|_| scenario.pool.is_some())
        {
            let placement = &workload.pod.placement;
            let spread = placement.spread.iter().map(|constraint| &constraint.pods);
            for term in placement.anti_affinity.iter().chain(spread) {
                let key = (workload.id.namespace.as_str(), &term.selector);
                let number = topology.numbers.len();
                if *topology.numbers.entry(key).or_insert(number) == number {
                    topology.index.add(key.0, key.1, number);
                }
            }
        }
        topology
    }

    /// The group that one of the pod's rules speaks of.
    pub fn group(&self, entry: &PodEntry, term: &PodTerm) -> Group {
        if term.is_of_own_revision {
            return Group::Revision(entry.owner, entry.revision);
        }
        Group::Selected(self.numbers[&(entry.pod.id().namespace.as_str(), &term.selector)])
    }

    /// The groups that the pod is in.
    pub fn groups_of(&self, entry: &PodEntry) -> Vec<Group> {
        let workload = &self.specs[entry.pod.template().spec];
        let selected = self.index.selecting(workload, &entry.pod.id().name);
        let own = Group::Revision(entry.owner, entry.revision);
        selected
            .into_iter()
            .map(Group::Selected)
            .chain([own])
            .collect()
    }

    /// `None` where it would be 0 on every node.
    pub fn census(&self, group: Group, counted: Counted) -> Option<&Census> {
        self.censuses.get(&(group, counted))
    }

    /// What the pod holds of its node has changed.
    pub fn shift(&mut self, entry: &PodEntry, before: Hold, after: Hold) {
        let node = entry
            .node
            .expect("only a pod that is placed holds anything");
        let live = i32::from(after == Hold::Live) - i32::from(before == Hold::Live);
        let present = i32::from(after != Hold::Nothing) - i32::from(before != Hold::Nothing);
        for group in self.groups_of(entry) {
            self.change((group, Counted::Live), node, live);
            self.change((group, Counted::Present), node, present);
        }
        for term in &entry.pod.template().pod().placement.anti_affinity {
            self.change((self.group(entry, term), Counted::Repelling), node, present);
        }
    }

    fn change(&mut self, key: (Group, Counted), node: NodeId, by: i32) {
        let census = self.censuses.entry(key).or_default();
        census.change(node, by);
        if census.by_node.is_empty() {
            self.censuses.remove(&key);
        }
    }
}
