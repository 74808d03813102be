//! What a change has harmed, and what of it podsim cannot judge, in words for every format.

use super::{Report, place};
use crate::check::{Difference, Harm};
use crate::spec::{in_prose, plural};

const MOST_CAUSES: usize = 4;

/// The object, and its container where the harm is of one.
pub fn subject(harm: &Harm) -> String {
    match &harm.container {
        Some(container) => format!("{} {container}", harm.object.qualified()),
        None => harm.object.qualified(),
    }
}

/// The edits that bear on it, as a sentence with code between backticks.
pub fn cause(harm: &Harm) -> Option<String> {
    let mut clauses: Vec<String> = harm
        .causes
        .iter()
        .take(MOST_CAUSES)
        .map(ToString::to_string)
        .collect();
    if let more @ 1.. = harm.causes.len().saturating_sub(MOST_CAUSES) {
        clauses.push(format!("{more} more"));
    }
    (!clauses.is_empty()).then(|| format!("The edit: {}.", in_prose(&clauses, "and")))
}

/// The harm and its cause.
pub fn paragraph(harm: &Harm) -> String {
    let sentences = std::iter::once(harm.text.clone()).chain(cause(harm));
    sentences.collect::<Vec<_>>().join(" ")
}

/// An edit that podsim cannot judge, and why it may matter.
pub fn unjudged(edit: &Difference) -> String {
    let owner = edit
        .container
        .as_ref()
        .map(|_| format!("In {}, ", edit.object.qualified()));
    let at = edit
        .origin
        .as_ref()
        .map(|origin| format!(" ({})", place(origin)));
    format!(
        "{}{edit}{}. {}",
        owner.unwrap_or_default(),
        at.unwrap_or_default(),
        edit.doubt.as_deref().unwrap_or_default()
    )
}

impl Report<'_> {
    /// What is new since the baseline, counted. It is empty where nothing is.
    pub(super) fn news(&self) -> Vec<String> {
        let (all, comparison) = (&self.check.containers, &self.check.comparison);
        let unmet = all
            .iter()
            .flat_map(|it| &it.shortfalls)
            .filter(|it| it.is_new);
        let findings = all
            .iter()
            .flat_map(|it| &it.findings)
            .filter(|it| it.is_new);
        let counts = [
            (comparison.harms.len(), "harm", ""),
            (unmet.count(), "requirement", " newly unmet"),
            (findings.count(), "new finding", ""),
            (
                comparison.unjudged.len(),
                "edit",
                " that podsim cannot judge",
            ),
        ];
        let each = counts.into_iter().filter(|(count, ..)| *count > 0);
        each.map(|(count, noun, rest)| plural(count as u64, noun) + rest)
            .collect()
    }
}
