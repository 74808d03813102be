//! Why a pod is in the state that it is in, and what is counting down.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::get::Table;
use super::live::{Live, text};
use super::prose::{because, failing, with_grace};
use crate::kernel::Time;
use crate::spec::{ConditionType, Container, PodSpec, ProbeKind, Reason, Role, plural};
use crate::trace::{
    Body, Cause, ContainerState, ContainerStatus, EventReason, Obstacle, ProbeResult, Record, Row,
    What,
};

/// A restart with no back-off that comes later than this has waited for something else, such as
/// its kubelet.
const LONGEST_PROMPT_RESTART: Time = Time::secs(5);

/// What has been decided about one container.
#[derive(Clone, Default)]
pub struct Facts {
    pub run: u32,
    pub started: Option<Time>,
    pub start_cause: Option<Cause>,
    /// How long the app takes to come up.
    pub startup: Time,
    /// When, and with what code.
    pub exit: Option<(Time, i32)>,
    pub exit_before: Option<Time>,
    pub kill: Option<(Time, Option<Cause>)>,
    /// The latest refusal of a start since the last start.
    pub refusal: Option<Cause>,
    /// By [`ProbeKind`], as of each probe's last record.
    pub probes: [ProbeFacts; 3],
}

/// How one probe stands.
#[derive(Clone, Copy, Default)]
pub struct ProbeFacts {
    pub failures: u32,
    /// What the count will be when a new run begins.
    carried_over: u32,
    /// The last check could not be run.
    pub errored: bool,
    /// Why the last check failed.
    pub obstacle: Option<Obstacle>,
}

impl Facts {
    /// Once the exit is in the kubelet's snapshot, the whole delay counts from it.
    pub fn back_off(&self) -> Option<(Time, Time)> {
        match self.refusal? {
            Cause::BackOff { delay, since } => {
                Some((delay, self.exit.map_or(since, |exit| exit.0) + delay))
            }
            Cause::PullBackOff { delay, since } => Some((delay, since + delay)),
            _ => None,
        }
    }

    /// Why the probe's last check failed, as a clause.
    pub fn why_failing(&self, probe: ProbeKind) -> Option<String> {
        Some(failing(self.probes[probe as usize].obstacle?, self.startup))
    }

    /// The probe that has killed this run, and why its checks failed.
    pub fn fatal_failure(&self) -> Option<(ProbeKind, String)> {
        match self.kill? {
            (_, Some(Cause::ProbeFailed { probe, .. })) => Some((probe, self.why_failing(probe)?)),
            _ => None,
        }
    }

    /// Why the current run began when it did.
    pub fn restart(&self) -> Option<String> {
        let (started, exit) = self.started.zip(self.exit_before)?;
        let waited = (started - exit).rounded();
        Some(match self.start_cause {
            Some(Cause::BackOffOver { delay, since, next }) if since == exit => {
                let late = Some((waited - delay).rounded()).filter(|late| *late > Time::ZERO);
                let late = late
                    .map(|late| format!(", and {late} more until the kubelet tried again"))
                    .unwrap_or_default();
                format!("after {waited}: the back-off of {delay}{late}. The next delay is {next}")
            }
            Some(cause @ Cause::BackOffOver { .. }) => {
                format!(
                    "with no wait, because the sync that killed it still counts from the run before: {}",
                    because(cause, started)
                )
            }
            Some(Cause::NoBackOffYet { .. }) if waited > LONGEST_PROMPT_RESTART => {
                format!("after {waited}, with no back-off")
            }
            Some(cause @ (Cause::BackOffReset { .. } | Cause::RunsRemoved)) => {
                format!("after {waited}: {}", because(cause, started))
            }
            Some(cause) => format!("with no wait: {}", because(cause, started)),
            None => format!("after {waited}"),
        })
    }
}

/// The facts of one pod's containers.
#[derive(Clone, Default)]
pub struct Why(pub BTreeMap<Arc<str>, Facts>);

