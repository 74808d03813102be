//! A HorizontalPodAutoscaler, with the API server's defaults filled in.

use super::{Amount, ObjectId, Origin, Quantity, Resource, Workload, words};
use crate::kernel::Time;

pub const AUTOSCALER: &str = "horizontalpodautoscaler";
/// That of metrics-server's released manifest.
pub const DEFAULT_METRIC_RESOLUTION: Time = Time::secs(15);
/// `--horizontal-pod-autoscaler-downscale-stabilization`.
pub const DOWNSCALE_WINDOW: Time = Time::secs(300);
/// `--horizontal-pod-autoscaler-tolerance`.
pub const TOLERANCE: f64 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub struct Autoscaler {
    pub id: ObjectId,
    pub target: ObjectId,
    pub min_replicas: u32,
    pub max_replicas: u32,
    pub metrics: Vec<Metric>,
    /// The types of its metrics that podsim does not model.
    pub other_metrics: Vec<&'static str>,
    pub behavior: Option<ScalingBehavior>,
    pub origin: Origin,
}

/// A metric of the type Resource or ContainerResource.
#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    pub resource: Resource,
    pub container: Option<String>,
    pub target: MetricTarget,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MetricTarget {
    /// A percentage of the requests.
    Utilization(u32),
    AverageValue(Quantity),
}

impl Metric {
    /// Whether the scenario says how much of it any of the workload's containers that count uses.
    pub fn has_load(&self, workload: &Workload) -> bool {
        let containers = workload.pod.containers.iter().zip(&workload.apps);
        let counted = containers.filter(|(container, _)| self.counts(&container.name));
        let mut layers = counted.flat_map(|(_, app)| app.layers());
        layers.any(|layer| match self.resource {
            Resource::Cpu => layer.cpu.is_some(),
            Resource::Memory => layer.memory.is_some(),
        })
    }

    pub fn counts(&self, container: &str) -> bool {
        self.container.as_ref().is_none_or(|name| name == container)
    }

    /// What a pod requests of it, in thousandths (`calculateRequests`). The error is the container
    /// that has no request.
    pub fn request<'w>(&self, workload: &'w Workload) -> Result<i128, &'w str> {
        let thousandths = |amount: u64| match self.resource {
            Resource::Cpu => i128::from(amount),
            Resource::Memory => i128::from(amount) * 1000,
        };
        let pod = &workload.pod;
        if let (None, Some(own)) = (&self.container, pod.own_requests.of(self.resource)) {
            return Ok(thousandths(own));
        }
        let running = pod
            .containers
            .iter()
            .filter(|it| it.role != super::Role::Init);
        let each = running.filter(|it| self.counts(&it.name)).map(|it| {
            let request = it.requests.of(self.resource);
            request.map(thousandths).ok_or(it.name.as_str())
        });
        each.sum()
    }

    /// The container for want of whose request no utilization can be worked out.
    pub fn missing_request<'w>(&self, workload: &'w Workload) -> Option<&'w str> {
        let is_of_requests = matches!(self.target, MetricTarget::Utilization(_));
        self.request(workload).err().filter(|_| is_of_requests)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScalingBehavior {
    pub up: ScalingRules,
    pub down: ScalingRules,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScalingRules {
    pub stabilization_window: Time,
    pub select_policy: SelectPolicy,
    pub policies: Vec<ScalingPolicy>,
    pub tolerance: f64,
}

words!(SelectPolicy { Disabled = "Disabled", Max = "Max", Min = "Min" });

/// The most that the replicas may change by in a period.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScalingPolicy {
    pub change: Amount,
    pub period: Time,
}

/// apis/autoscaling/v2/defaults.go.
impl Default for ScalingBehavior {
    fn default() -> ScalingBehavior {
        let rules = |stabilization_window, changes: &[Amount]| {
            let period = Time::secs(15);
            let policies = changes
                .iter()
                .map(|&change| ScalingPolicy { change, period });
            ScalingRules {
                stabilization_window,
                select_policy: SelectPolicy::Max,
                policies: policies.collect(),
                tolerance: TOLERANCE,
            }
        };
        ScalingBehavior {
            up: rules(Time::ZERO, &[Amount::Pods(4), Amount::Percent(100)]),
            down: rules(DOWNSCALE_WINDOW, &[Amount::Percent(100)]),
        }
    }
}

impl Autoscaler {
    pub fn has_load(&self, workload: &Workload) -> bool {
        self.metrics.iter().any(|metric| metric.has_load(workload))
    }

    /// Whether its status would show the same of both.
    pub fn is_like(&self, other: &Autoscaler) -> bool {
        (
            &self.target,
            self.min_replicas,
            self.max_replicas,
            &self.metrics,
        ) == (
            &other.target,
            other.min_replicas,
            other.max_replicas,
            &other.metrics,
        )
    }

    /// How far back its decisions look.
    pub fn memory(&self) -> Time {
        let rules = self.behavior.iter().flat_map(|it| [&it.up, &it.down]);
        let lengths = rules.flat_map(|rules| {
            let periods = rules.policies.iter().map(|policy| policy.period);
            periods.chain([rules.stabilization_window])
        });
        lengths.fold(DOWNSCALE_WINDOW, Time::max)
    }
}
