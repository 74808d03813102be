//! Making pods, and telling the rest of the cluster what has become of each.

use super::dependencies::Load;
use super::services::Listings;
use super::turn::Turn;
use super::{Cluster, Exceeded, names};
use crate::kernel::Deadline;
use crate::kernel::{Draws, Time};
use crate::kubelet::{Context, Lags, NewPod, Pod, PodSummary, TicksPassed};
use crate::spec::{Controller, PodSelection, Stream, limits, node_name};
use crate::trace::PodRef;

/// A pod with what the control plane knows of it.
pub struct Member {
    pub pod: Pod,
    pub number: u32,

    pub owner: usize,
    pub revision: usize,

    /// Its index in a StatefulSet, or its node in a DaemonSet.
    pub slot: u32,
    pub node: Option<u32>,
    /// What its owner has counted it as.
    pub counted: Option<Counted>,
    pub evict_at: Deadline,
    pub listings: Listings,
    pub load: Option<Load>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Counted {
    pub summary: PodSummary,
    pub available: bool,
}

impl<'a> Cluster<'a, '_> {
    pub fn member(&self, number: u32) -> Option<&Member> {
        self.members[number as usize].as_deref()
    }

    /// Does something to a pod, and lets everyone see what came of it.
    pub fn with_pod(&mut self, number: u32, change: impl FnOnce(&mut Pod, &mut Context<'_>)) {
        if let Some(member) = &mut self.members[number as usize] {
            self.cx.ticks_passed = self
                .furthest_turn
                .map_or(TicksPassed::None, |turn| turn.ticks_passed(number));
            change(&mut member.pod, &mut self.cx);
            self.observe(number);
        }
    }

    /// Returns false once a limit has been reached.
    pub fn create_pod(&mut self, index: usize, revision: usize, slot: u32) -> bool {
        let now = self.cx.now;
        if self.members.len() as u64 >= limits::PODS_EVER {
            self.exceeded = Some(Exceeded::Pods(now));
        } else if self.live_pods >= 2 * limits::LIVE_PODS
            || self.live_containers >= 2 * limits::LIVE_CONTAINERS
        {
            self.exceeded = Some(Exceeded::LivePods(now));
        }
        if self.exceeded.is_some() {
            return false;
        }
        let (number, owner) = (self.members.len() as u32, &mut self.owners[index]);
        let (ordinal, set) = (owner.made, &owner.revisions[revision]);
        let workload = &set.template.workload.clone();
        let key = owner.key.number(ordinal.into());
        let name = match workload.controller {
            Controller::Pod { is_static: false } => set.name.clone(),
            Controller::Pod { is_static: true } => format!("{}-{}", set.name, node_name(0)),
            Controller::StatefulSet { first_ordinal, .. } => {
                format!(
                    "{}-{}",
                    set.name,
                    u64::from(first_ordinal) + u64::from(slot)
                )
            }
            _ => names::with_suffix(&set.name, owner.key, ordinal),
        };
        let (uid, ip) = names::uid_and_ip(key);
        let lags = Lags {
            settings: self.settings.clone(),
            draws: Draws::new(self.scenario.seed, key),
            clocks: self.nodes.clocks(0),
        };
        let id = PodRef {
            namespace: workload.id.namespace.clone(),
            name,
            uid,
        };
        let pod = Pod::new(
            &set.template,
            NewPod {
                ordinal,
                id,
                ip,
                lags: lags.clone(),
            },
            now,
        );
        owner.made += 1;
        owner.pods.insert(number);
        self.live_pods += 1;
        self.live_containers += workload.apps.len() as u64;

        let load = self.dependencies.register(number, workload);
        let member = Member {
            pod,
            number,
            owner: index,
            revision,
            slot,
            node: None,
            counted: None,
            evict_at: Deadline::UNSET,
            listings: Listings::default(),
            load,
        };
        self.members.push(Some(Box::new(member)));

        if self.is_warming && !workload.is_job() && !workload.pod.scheduling_gated {
            self.settle(number);
        } else {
            self.with_pod(number, Pod::announce);
            self.report_pod(index, revision, number, true);
            let delay = self.scenario.scheduling_delay;
            match lags
                .draws
                .between(Stream::SchedulingDelay, 0, delay.min, delay.max)
            {
                _ if workload.pod.scheduling_gated => {}
                delay if delay == Time::ZERO || !self.needs_scheduler(workload) => {
                    self.schedule(number)
                }
                delay => self.queue.add(now + delay, Turn::Schedule(number)),
            }
        }
        true
    }

    /// As a controller does it.
    pub fn delete_pod(&mut self, number: u32) {
        if let Some(&Member {
            owner, revision, ..
        }) = self
            .member(number)
            .filter(|member| !member.pod.summary().deleting)
        {
            self.report_pod(owner, revision, number, false);
            self.with_pod(number, Pod::delete);
        }
    }

    /// Oldest first.
    pub fn select(&self, selection: &PodSelection) -> Vec<u32> {
        let pods = self
            .owner_index
            .get(&selection.owner)
            .into_iter()
            .flat_map(|&owner| &self.owners[owner].pods);
        let is_named = |member: &Member| {
            selection
                .name
                .as_ref()
                .is_none_or(|name| *name == member.pod.id().name)
        };
        pods.copied()
            .filter(|&number| self.member(number).is_some_and(is_named))
            .collect()
    }

    pub fn observe(&mut self, number: u32) {
        let Some(member) = &mut self.members[number as usize] else {
            return;
        };
        self.queue
            .set_pod_timer(number, member.pod.next(self.cx.now));
        let (processes_changed, is_forgotten) =
            (member.pod.take_process_change(), member.pod.is_forgotten());
        if member
            .counted
            .is_none_or(|counted| counted.summary != member.pod.summary())
        {
            self.recount(number);
            self.relist(number);
        }
        if processes_changed {
            self.note_processes(number);
        }
        if is_forgotten && let Some(member) = self.members[number as usize].take() {
            self.queue.set_pod_timer(number, None);
            self.nodes.release(number, member.node);
            if member.load.is_some() {
                self.dependencies.release(number);
            }
            self.live_pods -= 1;
            self.live_containers -= member.pod.template().workload.apps.len() as u64;
        }
    }
}
