//! What `check` says of each finding, shortfall and fix, in whatever format.

use crate::check::{
    Checked, Conflict, Evidence, Figure, Figures, Requirement, Shortfall, Unbounded,
};
use crate::spec::{Container, FindingName, ProbeKind, Span, Version, limits};
use serde_json::{Value, json};

use crate::kernel::Time;
use crate::view::flow::flow;

pub fn seconds(span: Span) -> String {
    if span.min == span.max {
        span.min.decimal()
    } else {
        format!("{}..{}", span.min.decimal(), span.max.decimal())
    }
}

pub fn cell(span: Option<Span>) -> String {
    span.map_or("-".to_owned(), seconds)
}

/// What a figure is, for a reader who has not met its name.
pub fn meaning(figure: Figure) -> &'static str {
    match figure {
        Figure::SlowestStart => "the slowest start that survives",
        Figure::SlowestRestart => "the slowest start that survives after a crash",
        Figure::LongestStall => "the longest stall that restarts nothing",
        Figure::LongestStallReady => "the longest stall that leaves it Ready",
        Figure::HangToUnready => "the time from a hang to unready",
        Figure::HangToKill => "the time from a hang to the kill",
        Figure::HangToRestart => "the time from a hang to the restart",
        Figure::UpToReady => "the time from being up to Ready",
        Figure::DeleteToTerm => "the time from a deletion to SIGTERM",
        Figure::DeleteToKill => "the time from a deletion to SIGKILL",
    }
}

/// A figure in seconds, or why it has none.
pub fn amount(span: Option<Span>) -> String {
    span.map_or("unbounded".to_owned(), |span| {
        format!("{} s", seconds(span))
    })
}

pub fn reason(why: Unbounded) -> String {
    match why {
        Unbounded::NoProbe(kind) => format!("no {kind} probe"),
        Unbounded::TcpProbe(kind) => format!("a TCP {kind} probe passes while the process hangs"),
        Unbounded::NeverRuns(kind) => format!("the {kind} probe can never run"),
        Unbounded::EndlessThreshold(kind) => {
            format!(
                "the {kind} probe allows over {} failures",
                limits::CHECKED_FAILURES
            )
        }
        Unbounded::NoRestart => "the container is not restarted".to_owned(),
        Unbounded::PodEnds => "the pod does not get that far".to_owned(),
    }
}

/// What a finding is about, and what to do.
pub fn advice(name: FindingName) -> (&'static str, &'static str) {
    match name {
        FindingName::ProbeNeverRuns => (
            "A probe can never run",
            "Name one of the container's ports so, or use the number.",
        ),
        FindingName::ProbePortUndeclared => (
            "A probe's port is none of those declared",
            "Correct the probe's port, or declare it.",
        ),
        FindingName::LivenessBeforeReadiness => (
            "Liveness kills before readiness withdraws",
            "Make readiness the quicker of the two.",
        ),
        FindingName::LivenessSingleFailure => (
            "One slow answer restarts the container",
            "Raise the liveness probe's failureThreshold.",
        ),
        FindingName::PreStopUsesGrace => (
            "preStop uses up the grace period",
            "Raise terminationGracePeriodSeconds by the time that the process needs to stop.",
        ),
        FindingName::NoReadinessProbe => (
            "A pod behind a Service has no readiness probe",
            "Add a readiness probe.",
        ),
        FindingName::NoDrainTime => (
            "A pod behind a Service has no time to drain",
            "Unless the process goes on serving after SIGTERM, add lifecycle: {preStop: {sleep: {seconds: 5}}}.",
        ),
        FindingName::ServicePortUnresolved => (
            "A Service's targetPort names no port of its pods",
            "Name one of the container's ports so, or give targetPort the number.",
        ),
        FindingName::MemoryLimitTooLow => (
            "A memory limit is too small for any process",
            "Write Mi or Gi: `m` is a thousandth of a byte, and a plain number is bytes.",
        ),
        FindingName::AutoscalerWithoutRequest => (
            "An autoscaler has no request to go by",
            "Give every container of the pod a request, unless a LimitRange does.",
        ),
        FindingName::BudgetBlocksDrain => (
            "A budget blocks every drain",
            "Give each pod one budget, which leaves a replica to spare.",
        ),
        FindingName::RolloutOutrunsCrash => (
            "A rollout would replace every pod before a late crash shows",
            "Set minReadySeconds, and add a readiness probe.",
        ),
    }
}

