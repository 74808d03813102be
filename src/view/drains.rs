//! Drains, budgets and nodes in words.

use std::collections::BTreeMap;

use crate::kernel::Time;
use crate::spec::{BUDGET, ConditionType, DEFAULT_NAMESPACE, ObjectId, Reason, plural};
use crate::trace::{BudgetStatus, ClusterState, Disruptions, Drain, NodeChange, NodeStep};

/// With more finished drains than this, the summary gives their range.
const MOST_LISTED: usize = 20;
const MOST_PODS_NAMED: usize = 3;

/// What kubectl prints of a step, or its like for one that kubectl does not see.
pub fn step(change: &NodeChange) -> String {
    let NodeChange {
        node, pod, message, ..
    } = change;
    let (namespace, name) = pod.split_once('/').unwrap_or((DEFAULT_NAMESPACE, pod));
    match change.what {
        NodeStep::Cordoned | NodeStep::Uncordoned | NodeStep::Drained => {
            format!("node/{node} {}", change.what)
        }
        NodeStep::Draining => format!("the drain of node/{node} begins"),
        NodeStep::Evicting => format!("evicting pod {namespace}/{name}"),
        NodeStep::Refused => {
            let retry = if change.budget.is_empty() {
                ""
            } else {
                " (will retry after 5s)"
            };
            format!("error when evicting pods/\"{name}\" -n \"{namespace}\"{retry}: {message}")
        }
        NodeStep::Evicted => format!("pod/{name} evicted"),
        NodeStep::DrainFailed => format!("unable to drain node \"{node}\" due to error: {message}"),
        NodeStep::Down => format!("node/{node} stops reporting"),
        NodeStep::KubeletStopped => format!("the kubelet of node/{node} stops"),
        NodeStep::Rebooting => format!("node/{node} goes down with all its processes"),
        NodeStep::NotReady => format!("node/{node} is NotReady"),
        NodeStep::Up => format!("the kubelet of node/{node} is back"),
        NodeStep::Joined => format!("the spare node/{node} joins"),
        NodeStep::Removed => format!("the spare node/{node} is removed"),
    }
}

/// A budget's numbers.
pub fn standing(budget: &BudgetStatus) -> String {
    format!(
        "{} allowed; {} healthy, {} needed, {} expected",
        plural(budget.disruptions_allowed, "disruption"),
        budget.current_healthy,
        budget.desired_healthy,
        budget.expected_pods
    )
}

/// Why a budget allows no eviction, as a clause that follows its name.
fn why_refusing(budget: &BudgetStatus) -> String {
    let demand = match (&budget.min_available, &budget.max_unavailable) {
        (Some(least), _) => format!("minAvailable: {least}"),
        (_, Some(most)) => format!("maxUnavailable: {most}"),
        _ => {
            return "has neither minAvailable nor maxUnavailable, and so allows no eviction"
                .to_owned();
        }
    };
    let reason = budget
        .conditions
        .get(&ConditionType::DisruptionAllowed)
        .and_then(|allowed| allowed.reason.as_ref());
    let needs = format!(
        "needs {} and has {}",
        plural(budget.desired_healthy, "healthy pod"),
        budget.current_healthy
    );
    let unhealthy = budget.expected_pods.saturating_sub(budget.current_healthy);
    if reason == Some(&Reason::SyncFailed) || budget.expected_pods == 0 {
        format!("has {demand}, which takes a count of replicas, and its pods' owner has none")
    } else if budget.disruptions_allowed > 0 {
        "refused it at the last try, and would allow it now".to_owned()
    } else if budget.desired_healthy >= budget.expected_pods {
        format!("{needs}; with {demand} it has none to spare even when every pod is healthy")
    } else {
        let are = if unhealthy == 1 { "is" } else { "are" };
        format!(
            "{needs}; of its {} pods, {unhealthy} {are} not Ready",
            budget.expected_pods
        )
    }
}

