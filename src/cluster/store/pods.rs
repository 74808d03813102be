//! The pods that exist, each with what the control plane knows of it.

use std::ops::{Index, IndexMut};

use super::dependencies::Load;
use super::replica_counts::Counted;
use super::services::Listings;
use crate::cluster::Exceeded;
use crate::cluster::ids::{BudgetId, PodId, RevisionId, WorkloadId};
use crate::kernel::{Deadline, Time};
use crate::kubelet::{Pod, PodSummary};
use crate::spec::{NodeId, limits};

/// What a pod is for, among those of its workload.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    /// It is as good as any other.
    Any,
    /// Its ordinal in a StatefulSet, or its index in an Indexed Job.
    Ordinal(u32),
    /// The node of a DaemonSet's pod.
    Node(NodeId),
}

/// A pod with what the control plane knows of it.
pub struct PodEntry {
    pub id: PodId,
    pub pod: Pod,
    /// Its owner reference. A bare pod has a workload too, which stands for its manifest.
    pub owner: WorkloadId,
    pub revision: RevisionId,
    pub slot: Slot,
    pub node: Option<NodeId>,
    /// What it holds of its node.
    pub hold: Hold,
    /// What its owner has counted it as.
    pub counted: Counted,
    /// When its toleration of a lost node runs out.
    pub evict_at: Deadline,
    pub listings: Listings,
    pub coverage: Coverage,
    pub load: Option<Load>,
}

impl PodEntry {
    fn containers(&self) -> u64 {
        self.pod.template().pod().containers.len() as u64
    }
}

/// Every pod that the API server or a kubelet still knows of.
#[derive(Default)]
pub struct Pods {
    entries: Vec<Option<Box<PodEntry>>>,
    vacant: Vec<u32>,
    made: u32,
    live: u64,
    live_containers: u64,
}

impl Pods {
    /// The id that the next pod gets, if the limits allow one.
    pub fn next_id(&self, now: Time) -> Result<PodId, Exceeded> {
        if u64::from(self.made) >= limits::PODS_EVER {
            return Err(Exceeded::Pods(now));
        }
        // A rollout may double the pods for a while.
        if self.live >= 2 * limits::LIVE_PODS || self.live_containers >= 2 * limits::LIVE_CONTAINERS
        {
            return Err(Exceeded::LivePods(now));
        }
        Ok(PodId {
            serial: self.made,
            place: self
                .vacant
                .last()
                .copied()
                .unwrap_or(self.entries.len() as u32),
        })
    }

    pub fn insert(&mut self, entry: PodEntry) {
        assert_eq!(entry.id.serial, self.made, "ids come from `next_id`");
        self.made += 1;
        self.live += 1;
        self.live_containers += entry.containers();
        let entry = Some(Box::new(entry));
        match self.vacant.pop() {
            Some(place) => self.entries[place as usize] = entry,
            None => self.entries.push(entry),
        }
    }

    pub fn remove(&mut self, id: PodId) -> Box<PodEntry> {
        let entry = self.entries[id.place as usize]
            .take()
            .expect("a pod is forgotten once");
        self.vacant.push(id.place);
        self.live -= 1;
        self.live_containers -= entry.containers();
        entry
    }

    /// For an id that may have outlived its pod. Index with any other.
    pub fn get(&self, id: PodId) -> Option<&PodEntry> {
        self.entries[id.place as usize]
            .as_deref()
            .filter(|entry| entry.id == id)
    }

    /// Oldest first.
    pub fn ids(&self) -> Vec<PodId> {
        let mut ids: Vec<PodId> = self
            .entries
            .iter()
            .flatten()
            .map(|entry| entry.id)
            .collect();
        ids.sort_unstable();
        ids
    }
}

impl Index<PodId> for Pods {
    type Output = PodEntry;

    fn index(&self, id: PodId) -> &PodEntry {
        self.get(id).expect("the pod exists")
    }
}

impl IndexMut<PodId> for Pods {
    fn index_mut(&mut self, id: PodId) -> &mut PodEntry {
        let entry = self.entries[id.place as usize].as_deref_mut();
        entry
            .filter(|entry| entry.id == id)
            .expect("the pod exists")
    }
}

/// What a pod holds of its node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hold {
    #[default]
    Nothing,
    /// It is being deleted, so topology spread no longer counts it.
    Terminating,
    Live,
}

/// What a pod is to a budget that selects it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Share {
    #[default]
    Absent,
    Unhealthy,
    Healthy,
}

impl Share {
    pub fn of(pod: PodSummary) -> Share {
        if pod.gone {
            Share::Absent
        } else if pod.is_ready() && !pod.deleting {
            Share::Healthy
        } else {
            Share::Unhealthy
        }
    }
}

/// The budgets that select one pod, and what they have counted it as.
#[derive(Default)]
pub struct Coverage {
    pub budgets: Box<[BudgetId]>,
    pub share: Share,
}