/// The sentence, and its numbers by name.
pub fn evidence(evidence: &Evidence) -> (String, Value) {
    let span =
        |span: &Span| json!({"min": span.min, "max": span.max.next_on(Time::ZERO, Time::ms(100))});
    match evidence {
        Evidence::NeverRuns {
            probe,
            port,
            period,
        } => {
            let outcome = if *probe == ProbeKind::Liveness {
                "a hung process is never restarted"
            } else {
                "the pod never becomes Ready"
            };
            (
                format!(
                    "The {probe} probe asks for a port named \"{port}\", which the container does not have. It errors every {period}, and {outcome}."
                ),
                json!({"period": period}),
            )
        }
        Evidence::PortUndeclared {
            probe,
            port,
            declared,
            killed_at,
        } => {
            let outcome = killed_at.map_or("the pod never becomes Ready".to_owned(), |at| {
                format!(
                    "the container is killed at {}, and again after each restart",
                    at.rounded()
                )
            });
            let ports = declared
                .iter()
                .map(u16::to_string)
                .collect::<Vec<_>>()
                .join(", ");
            (
                format!(
                    "The {probe} probe asks port {port}, but the container declares {ports}. If nothing listens there, {outcome}."
                ),
                json!({"port": port, "declared": declared, "killedAt": killed_at}),
            )
        }
        Evidence::KillsFirst {
            liveness,
            readiness,
        } => (
            format!(
                "Liveness gives up on a hung process within {}, and readiness no sooner than {}. So it is killed while it still gets traffic.",
                liveness.max, readiness.min
            ),
            json!({"liveness": span(liveness), "readiness": span(readiness)}),
        ),
        Evidence::MemoryLimit { limit } => (
            format!(
                "The memory limit {limit} is 2Mi or less, so the runtime cannot start the container."
            ),
            json!({}),
        ),
        Evidence::NoRequest {
            autoscaler,
            resource,
            container,
        } => (
            format!(
                "The autoscaler {autoscaler} goes by the {resource} that pods request, and {container} requests none, so that metric never scales it."
            ),
            json!({"autoscaler": autoscaler, "resource": resource, "container": container}),
        ),
        Evidence::SingleFailure { stall } => (
            format!(
                "With a failureThreshold of 1, a pause of {stall} at the wrong moment restarts the container."
            ),
            json!({"stall": stall}),
        ),
        Evidence::UsesGrace { sleep, grace, left } => (
            format!(
                "preStop sleeps {sleep} of a grace period of {grace}, so SIGKILL comes {left} after SIGTERM."
            ),
            json!({"sleep": sleep, "grace": grace, "left": left}),
        ),
        Evidence::NoReadiness {
            service,
            startup,
            rate,
            failed,
        } => (
            format!(
                "service/{service} sends requests as soon as the container runs. With a start of {startup} and {rate} requests/s, {failed} fail."
            ),
            json!({"startup": startup, "rate": rate, "failedRequests": failed}),
        ),
        Evidence::NoDrain {
            service,
            proxy_lag,
            rate,
            failed,
        } => (
            format!(
                "SIGTERM comes while proxies still send requests for service/{service}. With a lag of {proxy_lag} and {rate} requests/s, a rollout fails {failed}."
            ),
            json!({"proxyLag": proxy_lag, "rate": rate, "failedRequests": failed}),
        ),
        Evidence::PortUnresolved {
            service,
            port,
            target,
            rate,
            failed,
        } => (
            format!(
                "Port {port} of service/{service} has the targetPort \"{target}\", which no pod behind it has. Every request to it fails."
            ),
            json!({"port": port, "rate": rate, "failedRequests": failed}),
        ),
        Evidence::BudgetBlocks {
            budget,
            demand,
            healthy,
            fix,
        } => {
            let fix = fix
                .map(|fix| format!(" With {fix} in its place, the same run evicts."))
                .unwrap_or_default();
            (
                format!(
                    "With {demand}, the budget {budget} allows no eviction even while {} healthy, so the drain of a node never ends.{fix}",
                    if *healthy == 1 {
                        "its one pod is".to_owned()
                    } else {
                        format!("all its {healthy} pods are")
                    }
                ),
                json!({"healthy": healthy}),
            )
        }
        Evidence::SeveralBudgets { budgets } => (
            format!(
                "The budgets {} select the same pods. The eviction API refuses such a pod, so the drain of a node fails.",
                budgets.join(" and ")
            ),
            json!({"budgets": budgets.len()}),
        ),
        Evidence::OutrunsCrash {
            replicas,
            rollout,
            crash_after,
        } => (
            format!(
                "A rollout replaces all {replicas} pods in {}, so an image that crashes after {crash_after} leaves none that works.",
                rollout.rounded()
            ),
            json!({"replicas": replicas, "rollout": rollout, "crashAfter": crash_after}),
        ),
    }
}

