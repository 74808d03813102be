//! The library gives what the commands print, and tells errors apart.

use podsim::{
    CheckOptions, ErrorKind, Figure, Files, FindingName, Listing, Requirement, Scenario, Severity,
    Suite, SweepOptions, Time, Trace, Trend,
};

use crate::support::{Folder, LIVENESS, pod, podsim, root, workload};

fn crash_loop() -> Scenario {
    Scenario::open("crash-loop").unwrap()
}

fn jsonl(scenario: &Scenario) -> Vec<u8> {
    let mut bytes = Vec::new();
    scenario.play().write(Listing::Jsonl, &mut bytes).unwrap();
    bytes
}

#[test]
fn its_types_can_cross_threads() {
    fn is_shared<T: Send + Sync + Clone + std::fmt::Debug + std::panic::UnwindSafe>() {}
    is_shared::<Scenario>();
    is_shared::<Trace>();
    is_shared::<podsim::Error>();
}

#[test]
fn a_stored_trace_answers_as_the_commands_do() {
    let trace = Trace::from_jsonl(&*jsonl(&crash_loop())).unwrap();
    let simulated = crash_loop().simulate().unwrap();
    let json = |trace: &Trace| serde_json::to_value(trace.records()).unwrap();
    assert_eq!(json(&trace), json(&simulated));
    assert_eq!(trace.explain(), podsim("explain crash-loop").out);
    let described = trace.play().describe("pods", Some(Time::secs(90))).unwrap();
    assert_eq!(described.text, podsim("describe crash-loop --at 90s").out);

    let late = trace.play().get("pods", Some(trace.end() + Time::secs(1)));
    assert_eq!(late.unwrap().ended_at, Some(trace.end()));
}

#[test]
fn pods_events_and_rows_are_listed() {
    let scenario = Scenario::from_yaml(&workload("Deployment", "replicas: 3,", "")).unwrap();
    let trace = scenario.simulate().unwrap();
    let owners: Vec<_> = trace.pods().filter_map(|pod| pod.workload()).collect();
    assert_eq!(owners, ["deployment/web"; 3]);
    let started = trace
        .events()
        .filter(|(_, event)| event.reason.as_str() == "Started");
    assert_eq!(started.count(), 3);
    assert!(trace.rows_at(trace.end()).iter().all(|row| row.is_ready()));
}

#[test]
fn a_wait_tells_when_or_what_it_saw() {
    let scenario = Scenario::from_yaml(&pod("", "")).unwrap();
    let wait = |until: &str| {
        scenario
            .play()
            .wait(
                "pod/web",
                &until.parse().unwrap(),
                Time::ZERO,
                Time::secs(30),
            )
            .unwrap()
    };
    assert!(wait("condition=Ready").met.unwrap() < Time::secs(3));
    let timed_out = wait("condition=Ready=Unknown");
    assert_eq!(timed_out.met, None);
    assert_eq!(timed_out.objects[0].1.to_string(), "True");
}

#[test]
fn a_sweep_runs_its_grid() {
    let scenario = Scenario::from_yaml(&pod("", LIVENESS)).unwrap();
    let sweep = scenario
        .sweep(&SweepOptions::new(0..=9).vary("startup", ["5s", "60s"]))
        .unwrap();
    let restarted: Vec<usize> = sweep
        .variants
        .iter()
        .map(|each| each.spread.runs_with_restart)
        .collect();
    assert_eq!(restarted, [0, 10]);
}

#[test]
fn check_gives_figures_findings_and_a_fix() {
    let strict = "livenessProbe: {httpGet: {port: 80}, failureThreshold: 1}";
    let mut options = CheckOptions::default();
    options.stall = Some(Time::secs(15));
    options.baseline = Some(Files::from_yaml("old.yaml", &pod("", LIVENESS)).unwrap());
    let report = Scenario::from_yaml(&pod("", strict))
        .unwrap()
        .check(&options)
        .unwrap();
    let app = report.containers().next().unwrap();
    assert!(*app.figure(Figure::LongestStall).unwrap().start() < Time::secs(1));
    assert_eq!(app.trend(Figure::LongestStall), Some(Trend::Worse));
    assert_eq!(app.findings()[0].name, FindingName::LivenessSingleFailure);
    assert_eq!(app.unmet(), [Requirement::Stall]);
    assert!(app.fix().unwrap().contains("failureThreshold: 3"));
    assert!(report.has_unmet() && report.has_findings());
}

#[test]
fn a_golden_holds_its_own_run_and_no_other() {
    let golden = jsonl(&crash_loop());
    crash_loop().verify_golden("golden", &*golden).unwrap();
    let error = crash_loop()
        .seed(99)
        .verify_golden("golden", &*golden)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unmet);
    assert!(error.to_string().contains("first differs"), "{error}");

    let cases = Suite::new(root().join("scenarios/crash-loop.yaml"))
        .run(|_| Ok(()))
        .unwrap();
    assert!(cases[0].passed());
}

