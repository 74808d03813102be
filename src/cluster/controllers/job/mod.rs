//! The Job controller (pkg/controller/job).

mod back_off;
mod end;
mod indexes;

use std::collections::BTreeSet;

use super::PodChange;
use super::client::Client;
use crate::cluster::pods::Slot;
use crate::cluster::workloads::Status;
use crate::cluster::{Exceeded, PodId};
use crate::kernel::Deadline;
use crate::spec::{JobSpec, RestartPolicy};
use crate::trace::{Counts, Phase};
use back_off::Failures;
use end::End;
use indexes::Indexes;

/// The controller of one Job.
#[derive(Default)]
pub struct JobController {
    succeeded: u32,
    failed: u32,
    /// Of the pods that are active.
    restarts: u64,
    failures: Failures,
    indexes: Indexes,
    /// Pods whose finalizer it has removed before deleting them, so that they count for nothing.
    uncounted: BTreeSet<PodId>,
    /// Indexes whose failed pod keeps its finalizer, and is not in the status, until it is replaced
    /// (`getPodsWithDelayedDeletionPerIndex`).
    unreplaced: BTreeSet<u32>,
    end: Option<End>,
    is_finished: bool,
}

impl JobController {
    /// `syncJob`.
    pub fn sync(&mut self, spec: JobSpec, client: &mut Client<'_, '_, '_>) -> Result<(), Exceeded> {
        self.catch_up(spec, client);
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
        for pod in client.least_worth_keeping(active.saturating_sub(wanted), None) {
            if self.end.is_none() {
                self.uncounted.insert(pod);
            }
            client.delete_pod(pod);
        }
        let back_off_ends = self.create_pods(wanted.saturating_sub(active), spec, client)?;
        self.catch_up(spec, client);
        client.wake_at(match self.end {
            Some(_) => Deadline::UNSET,
            None => deadline.min(back_off_ends),
        });
        self.write_status(spec, client);
        Ok(())
    }

    /// Makes those of `missing` pods that no back-off holds back. Returns when the next may be made.
    fn create_pods(
        &mut self,
        missing: u32,
        spec: JobSpec,
        client: &mut Client<'_, '_, '_>,
    ) -> Result<Deadline, Exceeded> {
        let revision = client.workload().current;
        let ends = self.failures.back_off_ends();
        if missing > 0 && client.now() < ends && spec.backoff_limit_per_index.is_none() {
            return Ok(Deadline::at(ends));
        }
        if !spec.is_indexed {
            for _ in 0..missing {
                client.create_pod(revision, Slot::Any)?;
            }
            return Ok(Deadline::UNSET);
        }
        let pending = self.indexes.pending(spec.completions.unwrap_or(0));
        let pending: Vec<u32> = pending.take(missing as usize).collect();
        let mut next = Deadline::UNSET;
        for index in pending {
            let ends = self.indexes.back_off_ends(index);
            if client.now() < ends {
                next = next.min(Deadline::at(ends));
            } else {
                self.indexes.note_pod(index);
                self.unreplaced.remove(&index);
                client.create_pod(revision, Slot::Ordinal(index))?;
            }
        }
        Ok(next)
    }

    fn catch_up(&mut self, spec: JobSpec, client: &mut Client<'_, '_, '_>) {
        for change in client.take_changes() {
            self.note(change, spec);
        }
    }

    /// A pod counts once, when it stops being active. One that someone else deletes has failed,
    /// however it goes on to exit.
    fn note(&mut self, change: PodChange, spec: JobSpec) {
        let before = change.before.summary;
        let after = change.after.summary;
        if !before.is_active() {
            return;
        }
        self.restarts -= u64::from(before.restarts);
        if after.is_active() {
            self.restarts += u64::from(after.restarts);
        } else if self.uncounted.remove(&change.pod) {
            if let Slot::Ordinal(index) = change.slot {
                self.indexes.retry(index);
            }
        } else if after.phase == Phase::Succeeded {
            self.succeeded += 1;
            self.failures.count = 0;
        } else {
            self.failed += 1;
            self.failures.add(change.finished_at);
            if let Slot::Ordinal(index) = change.slot {
                let given_up = self.indexes.failed;
                self.indexes
                    .note_failure(index, change.finished_at, spec.backoff_limit_per_index);
                if spec.backoff_limit_per_index.is_some() && self.indexes.failed == given_up {
                    self.unreplaced.insert(index);
                }
            }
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
        let completions = spec.completions.unwrap_or(1);
        let failed_indexes = self.indexes.failed;
        if self.failed > spec.backoff_limit || has_restarted_too_often {
            Some(End::BackoffLimitExceeded)
        } else if deadline.has_come(client.now()) {
            Some(End::DeadlineExceeded)
        } else if spec
            .max_failed_indexes
            .is_some_and(|most| failed_indexes > most)
        {
            Some(End::MaxFailedIndexesExceeded)
        } else if failed_indexes > 0 && self.succeeded + failed_indexes >= completions {
            Some(End::FailedIndexes)
        } else if self.succeeded >= completions && workload.counts.active == 0 {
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

    fn write_status(&mut self, spec: JobSpec, client: &mut Client<'_, '_, '_>) {
        let pods = client.workload().counts;
        let mut conditions = Vec::new();
        if let Some(end) = self.end {
            self.unreplaced.clear();
            let traits = client.traits();
            if traits.job_success_policy {
                conditions.push(end.interim_condition());
            }
            self.is_finished = pods.active + pods.terminating == 0 || !traits.job_success_policy;
            if self.is_finished {
                conditions.push(end.final_condition(traits));
            }
        }
        client.write_status(Status {
            counts: Counts {
                desired: spec.completions.unwrap_or(1),
                active: pods.active,
                ready: pods.ready,
                terminating: pods.terminating,
                succeeded: self.succeeded,
                failed: self.failed - self.unreplaced.len() as u32,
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
