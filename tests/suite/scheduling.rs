//! Where pods go, and why some go nowhere.

use podsim::records::{Body, EventReason};

use crate::support::{Folder, SERVICE, holds, scenario, times, workload};

const APART: &str = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}},";

/// A workload `web` whose pods' spec has these further fields.
fn placed(kind: &str, spec: &str, pod: &str, container: &str) -> String {
    workload(kind, spec, container).replace("{containers:", &format!("{{{pod} containers:"))
}

fn spread(more: &str) -> String {
    format!(
        "topologySpreadConstraints: [{{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, {more} labelSelector: {{matchLabels: {{app: web}}}}}}],"
    )
}

/// The nodes of the pods at the end, with `-` for none; and the last FailedScheduling.
fn outcome(manifest: &str, rest: &str) -> (String, String) {
    let trace = scenario(&[manifest], rest).simulate().unwrap();
    let mut nodes = std::collections::BTreeMap::new();
    for (_, row) in trace.rows() {
        nodes.insert(
            row.pod.name.clone(),
            (!row.gone).then(|| {
                row.node
                    .as_deref()
                    .map_or("-", |node| &node[5..])
                    .to_owned()
            }),
        );
    }
    let mut nodes: Vec<String> = nodes.into_values().flatten().collect();
    nodes.sort();
    let failures = trace
        .events()
        .filter(|(_, event)| event.reason == EventReason::FailedScheduling);
    (
        nodes.concat(),
        failures
            .last()
            .map(|(_, event)| event.message.clone())
            .unwrap_or_default(),
    )
}

#[test]
fn each_filter_keeps_pods_out_in_its_own_words() {
    let plain = "nodes: {count: 2}";
    let cordon = "nodes: {count: 2}\nactions: [{at: 10s, cordon: node-1}, {at: 20s, scale: {of: web, replicas: 5}}]";
    for (pod, container, rest, nodes, words) in [
        (
            "",
            "resources: {requests: {cpu: 3, memory: 3Gi}}",
            "nodes: {count: 2, cpu: 4, memory: 4Gi}",
            "-12",
            "2 Insufficient cpu, 2 Insufficient memory.",
        ),
        (
            "",
            "",
            "nodes: {count: 2, pods: 1}",
            "-12",
            "2 Too many pods.",
        ),
        (
            APART,
            "",
            plain,
            "-12",
            "2 node(s) didn't match pod anti-affinity rules.",
        ),
        (
            "nodeSelector: {disk: ssd},",
            "",
            "nodes: {count: 2, labels: {}}",
            "---",
            "2 node(s) didn't match Pod's node affinity/selector.",
        ),
        (
            "nodeSelector: {disk: ssd},",
            "",
            "nodes: {count: 2, labels: {node-2: {disk: ssd}}}",
            "222",
            "",
        ),
        (
            "",
            "",
            "nodes: {count: 2, taints: {all: 'db=1:NoSchedule'}}",
            "---",
            "2 node(s) had untolerated taint(s).",
        ),
        (
            "",
            "",
            "kubelet: {version: '1.33'}\nnodes: {taints: {all: 'db=1:NoSchedule'}}",
            "---",
            "untolerated taint {db: 1}.",
        ),
        (
            "tolerations: [{key: db, operator: Exists}],",
            "",
            "nodes: {count: 2, taints: {all: 'db=1:NoSchedule'}}",
            "112",
            "",
        ),
        (&spread(""), "", cordon, "11222", ""),
        (
            &spread(""),
            "",
            &cordon.replace("5}", "6}"),
            "-11222",
            "1 node(s) didn't match pod topology spread constraints, 1 node(s) were unschedulable.",
        ),
        (
            &spread("nodeTaintsPolicy: Honor,"),
            "",
            &cordon.replace("5}", "6}"),
            "112222",
            "",
        ),
        (
            &spread("minDomains: 3,"),
            "",
            plain,
            "-12",
            "2 node(s) didn't match pod topology spread constraints.",
        ),
    ] {
        let (placed_on, failure) =
            outcome(&placed("Deployment", "replicas: 3,", pod, container), rest);
        assert_eq!(placed_on, nodes, "{pod} {rest}");
        assert!(
            failure.contains(words) && failure.is_empty() == words.is_empty(),
            "{failure}"
        );
    }
}

#[test]
fn a_plain_number_of_nodes_is_a_pool_with_no_limits() {
    let manifest = placed("Deployment", "replicas: 3,", APART, "");
    assert_eq!(outcome(&manifest, "nodes: 2").0, "-12");
    let manifest = placed(
        "Deployment",
        "replicas: 3,",
        "",
        "resources: {requests: {cpu: 999}}",
    );
    let actions =
        "nodes: 2\nactions: [{at: 5s, cordon: node-2}, {at: 9s, scale: {of: web, replicas: 5}}]";
    assert_eq!(outcome(&manifest, actions).0, "11112");
}

#[test]
fn what_a_pool_leaves_out_is_listed() {
    let manifest = placed(
        "Deployment",
        "",
        &APART.replace("podAntiAffinity", "podAffinity"),
        "",
    );
    Folder::with("web.yaml", manifest)
        .run("run web.yaml --with 'nodes={count: 2}'")
        .says(0, &["it leaves out pod affinity"]);
}

#[test]
fn a_daemon_set_goes_by_labels_and_taints_and_not_by_cordons() {
    let manifest = placed("DaemonSet", "", "nodeSelector: {disk: ssd},", "");
    let rest = "nodes: {count: 3, labels: {all: {disk: ssd}, node-1: {disk: hdd}}, taints: {node-2: 'db:NoSchedule'}}
actions: [{at: 5s, cordon: node-3}, {at: 9s, delete: pod/web}]";
    assert_eq!(outcome(&manifest, rest), ("3".into(), String::new()));
}

