//! The class's own figures, and those that people have reported from their clusters.

use podsim::{Scenario, Timing};

use crate::support::podsim;

/// Goldens were written by a release build, and this one is a debug build.
#[test]
fn scenarios_meet_their_expectations_and_goldens() {
    let output = podsim("test --seeds 20").says(0, &[]);
    assert!(
        output
            .out
            .lines()
            .filter(|line| line.starts_with("ok"))
            .all(|line| line.ends_with("golden)")),
        "{}",
        output.out
    );
}

#[test]
fn public_reports_hold_on_50_seeds() {
    podsim("test tests/reports --seeds 50").says(0, &["8 passed"]);
}

#[test]
fn ideal_kills_are_30s_apart_and_restarts_pair_up_at_the_cap() {
    let trace = Scenario::open("liveness-dead-port")
        .unwrap()
        .timing(Timing::Ideal)
        .simulate()
        .unwrap();
    let runs = || trace.container("live-test", "live-test").unwrap().runs();
    assert!(
        runs()
            .filter_map(|run| run.killed())
            .map(|at| at.as_millis())
            .take(5)
            .eq([30, 60, 90, 120, 150].map(|at| at * 1000))
    );
    let waits: Vec<u64> = runs()
        .filter_map(|run| run.waited())
        .map(|wait| wait.as_secs())
        .collect();
    assert_eq!(waits, [0, 0, 0, 0, 40, 80, 160, 300, 0, 300, 0, 300, 0]);
}
