//! Nodes: placing pods, and losing a node and getting it back (pkg/controller/nodelifecycle).

use std::collections::BTreeSet;

use super::Cluster;
use super::turn::Turn;
use crate::kernel::Deadline;
use crate::kernel::{Draws, Fingerprint, Time};
use crate::kubelet::{Clocks, Lags, Pod};
use crate::spec::node_name;
use crate::spec::{Controller, Lag, Scenario, Workload, node_named};
use crate::trace::Message;

const NODE_MONITOR_GRACE_PERIOD: Time = Time::secs(50);

struct Node {
    draws: Draws,
    clocks: Clocks,
    pods: BTreeSet<u32>,
    down: bool,
    not_ready: bool,
    not_ready_at: Deadline,
}

pub struct Nodes {
    nodes: Vec<Node>,
    unschedulable: BTreeSet<u32>,
}

impl Nodes {
    pub fn new(scenario: &Scenario) -> Nodes {
        let cluster = Draws::new(scenario.seed, Fingerprint::default());
        let nodes = (0..scenario.nodes).map(|node| {
            let draws = Draws::new(
                scenario.seed,
                Fingerprint::default().text("node").number(node.into()),
            );
            let clocks = Clocks::new(draws, cluster);
            Node {
                draws,
                clocks,
                pods: BTreeSet::new(),
                down: false,
                not_ready: false,
                not_ready_at: Deadline::UNSET,
            }
        });
        Nodes {
            nodes: nodes.collect(),
            unschedulable: BTreeSet::new(),
        }
    }

    pub fn clocks(&self, node: u32) -> Clocks {
        self.nodes[node as usize].clocks
    }

    /// A node that is down takes pods until the control plane notices.
    pub fn is_schedulable(&self, node: u32) -> bool {
        !self.nodes[node as usize].not_ready
    }

    pub fn release(&mut self, pod: u32, node: Option<u32>) {
        node.map_or(&mut self.unschedulable, |node| {
            &mut self.nodes[node as usize].pods
        })
        .remove(&pod);
    }
}

impl Cluster<'_, '_> {
    pub fn needs_scheduler(&self, workload: &Workload) -> bool {
        workload.pod.node_name.is_none()
            && workload.controller != Controller::Pod { is_static: true }
    }

    /// A workload's pods take the nodes in turn, so where one lands depends on no other workload.
    fn place(&mut self, number: u32) -> Option<u32> {
        let (member, count) = (self.members[number as usize].as_mut()?, self.scenario.nodes);
        let workload = &member.pod.template().workload;
        let node = match (workload.controller, &workload.pod.node_name) {
            (Controller::DaemonSet { .. }, _) => member.slot,
            (Controller::Pod { is_static: true }, _) => 0,
            (_, Some(name)) => node_named(name, count).unwrap_or(0),
            _ => (0..count)
                .map(|step| (member.pod.ordinal() + step) % count)
                .find(|&node| self.nodes.is_schedulable(node))?,
        };
        self.nodes.nodes[node as usize].pods.insert(number);
        member.node = Some(node);
        Some(node)
    }

    pub fn schedule(&mut self, number: u32) {
        let Some(member) = self.member(number) else {
            return;
        };
        let by_scheduler = self.needs_scheduler(&member.pod.template().workload);
        let Some(node) = self.place(number) else {
            self.nodes.unschedulable.insert(number);
            let nodes = self.scenario.nodes;
            return self.with_pod(number, |pod, cx| {
                pod.mark_unschedulable(cx);
                pod.event(&Message::FailedScheduling { nodes }, cx);
            });
        };
        let Node { clocks, down, .. } = self.nodes.nodes[node as usize];
        self.with_pod(number, |pod, cx| {
            let node = node_name(node);
            pod.bind(&node, clocks, cx);
            if by_scheduler {
                pod.event(
                    &Message::Scheduled {
                        pod: &pod.id().clone(),
                        node: &node,
                    },
                    cx,
                );
            }
            if down {
                pod.node_went_down(cx);
            }
        });
    }

    pub fn settle(&mut self, number: u32) {
        let node = self.place(number).unwrap_or_default();
        let clocks = self.nodes.clocks(node);
        self.with_pod(number, |pod, cx| pod.settle(&node_name(node), clocks, cx));
    }

    fn pods_on(&self, node: u32) -> Vec<u32> {
        self.nodes.nodes[node as usize]
            .pods
            .iter()
            .copied()
            .collect()
    }

    /// The grace period runs from the last renewal of the node's lease, and is checked every few seconds.
    pub fn node_down(&mut self, index: u32) {
        let (now, node) = (self.cx.now, &mut self.nodes.nodes[index as usize]);
        if std::mem::replace(&mut node.down, true) {
            return;
        }
        let lags = Lags {
            settings: self.settings.clone(),
            draws: node.draws,
            clocks: node.clocks,
        };
        let [lease, monitor] = [Lag::Lease, Lag::NodeMonitor].map(|lag| lags.of_moment(lag, now));
        self.queue.reschedule(
            &mut node.not_ready_at,
            Deadline::at(now - lease + NODE_MONITOR_GRACE_PERIOD + monitor),
            Turn::NodeNotReady(index),
        );
        self.pods_on(index)
            .into_iter()
            .for_each(|pod| self.with_pod(pod, Pod::node_went_down));
    }

    pub fn mark_not_ready(&mut self, node: u32) {
        self.nodes.nodes[node as usize].not_ready = true;
        for number in self.pods_on(node) {
            self.with_pod(number, Pod::mark_not_ready);
            let Some(member) = &mut self.members[number as usize] else {
                continue;
            };
            let toleration = member.pod.template().workload.pod.toleration_seconds;
            let evict_at = self.cx.now
                + toleration
                    .filter(|_| !member.pod.summary().deleting)
                    .unwrap_or(Time::NEVER);
            self.queue.reschedule(
                &mut member.evict_at,
                Deadline::at(evict_at),
                Turn::Evict(number),
            );
        }
    }

    pub fn evict(&mut self, number: u32) {
        if let Some(member) = &mut self.members[number as usize] {
            member.evict_at = Deadline::UNSET;
            self.with_pod(number, |pod, cx| {
                pod.event(
                    &Message::Eviction {
                        pod: &pod.id().clone(),
                    },
                    cx,
                );
                pod.evict(cx);
            });
        }
    }

    pub fn node_up(&mut self, index: u32) {
        let node = &mut self.nodes.nodes[index as usize];
        if !std::mem::take(&mut node.down) {
            return;
        }
        node.not_ready = false;
        self.queue.reschedule(
            &mut node.not_ready_at,
            Deadline::UNSET,
            Turn::NodeNotReady(index),
        );
        for number in self.pods_on(index) {
            let Some(member) = &mut self.members[number as usize] else {
                continue;
            };
            if member.evict_at != Deadline::UNSET {
                self.queue
                    .reschedule(&mut member.evict_at, Deadline::UNSET, Turn::Evict(number));
                let pod = member.pod.id().clone();
                member
                    .pod
                    .event(&Message::CancelledEviction { pod: &pod }, &mut self.cx);
            }
            self.with_pod(number, Pod::node_came_back);
        }
        std::mem::take(&mut self.nodes.unschedulable)
            .into_iter()
            .for_each(|pod| self.schedule(pod));
        for owner in 0..self.owners.len() {
            if matches!(
                self.owners[owner].workload.controller,
                Controller::DaemonSet { .. }
            ) {
                self.request_sync(owner);
            }
        }
    }
}
