//! What a run came to, counted as its records go by.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::{
    ActionTaken, AutoscalerTally, Body, Cause, Detail, Disruptions, Endpoints, Fraction, LoadTally,
    PodRef, Record, Requests, Row, ServiceRef, Sink, Standing, Tally, Text, What, WorkloadStatus,
};
use crate::kernel::Time;
use crate::spec::{ConditionType, Controller, ObjectId, Reason, Workload};

/// A sink that keeps totals for each workload and Service, and no history.
pub struct Summary<'a> {
    specs: Cow<'a, [Arc<Workload>]>,
    /// For each spec, its place in `owners`.
    places: Vec<Option<usize>>,
    index: BTreeMap<ObjectId, usize>,
    pods: HashMap<Arc<PodRef>, PodTally>,
    has_acted: bool,
    pub owners: Vec<OwnerTally>,
    pub services: BTreeMap<Arc<ServiceRef>, ServiceTally>,
    pub autoscalers: BTreeMap<ObjectId, AutoscalerTally>,
    pub refused: Vec<(Time, ActionTaken)>,
    pub disruptions: Disruptions,
}

/// A workload, or a bare pod with any that took its name.
#[derive(Default)]
pub struct OwnerTally {
    pub id: ObjectId,
    pub is_job: bool,
    is_bare_pod: bool,
    /// The controller that its last manifest has.
    pub controller: Option<Controller>,
    pub restarts: u64,
    pub probe_kills: u64,
    pub oom_kills: u64,
    /// When all of its pods were first Ready.
    pub ready_at: Option<Time>,
    /// Summed over pods that were neither finished nor being deleted.
    pub unready: Time,
    /// How many pods are unready, and the moment up to which `unready` has them.
    unready_pods: i64,
    counted_until: Time,
    pub rollouts: Vec<Rollout>,
    /// The least `readyReplicas` since the first action.
    pub fewest_ready: Option<u32>,
    pub status: Option<WorkloadStatus>,
    /// The most Jobs of a CronJob that were active at once.
    pub most_active: u32,
    pub finished_at: Option<Time>,
    /// How many pods show each STATUS and READY at the end.
    pub rows: BTreeMap<(Text, Fraction), u32>,
}

impl OwnerTally {
    fn count(&mut self, now: Time, tally: Tally) {
        match tally {
            Tally::Row { before, after } => {
                self.restarts += u64::from(after.restarts.saturating_sub(before.restarts));
                self.count_unready_until(now);
                self.unready_pods += i64::from(after.is_unready()) - i64::from(before.is_unready());
                if self.is_bare_pod {
                    self.follow_bare_pod(now, after);
                }
            }
            Tally::Exit { oom, cause } => {
                self.oom_kills += u64::from(oom);
                self.probe_kills += u64::from(matches!(cause, Some(Cause::ProbeFailed { .. })));
            }
            Tally::LastCells { status, ready } => {
                *self.rows.entry((status, ready)).or_default() += 1
            }
        }
    }

    fn count_unready_until(&mut self, now: Time) {
        self.unready += (now - self.counted_until) * self.unready_pods;
        self.counted_until = now;
    }

    /// A pod with no controller has no status but its own.
    fn follow_bare_pod(&mut self, now: Time, standing: Standing) {
        if standing.is_ready {
            self.ready_at.get_or_insert(now);
        }
        if standing.has_finished {
            self.finished_at.get_or_insert(now);
        } else {
            self.finished_at = None;
        }
    }
}

/// From a change of the template until every pod has it and is available.
#[derive(Clone, Copy, Debug)]
pub struct Rollout {
    pub began: Time,
    pub ended: Option<Time>,
}

impl Rollout {
    pub fn took(self) -> Option<Time> {
        self.ended.map(|ended| ended - self.began)
    }
}

/// A pod as of its last row.
#[derive(Default)]
struct PodTally {
    owner: usize,
    status: Text,
    ready: Fraction,
    standing: Standing,
}

