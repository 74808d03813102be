//! A scenario that grows by timed actions, and how its cluster stands at the clock's moment.

mod document;
mod feed;

use std::collections::BTreeSet;

use serde_json::{Value, json};

pub use self::document::Mark;
use self::document::{Document, Step};
use self::feed::{Feed, Watcher};
use super::Done;
use super::objects::Store;
use crate::cluster::simulate;
use crate::input::{Loaded, Options};
use crate::kernel::Time;
use crate::spec::{ObjectId, Values, limits};
use crate::trace::{Header, Of};
use crate::view::explain::{self, Explain};

/// How far a session had come.
#[derive(Clone, Copy, PartialEq)]
pub struct Checkpoint {
    clock: Time,
    moment: Time,
    steps: usize,
}

impl Checkpoint {
    pub fn is_before(self, later: Checkpoint) -> bool {
        self != later && self.moment <= later.moment && self.steps <= later.steps
    }
}

pub struct Session {
    document: Document,
    loaded: Loaded,
    /// Its `now` may be a few milliseconds ahead of the clock: see [`Session::act`].
    pub(super) store: Store,
    clock: Time,
    /// The latest moment that it has come to, which is later than the clock once that is wound back.
    reach: Time,
    told: BTreeSet<String>,
}

impl Session {
    pub fn new(input: &Loaded, options: &Options) -> Done<Session> {
        let document = Document::of(input, options);
        let loaded = document.load(Time::ZERO)?;
        let mut session = Session {
            store: Store::new(&loaded, document.namespaces()),
            document,
            loaded,
            clock: Time::ZERO,
            reach: Time::ZERO,
            told: BTreeSet::new(),
        };
        session.store = session.replay(&session.loaded, Time::ZERO)?;
        session.take_news();
        Ok(session)
    }

    pub fn clock(&self) -> Time {
        self.clock
    }

    pub fn reach(&self) -> Time {
        self.reach
    }

    /// That of a command with no `-n`.
    pub fn namespace(&self) -> &str {
        &self.document.namespace
    }

    /// All of it, as a scenario that needs no other file.
    pub fn scenario(&self, values: Values) -> Value {
        let options = Options {
            duration: Some(self.reach),
            ..Options::default()
        };
        self.loaded.written.scenario(&options, values)
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        let (clock, moment) = (self.clock, self.store.now);
        Checkpoint {
            clock,
            moment,
            steps: self.document.steps_by(moment),
        }
    }

    pub(super) fn restore(&mut self, to: Checkpoint) -> Done {
        self.document.steps.truncate(to.steps);
        self.reload(to.moment)?;
        self.clock = to.clock;
        Ok(())
    }

    /// What came later is kept until the session goes on from here.
    pub fn wind_to(&mut self, time: Time) -> Done {
        let time = time.clamp(Time::ZERO, self.reach);
        let moment = self.document.end_of_burst(time);
        self.store = self.replay(&self.loaded, moment)?;
        self.clock = time;
        Ok(())
    }

    /// Goes back for good.
    pub(super) fn rewind_to(&mut self, clock: Time) -> Done {
        let moment = self.document.end_of_burst(clock);
        self.restore(Checkpoint {
            clock,
            moment,
            steps: self.document.steps_by(moment),
        })
    }

    fn forget_future(&mut self) -> Done {
        if self.reach > self.store.now {
            self.restore(self.checkpoint())?;
        }
        Ok(())
    }

    fn replay(&self, loaded: &Loaded, moment: Time) -> Done<Store> {
        let mut store = Store::new(loaded, self.document.namespaces());
        Feed::play(&loaded.scenario, &mut store, None, moment, &mut |_, _| {
            false
        })?;
        Ok(store)
    }

    fn reload(&mut self, moment: Time) -> Done {
        let loaded = self.document.load(moment)?;
        self.store = self.replay(&loaded, moment)?;
        (self.loaded, self.reach) = (loaded, moment);
        Ok(())
    }

    fn add(&mut self, step: Step) -> Done {
        let at = step.at;
        self.document.steps.push(step);
        self.reload(at)
            .inspect_err(|_| _ = self.document.steps.pop())
    }

