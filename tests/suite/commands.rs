//! The commands, where the docs do not already show their output.

use std::process::{Command, Stdio};

use crate::support::{Folder, LIVENESS, pod, podsim, workload};

#[test]
fn a_bare_manifest_runs_with_its_assumptions_shown() {
    let folder = Folder::with(
        "my-pod.yaml",
        pod(
            "",
            &format!("{LIVENESS} args: [serve], ports: [{{containerPort: 8080}}]"),
        ),
    );
    folder.run("run my-pod.yaml").says(
        0,
        &[
            "0 restarts",
            "healthy at once",
            "port 80 is open",
            "--set listen=8080",
        ],
    );
    folder
        .run("run my-pod.yaml --set listen=8080")
        .says(0, &["CrashLoopBackOff"]);
    folder
        .run("run my-pod.yaml -o jsonl")
        .says(0, &[r#""flag":"--set listen=8080""#]);
    folder.run("plot my-pod.yaml --out a.svg").says(0, &[]);
    let picture = folder.read("a.svg");
    assert!(picture.contains("Assumed of") && !picture.contains("--set"));
}

#[test]
fn views_of_a_trace_equal_those_of_its_scenario() {
    for name in [
        "lesson",
        "whole-life",
        "stale-condition",
        "liveness-on-dependency",
    ] {
        let folder = Folder::new();
        folder
            .run(&format!("run {name} -o jsonl --out trace.jsonl"))
            .says(0, &[]);
        for view in [
            "run",
            "run -o events",
            "run -o csv",
            "get --at 50s --of all",
            "describe --at 50s --of all",
            "explain",
        ] {
            assert_eq!(
                folder.run(&format!("{view} trace.jsonl")).out,
                folder.run(&format!("{view} {name}")).out,
                "{view} {name}"
            );
        }
    }
}

#[test]
fn a_recording_is_described_as_kubectl_described_it() {
    let real = std::fs::read_to_string(
        crate::support::root().join("tests/recordings/1.34/liveness-dead-port/take-1.txt"),
    )
    .unwrap();
    let ours =
        podsim("describe tests/recordings/1.34/liveness-dead-port/take-1.jsonl --at 30m").out;
    let counts = |text: &str| {
        text.split("(x")
            .skip(1)
            .map(|rest| rest.split(' ').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(counts(&ours), counts(&real));
    podsim("describe liveness-dead-port").says(0, &["(x6 over "]);
}

#[test]
fn readers_pass_over_what_they_do_not_know() {
    let trace = podsim("run crash-loop -o jsonl")
        .out
        .replace(r#""source":"row""#, r#""later":1,"source":"row""#)
        + "{\"t\":1200,\"source\":\"later\"}\n";
    assert_eq!(
        Folder::new().pipe(&trace, "get -").out,
        podsim("get crash-loop").out
    );
}

#[test]
fn a_later_moment_extends_the_duration() {
    podsim("get crash-loop --at 2h").says(0, &["120m"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_podsim"));
    let mut child = command
        .args(["run", "crash-loop", "--duration", "30d", "-o", "jsonl"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn a_live_replay_prints_the_same() {
    assert_eq!(
        podsim("run whole-life --speed 5000x").out,
        podsim("run whole-life").out
    );
}

#[test]
fn targets_are_never_guessed() {
    let folder = Folder::with(
        "two.yaml",
        format!(
            "{}\n---\n{}",
            pod("", LIVENESS),
            workload("Deployment", "", LIVENESS).replace("web", "api")
        ),
    );
    folder
        .run("run two.yaml --set listen=81")
        .says(2, &["web/app, api/app"]);
    folder
        .run("run two.yaml --set app.listen=81")
        .says(2, &["ambiguous", "*/app"]);
    folder
        .run("run two.yaml -o summary --set api/app.listen=81 --set api.replicas=2")
        .says(0, &["pod/web: 1/1 Running; 0 restarts", "2 x 0/1"]);
    folder
        .run("run two.yaml -o summary --only web --set listen=81 --set livenessProbe.failureThreshold=999")
        .says(0, &["0 restarts"]);
    folder
        .run("run two.yaml --only wbe")
        .says(2, &["did you mean `web`"]);
}

#[test]
fn manifests_replace_a_scenarios_list() {
    let folder = Folder::with(
        "s.yaml",
        "manifests: [absent.yaml]\napps: {app: {listen: []}}",
    );
    folder
        .pipe(&pod("", LIVENESS), "run s.yaml --manifests -")
        .says(0, &["CrashLoopBackOff"]);
}

#[test]
fn a_sweep_is_the_same_on_any_number_of_threads_and_in_parts() {
    let sweep = |flags: &str| {
        podsim(&format!("sweep slow-start-killed --vary 'startup=20s..40s,1s' --vary 'listen=[8080],[1,2]' {flags}"))
            .says(0, &[])
    };
    assert_eq!(
        sweep("--seeds 60 -o csv --threads 1").out,
        sweep("--seeds 60 -o csv --threads 5").out
    );
    let [whole, first, second] = ["60", "0..29", "30..59"]
        .map(|seeds| sweep(&format!("--seeds {seeds} -o json")).json()["variants"][0].take());
    let count = |variant: &serde_json::Value| variant["runsWithRestart"].as_u64().unwrap();
    assert!(count(&whole) == count(&first) + count(&second) && (10..50).contains(&count(&whole)));
    podsim(whole["replay"].as_str().unwrap())
        .says(0, &[&format!("; {} restarts", whole["restarts"]["max"])]);
}

#[test]
fn pictures_name_what_differs() {
    let folder = Folder::new();
    folder
        .run("plot crash-loop --vs-kubernetes 1.35 --vs-set exit.after=9s --out a.svg")
        .says(0, &[]);
    assert!(
        folder
            .read("a.svg")
            .contains("exit.after is 5s in A and 9s in B; version is 1.36 in A and 1.35 in B")
    );
    folder.run("plot lesson --out a.html").says(0, &[]);
    assert!(folder.read("a.html").len() < 300_000);
    for line in [
        "plot lesson --out a.png",
        "sweep crash-loop --seeds 3 --out a.png",
    ] {
        folder.run(line).says(0, &[]);
        assert!(
            std::fs::read(folder.path("a.png"))
                .unwrap()
                .starts_with(b"\x89PNG")
        );
    }
    folder
        .run("plot lesson --out a.gif")
        .says(2, &[".svg, .png or .html"]);
}

#[test]
fn init_writes_a_scenario_that_passes_and_never_overwrites() {
    let folder = Folder::with("k8s/web.yaml", workload("Deployment", "", LIVENESS));
    folder
        .run("init k8s/web.yaml")
        .says(0, &["scenarios/web.yaml"]);
    folder.run("test").says(0, &[" passed, 0 failed"]);
    folder.write("scenarios/web.yaml", "mine");
    folder.run("init k8s").says(2, &["--force"]);
    assert_eq!(folder.read("scenarios/web.yaml"), "mine");
}

#[test]
fn a_built_in_scenario_can_be_written_out() {
    assert_eq!(
        Folder::with("mine.yaml", podsim("list whole-life").out)
            .run("run mine.yaml")
            .out,
        podsim("run whole-life").out
    );
}

#[test]
fn editors_and_shells_get_completions() {
    let schema = podsim("schema").json();
    assert!(
        schema["properties"]["apps"]["additionalProperties"]["properties"]["faults"]
            .to_string()
            .contains("refuse")
    );
    podsim("completions bash").says(0, &["--restart-within", "--vs-set"]);
}

#[test]
fn a_later_apply_wins_only_on_the_fields_that_it_changes() {
    let folder = Folder::with("old.yaml", workload("Deployment", "replicas: 3,", ""));
    folder.write("new.yaml", workload("Deployment", "replicas: 6,", ""));
    let run =
        folder.run("run old.yaml -o summary --set replicas=2 --set image=x:1 --action '{at: 1m, apply: new.yaml}'");
    assert!(!run.says(0, &["6 x 1/1"]).out.contains("rollout"));
}

#[test]
fn only_a_deadline_is_explained_as_one() {
    let trace = Folder::new()
        .pipe(&pod("activeDeadlineSeconds: 10,", ""), "run - -o jsonl")
        .out;
    let ask =
        |trace: &str, command: &str| Folder::new().pipe(trace, &format!("{command} - --at 1m"));
    ask(&trace, "explain").says(0, &["ran past its activeDeadlineSeconds"]);
    ask(&trace, "describe").says(0, &["Message:"]);
    let evicted = trace.replace(
        r#""phase":"Failed","reason":"DeadlineExceeded""#,
        r#""phase":"Failed","reason":"Evicted""#,
    );
    assert!(
        !ask(&evicted, "explain")
            .says(0, &["with the reason Evicted"])
            .out
            .contains("ran past")
    );
    assert!(
        !ask(&evicted, "describe")
            .says(0, &["Evicted"])
            .out
            .contains("Message:")
    );
}

#[cfg(unix)]
#[test]
fn it_is_a_kubectl_plugin_under_that_name() {
    let folder = Folder::new();
    let plugin = folder.path("kubectl-podsim");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_podsim"), &plugin).unwrap();
    let printed = |words: [&str; 2]| {
        let output = std::process::Command::new(&plugin)
            .args(words)
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(printed(["run", "--help"]).contains("Usage: kubectl podsim run"));
    assert_eq!(printed(["get", "lesson"]), podsim("get lesson").out);
}
