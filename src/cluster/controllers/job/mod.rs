//! The Job controller (pkg/controller/job), and the one that deletes finished Jobs.

mod back_off;
mod end;
mod failure_policy;
mod indexes;
mod tally;

use super::client::Client;
use crate::cluster::Exceeded;
use crate::cluster::store::pods::Slot;
use crate::cluster::store::workloads::Status;
use crate::kernel::{Deadline, Time};
use crate::spec::{Condition, ConditionType, JobSpec, Reason, ReplacementPolicy, RestartPolicy};
use crate::trace::{Counts, Message};
use end::End;
pub use failure_policy::{RuleMatch, match_pod_failure_policy};
use tally::Tally;

/// Whether a Job is, or has been, suspended.
#[derive(Clone, Copy, Default, PartialEq)]
enum Suspension {
    #[default]
    Never,
    /// With the `startTime` that it keeps, if it has one.
    Suspended(Option<Time>),
    /// Its `startTime` is now this.
    Resumed(Time),
}

/// The controller of one Job.
#[derive(Default)]
pub struct JobController {
    tally: Tally,
    suspension: Suspension,
    end: Option<End>,
    finished_at: Option<Time>,
}

impl JobController {
    /// `syncJob`.
    pub fn sync(&mut self, spec: JobSpec, client: &mut impl Client) -> Result<(), Exceeded> {
        if spec.is_managed_elsewhere {
            self.write_status(spec, client);
            return Ok(());
        }
        self.catch_up(spec, client);
        if self.finished_at.is_none() {
            let deadline = self.deadline(spec, client);
            if self.end.is_none() {
                self.end = self.find_end(spec, deadline, client);
            }
            let active = client.workload().counts.active;
            let back_off_ends = self.manage_pods(spec, client)?;
            self.catch_up(spec, client);
            if self.end.is_none() {
                self.note_suspension(spec, client);
                client.wake_at(self.deadline(spec, client).min(back_off_ends));
            } else {
                client.wake_at(Deadline::UNSET);
            }
            // While every missing index is in back-off, `manageJob` reports no active pod at all. The API
            // server refuses a status with more ready pods than active ones, so the old one stands.
            let is_refused = client.traits().job_status_is_refused_in_back_off
                && spec.backoff_limit_per_index.is_some()
                && back_off_ends.is_set()
                && client.workload().counts.active == active
                && client.workload().counts.ready > 0;
            if !is_refused {
                self.write_status(spec, client);
            }
        }
        self.expire(spec, client);
        Ok(())
    }

    fn catch_up(&mut self, spec: JobSpec, client: &mut impl Client) {
        let workload = client.workload().spec.clone();
        for change in client.take_changes() {
            self.tally
                .note(change, spec, &workload.job_policies.success);
        }
    }

    /// `activeDeadlineSeconds` count from `startTime`, and never pass in a suspension. The sync that
    /// resumes a Job looks at the deadline before it sets a new `startTime`.
    fn deadline(&self, spec: JobSpec, client: &impl Client) -> Deadline {
        let both = self
            .start_time(client)
            .zip(spec.active_deadline_seconds)
            .filter(|_| !spec.suspend);
        Deadline::from(both.map(|(started, limit)| started + limit))
    }

    fn start_time(&self, client: &impl Client) -> Option<Time> {
        match self.suspension {
            Suspension::Never => Some(client.timestamp(client.workload().created)),
            Suspension::Suspended(kept) => kept,
            Suspension::Resumed(at) => Some(at),
        }
    }

    fn note_suspension(&mut self, spec: JobSpec, client: &mut impl Client) {
        let was_suspended = matches!(self.suspension, Suspension::Suspended(_));
        if spec.suspend && !was_suspended {
            let keeps_start_time =
                client.workload().status.is_some() && !client.traits().suspension_clears_start_time;
            self.suspension =
                Suspension::Suspended(self.start_time(client).filter(|_| keeps_start_time));
            client.event(&Message::JobSuspended);
        } else if !spec.suspend && was_suspended {
            self.suspension = Suspension::Resumed(client.timestamp(client.now()));
            client.event(&Message::JobResumed);
        }
    }

    /// The reasons to end, in the order in which they are looked for.
    fn find_end(&self, spec: JobSpec, deadline: Deadline, client: &impl Client) -> Option<End> {
        let workload = client.workload();
        let tally = &self.tally;
        // `pastBackoffLimitOnFailure`.
        let has_restarted_too_often = workload.spec.pod.restart_policy == RestartPolicy::OnFailure
            && tally.restarts >= spec.backoff_limit.max(1).into();
        let completions = spec.completions.unwrap_or(1);
        let failed_indexes = tally.indexes.failed;
        Some(if let Some(message) = &tally.fatal {
            End::failure(Reason::PodFailurePolicy, message)
        } else if tally.failed > spec.backoff_limit || has_restarted_too_often {
            End::failure(
                Reason::BackoffLimitExceeded,
                "Job has reached the specified backoff limit",
            )
        } else if deadline.has_come(client.now()) {
            End::failure(
                Reason::DeadlineExceeded,
                "Job was active longer than specified deadline",
            )
        } else if spec
            .max_failed_indexes
            .is_some_and(|most| failed_indexes > most)
        {
            End::failure(
                Reason::MaxFailedIndexesExceeded,
                "Job has exceeded the specified maximal number of failed indexes",
            )
        } else if failed_indexes > 0 && tally.succeeded + failed_indexes >= completions {
            End::failure(Reason::FailedIndexes, "Job has failed indexes")
        } else if client.traits().job_success_policy
            && tally.meets(&workload.spec.job_policies.success)
        {
            End::success(Reason::SuccessPolicy)
        } else if tally.succeeded >= completions && workload.counts.active == 0 {
            End::success(Reason::CompletionsReached)
        } else {
            return None;
        })
    }

