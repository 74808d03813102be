//! Scenarios that protect what a pod's probes do.

use serde_json::json;

use super::guarded::{Guarded, Measured};
use super::{Guard, span, text, whole_minutes_up, whole_seconds_up};
use crate::check::Figure;
use crate::check::ports::STAND_IN_TIMEOUT;
use crate::kernel::Time;
use crate::spec::{Effect, ProbeKind, Role};

/// A start that outlasts the lags, and that most probes allow.
const PLAIN_START: Time = Time::secs(20);
/// Each falls on another phase of the probe, so that some stall meets a quicker probe at its worst.
const STALLS: i64 = 5;
/// RESTARTS shows a new run at the relist after its start.
const STATUS_LAG: Time = Time::secs(2);

/// The slowest start that always survives, in whole seconds.
fn slowest_start(container: &Measured<'_>) -> Option<Time> {
    Some(
        container
            .figure(Figure::SlowestStart)?
            .min
            .floor(Time::SECOND),
    )
}

/// A start of about this long that the container survives.
fn start_of(about: Time, container: &Measured<'_>) -> Time {
    slowest_start(container).map_or(about, |slowest| slowest.min(about))
}

pub fn slow_start(guarded: &Guarded<'_>) -> Option<Guard> {
    let description = format!(
        "{} survives the slowest start that its probes allow today.",
        guarded.workload.id
    );
    let mut guard = guarded.guard_of_one_pod("slow-start", description);
    let starts = guarded
        .containers
        .iter()
        .filter_map(|container| Some((container, slowest_start(container)?)));
    let starts: Vec<_> = starts.filter(|(_, start)| *start > Time::ZERO).collect();
    // A sidecar's start comes before those of the others.
    let end = whole_minutes_up(
        starts
            .iter()
            .fold(guarded.settled, |end, (_, start)| end + *start),
    );
    for (container, start) in starts {
        guard.keys["apps"][&container.target]["startup"] = text(start);
        let harm = format!(
            "{} is killed before it is up, if it takes {start} to start.",
            container.spec.name
        );
        guard.expect.push(guarded.claim(
            ("at", text(end)),
            container,
            ("restarts", json!(0)),
            harm,
        ));
    }
    guard.keys["duration"] = text(end);
    (!guard.expect.is_empty()).then_some(guard)
}

pub fn readiness(guarded: &Guarded<'_>) -> Option<Guard> {
    let description = format!(
        "{} is Ready only once its app is up, and only while it can serve.",
        guarded.workload.id
    );
    let mut guard = guarded.guard_of_one_pod("readiness", description);
    let onset = whole_minutes_up(guarded.settled + PLAIN_START);
    let mut end = onset;
    for container in &guarded.containers {
        let name = &container.spec.name;
        let start = start_of(PLAIN_START, container);
        // A sidecar that is slow to pass its startup probe would keep the others from starting at all.
        let holds_back =
            container.spec.role == Role::Sidecar && container.spec.startup_probe.is_some();
        if container.figure(Figure::UpToReady).is_some() && start >= STATUS_LAG && !holds_back {
            guard.keys["apps"][&container.target]["startup"] = text(start);
            let harm =
                format!("{name} is Ready before its app is up, so requests go to it and fail.");
            guard.expect.push(guarded.claim(
                ("at", text(start)),
                container,
                ("ready", json!(false)),
                harm,
            ));
        }
        if let Some(stall) = container.readiness_stall() {
            let effect = container.effect_for(ProbeKind::Readiness, Effect::Fail);
            guard.keys["apps"][&container.target]["faults"] =
                json!([{"at": text(onset), "effect": effect, "probe": "readiness"}]);
            let harm = format!("{name} never becomes Ready, though its app is up.");
            guard.expect.push(guarded.claim(
                ("by", text(onset)),
                container,
                ("ready", json!(true)),
                harm,
            ));
            let within = whole_seconds_up(stall.max);
            let harm = format!(
                "{name} is still Ready {within} after it can no longer serve, so requests go to it and fail."
            );
            guard.expect.push(guarded.claim(
                ("at", text(onset + within)),
                container,
                ("ready", json!(false)),
                harm,
            ));
            end = end.max(onset + within);
        }
    }
    guard.keys["duration"] = text(whole_minutes_up(end));
    (!guard.expect.is_empty()).then_some(guard)
}

