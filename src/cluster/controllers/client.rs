//! All that a controller may see and do.

use super::job::RuleMatch;
use crate::cluster::Exceeded;
use crate::cluster::ids::{PodId, RevisionId};
use crate::cluster::store::nodes::Nodes;
use crate::cluster::store::pods::{PodEntry, Slot};
use crate::cluster::store::replica_counts::Counted;
use crate::cluster::store::workloads::{Status, WorkloadEntry};
use crate::kernel::{Deadline, Time};
use crate::spec::{NodePool, ObjectId, Race, Traits, WallClock};
use crate::trace::Message;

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
    pub rule_match: Option<RuleMatch>,
}

/// The cluster, as the controller of one workload has it. What it does shows in the counts at once.
pub trait Client {
    fn now(&self) -> Time;

    /// A moment as the API stores it, in whole seconds of the wall clock.
    fn timestamp(&self, time: Time) -> Time;

    /// Whether a race comes in the rollout of the current revision.
    fn loses(&self, race: Race) -> bool;

    fn traits(&self) -> Traits;

    fn workload(&self) -> &WorkloadEntry;

    fn pod(&self, id: PodId) -> &PodEntry;

    /// The workload's pods, oldest first.
    fn pods(&self) -> impl Iterator<Item = (PodId, &PodEntry)>;

    fn pool(&self) -> &NodePool;

    fn nodes(&self) -> &Nodes;

    /// What has become of the workload's pods since this was last asked.
    fn take_changes(&mut self) -> impl Iterator<Item = PodChange>;

    /// So many of the active pods, of one revision or of any.
    fn least_worth_keeping(&mut self, count: u32, of: Option<RevisionId>) -> Vec<PodId>;

    fn create_pod(&mut self, revision: RevisionId, slot: Slot) -> Result<(), Exceeded>;

    /// Deletes the pod, unless it is being deleted already.
    fn delete_pod(&mut self, id: PodId);

    /// Records an event on the workload.
    fn event(&mut self, message: &Message<'_>);

    /// Replaces the controller's own timer.
    fn wake_at(&mut self, due: Deadline);

    fn wall_clock(&self) -> WallClock;

    /// A Job that this CronJob has made, unless it has been deleted.
    fn job(&self, name: &ObjectId) -> Option<&WorkloadEntry>;

    /// Makes a Job from the CronJob's template.
    fn create_job(&mut self, name: ObjectId) -> Result<(), Exceeded>;

    fn delete_job(&mut self, name: &ObjectId);

    /// Deletes the workload itself, with its pods.
    fn delete_workload(&mut self);

    fn write_status(&mut self, status: Status);
}
