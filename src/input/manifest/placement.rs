//! A pod's `nodeSelector`, `affinity`, `topologySpreadConstraints` and host ports
//! (`validateAffinity`, `validateTopologySpreadConstraints`).

use std::collections::BTreeSet;

use super::names::{Syntax, check_key};
use super::selector::{expression, label_selector};
use crate::input::document::field::Field;
use crate::spec::{
    AntiAffinity, HOSTNAME, HostPort, LabelSelector, Labels, MatchExpression, Operator, Placement,
    PodTerm, Protocol, SpreadConstraint, Traits, Word,
};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
/// The labels in which controllers put the hash of a template.
const HASHES: [&str; 2] = ["pod-template-hash", "controller-revision-hash"];

/// `labels` are the pod's own.
pub fn placement(pod: &Field<'_>, labels: &Labels, traits: Traits) -> Placement {
    let mut placement = Placement::default();
    if let Some(selector) = pod.get("nodeSelector") {
        placement.node_selector.match_labels = selector.labels();
    }
    let affinity = pod.at("affinity");
    if let Some(required) = affinity.at("nodeAffinity").get(REQUIRED) {
        placement.node_affinity = required
            .list("nodeSelectorTerms")
            .iter()
            .map(node_term)
            .collect();
        if placement.node_affinity.is_empty() {
            required
                .at("nodeSelectorTerms")
                .error("Required value: must have at least one node selector term");
        }
    }
    for field in affinity.at("podAntiAffinity").list(REQUIRED) {
        let term = affinity_term(&field, labels);
        if !field.list("namespaces").is_empty() || field.get("namespaceSelector").is_some() {
            placement.left_out.push("anti-affinity across namespaces");
        }
        if keys(&field, "mismatchLabelKeys").any(|key| HASHES.contains(&key)) {
            placement.left_out.push("anti-affinity to other revisions");
        } else {
            placement.anti_affinity.extend(term);
        }
    }
    let mut seen = BTreeSet::new();
    for field in pod.list("topologySpreadConstraints") {
        if let Some(constraint) = spread_constraint(&field, labels, traits) {
            if !seen.insert((constraint.topology_key.clone(), constraint.is_required)) {
                field.error("Duplicate value: another constraint has the same topologyKey and whenUnsatisfiable");
            }
            placement.spread.push(constraint);
        }
    }
    placement.host_ports = host_ports(pod);
    check_what_is_left_out(pod, labels, &mut placement.left_out);
    placement
}

fn check_what_is_left_out(pod: &Field<'_>, labels: &Labels, left_out: &mut Vec<&'static str>) {
    let affinity = pod.at("affinity");
    for term in affinity.at("podAffinity").list(REQUIRED) {
        affinity_term(&term, labels);
        left_out.push("pod affinity");
    }
    for kind in ["nodeAffinity", "podAffinity", "podAntiAffinity"] {
        for preferred in affinity.at(kind).list(PREFERRED) {
            preferred
                .require("weight")
                .and_then(|weight| weight.between(1, 100));
            if kind == "nodeAffinity" {
                node_term(&preferred.at("preference"));
            } else {
                affinity_term(&preferred.at("podAffinityTerm"), labels);
            }
            left_out.push("preferred affinity");
        }
    }
    if pod.given("priorityClassName").is_some() {
        left_out.push("priority and preemption");
    }
    if pod
        .list("volumes")
        .iter()
        .any(|volume| volume.get("persistentVolumeClaim").is_some())
    {
        left_out.push("the nodes of volumes");
    }
    left_out.sort_unstable();
    left_out.dedup();
}

/// On the node's network each of a container's ports is a host port.
fn host_ports(pod: &Field<'_>) -> Vec<HostPort> {
    let key = if pod.flag("hostNetwork") {
        "containerPort"
    } else {
        "hostPort"
    };
    let mut containers = pod.list("initContainers");
    containers.retain(|init| init.node.text_at(&["restartPolicy"]) == Some("Always"));
    containers.extend(pod.list("containers"));
    let ports = containers
        .iter()
        .flat_map(|container| container.list("ports"));
    let taken = ports.filter_map(|port| {
        let number = port
            .node
            .get(key)?
            .number()
            .filter(|&number| number > 0.0)?;
        let protocol = port.node.text_at(&["protocol"]).and_then(Protocol::named);
        Some(HostPort {
            number: number as u16,
            protocol: protocol.unwrap_or_default(),
        })
    });
    taken.collect::<BTreeSet<_>>().into_iter().collect()
}

fn node_term(term: &Field<'_>) -> LabelSelector {
    let by_label = term.list("matchExpressions");
    let by_label = by_label
        .iter()
        .filter_map(|field| expression(field, &Operator::names()));
    LabelSelector {
        match_expressions: by_label
            .chain(term.list("matchFields").iter().filter_map(by_name))
            .collect(),
        ..LabelSelector::default()
    }
}

