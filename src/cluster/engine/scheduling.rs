//! Binding pods to the nodes that the scheduler chooses, and keeping count of what they hold there.

use super::Cluster;
use super::unschedulable::Occasion;
use crate::cluster::ids::PodId;
use crate::cluster::scheduler::Scheduler;
use crate::cluster::store::nodes::Absence;
use crate::cluster::store::pods::Hold;
use crate::cluster::turn::Turn;
use crate::kernel::Time;
use crate::spec::{NodeId, Stream, Workload};
use crate::trace::Message;

/// A pod that names its node, and a static one, go straight to a kubelet.
fn needs_scheduler(workload: &Workload) -> bool {
    workload.pod.node_name.is_none() && !workload.is_static_pod()
}

impl Cluster<'_, '_> {
    pub fn scheduler(&self) -> Scheduler<'_> {
        Scheduler {
            nodes: &self.nodes,
            topology: &self.topology,
            pool: &self.scenario.pool,
            traits: self.cx.traits,
        }
    }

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
        match self.place(id) {
            Some(node) => self.bind(id, node),
            None => self.leave_unschedulable(id),
        }
    }

    pub fn bind(&mut self, id: PodId, node: NodeId) {
        let name = node.name();
        let clocks = self.nodes[node].clocks;
        let absence = self.nodes[node].absence;
        self.with_pod(id, |pod, cx| {
            pod.bind(&name, clocks, cx);
            if needs_scheduler(&pod.template().workload) {
                let scheduled = Message::Scheduled {
                    pod: &pod.id().clone(),
                    node: &name,
                };
                pod.event(&scheduled, cx);
            }
            match absence {
                Some(Absence::Down) => pod.node_went_down(cx),
                Some(Absence::Interrupted(_)) => pod.kubelet_stopped(cx),
                None => {}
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
        let node = self.scheduler().choose_node(&self.pods[id])?;
        self.pods[id].node = Some(node);
        self.nodes[node].pods.insert(id);
        self.nodes.placements += 1;
        self.set_hold(id, Hold::Live);
        Some(node)
    }

    /// A pod holds its requests while it terminates, and not once it has finished or gone.
    pub fn review_hold(&mut self, id: PodId) {
        let entry = &self.pods[id];
        let summary = entry.pod.summary();
        let hold = if summary.gone || summary.phase.is_terminal() {
            Hold::Nothing
        } else if summary.deleting {
            Hold::Terminating
        } else {
            return;
        };
        if entry.hold != hold && entry.hold != Hold::Nothing {
            self.set_hold(id, hold);
            if hold == Hold::Nothing {
                self.request_retry(Occasion::PodLeft);
            }
        }
    }

    fn set_hold(&mut self, id: PodId, hold: Hold) {
        let entry = &mut self.pods[id];
        let before = std::mem::replace(&mut entry.hold, hold);
        let node = &mut self.nodes[entry
            .node
            .expect("only a pod that is placed holds anything")];
        if before == Hold::Nothing {
            node.held.add(entry.pod.template().pod());
        } else if hold == Hold::Nothing {
            node.held.remove(entry.pod.template().pod());
        }
        self.topology.shift(entry, before, hold);
    }
}
