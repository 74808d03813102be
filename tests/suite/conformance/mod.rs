//! Holds the simulator to every recording of a real cluster. `docs/fidelity.md` has the method.

mod judge;
mod marks;

use std::path::{Path, PathBuf};

use podsim::{Scenario, Trace};
use rayon::prelude::*;

use crate::support::root;
use marks::Run;

const SEEDS: u64 = 200;

fn faults(folder: &Path, scenario: &Scenario) -> Vec<String> {
    let end = scenario.end().as_secs_f64();
    let paths = (1..)
        .map(|take| folder.join(format!("take-{take}.jsonl")))
        .take_while(|path| path.exists());
    let takes: Vec<Run> = paths
        .map(|path| {
            Run::new(
                &Trace::from_jsonl(&*std::fs::read(path).unwrap()).unwrap(),
                end,
                true,
            )
        })
        .collect();
    assert!(takes.len() >= 2, "{} needs takes", folder.display());
    let simulate = |seed| {
        Run::new(
            &scenario.clone().seed(seed).simulate_with_checks().unwrap(),
            end,
            false,
        )
    };
    judge::faults(
        &takes,
        &(0..SEEDS).into_par_iter().map(simulate).collect::<Vec<_>>(),
        end,
    )
}

fn recording(name: &str) -> (PathBuf, Scenario) {
    let folder = root().join("tests/recordings").join(name);
    let scenario = Scenario::open(folder.join("scenario.yaml")).unwrap();
    (folder, scenario)
}

#[test]
fn every_recording_matches() {
    let entries = root()
        .join("tests/recordings")
        .read_dir()
        .unwrap()
        .map(Result::unwrap);
    let names: Vec<String> = entries
        .filter(|entry| entry.path().is_dir())
        .map(|entry| entry.file_name().into_string().unwrap())
        .collect();
    let faults = names.iter().flat_map(|name| {
        let (folder, scenario) = recording(name);
        faults(&folder, &scenario)
            .into_iter()
            .take(5)
            .map(move |fault| format!("{name}: {fault}"))
    });
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    let unmatched = root().join("tests/unmatched").read_dir().unwrap().count();
    let claim = format!("{} of {} recordings", names.len(), names.len() + unmatched);
    for page in ["README.md", "docs/fidelity.md"] {
        assert!(
            std::fs::read_to_string(root().join(page))
                .unwrap()
                .contains(&claim),
            "{page} should say {claim}"
        );
    }
}

/// `tests/mutants` does the same with wrong rules in the source.
#[test]
fn a_wrong_rule_does_not() {
    let fails = |name: &str, change: &dyn Fn(Scenario) -> Scenario, word: &str| {
        let (folder, scenario) = recording(name);
        let faults = faults(&folder, &change(scenario));
        assert!(
            faults.iter().any(|fault| fault.contains(word)),
            "{name}: {faults:#?}"
        );
    };
    fails(
        "crash-after-5s",
        &|it| it.timing(podsim::Timing::Ideal),
        "process: app start",
    );
    fails(
        "exit-zero-always",
        &|it| it.kubernetes("1.35").unwrap(),
        "message",
    );
    fails(
        "exit-zero-always",
        &|it| it.kubernetes("1.35").unwrap(),
        "count",
    );
    fails(
        "both-probes-dead-port",
        &|it| it.set("livenessProbe.failureThreshold=4").unwrap(),
        "sigterm",
    );
    fails(
        "never-exit-one",
        &|it| it.set("exit.code=2").unwrap(),
        "container app",
    );
    fails(
        "readiness-gate",
        &|it| it.set("readinessGates=null").unwrap(),
        "condition Ready",
    );
}
