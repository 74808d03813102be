//! Reading each field of `expect` from the cluster. A subject has nothing in a field that the table
//! in `spec::expect` does not give it.

use std::fmt;

use crate::kernel::{Line, Time};
use crate::spec::{Claim, Condition, Field, ObjectId, Quantity, Reason, Wanted};
use crate::trace::{AutoscalerStatus, BudgetStatus, NodeStatus, Requests, Used};
use crate::trace::{
    ClusterState, Conditions, ContainerStatus, Endpoints, ObjectStatus, Row, Run, WorkloadStatus,
};

/// What a field holds.
pub enum Reading {
    Flag(bool),
    Text(String),
    Count(u64),
    Time(Time),
    Quantity(Quantity),
    Condition(Condition),
    Nothing,
}

impl Reading {
    pub fn meets(&self, wanted: &Wanted) -> bool {
        match (self, wanted) {
            (Reading::Flag(seen), Wanted::Flag(wanted)) => seen == wanted,
            (Reading::Text(seen), Wanted::Text(wanted)) => seen == wanted,
            (Reading::Count(seen), Wanted::Count(wanted)) => wanted.contains(*seen),
            (Reading::Time(seen), Wanted::Span(wanted)) => wanted.contains(*seen),
            (Reading::Quantity(seen), Wanted::Quantity(wanted)) => wanted.contains(*seen),
            (Reading::Condition(seen), Wanted::Condition(wanted)) => {
                seen.status == wanted.status
                    && (wanted.reason.is_none() || seen.reason == wanted.reason)
            }
            _ => false,
        }
    }

    /// Whether it is an amount that falls short of the range.
    pub fn is_below(&self, wanted: &Wanted) -> bool {
        match (self, wanted) {
            (Reading::Count(seen), Wanted::Count(wanted)) => *seen < wanted.min,
            (Reading::Time(seen), Wanted::Span(wanted)) => *seen < wanted.min,
            (Reading::Quantity(seen), Wanted::Quantity(wanted)) => *seen < wanted.min,
            _ => false,
        }
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reading::Flag(flag) => flag.fmt(f),
            Reading::Text(text) => text.fmt(f),
            Reading::Count(count) => count.fmt(f),
            Reading::Time(time) => time.fmt(f),
            Reading::Quantity(amount) => amount.fmt(f),
            Reading::Condition(condition) => condition.value().fmt(f),
            Reading::Nothing => f.write_str("none"),
        }
    }
}

fn count(count: u32) -> Reading {
    Reading::Count(count.into())
}

fn exit_code(code: Option<i32>) -> Reading {
    code.map_or(Reading::Nothing, |code| count(code.unsigned_abs()))
}

fn condition(conditions: &Conditions, claim: &Claim) -> Reading {
    match &claim.wanted {
        Wanted::Condition(wanted) => conditions.get(&wanted.kind).cloned(),
        _ => None,
    }
    .map_or(Reading::Nothing, Reading::Condition)
}

/// `ready` is the READY cell where that is what the claim gives, and otherwise the Ready condition.
pub fn of_pod(row: &Row, claim: &Claim) -> Reading {
    match claim.field {
        Field::Ready if matches!(claim.wanted, Wanted::Text(_)) => {
            Reading::Text(row.ready.to_string())
        }
        Field::Ready => Reading::Flag(row.is_ready()),
        Field::Status => Reading::Text(row.status.to_string()),
        Field::Phase => Reading::Text(row.phase.to_string()),
        Field::Restarts => count(row.restarts.count),
        Field::Conditions => condition(&row.conditions, claim),
        _ => Reading::Nothing,
    }
}

pub fn of_container(status: &ContainerStatus, claim: &Claim) -> Reading {
    match claim.field {
        Field::Ready => Reading::Flag(status.ready),
        Field::Status => Reading::Text(
            status
                .reason
                .as_ref()
                .map_or("Running", Reason::as_str)
                .into(),
        ),
        Field::Restarts => count(status.restart_count),
        Field::ExitCode => {
            let last = status.last_state.as_ref().map(|last| last.exit_code);
            exit_code(status.exit_code.or(last))
        }
        _ => Reading::Nothing,
    }
}

/// `None` for a field that is not of what a pod uses. A container that is not running uses nothing.
pub fn of_usage(all: impl Iterator<Item = Used>, claim: &Claim) -> Option<Reading> {
    let sum = |of: fn(Used) -> f64| all.map(of).sum::<f64>();
    Some(match claim.field {
        Field::Cpu => Reading::Quantity(Quantity::near(sum(|used| used.cpu))),
        Field::Memory => Reading::Quantity(Quantity::near(sum(|used| used.memory).round())),
        Field::Backlog => Reading::Count(sum(|used| used.backlog).round() as u64),
        _ => return None,
    })
}

pub fn of_run(run: &Run, claim: &Claim) -> Reading {
    match claim.field {
        Field::Waited => run.waited.map_or(Reading::Nothing, Reading::Time),
        Field::Lived => run.lived().map_or(Reading::Nothing, Reading::Time),
        Field::ExitCode => exit_code(run.exit.map(|exit| exit.code)),
        _ => Reading::Nothing,
    }
}

