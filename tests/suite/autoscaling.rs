//! The HorizontalPodAutoscaler.

use podsim::records::EventReason;
use podsim::{Scenario, Trace};

use crate::support::{Folder, READINESS, SERVICE, holds, podsim, scenario, workload};

const RESOURCES: &str = "resources: {requests: {cpu: 200m, memory: 100Mi}, limits: {cpu: 400m}},";

fn autoscaler(spec: &str) -> String {
    let target = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}";
    format!(
        "{{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {{name: web}}, spec: {{{target}, {spec}}}}}"
    )
}

fn on(resource: &str, target: &str) -> String {
    format!("metrics: [{{type: Resource, resource: {{name: {resource}, target: {{{target}}}}}}}],")
}

fn half_the_cpu(more: &str) -> String {
    autoscaler(&format!(
        "{} maxReplicas: 100, {more}",
        on("cpu", "type: Utilization, averageUtilization: 50")
    ))
}

/// A request costs 1 ms, so a pod at its target serves 90 a second.
fn under_load(replicas: u32, more: &str, traffic: &str) -> Scenario {
    let web = workload("Deployment", &format!("replicas: {replicas},"), RESOURCES);
    let rest = format!(
        "duration: 30m
warm: true
apps: {{app: {{cpu: {{idle: 10m, perRequest: 1ms}}, serves: {{queue: 10}}}}}}
traffic: {{web: {{{traffic}}}}}"
    );
    scenario(&[&web, SERVICE, &half_the_cpu(more)], &rest)
}

/// When it scaled, and to what.
fn rescales(trace: &Trace) -> Vec<(f64, u32)> {
    let events = trace
        .events()
        .filter(|(_, it)| it.reason == EventReason::SuccessfulRescale);
    let size = |message: &str| {
        message["New size: ".len()..message.find(';').unwrap()]
            .parse()
            .unwrap()
    };
    events
        .map(|(at, it)| (at.as_secs_f64(), size(&it.message)))
        .collect()
}

fn sizes(scenario: Scenario) -> Vec<u32> {
    rescales(&scenario.simulate().unwrap())
        .iter()
        .map(|it| it.1)
        .collect()
}

#[test]
fn it_settles_near_the_size_at_which_each_pod_is_at_its_target() {
    for seed in 0..10 {
        let size = *sizes(under_load(2, "", "rate: 1800").seed(seed))
            .last()
            .unwrap();
        assert!((19..=22).contains(&size), "{size}");
    }
}

#[test]
fn a_step_multiplies_by_no_more_than_the_limit_lets_it_see() {
    let freely = "behavior: {scaleUp: {policies: [{type: Pods, value: 100, periodSeconds: 15}]}}";
    let sizes = sizes(under_load(1, freely, "rate: 90000"));
    assert_eq!((sizes[0], sizes.len()), (4, 4));
    assert!(
        sizes.windows(2).all(|pair| pair[1] <= 4 * pair[0]),
        "{sizes:?}"
    );
}

#[test]
fn without_a_behavior_it_at_most_doubles() {
    assert_eq!(
        sizes(under_load(1, "", "rate: 90000")),
        [4, 8, 16, 32, 64, 100]
    );
}

#[test]
fn it_sees_a_rise_only_after_the_delay_of_the_metrics() {
    let first = |seed| {
        let scenario = under_load(2, "", "rate: 180, changes: [{at: 10m, rate: 700}]").seed(seed);
        rescales(&scenario.simulate().unwrap())[0].0 - 600.0
    };
    let delays: Vec<f64> = (0..40).map(first).collect();
    assert!(
        delays.iter().all(|delay| (0.0..55.0).contains(delay)),
        "{delays:?}"
    );
    assert!(
        (18.0..32.0).contains(&(delays.iter().sum::<f64>() / 40.0)),
        "{delays:?}"
    );
}

#[test]
fn it_scales_down_only_after_its_window() {
    for (behavior, window) in [
        ("", 300.0),
        (
            "behavior: {scaleDown: {stabilizationWindowSeconds: 60}}",
            60.0,
        ),
    ] {
        let scenario = under_load(10, behavior, "rate: 900, changes: [{at: 10m, rate: 50}]");
        let all = rescales(&scenario.simulate().unwrap());
        assert!(
            (window - 15.0..window + 60.0).contains(&(all[0].0 - 600.0)),
            "{all:?}"
        );
        assert_eq!(all.last().unwrap().1, 1);
    }
    let never = "behavior: {scaleDown: {selectPolicy: Disabled}}";
    assert_eq!(sizes(under_load(10, never, "rate: 50")), [0; 0]);
}

