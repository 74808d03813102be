//! What the API server knows, and no record says. The shell needs it to print whole objects.

use std::net::Ipv4Addr;
use std::sync::Arc;

use super::PodRef;
use crate::kernel::Time;
use crate::spec::{ObjectId, Workload};

pub enum Aside {
    Workload(StoredWorkload),
    Pod(MadePod),
}

/// A workload that has just been created or updated.
pub struct StoredWorkload {
    pub id: ObjectId,
    /// The manifest that was applied last.
    pub applied: Arc<Workload>,
    pub created: Time,
    pub generation: u32,
    pub replicas: u32,
    pub is_paused: bool,
    /// What the names of its new pods begin with. For a Deployment that is a ReplicaSet.
    pub revision: String,
    /// The manifest that its template comes from, as a row's `spec` names it.
    pub spec: usize,
    /// One for each container.
    pub images: Vec<String>,
    /// How often `kubectl rollout restart` has changed the template.
    pub restarts: u32,
}

pub struct MadePod {
    pub pod: PodRef,
    pub ip: Ipv4Addr,
    pub owner: ObjectId,
    pub revision: String,
    /// Its ordinal in a StatefulSet, or its index in an Indexed Job.
    pub index: Option<u32>,
}
