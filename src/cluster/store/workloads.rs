//! The workloads that have been applied or made, each with its revisions and its status.

use crate::cluster::ids::{PodId, RevisionId, WorkloadId};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::rc::Rc;
use std::sync::Arc;

use super::names;
use super::pods::Pods;
use super::replica_counts::{Counted, Ranking, ReplicaCounts};
use crate::kernel::{Fingerprint, Id, Time};
use crate::kubelet::Template;
use crate::spec::{Controller, ObjectId, Workload};
use crate::trace::{Conditions, Counts, CronStatus, ObjectRef, Recorder, WorkloadStatus};

/// The pods of one template. For a Deployment this is a ReplicaSet.
pub struct Revision {
    pub template: Rc<Template>,
    /// What its pods' names begin with.
    pub name: String,
    pub counts: ReplicaCounts,
    /// The `minReadySeconds` that its pods are counted by.
    pub min_ready: Time,
    ranking: Ranking,
}

/// A template's count of restarts, and its images.
type Changes = (u32, Vec<Rc<str>>);

fn changes(template: &Template) -> Changes {
    let images = template.images.iter().map(|image| image.name.clone());
    (template.restarts, images.collect())
}

/// What an update has done to the pod template.
#[derive(Clone, Copy, PartialEq)]
pub enum TemplateChange {
    None,
    New,
    /// It is one that the workload has had before.
    Returned,
}

/// What a controller reports at the end of a sync.
#[derive(Default)]
pub struct Status {
    pub counts: Counts,
    pub conditions: Conditions,
    /// Pods that a partition keeps at an old revision, and that a rollout does not wait for.
    pub held_back: u32,
    /// When a Job was last resumed.
    pub resumed_at: Option<Time>,
    pub cron: Option<Box<CronStatus>>,
}

/// A workload as the API server has it.
pub struct WorkloadEntry {
    /// As it was last applied.
    pub spec: Arc<Workload>,
    pub about: Arc<ObjectRef>,
    /// What its draws and its pods' depend on.
    pub key: Fingerprint,
    /// Its owner reference, where a controller made it.
    pub owner: Option<WorkloadId>,
    /// The workloads whose owner it is.
    pub dependents: BTreeSet<WorkloadId>,
    /// A deleted one stays, as its pods outlive it.
    pub exists: bool,
    pub created: Time,
    pub generation: u32,
    pub replicas: u32,
    /// A Deployment makes no ReplicaSet, and takes no step of a rollout.
    pub is_paused: bool,

    pub revisions: Vec<Revision>,
    pub current: RevisionId,
    /// How many templates it has had, one that came back counting again.
    pub revision_number: u32,
    /// The last two that have been rolled out, the latest last.
    pub history: Vec<RevisionId>,
    /// Those that have active pods.
    pub active_revisions: BTreeSet<RevisionId>,
    /// By what actions change in a template.
    by_changes: BTreeMap<Changes, Vec<RevisionId>>,

    /// Those that are not yet gone from the API.
    pub pods: BTreeSet<PodId>,
    pub pods_made: u32,
    /// Its pods that a kubelet still knows of, gone from the API or not.
    pub unforgotten: u32,
    pub counts: ReplicaCounts,
    /// Its revisions' rankings are kept up from the first time that a pod has to be chosen.
    is_ranked: bool,

    pub status: Option<WorkloadStatus>,
    /// As the controller last reported it.
    pub held_back: u32,
    pub recorder: Recorder,
}

impl WorkloadEntry {
    fn new(spec: &Arc<Workload>) -> WorkloadEntry {
        WorkloadEntry {
            spec: spec.clone(),
            about: Arc::new((&spec.id).into()),
            key: spec.id.fingerprint(),
            owner: None,
            dependents: BTreeSet::new(),
            exists: false,
            created: Time::ZERO,
            generation: 0,
            replicas: 1,
            is_paused: false,
            revisions: Vec::new(),
            history: Vec::new(),
            active_revisions: BTreeSet::new(),
            by_changes: BTreeMap::new(),
            current: RevisionId::new(0),
            revision_number: 0,
            pods: BTreeSet::new(),
            pods_made: 0,
            unforgotten: 0,
            counts: ReplicaCounts::default(),
            is_ranked: false,
            status: None,
            held_back: 0,
            recorder: Recorder::default(),
        }
    }

