//! Budgets, evictions and drains.

use crate::support::{Folder, READINESS, SERVICE, holds, podsim, workload};

pub fn budget(name: &str, spec: &str) -> String {
    format!(
        "{{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: {name}}}, spec: {{{spec}}}}}"
    )
}

pub const OF_WEB: &str = "selector: {matchLabels: {app: web}}";

fn web(replicas: u32) -> String {
    workload("Deployment", &format!("replicas: {replicas},"), READINESS)
}

#[test]
fn percentages_round_up_in_both_fields() {
    for (demand, desired, allowed) in [
        ("minAvailable: 50%", 4, 3),
        ("maxUnavailable: 10%", 6, 1),
        ("maxUnavailable: 9", 0, 7),
        ("minAvailable: 8", 8, 0),
        ("maxUnavailable: 0%", 7, 0),
    ] {
        holds(
            &[&web(7), &budget("web", &format!("{demand}, {OF_WEB}"))],
            &format!(
                "warm: true\nexpect: [{{pdb: web, expectedPods: 7, currentHealthy: 7, desiredHealthy: {desired}, disruptionsAllowed: {allowed}}}]"
            ),
        );
    }
}

#[test]
fn a_selector_may_be_empty_absent_or_of_expressions() {
    let set = workload("StatefulSet", "replicas: 3,", "");
    for (selector, pods) in [
        ("selector: {}", 3),
        ("", 0),
        (
            "selector: {matchExpressions: [{key: app, operator: In, values: [db, web]}]}",
            3,
        ),
        (
            "selector: {matchExpressions: [{key: app, operator: NotIn, values: [web]}]}",
            0,
        ),
        (
            "selector: {matchLabels: {statefulset.kubernetes.io/pod-name: web-1}}",
            1,
        ),
    ] {
        holds(
            &[
                &set,
                &budget("web", &format!("minAvailable: 1, {selector}")),
            ],
            &format!("warm: true\nexpect: [{{pdb: web, expectedPods: {pods}}}]"),
        );
    }
}

#[test]
fn a_surge_does_not_raise_what_is_expected() {
    holds(
        &[
            &web(4),
            &budget("web", &format!("maxUnavailable: 1, {OF_WEB}")),
        ],
        "warm: true\napps: {app: {startup: 20s}}\nactions: [{at: 10s, restart: web}]\nexpect: [{during: 0s..5m, pdb: web, expectedPods: 4}]",
    );
}

