//! Finds a seed on which `lesson` shows what the class saw, for when the draws have changed:
//! `cargo run --release --example lesson_seed`.

use podsim::{Error, Scenario, Time, Trace};

/// READY, STATUS and RESTARTS, the seconds since that restart, and the pod's age in minutes.
const ROWS: [(&str, i64, i64); 5] = [
    ("0/1 CrashLoopBackOff 7", 209, 11),
    ("0/1 CrashLoopBackOff 7", 259, 12),
    ("1/1 Running 8", 312, 12),
    ("1/1 Running 11", 7, 19),
    ("0/1 CrashLoopBackOff 13", 147, 28),
];
/// The wait before the runs 10 and 11, and the life of each, in seconds.
const PAIR: [f64; 4] = [319.0, 21.0, 0.0, 30.0];
/// What `describe` showed at 2m49s.
const DESCRIBED: [&str; 3] = [
    "19s (x15 over 2m39s)",
    "19s (x5 over 2m19s)",
    "successThreshold=1 failureThreshold=3",
];

fn main() -> Result<(), Error> {
    let lesson = Scenario::open("lesson")?;
    for seed in 0..1_000_000 {
        if shows_what_the_class_saw(&lesson.clone().seed(seed))? {
            println!("Put `seed: {seed}` in scenarios/lesson.yaml.");
            return Ok(());
        }
    }
    eprintln!("No seed shows what the class saw.");
    std::process::exit(1)
}

fn shows_what_the_class_saw(lesson: &Scenario) -> Result<bool, Error> {
    let trace = lesson.simulate()?;
    if !has_pair(&trace)? || !ROWS.iter().all(|&row| has_row(&trace, row)) {
        return Ok(false);
    }
    let described = trace.play().describe("pods", Some(Time::secs(169)))?.text;
    Ok(DESCRIBED.iter().all(|text| described.contains(text)) && lesson.verify().is_ok())
}

fn has_pair(trace: &Trace) -> Result<bool, Error> {
    let runs = trace
        .container("live-test", "live-test")?
        .runs()
        .skip(10)
        .take(2);
    let times: Vec<f64> = runs
        .flat_map(|run| [run.waited(), run.lived()])
        .flatten()
        .map(|time| time.as_secs_f64())
        .collect();
    Ok(times.len() == PAIR.len()
        && times
            .iter()
            .zip(PAIR)
            .all(|(ours, theirs)| (ours - theirs).abs() < 3.0))
}

fn has_row(trace: &Trace, (cells, ago, minute): (&str, i64, i64)) -> bool {
    (0..60).any(|second| {
        let now = Time::secs(60 * minute + second);
        let row = &trace.rows_at(now)[0];
        format!("{} {} {}", row.ready, row.status, row.restarts.count) == cells
            && row
                .restarted_at
                .is_some_and(|at| (now - at).whole_secs().abs_diff(ago) <= 2)
            && row
                .created_at
                .is_some_and(|at| (now - at).whole_secs() / 60 == minute)
    })
}

#[test]
fn the_lesson_shows_what_the_class_saw_on_its_own_seed_and_not_on_any() {
    let lesson = Scenario::open("lesson").unwrap();
    assert!(shows_what_the_class_saw(&lesson).unwrap());
    assert!(!shows_what_the_class_saw(&lesson.seed(0)).unwrap());
}
