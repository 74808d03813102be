//! Brings a store up to a moment. A simulation always begins at 0, so what the store has is passed over.

use crate::cluster::simulate;
use crate::kernel::Time;
use crate::shell::Done;
use crate::shell::objects::Store;
use crate::spec::Scenario;
use crate::trace::{Aside, Record, Sink};

/// It is given the store after each new record, and returns whether it has seen enough.
pub type Watcher<'a> = &'a mut dyn FnMut(&Store, &Record) -> bool;

pub struct Feed<'a> {
    store: &'a mut Store,
    watcher: Watcher<'a>,
    known_until: Option<Time>,
    /// The rest of that instant is still taken in.
    enough_at: Option<Time>,
    is_past: bool,
}

impl Feed<'_> {
    /// Returns whether the watcher has stopped it.
    pub fn play(
        scenario: &Scenario,
        store: &mut Store,
        known_until: Option<Time>,
        end: Time,
        watcher: Watcher<'_>,
    ) -> Done<bool> {
        let scenario = Scenario {
            duration: end,
            ..scenario.clone()
        };
        let mut feed = Feed {
            store,
            watcher,
            known_until,
            enough_at: None,
            is_past: false,
        };
        simulate(&scenario, &mut feed).map_err(|past| format!("podsim: {past}"))?;
        feed.store.now = feed.enough_at.unwrap_or(end);
        Ok(feed.enough_at.is_some())
    }

    fn takes(&mut self, time: Time) -> bool {
        self.is_past |= self.enough_at.is_some_and(|at| time > at);
        !self.is_past && Some(time) > self.known_until
    }
}

impl Sink for Feed<'_> {
    fn record(&mut self, record: Record) {
        if self.takes(record.t) {
            self.store.note(&record);
            if (self.watcher)(self.store, &record) {
                self.enough_at = Some(record.t);
            }
        }
    }

    fn wants_asides(&self) -> bool {
        true
    }

    fn aside(&mut self, now: Time, aside: Aside) {
        if self.takes(now) {
            self.store.note_aside(now, aside);
        }
    }

    fn has_enough(&self) -> bool {
        self.is_past
    }
}
