//! A pod's phase, from its containers' statuses (kubelet_pods.go `getPhase`).

use super::generate::has_regular_started;
use super::restart::should_be_restarted;
use super::status::Status;
use crate::spec::{PodSpec, Role, Traits};
use crate::trace::Phase;

/// Whether the kubelet will start anything in the pod again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PodLife {
    Live,
    /// Every container and the sandbox have been stopped for good (`podIsTerminal`).
    Stopped,
}

/// `statuses` are in the order of the spec's containers.
pub fn get_phase(spec: &PodSpec, statuses: &[Status], life: PodLife, traits: Traits) -> Phase {
    let mut has_unstarted = false;
    let mut has_running = false;
    let mut has_restarting = false;
    let mut has_failed = false;
    for (container, status) in spec.containers.iter().zip(statuses) {
        let code = status.ending().map(|ending| ending.code);
        let failed = code.is_some_and(|code| code != 0);
        let restarts = code.is_some_and(|code| should_be_restarted(spec, container, code, traits));
        has_running |= status.is_running();
        match container.role {
            Role::Init if failed && !restarts => return Phase::Failed,
            Role::Init => has_unstarted |= status.is_running(),
            // How a sidecar ends decides nothing.
            Role::Sidecar => {
                let is_starting =
                    status.is_running() && !(status.started && traits.phase_sees_sidecar_started);
                has_unstarted |= is_starting && !has_regular_started(spec, statuses);
            }
            Role::Regular => {
                has_unstarted |= !status.has_ever_run();
                has_restarting |=
                    (restarts || status.is_waiting() && code.is_none()) && life == PodLife::Live;
                has_failed |= failed;
            }
        }
    }
    if has_unstarted {
        Phase::Pending
    } else if has_running || has_restarting {
        Phase::Running
    } else if has_failed {
        Phase::Failed
    } else {
        Phase::Succeeded
    }
}

#[cfg(test)]
mod tests {
    use super::PodLife::{Live, Stopped};
    use super::*;
    use crate::kubelet::testing::{exited, pod, running, waiting};
    use crate::spec::RestartPolicy::{Always, Never, OnFailure};
    use crate::spec::Role::{Init, Regular, Sidecar};
    use crate::spec::Version;

    #[test]
    fn the_phase_follows_from_the_containers_and_the_policy() {
        let cases = [
            (Always, vec![(Regular, waiting())], Live, Phase::Pending),
            (
                Always,
                vec![(Regular, running()), (Regular, waiting())],
                Live,
                Phase::Pending,
            ),
            (Always, vec![(Regular, running())], Live, Phase::Running),
            (Always, vec![(Regular, exited(0))], Live, Phase::Running),
            (
                Always,
                vec![(Regular, exited(0))],
                Stopped,
                Phase::Succeeded,
            ),
            (Always, vec![(Regular, exited(137))], Stopped, Phase::Failed),
            (OnFailure, vec![(Regular, exited(1))], Live, Phase::Running),
            (
                OnFailure,
                vec![(Regular, exited(0))],
                Live,
                Phase::Succeeded,
            ),
            (
                Never,
                vec![(Regular, exited(1)), (Regular, running())],
                Live,
                Phase::Running,
            ),
            (
                Never,
                vec![(Regular, exited(1)), (Regular, exited(0))],
                Live,
                Phase::Failed,
            ),
            (
                Never,
                vec![(Init, exited(1)), (Regular, waiting())],
                Live,
                Phase::Failed,
            ),
            (
                Always,
                vec![(Init, exited(1)), (Regular, waiting())],
                Live,
                Phase::Pending,
            ),
            (
                Never,
                vec![(Sidecar, running()), (Regular, exited(0))],
                Live,
                Phase::Running,
            ),
            (
                Never,
                vec![(Sidecar, exited(137)), (Regular, exited(0))],
                Live,
                Phase::Succeeded,
            ),
        ];
        for (row, (policy, containers, life, expected)) in cases.into_iter().enumerate() {
            let (roles, statuses): (Vec<_>, Vec<_>) = containers.into_iter().unzip();
            let phase = get_phase(
                &pod(policy, &roles),
                &statuses,
                life,
                Version::default().traits(),
            );
            assert_eq!(phase, expected, "row {row}");
        }
    }
}
