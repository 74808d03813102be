//! Each container's runs and states over a whole trace.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{
    ActionTaken, Body, Cause, ContainerState, Event, EventReason, Fraction, Health, PodRef,
    ProbeResult, Process, Record, Row, Sink, What,
};
use crate::kernel::Time;
use crate::spec::{ConditionStatus, ObjectId, Reason, words};

words!(
    /// What a container is doing.
    Band {
        Starting = "starting",
        Unready = "running, unready",
        Ready = "ready",
        Killing = "being killed",
        BackOff = "backing off",
        Exited = "exited",
    }
);

/// A value that holds from each time until the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Steps<T>(pub Vec<(Time, T)>);

impl<T> Default for Steps<T> {
    fn default() -> Self {
        Steps(Vec::new())
    }
}

impl<T: PartialEq> Steps<T> {
    pub fn set(&mut self, now: Time, value: T) {
        self.0.pop_if(|last| last.0 == now);
        if self.last() != Some(&value) {
            self.0.push((now, value));
        }
    }

    pub fn last(&self) -> Option<&T> {
        self.0.last().map(|last| &last.1)
    }

    /// Each value with its start and its end.
    pub fn spans(&self, end: Time) -> impl Iterator<Item = (Time, Time, &T)> {
        let ends = self.0.iter().skip(1).map(|step| step.0).chain([end]);
        self.0
            .iter()
            .zip(ends)
            .map(move |((from, value), to)| (*from, to.min(end), value))
            .filter(|span| span.0 < span.1)
    }
}

/// One life of a container's process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub number: u32,
    pub started: Time,
    /// Since the exit of the run before.
    pub waited: Option<Time>,
    pub exit: Option<(Time, i32)>,
    pub killed: Option<Time>,
}

