//! Scenarios that protect the way from a Service to the app.

use serde_json::json;

use super::guarded::Guarded;
use super::{Guard, text, whole_minutes_up};
use crate::check::Figure;
use crate::check::disturbance::{PROXY_LAG, REQUESTS_A_SECOND};
use crate::check::ports::open_ports;
use crate::kernel::Time;

/// A Service takes traffic on one port at a time, so each further port has a scenario of its own.
pub fn ports(guarded: &Guarded<'_>) -> Vec<Guard> {
    let most = guarded
        .services
        .iter()
        .map(|service| service.ports.len())
        .max();
    let each = (0..most.unwrap_or(0).max(1)).map(|place| ports_at(guarded, place));
    each.filter(|guard| !guard.expect.is_empty()).collect()
}

fn ports_at(guarded: &Guarded<'_>, place: usize) -> Guard {
    let topic = if place == 0 {
        "ports".to_owned()
    } else {
        format!("ports-{}", place + 1)
    };
    let description = format!(
        "The probes and Services of {} ask the ports that its app listens on.",
        guarded.workload.id
    );
    let mut guard = guarded.guard_of_one_pod(&topic, description);
    let mut end = guarded.settled + PROXY_LAG;
    for container in &guarded.containers {
        let open = open_ports(&guarded.workload.pod, container.index, guarded.services);
        if !open.is_empty() {
            guard.keys["apps"][&container.target]["listen"] = json!(open);
        }
        // A probe of a closed port takes as long to give up as one of a slow start.
        let kills_by = container.figure(Figure::HangToRestart);
        end = end.max(guarded.settled + kills_by.map_or(Time::ZERO, |restart| restart.max));
    }
    let end = whole_minutes_up(end);
    for container in &guarded.containers {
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
                guarded.claim(("at", text(end)), container, ("restarts", json!(0)), harm);
            claim["ready"] = json!(true);
            guard.expect.push(claim);
        }
    }
    let traits = guarded.scenario.settings.version.traits();
    for service in guarded.services {
        // A port that is not this pod's may be that of another workload behind the Service.
        if let Some(port) = service
            .ports
            .get(place)
            .filter(|port| port.resolves(&guarded.workload.pod, traits))
        {
            let name = guarded.name_of(&service.id);
            guard.keys["traffic"][&name] = json!({"rate": REQUESTS_A_SECOND, "port": port.port, "from": text(guarded.settled)});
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
