//! The workload controllers. Each keeps its own state, and knows the cluster only through a [`Client`].

mod client;
mod cron_job;
mod daemon_set;
mod deployment;
mod job;
mod progress;
mod replica_set;
mod stateful_set;

pub use client::{Client, PodChange};
use cron_job::CronJobController;
use daemon_set::DaemonSetController;
use deployment::DeploymentController;
use job::JobController;
pub use job::match_pod_failure_policy;
use stateful_set::StatefulSetController;

use super::Exceeded;
use super::ids::RevisionId;
use super::store::pods::Slot;
use super::store::workloads::TemplateChange;
use crate::spec::{Controller, Workload};

/// Whether the controller needs to hear of each pod's change. The others need only counts of pods.
pub fn reads_changes(kind: Controller) -> bool {
    matches!(
        kind,
        Controller::StatefulSet { .. } | Controller::DaemonSet { .. } | Controller::Job(_)
    )
}

/// Whether a change of one of its pods has the controller sync.
pub fn calls_for_sync(kind: Controller, is_gone: bool, counts_changed: bool) -> bool {
    match kind {
        Controller::Pod { .. } => is_gone,
        // It also counts its pods' restarts.
        Controller::Job(_) => true,
        _ => counts_changed,
    }
}

/// What a controller remembers from one sync to the next.
#[derive(Default)]
pub enum ControllerState {
    /// A ReplicaSet goes by its pods alone.
    #[default]
    None,
    /// A bare pod that is to be made as soon as its name is free.
    AwaitingName,
    Deployment(DeploymentController),
    StatefulSet(StatefulSetController),
    DaemonSet(Box<DaemonSetController>),
    Job(JobController),
    CronJob(Box<CronJobController>),
}

impl ControllerState {
    pub fn new(spec: &Workload, current: RevisionId) -> ControllerState {
        match spec.controller {
            _ if spec.cron.is_some() => ControllerState::CronJob(Box::default()),
            Controller::Pod { .. } => ControllerState::AwaitingName,
            Controller::Deployment { .. } => {
                ControllerState::Deployment(DeploymentController::new())
            }
            Controller::StatefulSet { .. } => {
                ControllerState::StatefulSet(StatefulSetController::new(current))
            }
            Controller::Job(_) => ControllerState::Job(JobController::default()),
            Controller::DaemonSet { .. } => ControllerState::DaemonSet(Box::default()),
            Controller::ReplicaSet => ControllerState::None,
        }
    }

    /// The workload has been updated. Returns whether this controller goes on with it, since a custom
    /// kind may share its name with a built-in one.
    pub fn note_update(&mut self, kind: Controller, change: TemplateChange) -> bool {
        match (self, kind) {
            (ControllerState::Deployment(deployment), Controller::Deployment { .. }) => {
                deployment.note_template(change);
                true
            }
            (ControllerState::StatefulSet(_), Controller::StatefulSet { .. })
            | (ControllerState::DaemonSet(_), Controller::DaemonSet { .. })
            | (ControllerState::Job(_) | ControllerState::CronJob(_), Controller::Job(_))
            | (_, Controller::Pod { .. }) => true,
            _ => false,
        }
    }

    pub fn awaits_name(&self) -> bool {
        matches!(self, ControllerState::AwaitingName)
    }

    pub fn sync(&mut self, kind: Controller, client: &mut impl Client) -> Result<(), Exceeded> {
        match (kind, &mut *self) {
            (Controller::Pod { .. }, _) => {
                let workload = client.workload();
                if matches!(self, ControllerState::AwaitingName) && workload.counts.present == 0 {
                    *self = ControllerState::None;
                    client.create_pod(workload.current, Slot::Any)?;
                }
                Ok(())
            }
            (Controller::ReplicaSet, _) => replica_set::sync(client),
            (Controller::DaemonSet { rolling_update }, ControllerState::DaemonSet(set)) => {
                set.sync(rolling_update, client)
            }
            (
                Controller::Deployment {
                    rolling_update,
                    progress_deadline_seconds,
                },
                ControllerState::Deployment(deployment),
            ) => deployment.sync(rolling_update, progress_deadline_seconds, client),
            (
                Controller::StatefulSet {
                    parallel,
                    partition,
                    first_ordinal,
                    bare_rolling_update,
                    max_unavailable,
                },
                ControllerState::StatefulSet(set),
            ) => set.sync(
                stateful_set::Policy {
                    parallel,
                    partition,
                    first_ordinal,
                    bare_rolling_update,
                    max_unavailable,
                },
                client,
            ),
            (Controller::Job(spec), ControllerState::Job(job)) => job.sync(spec, client),
            (_, ControllerState::CronJob(cron_job)) => cron_job.sync(client),
            _ => unreachable!("`new` gives each kind its state"),
        }
    }
}
