//! The events and status messages of the kubelet and the controllers, as they word them.

use super::{BudgetMessage, Cause, CronMessage, EventReason, EventType, PodRef};
use super::{ProbeCall, ProbeFailure};
use crate::kernel::Time;
use crate::spec::{ConfigRef, ConfigVolume, Reason, Role, Traits};

pub const FORBIDDEN_POD_UPDATE: &str = "spec: Forbidden: pod updates may not change fields other than \
    `spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,\
    `spec.tolerations` (only additions to existing tolerations),\
    `spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)";
pub const DEADLINE_EXCEEDED: &str = "Pod was active on the node longer than the specified deadline";

/// An event before it is put into words, which is done only if a sink wants it.
pub enum Message<'a> {
    Scheduled {
        pod: &'a PodRef,
        node: &'a str,
    },
    FailedScheduling(&'a str),
    Present {
        image: &'a str,
    },
    Pulling {
        image: &'a str,
    },
    Pulled {
        image: &'a str,
        took: Time,
    },
    PullFailed {
        image: &'a str,
    },
    PullBackOff {
        image: &'a str,
    },
    NeverPull {
        image: &'a str,
    },
    StartError {
        reason: Reason,
    },
    Created {
        container: &'a str,
    },
    Started {
        container: &'a str,
    },
    Unhealthy(ProbeCall<'a>, ProbeFailure),
    Killing {
        container: &'a str,
        role: Role,
        cause: Cause,
        restart: bool,
    },
    Stopping {
        container: &'a str,
    },
    BackOff {
        container: &'a str,
        pod: &'a PodRef,
    },
    SandboxChanged,
    /// With what the runtime says of the command.
    CannotStart(&'a str),
    FailedMount(&'a ConfigVolume),
    ConfigMissing(&'a ConfigRef),
    FailedPostStartHook,
    FailedPreStopHook,
    DeadlineExceeded,
    NodeNotReady,
    Eviction {
        pod: &'a PodRef,
    },
    CancelledEviction {
        pod: &'a PodRef,
    },
    Scaling {
        set: &'a str,
        from: u32,
        to: u32,
        /// The set is created with this size.
        is_new: bool,
    },
    /// `stateful_set` is its name, where one did it.
    CreatedPod {
        pod: &'a str,
        stateful_set: Option<&'a str>,
    },
    DeletedPod {
        pod: &'a str,
        stateful_set: Option<&'a str>,
    },
    JobCompleted,
    JobFailed {
        reason: &'a Reason,
        message: &'a str,
    },
    JobSuspended,
    JobResumed,
    OfCronJob(CronMessage<'a>),
    OfBudget(BudgetMessage<'a>),
    /// The autoscaler's events repeat the text of its conditions, so they come as text.
    OfAutoscaler(EventReason, String),
    Cordon {
        node: &'a str,
        is_cordoned: bool,
    },
}

/// An event in words.
pub struct Rendered {
    pub kind: EventType,
    pub reason: EventReason,
    pub text: String,
}

pub(super) fn normal(reason: EventReason, text: String) -> Rendered {
    Rendered {
        kind: EventType::Normal,
        reason,
        text,
    }
}

pub(super) fn warning(reason: EventReason, text: String) -> Rendered {
    Rendered {
        kind: EventType::Warning,
        reason,
        text,
    }
}

impl Message<'_> {
    pub fn render(&self, traits: Traits) -> Rendered {
        match *self {
            Message::Scheduled { pod, node } => normal(
                EventReason::Scheduled,
                format!(
                    "Successfully assigned {}/{} to {node}",
                    pod.namespace, pod.name
                ),
            ),
            Message::FailedScheduling(text) => {
                warning(EventReason::FailedScheduling, text.to_owned())
            }
            Message::Present { image } => {
                let more = if traits.kubelet_ensure_secret_pulled_images {
                    " and can be accessed by the pod"
                } else {
                    ""
                };
                normal(
                    EventReason::Pulled,
                    format!("Container image \"{image}\" already present on machine{more}"),
                )
            }
            Message::Pulling { image } => {
                normal(EventReason::Pulling, format!("Pulling image \"{image}\""))
            }
            Message::Pulled { image, took } => normal(
                EventReason::Pulled,
                format!(
                    "Successfully pulled image \"{image}\" in {0} ({0} including waiting)",
                    go_duration(took)
                ),
            ),
            Message::PullFailed { image } => warning(
                EventReason::Failed,
                format!("Failed to pull image \"{image}\": {}", pull_error(image)),
            ),
            Message::PullBackOff { image } => normal(
                EventReason::BackOff,
                format!("Back-off pulling image \"{image}\""),
            ),
            Message::NeverPull { image } => {
                warning(EventReason::ErrImageNeverPull, never_pull(image))
            }
            Message::StartError { ref reason } => {
                warning(EventReason::Failed, format!("Error: {reason}"))
            }
            Message::Created { .. } if traits.events_leave_name_to_field_path => {
                normal(EventReason::Created, "Container created".into())
            }
            Message::Created { container } => {
                let colon = if traits.created_event_has_colon {
                    ":"
                } else {
                    ""
                };
                normal(
                    EventReason::Created,
                    format!("Created container{colon} {container}"),
                )
            }
            Message::Started { .. } if traits.events_leave_name_to_field_path => {
                normal(EventReason::Started, "Container started".into())
            }
            Message::Started { container } => normal(
                EventReason::Started,
                format!("Started container {container}"),
            ),
            Message::Unhealthy(ref check, failure) => {
                warning(EventReason::Unhealthy, check.text(failure, traits))
            }
            Message::Killing {
                container,
                role,
                cause,
                restart,
            } => normal(
                EventReason::Killing,
                killing(container, role, cause, restart),
            ),
            Message::Stopping { container } => normal(
                EventReason::Killing,
                format!("Stopping container {container}"),
            ),
            Message::BackOff { container, pod } => warning(
                EventReason::BackOff,
                // The commonest event of all, and `format!` would grow its text several times.
                [
                    "Back-off restarting failed container ",
                    container,
                    " in pod ",
                    &pod.formatted(),
                ]
                .concat(),
            ),
            Message::FailedMount(ConfigVolume { volume, source }) => warning(
                EventReason::FailedMount,
                format!(
                    "MountVolume.SetUp failed for volume \"{volume}\" : {}",
                    source.not_found()
                ),
            ),
            Message::ConfigMissing(needed) => warning(
                EventReason::Failed,
                format!("Error: {}", needed.not_found()),
            ),
            Message::CannotStart(error) => warning(
                EventReason::Failed,
                format!(
                    "Error: failed to create containerd task: failed to create shim task: OCI runtime create failed: \
                     runc create failed: unable to start container process: {error}: unknown"
                ),
            ),
            Message::SandboxChanged => normal(
                EventReason::SandboxChanged,
                "Pod sandbox changed, it will be killed and re-created.".into(),
            ),
            Message::FailedPostStartHook => warning(
                EventReason::FailedPostStartHook,
                "PostStartHook failed".into(),
            ),
            Message::FailedPreStopHook => {
                warning(EventReason::FailedPreStopHook, "PreStopHook failed".into())
            }
            Message::DeadlineExceeded => {
                normal(EventReason::DeadlineExceeded, DEADLINE_EXCEEDED.into())
            }
            Message::NodeNotReady => warning(EventReason::NodeNotReady, "Node is not ready".into()),
            Message::Eviction { pod } => normal(
                EventReason::TaintManagerEviction,
                format!("Marking for deletion Pod {}/{}", pod.namespace, pod.name),
            ),
            Message::CancelledEviction { pod } => normal(
                EventReason::TaintManagerEviction,
                format!("Cancelling deletion of Pod {}/{}", pod.namespace, pod.name),
            ),
            Message::Scaling {
                set,
                from,
                to,
                is_new,
            } => {
                let way = if to > from { "up" } else { "down" };
                let sizes = if traits.scaling_event_says_from_to {
                    format!("from {from} to {to}")
                } else if is_new {
                    format!("to {to}")
                } else {
                    format!("to {to} from {from}")
                };
                normal(
                    EventReason::ScalingReplicaSet,
                    format!("Scaled {way} replica set {set} {sizes}"),
                )
            }
            Message::CreatedPod { pod, stateful_set } => normal(
                EventReason::SuccessfulCreate,
                pod_change("Create", pod, stateful_set, traits),
            ),
            Message::DeletedPod { pod, stateful_set } => normal(
                EventReason::SuccessfulDelete,
                pod_change("Delete", pod, stateful_set, traits),
            ),
            Message::JobCompleted => normal(EventReason::Completed, "Job completed".into()),
            Message::JobFailed { reason, message } => {
                warning(reason.as_str().into(), message.into())
            }
            Message::JobSuspended => normal(EventReason::Suspended, "Job suspended".into()),
            Message::JobResumed => normal(EventReason::Resumed, "Job resumed".into()),
            Message::OfCronJob(ref message) => message.render(),
            Message::OfBudget(message) => message.render(),
            Message::OfAutoscaler(ref reason, ref text) => match reason {
                EventReason::SuccessfulRescale => normal(reason.clone(), text.clone()),
                _ => warning(reason.clone(), text.clone()),
            },
            Message::Cordon { node, is_cordoned } => {
                let reason = if is_cordoned {
                    EventReason::NodeNotSchedulable
                } else {
                    EventReason::NodeSchedulable
                };
                normal(
                    reason.clone(),
                    format!("Node {node} status is now: {reason}"),
                )
            }
        }
    }
}

fn pod_change(verb: &str, pod: &str, stateful_set: Option<&str>, traits: Traits) -> String {
    let Some(set) = stateful_set else {
        return format!("{verb}d pod: {pod}");
    };
    let verb = if traits.stateful_set_events_are_capitalized {
        verb.to_owned()
    } else {
        verb.to_lowercase()
    };
    format!("{verb} Pod {pod} in StatefulSet {set} successful")
}

fn killing(container: &str, role: Role, cause: Cause, restart: bool) -> String {
    let what = match cause {
        Cause::ProbeFailed { probe, .. } => format!("failed {probe} probe"),
        Cause::ImageChanged { .. } => "definition changed".to_owned(),
        Cause::RestartAllContainers => return "killing".to_owned(),
        _ => return "FailedPostStartHook".to_owned(),
    };
    match role {
        Role::Regular => format!(
            "Container {container} {what}{}",
            if restart { ", will be restarted" } else { "" }
        ),
        Role::Init | Role::Sidecar => format!("Init container {container} {what}"),
    }
}

impl PodRef {
    /// The kubelet's `format.Pod`.
    pub(crate) fn formatted(&self) -> String {
        [&self.name, "_", &self.namespace, "(", &self.uid, ")"].concat()
    }
}

pub(super) fn never_pull(image: &str) -> String {
    format!("Container image \"{image}\" is not present with pull policy of Never")
}

pub(super) fn pull_error(image: &str) -> String {
    format!("failed to pull and unpack image \"{image}\": failed to resolve reference \"{image}\"")
}

/// As Go prints a `time.Duration`: `800ms`, `40s`, `5m0s`.
pub fn go_duration(time: Time) -> String {
    if Time::ZERO < time && time < Time::SECOND {
        return format!("{}ms", time.millis());
    }
    let hours = time.whole_secs() / 3600;
    let minutes = time.whole_secs() / 60 % 60;
    let seconds = Time::ms(time.millis() % 60_000).decimal();
    match (hours, minutes) {
        (0, 0) => format!("{seconds}s"),
        (0, _) => format!("{minutes}m{seconds}s"),
        _ => format!("{hours}h{minutes}m{seconds}s"),
    }
}
