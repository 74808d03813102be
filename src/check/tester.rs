//! Runs experiments on one container of one workload.

use super::reactions::Hang;
use std::sync::Arc;

use super::experiment::{Experiment, Pace};
use super::observer::{Milestones, Observer};
use crate::analysis::follow::{alone, follow};
use crate::cluster::simulate;
use crate::kernel::Time;
use crate::spec::{
    Container, Controller, Probe, ProbeKind, PullPolicy, Role, Scenario, Service, Settings, Traits,
    WallClock, Workload, limits,
};
use crate::trace::Summary;

/// Experiments begin and end on whole minutes, so that their replays are easy to read.
const ROUND: Time = Time::secs(60);
/// More than the lags before a pod's first container starts.
const POD_START_MARGIN: Time = Time::secs(10);
/// More than the lags of one container's start, or than an init container's assumed work.
const CONTAINER_START_MARGIN: Time = Time::secs(5);
/// More than the lags of a kill and the start that follows.
const RESTART_MARGIN: Time = Time::secs(20);

/// What a CronJob has in an experiment, so that it makes one Job.
pub const RARE_SCHEDULE: &str = "0 0 1 1 *";

/// A scenario that has only the workload, with one of its containers under test.
pub struct Tester<'a> {
    pub workload: &'a Workload,
    /// The container's place in the pod.
    pub index: usize,
    /// With the probes that are being tried, which need not be the manifest's.
    pub container: Container,
    /// By probe, once they have been tried on that container.
    pub hangs: [Option<Vec<Hang>>; 3],
    scenario: Scenario,
}

/// A threshold, as far as `check` follows it.
fn checks(threshold: u32) -> i64 {
    threshold.min(limits::CHECKED_FAILURES).into()
}

/// One period more than its passes, for the phase of the first.
fn time_to_pass(probe: &Probe) -> Time {
    probe.initial_delay_seconds + probe.period_seconds * (checks(probe.success_threshold) + 1)
}

/// Two checks more than its failures: for the phase of the first, and the timeout of the last.
fn time_to_kill(probe: &Probe) -> Time {
    let each = probe.period_seconds.max(probe.timeout_seconds);
    probe.initial_delay_seconds
        + each * (checks(probe.failure_threshold) + 2)
        + probe.termination_grace_period_seconds.unwrap_or_default()
}

impl<'a> Tester<'a> {
    pub fn new(settings: Settings, workload: &'a Workload, index: usize) -> Self {
        let mut own = workload.clone();
        own.paused = false;
        own.autoscaled = None;
        if let Some(cron) = &mut own.cron {
            cron.schedule = RARE_SCHEDULE.to_owned();
            cron.suspend = false;
        }
        if let Controller::Job(job) = &mut own.controller {
            job.parallelism = 1;
            job.suspend = false;
        }
        let scenario = Scenario {
            start_time: WallClock::just_before(own.cron.iter()),
            ..alone(own, settings)
        };
        Tester {
            workload,
            index,
            container: workload.pod.containers[index].clone(),
            hangs: Default::default(),
            scenario,
        }
    }

    pub fn traits(&self) -> Traits {
        self.scenario.settings.version.traits()
    }

    /// Later experiments have this in place of the manifest's container.
    pub fn try_out(&mut self, container: Container) {
        self.container = container;
        self.hangs = Default::default();
    }

    /// A round time by which a healthy container has long been ready.
    pub fn settled(&self) -> Time {
        let mut time = POD_START_MARGIN;
        for (index, container) in self.workload.pod.containers.iter().enumerate() {
            let container = if index == self.index {
                &self.container
            } else {
                container
            };
            time += CONTAINER_START_MARGIN;
            for (kind, probe) in container.probes() {
                // Of another container's probes, only a startup probe can hold this one back.
                if index == self.index || kind == ProbeKind::Startup {
                    time += time_to_pass(probe);
                }
            }
            if let Some(hook) = &container.post_start
                && let Some(seconds) = hook.handler.sleeps_at_least()
            {
                time += seconds;
            }
        }
        time.next_on(Time::ZERO, ROUND)
    }

    /// A round time within which anything that the probes and the grace period do has been done.
    fn longest_reaction(&self) -> Time {
        let mut time = self.workload.pod.termination_grace_period_seconds + RESTART_MARGIN;
        for (_, probe) in self.container.probes() {
            time += time_to_kill(probe);
        }
        time.next_on(Time::ZERO, ROUND)
    }

    /// An experiment on one healthy pod, for the caller to add a trouble to. A Job's containers are
    /// kept running.
    pub fn experiment(&self, pace: Pace) -> Experiment {
        let mut experiment = Experiment {
            pace,
            duration: self.settled() + self.longest_reaction(),
            replicas: self.workload.has_replicas().then_some(1),
            ..Experiment::default()
        };
        for (index, container) in self.workload.pod.containers.iter().enumerate() {
            if self.workload.is_job() && container.role == Role::Regular {
                experiment.app_mut(index).base.exit = Some(None);
            }
        }
        experiment.make_healthy(self.workload);
        experiment
    }

    fn set_up(&mut self, experiment: &Experiment, service: Option<&Service>) {
        let scenario = &mut self.scenario;
        scenario.settings.timing = experiment.pace.timing;
        scenario.settings.pin = experiment.pace.pins;
        scenario.duration = experiment.duration;
        scenario.warm = experiment.warm;
        scenario.actions = Vec::from_iter(experiment.action.clone());
        scenario.traffic = Vec::from_iter(experiment.traffic.clone());
        scenario.services = Vec::from_iter(service.cloned());
        scenario.applied.services = 0..scenario.services.len();

        let own = Arc::make_mut(&mut scenario.workloads[0]);
        own.replicas = experiment
            .replicas
            .or(Some(self.workload.settled_replicas()));
        own.apps.clear();
        for (index, container) in own.pod.containers.iter_mut().enumerate() {
            let usual = &self.workload.apps[index];
            let mut app = experiment.app(index).unwrap_or(usual).clone();
            app.base.exit = app.base.exit.or(usual.base.exit);
            app.base.on_term = app.base.on_term.or(usual.base.on_term);
            own.apps.push(app);
            if index == self.index {
                if *container != self.container {
                    container.clone_from(&self.container);
                }
                if experiment.overrides_pull_policy(self.workload, self.index) {
                    container.image_pull_policy = PullPolicy::IfNotPresent;
                }
            }
        }
        if own.settled_replicas() > 1 || !scenario.actions.is_empty() {
            scenario.nodes = scenario.nodes_needed();
        }
    }

    /// Runs until `measure` has a value. A run that meets a limit has seen what it saw up to then.
    pub fn observe<T>(
        &mut self,
        experiment: &Experiment,
        onset: Time,
        measure: impl Fn(&Milestones) -> Option<T>,
    ) -> Option<T> {
        measure(&self.watch(experiment, onset, &|seen| measure(seen).is_some()))
    }

    /// Runs until it has seen enough.
    pub fn watch(
        &mut self,
        experiment: &Experiment,
        onset: Time,
        is_enough: &dyn Fn(&Milestones) -> bool,
    ) -> Milestones {
        self.set_up(experiment, None);
        let mut observer = Observer {
            onset,
            is_enough,
            was_ready: false,
            seen: Milestones::default(),
        };
        follow(&self.scenario, &self.container.name, &mut observer);
        observer.seen
    }

    /// Runs to the end, with the Service if there is one, and reads the totals.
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
