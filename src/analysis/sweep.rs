//! One scenario on many seeds.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;

use crate::cluster::{Exceeded, simulate};
use crate::kernel::Time;
use crate::spec::{Scenario, words};
use crate::trace::Summary;

words!(Measure { Restarts = "restarts", TimeToReady = "timeToReady", TimeUnready = "timeUnready", FailedRequests = "failedRequests" });
pub const PERCENTILES: [(&str, usize); 5] = [
    ("min", 0),
    ("p50", 50),
    ("p90", 90),
    ("p99", 99),
    ("max", 100),
];

impl Measure {
    pub fn is_time(self) -> bool {
        matches!(self, Measure::TimeToReady | Measure::TimeUnready)
    }
}

pub struct Spread {
    pub runs: usize,
    pub runs_with_restart: usize,
    /// By [`Measure`] and [`PERCENTILES`]. Times are in milliseconds, and `None` is a run that was never Ready.
    pub percentiles: [[Option<u64>; 5]; 4],
    pub has_traffic: bool,
    /// Most restarts, then most failed requests, then longest unready, then lowest seed.
    pub worst_seed: u64,
}

const NEVER: u64 = u64::MAX;

fn outcome(scenario: &Scenario) -> Result<[u64; 4], Exceeded> {
    let mut summary = Summary::new(&scenario.workloads);
    simulate(scenario, &mut summary)?;
    summary.finish(scenario.duration);
    let has_servers = summary.owners.iter().any(|owner| !owner.is_job);
    let awaited = summary.owners.iter().filter(|owner| {
        owner.is_job != has_servers && owner.status.as_ref().is_none_or(|it| it.counts.desired > 0)
    });
    let ready = awaited
        .map(|owner| {
            owner
                .ready_at
                .map_or(NEVER, |at| at.millis().unsigned_abs())
        })
        .max()
        .unwrap_or(0);
    let unready = summary
        .owners
        .iter()
        .fold(Time::ZERO, |sum, owner| sum + owner.unready);
    Ok([
        summary.restarts(),
        ready,
        unready.millis().unsigned_abs(),
        summary.failed_requests(scenario.duration),
    ])
}

/// Calls `each` on every seed, on all cores. The results, and the first error, are in the order of the seeds.
pub fn on_seeds<T: Send>(
    scenario: &Scenario,
    seeds: RangeInclusive<u64>,
    each: impl Fn(&Scenario) -> Result<T, Exceeded> + Sync,
) -> Result<Vec<T>, Exceeded> {
    let run = |own: &mut Scenario, seed: u64| {
        own.seed = seed;
        each(own)
    };
    // A limit that every seed would run into is met once, not on all of them.
    let (first, rest) = (
        run(&mut scenario.clone(), *seeds.start())?,
        Vec::from_iter(seeds.skip(1)),
    );
    let rest: Vec<Result<T, Exceeded>> = rest
        .into_par_iter()
        .map_init(|| unshared(scenario), run)
        .collect();
    std::iter::once(Ok(first)).chain(rest).collect()
}

/// A copy for one thread. Threads that shared workloads would contend for their reference counts.
fn unshared(scenario: &Scenario) -> Scenario {
    let mut copy = scenario.clone();
    for workload in &mut copy.workloads {
        Arc::make_mut(workload);
    }
    copy
}

pub fn sweep(
    scenario: &Scenario,
    seeds: RangeInclusive<u64>,
    progress: &(dyn Fn() + Sync),
) -> Result<Spread, Exceeded> {
    let outcomes = on_seeds(scenario, seeds.clone(), |scenario| {
        outcome(scenario).inspect(|_| progress())
    })?;
    let percentiles = std::array::from_fn(|measure| {
        let mut values: Vec<u64> = outcomes.iter().map(|outcome| outcome[measure]).collect();
        values.sort_unstable();
        PERCENTILES.map(|(_, percent)| {
            Some(values[(values.len() * percent).div_ceil(100).max(1) - 1])
                .filter(|&value| value != NEVER)
        })
    });
    let worst = seeds
        .zip(&outcomes)
        .max_by_key(|&(seed, &[restarts, _, unready, failed])| {
            (restarts, failed, unready, std::cmp::Reverse(seed))
        });
    Ok(Spread {
        runs: outcomes.len(),
        runs_with_restart: outcomes
            .iter()
            .filter(|outcome| outcome[Measure::Restarts as usize] > 0)
            .count(),
        percentiles,
        has_traffic: !scenario.traffic.is_empty(),
        worst_seed: worst.map_or(0, |worst| worst.0),
    })
}
