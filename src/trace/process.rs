//! The records of a container's process, and of the checks that it gets.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cause, PodRef, Text};
use crate::kernel::Time;
use crate::spec::{ProbeKind, is_default, words};

/// What the process in a container sees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Process {
    /// The pod.
    #[serde(flatten)]
    pub pod: Arc<PodRef>,
    /// The container's name.
    pub container: Arc<str>,
    /// Which of the container's runs, from 0.
    pub run: u32,
    /// What happened to it.
    #[serde(flatten)]
    pub what: What,
    /// Why a restart came when it did, or why the process that exits was killed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
    /// In the record of a start: how long the app takes to come up, its dependencies aside.
    #[serde(default, skip_serializing_if = "is_default")]
    pub startup: Time,
    /// In the record of a start: the faults that the run is to meet, but for those that come by chance.
    #[serde(default, skip_serializing_if = "is_default")]
    pub faults: Vec<FaultSpell>,
    /// In the record of a start: a dependency that is down, and without which the app cannot come up.
    #[serde(rename = "waitsFor", default, skip_serializing_if = "is_default")]
    pub waits_for: Option<Arc<str>>,
}

/// When a fault of the scenario's is in force for one run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FaultSpell {
    /// Its `effect`.
    pub effect: Text,
    /// When it begins, which may be before the run does.
    pub from: Time,
    /// When it ends, if it does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Option<Time>,
    /// How often it comes again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub every: Option<Time>,
    /// The path, the port or the probe that it is limited to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only: String,
}

/// A step in the life of a process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "camelCase")]
#[non_exhaustive]
pub enum What {
    /// It starts.
    Start,
    /// It gets SIGTERM.
    Sigterm,
    /// It ends.
    Exit {
        /// Its exit code.
        code: i32,
        /// The kernel killed it for its memory.
        #[serde(default, skip_serializing_if = "is_default")]
        oom: bool,
    },
    /// Its postStart hook begins.
    PostStart,
    /// Its preStop hook begins.
    PreStop,
    /// A check reaches it.
    Check {
        /// The kind of probe, or `tcp` where the process cannot tell.
        probe: Text,
        /// The fault that is in force, `starting` or `none`.
        effect: Text,
    },
    /// A step that a later podsim wrote.
    #[serde(other)]
    Unknown,
}

words!(
    /// What came of a check. One that could not be run is `Unknown`.
    ProbeResult { Success = "success", Failure = "failure", Unknown = "unknown" });

/// A check that did not pass, or the pass that ends a streak of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProbeAttempt {
    /// The pod.
    #[serde(flatten)]
    pub pod: Arc<PodRef>,
    /// The container's name.
    pub container: Arc<str>,
    /// Which of the container's runs, from 0.
    pub run: u32,
    /// Which of its probes.
    pub probe: ProbeKind,
    /// What came of the check.
    pub result: ProbeResult,
    /// When the check was sent.
    pub began: Time,
    /// Failures in a row, this one included.
    pub failures: u32,
    /// The probe's `failureThreshold`.
    pub threshold: u32,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub obstacle: Option<Obstacle>,
    /// The dependency that kept the app from coming up, if one did.
    #[serde(default, rename = "waitsFor", skip_serializing_if = "is_default")]
    pub waits_for: Option<Arc<str>>,
}

/// Why a check failed. The kubelet's event has the symptom, and this has the reason too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Obstacle {
    /// The connection was refused, since the app was not up yet.
    Starting,
    /// The connection was refused, since the app never opens the port.
    PortClosed {
        /// The probe's port.
        port: u16,
    },
    /// The connection was refused, since the process had exited.
    NotRunning,
    /// The connection was refused by a fault.
    Refused,
    /// No answer came in time.
    TimedOut {
        /// The probe's `timeoutSeconds`.
        timeout: Time,
    },
    /// No answer came in time, since the check waited behind requests.
    Backlog {
        /// The probe's `timeoutSeconds`.
        timeout: Time,
    },
    /// The app answered with an error.
    Status {
        /// The HTTP status.
        status: u16,
    },
    /// The app answered a gRPC check with NOT_SERVING.
    NotServing,
    /// The command of an exec probe failed.
    CommandFailed {
        /// The app was not up yet.
        starting: bool,
    },
    /// The process exited before it answered.
    Cut,
    /// One that a later podsim wrote.
    #[serde(other)]
    Unknown,
}

impl ProbeResult {
    /// Whether the probe is done with the run once this result reaches its threshold. Only then does it count afresh.
    pub(crate) fn is_final_for(self, probe: ProbeKind) -> bool {
        match probe {
            ProbeKind::Startup => true,
            ProbeKind::Liveness => self == ProbeResult::Failure,
            ProbeKind::Readiness => false,
        }
    }
}

impl ProbeAttempt {
    /// Whether it has failed as often in a row as the probe allows.
    pub fn reaches_threshold(&self) -> bool {
        self.result == ProbeResult::Failure && self.failures >= self.threshold
    }

    /// The failures that would count against the container's next run.
    pub fn failures_carried_over(&self) -> u32 {
        if self.reaches_threshold() && self.result.is_final_for(self.probe) {
            0
        } else {
            self.failures
        }
    }
}
