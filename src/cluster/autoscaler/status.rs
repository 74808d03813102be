//! An autoscaler's status and events, as horizontal.go words them.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::kernel::Time;
use crate::spec::{Autoscaler, Condition, ConditionType, Metric, MetricTarget, Reason};
use crate::trace::{AutoscalerStatus, Conditions, MetricStatus};

pub fn new_status(spec: &Autoscaler, created: Time) -> AutoscalerStatus {
    let mut status = AutoscalerStatus {
        about: Arc::new((&spec.id).into()),
        reference: String::new(),
        min_replicas: 0,
        max_replicas: 0,
        current_replicas: 0,
        desired_replicas: 0,
        metrics: Vec::new(),
        conditions: Conditions::default(),
        messages: BTreeMap::new(),
        created_at: Some(created),
        gone: false,
    };
    show_spec(&mut status, spec);
    status
}

pub fn show_spec(status: &mut AutoscalerStatus, spec: &Autoscaler) {
    status.reference = format!("{}/{}", spec.target.api_kind(), spec.target.name);
    status.min_replicas = spec.min_replicas;
    status.max_replicas = spec.max_replicas;
    status.metrics = spec.metrics.iter().map(unread).collect();
}

pub fn unread(metric: &Metric) -> MetricStatus {
    let (target_utilization, target_value) = match metric.target {
        MetricTarget::Utilization(percent) => (Some(percent), None),
        MetricTarget::AverageValue(amount) => (None, Some(amount.whole())),
    };
    MetricStatus {
        resource: metric.resource,
        container: metric.container.clone(),
        target_utilization,
        target_value,
        utilization: None,
        value: None,
    }
}

/// Sets the condition that the reason belongs to. `detail` is what its message names.
pub fn set_condition(status: &mut AutoscalerStatus, reason: Reason, detail: &str) {
    use ConditionType::{AbleToScale, ScalingActive, ScalingLimited};
    #[rustfmt::skip]
    let (kind, holds, text) = match reason {
        Reason::FailedGetScale => (AbleToScale, false, "the HPA controller was unable to get the target's current scale: "),
        Reason::SucceededGetScale => (AbleToScale, true, "the HPA controller was able to get the target's current scale"),
        Reason::ReadyForNewScale => (AbleToScale, true, "recommended size matches current size"),
        Reason::ScaleUpStabilized => (AbleToScale, true, "recent recommendations were lower than current one, applying the lowest recent recommendation"),
        Reason::ScaleDownStabilized => (AbleToScale, true, "recent recommendations were higher than current one, applying the highest recent recommendation"),
        Reason::SucceededRescale => (AbleToScale, true, "the HPA controller was able to update the target scale to "),
        Reason::ValidMetricFound => (ScalingActive, true, "the HPA was able to successfully calculate a replica count from "),
        Reason::ScalingDisabled => (ScalingActive, false, "scaling is disabled since the replica count of the target is zero"),
        Reason::AmbiguousSelector => (ScalingActive, false, ""),
        Reason::DesiredWithinRange => (ScalingLimited, false, "the desired count is within the acceptable range"),
        Reason::ScaleUpLimit => (ScalingLimited, true, "the desired replica count is increasing faster than the maximum scale rate"),
        Reason::ScaleDownLimit => (ScalingLimited, true, "the desired replica count is decreasing faster than the maximum scale rate"),
        Reason::TooManyReplicas => (ScalingLimited, true, "the desired replica count is more than the maximum replica count"),
        Reason::TooFewReplicas => (ScalingLimited, true, "the desired replica count is less than the minimum replica count"),
        _ => (ScalingActive, false, "the HPA was unable to compute the replica count: "),
    };
    status
        .messages
        .insert(kind.clone(), format!("{text}{detail}"));
    status.conditions.set(Condition::new(kind, holds, reason));
}

/// As the reason of a rescale names it.
pub fn name_of(metric: &Metric) -> String {
    let resource = metric.resource;
    match (metric.target, &metric.container) {
        (MetricTarget::AverageValue(_), _) => format!("{resource} resource"),
        (_, None) => format!("{resource} resource utilization (percentage of request)"),
        (_, Some(_)) => {
            format!("{resource} container resource utilization (percentage of request)")
        }
    }
}

/// Why a metric gave no proposal.
pub struct Failure {
    pub reason: Reason,
    pub text: String,
    /// The same, as the failure of all metrics quotes it.
    pub quoted: String,
}

impl Failure {
    pub fn of(metric: &Metric, problem: &str) -> Failure {
        let resource = metric.resource;
        let text = match metric.target {
            MetricTarget::Utilization(_) => {
                format!("failed to get {resource} utilization: {problem}")
            }
            MetricTarget::AverageValue(_) => format!("failed to get {resource} usage: {problem}"),
        };
        let (reason, what) = match &metric.container {
            None => (
                Reason::FailedGetResourceMetric,
                format!("{resource} resource"),
            ),
            Some(name) => (
                Reason::FailedGetContainerResourceMetric,
                format!("{name} container"),
            ),
        };
        Failure {
            reason,
            quoted: format!("failed to get {what} metric value: {text}"),
            text,
        }
    }
}
