//! `podsim explain` names the real cause.

use crate::support::{Folder, LIVENESS, pod, podsim};

#[test]
fn an_explanation_leads_with_the_failure_and_its_reason() {
    let folder = Folder::with("web.yaml", pod("", LIVENESS));
    for (setting, reason) in [
        (
            "startup=45s",
            "refused, since the app is still starting (it takes 45s)",
        ),
        ("listen=81", "refused, since nothing listens on port 80"),
        (
            "'faults={effect: fail, status: 503}'",
            "answers with HTTP 503",
        ),
        ("latency=2s", "within its timeout of 1s"),
    ] {
        for moment in ["", "--at 10m"] {
            let out = folder
                .run(&format!("explain web.yaml --set {setting} {moment}"))
                .out;
            let lead = out
                .lines()
                .take(3)
                .map(str::trim)
                .collect::<Vec<_>>()
                .join(" ");
            assert!(lead.contains(reason), "{out}");
        }
    }
}

#[test]
fn explain_names_the_dependency_that_holds_a_start_back() {
    let output = podsim("explain liveness-on-dependency --at 110").says(0, &["waits for db"]);
    assert!(!output.out.contains("it takes 15s"), "{}", output.out);
}

#[test]
fn explain_gives_a_warm_pod_the_age_that_describe_does() {
    podsim("explain liveness-on-dependency --at 10").says(0, &["has been running for 60m"]);
}

#[test]
fn a_headline_counts_kills_by_their_cause() {
    let flags = "--with warm=true --duration 5m --set startup=60s --set 'faults={at: 10s, until: restart, effect: hang}'";
    let told =
        Folder::with("web.yaml", pod("", LIVENESS)).run(&format!("explain web.yaml {flags}"));
    let told = told.out.split_whitespace().collect::<Vec<_>>().join(" ");
    let causes = "times: once because no answer comes within its timeout of 1s; ";
    let rest = told.split_once(causes).expect(&told).1;
    assert!(
        rest[1..].starts_with(
            " times because the connection is refused, since the app is still starting"
        ),
        "{told}"
    );
}

#[test]
fn an_exit_in_a_recording_is_not_called_its_own() {
    podsim("explain crash-loop").says(0, &["exits by itself with 1"]);
    let recorded = podsim("explain tests/recordings/1.34/crash-after-5s/take-1.jsonl")
        .says(0, &["exits with 1"]);
    assert!(!recorded.out.contains("by itself"), "{}", recorded.out);
}

#[test]
fn a_start_that_waits_for_a_dependency_says_so_with_no_probe() {
    let scenario = "
manifests: [{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: a}]}}]
dependencies: {db: {outages: [{at: 0s, for: 60s}]}}
apps: {app: {dependsOn: {db: [start]}}}
";
    let folder = crate::support::Folder::with("s.yaml", scenario);
    folder
        .run("explain s.yaml")
        .says(0, &["The start of app waits for db, which is down."]);
    folder
        .run("explain s.yaml --at 30s")
        .says(0, &["It started while db was down"]);
}
