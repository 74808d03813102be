//! `kubectl drain --ignore-daemonsets --delete-emptydir-data` (kubectl/pkg/drain).
//!
//! It cordons the node, lists its pods once, and evicts them all at the same time. Its retries and its polls all fall on whole seconds from its start.

use std::sync::Arc;

use super::Cluster;
use super::eviction::Denial;
use super::update_rules::Refusal;
use crate::cluster::ids::PodId;
use crate::cluster::turn::Turn;
use crate::kernel::{Deadline, Time};
use crate::spec::{Controller, DEFAULT_NAMESPACE, DrainFlags, NodeId};
use crate::trace::{Body, Detail, NodeChange, NodeStep, PodRef};

const RETRY_INTERVAL: Time = Time::secs(5);
const POLL_INTERVAL: Time = Time::SECOND;

/// A drain that is under way.
pub struct Drain {
    began: Time,
    timeout: Option<Time>,
    /// The place of the upgrade that it is a part of.
    upgrade: Option<usize>,
    pods: Vec<Evictee>,
    /// kubectl reports these once every other pod has gone.
    errors: Vec<String>,
    due: Deadline,
}

struct Evictee {
    id: PodId,
    name: Arc<PodRef>,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Untried,
    Refused {
        denial: Denial,
        retry_at: Time,
    },
    /// The eviction is accepted, and the pod has yet to go.
    Accepted,
    Over,
}

impl Evictee {
    fn timed_out(&self, timeout: Time) -> String {
        let PodRef {
            name, namespace, ..
        } = &*self.name;
        let doing = match self.progress {
            Progress::Accepted => {
                format!("waiting for pod \"{name}\" in namespace \"{namespace}\" to terminate")
            }
            _ => format!("evicting pods/\"{name}\" -n \"{namespace}\""),
        };
        format!("error when {doing}: global timeout reached: {timeout}")
    }
}

fn qualified(namespace: &str, name: &str) -> String {
    if namespace == DEFAULT_NAMESPACE {
        name.to_owned()
    } else {
        format!("{namespace}/{name}")
    }
}

impl Cluster<'_, '_> {
    /// It takes the place of any drain of the node that is under way.
    pub fn begin_drain(&mut self, node: NodeId, upgrade: Option<usize>, flags: DrainFlags) {
        if let Some(mut earlier) = self.drains.remove(&node) {
            self.queue
                .reschedule(&mut earlier.due, Deadline::UNSET, Turn::Drain(node));
        }
        self.report_node(node, NodeStep::Draining);
        self.set_cordon(node, true);
        match self.pods_to_evict(node, flags.force) {
            Ok(pods) => {
                let mut drain = Drain {
                    began: self.cx.now,
                    timeout: flags.timeout,
                    upgrade,
                    pods,
                    errors: Vec::new(),
                    due: Deadline::UNSET,
                };
                self.queue
                    .reschedule(&mut drain.due, Deadline::at(self.cx.now), Turn::Drain(node));
                self.drains.insert(node, drain);
            }
            Err(message) => self.fail_drain(node, upgrade, message),
        }
    }

    /// `makeFilters`.
    fn pods_to_evict(&self, node: NodeId, force: bool) -> Result<Vec<Evictee>, String> {
        let mut pods = Vec::new();
        let mut unmanaged = Vec::new();
        for &id in &self.nodes[node].pods {
            let pod = &self.pods[id].pod;
            let name = pod.id().clone();
            let has_finished = pod.summary().phase.is_terminal();
            let workload = &pod.template().workload;
            let controlled_by = workload.controlled_by.as_deref();
            match workload.controller {
                _ if pod.summary().gone => {}
                Controller::Pod { is_static: true } => {}
                Controller::DaemonSet { .. } if !has_finished => {}
                // A dump of a mirror pod, or of a DaemonSet's.
                Controller::Pod { .. } if matches!(controlled_by, Some("Node" | "DaemonSet")) => {}
                Controller::Pod { .. } if !has_finished && !force && controlled_by.is_none() => {
                    unmanaged.push(format!("{}/{}", name.namespace, name.name))
                }
                _ => pods.push(Evictee {
                    id,
                    name,
                    progress: Progress::Untried,
                }),
            }
        }
        if unmanaged.is_empty() {
            return Ok(pods);
        }
        // kubectl does say "cannot delete" twice.
        Err(format!(
            "cannot delete cannot delete Pods that declare no controller (use --force to override): {}",
            unmanaged.join(", ")
        ))
    }

