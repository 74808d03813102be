//! The lines of a trace. `docs/trace.md` describes their JSON form.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    AutoscalerStatus, BudgetStatus, Cause, NodeChange, ProbeAttempt, Process, Row, ServiceLoad,
    Sighting, Usage, WorkloadStatus,
};
use crate::kernel::Time;
use crate::spec::{
    Condition, ConditionStatus, ConditionType, DEFAULT_NAMESPACE, ObjectId, Reason, is_default,
    open_words, words,
};

pub type Text = Cow<'static, str>;

/// One line of a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// When it happened.
    pub t: Time,
    /// What happened.
    #[serde(flatten)]
    pub body: Body,
}

/// What a record says. In JSON, `source` tells which.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "source", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Body {
    /// Something that a container's process did or saw.
    Process(Process),
    /// The result of a check.
    Probe(ProbeAttempt),
    /// A change of a pod.
    Row(Row),
    /// An event, as `kubectl events` has it.
    Event(Event),
    /// A change of a Service's endpoints.
    Endpoints(Endpoints),
    /// The status of a Deployment or a Job.
    Workload(WorkloadStatus),
    /// The status of any other workload.
    Controller(WorkloadStatus),
    /// A change in how a Service's requests fare.
    Traffic(TrafficMix),
    /// A change of something that apps depend on.
    Dependency(DependencyState),
    /// A change of an operator's object.
    Object(ObjectStatus),
    /// One of the scenario's actions.
    Action(ActionTaken),
    /// Something that has happened to a node.
    Node(NodeChange),
    /// A change of a PodDisruptionBudget.
    Budget(BudgetStatus),
    /// A change of the load on a Service's pods.
    Load(ServiceLoad),
    /// A change in what a container uses.
    Usage(Box<Usage>),
    /// A change of a HorizontalPodAutoscaler.
    Autoscaler(Box<AutoscalerStatus>),
    /// How well a row of a real pod is known.
    Sighting(Sighting),
    /// A source that a later podsim wrote.
    #[serde(other)]
    Unknown,
}

fn default_namespace() -> String {
    DEFAULT_NAMESPACE.to_owned()
}

/// Which pod a record is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PodRef {
    /// Its namespace.
    #[serde(default = "default_namespace")]
    pub namespace: String,
    /// Its name.
    #[serde(rename = "pod")]
    pub name: String,
    /// Tells it from another of the same name. A recording has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uid: String,
}

/// A uid is enough, where there is one. Every record of a pod is looked up by this.
impl std::hash::Hash for PodRef {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let key = if self.uid.is_empty() {
            &self.name
        } else {
            &self.uid
        };
        state.write(key.as_bytes());
    }
}

/// Which object a record is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ObjectRef {
    /// Its namespace.
    #[serde(default = "default_namespace")]
    pub namespace: String,
    /// As `kind/name`.
    pub object: String,
}

