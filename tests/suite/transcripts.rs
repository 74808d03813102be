//! The text of `kubectl get pods` as a trace.

use podsim::Playback;
use serde_json::Value;

use crate::pictures::{chart, svg, texts};
use crate::support::{Folder, podsim};

const WATCH: &str = "\
NAME                      READY   STATUS    RESTARTS      AGE
orders-6d8f7c9b54-2xk9p   1/1     Running   0             12m
orders-6d8f7c9b54-2xk9p   0/1     Running   1 (1s ago)    14m
orders-6d8f7c9b54-2xk9p   0/1     Running   2 (1s ago)    15m
orders-6d8f7c9b54-2xk9p   0/1     Running   3 (1s ago)    16m
orders-6d8f7c9b54-2xk9p   1/1     Running   3 (52s ago)   17m
";

const EVENTS: &str = "
LAST SEEN   TYPE      REASON      OBJECT                        MESSAGE
60s         Warning   Unhealthy   pod/orders-6d8f7c9b54-2xk9p   Liveness probe failed: Get \"http://10.0.3.17:8080/health\": dial tcp 10.0.3.17:8080: connect: connection refused
60s         Normal    Killing     pod/orders-6d8f7c9b54-2xk9p   Container app failed liveness probe, will be restarted
";

const SNAPSHOTS: &str = "\
23:59:01 NAME   READY   STATUS             RESTARTS      AGE
23:59:01 web    0/1     CrashLoopBackOff   5 (20s ago)   3d
23:59:31 web    0/1     CrashLoopBackOff   5 (50s ago)   3d
00:02:31 web    0/1     CrashLoopBackOff   6 (9s ago)    3d
";

fn csv(text: &str) -> String {
    Folder::new().pipe(text, "run - -o csv").says(0, &[]).out
}

/// The inks of the first lane, in order.
fn inks(text: &str) -> Vec<Value> {
    let chart = chart(vec![Playback::from_rows("rows", text.as_bytes()).unwrap()]);
    let blocks = chart["panels"][0]["lanes"][0]["blocks"].as_array().unwrap();
    blocks.iter().map(|block| block[2].clone()).collect()
}

#[test]
fn a_watch_is_a_trace_for_every_command() {
    let folder = Folder::with("w.txt", [WATCH, EVENTS].concat());
    folder
        .run("run w.txt")
        .says(0, &["3 (52s ago)", "1/1 Running; 3 restarts"]);
    folder
        .run("get w.txt --at 3m30s")
        .says(0, &["0/1     Running   2"]);
    folder
        .run("explain w.txt")
        .says(0, &["RESTARTS rises from 0 to 3", "an event says"]);
    folder
        .pipe(WATCH, "explain -")
        .says(0, &["The input does not show why."]);
    let stored = folder.run("run w.txt -o jsonl").out;
    assert_eq!(
        folder.pipe(&stored, "run -").out,
        folder.run("run w.txt").out
    );
    assert_eq!(inks(WATCH), ["green", "yellow", "green", "doubt"]);
}

#[test]
fn nothing_is_drawn_between_snapshots_that_differ() {
    assert_eq!(inks(SNAPSHOTS), ["indigo", "blank", "indigo"]);
    let folder = Folder::with("s.txt", SNAPSHOTS);
    folder
        .run("get s.txt --at 2m")
        .says(0, &["does not show pod/web at 2m. This is its row of 30s."]);
    folder.run("diagnose s.txt").says(0, &["has 6 restarts"]);
}

#[test]
fn the_axis_has_the_time_of_day_past_midnight() {
    let folder = Folder::with("s.txt", SNAPSHOTS);
    assert!(texts(&svg(&folder, "s.txt")).contains(&"00:02:00"));
    let window = svg(&folder, "s.txt --from 00:01 --to 00:02");
    assert!(texts(&window).contains(&"00:01:30") && !texts(&window).contains(&"23:59:30"));
}

