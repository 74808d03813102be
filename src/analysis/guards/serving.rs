//! Scenarios that protect the way from a Service to the app: its ports, and a rollout.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::probes::start_of;
use super::subject::{Measured, Subject};
use super::{Guard, Load, runs, span, text, whole_minutes_up};
use crate::analysis::check::Figure;
use crate::analysis::outcome::Outcome;
use crate::cluster::simulate;
use crate::kernel::Time;
use crate::spec::{Controller, Port, Role, Scenario, Service};
use crate::trace::Summary;

// What the scenarios assume. They stand in the files, where a team can put its own.
const REQUESTS_A_SECOND: u64 = 100;
const PROXY_LAG: Time = Time::secs(2);
const STARTUP: Time = Time::secs(10);
const UNKNOWN_HOOK: Time = Time::secs(5);
const NODES_OF_A_DAEMON_SET: u32 = 3;

const ROLLOUT_BEGINS: Time = Time::secs(10);
/// A rollout is measured in a run this long, and then given twice what it took.
const LONGEST_ROLLOUT: Time = Time::secs(86_400);
/// For a number of failed requests that depends on the lags: a tenth more than the most seen.
const MARGIN_DIVISOR: u64 = 10;

/// The ports that the container declares, and those that it is asked on and no other declares.
fn open_ports(subject: &Subject<'_>, container: &Measured<'_>) -> BTreeSet<u16> {
    let pod = &subject.workload.pod;
    let is_undeclared = |number: &u16| {
        pod.containers
            .iter()
            .flat_map(|each| &each.ports)
            .all(|port| port.container_port != *number)
    };
    let mut asked: Vec<&Port> = container
        .spec
        .probes()
        .filter_map(|(_, probe)| probe.handler.port())
        .collect();
    if container.spec.name == pod.containers[pod.init_count()].name {
        asked.extend(
            subject
                .services
                .iter()
                .flat_map(|service| &service.ports)
                .map(|port| &port.target),
        );
    }
    let asked = asked
        .into_iter()
        .filter_map(|port| container.spec.resolve(port));
    let declared = container.spec.ports.iter().map(|port| port.container_port);
    declared.chain(asked.filter(is_undeclared)).collect()
}

/// A Service takes traffic on one port at a time, so each further port has a scenario of its own.
pub fn ports(subject: &Subject<'_>) -> Vec<Guard> {
    let most = subject
        .services
        .iter()
        .map(|service| service.ports.len())
        .max();
    let each = (0..most.unwrap_or(0).max(1)).map(|place| ports_at(subject, place));
    each.filter(|guard| !guard.expect.is_empty()).collect()
}

fn ports_at(subject: &Subject<'_>, place: usize) -> Guard {
    let topic = if place == 0 {
        "ports".to_owned()
    } else {
        format!("ports-{}", place + 1)
    };
    let description = format!(
        "The probes and Services of {} ask the ports that its app listens on.",
        subject.workload.id
    );
    let mut guard = subject.guard_of_one_pod(&topic, description);
    let mut end = subject.settled + PROXY_LAG;
    for container in &subject.containers {
        let open = open_ports(subject, container);
        if !open.is_empty() {
            guard.keys["apps"][container.target]["listen"] = json!(open);
        }
        // A probe of a closed port takes as long to give up as one of a slow start.
        let kills_by = container.figure(Figure::HangToRestart);
        end = end.max(subject.settled + kills_by.map_or(Time::ZERO, |restart| restart.max));
    }
    let end = whole_minutes_up(end);
    for container in &subject.containers {
        let has_port = container
            .spec
            .probes()
            .any(|(_, probe)| probe.handler.port().is_some());
        if place == 0 && has_port {
            let harm = format!(
                "A probe of {} asks a port that the app does not listen on, so it is killed or never Ready.",
                container.spec.name
            );
            let mut claim =
                subject.claim(("at", text(end)), container, ("restarts", json!(0)), harm);
            claim["ready"] = json!(true);
            guard.expect.push(claim);
        }
    }
    let traits = subject.scenario.settings.version.traits();
    for service in subject.services {
        // A port that is not this pod's may be that of another workload behind the Service.
        if let Some(port) = service
            .ports
            .get(place)
            .filter(|port| port.resolves(&subject.workload.pod, traits))
        {
            let name = subject.name_of(&service.id);
            guard.keys["traffic"][&name] = json!({"rate": REQUESTS_A_SECOND, "port": port.port, "from": text(subject.settled)});
            let harm = format!(
                "Requests to port {} of {} fail: its targetPort or its selector does not lead to the app.",
                port.port, service.id
            );
            guard
                .expect
                .push(json!({"harm": harm, "service": name, "failedRequests": 0}));
        }
    }
    guard.keys["duration"] = text(end);
    guard
}

/// Whether a new template replaces all of its pods by itself.
fn rolls_out(controller: Controller) -> bool {
    matches!(
        controller,
        Controller::Deployment { .. }
            | Controller::StatefulSet {
                partition: Some(0),
                ..
            }
            | Controller::DaemonSet {
                rolling_update: Some(_)
            }
    )
}

