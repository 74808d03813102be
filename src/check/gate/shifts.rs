//! Which figures of the probes a change has made better or worse, and the harm in that.

use std::collections::BTreeMap;

use super::differences::{Difference, Topic};
use super::pairs::{Pair, Pairs};
use super::{Comparison, Harm, HarmName, Replay};
use crate::check::disturbance::STARTUP;
use crate::check::ports::with_stand_ins;
use crate::check::requirements::shortfalls;
use crate::check::{self, Check, Checked, Experiment, Figure, Figures, Requirement};
use crate::kernel::Time;
use crate::spec::{Effect, FindingName, ObjectId, ProbeKind, Span, Word, words};

/// Another container of the pod moves a figure by a sync or two.
const DUE_TO_NEIGHBOURS: Time = Time::ms(2500);
/// The highest threshold that counts as the cure of `liveness-single-failure`, and no more.
const USUAL_THRESHOLD: u32 = 5;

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
fn trend(figure: Figure, old: &Figures, new: &Figures) -> Trend {
    let [old, new] = [old, new].map(|it| figure.worst_or_never(it.span(figure)));
    // Neither a longer deletion nor a shorter one is plainly better.
    if old == new || matches!(figure, Figure::DeleteToTerm | Figure::DeleteToKill) {
        Trend::Changed
    } else if (new > old) == figure.is_tolerance() {
        Trend::Better
    } else {
        Trend::Worse
    }
}

/// The slowest start that survives, by workload and by the container's place.
pub type Starts<'a> = BTreeMap<(&'a ObjectId, usize), Time>;

impl Check {
    pub(super) fn slowest_starts(&self) -> Starts<'_> {
        let each = self.containers.iter().filter_map(|it| {
            Some((
                (&it.workload.id, it.index),
                it.figures.span(Figure::SlowestStart)?.min,
            ))
        });
        each.collect()
    }

    /// Returns the new probes whose price podsim cannot judge.
    pub(super) fn compare_figures(
        &mut self,
        baseline: &Check,
        pairs: &Pairs<'_, '_>,
        comparison: &mut Comparison,
    ) -> Vec<Difference> {
        let each = baseline.containers.iter();
        let mut left: BTreeMap<_, _> = each.map(|it| ((&it.workload.id, it.index), it)).collect();
        let mut doubts = Vec::new();
        for checked in &mut self.containers {
            let found = pairs.of_new(&checked.workload.id).and_then(|pair| {
                let &(was, _) = pair
                    .containers
                    .iter()
                    .find(|(_, is)| *is == checked.index)?;
                Some((pair, left.remove(&(&pair.old.workload.id, was))?))
            });
            let Some((pair, old)) = found else {
                checked.is_added = true;
                continue;
            };
            let change = Change::new(pair, old, checked);
            let (shifts, were_unmet) = (change.shifts(), change.were_unmet.clone());
            comparison.harms.extend(change.harms(&shifts));
            doubts.extend(change.doubt());
            checked.shifts = shifts;
            for shortfall in &mut checked.shortfalls {
                shortfall.is_new = !were_unmet.contains(&shortfall.requirement);
            }
            for finding in &mut checked.findings {
                finding.is_new = !old.has(finding.name);
            }
        }
        let name = |it: &Checked| format!("{} {}", it.workload.id.qualified(), it.container().name);
        comparison.removed.extend(left.into_values().map(name));
        doubts
    }
}

impl Checked {
    fn has(&self, finding: FindingName) -> bool {
        self.findings.iter().any(|it| it.name == finding)
    }
}

/// One container as it was and as it is.
struct Change<'c> {
    pair: &'c Pair<'c, 'c>,
    old: &'c Checked,
    new: &'c Checked,
    /// The baseline is held to today's requirements, so adding one fails only what met it before.
    were_unmet: Vec<Requirement>,
}

impl<'c> Change<'c> {
    fn new(pair: &'c Pair<'c, 'c>, old: &'c Checked, new: &'c Checked) -> Self {
        let unmet = shortfalls(&old.figures, new.asked.under_limits_of(old.container()));
        Change {
            pair,
            old,
            new,
            were_unmet: unmet.iter().map(|it| it.requirement).collect(),
        }
    }

    fn shifts(&self) -> Vec<Shift> {
        let (old, new) = (&self.old.figures, &self.new.figures);
        let differing = Figure::ALL
            .iter()
            .filter(|&&it| old.span(it) != new.span(it));
        let each = differing.map(|&figure| Shift {
            figure,
            old: old.span(figure),
            new: new.span(figure),
            trend: match trend(figure, old, new) {
                Trend::Worse if self.is_a_price(figure, old, new) => Trend::Changed,
                trend => trend,
            },
        });
        each.collect()
    }

    fn has_gained(&self, kind: ProbeKind) -> bool {
        self.old.container().probe(kind).is_none() && self.new.container().probe(kind).is_some()
    }

    fn has_cured(&self, finding: FindingName) -> bool {
        self.old.has(finding) && !self.new.has(finding)
    }

    fn now_meets(&self, requirement: Requirement) -> bool {
        self.were_unmet.contains(&requirement)
            && self
                .new
                .shortfalls
                .iter()
                .all(|it| it.requirement != requirement)
    }

