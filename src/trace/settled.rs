//! Looking at the cluster's state between one instant's records and the next's.

use super::{ClusterState, Record};
use crate::kernel::Time;
use crate::spec::Span;

/// The state, with the time from which it has held. One that does not outlast its instant is never
/// looked at, since no `kubectl` could have seen it.
#[derive(Default)]
pub struct Settled {
    pub state: ClusterState,
    pub since: Time,
}

impl Settled {
    /// The span through which the state has held, if this record comes later and so ends it.
    pub fn ended_by(&self, record: &Record) -> Option<Span> {
        (record.t > self.since).then(|| self.until(record.t - Time::MILLISECOND))
    }

    /// The span through which the state holds if nothing more comes by `last`.
    pub fn until(&self, last: Time) -> Span {
        Span {
            min: self.since,
            max: last,
        }
    }

    pub fn apply(&mut self, record: Record) {
        self.since = record.t;
        self.state.apply(record);
    }
}
