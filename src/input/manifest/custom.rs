//! Objects of other controllers that make pods. Each pod template runs as plain replicas or, if its
//! pods are meant to end, as a Job.

use std::collections::{BTreeMap, BTreeSet};

use super::bundle::{Draft, Kind};
use crate::input::document::yaml::{Node, Value};
use crate::input::{Diagnostic, Diagnostics};
use crate::spec::ObjectId;

const TEMPLATE: [&str; 2] = ["spec", "template"];
const RESTART_POLICY: [&str; 4] = ["spec", "template", "spec", "restartPolicy"];
const KNATIVE_TIMEOUT: &str = "300";

fn group(node: &Node) -> &str {
    let api_version = node.text_at(&["apiVersion"]).unwrap_or_default();
    api_version.split_once('/').map_or("", |(group, _)| group)
}

/// What to say of an object whose pods are in no form that podsim can read. Where they are in the
/// object itself that is an error, and where it only points at them a warning.
pub fn unreadable(node: &Node, id: &ObjectId) -> Option<Diagnostic> {
    const HELM: &str = "render its chart: helm template CHART -f VALUES | podsim check -";
    let elsewhere =
        || Diagnostic::warning(format!("{id} deploys manifests that are not in the input"));
    let (diagnostic, cure) = match (group(node), id.kind.as_str()) {
        ("template.openshift.io" | "", "template") if node.get("objects").is_some() => (
            Diagnostic::error(format!(
                "{id} is an OpenShift Template, whose parameters podsim does not fill in"
            )),
            "process it first: oc process --local -f FILE | podsim check -",
        ),
        ("helm.toolkit.fluxcd.io", "helmrelease") | ("helm.cattle.io", "helmchart") => {
            (elsewhere(), HELM)
        }
        ("kustomize.toolkit.fluxcd.io", "kustomization") => (
            elsewhere(),
            "build its path: kubectl kustomize FOLDER | podsim check -",
        ),
        ("argoproj.io", "application" | "applicationset") => (
            elsewhere(),
            "give podsim what it renders: argocd app manifests NAME | podsim check -",
        ),
        _ if has_loose_containers(node, id) => (
            Diagnostic::warning(format!(
                "{id} has containers, but no pod template that podsim can read"
            )),
            "give podsim what its controller makes: kubectl get deployments,statefulsets,jobs,pods -o yaml | podsim check -",
        ),
        _ => return None,
    };
    Some(diagnostic.at(&node.origin).help(cure.to_owned()))
}

/// As a Prometheus has, whose operator merges them into its own, and an Argo Workflow.
fn has_loose_containers(node: &Node, id: &ObjectId) -> bool {
    fn holds_one(node: &Node) -> bool {
        let is_container =
            |it: &Node| it.get("image").is_some() || it.get("livenessProbe").is_some();
        let mut own = node
            .get("containers")
            .map_or(&[][..], Node::items)
            .iter()
            .chain(node.get("container"));
        own.any(is_container)
            || node
                .items()
                .iter()
                .chain(node.entries().iter().map(|(_, value)| value))
                .any(holds_one)
    }
    !group(node).ends_with("kyverno.io")
        && node.get("spec").is_some_and(holds_one)
        && workloads(node, id.clone()).is_empty()
}

/// One workload for each pod template that the object has, at any depth.
pub fn workloads(node: &Node, mut id: ObjectId) -> Vec<Draft> {
    let draft = |id, node| Draft {
        id,
        kind: Kind::Custom,
        node: as_job(node),
        picked: true,
    };
    if node.at(&TEMPLATE).is_some_and(is_template) || node.at(&["spec", "workloadRef"]).is_some() {
        if id.kind == "service" {
            id.kind = "ksvc".to_owned();
        }
        return vec![draft(id, with_knatives_grace(node))];
    }
    let mut found = Vec::new();
    // A policy's patterns look like templates, and make no pods.
    if let Some(spec) = node
        .get("spec")
        .filter(|_| !group(node).ends_with("kyverno.io"))
    {
        find_templates(spec, Above::default(), &mut found);
    }
    let mut names = BTreeSet::new();
    let has_several = found.len() > 1;
    let drafts = found.into_iter().enumerate().map(|(place, nested)| {
        let mut id = id.clone();
        if has_several {
            let part: String = nested
                .above
                .name
                .to_lowercase()
                .chars()
                .filter(|letter| letter.is_ascii_alphanumeric() || *letter == '-')
                .collect();
            let is_distinct = !part.is_empty() && names.insert(part.clone());
            id.name = format!(
                "{}-{}",
                id.name,
                if is_distinct {
                    part
                } else {
                    (place + 1).to_string()
                }
            );
        }
        let origin = &nested.template.origin;
        let blank = Node {
            value: Value::Null,
            origin: origin.clone(),
        };
        let node = node
            .with(&["spec"], &blank)
            .with(&TEMPLATE, nested.template)
            .with(
                &["spec", "replicas"],
                nested.above.replicas.unwrap_or(&blank),
            )
            .with(
                &["metadata", "name"],
                &Node::scalar(&id.name, false, origin),
            );
        let policy = nested
            .above
            .restart_policy
            .filter(|_| node.at(&RESTART_POLICY).is_none());
        draft(
            id,
            policy.map_or(node.clone(), |policy| node.with(&RESTART_POLICY, policy)),
        )
    });
    drafts.collect()
}

