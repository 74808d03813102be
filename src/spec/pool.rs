//! What the nodes have for pods, which labels they have, and how many the manifests need.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Amounts, Change, Controller, HostPort, LabelSelector, Labels, NodeId, Operator, Placement,
    Quantity, Resources, Scenario, SelectorIndex, Taint, Workload, limits,
};
use crate::kernel::Id;

/// The label that has a node's name.
pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
/// The kubelet's default for `maxPods`.
pub const DEFAULT_MAX_PODS: u32 = 110;

/// What each node has for pods, and what sets some of them apart. The default has no limits.
#[derive(Clone, Debug)]
pub struct NodePool {
    pub size: Resources,
    pub max_pods: u32,
    /// What each has besides CPU and memory. `None` is as much as pods ask for.
    pub other_resources: Option<Amounts>,
    /// How many zones the nodes take in turn.
    pub zones: Option<u32>,
    /// With `None`, the nodes are assumed to have the labels that pods ask for.
    pub labels: Option<BTreeMap<NodeId, Labels>>,
    pub taints: BTreeMap<NodeId, Vec<Taint>>,
    /// The host names that pods ask for and that no node has, each with the node that stands for it.
    pub assumed_hosts: BTreeMap<String, String>,
}

impl Default for NodePool {
    fn default() -> NodePool {
        NodePool {
            size: Resources {
                cpu: Resources::UNLIMITED,
                memory: Resources::UNLIMITED,
            },
            max_pods: u32::MAX,
            other_resources: None,
            zones: None,
            labels: None,
            taints: BTreeMap::new(),
            assumed_hosts: BTreeMap::new(),
        }
    }
}

impl NodePool {
    /// The node's labels, with those that every kubelet sets. It has those that `model` was given.
    fn labels_of(&self, node: NodeId, model: NodeId) -> Labels {
        let usual = [
            (HOSTNAME, node.name()),
            ("kubernetes.io/os", "linux".to_owned()),
            ("kubernetes.io/arch", "amd64".to_owned()),
        ];
        let mut labels = Labels::from(usual.map(|(key, value)| (key.to_owned(), value)));
        if let Some(zones) = self.zones {
            labels.insert(
                ZONE.to_owned(),
                format!("zone-{}", node.index() % zones as usize + 1),
            );
        }
        labels.extend(
            self.labels
                .as_ref()
                .and_then(|all| all.get(&model))
                .cloned()
                .unwrap_or_default(),
        );
        labels
    }

    /// How much each node has of a resource other than CPU and memory. Every node has a disk.
    pub fn amount_of(&self, resource: &str) -> Quantity {
        match &self.other_resources {
            Some(amounts) if let Some(&amount) = amounts.get(resource) => amount,
            Some(_) if resource != "ephemeral-storage" => Quantity(0),
            _ => Resources::UNLIMITED,
        }
    }

    /// Whether every node is taken to meet what a selector asks of this label. A selector that
    /// names one of podsim's own nodes or zones means it.
    pub fn assumes(&self, key: &str, values: &[String]) -> bool {
        let names_any = |prefix| {
            let mut numbers = values.iter().filter_map(|value| value.strip_prefix(prefix));
            numbers.any(|number| number.parse::<u32>().is_ok())
        };
        let is_meant = key == HOSTNAME && names_any("node-")
            || key == ZONE && self.zones.is_some() && names_any("zone-");
        self.labels.is_none() && !is_meant
    }

    /// Whether each node is taken to be a domain of its own for this topology key.
    pub fn assumes_domains(&self, key: &str) -> bool {
        self.labels.is_none() && key != HOSTNAME && !(key == ZONE && self.zones.is_some())
    }

    /// Whether a pod's `nodeSelector` and its node affinity allow a node with these labels.
    pub fn allows(&self, placement: &Placement, labels: &Labels) -> bool {
        let host = labels.get(HOSTNAME);
        // So many values make so many domains, where the pods keep apart by that label.
        let may_have = |key: &str, values: &[String]| match key {
            HOSTNAME => values
                .iter()
                .any(|name| self.assumed_hosts.get(name) == host),
            _ if self.assumes_domains(key)
                && placement
                    .anti_affinity
                    .iter()
                    .any(|term| term.topology_key == key) =>
            {
                NodeId::all(values.len()).any(|node| Some(&node.name()) == host)
            }
            _ => true,
        };
        let is_assumed =
            |key: &str, values: &[String]| self.assumes(key, values) && may_have(key, values);
        let fits = |selector: &LabelSelector| {
            let has = |(key, value): (&String, &String)| {
                labels.get(key) == Some(value) || is_assumed(key, std::slice::from_ref(value))
            };
            selector.match_labels.iter().all(has)
                && selector.match_expressions.iter().all(|it| {
                    let is_met = if it.operator == Operator::In {
                        is_assumed(&it.key, &it.values)
                    } else {
                        self.assumes(&it.key, &it.values)
                    };
                    it.holds(labels.get(&it.key).map(String::as_str)) || is_met
                })
        };
        let mut terms = placement
            .node_affinity
            .iter()
            .filter(|term| **term != LabelSelector::default());
        fits(&placement.node_selector) && (placement.node_affinity.is_empty() || terms.any(fits))
    }
}

