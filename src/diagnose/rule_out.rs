//! The explanations of a probe's failure, and the facts that exclude each with no simulation.

use super::case::{Case, Seen};
use super::cause::{SLACK, Verdict};
use super::fit::Fact;
use super::model::Model;
use super::trouble::Stop;
use crate::input::kubectl::{Signal, Symptom};
use crate::kernel::Time;
use crate::spec::{Container, Probe, ProbeKind, words};

/// The longest that a process is taken to need to stop, where the input does not give its grace period.
const LONGEST_USUAL_GRACE: Time = Time::secs(120);

/// More runs than this say nothing of when an outage began.
const MOST_RUNS: u32 = 100;

words!(
    /// Why a probe failed. `docs/diagnose.md` describes each.
    #[non_exhaustive]
    Explanation {
        SlowStart = "slow-start", WrongPort = "wrong-port", WrongPath = "wrong-path",
        SlowAnswers = "slow-answers", StopsAnswering = "stops-answering", Outage = "outage",
    }
);

/// What rules an explanation out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exclusion {
    /// The probe has no port, or no path.
    NoSuchField,
    /// The checks failed in another way.
    Symptom(Symptom),
    /// The port has answered, or another probe passes on it.
    PortIsOpen,
    HasPassed(Passed),
    NeverPassed,
    /// A TCP probe passes as soon as the kernel accepts the connection.
    OnlyConnects,
    RestartsCureIt,
    ReplicaIsWell,
    /// The simulation of it misses this fact, and that of another explanation fits better.
    Misfit(Fact),
}

/// How the input shows that a probe has passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passed {
    /// The last run lived longer than one that fails every check could.
    InLastRun(Time),
    /// The first failure came this long after the first start.
    AtFirst(Time),
    Now,
    /// The startup probe asks the same.
    AsStartupProbe,
}

/// A probe that fails, with what is known of how.
pub struct Failing<'a> {
    pub case: &'a Case,
    pub verdict: Verdict,
    /// As the model has it.
    pub container: &'a Container,
    pub kind: ProbeKind,
    pub probe: &'a Probe,
    pub is_assumed: bool,
    symptoms: Vec<Symptom>,
    has_healthy_replica: bool,
}

impl<'a> Failing<'a> {
    pub fn of(
        case: &'a Case,
        model: &'a Model,
        kind: ProbeKind,
        verdict: Verdict,
        has_healthy_replica: bool,
    ) -> Self {
        let container = model.container();
        Failing {
            case,
            verdict,
            container,
            kind,
            probe: container.probe(kind).expect("the model has the probe"),
            is_assumed: model.is_probe_assumed,
            symptoms: case.symptoms(kind),
            has_healthy_replica,
        }
    }

    /// How most of its checks failed. The message of an HTTP check that says nothing has been cut.
    pub fn symptom(&self) -> Option<Symptom> {
        let is_telling = |symptom: &Symptom| match symptom {
            Symptom::Cut => false,
            Symptom::Other => self.probe.handler.is_exec() || self.probe.handler.path().is_none(),
            _ => true,
        };
        self.symptoms.first().copied().filter(is_telling)
    }

    /// The failures with that symptom.
    pub fn failures(&self) -> Option<Seen> {
        self.case.failures_with(self.kind, |symptom| {
            self.symptom().is_none_or(|usual| usual == symptom)
        })
    }

    pub fn port(&self, kind: ProbeKind) -> Option<u16> {
        self.container
            .resolve(self.container.probe(kind)?.handler.port()?)
    }

    pub fn stop(&self) -> Option<Stop> {
        Stop::of(self.case, &Signal::Killed(self.kind))
    }

    /// The longest that a startup probe can hold this one back.
    fn held_back(&self) -> Time {
        match &self.container.startup_probe {
            Some(startup) if self.kind != ProbeKind::Startup => time_to_give_up(startup),
            _ => Time::ZERO,
        }
    }

