//! One check: what each kind of handler makes of the process's answer (prober/prober.go, pkg/probe).

use super::prober::Worker;
use super::template::ContainerId;
use super::{Context, Pod};
use crate::app::{Reply, Request};
use crate::kernel::Time;
use crate::spec::{Handler, Probe, ProbeKind, Stream, Word};
use crate::trace::{Detail, Message, ProbeCall, ProbeFailure, What};

pub struct Outcome {
    /// `None` is a pass.
    pub failure: Option<ProbeFailure>,
    pub takes: Time,
    /// The container whose process was asked.
    pub server: ContainerId,
    /// What the process did with it, if the check got that far.
    pub effect: Option<&'static str>,
    pub holds_until: Time,
}

impl Pod {
    /// What would come of a check at `at`. Its fate is fixed when it arrives.
    pub(super) fn check(
        &self,
        index: ContainerId,
        worker: &Worker,
        at: Time,
        cx: &Context<'_>,
    ) -> Outcome {
        let (container, probe) = (&self.containers[index], &worker.probe);
        let (handler, timeout) = (&probe.handler, probe.timeout_seconds);
        let unheard = |failure, takes| Outcome {
            failure: Some(failure),
            takes,
            server: index,
            effect: None,
            holds_until: at,
        };
        // A gRPC dial goes on trying until its deadline.
        let refused = || {
            unheard(
                ProbeFailure::Refused,
                if matches!(handler, Handler::Grpc { .. }) {
                    timeout
                } else {
                    Time::ZERO
                },
            )
        };

        let (server, port) = match handler.port().map(|port| container.spec().resolve(port)) {
            Some(Some(port)) => (self.runtime.listener(index, port), Some(port)),
            Some(None) => return unheard(ProbeFailure::UndeclaredPort, Time::ZERO),
            // An exec goes to the run that the status names, where a connection goes to whichever has the port.
            None if self.runtime.process(index).is_some()
                && container.status.run == Some(self.runtime.run(index)) =>
            {
                (index, None)
            }
            None => return unheard(ProbeFailure::NotRunning, Time::ZERO),
        };
        let Some(process) = self.runtime.process(server) else {
            return refused();
        };
        let request = Request {
            probe: Some(worker.kind),
            port,
            path: handler.path(),
            only_connects: handler.is_tcp(),
        };
        let answer = process.answer(request, at, &cx.dependency_latency);
        let failure = match answer.reply {
            Reply::Error => return unheard(ProbeFailure::Unrunnable, Time::ZERO),
            Reply::Refused if port.is_some() => return refused(),
            _ if answer.after >= timeout => Some(ProbeFailure::TimedOut),
            Reply::Refused => Some(ProbeFailure::Answered(1)),
            Reply::Fail(status) => Some(ProbeFailure::Answered(status)),
            Reply::Pass => None,
        };
        let effect = Some(if handler.is_tcp() {
            "none"
        } else {
            answer.effect_name()
        });
        Outcome {
            failure,
            takes: answer.after.min(timeout),
            server,
            effect,
            holds_until: answer.holds_until,
        }
    }

    pub(super) fn note_arrival(&self, worker: &Worker, outcome: &Outcome, cx: &mut Context<'_>) {
        let needed = if outcome.failure.is_some() {
            Detail::Full
        } else {
            Detail::Checks
        };
        if let Some(effect) = outcome.effect.filter(|_| cx.detail >= needed) {
            let probe = if worker.probe.handler.is_tcp() {
                "tcp"
            } else {
                worker.kind.name()
            };
            self.note_process(
                outcome.server,
                What::Check {
                    probe: probe.into(),
                    effect: effect.into(),
                },
                None,
                cx,
            );
        }
    }

    pub(super) fn report_failure(
        &mut self,
        index: ContainerId,
        kind: ProbeKind,
        probe: &Probe,
        failure: ProbeFailure,
        cx: &mut Context<'_>,
    ) {
        if cx.detail < Detail::Full {
            return;
        }
        let handler = &probe.handler;
        let port = handler
            .port()
            .and_then(|port| self.containers[index].spec().resolve(port))
            .unwrap_or_default();
        let exec_id = match failure {
            ProbeFailure::Unrunnable => self
                .lags
                .draws
                .word(Stream::ExecId(kind), cx.now.millis().unsigned_abs()),
            _ => 0,
        };
        let check = ProbeCall {
            probe: kind,
            handler,
            ip: self.runtime.ip,
            port,
            timeout: probe.timeout_seconds,
            exec_id,
        };
        self.reporter
            .event(index, &Message::Unhealthy(check, failure), cx);
    }
}
