//! What a Job's pods have come to (`trackJobStatusAndRemoveFinalizers`).

use std::collections::BTreeSet;

use super::back_off::Failures;
use super::indexes::Indexes;
use crate::cluster::controllers::PodChange;
use crate::cluster::ids::PodId;
use crate::cluster::store::pods::Slot;
use crate::kubelet::PodSummary;
use crate::spec::{FailureAction, JobSpec, ReplacementPolicy, SuccessRule};
use crate::trace::Phase;

/// Each pod counts once, when it is over.
#[derive(Default)]
pub struct Tally {
    pub succeeded: u32,
    pub failed: u32,
    /// The restarts of the pods that are active.
    pub restarts: u64,
    pub failures: Failures,
    pub indexes: Indexes,
    /// Pods whose finalizer was removed as they were deleted, so that their end counts for nothing.
    pub uncounted: BTreeSet<PodId>,
    /// Indexes whose failed pod keeps its finalizer, and is not in the status, until it is replaced
    /// (`getPodsWithDelayedDeletionPerIndex`).
    pub unreplaced: BTreeSet<u32>,
    /// The message of the first failure that has matched a FailJob rule.
    pub fatal: Option<String>,
    /// For each rule of `successPolicy`, how many of its indexes have succeeded.
    by_success_rule: Vec<u32>,
}

/// By default a pod that someone else deletes has failed at once, however it goes on to exit
/// (`isPodFailed`).
fn is_over(pod: PodSummary, policy: ReplacementPolicy) -> bool {
    pod.gone
        || pod.phase.is_terminal()
        || pod.deleting && policy == ReplacementPolicy::TerminatingOrFailed
}

impl Tally {
    pub fn note(&mut self, change: PodChange, spec: JobSpec, success_rules: &[SuccessRule]) {
        let before = change.before.summary;
        let after = change.after.summary;
        if before.is_active() {
            self.restarts -= u64::from(before.restarts);
        }
        if after.is_active() {
            self.restarts += u64::from(after.restarts);
        }
        let policy = spec.pod_replacement_policy;
        if is_over(before, policy) || !is_over(after, policy) {
            return;
        }
        if self.uncounted.remove(&change.pod) {
            if let Slot::Ordinal(index) = change.slot {
                self.indexes.retry(index);
            }
        } else if after.phase == Phase::Succeeded {
            self.note_success(change.slot, success_rules);
        } else {
            self.note_failure(change, spec);
        }
    }

    fn note_success(&mut self, slot: Slot, rules: &[SuccessRule]) {
        self.succeeded += 1;
        self.failures.count = 0;
        if let Slot::Ordinal(index) = slot {
            self.by_success_rule.resize(rules.len(), 0);
            for (rule, count) in rules.iter().zip(&mut self.by_success_rule) {
                *count += u32::from(rule.includes(index));
            }
        }
    }

    fn note_failure(&mut self, change: PodChange, spec: JobSpec) {
        let action = change
            .rule_match
            .as_ref()
            .map_or(FailureAction::Count, |rule_match| rule_match.action);
        let counts = action != FailureAction::Ignore;
        self.failed += u32::from(counts);
        self.failures.add(change.finished_at);
        if action == FailureAction::FailJob && self.fatal.is_none() {
            self.fatal = change.rule_match.map(|rule_match| rule_match.message);
        }
        match (change.slot, spec.backoff_limit_per_index) {
            (Slot::Ordinal(index), Some(limit)) => {
                let is_retried =
                    self.indexes
                        .note_failure(index, change.finished_at, action, limit);
                if is_retried && counts {
                    self.unreplaced.insert(index);
                }
            }
            (Slot::Ordinal(index), None) => self.indexes.retry(index),
            (Slot::Any | Slot::Node(_), _) => {}
        }
    }

    /// `matchSuccessPolicy`.
    pub fn meets(&self, rules: &[SuccessRule]) -> bool {
        let mut counts = rules.iter().zip(&self.by_success_rule);
        counts.any(|(rule, &count)| count >= rule.count && !rule.indexes.is_empty())
    }
}
