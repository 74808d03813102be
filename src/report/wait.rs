//! Why a wait timed out.

use std::fmt;

use crate::analysis::wait::Shown;
use crate::spec::ConditionType;

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Shown::Exists => f.write_str("there"),
            Shown::Condition(condition) => f.write_str(&condition.value()),
            Shown::Stale {
                status,
                observed,
                generation,
            } => write!(
                f,
                "stale ({status} for generation {observed} of {generation})"
            ),
            Shown::Only(kinds) => {
                let kinds: Vec<&str> = kinds.iter().map(ConditionType::as_str).collect();
                write!(f, "absent; it has: {}", kinds.join(", "))
            }
        }
    }
}
