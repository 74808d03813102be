//! Which of the nodes that a pod fits is the best. Each score is from 0 to 100.

use super::topology::{Census, Counted, Group};
use crate::cluster::Cluster;
use crate::cluster::nodes::Node;
use crate::cluster::pods::PodEntry;
use crate::spec::{NodeId, NodePool, Quantity, Resources};

/// What a missing request counts as: 100m and 200Mi.
const DEFAULT_REQUESTS: Resources = Resources {
    cpu: Quantity(100),
    memory: Quantity((200 << 20) * 1000),
};
/// The skew by host of the soft constraint that a pod with none of its own gets.
const DEFAULT_SKEW: u32 = 3;
const SPREAD_WEIGHT: f64 = 2.0;

pub fn scored_requests(requests: Resources) -> Resources {
    let or = |given: Quantity, default| if given.0 > 0 { given } else { default };
    Resources {
        cpu: or(requests.cpu, DEFAULT_REQUESTS.cpu),
        memory: or(requests.memory, DEFAULT_REQUESTS.memory),
    }
}

/// Of nodes that tie, a real scheduler picks one at random. This picks the first.
pub fn best(
    feasible: &[NodeId],
    entry: &PodEntry,
    pool: &NodePool,
    cluster: &Cluster<'_, '_>,
) -> Option<NodeId> {
    let requests = entry.pod.template().pod().requests;
    let spread = spread_scores(feasible, entry, cluster);
    let mut best: Option<(NodeId, f64)> = None;
    let mut last = None;
    for (&id, spread) in feasible.iter().zip(spread) {
        let node = &cluster.nodes[id];
        // Most nodes of a pool hold the same as their neighbour, which then wins the tie.
        if last.replace((&node.held, spread)) == Some((&node.held, spread)) {
            continue;
        }
        let score = resource_scores(node, requests, pool.size) + SPREAD_WEIGHT * spread;
        if best.is_none_or(|(_, highest)| score > highest) {
            best = Some((id, score));
        }
    }
    best.map(|(id, _)| id)
}

/// The sum of `leastResourceScorer` and `balancedResourceScorer`.
fn resource_scores(node: &Node, requests: Resources, size: Resources) -> f64 {
    let shares = |used: Resources| {
        let share = |used: Quantity, all: Quantity| (used.0 as f64 / all.0.max(1) as f64).min(1.0);
        (share(used.cpu, size.cpu), share(used.memory, size.memory))
    };
    let (cpu, memory) = shares(node.held.scored.plus(scored_requests(requests)));
    let least_allocated = 100.0 * (1.0 - (cpu + memory) / 2.0);
    let (cpu, memory) = shares(node.held.requested.plus(requests));
    least_allocated + 100.0 * (1.0 - (cpu - memory).abs() / 2.0)
}

/// podtopologyspread `Score` and `NormalizeScore`.
fn spread_scores(feasible: &[NodeId], entry: &PodEntry, cluster: &Cluster<'_, '_>) -> Vec<f64> {
    let topology = &cluster.topology;
    let constraints = &entry.pod.template().pod().placement.spread;
    let mut soft: Vec<(Option<&Census>, u32)> = Vec::new();
    for constraint in constraints
        .iter()
        .filter(|constraint| !constraint.is_required)
    {
        soft.push((
            topology.census(topology.group(entry, &constraint.pods), Counted::Live),
            constraint.max_skew,
        ));
    }
    if constraints.is_empty() {
        soft.push((
            topology.census(Group::Revision(entry.owner, entry.revision), Counted::Live),
            DEFAULT_SKEW,
        ));
    }
    let weight = ln(feasible.len() + 2);
    let crowding = |&node: &NodeId| {
        let each = soft.iter().map(|(census, skew)| {
            f64::from(census.map_or(0, |census| census.on(node))) * weight + f64::from(skew - 1)
        });
        each.sum::<f64>().round()
    };
    let raw: Vec<f64> = feasible.iter().map(crowding).collect();
    let most = raw.iter().copied().fold(0.0, f64::max);
    let least = raw.iter().copied().fold(most, f64::min);
    raw.into_iter()
        .map(|raw| {
            if most == 0.0 {
                100.0
            } else {
                100.0 * (most + least - raw) / most
            }
        })
        .collect()
}

/// To three places. Platforms differ in the last bit of their own logarithm, and a trace may not.
fn ln(number: usize) -> f64 {
    (libm::log(number as f64) * 1000.0).round() / 1000.0
}
