//! Scenarios that protect a workload through the replacement of its pods: a rollout, and an
//! upgrade of the nodes.

use serde_json::{Value, json};

use super::guarded::Guarded;
use super::{Guard, Load, SEEDS, span, text, whole_minutes_up};
use crate::check::disturbance::{
    BEGINS, Disturbance, LONGEST, REQUESTS_A_SECOND, rolls_out, runs, traffic,
};
use crate::check::experiment::{action_keys, traffic_keys};
use crate::check::{Experiment, Figure};
use crate::kernel::Time;
use crate::spec::{NodeId, Service};

/// More replicas or a preStop hook take longer, so only what is stuck should miss the end.
const TIMES_AS_LONG: i64 = 20;
const LEAST_TIME: Time = Time::secs(3600);

pub fn guard(guarded: &Guarded<'_>, disturbance: Disturbance, load: Load<'_>) -> Option<Guard> {
    let (workload, title) = (guarded.workload, disturbance.title());
    let applies = match disturbance {
        Disturbance::Rollout => rolls_out(workload),
        _ => workload.has_replicas() && !guarded.around.budgets.is_empty(),
    };
    if !applies {
        return None;
    }
    let traits = guarded.scenario.settings.version.traits();
    let is_served = |service: &&Service| {
        service
            .port(None)
            .is_some_and(|port| port.resolves(&workload.pod, traits))
    };
    let services: Vec<&Service> = guarded.services.iter().copied().filter(is_served).collect();
    let experiment = disturbance.experiment(workload, |index| {
        let measured = guarded.containers.iter().find(|it| it.index == index)?;
        Some(measured.figure(Figure::SlowestStart)?.min)
    });
    let mut guard = under_traffic(guarded, disturbance, &experiment, &services);
    let worst = disturbance.worst(&workload.id, runs(&load(&guard)?, SEEDS));
    let Some(worst) = worst.filter(|it| it.takes != Time::NEVER) else {
        guard
            .expect
            .push(ends(guarded, disturbance, &experiment, LONGEST));
        return Some(guard);
    };
    let end = whole_minutes_up(BEGINS + worst.takes * TIMES_AS_LONG).max(LEAST_TIME);
    guard.keys["duration"] = text(end);
    if let fewest @ 1.. = worst.pods.fewest {
        let harm = format!(
            "{title} loses capacity: fewer than {fewest} of its pods are Ready at some moment."
        );
        guard.expect.push(json!({"harm": harm, "during": span(BEGINS, end), &workload.id.kind: guarded.short_name(), "readyReplicas": format!("{fewest}..")}));
    }
    for service in services {
        let (harm, allowed) = match worst.services.get(&service.id)?.failed {
            0 => (
                format!(
                    "{title} drops requests to {}, where it dropped none.",
                    service.id
                ),
                json!(0),
            ),
            // How many fail where some do goes with the lags, and with the number of replicas.
            failed => (
                format!(
                    "{title} drops far more requests to {} than it did.",
                    service.id
                ),
                json!(format!("0..{}", 3 * failed + 3 * REQUESTS_A_SECOND)),
            ),
        };
        guard.expect.push(json!({"harm": harm, "service": guarded.name_of(&service.id), "failedRequests": allowed}));
    }
    guard
        .expect
        .push(ends(guarded, disturbance, &experiment, end));
    Some(guard)
}

fn ends(
    guarded: &Guarded<'_>,
    disturbance: Disturbance,
    experiment: &Experiment,
    by: Time,
) -> Value {
    if disturbance == Disturbance::Drain {
        let harm =
            format!("An upgrade of the nodes has not ended by {by}: a budget holds up a drain.");
        return json!({"harm": harm, "node": NodeId::FIRST.name(), "drained": true});
    }
    let workload = guarded.workload;
    let pods = format!(
        "{}..",
        experiment.nodes.unwrap_or(workload.settled_replicas())
    );
    json!({"harm": format!("A rollout has not ended by {by}."), &workload.id.kind: guarded.short_name(), "updatedReplicas": pods, "availableReplicas": pods})
}

fn under_traffic(
    guarded: &Guarded<'_>,
    disturbance: Disturbance,
    experiment: &Experiment,
    services: &[&Service],
) -> Guard {
    let id = &guarded.workload.id;
    let keeps = "keeps its capacity, and fails no more requests than it does today";
    let mut guard = match disturbance {
        Disturbance::Rollout => guarded.guard("rollout", format!("A rollout of {id} {keeps}.")),
        _ => guarded.guard(
            "drain",
            format!("An upgrade of the nodes ends, and {id} {keeps}."),
        ),
    };
    guard.keys["warm"] = json!(experiment.warm);
    if let Some(nodes) = experiment.nodes {
        guard.keys["nodes"] = json!(nodes);
    }
    for container in &guarded.containers {
        if let Some(app) = experiment.app(container.index) {
            guard.keys["apps"][&container.target] = json!(app);
        }
    }
    for service in services {
        guard.keys["traffic"][guarded.name_of(&service.id)] = traffic_keys(&traffic(service));
    }
    let action = experiment
        .action
        .iter()
        .map(|it| action_keys(it, &guarded.name_of(id)));
    guard.keys["actions"] = action.collect();
    if disturbance == Disturbance::Drain
        && let Value::Array(only) = &mut guard.keys["only"]
    {
        only.extend(
            guarded
                .around
                .companions
                .iter()
                .map(|other| json!(guarded.name_of(&other.id))),
        );
    }
    guard.keys["duration"] = text(experiment.duration);
    guard
}
