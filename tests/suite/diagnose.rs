//! `podsim diagnose`, on what kubectl printed of real pods.

use std::path::PathBuf;

use podsim::{DiagnoseOptions, Diagnosis, KubectlOutput, Time};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::support::{Folder, podsim, root};

pub fn read(path: &str) -> String {
    std::fs::read_to_string(root().join("tests").join(path)).unwrap()
}

pub fn diagnose(text: &str) -> Result<Diagnosis, podsim::Error> {
    let mut output = KubectlOutput::default();
    output.add("paste", text)?;
    output.diagnose(&DiagnoseOptions::default())
}

pub fn problems(text: &str) -> Vec<Value> {
    let json: Value = serde_json::from_str(&diagnose(text).unwrap().to_json()).unwrap();
    json["problems"].as_array().unwrap().clone()
}

fn incidents() -> Vec<(String, Value)> {
    let entries = root().join("tests/incidents").read_dir().unwrap();
    let folders: Vec<PathBuf> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect();
    assert_eq!(folders.len(), 22);
    let each = folders.iter().map(|folder| {
        let name = format!("incidents/{}", folder.file_name().unwrap().display());
        let truth = serde_json::from_str(&read(&format!("{name}/truth.json"))).unwrap();
        (name, truth)
    });
    each.collect()
}

#[test]
fn each_incident_has_its_cause_and_its_explanation() {
    incidents().par_iter().for_each(|(name, truth)| {
        for files in [
            &["dump.json"][..],
            &["describe.txt"],
            &["pods.yaml", "events.txt"],
            &["get.txt", "describe.txt", "events.txt"],
        ] {
            let mut output = KubectlOutput::default();
            for file in files {
                output.add(file, &read(&format!("{name}/{file}"))).unwrap();
            }
            let found = output
                .diagnose(&DiagnoseOptions::default())
                .unwrap()
                .problems();
            let told = format!("{name} {files:?}: {found:#?}");
            assert_eq!(
                found.len(),
                usize::from(!truth["cause"].is_null()),
                "{told}"
            );
            for problem in found {
                assert_eq!(
                    json!([problem.cause, problem.container]),
                    json!([truth["cause"], truth["container"]]),
                    "{told}"
                );
                let listed: Vec<Value> = problem
                    .explanations
                    .iter()
                    .map(|name| json!(name))
                    .collect();
                assert!(
                    truth["explanation"].is_null()
                        || listed
                            .iter()
                            .take(3)
                            .any(|name| *name == truth["explanation"]),
                    "{told}"
                );
                assert!(
                    truth["excluded"]
                        .as_array()
                        .into_iter()
                        .flatten()
                        .all(|name| !listed.contains(name)),
                    "{told}"
                );
                assert!(problem.is_recovered || truth["recovered"] != true, "{told}");
            }
        }
    });
}

#[test]
fn a_row_or_the_events_alone_give_no_wrong_cause() {
    for (name, truth) in incidents() {
        for file in ["get.txt", "events.txt"] {
            let found = problems(&read(&format!("{name}/{file}")));
            assert_eq!(found.is_empty(), truth["cause"].is_null(), "{name}/{file}");
            for problem in found {
                assert!(
                    problem["cause"] == truth["cause"] || problem["cause"] == "unknown",
                    "{name}/{file}: {problem:#}"
                );
            }
        }
    }
}

#[test]
fn each_paste_has_its_cause_however_it_was_saved() {
    for line in read("pastes/causes.tsv").lines().skip(1) {
        let cells: Vec<&str> = line.split('\t').collect();
        let paste = read(&format!("pastes/{}.txt", cells[0]));
        let each_line = |lead: &str, end: &str| {
            paste
                .lines()
                .map(|line| format!("{lead}{line}{end}\n"))
                .collect::<String>()
        };
        for text in [
            paste.clone(),
            paste.replace('\n', "\r"),
            each_line("", "\r"),
            each_line("    ", ""),
            each_line("> ", ""),
            each_line("\x1b[0m", "\x1b[K"),
        ] {
            assert_eq!(problems(&text)[0]["cause"], cells[1], "{text}");
        }
    }
}

