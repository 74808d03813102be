//! The suite that `podsim init` writes passes harmless edits, and fails harmful ones by its `expect`.

use serde_json::{Value, json};

use crate::support::{Folder, root};

/// A sound workload with its Service, as JSON so that it is easy to edit.
struct Sound {
    workload: Value,
    service: Value,
}

fn sound(kind: &str, replicas: u32, handler: Value, hook: Value, liveness_period: u32) -> Sound {
    let probe = |period: u32, failures: u32| {
        let mut probe = handler.clone();
        probe["periodSeconds"] = json!(period);
        probe["failureThreshold"] = json!(failures);
        probe
    };
    let app = json!({
        "name": "app", "image": "app:v1", "ports": [{"name": "http", "containerPort": 8080}],
        "startupProbe": probe(5, 24), "livenessProbe": probe(liveness_period, 3), "readinessProbe": probe(5, 2),
        "lifecycle": {"preStop": hook},
    });
    let labels = json!({"app": "web"});
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": [app]}});
    let mut spec = json!({"selector": {"matchLabels": labels}, "template": template});
    if kind != "DaemonSet" {
        spec["replicas"] = json!(replicas);
    }
    let ports = json!([{"name": "http", "port": 80, "targetPort": "http"}]);
    Sound {
        workload: json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": "web"}, "spec": spec}),
        service: json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": {"selector": labels, "ports": ports}}),
    }
}

fn http() -> Value {
    json!({"httpGet": {"path": "/healthz", "port": "http"}})
}

fn sleep() -> Value {
    json!({"sleep": {"seconds": 5}})
}

impl Sound {
    /// With the value at a path under the workload's `spec` replaced, or removed by null.
    fn with(&self, path: &str, value: Value) -> String {
        let mut objects = json!({"spec": self.workload["spec"], "service": self.service["spec"]});
        let path = path.replace("APP", "spec/template/spec/containers/0");
        let place = path
            .split('/')
            .fold(&mut objects, |object, key| match key.parse::<usize>() {
                Ok(index) => &mut object[index],
                Err(_) => &mut object[key],
            });
        *place = value;
        let (mut workload, mut service) = (self.workload.clone(), self.service.clone());
        workload["spec"] = objects["spec"].take();
        service["spec"] = objects["service"].take();
        format!("{workload}\n---\n{service}\n")
    }

    fn text(&self) -> String {
        self.with("APP/image", json!("app:v1"))
    }

    fn harmful_edits(&self) -> Vec<(String, &'static str)> {
        let handler = ["httpGet", "tcpSocket", "grpc"].into_iter().find(|key| {
            !self.workload["spec"]["template"]["spec"]["containers"][0]["livenessProbe"][key]
                .is_null()
        });
        let port = |probe: &str| {
            self.with(
                &format!("APP/{probe}Probe/{}/port", handler.unwrap()),
                json!(9090),
            )
        };
        let mut edits = vec![
            (
                self.with("APP/startupProbe/failureThreshold", json!(20)),
                "killed before it is up",
            ),
            (
                self.with("APP/startupProbe", Value::Null),
                "killed before it is up",
            ),
            (
                self.with("APP/livenessProbe/periodSeconds", json!(3)),
                "A stall of",
            ),
            (
                self.with("APP/livenessProbe/failureThreshold", json!(10)),
                "has not been restarted",
            ),
            (
                self.with("APP/readinessProbe", Value::Null),
                "is still Ready",
            ),
            (port("liveness"), "does not listen on"),
            (port("readiness"), "does not listen on"),
            (
                self.with("service/ports/0/targetPort", json!("htp")),
                "its targetPort",
            ),
            (
                self.with("service/selector/app", json!("wbe")),
                "its selector",
            ),
            (self.with("APP/lifecycle", Value::Null), "drops requests"),
        ];
        if self.workload["kind"] == "Deployment" {
            edits.push((
                self.with("spec/strategy", json!({"type": "Recreate"})),
                "loses capacity",
            ));
        }
        edits
    }

    fn is_guarded(&self) {
        let folder = Folder::with("web.yaml", self.text());
        let written = folder
            .run("init web.yaml")
            .says(0, &["scenarios/web.yaml", "scenarios/web-rollout.yaml"]);
        assert!(!written.out.contains("Left out"), "{}", written.out);
        folder.run("test --seeds 30").says(0, &[]);
        for (edited, harm) in self.harmful_edits() {
            folder.write("edited.yaml", edited);
            folder.run("test --manifests edited.yaml").says(1, &[harm]);
        }
        folder.run("test --update").says(0, &[]);
        for (path, value) in [
            ("APP/image", json!("app:v2")),
            ("APP/env", json!([{"name": "LEVEL", "value": "debug"}])),
            ("APP/resources", json!({"requests": {"cpu": "2"}})),
            ("spec/template/metadata/labels/team", json!("shop")),
        ] {
            folder.write("web.yaml", self.with(path, value));
            folder.run("test").says(0, &["golden"]);
        }
    }
}

