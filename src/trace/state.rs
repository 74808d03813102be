//! The cluster at one moment: the latest record of each object.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{AutoscalerStatus, NodeStatus, Requests, ServiceLoad, Usage, Used, What};
use super::{
    Body, BudgetStatus, Endpoints, Health, ObjectStatus, PodRef, Record, Row, WorkloadStatus,
};
use crate::kernel::Time;
use crate::spec::{ConditionType, ObjectId, PodSelection, Workload};

/// A pod's name begins with at least this much of its owner's, however long that is.
const KEPT_OF_A_NAME: usize = 50;

/// The latest record of each object that is not gone.
#[derive(Default)]
pub struct ClusterState {
    /// By namespace and name, as kubectl lists them.
    pub pods: BTreeMap<Arc<PodRef>, Row>,
    /// The real pods of which nothing is known since their last row, with the time of that.
    pub unseen: BTreeMap<Arc<PodRef>, Time>,
    pub workloads: BTreeMap<ObjectId, WorkloadStatus>,
    pub endpoints: BTreeMap<ObjectId, Endpoints>,
    pub requests: BTreeMap<ObjectId, Requests>,
    pub objects: BTreeMap<ObjectId, ObjectStatus>,
    pub dependencies: BTreeMap<String, Health>,
    /// Those to which something has happened.
    pub nodes: BTreeMap<ObjectId, NodeStatus>,
    pub budgets: BTreeMap<ObjectId, BudgetStatus>,
    pub autoscalers: BTreeMap<ObjectId, AutoscalerStatus>,
    /// These two have the time of each record, from which its levels count.
    pub loads: BTreeMap<ObjectId, (Time, ServiceLoad)>,
    usage: foldhash::HashMap<Arc<PodRef>, Vec<(Time, Usage)>>,
}

impl ClusterState {
    pub fn apply(&mut self, record: Record) {
        let now = record.t;
        match record.body {
            Body::Row(row) if row.gone => {
                self.pods.remove(&row.pod);
            }
            Body::Sighting(sighting) if sighting.holds => _ = self.unseen.remove(&sighting.pod),
            Body::Sighting(sighting) => _ = self.unseen.insert(sighting.pod, now),
            Body::Row(mut row) => {
                // A recording has no creation times.
                let earlier = || self.pods.get(&row.pod)?.created_at;
                row.created_at = row.created_at.or_else(earlier).or(Some(now - row.age.0));
                self.pods.insert(row.pod.clone(), row);
            }
            Body::Workload(status) | Body::Controller(status) if status.gone => {
                self.workloads.remove(&status.about.id());
            }
            Body::Workload(mut status) | Body::Controller(mut status) => {
                let id = status.about.id();
                let earlier = || self.workloads.get(&id)?.created_at;
                status.created_at = status.created_at.or_else(earlier).or(Some(now));
                if status.conditions.is_true(ConditionType::Complete) {
                    let earlier = self
                        .workloads
                        .get(&id)
                        .and_then(|status| status.completed_at);
                    status.completed_at = earlier.or(Some(now));
                }
                self.workloads.insert(id, status);
            }
            Body::Endpoints(endpoints) if endpoints.gone => {
                self.endpoints.remove(&endpoints.service.id());
            }
            Body::Endpoints(endpoints) => {
                self.endpoints.insert(endpoints.service.id(), endpoints);
            }
            Body::Object(object) if object.gone => {
                self.objects.remove(&object.about.id());
            }
            Body::Object(object) => {
                self.objects.insert(object.about.id(), object);
            }
            Body::Traffic(mix) => {
                let requests = self.requests.entry(mix.service.id()).or_default();
                requests.change(now, mix);
            }
            Body::Autoscaler(status) if status.gone => {
                _ = self.autoscalers.remove(&status.about.id())
            }
            Body::Autoscaler(status) => _ = self.autoscalers.insert(status.about.id(), *status),
            Body::Load(load) => _ = self.loads.insert(load.service.id(), (now, load)),
            Body::Usage(usage) => {
                self.forget_usage(&usage.pod, &usage.container);
                let of_pod = self.usage.entry(usage.pod.clone()).or_default();
                of_pod.push((now, *usage));
            }
            Body::Process(process) if matches!(process.what, What::Exit { .. }) => {
                self.forget_usage(&process.pod, &process.container);
            }
            Body::Budget(budget) if budget.gone => {
                self.budgets.remove(&budget.about.id());
            }
            Body::Budget(budget) => {
                self.budgets.insert(budget.about.id(), budget);
            }
            Body::Node(change) => self
                .nodes
                .entry(change.id())
                .or_default()
                .note(now, &change),
            Body::Dependency(change) => {
                self.dependencies.insert(change.dependency, change.state);
            }
            _ => {}
        }
    }

    fn forget_usage(&mut self, pod: &PodRef, container: &str) {
        if let Some(of_pod) = self.usage.get_mut(pod) {
            of_pod.retain(|(_, usage)| *usage.container != *container);
            if of_pod.is_empty() {
                self.usage.remove(pod);
            }
        }
    }

    /// Each running container of the pod whose app says what it spends, with what it uses.
    pub fn usage_of(&self, pod: &PodRef, now: Time) -> impl Iterator<Item = (&Usage, Used)> {
        let running = self.usage.get(pod).into_iter().flatten();
        running.map(move |(recorded, usage)| {
            let load = usage.followed().and_then(|it| self.loads.get(&it.id()));
            (usage, usage.at(*recorded, now, load.map(|(_, load)| load)))
        })
    }

    /// Pods that are being deleted count only when there is no other.
    pub fn selected(&self, selection: &PodSelection, specs: &[Arc<Workload>]) -> Vec<&Row> {
        let mut rows = self.rows_of(selection, specs);
        if !rows.iter().all(|row| row.is_deleting()) {
            rows.retain(|row| !row.is_deleting());
        }
        rows
    }

    /// All that are selected, being deleted or not.
    pub fn rows_of(&self, selection: &PodSelection, specs: &[Arc<Workload>]) -> Vec<&Row> {
        let first = PodRef {
            namespace: selection.owner.namespace.clone(),
            name: selection.owner.name.chars().take(KEPT_OF_A_NAME).collect(),
            uid: String::new(),
        };
        let related = self.pods.range::<PodRef, _>(&first..).map(|(_, row)| row);
        let related = related.take_while(|row| {
            row.pod.namespace == first.namespace && row.pod.name.starts_with(&first.name)
        });
        related
            .filter(|row| selection.includes(&row.pod, row.spec, specs))
            .collect()
    }
}

impl PodSelection {
    /// Whether it selects this pod, which was made from the workload at `spec`.
    pub fn includes(&self, pod: &PodRef, spec: Option<usize>, specs: &[Arc<Workload>]) -> bool {
        let owned = spec
            .and_then(|spec| specs.get(spec))
            .is_some_and(|spec| spec.id == self.owner);
        owned && self.name.as_ref().is_none_or(|name| *name == pod.name)
    }
}