    /// The latest that the first check of a first run comes.
    pub fn first_check(&self) -> Time {
        let allowed = self.probe.initial_delay_seconds + SLACK;
        allowed.next_on(Time::ZERO, self.probe.period_seconds) + self.probe.timeout_seconds
    }

    /// From the first start to the first failure, with what that may be off by.
    pub fn first_failure(&self) -> Option<(Time, Time)> {
        let failed = self
            .failures()
            .filter(|_| self.case.is_young() && !self.is_assumed)?
            .first?;
        let started = self.case.first_start()?;
        Some((started.age - failed.age, started.cut.max(failed.cut)))
    }

    /// In the time of the model, half a period before the first failure. Where only the last one has
    /// a time, each restart took a run of failures.
    pub fn outage_begins(&self) -> Time {
        let probe = self.probe;
        let runs = i64::from(
            self.case
                .container()
                .restarts
                .unwrap_or_default()
                .min(MOST_RUNS),
        );
        let before_last = (probe.period_seconds * (runs * i64::from(probe.failure_threshold) - 1))
            .max(Time::ZERO);
        let failed = self.failures().and_then(|seen| {
            seen.first
                .map(|first| first.age)
                .or(seen.last.map(|last| last.age + before_last))
        });
        let begins = self
            .case
            .pod_age()
            .zip(failed)
            .map(|(age, failed)| age - failed);
        (begins.unwrap_or_default() - probe.period_seconds / 2 - probe.timeout_seconds)
            .max(Time::ZERO)
            .rounded()
    }

    fn passed_in_last_run(&self) -> Option<Passed> {
        if self.kind == ProbeKind::Readiness || self.is_assumed {
            return None;
        }
        let lifetime = self.case.lifetime()?;
        let grace = self
            .probe
            .termination_grace_period_seconds
            .or(self.case.pod.grace);
        let stop = self
            .stop()
            .map(|stop| stop.takes)
            .or(grace)
            .unwrap_or(LONGEST_USUAL_GRACE);
        let longest = self.held_back() + time_to_give_up(self.probe) + stop + SLACK * 2;
        (lifetime > longest).then_some(Passed::InLastRun(lifetime))
    }

    fn passed_as_startup_probe(&self) -> bool {
        let startup = self.container.startup_probe.as_ref();
        self.kind != ProbeKind::Startup
            && startup.is_some_and(|startup| {
                startup.handler == self.probe.handler && !startup.handler.is_exec()
            })
    }

    pub fn passed(&self) -> Option<Passed> {
        let late = self.first_failure().filter(|&(after, cut)| {
            after > self.held_back() + self.first_check() + self.probe.period_seconds + cut + SLACK
        });
        self.passed_in_last_run()
            .or(late.map(|(after, _)| Passed::AtFirst(after)))
            .or(self.verdict.is_recovered.then_some(Passed::Now))
            .or(self
                .passed_as_startup_probe()
                .then_some(Passed::AsStartupProbe))
    }

    fn is_port_open(&self) -> bool {
        let port = self.port(self.kind);
        let is_on_port = |kind| port.is_some() && self.port(kind) == port;
        let has_answered = |kind| {
            self.case
                .symptoms(kind)
                .iter()
                .any(|symptom| matches!(symptom, Symptom::Status(_)))
        };
        let container = self.case.container();
        [
            ProbeKind::Startup,
            ProbeKind::Liveness,
            ProbeKind::Readiness,
        ]
        .into_iter()
        .any(|kind| is_on_port(kind) && has_answered(kind))
            || self.kind != ProbeKind::Readiness
                && is_on_port(ProbeKind::Readiness)
                && container.ready == Some(true)
            || self.kind != ProbeKind::Startup && is_on_port(ProbeKind::Startup)
    }

    /// With a period of a second or two, the events cannot tell the first check from the second.
    fn never_passed(&self) -> bool {
        let failed_first = self.first_failure().is_some_and(|(after, cut)| {
            after <= self.first_check()
                && self.probe.period_seconds > cut + SLACK
                && after < self.probe.initial_delay_seconds + self.probe.period_seconds + SLACK
        });
        self.kind == ProbeKind::Startup || failed_first && self.passed().is_none()
    }

