//! What podsim does where a scenario says nothing.

use podsim::Scenario;

use crate::support::{Folder, SERVICE, holds, pod, podsim, scenario, workload};

const LESSON: &str = "ports: [{containerPort: 80}], livenessProbe: {httpGet: {port: 8080}},";

#[test]
fn a_port_that_only_a_probe_speaks_of_is_closed() {
    holds(
        &[&pod("", LESSON)],
        "duration: 3m\nexpect: [{pod: web, restarts: 4}]",
    );
    let folder = Folder::with("web.yaml", pod("", LESSON));
    folder
        .run("run web.yaml -o summary")
        .says(0, &["port 8080 is closed", "--set 'listen=[80,8080]'"]);
    folder
        .run("check web.yaml")
        .says(0, &["probe-port-undeclared", "survives a start of 29"]);
    for meant in ["args: [serve]", "env: [{name: PORT, value: '8080'}]"] {
        holds(
            &[&pod("", &format!("{LESSON} {meant}"))],
            "expect: [{pod: web, restarts: 0}]",
        );
    }
    holds(
        &[&pod("", LESSON)],
        "apps: {app: {listen: [8080]}}\nexpect: [{pod: web, restarts: 0}]",
    );
}

#[test]
fn a_probe_cannot_use_a_udp_port() {
    let file = "tests/files/check/udp-port-in-hint.yaml";
    podsim(&format!("run {file} -o summary")).says(0, &["listen=4000"]);
    podsim(&format!("check {file}")).says(0, &["declares 4000."]);
}

#[test]
fn a_port_with_a_mistake_gets_no_warning_about_its_name() {
    let output =
        podsim("run tests/files/check/false-port-warning.yaml").says(2, &["containersPort"]);
    assert!(!output.err.contains("is named"), "{}", output.err);
}

#[test]
fn work_that_sigterm_cuts_short_has_failed() {
    let job = Scenario::open("tests/files/defaults/hung-job.yaml").unwrap();
    let job = job
        .set("faults=[{after: 5s, effect: hang}]")
        .unwrap()
        .set("exit=null")
        .unwrap();
    assert!(
        job.assumptions()
            .join("\n")
            .contains("exits 143 at once on SIGTERM")
    );
    let trace = job.simulate().unwrap();
    let first = trace
        .pods()
        .next()
        .unwrap()
        .container("app")
        .unwrap()
        .runs()
        .next()
        .unwrap();
    assert_eq!(first.exit_code(), Some(143));
    holds(
        &[&pod(
            "activeDeadlineSeconds: 10, initContainers: [{name: init, image: 'init:1'}],",
            "",
        )],
        "apps: {init: {exit: {after: 1m}}}\nexpect: [{pod: web, container: init, run: 0, exitCode: 143}]",
    );
}

#[test]
fn a_memory_limit_of_less_than_a_byte_starts_nothing() {
    let folder = Folder::with("web.yaml", pod("", "resources: {limits: {memory: 512m}}"));
    folder
        .run("check web.yaml --strict")
        .says(1, &["memory-limit-too-low"]);
    folder
        .run("run web.yaml")
        .says(0, &["CrashLoopBackOff", "2Mi or less"]);
    podsim("run tests/files/defaults/limits-unlisted.yaml -o summary").says(
        0,
        &[
            "its CPU limit never slows it",
            "stays within its memory limit",
        ],
    );
}

fn cron_job(schedule: &str) -> String {
    format!(
        "{{apiVersion: batch/v1, kind: CronJob, metadata: {{name: report}}, spec: {{schedule: '{schedule}', timeZone: Asia/Kolkata, \
         jobTemplate: {{spec: {{template: {{spec: {{restartPolicy: Never, containers: [{{name: app, image: 'app:v1'}}]}}}}}}}}}}}}"
    )
}

#[test]
fn with_no_start_time_a_cron_job_is_due_at_once_and_then_on_schedule() {
    holds(
        &[&cron_job("17 3 * * 2")],
        "expect: [{at: 10s, job: report, succeeded: 1, conditions: {Complete: true}}, {cronjob: report, started: 1}]",
    );
    holds(
        &[&cron_job("*/10 * * * *")],
        "duration: 25m\nexpect: [{cronjob: report, started: 3}]",
    );
}

