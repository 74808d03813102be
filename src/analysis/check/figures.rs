//! The figures that `check` gives for a container.

use super::Experiment;
use super::bench::Bench;
use crate::spec::{ProbeKind, Span, Word, words};

words!(Figure {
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
});

impl Figure {
    /// Of these the worst case is `min`; of the rest it is `max`.
    pub fn is_tolerance(self) -> bool {
        self <= Figure::LongestStallReady
    }
}

/// Rounded outwards to a tenth of a second.
#[derive(Clone)]
pub struct Bounds {
    pub span: Span,
    /// Runs that reach `min` and `max`. Of a tolerance, the first just fails and the second just survives.
    pub witnesses: [Experiment; 2],
}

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

#[derive(Clone)]
pub struct Figures {
    all: Vec<Result<Bounds, Unbounded>>,
    /// The stall that the readiness probe by itself tolerates.
    pub readiness_stall: Option<Span>,
}

impl Figures {
    pub fn measure(bench: &mut Bench<'_>) -> Figures {
        let readiness_stall = bench
            .hang(Some(ProbeKind::Readiness), |seen| seen.withdrawn)
            .found
            .map(|[min, max]| Span {
                min: min.0,
                max: max.0,
            });
        Figures {
            all: Figure::ALL
                .iter()
                .map(|&figure| bench.measure(figure))
                .collect(),
            readiness_stall,
        }
    }

    pub fn get(&self, figure: Figure) -> Result<&Bounds, Unbounded> {
        self.all[figure as usize].as_ref().map_err(|why| *why)
    }

    pub fn span(&self, figure: Figure) -> Option<Span> {
        self.get(figure).ok().map(|bounds| bounds.span)
    }
}
