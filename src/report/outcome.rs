//! How the outcome of a run differs from that of its golden.

use std::collections::BTreeMap;

use crate::analysis::outcome::{Outcome, OwnerOutcome, ServiceOutcome};
use crate::kernel::Time;
use crate::spec::ObjectId;

/// Times that are nearer than this are the same outcome: another seed would move them as much.
const LAGS: Time = Time::secs(1);

/// One line for each workload or Service that fares otherwise.
pub fn changes(old: &Outcome, new: &Outcome) -> Vec<String> {
    [
        each(&old.owners, &new.owners, of_owner),
        each(&old.services, &new.services, of_service),
    ]
    .concat()
}

fn each<T>(
    old: &BTreeMap<ObjectId, T>,
    new: &BTreeMap<ObjectId, T>,
    compare: fn(&T, &T) -> Vec<String>,
) -> Vec<String> {
    let mut lines = Vec::new();
    for (id, now) in new {
        let parts = match old.get(id) {
            Some(before) => compare(before, now),
            None => vec!["it is new".to_owned()],
        };
        if !parts.is_empty() {
            lines.push(format!("{}: {}", id.qualified(), parts.join("; ")));
        }
    }
    let gone = old.keys().filter(|id| !new.contains_key(id));
    lines.extend(gone.map(|id| format!("{}: it is no longer there", id.qualified())));
    lines
}

fn count(what: &str, old: impl Into<u64>, new: impl Into<u64>) -> Option<String> {
    let (old, new) = (old.into(), new.into());
    (old != new).then(|| format!("{what} {old} to {new}"))
}

/// `happens` is followed by the time.
fn time(happens: &str, never: &str, old: Option<Time>, new: Option<Time>) -> Option<String> {
    match (old, new) {
        (Some(_), None) => Some(never.to_owned()),
        (None, Some(new)) => Some(format!(
            "{happens} {}, where it never did before",
            new.rounded()
        )),
        (Some(old), Some(new)) if old.max(new) - old.min(new) >= LAGS => Some(format!(
            "{happens} {}, not {}",
            new.rounded(),
            old.rounded()
        )),
        _ => None,
    }
}

fn of_owner(old: &OwnerOutcome, new: &OwnerOutcome) -> Vec<String> {
    let rollout = match (old.last_rollout, new.last_rollout) {
        (Some(old), Some(new)) => time(
            "the rollout ends after",
            "the rollout never ends",
            old.took(),
            new.took(),
        ),
        (Some(_), None) => Some("no rollout begins".to_owned()),
        (None, Some(_)) => Some("a rollout begins".to_owned()),
        (None, None) => None,
    };
    let parts = [
        count("restarts", old.restarts, new.restarts),
        rollout,
        time(
            "it becomes Ready at",
            "it never becomes Ready",
            old.ready_at,
            new.ready_at,
        ),
        count("ready pods at the end", old.ready, new.ready),
        time(
            "it finishes at",
            "it never finishes",
            old.finished_at,
            new.finished_at,
        ),
        count("failed pods", old.failed_pods, new.failed_pods),
    ];
    parts.into_iter().flatten().collect()
}

fn of_service(old: &ServiceOutcome, new: &ServiceOutcome) -> Vec<String> {
    let parts = [
        count("failed requests", old.failed_requests, new.failed_requests),
        count(
            "fewest ready endpoints",
            old.fewest_endpoints,
            new.fewest_endpoints,
        ),
    ];
    parts.into_iter().flatten().collect()
}
