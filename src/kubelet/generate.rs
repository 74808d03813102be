//! How a sync computes the status from what it knows (kubelet_pods.go `generateAPIPodStatus`).

use super::Lags;
use super::restart::should_be_restarted;
use super::status::{Last, State, Status};
use super::view::{ContainerView, PodView};
use crate::spec::{Container, PodSpec, ProbeKind, Role, Traits};
use crate::trace::{Cause, Waiting};

/// What earlier syncs have left of one container.
pub struct Earlier<'a> {
    pub status: &'a Status,
    /// Why the last of them did not start it.
    pub start_error: Option<Waiting>,
    /// The last of them removed every container.
    pub restarted_all: bool,
}

/// `convertToAPIContainerStatuses`. It shows why an *earlier* sync did not start the container.
///
/// That is why `CrashLoopBackOff` shows late. The sync that first sees a process's own exit
/// publishes `Error` or `Completed`, and only then asks the back-off, whose refusal goes into the
/// reason cache. The next sync reads it here. A refusal wakes nothing, so that sync is as a rule the
/// timed retry (`requeue_after`), 10 to 15 s later, or from 1.35 up to 90 s.
///
/// After a liveness kill it shows sooner. The sync that kills is the one that is refused, and the
/// relist that finds the exit asks for the next.
pub fn container_status(
    pod: PodView<'_>,
    container: ContainerView<'_>,
    earlier: Earlier<'_>,
    lags: &Lags,
    traits: Traits,
) -> Status {
    let observed = container.observed;
    let before = earlier.status;
    let Some(latest) = &observed.latest else {
        return absent_status(pod.spec, earlier);
    };
    let mut state = match latest.exit {
        Some(terminated) => State::Terminated(terminated),
        None => State::Running {
            started: lags.timestamp(latest.started),
        },
    };
    let mut last = observed.previous.map(Last::Exit);
    if traits.restart_all_containers_on_container_exits {
        last = last.or(before.last);
    }

    // An exit of 0 counts as the end of any init container here, even of a sidecar that will restart.
    let is_done = container.exit_code() == Some(0) && container.spec.role != Role::Regular;
    if let Some(reason) = earlier.start_error
        && let Some(exit) = latest.exit
        && !is_done
        && should_be_restarted(pod.spec, container.spec, exit.ending.code, traits)
    {
        state = State::Waiting(reason);
        last = Some(Last::Exit(exit));
    }

    let started = is_started(container, before, traits);
    let ready = match container.spec.role {
        Role::Init => is_done,
        Role::Sidecar | Role::Regular => started && container.seems_to_pass(ProbeKind::Readiness),
    };
    Status {
        run: Some(latest.run),
        restart_count: latest.run,
        state,
        last,
        started,
        ready,
    }
}

/// The status of a container that the runtime does not have: it has yet to start, or it has been removed.
fn absent_status(spec: &PodSpec, earlier: Earlier<'_>) -> Status {
    let before = *earlier.status;
    if earlier.restarted_all && !before.is_waiting() {
        return Status {
            restart_count: before.restart_count.saturating_add(1),
            state: State::Waiting(Waiting::RestartingAllContainers),
            last: Some(Last::Removed),
            ..Status::default()
        };
    }
    if let State::Terminated(_) = before.state {
        return before;
    }
    let usual = if spec.init_count() > 0 {
        Waiting::PodInitializing
    } else {
        Waiting::ContainerCreating
    };
    Status {
        restart_count: before.restart_count,
        state: State::Waiting(earlier.start_error.unwrap_or(usual)),
        last: before.last,
        ..Status::default()
    }
}

/// `isContainerStarted`. In 1.35 to 1.37 a running container takes `started` from the status `before`,
/// even if that was of another run, until its startup worker has seen it. An exit that was published
/// clears it. So only a run that replaces one that the same sync has killed escapes its startup probe.
fn is_started(container: ContainerView<'_>, before: &Status, traits: Traits) -> bool {
    let run = container.observed.run();
    let inherits = traits.replacement_inherits_started
        && before.started
        && container.results.get(ProbeKind::Startup, run).is_none();
    container.observed.seems_running() && (inherits || container.seems_to_pass(ProbeKind::Startup))
}

/// `HasAnyRegularContainerStarted`. One that waits to be restarted does not count.
pub fn has_regular_started(spec: &PodSpec, statuses: &[Status]) -> bool {
    let mut regulars = statuses[spec.init_count()..].iter();
    regulars.any(|status| !status.is_waiting())
}

/// generate.go `GeneratePodInitializedCondition`.
pub fn is_initialized(spec: &PodSpec, statuses: &[Status]) -> bool {
    let mut containers = spec.containers.iter().zip(statuses);
    has_regular_started(spec, statuses)
        || containers.all(|(container, status)| match container.role {
            Role::Init => status.ready,
            Role::Sidecar => status.started,
            Role::Regular => true,
        })
}

/// For the trace: why `ready` is as a sync has found it, should that be a change.
pub fn readiness_cause(container: &Container, status: &Status) -> Option<Cause> {
    if container.role == Role::Init {
        return None;
    }
    Some(if status.ready && container.startup_probe.is_some() {
        Cause::ProbePassed {
            probe: ProbeKind::Startup,
            successes: 1,
        }
    } else if status.ready {
        Cause::Running
    } else if status.is_running() {
        Cause::Replaced
    } else {
        Cause::Exited
    })
}
