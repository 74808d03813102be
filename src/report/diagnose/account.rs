//! One problem in sentences, which every format lays out in its own way.

use super::patch::Patch;
use super::{commands, evidence, explanations, outlook};
use crate::diagnose::{Cause, Explanation, Problem, is_disrupted};
use crate::input::kubectl::{Disruptor, Signal, Symptom};
use crate::spec::{ProbeKind, Role, plural, printable};

/// An explanation that fits.
pub struct Fitting {
    pub name: Explanation,
    pub claim: String,
    pub command: String,
    /// What the command shows if this is the one.
    pub shows: &'static str,
}

/// Whatever comes from the input is a name, a number, or a quotation in backticks.
pub struct Account {
    /// What Kubernetes did, and why.
    pub verdict: [String; 2],
    pub evidence: Vec<String>,
    pub explanations: Vec<Fitting>,
    pub ruled_out: Vec<(Explanation, String)>,
    pub forecast: String,
    pub heals_alone: Option<bool>,
    pub fix: String,
    /// What applies the fix or, where there is none, shows what to do.
    pub command: Option<String>,
    pub patch: Option<Patch>,
    /// What the input lacks, with the command that collects it.
    pub lacks: Option<(String, String)>,
}

impl Account {
    pub fn of(problem: &Problem) -> Account {
        let explanations: Vec<Fitting> = problem
            .explanations
            .iter()
            .map(|fitted| {
                let (command, shows) = commands::test_of(problem, fitted.explanation);
                Fitting {
                    name: fitted.explanation,
                    claim: explanations::claim(problem, fitted),
                    command,
                    shows,
                }
            })
            .collect();
        let ruled_out = problem.ruled_out.iter();
        let patch = Patch::of(problem);
        let (fix, advised) = outlook::fix(problem, patch.as_ref());
        let recovered = if problem.is_recovered {
            " It has recovered."
        } else {
            ""
        };
        let why = match &explanations[..] {
            [] => why(problem),
            [only] => format!("Why: {}.", only.claim),
            [best, ..] => format!("Most likely {}.", best.claim),
        };
        Account {
            verdict: [
                format!(
                    "{}: {} ({}).{recovered}",
                    subject(problem),
                    what(problem),
                    problem.cause
                ),
                why,
            ],
            evidence: evidence::evidence(problem),
            explanations,
            ruled_out: ruled_out
                .map(|&(name, exclusion)| (name, explanations::because(name, exclusion)))
                .collect(),
            forecast: outlook::forecast(problem),
            heals_alone: outlook::heals_alone(problem),
            fix,
            command: patch
                .as_ref()
                .map(|patch| patch.command.clone())
                .or(advised),
            patch,
            lacks: evidence::lacks(problem).map(|lacks| (lacks, commands::collect(problem.case()))),
        }
    }
}

fn subject(problem: &Problem) -> String {
    let case = problem.case();
    let mut subject = match (&problem.workload, &case.pod.name) {
        (Some(workload), _) => workload.to_string(),
        (None, Some(name)) => format!("pod/{name}"),
        (None, None) => "The pod".to_owned(),
    };
    if problem.cases.len() > 1 {
        subject += &format!(" ({})", plural(problem.cases.len() as u64, "pod"));
    }
    if let Some(name) = problem.container() {
        let init = if case.container().spec.role == Role::Init {
            "init "
        } else {
            ""
        };
        subject += &format!(", {init}container {name}");
    }
    subject
}

fn what(problem: &Problem) -> &'static str {
    match (problem.cause, problem.is_recovered) {
        (Cause::LivenessKill, false) => "its liveness probe kills it",
        (Cause::LivenessKill, true) => "its liveness probe killed it",
        (Cause::StartupKill, false) => "its startup probe kills it",
        (Cause::StartupKill, true) => "its startup probe killed it",
        (Cause::NotReady, _) if problem.probe == Some(ProbeKind::Startup) => {
            "it runs, and has yet to pass its startup probe"
        }
        (Cause::NotReady, _) => "it runs, but is not ready",
        (Cause::Oom, false) => "it runs out of memory",
        (Cause::Oom, true) => "it ran out of memory",
        (Cause::Crash, false) => "it crashes",
        (Cause::Crash, true) => "it crashed",
        (Cause::ExitsZero, false) => "it finishes, and is started again",
        (Cause::ExitsZero, true) => "it finished, and was started again",
        (Cause::ImagePull, _) => "its image cannot be pulled",
        (Cause::ConfigMissing, _) => "a Secret or a ConfigMap is missing",
        (Cause::StartError, false) => "it cannot be started",
        (Cause::StartError, true) => "it could not be started",
        (Cause::PostStartFails, false) => "its postStart hook fails",
        (Cause::PostStartFails, true) => "its postStart hook failed",
        (Cause::Unschedulable, _) => "it fits on no node",
        (Cause::Evicted, _) if is_disrupted(&problem.case().pod) => {
            "it has been evicted, and did not crash"
        }
        (Cause::Evicted, _) => "the kubelet has evicted it",
        (Cause::Unknown, _) => "podsim cannot name the cause",
    }
}

