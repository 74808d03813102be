//! What the restart policy says of one container.

use crate::spec::{Container, PodSpec, RestartPolicy, Role, Traits};

/// The container's own policy where the version honours it, or else the pod's.
pub fn restart_policy(pod: &PodSpec, container: &Container, traits: Traits) -> RestartPolicy {
    match container.restart_policy {
        Some(own) if traits.container_restart_rules => own,
        _ => pod.restart_policy,
    }
}

/// `ShouldContainerBeRestarted`, for an exit with `code`. Before restart rules it did not know
/// that a sidecar always restarts.
pub fn should_be_restarted(
    pod: &PodSpec,
    container: &Container,
    code: i32,
    traits: Traits,
) -> bool {
    if container.rule_for(code).is_some() {
        return true;
    }
    match restart_policy(pod, container, traits) {
        RestartPolicy::Always => true,
        RestartPolicy::OnFailure => code != 0,
        RestartPolicy::Never => false,
    }
}

/// Whether a probe worker that finds its container ended with `code` quits (the end of `doProbe`).
pub fn ends_probe_workers(pod: &PodSpec, container: &Container, code: i32, traits: Traits) -> bool {
    if traits.container_restart_rules {
        return !should_be_restarted(pod, container, code, traits);
    }
    let is_spared = container.role == Role::Sidecar && traits.sidecar_keeps_probe_workers;
    pod.restart_policy == RestartPolicy::Never && !is_spared
}
