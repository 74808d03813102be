//! A fix in words, and as a JSON Patch that names no command, no header and no path.

use serde_json::{Value, json};

use super::Teller;
use crate::check::report::patch::{change_probe, container_path, copy, test_name};
use crate::diagnose::explain::{Fix, Remedy};
use crate::diagnose::facts::ContainerEvidence;
use crate::kernel::Time;
use crate::spec::{ProbeKind, Role, in_prose};

/// The kinds whose template can be changed in place.
const PATCHED_IN_PLACE: [&str; 8] = [
    "deployment",
    "statefulset",
    "daemonset",
    "replicaset",
    "replicationcontroller",
    "cronjob",
    "rollout",
    "deploymentconfig",
];
/// The containers that a mesh adds to a pod, which its workload does not have.
const INJECTED: [&str; 8] = [
    "istio-proxy",
    "istio-init",
    "istio-validation",
    "linkerd-proxy",
    "linkerd-init",
    "kuma-sidecar",
    "kuma-init",
    "consul-dataplane",
];

/// What `kubectl patch --type=json` takes.
pub struct Patch {
    pub operations: Vec<Value>,
    pub command: String,
}

/// What a patch can be applied to.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Object,
    /// The object refuses such a change.
    Manifest,
    /// The input does not show the owner or the container, or the owner is an operator's kind.
    None,
}

impl Teller<'_> {
    fn target(self) -> Target {
        match self
            .problem
            .workload
            .as_ref()
            .filter(|_| self.problem.container().is_some())
            .map(|id| id.kind.as_str())
        {
            Some(kind) if PATCHED_IN_PLACE.contains(&kind) => Target::Object,
            Some("pod" | "job") => Target::Manifest,
            _ => Target::None,
        }
    }

    pub fn remedy(self) -> Option<String> {
        let (fix, kind) = (
            self.problem.explained.fix.as_ref()?,
            self.problem.verdict.probe?,
        );
        let threshold = fix.after.probe(kind)?.failure_threshold;
        let change = match &fix.remedy {
            Remedy::Startup {
                allows,
                copies: true,
            } => {
                let delays = fix.after.liveness_probe != fix.before.liveness_probe;
                let delay = if delays {
                    ", and delay liveness until that has begun"
                } else {
                    ""
                };
                format!(
                    "give it a `startupProbe` that asks what liveness does and allows {allows}{delay}"
                )
            }
            Remedy::Startup {
                allows,
                copies: false,
            } => format!(
                "raise the startup probe's `failureThreshold` to {threshold}, which allows {allows}"
            ),
            Remedy::Timeout { allows } => format!("raise the probe's timeout to {allows}"),
            Remedy::Threshold { allows } => format!(
                "raise the {kind} probe's `failureThreshold` to {threshold}, which rides out {allows}"
            ),
            Remedy::Port(port) => {
                format!("have the probe ask port {port}, which the container declares")
            }
            Remedy::Path(source) => {
                format!("have the probe ask the path that the {source} probe does")
            }
        };
        let cost = match fix.remedy {
            Remedy::Path(_) => " The cost: both probes then fail together.".to_owned(),
            Remedy::Startup { .. } if fix.cost > Time::ZERO => format!(
                " The cost: a start that hangs is noticed {} later.",
                fix.cost
            ),
            _ if fix.cost > Time::ZERO => {
                format!(" The cost: a hang is noticed {} later.", fix.cost)
            }
            _ => String::new(),
        };
        let (best, others) = self.problem.explained.fitting.split_first()?;
        let best = best.explanation;
        let named = |is_cured: bool| -> Vec<String> {
            let each = others
                .iter()
                .map(|other| other.explanation)
                .filter(|name| fix.also_cures.contains(name) == is_cured);
            each.map(|name| name.to_string()).collect()
        };
        let cured = in_prose(&[vec![best.to_string()], named(true)].concat(), "and");
        let left = Some(in_prose(&named(false), "or")).filter(|left| !left.is_empty());
        let others = left
            .map(|left| format!(", and not {left}"))
            .unwrap_or_default();
        let how = match self.target() {
            Target::Manifest => {
                " Its probes cannot be changed in place, so patch its manifest and make it anew."
            }
            Target::Object | Target::None => "",
        };
        Some(format!(
            "If it is {best}, {change}. In simulation that cures {cured}{others}.{cost}{how}"
        ))
    }

    pub fn patch(self) -> Option<Patch> {
        let (fix, id, name) = (
            self.problem.explained.fix.as_ref()?,
            self.problem.workload.as_ref()?,
            self.problem.container()?,
        );
        let at = container_path(&id.kind, fix.before.role, self.place()?);
        let mut operations = vec![test_name(&at, name)];
        operations.extend(changes(fix, &at)?);
        let call = match self.target() {
            Target::Object => self.in_namespace(&format!("patch {id}")),
            Target::Manifest => "kubectl patch --local -f MANIFEST -o yaml".to_owned(),
            Target::None => return None,
        };
        Some(Patch {
            command: format!("{call} --type=json -p '{}'", json!(operations)),
            operations,
        })
    }

    /// The container's place in its list in the workload's template.
    fn place(self) -> Option<usize> {
        let own = self.case.container();
        let is_injected = |it: &ContainerEvidence| INJECTED.contains(&it.spec.name.as_str());
        let is_listed_with = |other: &&ContainerEvidence| {
            (other.spec.role == Role::Regular) == (own.spec.role == Role::Regular)
                && !is_injected(other)
        };
        own.place.or((!is_injected(own)).then(|| {
            self.case.pod.containers[..self.case.index]
                .iter()
                .filter(is_listed_with)
                .count()
        }))
    }

    /// A StatefulSet replaces no pod while one is unready.
    pub fn after_patch(self) -> Option<(String, String)> {
        let text = "A StatefulSet waits for a pod to be ready before it replaces it. If this one never is, delete it after the patch.";
        self.case.pod.is_owned_by("statefulset").then(|| {
            (
                text.to_owned(),
                self.in_namespace(&format!("delete pod {}", self.pod_name())),
            )
        })
    }
}

/// A path is copied within the manifest, since the input may have it cut, masked or rewritten.
fn changes(fix: &Fix, at: &str) -> Option<Vec<Value>> {
    let mut operations = Vec::new();
    for (kind, after) in fix.after.probes() {
        let path = format!("{at}/{kind}Probe");
        let mut before = fix.before.probe(kind);
        if kind == ProbeKind::Startup && matches!(fix.remedy, Remedy::Startup { copies: true, .. })
        {
            operations.push(copy(format!("{at}/livenessProbe"), path.clone()));
            before = fix.before.probe(ProbeKind::Liveness);
        }
        if let Remedy::Path(source) = fix.remedy
            && before?.handler != after.handler
        {
            operations.push(copy(
                format!("{at}/{source}Probe/httpGet/path"),
                format!("{path}/httpGet/path"),
            ));
        }
        operations.extend(change_probe(&path, before?, after));
    }
    Some(operations)
}
