//! Experiments on one container of one workload.

use std::sync::Arc;

use crate::cluster::simulate;
use crate::kernel::Time;
use crate::spec::{
    Action, App, Container, Controller, Handler, Manifests, Pins, ProbeKind, PullPolicy, Role,
    Scenario, Service, Settings, Timing, Traffic, Workload, limits,
};
use crate::trace::{Body, Detail, ProbeResult, Record, Sink, Summary, What};

/// A run of the workload. `report` turns it into the command that replays it.
#[derive(Clone, Debug, Default)]
pub struct Experiment {
    pub timing: Timing,
    pub pins: Pins,
    pub duration: Time,
    /// By container: what differs from an app that nothing is said of.
    pub apps: Vec<(usize, App)>,
    pub action: Option<Action>,
    pub replicas: Option<u32>,
    pub warm: bool,
    pub traffic: Option<Traffic>,
}

impl Experiment {
    pub fn app(&mut self, container: usize) -> &mut App {
        let place = self
            .apps
            .iter()
            .position(|app| app.0 == container)
            .unwrap_or_else(|| {
                self.apps.push((container, App::default()));
                self.apps.len() - 1
            });
        &mut self.apps[place].1
    }

    /// Whether it needs an image to be pulled that the manifest says never to pull.
    pub fn overrides_pull_policy(&self, workload: &Workload, container: usize) -> bool {
        let pulls = self
            .apps
            .iter()
            .any(|(index, app)| *index == container && app.base.pull.is_some());
        pulls && workload.pod.containers[container].image_pull_policy == PullPolicy::Never
    }
}

/// The first time, from the experiment's onset on, that each thing happened to the container.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    /// By run. These are kept from before the onset too.
    pub starts: [Option<Time>; 2],
    /// By run: when the check that got it killed was sent, and when it failed.
    pub doomed: [Option<(Time, Time)>; 2],
    /// The readiness probe reached its threshold.
    pub withdrawn: Option<Time>,
    pub killing: Option<Time>,
    pub sigterm: Option<Time>,
    pub exit: Option<Time>,
    pub ready: Option<Time>,
    pub unready: Option<Time>,
}

struct Observer<'a> {
    container: &'a str,
    onset: Time,
    was_ready: bool,
    seen: Seen,
    is_enough: &'a dyn Fn(&Seen) -> bool,
}

