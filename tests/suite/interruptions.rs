//! A kubelet's restart, and a node's reboot.

use crate::support::{
    Folder, READINESS, SERVICE, VERSIONS, holds, pod, scenario, sigterms, workload,
};

const RESTART: &str = "actions: [{at: 1m, restartKubelet: {node: node-1, for: 10s}}]";

#[test]
fn a_ready_pod_blinks_until_1_35() {
    for version in VERSIONS {
        let expect = if version < "1.35" {
            "{within: 70s..83s, pod: web, ready: false}"
        } else {
            "{during: 0s..3m, pod: web, ready: true}"
        };
        holds(
            &[&pod("", READINESS)],
            &format!(
                "warm: true\nkubelet: {{version: '{version}'}}\n{RESTART}\nexpect: [{expect}, {{at: 85s, pod: web, ready: true, restarts: 0}}]"
            ),
        );
    }
}

#[test]
fn pods_serve_through_a_restart_and_not_through_a_reboot() {
    let manifests = [&workload("Deployment", "", "")[..], SERVICE];
    let traffic = "warm: true\ntraffic: {web: {rate: 10}}";
    holds(
        &manifests,
        &format!("{traffic}\n{RESTART}\nexpect: [{{service: web, failedRequests: 0}}]"),
    );
    holds(
        &manifests,
        &format!(
            "{traffic}\n{}\nexpect: [{{service: web, failedRequests: 110..150}}, {{pod: web, restarts: 1, ready: true}}, {{pod: web, run: 0, exitCode: 255}}]",
            RESTART.replace("restartKubelet", "reboot")
        ),
    );
}

#[test]
fn a_long_reboot_evicts_the_pods() {
    holds(&[&workload("Deployment", "", "")], "warm: true\nnodes: 2\nactions: [{at: 1m, reboot: {node: node-1, for: 10m}}]
expect: [{at: 2m, node: node-1, status: NotReady}, {at: 8m, deployment: web, readyReplicas: 1}, {at: 12m, node: node-1, ready: true}, {at: 12m, pod: web, restarts: 0}]");
}

#[test]
fn a_new_kubelet_begins_a_kill_again() {
    let rest = "warm: true\napps: {app: {onTerm: ignore}}\nactions: [{at: 50s, delete: pod/web}, {at: 1m, restartKubelet: {node: node-1, for: 10s}}]
expect: [{at: 100s, pod: web, exists: true}, {at: 105s, pod: web, exists: false}]";
    holds(&[&pod("", "")], rest);
    assert_eq!(
        sigterms(&scenario(&[&pod("", "")], rest).simulate().unwrap()).len(),
        2
    );
}

#[test]
fn a_kubelet_that_is_away_cannot_be_stopped_again() {
    let again = RESTART.replace("}}]", "}}, {at: 65s, reboot: {node: node-1, for: 1s}}]");
    Folder::with("s.yaml", format!("manifests: [{}]\n{again}", pod("", "")))
        .run("run s.yaml")
        .says(0, &["the kubelet of node-1 is away already"]);
}