#[test]
fn a_blocked_drain_goes_on_when_its_budget_is_changed_or_deleted() {
    let mended = format!(
        "apply: [{}]",
        budget("web", &format!("minAvailable: 1, {OF_WEB}"))
    );
    for action in [&mended, "delete: pdb/web"] {
        holds(&[&web(2), &budget("web", &format!("minAvailable: 2, {OF_WEB}"))], &format!("warm: true\nnodes: 2
actions: [{{at: 10s, drain: node-1}}, {{at: 62s, {action}}}, {{at: 2m, uncordon: node-1}}]
expect: [{{during: 10s..65s, node: node-1, drained: false, cordoned: true}}, {{at: 69s, node: node-1, drained: true}}, {{node: node-1, drained: true, cordoned: false}}]"));
    }
}

#[test]
fn a_drain_leaves_daemons_and_static_pods() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: etcd}, spec: {containers: [{name: etcd, image: 'etcd:3'}]}}";
    holds(&[&workload("DaemonSet", "", "")], &format!("warm: true\nstaticPods: [{pod}]\nactions: [{{at: 10s, drain: node-1}}]
expect: [{{at: 10s, node: node-1, drained: true}}, {{during: 0s..1m, pod: web, ready: true}}, {{during: 0s..1m, pod: etcd, ready: true}}]"));
}

#[test]
fn an_upgrade_keeps_what_the_budget_demands() {
    holds(&[&web(3), SERVICE, &budget("web", &format!("maxUnavailable: 1, {OF_WEB}"))], "warm: true\nnodes: 3\napps: {app: {startup: 20s}}
actions: [{at: 10s, drain: all}]
expect: [{during: 0s..10m, service: web, readyEndpoints: 2..}, {at: 40s, node: node-3, drained: false}, {by: 5m, node: node-3, drained: true, cordoned: false}]");
}

#[test]
fn the_api_server_refuses_a_bad_budget() {
    for (spec, message) in [
        (
            "minAvailable: 1, maxUnavailable: 1",
            "minAvailable and maxUnavailable cannot be both set",
        ),
        ("minAvailable: 101%", "must not be greater than 100%"),
        ("maxUnavailable: -1", "must be greater than or equal to 0"),
        ("minAvailable: '1'", "a valid percent string"),
        (
            "unhealthyPodEvictionPolicy: Always",
            "Unsupported value: \"Always\"",
        ),
        ("minAvailble: 1", "did you mean `minAvailable`?"),
    ] {
        Folder::with(
            "web.yaml",
            format!("{}\n---\n{}", web(1), budget("web", spec)),
        )
        .run("run web.yaml")
        .says(2, &[message, "web.yaml:3"]);
    }
}

#[test]
fn every_view_says_what_holds_a_drain() {
    let why = "the budget web needs 2";
    podsim("run budget-blocks-drain").says(0, &["(will retry after 5s)", "has not finished", why]);
    podsim("explain budget-blocks-drain --at 2m").says(0, &["node/node-1 is being drained", why]);
    podsim("describe budget-blocks-drain --of node/node-1").says(0, &["Unschedulable:  true", why]);
    podsim("describe budget-blocks-drain --of pdb").says(0, &["Allowed disruptions:  0"]);
    podsim("get budget-blocks-drain --of pdb").says(0, &["ALLOWED DISRUPTIONS", "N/A"]);
    podsim("get budget-blocks-drain --of nodes")
        .says(0, &["Ready,SchedulingDisabled", "node/node-2"]);
    let folder = Folder::new();
    folder
        .run("plot budget-blocks-drain --out a.svg")
        .says(0, &[]);
    assert!(
        ["node-1", "node-2", "held by a budget"]
            .iter()
            .all(|word| folder.read("a.svg").contains(word))
    );
}

#[test]
fn the_summary_times_each_node_and_the_whole() {
    podsim("run node-upgrade -o summary").says(
        0,
        &[
            "node/node-3: drained in ",
            "all 3 drains: ",
            "fewest 2",
            "0 of 18000 requests failed",
        ],
    );
}

#[test]
fn check_finds_a_budget_that_blocks_and_its_replay_and_fix_hold() {
    let daemons = workload("DaemonSet", "", "").replace("{name: web}", "{name: agent}");
    for (demand, other, fix) in [
        ("minAvailable: 2", "", "maxUnavailable: 1"),
        ("maxUnavailable: 0", "", "maxUnavailable: 1"),
        ("minAvailable: 60%", "", "maxUnavailable: 1"),
        ("maxUnavailable: 1", &daemons, "minAvailable: 0"),
    ] {
        let text = format!(
            "{}\n---\n{}\n---\n{other}",
            web(2),
            budget("web", &format!("{demand}, {OF_WEB}"))
        );
        let folder = Folder::with("web.yaml", &text);
        let report = folder
            .run("check web.yaml -o json --strict")
            .says(1, &[])
            .json();
        let finding = &report["findings"][0];
        assert_eq!(
            (&finding["name"], &finding["line"]),
            (&"budget-blocks-drain".into(), &3.into())
        );
        assert_eq!(finding["fix"], fix);
        folder
            .run(finding["replay"].as_str().unwrap())
            .says(0, &["has not finished"]);
        folder.write("web.yaml", text.replace(demand, fix));
        folder
            .run("check web.yaml --strict")
            .says(0, &["a node's drain takes"]);
    }
    let two = [
        web(3),
        budget("one", &format!("minAvailable: 1, {OF_WEB}")),
        budget("all", "minAvailable: 1, selector: {}"),
    ];
    Folder::with("web.yaml", two.join("\n---\n"))
        .run("check web.yaml")
        .says(0, &["budget-blocks-drain", "select the same pods"]);
}

#[test]
fn the_replays_of_a_drain_reach_its_best_and_its_worst() {
    let folder = Folder::with(
        "web.yaml",
        format!(
            "{}\n---\n{}",
            web(4),
            budget("web", &format!("maxUnavailable: 1, {OF_WEB}"))
        ),
    );
    let report = folder.run("check web.yaml -o json").json();
    let container = &report["containers"][0];
    assert!(
        container["drain"]["min"].as_f64() <= Some(2.0)
            && container["drain"]["max"].as_f64() > Some(45.0),
        "{container}"
    );
    for end in ["min", "max"] {
        let took: podsim::Time = container["drain"][end].to_string().parse().unwrap();
        folder
            .run(container["replays"]["drain"][end].as_str().unwrap())
            .says(0, &[&format!("drained in {took},")]);
    }
}

#[test]
fn the_suite_of_init_notices_a_budget_that_blocks_or_is_gone() {
    let manifests = |budget: &str| format!("{}\n---\n{SERVICE}\n---\n{budget}", web(6));
    let folder = Folder::with(
        "web.yaml",
        manifests(&budget("web", &format!("maxUnavailable: 1, {OF_WEB}"))),
    );
    folder.run("init web.yaml").says(0, &["web-drain"]);
    folder.run("test").says(0, &[]);
    folder.write(
        "web.yaml",
        manifests(&budget("web", &format!("maxUnavailable: 0, {OF_WEB}"))),
    );
    folder.run("test").says(1, &["a budget holds up a drain"]);
    folder.write("web.yaml", manifests(""));
    folder
        .run("test")
        .says(1, &["An upgrade of the nodes loses capacity"]);
}

#[test]
fn diagnose_tells_an_eviction_from_a_crash() {
    let dump = |conditions: &str| {
        format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: web}}\nspec: {{restartPolicy: Never, containers: [{{name: app, image: app}}]}}
status: {{phase: Failed, conditions: [{conditions}], containerStatuses: [{{name: app, restartCount: 0, ready: false, state: {{terminated: {{exitCode: 1, reason: Error}}}}}}]}}")
    };
    let folder = Folder::new();
    folder.pipe(&dump(""), "diagnose -").says(0, &["(crash)"]);
    folder
        .pipe(
            &dump("{type: DisruptionTarget, status: 'True', reason: EvictionByEvictionAPI}"),
            "diagnose -",
        )
        .says(0, &["did not crash", "as in the drain of its node"]);
    // The first problem is the replacement, which is still starting.
    let described = podsim("describe node-upgrade --at 22s").out;
    assert_eq!(
        folder.pipe(&described, "diagnose - -o json").json()["problems"][1]["cause"],
        "evicted"
    );
}

