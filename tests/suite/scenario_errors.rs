//! A mistake in a scenario gets its file, its line and a way out.

use crate::support::{Folder, SERVICE, podsim, workload};

#[test]
fn each_is_located_and_named() {
    let cases = [
        ("duration: 5 parsecs", "not a duration"),
        ("durration: 5m", "did you mean `duration`"),
        ("staticPods: [wbe.yaml]", "did you mean `web.yaml`"),
        ("apps: {ap: {}}", "did you mean `app`"),
        (
            "apps: {app: {faults: [{effect: hnag}]}}",
            "did you mean `hang`",
        ),
        ("apps: {app: {faults: [{effect: slow}]}}", "needs `latency`"),
        ("apps: {app: {startup: 70s..40s}}", "runs backwards"),
        (
            "apps: {app: {dependsOn: {db: start}}}",
            "`db` matches no dependency",
        ),
        ("expect: [{pod: wbe, restarts: 0}]", "did you mean `web`"),
        ("expect: [{pod: web}]", "expects nothing"),
        (
            "expect: [{at: 1h, pod: web, restarts: 0}]",
            "after the scenario's end",
        ),
        (
            "expect: [{service: web, failedRequests: 0}]",
            "gets no requests",
        ),
        ("expect: [{service: web, restarts: 0}]", "does not apply"),
        (
            "actions: [{at: 1s, scale: {of: deployment/api, replicas: 1}}]",
            "`deployment/api` matches no",
        ),
        (
            "actions: [{at: 1s, nodeDown: node-2}]",
            "`node-2` matches no node",
        ),
        (
            "kubelet: {version: 1.20}",
            "1.20 is not modelled; the nearest version that is modelled is 1.30",
        ),
        (
            "objects: {a/b: {conditions: {X: [Y], Y: [Z], Z: [Y]}}}",
            "cycle among conditions: Y -> Z -> Y",
        ),
        ("format: 2", "upgrade podsim"),
    ];
    let folder = Folder::with(
        "web.yaml",
        format!("{}\n---\n{SERVICE}", workload("Deployment", "", "")),
    );
    for (line, message) in cases {
        folder.write("s.yaml", format!("manifests: [web.yaml]\n{line}"));
        assert_eq!(
            folder.run("run s.yaml").says(2, &["s.yaml:2", message]).out,
            ""
        );
    }
}

#[test]
fn all_are_reported_at_once() {
    let manifest = workload(
        "Deployment",
        "replicas: -1,",
        "livenessProbe: {periodSeconds: 5s}",
    );
    Folder::with("s.yaml", format!("sead: 1\nmanifests: [{manifest}]"))
        .run("run s.yaml")
        .says(2, &["`seed`", "spec.replicas", "write 5", "handler type"]);
}

#[test]
fn what_matches_nothing_is_named() {
    podsim("run lessno").says(2, &["did you mean `lesson`"]);
    podsim("run lesson --set lissen=80").says(2, &["did you mean `listen`"]);
    podsim("run rollout-stuck --set template.metadata.labels.app=x --set selector=null")
        .says(0, &["selector app=web of service/web matches no pod"]);
    podsim("run whole-life --action '{at: 110s, delete: pod/web}' -o summary")
        .says(0, &["at 1m50s, delete pod/web was refused"]);
}

#[test]
fn what_would_have_no_effect_is_called_out() {
    let cases = [
        (
            "--set 'faults=[{effect: fail, probe: readiness}]'",
            "the readiness probe has no effect",
        ),
        (
            "--set 'faults=[{effect: fail, port: 99}]'",
            "port 99 has no effect",
        ),
        (
            "--set 'overrides=[{when: {image: nope}, startup: 1s}]'",
            "override for nope has no effect",
        ),
        ("--action '{at: 2h, delete: pod/web}'", "after the end"),
        (
            "--action '{at: 1m, nodeDown: node-1}'",
            "it has one node (--with nodes=3)",
        ),
    ];
    for (flags, message) in cases {
        podsim(&format!("run slow-start-killed -o summary {flags}")).says(0, &[message]);
    }
    podsim("get rollout-stuck --of deploymnets").says(2, &["deployment/web"]);
    podsim("sweep lesson --seed 7").says(2, &["--seeds"]);
}

#[test]
fn a_name_is_suggested_only_when_it_is_near() {
    let folder = Folder::with("bomb.yaml", workload("Deployment", "", ""));
    for command in [
        "run nope.yaml",
        "run bomb.yaml --action '{at: 1s, explode: web}'",
    ] {
        assert!(
            !folder
                .run(command)
                .says(2, &[])
                .err
                .contains("did you mean")
        );
    }
    folder
        .run("run bomb.yml")
        .says(2, &["did you mean `bomb.yaml`?"]);
    folder
        .run("run bomb.yaml --action '{at: 1s, restrat: web}'")
        .says(2, &["did you mean `restart`?"]);
}
