//! Scenarios that protect a workload through the replacement of its pods: a rollout, and an
//! upgrade of the nodes.

use super::guarded::Guarded;
use super::probes::start_of;
use super::serving::{PROXY_LAG, REQUESTS_A_SECOND};
use super::{Guard, Load, runs, span, text, whole_minutes_up};
use crate::analysis::outcome::Outcome;
use crate::cluster::simulate;
use crate::kernel::Id;
use crate::kernel::Time;
use crate::spec::NodeId;
use crate::spec::{Controller, Role, Scenario, Service, limits};
use crate::trace::Summary;
use serde_json::{Value, json};

// What the scenarios assume. They stand in the files, where a team can put its own.
const STARTUP: Time = Time::secs(10);
const UNKNOWN_HOOK: Time = Time::secs(5);
const NODES: u32 = 3;

const BEGINS: Time = Time::secs(10);
/// It is measured in a run this long, and then given twice what it took.
const LONGEST: Time = Time::secs(86_400);
/// For a number of failed requests that depends on the lags: a tenth more than the most seen.
const MARGIN_DIVISOR: u64 = 10;

/// What replaces the pods.
#[derive(Clone, Copy, PartialEq)]
pub enum Replacement {
    Rollout,
    /// A drain of every node in turn.
    Drain,
}

impl Replacement {
    /// As the subject of a sentence.
    fn title(self) -> &'static str {
        match self {
            Replacement::Rollout => "A rollout",
            Replacement::Drain => "An upgrade of the nodes",
        }
    }
}

/// Enough for the pods to keep apart while one node is drained.
fn nodes(guarded: &Guarded<'_>) -> u32 {
    NODES.max(guarded.scenario.nodes + 1).min(limits::NODES)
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

pub fn guard(guarded: &Guarded<'_>, replacement: Replacement, load: Load<'_>) -> Option<Guard> {
    let workload = guarded.workload;
    let applies = match replacement {
        Replacement::Rollout => rolls_out(workload.controller),
        Replacement::Drain => workload.has_replicas() && !guarded.around.budgets.is_empty(),
    };
    let title = replacement.title();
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
    let mut guard = under_traffic(guarded, replacement, &services);
    let Some(worst) = Worst::of(guarded, replacement, &services, &load(&guard)?) else {
        guard.expect.push(ends(guarded, replacement, LONGEST));
        return Some(guard);
    };
    let end = whole_minutes_up(BEGINS + worst.takes * 2);
    guard.keys["duration"] = text(end);
    if worst.fewest_ready > 0 {
        let harm = format!(
            "{title} loses capacity: fewer than {} of its pods are Ready at some moment.",
            worst.fewest_ready
        );
        guard.expect.push(json!({"harm": harm, "during": span(BEGINS, end), &workload.id.kind: workload.id.name, "readyReplicas": format!("{}..", worst.fewest_ready)}));
    }
    for (service, failed) in services.iter().zip(worst.failed_requests) {
        let most = failed + failed.div_ceil(MARGIN_DIVISOR);
        let (harm, allowed) = match most {
            0 => (
                format!(
                    "{title} drops requests to {}, where it dropped none.",
                    service.id
                ),
                json!(0),
            ),
            _ => (
                format!("{title} drops more requests to {} than it did.", service.id),
                json!(format!("0..{most}")),
            ),
        };
        guard.expect.push(json!({"harm": harm, "service": guarded.name_of(&service.id), "failedRequests": allowed}));
    }
    guard.expect.push(ends(guarded, replacement, end));
    Some(guard)
}

fn ends(guarded: &Guarded<'_>, replacement: Replacement, by: Time) -> Value {
    if replacement == Replacement::Drain {
        let harm =
            format!("An upgrade of the nodes has not ended by {by}: a budget holds up a drain.");
        return json!({"harm": harm, "node": NodeId::new(nodes(guarded) as usize - 1).name(), "drained": true});
    }
    let id = &guarded.workload.id;
    let pods = format!("{}..", guarded.workload.size(nodes(guarded)));
    json!({"harm": format!("A rollout has not ended by {by}."), &id.kind: id.name, "updatedReplicas": pods, "availableReplicas": pods})
}

fn under_traffic(guarded: &Guarded<'_>, replacement: Replacement, services: &[&Service]) -> Guard {
    let workload = guarded.workload;
    let mut guard = match replacement {
    Replacement::Rollout => guarded.guard("rollout", format!("A rollout of {} keeps its capacity, and fails no more requests than it does today.", workload.id)),
    Replacement::Drain => guarded.guard("drain", format!("An upgrade of the nodes ends, and {} keeps its capacity and fails no more requests than it does today.", workload.id)),
};
    guard.keys["warm"] = json!(true);
    if !workload.has_replicas() || replacement == Replacement::Drain {
        guard.keys["nodes"] = json!(nodes(guarded));
    }
    for container in &guarded.containers {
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
        guard.keys["traffic"][guarded.name_of(&service.id)] =
            json!({"rate": REQUESTS_A_SECOND, "proxyLag": text(PROXY_LAG)});
    }
    guard.keys["actions"] = match replacement {
        Replacement::Rollout => {
            json!([{"at": text(BEGINS), "restart": guarded.name_of(&workload.id)}])
        }
        Replacement::Drain => json!([{"at": text(BEGINS), "drain": "all"}]),
    };
    if replacement == Replacement::Drain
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
    guard.keys["duration"] = text(LONGEST);
    guard
}

/// The worst that it does over all of its runs.
struct Worst {
    takes: Time,
    fewest_ready: u32,
    /// For each Service.
    failed_requests: Vec<u64>,
}

impl Worst {
    /// `None` if in some run it does not end.
    fn of(
        guarded: &Guarded<'_>,
        replacement: Replacement,
        services: &[&Service],
        scenario: &Scenario,
    ) -> Option<Worst> {
        let mut worst = Worst {
            takes: Time::ZERO,
            fewest_ready: u32::MAX,
            failed_requests: vec![0; services.len()],
        };
        for run in runs(scenario) {
            let mut summary = Summary::new(&run.workloads);
            simulate(&run, &mut summary).ok()?;
            let drained_at = summary
                .disruptions
                .drains()
                .last()
                .and_then(|(_, drain)| drain.finished);
            let outcome = Outcome::of(summary, run.duration);
            let owner = outcome.owners.get(&guarded.workload.id)?;
            worst.takes = worst.takes.max(match replacement {
                Replacement::Rollout => owner.last_rollout?.took()?,
                Replacement::Drain => drained_at? - BEGINS,
            });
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
