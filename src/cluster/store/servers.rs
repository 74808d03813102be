//! The running containers of every workload whose apps say what they spend or can serve.

use std::collections::{BTreeMap, BTreeSet};

use super::meter::Meter;
use super::server::Server;
use crate::cluster::ids::{PodId, WorkloadId};
use crate::kernel::Deadline;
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
}
