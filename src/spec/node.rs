//! Nodes, which a scenario calls `node-1`, `node-2` and so on.

use super::words;
use crate::kernel::{Id, id};

id!(
    /// A node's place among the scenario's.
    NodeId
);

impl NodeId {
    pub const FIRST: NodeId = NodeId(0);

    pub fn name(self) -> String {
        format!("node-{}", self.index() + 1)
    }

    /// The one with this name, among so many `nodes`.
    pub fn named(name: &str, nodes: u32) -> Option<NodeId> {
        let number: u32 = name.strip_prefix("node-")?.parse().ok()?;
        (1..=nodes).contains(&number).then(|| NodeId(number - 1))
    }
}

/// The taint of a node that has stopped reporting.
pub const UNREACHABLE: &str = "node.kubernetes.io/unreachable";

words!(TaintEffect { NoSchedule = "NoSchedule", PreferNoSchedule = "PreferNoSchedule", NoExecute = "NoExecute" });

/// One of a pod's `tolerations`. What is empty or `None` matches anything.
#[derive(Clone, Debug, PartialEq)]
pub struct Toleration {
    pub key: String,
    /// `None` is the operator Exists.
    pub value: Option<String>,
    pub effect: Option<TaintEffect>,
}

impl Toleration {
    /// `ToleratesTaint`, for a taint that has no value.
    pub fn matches(&self, key: &str, effect: TaintEffect) -> bool {
        (self.key.is_empty() || self.key == key)
            && self.value.as_ref().is_none_or(String::is_empty)
            && self.effect.is_none_or(|own| own == effect)
    }
}
