//! A scenario's `nodes`.

use super::field::Field;
use super::keys;
use super::names::check_labels;
use super::resources::quantity;
use super::world::key_node;
use crate::kernel::Id;
use crate::spec::{DEFAULT_MAX_PODS, NodeId, NodePool, Resources, limits};

/// How many there are, and their pool unless `nodes` is a plain number.
pub fn nodes(field: &Field<'_>) -> (u32, Option<NodePool>) {
    if !field.node.is_map() {
        return (count(field).unwrap_or(1), None);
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
        size: Resources {
            cpu: amount("cpu"),
            memory: amount("memory"),
        },
        max_pods: field.unsigned_at("pods").unwrap_or(DEFAULT_MAX_PODS),
        ..NodePool::default()
    };
    for (node, labels) in by_node(field, "labels", count) {
        check_labels(&labels);
        pool.labels.entry(node).or_default().extend(labels.labels());
    }
    for (node, taints) in by_node(field, "taints", count) {
        for taint in taints.few() {
            pool.taints.entry(node).or_default().extend(taint.parse());
        }
    }
    (count, Some(pool))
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
