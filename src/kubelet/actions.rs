//! What a sync decides to kill and to start (kuberuntime_manager.go `computePodActions`).

use super::ContainerId;
use super::image::is_same_image;
use super::restart::{restart_policy, should_be_restarted};
use super::runtime::Sandbox;
use super::view::{ContainerView, PodView};
use crate::kernel::{Id, Time};
use crate::spec::{PodSpec, ProbeKind, RestartPolicy, Role, Traits};
use crate::trace::{Cause, ProbeResult};
use smallvec::{SmallVec, smallvec};

/// What one sync is to do. It does all the kills first, one after another.
#[derive(Debug, PartialEq)]
pub enum PodActions {
    /// No regular container is left to run.
    KillPod,
    /// Kills these, and removes every container. The next sync begins as in a new pod.
    RestartAll { to_kill: ContainersToKill },
    /// Replaces a sandbox that was stopped, and removes the init containers so that they run again.
    NewSandbox { to_start: Starts },
    Sync {
        to_kill: ContainersToKill,
        to_start: Starts,
    },
}

impl PodActions {
    pub fn is_empty(&self) -> bool {
        matches!(self, PodActions::Sync { to_kill, to_start } if to_kill.is_empty() && to_start.is_empty())
    }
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
    /// The runtime has no earlier run of it.
    pub is_absent: bool,
}

/// Most syncs start one container or none, and need no allocation for that.
pub type Starts = SmallVec<[ToStart; 1]>;
/// Most syncs kill one container or none, too.
pub type ContainersToKill = SmallVec<[ToKill; 1]>;

impl ToStart {
    fn of(container: ContainerView<'_>) -> ToStart {
        ToStart {
            container: container.id,
            last_exit: container.observed.last_exit(),
            is_absent: container.observed.latest.is_none(),
        }
    }
}

/// The lists of a sync, while they are being made.
struct Plan<'a> {
    pod: PodView<'a>,
    traits: Traits,
    failure_has_arrived: &'a dyn Fn(ContainerId) -> bool,
    to_kill: ContainersToKill,
    to_start: Starts,
}

/// `failure_has_arrived` says whether the sync loop has yet heard of a container's reason to be
/// killed.
pub fn compute_pod_actions(
    pod: PodView<'_>,
    traits: Traits,
    failure_has_arrived: impl Fn(ContainerId) -> bool,
) -> PodActions {
    if pod.restarts_all() {
        return restart_all(pod);
    }
    if pod.sandbox == Sandbox::Stopped {
        return replace_sandbox(pod, traits);
    }
    let mut plan = Plan {
        pod,
        traits,
        failure_has_arrived: &failure_has_arrived,
        to_kill: ContainersToKill::new(),
        to_start: Starts::new(),
    };
    if plan.add_init_containers() == Initialization::Done {
        let mut has_live_regular = false;
        for container in pod.regulars() {
            has_live_regular |= plan.add(container) == Fate::Lives;
        }
        // Sidecars keep no pod alive. Even a probe's victim is then stopped with the pod.
        if !has_live_regular {
            return PodActions::KillPod;
        }
    }
    PodActions::Sync {
        to_kill: plan.to_kill,
        to_start: plan.to_start,
    }
}

/// `getContainersToReset`: regular containers go before init containers.
fn restart_all(pod: PodView<'_>) -> PodActions {
    let all = pod.regulars().chain(pod.inits());
    let running = all.filter(|container| container.observed.seems_running());
    let to_kill = running.map(|container| ToKill {
        container: container.id,
        cause: Cause::RestartAllContainers,
        restart: false,
    });
    PodActions::RestartAll {
        to_kill: to_kill.collect(),
    }
}

/// A pod is still live with its sandbox stopped after a reboot; or when a probe's kill has stopped
/// both, and a rule then restarts the container. Only the pod's own policy is asked here, so under
/// Never it is stuck.
fn replace_sandbox(pod: PodView<'_>, traits: Traits) -> PodActions {
    let has_containers = pod
        .containers()
        .any(|container| container.observed.latest.is_some());
    if pod.spec.restart_policy == RestartPolicy::Never && has_containers {
        return PodActions::Sync {
            to_kill: ContainersToKill::new(),
            to_start: Starts::new(),
        };
    }
    let is_done = |container: &ContainerView<'_>| {
        restart_policy(pod.spec, container.spec, traits) == RestartPolicy::OnFailure
            && container.exit_code() == Some(0)
    };
    let to_start = match pod.inits().next() {
        Some(first) => smallvec![ToStart {
            container: first.id,
            last_exit: first.observed.last_exit(),
            is_absent: true,
        }],
        None => pod
            .regulars()
            .filter(|container| !is_done(container))
            .map(ToStart::of)
            .collect(),
    };
    PodActions::NewSandbox { to_start }
}

#[derive(PartialEq)]
enum Initialization {
    UnderWay,
    Done,
}

