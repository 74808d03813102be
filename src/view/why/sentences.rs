//! What is known of a pod and its containers at one moment, in sentences.

use super::{Facts, ProbeFacts};
use crate::kernel::Time;
use crate::spec::{ConditionType, Container, ProbeKind, Reason, Role, plural};
use crate::trace::{Cause, ContainerState, ContainerStatus, Row};
use crate::view::live::{Live, text};
use crate::view::prose::{because, misbehaves, with_grace};

/// What READY and STATUS say by themselves.
pub fn of_cells(row: &Row) -> Option<String> {
    let text = match row.status.trim_start_matches("Init:") {
        "Running" if row.is_ready() => "Every container runs and is ready.",
        "Running" => "Some container is not ready. The rows do not show why.",
        "CrashLoopBackOff" => {
            "A container has exited, and waits for its restart. The rows do not show why it exited."
        }
        "Error" => {
            "A container has exited with an error. The rows do not show whether it was killed."
        }
        "Completed" => "A container has exited with 0. The rows do not show whether it was killed.",
        "OOMKilled" => "A container has run out of memory.",
        "Terminating" => "The pod is being deleted, so Services no longer count it as ready.",
        _ => return None,
    };
    Some(text.to_owned())
}

pub fn of_pod(row: &Row) -> Option<String> {
    let ready = row.conditions.get(&ConditionType::Ready);
    let text = if row.containers.is_empty() && row.conditions.is_true(ConditionType::PodScheduled) {
        "The pod has a node, whose kubelet has yet to report on it."
    } else if row.containers.is_empty() {
        "The pod is waiting for a node."
    } else if row.is_on_lost_node() {
        "The node has stopped reporting, so the pod is out of its Services. Its cells are the last that the kubelet sent."
    } else if ready.is_some_and(|ready| ready.reason == Some(Reason::ReadinessGatesNotReady)) {
        "Every container is ready, but a readiness gate is not True, so the pod is not Ready."
    } else if row.reason == Some(Reason::DeadlineExceeded) {
        "The pod ran past its activeDeadlineSeconds, so it has failed."
    } else if let Some(reason) = &row.reason {
        return Some(format!(
            "The pod is in phase {}, with the reason {reason}.",
            row.phase
        ));
    } else if row.is_evicted() {
        "The pod has been evicted, so Services no longer count it as ready."
    } else if row.is_deleting() {
        "The pod is being deleted, so Services no longer count it as ready."
    } else {
        return None;
    };
    Some(text.to_owned())
}

pub fn of_container(
    name: &str,
    facts: &Facts,
    status: &ContainerStatus,
    row: &Row,
    now: Time,
) -> Vec<Live> {
    let ended = |(at, code): (Time, i32)| {
        if facts.is_out_of_memory {
            return text(format!(
                "{name} ran out of memory, and the kernel killed it with {code}, "
            ))
            .since(at)
            .text(" ago.");
        }
        let cause = facts
            .kill
            .and_then(|(at, cause)| Some(format!(", killed because {}", because(cause?, at))));
        text(format!("{name} exited with {code}, "))
            .since(at)
            .text(format!(" ago{}.", cause.unwrap_or_default()))
    };
    let mut lines = Vec::new();
    if let Some((probe, why)) = facts.fatal_failure() {
        lines.push(text(format!("{name} fails its {probe} probe: {why}.")));
    }
    lines.extend(facts.exit.map(ended));
    match (
        facts
            .back_off()
            .filter(|_| !row.is_deleting() && !row.phase.is_terminal()),
        facts.started,
        facts.kill,
    ) {
        (Some((delay, ends)), ..) => {
            let what = if matches!(facts.refusal, Some(Cause::PullBackOff { .. })) {
                format!("The image of {name} cannot be pulled, so it")
            } else {
                "It".to_owned()
            };
            lines.push(match now < ends {
                true => text(format!("{what} is serving a back-off of {delay}, which ends at {}, in ", ends.rounded())).until(ends).text(format!("{}.", facts.reset_clause(ends))),
                false if !facts.reset_clause(ends).is_empty() => text(format!("Its back-off of {delay} was reset at {}, ten minutes after its last start. It starts when the kubelet next tries.", ends.rounded())),
false => {
                    text(format!("{what} is past its back-off of {delay}, and starts when the kubelet next tries."))
                }
            });
            lines.push(text(format!(
                "RESTARTS stays at {} until the next start, which comes with the kubelet's first try after the back-off. It counts new runs, not kills or exits.",
                row.restarts.count
            )));
            if status.state == ContainerState::Terminated {
                lines.push(text("STATUS does not say CrashLoopBackOff yet, because the status is written before the start is refused."));
            }
        }
        _ if facts.exit.is_some() => {}
        (_, None, _) => {
            let reason = status.reason.as_ref().map_or("waiting", Reason::as_str);
            let detail = match &status.message {
                Some(message) if status.reason == Some(Reason::CreateContainerConfigError) => {
                    format!(", because {message}")
                }
                _ => String::new(),
            };
            lines.push(text(format!("{name} has not started: {reason}{detail}.")));
        }
        (_, Some(_), Some((at, cause))) => {
            let cause = cause
                .map(|cause| format!(", because {}", with_grace(cause, at)))
                .unwrap_or_default();
            lines.push(
                text(format!("{name} has been stopping for "))
                    .since(at)
                    .text(format!("{cause}.")),
            );
        }
        // A warm pod's first run began before the trace did.
        _ if let Some(began) = status
            .started_at
            .filter(|&began| began + Time::SECOND < Time::ZERO) =>
        {
            lines.push(
                text(format!("{name} has been running for "))
                    .since(began)
                    .text("."),
            );
        }
        (_, Some(started), None) => {
            let restart = facts
                .restart()
                .map(|how| format!(" Restart {} came {how}.", facts.run))
                .unwrap_or_default();
            lines.push(text(format!(
                "{name} has been running since {}.{restart}",
                started.rounded()
            )));
            lines.extend(facts.started_without.iter().map(|dependency| {
                text(format!(
                    "It started while {dependency} was down, and cannot come up without that."
                ))
            }));
        }
    }
    lines
}

