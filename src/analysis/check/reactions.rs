//! How soon the kubelet reacts to a hang, and what a deletion does.

use super::experiment::{Experiment, Pace};
use super::extremes::Extremes;
use super::observer::Seen;
use super::tester::Tester;
use crate::analysis::search::Scan;
use crate::kernel::Time;
use crate::spec::{
    Action, Change, Effect, Fault, HookRun, OnTerm, PodSelection, ProbeKind, Role, Span, Until,
    Workload,
};

/// Picks the moment that a figure runs to.
pub type Event = fn(&Seen) -> Option<Time>;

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

/// The process hangs at each phase of the probe, and the figure is the time to `event`. A pause is
/// the same as a hang until it ends, so one that lasts until the last check has timed out is as bad.
pub fn hang(tester: &mut Tester<'_>, only: Option<ProbeKind>, event: Event) -> Extremes {
    let mut extremes = Extremes::default();
    let Some(probe) = tester.container.probe(only.unwrap_or(ProbeKind::Liveness)) else {
        return extremes;
    };
    let period = probe.period_seconds;
    for pace in [Pace::ideal(), Pace::slowest()] {
        let mut experiment = tester.experiment(pace);
        experiment.duration += period;
        if !pace.is_ideal() {
            resist_the_kill(&mut experiment, tester.workload, tester.index);
        }
        Scan::of_phase(tester.settled(), period).run(|onset| {
            if extremes.is_unbounded {
                return None;
            }
            experiment.app_mut(tester.index).base.faults = Some(vec![hang_at(onset, only)]);
            let value = tester
                .observe(&experiment, onset, event)
                .map(|time| time - onset);
            extremes.offer(value, &experiment);
            value
        });
    }
    extremes
}

/// The two probes' phases are independent, so each is measured by itself.
pub fn by_either_probe(tester: &mut Tester<'_>, readiness: Event, liveness: Event) -> Extremes {
    let by_readiness = hang(tester, Some(ProbeKind::Readiness), readiness);
    by_readiness.sooner(hang(tester, Some(ProbeKind::Liveness), liveness))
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
