//! Why the kubelet decided what it did: a kind and its numbers. The views make the prose.

use serde::{Deserialize, Serialize};

use crate::kernel::Time;
use crate::spec::ProbeKind;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Cause {
    /// A kill, or with a readiness probe a withdrawal. `first` is when the first of the failed checks began.
    ProbeFailed {
        probe: ProbeKind,
        failures: u32,
        period: Time,
        first: Time,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        grace: Option<Time>,
    },
    ImageChanged {
        grace: Time,
    },
    PostStartFailed {
        grace: Time,
    },
    Deleted {
        grace: Time,
    },
    DeadlineExceeded {
        deadline: Time,
        grace: Time,
    },
    /// No regular container is left to run.
    PodFinished {
        grace: Time,
    },

    /// A refused start: `delay` has not passed `since` the last exit that the sync knew of.
    BackOff {
        delay: Time,
        since: Time,
    },
    PullBackOff {
        delay: Time,
        since: Time,
    },

    /// A restart by the sync that killed the first run, which sees no exit to count from.
    NoExitSeen,
    /// A restart with no back-off entry. It makes one of `next`.
    NoBackOffYet {
        next: Time,
    },
    /// A restart after the entry has expired.
    BackOffReset {
        last_start: Time,
        next: Time,
    },
    /// A restart once `delay` has passed `since` the last exit that the sync knew of.
    BackOffOver {
        delay: Time,
        since: Time,
        next: Time,
    },

    ProbePassed {
        probe: ProbeKind,
        successes: u32,
    },
    /// Ready because it runs and has no probe to say otherwise.
    Running,
    /// A new run is unready until its probes pass.
    Replaced,
    Exited,
    ReadinessGate,
    NodeLost,
    NodeBack,

    #[serde(other)]
    Unknown,
}

impl Cause {
    /// Of a kill: the time from the Killing event to SIGKILL, preStop included.
    pub fn grace(self) -> Option<Time> {
        match self {
            Cause::ProbeFailed { grace, .. } => grace,
            Cause::ImageChanged { grace }
            | Cause::PostStartFailed { grace }
            | Cause::Deleted { grace }
            | Cause::DeadlineExceeded { grace, .. }
            | Cause::PodFinished { grace } => Some(grace),
            _ => None,
        }
    }
}
