//! An upgrade of the nodes: each is drained, reboots while it is away, and is uncordoned.
//! Spare nodes join as it begins, and are drained and removed at its end.

use std::ops::Range;

use super::Cluster;
use crate::cluster::turn::Turn;
use crate::kernel::{Id, Time};
use crate::spec::{Interruption, NodeId, Upgrade};
use crate::trace::NodeStep;

/// How far one has come.
pub struct Progress {
    away: Time,
    /// The nodes that it has yet to begin with.
    waiting: Range<usize>,
    /// How many it has begun with, and not finished.
    in_hand: u32,
    spares: Range<usize>,
}

impl Cluster<'_, '_> {
    pub fn begin_upgrade(&mut self, plan: Upgrade) {
        let own = self.scenario.nodes;
        let spares = own as usize..(own + plan.spare_nodes(own)) as usize;
        self.resize_pool(spares.end.max(self.nodes.count() as usize));
        let mut waiting = match plan.node {
            Some(node) => node.index()..node.index() + 1,
            None => 0..own as usize,
        };
        let at_once = plan.at_once.rounded_up(own) as usize;
        let first: Vec<usize> = waiting.by_ref().take(at_once).collect();
        self.upgrades.push(Progress {
            away: plan.away,
            waiting,
            in_hand: first.len() as u32,
            spares,
        });
        for node in first {
            self.begin_drain(
                NodeId::new(node),
                Some(self.upgrades.len() - 1),
                Default::default(),
            );
        }
    }

    /// The upgrade at this place has drained the node.
    pub fn take_away(&mut self, node: NodeId, upgrade: usize) {
        let away = self.upgrades[upgrade].away;
        if node.index() >= self.scenario.nodes as usize {
            self.remove_spare(upgrade);
        } else if away > Time::ZERO && self.nodes[node].absence.is_none() {
            self.nodes[node].upgrade = Some(upgrade);
            self.interrupt(node, Interruption::Reboot, away);
        } else {
            self.bring_back(node, upgrade);
        }
    }

    pub fn bring_back(&mut self, node: NodeId, upgrade: usize) {
        self.set_cordon(node, false);
        let progress = &mut self.upgrades[upgrade];
        progress.in_hand -= 1;
        let next = match progress.waiting.next() {
            Some(next) => next..next + 1,
            None if progress.in_hand == 0 => progress.spares.clone(),
            None => return,
        };
        progress.in_hand += next.len() as u32;
        for node in next.map(NodeId::new) {
            self.queue.add(self.cx.now, Turn::NextDrain(node, upgrade));
        }
    }

    /// After a drain that has failed, it begins with no other node.
    pub fn halt_upgrade(&mut self, upgrade: usize) {
        self.upgrades[upgrade].waiting = 0..0;
    }

    /// They go together, once the last is empty.
    fn remove_spare(&mut self, upgrade: usize) {
        self.upgrades[upgrade].in_hand -= 1;
        if self.upgrades[upgrade].in_hand == 0 {
            self.resize_pool(self.scenario.nodes as usize);
        }
    }

    fn resize_pool(&mut self, size: usize) {
        let before = self.nodes.count() as usize;
        if size == before {
            return;
        }
        self.nodes.resize(size);
        for node in (before.min(size)..before.max(size)).map(NodeId::new) {
            let step = if size > before {
                NodeStep::Joined
            } else {
                NodeStep::Removed
            };
            self.report_node(node, step);
        }
        self.request_retry(super::unschedulable::Occasion::NodeChanged);
        self.sync_daemon_sets();
    }
}
