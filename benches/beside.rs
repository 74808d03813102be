//! This binary beside another, such as a release's: `PODSIM=PATH cargo bench --bench beside`. The two
//! take turns, and the ratio is the median of each turn's, so that a machine's changing pace bears on
//! both alike.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Commands that every release has, and how often each is timed.
const COMMANDS: &[(&str, usize)] = &[
    ("--version", 301),
    ("run liveness-dead-port --duration 1h", 301),
    ("run benches/scenarios/healthy.yaml --duration 365d", 301),
    (
        "run scenarios/whole-life.yaml --duration 0s -o summary",
        301,
    ),
    ("check scenarios/whole-life.yaml", 31),
    (
        "sweep liveness-dead-port --duration 1h --seeds 10000 --threads 2",
        61,
    ),
    ("run benches/scenarios/cluster-15000.yaml -o summary", 21),
    ("run benches/scenarios/cluster-150000.yaml -o summary", 7),
    ("run crash-loop --duration 365d -o jsonl", 3),
];

fn seconds(binary: &str, line: &str) -> f64 {
    let began = Instant::now();
    let status = Command::new(binary)
        .args(line.split(' '))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .expect("podsim starts");
    assert!(status.success(), "{binary} {line}");
    began.elapsed().as_secs_f64()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let Ok(other) = std::env::var("PODSIM") else {
        return println!("PODSIM names no binary to compare with.");
    };
    for &(line, samples) in COMMANDS {
        let in_turn = |_| {
            (
                seconds(&other, line),
                seconds(env!("CARGO_BIN_EXE_podsim"), line),
            )
        };
        let turns: Vec<(f64, f64)> = (0..samples).map(in_turn).collect();
        let others = Duration::from_secs_f64(median(turns.iter().map(|turn| turn.0)));
        let own = Duration::from_secs_f64(median(turns.iter().map(|turn| turn.1)));
        let ratio = median(turns.iter().map(|(other, own)| other / own));
        println!("{line:66} {others:>9.2?} {own:>9.2?} {ratio:5.2} times as fast");
    }
}
