//! Every drain of a run, with the budgets that may be holding one up.

use std::collections::BTreeMap;

use super::{Body, BudgetStatus, Drain, NodeStatus, NodeStep, Record};
use crate::kernel::Time;
use crate::spec::ObjectId;

/// The drains so far, and how each budget stands.
#[derive(Default)]
pub struct Disruptions {
    nodes: BTreeMap<String, NodeStatus>,
    /// Those that a later drain of the same node has followed.
    earlier: Vec<(String, Drain)>,
    pub budgets: BTreeMap<ObjectId, BudgetStatus>,
}

impl Disruptions {
    pub fn note(&mut self, record: &Record) {
        match &record.body {
            Body::Node(change) => {
                let node = self.nodes.entry(change.node.clone()).or_default();
                if change.what == NodeStep::Draining
                    && let Some(drain) = node.drain.take()
                    && !drain.is_under_way()
                {
                    self.earlier.push((change.node.clone(), drain));
                }
                node.note(record.t, change);
            }
            Body::Budget(budget) => _ = self.budgets.insert(budget.about.id(), budget.clone()),
            _ => {}
        }
    }

    /// From the first cordon until the last node is empty or, if it went away, back. That is
    /// [`Time::NEVER`] where one is not.
    pub fn upgrade_time(&self) -> Option<Time> {
        let drains = self.drains();
        let ends = drains
            .iter()
            .map(|(_, it)| it.back.or(it.finished).unwrap_or(Time::NEVER));
        Some(match ends.max()? {
            Time::NEVER => Time::NEVER,
            end => end - drains[0].1.began,
        })
    }

    /// Each with its node's name, in the order in which they began.
    pub fn drains(&self) -> Vec<(&str, &Drain)> {
        let earlier = self
            .earlier
            .iter()
            .map(|(node, drain)| (node.as_str(), drain));
        let latest = self
            .nodes
            .iter()
            .filter_map(|(node, status)| Some((node.as_str(), status.drain.as_ref()?)));
        let mut drains: Vec<_> = earlier.chain(latest).collect();
        drains.sort_by_key(|(node, drain)| (drain.began, node.len()));
        drains
    }
}