#[test]
fn a_deployment_is_guarded() {
    sound("Deployment", 3, http(), sleep(), 10).is_guarded();
}

#[test]
fn one_replica_with_tcp_probes_and_a_shell_hook_is_guarded() {
    let hook = json!({"exec": {"command": ["sh", "-c", "sleep 10"]}});
    sound(
        "Deployment",
        1,
        json!({"tcpSocket": {"port": 8080}}),
        hook,
        15,
    )
    .is_guarded();
}

#[test]
fn a_stateful_set_is_guarded() {
    sound(
        "StatefulSet",
        3,
        http(),
        json!({"exec": {"command": ["drain"]}}),
        10,
    )
    .is_guarded();
}

#[test]
fn a_daemon_set_with_grpc_probes_is_guarded() {
    sound("DaemonSet", 0, json!({"grpc": {"port": 8080}}), sleep(), 20).is_guarded();
}

#[test]
fn a_pod_with_a_sidecar_is_guarded() {
    let mut web = sound("Deployment", 4, http(), sleep(), 10);
    let probe = json!({"httpGet": {"port": 15021}, "periodSeconds": 2, "failureThreshold": 15});
    web.workload["spec"]["template"]["spec"]["initContainers"] = json!([
        {"name": "migrate", "image": "app:v1"},
        {"name": "proxy", "image": "proxy:v1", "restartPolicy": "Always", "startupProbe": probe, "readinessProbe": probe, "livenessProbe": probe},
    ]);
    web.is_guarded();
}

#[test]
fn it_works_from_a_pipe_and_never_overwrites() {
    let web = sound("Deployment", 2, http(), sleep(), 10);
    let folder = Folder::with("scenarios/web-hang.yaml", "mine");
    folder
        .pipe(&web.text(), "init -")
        .says(2, &["web-hang.yaml exists"]);
    assert!(
        folder.read("scenarios/web-hang.yaml") == "mine"
            && !folder.path("scenarios/web.yaml").exists()
    );

    let folder = Folder::new();
    folder
        .pipe(&web.text(), "init -")
        .says(0, &["--manifests -"]);
    folder.run("test").says(2, &["--manifests -"]);
    folder
        .pipe(&web.text(), "test --manifests - --update")
        .says(0, &["7 passed"]);
    folder
        .pipe(
            &web.with("APP/startupProbe", Value::Null),
            "test --manifests -",
        )
        .says(1, &["restarts 0 to"]);
}

#[test]
fn what_fails_already_is_left_out_and_named() {
    let web = sound("Deployment", 2, http(), sleep(), 10);
    let folder = Folder::with(
        "web.yaml",
        web.with("APP/readinessProbe/httpGet/port", json!("htp")),
    );
    folder
        .run("init web.yaml")
        .says(0, &["Left out", "never Ready"]);
}

fn case(name: &str) -> String {
    std::fs::read_to_string(root().join(format!("tests/files/gate/{name}.yaml"))).unwrap()
}

#[test]
fn the_cases_that_once_failed_on_a_seed_pass() {
    for name in ["init-drain-seeds", "init-hang-seeds", "init-job-ttl"] {
        let folder = Folder::with("a.yaml", case(name));
        folder.run("init a.yaml").says(0, &[]);
        folder.run("test --seeds 50").says(0, &[]);
    }
}

#[test]
fn a_namesake_in_another_namespace_breaks_no_suite() {
    let prod = case("init-no-namespace");
    let folder = Folder::with("k8s/prod.yaml", &prod);
    folder.run("init k8s").says(0, &[]);
    folder.write(
        "k8s/staging.yaml",
        prod.replace("namespace: prod", "namespace: staging"),
    );
    folder.run("test").says(0, &[]);
}

#[test]
fn the_fixes_that_check_advises_pass_the_suite() {
    let web = sound("Deployment", 3, http(), sleep(), 10);
    for missing in ["APP/lifecycle", "APP/readinessProbe", "APP/startupProbe"] {
        let folder = Folder::with("web.yaml", web.with(missing, Value::Null));
        folder.run("init web.yaml").says(0, &[]);
        folder.write("web.yaml", web.text());
        folder.run("test --seeds 10").says(0, &[]);
    }
}

#[test]
fn force_writes_the_suite_anew_and_keeps_what_is_the_teams() {
    let web = sound("Deployment", 2, http(), sleep(), 10);
    let folder = Folder::with("web.yaml", web.text());
    folder.run("init web.yaml").says(0, &[]);
    let starter = folder.read("scenarios/web.yaml") + "# ours\n";
    folder.write("scenarios/web.yaml", &starter);
    folder.write("scenarios/web-own.yaml", &starter);
    folder.write("web.yaml", web.with("APP/livenessProbe", Value::Null));
    folder.run("test").says(1, &["has not been restarted"]);
    folder.run("init web.yaml").says(2, &["--force"]);
    folder
        .run("init web.yaml --force")
        .says(0, &["Removed scenarios/web-hang.yaml"]);
    folder.run("test").says(0, &["web-own.yaml"]);
    assert_eq!(folder.read("scenarios/web.yaml"), starter);
}
