//! The experiment behind each figure.

use super::Experiment;
use super::bench::{Bench, Seen};
use super::figures::{Bounds, Figure, Unbounded};
use super::search::{Extremes, Scan};
use crate::kernel::Time;
use crate::spec::{
    Action, Behaviour, Change, Controller, Effect, Exit, Fault, Handler, HookRun, Lag, OnTerm,
    Override, Pins, PodSelection, ProbeKind, Pull, Role, Span, Timing, Until, When, limits,
};

type Lags = (Timing, Pins);
const TENTH: Time = Time::ms(100);

pub fn ideal() -> Lags {
    (Timing::Ideal, Pins::default())
}

fn slowest() -> Lags {
    (Timing::Measured, Pins::all(|bounds| bounds.max))
}

/// A late start, an early timestamp and a prompt relist each leave a process less time, so both ends of each are tried.
fn start_lags() -> [Lags; 5] {
    let (least, most, relist) = (
        Pins::all(|bounds| bounds.min),
        Pins::all(|bounds| bounds.max),
        Lag::Relist.bounds(),
    );
    let measured = |pins| (Timing::Measured, pins);
    [
        measured(most),
        measured(most.with(Lag::Relist, relist.min)),
        measured(least),
        measured(least.with(Lag::Relist, relist.max)),
        ideal(),
    ]
}

