//! Mistakes in one container's probes and hooks.

use super::experiment::{Experiment, Pace};
use super::findings::{Evidence, Finding};
use super::reactions::hang_at;
use super::tester::Tester;
use super::{Figure, Figures};
use crate::kernel::Time;
use crate::spec::{Container, Port, Role, Service};

/// A pause shorter than this is one that any process has now and then.
const ORDINARY_PAUSE: Time = Time::secs(5);
/// What the kubelet gives a process after SIGTERM, whatever preStop took.
const LEAST_GRACE: Time = Time::secs(2);

fn hanging(tester: &Tester<'_>) -> Experiment {
    let mut experiment = tester.experiment(Pace::ideal());
    experiment.app_mut(tester.index).base.faults = Some(vec![hang_at(tester.settled(), None)]);
    experiment
}

/// A named port that the container lacks, and a number that it does not declare.
pub fn of_ports(tester: &mut Tester<'_>, services: &[&Service]) -> Vec<Finding> {
    let pod = &tester.workload.pod;
    let container = &pod.containers[tester.index];
    let mut declared: Vec<u16> = container.tcp_ports().collect();
    declared.sort_unstable();
    declared.dedup();
    let mut findings = Vec::new();
    let mut untold = pod.stray_ports(container, services);
    for (kind, probe) in container.probes() {
        match probe.handler.port() {
            Some(port @ Port::Name(name)) if container.resolve(port).is_none() => {
                let evidence = Evidence::NeverRuns {
                    probe: kind,
                    port: name.clone(),
                    period: probe.period_seconds,
                };
                findings.push(Finding::new(evidence, &probe.origin, hanging(tester)));
            }
            Some(&Port::Number(port)) if untold.contains(&port) && !probe.handler.has_host() => {
                let mut experiment = tester.experiment(Pace::ideal());
                experiment.app_mut(tester.index).base.listen = Some(declared.clone());
                let evidence = Evidence::PortUndeclared {
                    probe: kind,
                    port,
                    declared: declared.clone(),
                    killed_at: tester.observe(&experiment, Time::ZERO, |seen| seen.killing),
                };
                findings.push(Finding {
                    is_note: container.is_configured,
                    ..Finding::new(evidence, &probe.origin, experiment)
                });
                untold.retain(|&other| other != port);
            }
            _ => {}
        }
    }
    findings
}

/// Its replay is the manifest as it stands, which the other experiments give a container that starts.
pub fn memory_limit(tester: &Tester<'_>) -> Vec<Finding> {
    let containers = tester.workload.pod.containers.iter().enumerate();
    // An init container is not checked by itself, so the first regular one speaks for it.
    let is_ours = |index: usize, container: &Container| match container.role {
        Role::Init => tester.index == tester.workload.pod.init_count(),
        _ => index == tester.index,
    };
    let findings = containers
        .filter(|(index, container)| is_ours(*index, container))
        .filter_map(|(_, container)| {
            let origin = container.useless_memory_limit.as_ref()?;
            let evidence = Evidence::MemoryLimit {
                limit: origin.text().to_owned(),
            };
            let experiment = Experiment {
                apps: Vec::new(),
                ..tester.experiment(Pace::ideal())
            };
            Some(Finding::new(evidence, origin, experiment))
        });
    findings.collect()
}

/// Only where it is so at every phase: with like timing either may come first, and many sound
/// manifests have that.
pub fn kills_first(tester: &Tester<'_>, figures: &Figures) -> Option<Finding> {
    let probe = tester.container.liveness_probe.as_ref()?;
    let liveness = figures.span(Figure::LongestStall)?;
    let readiness = figures.readiness_stall?;
    if liveness.max > readiness.min {
        return None;
    }
    let evidence = Evidence::KillsFirst {
        liveness,
        readiness,
    };
    Some(Finding::new(evidence, &probe.origin, hanging(tester)))
}

pub fn single_failure(tester: &Tester<'_>, figures: &Figures) -> Option<Finding> {
    let probe = tester.container.liveness_probe.as_ref()?;
    let stall = figures.get(Figure::LongestStall).ok()?;
    if probe.failure_threshold > 1 || stall.span.min >= ORDINARY_PAUSE {
        return None;
    }
    let evidence = Evidence::SingleFailure {
        stall: stall.span.min.next_on(Time::ZERO, Time::SECOND),
    };
    Some(Finding::new(
        evidence,
        &probe.origin,
        stall.witnesses.min.clone(),
    ))
}

pub fn uses_grace(tester: &Tester<'_>, figures: &Figures) -> Option<Finding> {
    let hook = tester.container.pre_stop.as_ref()?;
    let sleep = hook.handler.sleeps_at_least()?;
    let kill = figures.get(Figure::DeleteToKill).ok()?;
    let left = kill.span.min - figures.span(Figure::DeleteToTerm)?.min;
    if sleep == Time::ZERO || left > LEAST_GRACE {
        return None;
    }
    let grace = tester.workload.pod.termination_grace_period_seconds;
    let evidence = Evidence::UsesGrace { sleep, grace, left };
    Some(Finding::new(
        evidence,
        &hook.origin,
        kill.witnesses.min.clone(),
    ))
}
