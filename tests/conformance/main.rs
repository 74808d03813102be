//! Holds the simulator to every recording of a real cluster. `docs/fidelity.md` has the method.

mod judge;
mod lags;
mod load;
mod marks;
mod recording;

use std::collections::BTreeMap;
use std::{env, fs};

use lags::Samples;
use recording::{Recording, known_faults, names, names_of_load, root};

/// It rises to the point where chance decides, and is held to `capacity` and not to the seeds.
const TIPPING_POINT: &str = "load/tipping-point";

/// A recording with known faults must have just those, so that it cannot get worse unnoticed.
/// `RECORDING=1.35/crash` picks those whose names begin so, and `FAULTS=overwrite` stores the faults.
#[test]
fn every_recording_matches() {
    let picked = env::var("RECORDING").unwrap_or_default();
    let mut names = [names(), names_of_load()].concat();
    names.retain(|name| name.starts_with(&picked) && name != TIPPING_POINT);
    assert!(
        !names.is_empty(),
        "no recording's name begins with {picked}"
    );
    let mut problems = Vec::new();
    for name in names {
        let recording = Recording::open(&name);
        let faults = if name.starts_with("load/") {
            load::faults(&recording)
        } else {
            recording.faults()
        };
        let found: String = faults.iter().map(|fault| format!("{fault}\n")).collect();
        let file = known_faults(&name);
        if found == fs::read_to_string(&file).unwrap_or_default() {
            continue;
        }
        if env::var("FAULTS").as_deref() != Ok("overwrite") {
            let said = faults
                .iter()
                .take(5)
                .map(|fault| format!("{name}: {fault}"));
            problems.extend(said);
            if file.exists() {
                problems.push(format!("{name}: its faults are not those in faults.txt"));
            }
        } else if faults.is_empty() {
            fs::remove_file(file).unwrap();
        } else {
            fs::write(file, found).unwrap();
        }
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

#[test]
fn the_lags_are_those_of_the_recordings() {
    const SEEDS_PER_TAKE: usize = 3;
    let (mut real, mut simulated) = (Samples::default(), Samples::default());
    // Each recording has other seeds, or all would share a few draws.
    let mut seeds = 0..;
    for recording in names().iter().map(|name| Recording::open(name)) {
        for take in &recording.takes {
            real.add(take, recording.end());
            for seed in seeds.by_ref().take(SEEDS_PER_TAKE) {
                simulated.add(&recording.simulate(seed), recording.end());
            }
        }
    }
    let faults = lags::faults(&real, &simulated);
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_docs_count_the_recordings_and_list_those_that_do_not_match() {
    let read = |name| fs::read_to_string(root().join(name)).unwrap();
    let page = read("docs/fidelity.md");
    let (_, rest) = page.split_once("## What does not match").unwrap();
    let (list, _) = rest.split_once("\n## ").unwrap();
    let names = names();
    let mut by_version = BTreeMap::<&str, (usize, usize)>::new();
    for name in &names {
        let matches = !known_faults(name).exists();
        assert_eq!(
            !list.contains(&format!("`{name}`")),
            matches,
            "whether {name} matches"
        );
        let (matched, all) = by_version
            .entry(name.split_once('/').unwrap().0)
            .or_default();
        *matched += usize::from(matches);
        *all += 1;
    }
    for (version, (matched, all)) in &by_version {
        let claim = format!("| {matched} of {all} |");
        let says_so = |row: &str| row.starts_with(&format!("| {version}")) && row.contains(&claim);
        assert!(
            page.lines().any(says_so),
            "docs/fidelity.md should say {claim} for {version}"
        );
    }
    let matched: usize = by_version.values().map(|(matched, _)| matched).sum();
    let claim = format!("{matched} of {} recordings", names.len());
    for name in ["README.md", "docs/fidelity.md"] {
        assert!(read(name).contains(&claim), "{name} should say {claim}");
    }
}

#[test]
fn a_back_off_that_is_one_step_off_does_not_match() {
    let recording = Recording::open("1.34/crash-after-5s");
    let (mut takes, seeds) = recording.runs();
    let wait = |run: u32| ("app's wait before".to_owned(), run);
    let real = takes[0].intervals.clone();
    for (run, other) in [(2, 1), (3, 2), (4, 3), (4, 5), (5, 6)] {
        takes[0].intervals = real.clone();
        takes[0]
            .intervals
            .insert(wait(run), real[&wait(other)].clone());
        let faults = judge::faults(&takes, &seeds, recording.end());
        let expected = format!("interval: app's wait before run {run}");
        assert!(
            faults.iter().any(|fault| fault.starts_with(&expected)),
            "{run}: {faults:?}"
        );
    }
}

/// Each of the judge's tests fails on a wrong scenario, with two takes too, and for the pods of a
/// workload. `tests/mutants` does the same with wrong rules in the source.
#[test]
fn a_wrong_rule_does_not() {
    let cases = [
        (
            "1.34/exit-zero-always",
            "kubernetes=1.35",
            &["message missing", "count of"][..],
        ),
        (
            "1.34/both-probes-dead-port",
            "livenessProbe.failureThreshold=4",
            &["sigterm", "time to SIGTERM"],
        ),
        ("1.34/crash-after-5s", "exit.after=9s", &["life of"]),
        (
            "1.34/crash-after-5s",
            "kubernetes=1.35",
            &["ago of", "time in"],
        ),
        (
            "1.34/never-exit-one",
            "exit.code=2",
            &["container app", "invented: process"],
        ),
        (
            "1.34/never-exit-one",
            "kubernetes=1.35",
            &["message invented"],
        ),
        (
            "1.34/readiness-gate",
            "readinessGates=null",
            &["condition Ready"],
        ),
        (
            "1.34/rolling-update-stuck",
            "readinessProbe.periodSeconds=20",
            &["probe: app check", "count of"],
        ),
        ("1.34/job-on-failure", "exit.after=12s", &["life of"]),
        ("1.34/crash-after-5s", "exit.after=1s..100s", &["vague"]),
        ("1.30/startup-then-crash", "startup=0s", &["time in"]),
    ];
    for (name, change, words) in cases {
        let Recording { scenario, takes } = Recording::open(name);
        let changed = match change.strip_prefix("kubernetes=") {
            Some(version) => scenario.kubernetes(version),
            None => scenario.set(change),
        };
        let faults = Recording {
            scenario: changed.unwrap(),
            takes,
        }
        .faults();
        for word in words {
            assert!(
                faults.iter().any(|fault| fault.contains(word)),
                "{name}: no `{word}` in {faults:#?}"
            );
        }
    }
}

#[test]
fn a_wrong_cost_or_a_wrong_autoscaler_does_not_match() {
    for (name, change, word) in [
        ("start-throttled", "resources.limits.cpu=150m", "Ready"),
        ("leak", "memory.growth=2.4Mi/1s", "life of"),
        ("overload-spiral", "serves.checks=apart", "restarts"),
        ("overload-cured", "serves.queue=null", "failed requests"),
        (
            "overload-retry-storm",
            "serves.workers=6",
            "failed requests",
        ),
        (
            "overload-cold-start",
            "serves.warmup=null",
            "failed requests",
        ),
        ("hpa-behavior", "behavior=null", "desiredReplicas"),
        (
            "hpa-up-and-down",
            "behavior.scaleDown.stabilizationWindowSeconds=200",
            "desiredReplicas",
        ),
        ("hpa-limited", "cpu.perRequest=3ms", "utilization"),
    ] {
        let Recording { scenario, takes } = Recording::open(&format!("load/{name}"));
        let scenario = scenario.set(change).unwrap();
        let faults = load::faults(&Recording { scenario, takes });
        assert!(
            faults.iter().any(|it| it.contains(word)),
            "{name}: no `{word}` in {faults:#?}"
        );
    }
}

#[test]
fn a_real_service_tips_over_within_the_range_that_capacity_gives() {
    let recording = Recording::open(TIPPING_POINT);
    let holds = recording.scenario.capacity(None).unwrap().services[0].holds;
    let end = recording.end() as usize;
    for take in &recording.takes {
        let totals = load::Totals::of(take, end);
        let within = |from, seconds, name| totals.at(from + seconds, name) - totals.at(from, name);
        let failed = |from, seconds| within(from, seconds, "failed requests");
        let first = (20..end - 20).find(|&from| failed(from, 1) > 0.0).unwrap();
        assert!(
            failed(first, 20) > within(first, 20, "sent") / 2.0,
            "it does not collapse"
        );
        let rate = within(first - 5, 1, "sent").round();
        assert!(
            (holds.min..=holds.max).contains(&rate),
            "it tipped at {rate}, and holds {holds:?}"
        );
    }
}
