//! The running containers of every workload whose apps say what they spend or can serve.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::meter::Meter;
use super::samples::Reading;
use super::server::Server;
use crate::cluster::ids::{PodId, WorkloadId};
use crate::kernel::Deadline;
use crate::kubelet::ContainerId;
use crate::spec::Scenario;

/// Those of one pod.
pub struct PodServers {
    pub running: Vec<Server>,
    /// When one of them, or how the pod answers, changes by itself.
    pub due: Deadline,
}

impl Default for PodServers {
    fn default() -> PodServers {
        PodServers {
            running: Vec::new(),
            due: Deadline::UNSET,
        }
    }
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
    /// By owner, so that a workload's are together.
    pub pods: BTreeMap<(WorkloadId, PodId), PodServers>,
    /// By Service.
    pub meters: Vec<Meter>,
    /// The pods whose use the trace may not have.
    pub unwritten: BTreeSet<PodId>,
}

impl Servers {
    pub fn new(scenario: &Scenario) -> Servers {
        Servers {
            pods: BTreeMap::new(),
            meters: vec![Meter::default(); scenario.services.len()],
            unwritten: BTreeSet::new(),
        }
    }

    /// The keys of all the workload's pods.
    pub fn keys_of(owner: WorkloadId) -> RangeInclusive<(WorkloadId, PodId)> {
        let pod = |number| PodId {
            serial: number,
            place: number,
        };
        (owner, pod(0))..=(owner, pod(u32::MAX))
    }

    /// Calls `each` on every running container of the workload.
    pub fn visit(&mut self, owner: WorkloadId, mut each: impl FnMut(&mut Server, &[Meter])) {
        for (_, pod) in self.pods.range_mut(Servers::keys_of(owner)) {
            for server in &mut pod.running {
                each(server, &self.meters);
            }
        }
    }
}
