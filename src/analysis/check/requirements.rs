//! Holds the worst case to what a team requires, and searches for probes that meet it.

use std::ops::RangeInclusive;

use super::bench::Bench;
use super::{Experiment, Figure, Figures, Unbounded};
use crate::kernel::Time;
use crate::spec::{Container, Probe, Requirements, Word, limits, words};

words!(Requirement { Startup = "startup", Stall = "stall", RestartWithin = "restart-within" });

impl Requirement {
    fn figures(self) -> &'static [Figure] {
        match self {
            Requirement::Startup => &[Figure::SlowestStart, Figure::SlowestRestart],
            Requirement::Stall => &[Figure::LongestStall],
            Requirement::RestartWithin => &[Figure::HangToRestart],
        }
    }

    pub fn of(self, required: Requirements) -> Option<Time> {
        [
            required.startup,
            required.stall,
            required.restart_within.filter(|&time| time != Time::NEVER),
        ][self as usize]
    }

    /// Nothing bounds a tolerance that is `None`, and nothing brings about a restart that is.
    fn is_met(self, required: Time, worst: Option<Time>) -> bool {
        if self == Requirement::RestartWithin {
            worst.is_some_and(|worst| worst <= required)
        } else {
            worst.is_none_or(|worst| worst >= required)
        }
    }
}

pub struct Shortfall {
    pub requirement: Requirement,
    pub required: Time,
    pub figure: Figure,
    pub worst: Result<(Time, Experiment), Unbounded>,
    /// The baseline, if there is one, met it.
    pub is_new: bool,
}

pub enum Conflict {
    /// No timing makes this container restart when it hangs.
    CannotRestart(Unbounded),
    /// The quickest restart that was found, with the stall that had to be tolerated.
    TooTight { stall: Option<Time>, quickest: Time },
    /// It would take more failures in a row than `check` tries.
    TooLong(Requirement),
}

fn worst_of(figure: Figure, bounds: &super::Bounds) -> (Time, Experiment) {
    let end = usize::from(!figure.is_tolerance());
    (
        [bounds.span.min, bounds.span.max][end],
        bounds.witnesses[end].clone(),
    )
}

pub fn shortfalls(figures: &Figures, required: Requirements) -> Vec<Shortfall> {
    let each = Requirement::ALL.iter().filter_map(|&requirement| {
        let worst = requirement.figures().iter().map(|&figure| {
            (
                figure,
                figures.get(figure).map(|bounds| worst_of(figure, bounds)),
            )
        });
        let (figure, worst) =
            worst.min_by_key(|(_, worst)| worst.as_ref().map_or(Time::NEVER, |worst| worst.0))?;
        let required = requirement.of(required).filter(|&required| {
            !requirement.is_met(required, worst.as_ref().ok().map(|worst| worst.0))
        })?;
        Some(Shortfall {
            requirement,
            required,
            figure,
            worst,
            is_new: true,
        })
    });
    each.collect()
}

/// The least number in the range for which `holds` does, given that it then does for all greater ones.
fn least(range: RangeInclusive<u32>, mut holds: impl FnMut(u32) -> bool) -> Option<u32> {
    let (mut low, mut high, mut stride) = (*range.start(), *range.start(), 1);
    while !holds(high) {
        if high >= *range.end() {
            return None;
        }
        (low, high, stride) = (
            high + 1,
            high.saturating_add(stride).min(*range.end()),
            stride.saturating_mul(2),
        );
    }
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) {
            high = middle
        } else {
            low = middle + 1
        }
    }
    Some(high)
}

/// The greatest, given that it then holds for all lesser ones.
fn greatest(range: RangeInclusive<u32>, mut holds: impl FnMut(u32) -> bool) -> Option<u32> {
    least(0..=range.end() - range.start(), |below| {
        holds(range.end() - below)
    })
    .map(|below| range.end() - below)
}

/// The liveness probe comes first, since it also decides how slow a start may be.
pub fn fix(
    bench: &mut Bench<'_>,
    required: Requirements,
) -> Result<(Container, Figures), Conflict> {
    if !bench.meets(Requirement::Stall, required)
        || !bench.meets(Requirement::RestartWithin, required)
    {
        bench.fit_liveness(required)?;
    }
    if !bench.meets(Requirement::Startup, required) {
        bench.fit_startup(required)?;
    }
    let figures = Figures::measure(bench);
    match shortfalls(&figures, required).first() {
        Some(shortfall) => Err(Conflict::TooLong(shortfall.requirement)),
        None => Ok((bench.container.clone(), figures)),
    }
}

