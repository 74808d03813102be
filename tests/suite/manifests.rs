//! Manifests in the shapes in which people have them.

use crate::support::{Folder, LIVENESS, pod, podsim, root, workload};

const CLEAN: &str = "\
# Sonde d'activité, 存活探针
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {port: 80}
        periodSeconds: 8
";

fn outcome(content: impl AsRef<[u8]>) -> String {
    Folder::with("dépôt 文件/pod.yaml", content)
        .run("run 'dépôt 文件' --set listen=81 -o csv")
        .says(0, &[])
        .out
}

#[test]
fn every_verdict_of_the_api_server_is_matched() {
    let verdicts = std::fs::read_to_string(root().join("tests/validation/verdicts.tsv")).unwrap();
    for line in verdicts.lines().skip(1) {
        let [file, verdict, message] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (output, place) = (
            podsim(&format!(
                "run tests/validation/{file} -o summary --kubernetes 1.34"
            )),
            format!("{file}:"),
        );
        let said = message
            .split_once("is invalid: ")
            .or(message.split_once("strict decoding error: "))
            .map_or("", |parts| parts.1);
        if verdict == "accepted" {
            output.says(0, &[])
        } else {
            output.says(2, &[&place, said])
        };
    }
}

/// The wording of these is ours, so only the verdict and the place are held to.
#[test]
fn each_kind_is_validated_as_by_the_api_server() {
    for folder in ["tests/validation/kinds", "tests/validation/scheduling"] {
        let verdicts = std::fs::read_to_string(root().join(folder).join("verdicts.tsv")).unwrap();
        for line in verdicts.lines().skip(1) {
            let (file, verdict) = line.split_once('\t').unwrap();
            let output = podsim(&format!(
                "run {folder}/{file} -o summary --duration 1s --kubernetes 1.34"
            ));
            if verdict.starts_with("accepted") {
                output.says(0, &[]);
            } else {
                output.says(2, &[&format!("{file}:")]);
            }
        }
    }
}

#[test]
fn an_autoscaler_is_validated_as_by_the_api_server() {
    let folder = "tests/validation/autoscaling";
    let verdicts = std::fs::read_to_string(root().join(folder).join("verdicts.tsv")).unwrap();
    for line in verdicts.lines().skip(1) {
        let (file, verdict) = line.split_once('\t').unwrap();
        let output = Folder::new().pipe(
            &workload("Deployment", "", ""),
            &format!(
                "run - {}/{folder}/{file} -o summary --kubernetes 1.34",
                root().display()
            ),
        );
        if verdict.starts_with("accepted") {
            output.says(0, &[]);
        } else {
            output.says(2, &[&format!("{file}:")]);
        }
    }
}

/// The verdicts on 1.33 and 1.34 are a real API server's.
#[test]
fn what_is_valid_depends_on_the_version() {
    for (file, accepted, refused) in [
        ("scheduling/container-restart-policy", "1.34", "1.33"),
        ("scheduling/init-restart-policy-never", "1.34", "1.33"),
        ("scheduling/pod-request-below-containers", "1.33", "1.34"),
        ("kinds/service-name-digit", "1.36", "1.35"),
    ] {
        let run = |version| {
            podsim(&format!(
                "run tests/validation/{file}.yaml -o summary --kubernetes {version}"
            ))
        };
        run(accepted).says(0, &[]);
        run(refused).says(2, &[".yaml:"]);
    }
}

#[test]
fn unused_update_parameters_are_judged_by_kind() {
    let run = |kind: &str, more: &str| {
        let spec = format!("{more} updateStrategy: {{type: OnDelete, rollingUpdate: {{}}}},");
        Folder::new().pipe(&workload(kind, &spec, ""), "run - -o summary")
    };
    run("StatefulSet", "").says(2, &["rollingUpdate"]);
    run("StatefulSet", "serviceName: web,").says(2, &["rollingUpdate"]);
    run("DaemonSet", "").says(0, &["daemonset/web"]);
}

