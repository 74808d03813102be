//! A pod spec.

use super::resources::{limits_of, own_requests, pod_requests};
use super::tolerations::tolerations;
use std::collections::BTreeSet;

use super::canonical::fingerprint;
use super::container::{container, default_pull_policy};
use super::{config, known};
use crate::input::document::field::Field;
use crate::input::document::yaml::Node;
use crate::kernel::{Fingerprint, Time};
use crate::spec::{Container, Placement, PodSpec, Resources, Version, Word, limits};

#[derive(Clone, Copy)]
pub struct PodContext {
    pub version: Version,
    /// The template is a custom kind's, whose controller may fill in what a pod would need.
    pub custom: bool,
}

pub fn pod_spec(field: &Field<'_>, context: PodContext) -> PodSpec {
    known::POD.check_unless_custom(field, context.custom);
    // The API server turns a negative grace period into 1.
    let grace = field
        .get("terminationGracePeriodSeconds")
        .and_then(|grace| grace.integer());
    let grace = Time::secs(grace.map_or(30, |seconds| {
        if seconds < 0 {
            1
        } else {
            seconds.min(i32::MAX.into())
        }
    }));
    let (inits, regulars) = (
        field.list("initContainers"),
        field
            .require("containers")
            .map(|list| list.items())
            .unwrap_or_default(),
    );
    if let Some(list) = field
        .get("containers")
        .filter(|list| regulars.is_empty() && list.node.text().is_none() && !list.node.is_map())
    {
        list.error("Required value");
    }
    if inits.len() + regulars.len() > limits::CONTAINERS_IN_A_POD {
        field.past_limit::<()>(format!(
            "{} containers in a pod are past the limit of {}",
            inits.len() + regulars.len(),
            limits::CONTAINERS_IN_A_POD
        ));
    }

    let mut names = BTreeSet::new();
    for name in regulars
        .iter()
        .chain(&inits)
        .filter_map(|container| container.get("name"))
    {
        if let Some(text) = name.node.text().filter(|text| !names.insert(*text)) {
            name.error(format!("Duplicate value: \"{text}\""));
        }
    }
    let all = || {
        inits
            .iter()
            .map(|field| (field, true))
            .chain(regulars.iter().map(|field| (field, false)))
    };
    let (tolerations, toleration_seconds) = tolerations(field);
    let mut requests = pod_requests(field.node, context.version.traits());
    let gates = field.list("readinessGates");
    let modelled: Vec<&str> = known::POD.modelled().collect();
    let mut containers: Vec<Container> = all()
        .map(|(field, is_init)| container(field, is_init, grace, context))
        .collect();
    if context.version.traits().pod_level_resources {
        for container in &mut containers {
            container.limits = container.limits.or(limits_of(field.node));
        }
    }
    PodSpec {
        containers,
        restart_policy: field.word_at("restartPolicy").unwrap_or_default(),
        termination_grace_period_seconds: grace,
        active_deadline_seconds: field
            .get("activeDeadlineSeconds")
            .and_then(|it| it.between(1, i32::MAX.into()))
            .map(Time::secs),
        readiness_gates: gates
            .iter()
            .filter_map(|gate| gate.require("conditionType")?.string())
            .map(str::to_owned)
            .collect(),
        scheduling_gated: !field.list("schedulingGates").is_empty(),
        node_name: field.string_at("nodeName").map(str::to_owned),
        toleration_seconds,
        tolerations,
        host_network: field.node.get("hostNetwork").and_then(Node::boolean) == Some(true),
        requests: Resources {
            cpu: requests.remove("cpu").unwrap_or_default(),
            memory: requests.remove("memory").unwrap_or_default(),
        },
        other_requests: requests,
        own_requests: own_requests(field.node, context.version.traits()),
        placement: Placement::default(),
        config_volumes: config::of_volumes(field.node),
        rest: all().fold(fingerprint(field.node, &modelled), |rest, (field, _)| {
            rest.and(unmodelled_of_container(field.node))
        }),
    }
}

/// Ports are read only in part, and a pull policy counts only where it is not its image's default.
fn unmodelled_of_container(container: &Node) -> Fingerprint {
    let usual = default_pull_policy(container.text_at(&["image"]).unwrap_or_default());
    let has_own_policy = container.text_at(&["imagePullPolicy"]) != Some(usual.name());
    let mut modelled: Vec<&str> = known::CONTAINER.modelled().collect();
    modelled.retain(|&key| key != "ports" && !(key == "imagePullPolicy" && has_own_policy));
    fingerprint(container, &modelled)
}
