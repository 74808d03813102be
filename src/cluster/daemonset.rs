//! The DaemonSet controller (pkg/controller/daemon).

use super::Cluster;
use crate::spec::RollingUpdate;
use crate::trace::Conditions;

/// A node's pods that have not finished, each with whether it is available.
#[derive(Clone, Copy, Default)]
struct OnNode {
    old: Option<(u32, bool)>,
    new: Option<(u32, bool)>,
}

impl Cluster<'_, '_> {
    pub fn sync_daemon_set(&mut self, index: usize, strategy: Option<RollingUpdate>) {
        let (nodes, current) = (self.scenario.nodes, self.owners[index].current);
        for (node, pods) in (0..).zip(self.daemons(index)) {
            if pods.old.or(pods.new).is_none() && self.nodes.is_schedulable(node) {
                self.create_pod(index, current, node);
            }
        }
        let owner = &self.owners[index];
        match strategy.filter(|_| owner.tally.active > owner.revisions[current].tally.active) {
            Some(strategy) if strategy.max_surge.is_zero() => {
                self.replace_daemons(index, strategy.max_unavailable.of(nodes, true))
            }
            Some(strategy) => self.surge_daemons(index, strategy.max_surge.of(nodes, true)),
            None => {}
        }
        self.write_status(
            index,
            self.owners[index].counts(nodes),
            Conditions::default(),
        );
    }

    fn daemons(&self, index: usize) -> Vec<OnNode> {
        let (owner, mut nodes) = (
            &self.owners[index],
            vec![OnNode::default(); self.scenario.nodes as usize],
        );
        for (number, member) in owner
            .pods
            .iter()
            .filter_map(|&number| Some((number, self.member(number)?)))
        {
            if let Some(counted) = member
                .counted
                .filter(|counted| !counted.summary.phase.is_terminal())
            {
                let node = &mut nodes[member.slot as usize];
                *(if member.revision == owner.current {
                    &mut node.new
                } else {
                    &mut node.old
                }) = Some((number, counted.available));
            }
        }
        nodes
    }

    /// An old pod that is not available goes at once, and uses up the budget like any other.
    fn replace_daemons(&mut self, index: usize, most_unavailable: u32) {
        let nodes = self.daemons(index);
        let unavailable = nodes
            .iter()
            .filter(|node| !node.old.or(node.new).is_some_and(|pod| pod.1))
            .count();
        let mut budget = (most_unavailable as usize).saturating_sub(unavailable);
        for (pod, available) in nodes.iter().filter_map(|node| node.old) {
            if !available || budget > 0 {
                budget -= usize::from(available);
                self.delete_pod(pod);
            }
        }
    }

    fn surge_daemons(&mut self, index: usize, most_surge: u32) {
        let nodes = self.daemons(index);
        let surging = nodes
            .iter()
            .filter(|node| node.old.is_some() && node.new.is_some_and(|pod| !pod.1))
            .count();
        let mut budget = (most_surge as usize).saturating_sub(surging);
        for (node, pods) in (0..).zip(nodes) {
            match (pods.old, pods.new) {
                (Some((old, _)), Some((_, true))) => self.delete_pod(old),
                (Some((_, available)), None)
                    if (!available || budget > 0) && self.nodes.is_schedulable(node) =>
                {
                    budget -= usize::from(available);
                    self.create_pod(index, self.owners[index].current, node);
                }
                _ => {}
            }
        }
    }
}
