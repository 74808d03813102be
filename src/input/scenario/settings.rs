//! A scenario's own settings: everything in it that names no object.

use super::keys;
use super::nodes::nodes;
use crate::input::document::field::Field;
use crate::kernel::Time;
use crate::spec::{FORMAT, Gate, NodePool, Scenario, Settings, Traits, Version, limits};

pub fn scenario(root: &Field<'_>) -> Scenario {
    let defaults = Scenario::default();
    if let Some(format) = root.get("format").filter(|format| {
        format
            .integer()
            .is_some_and(|number| number != i64::from(FORMAT))
    }) {
        format.error_with(
            format!("this podsim reads format {FORMAT}"),
            "upgrade podsim".to_owned(),
        );
        return defaults;
    }
    let duration = root
        .check_keys(keys::SCENARIO)
        .get("duration")
        .and_then(|field| {
            limits::check_duration(field.time()?).map_or_else(|problem| field.reject(problem), Some)
        });
    let seed = root.get("seed").and_then(|seed| {
        seed.text()?
            .parse()
            .ok()
            .or_else(|| seed.invalid("must be a whole number from 0"))
    });
    let (nodes, pool) = root
        .get("nodes")
        .map_or((defaults.nodes, NodePool::default()), |field| nodes(&field));
    Scenario {
        description: root
            .get("description")
            .and_then(|text| text.text())
            .unwrap_or_default()
            .trim()
            .to_owned(),
        duration: duration.unwrap_or(defaults.duration),
        seed: seed.unwrap_or_default(),
        start_time: root
            .get("startTime")
            .and_then(|time| time.parse())
            .unwrap_or_default(),
        settings: root
            .get("kubelet")
            .map(|kubelet| settings(&kubelet))
            .unwrap_or_default(),
        kubectl: root.get("kubectl").and_then(|version| version.parse()),
        metric_resolution: root
            .get("metrics")
            .and_then(|metrics| metric_resolution(&metrics))
            .unwrap_or(defaults.metric_resolution),
        nodes,
        pool,
        warm: root.flag("warm"),
        scheduling_delay: root.span_at("schedulingDelay").unwrap_or_default(),
        ..defaults
    }
}

/// metrics-server does not start with a shorter one.
fn metric_resolution(metrics: &Field<'_>) -> Option<Time> {
    let field = metrics.check_keys(keys::METRICS).get("resolution")?;
    match field.time()? {
        time if (Time::secs(10)..=Time::secs(3600)).contains(&time) => Some(time),
        _ => field.invalid("must be from 10s to 1h"),
    }
}

fn settings(field: &Field<'_>) -> Settings {
    let period = field
        .check_keys(keys::KUBELET)
        .get("maxContainerRestartPeriod")
        .and_then(|period| match period.time()? {
            time if (Time::SECOND..=Time::secs(300)).contains(&time) => Some(time),
            _ => period.invalid("must be from 1s to 300s"),
        });
    Settings {
        version: field
            .get("version")
            .and_then(|version| version.parse())
            .unwrap_or_default(),
        timing: field.word_at("timing").unwrap_or_default(),
        pin: field
            .get("pin")
            .and_then(|pin| pin.parse())
            .unwrap_or_default(),
        max_container_restart_period: period,
        reduce_default_crash_loop_back_off_decay: field.flag("reduceDefaultCrashLoopBackOffDecay"),
    }
}

/// A kubelet does not start with a feature gate that it does not know.
pub fn check_gates(root: &Field<'_>, settings: &Settings) {
    let check = |key: &str, is_set: bool, gate: fn(Traits) -> Gate| {
        if is_set
            && gate(settings.version.traits()) == Gate::Absent
            && let Some(field) = root.get("kubelet").and_then(|kubelet| kubelet.get(key))
        {
            let first = Version::first_with(|traits| gate(traits) != Gate::Absent);
            field.error_with(
                format!("Kubernetes {} has no such setting", settings.version),
                format!("remove it, or model a version from {first} on"),
            );
        }
    };
    check(
        "maxContainerRestartPeriod",
        settings.max_container_restart_period.is_some(),
        |traits| traits.kubelet_crash_loop_back_off_max,
    );
    check(
        "reduceDefaultCrashLoopBackOffDecay",
        settings.reduce_default_crash_loop_back_off_decay,
        |traits| traits.reduce_default_crash_loop_back_off_decay,
    );
}
