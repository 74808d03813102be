//! What a sync decides to kill and to start (kuberuntime_manager.go `computePodActions`).

use super::ContainerId;
use super::restart::{restart_policy, should_be_restarted};
use super::view::{ContainerView, PodView};
use crate::kernel::{Id, Time};
use crate::spec::{PodSpec, ProbeKind, RestartPolicy, Role, Traits};
use crate::trace::{Cause, ProbeResult};

/// What one sync is to do. It does all the kills first, one after another.
#[derive(Debug, PartialEq)]
pub enum PodActions {
    /// No regular container is left to run.
    KillPod,
    Sync {
        to_kill: Vec<ToKill>,
        to_start: Vec<ToStart>,
    },
}

/// A running container that a sync is to kill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ToKill {
    pub container: ContainerId,
    pub cause: Cause,
    /// The same sync is to start it again.
    pub restart: bool,
}

/// A container that a sync is to start, if the back-off lets it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ToStart {
    pub container: ContainerId,
    /// What the back-off counts from. It is fixed here, before the sync's kills, so for a container
    /// that is to be killed it is the exit of the run before.
    pub last_exit: Option<Time>,
}

/// `failure_has_arrived` says whether the sync loop has yet heard of a container's reason to be killed.
pub fn compute_pod_actions(
    pod: PodView<'_>,
    traits: Traits,
    failure_has_arrived: impl Fn(ContainerId) -> bool,
) -> PodActions {
    let mut to_kill = Vec::new();
    let mut to_start = Vec::new();
    let mut has_live_regular = false;
    let reached = reached(pod);
    for container in pod.containers().take(reached) {
        let id = container.id;
        let starts;
        let keeps_running;
        if let Some(cause) = reason_to_kill(pod.spec, container)
            && failure_has_arrived(id)
        {
            starts = restarts_after_kill(pod.spec, container, cause, traits);
            keeps_running = false;
            to_kill.push(ToKill {
                container: id,
                cause,
                restart: starts,
            });
        } else {
            starts = needs_start(pod.spec, container, traits);
            keeps_running = container.observed.seems_running();
        }
        if starts {
            to_start.push(ToStart {
                container: id,
                last_exit: container.observed.last_exit(),
            });
        }
        has_live_regular |= container.spec.role == Role::Regular && (starts || keeps_running);
    }
    // Sidecars keep no pod alive. Even a probe's victim is then stopped with the pod.
    if reached > pod.spec.init_count() && !has_live_regular {
        return PodActions::KillPod;
    }
    PodActions::Sync { to_kill, to_start }
}

/// How many containers have had their turn or have it now: one more init container each sync, then
/// all the regular ones together (`computeInitContainerActions`).
fn reached(pod: PodView<'_>) -> usize {
    let last_started = pod
        .containers()
        .rfind(|container| container.observed.latest.is_some());
    let next = last_started.map_or(0, |last| {
        let lets_next_start = match last.spec.role {
            Role::Init => last.exit_code() == Some(0),
            Role::Sidecar => last.has_started(),
            Role::Regular => true,
        };
        last.id.index() + usize::from(lets_next_start)
    });
    if next < pod.spec.init_count() {
        next + 1
    } else {
        pod.spec.containers.len()
    }
}

/// Why a container that seems to be running must be killed, if it must.
pub fn reason_to_kill(pod: &PodSpec, container: ContainerView<'_>) -> Option<Cause> {
    let latest = container.observed.latest.as_ref()?;
    if latest.exit.is_some() || container.spec.role == Role::Init {
        return None;
    }
    let grace = pod.termination_grace_period_seconds;
    if latest.image != container.image.name {
        return Some(Cause::ImageChanged { grace });
    }
    for kind in [ProbeKind::Liveness, ProbeKind::Startup] {
        if let Some(probe) = container.spec.probe(kind)
            && let Some(cached) = container.results.get(kind, Some(latest.run))
            && cached.result == ProbeResult::Failure
        {
            let grace = probe.termination_grace_period_seconds.unwrap_or(grace);
            return Some(cached.failure(kind, probe, Some(grace)));
        }
    }
    None
}

/// The exit code plays no part: the restart is decided before the process has one.
fn restarts_after_kill(
    pod: &PodSpec,
    container: ContainerView<'_>,
    cause: Cause,
    traits: Traits,
) -> bool {
    matches!(cause, Cause::ImageChanged { .. })
        || container.spec.role == Role::Sidecar
        || restart_policy(pod, container.spec, traits) != RestartPolicy::Never
}

