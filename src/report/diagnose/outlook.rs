//! The forecast and the fix, in words.

use super::account::quoted;
use super::commands::{describe, logs, namespace_flag};
use super::patch::Patch;
use crate::diagnose::{Cause, Explanation, Fix, Forecast, Problem, Remedy, is_disrupted};
use crate::input::kubectl::{Signal, Symptom};
use crate::kernel::Time;
use crate::spec::ProbeKind;

fn best(problem: &Problem) -> Option<Explanation> {
    problem.explanations.first().map(|best| best.explanation)
}

/// `None` where that depends on something that the input does not show.
pub fn heals_alone(problem: &Problem) -> Option<bool> {
    match (problem.cause, best(problem)) {
        _ if problem.is_recovered => Some(true),
        (_, Some(Explanation::Outage))
        | (Cause::Unknown | Cause::Crash | Cause::Unschedulable, _) => None,
        (Cause::NotReady, None | Some(Explanation::SlowStart | Explanation::StopsAnswering)) => {
            None
        }
        _ => Some(false),
    }
}

pub fn forecast(problem: &Problem) -> String {
    if problem.is_recovered {
        return "It has been well since its last restart, and no other is due.".to_owned();
    }
    let from = if problem.case().pod.is_now_known {
        "the output was taken"
    } else {
        "the output's last timestamp"
    };
    let next = match problem.forecast {
        Forecast::RestartIn(span) if span.min == Time::ZERO => {
            format!("The next restart comes within {} after {from}. ", span.max)
        }
        Forecast::RestartIn(span) => format!(
            "The next restart comes {} to {} after {from}. ",
            span.min, span.max
        ),
        Forecast::NoRestart => "No restart is due. ".to_owned(),
        Forecast::None => "The output is not enough to time the next restart. ".to_owned(),
    };
    next + match (problem.cause, best(problem)) {
        (_, Some(Explanation::Outage)) => "It heals alone once the outage ends.",
        (Cause::NotReady, Some(Explanation::SlowStart)) => {
            "It gets no traffic, and heals alone if it finishes starting."
        }
        (Cause::NotReady, _) => "It gets no traffic until it is ready.",
        (Cause::ImagePull, _) => {
            "The kubelet tries again, up to 5m apart, and it starts once the image can be pulled."
        }
        (Cause::ConfigMissing, _) => {
            "It will not heal alone, but starts by itself once the object is there."
        }
        (Cause::Unschedulable, _) => "It stays Pending until a node has room for it.",
        (Cause::Evicted, _) => {
            "This pod will not run again; a controller makes another in its place."
        }
        (Cause::Crash, _) => "It heals alone only if what it fails on goes away.",
        (Cause::Unknown, _) => "Whether it will heal alone cannot be told.",
        _ => "It will not heal alone.",
    }
}

fn remedy(problem: &Problem, fix: &Fix) -> String {
    let kind = problem.probe.unwrap_or(ProbeKind::Liveness);
    let threshold = fix
        .after
        .probe(kind)
        .map_or(0, |probe| probe.failure_threshold);
    let (change, hang) = match &fix.remedy {
        Remedy::Startup {
            allows,
            copies: true,
        } => (
            format!("Give it a startup probe that asks what liveness does and allows {allows}"),
            "a start that hangs",
        ),
        Remedy::Startup {
            allows,
            copies: false,
        } => (
            format!(
                "Raise the startup probe's failureThreshold to {threshold}, which allows {allows}"
            ),
            "a start that hangs",
        ),
        Remedy::Timeout { allows } => (format!("Raise the probe's timeout to {allows}"), "a hang"),
        Remedy::Threshold { allows } => (
            format!(
                "Raise the {kind} probe's failureThreshold to {threshold}, which rides out {allows}"
            ),
            "a hang",
        ),
        Remedy::Port(port) => (
            format!("Have the probe ask port {port}, which the container declares"),
            "",
        ),
        Remedy::Path(path) => (
            format!(
                "Have the probe ask {}, which another probe passes on",
                quoted(path)
            ),
            "",
        ),
    };
    let cost = match fix.remedy {
        Remedy::Path(_) => " The cost: both probes then fail together.".to_owned(),
        _ if fix.cost > Time::ZERO => format!(" The cost: {hang} is noticed {} later.", fix.cost),
        _ => String::new(),
    };
    let name = best(problem)
        .map(|name| name.to_string())
        .unwrap_or_default();
    format!("{change}. In simulation that cures {name}.{cost}")
}

