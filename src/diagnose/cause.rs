//! What Kubernetes did to a container, told from its states and its events together.

use std::sync::Arc;

use super::case::Case;
use super::ending::{ended_last_run, has_failed_enough, stopped_for_good, why_it_ended};
use crate::input::kubectl::{PodEvidence, Signal, State, state_signal};
use crate::kernel::Time;
use crate::spec::{ProbeKind, RestartPolicy, Role, Version, words};

/// What two times of one pod may differ by for the lags between them.
pub const SLACK: Time = Time::secs(3);
/// A pod that has been at one step for less than this is only on its way.
const PATIENCE: Time = Time::secs(60);
/// The same for the steps that may include a pull.
const PATIENCE_WITH_A_PULL: Time = Time::secs(300);
/// The same for an init container, and for a deletion past its grace period.
const LONGEST_USUAL_STEP: Time = Time::secs(900);
/// After this long the kubelet itself forgets that a container has failed.
pub const BACK_OFF_RESET: Time = Time::secs(600);

words!(
    /// What Kubernetes did. `docs/diagnose.md` describes each.
    #[non_exhaustive]
    Cause {
        LivenessKill = "liveness-kill", StartupKill = "startup-kill", NotReady = "not-ready",
        Oom = "oom", Crash = "crash", ExitsZero = "exits-zero",
        ImagePull = "image-pull", ConfigMissing = "config-missing", StartError = "start-error",
        PostStartFails = "post-start-fails", Unschedulable = "unschedulable",
        Evicted = "evicted", Unknown = "unknown",
    }
);

/// A cause, with what else is known without simulating.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub cause: Cause,
    pub probe: Option<ProbeKind>,
    pub is_recovered: bool,
    pub is_of_pod: bool,
}

impl Verdict {
    pub fn of(cause: Cause) -> Verdict {
        let probe = match cause {
            Cause::LivenessKill => Some(ProbeKind::Liveness),
            Cause::StartupKill => Some(ProbeKind::Startup),
            Cause::NotReady => Some(ProbeKind::Readiness),
            _ => None,
        };
        Verdict {
            cause,
            probe,
            is_recovered: false,
            is_of_pod: false,
        }
    }
}

/// Each container that is in trouble, or else the pod's own trouble. A healthy pod has none.
pub fn judge(pod: &Arc<PodEvidence>, version: Version) -> Vec<(Case, Verdict)> {
    let case = |index| Case {
        pod: pod.clone(),
        index,
        version,
    };
    let of_pod = |cause| {
        vec![(
            case(0),
            Verdict {
                is_of_pod: true,
                ..Verdict::of(cause)
            },
        )]
    };
    if let Some(cause) = of_whole_pod(&case(0)) {
        return of_pod(cause);
    }
    let cases = (0..pod.containers.len()).map(case);
    let verdicts: Vec<_> = cases
        .filter_map(|case| Some((case.clone(), of_container(&case)?)))
        .collect();
    if verdicts.is_empty() && is_stuck(&case(0)) {
        return of_pod(Cause::Unknown);
    }
    // A readiness gate or a lost node keeps it from the traffic.
    let are_all_ready = pod.containers.iter().all(|it| it.ready == Some(true));
    if verdicts.is_empty() && are_all_ready && pod.is_ready == Some(false) && !pod.is_deleting {
        return vec![(
            case(0),
            Verdict {
                is_of_pod: true,
                probe: None,
                ..Verdict::of(Cause::NotReady)
            },
        )];
    }
    verdicts
}

/// Whether the control plane has evicted it, and not its kubelet for lack of something.
pub fn is_disrupted(pod: &PodEvidence) -> bool {
    let has = |is_it: fn(&Signal) -> bool| pod.events.iter().any(|event| is_it(&event.signal));
    has(|it| matches!(it, Signal::Disrupted(_)))
        && !has(|it| matches!(it, Signal::Evicted(_)))
        && pod.reason.as_deref() != Some("Evicted")
}

fn has_never_run(pod: &PodEvidence) -> bool {
    let has_run = pod
        .containers
        .iter()
        .any(|it| it.is_running() || it.ended().is_some());
    !has_run
        && !pod
            .events
            .iter()
            .any(|event| event.signal == Signal::Started)
}

fn of_whole_pod(case: &Case) -> Option<Cause> {
    let pod = &case.pod;
    let has = |is_it: fn(&Signal) -> bool| pod.events.iter().any(|event| is_it(&event.signal));
    let is_bound = pod.is_scheduled == Some(true)
        || has(|it| matches!(it, Signal::Scheduled | Signal::Pulled));
    let is_past_volumes = has(|it| matches!(it, Signal::Pulled | Signal::PullFailed(_)))
        || pod
            .containers
            .iter()
            .any(|it| matches!(&it.state, State::Waiting(Some(reason)) if !is_on_its_way(reason)));
    // An event may be that of an earlier pod of the same name, or of an eviction that was called off.
    let is_going = pod.is_deleting || has_finished(pod) || pod.phase.is_none();
    let is_disrupted = is_going && has(|it| matches!(it, Signal::Disrupted(_)));
    if is_disrupted
        || pod.reason.as_deref() == Some("Evicted")
        || has(|it| matches!(it, Signal::Evicted(_)))
    {
        Some(Cause::Evicted)
    } else if !has_never_run(pod) || is_past_volumes {
        None
    } else if has(|it| {
        matches!(
            it,
            Signal::ConfigMissing {
                volume: Some(_),
                ..
            }
        )
    }) {
        Some(Cause::ConfigMissing)
    } else if has(|it| matches!(it, Signal::MountFailed | Signal::SandboxFailed)) {
        Some(Cause::Unknown)
    } else {
        (has(|it| matches!(it, Signal::Unschedulable(_))) && !is_bound)
            .then_some(Cause::Unschedulable)
    }
}