#[test]
fn a_policy_bounds_each_period() {
    let slowly = "behavior: {scaleUp: {policies: [{type: Pods, value: 2, periodSeconds: 120}]}}";
    let all = rescales(&under_load(1, slowly, "rate: 800").simulate().unwrap());
    assert_eq!(Vec::from_iter(all.iter().map(|it| it.1)), [3, 5, 7, 9]);
    assert!(all.windows(2).all(|pair| pair[1].0 - pair[0].0 >= 120.0));
}

#[test]
fn the_cpu_of_a_start_is_not_taken_for_load() {
    let web = workload(
        "Deployment",
        "replicas: 2,",
        &format!("{RESOURCES} {READINESS}"),
    );
    holds(
        &[&web, &half_the_cpu("minReplicas: 2")],
        "duration: 10m
apps: {app: {cpu: {start: 40s, idle: 10m}}}
expect: [{during: 0s..10m, deployment: web, replicas: 0..2}, {hpa: web, utilization: 4..5}]",
    );
}

#[test]
fn memory_that_more_pods_do_not_lessen_drives_it_to_its_most() {
    let hpa = autoscaler(&format!(
        "{} maxReplicas: 6",
        on("memory", "type: AverageValue, averageValue: 100Mi")
    ));
    let manifests = [&workload("Deployment", "", RESOURCES)[..], &hpa];
    let apps = "duration: 10m\napps: {app: {memory: {start: 150Mi}}}";
    holds(
        &manifests,
        &format!(
            "{apps}\nexpect: [{{hpa: web, desiredReplicas: 6, conditions: {{ScalingLimited: true}}}}]"
        ),
    );
    let text = format!("manifests: [{}]\n{apps}", manifests.join(", "));
    Folder::new()
        .pipe(&text, "get - --of hpa")
        .says(0, &["memory: 150Mi/100Mi"]);
}

#[test]
fn with_no_request_it_scales_nothing_and_check_finds_that() {
    let text = format!(
        "manifests: [{}, {}]\napps: {{app: {{cpu: {{idle: 1}}}}}}",
        workload("Deployment", "", ""),
        half_the_cpu("")
    );
    let folder = Folder::with("a.yaml", text);
    folder
        .run("get a.yaml --of hpa")
        .says(0, &["cpu: <unknown>/50%"]);
    folder
        .run("run a.yaml -o events")
        .says(0, &["missing request for cpu in container app of Pod web-"]);
    folder
        .run("check a.yaml --strict")
        .says(1, &["autoscaler-without-request", "app requests none"]);
    let out = folder
        .run("check a.yaml --set resources.requests.cpu=100m")
        .out;
    assert!(!out.contains("autoscaler-without-request"), "{out}");
}

#[test]
fn another_kind_of_metric_is_listed_as_not_modelled() {
    let hpa = autoscaler(
        "maxReplicas: 5, metrics: [{type: Pods, pods: {metric: {name: jobs}, target: {type: AverageValue, averageValue: 5}}}]",
    );
    let text = format!(
        "manifests: [{}, {hpa}]",
        workload("Deployment", "", RESOURCES)
    );
    Folder::new()
        .pipe(&text, "run - -o summary")
        .says(0, &["of the type Pods are not modelled"]);
}

#[test]
fn kubectl_shows_it() {
    podsim("get autoscaler-too-late --of hpa --at 1m").says(
        0,
        &[
            "REFERENCE        TARGETS        MINPODS   MAXPODS   REPLICAS   AGE",
            "Deployment/web   cpu: 68%/70%   3         12        3",
        ],
    );
    podsim("describe autoscaler-too-late --of hpa/web --at 5m").says(
        0,
        &[
            "ScalingActive",
            "ValidMetricFound",
            "SuccessfulRescale",
            "New size: 5; reason: cpu resource utilization (percentage of request) above target",
        ],
    );
}
