//! What is refused for the sake of the cluster, and not for a mistake in the manifest.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::manifests::Manifest;
use super::selector::selects;
use crate::shell::objects::Store;
use crate::shell::objects::json::items;
use crate::shell::objects::kinds::Kind;
use crate::shell::{Done, not_simulated};

/// The API server's default.
const NODE_PORTS: RangeInclusive<i64> = 30_000..=32_767;
const ADOPTERS: [&str; 2] = ["replicaset", "replicationcontroller"];

/// `beside` are the manifests that are applied together with it.
pub fn admit<'a>(
    manifest: &Manifest,
    beside: impl Iterator<Item = &'a Manifest>,
    store: &Store,
) -> Done {
    match &*manifest.id.kind {
        "service" => check_node_ports(manifest),
        "pod" => check_adoption(manifest, &ADOPTERS, beside, store),
        kind if ADOPTERS.contains(&kind) => check_adoption(manifest, &["pod"], beside, store),
        _ => Ok(()),
    }
}

fn check_node_ports(service: &Manifest) -> Done {
    let ports = items(&service.json["spec"]["ports"]).iter();
    let mut numbers = ports
        .map(|port| port["nodePort"].as_i64().unwrap_or_default())
        .enumerate();
    match numbers.find(|(_, number)| *number != 0 && !NODE_PORTS.contains(number)) {
        Some((place, number)) => Err(format!(
            "The Service \"{}\" is invalid: spec.ports[{place}].nodePort: Invalid value: {number}: \
            provided port is not in the valid range. The range of valid ports is {}-{}",
            service.id.name,
            NODE_PORTS.start(),
            NODE_PORTS.end()
        )),
        None => Ok(()),
    }
}

/// A real ReplicaSet would count a pod that it selects and that has no owner. podsim's would not.
fn check_adoption<'a>(
    manifest: &Manifest,
    kinds: &[&str],
    beside: impl Iterator<Item = &'a Manifest>,
    store: &Store,
) -> Done {
    let namespace = &manifest.id.namespace;
    let live = kinds
        .iter()
        .flat_map(|kind| store.list(&Kind::of(kind), Some(namespace), None));
    let live = live
        .filter(|it| it.controller().is_none())
        .map(|it| it.json);
    let new = beside.filter(|it| kinds.contains(&&*it.id.kind) && it.id.namespace == *namespace);
    let others: Vec<Value> = live.chain(new.map(|it| it.json.clone())).collect();
    for other in &others {
        let (owner, pod) = if manifest.id.kind == "pod" {
            (other, &manifest.json)
        } else {
            (&manifest.json, other)
        };
        let spec = &owner["spec"];
        let selector = spec
            .get("selector")
            .unwrap_or(&spec["template"]["metadata"]["labels"]);
        if selects(selector, &pod["metadata"]["labels"]) {
            let [owner, pod] = [owner, pod].map(|it| &it["metadata"]["name"]);
            return Err(not_simulated(&format!(
                "the adoption of the pod {pod} by {owner}, which selects its labels,"
            )));
        }
    }
    Ok(())
}
