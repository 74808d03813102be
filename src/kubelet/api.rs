//! The pod as an API object: what the scheduler, controllers and users do to it.

use std::rc::Rc;
use std::sync::Arc;

use super::{Clocks, Context, Pod, Template};
use crate::kernel::Time;
use crate::spec::{Lag, node_name};
use crate::trace::{Cause, Message, Phase};

/// What controllers and Services go by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PodSummary {
    pub bound: bool,
    pub phase: Phase,
    pub has_ip: bool,
    pub ready_since: Option<Time>,
    pub restarts: u32,
    pub deleting: bool,
    pub gone: bool,
}

impl PodSummary {
    /// `IsPodActive`.
    pub fn is_active(&self) -> bool {
        !(self.deleting || self.gone || self.phase.is_terminal())
    }
}

pub struct Api {
    pub created: Time,
    pub node: Option<Arc<str>>,
    pub unschedulable: bool,
    pub deleted_at: Option<Time>,
    pub gone: bool,
    /// For each readiness gate, its condition if someone has set it.
    pub gates: Vec<Option<bool>>,
    /// The node controller has set Ready to False.
    pub node_lost: bool,
    pub evicted: bool,
    pub cause: Option<Cause>,
}

impl Api {
    pub fn new(created: Time, gates: usize) -> Api {
        let gates = vec![None; gates];
        Api {
            created,
            node: None,
            unschedulable: false,
            deleted_at: None,
            gone: false,
            gates,
            node_lost: false,
            evicted: false,
            cause: None,
        }
    }
}

impl Pod {
    pub fn announce(&mut self, cx: &mut Context<'_>) {
        self.write_row(cx);
    }

    pub fn find_no_node(&mut self, nodes: u32, cx: &mut Context<'_>) {
        self.api.unschedulable = true;
        self.write_row(cx);
        self.reporter
            .pod_event(&Message::FailedScheduling { nodes }, cx);
    }

    pub fn bind(&mut self, node: u32, clocks: Clocks, by_scheduler: bool, cx: &mut Context<'_>) {
        let (name, pod) = (node_name(node), self.id.clone());
        (self.api.node, self.lags.clocks) = (Some(name.as_str().into()), clocks);
        self.write_row(cx);
        if by_scheduler {
            self.reporter.pod_event(
                &Message::Scheduled {
                    pod: &pod,
                    node: &name,
                },
                cx,
            );
        }
        self.worker
            .request_sync_at(cx.now + self.lags.of_pod(Lag::Admit));
    }

    pub fn delete(&mut self, cx: &mut Context<'_>) {
        if self.api.deleted_at.is_some() {
            return;
        }
        self.api.deleted_at = Some(cx.now);
        // The API server waits for no kubelet where there is no node, no grace, or nothing left to stop.
        let grace = self.template.pod().termination_grace_period_seconds;
        self.api.gone = self.api.node.is_none()
            || grace == Time::ZERO
            || self.status.published_phase.is_terminal();
        self.write_row(cx);
        if self.api.node.is_some() {
            self.worker.request_sync(cx.now, &self.lags);
        }
    }

    pub fn evict(&mut self, cx: &mut Context<'_>) {
        let pod = self.id.clone();
        self.reporter
            .pod_event(&Message::Eviction { pod: &pod }, cx);
        self.api.evicted = true;
        self.delete(cx);
    }

    /// Deleting a static pod deletes only its mirror, which the kubelet makes again.
    pub fn delete_mirror(&mut self, cx: &mut Context<'_>) {
        self.api.created = cx.now;
        self.write_row(cx);
    }

    /// Takes the images and the deadline of a template that the API server has accepted for this pod.
    pub fn update(&mut self, template: &Rc<Template>, cx: &mut Context<'_>) {
        self.template = template.clone();
        for (container, image) in self.containers.iter_mut().zip(template.images.iter()) {
            if Rc::make_mut(&mut self.images)[container.index].name != image.name {
                Rc::make_mut(&mut self.images)[container.index].name = image.name.clone();
                Rc::make_mut(&mut self.images)[container.index].is_changed = true;
                self.starts[container.index].note_new_image();
            }
        }
        self.write_row(cx);
        if self.api.node.is_some() {
            self.watch_active_deadline(cx.now);
            self.worker.request_sync(cx.now, &self.lags);
        }
    }

    pub fn set_gate(&mut self, condition_type: &str, status: bool, cx: &mut Context<'_>) {
        if let Some(gate) = self
            .template
            .pod()
            .readiness_gates
            .iter()
            .position(|gate| gate == condition_type)
        {
            self.api.gates[gate] = Some(status);
            self.write_row(cx);
            if self.api.node.is_some() {
                self.worker.request_sync(cx.now, &self.lags);
            }
        }
    }

    pub fn node_went_down(&mut self, cx: &mut Context<'_>) {
        self.node_down = true;
        self.note_process_change(cx);
    }

    pub fn mark_not_ready(&mut self, cx: &mut Context<'_>) {
        if self.summary.ready_since.is_some() {
            (self.api.node_lost, self.api.cause) = (true, Some(Cause::NodeLost));
            self.write_row(cx);
            self.reporter.pod_event(&Message::NodeNotReady, cx);
        }
    }

    /// The kubelet is back. It restores the status that it last computed, and its overdue timers fire.
    pub fn node_came_back(&mut self, cx: &mut Context<'_>) {
        (self.node_down, self.processes_changed) = (false, true);
        self.worker.note_absence(cx.now);
        if std::mem::take(&mut self.api.node_lost) {
            self.api.cause = Some(Cause::NodeBack);
            self.write_row(cx);
        }
    }

    pub fn is_node_down(&self) -> bool {
        self.node_down
    }

    /// Gone from the API, with nothing left to stop.
    pub fn is_forgotten(&self) -> bool {
        self.api.gone
            && (self.api.node.is_none()
                || self.worker.stage() == super::pod_worker::Stage::Finished)
    }

    /// When its last container finished, as the API has it.
    pub fn finished_at(&self) -> Option<Time> {
        let finishes = self
            .containers
            .iter()
            .filter_map(|container| self.pleg.snapshot()[container.index].exit());
        finishes
            .map(|terminated| self.lags.timestamp(terminated.finished))
            .max()
    }
}
