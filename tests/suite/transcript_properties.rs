//! Rows that are printed and read back lie where they really came, as far as podsim claims to know.

use podsim::records::{Body, Row};
use podsim::{Playback, Scenario, Time, Trace};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{root, seeded};

fn line(row: &Row) -> String {
    format!(
        "{}  {}  {}  {}  {}\n",
        row.pod.name, row.ready, row.status, row.restarts, row.age
    )
}

fn clock(time: Time) -> String {
    let seconds = 9 * 3600 + time.whole_secs();
    format!(
        "{:02}:{:02}:{:02} ",
        seconds / 3600 % 24,
        seconds / 60 % 60,
        seconds % 60
    )
}

/// Each row of `printed` has its true time. `slack` is how far that may be off.
fn reads_back(command: &str, printed: &[(Time, String)], slack: Time) -> Result<(), String> {
    let text = printed
        .iter()
        .fold(command.to_owned(), |text, (_, line)| text + line);
    let trace = Playback::from_rows("rows", text.as_bytes()).and_then(Playback::into_trace);
    let trace = trace.map_err(|error| format!("{error}\n{text}"))?;
    let sightings = trace
        .records()
        .iter()
        .filter_map(|record| match &record.body {
            Body::Sighting(sighting) => Some((record.t, sighting)),
            _ => None,
        });
    let read = trace.rows().filter(|(_, row)| !row.gone);
    assert_eq!(sightings.clone().count(), printed.len(), "{text}");
    for (((placed, seen), (_, row)), (time, written)) in sightings.zip(read).zip(printed) {
        assert!(
            written
                .split_whitespace()
                .rev()
                .zip(line(row).split_whitespace().rev())
                .all(|(one, other)| one == other)
        );
        for time in [*time - printed[0].0, placed] {
            if time + slack < seen.earliest
                || seen.latest.is_some_and(|latest| time > latest + slack)
            {
                return Err(format!(
                    "{written} came at {time}, outside {seen:?}\n{text}"
                ));
            }
        }
    }
    Ok(())
}

fn watched(trace: &Trace, has_clock: bool) -> Vec<(Time, String)> {
    let rows = trace
        .records()
        .iter()
        .filter_map(|record| match &record.body {
            Body::Row(row) => Some((record.t, row)),
            _ => None,
        });
    rows.map(|(time, row)| {
        (
            time,
            if has_clock {
                clock(time)
            } else {
                String::new()
            } + &line(row),
        )
    })
    .collect()
}

const SCENARIOS: [&str; 8] = [
    "lesson",
    "crash-loop",
    "two-containers",
    "rollout-with-prestop",
    "whole-life",
    "out-of-memory",
    "job-backoff",
    "node-upgrade",
];

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_watch_and_snapshots_read_back(name in select(&SCENARIOS[..]), seed in 0..1000_u64, every in 3..40_i64, has_clock: bool) {
        let trace = Scenario::open(name).unwrap().seed(seed).simulate().unwrap();
        let read = reads_back("$ kubectl get pods -w\n", &watched(&trace, has_clock), Time::ms(20));
        prop_assert!(read.is_ok(), "{}", read.unwrap_err());

        let mut table = Vec::new();
        trace.play().get_every("pods", Time::secs(every), None, &mut table).unwrap();
        let table = String::from_utf8(table).unwrap();
        let snapshots = table.lines().skip(1).map(|line| {
            let (time, cells) = line.split_once(' ').unwrap();
            let time: Time = time.parse().unwrap();
            (time, format!("{}{cells}\n", if has_clock { clock(time) } else { String::new() }))
        });
        let read = reads_back("", &snapshots.collect::<Vec<_>>(), Time::ms(20));
        prop_assert!(read.is_ok(), "{}", read.unwrap_err());
    }
}

/// The lab notes when a row arrives, which is a little after its ages were worked out.
#[test]
fn the_rows_of_the_recordings_read_back() {
    let (mut count, mut failures) = (0, Vec::new());
    for version in root().join("tests/recordings").read_dir().unwrap() {
        for case in version.unwrap().path().read_dir().into_iter().flatten() {
            let path = case.unwrap().path().join("take-1.jsonl");
            let Ok(text) = std::fs::read(&path) else {
                continue;
            };
            let rows = watched(&Trace::from_jsonl(&text[..]).unwrap(), false);
            if rows.len() > 1 {
                count += 1;
                let read = reads_back("$ kubectl get pods -w\n", &rows, Time::secs(1));
                failures.extend(read.err().map(|why| format!("{}: {why}", path.display())));
            }
        }
    }
    assert!(
        count > 500 && failures.is_empty(),
        "{} of {count}:\n{}",
        failures.len(),
        failures.join("\n")
    );
}
