//! Searches, for each explanation, for the app whose simulation comes nearest to what was observed.

use super::failing::{Failing, time_to_give_up};
use super::hypothesis::{Hypothesis, Stop};
use super::model::{Model, SimulatedRuns};
use super::{Exclusion, Explanation};
use crate::analysis::range_of_seeds::RangeOfSeeds;
use crate::diagnose::facts::{Moment, SLACK, Signal, State, When};
use crate::diagnose::judge::{Case, Cause, EVENTS_LAST, EventSeries};
use crate::kernel::Time;
use crate::spec::Word;

const SEEDS: u64 = 6;
/// How much of the life of an old pod is simulated, which is enough to reach the longest back-off.
const WINDOW: Time = Time::secs(30 * 60);
/// One miss may be the fault of a busy node. An explanation that has this many more than the best is out.
const DECISIVE_MISSES: usize = 2;
/// What stands for a time that the input gives no hint of.
const USUAL_TIME: Time = Time::secs(60);

/// Something that was observed, and that a simulation can match or miss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Lifetime,
    Restarts,
    FirstFailure,
    Failures,
    Kills,
}

/// An explanation with the app that fits it best.
#[derive(Clone)]
pub struct Fitted {
    pub explanation: Explanation,
    pub hypothesis: Hypothesis,
    /// The least that its one number can be or, of a hang or an outage, about what it is. An outage
    /// that goes on has none.
    pub time: Option<Time>,
    pub misses: Vec<Fact>,
}

/// The explanations that are left, the best first, and those that are out.
pub fn explain(
    failing: &Failing<'_>,
    base: &Model,
) -> (Vec<Fitted>, Vec<(Explanation, Exclusion)>) {
    let mut fitted = Vec::new();
    let mut ruled_out = Vec::new();
    for &explanation in Explanation::ALL {
        match failing.rules_out(explanation) {
            Some(Exclusion::NotInQuestion) => {}
            Some(exclusion) => ruled_out.push((explanation, exclusion)),
            None => fitted.push(fit(failing, base, explanation)),
        }
    }
    fitted.sort_by_key(|each| (each.misses.len(), failing.rank(each.explanation)));
    let fewest = fitted.first().map_or(0, |best| best.misses.len());
    // Times that are cut or absent leave the search too few values to try for a miss to decide, and
    // the oldest wording of events is that of many kubelets that podsim does not model.
    let is_decisive = failing.case.version.traits().created_event_has_colon
        && failing.case.vagueness() <= SLACK
        && failing.failures().is_some_and(|seen| seen.first.is_some());
    let kept =
        fitted.partition_point(|each| !is_decisive || each.misses.len() < fewest + DECISIVE_MISSES);
    for misfit in fitted.split_off(kept) {
        ruled_out.push((misfit.explanation, Exclusion::Misfit(misfit.misses[0])));
    }
    (fitted, ruled_out)
}

fn horizon(case: &Case) -> Time {
    case.pod_age()
        .filter(|age| *age < EVENTS_LAST)
        .map_or(WINDOW, |age| age + USUAL_TIME)
}

fn fit(failing: &Failing<'_>, base: &Model, explanation: Explanation) -> Fitted {
    let mut best: Option<Fitted> = None;
    for stop in stops(failing, base) {
        for (time, bound) in times(failing, base, explanation, stop) {
            let prompt = failing.hypothesis(explanation, time, stop);
            let late = lateness(failing, explanation).map(|well_for| Hypothesis {
                well_for,
                ..prompt.clone()
            });
            for hypothesis in std::iter::once(prompt).chain(late) {
                let misses = misses(failing, &base.with(hypothesis.clone()));
                let fitted = Fitted {
                    explanation,
                    hypothesis,
                    time: bound,
                    misses,
                };
                if fitted.misses.is_empty() {
                    return fitted;
                }
                if best
                    .as_ref()
                    .is_none_or(|best| fitted.misses.len() < best.misses.len())
                {
                    best = Some(fitted);
                }
            }
        }
    }
    best.expect("each explanation has something to try")
}

/// A run that never comes up, which shows how long the probe gives one.
fn never_up(failing: &Failing<'_>, base: &Model, stop: Stop) -> SimulatedRuns {
    let hypothesis = Hypothesis {
        healed_from: None,
        ..failing.hypothesis(Explanation::SlowStart, WINDOW * 100, stop)
    };
    let runs = failing.case.container().restarts.unwrap_or(1).clamp(1, 8);
    base.with(hypothesis).run_until(
        0,
        (time_to_give_up(failing.probe) + WINDOW).min(WINDOW * 4),
        runs as usize,
    )
}

