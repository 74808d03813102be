//! The facts that exclude an explanation with no simulation.

use super::failing::{Failing, Passed};
use super::{Explanation, Fact};
use crate::diagnose::facts::{Signal, Symptom};
use crate::diagnose::judge::Cause;
use crate::spec::ProbeKind;

/// What rules an explanation out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exclusion {
    /// The probe has no port or no path, or nothing suggests it. That goes without saying.
    NotInQuestion,
    /// The checks that are shown failed in other ways.
    Symptom,
    /// The port has answered, or another probe passes on it.
    PortIsOpen,
    HasPassed(Passed),
    NeverPassed,
    RestartsCureIt,
    ReplicaIsWell,
    /// The simulation of it misses this fact, and that of another explanation fits better.
    Misfit(Fact),
}

impl Failing<'_> {
    pub fn rules_out(&self, explanation: Explanation) -> Option<Exclusion> {
        let handler = &self.probe.handler;
        let passed = self.passed().map(Exclusion::HasPassed);
        let has = |fits: fn(&Symptom) -> bool| self.symptoms.iter().any(fits);
        let unless = |fits| (self.symptom().is_some() && !has(fits)).then_some(Exclusion::Symptom);
        let is_of_command = has(|symptom| matches!(symptom, Symptom::Reported | Symptom::GaveUp));
        // A flaw lasts, so one check that shows it is enough.
        let is_broken = has(|symptom| matches!(symptom, Symptom::Broken(_))) && passed.is_none();
        match explanation {
            // These are not simulated by themselves.
            Explanation::Throttled | Explanation::Overloaded => Some(Exclusion::NotInQuestion),
            Explanation::ProbeBroken => (!is_broken).then_some(Exclusion::NotInQuestion),
            Explanation::Unreachable => {
                let is_suggested =
                    has(|symptom| matches!(symptom, Symptom::NoRoute | Symptom::NotConnected));
                (!is_suggested || is_broken).then_some(Exclusion::NotInQuestion)
            }
            _ if is_broken || self.symptom() == Some(Symptom::NoRoute) => {
                Some(Exclusion::NotInQuestion)
            }
            // An error is no answer of the app's, unless it is the runtime's word for a late one.
            _ if self.verdict.cause == Cause::ProbeErrors => (explanation
                != Explanation::SlowAnswers
                || self.symptom() != Some(Symptom::TimedOut))
            .then_some(Exclusion::NotInQuestion),
            Explanation::WrongPort if handler.port().is_none() || is_of_command => {
                Some(Exclusion::NotInQuestion)
            }
            Explanation::WrongPort => {
                let is_otherwise = self.symptom().is_some_and(|symptom| {
                    !matches!(symptom, Symptom::Refused | Symptom::NotConnected)
                });
                let is_open = self.is_port_open().then_some(Exclusion::PortIsOpen);
                is_open
                    .or(passed)
                    .or(is_otherwise.then_some(Exclusion::Symptom))
            }
            Explanation::WrongPath if handler.path().is_none() || is_of_command => {
                Some(Exclusion::NotInQuestion)
            }
            Explanation::WrongPath => {
                unless(|symptom| matches!(symptom, Symptom::Status(400..429))).or(passed)
            }
            // The kernel accepts a connection for a process that is slow to.
            Explanation::SlowAnswers if handler.is_tcp() => Some(Exclusion::NotInQuestion),
            Explanation::SlowAnswers => unless(|symptom| {
                matches!(
                    symptom,
                    Symptom::TimedOut | Symptom::NotConnected | Symptom::GaveUp
                )
            }),
            // A later run may start slowly though the first did not, so only the last run counts.
            Explanation::SlowStart
                if self.kind != ProbeKind::Readiness && self.case.restarts() > Some(1) =>
            {
                self.passed_in_last_run()
                    .or(self.passed_as_startup_probe())
                    .map(Exclusion::HasPassed)
            }
            Explanation::SlowStart => self
                .passed()
                .filter(|passed| *passed != Passed::Now)
                .map(Exclusion::HasPassed),
            Explanation::StopsAnswering
                if self.kind == ProbeKind::Startup || self.verdict.cause == Cause::ProbeFlaps =>
            {
                Some(Exclusion::NotInQuestion)
            }
            Explanation::StopsAnswering => self.never_passed().then_some(Exclusion::NeverPassed),
            Explanation::Outage if self.group.has_healthy_replica => Some(Exclusion::ReplicaIsWell),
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
}
