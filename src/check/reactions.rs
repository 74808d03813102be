//! How soon the kubelet reacts to a hang, and what a deletion does.

use super::experiment::{Experiment, Pace};
use super::extremes::Extremes;
use super::observer::Milestones;
use super::slow_start::inherits_started;
use super::tester::Tester;
use crate::analysis::search::{Scan, ticks_until_in_step};
use crate::kernel::Time;
use crate::spec::{
    Action, Change, Effect, Fault, HookRun, OnTerm, PodSelection, ProbeKind, Role, Span, Until,
    Workload,
};

/// A pod that has become Ready gets one more sync within this time. It could serve a probe's result
/// sooner than the sync that the result asks for.
const PAST_THE_RESYNC: Time = Time::secs(120);

/// Picks the moment that a figure runs to.
pub type Event = fn(&Milestones) -> Option<Time>;

/// A hang from `onset` until the container is restarted. With `only`, no other probe notices it.
pub fn hang_at(onset: Time, only: Option<ProbeKind>) -> Fault {
    Fault {
        at: Some(Span::exactly(onset)),
        until: Some(Until::Restart),
        effect: Effect::Hang,
        probe: only,
        ..Fault::default()
    }
}

/// SIGTERM is ignored, and a hook that asks the process never returns.
fn resist_the_kill(experiment: &mut Experiment, workload: &Workload, container: usize) {
    let takes = Span::exactly(experiment.duration);
    let app = &mut experiment.app_mut(container).base;
    app.on_term = Some(OnTerm::Ignore);
    if let Some(hook) = &workload.pod.containers[container].pre_stop
        && hook.handler.sleeps().is_none()
    {
        app.pre_stop = Some(HookRun {
            takes: Some(takes),
            ..HookRun::default()
        });
    }
}

/// A hang that only one probe notices, followed to its end.
#[derive(Clone)]
pub struct Hang {
    experiment: Experiment,
    onset: Time,
    seen: Milestones,
}

/// The time from a hang to `event`, where only this probe notices it. Another probe's failure asks
/// for a sync too, which can only bring the reaction forward.
///
/// A pause is the same as a hang until it ends, so one that lasts until the last check has timed
/// out is as bad.
pub fn hang(tester: &mut Tester<'_>, probe: ProbeKind, event: Event) -> Extremes {
    if tester.hangs[probe as usize].is_none() {
        tester.hangs[probe as usize] = Some(extreme_hangs(tester, probe));
    }
    let mut extremes = Extremes::default();
    for hang in tester.hangs[probe as usize].iter().flatten() {
        extremes.offer(
            event(&hang.seen).map(|time| time - hang.onset),
            &hang.experiment,
        );
    }
    extremes
}

/// The hangs that the probe gives up on soonest and latest, with no lags and with the longest. All
/// that follows comes a fixed time later, so these give the extremes of every figure.
fn extreme_hangs(tester: &mut Tester<'_>, kind: ProbeKind) -> Vec<Hang> {
    let mut hangs = Vec::new();
    let Some(probe) = tester.container.probe(kind) else {
        return hangs;
    };
    let period = probe.period_seconds;
    let (gives_up, is_over): (Event, Event) = match kind {
        ProbeKind::Readiness => (|seen| seen.readiness_failed, |seen| seen.unready),
        _ => (Milestones::liveness_failed, |seen| {
            seen.unready.and(seen.second_run.started)
        }),
    };
    // A run that inherits `started`, and has no readiness probe, is ready until the startup probe's
    // next tick. So it matters which tick of liveness has killed.
    let ticks = match &tester.container.startup_probe {
        Some(startup) if inherits_started(tester) && tester.container.readiness_probe.is_none() => {
            ticks_until_in_step(period, startup.period_seconds)
        }
        _ => 1,
    };
    for pace in [Pace::ideal(), Pace::slowest()] {
        let mut experiment = tester.experiment(pace);
        let mut from = tester.settled();
        if !pace.is_ideal() {
            from += PAST_THE_RESYNC;
            experiment.duration += PAST_THE_RESYNC;
        }
        experiment.duration += period * ticks;
        if !pace.is_ideal() {
            resist_the_kill(&mut experiment, tester.workload, tester.index);
        }
        let mut waits = Vec::new();
        Scan::of_phase(from, period).run(|onset| {
            experiment.app_mut(tester.index).base.faults = Some(vec![hang_at(onset, Some(kind))]);
            let wait = tester
                .observe(&experiment, onset, gives_up)
                .map(|time| time - onset);
            waits.push((wait, onset));
            wait
        });
        let ends = [waits.iter().min(), waits.iter().max()]
            .into_iter()
            .flatten();
        for onset in ends.flat_map(|&(_, onset)| (0..ticks).map(move |tick| onset + period * tick))
        {
            experiment.app_mut(tester.index).base.faults = Some(vec![hang_at(onset, Some(kind))]);
            let seen = tester.watch(&experiment, onset, &|seen| is_over(seen).is_some());
            hangs.push(Hang {
                experiment: experiment.clone(),
                onset,
                seen,
            });
        }
    }
    hangs
}

/// The two probes' phases are independent, so each is measured by itself.
pub fn by_either_probe(tester: &mut Tester<'_>, readiness: Event, liveness: Event) -> Extremes {
    let by_readiness = hang(tester, ProbeKind::Readiness, readiness);
    by_readiness.sooner(hang(tester, ProbeKind::Liveness, liveness))
}

/// The container ignores SIGTERM. At best the rest of the pod stops at once, and at worst all that
/// it waits for resists too.
pub fn delete(tester: &mut Tester<'_>, event: Event) -> Extremes {
    let workload = tester.workload;
    let at = tester.settled();
    let change = if workload.is_bare_pod() {
        Change::DeletePod(PodSelection {
            owner: workload.id.clone(),
            name: None,
        })
    } else {
        Change::Delete(workload.id.clone())
    };
    // A sidecar waits for every container after it.
    let last = match tester.container.role {
        Role::Sidecar => workload.pod.containers.len() - 1,
        _ => tester.index,
    };
    let mut extremes = Extremes::default();
    for pace in [Pace::ideal(), Pace::slowest()] {
        let mut experiment = tester.experiment(pace);
        experiment.action = Some(Action {
            at,
            change: change.clone(),
        });
        experiment.app_mut(tester.index).base.on_term = Some(OnTerm::Ignore);
        for index in tester.index..=last {
            if !pace.is_ideal() && workload.pod.containers[index].role != Role::Init {
                resist_the_kill(&mut experiment, workload, index);
            }
        }
        let value = tester.observe(&experiment, at, event).map(|time| time - at);
        extremes.offer(value, &experiment);
    }
    extremes
}
