//! The updates that an API server refuses (`ValidatePodUpdate` and its like).

use super::workloads::WorkloadEntry;
use crate::kubelet::Template;
use crate::spec::{Controller, PodSpec};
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

    fn invalid(kind: &str, name: &str, problem: &str) -> Refusal {
        Refusal {
            reason: "Invalid",
            message: format!("The {kind} \"{name}\" is invalid: {problem}"),
        }
    }
}

/// Whether a workload that exists may be given this template.
pub fn validate_update(old: &WorkloadEntry, new: &Template) -> Result<(), Refusal> {
    let id = &old.spec.id;
    match old.spec.controller {
        Controller::Pod { is_static: false } => {
            validate_pod_update(&id.name, old.template().pod(), new.pod())
        }
        Controller::Job(_) if id.kind == "job" && !old.template().is_like(new) => {
            let problem = "spec.template: Invalid value: field is immutable";
            Err(Refusal::invalid("Job", &id.name, problem))
        }
        _ => Ok(()),
    }
}

fn validate_pod_update(name: &str, old: &PodSpec, new: &PodSpec) -> Result<(), Refusal> {
    if !old.can_become(new) {
        return Err(Refusal {
            reason: "Forbidden",
            ..Refusal::invalid("Pod", name, FORBIDDEN_POD_UPDATE)
        });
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
