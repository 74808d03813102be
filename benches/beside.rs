//! This binary beside another, such as a release's: `PODSIM=PATH cargo bench --bench beside`. The two
//! take turns, so that a machine's changing pace bears on both alike.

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
        "sweep liveness-dead-port --duration 1h --seeds 40000 --threads 2",
        9,
    ),
    ("run benches/scenarios/cluster-15000.yaml -o summary", 9),
    ("run benches/scenarios/cluster-150000.yaml -o summary", 5),
    ("run crash-loop --duration 365d -o jsonl", 3),
];

fn time(binary: &str, line: &str) -> Duration {
    let began = Instant::now();
    let status = Command::new(binary)
        .args(line.split(' '))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .expect("podsim starts");
    assert!(status.success(), "{binary} {line}");
    began.elapsed()
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}

fn main() {
    let Ok(other) = std::env::var("PODSIM") else {
        return println!("PODSIM names no binary to compare with.");
    };
    for &(line, samples) in COMMANDS {
        let in_turn = |_| (time(&other, line), time(env!("CARGO_BIN_EXE_podsim"), line));
        let (others, own) = (0..samples).map(in_turn).unzip();
        let (others, own) = (median(others), median(own));
        let ratio = others.div_duration_f64(own);
        println!("{line:66} {others:>9.2?} {own:>9.2?} {ratio:5.2} times as fast");
    }
}
