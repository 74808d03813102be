//! Conditions, and the reasons that a status gives.

use super::{Word, open_words, words};

open_words!(
    /// The type of a condition. Readiness gates and operators name their own.
    ConditionType {
        PodScheduled, PodReadyToStartContainers, Initialized, ContainersReady, Ready,
        AllContainersRestarting, DisruptionTarget, Available, Progressing, SuccessCriteriaMet, Complete, FailureTarget,
        Failed,
        Suspended,
        DisruptionAllowed,
        AbleToScale, ScalingActive, ScalingLimited,
    }
);

words!(
    /// Whether a condition holds.
    ConditionStatus { True = "True", False = "False", Unknown = "Unknown" }
);

impl From<bool> for ConditionStatus {
    fn from(holds: bool) -> ConditionStatus {
        if holds {
            ConditionStatus::True
        } else {
            ConditionStatus::False
        }
    }
}

open_words!(
    /// The `reason` of a condition, of a container's state or of a pod.
    Reason {
        // Why a container waits.
        ContainerCreating, PodInitializing, CrashLoopBackOff, ErrImagePull, ImagePullBackOff,
        ErrImageNeverPull, PostStartHookError, RestartingAllContainers,
        CreateContainerConfigError, RunContainerError,
        // Why a container has terminated.
        Completed, Error, OOMKilled, ContainerStatusUnknown,Unknown, StartError,
        // The reasons of a pod's conditions.
        Unschedulable, SchedulingGated, ContainersNotInitialized, ContainersNotReady,
        ReadinessGatesNotReady, PodCompleted, PodFailed, DeletionByTaintManager,EvictionByEvictionAPI,
        RestartAllContainersStarted,
        // The reasons of a Deployment's conditions.
        MinimumReplicasAvailable, MinimumReplicasUnavailable, NewReplicaSetCreated,
        FoundNewReplicaSet, ReplicaSetUpdated, NewReplicaSetAvailable, ProgressDeadlineExceeded,
        DeploymentPaused, DeploymentResumed,
        // The reasons of a budget's condition.
SufficientPods, InsufficientPods, SyncFailed,
        // The reasons of an autoscaler's conditions.
        SucceededGetScale, FailedGetScale, ReadyForNewScale, ScaleUpStabilized, ScaleDownStabilized, SucceededRescale,
        ValidMetricFound, ScalingDisabled, AmbiguousSelector, FailedGetResourceMetric, FailedGetContainerResourceMetric,
        DesiredWithinRange, ScaleUpLimit, ScaleDownLimit, TooManyReplicas, TooFewReplicas,
        // The reasons of a Job's conditions. The last is also that of a pod.
        CompletionsReached, BackoffLimitExceeded, MaxFailedIndexesExceeded, FailedIndexes, PodFailurePolicy,
        SuccessPolicy, JobSuspended, JobResumed, DeadlineExceeded,
    }
);

/// One condition of a pod or a workload.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// Its `type`.
    pub kind: ConditionType,
    /// Whether it holds.
    pub status: ConditionStatus,
    /// Why, where Kubernetes says.
    pub reason: Option<Reason>,
}

impl Condition {
    pub(crate) fn new(
        kind: ConditionType,
        holds: bool,
        reason: impl Into<Option<Reason>>,
    ) -> Condition {
        Condition {
            kind,
            status: holds.into(),
            reason: reason.into(),
        }
    }

    /// Reads what [`Condition::value`] writes.
    pub(crate) fn parse(kind: ConditionType, value: &str) -> Option<Condition> {
        let (status, reason) = value.split_once(' ').unzip();
        let status = ConditionStatus::named(status.unwrap_or(value))?;
        Some(Condition {
            kind,
            status,
            reason: reason.map(Reason::from),
        })
    }

    /// The status with any reason, as traces and `expect` have it: `False ContainersNotReady`.
    pub fn value(&self) -> String {
        match &self.reason {
            Some(reason) => format!("{} {reason}", self.status),
            None => self.status.to_string(),
        }
    }

    /// Whether its status is True.
    pub fn is_true(&self) -> bool {
        self.status == ConditionStatus::True
    }
}
