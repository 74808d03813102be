//! The events and status messages of the kubelet and the controllers, as they word them.

use std::net::Ipv4Addr;

use super::{Cause, EventReason, EventType, PodRef, ProbeResult};
use crate::kernel::Time;
use crate::spec::{Handler, ProbeKind, Reason, Role, Traits, Word};

pub const FORBIDDEN_POD_UPDATE: &str = "spec: Forbidden: pod updates may not change fields other than \
    `spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,\
    `spec.tolerations` (only additions to existing tolerations),\
    `spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)";
pub const DEADLINE_EXCEEDED: &str = "Pod was active on the node longer than the specified deadline";

/// How a check went wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProbeFailure {
    Refused,
    TimedOut,
    /// An HTTP status, a non-zero exit or NOT_SERVING.
    Answered(u16),
    /// The process exited before it answered.
    Cut,
    /// The probe could not be run.
    Unrunnable,
    NotRunning,
    UndeclaredPort,
}

impl ProbeResult {
    /// Of a check that went wrong in this way, or in none.
    pub(crate) fn of(failure: Option<ProbeFailure>) -> ProbeResult {
        match failure {
            None => ProbeResult::Success,
            Some(failure) if failure.is_error() => ProbeResult::Unknown,
            Some(_) => ProbeResult::Failure,
        }
    }
}

impl ProbeFailure {
    /// An error, which counts for nothing, and not a failure.
    pub fn is_error(self) -> bool {
        matches!(
            self,
            ProbeFailure::Unrunnable | ProbeFailure::NotRunning | ProbeFailure::UndeclaredPort
        )
    }
}

pub struct ProbeCall<'a> {
    pub probe: ProbeKind,
    pub handler: &'a Handler,
    pub ip: Ipv4Addr,
    pub port: u16,
    pub timeout: Time,
    /// Stands in for the runtime's name for this one exec.
    pub exec_id: u64,
}

pub enum Message<'a> {
    Scheduled {
        pod: &'a PodRef,
        node: &'a str,
    },
    FailedScheduling {
        nodes: u32,
    },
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
    JobBackoffLimitExceeded,
    JobDeadlineExceeded,
}

