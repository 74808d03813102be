//! Pausing, resuming and undoing a rollout, and a StatefulSet's `maxUnavailable`.

use crate::support::{Folder, READINESS, holds, podsim, workload};

const BAD_IMAGE: &str = "warm: true\napps: {app: {overrides: [{when: {image: bad}, startup: 1h}]}}";

#[test]
fn a_pause_holds_back_a_rollout_and_its_deadline_but_not_a_scaling() {
    let manifest = workload(
        "Deployment",
        "replicas: 2, progressDeadlineSeconds: 60,",
        READINESS,
    );
    holds(&[&manifest], &format!("{BAD_IMAGE}
actions: [{{at: 10s, pause: web}}, {{at: 20s, setImage: {{of: web, image: bad}}}}, {{at: 30s, scale: {{of: web, replicas: 3}}}}, {{at: 5m, resume: web}}]
expect: [{{during: 40s..299s, deployment: web, readyReplicas: 3, updatedReplicas: 0, conditions: {{Progressing: Unknown DeploymentPaused}}}},
  {{at: 350s, deployment: web, updatedReplicas: 1, conditions: {{Progressing: true}}}}, {{at: 370s, deployment: web, conditions: {{Progressing: false}}}}]"));
}

#[test]
fn a_deployment_that_is_created_paused_has_no_pods() {
    holds(
        &[&workload("Deployment", "paused: true,", "")],
        "actions: [{at: 1m, resume: web}]
expect: [{at: 59s, pod: web, exists: false}, {at: 70s, deployment: web, readyReplicas: 1}]",
    );
}

#[test]
fn a_second_undo_goes_back_again() {
    for (kind, ready) in [("Deployment", 1), ("DaemonSet", 0)] {
        holds(&[&workload(kind, "", READINESS)], &format!("{BAD_IMAGE}
actions: [{{at: 10s, setImage: {{of: web, image: bad}}}}, {{at: 1m, undo: web}}, {{at: 2m, undo: web}}]
expect: [{{at: 119s, pod: web, ready: true}}, {{at: 3m, object: web, readyReplicas: {ready}, replicas: {}}}]", ready + 1));
    }
}

#[test]
fn kubectl_refuses_what_makes_no_sense() {
    let actions = "[{at: 1s, undo: web}, {at: 2s, resume: web}, {at: 3s, pause: web}, {at: 4s, pause: web}, {at: 5s, restart: web}, {at: 6s, undo: web}]";
    let folder = Folder::with(
        "s.yaml",
        format!(
            "manifests: [{}]\nactions: {actions}",
            workload("Deployment", "", "")
        ),
    );
    folder.run("run s.yaml -o summary").says(
        0,
        &[
            "no rollout history found",
            "is not paused",
            "is already paused",
            "can't restart paused",
            "cannot rollback a paused",
        ],
    );
}

#[test]
fn a_stateful_set_replaces_several_pods_at_once_where_the_version_lets_it() {
    let spec = "replicas: 6, podManagementPolicy: Parallel, updateStrategy: {rollingUpdate: {maxUnavailable: 50%}},";
    for (version, fewest) in [("1.36", 5), ("1.37", 3)] {
        holds(&[&workload("StatefulSet", spec, READINESS)], &format!("kubelet: {{version: '{version}'}}
warm: true
apps: {{app: {{startup: 15s}}}}
actions: [{{at: 10s, restart: web}}]
expect: [{{during: 0s..5m, statefulset: web, readyReplicas: {fewest}..}}, {{at: 20s, statefulset: web, readyReplicas: {fewest}}}, {{statefulset: web, updatedReplicas: 6}}]"));
    }
}

#[test]
fn the_fewest_endpoints_count_those_before_a_scale_up() {
    let scale = "--action '{at: 1m, scale: {of: api, replicas: 12}}'";
    podsim(&format!(
        "run tests/manifests/api.yaml -o summary --with warm=true --set startup=90s {scale}"
    ))
    .says(0, &["12 ready endpoints; fewest 3;"]);
}

#[test]
fn a_rollout_that_waits_for_deletions_says_so() {
    for kind in ["StatefulSet", "DaemonSet"] {
        Folder::with(
            "web.yaml",
            workload(kind, "updateStrategy: {type: OnDelete},", ""),
        )
        .run("run web.yaml -o summary --action '{at: 1m, restart: web}'")
        .says(0, &["has not finished: its update strategy is OnDelete"]);
    }
}

#[test]
fn a_sweep_of_a_rollout_gives_its_time() {
    let rollout = "--with warm=true --set startup=60s --action '{at: 10s, restart: api}'";
    let vary = "--vary strategy.rollingUpdate.maxSurge=1,2,3";
    let sweep = podsim(&format!(
        "sweep tests/manifests/api.yaml --seeds 5 {rollout} {vary} -o json"
    ))
    .json();
    for (variant, waves) in [3.0, 2.0, 1.0].into_iter().enumerate() {
        let took = sweep["variants"][variant]["rolloutTime"]["p50"]
            .as_f64()
            .unwrap();
        assert!((60.0 * waves..80.0 * waves).contains(&took), "{took}");
    }
}
