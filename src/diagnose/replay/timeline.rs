//! Evidence as a trace, so that every view can show it.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::diagnose::facts::{
    ContainerEvidence, Ended, EventEvidence, PodEvidence, Signal, State, When,
};
use crate::diagnose::read::Gatherer;
use crate::input::Diagnostic;
use crate::input::yaml::Node;
use crate::kernel::Time;
use crate::spec::{
    Condition, ConditionType, Container, DEFAULT_NAMESPACE, PodSpec, Reason, Role, Source, Version,
    Word,
};
use crate::trace::{
    Body, ContainerState, ContainerStatus, Event, EventReason, EventType, LastState, ObjectRef,
    Observed, Phase, PodRef, Process, Record, Row, Sighting, WallTime, What,
};

/// How much of the time before a watch's first change is shown.
const SHORTEST_LEAD: Time = Time::secs(60);

/// Turns one pod's listings into records whose time 0 is the timestamp `zero`.
struct Writer<'a> {
    id: Arc<PodRef>,
    zero: Time,
    records: &'a mut Vec<Record>,
    /// By container and run: whether its start or its exit has been written.
    written: BTreeSet<(String, u32, bool)>,
}

/// The pods of `kubectl get pods -w -o json` with any events, or `None` unless the input lists some
/// pod more than once. A listing has no time of its own, so it gets that of its latest timestamp.
pub fn watched_timeline(
    streams: &[Source],
    documents: &[Node],
) -> Result<Option<(Observed, Vec<Record>)>, Diagnostic> {
    let mut gatherer = Gatherer::default();
    for stream in streams {
        gatherer.read(&stream.name, &stream.text)?;
    }
    for document in documents {
        gatherer.read_node(document);
    }
    Ok(of_listings(gatherer))
}

fn of_listings(mut gatherer: Gatherer) -> Option<(Observed, Vec<Record>)> {
    let replaced = std::mem::take(&mut gatherer.replaced);
    if replaced.is_empty() {
        return None;
    }
    let pods = gatherer.finish(None).pods;
    let zero = pods.iter().filter_map(|pod| pod.created?.instant()).min()?;
    let (mut records, mut first_change) = (Vec::new(), Time::NEVER);
    for pod in &pods {
        let mut writer = Writer::new(pod, zero, &mut records);
        let earlier = replaced
            .iter()
            .filter(|other| other.name == pod.name && other.namespace == pod.namespace);
        writer.past(earlier.clone().next().unwrap_or(pod));
        let mut time = zero;
        for (place, listing) in earlier.chain([pod]).enumerate() {
            let before = time;
            time = time.max(listing.latest_timestamp().unwrap_or(time));
            if place > 0 && time > before {
                first_change = first_change.min(time - zero);
            }
            writer.listing(listing, time);
            if place == 0 {
                writer.sighting(time, true);
            }
        }
        writer.events(pod);
    }
    records.sort_by_key(|record| record.t);
    // The watch began at some time before its first change, which may be days after the creation.
    let watched = records.last()?.t - first_change.min(records.last()?.t);
    let lead = (watched / 4).max(SHORTEST_LEAD);
    let is_old = first_change != Time::NEVER && first_change > (watched + lead) * 4;
    let observed = Observed {
        clock: Some(WallTime {
            seconds: zero,
            has_date: true,
        }),
        begins: if is_old {
            first_change - lead
        } else {
            Time::ZERO
        },
        longest_name: pods
            .iter()
            .filter_map(|pod| Some(pod.name.as_ref()?.len()))
            .max()
            .unwrap_or(0),
        notes: vec!["Times of day are in UTC.".to_owned()],
        ..Observed::default()
    };
    Some((observed, records))
}

/// What one listing tells of a pod's past: the runs that it still has, and its events.
pub fn observed_timeline(pod: &PodEvidence, zero: Time) -> Vec<Record> {
    let mut records = Vec::new();
    let mut writer = Writer::new(pod, zero, &mut records);
    writer.past(pod);
    let time = pod.latest_timestamp().unwrap_or(pod.clock.now);
    writer.listing(pod, time);
    writer.sighting(time, true);
    writer.events(pod);
    records.sort_by_key(|record| record.t);
    records
}

/// With their numbers, oldest first. A waiting container's last state is of its latest run.
fn ended_runs(container: &ContainerEvidence) -> Vec<(u32, &Ended)> {
    let latest = container.restarts.unwrap_or_default();
    let mut runs = Vec::new();
    if let Some(last) = &container.last {
        let is_waiting = matches!(container.state, State::Waiting(_));
        runs.push((latest.saturating_sub(u32::from(!is_waiting)), last));
    }
    if let State::Terminated(ended) = &container.state {
        runs.push((latest, ended));
    }
    runs
}

