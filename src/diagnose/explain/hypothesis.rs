//! How an app would have to behave for a cause or an explanation to be true.

use super::Explanation;
use super::failing::Failing;
use super::model::DEFAULT_GRACE;
use crate::diagnose::facts::{SLACK, Signal, Symptom};
use crate::diagnose::judge::{Case, Cause, Verdict};
use crate::kernel::Time;
use crate::spec::{
    Behaviour, Container, Count, Draining, Effect, Exit, Fault, HookRun, OnTerm, Override, Probe,
    ProbeKind, Pull, Span, When, Workload,
};

/// A run whose timestamps are in the same second lived about this long.
const SHORTEST_LIFE: Time = Time::ms(200);
/// What stands for a lifetime that the input does not give.
const USUAL_LIFE: Time = Time::secs(10);
const KILLED: i32 = 137;

/// What an explanation takes to be wrong with one container's app.
#[derive(Clone, Default)]
pub struct Hypothesis {
    pub behaviour: Behaviour,
    /// The pod's grace period, where the input does not give it and the kill shows it.
    pub grace: Option<Time>,
    /// The first run is well for this much longer, for a trouble that began late.
    pub well_for: Time,
    /// The first run that is well for good.
    pub healed_from: Option<u32>,
}

impl Hypothesis {
    fn of(behaviour: Behaviour) -> Hypothesis {
        Hypothesis {
            behaviour,
            ..Hypothesis::default()
        }
    }

    pub fn apply(&self, workload: &mut Workload, index: usize) {
        if let Some(grace) = self.grace {
            workload.pod.termination_grace_period_seconds = grace;
        }
        let app = &mut workload.apps[index];
        let healthy_exit = app.base.exit;
        app.base = Behaviour {
            exit: self.behaviour.exit.or(healthy_exit),
            ..self.behaviour.clone()
        };
        let in_runs = |min: u32, max: u64, behaviour| Override {
            when: When {
                runs: Some(Count {
                    min: min.into(),
                    max,
                }),
                ..When::default()
            },
            behaviour,
        };
        if self.well_for > Time::ZERO {
            app.overrides.push(in_runs(0, 0, self.postponed()));
        }
        if let Some(first) = self.healed_from {
            let own = &self.behaviour;
            let healed = Behaviour {
                startup: own.startup.map(|_| Span::default()),
                exit: own.exit.map(|_| healthy_exit.flatten()),
                faults: own.faults.as_ref().map(|_| Vec::new()),
                post_start: own.post_start.map(|_| HookRun::default()),
                start_error: own.start_error.as_ref().map(|_| None),
                ..Behaviour::default()
            };
            app.overrides.push(in_runs(first, u64::MAX, healed));
        }
    }

    /// Whether `well_for` has any effect.
    pub fn can_begin_late(&self) -> bool {
        let own = &self.behaviour;
        own.exit.is_some()
            || own.startup.is_some()
            || own.faults.iter().flatten().any(|fault| fault.at.is_none())
    }

    /// The first run of a trouble that began late. A slow start needs something to end that run.
    fn postponed(&self) -> Behaviour {
        let own = &self.behaviour;
        let later =
            |span: Option<Span>| Span::exactly(span.unwrap_or_default().min + self.well_for);
        let mut faults = own.faults.clone();
        if own.startup.is_some() {
            faults.get_or_insert_default().push(Fault {
                effect: Effect::Refuse,
                ..Fault::default()
            });
        }
        for fault in faults
            .iter_mut()
            .flatten()
            .filter(|fault| fault.at.is_none())
        {
            fault.after = Some(later(fault.after));
        }
        Behaviour {
            startup: own.startup.map(|_| Span::default()),
            exit: own.exit.map(|exit| {
                exit.map(|exit| Exit {
                    after: later(Some(exit.after)),
                    ..exit
                })
            }),
            faults,
            ..Behaviour::default()
        }
    }
}

fn healed_from(case: &Case, verdict: Verdict) -> Option<u32> {
    verdict
        .is_recovered()
        .then(|| case.container().restarts.unwrap_or(1))
}

