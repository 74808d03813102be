//! Everything that a plot shows, over a whole trace.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{
    ActionTaken, Body, Health, LoadHistory, NodeStatus, NodeStep, ObjectStatus, PodLine, PodRef,
    ProbeResult, Record, Requests, Row, Sink, Steps,
};
use crate::kernel::Time;
use crate::spec::{ConditionStatus, ConditionType, ObjectId, ProbeKind, words};

words!(
    /// How a condition of an operator's object stands.
    ConditionBand { True = "True", False = "False", Stale = "stale" }
);

words!(
    /// How a node is. Where several hold, it is the last of them.
    NodeBand { Schedulable = "schedulable", Cordoned = "cordoned", Draining = "draining", Held = "held by a budget", Away = "kubelet away", NotReady = "NotReady", Absent = "not in the cluster" }
);

impl NodeBand {
    fn of(node: &NodeStatus) -> NodeBand {
        match node.drain.as_ref().filter(|drain| drain.is_under_way()) {
            _ if node.is_removed => NodeBand::Absent,
            _ if node.is_not_ready => NodeBand::NotReady,
            _ if node.absence.is_some() => NodeBand::Away,
            Some(drain) if drain.waits_for.values().any(Option::is_some) => NodeBand::Held,
            Some(_) => NodeBand::Draining,
            None if node.is_cordoned => NodeBand::Cordoned,
            None => NodeBand::Schedulable,
        }
    }
}

/// One condition of an operator's object. It has no band once the object is gone.
#[derive(Clone, Debug)]
pub struct ConditionLine {
    pub object: ObjectId,
    pub kind: ConditionType,
    pub bands: Steps<Option<ConditionBand>>,
}

/// A sink that keeps the history of each pod, Service, dependency and condition.
#[derive(Clone, Debug, Default)]
pub struct Timeline {
    /// In the order of their creation.
    pub pods: Vec<PodLine>,
    pub endpoints: BTreeMap<ObjectId, Steps<u32>>,
    /// Requests in 1,000 s.
    pub failing: BTreeMap<ObjectId, Steps<u64>>,
    pub requests: BTreeMap<ObjectId, Requests>,
    pub dependencies: BTreeMap<String, Steps<Health>>,
    pub conditions: Vec<ConditionLine>,
    /// Those to which something has happened.
    pub nodes: BTreeMap<String, (NodeStatus, Steps<NodeBand>)>,
    /// Each budget's `disruptionsAllowed`, and each CronJob's active Jobs.
    pub allowed: BTreeMap<ObjectId, Steps<u32>>,
    pub active_jobs: BTreeMap<ObjectId, Steps<u32>>,
    pub actions: Vec<(Time, ActionTaken)>,
    pub load: LoadHistory,
    /// Places in `pods`. In a recording, a pod takes over from an earlier one of its name.
    latest: HashMap<Arc<PodRef>, usize>,
}

impl Timeline {
    /// A stored trace may speak of a pod before its first row. That is passed over.
    pub fn note(&mut self, record: &Record) {
        let now = record.t;
        self.load.note(record);
        match &record.body {
            Body::Row(row) => self.note_row(now, row),
            Body::Process(process) => {
                if let Some(line) = self.line(&process.pod) {
                    let container = line.container_entry(&process.container);
                    container.note_process(now, process);
                }
            }
            Body::Probe(check) if check.result != ProbeResult::Success => {
                if let Some(line) = self.line(&check.pod) {
                    let container = line.container_entry(&check.container);
                    container.note_failed_check(now, check.probe == ProbeKind::Readiness);
                }
            }
            Body::Sighting(sighting) => {
                if let Some(line) = self.line(&sighting.pod) {
                    line.note_sighting(now, sighting);
                }
            }
            Body::Event(event) => {
                if let Some(pod) = event.pod()
                    && let Some(line) = self.line(&pod)
                {
                    line.note_event(now, event);
                }
            }
            Body::Endpoints(endpoints) => {
                let steps = self.endpoints.entry(endpoints.service.id()).or_default();
                steps.set(now, endpoints.ready);
            }
            Body::Traffic(mix) => {
                let failing = mix.failing.values().copied().fold(0, u64::saturating_add);
                let steps = self.failing.entry(mix.service.id()).or_default();
                steps.set(now, failing);
                self.requests
                    .entry(mix.service.id())
                    .or_default()
                    .change(now, mix.clone());
            }
            Body::Dependency(change) => {
                let steps = self.dependencies.entry(change.dependency.clone());
                steps.or_default().set(now, change.state);
            }
            Body::Node(change) => {
                let before = match change.what {
                    NodeStep::Joined => NodeBand::Absent,
                    _ => NodeBand::Schedulable,
                };
                let untouched = || (NodeStatus::default(), Steps::starting(Time::ZERO, before));
                let (status, bands) = self
                    .nodes
                    .entry(change.node.clone())
                    .or_insert_with(untouched);
                status.note(now, change);
                bands.set(now, NodeBand::of(status));
            }
            Body::Budget(budget) if !budget.gone => self
                .allowed
                .entry(budget.about.id())
                .or_default()
                .set(now, budget.disruptions_allowed),
            Body::Controller(status) if status.cron.is_some() => self
                .active_jobs
                .entry(status.about.id())
                .or_default()
                .set(now, status.counts.active),
            Body::Object(object) => self.note_object(now, object),
            Body::Action(action) => self.actions.push((now, action.clone())),
            _ => {}
        }
    }

    fn line(&mut self, pod: &PodRef) -> Option<&mut PodLine> {
        self.latest.get(pod).map(|&index| &mut self.pods[index])
    }

    fn note_row(&mut self, now: Time, row: &Row) {
        match self.line(&row.pod) {
            Some(line) if line.gone.is_none() => line.note_row(now, row),
            _ => {
                self.latest.insert(row.pod.clone(), self.pods.len());
                self.pods
                    .push_mut(PodLine::new(now, row))
                    .note_row(now, row);
            }
        }
    }

    fn note_object(&mut self, now: Time, object: &ObjectStatus) {
        let id = object.about.id();
        for condition in &object.conditions {
            let band = if object.is_stale(condition) {
                ConditionBand::Stale
            } else if condition.status == ConditionStatus::True {
                ConditionBand::True
            } else {
                ConditionBand::False
            };
            let is_it = |line: &ConditionLine| line.object == id && line.kind == condition.kind;
            let line = match self.conditions.iter().position(is_it) {
                Some(index) => &mut self.conditions[index],
                None => self.conditions.push_mut(ConditionLine {
                    object: id.clone(),
                    kind: condition.kind.clone(),
                    bands: Steps::default(),
                }),
            };
            line.bands.set(now, (!object.gone).then_some(band));
        }
    }
}

impl Sink for Timeline {
    fn record(&mut self, record: Record) {
        self.note(&record);
    }
}
