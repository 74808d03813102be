//! `check --baseline OLD --fail-on worse` fails each harm by its name and its edit, and passes the rest.

use serde_json::Value;

use crate::support::{Folder, Output, podsim, root};

const GATE: &str = "check new.yaml --baseline old.yaml --fail-on worse";
const BUDGET: &str = "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: web}\nspec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}\n";
const STARTUP: &str = "          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 5, failureThreshold: 24}\n";
const LIVENESS: &str = "          livenessProbe: {httpGet: {path: /healthz, port: http}}\n";
const READINESS: &str =
    "          readinessProbe: {httpGet: {path: /ready, port: http}, periodSeconds: 5}\n";
const PRE_STOP: &str = "          lifecycle: {preStop: {sleep: {seconds: 5}}}\n";
const REPLICAS: &str = "replicas: 3";

fn sound() -> String {
    std::fs::read_to_string(root().join("examples/web.yaml")).unwrap() + BUDGET
}

/// Each pair is a text, and what takes its place.
#[track_caller]
fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    })
}

fn change(old: &str, new: &str) -> Folder {
    let folder = Folder::with("old.yaml", old);
    folder.write("new.yaml", new);
    folder
}

fn judge(edits: &[(&str, &str)]) -> Output {
    change(&sound(), &edited(&sound(), edits)).run(GATE)
}

fn autoscaler(least: u32) -> String {
    let spec = format!(
        "{{scaleTargetRef: {{apiVersion: apps/v1, kind: Deployment, name: web}}, minReplicas: {least}, maxReplicas: 9}}"
    );
    format!(
        "{BUDGET}---\n{{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {{name: web}}, spec: {spec}}}\n"
    )
}

/// An edit, the harm's name, some of its cause, and what its replay's summary shows.
#[rustfmt::skip]
const HARMFUL: &[(&str, &str, &str, &str, &str)] = &[
    (REPLICAS, "replicas: 1", "pod-loss", "`replicas` of deployment/web went from `3` to `1`", "fewest 0"),
    (REPLICAS, "replicas: 0", "endpoints", "went from `3` to `0`", "had no endpoint"),
    (REPLICAS, "replicas: 3\n  strategy: {type: Recreate}", "rollout", "`RollingUpdate` to `Recreate`", "fewest 0"),
    (REPLICAS, "replicas: 3\n  strategy: {rollingUpdate: {maxUnavailable: 2}}", "rollout", "`maxUnavailable`", "fewest 1"),
    (BUDGET, "", "drain", "poddisruptionbudget/web is removed", "fewest 0"),
    ("maxUnavailable: 1", "maxUnavailable: 2", "drain", "`maxUnavailable: 1` to `maxUnavailable: 2`", "fewest 1"),
    ("maxUnavailable: 1", "minAvailable: 3", "drain", "`minAvailable: 3`", "has not finished"),
    ("1, selector: {matchLabels: {app: web}}", "1, selector: {matchLabels: {app: wbe}}", "drain", "`selector` of poddisruptionbudget/web", "fewest 0"),
    ("spec: {selector: {app: web}", "spec: {selector: {app: wbe}", "endpoints", "`selector.app` of service/web went from `web` to `wbe`", "had no endpoint"),
    ("targetPort: http", "targetPort: htp", "endpoints", "`http` to `htp`", "had no endpoint"),
    ("targetPort: http", "targetPort: 8081", "endpoints", "`http` to `8081`",
        "refused"),
    ("{port: 80,", "{port: 81,", "endpoints", "`ports[80]` of service/web is removed", ""),
    ("path: /ready, port: http", "path: /ready, port: 9090", "start", "`readinessProbe.httpGet.port`", "0/1 Running"),
    (PRE_STOP, "", "rollout", "`lifecycle.preStop` of app is removed", "had already stopped"),
    (STARTUP, "", "start", "`startupProbe` of app is removed", "probe kill"),
    (LIVENESS, "", "hang", "`livenessProbe` of app is removed", "0 restarts"),
    (READINESS, "", "hang", "`readinessProbe` of app is removed", "deployment/web"),
    ("/healthz, port: http}}", "/healthz, port: http}, failureThreshold: 1}", "stall", "`livenessProbe.failureThreshold` of app went from `3` to `1`", "probe kill"),
    ("app: web}}\n  template:\n    metadata: {labels: {app: web}}", "app: web, v: a}}\n  template:\n    metadata: {labels: {app: web, v: a}}", "apply", "", ""),
];

