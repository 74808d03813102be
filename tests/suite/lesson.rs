//! The class's own figures, and those that people have reported from their clusters.

use podsim::{Scenario, Time, Timing};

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
    podsim("test tests/reports --seeds 50").says(0, &["6 passed"]);
}

#[test]
fn step_2_has_the_folded_events() {
    podsim("describe lesson --at 2m49s").says(
        0,
        &[
            "19s (x15 over 2m39s)",
            "19s (x5 over 2m19s)",
            "successThreshold=1 failureThreshold=3",
        ],
    );
}

#[test]
fn step_3_has_each_row() {
    let trace = Scenario::open("lesson").unwrap().simulate().unwrap();
    let rows = [
        ("0/1 CrashLoopBackOff 7", 209, 11),
        ("0/1 CrashLoopBackOff 7", 259, 12),
        ("1/1 Running 8", 312, 12),
        ("1/1 Running 11", 7, 19),
        ("0/1 CrashLoopBackOff 13", 147, 28),
    ];
    for (cells, ago, minute) in rows {
        let is_shown = (0..60).any(|second| {
            let now = Time::secs(60 * minute + second);
            let row = &trace.rows_at(now)[0];
            format!("{} {} {}", row.ready, row.status, row.restarts.count) == cells
                && row
                    .restarted_at
                    .is_some_and(|at| (now - at).whole_secs().abs_diff(ago) <= 2)
                && (now - row.created_at.unwrap()).whole_secs() / 60 == minute
        });
        assert!(is_shown, "{cells} at {minute}m");
    }
    let runs: Vec<_> = trace
        .container("live-test", "live-test")
        .unwrap()
        .runs()
        .collect();
    let seconds = [
        runs[10].waited(),
        runs[10].lived(),
        runs[11].waited(),
        runs[11].lived(),
    ]
    .map(|time| time.unwrap().as_secs_f64());
    assert!(
        seconds
            .iter()
            .zip([319.0, 21.0, 0.0, 30.0])
            .all(|(ours, theirs)| (ours - theirs).abs() < 3.0),
        "{seconds:?}"
    );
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