fn is_template(node: &Node) -> bool {
    node.at(&["spec", "containers"]).is_some()
}

/// Whether the object's pods are meant to end.
pub fn is_job(node: &Node) -> bool {
    matches!(node.text_at(&RESTART_POLICY), Some("Never" | "OnFailure"))
}

/// With the spec of a Job that runs each replica once, if its pods are meant to end.
fn as_job(node: Node) -> Node {
    let Some(template) = node.at(&TEMPLATE).filter(|_| is_job(&node)) else {
        return node;
    };
    let one = Node::scalar("1", true, &node.origin);
    let count = node
        .at(&["spec", "replicas"])
        .filter(|count| count.number().is_some())
        .unwrap_or(&one);
    let blank = Node {
        value: Value::Null,
        origin: template.origin.clone(),
    };
    node.with(&["spec"], &blank)
        .with(&TEMPLATE, template)
        .with(&["spec", "parallelism"], count)
        .with(&["spec", "completions"], count)
}

/// A pod template below the top of a spec.
struct Nested<'a> {
    template: &'a Node,
    above: Above<'a>,
}

/// What the object says of a template, each from the nearest level that says it.
#[derive(Clone, Copy, Default)]
struct Above<'a> {
    name: &'a str,
    replicas: Option<&'a Node>,
    /// Kubeflow has it beside the template.
    restart_policy: Option<&'a Node>,
}

fn find_templates<'a>(node: &'a Node, above: Above<'a>, found: &mut Vec<Nested<'a>>) {
    let is_of_job = |policy: &&Node| matches!(policy.text(), Some("Never" | "OnFailure"));
    let above = Above {
        replicas: node
            .get("replicas")
            .filter(|count| count.number().is_some())
            .or(above.replicas),
        restart_policy: node
            .get("restartPolicy")
            .filter(is_of_job)
            .or(above.restart_policy),
        ..above
    };
    for item in node.items() {
        let own = item.text_at(&["name"]).or(item.text_at(&["groupName"]));
        find_templates(
            item,
            Above {
                name: own.unwrap_or(above.name),
                ..above
            },
            found,
        );
    }
    for (key, value) in node.entries() {
        let key = key.text().unwrap_or_default();
        let stem = ["Template", "template", "Spec", "spec"]
            .iter()
            .find_map(|ending| key.strip_suffix(ending));
        let name = match stem {
            Some("" | "pod" | "job") => above.name,
            _ => stem.unwrap_or(key),
        };
        if stem.is_some()
            && value
                .at(&["spec", "containers"])
                .is_some_and(|list| !list.items().is_empty())
        {
            found.push(Nested {
                template: value,
                above: Above { name, ..above },
            });
        } else {
            find_templates(value, Above { name, ..above }, found);
        }
    }
}

/// Knative gives a pod as long to stop as a request may take.
fn with_knatives_grace(node: &Node) -> Node {
    let path = |key| ["spec", "template", "spec", key];
    if group(node) != "serving.knative.dev" {
        return node.clone();
    }
    let default = Node::scalar(KNATIVE_TIMEOUT, true, &node.origin);
    node.with(
        &path("terminationGracePeriodSeconds"),
        node.at(&path("timeoutSeconds")).unwrap_or(&default),
    )
}

/// Gives each Rollout with a `workloadRef` the template that it refers to. A workload that is only
/// there to hold that template is left out.
pub fn follow_references(mut drafts: Vec<Draft>, log: &Diagnostics) -> Vec<Draft> {
    let places: BTreeMap<ObjectId, usize> = drafts
        .iter()
        .map(|draft| draft.id.clone())
        .zip(0..)
        .collect();
    let mut holders = BTreeSet::new();
    for place in 0..drafts.len() {
        let Draft { id, node, kind, .. } = &drafts[place];
        let Some(reference) = node.at(&["spec", "workloadRef"]) else {
            continue;
        };
        if *kind != Kind::Custom || node.at(&TEMPLATE).is_some_and(is_template) {
            continue;
        }
        let field = |key| reference.text_at(&[key]).unwrap_or_default();
        let target = ObjectId::new(field("kind"), &id.namespace, field("name"));
        let holder = places.get(&target).map(|&place| &drafts[place].node);
        let Some((holder, template)) =
            holder.and_then(|holder| Some((holder, holder.at(&TEMPLATE)?)))
        else {
            let error = Diagnostic::error(format!(
                "{id} takes its pods from {target}, which is not in the input"
            ));
            log.add(
                error
                    .at(&reference.origin)
                    .help(format!("give podsim the manifest of {target} too")),
            );
            holders.insert(id.clone());
            continue;
        };
        if holder.text_at(&["spec", "replicas"]) == Some("0")
            || !matches!(field("scaleDown"), "" | "never")
        {
            holders.insert(target);
        }
        drafts[place].node = node.with(&TEMPLATE, template);
    }
    drafts.retain(|draft| !holders.contains(&draft.id));
    drafts
}
