//! What a container's probes make it wait for on its way to Ready, and so which paces and which
//! start times `up_to_ready` has to try.

use super::experiment::Pace;
use super::slow_start::starts_at_any_phase;
use super::tester::Tester;
use crate::analysis::search::ticks_until_in_step;
use crate::kernel::Time;
use crate::kubelet::RESYNC_INTERVAL;
use crate::spec::{Lag, Probe, ProbeKind, Race};

/// More than all the lags between a pod's first sync and its being Ready. A wait that ends within
/// this of [`RESYNC_INTERVAL`] may still be going on at the resync.
pub const RESYNC_MARGIN: Time = Time::secs(5);
/// Each resync sends a readiness check, so a longer period than this shows nothing new.
const TWO_RESYNCS: Time = Time::secs(185);

/// An initial delay counts from a timestamp, which is cut to whole seconds.
const TIMESTAMP_ERROR: Time = Time::SECOND;

/// What the probes that come before Ready ask for.
pub struct Waits {
    shortest_period: Time,
    pub longest_period: Time,
    pub longest_delay: Time,
    /// The wait repeats itself: a start that is slower by this much waits just as long.
    pub cycle: Time,
    /// While a container is unready, each sync sends an extra check and moves the grid.
    pub meets_resync: bool,
    has_startup_probe: bool,
    /// The races that can bring a readiness check more or one less.
    races: Vec<Race>,
    /// Several checks must pass in a row: a streak. Syncs that follow each other closely, which is
    /// called a burst, can send them sooner than the period would.
    pub needs_a_streak: bool,
}

impl Waits {
    /// With no probe to wait for, a container is Ready before it is up, by any amount.
    pub fn of(tester: &Tester<'_>) -> Option<Waits> {
        let (container, all) = (&tester.container, &tester.workload.pod.containers);
        let later = &all[tester.index + 1..];
        let probes: Vec<&Probe> = [ProbeKind::Startup, ProbeKind::Readiness]
            .into_iter()
            .filter_map(|kind| container.probe(kind))
            .collect();
        let startup = container
            .startup_probe
            .iter()
            .map(|probe| probe.period_seconds);
        let readiness = container
            .readiness_probe
            .iter()
            .map(|probe| probe.period_seconds.min(TWO_RESYNCS));
        let periods = startup.chain(readiness);
        let longest_period = periods.clone().max()?;
        // No probe sees the container until the sync has run the hooks of those that start after it.
        let hooks = later
            .iter()
            .filter_map(|other| other.post_start.as_ref()?.handler.sleeps_at_least());
        let unseen = hooks.fold(Time::ZERO, |sum, sleep| sum + sleep);
        let delays = probes.iter().map(|probe| probe.initial_delay_seconds);
        let longest_delay = delays.max()?.max(unseen);
        let needs_a_streak = probes.iter().any(|probe| probe.success_threshold > 1);
        let cycle = match probes[..] {
            // A readiness tick that closely follows the startup probe's success adds to the streak.
            [startup, readiness] if needs_a_streak => {
                let period = startup.period_seconds;
                longest_period.max(period * ticks_until_in_step(period, readiness.period_seconds))
            }
            _ => longest_period,
        };
        let has_startup_probe = container.startup_probe.is_some();
        let readiness_probes = all.iter().filter(|each| each.readiness_probe.is_some());
        let races = [
            (Race::Readiness, !has_startup_probe),
            (Race::Startup, has_startup_probe && needs_a_streak),
            (
                Race::ThirdSync,
                needs_a_streak && (has_startup_probe || all.len() > 1),
            ),
            (
                Race::Trigger,
                needs_a_streak && readiness_probes.count() > 1,
            ),
        ];
        let races = races.into_iter().filter(|&(_, can_come)| can_come);
        Some(Waits {
            shortest_period: periods.min()?,
            longest_period,
            longest_delay,
            cycle,
            needs_a_streak,
            has_startup_probe,
            races: races.map(|(race, _)| race).collect(),
            meets_resync: needs_a_streak
                || longest_delay + longest_period > RESYNC_INTERVAL - RESYNC_MARGIN,
        })
    }

    /// Whether the wait turns on the order of the first syncs and ticks.
    pub fn is_intricate(&self, tester: &Tester<'_>) -> bool {
        self.needs_a_streak || self.longest_delay > Time::ZERO || starts_at_any_phase(tester)
    }

    /// Less than a period, so that no step has two jumps of one probe.
    pub fn step(&self) -> Time {
        self.shortest_period * 3 / 4
    }

    /// Where the pattern changes: at the start, as the delay ends, at the first resync, and at the
    /// slowest start that `survives`, where that comes before the delay has ended.
    pub fn startup_windows(&self, survives: Option<Time>) -> Vec<Time> {
        let mut windows = vec![Time::ZERO];
        if let Some(slowest) = survives
            && self.longest_period < slowest
            && slowest < self.longest_delay + self.longest_period
        {
            windows.push(slowest - self.longest_period);
        }
        if self.longest_delay > Time::ZERO {
            windows.push(self.longest_delay - TIMESTAMP_ERROR);
        }
        // The earliest resync adds a check to a streak that has begun.
        if self.needs_a_streak && self.longest_period < RESYNC_INTERVAL {
            windows.push(RESYNC_INTERVAL - self.longest_period);
        }
        if self.meets_resync {
            windows.push(self.longest_delay.max(RESYNC_INTERVAL));
        }
        windows
    }

    /// With a delay or a resync it matters how the timestamp is cut and when the grid was set.
    pub fn paces(&self) -> Vec<Pace> {
        // An early start is furthest from the first tick, and a late relist from the first trigger.
        let early_start = Pace::quickest().with_most(Lag::Relist);
        let mut paces = vec![
            Pace::ideal(),
            Pace::slowest().with_least(Lag::Clock),
            early_start,
        ];
        // A prompt relist of the sandbox leaves a sync pending, which would publish `started` early.
        if self.has_startup_probe {
            paces.push(early_start.with_most(Lag::SandboxRelist));
        }
        if self.longest_delay > Time::ZERO || self.meets_resync {
            let early = Pace::slowest().with_least(Lag::SandboxRelist);
            paces.push(early);
            paces.push(early.with_least(Lag::Clock));
            paces.push(Pace::quickest().with_most(Lag::Clock));
        }
        // One more check saves a streak a whole period, and each of these lags can bring one.
        if self.needs_a_streak {
            let corners = corners(&[Lag::Relist, Lag::SandboxRelist, Lag::Clock]);
            let untried: Vec<Pace> = corners.filter(|pace| !paces.contains(pace)).collect();
            paces.extend(untried);
        }
        for &race in &self.races {
            let measured = paces.iter().filter(|pace| !pace.is_ideal());
            let raced: Vec<Pace> = measured.map(|pace| pace.with_race(race)).collect();
            paces.extend(raced);
        }
        paces
    }
}

/// The quickest and the slowest pace, with each of `lags` at either end.
fn corners(lags: &[Lag]) -> impl Iterator<Item = Pace> {
    let mut paces = vec![Pace::quickest(), Pace::slowest()];
    for &lag in lags {
        let ends = |pace: Pace| [pace.with_least(lag), pace.with_most(lag)];
        paces = paces.into_iter().flat_map(ends).collect();
    }
    paces.into_iter()
}
