//! From the experiments behind each figure to its bounds, or to why it has none.

use super::Experiment;
use super::extremes::{Extremes, Reached};
use super::figures::{Bounds, Figure, Unbounded};
use super::observer::Milestones;
use super::reactions::{by_either_probe, delete, hang};
use super::slow_start::{self, Start};
use super::tester::Tester;
use super::up_to_ready;
use crate::kernel::Time;
use crate::spec::{Container, Effect, ProbeKind, Range, Span, limits};

/// What figures are rounded to.
const TENTH: Time = Time::ms(100);

pub fn measure(tester: &mut Tester<'_>, figure: Figure) -> Result<Bounds, Unbounded> {
    let Some(mut ends) = extremes(tester, figure).bounded() else {
        return Err(why_unbounded(&tester.container, figure));
    };
    match figure {
        Figure::SlowestStart => start_at_the_edges(&mut ends, Start::First, tester.index),
        Figure::SlowestRestart => start_at_the_edges(&mut ends, Start::Restart, tester.index),
        Figure::LongestStall => pause_at_the_edges(&mut ends, tester.index, Stalls::Everything),
        Figure::LongestStallReady => {
            pause_at_the_edges(&mut ends, tester.index, Stalls::DecidingProbe)
        }
        _ => {}
    }
    Ok(Bounds {
        span: Span {
            min: ends.min.value.max(Time::ZERO).floor(TENTH),
            max: ends.max.value.next_on(Time::ZERO, TENTH),
        },
        witnesses: Range {
            min: ends.min.experiment,
            max: ends.max.experiment,
        },
    })
}

fn extremes(tester: &mut Tester<'_>, figure: Figure) -> Extremes {
    match figure {
        Figure::SlowestStart => slow_start::measure(tester, Start::First),
        Figure::SlowestRestart => slow_start::measure(tester, Start::Restart),
        Figure::LongestStall => hang(tester, ProbeKind::Liveness, Milestones::liveness_failed),
        Figure::LongestStallReady => by_either_probe(
            tester,
            |seen| seen.unready.and(seen.readiness_failed),
            |seen| seen.unready.and(seen.liveness_failed()),
        ),
        Figure::HangToUnready => by_either_probe(tester, |seen| seen.unready, |seen| seen.unready),
        Figure::HangToKill => hang(tester, ProbeKind::Liveness, |seen| {
            seen.liveness_failed().and(seen.killing)
        }),
        Figure::HangToRestart => hang(tester, ProbeKind::Liveness, |seen| seen.second_run.started),
        Figure::UpToReady => up_to_ready::measure(tester),
        Figure::DeleteToTerm => delete(tester, |seen| seen.sigterm),
        Figure::DeleteToKill => delete(tester, |seen| seen.exit),
    }
}

/// Turns starts that never end into one that just fails and one that just survives. A process that
/// is up at the instant of the last check passes it.
fn start_at_the_edges(ends: &mut Range<Reached>, start: Start, container: usize) {
    let Range { min, max } = ends;
    start.takes(
        min.value + Time::MILLISECOND,
        &mut min.experiment,
        container,
    );
    start.takes(max.value, &mut max.experiment, container);
}

/// What a pause holds up.
#[derive(Clone, Copy, PartialEq)]
enum Stalls {
    Everything,
    DecidingProbe,
}

/// The same for hangs. An answer exactly at the timeout fails.
fn pause_at_the_edges(ends: &mut Range<Reached>, container: usize, stalls: Stalls) {
    let Range { min, max } = ends;
    pause(min.value, stalls, &mut min.experiment, container);
    pause(
        max.value - Time::MILLISECOND,
        stalls,
        &mut max.experiment,
        container,
    );
    min.value = min.value - Time::MILLISECOND;
}

fn pause(lasts: Time, stalls: Stalls, experiment: &mut Experiment, container: usize) {
    let app = &mut experiment.app_mut(container).base;
    app.on_term = None;
    app.pre_stop = None;
    for fault in app.faults.iter_mut().flatten() {
        fault.effect = Effect::Pause;
        fault.until = None;
        fault.lasts = Some(Span::exactly(lasts));
        if stalls == Stalls::Everything {
            fault.probe = None;
        }
    }
}

/// The probe that a figure depends on.
fn deciding_probe(container: &Container, figure: Figure) -> Option<ProbeKind> {
    match figure {
        Figure::SlowestStart | Figure::SlowestRestart if container.startup_probe.is_some() => {
            Some(ProbeKind::Startup)
        }
        Figure::SlowestStart
        | Figure::SlowestRestart
        | Figure::LongestStall
        | Figure::HangToKill
        | Figure::HangToRestart => Some(ProbeKind::Liveness),
        Figure::LongestStallReady | Figure::HangToUnready | Figure::UpToReady => {
            Some(ProbeKind::Readiness)
        }
        Figure::DeleteToTerm | Figure::DeleteToKill => None,
    }
}

fn why_unbounded(container: &Container, figure: Figure) -> Unbounded {
    let Some(kind) = deciding_probe(container, figure) else {
        return Unbounded::PodEnds;
    };
    for kind in [ProbeKind::Startup, kind] {
        if let Some(port) = container.probe(kind).and_then(|probe| probe.handler.port())
            && container.resolve(port).is_none()
        {
            return Unbounded::NeverRuns(kind);
        }
    }
    let is_of_a_hang = (Figure::LongestStall..=Figure::HangToRestart).contains(&figure);
    let is_of_a_restart = matches!(figure, Figure::SlowestRestart | Figure::HangToRestart);
    match container.probe(kind) {
        None if figure == Figure::UpToReady && container.startup_probe.is_some() => {
            Unbounded::PodEnds
        }
        None => Unbounded::NoProbe(kind),
        Some(probe) if is_of_a_hang && probe.handler.is_tcp() => Unbounded::TcpProbe(kind),
        Some(probe) if probe.failure_threshold > limits::CHECKED_FAILURES => {
            Unbounded::EndlessThreshold(kind)
        }
        Some(_) if is_of_a_restart => Unbounded::NoRestart,
        Some(_) => Unbounded::PodEnds,
    }
}
