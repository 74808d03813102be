//! Placing pods on nodes.

use std::collections::BTreeMap;

use super::pods::{PodEntry, Slot};
use super::turn::Turn;
use super::{Cluster, PodId};
use crate::kernel::Time;
use crate::spec::{NodeId, Resources, Stream, UNREACHABLE, Workload};
use crate::trace::Message;

/// A pod that names its node, and a static one, go straight to a kubelet.
fn needs_scheduler(workload: &Workload) -> bool {
    workload.pod.node_name.is_none() && !workload.is_static_pod()
}

impl Cluster<'_, '_> {
    /// Schedules a new pod, now or after the scenario's `schedulingDelay`.
    pub fn enqueue_for_scheduling(&mut self, id: PodId) {
        let draws = self.pods[id].pod.draws();
        let workload = &self.pods[id].pod.template().workload;
        if workload.pod.scheduling_gated {
            return;
        }
        let span = self.scenario.scheduling_delay;
        let delay = draws.between(Stream::SchedulingDelay, 0, span.min, span.max);
        if delay > Time::ZERO && needs_scheduler(workload) {
            self.queue.add(self.cx.now + delay, Turn::Schedule(id));
        } else {
            self.schedule(id);
        }
    }

    /// Binds the pod to a node, or says that there is none.
    pub fn schedule(&mut self, id: PodId) {
        let Some(node) = self.place(id) else {
            self.nodes.unschedulable.insert(id);
            let text = self.why_unschedulable(id);
            self.with_pod(id, |pod, cx| {
                pod.mark_unschedulable(cx);
                pod.event(&Message::FailedScheduling(&text), cx);
            });
            return;
        };
        let name = node.name();
        let clocks = self.nodes[node].clocks;
        let is_down = self.nodes[node].is_down;
        self.with_pod(id, |pod, cx| {
            pod.bind(&name, clocks, cx);
            if needs_scheduler(&pod.template().workload) {
                let scheduled = Message::Scheduled {
                    pod: &pod.id().clone(),
                    node: &name,
                };
                pod.event(&scheduled, cx);
            }
            if is_down {
                pod.node_went_down(cx);
            }
        });
        if self.nodes.taints.tainted.contains(&node) {
            self.begin_toleration(id);
        }
    }

    /// Puts a pod of a warm cluster on its node, where it has long been running.
    pub fn settle(&mut self, id: PodId, node: NodeId) {
        let clocks = self.nodes[node].clocks;
        self.with_pod(id, |pod, cx| pod.settle(&node.name(), clocks, cx));
    }

    /// Chooses the pod's node, and reserves its requests there.
    pub fn place(&mut self, id: PodId) -> Option<NodeId> {
        let node = self.choose_node(&self.pods[id])?;
        let entry = &mut self.pods[id];
        entry.node = Some(node);
        entry.reserved = entry.pod.template().pod().requests;
        let chosen = &mut self.nodes[node];
        chosen.pods.insert(id);
        chosen.requested = chosen.requested.plus(entry.reserved);
        Some(node)
    }

    /// A pod holds its requests while it terminates, and not once it has finished or gone.
    pub fn release_requests(&mut self, id: PodId) {
        let entry = &mut self.pods[id];
        let summary = entry.pod.summary();
        if let Some(node) = entry.node
            && (summary.gone || summary.phase.is_terminal())
            && entry.reserved != Resources::default()
        {
            let node = &mut self.nodes[node];
            node.requested = node.requested.minus(std::mem::take(&mut entry.reserved));
            self.queue.add(self.cx.now, Turn::RetryScheduling);
        }
    }

    /// Binds those of the waiting pods that now have a node.
    pub fn retry_scheduling(&mut self) {
        for pod in self.nodes.unschedulable.clone() {
            if self.choose_node(&self.pods[pod]).is_some() {
                self.nodes.unschedulable.remove(&pod);
                self.schedule(pod);
            }
        }
    }

