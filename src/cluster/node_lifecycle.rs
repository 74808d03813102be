//! Losing a node and getting it back (pkg/controller/nodelifecycle and tainteviction).

use super::turn::Turn;
use super::{Cluster, PodId};
use crate::kernel::Deadline;
use crate::kubelet::{Lags, Pod};
use crate::spec::{Controller, Lag, NodeId};
use crate::trace::Message;

impl Cluster<'_, '_> {
    /// The grace period runs from the last renewal of the node's lease, and is checked every few
    /// seconds.
    pub fn node_down(&mut self, id: NodeId) {
        let now = self.cx.now;
        let node = &mut self.nodes[id];
        if node.is_down {
            return;
        }
        node.is_down = true;
        let lags = Lags {
            settings: self.settings.clone(),
            draws: node.draws,
            clocks: node.clocks,
        };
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
            self.with_pod(pod, Pod::node_went_down);
        }
    }

    /// The node controller marks the node's pods unready, and their tolerations begin to run out.
    pub fn mark_not_ready(&mut self, id: NodeId) {
        self.nodes[id].is_not_ready = true;
        self.sync_daemon_sets();
        for pod in self.nodes[id].pods.clone() {
            self.with_pod(pod, Pod::mark_not_ready);
            let entry = &mut self.pods[pod];
            let evict_at = match entry.pod.template().pod().toleration_seconds {
                Some(seconds) if !entry.pod.summary().deleting => {
                    Deadline::at(self.cx.now + seconds)
                }
                _ => Deadline::UNSET,
            };
            self.queue
                .reschedule(&mut entry.evict_at, evict_at, Turn::Evict(pod));
        }
    }

    pub fn evict(&mut self, id: PodId) {
        self.pods[id].evict_at = Deadline::UNSET;
        self.with_pod(id, |pod, cx| {
            let id = pod.id().clone();
            pod.event(&Message::Eviction { pod: &id }, cx);
            pod.evict(cx);
        });
    }

    pub fn node_up(&mut self, id: NodeId) {
        let node = &mut self.nodes[id];
        if !node.is_down {
            return;
        }
        node.is_down = false;
        node.is_not_ready = false;
        self.queue.reschedule(
            &mut node.not_ready_at,
            Deadline::UNSET,
            Turn::NodeNotReady(id),
        );
        for pod in node.pods.clone() {
            self.cancel_eviction(pod);
            self.with_pod(pod, Pod::node_came_back);
        }
        for pod in std::mem::take(&mut self.nodes.unschedulable) {
            self.schedule(pod);
        }
        self.sync_daemon_sets();
    }

    fn sync_daemon_sets(&mut self) {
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
