//! What rules a node out for a pod, and the words for it (scheduler/framework/plugins).

use std::collections::{BTreeMap, BTreeSet};

use super::Scheduler;
use super::topology::{Census, Counted, Division, Domains, Group};
use crate::cluster::store::held::Held;
use crate::cluster::store::nodes::Node;
use crate::cluster::store::pods::{PodEntry, Slot};
use crate::spec::{
    NodeId, PodSpec, Resources, SpreadConstraint, Taint, TaintEffect, Traits, UNREACHABLE,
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
    MissingTopologyLabel,
    TooManyPods,
    HostPorts,
    Insufficient(&'a str),
    Spread,
    AntiAffinity,
    /// The anti-affinity of a pod that is there.
    Repelled,
}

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
            Objection::HostPorts => "didn't have free ports for the requested pod ports",
            Objection::MissingTopologyLabel => {
                "didn't match pod topology spread constraints (missing required label)"
            }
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

/// A required spread, as it stands for one pod.
struct Spread<'c> {
    domains: &'c Domains,
    /// Where only some nodes count, it is made anew of those.
    own_census: Option<Census>,
    census: Option<&'c Census>,
    /// The most of its pods that a domain may have already.
    most: u32,
}

impl Spread<'_> {
    fn objection(&self, node: NodeId) -> Option<Objection<'static>> {
        let Some(domain) = self.domains.of(node) else {
            return Some(Objection::MissingTopologyLabel);
        };
        let census = self.own_census.as_ref().or(self.census)?;
        (census.of(domain) > self.most).then_some(Objection::Spread)
    }
}

/// The filters for one pod, with what they work out once for all nodes (`PreFilter`).
pub struct Filters<'c> {
    scheduler: Scheduler<'c>,
    pod: &'c PodSpec,
    slot: Slot,
    /// The pod requests something, or the nodes hold only so many pods.
    may_lack_room: bool,
    asks_nothing: bool,
    /// The pods that have one of its host ports.
    on_ports: Vec<&'c Census>,
    spread: Vec<Spread<'c>>,
    /// Pods that it may share no domain with.
    avoided: Vec<(&'c Census, &'c Domains, Objection<'c>)>,
}

impl<'c> Filters<'c> {
    pub fn new(scheduler: Scheduler<'c>, entry: &'c PodEntry) -> Self {
        let pod = entry.pod.template().pod();
        let topology = scheduler.topology;
        let on_port =
            |&port| topology.census(Group::OnPort(port), Counted::Present, Division::BY_HOST);
        let mut filters = Filters {
            scheduler,
            pod,
            slot: entry.slot,
            may_lack_room: pod.requests != Resources::default()
                || !pod.other_requests.is_empty()
                || scheduler.pool.max_pods < u32::MAX,
            asks_nothing: false,
            on_ports: pod
                .placement
                .host_ports
                .iter()
                .filter_map(on_port)
                .collect(),
            spread: Vec::new(),
            avoided: Vec::new(),
        };
        let own = topology.groups_of(entry);
        for constraint in pod
            .placement
            .spread
            .iter()
            .filter(|constraint| constraint.is_required)
        {
            let group = constraint
                .pods
                .as_ref()
                .map(|term| topology.group(entry, term));
            let mut spread = filters.spread(constraint, group);
            spread.most -= u32::from(group.is_some_and(|group| own.contains(&group)));
            filters.spread.push(spread);
        }
        let mut avoid = |group, counted, division, objection| {
            let census = topology.census(group, counted, division);
            filters
                .avoided
                .extend(census.map(|census| (census, topology.domains(division), objection)));
        };
        for term in &pod.placement.anti_affinity {
            let division = topology.division(&term.topology_key);
            avoid(
                topology.group(entry, &term.pods),
                Counted::Present,
                division,
                Objection::AntiAffinity,
            );
        }
        for group in own {
            for division in topology.divisions() {
                avoid(group, Counted::Repelling, division, Objection::Repelled);
            }
        }
        filters.asks_nothing = !matches!(entry.slot, Slot::Node(_))
            && !pod.placement.selects_nodes()
            && !filters.may_lack_room
            && filters.on_ports.is_empty()
            && filters.spread.is_empty()
            && filters.avoided.is_empty();
        filters
    }

