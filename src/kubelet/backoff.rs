//! One entry of a back-off table (client-go `flowcontrol.Backoff`).

use super::Lags;
use crate::kernel::Time;
use crate::spec::Span;

pub const IMAGE_BACK_OFF: Span = Span {
    min: Time::secs(10),
    max: Time::secs(300),
};
const EXPIRY: Time = Time::secs(600);

#[derive(Clone, Copy)]
pub struct BackOff {
    pub delay: Time,
    pub last_update: Time,
}

impl BackOff {
    /// `Next`: the first delay, or twice the last up to the cap.
    pub fn advance(entry: Option<BackOff>, delays: Span, now: Time) -> BackOff {
        BackOff {
            delay: entry.map_or(delays.min, |entry| (entry.delay * 2).min(delays.max)),
            last_update: now,
        }
    }

    /// When housekeeping deletes the entry (`HandlePodCleanups`). Time spent waiting counts too.
    pub fn collected_at(self, lags: &Lags) -> Time {
        lags.housekeeping(self.last_update + EXPIRY)
    }

    /// Whether it still bears on a start at `now`, of a container that last exited at `finished`.
    pub fn holds(self, finished: Time, now: Time, lags: &Lags) -> bool {
        finished - self.last_update <= EXPIRY && now < self.collected_at(lags)
    }
}
