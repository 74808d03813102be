//! Holds the worst case to what a team requires.

use super::extremes::Reached;
use super::{Figure, Figures, Unbounded};
use crate::kernel::Time;
use crate::spec::{ProbeKind, Requirements, Span, Word, words};

words!(
    /// Something that a container can be held to, named as its flag.
    #[non_exhaustive]
    Requirement { Startup = "startup", Stall = "stall", RestartWithin = "restart-within", StartupCpu = "startup-cpu" }
);

impl Requirement {
    /// The figures that must meet it.
    pub(super) fn figures(self) -> &'static [Figure] {
        match self {
            Requirement::Startup | Requirement::StartupCpu => {
                &[Figure::SlowestStart, Figure::SlowestRestart]
            }
            Requirement::Stall => &[Figure::LongestStall],
            Requirement::RestartWithin => &[Figure::HangToRestart],
        }
    }

    /// Requirements that have only this one. `None` waives it.
    pub(crate) fn alone(self, time: Option<Time>) -> Requirements {
        let mut required = Requirements::default();
        match self {
            Requirement::Startup => required.startup = time.or(Some(Time::ZERO)),
            Requirement::StartupCpu => required.startup_cpu = time.or(Some(Time::ZERO)),
            Requirement::Stall => required.stall = time.or(Some(Time::ZERO)),
            Requirement::RestartWithin => required.restart_within = time.or(Some(Time::NEVER)),
        }
        required
    }

    /// What is required, if anything is.
    pub(super) fn of(self, required: Requirements) -> Option<Time> {
        match self {
            Requirement::Startup => required.startup,
            // It has been made a part of `startup`.
            Requirement::StartupCpu => None,
            Requirement::Stall => required.stall,
            Requirement::RestartWithin => {
                required.restart_within.filter(|&time| time != Time::NEVER)
            }
        }
    }
}

/// Whether a figure meets it. One that could not be tried does not.
pub fn meets(figure: Figure, found: Result<Span, Unbounded>, required: Time) -> bool {
    let is_untried = matches!(
        found,
        Err(Unbounded::PodEnds | Unbounded::NeverRuns(ProbeKind::Startup))
    );
    // A requirement of 0 is one that has been waived.
    required == Time::ZERO && figure.is_tolerance()
        || !is_untried && is_met(figure, found.ok(), required)
}

/// A tolerance with no bounds survives anything, and a reaction with none never comes.
pub fn is_met(figure: Figure, span: Option<Span>, required: Time) -> bool {
    let worst = figure.worst_or_never(span);
    if figure.is_tolerance() {
        worst >= required
    } else {
        worst <= required
    }
}

/// A requirement that the worst case does not meet.
pub struct Shortfall {
    pub requirement: Requirement,
    pub required: Time,
    pub figure: Figure,
    pub worst: Result<Reached, Unbounded>,
    /// The baseline, if there is one, met it.
    pub is_new: bool,
}

pub fn shortfalls(figures: &Figures, requirements: Requirements) -> Vec<Shortfall> {
    let mut shortfalls = Vec::new();
    for &requirement in Requirement::ALL {
        let Some(required) = requirement.of(requirements) else {
            continue;
        };
        let unmet = requirement.figures().iter().copied().filter(|&figure| {
            !meets(
                figure,
                figures.get(figure).map(|bounds| bounds.span),
                required,
            )
        });
        if let Some(figure) =
            unmet.min_by_key(|&figure| figure.worst_or_never(figures.span(figure)))
        {
            shortfalls.push(Shortfall {
                requirement,
                required,
                figure,
                worst: figures.get(figure).map(|bounds| bounds.worst(figure)),
                is_new: true,
            });
        }
    }
    shortfalls
}
