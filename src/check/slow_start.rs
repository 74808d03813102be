//! How long a process has to come up before a probe kills it.

use super::experiment::{Experiment, Pace};
use super::extremes::Extremes;
use super::observer::Milestones;
use super::reactions::hang_at;
use super::tester::Tester;
use crate::analysis::search::{Scan, ticks_until_in_step};
use crate::kernel::Time;
use crate::spec::{
    Behaviour, Count, Draining, Effect, Exit, Fault, Lag, OnTerm, Override, Probe, ProbeKind, Pull,
    Role, Span, When,
};

/// Shorter than the longest relist, so that some crash falls just before a tick. That tick fails,
/// and the failure counts against the next run.
const STEP_WITHIN_A_RELIST: Time = Time::ms(750);

/// A crash bears on a tick only from this close: before it by all the lags up to the next run's
/// status, and after it by the cut of a timestamp.
const BEFORE_A_TICK: Time = Time::secs(8);
const AFTER_A_TICK: Time = Time::secs(2);

/// Which start is slow.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    First,
    /// The one after a crash or a kill.
    Restart,
}

impl Start {
    /// Has the container take this long to come up.
    pub fn takes(self, startup: Time, experiment: &mut Experiment, container: usize) {
        let app = experiment.app_mut(container);
        let startup = Some(Span::exactly(startup));
        match self {
            Start::First => app.base.startup = startup,
            Start::Restart => {
                let runs = Some(Count {
                    min: 1,
                    max: u64::MAX,
                });
                app.overrides = vec![Override {
                    when: When {
                        runs,
                        ..When::default()
                    },
                    behaviour: Behaviour {
                        startup,
                        exit: Some(None),
                        ..Behaviour::default()
                    },
                }];
            }
        }
    }

    /// The same run for the probe that decides, but one that is Ready meanwhile. That is far quicker
    /// to simulate, since its readiness worker and its pod worker sleep.
    fn fails_only(self, probe: ProbeKind, experiment: &mut Experiment, container: usize) {
        let app = experiment.app_mut(container);
        let behaviour = match self {
            Start::First => &mut app.base,
            Start::Restart => &mut app.overrides[0].behaviour,
        };
        behaviour.startup = None;
        behaviour.faults = Some(vec![Fault {
            effect: Effect::Refuse,
            probe: Some(probe),
            ..Fault::default()
        }]);
    }

    /// How long the process had had when the last check was sent.
    fn time_allowed(self, seen: &Milestones) -> Option<Time> {
        let run = match self {
            Start::First => seen.first_run,
            Start::Restart => seen.second_run,
        };
        Some(run.fatal_check?.sent - run.started?)
    }
}

/// A late start, an early timestamp and a prompt relist each leave a process less time, so both
/// ends of each are tried.
fn paces() -> [Pace; 5] {
    [
        Pace::slowest(),
        Pace::slowest().with_least(Lag::Relist),
        Pace::quickest(),
        Pace::quickest().with_most(Lag::Relist),
        Pace::ideal(),
    ]
}

/// A crash that is noticed late leaves the most checks to count against the next run, and the
/// waits that follow it need not be as long.
fn paces_of_crashes() -> impl Iterator<Item = Pace> {
    let mixed = [Pace::slowest(), Pace::quickest()].map(|pace| {
        [
            pace.with_least(Lag::Relist).with_most(Lag::ExitRelist),
            pace.with_most(Lag::Relist).with_least(Lag::ExitRelist),
        ]
    });
    paces().into_iter().chain(mixed.into_iter().flatten())
}

/// A relist that comes just before the postStart hooks end is of no use to the next sync, which
/// then waits for another. That hides the container from its probes for longest.
fn paces_of_hooks(tester: &Tester<'_>) -> Vec<Pace> {
    let later = tester.workload.pod.containers[tester.index..].iter();
    let sleeps =
        later.filter_map(|container| container.post_start.as_ref()?.handler.sleeps_at_least());
    let relist = sleeps.fold(Time::ZERO, |sum, sleep| sum + sleep) - Time::MILLISECOND;
    let paces = [Pace::quickest(), Pace::slowest()].map(|pace| pace.with(Lag::Relist, relist));
    paces
        .into_iter()
        .filter(|_| Lag::Relist.bounds().contains(relist))
        .collect()
}

