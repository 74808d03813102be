//! What holds for any pod, checked from the trace alone.

use std::cell::Cell;
use std::collections::BTreeMap;

use podsim::records::{Body, Cause, ProbeKind, What};
use podsim::{Scenario, Trace};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{VERSIONS, seeded};

fn maybe(strategy: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    proptest::option::weighted(0.6, strategy).prop_map(Option::unwrap_or_default)
}

fn probe(kind: &'static str) -> impl Strategy<Value = String> {
    let handler = select(vec![
        "httpGet: {port: 80}",
        "httpGet: {port: 80}",
        "tcpSocket: {port: 80}",
        "exec: {command: [x]}",
        "grpc: {port: 80}",
    ]);
    maybe((handler, 0..25, 1..12, 1..6, 1..4, 1..4).prop_map(move |(handler, delay, period, timeout, failures, successes)| {
        let successes = if kind == "readiness" { successes } else { 1 };
        format!("{kind}Probe: {{{handler}, initialDelaySeconds: {delay}, periodSeconds: {period}, timeoutSeconds: {timeout}, failureThreshold: {failures}, successThreshold: {successes}}},")
    }))
}

fn container() -> impl Strategy<Value = String> {
    let hooks = select(vec![
        "",
        "",
        "lifecycle: {preStop: {sleep: {seconds: 2}}}",
        "lifecycle: {postStart: {exec: {command: [x]}}, preStop: {exec: {command: [x]}}}",
    ]);
    (
        probe("startup"),
        probe("liveness"),
        probe("readiness"),
        hooks,
    )
        .prop_map(|(one, two, three, hooks)| format!("image: 'app:v1', {one}{two}{three}{hooks}"))
}

fn app() -> impl Strategy<Value = String> {
    let effect = select(vec![
        "fail",
        "hang",
        "pause",
        "refuse",
        "error",
        "slow, latency: 1500ms",
        "fail, chance: 0.3",
        "fail, probe: liveness",
    ]);
    let when = (
        select(vec![
            "at: #, for: %",
            "after: #, for: %",
            "at: #, until: restart",
            "after: #, every: 90s, for: %",
            "after: #",
        ]),
        0..200_u32,
        1..60_u32,
    );
    let fault = (when, effect).prop_map(|((form, at, lasts), effect)| {
        format!(
            "{{{}, effect: {effect}}}",
            form.replace('#', &at.to_string())
                .replace('%', &lasts.to_string())
        )
    });
    let exit = maybe(
        (0..150, 0..2).prop_map(|(after, code)| format!("exit: {{after: {after}, code: {code}}},")),
    );
    let on_term = select(vec!["{}", "ignore", "{after: 3s, checks: fail}"]);
    (0..15, select(vec![0, 0, 500, 1000, 3000]), exit, on_term, prop::collection::vec(fault, 0..3), any::<bool>())
        .prop_map(|(startup, latency, exit, on_term, faults, needs)| {
            let needs = if needs { "dependsOn: {db: [start, all]}," } else { "" };
            format!(
                "{{startup: {startup}, latency: {latency}ms, {exit} {needs} onTerm: {on_term}, faults: [{}]}}",
                faults.join(", ")
            )
        })
}

/// `helper` is absent, a second container or a sidecar.
fn scenario(disturbed: bool) -> impl Strategy<Value = String> {
    let actions = [
        "",
        "{at: 100s, delete: pod/web}",
        "{at: 70s, setImage: {of: web, container: app, image: v2}}",
        "{at: 50s, nodeDown: node-1}, {at: 130s, nodeUp: node-1}",
    ];
    let settings = (
        select(vec!["measured", "ideal"]),
        select(VERSIONS.to_vec()),
        0..1000,
        any::<bool>(),
        select(actions[..if disturbed { 4 } else { 1 }].to_vec()),
    );
    let shape = (
        select(vec!["Always", "Always", "OnFailure", "Never"]),
        0..3,
        container(),
        container(),
        app(),
        app(),
    );
    (settings, shape).prop_map(|((timing, version, seed, warm, actions), (policy, helper, first, second, app, other))| {
        let containers = match helper {
            0 => format!("containers: [{{name: app, {first}}}]"),
            1 => format!("containers: [{{name: app, {first}}}, {{name: helper, {second}}}]"),
            _ => format!("containers: [{{name: app, {first}}}], initContainers: [{{name: helper, restartPolicy: Always, {second}}}]"),
        };
        format!(
            "duration: 25m\nseed: {seed}\nwarm: {warm}\nkubelet: {{timing: {timing}, version: '{version}'}}\nactions: [{actions}]\n\
             dependencies: {{db: {{outages: [{{at: 60s, for: 25s}}], slow: [{{at: 200s, for: 30s, latency: 700ms}}]}}}}\n\
             manifests: [{{kind: Pod, metadata: {{name: web}}, spec: {{restartPolicy: {policy}, terminationGracePeriodSeconds: 5, {containers}}}}}]\n\
             apps: {{'*': {other}, app: {app}}}"
        )
    })
}

