//! Creating, updating and deleting pods and workloads, for users and controllers alike.

use std::rc::Rc;
use std::sync::Arc;

use super::Cluster;
use crate::cluster::Exceeded;
use crate::cluster::ids::{PodId, RevisionId, WorkloadId};
use crate::cluster::store::names;
use crate::cluster::store::pods::{Coverage, Hold, PodEntry, Slot};
use crate::cluster::store::replica_counts::Counted;
use crate::cluster::store::services::Listings;
use crate::cluster::store::workloads::{Status, TemplateChange, WorkloadEntry};
use crate::cluster::turn::Turn;
use crate::kernel::Deadline;
use crate::kubelet::{NewPod, Pod, SETTLED_FOR, Template};
use crate::spec::{Controller, NodeId, ObjectId, Workload};
use crate::trace::{
    Aside, Body, Detail, MadePod, Message, ObjectRef, PodRef, StoredWorkload, WorkloadStatus,
};

impl Cluster<'_, '_> {
    /// Creates a workload whose name is free. With an `owner`, it goes when that does.
    pub fn create_workload(
        &mut self,
        template: &Template,
        owner: Option<WorkloadId>,
    ) -> Result<WorkloadId, Exceeded> {
        let spec = &template.workload;
        let id = self.workloads.entry(spec);
        assert!(!self.exists(id), "{} is created twice", spec.id);
        let entry = &mut self.workloads[id];
        if self.is_warming && !spec.is_job() {
            entry.create(self.cx.now - SETTLED_FOR);
        } else {
            entry.create(self.cx.now);
        }
        entry.spec = spec.clone();
        entry.owner = owner;
        entry.replicas = if self.is_warming {
            spec.settled_replicas()
        } else {
            spec.first_replicas()
        };
        entry.generation = 1;
        entry.is_paused = spec.paused;
        entry.adopt(template);
        entry.extend_history();
        entry.pass_on_min_ready();
        self.tell_of_template(id);
        self.begin_controller(id);
        if let Some(owner) = owner {
            self.workloads[owner].dependents.insert(id);
        }
        self.sync(id)?;
        Ok(id)
    }

    /// Stores an update that [`super::update_rules`] allow.
    pub fn update_workload(
        &mut self,
        id: WorkloadId,
        spec: Arc<Workload>,
        template: &Template,
        replicas: u32,
    ) {
        let entry = &mut self.workloads[id];
        let old = std::mem::replace(&mut entry.spec, spec.clone());
        let change = entry.adopt(template);
        entry.extend_history();
        // A Deployment's generation rises with its annotations too, and one holds the last apply.
        let is_deployment = matches!(spec.controller, Controller::Deployment { .. });
        if change != TemplateChange::None
            || replicas != entry.replicas
            || spec.controller != old.controller
            || spec.min_ready_seconds != old.min_ready_seconds
            || is_deployment && spec.applied != old.applied
        {
            entry.generation += 1;
        }
        entry.replicas = replicas;
        self.tell_of_template(id);
        if !self.controllers[id]
            .state
            .note_update(spec.controller, change)
        {
            self.begin_controller(id);
        }
        let entry = &mut self.workloads[id];
        if entry.pass_on_min_ready() {
            for pod in entry.pods.clone() {
                self.recount(pod);
            }
        }
        if change != TemplateChange::None
            && let Some(pod) = self.bare_pod(id)
        {
            self.update_bare_pod(id, pod, template);
        }
        self.queue.add(self.cx.now, Turn::Sync(id));
    }

    fn tell_of_template(&mut self, id: WorkloadId) {
        if !self.cx.sink.wants_asides() {
            return;
        }
        let entry = &self.workloads[id];
        let template = entry.template();
        let stored = StoredWorkload {
            id: entry.about.id(),
            applied: entry.spec.clone(),
            created: entry.created,
            generation: entry.generation,
            replicas: entry.replicas,
            is_paused: entry.is_paused,
            revision: entry.current().name.clone(),
            spec: template.spec,
            images: template
                .images
                .iter()
                .map(|it| it.name.to_string())
                .collect(),
            restarts: template.restarts,
        };
        self.cx.sink.aside(self.cx.now, Aside::Workload(stored));
    }