fn is_on_its_way(reason: &str) -> bool {
    ["ContainerCreating", "PodInitializing", "Pending"].contains(&reason)
}

/// It has failed, or has not started or ended in a long while, and nothing says why.
fn is_stuck(case: &Case) -> bool {
    let pod = &case.pod;
    let is_pending = pod.phase.as_deref() == Some("Pending")
        || matches!(case.container().state, State::Waiting(_));
    let may_be_pulling =
        matches!(&case.container().state, State::Waiting(Some(reason)) if reason != "Pending");
    let patience = if may_be_pulling {
        PATIENCE_WITH_A_PULL
    } else {
        PATIENCE
    };
    let is_late = case.pod_age().is_some_and(|age| age > patience)
        || pod.events.iter().any(|event| event.is_warning);
    if pod.is_deleting {
        return pod
            .age_of(pod.deleted)
            .is_some_and(|age| age > pod.grace.unwrap_or_default() + LONGEST_USUAL_STEP);
    }
    let is_initializing = pod
        .containers
        .iter()
        .any(|it| it.spec.role == Role::Init && it.is_running());
    pod.phase.as_deref() == Some("Failed")
        || is_pending && has_never_run(pod) && is_late
        || is_initializing && case.pod_age().is_some_and(|age| age > LONGEST_USUAL_STEP)
}

fn of_container(case: &Case) -> Option<Verdict> {
    let container = case.container();
    if let Some(cause) = why_it_cannot_start(case) {
        return Some(Verdict::of(cause));
    }
    let was_killed = [ProbeKind::Liveness, ProbeKind::Startup]
        .into_iter()
        .any(|probe| stopped_for_good(case, probe).is_some());
    let is_done = is_done(case) && !was_killed;
    let was_stopped = case.pod.is_deleting
        || case.pod.reason.is_some()
        || container.spec.role == Role::Sidecar && has_finished(&case.pod);
    let ended = if is_done || was_stopped && container.last.is_some() {
        container.last.as_ref()
    } else {
        container.ended()
    };
    let has_restarted = container.restarts > Some(0)
        || matches!(&container.state, State::Waiting(Some(reason)) if reason == "CrashLoopBackOff")
        || container.state == State::Unknown && tells_of_restarts(case);
    let was_redefined = container.is_running()
        && case.seen_as(&Signal::Redefined).is_some_and(|seen| {
            seen.count >= container.restarts
                || case.ended_ago().is_some() && ended_last_run(case, seen)
        });
    if !has_restarted && (ended.is_none() || was_stopped) || was_redefined {
        return not_ready(case);
    }
    let mut verdict = Verdict::of(why_it_ended(case, ended));
    if is_done || has_outlasted(case, verdict) {
        // The restarts are history, so what matters is whether it is ready now.
        if let Some(unready) = not_ready(case) {
            return Some(unready);
        }
        verdict.is_recovered = container.ready != Some(false) || is_done;
    }
    Some(verdict)
}

fn has_finished(pod: &PodEvidence) -> bool {
    matches!(pod.phase.as_deref(), Some("Succeeded" | "Failed"))
}

/// It has succeeded, and is not to run again.
fn is_done(case: &Case) -> bool {
    let container = case.container();
    let State::Terminated(ended) = &container.state else {
        return false;
    };
    let pod = &case.pod;
    let is_of_job = pod.owner.as_ref().is_some_and(|(kind, _)| kind == "job");
    let restarts_on_success = match pod.restart_policy {
        Some(policy) => policy == RestartPolicy::Always,
        None => container.restarts > Some(0) && !is_of_job && !has_finished(pod),
    };
    (ended.code == Some(0) || ended.is("Completed"))
        && (container.spec.role == Role::Init || !restarts_on_success)
}

fn tells_of_restarts(case: &Case) -> bool {
    let has_no_starts = case.seen_as(&Signal::Started).is_none();
    case.seen(|it| {
        matches!(
            it,
            Signal::Killed(_) | Signal::BackOff | Signal::PostStartFailed
        )
    })
    .is_some()
        || has_no_starts
            && [ProbeKind::Liveness, ProbeKind::Startup]
                .into_iter()
                .any(|probe| has_failed_enough(case, probe))
}