pub fn stall(guarded: &Guarded<'_>) -> Option<Guard> {
    let description = format!(
        "A stall as long as {} tolerates today restarts nothing.",
        guarded.workload.id
    );
    let mut guard = guarded.guard_of_one_pod("stall", description);
    let mut stalled = Vec::new();
    let mut end = guarded.settled;
    for container in &guarded.containers {
        let (Some(probe), Some(longest)) = (
            &container.spec.liveness_probe,
            container.figure(Figure::LongestStall),
        ) else {
            continue;
        };
        let effect = container.effect_for(ProbeKind::Liveness, Effect::Pause);
        let unanswered = if effect == Effect::Refuse {
            STAND_IN_TIMEOUT
        } else {
            Time::ZERO
        };
        let lasts = longest.min - unanswered;
        if lasts <= Time::ZERO {
            continue;
        }
        // Between two stalls a check passes, which clears the count.
        let period = probe.period_seconds;
        let every = (lasts + period * 2).next_on(Time::ZERO, period) + period / STALLS;
        guard.keys["apps"][&container.target]["faults"] = json!([{"at": text(guarded.settled), "for": text(lasts), "every": text(every), "effect": effect}]);
        end = end.max(guarded.settled + every * STALLS);
        stalled.push((container, lasts));
    }
    let end = whole_minutes_up(end);
    for (container, lasts) in stalled {
        let harm = format!("A stall of {lasts} gets {} restarted.", container.spec.name);
        guard.expect.push(guarded.claim(
            ("at", text(end)),
            container,
            ("restarts", json!(0)),
            harm,
        ));
    }
    guard.keys["duration"] = text(end);
    (!guard.expect.is_empty()).then_some(guard)
}

/// The containers hang in turn, since one kill holds back all else in the pod.
pub fn hang(guarded: &Guarded<'_>) -> Option<Guard> {
    let description = format!(
        "A hang in {} is withdrawn from traffic and restarted as soon as it is today.",
        guarded.workload.id
    );
    let mut guard = guarded.guard_of_one_pod("hang", description);
    // A longer time to stop in is no harm, though a wedged process takes all of it.
    let grace = guarded
        .workload
        .pod
        .termination_grace_period_seconds
        .whole_secs();
    guard.set(format!("terminationGracePeriodSeconds={grace}"));
    let mut onset = guarded.settled;
    let mut end = onset;
    for container in &guarded.containers {
        let name = &container.spec.name;
        let Some(restart) = container.figure(Figure::HangToRestart) else {
            continue;
        };
        let effect = container.effect_for(ProbeKind::Liveness, Effect::Hang);
        guard.keys["apps"][&container.target]["faults"] =
            json!([{"at": text(onset), "until": "restart", "effect": effect, "onTerm": "ignore"}]);
        let is_noticed = container.effect_for(ProbeKind::Readiness, effect) == effect;
        if let Some(unready) = container
            .figure(Figure::HangToUnready)
            .filter(|_| is_noticed)
        {
            let within = whole_seconds_up(unready.max);
            let harm = format!("{name} still gets traffic {within} after it hangs.");
            guard.expect.push(guarded.claim(
                ("within", span(onset, onset + within)),
                container,
                ("ready", json!(false)),
                harm,
            ));
        }
        let within = whole_seconds_up(restart.max + STATUS_LAG);
        let harm = format!("{name} has not been restarted {within} after it hangs.");
        guard.expect.push(guarded.claim(
            ("by", text(onset + within)),
            container,
            ("restarts", json!("1..")),
            harm,
        ));
        end = whole_minutes_up(onset + within);
        onset = end + guarded.settled;
    }
    guard.keys["duration"] = text(end);
    (!guard.expect.is_empty()).then_some(guard)
}
