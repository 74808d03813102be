//! `-o json` of `run`, `get`, `explain`, `wait` and `test`. `.ci/schemas` holds it to its schemas.

use serde_json::json;

use crate::support::{Folder, podsim};

#[test]
fn run_gives_the_totals() {
    let run = podsim("run rollout-with-prestop -o json")
        .says(0, &[])
        .json();
    assert_eq!(run["end"], 90);
    assert_eq!(run["kubernetes"], "1.36");
    assert_eq!(run["services"][0]["service"], "web");
    assert_eq!(run["workloads"][0]["object"], "deployment/web");
    assert!(run["workloads"][0]["rollouts"][0]["ended"].is_number());
    let service = &run["services"][0];
    assert_eq!(
        json!([
            service["fewestEndpoints"],
            service["requests"],
            service["failedRequests"]
        ]),
        json!([3, 9000, 0])
    );
}

#[test]
fn get_gives_the_cells_as_numbers() {
    let pod = &podsim("get lesson --at 11m -o json").json()["pods"][0];
    assert_eq!(
        json!([pod["status"], pod["restarts"], pod["readyContainers"]]),
        json!(["CrashLoopBackOff", 7, 0])
    );
    let others = &podsim("get rollout-with-prestop --of deployments -o json").json()["others"];
    assert_eq!(others[0]["READY"], "4/4");
}

#[test]
fn explain_gives_the_reasons_of_the_run_or_of_a_moment() {
    let why = |flags: &str| {
        podsim(&format!("explain lesson -o json {flags}")).json()["pods"][0]["why"].to_string()
    };
    assert!(why("").contains("Its liveness probe kills"));
    assert!(why("--at 11m").contains("RESTARTS stays at 7"));
}

#[test]
fn wait_and_test_keep_their_exit_codes() {
    let wait = "wait platform-not-ready platform/demo --for=condition=Ready -o json";
    assert_eq!(podsim(wait).says(1, &[]).json()["result"], "timedOut");
    assert_eq!(
        podsim(&format!("{wait} --timeout 300s"))
            .says(0, &[])
            .json()["metAt"],
        122
    );
    let test = "test scenarios/crash-loop.yaml -o json";
    assert_eq!(
        podsim(test).says(0, &[]).json()["cases"][0]["result"],
        "passed"
    );
    assert_eq!(
        podsim(&format!("{test} --set startup=1s --set exit=null"))
            .says(1, &[])
            .json()["passed"],
        false
    );
}

#[test]
fn an_error_has_its_file_and_its_line() {
    let folder = Folder::with(
        "bad.yaml",
        "{apiVersion: v1, kind: Pod, metadata: {name: a},\n spec: {containers: [{name: a, imag: a}]}}\n",
    );
    for command in ["run", "check", "sweep", "capacity"] {
        let printed = folder
            .run(&format!("{command} bad.yaml -o json"))
            .says(2, &[])
            .json();
        let error = &printed["errors"][0];
        assert_eq!(
            json!([printed["kind"], error["file"], error["line"]]),
            json!(["invalid", "bad.yaml", 2])
        );
        assert!(error["message"].to_string().contains("imag"));
    }
}
