//! One container of one pod, with the events that are about it.

use std::sync::Arc;

use crate::input::kubectl::{
    ContainerEvidence, Ended, EventEvidence, Moment, PodEvidence, RowEvidence, Signal, State,
    Symptom, When,
};
use crate::kernel::Time;
use crate::spec::{Port, ProbeKind, Role, Version};

/// The kubelet sends so many events of one type about a pod, and then one every five minutes.
const EVENT_BURST: u32 = 25;
/// Events expire after an hour, so they tell the whole life only of a pod that is younger than this.
pub const EVENTS_LAST: Time = Time::secs(55 * 60);

/// The rows of events of one kind, taken together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seen {
    pub count: Option<u32>,
    pub first: Option<Moment>,
    pub last: Option<Moment>,
}

/// One container's evidence.
#[derive(Clone)]
pub struct Case {
    pub pod: Arc<PodEvidence>,
    pub index: usize,
    pub version: Version,
}

impl Case {
    pub fn container(&self) -> &ContainerEvidence {
        &self.pod.containers[self.index]
    }

    pub fn place_in_list(&self) -> usize {
        let is_regular = |container: &ContainerEvidence| container.spec.role == Role::Regular;
        let before = self.pod.containers[..self.index].iter();
        before
            .filter(|other| is_regular(other) == is_regular(self.container()))
            .count()
    }

    /// How much the input says of it, for choosing among replicas.
    pub fn richness(&self) -> (bool, usize, bool, Option<u32>) {
        let container = self.container();
        (
            container.has_spec,
            self.events().count(),
            container.ended().is_some(),
            container.restarts,
        )
    }

    /// Before 1.35 `describe` does not say which container a probe's event is about, so that goes by
    /// who has such a probe.
    pub fn events(&self) -> impl Iterator<Item = &EventEvidence> {
        let container = self.container();
        self.pod
            .events
            .iter()
            .filter(move |event| match (&event.container, &event.signal) {
                (Some(name), _) => container.name().is_none_or(|own| own == name),
                (None, Signal::ProbeFailed { probe, port, .. })
                    if self.pod.containers.len() > 1 =>
                {
                    let own = container.spec.probe(*probe).map(|own| own.handler.port());
                    match (own, port) {
                        (Some(Some(Port::Number(own))), Some(port)) => own == port,
                        (own, _) => own.is_some(),
                    }
                }
                (None, _) => true,
            })
    }

    /// What its states and its events tell.
    pub fn signals(&self) -> impl Iterator<Item = &Signal> {
        let of_events = self.events().map(|event| &event.signal);
        self.container().signal.iter().chain(of_events)
    }

    pub fn seen(&self, is_it: impl Fn(&Signal) -> bool) -> Option<Seen> {
        let moment = |when: Option<When>| {
            // An age cannot be held to a timestamp without the time of the output.
            let when = when.filter(|when| self.pod.is_now_known || when.instant().is_some());
            Some(self.pod.moment(when?))
        };
        let each = self
            .events()
            .filter(|event| is_it(&event.signal))
            .map(|event| Seen {
                count: event.count,
                first: moment(event.first),
                last: moment(event.last),
            });
        each.reduce(|one, other| {
            let pick =
                |one: Option<Moment>, other: Option<Moment>, is_older: bool| match (one, other) {
                    (Some(one), Some(other)) => Some(if (one > other) == is_older {
                        one
                    } else {
                        other
                    }),
                    _ => one.or(other),
                };
            Seen {
                count: one
                    .count
                    .zip(other.count)
                    .map(|(one, other)| one.saturating_add(other)),
                first: pick(one.first, other.first, true),
                last: pick(one.last, other.last, false),
            }
        })
    }

    pub fn seen_as(&self, signal: &Signal) -> Option<Seen> {
        self.seen(|seen| seen == signal)
    }