/// An initial delay counts from a timestamp, which is cut by any amount whatever the other lags.
fn with_either_cut(paces: impl Iterator<Item = Pace>, probe: &Probe) -> Vec<Pace> {
    let mut all = Vec::new();
    for pace in paces {
        if pace.is_ideal() || probe.initial_delay_seconds == Time::ZERO {
            all.push(pace);
        } else {
            all.extend([pace.with_least(Lag::Clock), pace.with_most(Lag::Clock)]);
        }
    }
    all
}

/// The process never comes up, and starts at each phase of the probe that it can.
pub fn measure(tester: &mut Tester<'_>, start: Start) -> Extremes {
    if tester.container.post_start_needs_app() {
        return until_the_hook(tester, start);
    }
    let mut extremes = Extremes::default();
    let container = &tester.container;
    let Some(probe) = container
        .startup_probe
        .as_ref()
        .or(container.liveness_probe.as_ref())
    else {
        return extremes;
    };
    let period = probe.period_seconds;
    let of_hooks = paces_of_hooks(tester);
    let paces = match start {
        Start::First => with_either_cut(paces().into_iter().chain(of_hooks), probe),
        Start::Restart => with_either_cut(paces_of_crashes().chain(of_hooks), probe),
    };
    let phase = Phase::of(tester, start);
    for pace in paces {
        let mut experiment = tester.experiment(pace);
        experiment.duration += period * 2;
        start.takes(experiment.duration, &mut experiment, tester.index);
        let mut quick = experiment.clone();
        if tester.container.startup_probe.is_none() {
            start.fails_only(ProbeKind::Liveness, &mut quick, tester.index);
        }
        for scan in phase.scans(tester, &quick, period) {
            scan.run(|value| {
                if extremes.is_unbounded {
                    return None;
                }
                phase.set(value, &mut experiment, tester.index);
                phase.set(value, &mut quick, tester.index);
                let value = tester.observe(&quick, Time::ZERO, |seen| start.time_allowed(seen));
                extremes.offer(value, &experiment);
                value
            });
        }
    }
    if start == Start::Restart && !extremes.is_unbounded {
        extremes.absorb(&after_a_kill(tester));
    }
    extremes
}

/// An httpGet postStart hook is sent as the process starts, long before any probe gives up.
fn until_the_hook(tester: &mut Tester<'_>, start: Start) -> Extremes {
    let mut experiment = tester.experiment(Pace::ideal());
    start.takes(experiment.duration, &mut experiment, tester.index);
    if start == Start::Restart {
        Phase::Crash.set(tester.settled(), &mut experiment, tester.index);
    }
    let allowed = tester.observe(&experiment, Time::ZERO, |seen| {
        let run = if start == Start::First {
            seen.first_run
        } else {
            seen.second_run
        };
        Some(seen.killing? - run.started?)
    });
    let mut extremes = Extremes::default();
    extremes.offer(allowed, &experiment);
    extremes
}

/// Whether a run that replaces a killed one can meet liveness before its startup probe.
pub fn inherits_started(tester: &Tester<'_>) -> bool {
    tester.traits().replacement_inherits_started
        && tester.container.startup_probe.is_some()
        && tester.container.liveness_probe.is_some()
}

/// Liveness kills the first run, and the second never comes up. How long that has depends on where
/// it starts on the grids of both probes: the tick that kills gives one phase, and the time that the
/// first run takes to stop gives the other.
fn after_a_kill(tester: &mut Tester<'_>) -> Extremes {
    let mut extremes = Extremes::default();
    let period_of = |kind| Some(tester.container.probe(kind)?.period_seconds);
    let (Some(startup), Some(liveness)) = (
        period_of(ProbeKind::Startup),
        period_of(ProbeKind::Liveness),
    ) else {
        return extremes;
    };
    if !inherits_started(tester) {
        return extremes;
    }
    let ticks = ticks_until_in_step(liveness, startup);
    let index = tester.index;
    for pace in paces() {
        let mut experiment = tester.experiment(pace);
        experiment.duration += liveness * (ticks + 1) + startup * 2;
        Start::Restart.takes(experiment.duration, &mut experiment, index);
        for tick in 0..ticks {
            let fault = Fault {
                effect: Effect::Refuse,
                ..hang_at(
                    tester.settled() + liveness * tick,
                    Some(ProbeKind::Liveness),
                )
            };
            experiment.app_mut(index).base.faults = Some(vec![fault]);
            Scan::of_phase(Time::ZERO, liveness.min(startup)).run(|stopping| {
                experiment.app_mut(index).base.on_term = Some(OnTerm::Exit {
                    after: Span::exactly(stopping),
                    code: 0,
                    checks: Draining::Pass,
                });
                let value = tester.observe(&experiment, Time::ZERO, |seen| {
                    Start::Restart.time_allowed(seen)
                });
                extremes.offer(value, &experiment);
                value
            });
        }
    }
    extremes
}

