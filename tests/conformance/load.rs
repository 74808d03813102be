//! Holds recordings of load against many seeds. Which pod a request meets is chance, so these are
//! compared by their totals over time. `docs/fidelity.md` has the method.

use std::collections::{BTreeMap, BTreeSet};

use podsim::records::{Body, EventReason};
use podsim::{RangeOfSeeds, Trace};
use rayon::prelude::*;
use regex::Regex;

use crate::recording::{Recording, SEEDS};

const EVERY: usize = 10;
/// A real total may be what the seeds have this many seconds earlier or later.
const SLACK: usize = 4;
/// Failed requests may be off by this share of all that were sent.
const SHARE_OF_REQUESTS: f64 = 0.02;
/// A utilization may be off by this share of itself, and by a few points besides.
const SHARE_OF_UTILIZATION: f64 = 0.1;
const POINTS: f64 = 3.0;
/// Until then a window may hold the 50 ms of CPU that the lab's process needs to start, and how
/// many syncs find no metrics is a race with the scrape.
const FIRST_WINDOWS: usize = 45;

/// One trace as the value of each total at each second, and all that its autoscaler said.
#[derive(Default)]
pub struct Totals {
    seconds: Vec<BTreeMap<&'static str, f64>>,
    said: BTreeSet<String>,
}

impl Totals {
    pub fn of(trace: &Trace, end: usize) -> Totals {
        let names = Regex::new(r"web-[0-9a-z-]{5,}|size: \d+").unwrap();
        let (mut totals, mut now) = (Totals::default(), BTreeMap::new());
        let (mut restarts, mut ready) = (BTreeMap::new(), BTreeMap::new());
        let (mut since, mut rates, mut counts) = (0.0, [0.0; 2], [0.0; 2]);
        let mut records = trace.records().iter().peekable();
        for second in 0..=end {
            let by = |time: f64, since: f64, counts: [f64; 2], rates: [f64; 2]| {
                [0, 1].map(|kind| counts[kind] + rates[kind] * (time - since))
            };
            while let Some(record) = records.next_if(|it| it.t.as_secs_f64() <= second as f64) {
                match &record.body {
                    Body::Row(row) => {
                        restarts.insert(row.pod.name.clone(), f64::from(row.restarts.count));
                        ready.insert(row.pod.name.clone(), f64::from(row.is_ready() && !row.gone));
                    }
                    Body::Traffic(mix) => {
                        counts = by(record.t.as_secs_f64(), since, counts, rates);
                        since = record.t.as_secs_f64();
                        rates = [mix.rate, mix.failing.values().sum()].map(|it| it as f64 / 1000.0);
                    }
                    Body::Autoscaler(status) => {
                        now.insert("desiredReplicas", status.desired_replicas.into());
                        now.insert("utilization", status.utilization().unwrap_or(0).into());
                        let conditions = status.conditions.iter();
                        totals
                            .said
                            .extend(conditions.map(|it| format!("{}={}", it.kind, it.value())));
                    }
                    Body::Event(event)
                        if event.about.object.starts_with("horizontal")
                            && (event.reason == EventReason::SuccessfulRescale
                                || second > FIRST_WINDOWS) =>
                    {
                        totals
                            .said
                            .insert(names.replace_all(&event.message, "").into_owned());
                    }
                    _ => {}
                }
            }
            let [sent, failed] = by(second as f64, since, counts, rates);
            now.extend([("sent", sent), ("failed requests", failed)]);
            now.extend([
                ("restarts", restarts.values().sum()),
                ("Ready pods", ready.values().sum()),
            ]);
            totals.seconds.push(now.clone());
        }
        totals
    }

    pub fn at(&self, second: usize, name: &str) -> f64 {
        self.seconds[second].get(name).copied().unwrap_or_default()
    }
}

fn faults_of_totals(take: &Totals, seeds: &[Totals], end: usize) -> Vec<String> {
    let mut faults = Vec::new();
    for name in [
        "restarts",
        "Ready pods",
        "failed requests",
        "desiredReplicas",
        "utilization",
    ] {
        let first = (EVERY..end).step_by(EVERY).find_map(|second| {
            let real = take.at(second, name);
            let allowed = match name {
                "failed requests" => SHARE_OF_REQUESTS * take.at(second, "sent"),
                "utilization" if second <= FIRST_WINDOWS => f64::INFINITY,
                "utilization" => SHARE_OF_UTILIZATION * real + POINTS,
                _ => 0.0,
            };
            let around = |seed: &Totals| {
                (second - SLACK..=second + SLACK)
                    .map(|it| seed.at(it, name))
                    .collect::<Vec<_>>()
            };
            let ends = |pick: fn(f64, f64) -> f64| {
                let each = seeds
                    .iter()
                    .filter_map(|seed| around(seed).into_iter().reduce(pick));
                RangeOfSeeds::of(each).unwrap().ends()
            };
            let (low, high) = (ends(f64::min).0, ends(f64::max).1);
            let is_within = (low - allowed..=high + allowed).contains(&real);
            (!is_within).then(|| {
                format!("{name} at {second}s: real {real:.0}, simulated {low:.0}..{high:.0}")
            })
        });
        faults.extend(first);
    }
    faults
}

/// One with neither traffic nor an autoscaler is held to the judge of the kubelet's recordings too.
pub fn faults(recording: &Recording) -> Vec<String> {
    let end = recording.end() as usize;
    let takes: Vec<Totals> = recording
        .takes
        .iter()
        .map(|it| Totals::of(it, end))
        .collect();
    let of_seed = |seed| Totals::of(&recording.simulate(seed), end + SLACK);
    let seeds: Vec<Totals> = (0..SEEDS).into_par_iter().map(of_seed).collect();
    let mut faults: Vec<String> = takes
        .iter()
        .flat_map(|it| faults_of_totals(it, &seeds, end))
        .collect();
    let having =
        |all: &[Totals], text: &String| all.iter().filter(|it| it.said.contains(text)).count();
    let said: BTreeSet<&String> = takes.iter().chain(&seeds).flat_map(|it| &it.said).collect();
    for text in said {
        match (having(&takes, text), having(&seeds, text)) {
            (1.., 0) => faults.push(format!("missing: {text}")),
            (0, simulated) if simulated == seeds.len() => faults.push(format!("invented: {text}")),
            _ => {}
        }
    }
    if takes[0].at(end, "sent") == 0.0 && takes[0].said.is_empty() {
        faults.extend(recording.faults());
    }
    faults
}
