//! Pods and the controllers that make them.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{
    App, Container, Costs, CronSpec, Generated, JobPolicies, JobSpec, Labels, Origin, PodLabels,
    PodSpec, Role, is_default,
};
use crate::kernel::{Fingerprint, Time};

pub const DEFAULT_NAMESPACE: &str = "default";

/// An object's identity. It prints as kubectl's `kind/name`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ObjectId {
    /// In lower case.
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl ObjectId {
    pub fn new(kind: &str, namespace: &str, name: &str) -> ObjectId {
        ObjectId {
            kind: kind.to_ascii_lowercase(),
            namespace: namespace.to_owned(),
            name: name.to_owned(),
        }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::default()
            .text(&self.kind)
            .text(&self.namespace)
            .text(&self.name)
    }

    /// Its kind as the API spells it, where podsim knows the kind.
    pub fn api_kind(&self) -> String {
        let known = KINDS
            .iter()
            .find(|(kind, _)| kind.eq_ignore_ascii_case(&self.kind));
        known.map_or(&*self.kind, |(kind, _)| kind).to_owned()
    }

    /// The CronJob that a Job's name is made from, with the minute for which it was scheduled.
    pub fn cron_job(&self) -> Option<(ObjectId, u64)> {
        let (name, minute) = self.name.rsplit_once('-').filter(|_| self.kind == "job")?;
        Some((
            ObjectId::new("cronjob", &self.namespace, name),
            minute.parse().ok()?,
        ))
    }

    /// With the namespace too, where that is not the default.
    pub fn qualified(&self) -> String {
        match self.namespace.as_str() {
            DEFAULT_NAMESPACE => self.to_string(),
            namespace => format!("{}/{namespace}/{}", self.kind, self.name),
        }
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}

/// The kinds that podsim knows, each with its short name.
const KINDS: [(&str, &str); 12] = [
    ("Pod", "po"),
    ("Deployment", "deploy"),
    ("ReplicaSet", "rs"),
    ("ReplicationController", "rc"),
    ("StatefulSet", "sts"),
    ("DaemonSet", "ds"),
    ("Job", "job"),
    ("CronJob", "cj"),
    ("Service", "svc"),
    ("Node", "no"),
    ("PodDisruptionBudget", "pdb"),
    ("HorizontalPodAutoscaler", "hpa"),
];

/// A kind as a user may type it (`deploy`, `Deployments`, `deployment.apps`), as podsim names it.
pub fn canonical_kind(typed: &str) -> String {
    let typed = typed
        .split('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let singular = typed.strip_suffix('s').unwrap_or(&typed);
    let is_meant = |(kind, short): &&(&str, &str)| {
        typed == *short || singular == *short || singular.eq_ignore_ascii_case(kind)
    };
    KINDS
        .iter()
        .find(is_meant)
        .map_or(typed.clone(), |(kind, _)| kind.to_ascii_lowercase())
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Workload {
    #[serde(flatten)]
    pub id: ObjectId,
    pub controller: Controller,
    /// The schedule of a CronJob. `controller` is then that of its Jobs.
    #[serde(skip_serializing_if = "is_default")]
    pub cron: Option<CronSpec>,
    /// `None` is one replica at first. Applied again it changes nothing, unless the last apply had
    /// a number.
    #[serde(skip_serializing_if = "is_default")]
    pub replicas: Option<u32>,
    /// The least size of an autoscaler that has no load to go by. It is the size where `replicas` is absent.
    #[serde(skip_serializing_if = "is_default")]
    pub min_replicas: Option<u32>,
    /// The sizes that its autoscaler may give it in this scenario.
    #[serde(skip)]
    pub autoscaled: Option<RangeInclusive<u32>>,
    #[serde(skip_serializing_if = "is_default")]
    pub min_ready_seconds: Time,
    /// Only a Deployment can be paused.
    #[serde(skip_serializing_if = "is_default")]
    pub paused: bool,
    /// Its `revisionHistoryLimit` is 0, so a finished rollout cannot be undone.
    #[serde(skip)]
    pub keeps_no_history: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Labels,
    pub pod: PodSpec,
    /// One for each of `pod.containers`.
    #[serde(skip_deserializing)]
    pub apps: Vec<App>,
    #[serde(skip)]
    pub job_policies: JobPolicies,
    /// A hash of the template's annotations and tolerations, which start a rollout but may change on a live pod.
    #[serde(skip)]
    pub mutable_rest: Fingerprint,
    /// A hash of the whole manifest, as `kubectl apply` keeps it in an annotation.
    #[serde(skip)]
    pub applied: Fingerprint,
    /// The fields of its spec that may not change and that podsim reads no further, each by its key.
    #[serde(skip)]
    pub immutable: Vec<(&'static str, Fingerprint)>,
    #[serde(skip)]
    pub requirements: Vec<Requirements>,
    /// Findings that a `podsim/ignore` annotation silences.
    #[serde(skip)]
    pub ignored: Vec<String>,
    #[serde(skip)]
    pub helm_hook: Option<HelmHook>,
    /// The kind of the controller among its `ownerReferences`.
    #[serde(skip)]
    pub controlled_by: Option<String>,
    #[serde(skip)]
    pub origin: Origin,
}

/// What a `helm.sh/hook` annotation makes of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HelmHook {
    /// Only `helm test` creates it.
    Test,
    /// It runs once around an install, an upgrade or the like.
    Release,
}

impl Workload {
    /// How many pods it keeps at once, a rollout's surge aside.
    pub fn size(&self, nodes: u32) -> u32 {
        match self.controller {
            Controller::Pod { .. } => 1,
            Controller::DaemonSet { .. } => nodes,
            Controller::Job(job) => job.parallelism.min(job.completions.unwrap_or(u32::MAX)),
            _ => {
                let most = self.autoscaled.as_ref().map_or(0, |sizes| *sizes.end());
                self.first_replicas().max(most)
            }
        }
    }

    /// The replicas that it is created with.
    pub fn first_replicas(&self) -> u32 {
        self.replicas.or(self.min_replicas).unwrap_or(1)
    }

    /// Those that it has once its autoscaler has brought it within its bounds. That leaves 0 alone.
    pub fn settled_replicas(&self) -> u32 {
        match (self.first_replicas(), &self.autoscaled) {
            (replicas @ 1.., Some(sizes)) => replicas.clamp(*sizes.start(), *sizes.end()),
            (replicas, _) => replicas,
        }
    }

    /// Whether it is of a kind that can be scaled.
    pub fn has_replicas(&self) -> bool {
        matches!(
            self.controller,
            Controller::ReplicaSet | Controller::Deployment { .. } | Controller::StatefulSet { .. }
        )
    }

    pub fn pod_labels(&self) -> PodLabels<'_> {
        let name = &self.id.name;
        PodLabels {
            template: &self.labels,
            generated: match self.controller {
                Controller::StatefulSet { .. } => Generated::StatefulSet(name),
                Controller::Job(job) if job.is_indexed => Generated::IndexedJob(name),
                Controller::Job(_) => Generated::Job(name),
                _ => Generated::None,
            },
        }
    }

    pub fn is_bare_pod(&self) -> bool {
        matches!(self.controller, Controller::Pod { .. })
    }

    pub fn is_static_pod(&self) -> bool {
        self.controller == Controller::Pod { is_static: true }
    }

    pub fn is_job(&self) -> bool {
        matches!(self.controller, Controller::Job(_))
    }

    /// Whether the container has work to do and then ends: a plain init container, or a Job's.
    pub fn is_task(&self, container: &Container) -> bool {
        container.role == Role::Init || container.role == Role::Regular && self.is_job()
    }

    /// By a `podsim/ignore` annotation, for the whole workload or for the container.
    pub fn silences(&self, name: FindingName, container: &Container) -> bool {
        self.ignored.contains(&name.to_string())
            || self.ignored.contains(&format!("{name}.{}", container.name))
    }

    pub fn container(&self, name: &str) -> Option<usize> {
        self.pod
            .containers
            .iter()
            .position(|container| container.name == name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub enum Controller {
    Pod {
        #[serde(rename = "static", default, skip_serializing_if = "is_default")]
        is_static: bool,
    },
    /// Also a ReplicationController, and a custom kind with a pod template.
    #[default]
    ReplicaSet,
    Deployment {
        /// `None` is Recreate.
        rolling_update: Option<RollingUpdate>,
        progress_deadline_seconds: Time,
    },
    StatefulSet {
        parallel: bool,
        /// `None` is OnDelete.
        partition: Option<u32>,
        first_ordinal: u32,
        /// `type: RollingUpdate` is given and `rollingUpdate` is not, which no default then adds.
        #[serde(default, skip_serializing_if = "is_default")]
        bare_rolling_update: bool,
        /// Where it is given, and the version has it.
        #[serde(default, skip_serializing_if = "is_default")]
        max_unavailable: Option<Amount>,
    },
    DaemonSet {
        /// `None` is OnDelete.
        rolling_update: Option<RollingUpdate>,
    },
    Job(JobSpec),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RollingUpdate {
    pub max_surge: Amount,
    pub max_unavailable: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Amount {
    Pods(u32),
    Percent(u32),
}

impl Amount {
    /// The pods that it comes to, of `total`.
    pub fn rounded_up(self, total: u32) -> u32 {
        self.hundredths(total)
            .div_ceil(100)
            .try_into()
            .unwrap_or(u32::MAX)
    }

    pub fn rounded_down(self, total: u32) -> u32 {
        (self.hundredths(total) / 100)
            .try_into()
            .unwrap_or(u32::MAX)
    }

    fn hundredths(self, total: u32) -> u64 {
        match self {
            Amount::Pods(pods) => u64::from(pods) * 100,
            Amount::Percent(percent) => u64::from(percent) * u64::from(total),
        }
    }

    pub fn is_zero(self) -> bool {
        matches!(self, Amount::Pods(0) | Amount::Percent(0))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Amount::Pods(pods) => write!(f, "{pods}"),
            Amount::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

/// What `check` holds a container to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Requirements {
    pub startup: Option<Time>,
    /// The CPU time of a start, which the container's limit makes a requirement on `startup`.
    pub startup_cpu: Option<Time>,
    pub stall: Option<Time>,
    /// [`Time::NEVER`] waives it.
    pub restart_within: Option<Time>,
}

impl Requirements {
    pub fn or(self, other: Requirements) -> Requirements {
        Requirements {
            startup: self.startup.or(other.startup),
            startup_cpu: self.startup_cpu.or(other.startup_cpu),
            stall: self.stall.or(other.stall),
            restart_within: self.restart_within.or(other.restart_within),
        }
    }

    /// How long the start's CPU takes in this container, if any is required.
    pub fn time_for_startup_cpu(self, container: &Container) -> Option<Time> {
        let costs = Costs {
            limits: container.limits,
            ..Costs::default()
        };
        // A start is seldom spread over cores, so a higher limit is not counted on.
        let cpu_time = self.startup_cpu.filter(|&time| time > Time::ZERO)?;
        Some(costs.time_for(cpu_time).max(cpu_time))
    }

    /// The same, with that time in `startup`.
    pub fn under_limits_of(self, container: &Container) -> Requirements {
        Requirements {
            startup: self.startup.max(self.time_for_startup_cpu(container)),
            ..self
        }
    }
}

super::words!(
    /// A kind of mistake that `check` finds. `docs/check.md` describes each.
    #[non_exhaustive]
    FindingName {
    ProbeNeverRuns = "probe-never-runs",
    ProbePortUndeclared = "probe-port-undeclared",
    LivenessBeforeReadiness = "liveness-before-readiness",
    LivenessSingleFailure = "liveness-single-failure",
    PreStopUsesGrace = "prestop-uses-grace",
    NoReadinessProbe = "no-readiness-probe",
    NoDrainTime = "no-drain-time",
    RolloutOutrunsCrash = "rollout-outruns-crash",
    ServicePortUnresolved = "service-port-unresolved",
    BudgetBlocksDrain = "budget-blocks-drain",
    MemoryLimitTooLow = "memory-limit-too-low",
    AutoscalerWithoutRequest = "autoscaler-without-request",
});
