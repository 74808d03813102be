//! How long a process that is up waits to be Ready, over the start times that it survives.

use super::experiment::{Experiment, Pace};
use super::extremes::Extremes;
use super::observer::Seen;
use super::slow_start::{self, Start};
use super::tester::Tester;
use crate::analysis::search::Scan;
use crate::kernel::Time;
use crate::kubelet::RESYNC_INTERVAL;
use crate::spec::{Container, Lag, Probe, ProbeKind, Race, Span};

/// More than the lags by which a start can trail the probes' grid. A window runs this far past one
/// period, so that it has a whole one whatever those lags are.
const GRID_SHIFT: Time = Time::secs(3);
/// More than all the lags between a pod's first sync and its being Ready. A wait that ends within
/// this of [`RESYNC_INTERVAL`] may still be going on at the resync.
const RESYNC_MARGIN: Time = Time::secs(5);
/// Each resync sends a readiness check, so a longer period than this shows nothing new.
const TWO_RESYNCS: Time = Time::secs(185);

/// An initial delay counts from a timestamp, which is cut to whole seconds.
const TIMESTAMP_ERROR: Time = Time::SECOND;
/// A lag's bounds are cut into at least this many steps, as each end may hide a jump.
const STEPS_OF_A_LAG: i64 = 3;
/// A pinned lag is paid at each step that has it, and no more steps than this lie on the way to Ready.
const MOST_TIMES_PAID: i64 = 4;

/// What the probes that come before Ready ask for.
struct Waits {
    shortest_period: Time,
    longest_period: Time,
    longest_delay: Time,
    /// While a container is unready, each sync sends an extra check and moves the grid.
    meets_resync: bool,
    /// The first readiness check can be lost, which it cannot after a startup probe.
    can_race: bool,
}

impl Waits {
    /// With no probe to wait for, a container is Ready before it is up, by any amount.
    fn of(container: &Container, later: &[Container]) -> Option<Waits> {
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
            .filter_map(|other| other.post_start.as_ref()?.handler.sleeps());
        let unseen = hooks.fold(Time::ZERO, |sum, sleep| sum + sleep);
        let delays = probes.iter().map(|probe| probe.initial_delay_seconds);
        let longest_delay = delays.max()?.max(unseen);
        Some(Waits {
            shortest_period: periods.min()?,
            longest_period,
            longest_delay,
            can_race: container.startup_probe.is_none(),
            meets_resync: probes.iter().any(|probe| probe.success_threshold > 1)
                || longest_delay + longest_period > RESYNC_INTERVAL - RESYNC_MARGIN,
        })
    }

    /// Less than a period, so that no step has two jumps of one probe.
    fn step(&self) -> Time {
        self.shortest_period * 3 / 4
    }

    /// Where the pattern changes: at the start, as the delay ends, at the first resync, and at the
    /// slowest start that `survives`, where that comes before the delay has ended.
    fn startup_windows(&self, survives: Option<Time>) -> Vec<Time> {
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
        if self.meets_resync {
            windows.push(self.longest_delay.max(RESYNC_INTERVAL));
        }
        windows
    }

    /// With a delay or a resync it matters how the timestamp is cut and when the grid was set.
    fn paces(&self) -> Vec<Pace> {
        let mut paces = vec![Pace::ideal(), Pace::slowest().with_least(Lag::Clock)];
        if self.longest_delay > Time::ZERO || self.meets_resync {
            let early = Pace::slowest().with_least(Lag::SandboxRelist);
            paces.push(early);
            paces.push(early.with_least(Lag::Clock));
            paces.push(Pace::quickest().with_most(Lag::Clock));
        }
        if self.can_race {
            let measured = paces.iter().filter(|pace| !pace.is_ideal());
            let raced: Vec<Pace> = measured
                .map(|pace| pace.with_race(Race::Readiness))
                .collect();
            paces.extend(raced);
        }
        paces
    }
}

pub fn measure(tester: &mut Tester<'_>) -> Extremes {
    let mut extremes = Extremes::default();
    let Some(waits) = Waits::of(
        &tester.container,
        &tester.workload.pod.containers[tester.index + 1..],
    ) else {
        return extremes;
    };
    let mut survives = None;
    if waits.longest_delay > Time::ZERO {
        survives = slow_start::measure(tester, Start::First)
            .bounded()
            .map(|ends| ends.max.value);
    }
    for pace in waits.paces() {
        for from in waits.startup_windows(survives) {
            let mut window = scan_window(tester, &waits, pace, from);
            if !pace.is_ideal() && tester.container.readiness_probe.is_some() {
                refine(tester, &waits, &mut window);
            }
            for end in window.ends() {
                extremes.offer(Some(end.value), &end.experiment);
            }
        }
    }
    extremes
}

/// Tries start times over one period.
fn scan_window(tester: &mut Tester<'_>, waits: &Waits, pace: Pace, from: Time) -> Extremes {
    let mut window = Extremes::default();
    let mut experiment = tester.experiment(pace);
    experiment.duration += from + waits.longest_period;
    let scan = Scan {
        span: Span {
            min: from,
            max: from + waits.longest_period + GRID_SHIFT,
        },
        step: waits.step(),
        slopes: Scan::TOWARDS_A_TICK,
    };
    scan.run(|startup| {
        Start::First.takes(startup, &mut experiment, tester.index);
        try_once(tester, &experiment, &mut window)
    });
    window
}

/// A lag between its ends can put a check just before the initial delay is over, or just after
/// another check. So each extreme is tried again over all of that lag's values.
fn refine(tester: &mut Tester<'_>, waits: &Waits, window: &mut Extremes) {
    let mut lags = vec![Lag::Relist];
    if waits.meets_resync {
        lags.push(Lag::Jitter);
    }
    for end in window.ends() {
        let mut experiment = end.experiment;
        let pace = experiment.pace;
        for &lag in &lags {
            let scan = Scan {
                span: lag.bounds(),
                step: waits.step().min(lag.bounds().max / STEPS_OF_A_LAG),
                slopes: 0..=MOST_TIMES_PAID,
            };
            scan.run(|value| {
                experiment.pace = pace.with(lag, value);
                try_once(tester, &experiment, window)
            });
        }
    }
}

/// A run that is killed first has no value.
fn try_once(
    tester: &mut Tester<'_>,
    experiment: &Experiment,
    window: &mut Extremes,
) -> Option<Time> {
    let app = experiment.app(tester.index);
    let startup = app
        .and_then(|app| app.base.startup)
        .expect("the scan has set it")
        .min;
    let outcome = |seen: &Seen| match seen.first_run.fatal_check {
        Some(_) => Some(None),
        None => Some(Some(seen.ready? - seen.first_run.started? - startup)),
    };
    let value = tester.observe(experiment, Time::ZERO, outcome).flatten();
    window.offer(value, experiment);
    value
}