fn simulate(text: &str) -> Trace {
    Scenario::from_yaml(text).unwrap().simulate().unwrap()
}

fn requeues_at_expiry(text: &str) -> bool {
    ["1.35", "1.36", "1.37"]
        .iter()
        .any(|version| text.contains(&format!("version: '{version}'")))
}

/// Each kill by this probe, as the failures in a row that came before it and the probe's threshold.
/// The failures are counted from the Unhealthy events and the passing checks, not by the engine.
fn kills_by(kind: ProbeKind, container: &str, trace: &Trace) -> Vec<(u32, u32)> {
    let name = kind.to_string();
    let mut kills = Vec::new();
    let mut failures = 0;
    let mut threshold = u32::MAX;
    let mut is_unanswered = false;
    for record in trace.records() {
        match &record.body {
            Body::Process(process) if *process.container == *container => {
                if matches!(&process.what, What::Check { probe, .. } if *probe == name) {
                    // The check before this one got no Unhealthy event, so it passed.
                    if is_unanswered {
                        failures = 0;
                    }
                    is_unanswered = true;
                }
            }
            Body::Probe(check) if *check.container == *container && check.probe == kind => {
                threshold = check.threshold;
            }
            Body::Event(event) if event.container.as_deref() == Some(container) => {
                if event
                    .message
                    .to_lowercase()
                    .contains(&format!("{name} probe failed"))
                {
                    failures += 1;
                    is_unanswered = false;
                } else if matches!(event.cause, Some(Cause::ProbeFailed { probe, .. }) if probe == kind)
                    && event.message.contains("failed")
                {
                    kills.push((failures, threshold));
                    failures = 0;
                }
            }
            _ => {}
        }
    }
    kills
}

proptest! {
    #![proptest_config(seeded(150))]



    #[test]
    fn time_and_restart_counts_never_fall(text in scenario(true)) {
        let trace = simulate(&text);
        prop_assert!(trace.records().is_sorted_by_key(|record| record.t));
        let mut counts = BTreeMap::new();
        for (name, status) in trace.rows().flat_map(|(_, row)| row.containers.iter()) {
            prop_assert!(counts.insert(name, status.restart_count) <= Some(status.restart_count));
        }
    }

    #[test]
    fn liveness_changes_ready_only_through_a_kill(text in scenario(false)) {
        let mut text = text.replace("readinessProbe", "someOtherField");
        // From 1.35 a replacement is ready until its startup probe's next tick.
        if requeues_at_expiry(&text) {
            text = text.replace("startupProbe", "yetAnotherField");
        }
        let trace = simulate(&text);
        let mut exited = BTreeMap::new();
        let mut ready_run = BTreeMap::new();
        for record in trace.records() {
            match &record.body {
                Body::Process(process) if matches!(process.what, What::Exit { .. }) => {
                    exited.insert(&process.container, process.run);
                }
                Body::Row(row) => {
                    for (name, status) in row.containers.iter() {
                        if status.ready {
                            ready_run.insert(name, status.restart_count);
                        } else if let Some(run) = ready_run.remove(name) {
                            prop_assert!(exited.get(name) >= Some(&run), "{record:?}");
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// The lag is a requeue of up to 30 s, and what may block the worker: a kill, and the hooks of two containers.
    #[test]
    fn no_wait_outlasts_the_cap_and_its_lag(text in scenario(false)) {
        // A sidecar that is down holds the app back for as long as it is.
        prop_assume!(!text.contains("initContainers"));
        let trace = simulate(&text);
        let lag = if requeues_at_expiry(&text) { 31.0 } else { 16.0 } + if text.contains("helper") { 10.0 } else { 1.5 };
        for run in trace.container("web", "app").unwrap().runs() {
            prop_assert!(run.waited().is_none_or(|wait| wait.as_secs_f64() <= 300.0 + lag), "{run:?}");
        }
    }
}

#[test]
fn no_probe_kills_without_its_failures() {
    let kills = Cell::new(0);
    proptest!(seeded(150), |(text in scenario(true))| {
        let text = text.replace("tcpSocket", "httpGet");
        let trace = Scenario::from_yaml(&text).unwrap().play().with_checks().into_trace().unwrap();
        for container in ["app", "helper"] {
            for kind in [ProbeKind::Liveness, ProbeKind::Startup] {
                for (failures, threshold) in kills_by(kind, container, &trace) {
                    prop_assert!(failures >= threshold, "{kind} of {container}");
                    kills.update(|kills| kills + 1);
                }
            }
        }
    });
    assert!(kills.get() >= 100, "only {} kills were tried", kills.get());
}
