//! The running containers of every workload whose apps say what they spend or can serve.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use slab::Slab;
use smallvec::SmallVec;

use super::meter::Meter;
use super::pods::PodEntry;
use super::samples::Reading;
use super::server::Server;
use crate::cluster::ids::{PodId, WorkloadId};
use crate::kernel::Deadline;
use crate::kubelet::ContainerId;
use crate::spec::Scenario;
use crate::trace::PodRef;

/// Those of one pod.
pub struct PodServers {
    id: PodId,
    pub name: Arc<PodRef>,
    pub running: SmallVec<[Server; 1]>,
    /// When one of them, or how the pod answers, changes by itself.
    pub due: Deadline,
}

impl PodServers {
    /// What the metrics API says of one container, or of all. It leaves out a pod in which a container
    /// that it knows of has no two samples yet (`GetMetrics`).
    pub fn reading(&self, container: Option<ContainerId>) -> Option<Reading> {
        let mut sum: Option<Reading> = None;
        for server in self.running.iter().filter(|it| it.samples.is_scraped()) {
            let mut own = server.samples.reading()?;
            if container.is_some_and(|container| container != server.container) {
                continue;
            }
            // The autoscaler rounds each container up to a thousandth of a core.
            own.cpu = ((own.cpu * 1e6).round() / 1000.0).ceil() / 1000.0;
            sum = Some(sum.map_or(own, |sum| Reading {
                cpu: sum.cpu + own.cpu,
                memory: sum.memory + own.memory,
                ..if sum.at <= own.at { sum } else { own }
            }));
        }
        sum
    }
}

pub struct Servers {
    /// Side by side, since a new share visits thousands of them in turn.
    all: Slab<PodServers>,
    /// The key in `all`, by the pod's place.
    keys: Vec<Option<u32>>,
    by_owner: BTreeSet<(WorkloadId, PodId)>,
    /// By Service.
    pub meters: Vec<Meter>,
    /// The pods whose use the trace may not have.
    pub unwritten: BTreeSet<PodId>,
}

impl Servers {
    pub fn new(scenario: &Scenario) -> Servers {
        Servers {
            all: Slab::new(),
            keys: Vec::new(),
            by_owner: BTreeSet::new(),
            meters: vec![Meter::default(); scenario.services.len()],
            unwritten: BTreeSet::new(),
        }
    }

    fn key(&self, id: PodId) -> Option<usize> {
        Some((*self.keys.get(id.place as usize)?)? as usize)
    }

    pub fn get_mut(&mut self, id: PodId) -> Option<&mut PodServers> {
        let found = self.all.get_mut(self.key(id)?);
        found.filter(|servers| servers.id == id)
    }

    /// With the meters, which its servers read.
    pub fn of_assessed(&mut self, id: PodId) -> (&mut PodServers, &[Meter]) {
        let key = self.key(id).expect("the pod has been assessed");
        (&mut self.all[key], &self.meters)
    }

    pub fn get_or_add(&mut self, entry: &PodEntry) -> &mut PodServers {
        let place = entry.id.place as usize;
        if self.keys.len() <= place {
            self.keys.resize(place + 1, None);
        }
        let key = *self.keys[place].get_or_insert_with(|| {
            self.by_owner.insert((entry.owner, entry.id));
            self.all.insert(PodServers {
                id: entry.id,
                name: entry.pod.id().clone(),
                running: SmallVec::new(),
                due: Deadline::UNSET,
            }) as u32
        });
        &mut self.all[key as usize]
    }

    pub fn remove(&mut self, owner: WorkloadId, id: PodId) {
        if self.by_owner.remove(&(owner, id))
            && let Some(key) = self.keys[id.place as usize].take()
        {
            self.all.remove(key as usize);
        }
    }

    /// Oldest first.
    pub fn of(&self, owner: WorkloadId) -> impl Iterator<Item = (PodId, &PodServers)> {
        let ids = self.by_owner.range(Servers::ids_of(owner));
        ids.filter_map(|&(_, id)| Some((id, &self.all[self.key(id)?])))
    }

    /// Those of all the workload's pods.
    fn ids_of(owner: WorkloadId) -> RangeInclusive<(WorkloadId, PodId)> {
        let pod = |number| PodId {
            serial: number,
            place: number,
        };
        (owner, pod(0))..=(owner, pod(u32::MAX))
    }

    /// Calls `each` on every running container of the workload.
    pub fn visit(&mut self, owner: WorkloadId, mut each: impl FnMut(&mut Server, &[Meter])) {
        for (_, id) in self.by_owner.range(Servers::ids_of(owner)) {
            let Some(key) = self.key(*id) else { continue };
            for server in &mut self.all[key].running {
                each(server, &self.meters);
            }
        }
    }
}
