//! Writes one pod's events, and the other records that tell what happened in it.

use crate::app::Process;
use crate::kernel::{Deadline, Time};
use crate::spec::Word;
use std::rc::Rc;
use std::sync::Arc;

use super::{ContainerId, Context, Template};
use crate::trace::{
    self, Body, Cause, Detail, FaultSpell, Message, ObjectRef, PodRef, Recorder, What,
};

/// The event recorder of one pod. It has no effect on the simulation.
pub struct Reporter {
    pod: Arc<PodRef>,
    template: Rc<Template>,
    /// Made for the first event, since most simulations want none.
    recorder: Option<Box<Recorder>>,
}

impl Reporter {
    pub fn new(pod: Arc<PodRef>, template: Rc<Template>) -> Reporter {
        Reporter {
            pod,
            template,
            recorder: None,
        }
    }

    /// A new kubelet counts its events from 1.
    pub fn forget_counts(&mut self) {
        self.recorder = None;
    }

    pub fn pod(&self) -> Arc<PodRef> {
        self.pod.clone()
    }

    pub fn name(&self, id: ContainerId) -> Arc<str> {
        self.template.names[id].clone()
    }

    /// An event about the whole pod.
    pub fn pod_event(&mut self, message: &Message<'_>, cx: &mut Context<'_>) {
        self.write_if_wanted(None, message, None, cx);
    }

    /// An event about one container.
    pub fn event(&mut self, id: ContainerId, message: &Message<'_>, cx: &mut Context<'_>) {
        self.write_if_wanted(Some(id), message, None, cx);
    }

    /// The same, with the reason for a decision, which the kubelet's own message leaves out.
    pub fn event_because(
        &mut self,
        id: ContainerId,
        message: &Message<'_>,
        cause: Cause,
        cx: &mut Context<'_>,
    ) {
        self.write_if_wanted(Some(id), message, Some(cause), cx);
    }

    /// Apart from `write_event`, so that an event which nobody wants costs no call.
    #[inline(always)]
    fn write_if_wanted(
        &mut self,
        id: Option<ContainerId>,
        message: &Message<'_>,
        cause: Option<Cause>,
        cx: &mut Context<'_>,
    ) {
        let is_kill = matches!(message, Message::Killing { .. } | Message::Stopping { .. });
        let needed = if is_kill {
            Detail::Decisions
        } else {
            Detail::Full
        };
        if cx.detail >= needed {
            self.write_event(id, message, cause, cx);
        }
    }

    fn write_event(
        &mut self,
        id: Option<ContainerId>,
        message: &Message<'_>,
        cause: Option<Cause>,
        cx: &mut Context<'_>,
    ) {
        let about = ObjectRef {
            namespace: self.pod.namespace.clone(),
            object: ["pod/", &self.pod.name].concat(),
        };
        let container = id.map(|id| self.name(id));
        let recorder = self.recorder.get_or_insert_default();
        let event = recorder.event(cx.now, about, container, message, cx.traits);
        cx.emit(Body::Event(trace::Event {
            uid: self.pod.uid.clone(),
            cause,
            ..event
        }));
    }

    /// Something that the process of this run sees.
    pub fn process(
        &self,
        id: ContainerId,
        run: u32,
        what: What,
        cause: Option<Cause>,
        cx: &mut Context<'_>,
    ) {
        if cx.detail == Detail::Totals {
            return;
        }
        cx.emit(Body::Process(trace::Process {
            pod: self.pod(),
            container: self.name(id),
            run,
            what,
            cause,
            startup: Time::ZERO,
            faults: Vec::new(),
            waits_for: None,
        }));
    }

    /// The start of a run.
    pub fn start(
        &self,
        id: ContainerId,
        process: &Process,
        cause: Option<Cause>,
        cx: &mut Context<'_>,
    ) {
        if cx.detail == Detail::Totals {
            return;
        }
        let mut faults = Vec::new();
        if cx.detail >= Detail::Full {
            for (fault, window) in process.certain_faults(cx.now) {
                let port = fault.port.map(|port| format!("port {port}"));
                let probe = fault.probe.map(|probe| format!("the {probe} probe"));
                faults.push(FaultSpell {
                    effect: fault.effect.name().into(),
                    from: window.from,
                    to: Deadline::at(window.to).time(),
                    every: fault.every,
                    only: fault.path.clone().or(port).or(probe).unwrap_or_default(),
                });
            }
        }
        cx.emit(Body::Process(trace::Process {
            pod: self.pod(),
            container: self.name(id),
            run: process.script.identity.run,
            what: What::Start,
            cause,
            startup: process.startup(),
            faults,
            waits_for: process
                .awaited(process.up_at, &cx.dependency_latency)
                .map(Into::into),
        }));
    }
}
