//! The updates that an API server refuses (`ValidatePodUpdate` and its like).

use crate::cluster::store::workloads::WorkloadEntry;
use crate::kernel::Fingerprint;
use crate::kubelet::Template;
use crate::spec::{Controller, PodSpec, Service, Workload};
use crate::trace::FORBIDDEN_POD_UPDATE;

/// The API server's no.
#[derive(Clone)]
pub struct Refusal {
    /// A word such as `Forbidden` or `NotFound`.
    pub reason: &'static str,
    pub message: String,
}

impl Refusal {
    pub fn not_found(kind: &str, name: &str) -> Refusal {
        Refusal {
            reason: "NotFound",
            message: format!("{kind}s \"{name}\" not found"),
        }
    }

    /// What kubectl itself will not do.
    pub fn of_kubectl(message: String) -> Refusal {
        Refusal {
            reason: "BadRequest",
            message,
        }
    }

    fn invalid(kind: &str, name: &str, problem: &str) -> Refusal {
        Refusal {
            reason: "Invalid",
            message: format!("The {kind} \"{name}\" is invalid: {problem}"),
        }
    }
}

const FORBIDDEN_STATEFUL_SET_UPDATE: &str = "spec: Forbidden: updates to statefulset spec for fields other than \
    'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', \
    'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden";

/// Whether a workload that exists may become `spec`, with this template.
pub fn validate_update(
    old: &WorkloadEntry,
    spec: &Workload,
    new: &Template,
) -> Result<(), Refusal> {
    let id = &old.spec.id;
    let invalid = |problem: &str| Err(Refusal::invalid(&id.api_kind(), &id.name, problem));
    let mut changed = changed_immutable_field(&old.spec, spec);
    match (old.spec.controller, spec.controller) {
        (Controller::Pod { is_static: false }, _) => {
            return validate_pod_update(&id.name, old.template().pod(), new.pod());
        }
        (Controller::StatefulSet { .. }, _) if changed.is_some() => {
            return invalid(FORBIDDEN_STATEFUL_SET_UPDATE);
        }
        (Controller::Job(before), Controller::Job(after)) if id.kind == "job" => {
            // An Indexed Job may be resized, if its parallelism is kept equal.
            let is_elastic = after.is_indexed && after.completions == Some(after.parallelism);
            if !old.template().is_like(new) {
                changed = Some("template");
            } else if before.is_indexed != after.is_indexed {
                changed = Some("completionMode");
            } else if before.completions != after.completions && !is_elastic {
                changed = Some("completions");
            }
        }
        _ => {}
    }
    match changed {
        Some(key) => invalid(&format!("spec.{key}: Invalid value: field is immutable")),
        None => Ok(()),
    }
}

/// The first field of its spec that may not change and has, a Job's template and size aside.
pub fn changed_immutable_field(old: &Workload, new: &Workload) -> Option<&'static str> {
    match (old.controller, new.controller) {
        (
            Controller::StatefulSet { parallel: was, .. },
            Controller::StatefulSet { parallel, .. },
        ) if was != parallel => {
            return Some("podManagementPolicy");
        }
        // It is the one kind whose selector may change.
        _ if old.id.kind == "replicationcontroller" => return None,
        _ => {}
    }
    let differs = |(key, value): &&(&str, Fingerprint)| {
        let mut fields = new.immutable.iter();
        fields.any(|(other, new_value)| other == key && new_value != value)
    };
    old.immutable.iter().find(differs).map(|&(key, _)| key)
}

/// Whether a Service that exists may become `new`. Its address is there for good.
pub fn validate_service_update(old: &Service, new: &Service) -> Result<(), Refusal> {
    if old.headless == new.headless || old.is_external_name || new.is_external_name {
        return Ok(());
    }
    let problem = "spec.clusterIPs[0]: Invalid value: may not change once set";
    Err(Refusal::invalid("Service", &old.id.name, problem))
}

fn validate_pod_update(name: &str, old: &PodSpec, new: &PodSpec) -> Result<(), Refusal> {
    if !old.can_become(new) {
        return Err(Refusal {
            reason: "Forbidden",
            ..Refusal::invalid("Pod", name, FORBIDDEN_POD_UPDATE)
        });
    }
    if new.scheduling_gated && !old.scheduling_gated {
        let problem = "spec.schedulingGates: Forbidden: only deletion is allowed, but found new scheduling gate";
        return Err(Refusal::invalid("Pod", name, problem));
    }
    if !old
        .tolerations
        .iter()
        .all(|kept| new.tolerations.contains(kept))
    {
        let problem = "spec.tolerations: Forbidden: existing toleration can not be modified except its tolerationSeconds";
        return Err(Refusal::invalid("Pod", name, problem));
    }
    let problem = match (old.active_deadline_seconds, new.active_deadline_seconds) {
        (Some(_), None) => "null: must not update from a positive integer to nil value".to_owned(),
        (Some(old), Some(new)) if new > old => format!(
            "{}: must be less than or equal to previous value",
            new.whole_secs()
        ),
        _ => return Ok(()),
    };
    let problem = format!("spec.activeDeadlineSeconds: Invalid value: {problem}");
    Err(Refusal::invalid("Pod", name, &problem))
}