impl Run {
    pub fn lived(&self) -> Option<Time> {
        self.exit.map(|exit| exit.0 - self.started)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ContainerLine {
    pub name: Arc<str>,
    pub runs: Vec<Run>,
    pub bands: Steps<Band>,
    pub failed_checks: Vec<Time>,
    /// What the status says of the run with this number.
    shown: Option<(u32, Band)>,
}

impl ContainerLine {
    fn living(&mut self) -> Option<&mut Run> {
        self.runs.last_mut().filter(|run| run.exit.is_none())
    }

    fn update_band(&mut self, now: Time) {
        let shown = self.shown;
        let Some(run) = self.living() else { return };
        let band = shown
            .filter(|shown| shown.0 == run.number)
            .map_or(Band::Starting, |shown| shown.1);
        let band = if run.killed.is_some() {
            Band::Killing
        } else {
            band
        };
        self.bands.set(now, band);
    }

    /// Only what comes after an exit tells what the gap is.
    fn call_gap(&mut self, band: Band) {
        if let Some((since, _)) = self.bands.0.pop_if(|last| last.1 == Band::Exited) {
            self.bands.set(since, band);
        }
    }

    fn note_process(&mut self, now: Time, process: &Process) {
        match process.what {
            What::Start => {
                let waited = self
                    .runs
                    .last()
                    .and_then(|run| run.exit)
                    .map(|exit| now - exit.0);
                // A recording's BackOff events may have been dropped by the rate limit.
                let backed_off = process.cause.is_none() && waited > Some(Time::secs(5));
                self.call_gap(if backed_off {
                    Band::BackOff
                } else {
                    Band::Starting
                });
                self.runs.push(Run {
                    number: process.run,
                    started: now,
                    waited,
                    exit: None,
                    killed: None,
                });
            }
            What::Sigterm | What::PreStop => self.note_kill(now),
            What::Exit { code, .. } => {
                if let Some(run) = self.living() {
                    run.exit = Some((now, code));
                    self.bands.set(now, Band::Exited);
                }
            }
            _ => {}
        }
        self.update_band(now);
    }

    fn note_kill(&mut self, now: Time) {
        if let Some(run) = self.living() {
            run.killed.get_or_insert(now);
        }
        self.update_band(now);
    }
}

#[derive(Clone, Debug)]
pub struct PodLine {
    pub pod: Arc<PodRef>,
    pub spec: Option<usize>,
    pub created: Time,
    pub gone: Option<Time>,
    pub containers: Vec<ContainerLine>,
    pub ready: Steps<Fraction>,
    /// The Ready condition.
    pub is_ready: Steps<bool>,
    pub restarts: Steps<u32>,
}

impl PodLine {
    fn container(&mut self, name: &Arc<str>) -> &mut ContainerLine {
        let index = self
            .containers
            .iter()
            .position(|line| line.name == *name)
            .unwrap_or_else(|| {
                let bands = Steps(vec![(self.created, Band::Starting)]);
                self.containers.push(ContainerLine {
                    name: name.clone(),
                    bands,
                    ..ContainerLine::default()
                });
                self.containers.len() - 1
            });
        &mut self.containers[index]
    }

    fn note_row(&mut self, now: Time, row: &Row) {
        self.ready.set(now, row.ready);
        self.is_ready.set(now, row.is_ready());
        self.restarts.set(now, row.restarts.count);
        self.gone = row.gone.then_some(now);
        let lost = row.is_on_lost_node();
        for (name, status) in row.containers.iter() {
            let line = self.container(name);
            if status.state == ContainerState::Running {
                let running = if status.started == Some(false) {
                    Band::Starting
                } else {
                    Band::Unready
                };
                line.shown = Some((
                    status.restart_count,
                    if status.ready && !lost {
                        Band::Ready
                    } else {
                        running
                    },
                ));
            }
            match status.reason {
                Some(Reason::CrashLoopBackOff) => line.call_gap(Band::BackOff),
                Some(Reason::ErrImagePull | Reason::ImagePullBackOff)
                    if line.living().is_none() =>
                {
                    line.bands.set(now, Band::BackOff)
                }
                _ if row.phase.is_terminal() && line.living().is_none() => {
                    line.bands.set(now, Band::Exited)
                }
                _ => {}
            }
            line.update_band(now);
        }
    }

    fn note_event(&mut self, now: Time, event: &Event) {
        let only = self
            .containers
            .first()
            .filter(|_| self.containers.len() == 1)
            .map(|line| line.name.clone());
        let Some(name) = event.container.clone().or(only) else {
            return;
        };
        let line = self.container(&name);
        match (&event.reason, event.cause) {
            (EventReason::Killing, Some(_)) => line.note_kill(now),
            (EventReason::BackOff, Some(Cause::BackOff { .. })) => line.call_gap(Band::BackOff),
            // A simulated trace has probe records for these.
            (EventReason::Unhealthy, _) if event.uid.is_empty() => line.failed_checks.push(now),
            _ => {}
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Timeline {
    /// In the order of their creation.
    pub pods: Vec<PodLine>,
    pub endpoints: BTreeMap<ObjectId, Steps<u32>>,
    /// Requests in 1,000 s.
    pub failing: BTreeMap<ObjectId, Steps<u64>>,
    pub dependencies: BTreeMap<String, Steps<Health>>,
    pub conditions: Vec<(ObjectId, String, Steps<Option<ConditionBand>>)>,
    pub actions: Vec<(Time, ActionTaken)>,
    live: HashMap<Arc<PodRef>, usize>,
}

words!(
    /// Of a condition of an operator's object.
    ConditionBand { True = "True", False = "False", Stale = "stale" }
);

impl Timeline {
    pub fn note(&mut self, record: &Record) {
        let now = record.t;
        match &record.body {
            Body::Row(row) => {
                if self.line(&row.pod).is_none_or(|line| line.gone.is_some()) {
                    self.begin(now, row);
                }
                self.line(&row.pod)
                    .into_iter()
                    .for_each(|line| line.note_row(now, row));
            }
            Body::Process(process) => {
                self.line(&process.pod).into_iter().for_each(|line| {
                    line.container(&process.container)
                        .note_process(now, process)
                });
            }
            Body::Probe(result) if result.result != ProbeResult::Success => {
                self.line(&result.pod)
                    .into_iter()
                    .for_each(|line| line.container(&result.container).failed_checks.push(now));
            }
            Body::Event(event) => {
                event
                    .pod()
                    .and_then(|pod| self.line(&pod))
                    .into_iter()
                    .for_each(|line| line.note_event(now, event));
            }
            Body::Endpoints(endpoints) => self
                .endpoints
                .entry(endpoints.service.id())
                .or_default()
                .set(now, endpoints.ready),
            Body::Traffic(mix) => {
                let failing = mix
                    .failing
                    .values()
                    .fold(0, |sum: u64, rate| sum.saturating_add(*rate));
                self.failing
                    .entry(mix.service.id())
                    .or_default()
                    .set(now, failing);
            }
            Body::Dependency(change) => self
                .dependencies
                .entry(change.dependency.clone())
                .or_default()
                .set(now, change.state),
            Body::Object(object) => self.note_object(now, object),
            Body::Action(action) => self.actions.push((now, action.clone())),
            _ => {}
        }
    }

    fn line(&mut self, pod: &PodRef) -> Option<&mut PodLine> {
        self.live.get(pod).map(|&index| &mut self.pods[index])
    }

    fn begin(&mut self, now: Time, row: &Row) {
        self.live.insert(row.pod.clone(), self.pods.len());
        let (ready, is_ready, restarts) = Default::default();
        let (pod, spec) = (row.pod.clone(), row.spec);
        self.pods.push(PodLine {
            pod,
            spec,
            created: now,
            gone: None,
            containers: Vec::new(),
            ready,
            is_ready,
            restarts,
        });
    }

    fn note_object(&mut self, now: Time, object: &super::ObjectStatus) {
        let id = object.about.id();
        for condition in &object.conditions {
            let known = self
                .conditions
                .iter()
                .position(|line| line.0 == id && line.1 == condition.kind.as_str());
            let index = known.unwrap_or_else(|| {
                self.conditions
                    .push((id.clone(), condition.kind.to_string(), Steps::default()));
                self.conditions.len() - 1
            });
            let band = match condition.status {
                _ if condition.observed_generation < object.generation => ConditionBand::Stale,
                ConditionStatus::True => ConditionBand::True,
                _ => ConditionBand::False,
            };
            self.conditions[index]
                .2
                .set(now, (!object.gone).then_some(band));
        }
    }
}

impl Sink for Timeline {
    fn record(&mut self, record: Record) {
        self.note(&record);
    }
}