/// Where the events do not time the stop, it may be whatever of the lifetime the probe leaves over.
fn stops(failing: &Failing<'_>, base: &Model) -> Vec<Stop> {
    let case = failing.case;
    // The rate limit may have dropped the last kill, so the one that shows may be of an earlier run.
    let mut stops: Vec<Stop> = failing
        .stop()
        .into_iter()
        .chain([Stop::usual(case)])
        .collect();
    if let Some(lifetime) = case.lifetime().filter(|_| failing.verdict.is_kill())
        && let Some(&allowed) = never_up(failing, base, Stop { takes: Time::ZERO })
            .allowed
            .last()
        && lifetime > allowed + SLACK
        && case
            .pod
            .grace
            .is_none_or(|grace| lifetime - allowed < grace)
    {
        stops.push(Stop {
            takes: lifetime - allowed,
        });
    }
    stops
}

/// How long the first run was well, for a trouble that would otherwise be there from its start.
fn lateness(failing: &Failing<'_>, explanation: Explanation) -> Option<Time> {
    let (after, _) = failing.first_failure()?;
    let can_be_late = matches!(
        explanation,
        Explanation::SlowStart | Explanation::SlowAnswers | Explanation::StopsAnswering
    );
    let own = if explanation == Explanation::StopsAnswering {
        hang_after(failing, failing.stop()?)?
    } else {
        Time::ZERO
    };
    let well_for =
        (after - own - failing.probe.period_seconds / 2 - failing.probe.timeout_seconds).rounded();
    (can_be_late && after > own + failing.first_check() + SLACK && well_for > Time::ZERO)
        .then_some(well_for)
}

/// When the last run stopped answering, if that is what happened.
fn hang_after(failing: &Failing<'_>, stop: Stop) -> Option<Time> {
    let probe = failing.probe;
    let failing_for =
        time_to_give_up(probe) - probe.initial_delay_seconds - probe.period_seconds / 2;
    Some(
        failing
            .case
            .lifetime()
            .filter(|_| failing.verdict.is_kill())?
            - stop.takes
            - failing_for,
    )
}

/// The values of an explanation's number to try, each with what the input shows of it.
fn times(
    failing: &Failing<'_>,
    base: &Model,
    explanation: Explanation,
    stop: Stop,
) -> Vec<(Time, Option<Time>)> {
    let case = failing.case;
    let probe = failing.probe;
    match explanation {
        Explanation::WrongPort
        | Explanation::WrongPath
        | Explanation::ProbeBroken
        | Explanation::Unreachable => vec![(Time::ZERO, None)],
        Explanation::SlowAnswers | Explanation::Throttled | Explanation::Overloaded => {
            vec![(probe.timeout_seconds * 2, Some(probe.timeout_seconds))]
        }
        Explanation::SlowStart => {
            let allowed = never_up(failing, base, stop).allowed.into_iter().max();
            let least = allowed
                .or(case.running_for())
                .unwrap_or(USUAL_TIME)
                .floor(Time::SECOND);
            vec![((least * 2).max(least + USUAL_TIME), Some(least))]
        }
        Explanation::StopsAnswering => {
            let half = probe.period_seconds / 2;
            let from_events = failing
                .first_failure()
                .map(|(after, _)| after - half - probe.timeout_seconds);
            let guess = hang_after(failing, stop)
                .or(from_events)
                .unwrap_or(USUAL_TIME);
            // It must have passed a check first.
            let tried = [guess, guess - half, guess + half]
                .map(|time| time.max(failing.first_check()).rounded());
            tried.map(|time| (time, Some(time))).into()
        }
        Explanation::Outage => {
            let last_failure = failing
                .failures()
                .and_then(|seen| seen.last)
                .map(|moment| moment.age);
            let ended_ago = [last_failure, case.ended_ago().map(|age| age + stop.takes)]
                .into_iter()
                .flatten()
                .min();
            let ends = case
                .pod_age()
                .zip(ended_ago)
                .map(|(age, ago)| age - ago + SLACK);
            let lasts = ends.map(|ends| {
                (ends - failing.outage_begins())
                    .max(probe.period_seconds)
                    .floor(Time::SECOND)
            });
            let over = lasts.map(|lasts| (lasts, Some(lasts)));
            let going_on = (Time::NEVER, None);
            match over {
                Some(over) if failing.verdict.is_recovered() => vec![over],
                Some(over)
                    if case.container().ready == Some(true)
                        && failing.container.readiness_probe.is_some() =>
                {
                    vec![over, going_on]
                }
                _ => vec![going_on],
            }
        }
    }
}

