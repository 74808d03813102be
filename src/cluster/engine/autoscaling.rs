//! Runs each autoscaler: samples its pods, lets it sync, and scales its workload.
//!
//! One whose syncs would only repeat the last sleeps, and is woken by any change that it could see.
//! It then has the samples and the history that it would have had. Under `--checks` none sleeps.

use std::collections::BTreeMap;

use super::Cluster;
use crate::cluster::autoscaler::{Clock, Controller, Groups, ObservedPod, Target};
use crate::cluster::ids::{AutoscalerId, WorkloadId};
use crate::cluster::turn::Turn;
use crate::kernel::{Deadline, Draws, Id, Time};
use crate::kubelet::{ContainerId, SETTLED_FOR};
use crate::spec::{Metric, ObjectId, Resource, Scenario, Timing};
use crate::trace::{AutoscalerStatus, Body, Detail, ObjectRef, Recorder};

#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Awake,
    AsleepSince(Time),
    /// Its pods are older than it, and have yet to be given the samples that they would have.
    Warming,
}

struct Running<'a> {
    controller: Controller<'a>,
    clock: Clock,
    rest: Rest,
    next_sync: Time,
    next_sample: Time,
    next_scrape: Time,
    due: Deadline,
    written: Option<AutoscalerStatus>,
    recorder: Recorder,
}

/// Every autoscaler whose target is in the scenario.
#[derive(Default)]
pub struct Autoscalers<'a> {
    by_name: BTreeMap<&'a ObjectId, AutoscalerId>,
    by_target: BTreeMap<&'a ObjectId, Vec<AutoscalerId>>,
    /// `None` while it does not exist.
    entries: Vec<Option<Running<'a>>>,
}

impl<'a> Autoscalers<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let mut all = Autoscalers::default();
        for workload in &scenario.workloads {
            if !scenario.autoscalers.is_empty() && workload.has_replicas() {
                all.by_target.insert(&workload.id, Vec::new());
            }
        }
        for spec in &scenario.autoscalers {
            if let Some(of_target) = all.by_target.get_mut(&spec.target) {
                let next = AutoscalerId::new(all.by_name.len());
                let id = *all.by_name.entry(&spec.id).or_insert(next);
                of_target.extend((!of_target.contains(&id)).then_some(id));
            }
        }
        all.entries.resize_with(all.by_name.len(), || None);
        all
    }

    /// One that exists.
    pub fn find(&self, name: &ObjectId) -> Option<AutoscalerId> {
        let id = *self.by_name.get(name)?;
        self.entries[id].as_ref().map(|_| id)
    }

    fn running(&mut self, id: AutoscalerId) -> &mut Running<'a> {
        self.entries[id].as_mut().expect("it exists")
    }

    /// The names of all that scale this workload, where those are several.
    fn rivals(&self, target: &ObjectId) -> Vec<String> {
        let all = self.by_target[target]
            .iter()
            .filter_map(|&id| self.entries[id].as_ref());
        let specs = all
            .map(|it| it.controller.spec)
            .filter(|spec| spec.target == *target);
        let names: Vec<String> = specs
            .map(|spec| format!("{}/{}", spec.id.namespace, spec.id.name))
            .collect();
        if names.len() > 1 { names } else { Vec::new() }
    }
}

impl Cluster<'_, '_> {
    /// Applies the scenario's autoscaler at this place.
    pub fn apply_autoscaler(&mut self, place: usize) {
        let (now, spec) = (self.cx.now, &self.scenario.autoscalers[place]);
        if !self.autoscalers.by_target.contains_key(&spec.target) {
            return;
        }
        let id = self.autoscalers.by_name[&spec.id];
        let is_real = self.settings.timing != Timing::Ideal;
        let draws = is_real.then(|| Draws::new(self.scenario.seed, spec.id.fingerprint()));
        let is_warm = self.is_warming;
        let running = self.autoscalers.entries[id].get_or_insert_with(|| {
            let clock = Clock::new(
                draws,
                self.scenario.metric_resolution,
                (!is_warm).then_some(now),
            );
            Running {
                controller: Controller::new(spec, if is_warm { now - SETTLED_FOR } else { now }),
                rest: if is_warm || now > Time::ZERO {
                    Rest::Warming
                } else {
                    Rest::Awake
                },
                next_sync: if is_warm { now } else { clock.sync_after(now) },
                next_sample: clock.samples_around(now).1,
                next_scrape: clock.scrape_after(now - Time::MILLISECOND),
                clock,
                due: Deadline::UNSET,
                written: None,
                recorder: Recorder::default(),
            }
        });
        running.controller.update(spec);
        self.queue
            .reschedule(&mut running.due, Deadline::at(now), Turn::Autoscaler(id));
    }

