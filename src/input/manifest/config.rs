//! References to Secrets and ConfigMaps, and a scenario's `missing`.

use std::collections::BTreeSet;

use crate::input::document::diagnostic::suggest;
use crate::input::document::field::Field;
use crate::input::document::yaml::Node;
use crate::spec::{Assumption, ConfigKind, ConfigRef, ConfigVolume, ObjectId, Scenario};

const MOST_NAMED: usize = 3;

fn reference(source: Option<&Node>, kind: ConfigKind) -> Option<ConfigRef> {
    let source = source?;
    let name = source
        .text_at(&["name"])
        .or(source.text_at(&["secretName"]))?;
    let is_optional = source.get("optional").and_then(Node::boolean) == Some(true);
    (!is_optional).then(|| ConfigRef {
        kind,
        name: name.to_owned(),
    })
}

/// What `holder` refers to under either of these keys.
fn either(holder: &Node, secret: &str, config_map: &str) -> Option<ConfigRef> {
    reference(holder.get(secret), ConfigKind::Secret)
        .or(reference(holder.get(config_map), ConfigKind::ConfigMap))
}

fn items<'a>(node: &'a Node, path: &[&str]) -> &'a [Node] {
    node.at(path).map_or(&[], Node::items)
}

/// `makeEnvironmentVariables` reads `envFrom` first.
pub fn of_variables(container: &Node) -> Vec<ConfigRef> {
    let whole = items(container, &["envFrom"]).iter();
    let single = items(container, &["env"]).iter();
    let whole = whole.filter_map(|source| either(source, "secretRef", "configMapRef"));
    let single = single.filter_map(|variable| {
        either(
            variable.get("valueFrom")?,
            "secretKeyRef",
            "configMapKeyRef",
        )
    });
    whole.chain(single).collect()
}

/// The kubelet sets up only the volumes that a container mounts.
pub fn of_volumes(pod: &Node) -> Vec<ConfigVolume> {
    let containers = items(pod, &["initContainers"])
        .iter()
        .chain(items(pod, &["containers"]));
    let mounts = containers.flat_map(|container| items(container, &["volumeMounts"]));
    let mounted: BTreeSet<&str> = mounts
        .filter_map(|mount| mount.text_at(&["name"]))
        .collect();
    let mut volumes = Vec::new();
    for volume in items(pod, &["volumes"]) {
        if let Some(name) = volume.text_at(&["name"])
            && mounted.contains(name)
        {
            let holders = std::iter::once(volume).chain(items(volume, &["projected", "sources"]));
            let sources = holders.filter_map(|holder| either(holder, "secret", "configMap"));
            volumes.extend(sources.map(|source| ConfigVolume {
                volume: name.to_owned(),
                source,
            }));
        }
    }
    volumes
}

fn referenced(scenario: &Scenario) -> BTreeSet<ObjectId> {
    let mut ids = BTreeSet::new();
    for workload in &scenario.workloads {
        ids.extend(
            workload
                .pod
                .config_refs()
                .map(|needed| needed.id(&workload.id.namespace)),
        );
    }
    ids
}

/// Each is `KIND/NAME` or `KIND/NAMESPACE/NAME`, and must be one that some pod needs.
pub fn missing(root: &Field<'_>, scenario: &Scenario) -> BTreeSet<ObjectId> {
    let needed = referenced(scenario);
    let mut missing = BTreeSet::new();
    for field in root
        .get("missing")
        .map(|list| list.few())
        .unwrap_or_default()
    {
        let Some(text) = field.text() else { continue };
        let (kind, name) = text.split_once('/').unwrap_or(("", text));
        let kind = match kind.to_lowercase().trim_end_matches('s') {
            "cm" => "configmap".to_owned(),
            other => other.to_owned(),
        };
        let is_meant = |id: &&ObjectId| {
            id.kind == kind
                && (id.name == name || name.split_once('/') == Some((&id.namespace, &id.name)))
        };
        if !needed.iter().any(|id| is_meant(&id)) {
            let names: Vec<String> = needed.iter().map(ToString::to_string).collect();
            field.error_with(
                format!("`{text}` matches no Secret or ConfigMap that a pod needs"),
                suggest(text, &names),
            );
        }
        missing.extend(needed.iter().filter(is_meant).cloned());
    }
    missing
}

/// What pods need, and neither the manifests nor `missing` speak of.
pub fn assumed_to_exist(scenario: &Scenario) -> Option<Assumption> {
    let mut assumed = referenced(scenario);
    // Every namespace has this one.
    assumed.retain(|id| id.name != "kube-root-ca.crt" && !scenario.missing.contains(id));
    for id in &scenario.applied.configs {
        assumed.remove(id);
    }
    let first = assumed.first()?.qualified();
    let names: Vec<String> = assumed
        .iter()
        .take(MOST_NAMED)
        .map(ObjectId::qualified)
        .collect();
    let text = match assumed.len() {
        1 => format!("{first}: it exists"),
        2..=MOST_NAMED => format!("{}: they exist", names.join(", ")),
        all => format!(
            "{} and {} more: they exist",
            names.join(", "),
            all - MOST_NAMED
        ),
    };
    Some(Assumption {
        text,
        flag: format!("--with missing={first}"),
        ..Assumption::default()
    })
}