/// Whether a container that is not to be killed is to be started.
fn needs_start(pod: &PodSpec, container: ContainerView<'_>, traits: Traits) -> bool {
    let Some(code) = container.exit_code() else {
        return container.observed.latest.is_none();
    };
    match container.spec.role {
        Role::Sidecar => true,
        Role::Init if code == 0 => false,
        Role::Init | Role::Regular => should_be_restarted(pod, container.spec, code, traits),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kubelet::pleg::{Observed, ObservedRun};
    use crate::kubelet::prober::{Cached, Results};
    use crate::kubelet::template::Image;
    use crate::kubelet::testing::{exit, pod, probe};
    use crate::spec::RestartPolicy::{Always, Never, OnFailure};
    use crate::spec::Role::{Init, Regular, Sidecar};
    use crate::spec::Version;
    use Seen::{Exited, New, OldImage, Running, Unhealthy};

    #[derive(Clone, Copy, PartialEq)]
    enum Seen {
        New,
        Running,
        Unhealthy,
        OldImage,
        Exited(i32),
    }

    fn actions(policy: RestartPolicy, containers: &[(Role, Seen)]) -> String {
        let roles: Vec<Role> = containers.iter().map(|(role, _)| *role).collect();
        let mut spec = pod(policy, &roles);
        let images = vec![
            Image {
                name: "new".into(),
                is_changed: false
            };
            roles.len()
        ];
        let mut snapshot = vec![Observed::default(); roles.len()];
        let mut results = vec![Results::default(); roles.len()];
        for (index, &(_, seen)) in containers.iter().enumerate() {
            snapshot[index].latest = (seen != New).then(|| ObservedRun {
                run: 0,
                image: if seen == OldImage { "old" } else { "new" }.into(),
                started: Time::ZERO,
                exit: if let Exited(code) = seen {
                    Some(exit(code))
                } else {
                    None
                },
            });
            if seen == Unhealthy {
                spec.containers[index].liveness_probe = Some(probe());
                let failed = Cached {
                    run: 0,
                    result: ProbeResult::Failure,
                    first_check: Time::ZERO,
                };
                results[index].set(ProbeKind::Liveness, failed);
            }
        }
        let view = PodView {
            spec: &spec,
            images: &images,
            snapshot: &snapshot,
            results: &results,
        };
        match compute_pod_actions(view, Version::default().traits(), |_| true) {
            PodActions::KillPod => "kill the pod".to_owned(),
            PodActions::Sync { to_kill, to_start } => {
                let kills = to_kill
                    .iter()
                    .map(|kill| format!("kill {}", kill.container.index()));
                let starts = to_start
                    .iter()
                    .map(|start| format!("start {}", start.container.index()));
                kills.chain(starts).collect::<Vec<_>>().join(", ")
            }
        }
    }

    #[test]
    fn a_sync_kills_and_starts_by_what_it_knows() {
        let cases = [
            (
                Always,
                &[(Regular, New), (Regular, New)][..],
                "start 0, start 1",
            ),
            (Always, &[(Regular, Running)], ""),
            (Always, &[(Regular, Exited(0))], "start 0"),
            (OnFailure, &[(Regular, Exited(0))], "kill the pod"),
            (OnFailure, &[(Regular, Unhealthy)], "kill 0, start 0"),
            (Never, &[(Regular, Unhealthy)], "kill the pod"),
            (Never, &[(Regular, Unhealthy), (Regular, Running)], "kill 0"),
            (Never, &[(Regular, OldImage)], "kill 0, start 0"),
            (Always, &[(Init, New), (Regular, New)], "start 0"),
            (Always, &[(Init, OldImage), (Regular, New)], ""),
            (Always, &[(Init, Exited(1)), (Regular, New)], "start 0"),
            (
                Always,
                &[(Init, Exited(0)), (Init, New), (Regular, New)],
                "start 1",
            ),
            (Never, &[(Sidecar, Running), (Regular, New)], "start 1"),
            (
                Never,
                &[(Sidecar, Exited(0)), (Regular, Running)],
                "start 0",
            ),
            (
                Never,
                &[(Sidecar, Running), (Regular, Exited(0))],
                "kill the pod",
            ),
        ];
        for (row, (policy, containers, expected)) in cases.into_iter().enumerate() {
            assert_eq!(actions(policy, containers), expected, "row {row}");
        }
    }
}