#[test]
fn the_scenario_passes_and_forecasts_the_restarts() {
    incidents().par_iter().for_each(|(name, truth)| {
        let fitted = diagnose(&read(&format!("{name}/dump.json")))
            .unwrap()
            .fit()
            .unwrap();
        fitted.scenario.verify().unwrap();
        let later: Time = truth["later"]["at"].as_str().unwrap().parse().unwrap();
        let rows = fitted.scenario.simulate().unwrap().rows_at(later);
        let real = truth["later"]["restarts"].as_array().unwrap();
        assert_eq!(rows.len(), real.len(), "{name}");
        for (row, real) in rows.iter().zip(real) {
            assert!(
                real.as_u64().unwrap().abs_diff(row.restarts.count.into()) <= 1,
                "{name}: {row:?}"
            );
        }
    });
}

#[test]
fn no_output_has_a_value_that_may_be_secret() {
    let mut dump: Value = serde_json::from_str(&read("incidents/slow-start/dump.json")).unwrap();
    for pod in dump["items"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .filter(|item| item["kind"] == "Pod")
    {
        pod["metadata"]["annotations"] = json!({"token": "hunter2"});
        let container = &mut pod["spec"]["containers"][0];
        container["env"] = json!([{"name": "PASSWORD", "value": "hunter2"}]);
        container["args"] = json!(["--password=hunter2"]);
        container["livenessProbe"]["httpGet"]["httpHeaders"] =
            json!([{"name": "Authorization", "value": "hunter2"}]);
        container["livenessProbe"]["httpGet"]["path"] = json!("/healthz?token=hunter2");
        container["lifecycle"] = json!({"preStop": {"exec": {"command": ["stop", "hunter2"]}}});
    }
    let folder = Folder::with("dump.json", dump.to_string());
    let mut all = String::new();
    for format in ["text", "json", "markdown"] {
        all += &folder
            .run(&format!(
                "diagnose dump.json -o {format} --out s.yaml --plot p.html"
            ))
            .says(0, &["kubectl patch", "copy"])
            .out;
    }
    folder.run("test s.yaml").says(0, &["1 passed"]);
    assert!(!(all + &folder.read("s.yaml") + &folder.read("p.html")).contains("hunter2"));
}

#[test]
fn input_with_no_pod_is_told_what_to_collect() {
    let folder = Folder::with("notes.txt", "It keeps restarting!\n");
    folder
        .run("diagnose notes.txt")
        .says(2, &["kubectl get pods,events -o json"]);
    folder
        .run("diagnose notes.txt --out notes.txt")
        .says(2, &["would replace"]);
}

#[test]
fn run_and_check_point_to_diagnose() {
    for command in ["run", "check"] {
        podsim(&format!("{command} tests/incidents/crash/describe.txt"))
            .says(2, &["podsim diagnose"]);
        podsim(&format!("{command} tests/incidents/crash/get.txt")).says(2, &["podsim diagnose"]);
        podsim(&format!("{command} tests/incidents/crash/pods.yaml")).says(0, &["podsim diagnose"]);
    }
}

#[test]
fn a_watch_is_a_trace() {
    let folder = Folder::new();
    for file in ["pods.json", "events.json"] {
        folder.write(file, read(&format!("watch/{file}")));
    }
    folder
        .run("run pods.json")
        .says(0, &["1/1     Running", "CrashLoopBackOff"]);
    folder
        .run("run pods.json events.json -o events")
        .says(0, &["BackOff"]);
    folder
        .run("plot pods.json events.json --vs crash-loop --out both.svg")
        .says(0, &[]);
    assert!(folder.read("both.svg").contains("backing off"));
}

#[cfg(unix)]
#[test]
fn from_cluster_only_reads_and_picks_the_named_workload() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::with(
        "kubectl",
        "#!/bin/sh\necho \"$@\" >>asked\n[ \"$2\" = pods ] && /bin/cat crash.json oom.json\n",
    );
    std::fs::set_permissions(
        folder.path("kubectl"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    folder.write("crash.json", read("incidents/crash/dump.json"));
    folder.write("oom.json", read("incidents/oom/dump.json"));
    let run = |target: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_podsim"));
        command
            .args(["diagnose", "--from-cluster", target, "-n", "a; b"])
            .env("PATH", folder.path(""))
            .current_dir(folder.path(""));
        command.output().unwrap()
    };
    let text = String::from_utf8(run("deploy/quotes").stdout).unwrap();
    assert!(
        text.contains("(oom)") && !text.contains("shipping"),
        "{text}"
    );
    assert_eq!(run("sts/quotes").status.code(), Some(2));
    for line in folder.read("asked").lines() {
        assert!(
            (line.starts_with("get ") || line.starts_with("version "))
                && line.ends_with("--namespace=a; b"),
            "{line}"
        );
    }
}

#[cfg(unix)]
#[test]
fn from_cluster_shows_prompts_and_uses_what_it_may_read() {
    use std::os::unix::fs::PermissionsExt;
    let script = "#!/bin/sh\ncase \"$2\" in\npods) echo 'Enter the code ABCD' >&2; /bin/cat pods.json;;\ndeployments*) /bin/cat dump.json; exit 1;;\nesac\n";
    let folder = Folder::with("kubectl", script);
    std::fs::set_permissions(
        folder.path("kubectl"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let dump: Value = serde_json::from_str(&read("incidents/wrong-port/dump.json")).unwrap();
    let of = |is_pod: bool| {
        dump["items"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|item| (item["kind"] == "Pod") == is_pod)
            .cloned()
            .collect::<Vec<_>>()
    };
    let mut pods = of(true);
    for pod in &mut pods {
        pod["spec"]["containers"]
            .as_array_mut()
            .unwrap()
            .insert(0, json!({"name": "proxy", "image": "proxy:1"}));
    }
    folder.write("pods.json", json!({"items": pods}).to_string());
    folder.write("dump.json", json!({"items": of(false)}).to_string());
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_podsim"))
        .args([
            "diagnose",
            "--from-cluster",
            "deploy/wallet",
            "--context",
            "staging",
            "--kubeconfig",
            "my config",
        ])
        .env("PATH", folder.path(""))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains("kubectl --context=staging '--kubeconfig=my config' patch")
            && text.contains("containers/0/name"),
        "{text}"
    );
    assert!(String::from_utf8(output.stderr).unwrap().contains("ABCD"));
}

/// The cause and the explanations of each problem in what a recording ended with.
fn of_recording(name: &str) -> Value {
    let found = diagnose(&read(&format!("recordings/{name}/take-1.txt")))
        .unwrap()
        .problems();
    found
        .iter()
        .map(|problem| json!([problem.cause, problem.explanations.first()]))
        .collect()
}

#[test]
fn a_kill_is_told_by_its_failures_where_its_event_is_dropped_or_names_no_probe() {
    assert_eq!(
        of_recording("1.34/liveness-dead-port")[0][0],
        "liveness-kill"
    );
    assert_ne!(
        of_recording("1.34/liveness-dead-port")[0][1],
        "stops-answering"
    );
    for name in [
        "1.35/sidecar-liveness-kill",
        "1.34/never-liveness-kill",
        "1.34/never-liveness-sigterm-ignored",
    ] {
        assert_eq!(of_recording(name)[0][0], "liveness-kill", "{name}");
    }
    assert_eq!(of_recording("1.34/image-change")[0][0], "spec-changed");
    assert_eq!(of_recording("1.34/sidecar-outlived"), json!([]));
}

#[test]
fn a_few_old_kills_do_not_explain_a_crash_loop() {
    let paste = "State: Waiting\n  Reason: CrashLoopBackOff\nLast State: Terminated\n  Exit Code: 1\nRestart Count: 612\nEvents:\n\
                 Normal  Pulled   2m (x613 over 21d)  kubelet  Container image \"api:1\" already present on machine\n\
                 Normal  Killing  50m (x2 over 20d)   kubelet  Container api failed liveness probe, will be restarted\n";
    assert_eq!(problems(paste)[0]["cause"], "crash");
    assert_eq!(
        problems(&paste.replace("x2 ", "x600 "))[0]["cause"],
        "liveness-kill"
    );
}

#[test]
fn a_pod_that_is_stuck_outside_its_probes_is_no_healthy_one() {
    let cases = [
        (
            "web-0   0/1   Init:0/2   0   5h",
            "podsim finds no reason for that in the output",
        ),
        (
            "Name: web\nNamespace: shop\nStatus: Terminating (lasts 3d)\nContainers:\n  app:\n    State: Running",
            "Terminating",
        ),
        (
            "10s  Warning  FailedCreatePodSandBox  pod/web  Failed to create pod sandbox: no addresses",
            "sandbox",
        ),
        (
            "Warning  Unhealthy  5s (x9 over 90s)  kubelet  Liveness probe failed: \"curl\": executable file not found in $PATH",
            "cannot pass",
        ),
    ];
    for (paste, words) in cases {
        let text = diagnose(paste).unwrap().to_text();
        assert!(text.contains(words), "{text}");
    }
    assert_eq!(
        of_recording("1.34/readiness-gate"),
        json!([["not-ready", null]])
    );
    assert_eq!(
        problems("dns-5d78c9869d-zbcd2   1/1   Running   2   164d")[0]["recovered"],
        true
    );
}

#[test]
fn an_exit_whose_events_the_rate_limit_may_have_dropped_is_not_called_a_crash() {
    assert!(
        !of_recording("1.30/random-3016")
            .to_string()
            .contains("crash")
    );
}

#[test]
fn only_the_declared_port_cures_a_wrong_one() {
    let folder = Folder::with("pod.txt", read("incidents/wrong-port/describe.txt"));
    folder
        .run("diagnose pod.txt --out incident.yaml")
        .says(0, &[]);
    let with = |port| {
        folder.run(&format!(
            "run incident.yaml -o summary --set livenessProbe.httpGet.port={port}"
        ))
    };
    assert_eq!(with(3000).says(0, &["; 0 restarts"]).err, "");
    with(3002).says(0, &["probe kills"]);
}

fn explanations(text: &str) -> Vec<String> {
    let all = problems(text)[0]["explanations"]
        .as_array()
        .unwrap()
        .clone();
    all.iter()
        .map(|it| it["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_slow_start_may_be_throttled_only_under_a_low_limit() {
    let under = |limit: &str| {
        let limits = format!("    Limits:\n      cpu:  {limit}\n    Liveness:");
        explanations(&read("incidents/slow-start/describe.txt").replace("    Liveness:", &limits))
    };
    assert_eq!(under("200m")[..2], ["slow-start", "throttled"]);
    assert!(!under("2").contains(&"throttled".to_owned()));
}

#[test]
fn too_many_requests_and_replicas_that_time_out_together_may_be_overloaded() {
    let is_overloaded = |text: &str| explanations(text).contains(&"overloaded".to_owned());
    let outage = read("incidents/outage/describe.txt");
    assert!(!is_overloaded(&outage));
    assert!(is_overloaded(
        &outage.replace("statuscode: 503", "statuscode: 429")
    ));
    assert!(is_overloaded(
        &podsim("describe overload-spiral --at 5m").out
    ));
    assert!(!is_overloaded(&read("incidents/slow-start/describe.txt")));
}
