//! An expectation that was not met.

use crate::analysis::expect::{Mismatch, Unmet};
use crate::kernel::Time;
use crate::spec::{Moment, printable};

/// The harm, where the scenario names it, and then what was seen.
pub fn unmet(unmet: &Unmet) -> Vec<String> {
    match unmet.harm.as_str() {
        "" => vec![mismatch(unmet)],
        harm => vec![
            printable(harm).into_owned(),
            format!("  {}", mismatch(unmet)),
        ],
    }
}

fn mismatch(unmet: &Unmet) -> String {
    let when = match unmet.moment {
        Moment::Within(span) if span.min > Time::ZERO => {
            format!("not once within {span}; in the end")
        }
        Moment::Within(span) => format!("not once by {}; in the end", span.max),
        Moment::During(_) => format!("at {}", unmet.at),
        Moment::End => "at the end".to_owned(),
    };
    let what = match &unmet.mismatch {
        Mismatch::Absent { subject } => format!("{subject} does not exist"),
        Mismatch::Differs {
            subject,
            field,
            wanted,
            seen,
            ..
        } => format!("{subject} has {field} {seen}, not {wanted}"),
    };
    let line = format!("{}: {when}, {what} (seed {})", unmet.origin, unmet.seed);
    printable(&line).into_owned()
}