#[test]
fn a_log_as_people_save_it_gives_what_a_clean_one_does() {
    let clean = csv(WATCH);
    let each = |change: fn(&str) -> String| WATCH.lines().map(change).collect::<String>();
    for saved in [
        WATCH.replace('\n', "\r\n"),
        WATCH.replace('\n', "\r"),
        WATCH.replace('\n', "\n\n"),
        WATCH.replace("  ", "\u{a0} "),
        format!("\u{feff}$ kubectl get pods -w\n{WATCH}^C$ "),
        format!("It kept restarting:\n```\n{WATCH}```\n"),
        WATCH.split_once('\n').unwrap().1.to_owned(),
        each(|line| format!("\x1b[32m{line}\x1b[0m\n")),
        each(|line| format!("> {line}\n")),
        each(|line| format!("# {line}\n")),
    ] {
        assert_eq!(csv(&saved), clean, "{saved}");
    }
}

#[test]
fn rows_out_of_order_are_sorted_by_their_clock_or_named() {
    let swapped = |text: &str| {
        let mut lines: Vec<&str> = text.lines().collect();
        lines.swap(1, 2);
        lines.join("\n") + "\n"
    };
    assert_eq!(csv(&swapped(SNAPSHOTS)), csv(SNAPSHOTS));
    Folder::with("w.txt", swapped(WATCH))
        .run("run w.txt")
        .says(2, &["w.txt:3: the AGE of this row does not fit"]);
}

#[test]
fn a_row_that_is_cut_short_is_named_and_the_rest_is_read() {
    let folder = Folder::with("w.txt", WATCH.strip_suffix("go)   17m\n").unwrap());
    folder
        .run("run w.txt")
        .says(0, &["w.txt:6 is cut short", "0/1 Running; 3 restarts"]);
}

#[test]
fn namesakes_are_told_apart_by_namespace_and_by_age() {
    let rows = "\
a   db-0   1/1   Running       2   9m
b   db-0   1/1   Running       0   8m
a   db-0   1/1   Terminating   2   9m10s
a   db-0   0/1   Terminating   2   9m12s
a   db-0   0/1   Pending       0   0s
a   db-0   1/1   Running       0   3s
";
    let trace = Playback::from_rows("rows", rows.as_bytes())
        .unwrap()
        .into_trace()
        .unwrap();
    let pods: Vec<_> = trace
        .pods()
        .map(|pod| (pod.namespace(), pod.gone().is_some()))
        .collect();
    assert_eq!(pods, [("a", true), ("b", false), ("a", false)]);
}

#[test]
fn real_rows_beside_a_simulation_say_where_the_two_part() {
    let rows = podsim("run lesson --duration 10m").out;
    let folder = Folder::with("w.txt", &rows[..rows.find("\nAfter").unwrap()]);
    let compared = |flags: &str| {
        texts(&svg(
            &folder,
            &format!("w.txt --vs lesson --duration 10m {flags}"),
        ))
        .join("\n")
    };
    assert!(
        compared("").contains("the simulation has them within"),
        "{}",
        compared("")
    );
    assert!(compared("--set livenessProbe.failureThreshold=6").contains("They first part at"));
}

#[test]
fn diagnose_draws_the_rows_and_a_forecast() {
    let folder = Folder::with("w.txt", [WATCH, EVENTS].concat());
    folder.run("diagnose w.txt --plot p.svg").says(0, &[]);
    assert!(texts(&folder.read("p.svg")).contains(&"RESTARTS has risen"));
    let looping = [
        WATCH
            .replace(
                "1/1     Running   3 (52s",
                "0/1     CrashLoopBackOff   3 (2s",
            )
            .as_str(),
        EVENTS,
    ]
    .concat();
    folder
        .pipe(&looping, "diagnose - --plot p.svg")
        .says(0, &[]);
    assert!(
        folder
            .read("p.svg")
            .contains("The next restart is forecast for")
    );
}