pub fn shortfall(it: &Shortfall) -> String {
    let (required, figure) = (it.required, it.figure);
    match (it.worst.as_ref().map(|worst| worst.value), it.requirement) {
        (Err(why), Requirement::Startup | Requirement::StartupCpu | Requirement::Stall) => {
            let what = if it.requirement == Requirement::Startup {
                "start"
            } else {
                "stall"
            };
            format!(
                "A {what} of {required} must survive, but that could not be tried: {}.",
                reason(*why)
            )
        }
        (Err(why), Requirement::RestartWithin) => {
            format!(
                "A hang must lead to a restart within {required}, but none ever does: {}.",
                reason(*why)
            )
        }
        (Ok(worst), Requirement::Startup | Requirement::StartupCpu) => {
            format!(
                "A start of {required} must survive, but at worst only {worst} does ({figure})."
            )
        }
        (Ok(worst), Requirement::Stall) => {
            format!(
                "A stall of {required} must survive, but at worst only {worst} does ({figure})."
            )
        }
        (Ok(worst), Requirement::RestartWithin) => {
            format!(
                "A hang must lead to a restart within {required}, but at worst it takes {worst} ({figure})."
            )
        }
    }
}

/// The probes that differ from the manifest's, as they would stand in the container.
/// A masked handler would pass for a real one, so a comment takes its place.
pub fn fix_yaml(checked: &Checked, fixed: &Container) -> String {
    let changed = fixed
        .probes()
        .filter(|(kind, probe)| checked.container().probe(*kind) != Some(probe));
    let blocks = changed.map(|(kind, probe)| {
        let handler = probe.handler.key();
        let source = match checked.container().probe(kind) {
            Some(_) => format!("Keep its `{handler}` as it is"),
            None => format!("Copy `{handler}` here from the livenessProbe"),
        };
        let Value::Object(fields) = json!(probe) else {
            return String::new();
        };
        let lines = fields
            .iter()
            .filter(|(key, _)| *key != "successThreshold")
            .map(|(key, value)| match probe.unmasked {
                Some(_) if key == handler => format!(
                    "  # {source}, at line {}; --show-values prints it.\n",
                    probe.origin.line
                ),
                _ => format!("  {key}: {}\n", flow(value)),
            });
        format!("{kind}Probe:\n{}", lines.collect::<String>())
    });
    blocks.collect()
}

/// The figures that the requirements are held against, with the fix in place.
pub fn verified(checked: &Checked, figures: &Figures) -> String {
    use crate::check::Figure::{HangToRestart, LongestStall, SlowestRestart, SlowestStart};
    let changed = [SlowestStart, SlowestRestart, LongestStall, HangToRestart]
        .into_iter()
        .filter(|&it| figures.span(it) != checked.figures.span(it));
    changed
        .filter_map(|figure| Some(format!("{figure} {}", seconds(figures.span(figure)?))))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn conflict(conflict: &Conflict) -> String {
    match conflict {
        Conflict::CannotRestart(why) => format!(
            "No timing can fix this ({}). It takes an httpGet, exec or grpc liveness probe on a container that restarts; \
             or waive it with the annotation podsim/restart-within: none.",
            reason(*why)
        ),
        Conflict::TooTight {
            stall: Some(stall),
            quickest,
        } => {
            format!(
                "The requirements conflict: with a stall of {stall} tolerated, the quickest restart that was found takes {quickest}."
            )
        }
        Conflict::TooTight {
            stall: None,
            quickest,
        } => format!(
            "The requirement conflicts with the probe's timeout and the kubelet's own pace: the quickest restart that was found takes {quickest}."
        ),
        Conflict::PostStart => "No probe can fix this. The httpGet postStart hook is sent as soon as the process starts, and \
             the kubelet kills a container whose hook fails. Remove the hook, or make it a command that waits for the app."
            .to_owned(),
        Conflict::Untried(why) => format!("No fix could be verified, since {}.", reason(*why)),
        Conflict::TooLong(requirement) => format!(
            "No threshold up to {} meets --{requirement}; lengthen the probe's period.",
            limits::CHECKED_FAILURES
        ),
    }
}

/// What the version of Kubernetes takes away from the container's startup probe, if anything.
pub fn caveat(checked: &Checked, version: Version) -> Option<String> {
    let least = checked.figures.span(Figure::SlowestRestart)?.min;
    checked.figures.escapes_startup_probe.then(|| {
        format!(
            "On {} the startup probe does not protect the run that follows a liveness kill. That run counts as started \
             until the startup probe's next tick, so liveness can kill it {least} after it starts. A shorter startup \
             period, or an initial delay on liveness, closes the gap.",
            version.title()
        )
    })
}
