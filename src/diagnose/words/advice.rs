//! What to do where simulation has found no fix.

use super::Teller;
use super::quote::why_unschedulable;
use super::reasons::advice_for;
use crate::diagnose::facts::{Flaw, Signal, Symptom, has_any};
use crate::diagnose::judge::Standing;
use crate::diagnose::{Cause, Explanation};

impl Teller<'_> {
    /// With the command that helps, unless its output has been pasted.
    pub fn advice(self) -> (Option<String>, Option<String>) {
        let (verdict, pod) = (self.problem.verdict, &self.case.pod);
        let own = self
            .ended()
            .and_then(|ended| ended.message.as_ref())
            .map(|said| said.text.as_str());
        let waiting = self.case.container().waiting_for();
        let message = self
            .quoted_event()
            .map(|event| why_unschedulable(&event.message))
            .or(own)
            .or(waiting)
            .or(pod.reason.as_deref())
            .unwrap_or_default();
        let by_reason = advice_for(verdict.cause, message);
        let of_node = || Some(self.describe_node());
        let say = |text: &str, command: Option<String>| (Some(text.to_owned()), command);
        let read_log = |text: &str| {
            self.logs()
                .map_or((None, None), |logs| say(text, Some(logs)))
        };
        match verdict.cause {
            Cause::Unschedulable if message.to_lowercase().contains("volume") => {
                (by_reason, Some(self.in_namespace("describe pvc")))
            }
            Cause::Unschedulable => (by_reason.clone(), by_reason.and(of_node())),
            Cause::Evicted if self.is_disrupted() => say(
                "To keep the service up meanwhile, run more than one replica, with a PodDisruptionBudget.",
                None,
            ),
            Cause::Evicted if message.contains("node") => {
                (by_reason.clone(), by_reason.and(of_node()))
            }
            Cause::VolumeFails if by_reason.is_none() => say(
                "Look at the volume and at what provides it, since the pod's containers have no part in this.",
                has_any(message, &["pvc", "ttach"]).then(|| self.in_namespace("describe pvc")),
            ),
            Cause::ImagePull
            | Cause::Evicted
            | Cause::VolumeFails
            | Cause::SandboxFails
            | Cause::StartError
            | Cause::ConfigInvalid => (by_reason, None),
            Cause::ConfigMissing => {
                let kind = self
                    .problem
                    .deciding()
                    .and_then(|event| match &event.signal {
                        Signal::ConfigMissing { needed, .. } => {
                            Some(format!("{}s", needed.as_ref()?.kind))
                        }
                        _ => None,
                    });
                let list = self.in_namespace(&format!(
                    "get {}",
                    kind.as_deref().unwrap_or("secrets,configmaps")
                ));
                say(
                    "Create it in the pod's namespace, or correct the reference.",
                    Some(list),
                )
            }
            Cause::Oom if self.has_no_memory_limit() => say(
                "Request the memory that it uses, so that it gets a node with room for that, or make it use less.",
                of_node(),
            ),
            Cause::Oom if self.case.container().memory_limit.is_some() => say(
                "Raise its memory limit, or make it use less. The output cannot say how much it needs.",
                None,
            ),
            Cause::Oom => say(
                "If it has a memory limit, raise that. Otherwise request what it uses, or make it use less.",
                self.describe(),
            ),
            Cause::Crash => read_log("Read the app's log, which should say what it fails on."),
            Cause::ExitsZero => say(
                "Keep the process in the foreground or, if its work is done, run it as a Job.",
                self.logs(),
            ),
            Cause::PostStartFails => say(
                "Mend the hook, since the kubelet kills a container whose hook fails.",
                None,
            ),
            Cause::InitWaits => {
                read_log("If it should have ended by now, its log may say what it waits for.")
            }
            Cause::SidecarHoldsJob => say(
                "Make the container that runs on a sidecar: an init container with `restartPolicy: Always`, which the kubelet stops.",
                self.describe(),
            ),
            Cause::StuckTerminating if !pod.finalizers.is_empty() => say(
                "Find out why the controller of that finalizer has not taken it off.",
                None,
            ),
            Cause::StuckTerminating => say(
                "Look at its node, whose kubelet has to confirm the deletion, and at any finalizer. Force the deletion only once you know that its processes have ended.",
                of_node(),
            ),
            Cause::DeadlineExceeded => say(
                "If the work needs that long, raise `activeDeadlineSeconds`.",
                None,
            ),
            Cause::NodeRestart if verdict.standing == Standing::Looping => say(
                "Look at the runtime and the kubelet on its node, for why the sandbox is made anew.",
                of_node(),
            ),
            Cause::NodeRestart | Cause::SpecChanged => (None, None),
            Cause::NotReady if verdict.is_of_pod => {
                say("Look at its node, and at any readiness gate.", of_node())
            }
            Cause::Unknown if self.is_about_an_end() && verdict.standing != Standing::Recovered => {
                read_log("The log of that run may show why it ended.")
            }
            Cause::Unknown => (None, None),
            _ => (self.advice_for_probe().map(str::to_owned), None),
        }
    }

    /// Where explanations tie, the command that tells them apart is all the advice that there is.
    fn advice_for_probe(self) -> Option<&'static str> {
        self.problem.explained.preference?;
        Some(match (self.problem.best()?, self.flaw()) {
            (Explanation::ProbeBroken, Some(Flaw::Command)) => {
                "Have the probe run a program that the image has, or use an HTTP, TCP or gRPC probe. No timing cures this."
            }
            (Explanation::ProbeBroken, Some(Flaw::Permission)) => {
                "Let the container's user run or open what the message names, or change the probe's command. No timing cures this."
            }
            (Explanation::ProbeBroken, Some(Flaw::Scheme)) => {
                "Give the probe the `scheme` that the port speaks, or a port that speaks HTTP."
            }
            (Explanation::ProbeBroken, Some(Flaw::Tls)) => {
                "Probe a port that wants no client certificate, since the kubelet has none, or use a TCP or exec probe."
            }
            (Explanation::ProbeBroken, Some(Flaw::Credentials)) => {
                "Open the path to the kubelet, or have the probe ask one that needs no credentials."
            }
            (Explanation::ProbeBroken, _) => {
                "Have the server offer gRPC's health service under the name that the probe asks, or use a TCP probe."
            }
            (Explanation::Unreachable, _) => {
                "Look at the network plugin and the firewall on its node. No timing cures this."
            }
            (Explanation::WrongPort, _) => {
                "Have the probe ask the port that the app opens, and have the app listen on all addresses."
            }
            (Explanation::WrongPath, _) => "Have the probe ask a path that the app serves.",
            (Explanation::SlowAnswers, _) if self.symptoms().first() == Some(&Symptom::GaveUp) => {
                "Raise the timeout in the probe's command, and keep `timeoutSeconds` above it."
            }
            (Explanation::SlowAnswers, _) => {
                "Make the check quicker, give the container more CPU, or raise the probe's `timeoutSeconds`."
            }
            (
                Explanation::SlowStart
                | Explanation::StopsAnswering
                | Explanation::Outage
                | Explanation::Throttled
                | Explanation::Overloaded,
                _,
            ) => {
                return None;
            }
        })
    }
}
