//! Ends a simulation that takes too many events, in all or at one instant.

use crate::cluster::Exceeded;
use crate::kernel::Time;
use crate::spec::{Scenario, limits};

/// The count of one simulation's events.
pub struct Watchdog {
    pub events: u64,
    limit: u64,
    instant: Time,
    at_this_instant: u64,
    most_at_an_instant: u64,
}

impl Watchdog {
    pub fn new(scenario: &Scenario) -> Watchdog {
        Watchdog {
            events: 0,
            limit: scenario.max_events,
            instant: Time::ZERO,
            at_this_instant: 0,
            most_at_an_instant: limits::events_at_an_instant(scenario.containers()),
        }
    }

    /// Counts an event that is due `now`.
    pub fn count(&mut self, now: Time) -> Result<(), Exceeded> {
        if now > self.instant {
            self.instant = now;
            self.at_this_instant = 0;
        }
        self.events += 1;
        self.at_this_instant += 1;
        if self.events > self.limit {
            return Err(Exceeded::Events {
                limit: self.limit,
                at: now,
            });
        }
        if self.at_this_instant > self.most_at_an_instant {
            return Err(Exceeded::EventsAtAnInstant(now));
        }
        Ok(())
    }
}
