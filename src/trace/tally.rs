//! What totals need of a pod's records, which costs far less to make than those do.

use super::{Cause, Fraction, Row, Text};

/// What a simulation hands over at [`super::Detail::Totals`] in place of a pod's record.
pub enum Tally {
    /// In place of a row.
    Row { before: Standing, after: Standing },
    /// In place of an exit, while the API server has the pod.
    Exit { oom: bool, cause: Option<Cause> },
    /// STATUS and READY of a pod that is there at the end.
    LastCells { status: Text, ready: Fraction },
}

/// How a pod stands in one row. The default is for the time before its first.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// The restarts of all containers. The RESTARTS cell forgets those of init containers.
    pub restarts: u32,
    pub is_ready: bool,
    /// It is neither finished nor being deleted.
    pub is_active: bool,
    pub has_finished: bool,
}

impl Standing {
    pub fn of(row: &Row) -> Standing {
        let counts = row.containers.iter().map(|(_, each)| each.restart_count);
        Standing {
            // A row that was read from text has no containers.
            restarts: counts
                .reduce(u32::saturating_add)
                .unwrap_or(row.restarts.count),
            is_ready: row.is_ready(),
            is_active: !(row.gone || row.is_deleting() || row.phase.is_terminal()),
            has_finished: row.phase.is_terminal(),
        }
    }

    /// Whether it should be Ready, and is not.
    pub fn is_unready(self) -> bool {
        self.is_active && !self.is_ready
    }
}
