//! When each workload's controller runs, and the [`Client`] that it is given.

use std::sync::Arc;

use super::Cluster;
use crate::cluster::Exceeded;
use crate::cluster::controllers::{Client, ControllerState, PodChange};
use crate::cluster::ids::{PodId, RevisionId, WorkloadId};
use crate::cluster::store::nodes::Nodes;
use crate::cluster::store::pods::{PodEntry, Slot};
use crate::cluster::store::workloads::{Status, WorkloadEntry};
use crate::cluster::turn::Turn;
use crate::kernel::{Deadline, Time};
use crate::kubelet::Pod;
use crate::spec::{Lag, NodePool, ObjectId, Race, Traits, WallClock, Workload};
use crate::trace::{Message, ObjectRef};

/// A workload's controller: its state, and when it next runs.
#[derive(Default)]
pub struct ControllerSlot {
    pub state: ControllerState,
    /// The changes that it has not read yet, if it is of a kind that reads them.
    pub inbox: Vec<PodChange>,
    /// It has heard of a change, and syncs after its lag.
    sync_at: Deadline,
    /// Its own timer: a deadline, or the end of a back-off.
    wake_at: Deadline,
}

impl Cluster<'_, '_> {
    /// Has the workload's controller sync after its lag, unless it is about to anyway.
    pub fn request_sync(&mut self, id: WorkloadId) {
        let (entry, controller) = (&self.workloads[id], &self.controllers[id]);
        if controller.sync_at.is_set() || !entry.exists {
            return;
        }
        let lag = if entry.spec.is_job() && entry.spec.cron.is_none() {
            Lag::JobBatch
        } else {
            Lag::Controller
        };
        let now = self.cx.now;
        let due = now + self.lags(entry.key).of_moment(lag, now);
        self.controllers[id].sync_at = Deadline::at(due);
        self.queue.add(due, Turn::Sync(id));
    }

    /// Runs the workload's controller once.
    pub fn sync(&mut self, id: WorkloadId) -> Result<(), Exceeded> {
        let (entry, controller) = (&self.workloads[id], &mut self.controllers[id]);
        if controller.sync_at.has_come(self.cx.now) {
            controller.sync_at = Deadline::UNSET;
        }
        if !entry.exists {
            return Ok(());
        }
        let kind = entry.spec.controller;
        let mut state = std::mem::take(&mut controller.state);
        state.sync(kind, &mut WorkloadClient { cluster: self, id })?;
        self.controllers[id].state = state;
        Ok(())
    }

    /// Has the workload's controller start afresh.
    pub fn begin_controller(&mut self, id: WorkloadId) {
        let entry = &self.workloads[id];
        self.controllers
            .resize_with(self.workloads.count(), ControllerSlot::default);
        let controller = &mut self.controllers[id];
        controller.inbox.clear();
        controller.state = ControllerState::new(&entry.spec, entry.current);
    }

    /// Forgets a workload that a controller made, once it is deleted and no pod refers to it.
    pub fn release_if_done(&mut self, id: WorkloadId) {
        if self.workloads.release_if_done(id) {
            let controller = &mut self.controllers[id];
            for timer in [&mut controller.sync_at, &mut controller.wake_at] {
                self.queue
                    .reschedule(timer, Deadline::UNSET, Turn::Sync(id));
            }
        }
    }
}

struct WorkloadClient<'c, 'a, 's> {
    cluster: &'c mut Cluster<'a, 's>,
    id: WorkloadId,
}

impl Client for WorkloadClient<'_, '_, '_> {
    fn now(&self) -> Time {
        self.cluster.cx.now
    }

    fn timestamp(&self, time: Time) -> Time {
        self.cluster.lags(self.workload().key).timestamp(time)
    }

    fn loses(&self, race: Race) -> bool {
        let workload = self.workload();
        self.cluster
            .lags(workload.key)
            .loses(race, 0, workload.revision_number)
    }

    fn traits(&self) -> Traits {
        self.cluster.cx.traits
    }

    fn workload(&self) -> &WorkloadEntry {
        &self.cluster.workloads[self.id]
    }

    fn pod(&self, id: PodId) -> &PodEntry {
        &self.cluster.pods[id]
    }

    fn pods(&self) -> impl Iterator<Item = (PodId, &PodEntry)> {
        self.workload().pods.iter().map(|&id| (id, self.pod(id)))
    }

    fn pool(&self) -> &NodePool {
        &self.cluster.scenario.pool
    }

    fn nodes(&self) -> &Nodes {
        &self.cluster.nodes
    }

    fn take_changes(&mut self) -> impl Iterator<Item = PodChange> {
        self.cluster.controllers[self.id].inbox.drain(..)
    }

    fn least_worth_keeping(&mut self, count: u32, of: Option<RevisionId>) -> Vec<PodId> {
        if count == 0 {
            return Vec::new();
        }
        self.cluster.workloads[self.id].least_worth_keeping(count, of, &self.cluster.pods)
    }

    fn create_pod(&mut self, revision: RevisionId, slot: Slot) -> Result<(), Exceeded> {
        self.cluster.create_pod(self.id, revision, slot)
    }

    fn delete_pod(&mut self, id: PodId) {
        if !self.pod(id).pod.summary().deleting {
            self.cluster
                .report_pod(id, |pod, stateful_set| Message::DeletedPod {
                    pod,
                    stateful_set,
                });
            self.cluster.with_pod(id, Pod::delete);
        }
    }

    fn event(&mut self, message: &Message<'_>) {
        if self.cluster.records_events() {
            let about = ObjectRef::clone(&self.workload().about);
            self.cluster.record_event(self.id, about, message);
        }
    }

    fn wake_at(&mut self, due: Deadline) {
        let turn = Turn::Sync(self.id);
        let controller = &mut self.cluster.controllers[self.id];
        let queue = &mut self.cluster.queue;
        queue.reschedule(&mut controller.wake_at, due, turn);
        // The two timers are one turn, so the old one may have taken this with it.
        queue.add_if_set(controller.sync_at, turn);
    }

    fn wall_clock(&self) -> WallClock {
        self.cluster.scenario.start_time
    }

    fn job(&self, name: &ObjectId) -> Option<&WorkloadEntry> {
        self.cluster
            .find_existing(name)
            .map(|id| &self.cluster.workloads[id])
    }

    fn create_job(&mut self, name: ObjectId) -> Result<(), Exceeded> {
        let mut template = self.workload().template().clone();
        template.workload = Arc::new(Workload {
            id: name,
            cron: None,
            ..Workload::clone(&self.workload().spec)
        });
        self.cluster.create_workload(&template, Some(self.id))?;
        Ok(())
    }

    fn delete_job(&mut self, name: &ObjectId) {
        if let Some(id) = self.cluster.find_existing(name) {
            self.cluster.delete_workload(id);
        }
    }

    fn delete_workload(&mut self) {
        self.cluster.delete_workload(self.id);
    }

    fn write_status(&mut self, status: Status) {
        self.cluster.store_status(self.id, status);
    }
}
