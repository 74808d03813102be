//! A pod's `nodeSelector`, `affinity` and `topologySpreadConstraints`.

use super::field::Field;
use super::selector::{expression, label_selector};
use crate::spec::{HOSTNAME, LabelSelector, Labels, Placement, PodTerm, SpreadConstraint};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
/// The labels in which controllers put the hash of a template.
const HASHES: [&str; 2] = ["pod-template-hash", "controller-revision-hash"];

/// `labels` are the pod's own.
pub fn placement(pod: &Field<'_>, labels: &Labels) -> Placement {
    let mut placement = Placement::default();
    if let Some(selector) = pod.get("nodeSelector") {
        placement.node_selector.match_labels = selector.labels();
    }
    let affinity = pod.at("affinity");
    add_node_affinity(&affinity.at("nodeAffinity").at(REQUIRED), &mut placement);
    for term in affinity.at("podAntiAffinity").list(REQUIRED) {
        if !is_by_host(&term) {
            placement
                .left_out
                .push("anti-affinity by anything but host");
            continue;
        }
        if !term.list("namespaces").is_empty() || term.get("namespaceSelector").is_some() {
            placement.left_out.push("anti-affinity across namespaces");
        }
        placement.anti_affinity.extend(pod_term(&term, labels));
    }
    for constraint in pod.list("topologySpreadConstraints") {
        let spread = spread_constraint(&constraint, labels);
        if is_by_host(&constraint) {
            placement.spread.extend(spread);
        } else {
            placement
                .left_out
                .push("topology spread by anything but host");
        }
    }
    note_what_is_left_out(pod, &mut placement.left_out);
    placement
}

fn note_what_is_left_out(pod: &Field<'_>, left_out: &mut Vec<&'static str>) {
    let affinity = pod.at("affinity");
    let has = |kind: &str, list: &str| !affinity.at(kind).list(list).is_empty();
    let prefers = ["nodeAffinity", "podAffinity", "podAntiAffinity"]
        .iter()
        .any(|kind| has(kind, PREFERRED));
    let containers = pod.list("containers");
    let mut ports = containers
        .iter()
        .flat_map(|container| container.list("ports"));
    let has_claim = pod
        .list("volumes")
        .iter()
        .any(|volume| volume.get("persistentVolumeClaim").is_some());
    for (is_there, what) in [
        (has("podAffinity", REQUIRED), "pod affinity"),
        (prefers, "preferred affinity"),
        (
            pod.given("priorityClassName").is_some(),
            "priority and preemption",
        ),
        (
            ports.any(|port| port.get("hostPort").is_some()),
            "host ports",
        ),
        (has_claim, "the nodes of volumes"),
    ] {
        if is_there {
            left_out.push(what);
        }
    }
    left_out.sort_unstable();
    left_out.dedup();
}

fn add_node_affinity(required: &Field<'_>, placement: &mut Placement) {
    for term in required.list("nodeSelectorTerms") {
        let mut selector = LabelSelector::default();
        for field in term.list("matchExpressions") {
            if matches!(field.node.text_at(&["operator"]), Some("Gt" | "Lt")) {
                placement.left_out.push("the operators Gt and Lt");
            } else {
                selector.match_expressions.extend(expression(&field));
            }
        }
        // The one field that a term can name is the node's name.
        for mut by_name in term.list("matchFields").iter().filter_map(expression) {
            by_name.key = HOSTNAME.to_owned();
            selector.match_expressions.push(by_name);
        }
        placement.node_affinity.push(selector);
    }
}

fn is_by_host(term: &Field<'_>) -> bool {
    term.require("topologyKey").and_then(|key| key.string()) == Some(HOSTNAME)
}

/// With no `labelSelector` a term selects nothing.
fn pod_term(term: &Field<'_>, labels: &Labels) -> Option<PodTerm> {
    let mut selector = label_selector(&term.get("labelSelector")?);
    let mut is_of_own_revision = false;
    for key in term.list("matchLabelKeys").iter().filter_map(Field::string) {
        is_of_own_revision |= HASHES.contains(&key);
        if let Some(value) = labels.get(key) {
            selector.match_labels.insert(key.to_owned(), value.clone());
        }
    }
    Some(PodTerm {
        selector,
        is_of_own_revision,
    })
}

fn spread_constraint(field: &Field<'_>, labels: &Labels) -> Option<SpreadConstraint> {
    let max_skew = match field.unsigned_at("maxSkew") {
        None | Some(0) => field.at("maxSkew").invalid("must be greater than zero"),
        skew => skew,
    };
    let otherwise = field
        .require("whenUnsatisfiable")?
        .one_of(&["DoNotSchedule", "ScheduleAnyway"])?;
    let policy = |key| {
        field
            .get(key)
            .and_then(|policy| policy.one_of(&["Honor", "Ignore"]))
    };
    Some(SpreadConstraint {
        max_skew: max_skew?,
        is_required: otherwise == "DoNotSchedule",
        min_domains: field.unsigned_at("minDomains").unwrap_or(1),
        honours_affinity: policy("nodeAffinityPolicy") != Some("Ignore"),
        honours_taints: policy("nodeTaintsPolicy") == Some("Honor"),
        pods: pod_term(field, labels)?,
    })
}
