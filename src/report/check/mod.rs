//! `check` as text, JSON or SARIF.

mod machine;
mod replay;
mod text;
pub mod words;

use crate::analysis::check::Check;

pub struct Report<'a> {
    pub check: &'a Check,
    /// The inputs and flags that a `run` needs to load the same manifests.
    pub words: &'a [String],
    /// The input has more than one workload, so a `run` needs `--only`.
    pub picks_by_name: bool,
}

/// How `check`'s text is written.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TextStyle {
    /// With a command that reaches each end of each figure.
    pub replays: bool,
    /// With a terminal's colours.
    pub colour: bool,
}
