//! When the next restart comes.

use super::case::Case;
use super::cause::{Cause, Verdict};
use super::model::Model;
use crate::input::kubectl::State;
use crate::kernel::Time;
use crate::spec::{ProbeKind, RestartPolicy, Span};

const SEEDS: u64 = 16;
/// By this run every back-off is at its cap, so later runs are like it and the one before.
const RUNS_TO_THE_CAP: u32 = 11;
/// More than the longest back-off with its lags.
const LONGEST_WAIT: Time = Time::secs(400);
/// A wait that is shorter than this is no back-off.
const PROMPT_RESTART: Time = Time::secs(3);

/// What will happen if nobody does anything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Forecast {
    /// The input does not allow one.
    None,
    NoRestart,
    /// From the moment of the output.
    RestartIn(Span),
}

/// The simulation gives the length of the next life and the next wait, and the input when they began.
pub fn forecast(case: &Case, verdict: Verdict, model: Option<&Model>) -> Forecast {
    let never_runs = matches!(
        verdict.cause,
        Cause::ImagePull | Cause::ConfigMissing | Cause::Unschedulable | Cause::Evicted
    );
    if verdict.is_recovered
        || never_runs
        || verdict.cause == Cause::NotReady && verdict.probe != Some(ProbeKind::Startup)
    {
        return Forecast::NoRestart;
    }
    let (Some(model), Some(restarts)) = (model, case.container().restarts) else {
        return Forecast::None;
    };
    if model.pod.restart_policy == RestartPolicy::Never {
        return Forecast::NoRestart;
    }
    if model.is_probe_assumed || case.container().state == State::Unknown {
        return Forecast::None;
    }
    let running_for = case.running_for();
    let runs = if restarts <= RUNS_TO_THE_CAP {
        restarts..=restarts
    } else {
        RUNS_TO_THE_CAP - 1..=RUNS_TO_THE_CAP
    };
    let life = case
        .lifetime()
        .unwrap_or(LONGEST_WAIT)
        .min(Time::secs(86_400));
    let duration =
        (life + LONGEST_WAIT) * i64::from(runs.end() + 2) + model.trouble.well_for + model.late_by;
    let mut lengths = Vec::new();
    for seed in 0..SEEDS {
        let course = model.run_until(seed, duration, *runs.end() as usize + 1);
        for run in runs.clone().map(|run| run as usize) {
            let Some(wait) = course.wait_before(run + 1) else {
                continue;
            };
            match (running_for, course.lifetime(run)) {
                (Some(_), Some(lifetime)) => lengths.push(lifetime + wait),
                // It would not have been caught waiting for a restart that comes at once.
                _ if wait > PROMPT_RESTART || runs.start() == runs.end() => lengths.push(wait),
                _ => {}
            }
        }
    }
    let (Some(&least), Some(&most)) = (lengths.iter().min(), lengths.iter().max()) else {
        return if model.trouble.can_begin_late() {
            Forecast::None
        } else {
            Forecast::NoRestart
        };
    };
    // With no time for the last exit, the wait may be at its start or at its end.
    let (least, most) = match running_for.or(case.ended_ago()) {
        Some(passed) => (least - passed, most - passed),
        None => (Time::ZERO, most),
    };
    Forecast::RestartIn(Span {
        min: least.max(Time::ZERO).floor(Time::SECOND),
        max: most.max(Time::SECOND).next_on(Time::ZERO, Time::SECOND),
    })
}
