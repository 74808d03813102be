//! A HorizontalPodAutoscaler (pkg/apis/autoscaling/validation).

use super::bundle::Draft;
use super::known;
use super::names::{Syntax, check_metadata};
use super::resources::quantity;
use crate::input::Diagnostics;
use crate::input::document::field::Field;
use crate::input::document::yaml::Node;
use crate::kernel::Time;
use crate::spec::{
    Amount, Autoscaler, Metric, MetricTarget, ObjectId, Quantity, Resource, ScalingBehavior,
    ScalingPolicy, ScalingRules, Version, Word,
};

const DEFAULT_UTILIZATION: u32 = 80;
const LONGEST_WINDOW: i64 = 3600;
const LONGEST_PERIOD: i64 = 1800;
/// Each type of metric, with the field that holds its source.
const SOURCES: [(&str, &str); 5] = [
    ("ContainerResource", "containerResource"),
    ("External", "external"),
    ("Object", "object"),
    ("Pods", "pods"),
    ("Resource", "resource"),
];

/// The workload that an autoscaler in this namespace names.
pub fn scale_target(autoscaler: &Node, namespace: &str) -> ObjectId {
    let of_target = |key| autoscaler.text_at(&["spec", "scaleTargetRef", key]);
    let kind = of_target("kind").unwrap_or("Deployment");
    ObjectId::new(kind, namespace, of_target("name").unwrap_or_default())
}

fn positive(field: &Field<'_>) -> Option<u32> {
    match field.integer()? {
        ..1 => field.invalid("must be greater than 0"),
        _ => field.unsigned(),
    }
}

fn cpu_metric(utilization: u32) -> Metric {
    Metric {
        resource: Resource::Cpu,
        container: None,
        target: MetricTarget::Utilization(utilization),
    }
}

pub fn autoscaler(draft: &Draft, version: Version, log: &Diagnostics) -> Option<Autoscaler> {
    let root = Field::root(&draft.node, log);
    check_metadata(known::OBJECT.check(&root), Syntax::Subdomain, None);
    let spec = root.require("spec")?;
    match draft.node.text_at(&["apiVersion"]) {
        Some("autoscaling/v1") => _ = known::AUTOSCALER_V1.check(&spec),
        Some(beta) if beta.contains("beta") => root.at("apiVersion").warn(
            format!(
                "no cluster from Kubernetes 1.26 on serves {beta}; podsim reads it all the same"
            ),
            "write autoscaling/v2".to_owned(),
        ),
        _ => _ = known::AUTOSCALER.check(&spec),
    }
    check_target(&spec.require("scaleTargetRef")?, version);

    let (mut metrics, mut other_metrics) = (Vec::new(), Vec::new());
    for field in spec.list("metrics") {
        match metric(&field) {
            Some(Ok(metric)) => metrics.push(metric),
            Some(Err(kind)) => other_metrics.push(kind),
            None => {}
        }
    }
    if spec.list("metrics").is_empty() {
        let given = spec.get("targetCPUUtilizationPercentage");
        let utilization = given.and_then(|it| positive(&it));
        metrics.push(cpu_metric(utilization.unwrap_or(DEFAULT_UTILIZATION)));
    }
    let behavior = spec.get("behavior").map(|it| behavior(&it, version));
    let min_replicas = spec
        .get("minReplicas")
        .map_or(Some(1), |it| positive(&it))?;
    let most = spec.require("maxReplicas")?;
    let max_replicas = positive(&most)?;
    if max_replicas < min_replicas {
        return most.invalid("must be greater than or equal to `minReplicas`");
    }
    Some(Autoscaler {
        id: draft.id.clone(),
        target: scale_target(&draft.node, &draft.id.namespace),
        min_replicas,
        max_replicas,
        metrics,
        other_metrics,
        behavior,
        origin: draft.node.origin.clone(),
    })
}

fn check_target(target: &Field<'_>, version: Version) {
    let kind = target.require("kind").and_then(|kind| kind.string());
    target.require("name");
    let has_group = target
        .string_at("apiVersion")
        .is_some_and(|it| it.contains('/'));
    if version.traits().scale_target_needs_group
        && !has_group
        && kind != Some("ReplicationController")
    {
        target.at("apiVersion").error_with(
            "Invalid value: apiVersion must specify API group",
            "for a Deployment or a StatefulSet, write apps/v1".to_owned(),
        );
    }
}

