//! One check: what each kind of handler makes of the process's answer (prober/prober.go, pkg/probe).

use super::{Target, Worker};
use crate::app::{Reply, Request};
use crate::kernel::Time;
use crate::kubelet::{ContainerId, Context};
use crate::spec::{Handler, Lag};
use crate::trace::ProbeFailure;

/// What comes of a check.
pub struct Outcome {
    /// `None` is a pass.
    pub failure: Option<ProbeFailure>,
    /// It is late only because it waits behind requests.
    pub is_held_up: bool,
    pub takes: Time,
    /// The container whose process was asked.
    pub server: ContainerId,
    /// What the process did with it, if the check got that far.
    pub effect: Option<&'static str>,
    /// The same check has the same outcome until then, unless the process or a dependency changes.
    pub holds_until: Time,
}

/// How long the runtime takes to start an exec probe's command, which is as long as for a hook's.
pub fn start_of_command(worker: &Worker, target: Target<'_>) -> Time {
    match worker.rule.run {
        Some(run) if worker.probe(target).handler.is_exec() => {
            target.lags.of_run(Lag::Hook, worker.container, run)
        }
        _ => Time::ZERO,
    }
}

/// What would come of the worker's check if it were sent `at` that moment.
pub fn run_probe(worker: &Worker, target: Target<'_>, at: Time, cx: &Context<'_>) -> Outcome {
    let id = worker.container;
    let runtime = target.runtime;
    let probe = worker.probe(target);
    let handler = &probe.handler;
    let unheard = |failure| Outcome {
        failure: Some(failure),
        is_held_up: false,
        takes: Time::ZERO,
        server: id,
        effect: None,
        holds_until: at,
    };
    let refused = || match handler {
        // A gRPC dial goes on trying until its deadline.
        Handler::Grpc { .. } if !cx.traits.grpc_probe_fails_fast => Outcome {
            takes: probe.timeout_seconds,
            ..unheard(ProbeFailure::Refused)
        },
        _ => unheard(ProbeFailure::Refused),
    };

    // A connection goes to whichever run has the port, and an exec to the one that the status names.
    let port = handler
        .port()
        .and_then(|port| runtime.spec(id).resolve(port));
    if port.is_none() && !handler.is_exec() {
        return unheard(ProbeFailure::UndeclaredPort);
    }
    if handler.is_exec() && runtime.refuses_execs {
        return unheard(ProbeFailure::Cancelled);
    }
    let is_named_run =
        runtime.process(id).is_some() && worker.status(target).run == Some(runtime.run(id));
    if handler.is_exec() && !is_named_run {
        return unheard(ProbeFailure::NotRunning);
    }
    let server = port.map_or(id, |port| runtime.listener(id, port));
    let Some(process) = runtime.process(server) else {
        return refused();
    };
    if port.is_some() && at < process.started() + process.late_by {
        return refused();
    }

    let request = Request {
        probe: Some(worker.rule.kind),
        port,
        path: handler.path(),
        only_connects: handler.is_tcp(),
    };
    let answer = process.answer(request, at, &cx.dependency_latency);
    let failure = match answer.reply {
        Reply::Error => return unheard(ProbeFailure::Unrunnable),
        Reply::Refused if port.is_some() => {
            return Outcome {
                holds_until: answer.holds_until,
                ..refused()
            };
        }
        // The command of an exec probe finds nothing to ask, and exits with 1.
        Reply::Refused => Some(ProbeFailure::Answered(1)),
        Reply::Fail(status) => Some(ProbeFailure::Answered(status)),
        Reply::Pass => None,
    };
    let (wait, wait_holds_until) = match answer.reply {
        Reply::Refused => (Time::ZERO, Time::NEVER),
        _ if handler.is_tcp() => (Time::ZERO, Time::NEVER),
        _ => process.wait_of_check(at, || probe.calls_the_app()),
    };
    let takes = answer.after + wait + start_of_command(worker, target);
    let is_late = takes >= probe.timeout_seconds;
    Outcome {
        failure: if is_late {
            Some(ProbeFailure::TimedOut)
        } else {
            failure
        },
        is_held_up: is_late && takes - wait < probe.timeout_seconds,
        takes: takes.min(probe.timeout_seconds),
        server,
        effect: Some(if handler.is_tcp() {
            "none"
        } else {
            answer.effect_name()
        }),
        holds_until: answer.holds_until.min(wait_holds_until),
    }
}