fn cause_of(signal: &Signal) -> Option<Cause> {
    match signal {
        Signal::PullFailed(_) => Some(Cause::ImagePull),
        Signal::ConfigMissing { volume: None, .. } => Some(Cause::ConfigMissing),
        Signal::StartFailed(_) => Some(Cause::StartError),
        _ => None,
    }
}

fn why_it_cannot_start(case: &Case) -> Option<Cause> {
    let container = case.container();
    let from_events = |is_it: &dyn Fn(Cause) -> bool| {
        case.events()
            .filter_map(|event| cause_of(&event.signal))
            .find(|&cause| is_it(cause))
    };
    match &container.state {
        State::Waiting(Some(reason)) if reason == "CreateContainerConfigError" => {
            let told = container.signal.as_ref().and_then(cause_of);
            told.or(from_events(&|cause| cause != Cause::ImagePull))
                .or(Some(Cause::ConfigMissing))
        }
        State::Waiting(Some(reason)) if reason == "PostStartHookError" => {
            Some(Cause::PostStartFails)
        }
        State::Waiting(Some(reason)) if !is_on_its_way(reason) => {
            match state_signal(Some(reason), "") {
                Some(told) => cause_of(&told),
                // A row does not say what it backs off from.
                None if container.ended().is_none_or(|ended| ended.reason.is_none()) => {
                    from_events(&|cause| cause == Cause::StartError)
                }
                None => None,
            }
        }
        // A failure that a start has followed is over.
        State::Unknown | State::Waiting(None) => from_events(&|cause| {
            let failed = case
                .seen(|signal| cause_of(signal) == Some(cause))
                .and_then(|seen| seen.last);
            case.seen_as(&Signal::Started)
                .is_none_or(|started| failed.is_some() && failed < started.last)
        }),
        _ => None,
    }
}

/// Whether the present run has got past what ended the last.
fn has_outlasted(case: &Case, verdict: Verdict) -> bool {
    let container = case.container();
    let Some(running_for) = case.running_for() else {
        // An old kubectl's row has no time for a restart, but a loop has many in a day.
        let days = i64::from(container.restarts.unwrap_or_default()) + 1;
        return container.ready == Some(true)
            && case
                .pod_age()
                .is_some_and(|age| age > Time::secs(days * 86_400));
    };
    let failures = verdict.probe.and_then(|probe| case.failures(probe));
    if failures
        .and_then(|seen| seen.last)
        .is_some_and(|last| last.age + SLACK < running_for && last.age < PATIENCE)
    {
        return false;
    }
    // No run can have been longer than all the time before this one.
    let longest = case.pod_age().map(|age| age - running_for);
    let lifetime = case.lifetime().or(longest).unwrap_or(BACK_OFF_RESET);
    if running_for > (lifetime * 3 / 2 + SLACK).clamp(PATIENCE, BACK_OFF_RESET) {
        return true;
    }
    // A dump does not say when it was taken, so the run may be much older than it looks.
    if case.pod.is_now_known || container.ready != Some(true) {
        return false;
    }
    match verdict.probe {
        // Readiness has passed, where in the last run it failed from the start.
        Some(_) => {
            let unready = case
                .failures(ProbeKind::Readiness)
                .and_then(|seen| seen.first);
            let last_began = case.ended_ago().map(|age| age + lifetime);
            container.restarts > Some(1)
                && unready.map(|moment| moment.age) > last_began
                && lifetime < PATIENCE
        }
        // A loop would be caught running in only a small share of its time.
        None => lifetime * 4 < case.ended_ago().unwrap_or_default() - running_for,
    }
}

fn not_ready(case: &Case) -> Option<Verdict> {
    let container = case.container();
    let is_starting = container.started == Some(false)
        || container.started.is_none()
            && case.failures(ProbeKind::Startup).is_some()
            && case.failures(ProbeKind::Readiness).is_none();
    let probe = if is_starting {
        ProbeKind::Startup
    } else {
        ProbeKind::Readiness
    };
    let failures = case.failures_with(probe, |_| true);
    let is_unready = match container.state {
        State::Running(_)
            if container.ready == Some(false) && container.spec.role != Role::Init =>
        {
            let delay = container
                .spec
                .probe(probe)
                .map_or(Time::ZERO, |probe| probe.initial_delay_seconds);
            let is_late = case
                .running_for()
                .or(case.pod_age())
                .is_none_or(|age| age > delay + PATIENCE);
            failures.is_some() || is_late || !case.pod.is_now_known && !is_starting
        }
        // With events alone, failures soon after a start are those of a process that is coming up.
        State::Unknown if case.seen_as(&Signal::Stopping).is_some() => false,
        State::Unknown => failures.is_some_and(|seen| {
            match (
                seen.last,
                case.seen_as(&Signal::Started).and_then(|seen| seen.last),
            ) {
                (Some(last), Some(started)) => {
                    started.age - last.age > PATIENCE || last.age < PATIENCE / 4
                }
                _ => true,
            }
        }),
        _ => false,
    };
    (is_unready && !case.pod.is_deleting).then_some(Verdict {
        probe: Some(probe),
        ..Verdict::of(Cause::NotReady)
    })
}