#[test]
fn each_harm_has_its_name_its_edit_and_a_replay_that_shows_it() {
    for &(old, new, name, cause, shown) in HARMFUL {
        let folder = change(&sound(), &edited(&sound(), &[(old, new)]));
        let report = folder.run(&format!("{GATE} -o json")).says(1, &[]).json();
        let harms = report["harms"].as_array().unwrap();
        let harm = harms.iter().find(|it| it["name"] == name);
        let harm = harm.unwrap_or_else(|| panic!("{new}: {harms:#?}"));
        assert!(harm["edits"].to_string().contains(cause), "{harm:#}");
        assert_eq!(harm["replay"].is_null(), shown.is_empty(), "{harm:#}");
        if let Some(replay) = harm["replay"].as_str() {
            let line = replay
                .trim_start_matches("podsim ")
                .trim_end_matches(" -o summary");
            folder.run(&format!("{line} -o summary")).says(0, &[shown]);
        }
    }
}

#[test]
fn undoing_a_harm_passes() {
    for &(old, new, name, ..) in HARMFUL {
        let is_a_trade = ["{port: 81,", "targetPort: 8081"].contains(&new) || name == "apply";
        if !is_a_trade {
            change(&edited(&sound(), &[(old, new)]), &sound())
                .run(GATE)
                .says(0, &[]);
        }
    }
}

#[test]
fn more_replicas_pass_at_any_size_even_where_requests_fail_today() {
    let careless = edited(&sound(), &[(PRE_STOP, ""), (READINESS, "")]);
    for manifests in [
        sound(),
        careless.clone(),
        careless.replace("Deployment", "StatefulSet"),
    ] {
        for (old, new) in [(1, 2), (2, 3), (3, 4), (3, 10), (4, 5), (7, 40)] {
            let [old, new] =
                [old, new].map(|size| manifests.replace(REPLICAS, &format!("replicas: {size}")));
            change(&old, &new).run(GATE).says(0, &[]);
        }
    }
}

#[test]
fn a_few_replicas_less_of_many_pass() {
    let [old, new] = [20, 16].map(|size| sound().replace(REPLICAS, &format!("replicas: {size}")));
    change(&old, &new).run(GATE).says(0, &[]);
}

#[test]
fn an_autoscaler_counts_with_its_minimum() {
    judge(&[(BUDGET, &autoscaler(3))]).says(0, &[]);
    judge(&[(BUDGET, &autoscaler(1))]).says(1, &["`minReplicas`", "The loss of one pod"]);
}

#[test]
fn what_bears_on_no_guarantee_passes() {
    for edits in [
        &[("web:1.0", "web:2.0")][..],
        &[("name: app", "name: server")],
        &[(
            "      containers:",
            "      terminationGracePeriodSeconds: 120\n      containers:",
        )],
        &[(
            "      containers:",
            "      initContainers: [{name: migrate, image: 'web:1.0'}]\n      containers:",
        )],
        &[(
            PRE_STOP,
            &format!("{PRE_STOP}        - {{name: logs, image: 'logs:1'}}\n"),
        )],
        &[("name: http,", "name: web,"), ("ort: http", "ort: web")],
        &[("targetPort: http", "targetPort: 8080")],
        &[(
            "kind: Deployment\nmetadata: {name: web}",
            "kind: Deployment\nmetadata: {name: shop}",
        )],
    ] {
        judge(edits).says(0, &[]);
    }
}

#[test]
fn a_new_name_hides_no_harm() {
    judge(&[("name: app", "name: server"), (LIVENESS, "")]).says(1, &["never restarted"]);
    judge(&[
        (
            "kind: Deployment\nmetadata: {name: web}",
            "kind: Deployment\nmetadata: {name: shop}",
        ),
        (REPLICAS, "replicas: 1"),
    ])
    .says(1, &["The loss of one pod"]);
}

#[test]
fn a_tcp_probe_guarantees_to_notice_a_closed_port() {
    let old = edited(
        &sound(),
        &[(
            LIVENESS,
            "          livenessProbe: {tcpSocket: {port: http}}\n",
        )],
    );
    let new = edited(
        &old,
        &[(
            "{tcpSocket: {port: http}}",
            "{tcpSocket: {port: http}, periodSeconds: 120}",
        )],
    );
    change(&old, &new)
        .run(GATE)
        .says(1, &["After its port has closed", "effect: refuse"]);
}

#[test]
fn a_workload_may_go_with_its_service_but_not_without_it_nor_the_service_alone() {
    let all = sound();
    let [deployment, service, _] = all.split("---\n").collect::<Vec<_>>()[..] else {
        panic!()
    };
    let gate = |new: &str| change(&all, new).run(&format!("{GATE} --allow-empty"));
    gate("# nothing").says(0, &["removed   service/web"]);
    gate(service).says(
        1,
        &["no longer selects any pod", "deployment/web is removed"],
    );
    gate(&format!("{deployment}{BUDGET}"))
        .says(1, &["It is gone, though deployment/web still runs"]);
}