    /// Whether a figure that is worse is only what an improvement costs, or what the pod's other
    /// containers add.
    fn is_a_price(&self, figure: Figure, old: &Figures, new: &Figures) -> bool {
        let worst = |figures: &Figures, figure: Figure| figure.worst_or_never(figures.span(figure));
        let (was, is) = (worst(old, figure), worst(new, figure));
        if is == Time::NEVER || was == Time::NEVER {
            // With no probe anything is tolerated, which is no guarantee to keep.
            return is != Time::NEVER;
        }
        let is_untouched = self
            .causes(
                &ProbeKind::ALL
                    .iter()
                    .map(|&it| Topic::Probe(it))
                    .collect::<Vec<_>>(),
            )
            .is_empty();
        if is_untouched && was.max(is) - was.min(is) <= DUE_TO_NEIGHBOURS {
            return true;
        }
        let liveness = self.new.container().liveness_probe.as_ref();
        let is_less_hasty = self.now_meets(Requirement::Stall)
            || self.has_cured(FindingName::LivenessSingleFailure)
                && liveness.is_some_and(|it| it.failure_threshold <= USUAL_THRESHOLD);
        let must_be_quicker = self.now_meets(Requirement::RestartWithin);
        match figure {
            Figure::SlowestStart => {
                must_be_quicker || is_untouched && is >= worst(old, Figure::SlowestRestart)
            }
            Figure::SlowestRestart | Figure::LongestStall => must_be_quicker,
            Figure::LongestStallReady => {
                must_be_quicker
                    || self.has_gained(ProbeKind::Readiness)
                    || self.has_gained(ProbeKind::Liveness)
                    || self.has_cured(FindingName::LivenessBeforeReadiness)
            }
            Figure::HangToKill => is_less_hasty,
            // With the same probes, only a longer time to stop in keeps it Ready for longer.
            Figure::HangToUnready => is_less_hasty || is_untouched,
            // What is left is a longer time to stop in.
            Figure::HangToRestart => {
                is_less_hasty
                    || trend(Figure::HangToKill, old, new) != Trend::Worse
                    || self.is_a_price(Figure::HangToKill, old, new)
            }
            Figure::UpToReady => {
                is_untouched
                    || self.has_gained(ProbeKind::Startup)
                    || self.has_gained(ProbeKind::Readiness)
                    || trend(Figure::SlowestStart, old, new) == Trend::Better
                        && new.span(Figure::SlowestStart).is_some()
            }
            Figure::DeleteToTerm | Figure::DeleteToKill => true,
        }
    }

    fn causes(&self, topics: &[Topic]) -> Vec<Difference> {
        let name = &self.new.container().name;
        self.pair.causes(|it| {
            topics.contains(&it.topic) && it.container.as_ref().is_none_or(|own| own == name)
        })
    }

    /// A liveness probe that is new, or that now waits for an answer, may kill what ran well before.
    fn doubt(&self) -> Option<Difference> {
        let is_bounded = |figures: &Figures| figures.span(Figure::SlowestRestart).is_some();
        let start = self
            .new
            .figures
            .span(Figure::SlowestRestart)
            .filter(|_| !is_bounded(&self.old.figures))?;
        let probes = [ProbeKind::Liveness, ProbeKind::Startup].map(Topic::Probe);
        Some(Difference {
            doubt: Some(format!(
                "A start of more than {} may now be killed.",
                start.min
            )),
            ..self.causes(&probes).into_iter().next()?
        })
    }

    /// One for each group of figures, which is told by the first of them that is worse.
    fn harms(&self, shifts: &[Shift]) -> Vec<Harm> {
        let is_worse = |figure: &&Figure| {
            shifts
                .iter()
                .any(|it| it.figure == **figure && it.trend == Trend::Worse)
        };
        let figures = [&self.old.figures, &self.new.figures];
        let worse = GROUPS
            .iter()
            .filter_map(|group| group.iter().find(is_worse));
        let mut harms: Vec<Harm> = worse
            .map(|&figure| self.harm(figure, figures, Effect::Hang))
            .collect();
        harms.extend(self.of_closed_ports());
        harms
    }

    /// A TCP probe has no figures for a hang. What it guarantees is to notice a port that has closed.
    fn of_closed_ports(&self) -> Vec<Harm> {
        let is_lone_tcp = |kind: ProbeKind| {
            let [old, new] = [self.old, self.new].map(|it| it.container().probe(kind));
            old != new
                && old.is_some_and(|it| it.handler.is_tcp())
                && new.is_none_or(|it| it.handler.is_tcp())
        };
        let of_probes = [
            (ProbeKind::Liveness, Figure::LongestStall),
            (ProbeKind::Liveness, Figure::HangToKill),
            (ProbeKind::Readiness, Figure::HangToUnready),
        ];
        let asked: Vec<Figure> = of_probes
            .iter()
            .filter(|(kind, _)| is_lone_tcp(*kind))
            .map(|it| it.1)
            .collect();
        if asked.is_empty() {
            return Vec::new();
        }
        let [old, new] =
            [(self.old, self.pair.old), (self.new, self.pair.new)].map(|(it, member)| {
                check::figures(
                    member.side.settings(),
                    &with_stand_ins(&it.workload),
                    it.index,
                )
            });
        let worse = asked.into_iter().filter(|&it| {
            trend(it, &old, &new) == Trend::Worse && !self.is_a_price(it, &old, &new)
        });
        worse
            .map(|figure| self.harm(figure, [&old, &new], Effect::Refuse))
            .collect()
    }

