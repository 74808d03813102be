//! Where records go.

use super::Record;

/// How much a sink wants. What it does not want is never built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// No events, probe results, checks or status messages.
    Counts,
    /// Also probe results and Killing events.
    Probes,
    Full,
    /// Also passing checks, so no pod sleeps.
    Checks,
}

pub trait Sink {
    /// Records come in the order of their times.
    fn record(&mut self, record: Record);

    fn detail(&self) -> Detail {
        Detail::Full
    }

    /// Ends the simulation early.
    fn has_enough(&self) -> bool {
        false
    }
}
