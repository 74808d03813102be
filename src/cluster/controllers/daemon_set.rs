//! The DaemonSet controller (pkg/controller/daemon).
//!
//! Upstream walks every node in each sync. This one looks only at those that have changed, and keeps
//! what it found of the others.

use std::collections::BTreeMap;

use super::client::Client;
use crate::cluster::Exceeded;
use crate::cluster::ids::{PodId, RevisionId};
use crate::cluster::store::pods::Slot;
use crate::cluster::store::workloads::Status;
use crate::kernel::Id;
use crate::spec::{NodeId, RollingUpdate, TaintEffect, UNREACHABLE};
use crate::trace::Counts;

/// A pod that has not finished.
#[derive(Clone, Copy)]
struct Daemon {
    pod: PodId,
    is_available: bool,
    is_deleting: bool,
}

/// What a sync may do on a node.
#[derive(Clone, Copy)]
enum Step {
    Create,
    Delete(PodId),
}

/// What the controller last found on a node.
#[derive(Clone, Default)]
struct OnNode {
    /// Oldest first, and finished ones too.
    pods: Vec<PodId>,
    /// What it adds to the status.
    counts: Counts,
    /// It counts against `maxUnavailable`, or against `maxSurge` where there is one.
    uses_budget: bool,
}

/// The controller of one DaemonSet.
#[derive(Default)]
pub struct DaemonSetController {
    /// The generation and the revision that the nodes were looked at for.
    seen: Option<(u32, RevisionId)>,
    /// How many of the nodes' changes it has read.
    node_changes: usize,
    nodes: Vec<OnNode>,
    /// These two are sums over the nodes.
    counts: Counts,
    budget_used: u32,
    /// Nodes that lack a pod, or have one that does not belong there.
    to_manage: BTreeMap<NodeId, Vec<Step>>,
    /// The steps of a rollout that need no budget, and those that do.
    free: BTreeMap<NodeId, Step>,
    costly: BTreeMap<NodeId, Step>,
}

impl DaemonSetController {
    /// A `strategy` of `None` is OnDelete.
    pub fn sync(
        &mut self,
        strategy: Option<RollingUpdate>,
        client: &mut impl Client,
    ) -> Result<(), Exceeded> {
        let surges = strategy.is_some_and(|strategy| !strategy.max_surge.is_zero());
        self.catch_up(surges, client);
        for (&node, steps) in &self.to_manage {
            for &step in steps {
                take(step, node, client)?;
            }
        }
        self.catch_up(surges, client);
        let workload = client.workload();
        if let Some(strategy) = strategy
            && workload.counts.active > workload.current().counts.active
        {
            let budget = if surges {
                strategy.max_surge
            } else {
                strategy.max_unavailable
            };
            let left = budget
                .rounded_up(self.counts.desired)
                .saturating_sub(self.budget_used);
            let mut steps: Vec<_> = self
                .free
                .iter()
                .chain(self.costly.iter().take(left as usize))
                .collect();
            steps.sort_by_key(|&(node, _)| node);
            for (&node, &step) in steps {
                take(step, node, client)?;
            }
            self.catch_up(surges, client);
        }
        client.write_status(Status {
            counts: Counts {
                observed_generation: client.workload().generation,
                ..self.counts
            },
            ..Status::default()
        });
        Ok(())
    }

    /// Looks anew at each node on which anything has changed, or at all of them after an update.
    fn catch_up(&mut self, surges: bool, client: &mut impl Client) {
        let mut changed = client.nodes().readiness_changes[self.node_changes..].to_vec();
        self.node_changes += changed.len();
        let mut pods: Vec<(PodId, Slot)> = client
            .take_changes()
            .map(|change| (change.pod, change.slot))
            .collect();
        let workload = client.workload();
        let now = Some((workload.generation, workload.current));
        if self.seen != now {
            self.seen = now;
            self.nodes.resize(client.nodes().most(), OnNode::default());
            changed = NodeId::all(self.nodes.len()).collect();
            pods.extend(client.pods().map(|(pod, entry)| (pod, entry.slot)));
        }
        for (pod, slot) in pods {
            if let Slot::Node(node) = slot {
                let known = &mut self.nodes[node].pods;
                if let Err(place) = known.binary_search(&pod) {
                    known.insert(place, pod);
                }
                changed.push(node);
            }
        }
        changed.sort_unstable();
        changed.dedup();
        for node in changed {
            self.look_at(node, surges, client);
        }
    }

