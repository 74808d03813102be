//! Versions of Kubernetes as people give them, and what podsim says of each.

use crate::support::{Folder, pod, podsim};

#[test]
fn a_version_is_read_as_clusters_print_it() {
    for (given, model) in [
        ("1.31", "1.31"),
        ("v1.31.4", "1.31"),
        ("1.30.9-eks-5d632ec", "1.30"),
        ("v1.33.2+k3s1", "1.33"),
    ] {
        podsim(&format!("run crash-loop -o summary --kubernetes {given}"))
            .says(0, &[&format!("Kubernetes {model},")]);
    }
    podsim("run crash-loop --kubernetes 1.29").says(2, &["nearest", "1.30"]);
    podsim("run crash-loop --kubernetes 1.40").says(2, &["nearest", "1.38"]);
    podsim("run crash-loop -o summary --kubernetes 1.37").says(0, &["from the source only"]);
}

#[test]
fn the_default_and_the_lesson_are_of_the_newest_recorded_version() {
    for scenario in ["crash-loop", "lesson"] {
        let output = podsim(&format!("run {scenario} -o summary")).says(0, &["Kubernetes 1.36,"]);
        assert_eq!(output.err, "");
    }
}

#[test]
fn init_writes_the_version_down() {
    let folder = Folder::with("web.yaml", pod("", "livenessProbe: {httpGet: {port: 80}}"));
    folder.run("init web.yaml --kubernetes 1.30").says(0, &[]);
    for entry in folder.path("scenarios").read_dir().unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        assert!(text.contains("kubelet: {version: \"1.30\"}"), "{text}");
    }
    folder
        .run("init web.yaml --out -")
        .says(0, &["version: \"1.36\""]);
}

#[test]
fn from_1_38_a_refused_grpc_probe_fails_at_once() {
    let folder = Folder::with(
        "web.yaml",
        pod("", "livenessProbe: {grpc: {port: 90}, timeoutSeconds: 5}"),
    );
    let events = |version| {
        folder
            .run(&format!(
                "run web.yaml --set listen=80 --duration 12s -o events --kubernetes {version}"
            ))
            .out
    };
    assert!(!events("1.37").contains("Unhealthy"));
    assert!(events("1.38").contains("connection refused"));
}

#[test]
fn an_upgrade_that_weakens_a_startup_probe_is_told() {
    let probes = "startupProbe: {httpGet: {port: 80}, periodSeconds: 30, failureThreshold: 10}, \
                  livenessProbe: {httpGet: {port: 80}, periodSeconds: 2, failureThreshold: 2}";
    let folder = Folder::with("web.yaml", pod("", probes));
    for unaffected in ["1.34", "1.38"] {
        folder
            .run(&format!(
                "check web.yaml --startup 60s --kubernetes {unaffected}"
            ))
            .says(0, &[]);
    }
    folder
        .run("check web.yaml --startup 60s --kubernetes 1.35 --baseline-kubernetes 1.34")
        .says(
            1,
            &["worse", "does not protect", "Fix, verified by simulation"],
        );
    folder
        .run("explain web.yaml --kubernetes 1.35 --set startup=40s --set 'faults=[{at: 2m, until: restart, effect: hang}]'")
        .says(0, &["startup probe did not protect it"]);
}

#[test]
fn the_readiness_race_is_pinned_only_by_its_name() {
    let folder = Folder::with(
        "web.yaml",
        pod(
            "",
            "readinessProbe: {httpGet: {port: 80}, periodSeconds: 20}",
        ),
    );
    let ready = |pin: &str| {
        folder
            .run(&format!(
                "wait web.yaml pod/web --for=condition=Ready --timeout=10s --pin {pin}"
            ))
            .code
    };
    assert_eq!(
        ["all=max", "readinessRace=min", "readinessRace=max"].map(ready),
        [0, 0, 1]
    );
}

#[test]
fn the_controllers_edge_cases_hold() {
    podsim("test tests/faults --seeds 10").says(0, &["34 passed"]);
}

#[test]
fn kubectl_is_followed_on_jobs_probes_and_absent_objects() {
    let file = |name| format!("tests/kubectl/{name}.yaml");
    podsim(&format!(
        "describe {} --at 65s --kubernetes 1.36",
        file("describe")
    ))
    .says(
        0,
        &[
            "Terminating (lasts <invalid>)",
            "ReplicaSet/web-",
            "/h%3Fx=1",
            "spec.initContainers{init}",
        ],
    );
    podsim(&format!("get {} --at 30s --of all", file("get-jobs")))
        .says(0, &["web-1-", "3/1 of 3", "0/0", "DURATION"]);
    podsim(&format!(
        "wait {} job/late --for=condition=Complete",
        file("wait-missing")
    ))
    .says(1, &["NotFound"]);
    podsim(&format!(
        "wait {} pod/gone --for=delete",
        file("wait-missing")
    ))
    .says(0, &[]);
}

#[test]
fn the_narrower_pin_wins_in_any_order() {
    let run = |pins| {
        podsim(&format!(
            "run crash-loop -o jsonl --duration 1m --pin {pins}"
        ))
        .out
    };
    assert_eq!(run("relist=min,all=max"), run("all=max,relist=min"));
    assert_ne!(run("relist=min,all=max"), run("all=max"));
}
