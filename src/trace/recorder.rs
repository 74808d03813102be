//! Makes events, counting those that repeat and combining those that are alike (client-go events_cache.go).

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Rendered;
use super::{Event, EventReason, EventType, Message, ObjectRef};
use crate::kernel::Time;
use crate::spec::Traits;

pub const COMBINED: &str = "(combined from similar events): ";
/// With this many different messages, each within `SIMILAR_FOR` of the last, they are combined.
const MOST_SIMILAR: usize = 10;
const SIMILAR_FOR: Time = Time::secs(600);

/// The events of one object, type and reason.
#[derive(Default)]
struct Similar {
    last: Time,
    recent: BTreeSet<String>,
    /// By container and message.
    counts: BTreeMap<Option<Arc<str>>, BTreeMap<String, u32>>,
    combined: u32,
}

/// One source of events: a kubelet's for one pod, or a controller's for one workload.
#[derive(Default)]
pub struct Recorder(BTreeMap<String, BTreeMap<(EventType, EventReason), Similar>>);

/// Copies the key only where it is new, which few are.
fn entry<'a, T: Default>(map: &'a mut BTreeMap<String, T>, key: &str) -> &'a mut T {
    if !map.contains_key(key) {
        map.insert(key.to_owned(), T::default());
    }
    map.get_mut(key).expect("it is there now")
}

impl Recorder {
    pub fn event(
        &mut self,
        now: Time,
        about: ObjectRef,
        container: Option<Arc<str>>,
        message: &Message<'_>,
        traits: Traits,
    ) -> Event {
        let Rendered {
            kind,
            reason,
            text: mut message,
        } = message.render(traits);
        let of_object = entry(&mut self.0, &about.object);
        let similar = of_object.entry((kind, reason.clone())).or_default();
        if now - similar.last > SIMILAR_FOR {
            similar.recent.clear();
        }
        similar.last = now;
        if !similar.recent.contains(&message) {
            similar.recent.insert(message.clone());
        }
        let count = if similar.recent.len() < MOST_SIMILAR {
            entry(
                similar.counts.entry(container.clone()).or_default(),
                &message,
            )
        } else {
            similar.recent.pop_first();
            message.insert_str(0, COMBINED);
            &mut similar.combined
        };
        *count = count.saturating_add(1);
        Event {
            about,
            uid: String::new(),
            container,
            kind,
            reason,
            message,
            count: Some(*count),
            cause: None,
        }
    }
}