/// The app behind a cause that is no probe's. There is none for one that podsim does not simulate.
pub fn of_cause(case: &Case, verdict: Verdict) -> Option<Hypothesis> {
    let container = case.container();
    // An init container that has since succeeded failed in its last state.
    let failed = if verdict.is_recovered() {
        container.last.as_ref()
    } else {
        container.ended()
    };
    let lifetime = failed
        .and_then(|ended| ended.lifetime())
        .unwrap_or(USUAL_LIFE)
        .max(SHORTEST_LIFE);
    let code = failed
        .and_then(|ended| ended.code)
        .filter(|code| (0..=255).contains(code));
    let exit = |code: i32, oom| {
        Some(Some(Exit {
            after: Span::exactly(lifetime),
            code,
            oom,
        }))
    };
    let mut behaviour = Behaviour::default();
    match verdict.cause {
        Cause::Oom => behaviour.exit = exit(KILLED, true),
        Cause::Crash => behaviour.exit = exit(code.unwrap_or(1), false),
        Cause::ExitsZero => behaviour.exit = exit(0, false),
        Cause::Unknown if !verdict.is_of_pod => behaviour.exit = exit(code?, false),
        Cause::ImagePull => {
            behaviour.pull = Some(Pull {
                takes: Span::default(),
                fails: true,
            })
        }
        Cause::StartError => {
            behaviour.start_error = Some(Some("the command cannot be started".to_owned()))
        }
        Cause::PostStartFails => {
            let stop = Stop::of(case, &Signal::PostStartFailed)
                .unwrap_or(Stop::usual(case))
                .at_most(lifetime);
            behaviour.post_start = Some(HookRun {
                takes: Some(Span::exactly(lifetime - stop.takes)),
                code: 1,
                exits: false,
            });
            return Some(Hypothesis {
                healed_from: healed_from(case, verdict),
                ..stop.of_trouble(case, behaviour)
            });
        }
        Cause::ConfigMissing | Cause::Unschedulable => {}
        _ => return None,
    }
    Some(Hypothesis {
        healed_from: healed_from(case, verdict),
        ..Hypothesis::of(behaviour)
    })
}

/// How the process takes a kill.
#[derive(Clone, Copy)]
pub struct Stop {
    /// From the Killing event to the exit.
    pub takes: Time,
}

impl Stop {
    /// As the last kill and the exit that followed it show.
    pub fn of(case: &Case, kill: &Signal) -> Option<Stop> {
        // Before 1.14 the event came after the exit.
        case.newest_as(kill)
            .filter(|event| !event.message.contains("container with"))?;
        let killed = case.seen_as(kill)?.last?;
        let takes = killed.age - case.ended_ago()?;
        let is_of_last_run = takes > Time::ZERO - SLACK && takes + SLACK < case.lifetime()?;
        (is_of_last_run && killed.cut <= Time::SECOND).then_some(Stop {
            takes: takes.max(Time::ZERO),
        })
    }

    /// Where they do not: only SIGKILL ends a process that exits with 137.
    pub fn usual(case: &Case) -> Stop {
        let grace = case.pod.grace.unwrap_or(DEFAULT_GRACE);
        Stop {
            takes: if case.exit_code() == Some(KILLED) {
                grace
            } else {
                Time::ZERO
            },
        }
    }

    pub fn at_most(self, most: Time) -> Stop {
        Stop {
            takes: self.takes.min(most),
        }
    }

    fn of_trouble(self, case: &Case, mut behaviour: Behaviour) -> Hypothesis {
        let code = case
            .exit_code()
            .filter(|code| (0..=255).contains(code))
            .unwrap_or_default();
        let takes = self.takes.rounded();
        let is_killed = code == KILLED && case.pod.grace.is_none_or(|grace| takes + SLACK >= grace);
        behaviour.on_term = Some(if is_killed {
            OnTerm::Ignore
        } else {
            OnTerm::Exit {
                after: Span::exactly(takes),
                code,
                checks: Draining::Pass,
            }
        });
        let grace = if is_killed {
            takes
        } else {
            DEFAULT_GRACE.max(takes + SLACK)
        };
        Hypothesis {
            grace: case.pod.grace.is_none().then(|| grace.floor(Time::SECOND)),
            ..Hypothesis::of(behaviour)
        }
    }
}

/// A fault that makes one probe fail in one way, and any probe that asks the same.
fn fault_for(container: &Container, kind: ProbeKind, symptom: Option<Symptom>) -> Fault {
    let handler = &container
        .probe(kind)
        .expect("the model has the probe")
        .handler;
    let port = handler.port().and_then(|port| container.resolve(port));
    let mut fault = match symptom {
        Some(Symptom::TimedOut | Symptom::NotConnected) if !handler.is_tcp() => Fault {
            effect: Effect::Hang,
            ..Fault::default()
        },
        Some(Symptom::Status(status @ 400..600)) if handler.path().is_some() => Fault {
            status: Some(status),
            ..Fault::default()
        },
        _ if port.is_none() => Fault::default(),
        _ => {
            return Fault {
                effect: Effect::Refuse,
                port,
                ..Fault::default()
            };
        }
    };
    fault.path = handler.path().map(str::to_owned);
    if fault.path.is_none() && container.probes().count() > 1 {
        fault.probe = Some(kind);
    }
    fault
}

