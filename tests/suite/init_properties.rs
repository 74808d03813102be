//! All that `init` writes passes on every seed, and after the edits that can only help.

use podsim::{Files, Options, Scenario};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use rayon::prelude::*;

use crate::support::{SERVICE, VERSIONS, seeded};

fn probe(kind: &'static str) -> impl Strategy<Value = String> {
    let handler = select(vec![
        "httpGet: {port: PORT}",
        "tcpSocket: {port: PORT}",
        "exec: {command: [x]}",
        "grpc: {port: PORT}",
    ]);
    let timing = (
        select(vec![0, 0, 5, 30, 120]),
        select(vec![1, 2, 5, 10, 10, 15, 30]),
        1..6,
        1..7,
        1..3,
    );
    let probe = (handler, timing).prop_map(move |(handler, (delay, period, timeout, failures, successes))| {
        let (failures, successes) = match kind {
            "startup" => (5 * failures, 1),
            "liveness" => (failures, 1),
            _ => (failures, successes),
        };
        format!("{kind}Probe: {{{handler}, initialDelaySeconds: {delay}, periodSeconds: {period}, timeoutSeconds: {timeout}, failureThreshold: {failures}, successThreshold: {successes}}},")
    });
    proptest::option::weighted(if kind == "startup" { 0.3 } else { 0.7 }, probe)
        .prop_map(Option::unwrap_or_default)
}

fn container(name: &'static str, port: &'static str) -> impl Strategy<Value = String> {
    let hook = select(vec![
        "",
        "",
        "lifecycle: {preStop: {sleep: {seconds: 2}}}",
        "lifecycle: {preStop: {exec: {command: [sleep, '8']}}}",
        "lifecycle: {preStop: {exec: {command: [x]}}}",
    ]);
    (probe("startup"), probe("liveness"), probe("readiness"), hook).prop_map(move |(one, two, three, hook)| {
        format!("name: {name}, image: 'app:v1', ports: [{{containerPort: PORT}}], {one}{two}{three}{hook}").replace("PORT", port)
    })
}

/// With `SIZE` and `GRACE` to fill in, and the size that it has.
fn manifests() -> impl Strategy<Value = (String, u32)> {
    let shape = select(vec![
        "containers: [{APP}]",
        "containers: [{APP}]",
        "containers: [{APP}, {OTHER}]",
        "containers: [{APP}], initContainers: [{restartPolicy: Always, OTHER}]",
        "containers: [{APP}], initContainers: [{name: first, image: 'app:v1'}]",
        "containers: [{APP}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}",
        "containers: [{APP}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]",
    ]);
    let kind = select(vec![
        ("Deployment", "replicas: SIZE,"),
        (
            "Deployment",
            "replicas: SIZE, minReadySeconds: 10, strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}},",
        ),
        (
            "Deployment",
            "replicas: SIZE, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}},",
        ),
        ("Deployment", "replicas: SIZE, strategy: {type: Recreate},"),
        ("StatefulSet", "replicas: SIZE,"),
        ("DaemonSet", ""),
    ]);
    let budget = select(vec![
        "",
        "maxUnavailable: 1",
        "minAvailable: 1",
        "maxUnavailable: 50%",
    ]);
    (shape, kind, container("app", "80"), container("other", "81"), budget, any::<bool>(), 1..6_u32).prop_map(
        |(shape, (kind, spec), app, other, budget, has_service, size)| {
            let pod = shape.replace("APP", &app).replace("OTHER", &other);
            let template = format!("{{metadata: {{labels: {{app: web}}}}, spec: {{terminationGracePeriodSeconds: GRACE, {pod}}}}}");
            let selector = "selector: {matchLabels: {app: web}}";
            let mut text = format!("{{kind: {kind}, metadata: {{name: web}}, spec: {{{spec} {selector}, template: {template}}}}}\n");
            text.extend(has_service.then(|| format!("---\n{SERVICE}\n")));
            text.extend((!budget.is_empty()).then(|| format!("---\n{{kind: PodDisruptionBudget, metadata: {{name: web}}, spec: {{{budget}, {selector}}}}}\n")));
            (text, size)
        },
    )
}

/// What fails of the suite, and of the gate.
fn failures(manifests: &str, size: u32, version: &str, seeds: u64) -> Vec<String> {
    let with = |size: u32, grace: &str| {
        manifests
            .replace("SIZE", &size.to_string())
            .replace("GRACE", grace)
    };
    let today = with(size, "30");
    let scenario = Scenario::from_yaml(&today)
        .unwrap()
        .kubernetes(version)
        .unwrap();
    let suite = scenario
        .regression_suite(&[])
        .scenarios
        .into_iter()
        .map(|it| it.yaml);
    let mut failures = Vec::new();
    for text in suite.chain([scenario.starter(&[])]) {
        for (manifests, seeds) in [
            (&today, seeds),
            (&with(size + 1, "30"), 3),
            (&with(3 * size, "60"), 3),
        ] {
            let whole = Scenario::from_yaml(&format!(
                "{}---\n{manifests}",
                text.replace("manifests: []\n", "")
            ))
            .unwrap();
            let failure =
                (100..100 + seeds).find_map(|seed| whole.clone().seed(seed).verify().err());
            failures.extend(failure.map(|error| format!("{error}\n{text}\n{manifests}")));
        }
    }
    let mut against = podsim::CheckOptions::default();
    against.baseline = Some(Files::from_yaml("old", &today).unwrap());
    let better = Files::from_yaml("new", &with(2 * size, "60")).unwrap();
    let harms = better.check(&Options::default(), &against).unwrap().harms();
    failures.extend((!harms.is_empty()).then(|| format!("{harms:#?}\n{today}")));
    failures
}

/// `PROPTEST_CASES=300 SEEDS=50` is the figure in `docs/commands.md`.
#[test]
fn a_suite_passes_on_every_seed_and_with_more_replicas() {
    let mut runner = TestRunner::new(seeded(40));
    let seeds = std::env::var("SEEDS").map_or(10, |seeds| seeds.parse().unwrap());
    let strategy = (manifests(), select(VERSIONS.to_vec()));
    let cases: Vec<_> = (0..runner.config().cases)
        .map(|_| strategy.new_tree(&mut runner).unwrap().current())
        .collect();
    let failed = cases
        .par_iter()
        .flat_map(|((text, size), version)| failures(text, *size, version, seeds));
    let failed: Vec<String> = failed.collect();
    assert!(
        failed.is_empty(),
        "{} failures:\n{}",
        failed.len(),
        failed.join("\n\n")
    );
}