    fn look_at(&mut self, node: NodeId, surges: bool, client: &impl Client) {
        let found = &mut self.nodes[node];
        found
            .pods
            .retain(|pod| client.workload().pods.contains(pod));
        let should_run = should_run(node, client);
        let (old, new) = old_and_new(&found.pods, client);

        let counts = counts(&found.pods, should_run, client);
        shift(
            &mut self.counts,
            std::mem::replace(&mut found.counts, counts),
            counts,
        );
        self.budget_used -= u32::from(found.uses_budget);
        found.uses_budget = match (old, new) {
            _ if surges => old.is_some() && new.is_some_and(|new| !new.is_available),
            (Some(pod), _) | (None, Some(pod)) => !pod.is_available,
            (None, None) => should_run,
        };
        self.budget_used += u32::from(found.uses_budget);

        let mut steps = Vec::new();
        if old.is_none() && new.is_none() && should_run {
            steps.push(Step::Create);
        } else if !is_wanted(node, client) {
            let live = old
                .into_iter()
                .chain(new)
                .filter(|daemon| !daemon.is_deleting);
            steps.extend(live.map(|daemon| Step::Delete(daemon.pod)));
        }
        self.to_manage.remove(&node);
        if !steps.is_empty() {
            self.to_manage.insert(node, steps);
        }
        self.free.remove(&node);
        self.costly.remove(&node);
        if let Some(old) = old {
            self.plan_update(node, old, new, surges, should_run);
        }
    }

    /// update.go `rollingUpdate`. An old pod that is not available is replaced whatever the budget.
    /// With a surge, an old pod goes when the new one beside it is available.
    fn plan_update(
        &mut self,
        node: NodeId,
        old: Daemon,
        new: Option<Daemon>,
        surges: bool,
        should_run: bool,
    ) {
        let step = match new {
            None if surges && should_run => Step::Create,
            _ if old.is_deleting => return,
            _ if !surges => Step::Delete(old.pod),
            Some(new) if new.is_available => Step::Delete(old.pod),
            _ => return,
        };
        let is_free = !old.is_available || surges && new.is_some();
        let steps = if is_free {
            &mut self.free
        } else {
            &mut self.costly
        };
        steps.insert(node, step);
    }
}

fn take(step: Step, node: NodeId, client: &mut impl Client) -> Result<(), Exceeded> {
    match step {
        Step::Create => client.create_pod(client.workload().current, Slot::Node(node))?,
        Step::Delete(pod) => client.delete_pod(pod),
    }
    Ok(())
}

/// Whether the node is there, and the template names it or none, selects it, and tolerates its own taints.
fn is_wanted(id: NodeId, client: &impl Client) -> bool {
    let pod = client.workload().template().pod();
    let node = &client.nodes()[id];
    id.index() < client.nodes().count() as usize
        && pod
            .node_name
            .as_ref()
            .is_none_or(|name| client.nodes().named_or_first(name) == id)
        && client.pool().allows(&pod.placement, &node.labels)
        && node.taint_against(pod).is_none()
}

/// A pod stays on a lost node, but the node is no longer asked for.
fn should_run(node: NodeId, client: &impl Client) -> bool {
    let pod = client.workload().template().pod();
    is_wanted(node, client)
        && (!client.nodes()[node].is_not_ready
            || pod.tolerates(UNREACHABLE, TaintEffect::NoSchedule))
}

/// A node's newest pod of an earlier revision, and of the current one.
fn old_and_new(pods: &[PodId], client: &impl Client) -> (Option<Daemon>, Option<Daemon>) {
    let mut old = None;
    let mut new = None;
    for &pod in pods {
        let entry = client.pod(pod);
        if !entry.counted.summary.phase.is_terminal() {
            let daemon = Some(Daemon {
                pod,
                is_available: entry.counted.is_available(),
                is_deleting: entry.counted.summary.deleting,
            });
            if entry.revision == client.workload().current {
                new = daemon;
            } else {
                old = daemon;
            }
        }
    }
    (old, new)
}

/// `updateDaemonSetStatus` counts a node by its oldest pod, even one that is terminating.
fn counts(pods: &[PodId], should_run: bool, client: &impl Client) -> Counts {
    let mut counts = Counts {
        desired: should_run.into(),
        ..Counts::default()
    };
    let mut entries = pods.iter().map(|&pod| client.pod(pod));
    if should_run
        && let Some(entry) = entries.find(|entry| !entry.counted.summary.phase.is_terminal())
    {
        counts.replicas = 1;
        counts.updated_replicas = (entry.revision == client.workload().current).into();
        counts.ready_replicas = entry.counted.summary.is_ready().into();
        counts.available_replicas = entry.counted.has_stayed_ready.into();
    }
    counts
}

fn shift(sum: &mut Counts, from: Counts, to: Counts) {
    sum.desired = sum.desired + to.desired - from.desired;
    sum.replicas = sum.replicas + to.replicas - from.replicas;
    sum.updated_replicas = sum.updated_replicas + to.updated_replicas - from.updated_replicas;
    sum.ready_replicas = sum.ready_replicas + to.ready_replicas - from.ready_replicas;
    sum.available_replicas =
        sum.available_replicas + to.available_replicas - from.available_replicas;
}
