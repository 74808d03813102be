//! Placing pods on nodes.

use super::pods::{PodEntry, Slot};
use super::turn::Turn;
use super::{Cluster, PodId};
use crate::kernel::Time;
use crate::spec::{NodeId, Stream, Workload};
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
            let nodes = self.nodes.count();
            self.with_pod(id, |pod, cx| {
                pod.mark_unschedulable(cx);
                pod.event(&Message::FailedScheduling { nodes }, cx);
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
    pub fn settle(&mut self, id: PodId) {
        let node = self.place(id).expect("no node is down at the start");
        let clocks = self.nodes[node].clocks;
        self.with_pod(id, |pod, cx| pod.settle(&node.name(), clocks, cx));
    }

    fn place(&mut self, id: PodId) -> Option<NodeId> {
        let node = self.choose_node(&self.pods[id])?;
        self.nodes[node].pods.insert(id);
        self.pods[id].node = Some(node);
        Some(node)
    }

    /// A workload's pods take the nodes in turn, so where one lands depends on no other workload.
    fn choose_node(&self, entry: &PodEntry) -> Option<NodeId> {
        let workload = &entry.pod.template().workload;
        if let Slot::Node(node) = entry.slot {
            Some(node)
        } else if workload.is_static_pod() {
            Some(NodeId::FIRST)
        } else if let Some(name) = &workload.pod.node_name {
            Some(self.nodes.named_or_first(name))
        } else {
            self.nodes.in_turn(entry.pod.ordinal())
        }
    }
}
