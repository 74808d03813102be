//! Which of the nodes that a pod fits is the best. Each score is from 0 to 100.

use std::cmp::Reverse;

use super::Scheduler;
use super::topology::{Counted, Division, Group};
use crate::cluster::store::held::scored_requests;
use crate::cluster::store::nodes::Node;
use crate::cluster::store::pods::PodEntry;
use crate::spec::{NodeId, Quantity, Resources, ZONE};

/// The skews of the soft constraints that a pod with none of its own gets.
const DEFAULT_SKEW_BY_HOST: u32 = 3;
const DEFAULT_SKEW_BY_ZONE: u32 = 5;
const SPREAD_WEIGHT: f64 = 2.0;

/// Of nodes that tie, a real scheduler picks one at random. This picks the first of those with the
/// fewest pods, since on nodes of no size requests decide nothing.
pub fn best(feasible: &[NodeId], entry: &PodEntry, scheduler: Scheduler<'_>) -> Option<NodeId> {
    let size = scheduler.pool.size;
    let requests = entry.pod.template().pod().requests;
    let crowding = crowding(feasible, entry, scheduler);
    let (least, most) = (*crowding.iter().min()?, *crowding.iter().max()?);
    let mut best: Option<(NodeId, (f64, Reverse<u32>))> = None;
    let mut last = None;
    for (&id, crowding) in feasible.iter().zip(crowding) {
        let node = &scheduler.nodes[id];
        // Most nodes of a pool hold the same as their neighbour, which then wins the tie.
        let scored_by = (
            crowding,
            node.held.pods,
            &node.held.scored,
            &node.held.requested,
        );
        if last.replace(scored_by) == Some(scored_by) {
            continue;
        }
        // podtopologyspread `NormalizeScore`.
        let spread = match most {
            0 => 100.0,
            _ => 100.0 * f64::from(most + least - crowding) / f64::from(most),
        };
        let score = resource_scores(node, requests, size) + SPREAD_WEIGHT * spread;
        let score = (score, Reverse(node.held.pods));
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

/// podtopologyspread `Score`, for each node. The least is the best.
fn crowding(feasible: &[NodeId], entry: &PodEntry, scheduler: Scheduler<'_>) -> Vec<u32> {
    let topology = scheduler.topology;
    let constraints = &entry.pod.template().pod().placement.spread;
    let mut soft: Vec<(Option<Group>, Division, u32)> = Vec::new();
    for constraint in constraints
        .iter()
        .filter(|constraint| !constraint.is_required)
    {
        let group = constraint
            .pods
            .as_ref()
            .map(|term| topology.group(entry, term));
        soft.push((
            group,
            topology.division(&constraint.topology_key),
            constraint.max_skew,
        ));
    }
    if constraints.is_empty() {
        let own = Some(Group::Revision(entry.owner, entry.revision));
        soft.push((own, Division::BY_HOST, DEFAULT_SKEW_BY_HOST));
        let by_zone = topology.division(ZONE);
        if by_zone != Division::BY_HOST {
            soft.push((own, by_zone, DEFAULT_SKEW_BY_ZONE));
        }
    }
    let mut raw = vec![0.0; feasible.len()];
    for (group, division, skew) in soft {
        let census = group.and_then(|group| topology.census(group, Counted::Live, division));
        let domains = topology.domains(division);
        let weight = ln(feasible
            .len()
            .min(domains.count(scheduler.nodes.count()) as usize)
            + 2);
        for (crowding, &node) in raw.iter_mut().zip(feasible) {
            if let Some(domain) = domains.of(node) {
                *crowding += f64::from(census.map_or(0, |census| census.of(domain))) * weight
                    + f64::from(skew - 1);
            }
        }
    }
    // This rounds as `f64::round` does, which is a slow call on x86-64.
    raw.into_iter().map(|raw| (raw + 0.5) as u32).collect()
}

/// To three places. Platforms differ in the last bit of their own logarithm, and a trace may not.
fn ln(number: usize) -> f64 {
    (libm::log(number as f64) * 1000.0).round() / 1000.0
}