    pub fn rules_out(&self, explanation: Explanation) -> Option<Exclusion> {
        let handler = &self.probe.handler;
        let passed = self.passed().map(Exclusion::HasPassed);
        let unless = |fits: fn(&Symptom) -> bool| {
            self.symptom()
                .filter(|_| !self.symptoms.iter().any(fits))
                .map(Exclusion::Symptom)
        };
        if let Some(symptom @ (Symptom::Errored | Symptom::Miswritten)) = self.symptom() {
            return Some(Exclusion::Symptom(symptom));
        }
        match explanation {
            Explanation::WrongPort if handler.port().is_none() => Some(Exclusion::NoSuchField),
            Explanation::WrongPort => {
                let is_open = self.is_port_open().then_some(Exclusion::PortIsOpen);
                let other = self
                    .symptom()
                    .filter(|symptom| *symptom != Symptom::Refused);
                other.map(Exclusion::Symptom).or(passed).or(is_open)
            }
            Explanation::WrongPath if handler.path().is_none() => Some(Exclusion::NoSuchField),
            Explanation::WrongPath => {
                unless(|symptom| matches!(symptom, Symptom::Status(400..429))).or(passed)
            }
            Explanation::SlowAnswers if handler.is_tcp() => Some(Exclusion::OnlyConnects),
            Explanation::SlowAnswers => unless(|symptom| *symptom == Symptom::TimedOut),
            // A later run may start slowly though the first did not, so only the last run counts.
            Explanation::SlowStart
                if self.kind != ProbeKind::Readiness
                    && self.case.container().restarts > Some(1) =>
            {
                let as_startup = self
                    .passed_as_startup_probe()
                    .then_some(Passed::AsStartupProbe);
                self.passed_in_last_run()
                    .or(as_startup)
                    .map(Exclusion::HasPassed)
            }
            Explanation::SlowStart => self
                .passed()
                .filter(|passed| *passed != Passed::Now)
                .map(Exclusion::HasPassed),
            Explanation::StopsAnswering => self.never_passed().then_some(Exclusion::NeverPassed),
            Explanation::Outage if self.has_healthy_replica => Some(Exclusion::ReplicaIsWell),
            Explanation::Outage => {
                let kills = self
                    .case
                    .seen_as(&Signal::Killed(self.kind))
                    .and_then(|seen| seen.count);
                (self.passed_in_last_run().is_some() && kills > Some(1))
                    .then_some(Exclusion::RestartsCureIt)
            }
        }
    }

    /// Among explanations that fit as well as each other, the likelier have the lower numbers.
    pub fn rank(&self, explanation: Explanation, replicas: usize) -> u32 {
        let port = self.port(self.kind);
        let declared = &self.container.ports;
        let is_undeclared = !declared.is_empty()
            && declared
                .iter()
                .all(|declared| Some(declared.container_port) != port);
        let serves_elsewhere =
            self.case.container().ready == Some(true) && self.container.readiness_probe.is_some();
        let has_passed = self.passed().is_some();
        match explanation {
            Explanation::WrongPort if is_undeclared || serves_elsewhere => 0,
            Explanation::WrongPath if self.symptom().is_some() => 0,
            Explanation::Outage if has_passed && (replicas > 1 || self.verdict.is_recovered) => 0,
            Explanation::SlowAnswers if self.symptom().is_some() && !has_passed => 0,
            Explanation::StopsAnswering if has_passed => 1,
            Explanation::SlowStart if !has_passed => 1,
            Explanation::Outage if has_passed => 2,
            Explanation::Outage => 5,
            Explanation::StopsAnswering => 4,
            _ => 3,
        }
    }
}

/// The longest that a run which fails every check lasts until its probe gives up.
pub fn time_to_give_up(probe: &Probe) -> Time {
    let each = probe.period_seconds.max(probe.timeout_seconds);
    probe.initial_delay_seconds + each * i64::from(probe.failure_threshold) + probe.timeout_seconds
}
