//! What holds for any rollout, checked from the pods' rows alone.

use std::collections::BTreeMap;

use podsim::records::Row;
use proptest::prelude::*;

use crate::support::{READINESS, scenario, seeded, workload};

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
    ) {
        let strategy = format!("replicas: {replicas}, minReadySeconds: {min_ready}, strategy: {{rollingUpdate: {{maxSurge: {surge}%, maxUnavailable: {unavailable}%}}}},");
        let (surge, unavailable) = ((surge * replicas).div_ceil(100), unavailable * replicas / 100);
        let minimum = replicas - if surge == 0 { unavailable.max(1) } else { unavailable };
        let rest = format!(
            "seed: {seed}\nwarm: true\napps: {{app: {{startup: 0s..25s, onTerm: {{after: 0s..20s}}, overrides: [{{when: {{image: v2}}, listen: [{}]}}]}}}}\n\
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
    fn ordered_pods_start_in_order(replicas in 1..8_usize, more in 0..4_usize, seed in 0..1000) {
        let rest = format!("seed: {seed}\napps: {{app: {{startup: 0s..25s}}}}\nactions: [{{at: 40s, scale: {{of: web, replicas: {}}}}}, {{at: 50s, delete: pod/web}}]", replicas + more);
        let end = walk(&workload("StatefulSet", &format!("replicas: {replicas},"), READINESS), &rest, |row, before, pods| {
            let ordinal: usize = row.pod.name[4..].parse().unwrap();
            assert!(before.is_some() || (0..ordinal).all(|lower| is_ready(&pods[&format!("web-{lower}")])), "{row:?}");
        });
        prop_assert_eq!(end.values().filter(|row| is_ready(row)).count(), replicas + more);
    }
}
