//! What a workload keeps through a rollout, a drain and the loss of a pod. `init` writes that down
//! as scenarios, and the gate holds a change to it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Experiment, Pace};
use crate::cluster::simulate;
use crate::kernel::Time;
use crate::spec::{
    Action, Amount, Change, Controller, HookRun, Lag, ObjectId, PodSelection, Role, Scenario,
    Service, Span, Traffic, Upgrade, Workload,
};
use crate::trace::{Loss, Summary};

// What the experiments assume. `init` writes these into its files, where a team can put its own.
pub const REQUESTS_A_SECOND: u64 = 100;
pub const PROXY_LAG: Time = Time::secs(2);
pub const STARTUP: Time = Time::secs(10);
const UNKNOWN_HOOK: Time = Time::secs(5);
const NODES_OF_A_DAEMON_SET: u32 = 3;
/// Pods that spread over nodes get a pool in which that holds up no drain.
const NODES_TO_SPREAD_OVER: std::ops::RangeInclusive<u32> = 10..=200;

pub const BEGINS: Time = Time::secs(10);
/// What has not ended in a run this long never does.
pub const LONGEST: Time = Time::secs(86_400);

/// Something that takes pods away.
#[derive(Clone, Copy, PartialEq)]
pub enum Disturbance {
    Rollout,
    /// Of every node at once, with as many spare ones, so that only a budget holds it back.
    Drain,
    PodLoss,
}

/// Whether a new template replaces all of its pods by itself.
pub fn rolls_out(workload: &Workload) -> bool {
    let has_strategy = matches!(
        workload.controller,
        Controller::Deployment { .. }
            | Controller::StatefulSet {
                partition: Some(0),
                ..
            }
            | Controller::DaemonSet {
                rolling_update: Some(_)
            }
    );
    has_strategy && !workload.paused
}

pub fn traffic(service: &Service) -> Traffic {
    Traffic {
        service: service.id.clone(),
        rate: 1000 * REQUESTS_A_SECOND,
        proxy_lag: PROXY_LAG,
        path: "/".to_owned(),
        ..Traffic::default()
    }
}