impl<'a> Writer<'a> {
    fn new(pod: &PodEvidence, zero: Time, records: &'a mut Vec<Record>) -> Self {
        let id = PodRef {
            namespace: pod
                .namespace
                .clone()
                .unwrap_or(DEFAULT_NAMESPACE.to_owned()),
            name: pod.name.clone().unwrap_or("pod".to_owned()),
            uid: String::new(),
        };
        Writer {
            id: Arc::new(id),
            zero,
            records,
            written: BTreeSet::new(),
        }
    }

    fn write(&mut self, time: Time, body: Body) {
        let t = (time - self.zero).max(Time::ZERO);
        self.records.push(Record { t, body });
    }

    fn since_zero(&self, when: Option<When>) -> Option<Time> {
        Some(when?.instant()? - self.zero)
    }

    /// What the first listing of a pod tells of the time before it.
    fn past(&mut self, pod: &PodEvidence) {
        let mut steps = Vec::new();
        for (index, container) in pod.containers.iter().enumerate() {
            for (run, ended) in ended_runs(container) {
                steps.push((ended.started, index, run, State::Running(ended.started)));
                steps.push((ended.finished, index, run, State::Terminated(ended.clone())));
            }
            let run = container.restarts.unwrap_or_default();
            steps.push((
                container.running_since(),
                index,
                run,
                container.state.clone(),
            ));
        }
        let timed = steps
            .into_iter()
            .filter_map(|(when, index, run, state)| Some((when?.instant()?, index, run, state)));
        let mut steps: Vec<(Time, usize, u32, State)> = timed.collect();
        steps.sort_by_key(|&(time, ..)| time);

        let mut then = pod.clone();
        for container in &mut then.containers {
            *container = ContainerEvidence {
                spec: container.spec.clone(),
                ..ContainerEvidence::default()
            };
        }
        // A view knows of a pod from its first row.
        if let Some(&(time, ..)) = steps.first() {
            self.past_listing(&then, time);
        }
        for (time, index, run, state) in steps {
            then.containers[index].state = state;
            then.containers[index].restarts = Some(run);
            self.past_listing(&then, time);
        }
    }

    /// It has the runs, and nothing of when they were ready.
    fn past_listing(&mut self, pod: &PodEvidence, time: Time) {
        self.listing(pod, time);
        self.sighting(time, false);
    }

    fn sighting(&mut self, time: Time, holds: bool) {
        let sighting = Sighting {
            pod: self.id.clone(),
            earliest: time - self.zero,
            latest: Some(time - self.zero),
            holds,
        };
        self.write(time, Body::Sighting(sighting));
    }

    fn process(&mut self, container: &str, run: u32, when: Option<When>, what: What) {
        if let Some(time) = when.and_then(When::instant)
            && self
                .written
                .insert((container.to_owned(), run, what == What::Start))
        {
            let process = Process {
                pod: self.id.clone(),
                container: container.into(),
                run,
                what,
                cause: None,
                startup: Time::ZERO,
                faults: Vec::new(),
                waits_for: None,
            };
            self.write(time, Body::Process(process));
        }
    }

    fn listing(&mut self, pod: &PodEvidence, time: Time) {
        for container in &pod.containers {
            let name = &container.spec.name;
            for (run, ended) in ended_runs(container) {
                let exit = What::Exit {
                    code: ended.code.unwrap_or_default(),
                    oom: ended.is("OOMKilled"),
                };
                self.process(name, run, ended.started, What::Start);
                self.process(name, run, ended.started.and(ended.finished), exit);
            }
            self.process(
                name,
                container.restarts.unwrap_or_default(),
                container.running_since(),
                What::Start,
            );
        }
        let row = self.row(pod, time);
        self.write(time, Body::Row(row));
    }

