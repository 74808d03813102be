//! The Job controller (pkg/controller/job).

use super::PodChange;
use super::client::Client;
use super::replica_set::keep_active;
use crate::cluster::Exceeded;
use crate::cluster::workloads::Status;
use crate::kernel::{Deadline, Time};
use crate::spec::{Condition, ConditionType, JobSpec, Reason, RestartPolicy};
use crate::trace::{Counts, Message, Phase};

const FIRST_BACK_OFF: Time = Time::secs(10);
const LONGEST_BACK_OFF: Time = Time::secs(600);

/// Why a Job ends.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Complete,
    BackoffLimitExceeded,
    DeadlineExceeded,
}

impl End {
    /// The condition that is set at once.
    fn interim_condition(self) -> Condition {
        match self {
            End::Complete => Condition::new(ConditionType::SuccessCriteriaMet, true, self.reason()),
            _ => Condition::new(ConditionType::FailureTarget, true, self.reason()),
        }
    }

    /// The one that follows when no pod is left.
    fn final_condition(self) -> Condition {
        match self {
            End::Complete => Condition::new(ConditionType::Complete, true, self.reason()),
            _ => Condition::new(ConditionType::Failed, true, self.reason()),
        }
    }

    fn reason(self) -> Reason {
        match self {
            End::Complete => Reason::CompletionsReached,
            End::BackoffLimitExceeded => Reason::BackoffLimitExceeded,
            End::DeadlineExceeded => Reason::DeadlineExceeded,
        }
    }

    fn event(self) -> Message<'static> {
        match self {
            End::Complete => Message::JobCompleted,
            End::BackoffLimitExceeded => Message::JobBackoffLimitExceeded,
            End::DeadlineExceeded => Message::JobDeadlineExceeded,
        }
    }
}

/// The controller of one Job.
#[derive(Default)]
pub struct JobController {
    succeeded: u32,
    failed: u32,
    /// Of the pods that are active.
    restarts: u64,
    failures_in_a_row: u32,
    last_failure: Time,
    end: Option<End>,
    is_finished: bool,
}

impl JobController {
    /// `syncJob`.
    pub fn sync(&mut self, spec: JobSpec, client: &mut Client<'_, '_, '_>) -> Result<(), Exceeded> {
        self.catch_up(client);
        if self.is_finished {
            return Ok(());
        }
        let started = client.timestamp(client.workload().created);
        let deadline = Deadline::from(spec.active_deadline_seconds.map(|limit| started + limit));
        if self.end.is_none() {
            self.end = self.find_end(spec, deadline, client);
        }

        let active = client.workload().counts.active;
        let wanted = self.wanted(spec, active);
        let mut wake_at = if self.end.is_some() {
            Deadline::UNSET
        } else {
            deadline
        };
        if wanted > active && client.now() < self.back_off_ends() {
            wake_at = wake_at.min(Deadline::at(self.back_off_ends()));
        } else {
            keep_active(wanted, client)?;
            self.catch_up(client);
        }
        client.wake_at(wake_at);
        self.write_status(spec, client);
        Ok(())
    }

    fn catch_up(&mut self, client: &mut Client<'_, '_, '_>) {
        for change in client.take_changes() {
            self.note(change);
        }
    }

    /// A pod counts once, when it stops being active. One that is deleted has failed, however it
    /// goes on to exit.
    fn note(&mut self, change: PodChange) {
        let before = change.before.summary;
        let after = change.after.summary;
        if !before.is_active() {
            return;
        }
        self.restarts -= u64::from(before.restarts);
        if after.is_active() {
            self.restarts += u64::from(after.restarts);
        } else if after.phase == Phase::Succeeded {
            self.succeeded += 1;
            self.failures_in_a_row = 0;
        } else {
            self.failed += 1;
            self.failures_in_a_row += 1;
            self.last_failure = self.last_failure.max(change.finished_at);
        }
    }

    fn find_end(
        &self,
        spec: JobSpec,
        deadline: Deadline,
        client: &Client<'_, '_, '_>,
    ) -> Option<End> {
        let workload = client.workload();
        // `pastBackoffLimitOnFailure`.
        let has_restarted_too_often = workload.spec.pod.restart_policy == RestartPolicy::OnFailure
            && self.restarts >= spec.backoff_limit.max(1).into();
        if self.failed > spec.backoff_limit || has_restarted_too_often {
            Some(End::BackoffLimitExceeded)
        } else if deadline.has_come(client.now()) {
            Some(End::DeadlineExceeded)
        } else if self.succeeded >= spec.completions.unwrap_or(1) && workload.counts.active == 0 {
            Some(End::Complete)
        } else {
            None
        }
    }

    /// How many pods are to be active (`manageJob`).
    fn wanted(&self, spec: JobSpec, active: u32) -> u32 {
        if self.end.is_some() {
            return 0;
        }
        match spec.completions {
            Some(completions) => completions
                .saturating_sub(self.succeeded)
                .min(spec.parallelism),
            // A work queue: after the first success the others finish, and none is replaced.
            None if self.succeeded > 0 => active,
            None => spec.parallelism,
        }
    }

    /// backoff_utils.go `getRemainingTime`.
    fn back_off_ends(&self) -> Time {
        let Some(doublings) = self.failures_in_a_row.checked_sub(1) else {
            return Time::ZERO;
        };
        let delay = FIRST_BACK_OFF * (1 << doublings.min(16));
        self.last_failure + delay.min(LONGEST_BACK_OFF)
    }

    fn write_status(&mut self, spec: JobSpec, client: &mut Client<'_, '_, '_>) {
        let pods = client.workload().counts;
        let mut conditions = Vec::new();
        if let Some(end) = self.end {
            conditions.push(end.interim_condition());
            self.is_finished = pods.active + pods.terminating == 0;
            if self.is_finished {
                conditions.push(end.final_condition());
            }
        }
        client.write_status(Status {
            counts: Counts {
                desired: spec.completions.unwrap_or(1),
                active: pods.active,
                ready: pods.ready,
                terminating: pods.terminating,
                succeeded: self.succeeded,
                failed: self.failed,
                ..Counts::default()
            },
            conditions: conditions.into(),
            held_back: 0,
        });
        if let Some(end) = self.end
            && self.is_finished
        {
            client.event(&end.event());
        }
    }
}
