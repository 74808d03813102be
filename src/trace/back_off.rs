//! When a back-off ends. The kubelet goes by this, and the views work it out from a trace.

use crate::kernel::Time;

/// How long an entry lasts after it was last written.
const EXPIRY: Time = Time::secs(600);

/// One entry of a back-off table (client-go `flowcontrol.Backoff`).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BackOff {
    pub delay: Time,
    pub last_update: Time,
}

impl BackOff {
    /// When the delay has been served, if it counts from `since`.
    pub fn served_at(self, since: Time) -> Time {
        since + self.delay
    }

    /// When the entry is reset, which cuts short a delay that is still being served.
    pub fn expires_at(self) -> Time {
        self.last_update + EXPIRY
    }
}
