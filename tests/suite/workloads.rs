//! Controllers, traffic, dependencies and conditions, where no recording or built-in scenario has them.

use crate::support::{Folder, READINESS, SERVICE, holds, pod, podsim, workload};

const ROLL: &str = "actions: [{at: 20s, setImage: {of: web, image: 'app:v2'}}]";

#[test]
fn a_daemon_set_replaces_one_node_at_a_time_or_surges() {
    let rest = |least: u32| {
        format!(
            "nodes: 4\nwarm: true\napps: {{app: {{startup: 5s}}}}\n{ROLL}\nexpect: [{{during: 0s..5m, service: web, readyEndpoints: {least}..5}}, {{daemonset: web, updatedReplicas: 4, replicas: 4}}]"
        )
    };
    holds(&[&workload("DaemonSet", "", READINESS), SERVICE], &rest(3));
    holds(
        &[
            &workload(
                "DaemonSet",
                "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}},",
                READINESS,
            ),
            SERVICE,
        ],
        &rest(4),
    );
}

#[test]
fn a_replica_set_replaces_a_pod_but_does_not_roll() {
    let actions =
        "actions: [{at: 20s, setImage: {of: web, image: 'app:v2'}}, {at: 60s, delete: pod/web}]";
    let expect = "expect: [{at: 59s, replicaset: web, updatedReplicas: 0}, {at: 70s, replicaset: web, updatedReplicas: 1, readyReplicas: 3}]";
    holds(
        &[&workload("ReplicaSet", "replicas: 3,", "")],
        &format!("{actions}\n{expect}"),
    );
}

#[test]
fn a_change_that_podsim_does_not_model_still_rolls() {
    let (old, new) = (
        workload("Deployment", "", "env: [{name: A, value: a}]"),
        workload("Deployment", "", "env: [{value: b, name: A}]"),
    );
    let rest = |manifest: &str, ready: u32| {
        format!(
            "actions: [{{at: 20s, apply: {manifest}}}]\napps: {{app: {{startup: 9s}}}}\nexpect: [{{at: 20500ms, deployment: web, replicas: {ready}}}]"
        )
    };
    holds(&[&old], &rest(&new, 2));
    holds(&[&old], &rest(&new.replace("value: b", "value: a"), 1));
}

#[test]
fn a_stateful_set_waits_for_its_pod_on_a_lost_node() {
    let expect = "expect: [{at: 8m, pod: web-0, status: Terminating}, {at: 8m, statefulset: web, readyReplicas: 1}, {at: 10m, statefulset: web, readyReplicas: 2}]";
    holds(
        &[&workload("StatefulSet", "replicas: 2,", "")],
        &format!(
            "nodes: 2\nactions: [{{at: 1m, nodeDown: node-1}}, {{at: 9m, nodeUp: node-1}}]\n{expect}"
        ),
    );
}

#[test]
fn a_replacement_stays_pending_until_there_is_a_node() {
    let expect = "expect: [{at: 8m, pod: web, status: Pending}, {at: 10m, pod: web, ready: 1/1}]";
    holds(
        &[&workload("Deployment", "", "")],
        &format!(
            "actions: [{{at: 1m, nodeDown: node-1}}, {{at: 3m, delete: pod/web}}, {{at: 9m, nodeUp: node-1}}]\n{expect}"
        ),
    );
}

#[test]
fn overrides_pick_replicas() {
    let apps = "apps: {app: {overrides: [{when: {pods: 0..1}, listen: []}]}}";
    holds(
        &[&workload("Deployment", "replicas: 5,", READINESS)],
        &format!("{apps}\nexpect: [{{deployment: web, readyReplicas: 3}}]"),
    );
}

#[test]
fn a_service_selects_by_label_and_namespace() {
    holds(
        &[
            &pod("", ""),
            &SERVICE.replace("name: web", "name: web, namespace: other"),
        ],
        "namespace: default\nexpect: [{service: web, readyEndpoints: 0}]",
    );
    let one = SERVICE.replace("{app: web}", "{statefulset.kubernetes.io/pod-name: web-1}");
    holds(
        &[&workload("StatefulSet", "replicas: 3,", ""), &one],
        "expect: [{service: web, readyEndpoints: 1}]",
    );
}