impl Bench<'_> {
    pub fn measure(&mut self, figure: Figure) -> Result<Bounds, Unbounded> {
        let doomed = |seen: &Seen| Some(seen.doomed[0]?.1);
        let extremes = match figure {
            Figure::SlowestStart => self.slow_start(0),
            Figure::SlowestRestart => self.slow_start(1),
            Figure::LongestStall => self.hang(None, doomed),
            Figure::LongestStallReady => self.by_either_probe(
                |seen| seen.unready.and(seen.withdrawn),
                |seen| seen.unready.and(doomed(seen)),
            ),
            Figure::HangToUnready => self.by_either_probe(|seen| seen.unready, |seen| seen.unready),
            Figure::HangToKill => self.hang(None, |seen| {
                seen.killing.filter(|_| seen.doomed[0].is_some())
            }),
            Figure::HangToRestart => self.hang(None, |seen| seen.starts[1]),
            Figure::UpToReady => self.up_to_ready(),
            Figure::DeleteToTerm => self.delete(|seen| seen.sigterm),
            Figure::DeleteToKill => self.delete(|seen| seen.exit),
        };
        let [(mut min, mut first), (max, mut second)] = extremes
            .found
            .filter(|_| !extremes.has_gap)
            .ok_or_else(|| self.why_unbounded(figure))?;
        // A process that is up at the instant of the last check passes it, but an answer exactly at the timeout fails.
        if let Some(run) = [Figure::SlowestStart, Figure::SlowestRestart]
            .iter()
            .position(|start| *start == figure)
        {
            self.set_startup(&mut first, run, min + Time::MILLISECOND);
            self.set_startup(&mut second, run, max);
        } else if figure.is_tolerance() {
            for (experiment, lasts) in [(&mut first, min), (&mut second, max - Time::MILLISECOND)] {
                let app = &mut experiment.app(self.index).base;
                (app.on_term, app.pre_stop) = (None, None);
                app.faults.iter_mut().flatten().for_each(|fault| {
                    (fault.effect, fault.until, fault.lasts) =
                        (Effect::Pause, None, Some(Span::exactly(lasts)))
                });
            }
            min = min - Time::MILLISECOND;
        }
        Ok(Bounds {
            span: Span {
                min: min.max(Time::ZERO).floor(TENTH),
                max: max.next_on(Time::ZERO, TENTH),
            },
            witnesses: [first, second],
        })
    }

    fn why_unbounded(&self, figure: Figure) -> Unbounded {
        let container = &self.container;
        let start = if container.startup_probe.is_some() {
            ProbeKind::Startup
        } else {
            ProbeKind::Liveness
        };
        let kind = match figure {
            Figure::SlowestStart | Figure::SlowestRestart => start,
            Figure::LongestStall | Figure::HangToKill | Figure::HangToRestart => {
                ProbeKind::Liveness
            }
            Figure::LongestStallReady | Figure::HangToUnready | Figure::UpToReady => {
                ProbeKind::Readiness
            }
            Figure::DeleteToTerm | Figure::DeleteToKill => return Unbounded::PodEnds,
        };
        let never_runs = |kind| {
            container
                .probe(kind)
                .and_then(|probe| probe.handler.port())
                .is_some_and(|port| container.resolve(port).is_none())
        };
        let is_hang = (Figure::LongestStall..=Figure::HangToRestart).contains(&figure);
        match container.probe(kind) {
            _ if never_runs(ProbeKind::Startup) => Unbounded::NeverRuns(ProbeKind::Startup),
            _ if never_runs(kind) => Unbounded::NeverRuns(kind),
            None if figure != Figure::UpToReady || container.startup_probe.is_none() => {
                Unbounded::NoProbe(kind)
            }
            Some(probe) if is_hang && probe.handler.is_tcp() => Unbounded::TcpProbe(kind),
            Some(probe) if probe.failure_threshold > limits::CHECKED_FAILURES => {
                Unbounded::EndlessThreshold(kind)
            }
            _ if [Figure::SlowestRestart, Figure::HangToRestart].contains(&figure) => {
                Unbounded::NoRestart
            }
            _ => Unbounded::PodEnds,
        }
    }

    fn set_startup(&self, experiment: &mut Experiment, run: usize, startup: Time) {
        let (app, startup) = (experiment.app(self.index), Some(Span::exactly(startup)));
        if run == 0 {
            app.base.startup = startup;
        } else {
            let when = When {
                runs: Some(crate::spec::Count {
                    min: 1,
                    max: u64::MAX,
                }),
                ..When::default()
            };
            app.overrides = vec![Override {
                when,
                behaviour: Behaviour {
                    startup,
                    exit: Some(None),
                    ..Behaviour::default()
                },
            }];
        }
    }

    /// The process never comes up, and the figure is how long it had when the last check was sent.
    fn slow_start(&mut self, run: usize) -> Extremes {
        let mut extremes = Extremes::default();
        let Some(period) = self
            .container
            .startup_probe
            .as_ref()
            .or(self.container.liveness_probe.as_ref())
            .map(|it| it.period_seconds)
        else {
            return extremes;
        };
        // What comes before the container takes a time that no manifest tells, so it may then start at any phase.
        let follows = self.workload.pod.containers[..self.index]
            .iter()
            .any(|it| it.role != Role::Regular || it.post_start.is_some());
        for lags in start_lags() {
            let mut experiment = self.experiment(lags);
            experiment.duration += period;
            let forever = experiment.duration;
            self.set_startup(&mut experiment, run, forever);
            let mut scan = if run == 0 {
                Scan::of_phase(Time::ZERO, if follows { period } else { Time::ZERO })
            } else {
                Scan::of_phase(self.settled(), period)
            };
            if run > 0
                && self.container.startup_probe.is_none()
                && lags.1.get(Lag::Relist) > Some(Time::ZERO)
            {
                // A tick between the crash and the relist fails, and that failure counts against the next run.
                scan.step = scan.step.min(Time::ms(750));
            }
            scan.run(|phase| {
                let app = &mut experiment.app(self.index).base;
                match run {
                    0 => {
                        app.pull = follows.then_some(Pull {
                            takes: Span::exactly(phase),
                            fails: false,
                        })
                    }
                    _ => {
                        app.exit = Some(Some(Exit {
                            after: Span::exactly(phase),
                            code: 1,
                            oom: false,
                        }))
                    }
                }
                let had = |seen: &Seen| Some(seen.doomed[run]?.0 - seen.starts[run]?);
                let value = (!extremes.has_gap)
                    .then(|| self.observe(&experiment, Time::ZERO, had))
                    .flatten();
                extremes.offer(value, &experiment);
                value
            });
        }
        extremes
    }

    /// SIGTERM is ignored, and a hook that asks the process never returns.
    fn wedge(&self, experiment: &mut Experiment, index: usize) {
        let takes = Span::exactly(experiment.duration);
        let hook = self.workload.pod.containers[index]
            .pre_stop
            .as_ref()
            .filter(|hook| !matches!(hook.handler, Handler::Sleep { .. }));
        let app = &mut experiment.app(index).base;
        (app.on_term, app.pre_stop) = (
            Some(OnTerm::Ignore),
            hook.map(|_| HookRun {
                takes,
                ..HookRun::default()
            }),
        );
    }

    /// The process hangs at each phase of the probe, and the figure is the time to `event`. A pause is the same as
    /// a hang until it ends, so one that lasts until the last check has timed out is as bad.
    pub fn hang(
        &mut self,
        only: Option<ProbeKind>,
        event: impl Fn(&Seen) -> Option<Time>,
    ) -> Extremes {
        let mut extremes = Extremes::default();
        let Some(period) = self
            .container
            .probe(only.unwrap_or(ProbeKind::Liveness))
            .map(|probe| probe.period_seconds)
        else {
            return extremes;
        };
        for lags in [ideal(), slowest()] {
            let mut experiment = self.experiment(lags);
            experiment.duration += period;
            if lags != ideal() {
                self.wedge(&mut experiment, self.index);
            }
            Scan::of_phase(self.settled(), period).run(|onset| {
                let fault = Fault {
                    at: Some(Span::exactly(onset)),
                    until: Some(Until::Restart),
                    effect: Effect::Hang,
                    probe: only,
                    ..Fault::default()
                };
                experiment.app(self.index).base.faults = Some(vec![fault]);
                let value = (!extremes.has_gap)
                    .then(|| self.observe(&experiment, onset, &event))
                    .flatten()
                    .map(|time| time - onset);
                extremes.offer(value, &experiment);
                value
            });
        }
        extremes
    }

    /// Whichever probe acts first decides. Their phases are independent, so each is measured by itself.
    fn by_either_probe(
        &mut self,
        readiness: impl Fn(&Seen) -> Option<Time>,
        liveness: impl Fn(&Seen) -> Option<Time>,
    ) -> Extremes {
        let both = [
            self.hang(Some(ProbeKind::Readiness), readiness),
            self.hang(Some(ProbeKind::Liveness), liveness),
        ];
        let sooner = |one: (Time, Experiment), other: (Time, Experiment)| {
            if other.0 < one.0 { other } else { one }
        };
        let bounded = both
            .into_iter()
            .filter(|it| !it.has_gap)
            .filter_map(|it| it.found);
        Extremes {
            found: bounded.reduce(|[min, max], [other_min, other_max]| {
                [sooner(min, other_min), sooner(max, other_max)]
            }),
            has_gap: false,
        }
    }

    /// Over the start times that the container survives.
    fn up_to_ready(&mut self) -> Extremes {
        let probes: Vec<_> = self
            .container
            .probes()
            .filter(|(kind, _)| *kind != ProbeKind::Liveness)
            .map(|(_, probe)| probe.clone())
            .collect();
        // With no probe to wait for, a container is Ready before it is up, by any amount.
        let Some(shortest) = probes.iter().map(|probe| probe.period_seconds).min() else {
            return Extremes::default();
        };
        let longest = |field: fn(&crate::spec::Probe) -> Time| {
            probes.iter().map(field).max().unwrap_or_default()
        };
        let (delay, period) = (
            longest(|probe| probe.initial_delay_seconds),
            longest(|probe| probe.period_seconds),
        );
        let step = Time::ms(shortest.millis() * 3 / 4);
        // While a container is unready, each sync sends an extra check and moves the grid; one comes every minute or so.
        let meets_resync = probes.iter().any(|probe| probe.success_threshold > 1)
            || delay + period > Time::secs(55);
        let mut windows = vec![Time::ZERO];
        windows.extend((delay > Time::ZERO).then_some(delay - Time::SECOND));
        windows.extend(meets_resync.then_some(delay.max(Time::secs(60))));

        let mut extremes = Extremes::default();
        let (late, early) = (
            slowest().1.with(Lag::Clock, Time::ZERO),
            slowest().1.with(Lag::SandboxRelist, Time::ZERO),
        );
        let pinned = [
            late,
            early,
            early.with(Lag::Clock, Time::ZERO),
            Pins::all(|bounds| bounds.min).with(Lag::Clock, Lag::Clock.bounds().max),
        ];
        let pinned = pinned
            .into_iter()
            .take(if delay > Time::ZERO || meets_resync {
                4
            } else {
                1
            })
            .map(|pins| (Timing::Measured, pins));
        for (lags, from) in std::iter::once(ideal())
            .chain(pinned)
            .flat_map(|lags| windows.iter().map(move |from| (lags, *from)))
        {
            let (mut experiment, mut window) = (self.experiment(lags), Extremes::default());
            experiment.duration += from + period;
            Scan {
                span: Span {
                    min: from,
                    max: from + period + Time::secs(3),
                },
                step,
                slopes: -1..=-1,
            }
            .run(|startup| {
                self.set_startup(&mut experiment, 0, startup);
                self.time_to_ready(&experiment, &mut window)
            });
            let refines = lags != ideal() && self.container.readiness_probe.is_some();
            // A lag between its ends can put a check just before the initial delay is over, or just after another.
            for (_, mut experiment) in window
                .found
                .clone()
                .into_iter()
                .flatten()
                .filter(|_| refines)
            {
                let pins = experiment.pins;
                for lag in [Lag::Relist, Lag::Jitter]
                    .into_iter()
                    .take(1 + usize::from(meets_resync))
                {
                    Scan {
                        span: lag.bounds(),
                        step: step.min(Time::ms(lag.bounds().max.millis() / 3)),
                        slopes: 0..=4,
                    }
                    .run(|value| {
                        experiment.pins = pins.with(lag, value);
                        self.time_to_ready(&experiment, &mut window)
                    });
                }
            }
            window
                .found
                .iter()
                .flatten()
                .for_each(|(value, experiment)| extremes.offer(Some(*value), experiment));
        }
        extremes
    }

    fn time_to_ready(&mut self, experiment: &Experiment, extremes: &mut Extremes) -> Option<Time> {
        let startup = experiment
            .apps
            .iter()
            .find(|app| app.0 == self.index)
            .and_then(|app| app.1.base.startup)
            .unwrap_or_default()
            .min;
        let outcome = |seen: &Seen| {
            if seen.doomed[0].is_some() {
                Some(None)
            } else {
                Some(Some(seen.ready? - seen.starts[0]? - startup))
            }
        };
        let value = self.observe(experiment, Time::ZERO, outcome).flatten();
        extremes.offer(value, experiment);
        value
    }

    /// The container ignores SIGTERM. At best the rest of the pod stops at once; at worst all of it is wedged.
    fn delete(&mut self, event: fn(&Seen) -> Option<Time>) -> Extremes {
        let (at, id, mut extremes) = (
            self.settled(),
            self.workload.id.clone(),
            Extremes::default(),
        );
        let change = match self.workload.controller {
            Controller::Pod { .. } => Change::DeletePod(PodSelection {
                owner: id,
                name: None,
            }),
            _ => Change::Delete(id),
        };
        for lags in [ideal(), slowest()] {
            let mut experiment = Experiment {
                action: Some(Action {
                    at,
                    change: change.clone(),
                }),
                ..self.experiment(lags)
            };
            experiment.app(self.index).base.on_term = Some(OnTerm::Ignore);
            let containers = self.workload.pod.containers.iter().enumerate();
            let holding_back = containers.filter(|(index, _)| {
                *index == self.index || *index > self.index && self.container.role == Role::Sidecar
            });
            holding_back
                .filter(|(_, it)| lags != ideal() && it.role != Role::Init)
                .for_each(|(index, _)| self.wedge(&mut experiment, index));
            extremes.offer(
                self.observe(&experiment, at, event).map(|time| time - at),
                &experiment,
            );
        }
        extremes
    }
}
