//! What holds for any drain, any pool and any CronJob, checked from the pods' rows alone.

use std::collections::BTreeMap;

use podsim::records::{Body, ConditionType, Phase, Row};
use proptest::prelude::*;
use proptest::sample::select;

use crate::drains::{OF_WEB, budget};
use crate::jobs::{START, cron_job};
use crate::support::{READINESS, VERSIONS, scenario, seeded, workload};

/// Actions on two nodes and on the workload `web`, at any time of the first five minutes.
fn actions() -> impl Strategy<Value = String> {
    let action = select(vec![
        "drain: all",
        "drain: node-1",
        "drain: node-2",
        "uncordon: node-1",
        "uncordon: node-2",
        "cordon: node-2",
        "evict: pod/web",
        "evict: pod/web",
        "delete: pod/web",
        "restart: web",
        "nodeDown: node-2",
        "nodeUp: node-2",
        "reboot: {node: node-1, for: 20s}",
        "reboot: {node: node-2, for: 7m}",
        "restartKubelet: {node: node-1, for: 70s}",
        "restartKubelet: {node: node-2}",
    ]);
    proptest::collection::vec((0..300, action), 1..10).prop_map(|actions| {
        let each: Vec<String> = actions
            .iter()
            .map(|(at, action)| format!("{{at: {at}s, {action}}}"))
            .collect();
        format!("actions: [{}]", each.join(", "))
    })
}

const APP: &str = "apps: {app: {startup: 0s..25s, onTerm: {after: 0s..40s}, overrides: [{when: {pods: 3..4}, exit: {after: 5s..60s, code: 1}}]}}";

fn is_healthy(row: &Row) -> bool {
    row.is_ready() && !row.is_deleting() && !row.gone
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_eviction_takes_a_budget_below_its_demand(
        replicas in 1..9_usize, percent in 0..=100_usize, form in 0..3, kind in select(vec!["Deployment", "StatefulSet"]),
        actions in actions(), seed in 0..1000, version in select(VERSIONS.to_vec()),
    ) {
        let share = (percent * replicas).div_ceil(100);
        let (demand, desired) = match form {
            0 => (format!("minAvailable: {percent}%"), share),
            1 => (format!("maxUnavailable: {percent}%"), replicas - share),
            _ => (format!("minAvailable: {share}"), share),
        };
        let manifests = [workload(kind, &format!("replicas: {replicas},"), READINESS), budget("web", &format!("{demand}, {OF_WEB}"))];
        let rest = format!("seed: {seed}\nkubelet: {{version: '{version}'}}\nwarm: true\nnodes: 3\n{APP}\n{actions}");
        let trace = scenario(&[&manifests[0], &manifests[1]], &rest).simulate().unwrap();
        let mut pods = BTreeMap::new();
        for (_, row) in trace.rows() {
            let was_healthy = pods.insert(&row.pod.uid, row).is_some_and(is_healthy);
            if was_healthy && row.is_evicted() {
                prop_assert!(pods.values().filter(|row| is_healthy(row)).count() >= desired, "{row:?}");
            }
        }
    }

    #[test]
    fn no_node_holds_more_than_fits(
        replicas in 1..12_u32, cpu in 100..2500_u32, most in 1..8_u32, actions in actions(), seed in 0..1000, version in select(VERSIONS.to_vec()),
    ) {
        let manifest = workload("Deployment", &format!("replicas: {replicas},"), &format!("{READINESS} resources: {{requests: {{cpu: {cpu}m}}}}"));
        let rest = format!("seed: {seed}\nkubelet: {{version: '{version}'}}\nnodes: {{count: 3, cpu: 3, pods: {most}}}\n{APP}\n{actions}");
        let trace = scenario(&[&manifest], &rest).simulate().unwrap();
        let mut holding = BTreeMap::new();
        for (_, row) in trace.rows() {
            let has_finished = matches!(row.phase, Phase::Succeeded | Phase::Failed);
            holding.insert(&row.pod.uid, row.node.as_ref().filter(|_| !row.gone && !has_finished));
            let neighbours = holding.values().filter(|node| node.is_some() && **node == row.node.as_ref()).count() as u32;
            prop_assert!(neighbours <= most && neighbours * cpu <= 3000, "{row:?}");
        }
    }

    #[test]
    fn forbid_never_has_two_active_jobs(
        period in 1..5, longest in 1..600, code in 0..2, deadline in select(vec!["", "startingDeadlineSeconds: 20,"]), seed in 0..1000, version in select(VERSIONS.to_vec()),
    ) {
        let manifest = cron_job(&format!("schedule: '*/{period} * * * *', concurrencyPolicy: Forbid, {deadline}"));
        let rest = format!("seed: {seed}\nkubelet: {{version: '{version}'}}\n{START}\napps: {{app: {{exit: {{after: 0s..{longest}s, code: {code}}}}}}}");
        let trace = scenario(&[&manifest], &rest).simulate().unwrap();
        let mut jobs = BTreeMap::new();
        for record in trace.records() {
            if let Body::Workload(job) = &record.body {
                let has_ended = job.conditions.is_true(ConditionType::Complete) || job.conditions.is_true(ConditionType::Failed);
                jobs.insert(&job.about.object, !has_ended && !job.gone);
                prop_assert!(jobs.values().filter(|is_active| **is_active).count() <= 1, "{job:?}");
            }
        }
        prop_assert!(!jobs.is_empty());
    }
}