    pub fn delete_autoscaler(&mut self, id: AutoscalerId) {
        let mut running = self.autoscalers.entries[id].take().expect("it exists");
        self.queue
            .reschedule(&mut running.due, Deadline::UNSET, Turn::Autoscaler(id));
        let mut status = running.controller.status;
        status.gone = true;
        self.cx.emit(Body::Autoscaler(Box::new(status)));
    }

    /// Something has changed in the workload, its pods or what they use.
    pub fn wake_autoscalers_of(&mut self, owner: WorkloadId) {
        if !self.autoscalers.entries.is_empty() {
            let of_target = self
                .autoscalers
                .by_target
                .get(&self.workloads[owner].spec.id);
            for id in of_target.cloned().unwrap_or_default() {
                self.wake_autoscaler(id);
            }
        }
    }

    pub fn wake_all_autoscalers(&mut self) {
        for id in AutoscalerId::all(self.autoscalers.entries.len()) {
            self.wake_autoscaler(id);
        }
    }

    fn wake_autoscaler(&mut self, id: AutoscalerId) {
        let now = self.cx.now;
        let Some(running) = &mut self.autoscalers.entries[id] else {
            return;
        };
        running.controller.changed_at = now;
        if let Rest::AsleepSince(since) = running.rest {
            let (clock, before) = (running.clock, since.max(now - Time::MILLISECOND));
            running.controller.repeat_until(clock.last_sync(before));
            running.next_sync = clock.sync_after(before);
            self.resume_sampling(id, before);
            self.schedule_autoscaler(id);
        }
    }

    fn target_of(&mut self, id: AutoscalerId) -> Option<WorkloadId> {
        let spec = self.autoscalers.running(id).controller.spec;
        self.find_existing(&spec.target)
    }

    fn suspend_sampling(&mut self, id: AutoscalerId) {
        let now = self.cx.now;
        if let Some(target) = self.target_of(id) {
            self.servers.visit(target, |server, meters| {
                let (sample, (cores, _)) = (server.sample(now, meters), server.in_use(now, meters));
                server.samples.suspend(sample, cores);
            });
        }
    }

    /// Gives the pods the samples that they would have had by `until`.
    fn resume_sampling(&mut self, id: AutoscalerId, until: Time) {
        let running = self.autoscalers.running(id);
        let times = running.clock.samples_at(until);
        running.rest = Rest::Awake;
        running.next_scrape = running.clock.scrape_after(until);
        running.next_sample = running.clock.samples_around(until).1;
        if let Some(target) = self.workloads.find(&running.controller.spec.target) {
            self.servers
                .visit(target, |server, _| server.samples.resume(times));
        }
    }

    fn schedule_autoscaler(&mut self, id: AutoscalerId) {
        let running = self.autoscalers.running(id);
        let next_metric = running.next_sample.min(running.next_scrape);
        let due = Deadline::at(running.next_sync.min(next_metric));
        self.queue
            .reschedule(&mut running.due, due, Turn::Autoscaler(id));
    }

    pub fn run_autoscaler(&mut self, id: AutoscalerId) {
        let now = self.cx.now;
        self.autoscalers.running(id).due = Deadline::UNSET;
        if self.autoscalers.running(id).rest == Rest::Warming {
            self.suspend_sampling(id);
            self.resume_sampling(id, now);
        }
        let target = self.target_of(id);
        self.gather_metrics(id, target);
        let running = self.autoscalers.running(id);
        let mut may_sleep = false;
        if running.next_sync <= now {
            running.next_sync = running.clock.sync_after(now);
            may_sleep = self.sync_autoscaler(id, target);
        }
        let running = self.autoscalers.running(id);
        if running.written.as_ref() != Some(&running.controller.status) {
            let status = running.written.insert(running.controller.status.clone());
            self.cx.emit(Body::Autoscaler(Box::new(status.clone())));
        }
        if may_sleep && self.is_steady(id, target) {
            self.autoscalers.running(id).rest = Rest::AsleepSince(now);
            self.suspend_sampling(id);
        } else {
            self.schedule_autoscaler(id);
        }
    }

