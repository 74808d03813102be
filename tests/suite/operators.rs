//! Conditions that go by other objects.

use crate::support::{Folder, holds, podsim, workload};

#[test]
fn a_term_may_ask_for_an_object_or_its_condition() {
    holds(&[&workload("Deployment", "", "")], "objects:
  route/web: {exists: false, reconcile: 5s, conditions: {Accepted: [{object: deployment/web, condition: Available}]}}
  site/web: {conditions: {Routed: [{object: route/web, condition: Accepted}], Bare: [{object: route/web, exists: false}]}}
actions: [{at: 20s, create: route/web}, {at: 40s, edit: route/web}, {at: 1m, delete: route/web}]
expect:
  - {at: 19s, object: site/web, conditions: {Routed: False NotFound, Bare: true}}
  - {at: 24s, object: site/web, conditions: {Routed: False NotAccepted, Bare: False StillExists}}
  - {during: 26s..40s, object: site/web, conditions: {Routed: true}}
  - {at: 44s, object: site/web, conditions: {Routed: false}}
  - {at: 50s, object: site/web, conditions: {Routed: true}}
  - {at: 62s, object: site/web, conditions: {Routed: False NotFound, Bare: true}}");
}

#[test]
fn a_warm_cluster_has_settled_in_any_order() {
    holds(
        &[&workload("Deployment", "", "")],
        "warm: true
objects:
  a/a: {conditions: {Ready: [{any: [{mode: x}, {object: b/b, condition: Ready}]}]}}
  b/b: {conditions: {Ready: [{object: c/c, condition: Ready}]}}
  c/c: {conditions: {Ready: [{deployment: web}]}}
expect: [{during: 0s..1m, object: a/a, conditions: {Ready: true}}]",
    );
}

#[test]
fn a_wait_names_the_condition_that_is_to_blame() {
    let wait = "wait gateway-exposure platform/demo --for condition=ExposureReady";
    podsim(&format!("{wait} --timeout 1m")).says(
        1,
        &[
            "because Programmed of gateway/public is False",
            "because load-balancer is down",
        ],
    );
    podsim(&format!("{wait} --timeout 10s")).says(1, &["because httproute/demo does not exist"]);
    podsim(&format!(
        "{wait} --with objects.platform/demo.mode=internal"
    ))
    .says(0, &["condition met at 1s"]);
}

#[test]
fn objects_that_wait_for_one_another_say_so() {
    let objects = "objects: {a/a: {conditions: {Ready: [{object: b/b, condition: Ready}]}}, b/b: {conditions: {Ready: [{object: a/a, condition: Ready}]}}}";
    let text = format!("manifests: [{}]\n{objects}", workload("Deployment", "", ""));
    Folder::with("s.yaml", &text)
        .run("wait s.yaml a/a --for condition=Ready")
        .says(1, &["they wait for one another"]);
    Folder::with(
        "s.yaml",
        text.replace("condition: Ready", "condition: Redy"),
    )
    .run("run s.yaml")
    .says(2, &["`Redy` matches no condition of b/b", "s.yaml:2"]);
}