/// `ValidateNodeFieldSelectorRequirement`: the one field that a term can name is the node's name.
fn by_name(field: &Field<'_>) -> Option<MatchExpression> {
    field.require("key")?.one_of(&["metadata.name"])?;
    let operator = Operator::named(field.require("operator")?.one_of(&["In", "NotIn"])?)?;
    let [name] = &field.list("values")[..] else {
        return field.at("values").reject(
            "Required value: must be only one value when `operator` is 'In' or 'NotIn' for node field selector",
        );
    };
    Some(MatchExpression {
        key: HOSTNAME.to_owned(),
        operator,
        values: vec![Syntax::Subdomain.check(name)?.to_owned()],
    })
}

fn topology_key(term: &Field<'_>) -> Option<String> {
    let Some(field) = term.given("topologyKey") else {
        return term
            .at("topologyKey")
            .reject("Required value: can not be empty");
    };
    field.string().map(str::to_owned)
}

fn affinity_term(term: &Field<'_>, labels: &Labels) -> Option<AntiAffinity> {
    for namespace in term.list("namespaces") {
        Syntax::Label.check(&namespace);
    }
    let pods = pod_term(term, labels);
    let topology_key = topology_key(term)?;
    check_key(&term.at("topologyKey"), &topology_key);
    Some(AntiAffinity {
        pods: pods?,
        topology_key,
    })
}

fn keys<'a>(term: &Field<'a>, list: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    term.list(list).into_iter().filter_map(|key| key.string())
}

/// With no `labelSelector` a term selects nothing. The API server merges the pod's own values of
/// `matchLabelKeys` and `mismatchLabelKeys` into it.
fn pod_term(term: &Field<'_>, labels: &Labels) -> Option<PodTerm> {
    let Some(field) = term.get("labelSelector") else {
        for list in ["matchLabelKeys", "mismatchLabelKeys"] {
            if !term.list(list).is_empty() {
                term.at(list)
                    .error("Forbidden: must not be specified when labelSelector is not set");
            }
        }
        return None;
    };
    let mut selector = label_selector(&field);
    let mismatched: BTreeSet<&str> = keys(term, "mismatchLabelKeys").collect();
    for key in keys(term, "matchLabelKeys") {
        let clash = |other| {
            term.at("matchLabelKeys").error(format!(
                "Invalid value: \"{key}\": exists in both matchLabelKeys and {other}"
            ))
        };
        if mismatched.contains(key) {
            clash("mismatchLabelKeys");
        }
        if let Some(value) = labels.get(key)
            && selector
                .match_labels
                .insert(key.to_owned(), value.clone())
                .is_some()
        {
            clash("labelSelector");
        }
    }
    for (key, value) in mismatched
        .into_iter()
        .filter_map(|key| labels.get_key_value(key))
    {
        selector.match_expressions.push(MatchExpression {
            key: key.clone(),
            operator: Operator::NotIn,
            values: vec![value.clone()],
        });
    }
    Some(PodTerm {
        selector,
        is_of_own_revision: keys(term, "matchLabelKeys").any(|key| HASHES.contains(&key)),
    })
}

fn spread_constraint(
    field: &Field<'_>,
    labels: &Labels,
    traits: Traits,
) -> Option<SpreadConstraint> {
    let max_skew = match field.unsigned_at("maxSkew") {
        None | Some(0) => field.at("maxSkew").invalid("must be greater than zero"),
        skew => skew,
    };
    let otherwise = field
        .require("whenUnsatisfiable")?
        .one_of(&["DoNotSchedule", "ScheduleAnyway"])?;
    let is_required = otherwise == "DoNotSchedule";
    let min_domains = match field.unsigned_at("minDomains") {
        Some(0) => field.at("minDomains").invalid("must be greater than zero"),
        Some(_) if !is_required => field.at("minDomains").invalid(
            "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ScheduleAnyway",
        ),
        domains => domains,
    };
    let policy = |key| {
        field
            .get(key)
            .and_then(|policy| policy.one_of(&["Honor", "Ignore"]))
    };
    let counts = |term: &PodTerm| {
        term.selector != LabelSelector::default()
            || term.is_of_own_revision
            || traits.empty_spread_selector_counts
    };
    Some(SpreadConstraint {
        pods: pod_term(field, labels).filter(counts),
        topology_key: topology_key(field)?,
        max_skew: max_skew?,
        is_required,
        min_domains: min_domains.unwrap_or(1),
        honours_affinity: policy("nodeAffinityPolicy") != Some("Ignore"),
        honours_taints: policy("nodeTaintsPolicy") == Some("Honor"),
    })
}
