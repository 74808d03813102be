//! What the trace gets to know of each check.

use super::handler::Outcome;
use super::ticker::InFlightProbe;
use super::worker::Counted;
use super::{Target, Worker};
use crate::kubelet::Context;
use crate::kubelet::reporter::Reporter;
use crate::spec::{Handler, Stream, Word};
use crate::trace::{
    Body, Detail, Message, Obstacle, ProbeAttempt, ProbeCall, ProbeFailure, ProbeResult, What,
};

/// A check has been sent. Only one that reaches a process is noted, as a real process would.
pub fn sent(
    worker: &Worker,
    outcome: &Outcome,
    target: Target<'_>,
    reporter: &Reporter,
    cx: &mut Context<'_>,
) {
    let needed = if outcome.failure.is_some() {
        Detail::Full
    } else {
        Detail::Checks
    };
    if let Some(effect) = outcome.effect
        && cx.detail >= needed
    {
        // The process cannot tell which probe a bare connection is from.
        let probe = if worker.probe(target).handler.is_tcp() {
            "tcp"
        } else {
            worker.rule.kind.name()
        };
        let what = What::Check {
            probe: probe.into(),
            effect: effect.into(),
        };
        reporter.process(
            outcome.server,
            target.runtime.run(outcome.server),
            what,
            None,
            cx,
        );
    }
}

/// A check has been counted. One that did not pass is also an Unhealthy event.
pub fn counted(
    worker: &Worker,
    check: InFlightProbe,
    count: &Counted,
    target: Target<'_>,
    reporter: &mut Reporter,
    cx: &mut Context<'_>,
) {
    let needed = if count.reaches_threshold {
        Detail::Decisions
    } else {
        Detail::Probes
    };
    if cx.detail < needed || check.failure.is_none() && !count.was_failing {
        return;
    }
    let id = worker.container;
    let kind = worker.rule.kind;
    let probe = worker.probe(target);
    cx.emit(Body::Probe(ProbeAttempt {
        pod: reporter.pod(),
        container: reporter.name(id),
        run: worker.run(),
        probe: kind,
        result: ProbeResult::of(check.failure),
        began: check.began,
        failures: count.failures,
        threshold: probe.failure_threshold,
        obstacle: obstacle(worker, check, target),
        waits_for: target
            .runtime
            .process(check.server)
            .and_then(|process| process.awaited(check.began, &cx.dependency_latency))
            .map(Into::into),
    }));
    if let Some(failure) = check.failure {
        let handler = &probe.handler;
        let port = handler
            .port()
            .and_then(|port| target.runtime.spec(id).resolve(port));
        let exec_id = match failure {
            ProbeFailure::Unrunnable | ProbeFailure::NoTask => target
                .lags
                .draws
                .word(Stream::ExecId(kind), cx.now.millis().unsigned_abs()),
            _ => 0,
        };
        let call = ProbeCall {
            probe: kind,
            handler,
            ip: target.runtime.ip,
            port: port.unwrap_or_default(),
            timeout: probe.timeout_seconds,
            exec_id,
        };
        reporter.event(id, &Message::Unhealthy(call, failure), cx);
    }
}

/// Why the check failed, if it did. One that could not be run did not fail.
fn obstacle(worker: &Worker, check: InFlightProbe, target: Target<'_>) -> Option<Obstacle> {
    let probe = worker.probe(target);
    let process = target.runtime.process(check.server);
    let port = probe
        .handler
        .port()
        .and_then(|port| target.runtime.spec(worker.container).resolve(port));
    let starting = process.is_some_and(|process| {
        !process.is_up(check.began) || check.began < process.started() + process.late_by
    });
    Some(match check.failure? {
        ProbeFailure::Refused => match (process, port) {
            (None, _) => Obstacle::NotRunning,
            (Some(process), Some(port)) if !process.listens_on(port) => {
                Obstacle::PortClosed { port }
            }
            _ if starting => Obstacle::Starting,
            _ => Obstacle::Refused,
        },
        ProbeFailure::Answered(status) => match probe.handler {
            Handler::HttpGet { .. } => Obstacle::Status { status },
            Handler::Grpc { .. } => Obstacle::NotServing,
            _ => Obstacle::CommandFailed { starting },
        },
        ProbeFailure::TimedOut if check.is_held_up => Obstacle::Backlog {
            timeout: probe.timeout_seconds,
        },
        ProbeFailure::TimedOut => Obstacle::TimedOut {
            timeout: probe.timeout_seconds,
        },
        ProbeFailure::Cut => Obstacle::Cut,
        _ => return None,
    })
}
