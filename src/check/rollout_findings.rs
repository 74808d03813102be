//! Mistakes that show when a pod takes traffic, or is replaced.

use super::experiment::{Experiment, Pace};
use super::findings::{Evidence, Finding};
use super::tester::Tester;
use crate::kernel::Time;
use crate::spec::{
    Action, Behaviour, Change, Controller, Exit, Override, PodSpec, Port, Role, Service,
    ServicePort, Span, Traffic, When, Workload,
};
use crate::trace::Loss;

// What the experiments assume. Each finding's text names its own.
const REQUESTS_A_SECOND: u64 = 100;
const PROXY_LAG: Time = Time::secs(2);
const STARTUP: Time = Time::secs(10);
const CRASH_AFTER: Time = Time::secs(30);
const ROLLOUT_BEGINS: Time = Time::secs(10);
/// More would take longer and show nothing new.
const MOST_REPLICAS: u32 = 20;
/// A longer grace period is taken as a sign that the process drains by itself.
const DEFAULT_GRACE: Time = Time::secs(30);

/// Whether the pod is Ready as soon as its containers run.
fn is_ready_at_once(pod: &PodSpec) -> bool {
    pod.readiness_gates.is_empty()
        && pod.containers.iter().all(|container| {
            container.readiness_probe.is_none() && container.startup_probe.is_none()
        })
}

/// Whether its one pod never has another beside it. While that starts, requests fail with a
/// readiness probe too.
fn is_always_alone(workload: &Workload) -> bool {
    workload.settled_replicas() == 1
        && matches!(
            workload.controller,
            Controller::StatefulSet { .. }
                | Controller::Deployment {
                    rolling_update: None,
                    ..
                }
        )
}

/// The replicas of a Deployment that is set up to stay in service through a rollout.
fn replicas_in_service(workload: &Workload) -> Option<u32> {
    let Controller::Deployment {
        rolling_update: Some(strategy),
        ..
    } = workload.controller
    else {
        return None;
    };
    let replicas = workload.settled_replicas();
    let stays_up = replicas > 1 || replicas == 1 && strategy.max_unavailable.is_zero();
    stays_up.then_some(replicas.min(MOST_REPLICAS))
}

fn with_traffic(tester: &Tester<'_>, service: &Service) -> Experiment {
    let traffic = Traffic {
        service: service.id.clone(),
        rate: REQUESTS_A_SECOND * 1000,
        proxy_lag: PROXY_LAG,
        path: "/".to_owned(),
        ..Traffic::default()
    };
    Experiment {
        traffic: Some(traffic),
        ..tester.experiment(Pace::ideal())
    }
}

fn with_rollout(experiment: Experiment, change: Change, replicas: u32) -> Experiment {
    Experiment {
        warm: true,
        action: Some(Action {
            at: ROLLOUT_BEGINS,
            change,
        }),
        replicas: Some(replicas),
        ..experiment
    }
}

/// The requests that fail in this way, if any do.
fn lost(
    tester: &mut Tester<'_>,
    experiment: &Experiment,
    service: &Service,
    loss: Loss,
) -> Option<u64> {
    tester.summarize(experiment, Some(service), |summary| {
        let mut services = summary.services.values();
        let requests = services.find_map(|service| service.requests.as_ref())?;
        let (_, lost) = requests.by(experiment.duration);
        Some(lost.iter().find(|lost| lost.loss == loss)?.requests)
    })
}

/// A `targetPort` that names no port of any pod behind the Service.
pub fn port_unresolved(
    tester: &mut Tester<'_>,
    service: &Service,
    port: &ServicePort,
) -> Option<Finding> {
    let mut experiment = Experiment {
        warm: true,
        ..with_traffic(tester, service)
    };
    experiment.traffic.as_mut()?.port = Some(Port::Number(port.port));
    let evidence = Evidence::PortUnresolved {
        service: service.id.name.clone(),
        port: port.port,
        target: port.target.to_string(),
        rate: REQUESTS_A_SECOND,
        failed: lost(tester, &experiment, service, Loss::NoEndpoint)?,
    };
    Some(Finding::new(evidence, &port.origin, experiment))
}

pub fn no_readiness(tester: &mut Tester<'_>, service: &Service) -> Option<Finding> {
    let pod = &tester.workload.pod;
    if !is_ready_at_once(pod) {
        return None;
    }
    let mut experiment = with_traffic(tester, service);
    for (index, container) in pod.containers.iter().enumerate() {
        if container.role == Role::Regular {
            experiment.app_mut(index).base.startup = Some(Span::exactly(STARTUP));
        }
    }
    let evidence = Evidence::NoReadiness {
        service: service.id.name.clone(),
        startup: STARTUP,
        rate: REQUESTS_A_SECOND,
        failed: lost(tester, &experiment, service, Loss::Starting)?,
    };
    Some(Finding {
        is_note: is_always_alone(tester.workload),
        ..Finding::new(evidence, &tester.container.origin, experiment)
    })
}

pub fn no_drain(tester: &mut Tester<'_>, service: &Service) -> Option<Finding> {
    let workload = tester.workload;
    let replicas = replicas_in_service(workload)?;
    let has_hook = workload
        .pod
        .containers
        .iter()
        .any(|each| each.pre_stop.is_some());
    if has_hook || workload.pod.termination_grace_period_seconds > DEFAULT_GRACE {
        return None;
    }
    let restart = Change::Restart(workload.id.clone());
    let experiment = with_rollout(with_traffic(tester, service), restart, replicas);
    let evidence = Evidence::NoDrain {
        service: service.id.name.clone(),
        proxy_lag: PROXY_LAG,
        rate: REQUESTS_A_SECOND,
        failed: lost(tester, &experiment, service, Loss::Stopped)?,
    };
    Some(Finding::new(evidence, &tester.container.origin, experiment))
}

pub fn outruns_crash(tester: &mut Tester<'_>) -> Option<Finding> {
    const IMAGE: &str = "crashes-late";
    let workload = tester.workload;
    let replicas = replicas_in_service(workload)?;
    if replicas == 1 || !is_ready_at_once(&workload.pod) || workload.min_ready_seconds > Time::ZERO
    {
        return None;
    }
    let set_image = Change::SetImage {
        of: workload.id.clone(),
        container: tester.container.name.clone(),
        image: IMAGE.to_owned(),
    };
    let mut experiment = with_rollout(tester.experiment(Pace::default()), set_image, replicas);
    let crash = Exit {
        after: Span::exactly(CRASH_AFTER),
        code: 1,
        oom: false,
    };
    experiment.app_mut(tester.index).overrides = vec![Override {
        when: When {
            image: Some(IMAGE.to_owned()),
            ..When::default()
        },
        behaviour: Behaviour {
            exit: Some(Some(crash)),
            ..Behaviour::default()
        },
    }];
    let rollout = tester.summarize(&experiment, None, |summary| {
        summary.owners.first()?.rollouts.first()?.took()
    })?;
    if rollout >= CRASH_AFTER {
        return None;
    }
    let evidence = Evidence::OutrunsCrash {
        replicas,
        rollout,
        crash_after: CRASH_AFTER,
    };
    Some(Finding::new(evidence, &workload.origin, experiment))
}
