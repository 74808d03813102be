//! Each explanation in words, with its fitted time or with what rules it out.

use super::Teller;
use super::account::Fitting;
use crate::diagnose::explain::{Exclusion, Fact, Fitted, Passed, Preference};
use crate::diagnose::facts::{Flaw, Symptom};
use crate::diagnose::{Cause, Explanation};
use crate::kernel::Time;
use crate::spec::Quantity;

impl Teller<'_> {
    pub fn explanations(self) -> Vec<Fitting> {
        let each = self.problem.explained.fitting.iter().map(|fitted| {
            let (command, shows) = self.test_of(fitted.explanation);
            Fitting {
                name: fitted.explanation,
                claim: self.claim(fitted),
                command,
                shows,
            }
        });
        each.collect()
    }

    pub fn symptoms(self) -> Vec<Symptom> {
        let checks = self
            .problem
            .verdict
            .probe
            .map(|kind| self.case.telling_checks(kind))
            .unwrap_or_default();
        checks.into_iter().map(|(_, check)| check.symptom).collect()
    }

    pub fn flaw(self) -> Option<Flaw> {
        self.symptoms()
            .into_iter()
            .find_map(|symptom| match symptom {
                Symptom::Broken(flaw) => Some(flaw),
                _ => None,
            })
    }

    /// A clause that can follow "most likely".
    fn claim(self, fitted: &Fitted) -> String {
        let verdict = self.problem.verdict;
        let probe = verdict
            .probe
            .and_then(|kind| self.case.container().spec.probe(kind));
        // With default settings in place of the probe's own, or no kill to go by, a fitted time would be a guess.
        let is_timed =
            verdict.is_kill() && fitted.misses.is_empty() && self.case.lifetime().is_some()
                || fitted.explanation == Explanation::SlowAnswers;
        let is_within_run = |time: &Time| {
            fitted.explanation != Explanation::StopsAnswering || Some(*time) < self.case.lifetime()
        };
        let time = fitted
            .time
            .map(|time| time.floor(Time::SECOND))
            .filter(|&time| probe.is_some() && is_timed && time > Time::ZERO)
            .filter(is_within_run);
        let port = probe.and_then(|probe| probe.handler.port());
        match (fitted.explanation, time) {
            (Explanation::SlowStart, Some(least)) => format!(
                "it needs more than {} to start",
                least.min(self.case.lifetime().unwrap_or(least))
            ),
            (Explanation::SlowStart, None) => {
                "it was still starting when it was checked".to_owned()
            }
            (Explanation::WrongPort, _) if let Some(port) = port => {
                format!("nothing listens on port {port} at the pod's address")
            }
            (Explanation::WrongPort, _) => {
                "nothing listens on the probe's port at the pod's address".to_owned()
            }
            (Explanation::WrongPath, _) => {
                "the app does not serve the path that the probe asks".to_owned()
            }
            (Explanation::SlowAnswers, _) if self.symptoms().first() == Some(&Symptom::GaveUp) => {
                "its answers come later than the probe's own command waits".to_owned()
            }
            (Explanation::SlowAnswers, Some(least)) => {
                format!("its answers take more than the probe's timeout of {least}")
            }
            (Explanation::SlowAnswers, None) => {
                "its answers come after the probe's timeout".to_owned()
            }
            (Explanation::StopsAnswering, Some(after)) => {
                format!("it passes the probe at first, and fails from about {after} after a start")
            }
            (Explanation::StopsAnswering, None) => {
                "it passes the probe at first, and then fails for the rest of the run".to_owned()
            }
            (Explanation::Outage, _) if verdict.cause == Cause::ProbeFlaps => {
                "it, or something that it needs, is down at times".to_owned()
            }
            (Explanation::Outage, Some(lasted)) => {
                format!("something that it needs was down for about {lasted}")
            }
            (Explanation::Outage, None) if verdict.is_recovered() => {
                "something that it needs was down for a while".to_owned()
            }
            (Explanation::Outage, None) => "something that it needs is down".to_owned(),
            (Explanation::Throttled, _) => {
                let limit = self.case.container().spec.limits.cpu.unwrap_or_default();
                format!(
                    "it is slow because of its CPU limit of {}",
                    Quantity(limit.into())
                )
            }
            (Explanation::Overloaded, _) => "it gets more requests than it can serve".to_owned(),
            (Explanation::Unreachable, _) => "the node cannot reach the pod".to_owned(),
            (Explanation::ProbeBroken, _) => format!(
                "the probe cannot pass as it is written, since {}",
                self.flaw().map_or("it is faulty", flaw)
            ),
        }
    }

    pub fn ruled_out(self) -> Vec<(Explanation, String)> {
        let all = self.problem.explained.ruled_out.iter();
        all.map(|&(name, exclusion)| (name, because(name, exclusion)))
            .collect()
    }
}

fn flaw(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::Command => "its command is not in the image, or may not be run",
        Flaw::Permission => "its shell is denied a program or a file",
        Flaw::Scheme => "the port does not speak the probe's scheme",
        Flaw::Tls => "the server refuses the kubelet's TLS handshake",
        Flaw::Credentials => "the path wants credentials, or turns the kubelet away",
        Flaw::HealthService => "the server has no such gRPC health service",
    }
}

/// A clause that can follow a claim.
pub fn because_of(preference: Preference) -> &'static str {
    match preference {
        Preference::Message => "",
        Preference::OnlyOneLeft => ": no other usual explanation fits",
        Preference::PortIsUndeclared => ": the container declares other ports",
        Preference::ServesElsewhere => ": it is ready by a probe of another port",
        Preference::ReplicasFailToo => ": the probe had passed, and then failed in several pods",
    }
}

fn because(explanation: Explanation, exclusion: Exclusion) -> String {
    match exclusion {
        Exclusion::Symptom if explanation == Explanation::SlowAnswers => {
            "no check of this probe is shown to have timed out".to_owned()
        }
        Exclusion::Symptom | Exclusion::NotInQuestion => {
            "the checks that are shown failed in another way".to_owned()
        }
        Exclusion::PortIsOpen => "the port has answered".to_owned(),
        Exclusion::HasPassed(Passed::InLastRun(lifetime)) => {
            format!("the last run lived {lifetime}, so it passed the probe for a while")
        }
        Exclusion::HasPassed(Passed::AtFirst(after)) => format!(
            "the first failure that is shown came about {} after the first start",
            after.rounded()
        ),
        Exclusion::HasPassed(Passed::InBetween) => {
            "most checks in that time have no failure".to_owned()
        }
        Exclusion::HasPassed(Passed::Now) => "the present run has got past it".to_owned(),
        Exclusion::HasPassed(Passed::AsStartupProbe) => {
            "the startup probe asks the same, and has passed".to_owned()
        }
        Exclusion::NeverPassed => "the probe failed from its first check".to_owned(),
        Exclusion::RestartsCureIt => "each restart cures it for a while".to_owned(),
        Exclusion::ReplicaIsWell => {
            "another replica of the same age is ready, with no restart".to_owned()
        }
        Exclusion::Misfit(fact) => format!("its simulation does not give {}", observed(fact)),
    }
}

pub fn observed(fact: Fact) -> &'static str {
    match fact {
        Fact::Lifetime => "the last run's lifetime",
        Fact::Restarts => "the count of restarts",
        Fact::FirstFailure => "the time of the first failure",
        Fact::Failures => "the count of failures",
        Fact::Kills => "the count of kills",
    }
}
