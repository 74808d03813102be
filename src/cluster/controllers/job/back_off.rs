//! How long a Job waits after failures (backoff_utils.go).

use crate::kernel::Time;

const FIRST_DELAY: Time = Time::secs(10);
const LONGEST_DELAY: Time = Time::secs(600);

/// The failures in a row of a Job, or of one of its indexes.
#[derive(Clone, Copy, Default)]
pub struct Failures {
    pub count: u32,
    last: Time,
}

impl Failures {
    pub fn add(&mut self, finished_at: Time) {
        self.count += 1;
        self.last = self.last.max(finished_at);
    }

    /// `getRemainingTime`.
    pub fn back_off_ends(self) -> Time {
        let Some(doublings) = self.count.checked_sub(1) else {
            return Time::ZERO;
        };
        let delay = FIRST_DELAY * (1 << doublings.min(16));
        self.last + delay.min(LONGEST_DELAY)
    }
}
