//! What is known of how a probe fails, and of whether it has ever passed.

use super::hypothesis::Stop;
use super::model::Model;
use crate::diagnose::facts::{SLACK, Signal, Symptom};
use crate::diagnose::judge::{Case, EventSeries, Group, Verdict};
use crate::kernel::Time;
use crate::spec::{Container, Probe, ProbeKind, Word};

/// The longest that a process is taken to need to stop, where the input does not give its grace period.
const LONGEST_USUAL_GRACE: Time = Time::secs(120);
/// The longest that a probe is taken to wait before its first check, where the input does not give it.
const LONGEST_USUAL_DELAY: Time = Time::secs(900);
/// More runs than this say nothing of when an outage began.
const MOST_RUNS: u32 = 100;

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
    /// Its failures are too few for the time that they span.
    InBetween,
}

/// A probe that fails.
pub struct Failing<'a> {
    pub group: &'a Group,
    pub case: &'a Case,
    pub verdict: Verdict,
    /// As the model has it.
    pub container: &'a Container,
    pub kind: ProbeKind,
    pub probe: &'a Probe,
    /// The input lacks its settings.
    pub is_assumed: bool,
    /// The most telling first.
    pub symptoms: Vec<Symptom>,
}

impl<'a> Failing<'a> {
    pub fn of(group: &'a Group, model: &'a Model, kind: ProbeKind) -> Self {
        let (case, container) = (&group.cases[0], model.container());
        let symptoms = case
            .telling_checks(kind)
            .into_iter()
            .map(|(_, check)| check.symptom);
        Failing {
            group,
            case,
            verdict: group.verdict,
            container,
            kind,
            probe: container.probe(kind).expect("the model has the probe"),
            is_assumed: model.is_probe_assumed,
            symptoms: symptoms
                .filter(|symptom| !matches!(symptom, Symptom::Cut | Symptom::Unknown))
                .collect(),
        }
    }

    /// How most of its checks failed.
    pub fn symptom(&self) -> Option<Symptom> {
        self.symptoms.first().copied()
    }

    /// The failures with that symptom.
    pub fn failures(&self) -> Option<EventSeries> {
        self.case.failures_with(self.kind, |check| {
            self.symptom().is_none_or(|usual| usual == check.symptom)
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

    /// From the first start to the first of these failures, with what that may be off by.
    fn time_to(&self, failures: Option<EventSeries>) -> Option<(Time, Time)> {
        let failed = failures.filter(|_| self.case.is_young())?.first?;
        let started = self.case.first_start()?;
        Some((started.age - failed.age, started.cut.max(failed.cut)))
    }

    /// The same for the usual symptom.
    pub fn first_failure(&self) -> Option<(Time, Time)> {
        self.time_to(self.failures()).filter(|_| !self.is_assumed)
    }

    /// In the time of the model, half a period before the first failure. Where only the last one has
    /// a time, each restart took a run of failures.
    pub fn outage_begins(&self) -> Time {
        let probe = self.probe;
        let runs = i64::from(self.case.restarts().unwrap_or_default().min(MOST_RUNS));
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

    pub fn passed_in_last_run(&self) -> Option<Passed> {
        let lifetime = self
            .case
            .lifetime()
            .filter(|_| self.verdict.is_kill() && self.kind == ProbeKind::Liveness)?;
        let grace = self
            .probe
            .termination_grace_period_seconds
            .or(self.case.pod.grace);
        let stop = self
            .stop()
            .map(|stop| stop.takes)
            .or(grace)
            .unwrap_or(LONGEST_USUAL_GRACE);
        let allowed = if self.is_assumed {
            LONGEST_USUAL_DELAY
        } else {
            self.held_back() + time_to_give_up(self.probe)
        };
        (lifetime > allowed + stop + SLACK * 2).then_some(Passed::InLastRun(lifetime))
    }

    pub fn passed_as_startup_probe(&self) -> Option<Passed> {
        let is_same =
            |startup: &Probe| startup.handler == self.probe.handler && !startup.handler.is_exec();
        let has_passed = self.kind != ProbeKind::Startup
            && !self.is_assumed
            && self.container.startup_probe.as_ref().is_some_and(is_same);
        has_passed.then_some(Passed::AsStartupProbe)
    }

    /// Failures of any kind count. Those that the rate limit has dropped, or that came before a pause
    /// for a back-off, would not show.
    pub fn passed_at_first(&self) -> Option<Passed> {
        let (after, cut) = self.time_to(self.case.failures_with(self.kind, |_| true))?;
        let allowed = if self.is_assumed {
            LONGEST_USUAL_DELAY
        } else {
            self.held_back() + self.first_check() + self.probe.period_seconds
        };
        let backed_off = self.time_to(self.case.seen_as(&Signal::BackOff));
        let is_first_trouble = backed_off.is_none_or(|(backed_off, _)| backed_off > after)
            && self.kind != ProbeKind::Startup;
        (after > allowed + cut + SLACK && is_first_trouble).then_some(Passed::AtFirst(after))
    }

    /// A series of one run, in which most checks have no failure.
    fn passed_in_between(&self) -> Option<Passed> {
        const FEWEST_PASSES: i64 = 10;
        let period = if self.is_assumed {
            Time::secs(60)
        } else {
            self.probe.period_seconds.max(self.probe.timeout_seconds)
        };
        let all = self
            .case
            .failures_with(self.kind, |_| true)
            .filter(|_| !self.verdict.is_kill() && self.case.restarts() <= Some(0))?;
        (all.first?.age - all.last?.age > period * (i64::from(all.count?) * 2 + FEWEST_PASSES))
            .then_some(Passed::InBetween)
    }

    pub fn passed(&self) -> Option<Passed> {
        let is_ready =
            self.case.container().ready == Some(true) && self.kind == ProbeKind::Readiness;
        let passes_now = (self.verdict.is_recovered() || is_ready).then_some(Passed::Now);
        self.passed_in_last_run()
            .or(self.passed_at_first())
            .or(self.passed_in_between())
            .or(passes_now)
            .or(self.passed_as_startup_probe())
    }

    /// With a period of a second or two, the events cannot tell the first check from the second.
    pub fn never_passed(&self) -> bool {
        let failed_first = self.first_failure().is_some_and(|(after, cut)| {
            after <= self.first_check()
                && self.probe.period_seconds > cut + SLACK
                && after < self.probe.initial_delay_seconds + self.probe.period_seconds + SLACK
        });
        failed_first && self.passed().is_none()
    }

    /// Whether an answer has come from the port, to this probe or another.
    pub fn is_port_open(&self) -> bool {
        let port = self.port(self.kind).filter(|_| !self.is_assumed);
        let is_on_port = |kind| kind == self.kind || port.is_some() && self.port(kind) == port;
        let has_answered = |kind| {
            self.case
                .checks(kind)
                .any(|(_, check)| matches!(check.symptom, Symptom::Status(_) | Symptom::Broken(_)))
        };
        ProbeKind::ALL
            .iter()
            .any(|&kind| is_on_port(kind) && has_answered(kind))
            || self.kind != ProbeKind::Readiness
                && is_on_port(ProbeKind::Readiness)
                && self.case.container().ready == Some(true)
            || self.kind != ProbeKind::Startup && is_on_port(ProbeKind::Startup)
    }
}

/// The longest that a run which fails every check lasts until its probe gives up.
pub fn time_to_give_up(probe: &Probe) -> Time {
    let each = probe.period_seconds.max(probe.timeout_seconds);
    probe.initial_delay_seconds + each * i64::from(probe.failure_threshold) + probe.timeout_seconds
}
