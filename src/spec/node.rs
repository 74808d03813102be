//! Nodes, which a scenario calls `node-1`, `node-2` and so on.

use std::str::FromStr;

use super::{Amount, DEFAULT_NAMESPACE, ObjectId, Word, words};
use crate::kernel::{Id, Time, id};

id!(
    /// A node's place among the scenario's.
    NodeId
);

impl NodeId {
    pub const FIRST: NodeId = NodeId(0);

    pub fn name(self) -> String {
        format!("node-{}", self.index() + 1)
    }

    /// As an object. A node has no namespace, and is filed under the default one.
    pub fn object(self) -> ObjectId {
        ObjectId::new("node", DEFAULT_NAMESPACE, &self.name())
    }

    /// The one with this name, among so many `nodes`.
    pub fn named(name: &str, nodes: u32) -> Option<NodeId> {
        let number: u32 = name.strip_prefix("node-")?.parse().ok()?;
        (1..=nodes).contains(&number).then(|| NodeId(number - 1))
    }
}

words!(
    /// How a kubelet goes away and comes back as a new process. Each is named as its action is.
    Interruption {
        /// Its containers run on, and serve.
        KubeletRestart = "restartKubelet",
        Reboot = "reboot",
    }
);

/// Each node is drained, is away for a while, and is uncordoned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Upgrade {
    /// `None` is all of them.
    pub node: Option<NodeId>,
    pub away: Time,
    /// How many nodes are draining or away at a time.
    pub at_once: Amount,
    /// How many spare nodes there are meanwhile.
    pub surge: Amount,
}

impl Upgrade {
    /// `drain: all` and no more.
    pub const IN_TURN: Upgrade = Upgrade {
        node: None,
        away: Time::ZERO,
        at_once: Amount::Pods(1),
        surge: Amount::Pods(0),
    };

    /// As `drain` names them.
    pub fn nodes(self) -> String {
        self.node.map_or("all".to_owned(), NodeId::name)
    }

    /// More than the cluster's own could hold nothing.
    pub fn spare_nodes(self, nodes: u32) -> u32 {
        self.surge.rounded_up(nodes).min(nodes)
    }
}

/// The taint of a node that has stopped reporting.
pub const UNREACHABLE: &str = "node.kubernetes.io/unreachable";
/// The taint of a node that is cordoned.
pub const UNSCHEDULABLE: &str = "node.kubernetes.io/unschedulable";
/// One of a node's taints. It is parsed from kubectl's `key=value:Effect`.
#[derive(Clone, Debug, PartialEq)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: TaintEffect,
}

impl FromStr for Taint {
    type Err = String;

    fn from_str(text: &str) -> Result<Taint, String> {
        let (pair, effect) = text.rsplit_once(':').unwrap_or((text, ""));
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        match TaintEffect::named(effect) {
            Some(effect) if !key.is_empty() => Ok(Taint {
                key: key.to_owned(),
                value: value.to_owned(),
                effect,
            }),
            _ => Err(format!(
                "`{text}` is not a taint such as dedicated=db:NoSchedule; the effects are {}",
                TaintEffect::names().join(", ")
            )),
        }
    }
}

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
    /// `ToleratesTaint`.
    pub fn tolerates(&self, taint: &Taint) -> bool {
        (self.key.is_empty() || self.key == taint.key)
            && self
                .value
                .as_ref()
                .is_none_or(|value| *value == taint.value)
            && self.effect.is_none_or(|own| own == taint.effect)
    }

    /// The same, for a taint that has no value.
    pub fn matches(&self, key: &str, effect: TaintEffect) -> bool {
        (self.key.is_empty() || self.key == key)
            && self.value.as_ref().is_none_or(String::is_empty)
            && self.effect.is_none_or(|own| own == effect)
    }
}