impl Disturbance {
    /// As the subject of a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Disturbance::Rollout => "A rollout",
            Disturbance::Drain => "An upgrade of the nodes",
            Disturbance::PodLoss => "The loss of one pod",
        }
    }

    /// `slowest_start` is the most that the container at a place survives, where anything bounds that.
    pub fn experiment(
        self,
        workload: &Workload,
        slowest_start: impl Fn(usize) -> Option<Time>,
    ) -> Experiment {
        let id = workload.id.clone();
        let change = match self {
            Disturbance::Rollout => Change::Restart(id),
            Disturbance::Drain => Change::Upgrade(Upgrade {
                at_once: Amount::Percent(100),
                surge: Amount::Percent(100),
                ..Upgrade::IN_TURN
            }),
            Disturbance::PodLoss => Change::DeletePod(PodSelection {
                owner: id,
                name: None,
            }),
        };
        let mut experiment = Experiment {
            duration: LONGEST,
            warm: true,
            nodes: self.nodes(workload),
            action: Some(Action { at: BEGINS, change }),
            ..Experiment::default()
        };
        for (index, container) in workload.pod.containers.iter().enumerate() {
            if container.role == Role::Regular {
                let start =
                    slowest_start(index).map_or(STARTUP, |it| it.floor(Time::SECOND).min(STARTUP));
                experiment.app_mut(index).base.startup = Some(Span::exactly(start));
            }
            if container
                .pre_stop
                .as_ref()
                .is_some_and(|hook| hook.handler.sleeps_at_least().is_none())
            {
                experiment.app_mut(index).base.pre_stop = Some(HookRun {
                    takes: Some(Span::exactly(UNKNOWN_HOOK)),
                    ..HookRun::default()
                });
            }
        }
        experiment
    }

    /// `None` is as many as the pods need.
    fn nodes(self, workload: &Workload) -> Option<u32> {
        if let Controller::DaemonSet { .. } = workload.controller {
            return Some(NODES_OF_A_DAEMON_SET);
        }
        let (least, most) = NODES_TO_SPREAD_OVER.into_inner();
        let spreads = self == Disturbance::Drain && !workload.pod.placement.spread.is_empty();
        let size = workload.settled_replicas();
        spreads.then(|| (4 * size).clamp(least, most).max(size))
    }

    /// The worst over the runs of a scenario in which it befalls the workload.
    pub fn worst(self, workload: &ObjectId, runs: impl Iterator<Item = Scenario>) -> Option<Worst> {
        let mut worst = Worst::default();
        for run in runs {
            let mut summary = Summary::new(&run.workloads);
            simulate(&run, &mut summary).ok()?;
            summary.finish(run.duration);
            let pace = Pace {
                timing: run.settings.timing,
                pins: run.settings.pin,
            };
            let owner = summary.owners.iter().find(|owner| owner.id == *workload)?;
            let takes = match self {
                Disturbance::Rollout => owner.rollouts.last().and_then(|it| it.took()),
                Disturbance::Drain => summary.disruptions.upgrade_time(),
                Disturbance::PodLoss => Some(Time::ZERO),
            };
            worst.takes = worst.takes.max(takes.unwrap_or(Time::NEVER));
            let pods = owner.status.as_ref()?.counts.desired;
            worst
                .pods
                .note(owner.fewest_ready.unwrap_or(pods), pods, pace);
            for (service, tally) in &summary.services {
                if let Some(requests) = &tally.requests {
                    let served = worst.services.entry(service.id()).or_default();
                    served
                        .endpoints
                        .note(tally.fewest.unwrap_or(tally.ready), tally.ready, pace);
                    let (_, lost) = requests.by(run.duration);
                    served.losses.extend(lost.iter().map(|it| it.loss));
                    let failed = lost.iter().map(|it| it.requests).sum();
                    if failed > served.failed {
                        (served.failed, served.pace) = (failed, pace);
                    }
                }
            }
        }
        Some(worst)
    }
}

#[derive(Default)]
pub struct Worst {
    /// [`Time::NEVER`] if in some run it does not end.
    pub takes: Time,
    /// Those of the workload that are Ready.
    pub pods: Kept,
    /// Each that has traffic.
    pub services: BTreeMap<ObjectId, Served>,
}

/// How many stay, of how many, and the lags under which that few do.
#[derive(Clone, Copy, Default)]
pub struct Kept {
    pub fewest: u32,
    pub of: u32,
    pub pace: Pace,
}

impl Kept {
    fn note(&mut self, fewest: u32, of: u32, pace: Pace) {
        if self.of == 0 || fewest < self.fewest {
            *self = Kept { fewest, of, pace };
        }
    }
}

#[derive(Default)]
pub struct Served {
    pub endpoints: Kept,
    /// The most requests that failed, the lags under which they did, and every reason that any had.
    pub failed: u64,
    pub pace: Pace,
    pub losses: BTreeSet<Loss>,
}

/// The scenario on so many seeds, and with the lags at their ends. Requests are lost between the
/// controllers' lag and the kubelet's, so those are also set against each other.
pub fn runs(scenario: &Scenario, seeds: u64) -> impl Iterator<Item = Scenario> {
    let ends = [
        Pace::quickest(),
        Pace::slowest(),
        Pace::quickest().with_most(Lag::Controller),
        Pace::slowest().with_least(Lag::Controller),
    ];
    let drawn = (0..seeds).map(|seed| (seed, Pace::default()));
    drawn.chain(ends.map(|pace| (0, pace))).map(|(seed, pace)| {
        let mut run = Scenario {
            seed,
            ..scenario.clone()
        };
        run.settings.pin = pace.pins;
        run
    })
}
