//! What all controllers share: a workload's revisions, running counts of its pods, and its status.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use super::deployment::Progress;
use super::job::JobState;
use super::members::Counted;
use super::replicas::Rank;
use super::statefulset::Slots;
use super::turn::Turn;
use super::{Cluster, names};
use crate::kernel::Deadline;
use crate::kernel::{Fingerprint, Time};
use crate::kubelet::ReadySince;
use crate::kubelet::{Lags, SETTLED_FOR, Template};
use crate::spec::{Controller, Lag, Workload};
use crate::trace::{
    Body, Conditions, Counts, Detail, Message, ObjectRef, Recorder, WorkloadStatus,
};

/// Counts of pods, kept up as they change so that no sync has to walk them.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tally {
    /// Not yet gone from the API.
    pub present: u32,
    pub active: u32,
    pub ready: u32,
    pub available: u32,
    pub terminating: u32,
}

impl Tally {
    fn of(counted: Option<Counted>) -> Tally {
        let Some(Counted { summary, available }) = counted.filter(|counted| !counted.summary.gone)
        else {
            return Tally::default();
        };
        let active = summary.is_active();
        Tally {
            present: 1,
            active: active.into(),
            ready: (active && summary.ready_since.is_some()).into(),
            available: available.into(),
            terminating: (summary.deleting && !summary.phase.is_terminal()).into(),
        }
    }

    fn shift(&mut self, from: Tally, to: Tally) {
        self.present = self.present + to.present - from.present;
        self.active = self.active + to.active - from.active;
        self.ready = self.ready + to.ready - from.ready;
        self.available = self.available + to.available - from.available;
        self.terminating = self.terminating + to.terminating - from.terminating;
    }
}

/// The pods of one template. For a Deployment this is a ReplicaSet.
pub struct Revision {
    pub template: Rc<Template>,
    /// What its pods' names begin with.
    pub name: String,
    pub desired: u32,
    pub tally: Tally,
    /// Its active pods, kept in order from the first time that one has to be chosen.
    pub ranked: Option<BTreeSet<Rank>>,
}

pub struct Owner {
    /// As it was last applied.
    pub workload: Arc<Workload>,
    pub about: Arc<ObjectRef>,
    pub key: Fingerprint,
    pub exists: bool,
    pub created: Time,
    pub generation: u32,
    pub replicas: u32,
    pub revisions: Vec<Revision>,
    pub current: usize,
    /// How many templates it has had, one that came back counting again.
    pub templates: u32,
    pub tally: Tally,
    pub pods: BTreeSet<u32>,
    pub made: u32,
    /// A bare pod is to be made as soon as its name is free.
    pub wanted: bool,
    pub progress: Progress,
    pub slots: Slots,
    pub job: JobState,
    pub status: Option<WorkloadStatus>,
    sync_due: Time,
    /// The controller's own timer: a deadline or the end of a back-off.
    pub wake_at: Deadline,
    recorder: Recorder,
}

impl Owner {
    pub fn new(workload: &Arc<Workload>) -> Self {
        Owner {
            workload: workload.clone(),
            about: Arc::new((&workload.id).into()),
            key: workload.id.fingerprint(),
            exists: false,
            created: Time::ZERO,
            generation: 0,
            replicas: 1,
            revisions: Vec::new(),
            current: 0,
            templates: 0,
            tally: Tally::default(),
            pods: BTreeSet::new(),
            made: 0,
            wanted: false,
            progress: Progress::default(),
            slots: Slots::default(),
            job: JobState::default(),
            status: None,
            sync_due: Time::NEVER,
            wake_at: Deadline::UNSET,
            recorder: Recorder::default(),
        }
    }

    pub fn create(&mut self, now: Time, warm: bool) {
        self.created = if warm && !self.workload.is_job() {
            now - SETTLED_FOR
        } else {
            now
        };
        (
            self.exists,
            self.generation,
            self.replicas,
            self.templates,
            self.status,
        ) = (true, 0, 1, 0, None);
        (self.progress, self.job) = (Progress::default(), JobState::default());
        self.revisions
            .iter_mut()
            .for_each(|revision| revision.desired = 0);
    }