impl Why {
    /// Takes a record of this pod.
    pub fn note(&mut self, record: &Record) {
        match &record.body {
            Body::Process(process) => {
                let facts = self.0.entry(process.container.clone()).or_default();
                match process.what {
                    What::Start => {
                        for probe in &mut facts.probes {
                            probe.failures = probe.carried_over;
                        }
                        let (exit_before, probes) = (facts.exit.map(|exit| exit.0), facts.probes);
                        *facts = Facts {
                            run: process.run,
                            started: Some(record.t),
                            start_cause: process.cause,
                            startup: process.startup,
                            exit_before,
                            probes,
                            ..Facts::default()
                        };
                    }
                    What::Exit { code, .. } => facts.exit = Some((record.t, code)),
                    What::Sigterm => _ = facts.kill.get_or_insert((record.t, None)),
                    _ => {}
                }
            }
            Body::Probe(result) => {
                let facts = self.0.entry(result.container.clone()).or_default();
                facts.probes[result.probe as usize] = ProbeFacts {
                    failures: result.failures,
                    carried_over: result.failures_carried_over(),
                    errored: result.result == ProbeResult::Unknown,
                    obstacle: result.obstacle,
                };
            }
            Body::Event(event) => {
                match (
                    event
                        .container
                        .clone()
                        .map(|name| self.0.entry(name).or_default()),
                    &event.reason,
                ) {
                    (Some(facts), EventReason::Killing) => {
                        facts.kill = Some((record.t, event.cause))
                    }
                    (Some(facts), EventReason::BackOff) => facts.refusal = event.cause,
                    _ => {}
                }
            }
            _ => {}
        }
    }

    /// Each probe's count against its threshold, and each back-off's countdown.
    pub fn counters(&self, spec: Option<&PodSpec>, now: Time) -> Table {
        let mut table = vec![["Container", "Counter", "Stands at"].map(text).into()];
        for container in spec.iter().flat_map(|spec| &spec.containers) {
            let facts = self
                .0
                .get(container.name.as_str())
                .cloned()
                .unwrap_or_default();
            for (kind, probe) in container.probes() {
                let count = match facts.probes[kind as usize] {
                    ProbeFacts { errored: true, .. } => "cannot be run".to_owned(),
                    ProbeFacts { failures, .. } if failures > probe.failure_threshold => {
                        format!("{failures} failures, past its {}", probe.failure_threshold)
                    }
                    ProbeFacts { failures, .. } => {
                        format!("{failures} of {} failures", probe.failure_threshold)
                    }
                };
                table.push(vec![
                    text(&container.name),
                    text(format!("{kind} probe")),
                    text(count),
                ]);
            }
            table.extend(facts.back_off().map(|(delay, ends)| {
                let left = if now < ends {
                    Live::default()
                        .until(ends)
                        .text(format!(" left of {delay}"))
                } else {
                    text(format!("{delay} is over"))
                };
                vec![text(&container.name), text("back-off"), left]
            }));
        }
        table
    }

    /// When what [`Why::lines`] says changes with no record.
    pub fn next_change(&self, now: Time) -> Option<Time> {
        self.0
            .values()
            .filter_map(|facts| Some(facts.back_off()?.1))
            .filter(|&ends| ends > now)
            .min()
    }

    pub fn lines(&self, row: &Row, spec: Option<&PodSpec>, now: Time) -> Vec<Live> {
        let mut lines: Vec<Live> = of_pod(row).into_iter().map(text).collect();
        for (name, status) in row.containers.iter() {
            let facts = self.0.get(name).cloned().unwrap_or_default();
            let container = spec.and_then(|spec| {
                spec.containers
                    .iter()
                    .find(|container| *container.name == **name)
            });
            lines.extend(of_container(name, &facts, status, row, now));
            if let Some(container) = container.filter(|_| {
                facts.started.is_some()
                    && facts.exit.is_none()
                    && status.state == ContainerState::Running
            }) {
                lines.extend(of_probes(container, &facts, status).into_iter().map(text));
            }
        }
        lines
    }
}

fn of_pod(row: &Row) -> Option<String> {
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

fn of_container(
    name: &str,
    facts: &Facts,
    status: &ContainerStatus,
    row: &Row,
    now: Time,
) -> Vec<Live> {
    let ended = |(at, code): (Time, i32)| {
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
                true => text(format!("{what} is serving a back-off of {delay}, which ends at {}, in ", ends.rounded()))
                    .until(ends)
                    .text("."),
                false => {
                    text(format!("{what} has served its back-off of {delay}, and starts when the kubelet next tries."))
                }
            });
            lines.push(text(format!(
                "RESTARTS stays at {} until then: it counts new runs, not kills or exits.",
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
        (_, Some(started), None) => {
            let restart = facts
                .restart()
                .map(|how| format!(" Restart {} came {how}.", facts.run))
                .unwrap_or_default();
            lines.push(text(format!(
                "{name} has been running since {}.{restart}",
                started.rounded()
            )));
        }
    }
    lines
}

fn of_probes(container: &Container, facts: &Facts, status: &ContainerStatus) -> Vec<String> {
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
