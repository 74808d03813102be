//! What ended a container's last run: the kubelet, the kernel, or the process itself.

use super::case::{Case, EVENTS_LAST, Seen};
use super::cause::{BACK_OFF_RESET, Cause, SLACK};
use crate::input::kubectl::{Ended, Signal, State};
use crate::spec::ProbeKind;

/// The codes of a process that ends on SIGTERM or SIGKILL. Any of them can also be its own.
const CODES_OF_A_KILL: [i32; 3] = [0, 137, 143];

pub fn why_it_ended(case: &Case, ended: Option<&Ended>) -> Cause {
    let is = |reason| ended.is_some_and(|ended| ended.is(reason));
    if is("OOMKilled") {
        return Cause::Oom;
    }
    if is("StartError") || is("ContainerCannotRun") {
        return Cause::StartError;
    }
    let kills = [
        (
            Cause::PostStartFails,
            case.seen_as(&Signal::PostStartFailed),
        ),
        (Cause::LivenessKill, killing(case, ProbeKind::Liveness)),
        (Cause::StartupKill, killing(case, ProbeKind::Startup)),
    ];
    let fitting = kills.into_iter().filter_map(|(cause, seen)| {
        Some((cause, seen.filter(|&seen| ended_last_run(case, seen))?))
    });
    if let Some((cause, _)) = fitting.min_by_key(|(_, seen)| seen.last.map(|moment| moment.age)) {
        return cause;
    }
    let code = ended.and_then(|ended| ended.code);
    if is("Unknown") || is("ContainerStatusUnknown") || may_have_been_killed(case, code) {
        Cause::Unknown
    } else if code == Some(0) || is("Completed") {
        Cause::ExitsZero
    } else if code.is_some() || is("Error") {
        Cause::Crash
    } else {
        Cause::Unknown
    }
}

pub fn has_failed_enough(case: &Case, probe: ProbeKind) -> bool {
    const DEFAULT_THRESHOLD: u32 = 3;
    let threshold = case
        .container()
        .spec
        .probe(probe)
        .map_or(DEFAULT_THRESHOLD, |probe| probe.failure_threshold);
    case.failures(probe)
        .is_some_and(|seen| seen.count.is_none_or(|count| count >= threshold))
}

/// The kubelet's own word for it or, in a paste that may have lost that row, enough failures.
fn killing(case: &Case, probe: ProbeKind) -> Option<Seen> {
    let delay = case
        .container()
        .spec
        .probe(probe)
        .map(|probe| probe.initial_delay_seconds);
    if case
        .lifetime()
        .zip(delay)
        .is_some_and(|(lifetime, delay)| lifetime + SLACK < delay)
    {
        return None;
    }
    if let Some(kills) = case
        .seen_as(&Signal::Killed(probe))
        .or(stopped_for_good(case, probe))
    {
        let failures = case
            .failures(probe)
            .filter(|&failures| ended_last_run(case, failures));
        // The rate limit may have held the later kills back, and let their failures through.
        let may_be_held_back = case.is_throttled(false)
            || case
                .exit_code()
                .is_some_and(|code| CODES_OF_A_KILL.contains(&code));
        return Some(if may_be_held_back {
            failures.unwrap_or(kills)
        } else {
            kills
        });
    }
    let has = |signal| case.seen_as(&signal).is_some();
    let is_whole = has(Signal::Scheduled)
        && has(Signal::Started)
        && (case.exit_code().is_some() || has(Signal::BackOff));
    let fits = case
        .exit_code()
        .is_none_or(|code| CODES_OF_A_KILL.contains(&code));
    case.failures(probe)
        .filter(|_| !is_whole && fits && has_failed_enough(case, probe))
}

/// Whether the last of these events came within the last run or later, or may have been held back.
pub fn ended_last_run(case: &Case, seen: Seen) -> bool {
    // Failing the times, it must have been the usual end of a run, or the exit code must fit.
    let is_usual = seen
        .count
        .zip(case.container().restarts)
        .is_none_or(|(count, restarts)| count >= restarts / 2);
    let is_likely = is_usual
        || case
            .exit_code()
            .is_none_or(|code| CODES_OF_A_KILL.contains(&code));
    let (Some(last), Some(ended_ago)) = (seen.last, case.ended_ago()) else {
        return is_likely;
    };
    let longest_stop = case.lifetime().unwrap_or(BACK_OFF_RESET);
    let is_held_back = case.is_throttled(false) && case.is_throttled(true) && seen.count != Some(1);
    last.age <= ended_ago + longest_stop + SLACK || is_held_back && is_likely
}

/// A container that is not to be restarted is killed with no word of the probe.
pub fn stopped_for_good(case: &Case, probe: ProbeKind) -> Option<Seen> {
    let has_ended = matches!(case.container().state, State::Terminated(_))
        && case.container().restarts == Some(0);
    let stopping = case
        .seen_as(&Signal::Stopping)
        .filter(|_| has_ended && !case.pod.is_deleting && has_failed_enough(case, probe))?;
    let (failed, stopped) = (case.failures(probe)?.last?, stopping.last?);
    (failed.age <= stopped.age + stopped.cut + SLACK).then_some(stopping)
}

/// Whether something may have killed it that the input would not show.
fn may_have_been_killed(case: &Case, code: Option<i32>) -> bool {
    let has_events = case
        .seen(|it| matches!(it, Signal::Started | Signal::Pulled))
        .is_some();
    let spec = &case.container().spec;
    let could_kill = [ProbeKind::Liveness, ProbeKind::Startup]
        .into_iter()
        .filter_map(|kind| spec.probe(kind))
        .any(|probe| {
            let soonest = probe.initial_delay_seconds
                + probe.period_seconds * i64::from(probe.failure_threshold - 1);
            case.lifetime()
                .is_none_or(|lifetime| lifetime + SLACK >= soonest)
        });
    if has_events && case.ended_ago().is_none_or(|age| age < EVENTS_LAST) {
        // The rate limit may have been met before a kill could show, or have dropped all but the first.
        let starts = case.seen_as(&Signal::Started).and_then(|seen| seen.count);
        let has_failed = [ProbeKind::Liveness, ProbeKind::Startup]
            .into_iter()
            .any(|probe| case.failures(probe).is_some());
        let is_hidden = case.is_throttled(false)
            && case.is_throttled(true)
            && (starts <= Some(2) || has_failed);
        return is_hidden && could_kill && code.is_some_and(|code| CODES_OF_A_KILL.contains(&code));
    }
    match code {
        Some(0) => could_kill || spec.post_start.is_some(),
        Some(code) => CODES_OF_A_KILL.contains(&code),
        None => true,
    }
}