/// Whether something that takes a time which no manifest tells comes before the container.
pub fn starts_at_any_phase(tester: &Tester<'_>) -> bool {
    let mut before = tester.workload.pod.containers[..tester.index].iter();
    before.any(|other| other.role != Role::Regular || other.post_start.is_some())
}

/// What moves a start along the probe's grid.
#[derive(Clone, Copy)]
pub enum Phase {
    /// The grid is set as the pod's first sync begins, and the sandbox comes between.
    Sandbox,
    /// What comes before the container takes a time that no manifest tells. A slow pull stands in.
    Pull,
    Crash,
}

impl Phase {
    fn of(tester: &Tester<'_>, start: Start) -> Phase {
        if start == Start::Restart {
            Phase::Crash
        } else if starts_at_any_phase(tester) {
            Phase::Pull
        } else {
            Phase::Sandbox
        }
    }

    fn scans(self, tester: &mut Tester<'_>, experiment: &Experiment, period: Time) -> Vec<Scan> {
        let pace = experiment.pace;
        vec![match self {
            Phase::Sandbox if pace.is_ideal() => Scan::of_phase(Time::ZERO, Time::ZERO),
            Phase::Sandbox => Scan {
                span: Lag::Sandbox.bounds(),
                ..Scan::of_phase(Time::ZERO, period)
            },
            Phase::Pull => Scan::of_phase(Time::ZERO, period),
            Phase::Crash => return scans_around_a_tick(tester, experiment, period),
        }]
    }

    pub fn set(self, value: Time, experiment: &mut Experiment, container: usize) {
        let span = Span::exactly(value);
        match self {
            Phase::Sandbox if experiment.pace.is_ideal() => {}
            Phase::Sandbox => experiment.pace = experiment.pace.with(Lag::Sandbox, value),
            Phase::Pull => {
                experiment.app_mut(container).base.pull = Some(Pull {
                    takes: span,
                    fails: false,
                })
            }
            Phase::Crash => {
                experiment.app_mut(container).base.exit = Some(Some(Exit {
                    after: span,
                    code: 1,
                    oom: false,
                }));
            }
        }
    }
}

/// One period of crashes, in small steps only near the tick, so a long period costs no more than a
/// short one. A first trial shows where the ticks are.
fn scans_around_a_tick(
    tester: &mut Tester<'_>,
    experiment: &Experiment,
    period: Time,
) -> Vec<Scan> {
    let from = tester.settled();
    let mut trial = experiment.clone();
    Phase::Crash.set(from, &mut trial, tester.index);
    let age_at_a_tick =
        |seen: &Milestones| Some(seen.second_run.fatal_check?.sent - seen.first_run.started?);
    let Some(tick) = tester.observe(&trial, Time::ZERO, age_at_a_tick) else {
        return vec![Scan::of_phase(from, period)];
    };
    // A crash just before a tick leaves the most checks to count against the next run.
    let just_before = from
        + Time::ms(
            (tick - Time::MILLISECOND - from)
                .millis()
                .rem_euclid(period.millis()),
        );
    let is_noticed_late = experiment.pace.pins.get(Lag::ExitRelist) > Some(Time::ZERO);
    let may_carry_over = is_noticed_late && tester.container.startup_probe.is_none();
    let finely = |from, width| {
        let mut scan = Scan::of_phase(from, width);
        if may_carry_over {
            scan.step = scan.step.min(STEP_WITHIN_A_RELIST);
        }
        scan
    };
    if period <= BEFORE_A_TICK + AFTER_A_TICK {
        return vec![finely(just_before, period)];
    }
    vec![
        finely(just_before, AFTER_A_TICK),
        Scan::of_phase(
            just_before + AFTER_A_TICK,
            period - AFTER_A_TICK - BEFORE_A_TICK,
        ),
        finely(just_before + period - BEFORE_A_TICK, BEFORE_A_TICK),
    ]
}

/// Whether the experiment's second run is killed by liveness before its startup probe has passed.
pub fn escapes_startup_probe(tester: &mut Tester<'_>, experiment: &Experiment) -> bool {
    let killer = |seen: &Milestones| Some(seen.second_run.fatal_check?.probe);
    inherits_started(tester)
        && tester.observe(experiment, Time::ZERO, killer) == Some(ProbeKind::Liveness)
}
