//! Losing a node and getting it back (pkg/controller/nodelifecycle and tainteviction).

use super::Cluster;
use super::unschedulable::Occasion;
use crate::cluster::ids::PodId;
use crate::cluster::store::nodes::Absence;
use crate::cluster::turn::Turn;
use crate::kernel::{Deadline, Time};
use crate::kubelet::{Context, Disruption, Lags, Pod};
use crate::spec::{Controller, Interruption, Lag, NodeId};
use crate::trace::{Body, Message, NodeChange, NodeStep};

/// How long the controller waits between two taints (`ComputeZoneState`, `ReducedQPSFunc`). When
/// most nodes are lost it slows down, and in a small cluster it stops.
fn taint_interval(lost: usize, all: usize) -> Option<Time> {
    const UNHEALTHY_PERCENT: usize = 55;
    const LARGE_CLUSTER: usize = 50;
    if lost <= 2 || lost * 100 < UNHEALTHY_PERCENT * all {
        Some(Time::secs(10))
    } else {
        (all > LARGE_CLUSTER).then_some(Time::secs(100))
    }
}

impl Cluster<'_, '_> {
    /// `nodeDown`. It does nothing to a node that is away already.
    pub fn node_down(&mut self, id: NodeId) {
        if self.nodes[id].absence.is_none() {
            self.report_node(id, NodeStep::Down);
            self.stop_reporting(id, Absence::Down, Pod::node_went_down);
        }
    }

    pub fn node_up(&mut self, id: NodeId) {
        if self.nodes[id].absence == Some(Absence::Down) {
            self.report_again(id, Pod::node_came_back);
        }
    }

    /// Stops the kubelet of a node that is there, or the whole node, for a while.
    pub fn interrupt(&mut self, id: NodeId, how: Interruption, lasts: Time) {
        let now = self.cx.now;
        let absence = Absence::Interrupted(how);
        match how {
            Interruption::KubeletRestart => {
                self.report_node(id, NodeStep::KubeletStopped);
                self.stop_reporting(id, absence, Pod::kubelet_stopped);
            }
            Interruption::Reboot => {
                self.report_node(id, NodeStep::Rebooting);
                self.stop_reporting(id, absence, |pod, cx| pod.node_rebooted(now + lasts, cx));
            }
        }
        let start = self.lags_of_node(id).of_moment(Lag::KubeletStart, now);
        self.queue
            .add(now + lasts + start, Turn::KubeletStarted(id));
    }

    fn lags_of_node(&self, id: NodeId) -> Lags {
        let node = &self.nodes[id];
        Lags {
            settings: self.settings.clone(),
            draws: node.draws,
            clocks: node.clocks,
        }
    }