    /// The failures of one probe, but for checks that could not be run.
    pub fn failures(&self, of: ProbeKind) -> Option<Seen> {
        self.failures_with(of, |symptom| symptom != Symptom::Errored)
    }

    pub fn failures_with(&self, of: ProbeKind, is_it: impl Fn(Symptom) -> bool) -> Option<Seen> {
        self.seen(|signal| matches!(signal, Signal::ProbeFailed { probe, symptom, .. } if *probe == of && is_it(*symptom)))
    }

    /// The ways in which a probe has failed, the most telling first.
    pub fn symptoms(&self, of: ProbeKind) -> Vec<Symptom> {
        let mut counted = Vec::new();
        for event in self.events() {
            if let Signal::ProbeFailed { probe, symptom, .. } = event.signal
                && probe == of
            {
                let tells = !matches!(symptom, Symptom::Cut | Symptom::Errored);
                // With no counts, an answer tells more than the refusals of a process that is starting.
                counted.push((tells, event.count, symptom != Symptom::Refused, symptom));
            }
        }
        counted.sort_by(|one, other| other.cmp(one));
        counted.into_iter().map(|(.., symptom)| symptom).collect()
    }

    /// The probe's handler as its events show it, for an input that lacks the spec.
    pub fn probed(&self, of: ProbeKind) -> (Option<u16>, Option<&str>) {
        let found = self.events().find_map(|event| match &event.signal {
            Signal::ProbeFailed {
                probe,
                port: Some(port),
                path,
                ..
            } if *probe == of => Some((*port, path.as_deref())),
            _ => None,
        });
        (
            found.map(|(port, _)| port),
            found.and_then(|(_, path)| path),
        )
    }

    /// Whether the rate limit may be holding the pod's warnings, or its other events, back.
    /// Before 1.32 they share one limit.
    pub fn is_throttled(&self, warnings: bool) -> bool {
        let shares_one = !self.version.traits().spam_key_has_event_type;
        let events = self
            .pod
            .events
            .iter()
            .filter(|event| shares_one || event.is_warning == warnings);
        let counts = events.map(|event| event.count.unwrap_or(EVENT_BURST));
        // Each run has a Started event, so a lower count shows that some were dropped.
        let starts = self.seen_as(&Signal::Started).and_then(|seen| seen.count);
        let lacks_starts = self
            .container()
            .restarts
            .is_some_and(|restarts| starts.unwrap_or_default() <= restarts);
        counts.fold(0, u32::saturating_add) >= EVENT_BURST
            || lacks_starts && (shares_one || !warnings)
    }

    /// Failing a timestamp or a row, the pod is as old as its Scheduled event.
    pub fn creation(&self) -> Option<Moment> {
        let scheduled = self.seen_as(&Signal::Scheduled).and_then(|seen| seen.last);
        self.pod
            .created
            .map(|created| self.pod.moment(created))
            .or(scheduled)
    }

    pub fn pod_age(&self) -> Option<Time> {
        Some(self.creation()?.age)
    }

    /// How far the pod's clock may be off. Past ten minutes kubectl cuts an age to the minute.
    pub fn vagueness(&self) -> Time {
        let of_events = self.seen(|_| true).and_then(|seen| seen.first);
        let moments = [self.creation(), of_events].into_iter().flatten();
        moments.map(|moment| moment.cut).max().unwrap_or_default()
    }

    /// Whether its events go back to its creation.
    pub fn is_young(&self) -> bool {
        self.pod_age().is_some_and(|age| age < EVENTS_LAST)
    }

    /// When its first run started.
    pub fn first_start(&self) -> Option<Moment> {
        let container = self.container();
        let from_status = match (container.restarts, &container.state) {
            (Some(0), _) => container
                .running_since()
                .or(container.ended().and_then(|ended| ended.started)),
            (Some(1), State::Running(_) | State::Terminated(_)) => {
                container.last.as_ref().and_then(|last| last.started)
            }
            _ => None,
        };
        let from_events = self.seen_as(&Signal::Started).filter(|_| self.is_young());
        from_status
            .map(|when| self.pod.moment(when))
            .or(from_events.and_then(|seen| seen.first))
    }

