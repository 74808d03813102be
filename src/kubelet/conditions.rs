//! A pod's conditions, in the order in which the API has them (status/generate.go).

use super::api::{ApiPod, Disruption};
use super::status::StatusManager;
use crate::spec::ConditionType::{
    ContainersReady, DisruptionTarget, Initialized, PodReadyToStartContainers, PodScheduled, Ready,
};
use crate::spec::{Condition, ConditionType, PodSpec, Reason, Role};
use crate::trace::{Conditions, Phase};

pub fn conditions(spec: &PodSpec, api: &ApiPod, status: &StatusManager) -> Conditions {
    let mut conditions = Vec::with_capacity(5);
    for (name, gate) in spec.readiness_gates.iter().zip(&api.gates) {
        if let Some(is_open) = *gate {
            conditions.push(Condition::new(name.as_str().into(), is_open, None));
        }
    }
    if status.pod.exists {
        conditions.push(Condition::new(
            PodReadyToStartContainers,
            status.pod.has_sandbox,
            None,
        ));
        conditions.push(initialized(status));
        conditions.push(ready(spec, api, status));
        conditions.push(true_unless(ContainersReady, why_unready(spec, status)));
    }
    if api.node.is_some() {
        conditions.push(Condition::new(PodScheduled, true, None));
    } else if api.unschedulable {
        conditions.push(Condition::new(PodScheduled, false, Reason::Unschedulable));
    } else if spec.scheduling_gated {
        conditions.push(Condition::new(PodScheduled, false, Reason::SchedulingGated));
    }
    if status.pod.exists && spec.can_restart_all() {
        let is_restarting = status.pod.is_restarting_all;
        let reason = is_restarting.then_some(Reason::RestartAllContainersStarted);
        conditions.push(Condition::new(
            ConditionType::AllContainersRestarting,
            is_restarting,
            reason,
        ));
    }
    if let Some(disruption) = api.disruption {
        let reason = match disruption {
            Disruption::TaintManager => Reason::DeletionByTaintManager,
            Disruption::EvictionApi => Reason::EvictionByEvictionAPI,
        };
        conditions.push(Condition::new(DisruptionTarget, true, reason));
    }
    conditions.into()
}

/// Whether the pod is there, and its Ready condition is True.
pub fn is_ready(spec: &PodSpec, api: &ApiPod, status: &StatusManager) -> bool {
    status.pod.exists && !api.gone && ready(spec, api, status).is_true()
}

/// `GeneratePodReadyCondition`, unless the node controller has overruled it.
#[inline]
fn ready(spec: &PodSpec, api: &ApiPod, status: &StatusManager) -> Condition {
    if api.node_lost {
        return Condition::new(Ready, false, None);
    }
    let closed_gate = (!status.pod.gates_open).then_some(Reason::ReadinessGatesNotReady);
    true_unless(Ready, why_unready(spec, status).or(closed_gate))
}

fn true_unless(kind: ConditionType, objection: Option<Reason>) -> Condition {
    Condition::new(kind, objection.is_none(), objection)
}

fn initialized(status: &StatusManager) -> Condition {
    if status.pod.phase == Phase::Succeeded {
        Condition::new(Initialized, true, Reason::PodCompleted)
    } else if status.pod.initialized {
        Condition::new(Initialized, true, None)
    } else {
        Condition::new(Initialized, false, Reason::ContainersNotInitialized)
    }
}

/// `GenerateContainersReadyCondition`. Sidecars count, and other init containers do not.
fn why_unready(spec: &PodSpec, status: &StatusManager) -> Option<Reason> {
    let mut containers = spec.containers.iter().zip(status.containers());
    let all_ready = containers.all(|(spec, status)| spec.role == Role::Init || status.ready);
    match status.pod.phase {
        Phase::Succeeded => Some(Reason::PodCompleted),
        Phase::Failed => Some(Reason::PodFailed),
        _ if all_ready => None,
        _ => Some(Reason::ContainersNotReady),
    }
}
