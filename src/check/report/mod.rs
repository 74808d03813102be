//! `check` as text, Markdown, JSON or SARIF.

pub mod edits;
mod groups;
mod harms;
mod json;
mod markdown;
pub mod patch;
mod replay;
mod sarif;
mod sentences;
mod table;
mod text;
pub mod words;

use super::{Check, Checked, Trend};
use crate::spec::{Origin, plural};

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
    /// With every figure in a table, in place of sentences. `replays` implies it.
    pub table: bool,
    /// With a terminal's colours.
    pub colour: bool,
}

/// The order in which changes are told.
const WORST_FIRST: [Trend; 3] = [Trend::Worse, Trend::Changed, Trend::Better];

fn name(checked: &Checked) -> String {
    format!(
        "{} {}",
        checked.workload.id.qualified(),
        checked.container().name
    )
}

/// The file and the line, and the chart's template where Helm names one.
fn place(origin: &Origin) -> String {
    match origin.template() {
        Some(template) => format!("{origin}, from {template}"),
        None => origin.to_string(),
    }
}

impl Report<'_> {
    fn baseline(&self) -> String {
        match self.check.baseline_version {
            Some(old) if old != self.check.version => {
                format!(
                    "the baseline on {}, now on {}",
                    old.title(),
                    self.check.version.title()
                )
            }
            _ => "the baseline".to_owned(),
        }
    }

    fn totals(&self) -> String {
        let all = &self.check.containers;
        let count = |each: fn(&Checked) -> usize| all.iter().map(each).sum::<usize>() as u64;
        let mut parts = vec![
            plural(count(|_| 1), "container"),
            plural(count(|checked| checked.findings.len()), "finding"),
            plural(
                count(|checked| checked.shortfalls.len()),
                "unmet requirement",
            ),
        ];
        if let harms @ 1.. = self.check.comparison.harms.len() as u64 {
            parts.push(plural(harms, "harm"));
        }
        parts.join(", ")
    }
}
