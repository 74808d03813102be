//! Limits that act, traffic that changes, and what the commands say of them.

use podsim::records::Body;

use crate::support::{
    Folder, LIVENESS, READINESS, SERVICE, holds, pod, podsim, scenario, times, workload,
};

const IDEAL: &str = "kubelet: {timing: ideal}\n";

fn limited(limits: &str) -> String {
    pod("", &format!("resources: {{limits: {{{limits}}}}}"))
}

#[test]
fn a_start_takes_its_cpu_time_over_the_limit_or_its_own_time_if_that_is_longer() {
    for (limits, app, up) in [
        ("cpu: 200m", "cpu: {start: 11s}", 55.0),
        ("cpu: 400m", "cpu: {start: 11s}", 27.5),
        ("cpu: 400m", "cpu: {start: 11s}, startup: 30s", 30.0),
        ("", "cpu: {start: 11s}", 11.0),
        ("cpu: 2", "cpu: {start: 11s}", 5.5),
        ("cpu: 4", "cpu: {start: 11s, cores: 1}", 11.0),
        ("cpu: 1m", "cpu: {start: 1s}", 100.0),
    ] {
        let fields = format!(
            "resources: {{limits: {{{limits}}}}}, readinessProbe: {{tcpSocket: {{port: 80}}, periodSeconds: 1}}"
        );
        let trace = scenario(
            &[&pod("", &fields)],
            &format!("{IDEAL}apps: {{app: {{{app}}}}}"),
        )
        .simulate()
        .unwrap();
        let (ready, _) = trace.rows().find(|(_, row)| row.is_ready()).unwrap();
        assert_eq!(ready.as_secs_f64(), f64::ceil(up), "{limits} {app}");
    }
}

#[test]
fn a_leaking_run_lives_until_it_has_filled_its_limit() {
    holds(
        &[&limited("memory: 512Mi")],
        "duration: 1h
apps: {app: {memory: {start: 312Mi, growth: 10Mi/1m}}}
expect:
  - {pod: web, run: 0, lived: 20m, exitCode: 137}
  - {pod: web, run: 1, lived: 20m}
  - {at: 10m, pod: web, memory: 411Mi..412Mi}",
    );
    holds(
        &[&limited("")],
        "duration: 1h
apps: {app: {memory: {start: 312Mi, growth: 1Gi/1m}}}
expect: [{pod: web, restarts: 0}]",
    );
}

#[test]
fn a_start_that_outgrows_its_limit_is_killed_on_the_way() {
    let rest = "apps: {app: {startup: 20s, memory: {start: 400Mi}}}\nexpect: [{pod: web, run: 0, lived: 5s, exitCode: 137}]";
    holds(&[&limited("memory: 100Mi")], rest);
    let text = format!("manifests: [{}]\n{rest}", limited("memory: 100Mi"));
    Folder::new().pipe(&text, "explain -").says(
        0,
        &["its start needs 400Mi", "reaches its memory limit of 100Mi"],
    );
}

#[test]
fn a_backlog_can_fill_the_memory() {
    let web = workload("Deployment", "", "resources: {limits: {memory: 200Mi}}");
    holds(
        &[&web, SERVICE],
        "warm: true
apps: {app: {serves: {rate: 100}, memory: {start: 100Mi, perRequest: 1Mi}}}
traffic: {web: {rate: 50, changes: [{at: 1m, rate: 110}]}}
expect:
  - {at: 65s, pod: web, backlog: 50, memory: 150Mi, restarts: 0}
  - {by: 75s, pod: web, restarts: 1}",
    );
}

#[test]
fn checks_wait_in_the_queue_unless_they_are_served_apart_or_only_connect() {
    for (probe, checks, restarts) in [
        (LIVENESS, "", "1.."),
        (LIVENESS, "checks: apart", "0"),
        ("livenessProbe: {tcpSocket: {port: 80}}", "", "0"),
        ("livenessProbe: {exec: {command: [cat, /tmp/ok]}}", "", "0"),
        (
            "livenessProbe: {exec: {command: [curl, localhost]}}",
            "",
            "1..",
        ),
    ] {
        holds(
            &[&workload("Deployment", "", probe), SERVICE],
            &format!(
                "warm: true
apps: {{app: {{serves: {{rate: 100, {checks}}}}}}}
traffic: {{web: {{rate: 120}}}}
expect: [{{pod: web, restarts: {restarts}}}]"
            ),
        );
    }
}

#[test]
fn a_new_run_is_slow_at_first() {
    holds(
        &[&workload("Deployment", "", ""), SERVICE],
        "duration: 10m
apps: {app: {serves: {workers: 1, takes: 10ms, warmup: {for: 1m, slower: 3}}}}
traffic: {web: {rate: 50}}
expect:
  - {at: 20s, pod: web, backlog: 100..}
  - {at: 5m, service: web, latency: 10ms}",
    );
}

#[test]
fn long_lived_connections_leave_a_new_pod_idle() {
    for (life, cpu) in [("0s", "500m"), ("1h", "0m..20m")] {
        holds(
            &[&workload("StatefulSet", "", ""), SERVICE],
            &format!(
                "warm: true
apps: {{app: {{cpu: {{perRequest: 10ms, cores: 2}}}}}}
traffic: {{web: {{rate: 100, connectionLife: {life}}}}}
actions: [{{at: 1m, scale: {{of: statefulset/web, replicas: 2}}}}]
expect: [{{at: 90s, pod: web-1, cpu: {cpu}}}]"
            ),
        );
    }
}

