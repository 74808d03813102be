//! READY and RESTARTS, summed over the pods of a timeline.

use crate::kernel::Time;
use crate::trace::{PodLine, Steps, Timeline};

/// The sum of staircases.
pub fn sum(changes: impl Iterator<Item = (Time, i64)>) -> Steps<u64> {
    let mut changes: Vec<(Time, i64)> = changes.filter(|change| change.1 != 0).collect();
    changes.sort_unstable();
    let (mut total, mut steps) = (0, Steps::starting(Time::ZERO, 0));
    for (time, change) in changes {
        total += change;
        steps.set(time, total.max(0).unsigned_abs());
    }
    steps
}

pub fn changes<T: PartialEq>(
    steps: &Steps<T>,
    value: impl Fn(&T) -> i64,
) -> impl Iterator<Item = (Time, i64)> {
    steps.changes().iter().scan(0, move |before, (time, step)| {
        Some((*time, value(step) - std::mem::replace(before, value(step))))
    })
}

pub fn ready_pods(timeline: &Timeline) -> Steps<u64> {
    let pods = timeline.pods.iter();
    sum(pods.flat_map(|pod| changes(&pod.is_ready, |ready| (*ready).into())))
}

pub fn restarts(timeline: &Timeline) -> Steps<u64> {
    let lines = timeline.pods.iter().flat_map(|pod| &pod.containers);
    let of_runs = lines.flat_map(|line| {
        // What kubectl printed has only the latest runs, so their numbers are counted.
        let before = std::iter::once(0).chain(line.runs.iter().map(|run| run.number));
        let runs = line.runs.iter().zip(before);
        runs.map(|(run, before)| (run.started, run.number.saturating_sub(before).into()))
    });
    let wholes = timeline.pods.iter().filter(|pod| pod.containers.is_empty());
    let of_cells = wholes.flat_map(|pod| changes(&pod.restarts, |count| (*count).into()));
    sum(of_runs.chain(of_cells))
}

/// Above 0 while the readiness of some pod is not known.
pub fn unknown_readiness(timeline: &Timeline) -> Steps<u64> {
    unknown(timeline, |_, _, _| true)
}

/// The same for RESTARTS, which never falls, and so is known between two rows that agree.
pub fn unknown_restarts(timeline: &Timeline) -> Steps<u64> {
    unknown(timeline, |pod, from, to| {
        let (before, after) = (pod.restarts.at(from), pod.restarts.at(to));
        let is_seen_again = to != Time::NEVER && pod.gone != Some(to);
        match pod.containers[..] {
            [] => before != after || !is_seen_again,
            _ => from < pod.created,
        }
    })
}

fn unknown(timeline: &Timeline, matters: impl Fn(&PodLine, Time, Time) -> bool) -> Steps<u64> {
    let mut edges = Vec::new();
    for pod in &timeline.pods {
        let unseen = pod.is_unseen.spans(pod.gone.unwrap_or(Time::NEVER));
        let gaps = unseen
            .filter(|span| *span.2)
            .map(|(from, to, _)| (from, to));
        let past = pod.has_unseen_past.then_some((Time::ms(-1), pod.created));
        for (from, to) in gaps
            .chain(past)
            .filter(|&(from, to)| matters(pod, from, to))
        {
            edges.extend([(from.max(Time::ZERO), 1), (to, -1)]);
        }
    }
    sum(edges.into_iter())
}