    /// Takes an action now, and returns the API server's message for each object that it refuses.
    ///
    /// Actions come first at their instant. So that one follows all that has been shown, it is put a
    /// millisecond later if anything has happened at this one. New objects at 0 are the exception,
    /// as a scenario's manifests are there together.
    pub(super) fn act(
        &mut self,
        action: Option<Value>,
        marks: Vec<(ObjectId, Mark)>,
    ) -> Done<Vec<(ObjectId, String)>> {
        self.forget_future()?;
        let now = self.store.now;
        let creates = |(id, mark): &(ObjectId, Mark)| *mark != Mark::Deleted && !self.store.has(id);
        let is_with_manifests = now == Time::ZERO && !marks.is_empty() && marks.iter().all(creates);
        let is_free = self.store.latest_record < Some(now) || is_with_manifests || action.is_none();
        let at = if is_free {
            now
        } else {
            now + Time::MILLISECOND
        };
        let earlier_refusals = if at == now {
            self.store.refusals().len()
        } else {
            0
        };
        self.add(Step {
            at,
            action,
            setting: None,
            marks,
        })?;
        Ok(self.store.refusals().split_off(earlier_refusals))
    }

    /// Moves the clock until the watcher has seen enough, or else to `until`. Returns whether it has.
    pub(super) fn advance(&mut self, until: Time, watcher: Watcher<'_>) -> Done<bool> {
        if until > limits::SESSION {
            return Err(format!(
                "podsim: that is past the limit of {} for a session.",
                limits::SESSION
            ));
        }
        self.forget_future()?;
        let (from, end) = (self.store.now, until.max(self.store.now));
        match Feed::play(
            &self.loaded.scenario,
            &mut self.store,
            Some(from),
            end,
            watcher,
        ) {
            Ok(is_enough) => {
                self.reach = self.store.now;
                self.clock = if self.reach > from {
                    self.reach
                } else {
                    self.clock
                };
                Ok(is_enough)
            }
            Err(message) => self.reload(from).and(Err(message)),
        }
    }

    /// `set`. It is an action where it would otherwise change what has already happened.
    /// Returns whether it names a container that has been applied, or all of them.
    pub(super) fn set(&mut self, text: &str) -> Done<bool> {
        let setting = self.document.read_setting(text)?;
        self.forget_future()?;
        let (at, has_containers) = (self.store.now, self.document.has_containers(&setting));
        if self.clock == Time::ZERO || !has_containers {
            self.add(Step {
                at,
                action: None,
                setting: Some(setting.text),
                marks: Vec::new(),
            })?;
            return Ok(has_containers || setting.target == "*");
        }
        if setting.keys.get("overrides").is_some() {
            return Err("podsim: set `overrides` before the container is made.".to_owned());
        }
        if let Some(key) = setting.part_of {
            return Err(format!(
                "podsim: once a container has been made, give all of `{key}`, as in: set {key}={{...}}"
            ));
        }
        self.act(
            Some(json!({"behave": {setting.target: setting.keys}})),
            Vec::new(),
        )?;
        Ok(true)
    }

    /// How the user last made an object, if the user has.
    pub(super) fn mark_of(&self, id: &ObjectId) -> Option<&Mark> {
        self.document.mark_of(id, self.store.now)
    }

    /// What is assumed, and has not been told before.
    pub(super) fn take_news(&mut self) -> Vec<String> {
        let all = self.loaded.scenario.assumptions.iter();
        let new = all.filter(|it| self.told.insert(it.text.clone()));
        let told = new.map(|it| match it.flag.strip_prefix("--set ") {
            Some(setting) => format!("assumed of {} (or: set {setting})", it.text),
            None => format!("assumed of {}", it.text),
        });
        told.collect()
    }

    pub(super) fn explain(&self, of: &Of) -> Done<String> {
        let mut scenario = self.loaded.scenario.clone();
        scenario.duration = self.store.now + explain::LOOK_AHEAD;
        let header = Header {
            assumptions: Vec::new(),
            ..Header::of(&scenario)
        };
        let mut explain = Explain::new(&header, of, Some(self.store.now));
        simulate(&scenario, &mut explain).map_err(|past| format!("podsim: {past}"))?;
        Ok(explain.finish(scenario.duration))
    }
}