    /// Begins a new life under the same name.
    pub fn create(&mut self, created: Time) {
        self.exists = true;
        self.created = created;
        self.generation = 0;
        self.replicas = 1;
        self.revision_number = 0;
        self.history.clear();
        self.status = None;
    }

    /// Whether the API has it. A bare pod is there for as long as its pod is.
    pub fn is_there(&self) -> bool {
        self.exists && !(self.spec.is_bare_pod() && self.pods.is_empty())
    }

    pub fn current(&self) -> &Revision {
        &self.revisions[self.current]
    }

    pub fn template(&self) -> &Template {
        &self.current().template
    }

    /// The revision with this template, if there has been one.
    pub fn find(&self, template: &Template) -> Option<RevisionId> {
        let mut alike = self.by_changes.get(&changes(template))?.iter().copied();
        alike.find(|&id| self.revisions[id].template.is_like(template))
    }

    /// Makes the template the current one.
    pub fn adopt(&mut self, template: &Template) -> TemplateChange {
        let is_first = self.revision_number == 0;
        let found = self.find(template);
        if found == Some(self.current) && !is_first {
            return TemplateChange::None;
        }
        self.revision_number += 1;
        self.current = match found {
            Some(revision) => revision,
            None => self.add_revision(template),
        };
        if found.is_some() && !is_first {
            TemplateChange::Returned
        } else {
            TemplateChange::New
        }
    }

    /// The current revision is being rolled out, unless a pause holds it back.
    pub fn extend_history(&mut self) {
        let latest = self.history.last().copied();
        if !self.is_paused && latest != Some(self.current) {
            self.history = latest.into_iter().chain([self.current]).collect();
        }
    }

    /// Gives the spec's `minReadySeconds` to the revisions, which in a Deployment is to the current
    /// one only (`getNewReplicaSet`). Returns whether that changed any.
    pub fn pass_on_min_ready(&mut self) -> bool {
        let is_deployment = matches!(self.spec.controller, Controller::Deployment { .. });
        let min_ready = self.spec.min_ready_seconds;
        let revisions = if is_deployment {
            std::slice::from_mut(&mut self.revisions[self.current])
        } else {
            &mut self.revisions[..]
        };
        // They all have the same, but for a new one.
        let changed = revisions[0].min_ready != min_ready;
        if changed {
            for revision in revisions {
                revision.min_ready = min_ready;
            }
        }
        changed
    }

    fn add_revision(&mut self, template: &Template) -> RevisionId {
        let id = RevisionId::new(self.revisions.len());
        let name = match self.spec.controller {
            Controller::Deployment { .. } => {
                names::with_template_hash(&self.spec.id.name, self.key, id.index())
            }
            _ => self.spec.id.name.clone(),
        };
        self.by_changes
            .entry(changes(template))
            .or_default()
            .push(id);
        self.revisions.push(Revision {
            template: Rc::new(template.clone()),
            name,
            counts: ReplicaCounts::default(),
            min_ready: self.spec.min_ready_seconds,
            ranking: Ranking::default(),
        });
        id
    }

    /// Takes a change of one pod into the counts. Returns whether any of them has changed.
    pub fn count(&mut self, pod: PodId, of: RevisionId, before: Counted, after: Counted) -> bool {
        let from = ReplicaCounts::of(before);
        let to = ReplicaCounts::of(after);
        let revision = &mut self.revisions[of];
        self.counts.shift(from, to);
        revision.counts.shift(from, to);
        if revision.counts.active == 0 {
            self.active_revisions.remove(&of);
        } else if from.active < to.active {
            self.active_revisions.insert(of);
        }
        if after.summary.gone {
            self.pods.remove(&pod);
        }
        if self.is_ranked {
            revision.ranking.shift(pod, before, after);
        }
        from != to
    }

