//! A timer that may be unset.

use super::Time;

/// When a timer is due, if it is set. One that is unset sorts last, so `min` gives the sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deadline(Time);

impl Deadline {
    pub const UNSET: Deadline = Deadline(Time::NEVER);

    /// A moment that never comes leaves it unset.
    pub fn at(time: Time) -> Deadline {
        Deadline(time)
    }

    pub fn time(self) -> Option<Time> {
        self.is_set().then_some(self.0)
    }

    pub fn is_set(self) -> bool {
        self != Deadline::UNSET
    }

    pub fn has_come(self, now: Time) -> bool {
        self.0 <= now
    }

    /// The same, or `now` if it is overdue.
    pub fn not_before(self, now: Time) -> Deadline {
        Deadline(self.0.max(now))
    }
}

impl Default for Deadline {
    fn default() -> Deadline {
        Deadline::UNSET
    }
}

impl From<Option<Time>> for Deadline {
    fn from(time: Option<Time>) -> Deadline {
        time.map_or(Deadline::UNSET, Deadline)
    }
}