/// Anything but a pod.
#[derive(Clone, Copy)]
pub enum Object<'a> {
    Workload(&'a WorkloadStatus),
    Service {
        endpoints: &'a Endpoints,
        requests: Option<&'a Requests>,
        latency: Option<Line>,
    },
    OfOperator(&'a ObjectStatus),
    Budget(&'a BudgetStatus),
    Autoscaler(&'a AutoscalerStatus),
    Node(&'a NodeStatus),
}

impl<'a> Object<'a> {
    pub fn find(state: &'a ClusterState, id: &ObjectId) -> Option<Object<'a>> {
        if let Some(endpoints) = state.endpoints.get(id) {
            let requests = state.requests.get(id);
            let load = state.loads.get(id);
            return Some(Object::Service {
                endpoints,
                requests,
                latency: load.map(|(since, load)| load.latency.since(*since)),
            });
        }
        if let Some(budget) = state.budgets.get(id) {
            return Some(Object::Budget(budget));
        }
        if let Some(autoscaler) = state.autoscalers.get(id) {
            return Some(Object::Autoscaler(autoscaler));
        }
        if id.kind == "node" && !state.objects.contains_key(id) {
            return Some(Object::Node(
                state.nodes.get(id).unwrap_or(NodeStatus::UNTOUCHED),
            ));
        }
        let workload = state.workloads.get(id).map(Object::Workload);
        workload.or_else(|| state.objects.get(id).map(Object::OfOperator))
    }

    /// The newest Job of the object, if that is a CronJob.
    pub fn newest_job(state: &'a ClusterState, id: &ObjectId) -> Option<Object<'a>> {
        let first =
            (id.kind == "cronjob").then(|| ObjectId::new("job", &id.namespace, &id.name))?;
        let jobs = state
            .workloads
            .range(first..)
            .take_while(|(job, _)| job.name.starts_with(&id.name));
        let own = jobs.filter_map(|(job, status)| {
            Some((job.cron_job().filter(|(owner, _)| owner == id)?.1, status))
        });
        Some(Object::Workload(own.max_by_key(|(minute, _)| *minute)?.1))
    }

    pub fn read(self, claim: &Claim, now: Time) -> Reading {
        match self {
            Object::Workload(status) => of_workload(status, claim),
            Object::Service {
                endpoints,
                requests,
                latency,
            } => match claim.field {
                Field::Latency => Reading::Time(Time::near(latency.unwrap_or_default().at(now))),
                Field::ReadyEndpoints => count(endpoints.ready),
                Field::ServingEndpoints => count(endpoints.serving),
                Field::TerminatingEndpoints => count(endpoints.terminating),
                Field::FailedRequests => {
                    Reading::Count(requests.map_or(0, |requests| requests.failed_by(now)))
                }
                _ => Reading::Nothing,
            },
            Object::Budget(budget) => match claim.field {
                Field::DisruptionsAllowed => count(budget.disruptions_allowed),
                Field::CurrentHealthy => count(budget.current_healthy),
                Field::DesiredHealthy => count(budget.desired_healthy),
                Field::ExpectedPods => count(budget.expected_pods),
                Field::Conditions => condition(&budget.conditions, claim),
                _ => Reading::Nothing,
            },
            Object::Autoscaler(autoscaler) => match claim.field {
                Field::CurrentReplicas => count(autoscaler.current_replicas),
                Field::DesiredReplicas => count(autoscaler.desired_replicas),
                Field::Utilization => autoscaler.utilization().map_or(Reading::Nothing, count),
                Field::Conditions => condition(&autoscaler.conditions, claim),
                _ => Reading::Nothing,
            },
            Object::Node(node) => match claim.field {
                Field::Drained => Reading::Flag(node.is_drained()),
                Field::Cordoned => Reading::Flag(node.is_cordoned),
                Field::Ready => Reading::Flag(!node.is_not_ready),
                Field::Status => Reading::Text(node.cell()),
                _ => Reading::Nothing,
            },
            Object::OfOperator(object) => match claim.field {
                Field::Generation => count(object.generation),
                Field::ObservedGeneration => {
                    let first = object.conditions.first();
                    count(first.map_or(0, |first| first.observed_generation))
                }
                Field::Conditions => {
                    let all = object.conditions.iter().map(|each| each.condition());
                    condition(&all.collect::<Vec<_>>().into(), claim)
                }
                _ => Reading::Nothing,
            },
        }
    }
}

fn of_workload(status: &WorkloadStatus, claim: &Claim) -> Reading {
    let counts = status.counts;
    let cron = status.cron.as_deref();
    match claim.field {
        Field::Replicas => count(counts.replicas),
        Field::ReadyReplicas => count(counts.ready_replicas),
        Field::AvailableReplicas => count(counts.available_replicas),
        Field::UpdatedReplicas => count(counts.updated_replicas),
        Field::Active => count(counts.active),
        Field::Succeeded => count(cron.map_or(counts.succeeded, |cron| cron.succeeded)),
        Field::Failed => count(cron.map_or(counts.failed, |cron| cron.failed)),
        Field::Started => count(cron.map_or(0, |cron| cron.started)),
        Field::Missed => count(cron.map_or(0, |cron| cron.missed)),
        Field::ObservedGeneration => count(counts.observed_generation),
        Field::Conditions => condition(&status.conditions, claim),
        _ => Reading::Nothing,
    }
}