    /// `calPreFilterState`, for a pod that is not itself of the group.
    fn spread(&self, constraint: &SpreadConstraint, group: Option<Group>) -> Spread<'c> {
        let Scheduler {
            nodes, topology, ..
        } = self.scheduler;
        let division = topology.division(&constraint.topology_key);
        let census_by = |division| topology.census(group?, Counted::Live, division);
        let domains = topology.domains(division);
        let mut count = domains.count(nodes.count());
        let mut own_census = None;
        let by_affinity = constraint.honours_affinity && self.pod.placement.selects_nodes();
        if let Some(by_host) = census_by(Division::BY_HOST)
            && (by_affinity || constraint.honours_taints)
        {
            let census: &mut Census = own_census.insert(Census::default());
            let mut counted = BTreeSet::new();
            for id in nodes.in_turn(0) {
                if (!by_affinity || self.selects(&nodes[id]))
                    && (!constraint.honours_taints || self.taint_objection(&nodes[id]).is_none())
                    && let Some(domain) = domains.of(id)
                {
                    counted.insert(domain);
                    census.change(domain, by_host.of(id) as i32);
                }
            }
            count = counted.len() as u32;
        }
        let census = census_by(division);
        let least = own_census
            .as_ref()
            .or(census)
            .map_or(0, |census| census.least(count));
        let most = constraint.max_skew
            + if count < constraint.min_domains {
                0
            } else {
                least
            };
        Spread {
            domains,
            own_census,
            census,
            most,
        }
    }

    fn selects(&self, node: &Node) -> bool {
        let placement = &self.pod.placement;
        !placement.selects_nodes() || self.scheduler.pool.allows(placement, &node.labels)
    }

    /// Most pods ask nothing of a node, and then only its taints can rule it out.
    #[inline(always)]
    pub fn passes(&self, id: NodeId) -> bool {
        if self.asks_nothing {
            self.taint_objection(&self.scheduler.nodes[id]).is_none()
        } else {
            self.objection(id).is_none()
        }
    }

    /// Those of the first filter that has any. Only the filter of resources can have several.
    fn objections(&self, id: NodeId) -> Vec<Objection<'c>> {
        match self.objection(id) {
            Some(Objection::TooManyPods | Objection::Insufficient(_)) => {
                self.lacking(&self.scheduler.nodes[id].held).collect()
            }
            other => Vec::from_iter(other),
        }
    }

    #[inline(always)]
    fn objection(&self, id: NodeId) -> Option<Objection<'c>> {
        let node = &self.scheduler.nodes[id];
        // The DaemonSet controller has looked at taints and selectors.
        let first = match self.slot {
            Slot::Node(own) => (own != id).then_some(Objection::NotItsNode),
            _ => self.taint_objection(node),
        };
        let has_no_port = || self.on_ports.iter().any(|census| census.of(id) > 0);
        let of_affinity = |&(census, domains, objection): &(&Census, &Domains, _)| {
            (census.of(domains.of(id)?) > 0).then_some(objection)
        };
        first
            .or_else(|| (!self.selects(node)).then_some(Objection::NodeAffinity))
            .or_else(|| has_no_port().then_some(Objection::HostPorts))
            .or_else(|| {
                self.may_lack_room
                    .then(|| self.lacking(&node.held).next())?
            })
            .or_else(|| self.spread.iter().find_map(|spread| spread.objection(id)))
            .or_else(|| self.avoided.iter().find_map(of_affinity))
    }

    #[inline(always)]
    fn taint_objection(&self, node: &'c Node) -> Option<Objection<'c>> {
        let tolerates = |key| self.pod.tolerates(key, TaintEffect::NoSchedule);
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

    /// `fitsRequest`, on a node of which pods hold this much.
    fn lacking(&self, held: &Held) -> impl Iterator<Item = Objection<'c>> {
        let pool = self.scheduler.pool;
        let usual = self
            .pod
            .requests
            .insufficient(pool.size.minus(held.requested));
        let others = self.pod.other_requests.iter().filter(|(name, wanted)| {
            let used = held.others.get(*name).copied().unwrap_or_default();
            wanted.0 > 0 && wanted.0 + used.0 > pool.amount_of(name).0
        });
        let too_many = (held.pods >= pool.max_pods).then_some(Objection::TooManyPods);
        too_many
            .into_iter()
            .chain(usual.map(Objection::Insufficient))
            .chain(others.map(|(name, _)| Objection::Insufficient(name)))
    }

    /// `FitError.Error`.
    pub fn fit_error(&self) -> FitError {
        let Scheduler { nodes, traits, .. } = self.scheduler;
        let is_too_large = self
            .lacking(&Held::default())
            .any(|each| matches!(each, Objection::Insufficient(_)));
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
            *reasons.entry(objection.text(traits)).or_default() += count;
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
        let claims = if traits.dynamic_resource_allocation {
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