#[test]
fn errors_have_a_kind_a_file_and_a_line() {
    let folder = Folder::with(
        "a.yaml",
        format!("manifests: [{}]\nseed: soon", pod("", "")),
    );
    let error = Scenario::open(folder.path("a.yaml")).unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Invalid, Some(2)));
    assert!(error.file().unwrap().ends_with("a.yaml"));

    let kind = |error: podsim::Error| error.kind();
    assert_eq!(
        kind(Scenario::open(folder.path("b.yaml")).unwrap_err()),
        ErrorKind::Unreadable
    );
    let for_years = crash_loop().duration(std::time::Duration::from_secs(1 << 30));
    assert_eq!(kind(for_years.simulate().unwrap_err()), ErrorKind::Limit);
    let too_many = Scenario::from_yaml(&format!("nodes: 9999\nmanifests: [{}]", pod("", "")));
    assert_eq!(kind(too_many.unwrap_err()), ErrorKind::Limit);
    let trace = crash_loop().simulate().unwrap();
    assert_eq!(
        kind(trace.container("nope", "app").unwrap_err()),
        ErrorKind::NotFound
    );

    let broken = [jsonl(&crash_loop()), b"{".to_vec()].concat();
    let error = Trace::from_jsonl(&*broken).unwrap_err();
    assert_eq!(error.line(), Some(trace.records().len() as u32 + 3));
}

#[test]
fn warnings_are_kept() {
    let scenario = Scenario::from_yaml(&pod("", "colour: blue")).unwrap();
    let warning = &scenario.warnings()[0];
    assert_eq!(
        (warning.severity, warning.line()),
        (Severity::Warning, Some(1))
    );
    assert!(warning.message.contains("colour"), "{warning}");
}

#[test]
fn a_fix_is_an_edit_in_the_style_of_its_file() {
    let block = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: app  # kept\n    image: app\n    livenessProbe: # why\n      httpGet: {port: 80}\n      periodSeconds: 5\n    ports: []\n";
    let json = r#"{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": {"containers": [{"name": "app", "image": "app", "livenessProbe": {"httpGet": {"port": 80}}}]}}"#;
    let mut options = podsim::CheckOptions::default();
    options.startup = Some(podsim::Time::secs(90));
    options.stall = Some(podsim::Time::secs(40));
    let check = |text: &str| Scenario::from_yaml(text).unwrap().check(&options).unwrap();
    for text in [
        block,
        &block.replace('\n', "\r\n"),
        json,
        &crate::support::pod("", crate::support::LIVENESS),
    ] {
        let mut fixed = text.to_owned();
        for edit in check(text)
            .containers()
            .next()
            .unwrap()
            .edits()
            .unwrap()
            .iter()
            .rev()
        {
            fixed.replace_range(edit.range.clone(), &edit.text);
        }
        assert!(!check(&fixed).has_unmet(), "{fixed}");
        assert_eq!(fixed.contains("# kept"), text.contains("# kept"));
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&fixed).is_ok(),
            text == json
        );
    }
}

/// Each file has a start of its own shape, with comments and anchors around it.
#[test]
fn a_fix_keeps_comments_and_anchors_or_says_why_it_cannot() {
    let mut options = podsim::CheckOptions::default();
    options.startup = Some(podsim::Time::secs(90));
    let check = |text: &str| Scenario::from_yaml(text).unwrap().check(&options).unwrap();
    for name in [
        "aliasprobe",
        "anchorprobe",
        "blockscalar",
        "hasstartup",
        "shared2",
        "startupanchor",
    ] {
        let text = std::fs::read_to_string(
            crate::support::root().join(format!("tests/files/editor/{name}.yaml")),
        )
        .unwrap();
        let mut edits: Vec<_> = check(&text)
            .containers()
            .filter(|it| it.fix().is_some())
            .flat_map(|it| it.try_edits().unwrap())
            .collect();
        edits.sort_by_key(|edit| edit.range.start);
        let fixed = podsim::controls::edited(&text, &edits);
        assert!(!edits.is_empty() && !check(&fixed).has_unmet(), "{fixed}");
        for sign in ['#', '&', '*', '|'] {
            assert!(
                fixed.matches(sign).count() >= text.matches(sign).count(),
                "{fixed}"
            );
        }
    }
    let shared =
        "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a,
        startupProbe: &probe {httpGet: {port: 80}}, livenessProbe: *probe}]}}";
    let why = check(shared)
        .containers()
        .next()
        .unwrap()
        .try_edits()
        .unwrap_err();
    assert!(
        why.to_string()
            .contains("*probe on line 2 would change too")
    );
}
