//! Each explanation in words, with its fitted range or with what rules it out.

use crate::diagnose::{Exclusion, Explanation, Fact, Fitted, Passed, Problem};
use crate::input::kubectl::Symptom;

/// A clause that can follow "most likely".
pub fn claim(problem: &Problem, fitted: &Fitted) -> String {
    let model = problem.model.as_ref();
    let probe = model
        .zip(problem.probe)
        .and_then(|(model, kind)| model.container().probe(kind));
    // With default settings in place of the probe's own, a fitted time would be a guess.
    let is_known = model.is_some_and(|model| !model.is_probe_assumed);
    let port = probe
        .filter(|_| is_known)
        .and_then(|probe| probe.handler.port());
    match (fitted.explanation, fitted.time.filter(|_| is_known)) {
        (Explanation::SlowStart, Some(least)) => {
            format!("it needs more than {least} to start; the output cannot say how much more")
        }
        (Explanation::SlowStart, None) => "it needs longer to start than it has had".to_owned(),
        (Explanation::WrongPort, _) => match port {
            Some(port) => format!("nothing listens on port {port}, which the probe asks"),
            None => "nothing listens on the port that the probe asks".to_owned(),
        },
        (Explanation::WrongPath, _) => {
            "the app does not serve the path that the probe asks".to_owned()
        }
        (Explanation::SlowAnswers, Some(least)) => {
            format!("its answers take more than {least}; the output cannot say how much more")
        }
        (Explanation::SlowAnswers, None) => "its answers come after the probe's timeout".to_owned(),
        (Explanation::StopsAnswering, Some(after)) => {
            format!("it passes the probe at first, and fails from about {after} after a start")
        }
        (Explanation::StopsAnswering, None) => {
            "it passes the probe at first, and then fails for the rest of the run".to_owned()
        }
        (Explanation::Outage, Some(lasted)) => format!(
            "something that it needs was down for about {lasted}, which no restart could end"
        ),
        (Explanation::Outage, None) => {
            "something that it needs is down, which no restart can end".to_owned()
        }
    }
}

pub fn failed_how(symptom: Symptom) -> String {
    match symptom {
        Symptom::Refused => "the checks were refused".to_owned(),
        Symptom::TimedOut => "the checks timed out".to_owned(),
        Symptom::Status(status) => format!("the checks were answered with {status}"),
        Symptom::Cut => "the connections were closed with no answer".to_owned(),
        Symptom::Miswritten => {
            "the probe's command is not in the image, or its scheme is not the port's".to_owned()
        }
        Symptom::Errored => "the checks could not be run".to_owned(),
        Symptom::Other => "the checks reported a failure".to_owned(),
    }
}

pub fn because(explanation: Explanation, exclusion: Exclusion) -> String {
    match exclusion {
        Exclusion::NoSuchField if explanation == Explanation::WrongPort => {
            "the probe asks no port".to_owned()
        }
        Exclusion::NoSuchField => "the probe asks no path".to_owned(),
        Exclusion::Symptom(symptom) => failed_how(symptom),
        Exclusion::PortIsOpen => "the port has answered".to_owned(),
        Exclusion::HasPassed(Passed::InLastRun(lifetime)) => {
            format!("the last run lived {lifetime}, so it passed the probe for a while")
        }
        Exclusion::HasPassed(Passed::AtFirst(after)) => {
            format!("the probe passed for the first {}", after.rounded())
        }
        Exclusion::HasPassed(Passed::Now) => "the probe passes now".to_owned(),
        Exclusion::HasPassed(Passed::AsStartupProbe) => {
            "the startup probe asks the same, and has passed".to_owned()
        }
        Exclusion::NeverPassed => "the probe failed from its first check".to_owned(),
        Exclusion::OnlyConnects => "a TCP probe waits for no answer".to_owned(),
        Exclusion::RestartsCureIt => "each restart cures it for a while".to_owned(),
        Exclusion::ReplicaIsWell => "another replica has been well all along".to_owned(),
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
