//! The lines of a trace. `docs/trace.md` describes their JSON form.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cause, Conditions, Row};
use crate::kernel::Time;
use crate::spec::{
    Condition, ConditionStatus, ConditionType, DEFAULT_NAMESPACE, ObjectId, ProbeKind, Reason,
    is_default, open_words, words,
};

pub type Text = Cow<'static, str>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub t: Time,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "source", rename_all = "lowercase")]
pub enum Body {
    Process(Process),
    Probe(ProbeAttempt),
    Row(Row),
    Event(Event),
    Endpoints(Endpoints),
    /// Of a Deployment or a Job, the kinds that recordings have.
    Workload(WorkloadStatus),
    /// Of any other workload.
    Controller(WorkloadStatus),
    Traffic(TrafficMix),
    Dependency(DependencyState),
    Object(ObjectStatus),
    Action(ActionTaken),
    #[serde(other)]
    Unknown,
}

fn default_namespace() -> String {
    DEFAULT_NAMESPACE.to_owned()
}

/// A recording has no uids, and one namespace.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PodRef {
    #[serde(default = "default_namespace")]
    pub namespace: String,
    #[serde(rename = "pod")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub uid: String,
}

/// `object` is `kind/name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ObjectRef {
    #[serde(default = "default_namespace")]
    pub namespace: String,
    pub object: String,
}

impl ObjectRef {
    pub fn id(&self) -> ObjectId {
        let (kind, name) = self.object.split_once('/').unwrap_or(("", &self.object));
        ObjectId::new(kind, &self.namespace, name)
    }
}

impl From<&ObjectId> for ObjectRef {
    fn from(id: &ObjectId) -> ObjectRef {
        ObjectRef {
            namespace: id.namespace.clone(),
            object: id.to_string(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ServiceRef {
    #[serde(default = "default_namespace")]
    pub namespace: String,
    pub service: String,
}

impl ServiceRef {
    pub fn id(&self) -> ObjectId {
        ObjectId::new("service", &self.namespace, &self.service)
    }
}

impl From<&ObjectId> for ServiceRef {
    fn from(id: &ObjectId) -> ServiceRef {
        ServiceRef {
            namespace: id.namespace.clone(),
            service: id.name.clone(),
        }
    }
}

/// What the process in a container sees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Process {
    #[serde(flatten)]
    pub pod: Arc<PodRef>,
    pub container: Arc<str>,
    pub run: u32,
    #[serde(flatten)]
    pub what: What,
    /// Of a restart, and of the exit that a kill led to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "camelCase")]
pub enum What {
    Start,
    Sigterm,
    Exit {
        code: i32,
        #[serde(default, skip_serializing_if = "is_default")]
        oom: bool,
    },
    PostStart,
    PreStop,
    Check {
        probe: Text,
        effect: Text,
    },
    #[serde(other)]
    Unknown,
}

words!(ProbeResult { Success = "success", Failure = "failure", Unknown = "unknown" });

/// A check that did not pass, or the pass that ends a streak of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProbeAttempt {
    #[serde(flatten)]
    pub pod: Arc<PodRef>,
    pub container: Arc<str>,
    pub run: u32,
    pub probe: ProbeKind,
    pub result: ProbeResult,
    /// When the check was sent.
    pub began: Time,
    /// Failures in a row, this one included.
    pub failures: u32,
    pub threshold: u32,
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

words!(EventType { Normal = "Normal", Warning = "Warning" });

open_words!(
    /// The `reason` of an event.
    EventReason {
        Scheduled, FailedScheduling, Pulling, Pulled, Failed, ErrImageNeverPull, Created, Started,
        Unhealthy, Killing, BackOff, FailedPostStartHook, FailedPreStopHook, DeadlineExceeded,
        NodeNotReady, TaintManagerEviction, ScalingReplicaSet, SuccessfulCreate, SuccessfulDelete,
        Completed, BackoffLimitExceeded,
    }
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    #[serde(flatten)]
    pub about: ObjectRef,
    #[serde(default, skip_serializing_if = "is_default")]
    pub uid: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub container: Option<Arc<str>>,
    #[serde(rename = "type")]
    pub kind: EventType,
    pub reason: EventReason,
    pub message: String,
    pub count: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
}

impl Event {
    pub fn pod(&self) -> Option<PodRef> {
        let name = self.about.object.strip_prefix("pod/")?.to_owned();
        Some(PodRef {
            namespace: self.about.namespace.clone(),
            name,
            uid: self.uid.clone(),
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EndpointConditions {
    pub ready: bool,
    pub serving: bool,
    pub terminating: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Endpoints {
    #[serde(flatten)]
    pub service: Arc<ServiceRef>,
    pub ready: u32,
    pub serving: u32,
    pub terminating: u32,
    #[serde(default)]
    pub changed: BTreeMap<String, Option<EndpointConditions>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}

/// As in the API, a count of 0 is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Counts {
    #[serde(skip_serializing_if = "is_default")]
    pub observed_generation: u32,
    /// Replicas, nodes or completions that the spec asks for.
    #[serde(skip_serializing_if = "is_default")]
    pub desired: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub replicas: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub updated_replicas: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub ready_replicas: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub available_replicas: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub unavailable_replicas: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub active: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub ready: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub terminating: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub succeeded: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub failed: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WorkloadStatus {
    #[serde(flatten)]
    pub about: Arc<ObjectRef>,
    #[serde(flatten)]
    pub counts: Counts,
    #[serde(default)]
    pub conditions: Conditions,
    /// Rises with each change of the pod template.
    #[serde(default, skip_serializing_if = "is_default")]
    pub revision: u32,
    /// Pods are still to be replaced, or to become available, since the last such change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rolling: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub created_at: Option<Time>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}

words!(Loss {
    Starting = "starting", Failing = "failing", Hung = "hung", Stopped = "stopped", Unreachable = "unreachable",
    NoEndpoint = "noEndpoint",
});

/// How a Service's requests fare from now until its next such record. Rates are requests in 1,000 s.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrafficMix {
    #[serde(flatten)]
    pub service: Arc<ServiceRef>,
    pub rate: u64,
    pub failing: BTreeMap<Loss, u64>,
}

words!(Health { Up = "up", Slow = "slow", Down = "down", Overloaded = "overloaded" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DependencyState {
    pub dependency: String,
    pub state: Health,
}

/// An operator's object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectStatus {
    #[serde(flatten)]
    pub about: ObjectRef,
    pub generation: u32,
    pub conditions: Vec<ObjectCondition>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleting: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectCondition {
    #[serde(rename = "type")]
    pub kind: ConditionType,
    pub status: ConditionStatus,
    pub reason: Reason,
    pub message: String,
    pub observed_generation: u32,
}

impl ObjectStatus {
    /// Whether the condition was written for an earlier generation of the object.
    pub fn is_stale(&self, condition: &ObjectCondition) -> bool {
        condition.observed_generation < self.generation
    }
}

impl ObjectCondition {
    /// Its type, status and reason.
    pub fn condition(&self) -> Condition {
        Condition {
            kind: self.kind.clone(),
            status: self.status,
            reason: Some(self.reason.clone()),
        }
    }
}

/// One of the scenario's actions, and the API server's answer if that was no.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionTaken {
    pub action: Text,
    pub object: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: String,
    /// A word such as `Forbidden` or `NotFound`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub refused: Option<Text>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: String,
}

impl std::fmt::Display for ActionTaken {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(format!("{} {} {}", self.action, self.object, self.value).trim_end())?;
        if self.refused.is_some() {
            write!(f, " was refused: {}", self.message)?;
        }
        Ok(())
    }
}