    fn update_bare_pod(&mut self, id: WorkloadId, pod: PodId, template: &Template) {
        let entry = &mut self.workloads[id];
        if entry.spec.is_static_pod() {
            // The kubelet takes a changed file for a new pod.
            self.begin_controller(id);
            self.with_pod(pod, Pod::delete);
        } else {
            let was_gated = self.pods[pod].pod.template().pod().scheduling_gated;
            self.with_pod(pod, |pod, cx| pod.update(Rc::new(template.clone()), cx));
            self.relist(pod);
            if was_gated {
                self.enqueue_for_scheduling(pod);
            }
        }
    }

    /// Deletes a workload, and as the garbage collector would, all that it owns.
    pub fn delete_workload(&mut self, id: WorkloadId) {
        let entry = &mut self.workloads[id];
        entry.exists = false;
        let pods = entry.pods.clone();
        let dependents = entry.dependents.clone();
        if let Some(status) = entry.status.clone() {
            let last = Status {
                counts: status.counts,
                conditions: status.conditions,
                held_back: entry.held_back,
                resumed_at: status.resumed_at,
                cron: status.cron,
            };
            self.store_status(id, last);
        }
        for dependent in dependents {
            self.delete_workload(dependent);
        }
        for pod in pods {
            self.with_pod(pod, Pod::delete);
        }
        if let Some(owner) = self.workloads[id].owner {
            self.workloads[owner].dependents.remove(&id);
        }
        self.release_if_done(id);
        let workload = self.workloads[id].spec.clone();
        self.notify_operators(&workload.id);
    }

    pub fn find_existing(&self, name: &ObjectId) -> Option<WorkloadId> {
        self.workloads.find(name).filter(|&id| self.exists(id))
    }

    /// Whether an apply would update the workload, and not create it. The name of a bare pod that
    /// is being deleted counts as free: the new pod waits for it, as after a `kubectl delete`.
    pub fn exists(&self, id: WorkloadId) -> bool {
        let entry = &self.workloads[id];
        if entry.spec.is_bare_pod() {
            entry.exists
                && (self.controllers[id].state.awaits_name() || self.bare_pod(id).is_some())
        } else {
            entry.exists
        }
    }

    /// The pod that a manifest of kind Pod stands for, unless it is being deleted.
    fn bare_pod(&self, id: WorkloadId) -> Option<PodId> {
        let entry = &self.workloads[id];
        let &pod = entry.pods.first()?;
        (entry.spec.is_bare_pod() && !self.pods[pod].pod.summary().deleting).then_some(pod)
    }

    /// Writes a workload's status, unless it is the same as before.
    pub fn store_status(&mut self, id: WorkloadId, status: Status) {
        let owner = self.workloads[id]
            .owner
            .map(|owner| self.workloads[owner].about.object.clone());
        let entry = &mut self.workloads[id];
        entry.held_back = status.held_back;
        let status = WorkloadStatus {
            owner,
            ..entry.record(status)
        };
        if entry.status.as_ref() == Some(&status) {
            return;
        }
        entry.status = Some(status.clone());
        self.cx.emit(match entry.spec.controller {
            _ if entry.spec.cron.is_some() => Body::Controller(status),
            Controller::Deployment { .. } | Controller::Job(_) => Body::Workload(status),
            _ => Body::Controller(status),
        });
        if let Some(owner) = entry.owner {
            self.request_sync(owner);
        }
        let workload = self.workloads[id].spec.clone();
        self.notify_operators(&workload.id);
    }