pub fn of_probes(container: &Container, facts: &Facts, status: &ContainerStatus) -> Vec<String> {
    let (name, mut lines) = (&container.name, Vec::new());
    for (kind, probe) in container.probes().filter(|_| facts.kill.is_none()) {
        let (threshold, outcome) = (
            probe.failure_threshold,
            if kind == ProbeKind::Readiness {
                "unready"
            } else {
                "killed"
            },
        );
        let why = facts
            .why_failing(kind)
            .map(|why| format!(": {why}"))
            .unwrap_or_default();
        match facts.probes[kind as usize] {
            ProbeFacts { errored: true, .. } => lines.push(format!(
                "Its {kind} probe cannot be run, which counts as neither a failure nor a pass."
            )),
            ProbeFacts { failures: 0, .. } => {}
            ProbeFacts { failures, .. }
                if failures < threshold && (kind != ProbeKind::Readiness || status.ready) =>
            {
                lines.push(format!(
                    "Its {kind} probe has failed {} in a row{why}. At {threshold} it is {outcome}.",
                    plural(failures, "time")
                ));
            }
            _ => lines.push(format!("Its {kind} probe is failing{why}.")),
        }
    }
    let liveness_is_failing = facts.probes[ProbeKind::Liveness as usize].failures > 0;
    lines.extend(match (&container.readiness_probe, status.ready) {
        _ if container.role == Role::Init => Some("The containers after it wait until it exits with 0.".to_owned()),
        _ if status.started == Some(false) => {
            Some("Until its startup probe passes it is unready, and its other probes do not run.".to_owned())
        }
        (None, _) if liveness_is_failing => Some(format!(
            "{name} counts as ready all the same: liveness has no say in READY, and it has no readiness probe."
        )),
        (None, _) => Some(format!("{name} is ready because it runs: it has no readiness probe.")),
        (Some(_), true) if liveness_is_failing => {
            Some(format!("{name} counts as ready all the same: only its readiness probe decides that."))
        }
        (Some(_), true) => Some(format!("{name} is ready because its readiness probe has passed.")),
        (Some(probe), false) => Some(format!(
            "{name} is unready until its readiness probe passes {}. That alone restarts nothing.",
            plural(probe.success_threshold, "time")
        )),
    });
    lines
}

/// The pull, the hook, the turn or the fault that the container is in.
pub fn of_its_step(
    name: &str,
    spec: Option<&Container>,
    facts: &Facts,
    status: &ContainerStatus,
    row: &Row,
    now: Time,
) -> Vec<String> {
    if facts.is_pulling {
        return vec![format!(
            "The image of {name} is being pulled, and nothing else in the pod starts meanwhile."
        )];
    }
    if facts.started.is_none()
        && status.reason == Some(Reason::PodInitializing)
        && !row.conditions.is_true(ConditionType::Initialized)
    {
        return vec!["Containers take their turns: each init container must finish, and each sidecar must have started.".to_owned()];
    }
    if facts.started.is_none() || facts.exit.is_some() {
        return Vec::new();
    }
    let mut lines = Vec::new();
    for fault in &facts.faults {
        if fault.from <= now && (fault.every.is_some() || fault.to.is_none_or(|to| now < to)) {
            lines.push(format!(
                "Since {}, {name} {}.",
                fault.from.rounded(),
                misbehaves(fault)
            ));
        }
    }
    let Some(spec) = spec else { return lines };
    let is_of_the_pod = matches!(
        facts.kill,
        Some((
            _,
            Some(
                Cause::Deleted { .. } | Cause::PodFinished { .. } | Cause::DeadlineExceeded { .. }
            )
        ))
    );
    let step = match facts.kill {
        Some(_) if facts.has_had_sigterm => {
            "It has had SIGTERM, and gets SIGKILL if it outlasts the grace period."
        }
        Some(_) if spec.role == Role::Sidecar && is_of_the_pod => {
            "It is a sidecar, so its turn for SIGTERM comes when the containers after it have stopped."
        }
        Some(_) if spec.pre_stop.is_some() => {
            "Its preStop hook is running. SIGTERM follows, and the hook's time comes out of the grace period."
        }
        None if spec.post_start.is_some() && status.state != ContainerState::Running => {
            "Its postStart hook has begun. Until that ends the status does not show the container as running, and no probe checks it."
        }
        _ => return lines,
    };
    lines.push(step.to_owned());
    lines
}
