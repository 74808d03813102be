//! How long a process has to come up before a probe kills it.

use super::experiment::{Experiment, Pace};
use super::extremes::Extremes;
use super::observer::Seen;
use super::tester::Tester;
use crate::analysis::search::Scan;
use crate::kernel::Time;
use crate::spec::{Behaviour, Count, Exit, Lag, Override, Pull, Role, Span, When};

/// Shorter than the longest relist, so that some crash falls just before a tick. That tick fails,
/// and the failure counts against the next run.
const STEP_WITHIN_A_RELIST: Time = Time::ms(750);

/// Which start is slow.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    First,
    /// The one after a crash.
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

    /// How long the process had had when the last check was sent.
    fn time_allowed(self, seen: &Seen) -> Option<Time> {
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

/// The process never comes up, and starts at each phase of the probe that it can.
pub fn measure(tester: &mut Tester<'_>, start: Start) -> Extremes {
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
    let index = tester.index;
    // What comes before the container takes a time that no manifest tells. A slow pull stands in.
    let mut before = tester.workload.pod.containers[..index].iter();
    let is_held_back =
        before.any(|other| other.role != Role::Regular || other.post_start.is_some());

    for pace in paces() {
        let mut experiment = tester.experiment(pace);
        experiment.duration += period;
        start.takes(experiment.duration, &mut experiment, index);
        let scan = match start {
            Start::First if is_held_back => Scan::of_phase(Time::ZERO, period),
            Start::First => Scan::of_phase(Time::ZERO, Time::ZERO),
            Start::Restart => scan_of_crashes(tester, pace, period),
        };
        scan.run(|phase| {
            if extremes.is_unbounded {
                return None;
            }
            let phase = Span::exactly(phase);
            let app = &mut experiment.app_mut(index).base;
            match start {
                Start::First => {
                    app.pull = is_held_back.then_some(Pull {
                        takes: phase,
                        fails: false,
                    })
                }
                Start::Restart => {
                    app.exit = Some(Some(Exit {
                        after: phase,
                        code: 1,
                        oom: false,
                    }))
                }
            }
            let value = tester.observe(&experiment, Time::ZERO, |seen| start.time_allowed(seen));
            extremes.offer(value, &experiment);
            value
        });
    }
    extremes
}

fn scan_of_crashes(tester: &Tester<'_>, pace: Pace, period: Time) -> Scan {
    let mut scan = Scan::of_phase(tester.settled(), period);
    if tester.container.startup_probe.is_none() && pace.pins.get(Lag::Relist) > Some(Time::ZERO) {
        scan.step = scan.step.min(STEP_WITHIN_A_RELIST);
    }
    scan
}
