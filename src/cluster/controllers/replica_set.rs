//! Keeping a number of pods (replica_set.go `manageReplicas`).

use super::client::Client;
use crate::cluster::Exceeded;
use crate::cluster::ids::RevisionId;
use crate::cluster::store::pods::Slot;
use crate::cluster::store::workloads::Status;

/// Syncs a ReplicaSet that no Deployment owns. A new template reaches only the pods that are made after it.
pub fn sync(client: &mut impl Client) -> Result<(), Exceeded> {
    let replicas = client.workload().replicas;
    keep_active(replicas, client)?;
    client.write_status(Status {
        counts: client.workload().status_counts(replicas),
        ..Status::default()
    });
    Ok(())
}

/// Creates pods from the current template, or deletes pods of any.
fn keep_active(wanted: u32, client: &mut impl Client) -> Result<(), Exceeded> {
    let active = client.workload().counts.active;
    for _ in active..wanted {
        client.create_pod(client.workload().current, Slot::Any)?;
    }
    for pod in client.least_worth_keeping(active.saturating_sub(wanted), None) {
        client.delete_pod(pod);
    }
    Ok(())
}

/// Brings one ReplicaSet of a Deployment to its size.
pub fn manage_replicas(
    revision: RevisionId,
    wanted: u32,
    client: &mut impl Client,
) -> Result<(), Exceeded> {
    let active = client.workload().revisions[revision].counts.active;
    for _ in active..wanted {
        client.create_pod(revision, Slot::Any)?;
    }
    for pod in client.least_worth_keeping(active.saturating_sub(wanted), Some(revision)) {
        client.delete_pod(pod);
    }
    Ok(())
}
