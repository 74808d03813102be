//! The indexes of an Indexed Job (indexed_job_utils.go).

use crate::spec::FailureAction;
use std::collections::{BTreeMap, BTreeSet};

use super::back_off::Failures;
use crate::kernel::Time;

/// How one index has fared. A failure that is ignored still lengthens the back-off.
#[derive(Default)]
struct Tries {
    failures: Failures,
    counted: u32,
}

/// Which indexes need a pod, and how each has fared.
#[derive(Default)]
pub struct Indexes {
    /// The first that has never had a pod.
    untried: u32,
    /// Those below it that need another.
    to_retry: BTreeSet<u32>,
    tries: BTreeMap<u32, Tries>,
    /// How many have passed `backoffLimitPerIndex`.
    pub failed: u32,
}

impl Indexes {
    /// `firstPendingIndexes`.
    pub fn pending(&self, completions: u32) -> impl Iterator<Item = u32> {
        let retried = self.to_retry.range(..completions).copied();
        retried.chain(self.untried..completions)
    }

    pub fn back_off_ends(&self, index: u32) -> Time {
        self.tries
            .get(&index)
            .map_or(Time::ZERO, |tries| tries.failures.back_off_ends())
    }

    pub fn note_pod(&mut self, index: u32) {
        self.to_retry.remove(&index);
        self.untried = self.untried.max(index + 1);
    }

    /// Its pod was taken away, through no fault of its own.
    pub fn retry(&mut self, index: u32) {
        self.to_retry.insert(index);
    }

    /// `isIndexFailed`: an index fails for good by a FailIndex rule, or at the counted failure after
    /// its `limit`. Returns whether it is to be tried again.
    pub fn note_failure(
        &mut self,
        index: u32,
        finished_at: Time,
        action: FailureAction,
        limit: u32,
    ) -> bool {
        let tries = self.tries.entry(index).or_default();
        tries.failures.add(finished_at);
        tries.counted += u32::from(action != FailureAction::Ignore);
        let is_failed = tries.counted > limit || action == FailureAction::FailIndex;
        if is_failed {
            self.failed += 1;
        } else {
            self.retry(index);
        }
        !is_failed
    }
}
