//! Where records go.

use super::{Aside, Record, Tally};
use crate::kernel::Time;

/// How much a sink wants. What it does not want is never built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// As [`Detail::Rows`], but with a [`Tally`] in place of rows and processes.
    Totals,
    /// No usage, events, probe results, checks or status messages.
    Rows,
    /// Also what containers use.
    Counts,
    /// Also Killing events, and the probe results that reach a threshold.
    Decisions,
    /// Also the other probe results.
    Probes,
    Full,
    /// Also passing checks, so no pod sleeps.
    Checks,
}

pub trait Sink {
    /// Records come in the order of their times.
    fn record(&mut self, record: Record);

    /// Only at [`Detail::Totals`]. `spec` is the pod's manifest, as a row names it.
    fn add_to_totals(&mut self, _now: Time, _spec: usize, _tally: Tally) {}

    fn wants_asides(&self) -> bool {
        false
    }

    /// Only if it wants them. They come in turn with the records.
    fn aside(&mut self, _now: Time, _aside: Aside) {}

    fn detail(&self) -> Detail {
        Detail::Full
    }

    /// Ends the simulation early.
    fn has_enough(&self) -> bool {
        false
    }
}