/// What an unfinished drain is waiting for, a clause for each budget.
pub fn holdups(drain: &Drain, budgets: &BTreeMap<ObjectId, BudgetStatus>) -> Vec<String> {
    let mut by_budget: BTreeMap<Option<&str>, Vec<&str>> = BTreeMap::new();
    for (pod, budget) in &drain.waits_for {
        by_budget.entry(budget.as_deref()).or_default().push(pod);
    }
    let clause = |(budget, pods): (Option<&str>, Vec<&str>)| {
        let mut named = pods
            .iter()
            .take(MOST_PODS_NAMED)
            .map(|pod| format!("pod/{pod}"))
            .collect::<Vec<_>>()
            .join(", ");
        if pods.len() > MOST_PODS_NAMED {
            named += &format!(" and {} more", pods.len() - MOST_PODS_NAMED);
        }
        match budget {
            None => format!("{named}: evicted, and not yet gone"),
            Some("") => format!("{named}: selected by more than one budget"),
            Some(budget) => {
                let (namespace, name) = budget
                    .split_once('/')
                    .unwrap_or((DEFAULT_NAMESPACE, budget));
                let why = budgets
                    .get(&ObjectId::new(BUDGET, namespace, name))
                    .map_or("refuses".to_owned(), why_refusing);
                format!("{named}: the budget {budget} {why}")
            }
        }
    };
    by_budget.into_iter().map(clause).collect()
}

/// A sentence for each thing that holds up a drain.
pub fn waits(state: &ClusterState) -> Vec<String> {
    let mut sentences = Vec::new();
    for (node, status) in &state.nodes {
        if let Some(drain) = status.drain.as_ref().filter(|drain| drain.is_under_way()) {
            let clauses = holdups(drain, &state.budgets).into_iter();
            sentences.extend(
                clauses.map(|clause| format!("{node} is being drained, and waits for {clause}.")),
            );
        }
    }
    sentences
}

/// How a drain stands, as a clause.
pub fn outcome(drain: &Drain) -> String {
    match (&drain.error, drain.finished) {
        (Some(error), _) => format!(
            "the drain that began at {} failed: {error}",
            drain.began.rounded()
        ),
        (None, Some(end)) => format!(
            "drained in {}, with {} evicted{}",
            (end - drain.began).rounded(),
            plural(drain.evicted, "pod"),
            match drain.back {
                None => String::new(),
                Some(Time::NEVER) => "; it is still away".to_owned(),
                Some(back) => format!("; back {} later", (back - end).rounded()),
            }
        ),
        (None, None) => format!(
            "the drain that began at {} has not finished",
            drain.began.rounded()
        ),
    }
}

/// The summary's lines: each drain, what holds it up, and the whole.
pub fn summary(disruptions: &Disruptions) -> Vec<String> {
    let drains = disruptions.drains();
    let finished: Vec<(Time, Time)> = drains
        .iter()
        .filter_map(|(_, drain)| Some((drain.began, drain.finished?)))
        .collect();
    let mut lines = Vec::new();
    for (node, drain) in &drains {
        if drain.finished.is_none() || finished.len() <= MOST_LISTED {
            lines.push(format!("node/{node}: {}", outcome(drain)));
        }
        if drain.is_under_way() {
            lines.extend(
                holdups(drain, &disruptions.budgets)
                    .iter()
                    .map(|clause| format!("  {clause}")),
            );
        }
    }
    if let [(began, _), _, ..] = finished[..] {
        let end = finished.iter().map(|&(_, end)| end).fold(began, Time::max);
        let each = || finished.iter().map(|&(began, end)| (end - began).rounded());
        let (least, most) = (
            each().min().unwrap_or_default(),
            each().max().unwrap_or_default(),
        );
        let all = if finished.len() == drains.len() {
            "all"
        } else {
            "the other"
        };
        lines.push(format!("{all} {} drains: {} from the first cordon to the last pod's going; each took {least} to {most}", finished.len(), (end - began).rounded()));
    }
    if drains.len() > 1 && drains.iter().any(|(_, drain)| drain.back.is_some()) {
        lines.push(match disruptions.upgrade_time() {
            Some(Time::NEVER) | None => "the upgrade has not ended".to_owned(),
            Some(took) => format!("the upgrade took {}", took.rounded()),
        });
    }
    lines
}
