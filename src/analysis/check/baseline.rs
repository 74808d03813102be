//! What a change of the manifests made better or worse.

use std::collections::BTreeMap;

use super::requirements::shortfalls;
use super::{Check, Checked, Figure};
use crate::kernel::Time;
use crate::spec::{Span, Word, words};

words!(Trend { Better = "better", Worse = "worse", Changed = "changed" });

pub struct Shift {
    pub figure: Figure,
    pub old: Option<Span>,
    pub new: Option<Span>,
    pub trend: Trend,
}

/// By the worst case: a tolerance is better longer, and a reaction shorter.
fn trend(figure: Figure, old: Option<Span>, new: Option<Span>) -> Trend {
    let [old, new] = [old, new].map(|span| {
        span.map_or(Time::NEVER, |span| {
            if figure.is_tolerance() {
                span.min
            } else {
                span.max
            }
        })
    });
    match figure {
        Figure::DeleteToTerm | Figure::DeleteToKill => Trend::Changed,
        _ if old == new => Trend::Changed,
        _ if (new > old) == figure.is_tolerance() => Trend::Better,
        _ => Trend::Worse,
    }
}

impl Check<'_> {
    /// The baseline is held to today's requirements, so adding one fails only what met it before.
    pub fn compare_with(&mut self, baseline: &Check<'_>) {
        let key = |it: &Checked<'_>| (it.workload.id.clone(), it.container.name.clone());
        let mut old: BTreeMap<_, _> = baseline.containers.iter().map(|it| (key(it), it)).collect();
        for checked in &mut self.containers {
            let Some(old) = old.remove(&key(checked)) else {
                continue;
            };
            let spans = Figure::ALL.iter().map(|&figure| {
                (
                    figure,
                    old.figures.span(figure),
                    checked.figures.span(figure),
                )
            });
            checked.shifts = spans
                .filter(|it| it.1 != it.2)
                .map(|(figure, old, new)| Shift {
                    figure,
                    old,
                    new,
                    trend: trend(figure, old, new),
                })
                .collect();
            let were_unmet = shortfalls(&old.figures, checked.required);
            checked.shortfalls.iter_mut().for_each(|it| {
                it.is_new = !were_unmet
                    .iter()
                    .any(|old| old.requirement == it.requirement)
            });
            checked
                .findings
                .iter_mut()
                .for_each(|it| it.is_new = !old.findings.iter().any(|old| old.name == it.name));
        }
        self.removed = old
            .into_keys()
            .map(|(id, container)| format!("{} {container}", id.qualified()))
            .collect();
        self.has_baseline = true;
    }
}
