//! Makes events, counting those that repeat and combining those that are alike (client-go events_cache.go).

use std::sync::Arc;

use foldhash::HashMap;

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
    /// In the order of the alphabet.
    recent: Vec<String>,
    /// By container and message.
    counts: HashMap<(Option<Arc<str>>, String), u32>,
    combined: u32,
}

/// One source of events: a kubelet's for one pod, or a controller's for one workload.
#[derive(Default)]
pub struct Recorder(HashMap<(String, EventType, EventReason), Similar>);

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
        let key = (about.object.clone(), kind, reason.clone());
        let similar = self.0.entry(key).or_default();
        if now - similar.last > SIMILAR_FOR {
            similar.recent.clear();
        }
        similar.last = now;
        if let Err(place) = similar.recent.binary_search(&message) {
            similar.recent.insert(place, message.clone());
        }
        let count = if similar.recent.len() < MOST_SIMILAR {
            let key = (container.clone(), message.clone());
            similar.counts.entry(key).or_default()
        } else {
            similar.recent.remove(0);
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