/// Whether a container will be running after the sync, back-off allowing.
#[derive(PartialEq)]
enum Fate {
    Lives,
    Ends,
}

impl Plan<'_> {
    /// `computeInitContainerActions`. Only a *running* regular container proves that the pod is
    /// initialized. With none, the last init container that the runtime has decides. So while the
    /// last sidecar is down or starting, no regular container is restarted.
    fn add_init_containers(&mut self) -> Initialization {
        let pod = self.pod;
        let count = pod.spec.init_count();
        if count == 0 {
            return Initialization::Done;
        }
        let mut regulars = pod.regulars();
        let latest = pod.inits().rfind(|init| init.observed.latest.is_some());
        // The place of the init container whose turn it is.
        let turn = match latest {
            _ if regulars.any(|regular| regular.observed.seems_running()) => count,
            Some(latest) => latest.id.index() + usize::from(lets_next_start(latest)),
            None => 0,
        };
        for init in pod.inits().take(turn + 1) {
            if init.spec.role == Role::Sidecar || init.id.index() == turn {
                self.add(init);
            }
        }
        if turn == count {
            Initialization::Done
        } else {
            Initialization::UnderWay
        }
    }

    fn add(&mut self, container: ContainerView<'_>) -> Fate {
        let spec = self.pod.spec;
        let starts;
        let keeps_running;
        if let Some(cause) = reason_to_kill(spec, container, self.traits)
            && (self.failure_has_arrived)(container.id)
        {
            starts = restarts_after_kill(spec, container, cause, self.traits);
            keeps_running = false;
            self.to_kill.push(ToKill {
                container: container.id,
                cause,
                restart: starts,
            });
        } else {
            starts = needs_start(spec, container, self.traits);
            keeps_running = container.observed.seems_running();
        }
        if starts {
            self.to_start.push(ToStart::of(container));
        }
        if starts || keeps_running {
            Fate::Lives
        } else {
            Fate::Ends
        }
    }
}

/// A sidecar's startup probe must have passed for this very run, whatever its status says.
fn lets_next_start(init: ContainerView<'_>) -> bool {
    if init.spec.role == Role::Sidecar {
        init.observed.seems_running() && init.passes(ProbeKind::Startup)
    } else {
        init.exit_code() == Some(0)
    }
}

/// Why a container that seems to be running must be killed, if it must.
pub fn reason_to_kill(
    pod: &PodSpec,
    container: ContainerView<'_>,
    traits: Traits,
) -> Option<Cause> {
    let latest = container.observed.latest.as_ref()?;
    if latest.exit.is_some() || container.spec.role == Role::Init {
        return None;
    }
    let grace = pod.termination_grace_period_seconds;
    // Until a sidecar has passed its startup probe, nothing else is looked at.
    let is_sidecar = container.spec.role == Role::Sidecar;
    let is_starting_sidecar = is_sidecar && !container.passes(ProbeKind::Startup);
    let takes_new_image =
        !is_sidecar || traits.sidecar_restarts_for_new_image && !is_starting_sidecar;
    if takes_new_image && !is_same_image(&latest.image, &container.image.name) {
        return Some(Cause::ImageChanged { grace });
    }
    for kind in [ProbeKind::Liveness, ProbeKind::Startup] {
        if (kind == ProbeKind::Startup || !is_starting_sidecar)
            && let Some(probe) = container.spec.probe(kind)
            && let Some(cached) = container.results.get(kind, Some(latest.run))
            && cached.result == ProbeResult::Failure
        {
            let grace = probe.termination_grace_period_seconds.unwrap_or(grace);
            let mut cause = cached.failure(kind, probe, Some(grace));
            if let Cause::ProbeFailed { before_startup, .. } = &mut cause {
                *before_startup =
                    kind == ProbeKind::Liveness && !container.passes(ProbeKind::Startup);
            }
            return Some(cause);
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
    use Given::{Exited, New, OldImage, Running, Unhealthy};

    #[derive(Clone, Copy, PartialEq)]
    enum Given {
        New,
        Running,
        Unhealthy,
        OldImage,
        Exited(i32),
    }

    fn actions(policy: RestartPolicy, containers: &[(Role, Given)]) -> String {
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
            sandbox: Sandbox::Ready,
        };
        match compute_pod_actions(view, Version::default().traits(), |_| true) {
            PodActions::KillPod => "kill the pod".to_owned(),
            other @ (PodActions::RestartAll { .. } | PodActions::NewSandbox { .. }) => {
                panic!("{other:?}")
            }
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
                Always,
                &[(Sidecar, Exited(1)), (Regular, Exited(1))],
                "start 0",
            ),
            (
                Always,
                &[
                    (Sidecar, Exited(1)),
                    (Init, Exited(0)),
                    (Regular, Exited(1)),
                ],
                "start 0, start 2",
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
