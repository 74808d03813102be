//! What podsim takes for granted about the nodes, the scheduler and the clock.

use std::collections::BTreeSet;

use crate::kernel::Time;
use crate::spec::{
    Assumption, Change, Controller, NodeId, Placement, Scenario, WallClock, ZONE, plural,
};

const MOST_NAMED: usize = 3;

/// `has_own_nodes` is whether the scenario says which nodes there are.
pub fn list(scenario: &Scenario, has_own_nodes: bool) -> Vec<Assumption> {
    let all = [
        node_count(scenario).filter(|_| !has_own_nodes),
        upgrade(scenario),
        labels(scenario),
        domains(scenario),
        left_out(scenario),
    ];
    all.into_iter().flatten().collect()
}

/// With no `startTime`, the clock is set so that a CronJob is due at once.
pub fn assume_start_time(scenario: &mut Scenario) {
    let mut cron_jobs = scenario
        .workloads
        .iter()
        .filter_map(|workload| workload.cron.as_ref())
        .peekable();
    if cron_jobs.peek().is_some() {
        scenario.start_time = WallClock::just_before(cron_jobs);
        let start = scenario.start_time.at(Time::ZERO);
        let text = format!(
            "the clock: it begins at {start}, and each CronJob runs when its schedule says"
        );
        scenario
            .assumptions
            .extend(assumed(text, format!("--with startTime={start}")));
    }
}

pub fn assumed(text: String, flag: String) -> Option<Assumption> {
    Some(Assumption {
        text,
        flag,
        ..Assumption::default()
    })
}

/// The first few, and how many more there are. `None` if there is none.
pub fn some_of(all: BTreeSet<impl AsRef<str>>) -> Option<String> {
    let named: Vec<&str> = all.iter().map(AsRef::as_ref).take(MOST_NAMED).collect();
    match all.len() {
        0 => None,
        1..=MOST_NAMED => Some(named.join(", ")),
        count => Some(format!(
            "{} and {} more",
            named.join(", "),
            count - MOST_NAMED
        )),
    }
}

fn placements(scenario: &Scenario) -> impl Iterator<Item = &Placement> {
    scenario
        .workloads
        .iter()
        .map(|workload| &workload.pod.placement)
}

fn upgrade(scenario: &Scenario) -> Option<Assumption> {
    let mut changes = scenario.actions.iter().map(|action| &action.change);
    changes.find(|change| matches!(change, Change::Upgrade(plan) if plan.away == Time::ZERO))?;
    let text =
        "the upgrade: each node is back the moment that it is empty, unless its drain has `away`";
    assumed(text.to_owned(), String::new())
}

/// One node is worth a mention only to a DaemonSet, or when something is done to it.
fn node_count(scenario: &Scenario) -> Option<Assumption> {
    if scenario.nodes > 1 {
        let text = format!(
            "the cluster: it has the {} that the pods need to keep apart",
            plural(scenario.nodes, "node")
        );
        return assumed(text, format!("--with nodes={}", scenario.nodes - 1));
    }
    let has_daemon_set = scenario
        .workloads
        .iter()
        .any(|it| matches!(it.controller, Controller::DaemonSet { .. }));
    let acts_on_nodes = scenario
        .actions
        .iter()
        .any(|action| action.change.is_of_nodes());
    assumed(
        "the cluster: it has one node".into(),
        "--with nodes=3".into(),
    )
    .filter(|_| has_daemon_set || acts_on_nodes)
}

fn labels(scenario: &Scenario) -> Option<Assumption> {
    let pool = &scenario.pool;
    let usual = scenario.labels_of(NodeId::FIRST);
    let mut keys = BTreeSet::new();
    for selector in
        placements(scenario).flat_map(|it| it.node_affinity.iter().chain([&it.node_selector]))
    {
        for (key, value) in &selector.match_labels {
            if usual.get(key) != Some(value) && pool.assumes(key, std::slice::from_ref(value)) {
                keys.insert(key);
            }
        }
        for each in &selector.match_expressions {
            if !each.holds(usual.get(&each.key).map(String::as_str))
                && pool.assumes(&each.key, &each.values)
            {
                keys.insert(&each.key);
            }
        }
    }
    assumed(
        format!(
            "the nodes: each has the labels that pods ask for: {}",
            some_of(keys)?
        ),
        format!(
            "--with 'nodes={{count: {}, labels: {{node-1: {{KEY: VALUE}}}}}}'",
            scenario.nodes
        ),
    )
}

fn domains(scenario: &Scenario) -> Option<Assumption> {
    let keys = placements(scenario).flat_map(Placement::topology_keys);
    let keys: BTreeSet<&str> = keys
        .filter(|key| scenario.pool.assumes_domains(key) && scenario.nodes > 1)
        .collect();
    let cure = if keys.contains(ZONE) {
        "zones: 2"
    } else {
        "labels: {node-1: {KEY: VALUE}}"
    };
    assumed(
        format!("the nodes: no two have the same {}", some_of(keys)?),
        format!("--with 'nodes={{count: {}, {cure}}}'", scenario.nodes),
    )
}

/// With one node of no size the scheduler has no choice to make.
fn left_out(scenario: &Scenario) -> Option<Assumption> {
    let left_out: BTreeSet<&str> = placements(scenario)
        .flat_map(|it| it.left_out.iter().copied())
        .collect();
    let matters = scenario.nodes > 1
        || scenario.pool.other_resources.is_some()
        || left_out.contains("pod affinity");
    if left_out.is_empty() || !matters {
        return None;
    }
    assumed(
        format!(
            "the scheduler: it leaves out {}",
            Vec::from_iter(left_out).join("; ")
        ),
        String::new(),
    )
}
