//! What rules a node out for a pod, and the words for it (scheduler/framework/plugins).

use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

use super::topology::{Census, Counted};
use crate::cluster::Cluster;
use crate::cluster::nodes::Node;
use crate::cluster::pods::{PodEntry, Slot};
use crate::spec::{
    NodeId, NodePool, PodSpec, SpreadConstraint, Taint, TaintEffect, Traits, UNREACHABLE,
    UNSCHEDULABLE,
};

/// What a filter has against a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Objection<'a> {
    /// The pod is a DaemonSet's, and for another node.
    NotItsNode,
    Cordoned,
    Taint {
        key: &'a str,
        value: &'a str,
    },
    NodeAffinity,
    TooManyPods,
    Insufficient(&'static str),
    Spread,
    AntiAffinity,
    /// The anti-affinity of a pod that is there.
    Repelled,
}

type Objections<'a> = SmallVec<[Objection<'a>; 3]>;

impl Objection<'_> {
    fn text(self, traits: Traits) -> String {
        let of_nodes = match self {
            Objection::TooManyPods => return "Too many pods".to_owned(),
            Objection::Insufficient(resource) => return format!("Insufficient {resource}"),
            Objection::Taint { .. } if traits.scheduler_hides_taints => "had untolerated taint(s)",
            Objection::Taint { key, value } => &format!("had untolerated taint {{{key}: {value}}}"),
            Objection::NotItsNode => "didn't satisfy plugin(s) [NodeAffinity]",
            Objection::Cordoned => "were unschedulable",
            Objection::NodeAffinity => "didn't match Pod's node affinity/selector",
            Objection::Spread => "didn't match pod topology spread constraints",
            Objection::AntiAffinity => "didn't match pod anti-affinity rules",
            Objection::Repelled => "didn't satisfy existing pods anti-affinity rules",
        };
        format!("node(s) {of_nodes}")
    }

    /// Whether other pods' leaving could end it.
    fn is_of_other_pods(self) -> bool {
        self >= Objection::TooManyPods
    }
}

/// Why no node will do.
pub struct FitError {
    pub text: String,
    /// Some node would do if pods left it.
    pub is_of_other_pods: bool,
}

/// The filters for one pod, with what they work out once for all nodes (`PreFilter`).
pub struct Filters<'c, 'a, 's> {
    cluster: &'c Cluster<'a, 's>,
    pod: &'c PodSpec,
    slot: Slot,
    /// For each required spread: the most of its pods that a node may have already.
    spread: Vec<(&'c Census, u32)>,
    /// Pods that it may share no node with.
    avoided: Vec<(&'c Census, Objection<'c>)>,
}

impl<'c, 'a, 's> Filters<'c, 'a, 's> {
    pub fn new(cluster: &'c Cluster<'a, 's>, entry: &'c PodEntry) -> Self {
        let pod = entry.pod.template().pod();
        let mut filters = Filters {
            cluster,
            pod,
            slot: entry.slot,
            spread: Vec::new(),
            avoided: Vec::new(),
        };
        if cluster.scenario.pool.is_none() {
            return filters;
        }
        let topology = &cluster.topology;
        let own = topology.groups_of(entry);
        for constraint in pod
            .placement
            .spread
            .iter()
            .filter(|constraint| constraint.is_required)
        {
            let group = topology.group(entry, &constraint.pods);
            if let Some(census) = topology.census(group, Counted::Live) {
                let most = filters.least_in_a_domain(constraint, census) + constraint.max_skew
                    - u32::from(own.contains(&group));
                filters.spread.push((census, most));
            }
        }
        for term in &pod.placement.anti_affinity {
            let census = topology.census(topology.group(entry, term), Counted::Present);
            filters
                .avoided
                .extend(census.map(|census| (census, Objection::AntiAffinity)));
        }
        for group in own {
            let census = topology.census(group, Counted::Repelling);
            filters
                .avoided
                .extend(census.map(|census| (census, Objection::Repelled)));
        }
        filters
    }

    fn least_in_a_domain(&self, constraint: &SpreadConstraint, census: &Census) -> u32 {
        let nodes = &self.cluster.nodes;
        let by_affinity = constraint.honours_affinity && self.pod.placement.selects_nodes();
        let mut domains = nodes.count();
        let mut least = census.least(domains);
        if by_affinity || constraint.honours_taints {
            let is_domain = |&id: &NodeId| {
                (!by_affinity || self.pod.placement.allows(&nodes[id].labels))
                    && (!constraint.honours_taints || self.taint_objection(&nodes[id]).is_none())
            };
            let counts: Vec<u32> = nodes
                .in_turn(0)
                .filter(is_domain)
                .map(|id| census.on(id))
                .collect();
            domains = counts.len() as u32;
            least = counts.into_iter().min().unwrap_or(0);
        }
        if domains < constraint.min_domains {
            0
        } else {
            least
        }
    }

