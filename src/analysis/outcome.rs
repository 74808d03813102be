//! What a run came to, in the few figures by which two runs are compared.

use std::collections::BTreeMap;

use crate::kernel::Time;
use crate::spec::ObjectId;
use crate::trace::{Rollout, Summary};

/// The outcome for one workload or bare pod.
#[derive(Clone, Copy, Debug, Default)]
pub struct OwnerOutcome {
    pub restarts: u64,
    pub ready_at: Option<Time>,
    /// How many pods are Ready at the end, where it keeps them running.
    pub ready: u32,
    pub last_rollout: Option<Rollout>,
    pub finished_at: Option<Time>,
    pub failed_pods: u32,
}

/// The outcome for one Service.
#[derive(Clone, Copy, Debug, Default)]
pub struct ServiceOutcome {
    pub fewest_endpoints: u32,
    pub failed_requests: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub owners: BTreeMap<ObjectId, OwnerOutcome>,
    pub services: BTreeMap<ObjectId, ServiceOutcome>,
}

impl Outcome {
    pub fn of(mut summary: Summary<'_>, end: Time) -> Outcome {
        summary.finish(end);
        let mut outcome = Outcome::default();
        for owner in summary.owners {
            let ready = owner
                .rows
                .iter()
                .filter(|((_, cell), _)| cell.ready == cell.total);
            let figures = OwnerOutcome {
                restarts: owner.restarts,
                ready_at: owner.ready_at,
                ready: ready.map(|(_, pods)| pods).sum(),
                last_rollout: owner.rollouts.last().copied(),
                finished_at: owner.finished_at,
                failed_pods: owner.status.map_or(0, |status| status.counts.failed),
            };
            outcome.owners.insert(owner.id, figures);
        }
        for (about, service) in summary.services {
            let figures = ServiceOutcome {
                fewest_endpoints: service.fewest.unwrap_or(service.ready),
                failed_requests: service
                    .requests
                    .map_or(0, |requests| requests.failed_by(end)),
            };
            outcome.services.insert(about.id(), figures);
        }
        outcome
    }
}
