//! The change of a manifest that cures the best explanation, tried over all that the input allows.

use super::failing::{Failing, time_to_give_up};
use super::hypothesis::Hypothesis;
use super::model::Model;
use super::{Explanation, Fitted};
use crate::analysis::search::least;
use crate::check::add_startup_probe;
use crate::diagnose::facts::Symptom;
use crate::diagnose::judge::Case;
use crate::diagnose::read::{is_rewritten, set_probe};
use crate::kernel::Time;
use crate::spec::{
    Behaviour, Container, Effect, Fault, Handler, Port, Probe, ProbeKind, Span, limits,
};

const SEEDS: u64 = 4;
/// The input gives only the least that a start or an answer takes, so a fix allows this many times
/// that, and no less than the next two.
const HEADROOM: i64 = 3;
const LEAST_START: Time = Time::secs(300);
const LEAST_TIMEOUT: Time = Time::secs(10);
/// How long a cured pod is watched.
const WATCHED_FOR: Time = Time::secs(120);

/// What a fix does.
#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    /// It lets a start take this long. With `copies`, the startup probe asks what liveness does.
    Startup {
        allows: Time,
        copies: bool,
    },
    Timeout {
        allows: Time,
    },
    /// It rides out an outage of this length.
    Threshold {
        allows: Time,
    },
    Port(u16),
    /// It asks the path that this other probe does.
    Path(ProbeKind),
}

/// A fix that a simulation has borne out.
pub struct Fix {
    pub remedy: Remedy,
    pub before: Container,
    pub after: Container,
    /// How much later a process that hangs is killed.
    pub cost: Time,
    /// The other explanations that it cures too.
    pub also_cures: Vec<Explanation>,
}

struct Fixer<'a> {
    base: &'a Model,
    fitted: &'a Fitted,
    kind: ProbeKind,
}

/// For the first of the explanations that fit.
pub fn fix(failing: &Failing<'_>, base: &Model, fitting: &[Fitted]) -> Option<Fix> {
    let (fitted, others) = fitting.split_first()?;
    let Failing { case, kind, .. } = *failing;
    if base.is_probe_assumed {
        return None;
    }
    let fixer = Fixer { base, fitted, kind };
    let kills = failing.verdict.is_kill();
    // The workload's own port and path are not those that a mesh has put in the pod.
    let is_own = !is_rewritten(&failing.probe.handler);
    let (remedy, after) = match fitted.explanation {
        Explanation::SlowStart if kills => fixer.allow_slow_start()?,
        // A command's own timeout is not the probe's to raise.
        Explanation::SlowAnswers if failing.symptom() != Some(Symptom::GaveUp) => {
            fixer.raise_timeout()?
        }
        Explanation::Outage if kills => fixer.ride_out_outage()?,
        Explanation::WrongPort if is_own => fixer.correct_port()?,
        // Behind a startup probe that fails, no other has shown that its path is served.
        Explanation::WrongPath if is_own && kind != ProbeKind::Startup => {
            fixer.correct_path(case)?
        }
        _ => return None,
    };
    let cost = match remedy {
        Remedy::Port(_) | Remedy::Path(_) => None,
        _ => {
            let at_start = matches!(remedy, Remedy::Startup { .. }) || kind == ProbeKind::Startup;
            let noticed = |container| fixer.hang_is_noticed(container, at_start);
            noticed(&after)
                .zip(noticed(base.container()))
                .map(|(after, before)| after - before)
        }
    };
    // Another port or path would only lead the probe past the fault that stands for the trouble.
    let is_of_timing = !matches!(remedy, Remedy::Port(_) | Remedy::Path(_));
    let cured = others
        .iter()
        .filter(|other| is_of_timing && fixer.also_cures(&after, other));
    Some(Fix {
        also_cures: cured.map(|other| other.explanation).collect(),
        remedy,
        before: base.container().clone(),
        after,
        cost: cost.unwrap_or_default().max(Time::ZERO).floor(Time::SECOND),
    })
}