    /// So many active pods, of one revision or of any, in the order in which they are to go
    /// (`getPodsToDelete`).
    pub fn least_worth_keeping(
        &mut self,
        count: u32,
        of: Option<RevisionId>,
        pods: &Pods,
    ) -> Vec<PodId> {
        if !self.is_ranked {
            self.is_ranked = true;
            for &id in &self.pods {
                let ranking = &mut self.revisions[pods[id].revision].ranking;
                ranking.shift(id, Counted::unseen(), pods[id].counted);
            }
        }
        let rankings = || {
            self.active_revisions
                .iter()
                .map(|&id| (id, &self.revisions[id].ranking))
        };
        // The Job controller does not look at nodes.
        let neighbours = |node| match self.spec.controller {
            Controller::Job(_) => 0,
            _ => rankings().map(|(_, ranking)| ranking.count_on(node)).sum(),
        };
        let mut candidates = Vec::new();
        for (revision, ranking) in rankings() {
            if of.is_none_or(|of| of == revision) {
                candidates.extend(ranking.leaders(count as usize));
            }
        }
        candidates.sort_by_cached_key(|&(node, rank)| rank.among(neighbours(node)));
        let chosen = candidates.into_iter().take(count as usize);
        chosen.map(|(_, rank)| rank.pod()).collect()
    }

    /// What a trace says of it, given its controller's report.
    pub fn record(&self, status: Status) -> WorkloadStatus {
        let counts = status.counts;
        let is_rolled_out = counts.updated_replicas + status.held_back >= counts.replicas
            && counts.available_replicas >= counts.desired;
        WorkloadStatus {
            about: self.about.clone(),
            counts,
            conditions: status.conditions,
            revision: self.revision_number,
            rolling: self.revision_number > 1 && !is_rolled_out,
            created_at: Some(self.created),
            resumed_at: status.resumed_at,
            cron: status.cron,
            owner: None,
            completed_at: None,
            gone: !self.exists,
        }
    }

    /// The counts that every controller of long-running pods reports.
    pub fn status_counts(&self, desired: u32) -> Counts {
        Counts {
            observed_generation: self.generation,
            desired,
            replicas: self.counts.active,
            updated_replicas: self.current().counts.active,
            ready_replicas: self.counts.ready,
            available_replicas: self.counts.available,
            ..Counts::default()
        }
    }
}

/// Every workload that there has been.
#[derive(Default)]
pub struct Workloads {
    entries: Vec<WorkloadEntry>,
    by_name: BTreeMap<ObjectId, WorkloadId>,
    vacant: Vec<WorkloadId>,
}

impl Workloads {
    /// The workload that has or had this name.
    pub fn find(&self, name: &ObjectId) -> Option<WorkloadId> {
        self.by_name.get(name).copied()
    }

    /// The entry for this spec's name. A new one does not exist until it is created.
    pub fn entry(&mut self, spec: &Arc<Workload>) -> WorkloadId {
        self.find(&spec.id).unwrap_or_else(|| {
            let entry = WorkloadEntry::new(spec);
            let id = self
                .vacant
                .pop()
                .unwrap_or(WorkloadId::new(self.entries.len()));
            match self.entries.get_mut(id.index()) {
                Some(vacated) => *vacated = entry,
                None => self.entries.push(entry),
            }
            self.by_name.insert(spec.id.clone(), id);
            id
        })
    }

    /// Frees the id of a workload that a controller made, if it is deleted and no pod refers to it.
    pub fn release_if_done(&mut self, id: WorkloadId) -> bool {
        let entry = &self.entries[id];
        let is_released = entry.owner.is_some()
            && !entry.exists
            && entry.unforgotten == 0
            && self.by_name.remove(&entry.spec.id).is_some();
        if is_released {
            self.vacant.push(id);
        }
        is_released
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = WorkloadId> + use<> {
        WorkloadId::all(self.entries.len())
    }

    pub fn ready_replicas(&self, name: &ObjectId) -> u32 {
        self.find(name).map_or(0, |id| self[id].counts.ready)
    }
}

impl Index<WorkloadId> for Workloads {
    type Output = WorkloadEntry;

    fn index(&self, id: WorkloadId) -> &WorkloadEntry {
        &self.entries[id]
    }
}

impl IndexMut<WorkloadId> for Workloads {
    fn index_mut(&mut self, id: WorkloadId) -> &mut WorkloadEntry {
        &mut self.entries[id]
    }
}