#[test]
fn a_retry_saves_a_request_that_met_a_failing_pod() {
    let failed = |retries| {
        let rest = format!(
            "warm: true
duration: 100s
apps: {{app: {{overrides: [{{when: {{pods: 0}}, faults: [{{effect: fail}}]}}]}}}}
traffic: {{web: {{rate: 100, retries: {retries}}}}}"
        );
        let web = workload("Deployment", "replicas: 2,", "");
        scenario(&[&web, SERVICE], &rest)
            .totals()
            .unwrap()
            .failed_requests
    };
    assert_eq!([0, 1, 2].map(failed), [5000, 2500, 1250]);
}

#[test]
fn a_scenario_without_costs_has_no_record_of_load() {
    let web = workload(
        "Deployment",
        "",
        &format!("{READINESS} resources: {{limits: {{cpu: 100m}}}}"),
    );
    let trace = scenario(&[&web, SERVICE], "traffic: {web: {rate: 100}}")
        .simulate()
        .unwrap();
    assert_eq!(
        times(&trace, |body| matches!(
            body,
            Body::Load(_) | Body::Usage(_)
        )),
        [0.0; 0]
    );
}

#[test]
fn a_mistake_in_a_key_of_load_is_named_at_its_line() {
    for (line, said) in [
        ("traffic: {web: {rate: -5}}", "rate"),
        (
            "traffic: {web: {rate: 5, changes: [{at: 1m, rate: -1}]}}",
            "rate",
        ),
        (
            "traffic: {web: {rate: 5, changes: [{at: 1m, rate: 9, over: 5m}, {at: 2m, rate: 1}]}}",
            "lasts until 6m",
        ),
        ("traffic: {web: {rate: 5, timeout: 0s}}", "timeout"),
        ("traffic: {web: {rate: 5, retries: 1000}}", "100"),
        ("traffic: {web: {rate: 5, retries: -1}}", "retries"),
        ("apps: {app: {serves: {workers: 4}}}", "takes"),
        ("apps: {app: {serves: {workers: 0, takes: 1s}}}", "workers"),
        ("apps: {app: {serves: {rate: 0}}}", "rate"),
        ("apps: {app: {serves: {checks: aside}}}", "apart"),
        (
            "apps: {app: {serves: {rate: 9, warmup: {for: 1m, slower: 0.5}}}}",
            "slower",
        ),
        ("apps: {app: {cpu: {perRequest: -5ms}}}", "perRequest"),
        ("apps: {app: {cpu: {cores: 0}}}", "cores"),
        ("apps: {app: {memory: {growth: 10Mi}}}", "10Mi/1m"),
        ("apps: {app: {memory: {start: 300m}}}", "300Mi"),
        ("metrics: {resolution: 0s}", "resolution"),
    ] {
        let text = format!(
            "manifests: [{}, {SERVICE}]\n{line}",
            workload("Deployment", "", "")
        );
        Folder::with("a.yaml", text)
            .run("run a.yaml")
            .says(2, &["a.yaml:2:", said]);
    }
}

#[test]
fn the_summary_says_where_chance_may_fail_more() {
    let summary = |rate| {
        podsim(&format!(
            "run overload-spiral -o summary --duration 50s --with traffic.web.rate={rate}"
        ))
        .out
    };
    assert!(summary(370).contains("so chance may fail more than is shown"));
    assert!(!summary(350).contains("chance"));
}

#[test]
fn check_holds_a_start_of_cpu_time_to_the_limit() {
    let check = |limit| {
        podsim(&format!(
            "check throttled-start --startup-cpu 11s --set resources.limits.cpu={limit}"
        ))
    };
    check("200m").says(1, &["55s", "under its limit of 200m"]);
    check("500m").says(0, &["take 22s"]);
}

#[test]
fn a_sweep_shows_the_limit_at_which_a_start_survives() {
    podsim("sweep throttled-start --vary resources.limits.cpu=200m,400m --seeds 5").says(
        0,
        &["200m                   100%", "400m                   0%"],
    );
    podsim("sweep autoscaler-too-late --seeds 5").says(0, &["PEAK LATENCY", "PEAK REPLICAS"]);
}

#[test]
fn a_crowded_service_fails_the_share_that_a_small_one_does() {
    let failed_share = |replicas: u32| {
        let web = workload("Deployment", &format!("replicas: {replicas},"), "");
        let rest = format!(
            "warm: true\nduration: 1m\napps: {{app: {{serves: {{rate: 100}}}}}}\ntraffic: {{web: {{rate: {}, timeout: 1s}}}}\nactions: [{{at: 10s, scale: {{of: deployment/web, replicas: {}}}}}]",
            90 * replicas,
            replicas * 4 / 5
        );
        let totals = scenario(&[&web, SERVICE], &rest).totals().unwrap();
        totals.failed_requests as f64 / f64::from(90 * 60 * replicas)
    };
    let (small, crowded) = (failed_share(100), failed_share(500));
    assert!(
        small > 0.5 && (crowded - small).abs() < 0.01,
        "{small} {crowded}"
    );
}
