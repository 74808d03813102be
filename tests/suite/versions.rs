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
    podsim("run crash-loop --kubernetes 1.40").says(2, &["nearest", "1.37"]);
    podsim("run crash-loop -o summary --kubernetes 1.37").says(0, &["from the source only"]);
}

#[test]
fn an_upgrade_that_weakens_a_startup_probe_is_told() {
    let probes = "startupProbe: {httpGet: {port: 80}, periodSeconds: 30, failureThreshold: 10}, \
                  livenessProbe: {httpGet: {port: 80}, periodSeconds: 2, failureThreshold: 2}";
    let folder = Folder::with("web.yaml", pod("", probes));
    folder.run("check web.yaml --startup 60s").says(0, &[]);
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
    podsim("test tests/faults --seeds 10").says(0, &["23 passed"]);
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
