//! The DaemonSet controller (pkg/controller/daemon).

use super::client::Client;
use crate::cluster::pods::Slot;
use crate::cluster::workloads::Status;
use crate::cluster::{Exceeded, PodId};
use crate::kernel::Id;
use crate::spec::{NodeId, RollingUpdate};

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
}

/// A `strategy` of `None` is OnDelete.
pub fn sync(
    strategy: Option<RollingUpdate>,
    client: &mut Client<'_, '_, '_>,
) -> Result<(), Exceeded> {
    let nodes = client.nodes().count();
    for (node, pods) in NodeId::enumerate(daemons(client)) {
        if pods.old.is_none() && pods.new.is_none() && client.nodes()[node].is_schedulable() {
            client.create_pod(client.workload().current, Slot::Node(node))?;
        }
    }
    let workload = client.workload();
    if let Some(strategy) = strategy
        && workload.counts.active > workload.current().counts.active
    {
        if strategy.max_surge.is_zero() {
            replace(strategy.max_unavailable.rounded_up(nodes), client);
        } else {
            surge(strategy.max_surge.rounded_up(nodes), client)?;
        }
    }
    client.write_status(Status {
        counts: client.workload().status_counts(nodes),
        ..Status::default()
    });
    Ok(())
}

/// By node.
fn daemons(client: &Client<'_, '_, '_>) -> Vec<OnNode> {
    let mut nodes = vec![OnNode::default(); client.nodes().count() as usize];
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
    let is_served = |node: &&OnNode| node.old.or(node.new).is_some_and(|pod| pod.is_available);
    let unavailable = nodes.len() - nodes.iter().filter(is_served).count();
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
            (Some(old), None) if client.nodes()[node].is_schedulable() => {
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