impl Message<'_> {
    /// The type, the reason and the text.
    pub fn render(&self, traits: Traits) -> (EventType, EventReason, String) {
        let normal = |reason, text| (EventType::Normal, reason, text);
        let warning = |reason, text| (EventType::Warning, reason, text);
        match *self {
            Message::Scheduled { pod, node } => normal(
                EventReason::Scheduled,
                format!(
                    "Successfully assigned {}/{} to {node}",
                    pod.namespace, pod.name
                ),
            ),
            Message::FailedScheduling { nodes } => warning(
                EventReason::FailedScheduling,
                format!(
                    "0/{nodes} nodes are available: {nodes} node(s) had untolerated taint {{node.kubernetes.io/unreachable: }}."
                ),
            ),
            Message::Present { image } => {
                let more = if traits.short_events {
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
            Message::NeverPull { image } => warning(
                EventReason::ErrImageNeverPull,
                format!("Container image \"{image}\" is not present with pull policy of Never"),
            ),
            Message::StartError { ref reason } => {
                warning(EventReason::Failed, format!("Error: {reason}"))
            }
            Message::Created { .. } if traits.short_events => {
                normal(EventReason::Created, "Container created".into())
            }
            Message::Created { container } => normal(
                EventReason::Created,
                format!("Created container: {container}"),
            ),
            Message::Started { .. } if traits.short_events => {
                normal(EventReason::Started, "Container started".into())
            }
            Message::Started { container } => normal(
                EventReason::Started,
                format!("Started container {container}"),
            ),
            Message::Unhealthy(ref check, failure) => {
                warning(EventReason::Unhealthy, check.text(failure))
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
                format!(
                    "Back-off restarting failed container {container} in pod {}",
                    pod.formatted()
                ),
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
            Message::Scaling { set, from, to } => {
                let way = if to > from { "up" } else { "down" };
                normal(
                    EventReason::ScalingReplicaSet,
                    format!("Scaled {way} replica set {set} from {from} to {to}"),
                )
            }
            Message::CreatedPod { pod, stateful_set } => normal(
                EventReason::SuccessfulCreate,
                pod_change("create", "Created", pod, stateful_set),
            ),
            Message::DeletedPod { pod, stateful_set } => normal(
                EventReason::SuccessfulDelete,
                pod_change("delete", "Deleted", pod, stateful_set),
            ),
            Message::JobCompleted => normal(EventReason::Completed, "Job completed".into()),
            Message::JobBackoffLimitExceeded => warning(
                EventReason::BackoffLimitExceeded,
                "Job has reached the specified backoff limit".into(),
            ),
            Message::JobDeadlineExceeded => warning(
                EventReason::DeadlineExceeded,
                "Job was active longer than specified deadline".into(),
            ),
        }
    }
}

fn pod_change(verb: &str, done: &str, pod: &str, stateful_set: Option<&str>) -> String {
    match stateful_set {
        Some(set) => format!("{verb} Pod {pod} in StatefulSet {set} successful"),
        None => format!("{done} pod: {pod}"),
    }
}

fn killing(container: &str, role: Role, cause: Cause, restart: bool) -> String {
    let what = match cause {
        Cause::ProbeFailed { probe, .. } => format!("failed {probe} probe"),
        Cause::ImageChanged { .. } => "definition changed".to_owned(),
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

impl ProbeCall<'_> {
    fn text(&self, failure: ProbeFailure) -> String {
        let (first, rest) = self.probe.name().split_at(1);
        let outcome = if failure.is_error() {
            "errored and resulted in unknown state"
        } else {
            "failed"
        };
        format!(
            "{}{rest} probe {outcome}: {}",
            first.to_uppercase(),
            self.output(failure)
        )
    }

    fn output(&self, failure: ProbeFailure) -> String {
        let timeout = go_duration(self.timeout);
        let address = match self.handler {
            Handler::HttpGet { host, .. } if !host.is_empty() => format!("{host}:{}", self.port),
            _ => format!("{}:{}", self.ip, self.port),
        };
        let refused = || format!("dial tcp {address}: connect: connection refused");
        let exec_error = "rpc error: code = Unknown desc = failed to exec in container:";
        match (self.handler, failure) {
            (handler, ProbeFailure::UndeclaredPort) => {
                format!(
                    "strconv.Atoi: parsing \"{}\": invalid syntax",
                    handler.port().map(ToString::to_string).unwrap_or_default()
                )
            }
            (_, ProbeFailure::NotRunning) => format!("{exec_error} container is in CONTAINER_EXITED state"),
            (Handler::Exec { command }, ProbeFailure::Unrunnable) => format!(
                "{exec_error} failed to start exec \"{}\": OCI runtime exec failed: exec failed: unable to start \
                 container process: exec: \"{1}\": stat {1}: no such file or directory: unknown",
                format!("{:016x}", self.exec_id).repeat(4),
                command.first().map_or("", String::as_str),
            ),
            (_, ProbeFailure::Unrunnable) => "unexpected EOF".to_owned(),
            (Handler::Exec { command }, ProbeFailure::TimedOut) => {
                format!("command timed out: \"{}\" timed out after {timeout}", command.join(" "))
            }
            (Handler::Exec { .. } | Handler::Sleep { .. }, _) => String::new(),
            (Handler::HttpGet { .. }, ProbeFailure::Answered(status)) => {
                format!("HTTP probe failed with statuscode: {status}")
            }
            (Handler::HttpGet { scheme, path, .. }, _) => {
                let error = match failure {
                    ProbeFailure::TimedOut => {
                        "context deadline exceeded (Client.Timeout exceeded while awaiting headers)".into()
                    }
                    ProbeFailure::Cut => "EOF".into(),
                    _ => refused(),
                };
                format!(
                    "Get \"{}://{address}/{}\": {error}",
                    scheme.name().to_lowercase(),
                    path.trim_start_matches('/')
                )
            }
            (Handler::TcpSocket { .. }, _) => refused(),
            (Handler::Grpc { .. }, ProbeFailure::Answered(_)) => "service unhealthy (responded with \"NOT_SERVING\")".into(),
            (Handler::Grpc { .. }, ProbeFailure::TimedOut) => {
                format!("timeout: health rpc did not complete within {timeout}")
            }
            (Handler::Grpc { .. }, ProbeFailure::Cut) => {
                "error: health rpc probe failed: rpc error: code = Unavailable desc = error reading from server: EOF"
                    .into()
            }
            (Handler::Grpc { .. }, _) => {
                format!("timeout: failed to connect service \"{address}\" within {timeout}: context deadline exceeded")
            }
        }
    }
}

impl PodRef {
    /// The kubelet's `format.Pod`.
    pub fn formatted(&self) -> String {
        format!("{}_{}({})", self.name, self.namespace, self.uid)
    }
}

/// Why a container is waiting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Waiting {
    ContainerCreating,
    PodInitializing,
    CrashLoopBackOff(Time),
    ErrImagePull,
    ImagePullBackOff,
    ErrImageNeverPull,
    PostStartHookError(i32),
}

impl Waiting {
    pub fn reason(self) -> Reason {
        match self {
            Waiting::ContainerCreating => Reason::ContainerCreating,
            Waiting::PodInitializing => Reason::PodInitializing,
            Waiting::CrashLoopBackOff(_) => Reason::CrashLoopBackOff,
            Waiting::ErrImagePull => Reason::ErrImagePull,
            Waiting::ImagePullBackOff => Reason::ImagePullBackOff,
            Waiting::ErrImageNeverPull => Reason::ErrImageNeverPull,
            Waiting::PostStartHookError(_) => Reason::PostStartHookError,
        }
    }

    pub fn message(
        self,
        pod: &PodRef,
        container: &crate::spec::Container,
        image: &str,
    ) -> Option<String> {
        let name = &container.name;
        Some(match self {
            Waiting::ContainerCreating | Waiting::PodInitializing => return None,
            Waiting::CrashLoopBackOff(delay) => {
                format!(
                    "back-off {} restarting failed container={name} pod={}",
                    go_duration(delay),
                    pod.formatted()
                )
            }
            Waiting::ErrImagePull => pull_error(image),
            Waiting::ImagePullBackOff => {
                format!(
                    "Back-off pulling image \"{image}\": ErrImagePull: {}",
                    pull_error(image)
                )
            }
            Waiting::ErrImageNeverPull => {
                Message::NeverPull { image }
                    .render(crate::spec::Version::default().traits())
                    .2
            }
            Waiting::PostStartHookError(code) => {
                let place = format!(
                    "for Container \"{name}\" in Pod \"{}\" failed",
                    pod.formatted()
                );
                match &container.post_start.as_ref()?.handler {
                    Handler::Exec { command } => format!(
                        "Exec lifecycle hook ([{0}]) {place} - error: command '{0}' exited with {code}: , message: \"\"",
                        command.join(" ")
                    ),
                    handler => format!(
                        "HTTP lifecycle hook ({}) {place}",
                        handler.path().unwrap_or_default()
                    ),
                }
            }
        })
    }
}

fn pull_error(image: &str) -> String {
    format!("failed to pull and unpack image \"{image}\": failed to resolve reference \"{image}\"")
}

/// As Go prints a `time.Duration`: `800ms`, `40s`, `5m0s`.
pub fn go_duration(time: Time) -> String {
    let (hours, minutes) = (time.whole_secs() / 3600, time.whole_secs() / 60 % 60);
    let seconds = Time::ms(time.millis() % 60_000).decimal();
    match (hours, minutes) {
        _ if (1..1000).contains(&time.millis()) => format!("{}ms", time.millis()),
        (0, 0) => format!("{seconds}s"),
        (0, _) => format!("{minutes}m{seconds}s"),
        _ => format!("{hours}h{minutes}m{seconds}s"),
    }
}