/// With no spec for the probe, or failures that come and go, there is nothing to hold a simulation to.
fn misses(failing: &Failing<'_>, model: &Model) -> Vec<Fact> {
    if failing.is_assumed
        || matches!(
            failing.verdict.cause,
            Cause::ProbeFlaps | Cause::ProbeErrors
        )
    {
        return Vec::new();
    }
    let case = failing.case;
    let horizon = horizon(case).max(case.lifetime().unwrap_or_default().min(WINDOW * 48) * 2);
    let simulations: Vec<SimulatedRuns> = (0..SEEDS).map(|seed| model.run(seed, horizon)).collect();
    let mut facts = vec![(Fact::Lifetime, matches_lifetime(failing, &simulations))];
    if let Some(age) = case.pod_age().filter(|_| case.is_young()) {
        let created = Moment {
            age,
            cut: case.vagueness(),
        };
        let kind = failing.kind as usize;
        let restarts = case.container().restarts.map(|restarts| EventSeries {
            count: Some(restarts.saturating_add(1)),
            last: Some(case.pod.clock.moment(When::Ago(Time::ZERO))),
            first: None,
        });
        facts.extend([
            (
                Fact::Restarts,
                matches_count(restarts, created, &simulations, |simulated| {
                    &simulated.starts
                }),
            ),
            (
                Fact::FirstFailure,
                matches_first(failing, age, &simulations),
            ),
            (
                Fact::Failures,
                matches_count(
                    case.failures(failing.kind),
                    created,
                    &simulations,
                    |simulated| &simulated.failures[kind],
                ),
            ),
            (
                Fact::Kills,
                matches_count(
                    case.seen_as(&Signal::Killed(failing.kind)),
                    created,
                    &simulations,
                    |simulated| &simulated.kills,
                ),
            ),
        ]);
    }
    let missed = facts
        .into_iter()
        .filter(|(_, matches)| *matches == Some(false));
    missed.map(|(fact, _)| fact).collect()
}

/// Each of these is `None` where the input does not have the fact.
fn matches_lifetime(failing: &Failing<'_>, simulations: &[SimulatedRuns]) -> Option<bool> {
    let case = failing.case;
    let lifetime = case.lifetime().filter(|_| failing.verdict.is_kill())?;
    let container = case.container();
    let run = container.restarts.map(|restarts| {
        restarts.saturating_sub(u32::from(matches!(container.state, State::Running(_))))
    });
    let is_first = run == Some(0);
    // A run that has waited begins at any phase of the probe, and few seeds show every phase.
    let slack = SLACK
        + if is_first {
            Time::ZERO
        } else {
            failing.probe.period_seconds / 2
        };
    let simulated = simulations.iter().flat_map(|simulated| {
        let runs = if is_first {
            0..1
        } else {
            1..simulated.exits.len()
        };
        runs.filter_map(|run| simulated.lifetime(run))
    });
    let range = RangeOfSeeds::of(simulated.map(Time::as_secs_f64));
    Some(range.is_some_and(|range| range.admits(lifetime.as_secs_f64(), slack.as_secs_f64())))
}

fn matches_first(failing: &Failing<'_>, age: Time, simulations: &[SimulatedRuns]) -> Option<bool> {
    let first = failing.failures()?.first?;
    let simulated = simulations
        .iter()
        .filter_map(|simulated| simulated.failures[failing.kind as usize].first());
    let range = RangeOfSeeds::of(simulated.map(|time| time.as_secs_f64()));
    let slack = SLACK + first.cut.max(failing.case.vagueness()) + failing.probe.timeout_seconds;
    Some(
        range.is_some_and(|range| {
            range.admits((age - first.age).as_secs_f64(), slack.as_secs_f64())
        }),
    )
}

/// A count is as of its event's last time, since the rate limit may have held later ones back.
fn matches_count(
    seen: Option<EventSeries>,
    created: Moment,
    simulations: &[SimulatedRuns],
    times: impl Fn(&SimulatedRuns) -> &Vec<Time>,
) -> Option<bool> {
    const SHARE_OF_SLACK: f64 = 0.1;
    let (count, last) = seen.and_then(|seen| seen.count.zip(seen.last))?;
    let age = created.age;
    let margin = SLACK + last.cut.max(created.cut);
    let simulated = simulations.iter().flat_map(|simulated| {
        let by = |time: Time| times(simulated).partition_point(|&each| each <= time) as f64;
        [by(age - last.age - margin), by(age - last.age + margin)]
    });
    Some(RangeOfSeeds::of(simulated)?.admits(count.into(), SHARE_OF_SLACK * f64::from(count)))
}