#[test]
fn a_fault_that_repeats_has_a_phase_for_each_pod_and_a_length_for_each_time() {
    let probe = "readinessProbe: {httpGet: {port: 80}, periodSeconds: 1, failureThreshold: 1}";
    let web = crate::support::workload("Deployment", "replicas: 2,", probe);
    let rest = "warm: true\nduration: 1h\napps: {app: {faults: [{every: 10m, for: 5s..100s, effect: fail}]}}";
    let trace = scenario(&[&web], rest).simulate().unwrap();
    let spells = trace.pods().map(|pod| {
        let mut changes: Vec<_> = trace
            .rows()
            .filter(|(_, row)| row.pod.name == pod.name())
            .collect();
        changes.dedup_by_key(|(_, row)| row.is_ready());
        let unready = changes.windows(2).filter(|pair| !pair[0].1.is_ready());
        unready
            .map(|pair| {
                (
                    pair[0].0.as_secs_f64(),
                    (pair[1].0 - pair[0].0).as_secs_f64(),
                )
            })
            .collect::<Vec<_>>()
    });
    let [first, second] = &spells.collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert!(
        (first[0].0 - second[0].0).abs() > 5.0,
        "{first:?} {second:?}"
    );
    assert!((first[1].0 - first[0].0 - 600.0).abs() < 2.0, "{first:?}");
    assert!(
        first
            .iter()
            .any(|spell| (spell.1 - first[0].1).abs() > 10.0),
        "{first:?}"
    );
}

const ROLLOUT: &str = "-o summary --with warm=true --with 'traffic={web: {rate: 100}}' --action '{at: 10s, restart: web}'";

fn with_pre_stop(command: &str) -> Folder {
    let hook = format!("lifecycle: {{preStop: {{exec: {{command: {command}}}}}}}");
    let web = workload("Deployment", "replicas: 3,", &hook);
    Folder::with("web.yaml", format!("{web}\n---\n{SERVICE}"))
}

#[test]
fn a_hook_that_only_sleeps_takes_that_long() {
    for command in ["[sleep, '10']", "[/bin/sh, -c, sleep 10]"] {
        let folder = with_pre_stop(command);
        let run = |more: &str| folder.run(&format!("run web.yaml {ROLLOUT} {more}"));
        run("").says(
            0,
            &["; 0 of ", "preStop takes the 10s that its command sleeps"],
        );
        run("--set preStop.code=1").says(0, &["; 0 of "]);
        run("--set preStop.takes=0s").says(0, &["sent to a pod that had already stopped"]);
    }
    with_pre_stop("[sleep, '45']")
        .run("check web.yaml --strict")
        .says(1, &["prestop-uses-grace"]);
}

#[test]
fn what_is_left_out_is_listed_with_the_answer() {
    let folder = Folder::with(
        "web.yaml",
        workload("Deployment", "", "lifecycle: {stopSignal: SIGUSR1}"),
    );
    for command in [
        "run web.yaml",
        "explain web.yaml",
        "check web.yaml",
        "check web.yaml -o markdown",
        "check web.yaml -o sarif",
        "sweep web.yaml --seeds 2",
    ] {
        let out = folder.run(command).out;
        assert!(
            out.contains("stopSignal has no effect, since podsim does not model it"),
            "{out}"
        );
    }
    let sidecar = "--set 'initContainers=[{name: proxy, image: p, restartPolicy: Always}]'";
    podsim(&format!("run tests/manifests/job.yaml {sidecar}"))
        .says(0, &["proxy: exits 0 at once on SIGTERM"]);
}

#[test]
fn an_autoscaler_gives_the_size_where_replicas_is_absent() {
    let inputs = "tests/manifests/api.yaml tests/manifests/pdb.yaml";
    podsim(&format!("run {inputs} -o summary --set replicas=null"))
        .says(0, &["4 x 1/1", "minReplicas of 4"]);
    podsim(&format!("run {inputs} -o summary")).says(
        0,
        &[
            "4 replicas, and 3 to 4 in the run",
            "only keeps api within its bounds",
        ],
    );
    podsim(&format!(
        "check {inputs} --set replicas=null --set lifecycle=null"
    ))
    .says(0, &["no-drain-time"]);
}

#[test]
fn a_test_of_helm_is_no_part_of_a_service() {
    podsim("check tests/manifests/hook.yaml --strict").says(0, &["1 container, 0 findings"]);
    podsim("run tests/manifests/hook.yaml -o summary")
        .says(0, &["1 ready endpoint;", "no Service selects it"]);
}