impl Failing<'_> {
    /// The failing probe's fault, and readiness's if that fails in the same way.
    fn faults(&self, shape: impl Fn(Fault) -> Fault) -> Option<Vec<Fault>> {
        let mut faults = vec![fault_for(self.container, self.kind, self.symptom())];
        let of_readiness = self
            .case
            .telling_checks(ProbeKind::Readiness)
            .first()
            .map(|(_, check)| check.symptom);
        if self.container.readiness_probe.is_some()
            && of_readiness.is_some()
            && of_readiness == self.symptom()
        {
            faults.push(fault_for(
                self.container,
                ProbeKind::Readiness,
                of_readiness,
            ));
        }
        faults.dedup();
        Some(faults.into_iter().map(shape).collect())
    }

    /// Where the failing probe asks a port that is not declared: those that are, and those of other
    /// probes. An app that listens only there refuses any other wrong port too.
    fn other_ports(&self) -> Option<Vec<u16>> {
        let container = self.container;
        let asked = |probe: &Probe| container.resolve(probe.handler.port()?);
        let wrong = asked(container.probe(self.kind)?)?;
        let mut open: Vec<u16> = container
            .ports
            .iter()
            .map(|port| port.container_port)
            .collect();
        if open.is_empty() || open.contains(&wrong) {
            return None;
        }
        open.extend(
            container
                .probes()
                .filter_map(|(_, probe)| asked(probe))
                .filter(|&port| port != wrong),
        );
        open.sort_unstable();
        open.dedup();
        Some(open)
    }

    /// The app of an explanation. `time` is its one number: how long the start or an answer takes,
    /// when it stops answering, or how long the outage lasts.
    pub fn hypothesis(&self, explanation: Explanation, time: Time, stop: Stop) -> Hypothesis {
        let span = Some(Span::exactly(time));
        let mut behaviour = Behaviour::default();
        let has_passed_startup =
            self.kind != ProbeKind::Startup && self.container.startup_probe.is_some();
        let is_plain = matches!(
            self.symptom(),
            None | Some(Symptom::Refused | Symptom::Reported | Symptom::GaveUp)
        ) && !has_passed_startup;
        match explanation {
            Explanation::SlowStart if is_plain => behaviour.startup = span,
            Explanation::SlowStart => {
                behaviour.faults = self.faults(|fault| Fault {
                    lasts: span,
                    ..fault
                })
            }
            Explanation::WrongPort if let Some(open) = self.other_ports() => {
                behaviour.listen = Some(open)
            }
            Explanation::WrongPort => {
                behaviour.faults = Some(vec![fault_for(
                    self.container,
                    self.kind,
                    Some(Symptom::Refused),
                )])
            }
            Explanation::WrongPath => {
                const NOT_FOUND: Symptom = Symptom::Status(404);
                let answer = self
                    .symptom()
                    .filter(|symptom| matches!(symptom, Symptom::Status(_)));
                behaviour.faults = Some(vec![fault_for(
                    self.container,
                    self.kind,
                    answer.or(Some(NOT_FOUND)),
                )]);
            }
            Explanation::SlowAnswers | Explanation::Throttled | Explanation::Overloaded => {
                let slow = fault_for(self.container, self.kind, Some(Symptom::TimedOut));
                behaviour.faults = Some(vec![Fault {
                    effect: Effect::Slow,
                    latency: span,
                    ..slow
                }]);
            }
            Explanation::ProbeBroken | Explanation::Unreachable => {
                behaviour.faults = self.faults(|fault| fault)
            }
            Explanation::StopsAnswering => {
                behaviour.faults = self.faults(|fault| Fault {
                    after: span,
                    ..fault
                })
            }
            Explanation::Outage => {
                let lasts = span.filter(|_| time < Time::NEVER);
                behaviour.faults = self.faults(|fault| Fault {
                    at: Some(Span::exactly(self.outage_begins())),
                    lasts,
                    ..fault
                });
            }
        }
        let mut hypothesis = if self.kind == ProbeKind::Readiness {
            Hypothesis::of(behaviour)
        } else {
            stop.of_trouble(self.case, behaviour)
        };
        if explanation != Explanation::Outage {
            hypothesis.healed_from = healed_from(self.case, self.verdict);
        }
        hypothesis
    }
}