    /// With nodes of no size, a workload's pods take them in turn, so where one lands depends on no
    /// other workload. Otherwise the emptiest node wins (`leastResourceScorer`).
    fn choose_node(&self, entry: &PodEntry) -> Option<NodeId> {
        let workload = &entry.pod.template().workload;
        let fits = |node: &NodeId| self.objections(entry, *node).next().is_none();
        if let Slot::Node(node) = entry.slot {
            return Some(node).filter(fits);
        } else if workload.is_static_pod() {
            return Some(NodeId::FIRST);
        } else if let Some(name) = &workload.pod.node_name {
            return Some(self.nodes.named_or_first(name));
        }
        let mut fitting = self.nodes.in_turn(entry.pod.ordinal()).filter(fits);
        let Some(size) = self.scenario.node_size else {
            return fitting.next();
        };
        fitting.min_by_key(|&node| {
            let used = self.nodes[node].requested.plus(workload.pod.requests);
            used.cpu.0 * 100 / size.cpu.0.max(1) + used.memory.0 * 100 / size.memory.0.max(1)
        })
    }

    /// Why the pod cannot go to the node, by the first of the scheduler's filters that says no.
    fn objections(&self, entry: &PodEntry, id: NodeId) -> impl Iterator<Item = Objection> {
        let node = &self.nodes[id];
        let first = match entry.slot {
            Slot::Node(own) => (own != id).then_some(Objection::Affinity),
            _ => (!node.is_schedulable()).then_some(Objection::Unreachable),
        };
        let requests = entry.pod.template().pod().requests;
        let size = if first.is_none() {
            self.scenario.node_size
        } else {
            None
        };
        let lacking = size
            .into_iter()
            .flat_map(move |size| requests.insufficient(size.minus(node.requested)));
        first
            .into_iter()
            .chain(lacking.map(Objection::Insufficient))
    }

    /// `FitError.Error`.
    fn why_unschedulable(&self, id: PodId) -> String {
        let entry = &self.pods[id];
        let requests = entry.pod.template().pod().requests;
        let is_too_large = self
            .scenario
            .node_size
            .is_some_and(|size| requests.insufficient(size).next().is_some());
        let mut reasons = BTreeMap::new();
        let mut of_preemption = BTreeMap::new();
        for node in self.nodes.in_turn(0) {
            let mut could_make_room = false;
            for objection in self.objections(entry, node) {
                could_make_room = matches!(objection, Objection::Insufficient(_)) && !is_too_large;
                *reasons.entry(objection.text()).or_insert(0) += 1;
            }
            let outcome = if could_make_room {
                "No preemption victims found for incoming pod"
            } else {
                "Preemption is not helpful for scheduling"
            };
            *of_preemption.entry(outcome.to_owned()).or_insert(0) += 1;
        }
        let tally = |counts: BTreeMap<String, u32>| {
            let mut parts: Vec<String> = counts
                .iter()
                .map(|(text, count)| format!("{count} {text}"))
                .collect();
            parts.sort();
            format!(
                "0/{} nodes are available: {}.",
                self.nodes.count(),
                parts.join(", ")
            )
        };
        let claims = if self.cx.traits.dynamic_resource_allocation {
            "no new claims to deallocate, "
        } else {
            ""
        };
        format!(
            "{} {claims}preemption: {}",
            tally(reasons),
            tally(of_preemption)
        )
    }
}

/// What a filter has against a node.
#[derive(Clone, Copy)]
enum Objection {
    Unreachable,
    Affinity,
    Insufficient(&'static str),
}

impl Objection {
    fn text(self) -> String {
        match self {
            Objection::Unreachable => format!("node(s) had untolerated taint {{{UNREACHABLE}: }}"),
            Objection::Affinity => "node(s) didn't satisfy plugin(s) [NodeAffinity]".to_owned(),
            Objection::Insufficient(resource) => format!("Insufficient {resource}"),
        }
    }
}