/// A Service's ready endpoints, and its requests.
#[derive(Default)]
pub struct ServiceTally {
    pub ready: u32,
    since: Time,
    most: u32,
    /// The fewest ready endpoints, but for the first climb, which a fall, an action or a rescale ends.
    pub fewest: Option<u32>,
    pub first_ready: Option<Time>,
    /// After the first was ready.
    pub with_none: Time,
    pub requests: Option<Requests>,
    pub load: Option<LoadTally>,
}

impl ServiceTally {
    fn note_level(&mut self) {
        self.fewest = Some(self.fewest.unwrap_or(u32::MAX).min(self.ready));
    }

    fn change(&mut self, now: Time, ready: u32) {
        if now > self.since {
            if self.ready < self.most {
                self.note_level();
            }
            if self.ready == 0 && self.first_ready.is_some() {
                self.with_none += now - self.since;
            }
            self.most = self.most.max(self.ready);
        }
        if ready > 0 {
            self.first_ready.get_or_insert(now);
        }
        self.ready = ready;
        self.since = now;
    }
}

impl<'a> Summary<'a> {
    pub fn new(specs: impl Into<Cow<'a, [Arc<Workload>]>>) -> Self {
        let specs = specs.into();
        Summary {
            places: vec![None; specs.len()],
            specs,
            index: BTreeMap::new(),
            pods: HashMap::default(),
            has_acted: false,
            owners: Vec::new(),
            services: BTreeMap::new(),
            autoscalers: BTreeMap::new(),
            refused: Vec::new(),
            disruptions: Disruptions::default(),
        }
    }

    pub fn note(&mut self, record: &Record) {
        match &record.body {
            Body::Row(row) => self.note_row(record.t, row),
            Body::Process(process) => {
                if let What::Exit { oom, .. } = process.what
                    && let Some(pod) = self.pods.get(&process.pod)
                {
                    let cause = process.cause;
                    self.owners[pod.owner].count(record.t, Tally::Exit { oom, cause });
                }
            }
            // A CronJob counts its own Jobs.
            Body::Workload(status) | Body::Controller(status) if status.owner.is_none() => {
                self.note_workload(record.t, status)
            }
            Body::Endpoints(Endpoints { service, ready, .. }) => {
                self.services
                    .entry(service.clone())
                    .or_default()
                    .change(record.t, *ready);
            }
            Body::Traffic(mix) => {
                let service = self.services.entry(mix.service.clone()).or_default();
                service
                    .requests
                    .get_or_insert_default()
                    .change(record.t, mix.clone());
            }
            Body::Autoscaler(status) => {
                if status.has_reason(Reason::SucceededRescale) {
                    self.end_first_climbs();
                }
                let entry = self.autoscalers.entry(status.about.id());
                entry
                    .or_insert_with(|| AutoscalerTally::new(status))
                    .note(record.t, status);
            }
            Body::Load(load) => {
                let service = self.services.entry(load.service.clone()).or_default();
                service
                    .load
                    .get_or_insert_default()
                    .change(record.t, load.clone());
            }
            Body::Node(_) | Body::Budget(_) => self.disruptions.note(record),
            Body::Action(action) => self.note_action(record.t, action),
            _ => {}
        }
    }

    fn note_action(&mut self, now: Time, action: &ActionTaken) {
        if action.refused.is_some() {
            self.refused.push((now, action.clone()));
        }
        if !self.has_acted {
            self.has_acted = true;
            self.end_first_climbs();
        }
    }

    fn end_first_climbs(&mut self) {
        let serving = self.services.values_mut().filter(|it| it.ready > 0);
        serving.for_each(ServiceTally::note_level);
    }