    pub fn running_for(&self) -> Option<Time> {
        let container = self.container();
        let restarted = container
            .last
            .as_ref()
            .and_then(|last| last.finished)
            .filter(|_| container.is_running());
        self.pod.age_of(container.running_since().or(restarted))
    }

    pub fn lifetime(&self) -> Option<Time> {
        self.container().ended()?.lifetime()
    }

    pub fn ended_ago(&self) -> Option<Time> {
        self.pod.age_of(self.container().ended()?.finished)
    }

    pub fn exit_code(&self) -> Option<i32> {
        self.container().ended()?.code
    }
}

/// The pod with at least one container. Where the input has only rows or events, the container is
/// the one that those are about.
pub fn completed(pod: &PodEvidence) -> PodEvidence {
    let mut pod = pod.clone();
    let row = pod.rows.last().cloned();
    if pod.containers.is_empty() {
        let mut container = row
            .as_ref()
            .map(|row| container_of_row(row, &pod.rows))
            .unwrap_or_default();
        let is_telling =
            |event: &&EventEvidence| event.is_warning || matches!(event.signal, Signal::Killed(_));
        let mut named: Vec<&String> = pod
            .events
            .iter()
            .filter_map(|event| event.container.as_ref())
            .collect();
        named.dedup();
        let telling = pod
            .events
            .iter()
            .filter(is_telling)
            .find_map(|event| event.container.as_ref());
        container.spec.name = telling
            .or(named.first().copied().filter(|_| named.len() == 1))
            .cloned()
            .unwrap_or_default();
        let starts = pod.events.iter().filter(|event| {
            event.signal == Signal::Started && event.container.as_deref() == container.name()
        });
        let starts = starts.filter_map(|event| event.count).max();
        container.restarts = container
            .restarts
            .or(starts.map(|starts| starts.saturating_sub(1)));
        pod.containers.push(container);
    }
    if let Some(row) = row {
        pod.created = pod.created.or(row.created);
        pod.is_deleting |= row.status == "Terminating";
        match row.status.as_str() {
            "Evicted" => pod.reason = Some(row.status),
            "Running" | "Pending" => pod.phase = pod.phase.or(Some(row.status)),
            _ => {}
        }
        if let [only] = &mut pod.containers[..] {
            only.restarts = only.restarts.or(row.restarts);
        }
    }
    pod
}

fn container_of_row(row: &RowEvidence, all: &[RowEvidence]) -> ContainerEvidence {
    const ENDED: [&str; 5] = [
        "Completed",
        "Error",
        "OOMKilled",
        "StartError",
        "ContainerCannotRun",
    ];
    let reason_of = |row: &RowEvidence| row.status.trim_start_matches("Init:").to_owned();
    let ended = |row: &RowEvidence| {
        let reason = reason_of(row);
        ENDED.contains(&reason.as_str()).then(|| Ended {
            reason: Some(reason),
            ..Ended::default()
        })
    };
    let reason = reason_of(row);
    let mut container = ContainerEvidence {
        state: match ended(row) {
            Some(ended) => State::Terminated(ended),
            None if ["Running", "NotReady", "Terminating", ""].contains(&reason.as_str())
                || reason.contains('/') =>
            {
                State::Running(None)
            }
            None => State::Waiting(Some(reason)),
        },
        ready: row.ready.map(|(ready, all)| ready == all),
        restarts: row.restarts,
        ..ContainerEvidence::default()
    };
    if row.restarts > Some(0) {
        // A watch may have caught how it ended.
        let last = all.iter().rev().find_map(ended).unwrap_or_default();
        container.last = Some(Ended {
            finished: row.restarted,
            ..last
        });
    }
    if row.status.starts_with("Init:") {
        container.spec.role = Role::Init;
    }
    container
}
