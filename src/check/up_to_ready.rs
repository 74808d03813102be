//! How long a process that is up waits to be Ready, over the start times that it survives.

use super::experiment::{Experiment, Pace};
use super::extremes::{Extremes, Reached};
use super::observer::Milestones;
use super::slow_start::{self, Phase, Start, starts_at_any_phase};
use super::tester::Tester;
use super::waits::{RESYNC_MARGIN, Waits};
use crate::analysis::search::Scan;
use crate::kernel::Time;
use crate::kubelet::RESYNC_INTERVAL;
use crate::spec::{Lag, Span};

/// More than the lags by which a start can trail the probes' grid. A window runs this far past one
/// cycle, so that it has a whole one whatever those lags are.
const GRID_SHIFT: Time = Time::secs(3);
/// A pinned lag is the same at every step, and a drawn one is not. Where the wait turns on the order
/// of syncs and ticks, a mixture can gain or lose one more sync than any pinned run.
const ONE_MORE_SYNC: Time = Time::ms(1100);

/// A lag's bounds are cut into at least this many steps, as each end may hide a jump.
const STEPS_OF_A_LAG: i64 = 3;

/// A burst of syncs comes only for a narrow range of the relist.
const STEPS_TO_FIND_A_BURST: i64 = 8;
/// A tick adds to a burst only if it falls between two of its syncs, which are a relist apart.
const STEP_WITHIN_A_BURST: Time = Time::ms(500);
/// A pinned lag is paid at each step that has it, and no more steps than this lie on the way to Ready.
const MOST_TIMES_PAID: i64 = 4;

pub fn measure(tester: &mut Tester<'_>) -> Extremes {
    let mut extremes = Extremes::default();
    let Some(waits) = Waits::of(tester) else {
        return extremes;
    };
    let paces = waits.paces().into_iter();
    let mut experiments: Vec<Experiment> = paces.map(|pace| tester.experiment(pace)).collect();
    let mut survives = None;
    if (waits.longest_delay > Time::ZERO || starts_at_any_phase(tester))
        && let Some(ends) = slow_start::measure(tester, Start::First).bounded()
    {
        survives = Some(ends.max.value);
        // At any other phase, the starts that wait least may be killed.
        if starts_at_any_phase(tester) {
            experiments.push(ends.max.experiment.clone());
        }
        if ends.max.value < waits.longest_delay + waits.longest_period {
            try_slowest_survivor(tester, &waits, ends.max, &mut extremes);
        }
    }
    for experiment in experiments {
        for from in waits.startup_windows(survives) {
            let mut window = Extremes::default();
            let mut longer = experiment.clone();
            longer.duration += from + waits.cycle;
            scan_startups(tester, &waits, longer, from, &mut window);
            if !experiment.pace.is_ideal() {
                refine(tester, &waits, from, &mut window);
            }
            extremes.absorb(&window);
        }
    }
    if waits.longest_delay > RESYNC_INTERVAL - RESYNC_MARGIN {
        resync_as_the_delay_ends(tester, &waits, &mut extremes);
    }
    if waits.needs_a_streak {
        seek_a_burst(tester, &waits, &mut extremes);
    }
    if let Some(found) = &mut extremes.found
        && waits.is_intricate(tester)
    {
        found.min.value = found.min.value - ONE_MORE_SYNC;
        found.max.value += ONE_MORE_SYNC;
    }
    extremes
}

/// A resync just before the readiness probe's delay ends starts the period afresh, and checks nothing.
/// The jitter that puts it there need not be that of the resyncs after it.
fn resync_as_the_delay_ends(tester: &mut Tester<'_>, waits: &Waits, extremes: &mut Extremes) {
    let Some(probe) = &tester.container.readiness_probe else {
        return;
    };
    let delay = probe.initial_delay_seconds;
    for pace in [
        Pace::slowest().with_least(Lag::Clock),
        Pace::quickest().with_most(Lag::Jitter),
    ] {
        let mut window = Extremes::default();
        let mut experiment = tester.experiment(pace);
        Start::First.takes(Time::ZERO, &mut experiment, tester.index);
        let Some(started) = tester.observe(&experiment, Time::ZERO, |seen| seen.first_run.started)
        else {
            return;
        };
        let scan = Scan {
            slopes: 0..=1,
            ..Scan::of_phase(started + delay - RESYNC_MARGIN, RESYNC_MARGIN)
        };
        scan.run(|moment| {
            experiment.pace.pins.resync_at = Some(moment);
            try_once(tester, &experiment, &mut window)
        });
        for end in window.ends() {
            scan_lag(tester, waits, end.experiment, Lag::Jitter, &mut window);
        }
        extremes.absorb(&window);
    }
}