    /// Lets cAdvisor sample and metrics-server scrape, where each is due.
    fn gather_metrics(&mut self, id: AutoscalerId, target: Option<WorkloadId>) {
        let (now, running) = (self.cx.now, self.autoscalers.running(id));
        let (clock, is_sampled) = (running.clock, running.next_sample <= now);
        let is_scraped = running.next_scrape <= now;
        if is_sampled {
            running.next_sample = clock.samples_around(now).1;
        }
        running.next_scrape = clock.scrape_after(now);
        if let Some(target) = target.filter(|_| is_sampled || is_scraped) {
            self.servers.visit(target, |server, meters| {
                let counters = server.sample(now, meters);
                if is_sampled {
                    server.samples.take(counters);
                }
                if is_scraped {
                    server.samples.scrape(clock.resolution, counters);
                }
            });
        }
    }

    /// Returns whether a sync like it could be left out of the trace.
    fn sync_autoscaler(&mut self, id: AutoscalerId, target: Option<WorkloadId>) -> bool {
        let (now, spec) = (self.cx.now, self.autoscalers.running(id).controller.spec);
        let found = target.map(|target| Target {
            replicas: self.workloads[target].replicas,
            groups: spec
                .metrics
                .iter()
                .map(|it| self.observe(target, it))
                .collect(),
            rivals: self.autoscalers.rivals(&spec.target),
        });
        let records_events = self.records_events();
        let running = self.autoscalers.running(id);
        let decision = running.controller.sync(now, found);
        for message in decision.events.iter().filter(|_| records_events) {
            let about = ObjectRef::clone(&running.controller.status.about);
            let event = running
                .recorder
                .event(now, about, None, message, self.cx.traits);
            self.cx.emit(Body::Event(event));
        }
        if let Some((target, replicas)) = target.zip(decision.scale_to) {
            let entry = &self.workloads[target];
            let (spec, template) = (entry.spec.clone(), entry.template().clone());
            self.update_workload(target, spec, &template, replicas);
        }
        self.cx.detail != Detail::Checks && (decision.events.is_empty() || !records_events)
    }

    /// The workload's pods as one metric has them, and whether the scenario says what they use.
    fn observe(&self, target: WorkloadId, metric: &Metric) -> (Groups, bool) {
        let workload = &self.workloads[target];
        let mut groups = Groups::default();
        let mut servers = self.servers.of(target).peekable();
        // Most pods have the manifest of the one before.
        let mut known: Option<(usize, i128, Option<ContainerId>)> = None;
        for &id in &workload.pods {
            let pod = &self.pods[id].pod;
            let template = pod.template();
            let (_, request, container) = match known {
                Some(known) if known.0 == template.spec => known,
                _ => {
                    let own = &template.workload;
                    if let Some(container) = metric.missing_request(own) {
                        let names = || (pod.id().name.clone(), container.to_owned());
                        groups.missing_request.get_or_insert_with(names);
                    }
                    let place = |name: &String| own.container(name).unwrap_or(own.apps.len());
                    let container = metric.container.as_ref().map(place).map(ContainerId::new);
                    *known.insert((template.spec, metric.request(own).unwrap_or(0), container))
                }
            };
            while servers.next_if(|(other, _)| *other < id).is_some() {}
            let own = servers.next_if(|(other, _)| *other == id);
            let scraped = own.filter(|_| !pod.runtime().is_kubelet_away);
            let observed = ObservedPod {
                summary: pod.summary(),
                times: pod.start_and_last_transition(),
                reading: scraped.and_then(|(_, servers)| servers.reading(container)),
                request,
            };
            groups.add(&observed, metric.resource, self.cx.now);
        }
        (groups, metric.has_load(&workload.spec))
    }

    /// Whether nothing that it goes by has changed for as long as it remembers, or is changing.
    fn is_steady(&mut self, id: AutoscalerId, target: Option<WorkloadId>) -> bool {
        let Running {
            controller, clock, ..
        } = self.autoscalers.running(id);
        if self.cx.now - controller.changed_at <= controller.settles_in() + clock.longest_delay() {
            return false;
        }
        let mut metrics = controller.spec.metrics.iter();
        let mut has_moving_memory = false;
        if let Some(target) = target.filter(|_| metrics.any(|it| it.resource == Resource::Memory)) {
            self.servers.visit(target, |it, _| {
                has_moving_memory |= it.levels.memory.slope != 0.0
            });
        }
        !has_moving_memory
    }
}
