//! The indexes of an Indexed Job (indexed_job_utils.go).

use std::collections::{BTreeMap, BTreeSet};

use super::back_off::Failures;
use crate::kernel::Time;

/// Which indexes need a pod, and how each has fared.
#[derive(Default)]
pub struct Indexes {
    /// The first that has never had a pod.
    untried: u32,
    /// Those below it that need another.
    to_retry: BTreeSet<u32>,
    failures: BTreeMap<u32, Failures>,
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
        self.failures
            .get(&index)
            .map_or(Time::ZERO, |failures| failures.back_off_ends())
    }

    pub fn note_pod(&mut self, index: u32) {
        self.to_retry.remove(&index);
        self.untried = self.untried.max(index + 1);
    }

    /// Its pod was taken away, through no fault of its own.
    pub fn retry(&mut self, index: u32) {
        self.to_retry.insert(index);
    }

    /// `isIndexFailed`: an index fails for good at the failure after its `limit`.
    pub fn note_failure(&mut self, index: u32, finished_at: Time, limit: Option<u32>) {
        let Some(limit) = limit else {
            return self.retry(index);
        };
        let failures = self.failures.entry(index).or_default();
        failures.add(finished_at);
        if failures.count > limit {
            self.failed += 1;
        } else {
            self.retry(index);
        }
    }
}
