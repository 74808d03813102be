//! A Deployment's Progressing condition (progress.go `syncRolloutStatus`).

use super::client::Client;
use crate::cluster::store::workloads::TemplateChange;
use crate::kernel::{Deadline, Time};
use crate::spec::{Condition, ConditionStatus, ConditionType, Race, Reason};
use crate::trace::Counts;

const COMPLETE: Reason = Reason::NewReplicaSetAvailable;
const TIMED_OUT: Reason = Reason::ProgressDeadlineExceeded;

/// The condition, with what the controller needs to keep it up.
pub struct Progress {
    reason: Option<Reason>,
    /// Its `lastUpdateTime`.
    updated: Time,
    /// What the reason becomes once the controller takes up a new template.
    pending: Option<Reason>,
}

impl Progress {
    pub fn new() -> Progress {
        Progress {
            reason: None,
            updated: Time::ZERO,
            pending: Some(Reason::NewReplicaSetCreated),
        }
    }

    pub fn note_template(&mut self, change: TemplateChange) {
        match change {
            TemplateChange::None => {}
            TemplateChange::New => self.pending = Some(Reason::NewReplicaSetCreated),
            TemplateChange::Returned => self.pending = Some(Reason::FoundNewReplicaSet),
        }
    }

    /// Whether the ReplicaSet of the current template is yet to be made.
    pub fn is_creating_set(&self) -> bool {
        self.pending == Some(Reason::NewReplicaSetCreated)
    }

    /// The deadline runs from the last progress, and only sets the condition.
    pub fn sync(
        &mut self,
        new: Counts,
        has_new_set: bool,
        deadline: Time,
        client: &mut impl Client,
    ) -> Condition {
        let now = client.now();
        if client.workload().is_paused {
            return self.pause(client);
        }
        if self.reason == Some(Reason::DeploymentPaused) {
            self.reason = Some(Reason::DeploymentResumed);
            self.updated = client.timestamp(now);
        }
        let status = client.workload().status.as_ref();
        let mut old = status.map(|status| status.counts).unwrap_or_default();
        if self.pending.is_some() && (has_new_set || self.reason.is_none()) {
            self.reason = self.pending.take();
            self.updated = client.timestamp(now);
            old.updated_replicas = 0;
            if client.loses(Race::Progress) {
                old = Counts {
                    ready_replicas: old.ready_replicas,
                    available_replicas: old.available_replicas,
                    ..new
                };
            }
        }
        let was_complete = self.reason == Some(COMPLETE);
        // A finished rollout stays finished, whatever becomes of its pods.
        if was_complete && new.replicas == new.updated_replicas {
            return Condition::new(ConditionType::Progressing, true, COMPLETE);
        }
        if is_complete(new) {
            self.reason = Some(COMPLETE);
        } else if has_progressed(old, new) {
            self.reason = Some(Reason::ReplicaSetUpdated);
            self.updated = client.timestamp(now);
        } else if !was_complete && now > self.updated + deadline {
            self.reason = Some(TIMED_OUT);
        }

        let reason = self.reason.clone().expect("a rollout has begun");
        if reason == COMPLETE || reason == TIMED_OUT {
            client.wake_at(Deadline::UNSET);
        } else {
            // `requeueStuckDeployment` adds a second.
            client.wake_at(Deadline::at(self.updated + deadline + Time::SECOND));
        }
        progressing(reason)
    }

    /// `checkPausedConditions`. No deadline runs, and one that has passed stays on show.
    fn pause(&mut self, client: &mut impl Client) -> Condition {
        let reason = if self.reason == Some(TIMED_OUT) {
            TIMED_OUT
        } else {
            Reason::DeploymentPaused
        };
        self.reason = Some(reason.clone());
        client.wake_at(Deadline::UNSET);
        progressing(reason)
    }
}

fn progressing(reason: Reason) -> Condition {
    let status = match reason {
        Reason::DeploymentPaused | Reason::DeploymentResumed => ConditionStatus::Unknown,
        Reason::ProgressDeadlineExceeded => ConditionStatus::False,
        _ => ConditionStatus::True,
    };
    Condition {
        kind: ConditionType::Progressing,
        status,
        reason: Some(reason),
    }
}

/// `DeploymentComplete`.
fn is_complete(counts: Counts) -> bool {
    counts.replicas == counts.desired
        && counts.updated_replicas == counts.desired
        && counts.available_replicas == counts.desired
}

/// `DeploymentProgressing`.
fn has_progressed(old: Counts, new: Counts) -> bool {
    new.updated_replicas > old.updated_replicas
        || new.replicas - new.updated_replicas < old.replicas - old.updated_replicas
        || new.ready_replicas > old.ready_replicas
        || new.available_replicas > old.available_replicas
}
