//! The limits that a simulation can run into.

use std::fmt;

use crate::kernel::Time;
use crate::spec::limits;

/// A limit, and when it was reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exceeded {
    Events { limit: u64, at: Time },
    EventsAtAnInstant(Time),
    Pods(Time),
    LivePods(Time),
}

impl fmt::Display for Exceeded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Exceeded::Events { limit, at } => {
                write!(f, "the limit of {limit} events was reached at {at}")
            }
            Exceeded::EventsAtAnInstant(at) => write!(
                f,
                "the clock does not advance past {at} (the limit on events at one instant); \
                 give the loop some time, such as an `exit.after` above 0"
            ),
            Exceeded::Pods(at) => write!(
                f,
                "the limit of {} pods ever created was reached at {at}",
                limits::PODS_EVER
            ),
            Exceeded::LivePods(at) => write!(
                f,
                "over twice the limit of {} live pods exist at {at}, counting old and finished ones",
                limits::LIVE_PODS
            ),
        }
    }
}
