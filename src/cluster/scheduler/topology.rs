//! How many pods of each group are in each domain, for anti-affinity, topology spread and host ports.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use crate::cluster::ids::{RevisionId, WorkloadId};
use crate::cluster::store::pods::{Hold, PodEntry};
use crate::kernel::Id;
use crate::spec::{
    HOSTNAME, HostPort, LabelSelector, NodeId, PodTerm, Scenario, SelectorIndex, Workload, ZONE,
};

/// Some pods that a rule speaks of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group {
    /// Those that the selector with this number fits.
    Selected(usize),
    Revision(WorkloadId, RevisionId),
    OnPort(HostPort),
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

/// How a topology key divides the nodes into domains. The first has a domain for each node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Division(usize);

impl Division {
    pub const BY_HOST: Division = Division(0);
}

/// The domains of one [`Division`], each known by its first node.
pub struct Domains {
    /// `None` for a node that lacks the label.
    of_nodes: Vec<Option<NodeId>>,
    /// In their order.
    firsts: Vec<NodeId>,
}

impl Domains {
    fn by_label(key: &str, scenario: &Scenario) -> Domains {
        let mut firsts = HashMap::default();
        let of_nodes = NodeId::all(scenario.most_nodes() as usize).map(|node| {
            let value = scenario.labels_of(node).remove(key)?;
            Some(*firsts.entry(value).or_insert(node))
        });
        let of_nodes = of_nodes.collect();
        let mut firsts: Vec<NodeId> = firsts.into_values().collect();
        firsts.sort_unstable();
        Domains { of_nodes, firsts }
    }

    /// How many there are while the cluster has so many nodes.
    pub fn count(&self, nodes: u32) -> u32 {
        self.firsts
            .partition_point(|first| first.index() < nodes as usize) as u32
    }

    pub fn of(&self, node: NodeId) -> Option<NodeId> {
        self.of_nodes[node]
    }
}

/// A number of pods for each domain.
#[derive(Default)]
pub struct Census {
    by_domain: HashMap<NodeId, u32>,
    /// How many domains have each number above 0.
    domains_with: BTreeMap<u32, u32>,
}

impl Census {
    pub fn of(&self, domain: NodeId) -> u32 {
        self.by_domain.get(&domain).copied().unwrap_or(0)
    }

    /// The least number in any of so many domains.
    pub fn least(&self, domains: u32) -> u32 {
        match self.domains_with.first_key_value() {
            Some((&least, _)) if self.by_domain.len() == domains as usize => least,
            _ => 0,
        }
    }

    pub fn change(&mut self, domain: NodeId, by: i32) {
        let before = self.by_domain.remove(&domain).unwrap_or(0);
        if let Some(domains @ 2..) = self.domains_with.remove(&before) {
            self.domains_with.insert(before, domains - 1);
        }
        let after = before.strict_add_signed(by);
        if after > 0 {
            self.by_domain.insert(domain, after);
            *self.domains_with.entry(after).or_default() += 1;
        }
    }
}

/// The censuses of a cluster.
#[derive(Default)]
pub struct Topology<'a> {
    specs: &'a [Arc<Workload>],
    /// Each selector of the scenario's rules once, by its namespace.
    numbers: HashMap<(&'a str, &'a LabelSelector), usize>,
    index: SelectorIndex<'a, usize>,
    /// By topology key, but for the keys that go by host.
    divisions: BTreeMap<&'a str, Division>,
    domains: Vec<Domains>,
    /// With one node and no rule between pods, nothing goes by a census.
    is_needed: bool,
    censuses: HashMap<(Group, Counted, Division), Census>,
}

