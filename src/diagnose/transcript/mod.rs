//! The text of `kubectl get pods`, watched or run again and again, as a trace.
//!
//! `line.rs` reads one line, and `reader.rs` keeps what the lines say. `listings.rs` tells watches
//! from snapshots and a pod from its namesakes. `times.rs` turns ages and clocks into bounds, which
//! `network.rs` solves. `records.rs` plays the result.

mod line;
mod listings;
mod namesakes;
mod network;
mod reader;
mod records;
mod sequels;
mod times;

use std::sync::Arc;

pub use line::without_clock;
pub use reader::TranscriptReader;

use self::sequels::Sequel;
use self::times::Placed;
use crate::kernel::Time;
use crate::trace::{Event, Fraction, Observed, PodRef, Text};

/// One row, kept small, since there may be millions.
#[derive(Clone, Copy)]
struct Listed {
    /// Counted through all the inputs.
    line: u32,
    /// Into the pods and the statuses.
    pod: u32,
    status: u32,
    /// The stretch of rows that it is in, between two headings, commands or clocks.
    block: u32,
    ready: Fraction,
    restarts: u32,
    /// In seconds.
    age: Option<u32>,
    ago: Option<u32>,
    clock: Option<Time>,
    /// `--output-watch-events` says so.
    is_deleted: bool,
}

impl Listed {
    fn cells(&self) -> (Fraction, u32, u32) {
        (self.ready, self.status, self.restarts)
    }
}

/// A pod that some row names.
#[derive(Clone)]
struct Named {
    id: Arc<PodRef>,
    node: Option<Arc<str>>,
}

/// An event, with its age when the row before it was printed.
struct Aged {
    after_row: usize,
    age: Time,
    event: Event,
}

/// Rows that have been placed in time.
pub struct Transcript {
    pub observed: Observed,
    pods: Vec<Named>,
    statuses: Vec<Text>,
    rows: Vec<Listed>,
    /// One of each for each row.
    placed: Vec<Placed>,
    sequels: Vec<Sequel>,
    /// In the order of their times.
    events: Vec<(Time, Event)>,
}