/// Text from the input, as code in Markdown.
pub fn quoted(text: &str) -> String {
    format!("`{}`", printable(text).replace('`', "'"))
}

/// The second line of the verdict, where no probe's failure is explained.
fn why(problem: &Problem) -> String {
    let case = problem.case();
    let container = case.container();
    let told = case
        .signals()
        .find_map(|signal| match (problem.cause, signal) {
            (Cause::ImagePull, Signal::PullFailed(Some(image))) if image.contains(": ") => {
                Some(format!("The pull fails: {}.", quoted(image)))
            }
            (Cause::StartError, Signal::StartFailed(Some(said))) => {
                Some(format!("The runtime says {}.", quoted(said)))
            }
            (Cause::Unschedulable, Signal::Unschedulable(said)) => {
                Some(format!("The scheduler says {}.", quoted(said)))
            }
            (Cause::Evicted, Signal::Evicted(Some(resource))) => {
                Some(format!("It was for lack of {}.", quoted(resource)))
            }
            (Cause::Evicted, Signal::Disrupted(Some(by))) => Some(
                match by {
                    Disruptor::EvictionApi => {
                        "The eviction API was called for it, as in the drain of its node."
                    }
                    Disruptor::TaintManager => {
                        "Its node has a taint that it no longer tolerates, as when a node is lost."
                    }
                    Disruptor::Preemption => {
                        "The scheduler has taken its room for a pod of higher priority."
                    }
                }
                .to_owned(),
            ),
            (Cause::Unknown, Signal::SandboxFailed) if problem.is_of_pod => {
                Some("The runtime cannot make the pod's sandbox; its events say why.".to_owned())
            }
            (Cause::Unknown, Signal::MountFailed) if problem.is_of_pod => {
                Some("A volume cannot be attached or mounted; the pod's events say why.".to_owned())
            }
            (Cause::NotReady, Signal::NodeNotReady) if problem.is_of_pod => {
                Some("Its node is not ready.".to_owned())
            }
            (
                Cause::ConfigMissing,
                Signal::ConfigMissing {
                    needed: Some(needed),
                    key,
                    volume,
                },
            ) => {
                let user = volume.as_ref().map_or("A variable".to_owned(), |volume| {
                    format!("The volume {volume}")
                });
                Some(match key {
                    Some(key) => {
                        format!("{user} needs the key {key}, which {needed} does not have.")
                    }
                    None => format!("{user} needs {needed}, which does not exist."),
                })
            }
            _ => None,
        });
    told.unwrap_or_else(|| match problem.cause {
        Cause::Oom => match &container.memory_limit {
            Some(limit) => format!(
                "The kernel killed it; its memory limit is {}.",
                quoted(limit)
            ),
            None => "The kernel killed it, at its memory limit or the node's.".to_owned(),
        },
        Cause::Crash => {
            "The process ends by itself with an error, and nothing shows that a probe killed it."
                .to_owned()
        }
        Cause::ExitsZero => {
            "The process exits with 0, and its restart policy starts it again all the same."
                .to_owned()
        }
        Cause::ImagePull if !container.spec.image.is_empty() => {
            format!("The image is {}.", quoted(&container.spec.image))
        }
        Cause::PostStartFails => "The kubelet kills a container whose hook fails.".to_owned(),
        Cause::Unknown if let Some(reason) = &case.pod.reason => {
            format!("The pod's reason is {}.", quoted(reason))
        }
        Cause::Unknown if problem.is_of_pod && case.pod.is_deleting => {
            "It is Terminating long past its grace period, as for a finalizer or a lost node."
                .to_owned()
        }
        Cause::Unknown if problem.is_of_pod && case.pod.phase.as_deref() != Some("Failed") => {
            "It has not got past its start in a long while.".to_owned()
        }
        Cause::NotReady if problem.is_of_pod => {
            "Its containers are ready, so a readiness gate or its node holds it back.".to_owned()
        }
        _ if problem
            .probe
            .is_some_and(|kind| case.symptoms(kind).first() == Some(&Symptom::Miswritten)) =>
        {
            "The probe can never pass as it is written.".to_owned()
        }
        Cause::Unknown if case.exit_code().is_some() => {
            "A process that is killed and one that ends by itself can have the same exit code."
                .to_owned()
        }
        Cause::LivenessKill | Cause::StartupKill | Cause::NotReady => {
            "None of the usual explanations fits how the probe fails.".to_owned()
        }
        _ => "The output gives no further reason.".to_owned(),
    })
}