    /// Takes each pod as far as it can go now.
    pub fn advance_drain(&mut self, node: NodeId) {
        let mut drain = self
            .drains
            .remove(&node)
            .expect("only a drain asks for this turn");
        drain.due = Deadline::UNSET;
        let mut next_retry = Deadline::UNSET;
        for pod in &mut drain.pods {
            pod.progress = match pod.progress {
                Progress::Refused { retry_at, .. } if retry_at > self.cx.now => pod.progress,
                Progress::Untried | Progress::Refused { .. } => {
                    self.try_eviction(node, pod, &mut drain.errors)
                }
                other => other,
            };
            match pod.progress {
                Progress::Accepted if self.is_gone(pod.id) => {
                    self.report_step(node, NodeStep::Evicted, pod, None);
                    pod.progress = Progress::Over;
                }
                Progress::Refused { retry_at, .. } => {
                    next_retry = next_retry.min(Deadline::at(retry_at))
                }
                _ => {}
            }
        }
        drain.pods.retain(|pod| pod.progress != Progress::Over);
        if let Some(timeout) = drain.timeout {
            let ends = Deadline::at(drain.began + timeout);
            next_retry = next_retry.min(ends);
            if ends.has_come(self.cx.now) {
                let left = drain.pods.drain(..);
                drain.errors.extend(left.map(|pod| pod.timed_out(timeout)));
            }
        }
        if drain.pods.is_empty() {
            return self.end_drain(node, drain);
        }
        self.queue
            .reschedule(&mut drain.due, next_retry, Turn::Drain(node));
        self.drains.insert(node, drain);
    }

    fn is_gone(&self, id: PodId) -> bool {
        self.pods
            .get(id)
            .is_none_or(|entry| entry.pod.summary().gone)
    }

    fn try_eviction(&mut self, node: NodeId, pod: &Evictee, errors: &mut Vec<String>) -> Progress {
        let is_gone = self.is_gone(pod.id);
        let denial = if is_gone {
            None
        } else {
            self.may_evict(pod.id).err()
        };
        let is_repeat = matches!(pod.progress, Progress::Refused { denial: earlier, .. } if Some(earlier) == denial);
        if !is_repeat || self.cx.detail >= Detail::Full {
            self.report_step(node, NodeStep::Evicting, pod, None);
            if denial.is_some() {
                self.report_step(node, NodeStep::Refused, pod, denial);
            }
        }
        match denial {
            None if is_gone => Progress::Accepted,
            None => {
                self.delete_for_eviction(pod.id);
                Progress::Accepted
            }
            Some(denial @ Denial::WouldViolate(_)) => Progress::Refused {
                denial,
                retry_at: self.cx.now + RETRY_INTERVAL,
            },
            Some(denial @ Denial::SeveralBudgets) => {
                let PodRef {
                    name, namespace, ..
                } = &*pod.name;
                errors.push(format!(
                    "error when evicting pods/\"{name}\" -n \"{namespace}\": {}",
                    Refusal::from(denial).message
                ));
                Progress::Over
            }
        }
    }

    /// A pod has gone from the node, which a drain finds at its next poll.
    pub fn note_departure(&mut self, node: NodeId) {
        if let Some(drain) = self.drains.get_mut(&node) {
            let poll = Deadline::at(self.cx.now.next_on(drain.began, POLL_INTERVAL)).min(drain.due);
            self.queue
                .reschedule(&mut drain.due, poll, Turn::Drain(node));
        }
    }

    fn end_drain(&mut self, node: NodeId, drain: Drain) {
        match &drain.errors[..] {
            [] => self.report_node(node, NodeStep::Drained),
            [only] => return self.fail_drain(node, drain.upgrade, only.clone()),
            several => {
                return self.fail_drain(node, drain.upgrade, format!("[{}]", several.join(", ")));
            }
        }
        if let Some(upgrade) = drain.upgrade {
            self.take_away(node, upgrade);
        }
    }

    /// The node stays cordoned, and an upgrade goes no further.
    fn fail_drain(&mut self, node: NodeId, upgrade: Option<usize>, message: String) {
        if let Some(upgrade) = upgrade {
            self.halt_upgrade(upgrade);
        }
        self.cx.emit(Body::Node(NodeChange {
            message,
            ..NodeChange::new(node.name(), NodeStep::DrainFailed)
        }));
    }

    fn report_step(&mut self, node: NodeId, what: NodeStep, pod: &Evictee, denial: Option<Denial>) {
        let mut change = NodeChange::new(node.name(), what);
        change.pod = qualified(&pod.name.namespace, &pod.name.name);
        if let Some(denial) = denial {
            change.message = Refusal::from(denial).message;
        }
        if let Some(Denial::WouldViolate(id)) = denial
            && let Some(budget) = self.budgets.entries[id].spec
        {
            change.budget = qualified(&budget.id.namespace, &budget.id.name);
        }
        self.cx.emit(Body::Node(change));
    }
}
