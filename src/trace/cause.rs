//! Why the kubelet decided what it did: a kind and its numbers. The views make the prose.

use serde::{Deserialize, Serialize};

use crate::kernel::Time;
use crate::spec::{ProbeKind, is_default};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
/// Why the kubelet did something.
#[non_exhaustive]
pub enum Cause {
    /// A kill, or with a readiness probe a withdrawal.
    #[non_exhaustive]
    ProbeFailed {
        /// Which probe.
        probe: ProbeKind,
        /// Its failures in a row.
        failures: u32,
        /// Its period.
        period: Time,
        /// When the first of the failed checks began.
        first: Time,
        /// The time from the Killing event to SIGKILL.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        grace: Option<Time>,
        /// Liveness ran before the startup probe had passed, as it can from Kubernetes 1.35.
        #[serde(default, skip_serializing_if = "is_default")]
        before_startup: bool,
    },
    /// A kill because the container's image has been changed.
    #[non_exhaustive]
    ImageChanged {
        /// The time from the Killing event to SIGKILL.
        grace: Time,
    },
    /// A kill because the postStart hook has failed.
    #[non_exhaustive]
    PostStartFailed {
        /// The time from the Killing event to SIGKILL.
        grace: Time,
    },
    /// A kill because the pod has been deleted.
    #[non_exhaustive]
    Deleted {
        /// The time from the Killing event to SIGKILL.
        grace: Time,
    },
    /// A kill because the pod has run past its `activeDeadlineSeconds`.
    #[non_exhaustive]
    DeadlineExceeded {
        /// The pod's `activeDeadlineSeconds`.
        deadline: Time,
        /// The time from the Killing event to SIGKILL.
        grace: Time,
    },
    /// No regular container is left to run.
    #[non_exhaustive]
    PodFinished {
        /// The time from the Killing event to SIGKILL.
        grace: Time,
    },
    /// A kill because another container's exit has matched a `RestartAllContainers` rule. It has no
    /// grace period.
    RestartAllContainers,

    /// A refused start: `delay` has not passed `since` the last exit that the sync knew of.
    #[non_exhaustive]
    BackOff {
        /// The back-off in force.
        delay: Time,
        /// What it counts from.
        since: Time,
    },
    /// A refused pull: `delay` has not passed `since` the last one failed.
    #[non_exhaustive]
    PullBackOff {
        /// The back-off in force.
        delay: Time,
        /// What it counts from.
        since: Time,
    },

    /// A restart by the sync that killed the first run, which sees no exit to count from.
    NoExitSeen,
    /// A restart after the earlier runs have been removed, so that there is no exit to count from.
    RunsRemoved,
    /// A restart with no back-off entry. It makes one of `next`.
    #[non_exhaustive]
    NoBackOffYet {
        /// The back-off from now on.
        next: Time,
    },
    /// A restart after the entry has expired.
    #[non_exhaustive]
    BackOffReset {
        /// When the entry was last used.
        last_start: Time,
        /// The back-off from now on.
        next: Time,
    },
    /// A restart once `delay` has passed `since` the last exit that the sync knew of.
    #[non_exhaustive]
    BackOffOver {
        /// The back-off in force.
        delay: Time,
        /// What it counts from.
        since: Time,
        /// The back-off from now on.
        next: Time,
    },

    /// Ready because a probe has passed.
    #[non_exhaustive]
    ProbePassed {
        /// Which probe.
        probe: ProbeKind,
        /// Its passes in a row.
        successes: u32,
    },
    /// Ready because it runs and has no probe to say otherwise.
    Running,
    /// A new run is unready until its probes pass.
    Replaced,
    /// Unready because the process has ended.
    Exited,
    /// A readiness gate has been set.
    ReadinessGate,
    /// The node has stopped reporting.
    NodeLost,
    /// The node reports again.
    NodeBack,

    /// Unready because a new kubelet has no result of its probe yet.
    KubeletRestarted,
    /// The process has ended with its node.
    Rebooted,
    /// A cause that a later podsim wrote.
    #[serde(other)]
    Unknown,
}

impl Cause {
    /// The time from a kill's Killing event to SIGKILL, preStop included.
    pub fn grace(self) -> Option<Time> {
        match self {
            Cause::ProbeFailed { grace, .. } => grace,
            Cause::ImageChanged { grace }
            | Cause::PostStartFailed { grace }
            | Cause::Deleted { grace }
            | Cause::DeadlineExceeded { grace, .. }
            | Cause::PodFinished { grace } => Some(grace),
            Cause::RestartAllContainers => Some(Time::ZERO),
            _ => None,
        }
    }
}