impl Bench<'_> {
    fn meets(&mut self, requirement: Requirement, required: Requirements) -> bool {
        requirement.of(required).is_none_or(|required| {
            requirement.figures().iter().all(|&figure| {
                requirement.is_met(
                    required,
                    self.measure(figure)
                        .ok()
                        .map(|bounds| worst_of(figure, &bounds).0),
                )
            })
        })
    }

    /// Leaves the container with the liveness probe that was tried.
    fn meets_with(
        &mut self,
        liveness: Probe,
        requirement: Requirement,
        required: Requirements,
    ) -> bool {
        self.try_out(Container {
            liveness_probe: Some(liveness),
            ..self.container.clone()
        });
        self.meets(requirement, required)
    }

    /// Changes as little as it can: the threshold, but to below 3 only as a last resort; the grace; the period.
    fn fit_liveness(&mut self, required: Requirements) -> Result<(), Conflict> {
        if let (Some(_), Err(why)) = (
            Requirement::RestartWithin.of(required),
            self.measure(Figure::HangToRestart),
        ) {
            return Err(Conflict::CannotRestart(why));
        }
        let old = self
            .container
            .liveness_probe
            .clone()
            .ok_or(Conflict::TooLong(Requirement::Stall))?;
        let old_grace = old
            .termination_grace_period_seconds
            .unwrap_or(self.workload.pod.termination_grace_period_seconds);
        let shorter = [5, 2, 1]
            .map(Time::secs)
            .into_iter()
            .filter(|&period| period < old.period_seconds);
        for period_seconds in std::iter::once(old.period_seconds).chain(shorter) {
            let probe = |failure_threshold: u32, grace: Option<u32>| Probe {
                failure_threshold,
                period_seconds,
                termination_grace_period_seconds: grace
                    .map(|grace| Time::secs(grace.into()))
                    .or(old.termination_grace_period_seconds),
                ..old.clone()
            };
            let lowest = least(1..=limits::CHECKED_FAILURES, |threshold| {
                self.meets_with(probe(threshold, None), Requirement::Stall, required)
            });
            let lowest = lowest.ok_or(Conflict::TooLong(Requirement::Stall))?;
            let (kept, usual) = (
                old.failure_threshold.max(lowest),
                old.failure_threshold.min(3).max(lowest),
            );
            let mut is_quick = |threshold, grace| {
                self.meets_with(
                    probe(threshold, grace),
                    Requirement::RestartWithin,
                    required,
                )
            };
            let found = greatest(usual..=kept, |threshold| is_quick(threshold, None))
                .map(|threshold| (threshold, None))
                .or_else(|| {
                    let graces = 1..=(old_grace.whole_secs() as u32).max(1);
                    (lowest..=usual).rev().find_map(|threshold| {
                        Some((
                            threshold,
                            Some(greatest(graces.clone(), |grace| {
                                is_quick(threshold, Some(grace))
                            })?),
                        ))
                    })
                });
            if found.is_some_and(|(threshold, grace)| is_quick(threshold, grace)) {
                return Ok(());
            }
        }
        let quickest = self
            .measure(Figure::HangToRestart)
            .map_err(Conflict::CannotRestart)?
            .span
            .max;
        Err(Conflict::TooTight {
            stall: required.stall,
            quickest,
        })
    }

    /// A new startup probe asks what the liveness probe does.
    fn fit_startup(&mut self, required: Requirements) -> Result<(), Conflict> {
        let period_seconds = Time::secs(if required.startup > Some(Time::secs(600)) {
            10
        } else {
            5
        });
        let like_liveness = self.container.liveness_probe.clone().map(|probe| Probe {
            initial_delay_seconds: Time::ZERO,
            period_seconds,
            termination_grace_period_seconds: None,
            ..probe
        });
        let old = self
            .container
            .startup_probe
            .clone()
            .or(like_liveness)
            .ok_or(Conflict::TooLong(Requirement::Startup))?;
        let mut is_enough = |failure_threshold| {
            self.try_out(Container {
                startup_probe: Some(Probe {
                    failure_threshold,
                    ..old.clone()
                }),
                ..self.container.clone()
            });
            self.meets(Requirement::Startup, required)
        };
        least(1..=limits::CHECKED_FAILURES, &mut is_enough)
            .filter(|&threshold| is_enough(threshold))
            .map(drop)
            .ok_or(Conflict::TooLong(Requirement::Startup))
    }
}
