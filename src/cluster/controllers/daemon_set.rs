//! The DaemonSet controller (pkg/controller/daemon).

use super::client::Client;
use crate::cluster::pods::Slot;
use crate::cluster::workloads::Status;
use crate::cluster::{Exceeded, PodId};
use crate::kernel::Id;
use crate::spec::{NodeId, RollingUpdate, TaintEffect, UNREACHABLE};
use crate::trace::Counts;

/// A pod that has not finished.
#[derive(Clone, Copy)]
struct Daemon {
    pod: PodId,
    is_available: bool,
}

/// A node's pods: of an earlier revision, and of the current one.
#[derive(Clone, Copy, Default)]
struct OnNode {
    old: Option<Daemon>,
    new: Option<Daemon>,
    /// `NodeShouldRunDaemonPod`.
    should_run: bool,
}

/// A `strategy` of `None` is OnDelete.
pub fn sync(
    strategy: Option<RollingUpdate>,
    client: &mut Client<'_, '_, '_>,
) -> Result<(), Exceeded> {
    let mut desired = 0;
    for (node, pods) in NodeId::enumerate(daemons(client)) {
        desired += u32::from(pods.should_run);
        if pods.old.is_none() && pods.new.is_none() && pods.should_run {
            client.create_pod(client.workload().current, Slot::Node(node))?;
        } else if !is_wanted(node, client) {
            for daemon in pods.old.into_iter().chain(pods.new) {
                client.delete_pod(daemon.pod);
            }
        }
    }
    let workload = client.workload();
    if let Some(strategy) = strategy
        && workload.counts.active > workload.current().counts.active
    {
        if strategy.max_surge.is_zero() {
            replace(strategy.max_unavailable.rounded_up(desired), client);
        } else {
            surge(strategy.max_surge.rounded_up(desired), client)?;
        }
    }
    client.write_status(Status {
        counts: counts(desired, client),
        ..Status::default()
    });
    Ok(())
}

/// Whether the template names this node or none, selects it, and tolerates its own taints.
fn is_wanted(id: NodeId, client: &Client<'_, '_, '_>) -> bool {
    let pod = client.workload().template().pod();
    let node = &client.nodes()[id];
    pod.node_name
        .as_ref()
        .is_none_or(|name| client.nodes().named_or_first(name) == id)
        && (!client.has_pool() || pod.placement.allows(&node.labels))
        && node.taint_against(pod).is_none()
}

/// A pod stays on a lost node, but the node is no longer asked for.
fn should_run(node: NodeId, client: &Client<'_, '_, '_>) -> bool {
    let pod = client.workload().template().pod();
    is_wanted(node, client)
        && (!client.nodes()[node].is_not_ready
            || pod.tolerates(UNREACHABLE, TaintEffect::NoSchedule))
}

/// `updateDaemonSetStatus` counts nodes, each by its oldest pod, even one that is terminating.
fn counts(desired: u32, client: &Client<'_, '_, '_>) -> Counts {
    let workload = client.workload();
    let mut counts = Counts {
        observed_generation: workload.generation,
        desired,
        ..Counts::default()
    };
    let mut is_counted = vec![false; client.nodes().count() as usize];
    for (_, entry) in client.pods() {
        if let Slot::Node(node) = entry.slot
            && !entry.counted.summary.phase.is_terminal()
            && !is_counted[node]
            && should_run(node, client)
        {
            is_counted[node] = true;
            counts.replicas += 1;
            counts.updated_replicas += u32::from(entry.revision == workload.current);
            counts.ready_replicas += u32::from(entry.counted.summary.is_ready());
            counts.available_replicas += u32::from(entry.counted.has_stayed_ready);
        }
    }
    counts
}

/// By node.
fn daemons(client: &Client<'_, '_, '_>) -> Vec<OnNode> {
    let on_node = |node| OnNode {
        should_run: should_run(node, client),
        ..OnNode::default()
    };
    let mut nodes: Vec<OnNode> = NodeId::all(client.nodes().count() as usize)
        .map(on_node)
        .collect();
    for (pod, entry) in client.pods() {
        if let Slot::Node(node) = entry.slot
            && !entry.counted.summary.phase.is_terminal()
        {
            let daemon = Some(Daemon {
                pod,
                is_available: entry.counted.is_available(),
            });
            if entry.revision == client.workload().current {
                nodes[node].new = daemon;
            } else {
                nodes[node].old = daemon;
            }
        }
    }
    nodes
}

/// update.go `rollingUpdate` with no surge. An old pod that is not available goes at once, and
/// uses up the budget like any other.
fn replace(max_unavailable: u32, client: &mut Client<'_, '_, '_>) {
    let nodes = daemons(client);
    let is_unavailable = |node: &&OnNode| match node.old.or(node.new) {
        Some(pod) => !pod.is_available,
        None => node.should_run,
    };
    let unavailable = nodes.iter().filter(is_unavailable).count();
    let mut budget = (max_unavailable as usize).saturating_sub(unavailable);
    for old in nodes.iter().filter_map(|node| node.old) {
        if !old.is_available {
            client.delete_pod(old.pod);
        } else if budget > 0 {
            budget -= 1;
            client.delete_pod(old.pod);
        }
    }
}

/// The same with a surge. An old pod goes when the new one beside it is available.
fn surge(max_surge: u32, client: &mut Client<'_, '_, '_>) -> Result<(), Exceeded> {
    let nodes = daemons(client);
    let is_surging =
        |node: &&OnNode| node.old.is_some() && node.new.is_some_and(|pod| !pod.is_available);
    let mut budget = (max_surge as usize).saturating_sub(nodes.iter().filter(is_surging).count());
    for (node, pods) in NodeId::enumerate(nodes) {
        match (pods.old, pods.new) {
            (Some(old), Some(new)) if new.is_available => client.delete_pod(old.pod),
            (Some(old), None) if pods.should_run => {
                if old.is_available {
                    if budget == 0 {
                        continue;
                    }
                    budget -= 1;
                }
                client.create_pod(client.workload().current, Slot::Node(node))?;
            }
            _ => {}
        }
    }
    Ok(())
}
