//! The Job controller (pkg/controller/job).

use super::Cluster;
use crate::kernel::Time;
use crate::kubelet::PodSummary;
use crate::spec::{Condition, ConditionType, JobSpec, Reason, RestartPolicy};
use crate::trace::{Counts, Message, Phase};

const FIRST_BACK_OFF: Time = Time::secs(10);
const LONGEST_BACK_OFF: Time = Time::secs(600);

#[derive(Clone, Copy, PartialEq)]
enum End {
    Complete,
    BackoffLimitExceeded,
    DeadlineExceeded,
}

impl End {
    /// The condition that is set at once, the one that follows when no pod is left, their value, and the event.
    fn words(self) -> (ConditionType, ConditionType, Reason, Message<'static>) {
        match self {
            End::Complete => (
                ConditionType::SuccessCriteriaMet,
                ConditionType::Complete,
                Reason::CompletionsReached,
                Message::JobCompleted,
            ),
            End::BackoffLimitExceeded => (
                ConditionType::FailureTarget,
                ConditionType::Failed,
                Reason::BackoffLimitExceeded,
                Message::JobBackoffLimitExceeded,
            ),
            End::DeadlineExceeded => (
                ConditionType::FailureTarget,
                ConditionType::Failed,
                Reason::DeadlineExceeded,
                Message::JobDeadlineExceeded,
            ),
        }
    }
}

#[derive(Default)]
pub struct JobState {
    succeeded: u32,
    failed: u32,
    /// Of the pods that are active.
    restarts: u64,
    failures_in_a_row: u32,
    last_failure: Time,
    end: Option<End>,
    finished: bool,
}

impl JobState {
    /// A pod counts once, when it stops being active. One that is deleted has failed, however it goes on to exit.
    pub fn note(&mut self, before: Option<PodSummary>, after: PodSummary, finished: Time) {
        let Some(before) = before.filter(PodSummary::is_active) else {
            return;
        };
        self.restarts = self.restarts.saturating_sub(before.restarts.into());
        if after.is_active() {
            self.restarts += u64::from(after.restarts);
        } else if after.phase == Phase::Succeeded {
            (self.succeeded, self.failures_in_a_row) = (self.succeeded + 1, 0);
        } else {
            (self.failed, self.failures_in_a_row) = (self.failed + 1, self.failures_in_a_row + 1);
            self.last_failure = self.last_failure.max(finished);
        }
    }

    /// backoff_utils.go `getRemainingTime`.
    fn may_create_at(&self) -> Time {
        match self.failures_in_a_row.checked_sub(1) {
            Some(doublings) => {
                self.last_failure
                    + (FIRST_BACK_OFF * (1 << doublings.min(16))).min(LONGEST_BACK_OFF)
            }
            None => Time::ZERO,
        }
    }
}

impl Cluster<'_, '_> {
    pub fn sync_job(&mut self, index: usize, spec: JobSpec) {
        let (now, owner) = (self.cx.now, &self.owners[index]);
        if owner.job.finished {
            return;
        }
        let started = self.lags_of(index).timestamp(owner.created);
        let deadline = spec
            .active_deadline_seconds
            .map_or(Time::NEVER, |deadline| started + deadline);
        let (job, active) = (&owner.job, owner.tally.active);
        let restarts_count = owner.workload.pod.restart_policy == RestartPolicy::OnFailure;
        let end = job.end.or(match spec.completions {
            _ if job.failed > spec.backoff_limit => Some(End::BackoffLimitExceeded),
            _ if restarts_count && job.restarts >= spec.backoff_limit.max(1).into() => {
                Some(End::BackoffLimitExceeded)
            }
            _ if now >= deadline => Some(End::DeadlineExceeded),
            completions => {
                (job.succeeded >= completions.unwrap_or(1) && active == 0).then_some(End::Complete)
            }
        });
        let wanted = match spec.completions {
            _ if end.is_some() => 0,
            Some(completions) => completions
                .saturating_sub(job.succeeded)
                .min(spec.parallelism),
            // A work queue: after the first success the others finish, and none is replaced.
            None if job.succeeded > 0 => active,
            None => spec.parallelism,
        };
        let waits_until = Some(job.may_create_at()).filter(|&time| wanted > active && now < time);
        if waits_until.is_none() {
            self.keep_active(index, wanted);
        }
        self.wake_at(
            index,
            if end.is_some() {
                Time::NEVER
            } else {
                deadline.min(waits_until.unwrap_or(Time::NEVER))
            },
        );
        self.owners[index].job.end = end;
        self.write_job_status(index, spec);
    }

    fn write_job_status(&mut self, index: usize, spec: JobSpec) {
        let owner = &mut self.owners[index];
        let (job, tally) = (&mut owner.job, owner.tally);
        job.finished = job.end.is_some() && tally.active + tally.terminating == 0;
        let counts = Counts {
            desired: spec.completions.unwrap_or(1),
            active: tally.active,
            ready: tally.ready,
            terminating: tally.terminating,
            succeeded: job.succeeded,
            failed: job.failed,
            ..Counts::default()
        };
        let (words, finished) = (job.end.map(End::words), job.finished);
        let mut conditions = Vec::new();
        if let Some((first, last, reason, _)) = &words {
            conditions.push(Condition::new(first.clone(), true, reason.clone()));
            if finished {
                conditions.push(Condition::new(last.clone(), true, reason.clone()));
            }
        }
        self.write_status(index, counts, conditions.into());
        if let Some((.., message)) = words.filter(|_| finished) {
            self.owner_event(index, None, &message);
        }
    }
}
