//! What holds for any rollout, checked from the pods' rows alone.

use std::collections::BTreeMap;

use podsim::records::{Phase, Row};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{READINESS, VERSIONS, scenario, seeded, workload};

/// Calls `check` with each row, the pod's row before it, and the latest row of every pod.
fn walk(
    manifest: &str,
    rest: &str,
    mut check: impl FnMut(&Row, Option<Row>, &BTreeMap<String, Row>),
) -> BTreeMap<String, Row> {
    let mut pods = BTreeMap::new();
    for (_, row) in scenario(&[manifest], rest).simulate().unwrap().rows() {
        let before = if row.gone {
            pods.remove(&row.pod.name)
        } else {
            pods.insert(row.pod.name.clone(), row.clone())
        };
        check(row, before, &pods);
    }
    pods
}

fn is_live(row: &Row) -> bool {
    !row.is_deleting()
}

fn is_ready(row: &Row) -> bool {
    is_live(row) && row.is_ready()
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn a_rollout_stays_between_its_minimum_and_its_surge(
        replicas in 1..12_usize, surge in 0..120_usize, unavailable in 1..100_usize, min_ready in 0..10, second in 21..90, seed in 0..1000, broken in any::<bool>(),
        version in select(VERSIONS.to_vec()),
    ) {
        let strategy = format!("replicas: {replicas}, minReadySeconds: {min_ready}, strategy: {{rollingUpdate: {{maxSurge: {surge}%, maxUnavailable: {unavailable}%}}}},");
        let (surge, unavailable) = ((surge * replicas).div_ceil(100), unavailable * replicas / 100);
        let minimum = replicas - if surge == 0 { unavailable.max(1) } else { unavailable };
        let rest = format!(
            "seed: {seed}\nkubelet: {{version: '{version}'}}\nwarm: true\napps: {{app: {{startup: 0s..25s, onTerm: {{after: 0s..20s}}, overrides: [{{when: {{image: v2}}, listen: [{}]}}]}}}}\n\
             actions: [{{at: 20s, setImage: {{of: web, image: v2}}}}, {{at: {second}s, setImage: {{of: web, image: v3}}}}]",
            if broken { 81 } else { 80 }
        );
        let end = walk(&workload("Deployment", &strategy, READINESS), &rest, |row, before, pods| {
            assert!(pods.values().filter(|row| is_live(row)).count() <= replicas + surge, "{row:?}");
            if before.is_some_and(|before| is_ready(&before)) && !is_live(row) {
                assert!(pods.values().filter(|row| is_ready(row)).count() >= minimum, "{row:?}");
            }
        });
        prop_assert!(end.len() == replicas && end.values().all(|row| is_ready(row) && row.containers.get("app").unwrap().image.as_deref() == Some("v3")));
    }

    #[test]
    fn ordered_pods_start_in_order(replicas in 1..8_usize, more in 0..4_usize, seed in 0..1000, version in select(VERSIONS.to_vec())) {
        let rest = format!("seed: {seed}\nkubelet: {{version: '{version}'}}\napps: {{app: {{startup: 0s..25s}}}}\nactions: [{{at: 40s, scale: {{of: web, replicas: {}}}}}, {{at: 50s, delete: pod/web}}]", replicas + more);
        let end = walk(&workload("StatefulSet", &format!("replicas: {replicas},"), READINESS), &rest, |row, before, pods| {
            let ordinal: usize = row.pod.name[4..].parse().unwrap();
            assert!(before.is_some() || (0..ordinal).all(|lower| is_ready(&pods[&format!("web-{lower}")])), "{row:?}");
        });
        prop_assert_eq!(end.values().filter(|row| is_ready(row)).count(), replicas + more);
    }

    #[test]
    fn a_daemon_set_rolls_within_its_budget(
        nodes in 1..7_usize, budget in 1..4_usize, surges in any::<bool>(), seed in 0..1000, version in select(VERSIONS.to_vec()),
    ) {
        let (surge, unavailable) = if surges { (budget, 0) } else { (0, budget) };
        let strategy = format!("updateStrategy: {{rollingUpdate: {{maxSurge: {surge}, maxUnavailable: {unavailable}}}}},");
        let rest = format!(
            "seed: {seed}\nkubelet: {{version: '{version}'}}\nwarm: true\nnodes: {nodes}\n\
             apps: {{app: {{startup: 0s..25s, onTerm: {{after: 0s..20s}}}}}}\nactions: [{{at: 20s, setImage: {{of: web, image: v2}}}}]"
        );
        let end = walk(&workload("DaemonSet", &strategy, READINESS), &rest, |row, before, pods| {
            assert!(pods.values().filter(|row| is_live(row)).count() <= nodes + surge, "{row:?}");
            if before.is_some_and(|before| is_ready(&before)) && !is_live(row) {
                assert!(pods.values().filter(|row| is_ready(row)).count() + unavailable >= nodes, "{row:?}");
            }
        });
        let updated = end.values().filter(|row| is_ready(row) && row.containers.get("app").unwrap().image.as_deref() == Some("v2"));
        let served: std::collections::BTreeSet<_> = updated.map(|row| row.node.clone()).collect();
        prop_assert_eq!((end.len(), served.len()), (nodes, nodes));
    }

    #[test]
    fn a_job_keeps_to_its_parallelism_and_ends_by_its_counts(
        completions in 1..6_usize, parallelism in 1..4_usize, limit in 0..4_usize, failing in 0..5_usize, indexed in any::<bool>(),
        seed in 0..1000, version in select(VERSIONS.to_vec()),
    ) {
        let job = format!(
            "{{apiVersion: batch/v1, kind: Job, metadata: {{name: web}}, spec: {{completions: {completions}, parallelism: {parallelism}, backoffLimit: {limit}, \
             completionMode: {}, template: {{spec: {{restartPolicy: Never, containers: [{{name: app, image: 'app:v1'}}]}}}}}}}}",
            if indexed { "Indexed" } else { "NonIndexed" }
        );
        let outcome = if failing > limit { "Failed" } else { "Complete" };
        let rest = format!(
            "seed: {seed}\nkubelet: {{version: '{version}'}}\nexpect: [{{job: web, active: 0, conditions: {{{outcome}: true}}}}]\n\
             apps: {{app: {{exit: {{after: 2s..9s, code: 1}}, overrides: [{{when: {{pods: {failing}..}}, exit: {{after: 20s..30s, code: 0}}}}]}}}}"
        );
        let end = walk(&job, &rest, |row, _, pods| {
            let is_active = |row: &&Row| is_live(row) && matches!(row.phase, Phase::Pending | Phase::Running);
            assert!(pods.values().filter(is_active).count() <= parallelism.min(completions), "{row:?}");
        });
        let succeeded = end.values().filter(|row| row.phase == Phase::Succeeded).count();
        prop_assert_eq!(succeeded == completions, failing <= limit);
        scenario(&[&job], &rest).verify().unwrap();
    }
}