/// The error is the type of one that podsim does not model.
fn metric(field: &Field<'_>) -> Option<Result<Metric, &'static str>> {
    let kind = known::METRIC.check(field).require("type")?;
    let kind = kind.one_of(&SOURCES.map(|(kind, _)| kind))?;
    let (_, key) = SOURCES.into_iter().find(|source| source.0 == kind)?;
    let source = field.require(key)?;
    for (_, other) in SOURCES.into_iter().filter(|source| source.1 != key) {
        if let Some(other) = field.get(other) {
            other.error("Forbidden: must populate the given metric source only");
        }
    }
    let container = match kind {
        "Resource" => None,
        "ContainerResource" => Some(
            Syntax::Label
                .check(&source.require("container")?)?
                .to_owned(),
        ),
        _ => return Some(Err(kind)),
    };
    let target = metric_target(&source)?;
    let resource = Resource::named(source.require("name")?.string()?);
    let metric = resource.map(|resource| Metric {
        resource,
        container,
        target,
    });
    Some(metric.ok_or(kind))
}

/// The controller goes by which number is given, whatever the `type` says.
fn metric_target(source: &Field<'_>) -> Option<MetricTarget> {
    let of_beta = ["targetAverageUtilization", "targetAverageValue"].map(|key| source.get(key));
    let [utilization, value] = if of_beta.iter().any(Option::is_some) {
        of_beta
    } else {
        let target = source.require("target")?;
        let kind = known::METRIC_TARGET.check(&target).require("type")?;
        kind.one_of(&["AverageValue", "Utilization", "Value"]);
        ["averageUtilization", "averageValue"].map(|key| target.get(key))
    };
    match (utilization, value) {
        (Some(utilization), None) => positive(&utilization).map(MetricTarget::Utilization),
        (None, Some(value)) => match quantity(&value)? {
            Quantity(0) => value.invalid("must be positive"),
            amount => Some(MetricTarget::AverageValue(amount)),
        },
        (Some(_), Some(value)) => {
            value.reject("Forbidden: may not set both a target raw value and a target utilization")
        }
        (None, None) => source
            .at("target")
            .reject("Required value: must set either a target raw value or a target utilization"),
    }
}

fn behavior(field: &Field<'_>, version: Version) -> ScalingBehavior {
    let mut behavior = ScalingBehavior::default();
    known::BEHAVIOR.check(field);
    for (key, rules) in [
        ("scaleUp", &mut behavior.up),
        ("scaleDown", &mut behavior.down),
    ] {
        if let Some(field) = field.get(key) {
            overlay(rules, known::SCALING_RULES.check(&field), version);
        }
    }
    behavior
}

/// Lays the fields that are given over the defaults.
fn overlay(rules: &mut ScalingRules, field: &Field<'_>, version: Version) {
    let window = field.get("stabilizationWindowSeconds");
    if let Some(seconds) = window.and_then(|it| it.between(0, LONGEST_WINDOW)) {
        rules.stabilization_window = Time::secs(seconds);
    }
    rules.select_policy = field.word_at("selectPolicy").unwrap_or(rules.select_policy);
    if let Some(list) = field.get("policies") {
        let policies = list.items();
        if policies.is_empty() {
            list.error("Required value: must specify at least one Policy");
        }
        rules.policies = policies.iter().filter_map(policy).collect();
    }
    match field.get("tolerance") {
        Some(tolerance) if version.traits().autoscaler_configurable_tolerance => {
            rules.tolerance = quantity(&tolerance).map_or(rules.tolerance, Quantity::whole);
        }
        Some(tolerance) => {
            let first = Version::first_with(|traits| traits.autoscaler_configurable_tolerance);
            tolerance.warn(
                format!("Kubernetes {version} drops this field"),
                format!("it counts from {first}: --kubernetes {first}"),
            );
        }
        None => {}
    }
}

fn policy(field: &Field<'_>) -> Option<ScalingPolicy> {
    let kind = known::SCALING_POLICY.check(field).require("type")?;
    let amount = match kind.one_of(&["Percent", "Pods"])? {
        "Pods" => Amount::Pods,
        _ => Amount::Percent,
    };
    Some(ScalingPolicy {
        change: amount(positive(&field.require("value")?)?),
        period: Time::secs(field.require("periodSeconds")?.between(1, LONGEST_PERIOD)?),
    })
}