    pub fn template(&self) -> &Template {
        &self.revisions[self.current].template
    }

    /// The revision with this template, if there has been one.
    pub fn find(&self, template: &Template) -> Option<usize> {
        self.revisions
            .iter()
            .position(|revision| revision.template.is_like(template))
    }

    pub fn adopt(&mut self, template: Template) {
        let found = self.find(&template);
        if found != Some(self.current) || self.templates == 0 {
            self.templates += 1;
            self.progress.begin(found.is_some() && self.templates > 1);
        }
        self.current = found.unwrap_or(self.revisions.len());
        if found.is_none() {
            let name = match self.workload.controller {
                Controller::Deployment { .. } => {
                    names::with_template_hash(&self.workload.id.name, self.key, self.current)
                }
                _ => self.workload.id.name.clone(),
            };
            self.revisions.push(Revision {
                template: Rc::new(template),
                name,
                desired: 0,
                tally: Tally::default(),
                ranked: None,
            });
        }
    }

    /// The counts that every controller of long-running pods reports.
    pub fn counts(&self, desired: u32) -> Counts {
        Counts {
            observed_generation: self.generation,
            desired,
            replicas: self.tally.active,
            updated_replicas: self.revisions[self.current].tally.active,
            ready_replicas: self.tally.ready,
            available_replicas: self.tally.available,
            ..Counts::default()
        }
    }
}

impl Cluster<'_, '_> {
    /// Brings the owner's counts up to date with one pod.
    pub fn recount(&mut self, number: u32) {
        let Some(member) = &mut self.members[number as usize] else {
            return;
        };
        let (index, summary, now) = (member.owner, member.pod.summary(), self.cx.now);
        let owner = &mut self.owners[index];
        let ready_since = summary.ready_since.filter(|_| summary.is_active());
        let available_at = ready_since.map_or(Time::NEVER, |since| match since {
            ReadySince::LongAgo => Time::ZERO,
            ReadySince::At(since) => since + owner.workload.min_ready_seconds,
        });
        if available_at > now {
            self.queue.add(available_at, Turn::Available(number));
        }
        let counted = Counted {
            summary,
            available: available_at <= now,
        };
        let (before, after) = (member.counted.replace(counted), Some(counted));
        if before.is_some_and(|before| before.summary.gone) {
            return;
        }

        let (from, to, revision) = (
            Tally::of(before),
            Tally::of(after),
            &mut owner.revisions[member.revision],
        );
        owner.tally.shift(from, to);
        revision.tally.shift(from, to);
        if summary.gone {
            owner.pods.remove(&number);
        }
        match owner.workload.controller {
            Controller::Pod { .. } if !summary.gone => return,

            Controller::StatefulSet { .. } => {
                owner
                    .slots
                    .note(member, counted, owner.replicas, owner.current)
            }
            _ => {}
        }
        if let Some(ranked) = &mut revision.ranked {
            Rank::of(number, before).map(|rank| ranked.remove(&rank));
            ranked.extend(Rank::of(number, after));
        }
        if owner.workload.is_job() {
            owner.job.note(
                before.map(|before| before.summary),
                summary,
                member.pod.finished_at().unwrap_or(now),
            );
        } else if from == to {
            return;
        }
        self.request_sync(index);
    }

    pub fn lags_of(&self, owner: usize) -> Lags {
        let draws = crate::kernel::Draws::new(self.scenario.seed, self.owners[owner].key);
        Lags {
            settings: self.settings.clone(),
            draws,
            clocks: self.nodes.clocks(0),
        }
    }

    pub fn request_sync(&mut self, index: usize) {
        let (owner, now) = (&self.owners[index], self.cx.now);
        if owner.sync_due == Time::NEVER && owner.exists {
            let lag = if owner.workload.is_job() {
                Lag::JobBatch
            } else {
                Lag::Controller
            };
            self.owners[index].sync_due = now + self.lags_of(index).of_moment(lag, now);
            self.queue
                .add(self.owners[index].sync_due, Turn::Sync(index));
        }
    }

