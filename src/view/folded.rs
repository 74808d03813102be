//! One object's events as the API server would have them (client-go tools/record/events_cache.go).

use crate::spec::{AUTOSCALER, PodSpec, Traits};
use std::collections::BTreeMap;
use std::sync::Arc;

use super::get::Table;
use super::live::{since, text};
use crate::kernel::Time;
use crate::trace::{COMBINED, Event, EventReason, EventType, Header};

const BURST: i64 = 25;
const REFILL: Time = Time::secs(300);
const LIFETIME: Time = Time::secs(3600);

/// The reason, the container and the message. Similar events that are combined have only the reason.
type Key = (EventType, EventReason, Option<Arc<str>>, String);

struct Series {
    first: Time,
    /// Its place among its object's, by their first occurrence.
    number: usize,
    written: Option<Written>,
}

struct Written {
    last: Time,
    order: u64,
    count: u32,
    message: String,
}

/// An Event object.
pub struct StoredEvent<'a> {
    pub number: usize,
    pub kind: EventType,
    pub reason: &'a EventReason,
    pub container: Option<&'a str>,
    pub message: &'a str,
    pub count: u32,
    pub first: Time,
    pub last: Time,
}

#[derive(Default)]
pub struct Folded {
    series: BTreeMap<Key, Series>,
    /// For each source and type, the time at which its token bucket will be full again.
    buckets: BTreeMap<(String, Option<EventType>), Time>,
    writes: u64,
    /// The API has timestamps on whole seconds from this moment.
    pub second: Time,
}

pub fn source(object: &str, reason: &EventReason) -> String {
    match (object.split('/').next().unwrap_or_default(), reason) {
        ("pod", EventReason::Scheduled | EventReason::FailedScheduling) => {
            "default-scheduler".to_owned()
        }
        ("pod", EventReason::NodeNotReady) => "node-controller".to_owned(),
        ("pod", EventReason::TaintManagerEviction) => "taint-eviction-controller".to_owned(),
        ("pod", EventReason::MultiplePodDisruptionBudgets) | ("poddisruptionbudget", _) => {
            "controllermanager".to_owned()
        }
        (AUTOSCALER, _) => "horizontal-pod-autoscaler".to_owned(),
        ("pod" | "node", _) => "kubelet".to_owned(),
        (kind, _) => format!("{kind}-controller"),
    }
}

pub fn field_path(name: &str, pod: Option<&PodSpec>) -> String {
    let inits = pod.map_or(&[][..], |pod| &pod.containers[..pod.init_count()]);
    let is_init = inits.iter().any(|init| init.name == name);
    let list = if is_init {
        "initContainers"
    } else {
        "containers"
    };
    format!("spec.{list}{{{name}}}")
}

impl Folded {
    /// A recording's events have been through the rate limit already.
    pub fn note(&mut self, now: Time, event: &Event, header: &Header) {
        let is_combined = event.message.starts_with(COMBINED);
        let (container, message) = if is_combined {
            Default::default()
        } else {
            (event.container.clone(), event.message.clone())
        };
        let gets_through =
            header.is_recording() || self.take_token(now, event, header.settings.version.traits());
        let stamp = (now - self.second).floor(Time::SECOND) + self.second;
        let number = self.series.len();
        let series = self
            .series
            .entry((event.kind, event.reason.clone(), container, message))
            .or_insert(Series {
                first: stamp,
                number,
                written: None,
            });
        if gets_through {
            self.writes += 1;
            series.written = Some(Written {
                last: stamp,
                order: self.writes,
                count: event.count.unwrap_or(1),
                message: event.message.clone(),
            });
        }
    }

    /// `EventSourceObjectSpamFilter`. An event that it drops has been counted all the same.
    fn take_token(&mut self, now: Time, event: &Event, traits: Traits) -> bool {
        let kind = traits.spam_key_has_event_type.then_some(event.kind);
        let full_at = self
            .buckets
            .entry((source(&event.about.object, &event.reason), kind))
            .or_default();
        let has_token = *full_at - now <= REFILL * (BURST - 1);
        if has_token {
            *full_at = now.max(*full_at) + REFILL;
        }
        has_token
    }

    /// When the next of the rows that show at `now` expires.
    pub fn next_expiry(&self, now: Time) -> Option<Time> {
        self.series
            .values()
            .filter_map(|series| Some(series.written.as_ref()?.last + LIFETIME))
            .filter(|&expiry| expiry > now)
            .min()
    }

    /// Those that have not expired, in the order of their last write.
    pub fn stored(&self, now: Time) -> Vec<StoredEvent<'_>> {
        let all = self.series.iter();
        let written = all.filter_map(|(key, series)| Some((key, series, series.written.as_ref()?)));
        let mut live: Vec<_> = written.filter(|it| now < it.2.last + LIFETIME).collect();
        live.sort_by_key(|it| it.2.order);
        let each =
            live.into_iter().map(
                |((kind, reason, container, _), series, written)| StoredEvent {
                    number: series.number,
                    kind: *kind,
                    reason,
                    container: container.as_deref(),
                    message: written.message.trim(),
                    count: written.count,
                    first: series.first,
                    last: written.last,
                },
            );
        each.collect()
    }

    /// describe.go `DescribeEvents`. Both ages count to now.
    pub fn table(&self, object: &str, now: Time, pod: Option<&PodSpec>, traits: Traits) -> Table {
        let rows = self.stored(now).into_iter().map(|event| {
            let age = match event.count {
                ..=1 => since(event.last),
                count => since(event.last)
                    .text(format!(" (x{count} over "))
                    .since(event.first)
                    .text(")"),
            };
            let path = match event.container {
                Some(name) if traits.events_leave_name_to_field_path => {
                    field_path(name, pod) + ": "
                }
                _ => String::new(),
            };
            vec![
                text(event.kind),
                text(event.reason),
                age,
                text(source(object, event.reason)),
                text(path + event.message),
            ]
        });
        std::iter::once(
            ["Type", "Reason", "Age", "From", "Message"]
                .map(text)
                .into(),
        )
        .chain(rows)
        .collect()
    }
}
