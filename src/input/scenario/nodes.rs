//! A scenario's `nodes`.

use std::collections::BTreeMap;

use super::keys;
use super::world::key_node;
use crate::input::document::field::Field;
use crate::input::manifest::names::check_labels;
use crate::input::manifest::resources::quantity;
use crate::kernel::Id;
use crate::spec::{Amounts, DEFAULT_MAX_PODS, NodeId, NodePool, Resources, limits};

/// How many there are, and their pool. That of a plain number has no limits.
pub fn nodes(field: &Field<'_>) -> (u32, NodePool) {
    if !field.node.is_map() {
        return (count(field).unwrap_or(1), NodePool::default());
    }
    let count = field
        .check_keys(keys::NODES)
        .get("count")
        .and_then(|field| count(&field))
        .unwrap_or(1);
    let amount = |key| {
        field
            .get(key)
            .and_then(|field| quantity(&field))
            .unwrap_or(Resources::UNLIMITED)
    };
    let mut pool = NodePool {
        assumed_hosts: Default::default(),
        size: Resources {
            cpu: amount("cpu"),
            memory: amount("memory"),
        },
        max_pods: field.unsigned_at("pods").unwrap_or(DEFAULT_MAX_PODS),
        other_resources: other_resources(field),
        zones: field
            .get("zones")
            .and_then(|zones| zones.between(1, count.into()))
            .map(|zones| zones as u32),
        labels: field.get("labels").map(|_| BTreeMap::new()),
        taints: BTreeMap::new(),
    };
    for (node, labels) in by_node(field, "labels", count) {
        check_labels(&labels);
        pool.labels
            .get_or_insert_default()
            .entry(node)
            .or_default()
            .extend(labels.labels());
    }
    for (node, taints) in by_node(field, "taints", count) {
        for taint in taints.few() {
            pool.taints.entry(node).or_default().extend(taint.parse());
        }
    }
    (count, pool)
}

/// A pool that gives no size at all has all that pods ask for.
fn other_resources(pool: &Field<'_>) -> Option<Amounts> {
    let is_sized = ["cpu", "memory", "resources"]
        .iter()
        .any(|key| pool.get(key).is_some());
    let listed = pool
        .get("resources")
        .map(|list| list.entries())
        .unwrap_or_default();
    let amounts = listed.into_iter().filter_map(|(name, amount)| match name {
        "cpu" | "memory" | "pods" => amount.reject(format!("write `{name}` beside `count`")),
        _ => Some((name.to_owned(), quantity(&amount)?)),
    });
    is_sized.then(|| amounts.collect())
}

fn count(field: &Field<'_>) -> Option<u32> {
    match field.integer()? {
        count if count > limits::NODES.into() => field.past_limit(format!(
            "{count} nodes are past the limit of {}",
            limits::NODES
        )),
        _ => field
            .between(1, limits::NODES.into())
            .map(|count| count as u32),
    }
}

/// The entries of a mapping whose keys are nodes, or `all`.
fn by_node<'a>(pool: &Field<'a>, key: &str, count: u32) -> Vec<(NodeId, Field<'a>)> {
    let mut entries = Vec::new();
    for (name, value) in pool
        .get(key)
        .map(|field| field.entries())
        .unwrap_or_default()
    {
        if name == "all" {
            entries.extend(NodeId::all(count as usize).map(|node| (node, value.clone())));
        } else if let Some(node) = node(
            &Field {
                node: &key_node(name, &value),
                ..value.clone()
            },
            count,
        ) {
            entries.push((node, value));
        }
    }
    entries
}

/// One of so many `nodes`, by its name, which may follow `node/`.
pub fn node(field: &Field<'_>, nodes: u32) -> Option<NodeId> {
    let text = field.text()?;
    let node = NodeId::named(text.strip_prefix("node/").unwrap_or(text), nodes);
    if node.is_none() {
        let help = format!(
            "the nodes are {} to {}; `nodes` sets how many there are",
            NodeId::FIRST.name(),
            NodeId::new(nodes as usize - 1).name()
        );
        field.error_with(format!("`{text}` matches no node"), help);
    }
    node
}