    pub fn wake_at(&mut self, index: usize, time: Time) {
        let owner = &mut self.owners[index];
        self.queue
            .reschedule(&mut owner.wake_at, Deadline::at(time), Turn::Sync(index));
        self.queue.add(owner.sync_due, Turn::Sync(index));
    }

    pub fn sync(&mut self, index: usize) {
        let owner = &mut self.owners[index];
        if owner.sync_due <= self.cx.now {
            owner.sync_due = Time::NEVER;
        }
        match owner.workload.controller {
            _ if !owner.exists => {}
            Controller::Pod { .. } => self.sync_bare_pod(index),
            Controller::ReplicaSet => self.sync_replica_set(index),
            Controller::Deployment {
                rolling_update,
                progress_deadline_seconds,
            } => {
                self.sync_deployment(index, rolling_update, progress_deadline_seconds);
            }
            Controller::StatefulSet {
                parallel,
                partition,
                ..
            } => self.sync_stateful_set(index, parallel, partition),
            Controller::DaemonSet { rolling_update } => self.sync_daemon_set(index, rolling_update),
            Controller::Job(job) => self.sync_job(index, job),
        }
    }

    pub fn write_status(&mut self, index: usize, counts: Counts, conditions: Conditions) {
        let owner = &mut self.owners[index];
        let (revision, gone) = (owner.templates, !owner.exists);
        let is_same = |old: &WorkloadStatus| {
            (old.counts, &old.conditions, old.revision, old.gone)
                == (counts, &conditions, revision, gone)
        };
        if owner.status.as_ref().is_some_and(is_same) {
            return;
        }
        let replaced = counts.updated_replicas + owner.slots.held_back >= counts.replicas;
        let rolling = revision > 1 && !(replaced && counts.available_replicas >= counts.desired);
        let (about, created_at) = (owner.about.clone(), Some(owner.created));
        let status = owner.status.insert(WorkloadStatus {
            about,
            counts,
            conditions,
            revision,
            rolling,
            created_at,
            gone,
        });
        let is_recorded_kind = matches!(
            owner.workload.controller,
            Controller::Deployment { .. } | Controller::Job(_)
        );
        self.cx.emit(if is_recorded_kind {
            Body::Workload
        } else {
            Body::Controller
        }(status.clone()));
        self.notify_operators();
    }

    /// An event on the workload, or on the object called `on`.
    pub fn owner_event(&mut self, index: usize, on: Option<String>, message: &Message<'_>) {
        if self.cx.detail >= Detail::Full && !self.is_warming {
            let owner = &mut self.owners[index];
            let about = ObjectRef {
                namespace: owner.about.namespace.clone(),
                object: on.unwrap_or_else(|| owner.about.object.clone()),
            };
            self.cx.emit(Body::Event(owner.recorder.event(
                self.cx.now,
                about,
                None,
                message,
                self.cx.traits,
            )));
        }
    }

    /// SuccessfulCreate or SuccessfulDelete.
    pub fn report_pod(&mut self, index: usize, revision: usize, number: u32, created: bool) {
        let Some(pod) = self
            .member(number)
            .filter(|_| self.cx.detail >= Detail::Full)
            .map(|member| member.pod.id().clone())
        else {
            return;
        };
        let (owner, pod) = (&self.owners[index], pod.name.as_str());
        let (on, stateful_set) = match owner.workload.controller {
            Controller::Pod { .. } => return,
            Controller::Deployment { .. } => (
                Some(format!("replicaset/{}", owner.revisions[revision].name)),
                None,
            ),
            Controller::StatefulSet { .. } => (None, Some(&*owner.workload.id.name.clone())),
            _ => (None, None),
        };
        let message = if created {
            Message::CreatedPod { pod, stateful_set }
        } else {
            Message::DeletedPod { pod, stateful_set }
        };
        self.owner_event(index, on, &message);
    }
}