#[test]
fn a_service_for_metrics_may_go_unless_its_workload_is_an_exporter() {
    let all = edited(
        &sound(),
        &[("{port: 80,", "{name: metrics, port: 80,"), (BUDGET, "")],
    );
    for (name, code, said) in [
        ("web", 0, "Whatever scrapes it"),
        ("web-exporter", 1, "It is gone"),
    ] {
        let old = all.replace("{name: web}", &format!("{{name: {name}}}"));
        change(&old, old.split("---").next().unwrap())
            .run(GATE)
            .says(code, &[said]);
    }
}

#[test]
fn what_podsim_cannot_judge_is_pointed_out() {
    let old = edited(
        &sound(),
        &[(
            PRE_STOP,
            &format!("{PRE_STOP}          resources: {{limits: {{memory: 1Gi}}}}\n"),
        )],
    );
    for (edit, said) in [
        (
            ("1Gi", "512Mi"),
            "`resources.limits.memory` of app went from `1Gi` to `512Mi`",
        ),
        (("path: /ready", "path: /readyz"), "`/ready` to `/readyz`"),
        (
            ("containerPort: 8080", "containerPort: 9090"),
            "must listen there",
        ),
        (
            (
                "      containers:",
                "      terminationGracePeriodSeconds: 10\n      containers:",
            ),
            "longer than that to stop",
        ),
    ] {
        change(&old, &edited(&old, &[edit]))
            .run(&format!("{GATE} -o markdown"))
            .says(0, &["### Not judged", said]);
    }
    let comment = change(&old, &old.replace("1Gi", "2Gi"))
        .run(&format!("{GATE} -o markdown"))
        .out;
    assert_eq!(comment.lines().count(), 1, "{comment}");
}

#[test]
fn an_edit_quotes_no_command_and_no_query() {
    for (old, new) in [
        (
            "exec: {command: [check, a]}",
            "exec: {command: [check, hunter2]}",
        ),
        (
            "httpGet: {port: 80, path: '/?k=a'}",
            "httpGet: {port: 80, path: '/?k=hunter2'}",
        ),
    ] {
        let [old, new] = [old, new].map(|handler| {
            edited(
                &sound(),
                &[(
                    LIVENESS,
                    &format!("          livenessProbe: {{{handler}}}\n"),
                )],
            )
        });
        for format in ["text", "markdown", "json", "sarif"] {
            let out = change(&old, &new)
                .run(&format!("{GATE} -o {format}"))
                .says(0, &["cannot tell whether"])
                .out;
            assert!(!out.contains("hunter2"), "{out}");
        }
    }
}

#[test]
fn the_fix_that_check_gives_is_a_patch_and_passes_the_gate() {
    let container = r#"{"name":"app","image":"a","livenessProbe":{"exec":{"command":["check","hunter2"]},"failureThreshold":2}}"#;
    let old = format!(
        r#"{{"kind":"Pod","metadata":{{"name":"web"}},"spec":{{"containers":[{container}]}}}}"#
    );
    for required in ["--startup 2m", "--stall 1m", "--restart-within 20s"] {
        let report = change("", &old)
            .run(&format!("check new.yaml {required} -o json"))
            .says(1, &[])
            .json();
        let (mut new, patch) = (
            serde_json::from_str::<Value>(&old).unwrap(),
            &report["unmet"][0]["patch"],
        );
        assert!(!patch.to_string().contains("hunter2"));
        json_patch::patch(
            &mut new,
            &serde_json::from_value::<json_patch::Patch>(patch.clone()).unwrap(),
        )
        .unwrap();
        let folder = change(&old, &new.to_string());
        folder
            .run(&format!("check new.yaml {required}"))
            .says(0, &[]);
        folder.run(&format!("{GATE} {required}")).says(0, &[]);
    }
    let blocked = change("", &sound().replace("maxUnavailable: 1", "minAvailable: 3"))
        .run("check new.yaml -o json")
        .json();
    assert_eq!(
        blocked["findings"][0]["patch"].to_string(),
        r#"[{"op":"remove","path":"/spec/minAvailable"},{"op":"add","path":"/spec/maxUnavailable","value":1}]"#
    );
}

#[test]
fn the_cases_that_once_passed_fail() {
    let gate = |name| {
        podsim(&format!(
            "check tests/files/gate/{name}.yaml --baseline tests/files/gate/gate-base.yaml --fail-on worse,findings -o markdown"
        ))
    };
    assert_eq!(
        gate("gate-base")
            .says(0, &["no change"])
            .out
            .lines()
            .count(),
        1
    );
    gate("gate-no-budget").says(1, &["poddisruptionbudget/prod/web is removed"]);
    gate("gate-recreate").says(1, &["A rollout now leaves 0 of 3"]);
    gate("gate-selector").says(1, &["no longer selects any pod"]);
    podsim("check tests/files/gate/dependency-update.txt").says(0, &["1 container"]);
}
