//! A running total of a Service's attempts. Pods that keep up read their share from it, so a new
//! rate need not visit them.

use crate::kernel::Time;

/// Attempts, or attempts a second.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Attempts {
    /// Those of each endpoint.
    pub each: f64,
    pub all: f64,
}

impl Attempts {
    /// Those of an endpoint that has this extra share.
    pub fn with_extra(self, extra: f64) -> f64 {
        self.each + extra * self.all
    }
}

#[derive(Clone, Copy, Default)]
pub struct Meter {
    since: Time,
    total: Attempts,
    pub rate: Attempts,
}

impl Meter {
    pub fn total(&self, now: Time) -> Attempts {
        let elapsed = (now - self.since).as_secs_f64();
        Attempts {
            each: self.total.each + self.rate.each * elapsed,
            all: self.total.all + self.rate.all * elapsed,
        }
    }

    /// Returns whether the rate is a new one.
    pub fn set(&mut self, now: Time, rate: Attempts) -> bool {
        let is_new = rate != self.rate;
        if is_new {
            *self = Meter {
                since: now,
                total: self.total(now),
                rate,
            };
        }
        is_new
    }
}
