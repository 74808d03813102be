//! The engine sleeps through what its sink does not want. At each [`Detail`] it must tell the same
//! as the engine that stays awake, on scenarios that draw on every feature.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::trace::{Body, Detail, Record, Sink, What};
use crate::{Listing, Scenario};

fn one_of(choices: &[&'static str]) -> impl Strategy<Value = &'static str> + use<> {
    select(choices.to_vec())
}

fn probe(kind: &'static str) -> impl Strategy<Value = String> {
    let handler = one_of(&[
        "httpGet: {port: 80}",
        "httpGet: {port: 80, path: /deep}",
        "httpGet: {port: 81}",
        "tcpSocket: {port: 80}",
        "exec: {command: [x]}",
        "grpc: {port: 80}",
    ]);
    let probe = (handler, 0..25, 1..12, 1..6, 1..5, 1..4).prop_map(
        move |(handler, delay, period, timeout, failures, successes)| {
            let successes = if kind == "readiness" { successes } else { 1 };
            format!(
                "{kind}Probe: {{{handler}, initialDelaySeconds: {delay}, periodSeconds: {period}, \
                 timeoutSeconds: {timeout}, failureThreshold: {failures}, successThreshold: {successes}}},"
            )
        },
    );
    proptest::option::weighted(0.6, probe).prop_map(Option::unwrap_or_default)
}

/// A container's fields but for its name.
fn container() -> impl Strategy<Value = String> {
    let more = one_of(&[
        "",
        "",
        "",
        "lifecycle: {preStop: {sleep: {seconds: 2}}}",
        "lifecycle: {postStart: {exec: {command: [x]}}, preStop: {httpGet: {port: 80}}}",
        "imagePullPolicy: Always",
        "envFrom: [{secretRef: {name: key}}]",
    ]);
    let resources = one_of(&[
        "",
        "resources: {limits: {cpu: 200m, memory: 64Mi}},",
        "resources: {requests: {cpu: 100m, memory: 32Mi}},",
    ]);
    let probes = (probe("startup"), probe("liveness"), probe("readiness"));
    (probes, resources, more).prop_map(|((one, two, three), resources, more)| {
        format!("image: 'app:v1', {one}{two}{three}{resources}{more}")
    })
}

fn fault() -> impl Strategy<Value = String> {
    let effect = one_of(&[
        "fail",
        "hang",
        "pause",
        "refuse",
        "error",
        "slow, latency: 1500ms",
        "fail, chance: 0.3",
        "fail, probe: liveness",
        "fail, path: /deep",
    ]);
    let when = one_of(&[
        "at: #, for: %",
        "after: #, for: %",
        "at: #, until: restart",
        "after: #, every: 90s, for: %",
        "every: 2m, for: 1s..%s",
        "after: #",
    ]);
    (when, 0..200, 1..60, effect).prop_map(|(when, begins, lasts, effect)| {
        let when = when
            .replace('#', &format!("{begins}"))
            .replace('%', &format!("{lasts}"));
        format!("{{{when}, effect: {effect}}}")
    })
}

fn app() -> impl Strategy<Value = String> {
    let exit = one_of(&[
        "",
        "",
        "exit: null,",
        "exit: {after: 5s, code: 1},",
        "exit: {after: 0s..3m, code: 0},",
        "exit: {after: 20s..11m, code: 3},",
        "exit: {after: 40s, oom: true},",
    ]);
    let on_term = one_of(&["{}", "ignore", "{after: 3s, checks: fail}"]);
    let more = one_of(&[
        "",
        "",
        "",
        "listen: [80],",
        "listen: [81],",
        "latency: 500ms,",
        "latency: 3s,",
        "dependsOn: {db: [start, all]},",
        "dependsOn: {db: /deep},",
        "pull: {takes: 8s},",
        "postStart: {takes: 0s..20s, code: 1},",
        "preStop: {takes: 9s},",
        "overrides: [{when: {runs: 1..3}, startError: true}],",
        "overrides: [{when: {image: 'app:v2'}, pull: {fails: true}}],",
    ]);
    let costs = one_of(&[
        "",
        "",
        "",
        "serves: {workers: 2, takes: 25ms},",
        "serves: {rate: 60, queue: 90, checks: apart}, memory: {start: 10Mi, perRequest: 1Mi},",
        "serves: {rate: 150, warmup: {for: 30s, slower: 4}}, cpu: {idle: 30m},",
        "cpu: {start: 1s..3s, idle: 5m, perRequest: 2ms},",
        "cpu: {perRequest: 1ms}, memory: {start: 20Mi, growth: 10Mi/1m},",
    ]);
    let faults = proptest::collection::vec(fault(), 0..3);
    (0..15, exit, on_term, more, costs, faults).prop_map(|(startup, exit, on_term, more, costs, faults)| {
        let faults = faults.join(", ");
        format!("{{startup: {startup}, {exit} {more} {costs} onTerm: {on_term}, faults: [{faults}]}}")
    })
}

/// A pod's fields but for `restartPolicy`. Restart rules count only from 1.35.
fn pod() -> impl Strategy<Value = String> {
    let second = one_of(&[
        "containers: [APP]",
        "containers: [APP, {name: helper, HELPER}]",
        "containers: [APP], initContainers: [{name: helper, restartPolicy: Always, HELPER}]",
        "containers: [APP], initContainers: [{name: helper, image: 'app:v1'}]",
    ]);
    let more = one_of(&[
        "",
        "",
        "readinessGates: [{conditionType: gate}],",
        "volumes: [{name: key, secret: {secretName: key}}],",
    ]);
    (second, container(), container(), more).prop_map(|(shape, app, helper, more)| {
        let containers = shape.replace("HELPER", &helper);
        let mounts = if more.starts_with("volumes") {
            "volumeMounts: [{name: key, mountPath: /key}],"
        } else {
            ""
        };
        let containers = containers.replace("APP", &format!("{{name: app, RULES {mounts} {app}}}"));
        format!("terminationGracePeriodSeconds: 5, {more} {containers}")
    })
}

/// A workload `web` with a place for its pod, and the actions that only its kind takes.
const WORKLOADS: [(&str, &[&str]); 8] = [
    ("kind: Pod, spec: {POD}", &[SET_IMAGE]),
    (
        "kind: Pod, spec: {restartPolicy: OnFailure, activeDeadlineSeconds: 700, POD}",
        &[SET_IMAGE],
    ),
    ("kind: Pod, spec: {restartPolicy: Never, POD}", &[SET_IMAGE]),
    (
        "kind: Deployment, spec: {replicas: 2, minReadySeconds: 4, SELECTOR, template: {LABELS, spec: {POD}}}",
        &[
            SET_IMAGE,
            "restart: deployment/web",
            "undo: deployment/web",
            "scale: {of: deployment/web, replicas: 3}",
        ],
    ),
    (
        "kind: StatefulSet, spec: {replicas: 2, SELECTOR, template: {LABELS, spec: {POD}}}",
        &[SET_IMAGE, "scale: {of: statefulset/web, replicas: 1}"],
    ),
    (
        "kind: DaemonSet, spec: {SELECTOR, template: {LABELS, spec: {POD}}}",
        &[SET_IMAGE],
    ),
    (
        "kind: Job, spec: {completions: 3, parallelism: 2, template: {LABELS, spec: {restartPolicy: Never, POD}}}",
        &[],
    ),
    (
        "kind: CronJob, spec: {schedule: '*/5 * * * *', jobTemplate: {spec: {template: {LABELS, spec: {restartPolicy: OnFailure, POD}}}}}",
        &[],
    ),
];
const SET_IMAGE: &str = "setImage: {of: pod/web, container: app, image: 'app:v2'}";
const ACTIONS: &[&str] = &[
    "delete: pod/web",
    "evict: pod/web",
    "drain: all",
    "cordon: node-2",
    "drain: node-1, force: true, timeout: 12s",
    "behave: {'*': {faults: [{effect: hang}], latency: 300ms}}",
    "behave: {'*': {faults: [], exit: {after: 20s, code: 1}}}",
    "uncordon: node-1",
    "nodeDown: node-1",
    "nodeUp: node-1",
    "reboot: {node: node-1, for: 20s}",
    "restartKubelet: {node: node-1, for: 70s}",
    "restartKubelet: {node: node-1}",
    "setGate: {of: pod/web, conditionType: gate}",
    "apply: {apiVersion: v1, kind: Secret, metadata: {name: key}}",
];

/// The workload's manifest, and the actions.
fn workload() -> impl Strategy<Value = (String, String)> {
    select(WORKLOADS.to_vec()).prop_flat_map(|(workload, own)| {
        let action = (0..600, select([ACTIONS, own, own].concat()));
        (pod(), proptest::collection::vec(action, 0..5)).prop_map(move |(pod, actions)| {
            let kind = workload["kind: ".len()..workload.find(',').unwrap()].to_lowercase();
            let has_gate = pod.contains("readinessGates");
            let each = actions
                .iter()
                .filter(|(_, action)| has_gate || !action.starts_with("setGate"));
            let each: Vec<String> = each
                .map(|(at, action)| format!("{{at: {at}, {action}}}"))
                .collect();
            let manifest = workload
                .replace("SELECTOR", "selector: {matchLabels: {app: web}}")
                .replace("LABELS", "metadata: {labels: {app: web}}")
                .replace("POD", &pod);
            (
                manifest,
                each.join(", ").replace(
                    "{of: pod/web, container",
                    &format!("{{of: {kind}/web, container"),
                ),
            )
        })
    })
}

/// The clients' keys, and the fields of an autoscaler.
fn load() -> impl Strategy<Value = (&'static str, &'static str)> {
    let clients = one_of(&[
        "",
        "",
        "timeout: 2s, retries: 2",
        "timeout: 1s, retries: 1, retryAfter: 500ms, changes: [{at: 2m, rate: 250, over: 30s}, {at: 14m, rate: 20}]",
        "connectionLife: 1m, changes: [{at: 15m, rate: 200}]",
    ]);
    let autoscaler = one_of(&[
        "",
        "maxReplicas: 4",
        "maxReplicas: 5, minReplicas: 3, behavior: {scaleDown: {stabilizationWindowSeconds: 30}}",
        "maxReplicas: 4, metrics: [{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 30Mi}}}]",
    ]);
    (clients, autoscaler)
}

fn scenario() -> impl Strategy<Value = String> {
    let kubelet = one_of(&[
        "",
        "",
        "timing: ideal",
        "pin: all=max",
        "pin: all=min",
        "pin: 'startupRace=max,triggerRace=max,readinessRace=max'",
    ]);
    let rules = one_of(&[
        "",
        "restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [3]}}],",
        "restartPolicy: Never, restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In, values: [3]}}],",
    ]);
    let settings = (
        30..=38,
        kubelet,
        0..1000,
        any::<bool>(),
        one_of(&["", "", "secret/key"]),
    );
    (settings, workload(), rules, app(), app(), load()).prop_map(
        |((minor, kubelet, seed, warm, missing), (manifest, actions), rules, app, other, (clients, autoscaler))| {
            let kind = ["Deployment", "StatefulSet"].into_iter().find(|kind| manifest.contains(kind));
            let autoscaler = kind.filter(|_| !autoscaler.is_empty()).map_or(String::new(), |kind| {
                let target = format!("{{apiVersion: apps/v1, kind: {kind}, name: web}}");
                format!("- {{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {{name: web}}, spec: {{scaleTargetRef: {target}, {autoscaler}}}}}")
            });
            let manifest = manifest.replace("RULES", if minor >= 36 { rules } else { "" });
            let missing = if manifest.contains("name: key") { missing } else { "" };
            format!(
                "duration: 20m
seed: {seed}
warm: {warm}
nodes: 2
missing: [{missing}]
kubelet: {{version: '1.{minor}', {kubelet}}}
manifests:
- {{metadata: {{name: web, labels: {{app: web}}}}, {manifest}}}
- {{kind: Service, metadata: {{name: web}}, spec: {{selector: {{app: web}}, ports: [{{port: 80}}]}}}}
- {{kind: PodDisruptionBudget, metadata: {{name: web}}, spec: {{minAvailable: 1, selector: {{matchLabels: {{app: web}}}}}}}}
{autoscaler}
traffic: {{web: {{rate: 100, {clients}}}}}
dependencies: {{db: {{outages: [{{at: 60s, for: 25s}}], slow: [{{at: 200s, for: 30s, latency: 700ms}}], overload: {{above: 1, for: 9s}}}}}}
objects: {{platform/demo: {{conditions: {{Ready: [{{service: web, readyEndpoints: 1..}}]}}}}}}
apps: {{'*': {other}, app: {app}}}
actions: [{actions}]"
            )
        },
    )
}

struct Records(Detail, Vec<Record>);

impl Sink for Records {
    fn record(&mut self, record: Record) {
        self.1.push(record);
    }

    fn detail(&self) -> Detail {
        self.0
    }
}

/// What a sink of this detail may rely on.
fn promised(record: &Record, detail: Detail) -> Option<String> {
    let is_full = detail == Detail::Full;
    let told = match &record.body {
        Body::Process(process) if matches!(process.what, What::Check { .. }) => return None,
        Body::Process(process) if !is_full => format!(
            "{:?}",
            (
                &process.pod,
                &process.container,
                &process.what,
                process.cause
            )
        ),
        Body::Usage(_) if detail < Detail::Counts => return None,
        Body::Probe(_) if detail < Detail::Decisions => return None,
        Body::Probe(check) if detail < Detail::Probes && !check.reaches_threshold() => return None,
        // A drain's repeated refusals are told only in full.
        Body::Event(_) | Body::Node(_) if !is_full => return None,
        Body::Row(row) if !is_full => {
            let containers = row.containers.iter().map(|(_, status)| {
                (
                    status.state,
                    &status.reason,
                    status.started,
                    status.ready,
                    status.restart_count,
                )
            });
            let cells = (
                &row.pod,
                row.ready,
                &row.status,
                &row.restarts,
                &row.conditions,
                row.gone,
            );
            format!("{cells:?} {:?}", Vec::from_iter(containers))
        }
        Body::Endpoints(endpoints) if !is_full => {
            format!("{:?}", (endpoints.ready, endpoints.serving))
        }
        other => format!("{other:?}"),
    };
    Some(format!("{} {told}", record.t))
}

/// Returns the events that the awake engine took, and those of each detail that sleeps.
fn compare(text: &str) -> Result<(u64, [u64; 4]), TestCaseError> {
    let scenario = Scenario::from_yaml(text).unwrap();
    let mut awake = Records(Detail::Checks, Vec::new());
    let events = scenario.run_into(&mut awake).unwrap();
    let mut slept = [0; 4];
    let details = [
        Detail::Full,
        Detail::Probes,
        Detail::Decisions,
        Detail::Counts,
        Detail::Rows,
    ];
    for (detail, events) in details.into_iter().zip(&mut slept) {
        let mut asleep = Records(detail, Vec::new());
        *events = scenario.run_into(&mut asleep).unwrap();
        let [awake, asleep] = [&awake, &asleep].map(|Records(_, all)| {
            Vec::from_iter(all.iter().filter_map(|record| promised(record, detail)))
        });
        let first_difference = awake.iter().zip(&asleep).find(|(one, other)| one != other);
        prop_assert_eq!(first_difference, None, "{:?}", detail);
        prop_assert_eq!(awake.len(), asleep.len(), "{:?}", detail);
    }
    let trace = scenario.play().with_checks().into_trace().unwrap();
    let [of_totals, of_trace] = [scenario.play(), trace.play()].map(|playback| {
        let mut summary = Vec::new();
        playback.write(Listing::Summary, &mut summary).unwrap();
        String::from_utf8(summary).unwrap()
    });
    prop_assert_eq!(of_totals, of_trace);
    Ok((events, slept))
}

#[test]
fn sleeping_changes_nothing_and_saves_work() {
    let cases = std::env::var("PROPTEST_CASES").map_or(300, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    };
    let all = std::cell::RefCell::new(Vec::new());
    proptest!(config, |(text in scenario())| all.borrow_mut().push(compare(&text)?));
    let all = all.into_inner();
    let awake: u64 = all.iter().map(|(awake, _)| awake).sum();
    let asleep = [0, 1, 2, 3].map(|detail| all.iter().map(|(_, slept)| slept[detail]).sum::<u64>());
    let events = [&[awake][..], &asleep].concat();
    assert!(
        events.is_sorted_by(|more, fewer| more > fewer),
        "{events:?}"
    );
}
