//! The workload controllers. Each keeps its own state, and acts through a [`Client`].

mod client;
mod cron_job;
mod daemon_set;
mod deployment;
mod job;
mod progress;
mod replica_set;
mod stateful_set;

use super::work_queue::WorkQueue;
use client::Client;
use cron_job::CronJobController;
use daemon_set::DaemonSetController;
use deployment::DeploymentController;
use job::JobController;
pub use job::{Verdict, match_pod_failure_policy};
use stateful_set::StatefulSetController;

use super::pods::Slot;
use super::replica_counts::Counted;
use super::turn::Turn;
use super::workloads::{RevisionId, TemplateChange, WorkloadId};
use super::{Cluster, Exceeded, PodId};
use crate::kernel::{Deadline, Time};
use crate::spec::{Controller, Lag, Workload};

/// What a watch tells a controller of one of its pods.
pub struct PodChange {
    pub pod: PodId,
    pub slot: Slot,
    pub revision: RevisionId,
    pub before: Counted,
    pub after: Counted,
    /// When the last container of a Job's pod finished, or else the time of the change.
    pub finished_at: Time,
    /// The rule of a Job's `podFailurePolicy` that its failure has matched.
    pub verdict: Option<Verdict>,
}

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
enum State {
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

/// A workload's controller: its state, and when it next runs.
#[derive(Default)]
pub struct ControllerSlot {
    state: State,
    /// The changes that it has not read yet, if it is of a kind that reads them.
    inbox: Vec<PodChange>,
    /// It has heard of a change, and syncs after its lag.
    sync_at: Deadline,
    /// Its own timer: a deadline, or the end of a back-off.
    wake_at: Deadline,
}

impl ControllerSlot {
    /// The workload has been created.
    pub fn begin(&mut self, spec: &Workload, current: RevisionId) {
        self.inbox.clear();
        self.state = match spec.controller {
            _ if spec.cron.is_some() => State::CronJob(Box::default()),
            Controller::Pod { .. } => State::AwaitingName,
            Controller::Deployment { .. } => State::Deployment(DeploymentController::new()),
            Controller::StatefulSet { .. } => {
                State::StatefulSet(StatefulSetController::new(current))
            }
            Controller::Job(_) => State::Job(JobController::default()),
            Controller::DaemonSet { .. } => State::DaemonSet(Box::default()),
            Controller::ReplicaSet => State::None,
        };
    }

    /// The workload has been updated.
    pub fn note_update(&mut self, spec: &Workload, current: RevisionId, change: TemplateChange) {
        match (&mut self.state, spec.controller) {
            (State::Deployment(deployment), Controller::Deployment { .. }) => {
                deployment.note_template(change);
            }
            (State::StatefulSet(_), Controller::StatefulSet { .. })
            | (State::DaemonSet(_), Controller::DaemonSet { .. })
            | (State::Job(_) | State::CronJob(_), Controller::Job(_))
            | (_, Controller::Pod { .. }) => {}
            // A custom kind may share its name with a built-in one, so the controller can change.
            _ => self.begin(spec, current),
        }
    }

    /// One of its pods has changed, and it is of a kind that [`reads_changes`].
    pub fn note_pod(&mut self, change: PodChange) {
        self.inbox.push(change);
    }

    pub fn cancel_timers(&mut self, of: WorkloadId, queue: &mut WorkQueue) {
        queue.reschedule(&mut self.sync_at, Deadline::UNSET, Turn::Sync(of));
        queue.reschedule(&mut self.wake_at, Deadline::UNSET, Turn::Sync(of));
    }

    pub fn awaits_name(&self) -> bool {
        matches!(self.state, State::AwaitingName)
    }
}

impl Cluster<'_, '_> {
    /// Has the workload's controller sync after its lag, unless it is about to anyway.
    pub fn request_sync(&mut self, id: WorkloadId) {
        let entry = &self.workloads[id];
        if entry.controller.sync_at.is_set() || !entry.exists {
            return;
        }
        let lag = if entry.spec.is_job() && entry.spec.cron.is_none() {
            Lag::JobBatch
        } else {
            Lag::Controller
        };
        let now = self.cx.now;
        let due = now + self.lags(entry.key).of_moment(lag, now);
        self.workloads[id].controller.sync_at = Deadline::at(due);
        self.queue.add(due, Turn::Sync(id));
    }

    /// Runs the workload's controller once.
    pub fn sync(&mut self, id: WorkloadId) -> Result<(), Exceeded> {
        let entry = &mut self.workloads[id];
        if entry.controller.sync_at.has_come(self.cx.now) {
            entry.controller.sync_at = Deadline::UNSET;
        }
        if !entry.exists {
            return Ok(());
        }
        let kind = entry.spec.controller;
        let mut state = std::mem::take(&mut entry.controller.state);
        state.sync(kind, &mut Client::new(self, id))?;
        self.workloads[id].controller.state = state;
        Ok(())
    }
}

impl State {
    fn sync(&mut self, kind: Controller, client: &mut Client<'_, '_, '_>) -> Result<(), Exceeded> {
        match (kind, &mut *self) {
            (Controller::Pod { .. }, _) => {
                let workload = client.workload();
                if matches!(self, State::AwaitingName) && workload.counts.present == 0 {
                    *self = State::None;
                    client.create_pod(workload.current, Slot::Any)?;
                }
                Ok(())
            }
            (Controller::ReplicaSet, _) => replica_set::sync(client),
            (Controller::DaemonSet { rolling_update }, State::DaemonSet(set)) => {
                set.sync(rolling_update, client)
            }
            (
                Controller::Deployment {
                    rolling_update,
                    progress_deadline_seconds,
                },
                State::Deployment(deployment),
            ) => deployment.sync(rolling_update, progress_deadline_seconds, client),
            (
                Controller::StatefulSet {
                    parallel,
                    partition,
                    first_ordinal,
                    bare_rolling_update,
                    max_unavailable,
                },
                State::StatefulSet(set),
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
            (Controller::Job(spec), State::Job(job)) => job.sync(spec, client),
            (_, State::CronJob(cron_job)) => cron_job.sync(client),
            _ => unreachable!("`begin` gives each kind its state"),
        }
    }
}
