//! The cluster at one moment: the latest record of each object.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{
    Body, Endpoints, Health, Loss, ObjectStatus, PodRef, Record, Row, TrafficMix, WorkloadStatus,
};
use crate::kernel::Time;
use crate::spec::{ObjectId, PodSelection, Workload};

#[derive(Default)]
pub struct State {
    /// By namespace and name, as kubectl lists them.
    pub pods: BTreeMap<Arc<PodRef>, Row>,
    pub workloads: BTreeMap<ObjectId, WorkloadStatus>,
    pub endpoints: BTreeMap<ObjectId, Endpoints>,
    pub requests: BTreeMap<ObjectId, Requests>,
    pub objects: BTreeMap<ObjectId, ObjectStatus>,
    pub dependencies: BTreeMap<String, Health>,
}

impl State {
    pub fn apply(&mut self, record: Record) {
        fn keep<K: Ord, V>(map: &mut BTreeMap<K, V>, key: K, gone: bool, value: V) {
            if gone {
                map.remove(&key)
            } else {
                map.insert(key, value)
            };
        }
        match record.body {
            Body::Row(mut row) => {
                let first_seen = self
                    .pods
                    .get(&row.pod)
                    .and_then(|earlier| earlier.created_at);
                row.created_at = row.created_at.or(first_seen).or(Some(record.t - row.age.0));
                keep(&mut self.pods, row.pod.clone(), row.gone, row);
            }
            Body::Workload(mut status) | Body::Controller(mut status) => {
                let id = status.about.id();
                let first_seen = self
                    .workloads
                    .get(&id)
                    .and_then(|earlier| earlier.created_at);
                status.created_at = status.created_at.or(first_seen).or(Some(record.t));
                keep(&mut self.workloads, id, status.gone, status);
            }
            Body::Endpoints(endpoints) => keep(
                &mut self.endpoints,
                endpoints.service.id(),
                endpoints.gone,
                endpoints,
            ),
            Body::Object(object) => keep(&mut self.objects, object.about.id(), object.gone, object),
            Body::Traffic(mix) => self
                .requests
                .entry(mix.service.id())
                .or_default()
                .change(record.t, mix),
            Body::Dependency(change) => keep(
                &mut self.dependencies,
                change.dependency,
                false,
                change.state,
            ),
            _ => {}
        }
    }

    /// Pods that are being deleted count only when there is no other.
    pub fn selected(&self, selection: &PodSelection, specs: &[Arc<Workload>]) -> Vec<&Row> {
        // A pod's name begins with its owner's, of which a long one is cut short.
        let (namespace, name) = (
            selection.owner.namespace.clone(),
            selection.owner.name.chars().take(50).collect(),
        );
        let first = PodRef {
            namespace,
            name,
            uid: String::new(),
        };
        let related = self.pods.range::<PodRef, _>(&first..).map(|(_, row)| row);
        let related = related.take_while(|row| {
            row.pod.namespace == first.namespace && row.pod.name.starts_with(&first.name)
        });
        let mut rows: Vec<&Row> = related
            .filter(|row| selection.includes(&row.pod, row.spec, specs))
            .collect();
        if !rows.iter().all(|row| row.is_deleting()) {
            rows.retain(|row| !row.is_deleting());
        }
        rows
    }
}

impl PodSelection {
    pub fn includes(&self, pod: &PodRef, spec: Option<usize>, specs: &[Arc<Workload>]) -> bool {
        let owned = spec
            .and_then(|spec| specs.get(spec))
            .is_some_and(|spec| spec.id == self.owner);
        owned && self.name.as_ref().is_none_or(|name| *name == pod.name)
    }
}

/// A Service's requests, summed over intervals in millionths of a request.
#[derive(Clone, Debug, Default)]
pub struct Requests {
    current: Option<(Time, TrafficMix)>,
    sent: u128,
    lost: BTreeMap<Loss, (u128, Time, Time)>,
}

/// Requests that failed for one reason, and when the first and the last of them did.
pub struct Lost {
    pub loss: Loss,
    pub requests: u64,
    pub first: Time,
    pub last: Time,
}

fn whole(millionths: u128) -> u64 {
    (millionths.saturating_add(500_000) / 1_000_000)
        .try_into()
        .unwrap_or(u64::MAX)
}

impl Requests {
    pub fn change(&mut self, now: Time, mix: TrafficMix) {
        self.accrue(now);
        self.current = Some((now, mix));
    }

    fn accrue(&mut self, now: Time) {
        let Some((since, mix)) = self.current.take().filter(|(since, _)| *since < now) else {
            return;
        };
        let length = u128::from((now - since).millis().unsigned_abs());
        self.sent += length * u128::from(mix.rate);
        for (&loss, &rate) in &mix.failing {
            let lost = self.lost.entry(loss).or_insert((0, since, now));
            *lost = (lost.0 + length * u128::from(rate), lost.1, now);
        }
    }

    /// How many were sent by `now`, and those that failed.
    pub fn by(&self, now: Time) -> (u64, Vec<Lost>) {
        let mut total = self.clone();
        total.accrue(now);
        let lost = total.lost.iter().map(|(&loss, &(sum, first, last))| Lost {
            loss,
            requests: whole(sum),
            first,
            last,
        });
        (
            whole(total.sent),
            lost.filter(|lost| lost.requests > 0).collect(),
        )
    }

    pub fn failed_by(&self, now: Time) -> u64 {
        self.by(now)
            .1
            .iter()
            .fold(0, |sum, lost| sum.saturating_add(lost.requests))
    }
}