fn upgrade(manifests: &[&str], nodes: &str, how: &str, expect: &str) {
    holds(
        manifests,
        &format!(
            "warm: true\nduration: 1h\nnodes: {nodes}\nactions: [{{at: 1m, {how}}}]\nexpect: [{expect}]"
        ),
    );
}

#[test]
fn a_node_that_is_away_holds_up_the_next() {
    let expect = "{at: 4m, node: node-1, ready: false, cordoned: true}, {during: 0s..5m, node: node-2, cordoned: false},
      {at: 5m10s, node: node-1, ready: true, cordoned: false}, {at: 5m10s, node: node-2, cordoned: true}";
    upgrade(&[&web(3)], "3", "drain: all, away: 4m", expect);
    upgrade(
        &[&web(3)],
        "3",
        "drain: node-2, away: 4m",
        "{at: 4m, node: node-2, ready: false}, {node: node-2, cordoned: false},
      {during: 0s..1h, node: node-3, cordoned: false}",
    );
}

#[test]
fn several_nodes_go_at_once() {
    for at_once in ["2", "33%"] {
        upgrade(&[&web(3)], "6", &format!("drain: all, away: 4m, atOnce: {at_once}"), "{at: 2m, node: node-2, cordoned: true},
          {at: 2m, node: node-3, cordoned: false}, {at: 12m, node: node-6, cordoned: true}, {at: 14m, node: node-6, cordoned: false}");
    }
}

#[test]
fn a_spare_node_takes_the_pods_that_fit_nowhere_else() {
    let full = workload(
        "Deployment",
        "replicas: 3,",
        "resources: {requests: {cpu: 3}}",
    );
    let nodes = "{count: 3, cpu: 4, labels: {all: {pool: a}}}";
    upgrade(
        &[&full],
        nodes,
        "drain: all, away: 4m",
        "{at: 3m, deployment: web, readyReplicas: 2}",
    );
    upgrade(
        &[&full],
        nodes,
        "drain: all, away: 4m, surge: 1",
        "{at: 3m, deployment: web, readyReplicas: 3}, {deployment: web, readyReplicas: 3}",
    );
}

#[test]
fn a_spare_node_is_there_only_during_the_upgrade() {
    upgrade(&[&workload("DaemonSet", "", "")], "3", "drain: all, away: 4m, surge: 2", "{at: 59s, daemonset: web, replicas: 3},
      {at: 70s, daemonset: web, replicas: 5}, {at: 20m, daemonset: web, replicas: 3, readyReplicas: 3}");
}

#[test]
fn the_summary_and_a_sweep_give_the_time_of_an_upgrade() {
    let text = format!(
        "manifests: [{}, {SERVICE}]\nwarm: true\nnodes: 6\ntraffic: {{web: {{rate: 10}}}}\nactions: [{{at: 1m, drain: all, away: 4m, atOnce: 2}}]",
        web(6)
    );
    let folder = Folder::with("a.yaml", text);
    folder
        .run("run a.yaml -o summary")
        .says(0, &["back 4m1", "the upgrade took 12m"]);
    folder
        .run("run a.yaml -o summary --duration 10m")
        .says(0, &["it is still away", "the upgrade has not ended"]);
    folder
        .run("sweep a.yaml --seeds 5")
        .says(0, &["FAILED REQUESTS", "UPGRADE TIME", "12m"]);
}

#[test]
fn a_mistake_in_an_upgrade_is_named() {
    for (action, said) in [
        ("drain: all, atOnce: 0", "at least 1"),
        ("drain: all, surge: -1", "surge"),
        ("drain: all, away: -1m", "away"),
        ("drain: node-1, surge: 1", "goes with `drain: all`"),
        ("cordon: node-1, away: 1m", "goes with `drain`"),
    ] {
        let text = format!("manifests: [{}]\nactions: [{{at: 1m, {action}}}]", web(1));
        Folder::with("a.yaml", text)
            .run("run a.yaml")
            .says(2, &["a.yaml:2:", said]);
    }
}

#[test]
fn a_stored_trace_tells_of_a_refused_eviction_as_often_as_its_run() {
    let trace = podsim("run budget-blocks-drain -o jsonl").out;
    let table = podsim("run budget-blocks-drain")
        .says(0, &["error when evicting"])
        .out;
    assert_eq!(Folder::new().pipe(&trace, "run -").out, table);
}