pub fn rollout(subject: &Subject<'_>, load: Load<'_>) -> Option<Guard> {
    let workload = subject.workload;
    if !rolls_out(workload.controller) {
        return None;
    }
    let traits = subject.scenario.settings.version.traits();
    let is_served = |service: &&Service| {
        service
            .port(None)
            .is_some_and(|port| port.resolves(&workload.pod, traits))
    };
    let services: Vec<&Service> = subject.services.iter().copied().filter(is_served).collect();
    let mut guard = rollout_under_traffic(subject, &services);
    let Some(worst) = Worst::of(subject, &services, &load(&guard)?) else {
        guard.expect.push(ends(subject, LONGEST_ROLLOUT));
        return Some(guard);
    };
    let end = whole_minutes_up(ROLLOUT_BEGINS + worst.takes * 2);
    guard.keys["duration"] = text(end);
    if worst.fewest_ready > 0 {
        let harm = format!(
            "A rollout loses capacity: fewer than {} of its pods are Ready at some moment.",
            worst.fewest_ready
        );
        guard.expect.push(json!({"harm": harm, "during": span(ROLLOUT_BEGINS, end), &workload.id.kind: workload.id.name, "readyReplicas": format!("{}..", worst.fewest_ready)}));
    }
    for (service, failed) in services.iter().zip(worst.failed_requests) {
        let most = failed + failed.div_ceil(MARGIN_DIVISOR);
        let (harm, allowed) = match most {
            0 => (
                format!(
                    "A rollout drops requests to {}, where it dropped none.",
                    service.id
                ),
                json!(0),
            ),
            _ => (
                format!(
                    "A rollout drops more requests to {} than it did.",
                    service.id
                ),
                json!(format!("0..{most}")),
            ),
        };
        guard.expect.push(json!({"harm": harm, "service": subject.name_of(&service.id), "failedRequests": allowed}));
    }
    guard.expect.push(ends(subject, end));
    Some(guard)
}

fn ends(subject: &Subject<'_>, by: Time) -> Value {
    let id = &subject.workload.id;
    let pods = format!("{}..", subject.workload.size(NODES_OF_A_DAEMON_SET));
    json!({"harm": format!("A rollout has not ended by {by}."), &id.kind: id.name, "updatedReplicas": pods, "availableReplicas": pods})
}

fn rollout_under_traffic(subject: &Subject<'_>, services: &[&Service]) -> Guard {
    let workload = subject.workload;
    let description = format!(
        "A rollout of {} keeps its capacity, and fails no more requests than it does today.",
        workload.id
    );
    let mut guard = subject.guard("rollout", description);
    guard.keys["warm"] = json!(true);
    if !workload.has_replicas() {
        guard.keys["nodes"] = json!(NODES_OF_A_DAEMON_SET);
    }
    for container in &subject.containers {
        if container.spec.role == Role::Regular {
            guard.keys["apps"][container.target]["startup"] = text(start_of(STARTUP, container));
        }
        if container
            .spec
            .pre_stop
            .as_ref()
            .is_some_and(|hook| hook.handler.sleeps().is_none())
        {
            guard.keys["apps"][container.target]["preStop"] = json!({"takes": text(UNKNOWN_HOOK)});
        }
    }
    for service in services {
        guard.keys["traffic"][subject.name_of(&service.id)] =
            json!({"rate": REQUESTS_A_SECOND, "proxyLag": text(PROXY_LAG)});
    }
    guard.keys["actions"] =
        json!([{"at": text(ROLLOUT_BEGINS), "restart": subject.name_of(&workload.id)}]);
    guard.keys["duration"] = text(LONGEST_ROLLOUT);
    guard
}

/// The worst that a rollout does over all of its runs.
struct Worst {
    takes: Time,
    fewest_ready: u32,
    /// For each Service.
    failed_requests: Vec<u64>,
}

impl Worst {
    /// `None` if in some run it does not end.
    fn of(subject: &Subject<'_>, services: &[&Service], scenario: &Scenario) -> Option<Worst> {
        let mut worst = Worst {
            takes: Time::ZERO,
            fewest_ready: u32::MAX,
            failed_requests: vec![0; services.len()],
        };
        for run in runs(scenario) {
            let mut summary = Summary::new(&run.workloads);
            simulate(&run, &mut summary).ok()?;
            let outcome = Outcome::of(summary, run.duration);
            let owner = outcome.owners.get(&subject.workload.id)?;
            worst.takes = worst.takes.max(owner.last_rollout?.took()?);
            worst.fewest_ready = worst.fewest_ready.min(owner.fewest_ready?);
            for (service, most) in services.iter().zip(&mut worst.failed_requests) {
                *most = outcome
                    .services
                    .get(&service.id)?
                    .failed_requests
                    .max(*most);
            }
        }
        Some(worst)
    }
}
