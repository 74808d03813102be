//! The records of nodes, and how a node stands after them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::kernel::Time;
use crate::spec::{DEFAULT_NAMESPACE, ObjectId, is_default, words};

words!(
    /// What has happened to a node. The steps of a drain are the lines that kubectl prints.
    #[non_exhaustive]
    NodeStep {
        Cordoned = "cordoned",
        Uncordoned = "uncordoned",
        Draining = "draining",
        Evicting = "evicting",
        Refused = "refused",
        Evicted = "evicted",
        Drained = "drained",
        DrainFailed = "drainFailed",
        Down = "down",
        KubeletStopped = "kubeletStopped",
        Rebooting = "rebooting",
        NotReady = "notReady",
        Up = "up",
        Joined = "joined",
        Removed = "removed",
    }
);

/// One thing that has happened to a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodeChange {
    /// Its name.
    pub node: String,
    /// What has happened.
    pub what: NodeStep,
    /// The pod that a step of a drain is about, with `NAMESPACE/` before it outside the default one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pod: String,
    /// The budget that has refused its eviction, named likewise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub budget: String,
    /// What kubectl says of a refusal or a failure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: String,
}

impl NodeChange {
    pub(crate) fn new(node: String, what: NodeStep) -> NodeChange {
        NodeChange {
            node,
            what,
            pod: String::new(),
            budget: String::new(),
            message: String::new(),
        }
    }

    pub(crate) fn id(&self) -> ObjectId {
        ObjectId::new("node", DEFAULT_NAMESPACE, &self.node)
    }
}

/// One run of `kubectl drain`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drain {
    pub began: Time,
    pub finished: Option<Time>,
    /// Its node went away as it finished, and is back at this time. That is [`Time::NEVER`] until then.
    pub back: Option<Time>,
    pub evicted: u32,
    /// Why it gave up.
    pub error: Option<String>,
    /// The pods that it waits for, each with the budget that refuses it, if one does.
    pub waits_for: BTreeMap<String, Option<String>>,
}

/// How a node stands. One that no record has spoken of has the default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeStatus {
    pub is_cordoned: bool,
    pub is_not_ready: bool,
    /// It was a spare one of an upgrade that is over.
    pub is_removed: bool,
    /// The step with which its kubelet went away, while it is away.
    pub absence: Option<NodeStep>,
    /// The latest.
    pub drain: Option<Drain>,
}

impl NodeStatus {
    pub const UNTOUCHED: &NodeStatus = &NodeStatus {
        is_cordoned: false,
        is_not_ready: false,
        is_removed: false,
        absence: None,
        drain: None,
    };

    pub fn note(&mut self, now: Time, change: &NodeChange) {
        if let Some(drain) = &mut self.drain {
            match change.what {
                NodeStep::Rebooting if drain.finished == Some(now) => {
                    drain.back = Some(Time::NEVER)
                }
                NodeStep::Up if drain.back == Some(Time::NEVER) => drain.back = Some(now),
                _ => {}
            }
        }
        match change.what {
            NodeStep::Joined => (self.is_removed, self.is_cordoned) = (false, false),
            NodeStep::Removed => self.is_removed = true,
            NodeStep::Cordoned => self.is_cordoned = true,
            NodeStep::Uncordoned => self.is_cordoned = false,
            NodeStep::Down | NodeStep::KubeletStopped | NodeStep::Rebooting => {
                self.absence = Some(change.what)
            }
            NodeStep::NotReady => self.is_not_ready = true,
            NodeStep::Up => {
                self.absence = None;
                self.is_not_ready = false;
            }
            NodeStep::Draining => {
                self.drain = Some(Drain {
                    began: now,
                    ..Drain::default()
                })
            }
            // A recording does not say when a drain begins.
            _ => self
                .drain
                .get_or_insert(Drain {
                    began: now,
                    ..Drain::default()
                })
                .note(now, change),
        }
    }

    pub fn is_drained(&self) -> bool {
        self.drain
            .as_ref()
            .is_some_and(|drain| drain.finished.is_some())
    }

    /// The STATUS cell of `kubectl get nodes`.
    pub fn cell(&self) -> String {
        let ready = if self.is_not_ready {
            "NotReady"
        } else {
            "Ready"
        };
        let cordon = if self.is_cordoned {
            ",SchedulingDisabled"
        } else {
            ""
        };
        format!("{ready}{cordon}")
    }
}

impl Drain {
    fn note(&mut self, now: Time, change: &NodeChange) {
        match change.what {
            NodeStep::Evicting => {
                self.waits_for.insert(change.pod.clone(), None);
            }
            NodeStep::Refused => {
                self.waits_for
                    .insert(change.pod.clone(), Some(change.budget.clone()));
            }
            NodeStep::Evicted => {
                self.waits_for.remove(&change.pod);
                self.evicted += 1;
            }
            NodeStep::Drained => self.finished = Some(now),
            _ => self.error = Some(change.message.clone()),
        }
    }

    pub fn is_under_way(&self) -> bool {
        self.finished.is_none() && self.error.is_none()
    }
}
