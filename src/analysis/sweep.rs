//! One scenario on many seeds.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::parallel;
use crate::cluster::{Exceeded, simulate};
use crate::kernel::Time;
use crate::spec::Scenario;
use crate::trace::{OwnerTally, Summary};

/// How a value is spread over the runs of a sweep, by nearest rank.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Percentiles<T> {
    /// The least.
    pub min: T,
    /// The median.
    pub p50: T,
    /// Nine runs in ten have no more than this.
    pub p90: T,
    /// Ninety-nine in a hundred have no more than this.
    pub p99: T,
    /// The greatest.
    pub max: T,
}

impl<T: Copy> Percentiles<T> {
    pub(crate) fn map<U>(self, each: impl Fn(T) -> U) -> Percentiles<U> {
        Percentiles {
            min: each(self.min),
            p50: each(self.p50),
            p90: each(self.p90),
            p99: each(self.p99),
            max: each(self.max),
        }
    }

    pub(crate) fn named(self) -> [(&'static str, T); 5] {
        [
            ("min", self.min),
            ("p50", self.p50),
            ("p90", self.p90),
            ("p99", self.p99),
            ("max", self.max),
        ]
    }
}

fn percentiles<T: Copy + Ord>(outcomes: &[Outcome], of: impl Fn(&Outcome) -> T) -> Percentiles<T> {
    let mut values: Vec<T> = outcomes.iter().map(of).collect();
    values.sort_unstable();
    let at = |percent: usize| values[(values.len() * percent).div_ceil(100).max(1) - 1];
    Percentiles {
        min: at(0),
        p50: at(50),
        p90: at(90),
        p99: at(99),
        max: at(100),
    }
}

/// What the runs of one scenario came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spread {
    /// One for each seed.
    pub runs: usize,
    /// Those in which any container restarted.
    pub runs_with_restart: usize,
    /// The restarts of all containers.
    pub restarts: Percentiles<u64>,
    /// Until every workload had been Ready. `None` is never.
    pub time_to_ready: Percentiles<Option<Time>>,
    /// Summed over the pods.
    pub time_unready: Percentiles<Time>,
    /// The requests of the scenario's `traffic` that failed.
    pub failed_requests: Percentiles<u64>,
    /// The longest that any Service's slowest pod took to answer, where pods have a load.
    pub peak_latency: Option<Percentiles<Time>>,
    /// The most replicas that each autoscaler had, summed, where there is one.
    pub peak_replicas: Option<Percentiles<u64>>,
    /// The time of the slowest workload's last rollout, where any run has one. `None` is never.
    pub rollout_time: Option<Percentiles<Option<Time>>>,
    /// Until the last Job had finished, where there is one. `None` is never.
    pub job_time: Option<Percentiles<Option<Time>>>,
    /// From the first cordon until the last node is drained and back, where there is a drain. `None` is never.
    pub upgrade_time: Option<Percentiles<Option<Time>>>,
    /// Most restarts, then most failed requests, then longest unready, then lowest seed.
    pub worst_seed: u64,
    pub(crate) has_traffic: bool,
}

/// What one run came to.
struct Outcome {
    seed: u64,
    restarts: u64,
    /// [`Time::NEVER`] if it never was, which sorts last.
    ready_at: Time,
    unready: Time,
    failed_requests: u64,
    peak_latency: Option<Time>,
    peak_replicas: u64,
    /// These three are [`Time::NEVER`] for what has not ended, and `None` where there is none.
    rollout: Option<Time>,
    jobs: Option<Time>,
    upgrade: Option<Time>,
}

impl Outcome {
    fn of(scenario: &Scenario) -> Result<Outcome, Exceeded> {
        let mut summary = Summary::new(&scenario.workloads);
        simulate(scenario, &mut summary)?;
        summary.finish(scenario.duration);
        let owners = &summary.owners;
        // Jobs are waited for only where there is nothing else.
        let has_only_jobs = owners.iter().all(|owner| owner.is_job);
        let is_awaited = |owner: &&OwnerTally| {
            let wants_pods = owner
                .status
                .as_ref()
                .is_none_or(|status| status.counts.desired > 0);
            owner.is_job == has_only_jobs && wants_pods
        };
        let awaited = owners.iter().filter(is_awaited);
        let ready_at = awaited
            .map(|owner| owner.ready_at.unwrap_or(Time::NEVER))
            .max();
        let rollouts = owners.iter().filter_map(|owner| owner.rollouts.last());
        let jobs = owners.iter().filter(|owner| owner.is_job);
        let loads = summary.services.values().filter_map(|it| it.load.as_ref());
        let sizes = summary.autoscalers.values().filter_map(|it| it.sizes);
        Ok(Outcome {
            peak_replicas: sizes.map(|(_, most)| u64::from(most)).sum(),
            peak_latency: loads.map(|load| load.longest_latency).max(),
            rollout: rollouts
                .map(|rollout| rollout.took().unwrap_or(Time::NEVER))
                .max(),
            jobs: jobs.map(|job| job.finished_at.unwrap_or(Time::NEVER)).max(),
            upgrade: summary.disruptions.upgrade_time(),
            seed: scenario.seed,
            restarts: summary.restarts(),
            ready_at: ready_at.unwrap_or_default(),
            unready: owners
                .iter()
                .fold(Time::ZERO, |sum, owner| sum + owner.unready),
            failed_requests: summary.failed_requests(scenario.duration),
        })
    }
}

/// Calls `each` on every seed. The results, and the first error, are in the order of the seeds.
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
    let first = run(&mut scenario.clone(), *seeds.start())?;
    let rest = parallel::map_with(seeds.skip(1).collect(), || unshared(scenario), run);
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

/// `progress` is called after each run.
pub fn sweep(
    scenario: &Scenario,
    seeds: RangeInclusive<u64>,
    progress: &(dyn Fn() + Sync),
) -> Result<Spread, Exceeded> {
    let outcomes = on_seeds(scenario, seeds, |scenario| {
        let outcome = Outcome::of(scenario);
        progress();
        outcome
    })?;
    let worst = outcomes.iter().max_by_key(|run| {
        (
            run.restarts,
            run.failed_requests,
            run.unready,
            Reverse(run.seed),
        )
    });
    let unless_never = |time: Time| (time != Time::NEVER).then_some(time);
    let where_any = |of: fn(&Outcome) -> Option<Time>| {
        let applies = outcomes.iter().any(|run| of(run).is_some());
        applies.then(|| percentiles(&outcomes, |run| of(run).unwrap_or_default()).map(unless_never))
    };
    Ok(Spread {
        runs: outcomes.len(),
        runs_with_restart: outcomes.iter().filter(|run| run.restarts > 0).count(),
        restarts: percentiles(&outcomes, |run| run.restarts),
        time_to_ready: percentiles(&outcomes, |run| run.ready_at).map(unless_never),
        rollout_time: where_any(|run| run.rollout),
        job_time: where_any(|run| run.jobs),
        upgrade_time: where_any(|run| run.upgrade),
        time_unready: percentiles(&outcomes, |run| run.unready),
        failed_requests: percentiles(&outcomes, |run| run.failed_requests),
        peak_latency: where_any(|run| run.peak_latency)
            .map(|all| all.map(Option::unwrap_or_default)),
        peak_replicas: (!scenario.autoscalers.is_empty())
            .then(|| percentiles(&outcomes, |run| run.peak_replicas)),
        worst_seed: worst.expect("there is a first run").seed,
        has_traffic: !scenario.traffic.is_empty(),
    })
}