    /// `manageJob`. Returns when a back-off lets the next pod be made.
    fn manage_pods(
        &mut self,
        spec: JobSpec,
        client: &mut impl Client,
    ) -> Result<Deadline, Exceeded> {
        let active = client.workload().counts.active;
        let wanted = self.wanted(spec, active);
        for pod in client.least_worth_keeping(active.saturating_sub(wanted), None) {
            self.tally.uncounted.insert(pod);
            self.tally.failed += u32::from(self.end.as_ref().is_some_and(End::is_failure));
            client.delete_pod(pod);
        }
        let holding_a_place = match spec.pod_replacement_policy {
            ReplacementPolicy::TerminatingOrFailed => active,
            ReplacementPolicy::Failed => active + client.workload().counts.terminating,
        };
        self.create_pods(wanted.saturating_sub(holding_a_place), spec, client)
    }

    /// How many pods are to be active.
    fn wanted(&self, spec: JobSpec, active: u32) -> u32 {
        if self.end.is_some() || spec.suspend {
            return 0;
        }
        match spec.completions {
            Some(completions) => completions
                .saturating_sub(self.tally.succeeded)
                .min(spec.parallelism),
            // A work queue: after the first success the others finish, and none is replaced.
            None if self.tally.succeeded > 0 => active,
            None => spec.parallelism,
        }
    }

    /// Makes those of `missing` pods that no back-off holds back. Returns when the next may be made.
    fn create_pods(
        &mut self,
        missing: u32,
        spec: JobSpec,
        client: &mut impl Client,
    ) -> Result<Deadline, Exceeded> {
        let revision = client.workload().current;
        let tally = &mut self.tally;
        let ends = tally.failures.back_off_ends();
        if missing > 0 && client.now() < ends && spec.backoff_limit_per_index.is_none() {
            return Ok(Deadline::at(ends));
        }
        if !spec.is_indexed {
            for _ in 0..missing {
                client.create_pod(revision, Slot::Any)?;
            }
            return Ok(Deadline::UNSET);
        }
        let pending = tally.indexes.pending(spec.completions.unwrap_or(0));
        let pending: Vec<u32> = pending.take(missing as usize).collect();
        let mut next = Deadline::UNSET;
        for index in pending {
            let ends = tally.indexes.back_off_ends(index);
            if client.now() < ends {
                next = next.min(Deadline::at(ends));
            } else {
                tally.indexes.note_pod(index);
                tally.unreplaced.remove(&index);
                client.create_pod(revision, Slot::Ordinal(index))?;
            }
        }
        Ok(next)
    }

    fn write_status(&mut self, spec: JobSpec, client: &mut impl Client) {
        let pods = client.workload().counts;
        let mut conditions = Vec::new();
        let mut resumed_at = None;
        match self.suspension {
            Suspension::Never => {}
            Suspension::Suspended(_) => conditions.push(Condition::new(
                ConditionType::Suspended,
                true,
                Reason::JobSuspended,
            )),
            Suspension::Resumed(at) => {
                resumed_at = Some(at);
                conditions.push(Condition::new(
                    ConditionType::Suspended,
                    false,
                    Reason::JobResumed,
                ));
            }
        }
        if let Some(end) = &self.end {
            self.tally.unreplaced.clear();
            let traits = client.traits();
            if end.has_interim_condition(traits) {
                conditions.push(end.interim_condition());
            }
            if pods.active + pods.terminating == 0 || !traits.job_success_policy {
                self.finished_at = Some(client.timestamp(client.now()));
                conditions.push(end.final_condition(traits));
            }
        }
        client.write_status(Status {
            counts: Counts {
                desired: spec.completions.unwrap_or(1),
                active: pods.active,
                ready: pods.ready,
                terminating: pods.terminating,
                succeeded: self.tally.succeeded,
                failed: self.tally.failed - self.tally.unreplaced.len() as u32,
                ..Counts::default()
            },
            conditions: conditions.into(),
            resumed_at,
            ..Status::default()
        });
        if let Some(end) = &self.end
            && self.finished_at.is_some()
        {
            client.event(&end.event());
        }
    }

    /// ttlafterfinished `processJob`. The one Job that stands for a whole CronJob stays.
    fn expire(&self, spec: JobSpec, client: &mut impl Client) {
        if let Some(finished) = self.finished_at
            && let Some(ttl) = spec.ttl_seconds_after_finished
            && client.workload().spec.id.kind == "job"
        {
            if client.now() >= finished + ttl {
                client.delete_workload();
            } else {
                client.wake_at(Deadline::at(finished + ttl));
            }
        }
    }
}