impl Sink for Observer<'_> {
    fn record(&mut self, record: Record) {
        let (now, seen) = (record.t, &mut self.seen);
        let first = |slot: &mut Option<Time>| *slot = slot.or((now >= self.onset).then_some(now));
        match &record.body {
            Body::Process(process) if *process.container == *self.container => match process.what {
                What::Start => seen
                    .starts
                    .get_mut(process.run as usize)
                    .into_iter()
                    .for_each(|start| *start = start.or(Some(now))),
                What::Sigterm => first(&mut seen.sigterm),
                What::Exit { .. } => first(&mut seen.exit),
                _ => {}
            },
            Body::Probe(it)
                if *it.container == *self.container
                    && it.result == ProbeResult::Failure
                    && it.failures >= it.threshold =>
            {
                match seen.doomed.get_mut(it.run as usize) {
                    _ if it.probe == ProbeKind::Readiness => first(&mut seen.withdrawn),
                    Some(doomed) => *doomed = doomed.or(Some((it.began, now))),
                    None => {}
                }
            }
            Body::Event(event) if event.container.as_deref() == Some(self.container) => {
                first(&mut seen.killing)
            }
            Body::Row(row) => {
                let is_ready = row
                    .containers
                    .get(self.container)
                    .is_some_and(|status| status.ready);
                match (std::mem::replace(&mut self.was_ready, is_ready), is_ready) {
                    (false, true) => first(&mut seen.ready),
                    (true, false) => first(&mut seen.unready),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn detail(&self) -> Detail {
        Detail::Probes
    }

    fn has_enough(&self) -> bool {
        (self.is_enough)(&self.seen)
    }
}

pub struct Bench<'a> {
    pub workload: &'a Workload,
    pub index: usize,
    /// With the probes that are being tried, which need not be the manifest's.
    pub container: Container,
    scenario: Scenario,
}

impl<'a> Bench<'a> {
    pub fn new(settings: Settings, workload: &'a Workload, index: usize) -> Self {
        let mut own = workload.clone();
        if let Controller::Job(job) = &mut own.controller {
            job.parallelism = 1;
        }
        let scenario = Scenario {
            settings,
            workloads: vec![Arc::new(own)],
            applied: Manifests {
                workloads: 0..1,
                services: 0..0,
            },
            ..Scenario::default()
        };
        Bench {
            workload,
            index,
            container: workload.pod.containers[index].clone(),
            scenario,
        }
    }

    pub fn try_out(&mut self, container: Container) {
        Arc::make_mut(&mut self.scenario.workloads[0])
            .pod
            .containers[self.index] = container.clone();
        self.container = container;
    }

    /// A round time by which a healthy container has long been ready.
    pub fn settled(&self) -> Time {
        let start_up = self.workload.pod.containers.iter().enumerate().fold(
            Time::secs(10),
            |time, (index, container)| {
                let container = if index == self.index {
                    &self.container
                } else {
                    container
                };
                let probes = container
                    .probes()
                    .filter(|(kind, _)| index == self.index || *kind == ProbeKind::Startup);
                let probes = probes.map(|(_, it)| {
                    it.initial_delay_seconds
                        + it.period_seconds
                            * (i64::from(it.success_threshold.min(limits::CHECKED_FAILURES)) + 1)
                });
                let sleep = container.post_start.iter().filter_map(|hook| {
                    if let Handler::Sleep { seconds } = hook.handler {
                        Some(seconds)
                    } else {
                        None
                    }
                });
                probes
                    .chain(sleep)
                    .fold(time + Time::secs(5), |time, more| time + more)
            },
        );
        start_up.next_on(Time::ZERO, Time::secs(60))
    }

    /// A round time within which anything that the probes and the grace period do has been done.
    pub fn patience(&self) -> Time {
        let each = self.container.probes().map(|(_, probe)| {
            let checks = i64::from(probe.failure_threshold.min(limits::CHECKED_FAILURES)) + 2;
            probe.initial_delay_seconds
                + probe.period_seconds.max(probe.timeout_seconds) * checks
                + probe.termination_grace_period_seconds.unwrap_or_default()
        });
        each.fold(
            self.workload.pod.termination_grace_period_seconds + Time::secs(20),
            |sum, time| sum + time,
        )
        .next_on(Time::ZERO, Time::secs(60))
    }

    /// One in which nothing is wrong yet. A Job's containers are kept running.
    pub fn experiment(&self, (timing, pins): (Timing, Pins)) -> Experiment {
        let replicas = self.workload.replicas.map(|_| 1);
        let mut experiment = Experiment {
            timing,
            pins,
            duration: self.settled() + self.patience(),
            replicas,
            ..Experiment::default()
        };
        for (index, _) in self
            .workload
            .pod
            .containers
            .iter()
            .enumerate()
            .filter(|(_, it)| self.workload.is_job() && it.role == Role::Regular)
        {
            experiment.app(index).base.exit = Some(None);
        }
        experiment
    }

    fn set_up(&mut self, experiment: &Experiment, service: Option<&Service>) {
        let scenario = &mut self.scenario;
        (scenario.settings.timing, scenario.settings.pin) = (experiment.timing, experiment.pins);
        (scenario.duration, scenario.warm) = (experiment.duration, experiment.warm);
        (scenario.actions, scenario.traffic) = (
            Vec::from_iter(experiment.action.clone()),
            Vec::from_iter(experiment.traffic.clone()),
        );
        scenario.services = Vec::from_iter(service.cloned());
        scenario.applied.services = 0..scenario.services.len();
        let own = Arc::make_mut(&mut scenario.workloads[0]);
        own.replicas = experiment.replicas.or(self.workload.replicas);
        own.apps.clone_from(&self.workload.apps);
        for (index, app) in &experiment.apps {
            own.apps[*index] = app.clone();
            own.apps[*index].base.exit = app.base.exit.or(self.workload.apps[*index].base.exit);
        }
        let pulls = experiment.overrides_pull_policy(self.workload, self.index);
        own.pod.containers[self.index].image_pull_policy = if pulls {
            PullPolicy::IfNotPresent
        } else {
            self.container.image_pull_policy
        };
    }

    /// Runs until `measure` has a value. A run that meets a limit has seen what it saw up to then.
    pub fn observe<T>(
        &mut self,
        experiment: &Experiment,
        onset: Time,
        measure: impl Fn(&Seen) -> Option<T>,
    ) -> Option<T> {
        self.set_up(experiment, None);
        let is_enough = &|seen: &Seen| measure(seen).is_some();
        let mut observer = Observer {
            container: &self.container.name,
            onset,
            was_ready: false,
            seen: Seen::default(),
            is_enough,
        };
        _ = simulate(&self.scenario, &mut observer);
        measure(&observer.seen)
    }

    pub fn summarize<T>(
        &mut self,
        experiment: &Experiment,
        service: Option<&Service>,
        read: impl Fn(&Summary<'_>) -> Option<T>,
    ) -> Option<T> {
        self.set_up(experiment, service);
        let mut summary = Summary::new(&self.scenario.workloads);
        simulate(&self.scenario, &mut summary).ok()?;
        summary.finish(experiment.duration);
        read(&summary)
    }
}