#[test]
fn however_it_was_saved_the_result_is_the_same() {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(order)
            .collect::<Vec<u8>>()
    };
    let json = r#"{"kind":"List","items":[{"kind":"Pod","metadata":{"name":"web"},"spec":{"containers":[{"name":"app","image":"app:v1","livenessProbe":{"httpGet":{"port":80},"periodSeconds":8}}]}}]}"#;
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "  \n"),
        CLEAN.trim_end().to_owned(),
        format!(
            "---\n# nothing\n---\n{CLEAN}---\nkind: ConfigMap\ndata: {{livenessProbe: x}}\n---\n"
        ),
        CLEAN.replace(": 8\n", ": 010\n"),
        CLEAN.replace(
            "periodSeconds: 8",
            "<<: {periodSeconds: 8, timeoutSeconds: null}",
        ),
        CLEAN.replace(
            "periodSeconds: 8",
            "periodSeconds: 3\n        periodSeconds: 8",
        ),
        json.replace(',', ",\n\t"),
    ];
    for content in texts
        .into_iter()
        .map(String::into_bytes)
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        assert_eq!(
            outcome(&content),
            outcome(CLEAN),
            "{}",
            String::from_utf8_lossy(&content)
        );
    }
}

#[test]
fn what_is_not_a_manifest_yet_gets_its_cause_and_its_cure() {
    let run = |content: &[u8]| Folder::with("a.yaml", content).run("run a.yaml");
    run(CLEAN.replace("  name: web", "\tname: web").as_bytes())
        .says(2, &["a.yaml:5", "a tab", "spaces"]);
    run(CLEAN.replace("web", "{{ .Release.Name }}").as_bytes())
        .says(2, &["a.yaml:5", "helm template"]);
    run(format!("{{{{- if .Values.on }}}}\n{CLEAN}{{{{- end }}}}").as_bytes())
        .says(2, &["a.yaml:1", "helm template"]);
    run(b"resources: [a.yaml]").says(2, &["kubectl kustomize"]);
    run(b"kind: Pod\n# caf\xe9").says(2, &["a.yaml:2", "UTF-8"]);
    run(b"kind: ConfigMap").says(2, &["nothing to simulate", "1 ConfigMap"]);
}

#[test]
fn a_probe_is_never_dropped_silently() {
    let run = |manifest: String| {
        Folder::with(
            "a.yaml",
            format!("---\n# Source: chart/templates/web.yaml\n{manifest}"),
        )
        .run("run a.yaml")
    };
    run(pod("", &format!("resources: {{{LIVENESS}}}"))).says(
        2,
        &[
            "a.yaml:3",
            "belongs on a container",
            "chart/templates/web.yaml",
        ],
    );
    run(pod(
        "",
        &format!("ports: [{{containerPort: 80, {LIVENESS}}}]"),
    ))
    .says(2, &["belongs on a container"]);
    run(workload("Deployment", LIVENESS, "")).says(2, &["belongs on a container"]);
    run(pod("", "liveness: {}, ReadinessProbe: {}, preStop: {}")).says(
        2,
        &[
            "`livenessProbe`",
            "`readinessProbe`",
            "a container's lifecycle",
        ],
    );
    run(pod("", "livenessProbe: {tcpSocket: {port: 1}, timeout: 5}"))
        .says(2, &["`timeoutSeconds`"]);
    run(workload("Deploymnet", "", "")).says(2, &["`Deployment`"]);
    run(pod("", "somethingNew: 1, lifecycle: {stopSignal: SIGINT}"))
        .says(0, &["warning: unknown field", "does not model"]);
}

#[test]
fn a_dump_is_counted_once_and_its_status_is_called_out() {
    let status =
        "status: {containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]}, spec:";
    let owned = pod("", "").replace(
        "name: web, labels: {",
        "name: web-1a-x, ownerReferences: [{kind: ReplicaSet, name: web-1a}], labels: {pod-template-hash: 1a, ",
    );
    let run = |items: String| {
        Folder::new().pipe(&format!("kind: List\nitems: [{items}]"), "run - -o summary")
    };
    assert!(
        !run(format!("{owned}, {}", workload("Deployment", "", "")))
            .says(0, &["deployment/web: 1 x"])
            .out
            .contains("pod/")
    );
    run(owned.replace("spec:", status)).says(
        0,
        &["pod/web-1a-x", "shows CrashLoopBackOff", "healthy app"],
    );
}

#[test]
fn a_custom_kind_runs_as_plain_replicas() {
    let rollout = workload("Rollout", "replicas: 2, strategy: {canary: {}},", "")
        .replace("apps/v1", "argoproj.io/v1alpha1");
    Folder::new()
        .pipe(&rollout, "run -")
        .says(0, &["plain replicas", "rollout/web: 2 x 1/1 Running"]);
}