#[test]
fn a_pod_with_no_room_is_tried_again_every_five_minutes_or_so() {
    let manifest = workload("Deployment", "", "resources: {requests: {cpu: 3}}");
    let trace = scenario(&[&manifest], "nodes: {cpu: 2}\nduration: 11m")
        .simulate()
        .unwrap();
    let tries = times(
        &trace,
        |body| matches!(body, Body::Event(event) if event.reason == EventReason::FailedScheduling),
    );
    assert_eq!(tries, [0.0, 300.0, 600.0]);
}

/// A Deployment with these further fields in its pod's spec and in its container.
fn replicas(count: u32, pod: &str, container: &str) -> String {
    workload("Deployment", &format!("replicas: {count},"), container)
        .replace("{containers:", &format!("{{{pod} containers:"))
}

#[test]
fn with_no_nodes_there_are_as_many_as_the_pods_need() {
    let web = replicas(3, APART, "");
    let listed = scenario(&[&web], "").assumptions().join("\n");
    assert!(
        listed.contains("the 3 nodes that the pods need"),
        "{listed}"
    );
    holds(
        &[&web],
        "actions: [{at: 1m, restart: web}]\nexpect: [{deployment: web, replicas: 3, updatedReplicas: 3, readyReplicas: 3}]",
    );
}

#[test]
fn a_number_and_a_count_both_assume_the_labels_that_pods_ask_for() {
    let web = replicas(1, "nodeSelector: {disk: ssd},", "");
    for nodes in ["1", "{count: 1}"] {
        let rest = format!("nodes: {nodes}\nexpect: [{{pod: web, ready: true}}]");
        holds(&[&web], &rest);
        let listed = scenario(&[&web], &rest).assumptions().join("\n");
        assert!(
            listed.contains("labels that pods ask for: disk"),
            "{listed}"
        );
    }
    holds(
        &[&web],
        "nodes: {labels: {all: {disk: hdd}}}\nexpect: [{pod: web, phase: Pending}]",
    );
    let nowhere = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}}},";
    holds(
        &[&replicas(1, nowhere, "")],
        "expect: [{pod: web, phase: Pending}]",
    );
}

#[test]
fn anti_affinity_and_spread_go_by_zone() {
    let apart = replicas(
        4,
        &APART.replace("kubernetes.io/hostname", "topology.kubernetes.io/zone"),
        "",
    );
    holds(
        &[&apart],
        "nodes: {count: 6, zones: 3}\nexpect: [{deployment: web, readyReplicas: 3}]",
    );
    let spread = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, \
                  whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}],";
    let spread = replicas(5, spread, "");
    // The second zone has one node, and that has room for one pod.
    holds(
        &[&spread],
        "nodes: {count: 3, zones: 2, pods: 1}\nexpect: [{deployment: web, readyReplicas: 3}]",
    );
    holds(
        &[&spread],
        "nodes: {count: 3, zones: 2, taints: {node-2: [a=b:NoSchedule]}}\nexpect: [{deployment: web, readyReplicas: 1}]",
    );
    holds(
        &[&spread],
        "nodes: {count: 3, labels: {all: {disk: ssd}}}\nexpect: [{deployment: web, readyReplicas: 0}]",
    );
}

#[test]
fn a_node_holds_so_many_gpus_and_one_pod_on_each_host_port() {
    let gpus = replicas(3, "", "resources: {limits: {nvidia.com/gpu: 1}}");
    holds(
        &[&gpus],
        "nodes: 1\nexpect: [{deployment: web, readyReplicas: 3}]",
    );
    holds(
        &[&gpus],
        "nodes: {resources: {nvidia.com/gpu: 2}}\nexpect: [{deployment: web, readyReplicas: 2}]",
    );
    let ports = replicas(3, "", "ports: [{containerPort: 80, hostPort: 80}]");
    holds(
        &[&ports],
        "nodes: 2\nexpect: [{deployment: web, readyReplicas: 2}]",
    );
    holds(&[&ports], "expect: [{deployment: web, readyReplicas: 3}]");
    let heavy = replicas(2, "overhead: {cpu: 1},", "resources: {requests: {cpu: 1}}");
    holds(
        &[&heavy],
        "nodes: {cpu: 3}\nexpect: [{deployment: web, readyReplicas: 1}]",
    );
}

#[test]
fn limits_and_capacity_are_listed_as_assumed() {
    let web = replicas(1, "", "resources: {limits: {cpu: 10m, memory: 16Mi}}");
    let scenario = scenario(&[&web, SERVICE], "traffic: {web: {rate: 3000000}}");
    let listed = scenario.assumptions().join("\n");
    assert!(
        listed.contains("its CPU limit never slows it") && listed.contains("unlimited capacity"),
        "{listed}"
    );
}

#[test]
fn an_assumed_label_does_not_make_one_host_or_one_zone_into_many() {
    let apart = |key: &str| {
        format!(
            "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{{topologyKey: {key}, labelSelector: {{matchLabels: {{app: web}}}}}}]}}}}"
        )
    };
    for key in ["kubernetes.io/hostname", "topology.kubernetes.io/zone"] {
        let deployment = crate::support::workload("Deployment", "replicas: 3,", "").replace(
            "{containers:",
            &format!(
                "{{nodeSelector: {{{key}: east}}, {}, containers:",
                apart(key)
            ),
        );
        let rows = crate::support::Folder::new()
            .pipe(&deployment, "get -")
            .says(0, &[])
            .out;
        assert_eq!(
            [
                rows.matches("Running").count(),
                rows.matches("Pending").count()
            ],
            [1, 2],
            "{rows}"
        );
    }
}
