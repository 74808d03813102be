//! The facts that a verdict rests on, and those that the input lacks.

use super::account::quoted;
use super::explanations::failed_how;
use crate::diagnose::{Case, Cause, Problem, Seen};
use crate::input::kubectl::{Signal, State};
use crate::kernel::Time;
use crate::spec::{Handler, Probe, ProbeKind, Word, plural};
use crate::trace::Age;

pub fn evidence(problem: &Problem) -> Vec<String> {
    let case = problem.case();
    let mut facts = vec![state(case), last_run(case)];
    for &kind in ProbeKind::ALL {
        // Beside another cause, readiness fails only because the process is not up.
        if kind != ProbeKind::Readiness || problem.probe == Some(kind) {
            facts.push(probe(case, kind));
        }
    }
    let failed = |what: &str, is_it: fn(&Signal) -> bool| {
        Some(format!("{what}{}.", how_often(case.seen(is_it)?)))
    };
    facts.extend([
        failed("The postStart hook failed", |it| {
            *it == Signal::PostStartFailed
        }),
        failed("The kubelet found the object missing", |it| {
            matches!(it, Signal::ConfigMissing { .. })
        }),
        failed("A volume could not be mounted", |it| {
            *it == Signal::MountFailed
        }),
        failed("The scheduler found no node", |it| {
            matches!(it, Signal::Unschedulable(_))
        }),
    ]);
    facts.into_iter().flatten().collect()
}

fn how_often(seen: Seen) -> String {
    let count = seen
        .count
        .map(|count| format!(" {}", plural(count, "time")));
    let last = seen
        .last
        .map(|last| format!(", last {} ago", Age(last.age)));
    count.unwrap_or_default() + &last.unwrap_or_default()
}

fn state(case: &Case) -> Option<String> {
    let container = case.container();
    let mut parts = Vec::new();
    let bound = if case.pod.is_now_known {
        ""
    } else {
        "at least "
    };
    let age = case.pod_age().filter(|age| *age > Time::ZERO);
    parts.extend(age.map(|age| format!("is {bound}{} old", Age(age))));
    parts.extend(
        container
            .restarts
            .map(|restarts| format!("has {}", plural(restarts, "restart"))),
    );
    parts.extend(match &container.state {
        State::Waiting(Some(reason)) => Some(format!("is waiting with {}", quoted(reason))),
        State::Running(_) if container.ready == Some(true) => {
            Some("is running and ready".to_owned())
        }
        State::Running(_) => Some("is running".to_owned()),
        State::Terminated(_) => Some("is not running".to_owned()),
        State::Waiting(None) | State::Unknown => case
            .pod
            .phase
            .as_ref()
            .map(|phase| format!("is {}", quoted(phase))),
    });
    let last = parts.pop()?;
    let listed = if parts.is_empty() {
        last
    } else {
        format!("{} and {last}", parts.join(", "))
    };
    Some(format!(
        "{} {listed}.",
        case.pod.name.as_deref().unwrap_or("The pod")
    ))
}

fn last_run(case: &Case) -> Option<String> {
    let ended = case.container().ended()?;
    let lived = case
        .lifetime()
        .map(|lifetime| format!("lived {lifetime} and "));
    let how = match (ended.code, &ended.reason) {
        (Some(code), Some(reason)) => format!("exit code {code} ({})", quoted(reason)),
        (Some(code), None) => format!("exit code {code}"),
        (None, reason) => quoted(reason.as_ref()?),
    };
    Some(format!(
        "The last run {}ended with {how}.",
        lived.unwrap_or_default()
    ))
}

fn settings(probe: &Probe) -> String {
    let asks = match &probe.handler {
        Handler::HttpGet { path, port, .. } => format!("GET :{port}{path}"),
        Handler::TcpSocket { port } => format!("TCP :{port}"),
        Handler::Grpc { port, .. } => format!("gRPC :{port}"),
        Handler::Exec { .. } | Handler::Sleep { .. } => "exec".to_owned(),
    };
    format!(
        " ({}, delay {}, period {}, timeout {}, threshold {})",
        quoted(&asks),
        probe.initial_delay_seconds,
        probe.period_seconds,
        probe.timeout_seconds,
        probe.failure_threshold
    )
}

fn probe(case: &Case, kind: ProbeKind) -> Option<String> {
    let failures = case.failures_with(kind, |_| true);
    let kills = case.seen_as(&Signal::Killed(kind));
    failures.or(kills)?;
    let settings = case
        .container()
        .spec
        .probe(kind)
        .map(settings)
        .unwrap_or_default();
    let mut sentence = format!(
        "The {kind} probe{settings} failed{}",
        failures.map(how_often).unwrap_or_default()
    );
    sentence.extend(
        case.symptoms(kind)
            .first()
            .map(|&symptom| format!(": {}", failed_how(symptom))),
    );
    sentence.extend(kills.map(|kills| {
        format!(
            ". The kubelet killed the container for it{}",
            how_often(kills)
        )
    }));
    Some(sentence + ".")
}

/// What would settle more, where the answer is open.
pub fn lacks(problem: &Problem) -> Option<String> {
    let case = problem.case();
    let container = case.container();
    let is_open = problem.cause == Cause::Unknown || problem.probe.is_some();
    let mut lacking = Vec::new();
    if case.events().next().is_none() && (is_open || problem.cause == Cause::Crash) {
        lacking.push("the pod's events, which expire after an hour");
    }
    if !container.has_spec && is_open {
        lacking.push("the container's probes");
    }
    if container.restarts != Some(0) && case.lifetime().is_none() && is_open {
        lacking.push("how its last run ended");
    }
    (!lacking.is_empty()).then(|| format!("The output lacks {}.", lacking.join("; ")))
}