impl Fixer<'_> {
    fn probe(&self) -> &Probe {
        self.base
            .container()
            .probe(self.kind)
            .expect("the model has the probe")
    }

    fn model(&self, container: &Container, hypothesis: Hypothesis) -> Model {
        let mut model = self.base.with(hypothesis);
        model.pod.containers[model.index] = container.clone();
        model
    }

    /// The fitted app, from its first run on, with its one number changed to `time`.
    fn hypothesis_of(&self, time: Time) -> Hypothesis {
        let span = Some(Span::exactly(time));
        let mut hypothesis = Hypothesis {
            well_for: Time::ZERO,
            healed_from: None,
            ..self.fitted.hypothesis.clone()
        };
        let behaviour = &mut hypothesis.behaviour;
        behaviour.startup = behaviour.startup.and(span);
        for fault in behaviour.faults.iter_mut().flatten() {
            fault.lasts = fault.lasts.and(span);
            fault.latency = fault.latency.and(span);
            // A new startup probe asks the same as the probe that it is copied from.
            fault.probe = fault
                .probe
                .filter(|_| self.fitted.explanation != Explanation::SlowStart);
        }
        hypothesis
    }

    /// Whether the probe kills nothing, and the container ends up passing it, for each of `times`.
    fn cures(&self, container: &Container, times: &[Time]) -> bool {
        times.iter().all(|&time| {
            let model = self.model(container, self.hypothesis_of(time));
            let faults = model.hypothesis.behaviour.faults.iter().flatten();
            let begins = faults
                .filter_map(|fault| fault.at)
                .map(|at| at.max)
                .max()
                .unwrap_or_default();
            let duration =
                model.late_by + begins + time + time_to_give_up(self.probe()) + WATCHED_FOR;
            (0..SEEDS).all(|seed| {
                let runs = model.run_until(seed, duration, 1);
                runs.kills.is_empty() && (runs.is_ready || self.kind != ProbeKind::Readiness)
            })
        })
    }

    /// Whether the app of another explanation, as it was fitted, ends up ready with no kill.
    fn also_cures(&self, container: &Container, other: &Fitted) -> bool {
        let model = self.model(
            container,
            Hypothesis {
                healed_from: None,
                ..other.hypothesis.clone()
            },
        );
        let faults = model.hypothesis.behaviour.faults.iter().flatten();
        let begins = faults
            .filter_map(|fault| fault.at.or(fault.after))
            .map(|span| span.max)
            .max()
            .unwrap_or_default();
        let given_up = container
            .probes()
            .fold(Time::ZERO, |sum, (_, probe)| sum + time_to_give_up(probe));
        let runs = model.run_until(
            0,
            model.late_by + model.hypothesis.well_for + begins + given_up + WATCHED_FOR,
            1,
        );
        // A start that ends by itself is none of the fix's doing.
        runs.kills.is_empty()
            && runs.is_ready
            && (runs.failures.iter().all(Vec::is_empty) || self.kind != ProbeKind::Readiness)
    }

    /// The lowest threshold that cures it at both ends of its range, and one more for a busy node.
    fn least_threshold(
        &self,
        container: &Container,
        kind: ProbeKind,
        times: [Time; 2],
    ) -> Option<Container> {
        let probe = container.probe(kind)?;
        let with = |failure_threshold| {
            let mut container = container.clone();
            set_probe(
                &mut container,
                kind,
                Some(Probe {
                    failure_threshold,
                    ..probe.clone()
                }),
            );
            container
        };
        let threshold = least(1..=limits::CHECKED_FAILURES, |tried| {
            self.cures(&with(tried), &times[1..])
        })?;
        Some(with(threshold + 1)).filter(|container| self.cures(container, &times))
    }

    fn allow_slow_start(&self) -> Option<(Remedy, Container)> {
        let needs = self.fitted.time?;
        let allows = (needs * HEADROOM)
            .max(LEAST_START)
            .next_on(Time::ZERO, Time::secs(60));
        let copies = self.kind == ProbeKind::Liveness;
        let mut container = self.base.container().clone();
        if copies {
            let (settings, healthy) = (
                self.base.settings(),
                self.base.with(Hypothesis::default()).workload(),
            );
            container = add_startup_probe(settings, &healthy, self.base.index, allows)?;
        }
        let container = self.least_threshold(&container, ProbeKind::Startup, [needs, allows])?;
        Some((Remedy::Startup { allows, copies }, container))
    }

    fn raise_timeout(&self) -> Option<(Remedy, Container)> {
        let old = self.probe().timeout_seconds;
        let allows = (old * HEADROOM).max(LEAST_TIMEOUT);
        let mut container = self.base.container().clone();
        // Any probe that asks the same gets the same slow answers.
        for (kind, probe) in self.base.container().probes() {
            if probe.handler == self.probe().handler
                && (kind == self.kind || !probe.handler.is_exec())
            {
                let timeout_seconds = probe.timeout_seconds.max(allows);
                set_probe(
                    &mut container,
                    kind,
                    Some(Probe {
                        timeout_seconds,
                        ..probe.clone()
                    }),
                );
            }
        }
        let is_cured = self.cures(&container, &[old, allows - Time::MILLISECOND]);
        is_cured.then_some((Remedy::Timeout { allows }, container))
    }

    fn ride_out_outage(&self) -> Option<(Remedy, Container)> {
        let lasted = self.fitted.time?;
        let allows = (lasted * 2).next_on(Time::ZERO, Time::secs(30));
        let container = self.least_threshold(self.base.container(), self.kind, [lasted, allows])?;
        Some((Remedy::Threshold { allows }, container))
    }

    /// Changes each probe's handler that `change` takes to.
    fn redirect(
        &self,
        remedy: Remedy,
        change: impl Fn(&mut Handler),
    ) -> Option<(Remedy, Container)> {
        let mut container = self.base.container().clone();
        for (kind, probe) in self.base.container().probes() {
            let mut probe = probe.clone();
            change(&mut probe.handler);
            set_probe(&mut container, kind, Some(probe));
        }
        self.cures(&container, &[Time::ZERO])
            .then_some((remedy, container))
    }

    /// Only where the container declares one port, and that is not the probe's.
    fn correct_port(&self) -> Option<(Remedy, Container)> {
        let wrong = self.probe().handler.port()?;
        let [declared] = &self.base.container().ports[..] else {
            return None;
        };
        let right = declared.container_port;
        self.redirect(Remedy::Port(right), |handler| {
            if let Handler::HttpGet { port, .. }
            | Handler::TcpSocket { port }
            | Handler::Grpc { port, .. } = handler
                && port == wrong
            {
                *port = Port::Number(right);
            }
        })
    }

    /// Only where another probe passes on the same port.
    fn correct_path(&self, case: &Case) -> Option<(Remedy, Container)> {
        let wrong = &self.probe().handler;
        let container = self.base.container();
        let has_answered_badly = |kind| {
            case.failures_with(kind, |check| matches!(check.symptom, Symptom::Status(_)))
                .is_some()
        };
        let mut others = container.probes().filter(|(kind, other)| {
            other.handler.port() == wrong.port()
                && other.handler.path() != wrong.path()
                && !has_answered_badly(*kind)
        });
        let (source, right) =
            others.find_map(|(kind, other)| Some((kind, other.handler.path()?.to_owned())))?;
        self.redirect(Remedy::Path(source), |handler| {
            let is_wrong = handler == wrong;
            if let Handler::HttpGet { path, .. } = handler
                && is_wrong
            {
                path.clone_from(&right);
            }
        })
    }

    /// When a process that hangs, from its start or once it is up, is killed.
    fn hang_is_noticed(&self, container: &Container, at_start: bool) -> Option<Time> {
        let longest = container
            .probes()
            .map(|(_, probe)| time_to_give_up(probe))
            .max()?;
        let effect = if at_start {
            Effect::Refuse
        } else {
            Effect::Hang
        };
        let after = Some(Span::exactly(if at_start {
            Time::ZERO
        } else {
            WATCHED_FOR
        }));
        let behaviour = Behaviour {
            faults: Some(vec![Fault {
                effect,
                after,
                ..Fault::default()
            }]),
            ..Behaviour::default()
        };
        let model = self.model(
            container,
            Hypothesis {
                behaviour,
                ..Hypothesis::default()
            },
        );
        let runs = model.run_until(0, model.late_by + longest + WATCHED_FOR * 2, 1);
        runs.kills.first().copied()
    }
}
