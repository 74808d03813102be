//! An expectation that was not met.

use crate::analysis::expect::{Mismatch, Unmet};
use crate::spec::{Moment, printable};

pub fn unmet(unmet: &Unmet) -> String {
    let when = match unmet.moment {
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
        } => format!("{subject} has {field} {seen}, not {wanted}"),
    };
    let line = format!("{}: {when}, {what} (seed {})", unmet.origin, unmet.seed);
    printable(&line).into_owned()
}