impl<'a> Topology<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let all = || NodeId::all(scenario.most_nodes() as usize);
        let by_host = Domains {
            of_nodes: all().map(Some).collect(),
            firsts: all().collect(),
        };
        let mut topology = Topology {
            specs: &scenario.workloads,
            domains: vec![by_host],
            is_needed: scenario.most_nodes() > 1,
            ..Topology::default()
        };
        topology.divide(ZONE, scenario);
        for workload in &scenario.workloads {
            let placement = &workload.pod.placement;
            topology.is_needed |= !placement.host_ports.is_empty();
            for key in placement.topology_keys() {
                topology.is_needed = true;
                topology.divide(key, scenario);
            }
            let spread = placement
                .spread
                .iter()
                .filter_map(|constraint| constraint.pods.as_ref());
            for term in placement
                .anti_affinity
                .iter()
                .map(|term| &term.pods)
                .chain(spread)
            {
                let key = (workload.id.namespace.as_str(), &term.selector);
                let number = topology.numbers.len();
                if *topology.numbers.entry(key).or_insert(number) == number {
                    topology.index.add(key.0, key.1, number);
                }
            }
        }
        topology
    }

    fn divide(&mut self, key: &'a str, scenario: &Scenario) {
        if key != HOSTNAME
            && !scenario.pool.assumes_domains(key)
            && !self.divisions.contains_key(key)
        {
            self.divisions.insert(key, Division(self.domains.len()));
            self.domains.push(Domains::by_label(key, scenario));
        }
    }

    pub fn division(&self, topology_key: &str) -> Division {
        self.divisions
            .get(topology_key)
            .copied()
            .unwrap_or(Division::BY_HOST)
    }

    pub fn divisions(&self) -> impl Iterator<Item = Division> + use<> {
        (0..self.domains.len()).map(Division)
    }

    pub fn domains(&self, division: Division) -> &Domains {
        &self.domains[division.0]
    }

    /// The group that one of the pod's rules speaks of.
    pub fn group(&self, entry: &PodEntry, term: &PodTerm) -> Group {
        if term.is_of_own_revision {
            return Group::Revision(entry.owner, entry.revision);
        }
        Group::Selected(self.numbers[&(entry.pod.id().namespace.as_str(), &term.selector)])
    }

    /// The groups that the pod is in, but for those of its host ports.
    pub fn groups_of(&self, entry: &PodEntry) -> Vec<Group> {
        if !self.is_needed {
            return Vec::new();
        }
        let workload = &self.specs[entry.pod.template().spec];
        let selected = self.index.selecting(workload, &entry.pod.id().name);
        let own = Group::Revision(entry.owner, entry.revision);
        selected
            .into_iter()
            .map(Group::Selected)
            .chain([own])
            .collect()
    }

    /// `None` where it would be 0 in every domain.
    pub fn census(&self, group: Group, counted: Counted, division: Division) -> Option<&Census> {
        self.censuses.get(&(group, counted, division))
    }

    /// What the pod holds of its node has changed.
    pub fn shift(&mut self, entry: &PodEntry, before: Hold, after: Hold) {
        let node = entry
            .node
            .expect("only a pod that is placed holds anything");
        let live = i32::from(after == Hold::Live) - i32::from(before == Hold::Live);
        let present = i32::from(after != Hold::Nothing) - i32::from(before != Hold::Nothing);
        let placement = &entry.pod.template().pod().placement;
        for group in self.groups_of(entry) {
            for division in self.divisions() {
                self.change((group, Counted::Live, division), node, live);
                // Only a selector, or the pod's own anti-affinity, asks for these.
                if matches!(group, Group::Selected(_)) || !placement.anti_affinity.is_empty() {
                    self.change((group, Counted::Present, division), node, present);
                }
            }
        }
        for term in &placement.anti_affinity {
            let key = (
                self.group(entry, &term.pods),
                Counted::Repelling,
                self.division(&term.topology_key),
            );
            self.change(key, node, present);
        }
        for &port in &placement.host_ports {
            self.change(
                (Group::OnPort(port), Counted::Present, Division::BY_HOST),
                node,
                present,
            );
        }
    }

    fn change(&mut self, key: (Group, Counted, Division), node: NodeId, by: i32) {
        let Some(domain) = self.domains(key.2).of(node) else {
            return;
        };
        let census = self.censuses.entry(key).or_default();
        census.change(domain, by);
        if census.by_domain.is_empty() {
            self.censuses.remove(&key);
        }
    }
}