/// A burst of syncs needs the relist and the phase to fit each other, which a scan of one at a time
/// can miss. It comes soon after the start, so the app is up at once.
fn seek_a_burst(tester: &mut Tester<'_>, waits: &Waits, extremes: &mut Extremes) {
    if !starts_at_any_phase(tester) {
        return;
    }
    let step = Lag::Relist.bounds().max / STEPS_TO_FIND_A_BURST;
    for steps in 1..=STEPS_TO_FIND_A_BURST {
        let pace = Pace::quickest().with(Lag::Relist, step * steps);
        // An init container's exit that is noticed at once leaves a sync pending.
        for pace in [pace, pace.with_least(Lag::ExitRelist)] {
            let mut window = Extremes::default();
            let mut experiment = tester.experiment(pace);
            Start::First.takes(Time::ZERO, &mut experiment, tester.index);
            scan_phase(tester, waits, experiment, STEP_WITHIN_A_BURST, &mut window);
            if let Some(found) = window.found.clone() {
                scan_startups(tester, waits, found.min.experiment, Time::ZERO, &mut window);
            }
            extremes.absorb(&window);
        }
    }
}

/// Where a slower start is killed before the delay is over, the slowest that survives waits least.
/// It may survive at only one phase, which the search for `slowestStart` has found.
fn try_slowest_survivor(
    tester: &mut Tester<'_>,
    waits: &Waits,
    slowest: Reached,
    extremes: &mut Extremes,
) {
    let mut experiment = slowest.experiment;
    Start::First.takes(slowest.value, &mut experiment, tester.index);
    let mut window = Extremes::default();
    try_once(tester, &experiment, &mut window);
    if !experiment.pace.is_ideal() {
        for lag in [Lag::Clock, Lag::Relist] {
            scan_lag(tester, waits, experiment.clone(), lag, &mut window);
        }
    }
    extremes.absorb(&window);
}

/// Tries start times over one cycle.
fn scan_startups(
    tester: &mut Tester<'_>,
    waits: &Waits,
    mut experiment: Experiment,
    from: Time,
    window: &mut Extremes,
) {
    let scan = Scan {
        span: Span {
            min: from,
            max: from + waits.cycle + GRID_SHIFT,
        },
        step: waits.step(),
        slopes: Scan::TOWARDS_A_TICK,
    };
    scan.run(|startup| {
        Start::First.takes(startup, &mut experiment, tester.index);
        try_once(tester, &experiment, window)
    });
}

/// A lag between its ends can put a check just before the initial delay is over, or just after
/// another check. So each extreme is tried again over all of that lag's values, and over the phases
/// at which the container can start. So is the window's quickest start, which waits longest for a
/// check that comes late, meets the first syncs, and may not have opened its port for them.
fn refine(tester: &mut Tester<'_>, waits: &Waits, from: Time, window: &mut Extremes) {
    let mut lags = Vec::new();
    if tester.container.readiness_probe.is_some() {
        lags.push(Lag::Relist);
        if waits.meets_resync {
            lags.push(Lag::Jitter);
        }
    }
    let moves_phase = starts_at_any_phase(tester);

    let mut experiments: Vec<Experiment> = window
        .ends()
        .into_iter()
        .map(|end| end.experiment)
        .collect();
    if let Some(mut earliest) = experiments.last().cloned() {
        Start::First.takes(from, &mut earliest, tester.index);
        experiments.push(earliest);
    }
    for experiment in experiments {
        for &lag in &lags {
            scan_lag(tester, waits, experiment.clone(), lag, window);
        }
        if moves_phase {
            scan_phase(tester, waits, experiment, waits.step(), window);
        }
    }
    if moves_phase || waits.needs_a_streak {
        for end in window.ends() {
            scan_startups(tester, waits, end.experiment, from, window);
        }
    }
}

fn scan_lag(
    tester: &mut Tester<'_>,
    waits: &Waits,
    mut experiment: Experiment,
    lag: Lag,
    window: &mut Extremes,
) {
    let scan = Scan {
        span: lag.bounds(),
        step: waits.step().min(
            lag.bounds().max
                / if waits.needs_a_streak {
                    STEPS_TO_FIND_A_BURST
                } else {
                    STEPS_OF_A_LAG
                },
        ),
        slopes: 0..=MOST_TIMES_PAID,
    };
    scan.run(|value| {
        experiment.pace = experiment.pace.with(lag, value);
        try_once(tester, &experiment, window)
    });
}

fn scan_phase(
    tester: &mut Tester<'_>,
    waits: &Waits,
    mut experiment: Experiment,
    step: Time,
    window: &mut Extremes,
) {
    experiment.duration += waits.longest_period;
    let scan = Scan {
        step,
        slopes: -1..=0,
        ..Scan::of_phase(Time::ZERO, waits.longest_period)
    };
    scan.run(|pull| {
        Phase::Pull.set(pull, &mut experiment, tester.index);
        try_once(tester, &experiment, window)
    });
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
    let outcome = |seen: &Milestones| match seen.first_run.fatal_check {
        Some(_) => Some(None),
        None => Some(Some(seen.ready? - seen.first_run.started? - startup)),
    };
    let value = tester.observe(experiment, Time::ZERO, outcome).flatten();
    window.offer(value, experiment);
    value
}
