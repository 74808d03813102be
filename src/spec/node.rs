//! Nodes, which a scenario calls `node-1`, `node-2` and so on.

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