/// Some pods of which a node, or a domain, holds only one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rivalry {
    /// Those that the anti-affinity of the workload at this place selects, and its own.
    AntiAffinity(usize),
    Port(HostPort),
}

impl Scenario {
    /// Its own nodes, and the spare ones of its largest upgrade.
    pub fn most_nodes(&self) -> u32 {
        let spares = self.actions.iter().map(|action| match action.change {
            Change::Upgrade(plan) => plan.spare_nodes(self.nodes),
            _ => 0,
        });
        self.nodes + spares.max().unwrap_or(0)
    }

    /// The node itself or, of a spare one, the node whose labels and taints it has.
    pub fn model_of(&self, node: NodeId) -> NodeId {
        NodeId::new(node.index() % self.nodes as usize)
    }

    pub fn labels_of(&self, node: NodeId) -> Labels {
        self.pool.labels_of(node, self.model_of(node))
    }

    /// The names of hosts that the nodes are assumed to have.
    fn hosts_asked_for(&self) -> BTreeSet<&String> {
        let placements = self
            .workloads
            .iter()
            .map(|workload| &workload.pod.placement);
        let selectors =
            placements.flat_map(|it| it.node_affinity.iter().chain([&it.node_selector]));
        let lists = selectors.flat_map(|selector| {
            let listed = selector
                .match_expressions
                .iter()
                .filter(|it| it.key == HOSTNAME && it.operator == Operator::In);
            listed.map(|it| &it.values[..]).chain(
                selector
                    .match_labels
                    .get(HOSTNAME)
                    .map(std::slice::from_ref),
            )
        });
        lists
            .filter(|names| self.pool.assumes(HOSTNAME, names))
            .flatten()
            .collect()
    }

    /// Gives each of those a node, in turn.
    pub fn assume_hosts(&mut self) {
        let nodes = (0..self.nodes as usize)
            .map(|index| NodeId::new(index).name())
            .cycle();
        self.pool.assumed_hosts = self
            .hosts_asked_for()
            .into_iter()
            .cloned()
            .zip(nodes)
            .collect();
    }
    /// Enough nodes for no rule between pods to leave one Pending, even in a rollout's surge.
    pub fn nodes_needed(&self) -> u32 {
        let sizes: BTreeMap<_, u64> = self
            .sizes()
            .map(|(workload, size)| (&workload.id, size))
            .collect();
        let workloads = self.workloads.iter().enumerate();
        let workloads =
            workloads.filter(|(_, it)| !matches!(it.controller, Controller::DaemonSet { .. }));
        let mut index = SelectorIndex::default();
        let mut needed = self.hosts_asked_for().len().max(1) as u64;
        for (place, workload) in workloads.clone() {
            let placement = &workload.pod.placement;
            for term in &placement.anti_affinity {
                index.add(&workload.id.namespace, &term.pods.selector, place);
            }
            needed = placement
                .spread
                .iter()
                .map(|it| it.min_domains.into())
                .fold(needed, u64::max);
        }
        let most_pods =
            |workload: &Workload| sizes[&workload.id] + self.surge(workload, sizes[&workload.id]);
        let mut rivals = BTreeMap::<Rivalry, BTreeMap<_, u64>>::new();
        for (_, workload) in workloads {
            let repelling = index.selecting(workload, &format!("{}-0", workload.id.name));
            let ports = workload
                .pod
                .placement
                .host_ports
                .iter()
                .map(|&port| Rivalry::Port(port));
            let rivalries: BTreeSet<_> = repelling
                .into_iter()
                .map(Rivalry::AntiAffinity)
                .chain(ports)
                .collect();
            for rivalry in rivalries {
                let pods = rivals.entry(rivalry).or_default();
                pods.insert(&workload.id, most_pods(workload));
                if let Rivalry::AntiAffinity(place) = rivalry {
                    let owner = &self.workloads[place];
                    pods.entry(&owner.id).or_insert_with(|| most_pods(owner));
                }
            }
        }
        let most = rivals
            .values()
            .map(|pods| pods.values().sum())
            .fold(needed, u64::max);
        most.min(limits::NODES.into()) as u32
    }

    /// With no action there is no rollout.
    fn surge(&self, workload: &Workload, size: u64) -> u64 {
        match workload.controller {
            Controller::Deployment {
                rolling_update: Some(update),
                ..
            } if !self.actions.is_empty() => update
                .max_surge
                .rounded_up(size as u32)
                .min(size as u32)
                .into(),
            _ => 0,
        }
    }
}
