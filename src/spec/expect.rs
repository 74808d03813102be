//! A scenario's `expect`.

use std::fmt;

use super::{Condition, Count, ObjectId, Origin, Quantity, Range, Span, words};

/// One item of `expect`.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    pub moment: Moment,
    pub subject: Subject,
    pub claims: Vec<Claim>,
    /// What it means if this does not hold, in the scenario's own words.
    pub harm: String,
    pub origin: Origin,
}

/// When an expectation is to hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    /// Throughout the span. `at` is a span of one instant.
    During(Span),
    /// At some moment of the span.
    Within(Span),
    End,
}

/// What an expectation is about.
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

/// That a field of the subject has some value.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub field: Field,
    pub wanted: Wanted,
}

/// The value, or the values, that a claim accepts.
#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Flag(bool),
    Text(String),
    Count(Count),
    Span(Span),
    Quantity(Range<Quantity>),
    /// With no reason, any reason will do.
    Condition(Condition),
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Wanted::Flag(flag) => flag.fmt(f),
            Wanted::Text(text) => text.fmt(f),
            Wanted::Count(count) => count.fmt(f),
            Wanted::Span(span) => span.fmt(f),
            Wanted::Quantity(range) => range.fmt(f),
            Wanted::Condition(condition) => condition.value().fmt(f),
        }
    }
}

/// What a field's value is written as.
#[derive(Clone, Copy, PartialEq)]
pub enum FieldType {
    Flag,
    /// A READY cell, or a flag.
    Readiness,
    Text,
    Phase,
    Count,
    Span,
    Quantity,
    Conditions,
}

/// What a field can be said of.
#[derive(Clone, Copy, PartialEq)]
pub enum SubjectKind {
    Pod,
    Container,
    Run,
    Service,
    Workload,
    Job,
    CronJob,
    Budget,
    Autoscaler,
    Node,
    /// An operator's.
    Object,
}

macro_rules! fields {
    ($($variant:ident = $name:literal, $type:ident, [$($subject:ident),+], $about:literal;)+) => {
        words!(
            /// What `expect` can speak of. The parser, the schema and their messages go by this
            /// table, and `analysis::fields` reads each from the cluster.
            Field { $($variant = $name),+ }
        );

        impl Field {
            pub fn value_type(self) -> FieldType {
                match self { $(Field::$variant => FieldType::$type),+ }
            }

            pub fn applies_to(self, subject: SubjectKind) -> bool {
                match self { $(Field::$variant => matches!(subject, $(SubjectKind::$subject)|+)),+ }
            }

            pub fn about(self) -> &'static str {
                match self { $(Field::$variant => $about),+ }
            }
        }
    };
}

fields! {
    Ready = "ready", Readiness, [Pod, Container, Node], "A pod's READY cell, such as 0/1; or true or false.";
    Status = "status", Text, [Pod, Container, Node], "A pod's or a node's STATUS cell.";
    Restarts = "restarts", Count, [Pod, Container], "A pod's or a container's restarts.";
    Phase = "phase", Phase, [Pod], "A pod's phase.";
    Waited = "waited", Span, [Run], "From the exit of the run before to this run's start.";
    Lived = "lived", Span, [Run], "From the run's start to its exit.";
    ExitCode = "exitCode", Count, [Run, Container], "The run's exit code.";
    Cpu = "cpu", Quantity, [Pod, Container], "The CPU that a pod or a container uses, as in ..500m.";
    Memory = "memory", Quantity, [Pod, Container], "The memory that a pod or a container uses, as in ..512Mi.";
    Backlog = "backlog", Count, [Pod, Container], "The requests that wait in a pod or a container.";
    ReadyEndpoints = "readyEndpoints", Count, [Service], "A Service's endpoints that get new requests.";
    ServingEndpoints = "servingEndpoints", Count, [Service], "A Service's endpoints that are Ready.";
    TerminatingEndpoints = "terminatingEndpoints", Count, [Service], "A Service's endpoints that are being deleted.";
    FailedRequests = "failedRequests", Count, [Service], "The requests to a Service that have failed so far.";
    Latency = "latency", Span, [Service], "How long the slowest pod of a Service takes to answer.";
    Replicas = "replicas", Count, [Workload], "A workload's pods that are neither finished nor being deleted.";
    ReadyReplicas = "readyReplicas", Count, [Workload], "A workload's pods that are Ready.";
    AvailableReplicas = "availableReplicas", Count, [Workload], "A workload's pods that have been Ready for minReadySeconds.";
    UpdatedReplicas = "updatedReplicas", Count, [Workload], "A workload's pods that have its current template.";
    Active = "active", Count, [Job, CronJob], "A Job's pods, or a CronJob's Jobs.";
    Succeeded = "succeeded", Count, [Job, CronJob], "A Job's pods, or a CronJob's Jobs.";
    Failed = "failed", Count, [Job, CronJob], "A Job's pods, or a CronJob's Jobs.";
    Started = "started", Count, [CronJob], "The Jobs that a CronJob has made.";
    Missed = "missed", Count, [CronJob], "A CronJob's scheduled times that got no Job.";
    DisruptionsAllowed = "disruptionsAllowed", Count, [Budget], "The evictions that a budget would allow now.";
    CurrentHealthy = "currentHealthy", Count, [Budget], "A budget's pods that are Ready and not being deleted.";
    DesiredHealthy = "desiredHealthy", Count, [Budget], "How many of those it demands.";
    ExpectedPods = "expectedPods", Count, [Budget], "The number that its percentages are of.";
    CurrentReplicas = "currentReplicas", Count, [Autoscaler], "The replicas that an autoscaler found at its last sync.";
    DesiredReplicas = "desiredReplicas", Count, [Autoscaler], "The replicas that it asked for then.";
    Utilization = "utilization", Count, [Autoscaler], "The percentage of their requests that its pods use, by its first metric of that kind.";
    Drained = "drained", Flag, [Node], "The node's latest drain has finished. It stays true after an uncordon.";
    Cordoned = "cordoned", Flag, [Node], "The node takes no new pods.";
    Generation = "generation", Count, [Object], "How often an operator's object has been made or edited.";
    ObservedGeneration = "observedGeneration", Count, [Workload, Object], "The generation that a controller or an operator has seen.";
    Conditions = "conditions", Conditions, [Pod, Workload, Job, CronJob, Budget, Autoscaler, Object], "By type: true, false, or a status and a reason.";
    Exists = "exists", Flag, [Pod, Run, Service, Workload, Job, CronJob, Budget, Autoscaler, Object], "Whether the object is there.";
}
