//! One container of one pod, with the events that are about it.

use std::sync::Arc;

use super::{Cause, Verdict};
use crate::diagnose::facts::{
    Check, ContainerEvidence, EventEvidence, Moment, PodEvidence, Signal, Symptom, When,
};
use crate::kernel::Time;
use crate::spec::{Port, ProbeKind, Version};

/// The kubelet sends so many events about a pod, and then one every five minutes.
const EVENT_BURST: u32 = 25;
/// Events expire after an hour, so they tell the whole life only of a pod that is younger than this.
pub const EVENTS_LAST: Time = Time::secs(55 * 60);

/// Rows of events taken together, with times that can be held to the pod's timestamps.
#[derive(Clone, Copy, Debug, Default)]
pub struct EventSeries {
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

    /// A verdict that this event of the pod decides.
    pub fn verdict(&self, cause: Cause, event: Option<&EventEvidence>) -> Verdict {
        let deciding = event.and_then(|event| {
            self.pod
                .events
                .iter()
                .position(|each| std::ptr::eq(each, event))
        });
        Verdict {
            deciding,
            ..Verdict::of(cause)
        }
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

    /// Its own and the whole pod's, oldest first.
    pub fn events(&self) -> impl DoubleEndedIterator<Item = &EventEvidence> {
        self.pod
            .events
            .iter()
            .filter(|event| self.is_about_it(event))
    }

    /// Before 1.35 `describe` names no container for many events, so those go by who has such a
    /// probe, or such an image.
    fn is_about_it(&self, event: &EventEvidence) -> bool {
        let (container, all) = (self.container(), &self.pod.containers);
        if let Some(name) = &event.container {
            return container
                .name()
                .map_or(all.iter().all(|other| other.name() != Some(name)), |own| {
                    own == name
                });
        }
        let fits = |it: &ContainerEvidence| match &event.signal {
            Signal::ProbeFailed(check) => it.spec.probe(check.probe).is_some_and(|probe| {
                match (probe.handler.port(), check.port) {
                    (Some(Port::Number(own)), Some(port)) => *own == port,
                    _ => true,
                }
            }),
            // `Error: ImagePullBackOff` names no image.
            Signal::PullFailed if !event.message.contains('"') => it
                .waiting_for()
                .is_some_and(|reason| reason.contains("Image")),
            Signal::Pulling | Signal::Pulled | Signal::PullFailed => {
                event.message.contains(&format!("\"{}\"", it.spec.image))
            }
            Signal::BackOff => it.restarts != Some(0) || !it.is_running() && !it.is_on_its_way(),
            _ => true,
        };
        all.len() == 1 || fits(container) || !all.iter().any(fits) && !container.is_init()
    }

    pub fn newest(&self, is_it: impl Fn(&Signal) -> bool) -> Option<&EventEvidence> {
        self.events().rfind(|event| is_it(&event.signal))
    }

    pub fn newest_as(&self, signal: &Signal) -> Option<&EventEvidence> {
        self.newest(|seen| seen == signal)
    }

    pub fn seen(&self, is_it: impl Fn(&Signal) -> bool) -> Option<EventSeries> {
        let clock = self.pod.clock;
        // An age cannot be held to a timestamp without the time of the output.
        let moment = |when: Option<When>| {
            Some(clock.moment(when.filter(|when| clock.is_known() || when.instant().is_some())?))
        };
        let events: Vec<&EventEvidence> = self
            .events()
            .filter(|event| !event.is_status && is_it(&event.signal))
            .collect();
        events.first()?;
        Some(EventSeries {
            count: events
                .iter()
                .try_fold(0, |sum: u32, event| Some(sum.saturating_add(event.count?))),
            first: events
                .iter()
                .filter_map(|event| moment(event.first))
                .max_by_key(|moment| moment.age),
            last: events
                .iter()
                .filter_map(|event| moment(event.last))
                .min_by_key(|moment| moment.age),
        })
    }

    pub fn seen_as(&self, signal: &Signal) -> Option<EventSeries> {
        self.seen(|seen| seen == signal)
    }

    /// The events of one probe's checks, but for those that came as the container ended.
    pub fn checks(
        &self,
        of: ProbeKind,
    ) -> impl DoubleEndedIterator<Item = (&EventEvidence, &Check)> {
        let all = self
            .events()
            .filter_map(|event| Some((event, event.check()?)));
        all.filter(move |(_, check)| check.probe == of && check.symptom != Symptom::Gone)
    }

    /// The failures of one probe that count towards its threshold.
    pub fn failures(&self, of: ProbeKind) -> Option<EventSeries> {
        self.failures_with(of, |check| {
            !check.is_error && check.symptom != Symptom::Gone
        })
    }

    pub fn failures_with(
        &self,
        of: ProbeKind,
        is_it: impl Fn(&Check) -> bool,
    ) -> Option<EventSeries> {
        self.seen(|signal| matches!(signal, Signal::ProbeFailed(check) if check.probe == of && is_it(check)))
    }

    pub fn newest_failure(&self, of: ProbeKind) -> Option<&EventEvidence> {
        self.checks(of)
            .rfind(|(_, check)| !check.is_error)
            .map(|(event, _)| event)
    }

    /// The events of a probe's checks, the most telling first. An answer tells more than the refusals
    /// of a process that is starting, unless it is rare beside them.
    pub fn telling_checks(&self, of: ProbeKind) -> Vec<(&EventEvidence, &Check)> {
        let mut checks: Vec<_> = self.checks(of).rev().collect();
        checks.sort_by_key(|(event, check)| {
            let tells = !matches!(check.symptom, Symptom::Cut | Symptom::Unknown);
            let weight = if check.symptom == Symptom::Refused {
                1
            } else {
                2
            };
            std::cmp::Reverse((
                tells,
                !check.is_error,
                u64::from(event.count.unwrap_or(1)) * weight,
            ))
        });
        checks
    }

    /// A check that shows the probe's port, for an input that lacks the spec.
    pub fn probed(&self, of: ProbeKind) -> Option<&Check> {
        self.checks(of)
            .map(|(_, check)| check)
            .rfind(|check| check.port.is_some())
    }

    /// Whether the rate limit may be holding events back. Each run has a Started event, so a lower
    /// count shows that some were dropped, and the limit is the whole pod's.
    pub fn is_throttled(&self) -> bool {
        let events = self.pod.events.iter().filter(|event| !event.is_status);
        let total = events
            .map(|event| event.count.unwrap_or(EVENT_BURST))
            .fold(0, u32::saturating_add);
        let lacks_starts = |index: usize| {
            let restarts = self.pod.containers[index]
                .restarts
                .filter(|&restarts| restarts > 0 || index == self.index);
            restarts.is_some_and(|restarts| {
                Case {
                    index,
                    ..self.clone()
                }
                .starts()
                .unwrap_or_default()
                    <= restarts
            })
        };
        total >= EVENT_BURST || (0..self.pod.containers.len()).any(lacks_starts)
    }

    /// Failing a timestamp or a row, the pod is as old as its Scheduled event.
    pub fn creation(&self) -> Option<Moment> {
        let scheduled = self.seen_as(&Signal::Scheduled).and_then(|seen| seen.last);
        self.pod
            .created
            .map(|created| self.pod.clock.moment(created))
            .or(scheduled)
    }

    /// The least that it can be.
    pub fn pod_age(&self) -> Option<Time> {
        Some(self.creation()?.age)
    }

    /// How far the pod's clock may be off. Past ten minutes kubectl cuts an age to the minute.
    pub fn vagueness(&self) -> Time {
        let of_events = self.seen(|_| true).and_then(|seen| seen.first);
        [self.creation(), of_events]
            .into_iter()
            .flatten()
            .map(|moment| moment.cut)
            .max()
            .unwrap_or_default()
    }

    /// Whether its events go back to its creation.
    pub fn is_young(&self) -> bool {
        self.pod_age().is_some_and(|age| age < EVENTS_LAST)
    }
}