    fn harm(&self, figure: Figure, both: [&Figures; 2], effect: Effect) -> Harm {
        let [startup, liveness, readiness] = [
            ProbeKind::Startup,
            ProbeKind::Liveness,
            ProbeKind::Readiness,
        ]
        .map(Topic::Probe);
        let (name, topics): (_, &[Topic]) = match figure {
            Figure::SlowestStart | Figure::SlowestRestart => {
                (HarmName::Start, &[startup, liveness])
            }
            Figure::LongestStall => (HarmName::Stall, &[liveness]),
            Figure::LongestStallReady => (HarmName::Stall, &[readiness, liveness]),
            Figure::HangToUnready => (HarmName::Hang, &[readiness, liveness]),
            Figure::UpToReady => (HarmName::Readiness, &[readiness, startup]),
            _ => (HarmName::Hang, &[liveness]),
        };
        let mut causes = self.causes(topics);
        if causes.is_empty() {
            causes = self
                .pair
                .causes(|it| [Topic::Ports, Topic::Start, Topic::Stop].contains(&it.topic));
        }
        let [was, is] = both.map(|it| it.span(figure).map(|span| *figure.worst(&span)));
        let container = self.new.container();
        Harm {
            container: Some(container.name.clone()),
            causes,
            origin: container.origin.clone(),
            replay: self
                .witness(figure, both, effect)
                .map(|it| Replay::Of(self.new.workload.clone(), Box::new(it))),
            ..self.pair.harm(
                name,
                sentence(figure, was.unwrap_or_default(), is, effect),
                &[],
            )
        }
    }

    /// The run of the worst case. Where that has no bound now, it is the baseline's.
    fn witness(
        &self,
        figure: Figure,
        [old, new]: [&Figures; 2],
        effect: Effect,
    ) -> Option<Experiment> {
        let mut experiment = new
            .get(figure)
            .or(old.get(figure))
            .ok()?
            .worst(figure)
            .experiment;
        if new.get(figure).is_err() {
            let mut own = experiment.app(self.old.index).cloned().unwrap_or_default();
            if figure == Figure::UpToReady {
                own.base.startup = Some(Span::exactly(STARTUP));
            }
            experiment.apps = vec![(self.new.index, own)];
            experiment.replicas = self.new.workload.has_replicas().then_some(1);
        }
        if effect == Effect::Refuse {
            let faults = experiment
                .app_mut(self.new.index)
                .base
                .faults
                .iter_mut()
                .flatten();
            faults.for_each(|fault| fault.effect = effect);
        }
        Some(experiment)
    }
}

const GROUPS: [&[Figure]; 5] = [
    &[Figure::SlowestStart, Figure::SlowestRestart],
    &[Figure::LongestStall, Figure::LongestStallReady],
    &[Figure::HangToUnready],
    &[Figure::HangToKill, Figure::HangToRestart],
    &[Figure::UpToReady],
];

/// `is` is `None` where nothing bounds the figure any more.
fn sentence(figure: Figure, was: Time, is: Option<Time>, effect: Effect) -> String {
    let (stall, hang) = match effect {
        Effect::Refuse => ("A port that is closed for", "After its port has closed"),
        _ => ("A stall of", "After a hang"),
    };
    match (figure, is) {
        (Figure::SlowestStart, Some(is)) => {
            format!("A start of more than {is} may now be killed, where {was} always survived.")
        }
        (Figure::SlowestRestart, Some(is)) => format!(
            "A restart that takes more than {is} may now be killed, where {was} always survived."
        ),
        (Figure::LongestStall, Some(is)) => {
            format!("{stall} more than {is} may now get it restarted, where {was} never did.")
        }
        (Figure::LongestStallReady, Some(is)) => format!(
            "{stall} more than {is} may now take it out of its Service, where {was} never did."
        ),
        (Figure::HangToUnready, Some(is)) => {
            format!("{hang} it now stays Ready for up to {is}, and not {was}.")
        }
        (Figure::HangToUnready, None) => {
            format!("{hang} it now stays Ready for good, and not for at most {was}.")
        }
        (Figure::UpToReady, Some(is)) => {
            format!("Once it is up it now takes up to {is} to be Ready, and not {was}.")
        }
        (Figure::UpToReady, None) => {
            "Whether it is Ready no longer says whether its app is up.".to_owned()
        }
        (Figure::HangToKill, Some(is)) => {
            format!("{hang} it is now killed within {is}, and not {was}.")
        }
        (_, Some(is)) => format!("{hang} it is now restarted within {is}, and not {was}."),
        (_, None) => format!("{hang} it is now never restarted."),
    }
}
