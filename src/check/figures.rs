//! The figures that `check` gives for a container.

use super::Experiment;
use super::extremes::Reached;
use super::measure::measure;
use super::reactions::hang;
use super::slow_start::escapes_startup_probe;
use super::tester::Tester;
use crate::kernel::Time;
use crate::spec::{ProbeKind, Range, Span, Word, words};

words!(
    /// Something that `check` measures. `docs/check.md` defines each.
    #[non_exhaustive]
    Figure {
        SlowestStart = "slowestStart",
        SlowestRestart = "slowestRestart",
        LongestStall = "longestStall",
        LongestStallReady = "longestStallReady",
        HangToUnready = "hangToUnready",
        HangToKill = "hangToKill",
        HangToRestart = "hangToRestart",
        UpToReady = "upToReady",
        DeleteToTerm = "deleteToTerm",
        DeleteToKill = "deleteToKill",
    }
);

impl Figure {
    /// Whether it says what the container survives. The others say how soon the kubelet reacts.
    pub fn is_tolerance(self) -> bool {
        self <= Figure::LongestStallReady
    }

    /// The end that is the worst case: the least of a tolerance, and the most of a reaction.
    pub(crate) fn worst<T>(self, range: &Range<T>) -> &T {
        if self.is_tolerance() {
            &range.min
        } else {
            &range.max
        }
    }

    /// The worst case of a figure that may be unbounded.
    pub(crate) fn worst_or_never(self, span: Option<Span>) -> Time {
        span.map_or(Time::NEVER, |span| *self.worst(&span))
    }
}

/// A figure's least and most, rounded outwards to a tenth of a second.
#[derive(Clone)]
pub struct Bounds {
    pub span: Span,
    /// Runs that reach each end. Of a tolerance, `min` just fails and `max` just survives.
    pub witnesses: Range<Experiment>,
}

impl Bounds {
    pub fn worst(&self, figure: Figure) -> Reached {
        Reached {
            value: *figure.worst(&self.span),
            experiment: figure.worst(&self.witnesses).clone(),
        }
    }
}

/// Why a figure has no bounds.
#[derive(Clone, Copy, PartialEq)]
pub enum Unbounded {
    NoProbe(ProbeKind),
    TcpProbe(ProbeKind),
    NeverRuns(ProbeKind),
    EndlessThreshold(ProbeKind),
    NoRestart,
    /// A deadline, a gate or another container keeps the experiment from its end.
    PodEnds,
}

/// Every figure of one container.
#[derive(Clone)]
pub struct Figures {
    all: Vec<Result<Bounds, Unbounded>>,
    /// The stall that the readiness probe by itself tolerates.
    pub readiness_stall: Option<Span>,
    /// The least of `slowestRestart` is that of a run that its startup probe does not protect.
    pub escapes_startup_probe: bool,
}

impl Figures {
    pub fn measure(tester: &mut Tester<'_>) -> Figures {
        let stall = hang(tester, ProbeKind::Readiness, |seen| seen.readiness_failed);
        let all: Vec<_> = Figure::ALL
            .iter()
            .map(|&figure| measure(tester, figure))
            .collect();
        let restart = all[Figure::SlowestRestart as usize].as_ref();
        Figures {
            escapes_startup_probe: restart
                .is_ok_and(|bounds| escapes_startup_probe(tester, &bounds.witnesses.min)),
            all,
            readiness_stall: stall.found.map(|found| Span {
                min: found.min.value,
                max: found.max.value,
            }),
        }
    }

    pub fn get(&self, figure: Figure) -> Result<&Bounds, Unbounded> {
        self.all[figure as usize].as_ref().map_err(|why| *why)
    }

    pub fn span(&self, figure: Figure) -> Option<Span> {
        self.get(figure).ok().map(|bounds| bounds.span)
    }
}
