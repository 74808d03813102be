//! What pages and pictures hold, and what they say of two runs. `tests/page` tries the page in a browser.

use podsim::{Scenario, Values};

use crate::support::{Folder, READINESS, SERVICE, pod, podsim, workload};

const SECRETS: &str = "# comment-SECRET
apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations: {kubectl.kubernetes.io/last-applied-configuration: annotation-SECRET}
spec:
  containers:
    - name: app  # inline-SECRET
      image: app:v1
      command: [run, --token=command-SECRET]
      args: [argument-SECRET]
      env: [{name: TOKEN, value: variable-SECRET}]
      livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: Authorization, value: header-SECRET}]}}
      readinessProbe: {exec: {command: [curl -u exec-SECRET]}}
      lifecycle: {postStart: {exec: {command: [login, hook-SECRET]}}}
";

#[test]
fn nothing_private_is_in_a_page_or_a_picture_unless_it_is_asked_for() {
    let folder = Folder::with("a.yaml", SECRETS);
    folder.write("b.yaml", SECRETS.replace("SECRET", "SECRET-2"));
    let faults =
        "--set 'faults=[{after: 20s, for: 20s, effect: hang}, {after: 40s, effect: error}]'";
    folder
        .run(&format!(
            "run a.yaml {faults} -o jsonl --show-values --out a.jsonl"
        ))
        .says(0, &[]);
    folder.run("run b.yaml -o jsonl --out b.jsonl").says(0, &[]);
    for input in [
        &format!("a.yaml {faults}")[..],
        "a.yaml --vs b.yaml",
        "a.yaml --set env.0.value=flag-SECRET --vs-set 'livenessProbe={httpGet: {port: 80, httpHeaders: [{name: A, value: SECRET}]}}'",
        "a.yaml --vs-set readinessProbe=null --action '{at: 1m, apply: b.yaml}'",
        "a.jsonl",
        "a.jsonl --vs b.jsonl",
    ] {
        for file in ["out.html", "out.svg"] {
            folder
                .run(&format!("plot {input} --out {file}"))
                .says(0, &[]);
            assert!(!folder.read(file).contains("SECRET"), "{input}: {file}");
        }
        folder
            .run(&format!("plot {input} --out out.html --show-values"))
            .says(0, &[]);
        assert!(folder.read("out.html").contains("header-SECRET"), "{input}");
    }
}

#[test]
fn two_runs_are_the_same_only_when_all_their_inputs_are() {
    let manifest = workload("Deployment", "", "env: [{name: MODE, value: one}]");
    let text = format!(
        "manifests: [{manifest}, {SERVICE}]\ntraffic: {{web: {{rate: 1, proxyLag: 1s}}}}\nwarm: false\ndependencies: {{db: {{outages: [{{at: 1m}}]}}}}"
    );
    let folder = Folder::with("before/s.yaml", &text);
    for (old, new, said) in [
        ("warm", "warm", "A and B have the same inputs."),
        ("false", "true", "warm is false in A and true in B"),
        ("1s", "2s", "traffic.web.proxyLag is 1s in A and 2s in B"),
        ("1m", "2m", "dependencies.db.outages is"),
        (
            "value: one",
            "value: two",
            "deployment/web differs in what is masked",
        ),
        (
            "selector: {app: web}",
            "selector: {app: db}",
            "service/web.spec.selector.app is web in A and db in B",
        ),
    ] {
        folder.write("after/s.yaml", text.replace(old, new));
        folder
            .run("plot before/s.yaml --vs after/s.yaml --out out.svg")
            .says(0, &[]);
        let picture = folder.read("out.svg");
        assert!(
            picture.contains(said) && picture.contains("before/s.yaml vs. after/s.yaml"),
            "{said}"
        );
        assert_eq!(picture.contains("have the same"), old == new);
    }
    folder
        .run("run before/s.yaml -o jsonl --out t.jsonl")
        .says(0, &[]);
    folder
        .run("plot before/s.yaml --vs t.jsonl --out out.svg")
        .says(0, &[]);
    assert!(!folder.read("out.svg").contains("have the same"));
    folder
        .run("plot before/s.yaml --vs t.jsonl --vs-kubernetes 1.35 --out out.svg")
        .says(2, &["t.jsonl is a trace"]);
}

#[test]
fn a_page_has_the_manifest_as_its_flags_leave_it_and_names_them() {
    let folder = Folder::new();
    folder
        .run("plot lesson --set livenessProbe.periodSeconds=7 --out a.html")
        .says(0, &[]);
    let page = folder.read("a.html");
    assert!(
        page.contains("periodSeconds: 7")
            && page.contains("Given: --set livenessProbe.periodSeconds=7")
    );
}

#[test]
fn explain_tells_of_what_each_scenario_teaches() {
    podsim("explain whole-life").says(
        0,
        &[
            "has been pulled",
            "postStart hook runs",
            "preStop hook runs first",
            "As a sidecar",
        ],
    );
    podsim("explain whole-life --at 85s")
        .says(0, &["Its preStop hook is running", "It is a sidecar"]);
    podsim("explain whole-life --at 15s").says(0, &["is being pulled"]);
    podsim("explain slow-post-start --at 10s").says(0, &["Its postStart hook has begun"]);
    podsim("explain tcp-proves-little --at 2m").says(0, &["Since 1m, app hangs"]);
    podsim("explain two-containers --at 30s").says(0, &["ran out of memory"]);
    podsim("explain backoff-reset --at 15m").says(0, &["ten minutes since the last start"]);
}

#[test]
fn a_scenario_written_as_one_file_gives_the_same_run() {
    for (name, _) in podsim::built_in_scenarios() {
        let scenario = Scenario::open(name)
            .unwrap()
            .seed(u64::MAX)
            .set("*/*.terminationGracePeriodSeconds=20")
            .unwrap()
            .set("*/*.latency=5ms")
            .unwrap();
        let again = Scenario::from_yaml(&scenario.to_yaml(Values::Shown)).unwrap();
        assert!(
            scenario.simulate().unwrap().records() == again.simulate().unwrap().records(),
            "{name}"
        );
        Scenario::from_yaml(&scenario.to_yaml(Values::Masked)).unwrap();
    }
}

#[test]
fn a_plot_shows_a_ready_container_whose_app_is_not_up() {
    for (container, is_shown) in [("", true), (READINESS, false)] {
        let folder = Folder::with("web.yaml", pod("", container));
        folder
            .run("plot web.yaml --set startup=5m --out web.svg")
            .says(0, &[]);
        assert_eq!(
            folder.read("web.svg").contains("the app is not up"),
            is_shown
        );
    }
}
