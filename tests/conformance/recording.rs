//! A scenario with its takes, as a folder of `tests/recordings` holds them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use podsim::records::Body;
use podsim::{Scenario, Trace};
use rayon::prelude::*;

use crate::judge;
use crate::marks::Run;

pub const SEEDS: u64 = 200;
const LOAD: &str = "load";
/// The seeds run on for this share of the duration, so that what a take did just in time is there.
const OVERTIME: f64 = 0.1;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn folders_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    let folders = entries.filter(|entry| entry.path().is_dir());
    let mut names: Vec<String> = folders
        .map(|entry| entry.file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// The name of each recording, such as `1.34/crash-after-5s`.
pub fn names() -> Vec<String> {
    let all = root().join("tests/recordings");
    let of_version = |version: String| {
        let folders = folders_in(&all.join(&version)).into_iter();
        folders.map(move |name| format!("{version}/{name}"))
    };
    let versions = folders_in(&all).into_iter().filter(|name| name != LOAD);
    versions.flat_map(of_version).collect()
}

/// Those of limits, load and autoscaling, which have a judge of their own.
pub fn names_of_load() -> Vec<String> {
    let folders = folders_in(&folder(LOAD)).into_iter();
    folders.map(|name| format!("{LOAD}/{name}")).collect()
}

fn folder(name: &str) -> PathBuf {
    root().join("tests/recordings").join(name)
}

/// A recording that does not match has this file, with all that the judge says of it.
pub fn known_faults(name: &str) -> PathBuf {
    folder(name).join("faults.txt")
}

pub struct Recording {
    pub scenario: Scenario,
    pub takes: Vec<Trace>,
}

impl Recording {
    pub fn open(name: &str) -> Recording {
        let folder = folder(name);
        let scenario = Scenario::open(folder.join("scenario.yaml")).unwrap();
        assert!(
            name.starts_with(LOAD) || name.starts_with(&scenario.version().to_string()),
            "{name} is of another version"
        );
        let paths = (1..).map(|take| folder.join(format!("take-{take}.jsonl")));
        let read = |path| Trace::from_jsonl(&*fs::read(path).unwrap()).unwrap();
        let takes: Vec<Trace> = paths.take_while(|path| path.exists()).map(read).collect();
        assert!(takes.len() >= 2, "{name} needs takes");
        Recording { scenario, takes }
    }

    pub fn end(&self) -> f64 {
        self.scenario.end().as_secs_f64()
    }

    pub fn simulate(&self, seed: u64) -> Trace {
        let longer = Duration::from_secs_f64(self.end() * (1.0 + OVERTIME));
        let scenario = self.scenario.clone().duration(longer).seed(seed);
        scenario.play().with_checks().into_trace().unwrap()
    }

    /// The takes, and the seeds that they are held against.
    pub fn runs(&self) -> (Vec<Run>, Vec<Run>) {
        let mut records = self.takes[0].records().iter();
        let has_controllers = records.any(|record| matches!(record.body, Body::Controller(_)));
        let run = |trace: &Trace, is_real| {
            Run::new(
                trace,
                self.end(),
                is_real,
                has_controllers,
                self.scenario.version(),
            )
        };
        let takes = self.takes.iter().map(|take| run(take, true));
        let seeds = (0..SEEDS)
            .into_par_iter()
            .map(|seed| run(&self.simulate(seed), false));
        (takes.collect(), seeds.collect())
    }

    pub fn faults(&self) -> Vec<String> {
        let (takes, seeds) = self.runs();
        judge::faults(&takes, &seeds, self.end())
    }
}