#[test]
fn only_keeps_a_service_that_selects_one_pod_of_the_workload() {
    let service = |pod: &str| {
        SERVICE.replace(
            "{app: web}",
            &format!("{{statefulset.kubernetes.io/pod-name: {pod}}}"),
        )
    };
    let run = |pod: &str| {
        let manifests = format!("{}\n---\n{}", workload("StatefulSet", "", ""), service(pod));
        Folder::new().pipe(&manifests, "run - --only web -o summary")
    };
    run("web-0").says(0, &["service/web: 1 ready endpoint"]);
    assert!(!run("db-0").says(0, &[]).out.contains("service/web"));
}

#[test]
fn failed_requests_are_counted_by_reason() {
    let line = "run tcp-proves-little --timing ideal -o summary --with 'traffic={web: {rate: 10, proxyLag: 2s}}' --action '{at: 4m, delete: pod/web}'";
    podsim(line).says(
        0,
        &[
            "1800 sent to a pod that was hung, between 1m and 4m",
            "20 sent to a pod that had already stopped",
            "600 had no endpoint",
        ],
    );
    podsim(&format!(
        "{line} --set readinessProbe=null --set startup=12s"
    ))
    .says(0, &["100 sent to a pod that was still starting"]);
}

#[test]
fn a_start_can_wait_for_another_service() {
    let api = workload("Deployment", "", READINESS)
        .replace("web", "api")
        .replace("name: app", "name: api");
    let apps = "apps: {api: {startup: 45s}, app: {dependsOn: {service/api: start}}}";
    let expect =
        "expect: [{during: 0s..50s, pod: web, ready: false}, {at: 65s, pod: web, ready: true}]";
    holds(
        &[&pod("", READINESS), &api, &SERVICE.replace("web", "api")],
        &format!("{apps}\n{expect}"),
    );
}

#[test]
fn wait_judges_as_kubectl_does() {
    podsim("wait platform-not-ready platform/demo --for=condition=Ready --timeout=300s")
        .says(0, &["condition met at 2m2s"]);
    podsim("wait platform-not-ready platform/demo --for=condition=Ready")
        .says(1, &["timed out", "False NotPlatformReady"]);
    podsim("wait platform-not-ready pod/store-0 --for=condition=ready").says(0, &["met at 1"]);
    podsim("wait stale-condition platform/demo --for=condition=Ready --at 31s --timeout 10s")
        .says(1, &["stale (True for generation 1 of 2)"]);
    podsim("wait deletion-blocked platform/demo --for=delete --timeout 5m")
        .says(0, &["met at 1m31"]);
    podsim("wait job-backoff job/work --for=condition=Failed --timeout=1h").says(0, &["met at 9m"]);
    podsim("wait rollout-stuck deploy/web --for=condition=Progressing=False --timeout=5m")
        .says(0, &["met at 1m5"]);
    podsim("wait rollout-stuck deployment/wbe --for=condition=Available")
        .says(2, &["did you mean `deployment/web`"]);
}

#[test]
fn a_scenario_can_keep_only_some_workloads_and_services() {
    let web = crate::support::workload("Deployment", "", "");
    let other = web.replace("web", "api");
    let astray = crate::support::SERVICE.replace("app: web", "app: wbe");
    let kept = crate::support::scenario(
        &[&web, &other, &astray],
        "only: [web, service/web]\nexpect: {service: web, readyEndpoints: 1}",
    );
    assert_eq!(kept.workloads(), ["deployment/web"]);
    assert!(
        kept.verify()
            .unwrap_err()
            .to_string()
            .contains("readyEndpoints 0")
    );
}

const TWO_PORTS: &str = "{kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{name: http, port: 80}, {name: admin, port: 81, targetPort: admn}]}}";

#[test]
fn traffic_can_go_to_any_port_of_a_service() {
    let folder = Folder::with("web.yaml", format!("{}\n---\n{TWO_PORTS}", pod("", "")));
    let run = |port: &str| {
        folder.run(&format!("run web.yaml --duration 1m --with warm=true --with 'traffic={{web: {{rate: 1, port: {port}}}}}'"))
    };
    run("http").says(0, &["0 of 60 requests failed"]);
    run("81").says(0, &["60 of 60 requests failed"]);
    run("82").says(2, &["has no port 82", "80, 81"]);
}
