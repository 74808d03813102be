//! An expectation that was not met.

use crate::analysis::expect::{Mismatch, Unmet};
use crate::spec::{Moment, printable};

pub fn unmet(unmet: &Unmet) -> String {
    let Mismatch {
        subject,
        field,
        wanted,
        seen,
    } = &unmet.mismatch;
    let when = match unmet.moment {
        Moment::Within(span) => format!("not once by {}; in the end", span.max),
        Moment::During(_) => format!("at {}", unmet.at),
        Moment::End => "at the end".to_owned(),
    };
    let what = if field == "exists" && seen == "false" {
        "does not exist".to_owned()
    } else {
        format!("has {field} {seen}, not {wanted}")
    };
    printable(&format!(
        "{}: {when}, {subject} {what} (seed {})",
        unmet.origin, unmet.seed
    ))
    .into_owned()
}