impl ObjectRef {
    pub(crate) fn id(&self) -> ObjectId {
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

/// Which Service a record is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ServiceRef {
    /// Its namespace.
    #[serde(default = "default_namespace")]
    pub namespace: String,
    /// Its name.
    pub service: String,
}

impl ServiceRef {
    pub(crate) fn id(&self) -> ObjectId {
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

words!(
    /// The `type` of an event.
    EventType { Normal = "Normal", Warning = "Warning" });

open_words!(
    /// The `reason` of an event.
    EventReason {
        Scheduled, FailedScheduling, Pulling, Pulled, Failed, ErrImageNeverPull, Created, Started,
        Unhealthy, Killing, BackOff, FailedPostStartHook, FailedPreStopHook, DeadlineExceeded,
        NodeNotReady, TaintManagerEviction, ScalingReplicaSet, SuccessfulCreate, SuccessfulDelete,
        Completed, BackoffLimitExceeded, SandboxChanged, FailedMount,
        MaxFailedIndexesExceeded, FailedIndexes, PodFailurePolicy, Suspended, Resumed,
        SawCompletedJob, MissingJob, JobAlreadyActive, TooManyMissedTimes,NodeNotSchedulable, NodeSchedulable,NoPods, UnmanagedPods, CalculateExpectedPodCountFailed, MultiplePodDisruptionBudgets,
        SuccessfulRescale, FailedGetScale, FailedGetResourceMetric, FailedGetContainerResourceMetric,
        FailedComputeMetricsReplicas, AmbiguousSelector,
    }
);

/// One occurrence of an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The object that it is about.
    #[serde(flatten)]
    pub about: ObjectRef,
    /// The pod's, in a simulation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uid: String,
    /// The container, where it is about one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub container: Option<Arc<str>>,
    /// Its `type`.
    #[serde(rename = "type")]
    pub kind: EventType,
    /// Its `reason`.
    pub reason: EventReason,
    /// Its text.
    pub message: String,
    /// How often it has come so far.
    pub count: Option<u32>,
    /// Why the kubelet killed a container, or refused to start it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
}

impl Event {
    /// The pod that it is about, if it is about one.
    pub fn pod(&self) -> Option<PodRef> {
        let name = self.about.object.strip_prefix("pod/")?.to_owned();
        Some(PodRef {
            namespace: self.about.namespace.clone(),
            name,
            uid: self.uid.clone(),
        })
    }
}

/// One pod in an EndpointSlice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct EndpointConditions {
    /// It gets new requests.
    pub ready: bool,
    /// It is Ready, whether or not it is being deleted.
    pub serving: bool,
    /// It is being deleted.
    pub terminating: bool,
}

/// How many of a Service's endpoints have each condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Endpoints {
    /// The Service.
    #[serde(flatten)]
    pub service: Arc<ServiceRef>,
    /// Those that get new requests.
    pub ready: u32,
    /// Those that are Ready.
    pub serving: u32,
    /// Those that are being deleted.
    pub terminating: u32,
    /// By pod: its new conditions, or `None` if it has left.
    #[serde(default)]
    pub changed: BTreeMap<String, Option<EndpointConditions>>,
    /// The object has been removed, and this is its last record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}

words!(
    /// Why a request fails.
    #[non_exhaustive]
    Loss {
    Starting = "starting", Failing = "failing", Hung = "hung", Stopped = "stopped", Unreachable = "unreachable",
    NoEndpoint = "noEndpoint", TimedOut = "timedOut", QueueFull = "queueFull",
});

/// How a Service's requests fare from now until its next such record. Rates are requests in 1,000 s.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TrafficMix {
    /// The Service.
    #[serde(flatten)]
    pub service: Arc<ServiceRef>,
    /// All that users send, their retries aside.
    pub rate: u64,
    /// Those that fail for good, by the reason of their last attempt.
    pub failing: BTreeMap<Loss, u64>,
}

words!(
    /// How a dependency is.
    #[non_exhaustive]
    Health { Up = "up", Slow = "slow", Down = "down", Overloaded = "overloaded" });

/// How one of the scenario's `dependencies` is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DependencyState {
    /// Its name.
    pub dependency: String,
    /// How it is from now on.
    pub state: Health,
}

/// An operator's object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ObjectStatus {
    /// The object.
    #[serde(flatten)]
    pub about: ObjectRef,
    /// Rises with each edit.
    pub generation: u32,
    /// As its operator last wrote them.
    pub conditions: Vec<ObjectCondition>,
    /// It has been deleted, and waits for its finalizer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleting: bool,
    /// The object has been removed, and this is its last record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}

/// One condition of an operator's object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ObjectCondition {
    /// Its `type`.
    #[serde(rename = "type")]
    pub kind: ConditionType,
    /// Whether it holds.
    pub status: ConditionStatus,
    /// Why, in a word.
    pub reason: Reason,
    /// Why, in a sentence.
    pub message: String,
    /// The generation that it was written for.
    pub observed_generation: u32,
    /// While it is False for want of another condition or object: which.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waits_for: Option<Awaited>,
}

/// What keeps a condition False.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Awaited {
    /// The object, which may be the condition's own.
    #[serde(flatten)]
    pub about: ObjectRef,
    /// Its condition that is not True. With none, it is whether the object exists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub condition: Option<ConditionType>,
}

impl ObjectStatus {
    /// Whether it has this condition, True and not stale.
    pub(crate) fn is_true(&self, name: &str) -> bool {
        self.conditions.iter().any(|each| {
            each.kind.as_str() == name
                && each.status == ConditionStatus::True
                && !self.is_stale(each)
        })
    }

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
#[non_exhaustive]
pub struct ActionTaken {
    /// Its key in the scenario, such as `delete`.
    pub action: Text,
    /// What it was done to.
    pub object: String,
    /// The image, the size or the condition that it set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: String,
    /// A word such as `Forbidden` or `NotFound`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub refused: Option<Text>,
    /// The API server's message, if it was refused.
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
