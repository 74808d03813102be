//! The few lines that end a run.

use super::get::job_status;
use super::prose::latency;
use super::table::hanging;
use crate::kernel::Time;
use crate::spec::{
    ConditionStatus, ConditionType, Controller, Reason, SPARE_REQUESTS, about, plural, printable,
};
use crate::trace::Rollout;
use crate::trace::{CronStatus, Header, LoadTally, Loss, OwnerTally, ServiceTally, Summary};

pub fn why_lost(loss: Loss) -> &'static str {
    match loss {
        Loss::Starting => "sent to a pod that was still starting",
        Loss::Failing => "refused or answered with an error",
        Loss::Hung => "sent to a pod that was hung",
        Loss::Stopped => "sent to a pod that had already stopped",
        Loss::Unreachable => "sent to a pod on a lost node",
        Loss::TimedOut => "got no answer within the client's timeout",
        Loss::QueueFull => "found a pod's queue full",
        Loss::NoEndpoint => "had no endpoint to go to",
    }
}

fn why_unfinished(owner: &OwnerTally) -> &'static str {
    let mut conditions = owner
        .status
        .iter()
        .flat_map(|status| status.conditions.iter());
    if conditions.any(|condition| condition.reason == Some(Reason::DeploymentPaused)) {
        return ": it is paused";
    }
    match owner.controller {
        Some(
            Controller::StatefulSet {
                partition: None, ..
            }
            | Controller::DaemonSet {
                rolling_update: None,
            },
        ) => ": its update strategy is OnDelete, so only a pod that is deleted is replaced",
        _ => "",
    }
}

fn cron_job_line(cron: &CronStatus, most_active: u32) -> String {
    let mut line = format!(
        "{} started, of which {} succeeded and {} failed",
        plural(cron.started, "Job"),
        cron.succeeded,
        cron.failed
    );
    if most_active > 1 {
        line += &format!("; up to {most_active} ran at once");
    }
    if cron.missed > 0 {
        line += &format!(
            "; it made no Job at {}",
            plural(cron.missed, "scheduled time")
        );
    }
    line
}

fn owner_line(owner: &OwnerTally) -> String {
    let rows = owner
        .rows
        .iter()
        .map(|((status, ready), &pods)| match owner.status {
            Some(_) => format!("{pods} x {ready} {status}"),
            None => format!("{ready} {status}"),
        });
    let rows: Vec<String> = rows.collect();
    let mut parts = vec![
        if rows.is_empty() {
            "no pods".to_owned()
        } else {
            rows.join(", ")
        },
        plural(owner.restarts, "restart"),
    ];
    parts.extend((owner.probe_kills > 0).then(|| plural(owner.probe_kills, "probe kill")));
    parts.extend((owner.oom_kills > 0).then(|| plural(owner.oom_kills, "OOM kill")));
    let finished = owner
        .finished_at
        .map(|at| format!(" at {}", at.rounded()))
        .unwrap_or_default();
    match &owner.status {
        Some(status) if let Some(cron) = &status.cron => {
            parts.push(cron_job_line(cron, owner.most_active))
        }
        Some(status) if owner.is_job => {
            parts.push(format!(
                "{}{finished}, with {} succeeded and {} failed",
                job_status(status),
                status.counts.succeeded,
                status.counts.failed
            ));
        }
        _ => {
            parts.push(owner.ready_at.map_or("never Ready".to_owned(), |at| {
                format!("Ready at {}", at.rounded())
            }));
            parts.extend(owner.finished_at.map(|_| format!("finished{finished}")));
        }
    }
    let timed_out = owner
        .status
        .as_ref()
        .and_then(|status| status.conditions.get(&ConditionType::Progressing))
        .is_some_and(|progressing| progressing.status == ConditionStatus::False);
    parts.extend(
        owner
            .rollouts
            .last()
            .map(|&Rollout { began, ended }| match ended {
                Some(end) => format!("the rollout took {}", (end - began).rounded()),
                None => format!(
                    "the rollout that began at {} has not finished{}",
                    began.rounded(),
                    why_unfinished(owner)
                ),
            }),
    );
    parts.extend(timed_out.then(|| "ProgressDeadlineExceeded".to_owned()));
    parts.join("; ")
}

