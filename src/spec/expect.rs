//! A scenario's `expect`.

use std::fmt;

use super::{Condition, Count, ObjectId, Origin, Span, words};

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    pub moment: Moment,
    pub subject: Subject,
    pub claims: Vec<Claim>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    /// Throughout the span. `at` is a span of one instant.
    During(Span),
    /// At some moment of the span.
    Within(Span),
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Pods {
        pods: PodSelection,
        container: Option<String>,
    },
    Run {
        pods: PodSelection,
        container: String,
        run: u32,
    },
    Object(ObjectId),
}

/// All of a workload's pods, or the one with this name.
#[derive(Clone, Debug, PartialEq)]
pub struct PodSelection {
    pub owner: ObjectId,
    pub name: Option<String>,
}

impl fmt::Display for PodSelection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "pod/{}", self.name.as_ref().unwrap_or(&self.owner.name))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Text(Field, String),
    Count(Field, Count),
    Span(Field, Span),
    /// With no reason, any reason will do.
    Condition(Condition),
}

words!(Field {
    Exists = "exists",
    Ready = "ready",
    Status = "status",
    Phase = "phase",
    Restarts = "restarts",
    Waited = "waited",
    Lived = "lived",
    ExitCode = "exitCode",
    ReadyEndpoints = "readyEndpoints",
    ServingEndpoints = "servingEndpoints",
    TerminatingEndpoints = "terminatingEndpoints",
    FailedRequests = "failedRequests",
    Replicas = "replicas",
    ReadyReplicas = "readyReplicas",
    AvailableReplicas = "availableReplicas",
    UpdatedReplicas = "updatedReplicas",
    Active = "active",
    Succeeded = "succeeded",
    Failed = "failed",
    Generation = "generation",
    ObservedGeneration = "observedGeneration",
});