    /// Closes what is still open at `end`.
    pub fn finish(&mut self, end: Time) {
        for (_, pod) in self.pods.drain() {
            let PodTally { status, ready, .. } = pod;
            self.owners[pod.owner].count(end, Tally::LastCells { status, ready });
        }
        for owner in &mut self.owners {
            owner.count_unready_until(end);
        }
        for spec in self.specs.iter() {
            if let Some(&place) = self.index.get(&spec.id) {
                self.owners[place].controller = Some(spec.controller);
            }
        }
        for service in self.services.values_mut() {
            service.change(end, service.ready);
            if let Some(load) = &mut service.load {
                load.count_until(end);
            }
        }
    }

    pub fn restarts(&self) -> u64 {
        self.owners.iter().map(|owner| owner.restarts).sum()
    }

    pub fn failed_requests(&self, end: Time) -> u64 {
        let requests = self
            .services
            .values()
            .filter_map(|service| service.requests.as_ref());
        requests.fold(0, |sum, requests| {
            sum.saturating_add(requests.failed_by(end))
        })
    }

    /// The owner's place in `owners`, which is the order in which they first appear.
    fn place(&mut self, id: ObjectId) -> usize {
        if let Some(&place) = self.index.get(&id) {
            return place;
        }
        let place = self.owners.len();
        self.index.insert(id.clone(), place);
        self.owners.push(OwnerTally {
            is_job: id.kind.ends_with("job"),
            is_bare_pod: id.kind == "pod",
            id,
            ..OwnerTally::default()
        });
        place
    }

    /// A recording does not say who owns a pod, so there each stands for itself.
    fn owner_of(&mut self, row: &Row) -> usize {
        match row.spec.filter(|&spec| spec < self.specs.len()) {
            Some(spec) => self.owner_of_spec(spec),
            None => self.place(ObjectId::new("pod", &row.pod.namespace, &row.pod.name)),
        }
    }

    fn owner_of_spec(&mut self, spec: usize) -> usize {
        if let Some(place) = self.places[spec] {
            return place;
        }
        let place = self.place(self.specs[spec].id.clone());
        self.places[spec] = Some(place);
        place
    }

    fn note_row(&mut self, now: Time, row: &Row) {
        let place = self.owner_of(row);
        let pod = self.pods.entry(row.pod.clone()).or_default();
        let before = pod.standing;
        let mut after = Standing::of(row);
        // In a recording, a count can fall for a moment.
        after.restarts = after.restarts.max(before.restarts);
        *pod = PodTally {
            owner: place,
            status: row.status.clone(),
            ready: row.ready,
            standing: after,
        };
        self.owners[place].count(now, Tally::Row { before, after });
        if row.gone {
            self.pods.remove(&row.pod);
        }
    }

    fn note_workload(&mut self, now: Time, status: &WorkloadStatus) {
        let place = self.place(status.about.id());
        let owner = &mut self.owners[place];
        let counts = status.counts;
        owner.most_active = owner.most_active.max(counts.active);
        if self.has_acted {
            owner.fewest_ready = Some(
                counts
                    .ready_replicas
                    .min(owner.fewest_ready.unwrap_or(u32::MAX)),
            );
        }
        if counts.desired > 0 && counts.ready_replicas >= counts.desired {
            owner.ready_at.get_or_insert(now);
        }
        if status.conditions.is_true(ConditionType::Complete)
            || status.conditions.is_true(ConditionType::Failed)
        {
            owner.finished_at.get_or_insert(now);
        }
        if owner
            .status
            .as_ref()
            .is_some_and(|earlier| earlier.revision < status.revision)
        {
            owner.rollouts.push(Rollout {
                began: now,
                ended: None,
            });
        }
        if !status.rolling
            && !status.gone
            && let Some(rollout) = owner.rollouts.last_mut()
        {
            rollout.ended.get_or_insert(now);
        }
        owner.status = Some(status.clone());
    }
}

impl Sink for Summary<'_> {
    fn record(&mut self, record: Record) {
        self.note(&record);
    }

    fn add_to_totals(&mut self, now: Time, spec: usize, tally: Tally) {
        let place = self.owner_of_spec(spec);
        self.owners[place].count(now, tally);
    }

    fn detail(&self) -> Detail {
        Detail::Totals
    }
}