fn service_lines(name: &str, service: &ServiceTally, end: Time) -> Vec<String> {
    let mut line = match service.first_ready {
        Some(_) => {
            let (fewest, none) = (
                service.fewest.unwrap_or(service.ready),
                service.with_none.rounded(),
            );
            format!(
                "{name}: {}; fewest {fewest}; {none} with none",
                plural(service.ready, "ready endpoint")
            )
        }
        None => format!("{name}: never a ready endpoint"),
    };
    let Some(requests) = &service.requests else {
        return vec![line];
    };
    let (sent, lost) = requests.by(end);
    line += &format!("; {} of {sent} requests failed", requests.failed_by(end));
    let reasons = lost.iter().map(|it| {
        format!(
            "  {} {}, between {} and {}",
            it.requests,
            why_lost(it.loss),
            it.first.rounded(),
            it.last.rounded()
        )
    });
    let load = service.load.iter().flat_map(load_lines);
    std::iter::once(line).chain(reasons).chain(load).collect()
}

fn load_lines(load: &LoadTally) -> Vec<String> {
    let mut line = format!("  at most {} attempts a second", about(load.most_attempts));
    if let Some(capacity) = load.most_capacity {
        line += &format!(", and capacity for at most {}", about(capacity));
    }
    if load.over_capacity > Time::ZERO {
        line += &format!("; over capacity for {}", load.over_capacity.rounded());
    }
    if load.longest_latency > Time::ZERO {
        line += &format!("; latency up to {}", latency(load.longest_latency));
    }
    let timeout = latency(load.shortest_timeout.unwrap_or_default());
    let doubt = if load.is_ruled_by_chance() {
        format!(
            "the model cannot tell how this goes: a pod serves at most {SPARE_REQUESTS} requests in a timeout of {timeout}, so chance decides"
        )
    } else if load.near_capacity > Time::ZERO {
        format!(
            "for {} a pod had under {SPARE_REQUESTS} requests to spare in a timeout of {timeout}, so chance may fail more than is shown",
            load.near_capacity.rounded()
        )
    } else {
        return vec![line];
    };
    vec![line, format!("  {doubt}")]
}

pub fn outcomes(summary: &Summary<'_>, end: Time) -> Vec<String> {
    let owners = summary
        .owners
        .iter()
        .map(|owner| format!("{}: {}", owner.id.qualified(), owner_line(owner)));
    let services = summary
        .services
        .iter()
        .flat_map(|(service, tally)| service_lines(&service.id().qualified(), tally, end));
    let refusals = summary
        .refused
        .iter()
        .map(|(at, action)| format!("at {at}, {action}"));
    let autoscalers = summary
        .autoscalers
        .iter()
        .map(|(id, tally)| format!("{}: {}", id.qualified(), super::autoscaler::summary(tally)));
    owners
        .chain(services)
        .chain(autoscalers)
        .chain(super::drains::summary(&summary.disruptions))
        .chain(refusals)
        .collect()
}

/// What a simulation has assumed, or how kubectl's output was read.
pub fn assumed(header: &Header) -> String {
    if let Some(observed) = header.observed.as_ref().filter(|observed| observed.is_text) {
        return observed
            .notes
            .iter()
            .map(|note| hanging("", note))
            .collect();
    }
    let lines = header
        .assumptions
        .iter()
        .map(|assumption| format!("  {}\n", printable(&assumption.to_string())));
    header
        .assumptions
        .first()
        .map(|_| "Assumed:\n".to_owned())
        .into_iter()
        .chain(lines)
        .collect()
}

pub fn summary(summary: &Summary<'_>, header: &Header, end: Time) -> String {
    let lines: String = outcomes(summary, end)
        .iter()
        .map(|line| format!("  {}\n", printable(line)))
        .collect();
    format!(
        "After {} ({}):\n{lines}{}",
        end.rounded(),
        header.provenance(),
        assumed(header)
    )
}
