//! What a change of the manifests made better or worse.

use std::collections::BTreeMap;

use super::requirements::shortfalls;
use super::{Check, Checked, Figure};
use crate::spec::{Span, Word, words};

words!(
    /// Which way a figure's worst case has gone since the baseline.
    #[non_exhaustive]
    Trend { Better = "better", Worse = "worse", Changed = "changed" }
);

/// A figure that differs from the baseline's. One with no bounds is `None`.
pub struct Shift {
    pub figure: Figure,
    pub old: Option<Span>,
    pub new: Option<Span>,
    pub trend: Trend,
}

/// By the worst case: a tolerance is better longer, and a reaction shorter.
fn trend(figure: Figure, old: Option<Span>, new: Option<Span>) -> Trend {
    let old = figure.worst_or_never(old);
    let new = figure.worst_or_never(new);
    // Neither a longer deletion nor a shorter one is plainly better.
    if old == new || matches!(figure, Figure::DeleteToTerm | Figure::DeleteToKill) {
        Trend::Changed
    } else if (new > old) == figure.is_tolerance() {
        Trend::Better
    } else {
        Trend::Worse
    }
}

impl Check {
    pub fn compare_with(&mut self, baseline: &Check) {
        let key = |each: &Checked| (each.workload.id.clone(), each.container().name.clone());
        let mut old: BTreeMap<_, _> = baseline
            .containers
            .iter()
            .map(|each| (key(each), each))
            .collect();
        for checked in &mut self.containers {
            match old.remove(&key(checked)) {
                Some(old) => checked.compare_with(old),
                None => checked.is_added = true,
            }
        }
        self.removed = old
            .into_keys()
            .map(|(id, container)| format!("{} {container}", id.qualified()))
            .collect();
        self.baseline_version = Some(baseline.version);
    }
}

impl Checked {
    /// The baseline is held to today's requirements, so adding one fails only what met it before.
    fn compare_with(&mut self, baseline: &Checked) {
        for &figure in Figure::ALL {
            let old = baseline.figures.span(figure);
            let new = self.figures.span(figure);
            if old != new {
                self.shifts.push(Shift {
                    figure,
                    old,
                    new,
                    trend: trend(figure, old, new),
                });
            }
        }
        let were_unmet = shortfalls(
            &baseline.figures,
            self.asked.under_limits_of(baseline.container()),
        );
        for shortfall in &mut self.shortfalls {
            shortfall.is_new = !were_unmet
                .iter()
                .any(|old| old.requirement == shortfall.requirement);
        }
        for finding in &mut self.findings {
            finding.is_new = !baseline.findings.iter().any(|old| old.name == finding.name);
        }
    }
}