    /// Creates a pod, and hands it to the scheduler.
    pub fn create_pod(
        &mut self,
        owner: WorkloadId,
        revision: RevisionId,
        slot: Slot,
    ) -> Result<(), Exceeded> {
        let id = self.pods.next_id(self.cx.now)?;
        // A CronJob's pods are numbered across its Jobs.
        let counter = self.workloads[owner].owner.unwrap_or(owner);
        let ordinal = self.workloads[counter].pods_made;
        self.workloads[counter].pods_made += 1;
        let new = self.new_pod(&self.workloads[owner], revision, slot, ordinal);
        if self.cx.sink.wants_asides() {
            let entry = &self.workloads[owner];
            let made = MadePod {
                pod: new.id.clone(),
                ip: new.ip,
                owner: entry.about.id(),
                revision: entry.revisions[revision].name.clone(),
                index: new.index,
            };
            self.cx.sink.aside(self.cx.now, Aside::Pod(made));
        }
        let workload = &mut self.workloads[owner];
        workload.unforgotten += 1;
        workload.pods.insert(id);
        let template = &workload.revisions[revision].template;
        let spec = &template.workload;
        let is_settled = self.is_warming && !spec.is_job() && !spec.pod.scheduling_gated;
        let entry = PodEntry {
            id,
            pod: Pod::new(template, new, self.cx.now),
            owner,
            revision,
            slot,
            node: None,
            hold: Hold::Nothing,
            counted: Counted::unseen(),
            evict_at: Deadline::UNSET,
            listings: Listings::default(),
            coverage: Coverage::default(),
            load: self.dependencies.register(id, spec),
        };
        self.pods.insert(entry);
        self.cover(id);

        if is_settled && let Some(node) = self.place(id) {
            self.settle(id, node);
        } else {
            self.with_pod(id, Pod::announce);
            self.report_pod(id, |pod, stateful_set| Message::CreatedPod {
                pod,
                stateful_set,
            });
            self.enqueue_for_scheduling(id);
        }
        Ok(())
    }

    fn new_pod(
        &self,
        owner: &WorkloadEntry,
        revision: RevisionId,
        slot: Slot,
        ordinal: u32,
    ) -> NewPod {
        let key = owner.key.number(ordinal.into());
        let prefix = &owner.revisions[revision].name;
        let spec = &owner.revisions[revision].template.workload;
        let name = match (spec.controller, slot) {
            (Controller::Pod { is_static: false }, _) => prefix.clone(),
            (Controller::Pod { is_static: true }, _) => {
                format!("{prefix}-{}", NodeId::FIRST.name())
            }
            (Controller::StatefulSet { .. }, Slot::Ordinal(place)) => format!("{prefix}-{place}"),
            (Controller::Job(_), Slot::Ordinal(index)) => {
                names::with_index(prefix, index, owner.key, ordinal)
            }
            _ => names::with_suffix(prefix, owner.key, ordinal),
        };
        let (uid, ip) = names::uid_and_ip(key);
        NewPod {
            ordinal,
            index: match slot {
                Slot::Ordinal(index) => Some(index),
                Slot::Any | Slot::Node(_) => None,
            },
            id: PodRef {
                namespace: spec.id.namespace.clone(),
                name,
                uid,
            },
            ip,
            lags: self.lags(key),
        }
    }

    /// Records an event of the pod's controller, made from the names of the pod and of its
    /// StatefulSet. A Deployment's goes on its ReplicaSet.
    pub fn report_pod(
        &mut self,
        id: PodId,
        message: for<'m> fn(&'m str, Option<&'m str>) -> Message<'m>,
    ) {
        if !self.records_events() {
            return;
        }
        let entry = &self.pods[id];
        let owner = &self.workloads[entry.owner];
        let pod = entry.pod.id().clone();
        let spec = owner.spec.clone();
        let mut about = ObjectRef::clone(&owner.about);
        let mut stateful_set = None;
        match spec.controller {
            Controller::Pod { .. } => return,
            Controller::Deployment { .. } => {
                about.object = format!("replicaset/{}", owner.revisions[entry.revision].name);
            }
            Controller::StatefulSet { .. } => stateful_set = Some(spec.id.name.as_str()),
            _ => {}
        }
        self.record_event(entry.owner, about, &message(&pod.name, stateful_set));
    }

    pub fn records_events(&self) -> bool {
        self.cx.detail >= Detail::Full && !self.is_warming
    }

    /// Records an event of a workload's controller.
    pub fn record_event(&mut self, of: WorkloadId, about: ObjectRef, message: &Message<'_>) {
        let recorder = &mut self.workloads[of].recorder;
        let event = recorder.event(self.cx.now, about, None, message, self.cx.traits);
        self.cx.emit(Body::Event(event));
    }
}