/// What to do, and the command that helps where there is no patch.
pub fn fix(problem: &Problem, patch: Option<&Patch>) -> (String, Option<String>) {
    let case = problem.case();
    if let Some(fix) = &problem.fix {
        let is_local = patch.is_some_and(|patch| patch.is_local);
        let how = if is_local {
            " Its probes cannot be changed in place, so patch its manifest and make it anew."
        } else {
            ""
        };
        return (remedy(problem, fix) + how, None);
    }
    let needed = case.signals().find_map(|signal| match signal {
        Signal::ConfigMissing { needed, .. } => needed.as_ref(),
        _ => None,
    });
    let (advice, command) = match (problem.cause, best(problem)) {
        (Cause::ConfigMissing, _) => (
            "Create what is missing in the pod's namespace, or correct the reference.",
            Some(format!(
                "kubectl get {}{}",
                needed.map_or("secrets,configmaps".to_owned(), |needed| format!(
                    "{}s",
                    needed.kind
                )),
                namespace_flag(case)
            )),
        ),
        (Cause::ImagePull, _) => (
            "Correct the image's name or tag, or give the pod the registry's credentials.",
            None,
        ),
        (Cause::StartError, _) => (
            "Correct the container's command or security context, or the image.",
            None,
        ),
        (Cause::Unschedulable, _) => (
            "Lower the pod's requests, loosen its constraints, or add a node.",
            Some("kubectl describe nodes".to_owned()),
        ),
        (Cause::Evicted, _) if is_disrupted(&case.pod) => (
            "Its exit code only tells how it stopped. To keep the service up meanwhile, run more than one replica, with a PodDisruptionBudget.",
            Some("kubectl get nodes".to_owned()),
        ),
        (Cause::Evicted, _) => (
            "Request what the pod really uses, so that it is not the first to go.",
            Some("kubectl describe nodes".to_owned()),
        ),
        (Cause::Unknown | Cause::NotReady, _) if problem.is_of_pod => (
            "The trouble lies outside its containers' probes. Read its conditions and its events.",
            Some(describe(case)),
        ),
        (_, None)
            if problem
                .probe
                .is_some_and(|kind| case.symptoms(kind).first() == Some(&Symptom::Miswritten)) =>
        {
            (
                "Correct the probe's command or scheme, which its event quotes.",
                Some(describe(case)),
            )
        }
        (Cause::Unknown, _) => (
            "podsim proposes nothing without a cause. The log may show it.",
            Some(logs(case)),
        ),
        (Cause::Oom, _) => (
            "Raise its memory limit, or mend a leak; the output cannot say how much it needs.",
            Some(logs(case)),
        ),
        (Cause::ExitsZero, _) => (
            "Keep the process in the foreground or, if its work is done, run it as a Job.",
            Some(logs(case)),
        ),
        (Cause::PostStartFails, _) => (
            "Mend the hook. No timing in the manifest cures it.",
            Some(logs(case)),
        ),
        (_, Some(Explanation::WrongPort)) => (
            "Have the probe ask the port that the app opens, which the output does not show.",
            Some(logs(case)),
        ),
        (_, Some(Explanation::WrongPath)) => (
            "Have the probe ask a path that the app serves, which the output does not show.",
            Some(logs(case)),
        ),
        (_, Some(_)) if !case.container().has_spec => (
            "podsim needs the container's probes to try a fix.",
            Some(logs(case)),
        ),
        _ => (
            "No change to the manifest cures this. Read the app's log.",
            Some(logs(case)),
        ),
    };
    (advice.to_owned(), command)
}