    /// The grace period runs from the last renewal of the node's lease, and is checked every few
    /// seconds.
    fn stop_reporting(
        &mut self,
        id: NodeId,
        absence: Absence,
        each: impl Fn(&mut Pod, &mut Context<'_>),
    ) {
        let now = self.cx.now;
        let lags = self.lags_of_node(id);
        let node = &mut self.nodes[id];
        node.absence = Some(absence);
        let last_renewal = now - lags.of_moment(Lag::Lease, now);
        let noticed = last_renewal
            + self.cx.traits.node_monitor_grace_period
            + lags.of_moment(Lag::NodeMonitor, now);
        self.queue.reschedule(
            &mut node.not_ready_at,
            Deadline::at(noticed),
            Turn::NodeNotReady(id),
        );
        for pod in node.pods.clone() {
            self.with_pod(pod, &each);
        }
    }

    /// The node controller marks the node's pods unready, and queues the node for its taint.
    pub fn mark_not_ready(&mut self, id: NodeId) {
        self.nodes[id].is_not_ready = true;
        self.nodes.readiness_changes.push(id);
        self.report_node(id, NodeStep::NotReady);
        self.sync_daemon_sets();
        self.nodes.taints.waiting.push_back(id);
        for pod in self.nodes[id].pods.clone() {
            self.with_pod(pod, Pod::mark_not_ready);
        }
        self.taint_lost_nodes();
    }

    /// `handleDisruption` and `doNoExecuteTaintingPass`. With every node lost the controller takes
    /// the fault for its own, and lifts its taints.
    pub fn taint_lost_nodes(&mut self) {
        let now = self.cx.now;
        let all = self.nodes.count() as usize;
        let taints = &mut self.nodes.taints;
        let lost = taints.waiting.len() + taints.tainted.len();
        if lost == all {
            let lifted = std::mem::take(&mut taints.tainted);
            taints.waiting.extend(&lifted);
            for node in lifted {
                for pod in self.nodes[node].pods.clone() {
                    self.cancel_eviction(pod);
                }
            }
        } else if let Some(interval) = taint_interval(lost, all) {
            if taints.last.is_none_or(|last| now >= last + interval)
                && let Some(node) = taints.waiting.pop_front()
            {
                taints.last = Some(now);
                taints.tainted.insert(node);
                for pod in self.nodes[node].pods.clone() {
                    self.begin_toleration(pod);
                }
            }
            let taints = &self.nodes.taints;
            if let Some(last) = taints.last
                && !taints.waiting.is_empty()
            {
                self.queue.add(last + interval, Turn::Taint);
            }
        }
    }

    /// The pod is on a tainted node, and is evicted when its toleration runs out.
    pub fn begin_toleration(&mut self, id: PodId) {
        let entry = &mut self.pods[id];
        let evict_at = match entry.pod.template().pod().toleration_seconds {
            Some(seconds) if !entry.pod.summary().deleting => Deadline::at(self.cx.now + seconds),
            _ => Deadline::UNSET,
        };
        self.queue
            .reschedule(&mut entry.evict_at, evict_at, Turn::Evict(id));
    }

    pub fn evict(&mut self, id: PodId) {
        self.pods[id].evict_at = Deadline::UNSET;
        self.with_pod(id, |pod, cx| {
            let id = pod.id().clone();
            pod.event(&Message::Eviction { pod: &id }, cx);
            pod.evict(Disruption::TaintManager, cx);
        });
    }

    /// The node's kubelet is back, and does `each` to its pods.
    pub fn report_again(&mut self, id: NodeId, each: fn(&mut Pod, &mut Context<'_>)) {
        let node = &mut self.nodes[id];
        node.absence = None;
        node.is_not_ready = false;
        self.queue.reschedule(
            &mut node.not_ready_at,
            Deadline::UNSET,
            Turn::NodeNotReady(id),
        );
        self.nodes.readiness_changes.push(id);
        self.report_node(id, NodeStep::Up);
        for pod in self.nodes[id].pods.clone() {
            self.cancel_eviction(pod);
            self.with_pod(pod, each);
        }
        self.nodes.taints.waiting.retain(|&waiting| waiting != id);
        self.nodes.taints.tainted.remove(&id);
        self.taint_lost_nodes();
        for pod in self.unschedulable.take() {
            self.schedule(pod);
        }
        self.sync_daemon_sets();
    }

    /// `kubectl cordon` and `uncordon`. The pods that are there stay.
    pub fn set_cordon(&mut self, id: NodeId, is_cordoned: bool) {
        if self.nodes[id].is_cordoned == is_cordoned {
            return;
        }
        self.nodes[id].is_cordoned = is_cordoned;
        if is_cordoned {
            self.nodes.cordoned += 1;
            self.report_node(id, NodeStep::Cordoned);
        } else {
            self.nodes.cordoned -= 1;
            self.report_node(id, NodeStep::Uncordoned);
        }
        if self.records_events() {
            let message = Message::Cordon {
                node: &id.name(),
                is_cordoned,
            };
            let event = self.nodes[id].recorder.event(
                self.cx.now,
                (&id.object()).into(),
                None,
                &message,
                self.cx.traits,
            );
            self.cx.emit(Body::Event(event));
        }
        // A cordon makes room too, for a pod whose spread counts only the nodes that it may go to.
        self.request_retry(if is_cordoned {
            Occasion::PodLeft
        } else {
            Occasion::NodeChanged
        });
    }

    pub fn report_node(&mut self, id: NodeId, what: NodeStep) {
        self.cx.emit(Body::Node(NodeChange::new(id.name(), what)));
    }

    pub fn sync_daemon_sets(&mut self) {
        for workload in self.workloads.ids() {
            if let Controller::DaemonSet { .. } = self.workloads[workload].spec.controller {
                self.request_sync(workload);
            }
        }
    }

    fn cancel_eviction(&mut self, id: PodId) {
        let entry = &mut self.pods[id];
        if entry.evict_at.is_set() {
            self.queue
                .reschedule(&mut entry.evict_at, Deadline::UNSET, Turn::Evict(id));
            let pod = entry.pod.id().clone();
            let cancelled = Message::CancelledEviction { pod: &pod };
            entry.pod.event(&cancelled, &mut self.cx);
        }
    }
}