    pub fn passes(&self, node: NodeId) -> bool {
        self.objections(node).is_empty()
    }

    /// Those of the first filter that has any.
    fn objections(&self, id: NodeId) -> Objections<'c> {
        let node = &self.cluster.nodes[id];
        // The DaemonSet controller has looked at taints and selectors.
        let first = match self.slot {
            Slot::Node(own) => (own != id).then_some(Objection::NotItsNode),
            _ => self.taint_objection(node),
        };
        match (first, &self.cluster.scenario.pool) {
            (Some(objection), _) => smallvec![objection],
            (None, Some(pool)) => self.objections_in_pool(id, pool),
            (None, None) => Objections::new(),
        }
    }

    /// Outside a pool no toleration counts.
    fn taint_objection(&self, node: &'c Node) -> Option<Objection<'c>> {
        let tolerates = |key| {
            self.cluster.scenario.pool.is_some() && self.pod.tolerates(key, TaintEffect::NoSchedule)
        };
        if node.is_cordoned && !tolerates(UNSCHEDULABLE) {
            return Some(Objection::Cordoned);
        }
        if node.is_not_ready && !tolerates(UNREACHABLE) {
            return Some(Objection::Taint {
                key: UNREACHABLE,
                value: "",
            });
        }
        let Taint { key, value, .. } = node.taint_against(self.pod)?;
        Some(Objection::Taint { key, value })
    }

    fn objections_in_pool(&self, id: NodeId, pool: &NodePool) -> Objections<'c> {
        let node = &self.cluster.nodes[id];
        if self.pod.placement.selects_nodes() && !self.pod.placement.allows(&node.labels) {
            return smallvec![Objection::NodeAffinity];
        }
        let mut lacking = Objections::new();
        if node.held.pods >= pool.max_pods {
            lacking.push(Objection::TooManyPods);
        }
        let free = pool.size.minus(node.held.requested);
        lacking.extend(
            self.pod
                .requests
                .insufficient(free)
                .map(Objection::Insufficient),
        );
        if !lacking.is_empty() {
            return lacking;
        }
        if self
            .spread
            .iter()
            .any(|(census, most)| census.on(id) > *most)
        {
            return smallvec![Objection::Spread];
        }
        let avoided = self.avoided.iter().find(|(census, _)| census.on(id) > 0);
        avoided
            .map(|&(_, objection)| objection)
            .into_iter()
            .collect()
    }

    /// `FitError.Error`.
    pub fn fit_error(&self) -> FitError {
        let Cluster {
            scenario,
            nodes,
            cx,
            ..
        } = self.cluster;
        let is_too_large = scenario
            .pool
            .as_ref()
            .is_some_and(|pool| self.pod.requests.insufficient(pool.size).next().is_some());
        let mut counts: BTreeMap<Objection<'_>, u32> = BTreeMap::new();
        let mut could_make_room = 0;
        for node in nodes.in_turn(0) {
            let objections = self.objections(node);
            could_make_room +=
                u32::from(!is_too_large && objections.iter().any(|each| each.is_of_other_pods()));
            for objection in objections {
                *counts.entry(objection).or_default() += 1;
            }
        }
        let mut reasons: BTreeMap<String, u32> = BTreeMap::new();
        for (objection, count) in counts {
            *reasons.entry(objection.text(cx.traits)).or_default() += count;
        }
        let of_preemption = [
            (
                "No preemption victims found for incoming pod".to_owned(),
                could_make_room,
            ),
            (
                "Preemption is not helpful for scheduling".to_owned(),
                nodes.count() - could_make_room,
            ),
        ];
        let claims = if cx.traits.dynamic_resource_allocation {
            "no new claims to deallocate, "
        } else {
            ""
        };
        FitError {
            text: format!(
                "{} {claims}preemption: {}",
                tally(reasons, nodes.count()),
                tally(of_preemption, nodes.count())
            ),
            is_of_other_pods: could_make_room > 0,
        }
    }
}

fn tally(counts: impl IntoIterator<Item = (String, u32)>, nodes: u32) -> String {
    let counts = counts.into_iter().filter(|(_, count)| *count > 0);
    let mut parts: Vec<String> = counts
        .map(|(text, count)| format!("{count} {text}"))
        .collect();
    parts.sort();
    format!("0/{nodes} nodes are available: {}.", parts.join(", "))
}
