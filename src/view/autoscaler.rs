//! An autoscaler in kubectl's words, and in a summary's.

use crate::spec::{Quantity, Resource, plural};
use crate::trace::{AutoscalerStatus, AutoscalerTally, MetricStatus};

const UNKNOWN: &str = "<unknown>";
/// `get` names so many metrics, and counts the rest.
const MOST_NAMED: usize = 2;

/// The kernel counts memory in pages, so kubectl shows it in Ki or more.
fn used(metric: &MetricStatus) -> Option<String> {
    let unit = match metric.resource {
        Resource::Memory => 1024.0,
        Resource::Cpu => 0.001,
    };
    Some(Quantity::near((metric.value? / unit).round() * unit).to_string())
}

fn current_and_target(metric: &MetricStatus) -> (String, String) {
    let (current, target) = match metric.target_value {
        Some(value) => (used(metric), Some(Quantity::near(value).to_string())),
        None => {
            let percent = |percent: Option<u32>| percent.map(|percent| format!("{percent}%"));
            (
                percent(metric.utilization),
                percent(metric.target_utilization),
            )
        }
    };
    let or_unknown = |text: Option<String>| text.unwrap_or_else(|| UNKNOWN.to_owned());
    (or_unknown(current), or_unknown(target))
}

/// The TARGETS cell (`formatHPAMetrics`).
pub fn targets(status: &AutoscalerStatus) -> String {
    let each = status.metrics.iter().take(MOST_NAMED).map(|metric| {
        let (current, target) = current_and_target(metric);
        format!("{}: {current}/{target}", metric.resource)
    });
    let named = each.collect::<Vec<_>>().join(", ");
    match status.metrics.len() {
        0 => UNKNOWN.to_owned(),
        1..=MOST_NAMED => named,
        all => format!("{named} + {} more...", all - MOST_NAMED),
    }
}

/// The name and the value of a metric's line in `describe`.
pub fn described(metric: &MetricStatus) -> (String, String) {
    let (mut current, target) = current_and_target(metric);
    let mut name = format!("resource {}", metric.resource);
    if let Some(container) = &metric.container {
        name += &format!(" of container \"{container}\"");
    }
    name += " on pods";
    if metric.target_value.is_none() {
        name += "  (as a percentage of request)";
        current.extend(used(metric).map(|used| format!(" ({used})")));
    }
    (name, format!("{current} / {target}"))
}

pub fn summary(tally: &AutoscalerTally) -> String {
    let status = &tally.status;
    let mut line = match tally.sizes {
        Some((least, most)) if least < most => format!(
            "{}, and {least} to {most} in the run; {}",
            plural(status.desired_replicas, "replica"),
            plural(tally.rescales, "rescale")
        ),
        Some((only, _)) => format!("{} throughout", plural(only, "replica")),
        None => return "it has not synced yet".to_owned(),
    };
    if status.metrics.iter().any(|metric| metric.value.is_some()) {
        line += &format!("; {}", targets(status));
    }
    if let Some(at) = tally.first_held_by_max {
        line += &format!(
            "; it first wanted more than maxReplicas at {}",
            at.rounded()
        );
    }
    if let Some(message) = status.failure() {
        line += &format!("; {message}");
    }
    line
}
