//! The events of the CronJob controller and the disruption controller.

use super::message::{Rendered, normal, warning};
use super::{EventReason, PodRef};
use crate::spec::{ConditionType, LabelSelector};

/// The events of a CronJob, with the name of the Job.
pub enum CronMessage<'a> {
    Created(&'a str),
    Deleted(&'a str),
    Finished(&'a str, &'a ConditionType),
    Missing(&'a str),
    AlreadyActive,
    TooManyMissed,
}

impl CronMessage<'_> {
    pub(super) fn render(&self) -> Rendered {
        match self {
            CronMessage::Created(job) => normal(EventReason::SuccessfulCreate, format!("Created job {job}")),
            CronMessage::Deleted(job) => normal(EventReason::SuccessfulDelete, format!("Deleted job {job}")),
            CronMessage::Finished(job, condition) => normal(EventReason::SawCompletedJob, format!("Saw completed job: {job}, condition: {condition}")),
            CronMessage::Missing(job) => normal(EventReason::MissingJob, format!("Active job went missing: {job}")),
            CronMessage::AlreadyActive => normal(EventReason::JobAlreadyActive, "Not starting job because prior execution is running and concurrency policy is Forbid".into()),
            CronMessage::TooManyMissed => warning(EventReason::TooManyMissedTimes, "too many missed start times. Set or decrease .spec.startingDeadlineSeconds or check clock skew".into()),
        }
    }
}

/// The events of the disruption controller.
#[derive(Clone, Copy)]
pub enum BudgetMessage<'a> {
    NoPods,
    Unmanaged(&'a LabelSelector),
    /// With the kind of the owner.
    NoScale(&'a str),
    Several {
        pod: &'a PodRef,
        chosen: &'a str,
    },
}

impl BudgetMessage<'_> {
    pub(super) fn render(self) -> Rendered {
        match self {
            BudgetMessage::NoPods => normal(EventReason::NoPods, "No matching pods found".into()),
            BudgetMessage::Unmanaged(selector) => warning(
                EventReason::UnmanagedPods,
                format!(
                    "Pods selected by this PodDisruptionBudget (selector: {}) were found to be unmanaged. As a \
                     result, the status of the PDB cannot be calculated correctly, which may result in undefined \
                     behavior. To account for these pods please set \".spec.minAvailable\" field of the PDB to an \
                     integer value.",
                    as_go_prints(selector)
                ),
            ),
            BudgetMessage::NoScale(kind) => {
                let group = if kind == "job" { "batch" } else { "apps" };
                warning(
                    EventReason::CalculateExpectedPodCountFailed,
                    format!(
                        "Failed to calculate the number of expected pods: {kind}s.{group} does not implement the scale subresource"
                    ),
                )
            }
            BudgetMessage::Several { pod, chosen } => warning(
                EventReason::MultiplePodDisruptionBudgets,
                format!(
                    "Pod \"{}\"/\"{}\" matches multiple PodDisruptionBudgets.  Chose \"{chosen}\" arbitrarily.",
                    pod.namespace, pod.name
                ),
            ),
        }
    }
}

fn as_go_prints(selector: &LabelSelector) -> String {
    let labels: String = selector
        .match_labels
        .iter()
        .map(|(key, value)| format!("{key}: {value},"))
        .collect();
    let expressions: String = selector
        .match_expressions
        .iter()
        .map(|each| {
            format!(
                "LabelSelectorRequirement{{Key:{},Operator:{},Values:[{}],}},",
                each.key,
                each.operator,
                each.values.join(" ")
            )
        })
        .collect();
    format!(
        "&LabelSelector{{MatchLabels:map[string]string{{{labels}}},MatchExpressions:[]LabelSelectorRequirement{{{expressions}}},}}"
    )
}