    fn row(&self, pod: &PodEvidence, time: Time) -> Row {
        let all = || pod.containers.iter();
        let is_ready = all().all(|it| it.spec.role == Role::Init || it.ready == Some(true));
        let is_initialized = all()
            .any(|it| it.spec.role == Role::Regular && (it.is_running() || it.ended().is_some()));
        let has_status = all().any(|it| it.state != State::Unknown);
        let statuses = all()
            .filter(|_| has_status)
            .map(|it| (it.spec.name.as_str().into(), self.status(it)));
        let conditions = vec![
            Condition::new(ConditionType::Initialized, is_initialized, None),
            Condition::new(
                ConditionType::Ready,
                is_ready,
                (!is_ready).then_some(Reason::ContainersNotReady),
            ),
            Condition::new(
                ConditionType::PodScheduled,
                pod.is_scheduled != Some(false),
                None,
            ),
        ];
        let mut row = Row {
            pod: self.id.clone(),
            ready: Default::default(),
            status: Default::default(),
            restarts: Default::default(),
            age: Default::default(),
            phase: pod
                .phase
                .as_deref()
                .and_then(Phase::named)
                .unwrap_or_default(),
            reason: pod.reason.as_deref().map(Reason::from),
            conditions: conditions.into(),
            containers: statuses.collect(),
            spec: None,
            node: None,
            created_at: self.since_zero(pod.created),
            restarted_at: None,
            deleted_at: self.since_zero(pod.deleted()),
            cause: None,
            gone: false,
        };
        let roles = all().map(|it| Container {
            role: it.spec.role,
            ..Container::default()
        });
        let spec = PodSpec {
            containers: roles.collect(),
            ..PodSpec::default()
        };
        row.fill_cells(&spec, time - self.zero, &Version::default().traits());
        row
    }

    fn status(&self, container: &ContainerEvidence) -> ContainerStatus {
        let reason = |ended: &Ended| Reason::from(ended.reason.as_deref().unwrap_or("Error"));
        let mut status = ContainerStatus {
            started: container.started.or(Some(container.is_running())),
            ready: container.ready.unwrap_or_default(),
            restart_count: container
                .restarts
                .unwrap_or_default()
                .min(i32::MAX as u32 / 256),
            started_at: self.since_zero(container.running_since()),
            last_state: container.last.as_ref().map(|last| LastState {
                reason: reason(last),
                exit_code: last.code.unwrap_or_default(),
                started_at: self.since_zero(last.started),
                finished_at: self.since_zero(last.finished),
            }),
            ..ContainerStatus::default()
        };
        match &container.state {
            State::Unknown => {}
            State::Waiting(reason) => status.reason = reason.as_deref().map(Reason::from),
            State::Running(_) => status.state = ContainerState::Running,
            State::Terminated(ended) => {
                status.state = ContainerState::Terminated;
                status.reason = Some(reason(ended));
                status.exit_code = ended.code;
                status.started_at = self.since_zero(ended.started);
                status.finished_at = self.since_zero(ended.finished);
            }
        }
        status
    }

    /// Only the first and the last of a row of events have a time.
    fn events(&mut self, pod: &PodEvidence) {
        for event in &pod.events {
            let Some(told) = trouble_event(&self.id, event) else {
                continue;
            };
            let first = event.first.filter(|_| event.count > Some(1));
            for (when, count) in [(first, Some(1)), (event.last, event.count)] {
                if let Some(age) = pod.clock.age_of(when) {
                    let event = Event {
                        count,
                        ..told.clone()
                    };
                    self.write(pod.clock.now - age, Body::Event(event));
                }
            }
        }
    }
}

/// `None` unless it tells of trouble.
pub fn trouble_event(pod: &PodRef, event: &EventEvidence) -> Option<Event> {
    let (reason, message) = words(event)?;
    Some(Event {
        about: ObjectRef {
            namespace: pod.namespace.clone(),
            object: format!("pod/{}", pod.name),
        },
        uid: String::new(),
        container: event.container.as_deref().map(Into::into),
        kind: if event.is_warning {
            EventType::Warning
        } else {
            EventType::Normal
        },
        reason,
        message,
        count: event.count,
        cause: None,
    })
}

/// The events that tell of trouble, in as few of the kubelet's words as are free of secrets.
fn words(event: &EventEvidence) -> Option<(EventReason, String)> {
    Some(match &event.signal {
        Signal::ProbeFailed(check) => {
            let (first, rest) = check.probe.name().split_at(1);
            (
                EventReason::Unhealthy,
                format!("{}{rest} probe failed", first.to_uppercase()),
            )
        }
        Signal::Killed(probe) => (
            EventReason::Killing,
            format!("Container failed {probe} probe"),
        ),
        Signal::BackOff => (
            EventReason::BackOff,
            "Back-off restarting failed container".to_owned(),
        ),
        Signal::PostStartFailed => (
            EventReason::FailedPostStartHook,
            "PostStartHook failed".to_owned(),
        ),
        Signal::PullFailed => (EventReason::Failed, "Failed to pull image".to_owned()),
        Signal::StartFailed => (
            EventReason::Failed,
            "Error: the container could not be started".to_owned(),
        ),
        Signal::ConfigMissing { needed, .. } => (EventReason::Failed, needed.as_ref()?.not_found()),
        Signal::Unschedulable => (EventReason::FailedScheduling, event.message.clone()),
        _ => return None,
    })
}
