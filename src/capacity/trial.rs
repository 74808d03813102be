//! One question, asked of a Service at one rate after another.

use super::first_failures::{Failure, FirstFailures};
use super::{Flags, Source, Subject};
use crate::cluster::simulate;
use crate::kernel::Time;
use crate::spec::{ObjectId, Scenario, words};
use crate::trace::{Body, Detail, Record, ServiceLoad, Sink};

pub const TROUBLE_AT: Time = Time::secs(60);
pub const STALL: Time = Time::secs(60);
/// How long it has to get well in. That is several times the longest back-off.
pub const TIME_TO_RECOVER: Time = Time::secs(30 * 60);
/// It must have been well for this long at the end, so that no lull in a collapse counts.
const STAYS_WELL: Time = Time::secs(3 * 60);

/// Whether a collapse ends is partly luck, in how the pods' probes lie to one another. So a rate
/// counts only if it goes well on this many seeds.
pub const SEEDS: u64 = 8;

words!(Question { Holds = "holds", HoldsLessOne = "holdsLessOne", Recovers = "recovers" });

impl Question {
    pub fn duration(self) -> Time {
        match self {
            Question::Holds => TIME_TO_RECOVER,
            _ => TROUBLE_AT + STALL + TIME_TO_RECOVER + STAYS_WELL,
        }
    }
}

/// Follows whether a Service is well: nothing fails or queues, and it has all the pods that it began with.
struct Watcher<'a> {
    service: &'a ObjectId,
    /// As time 0 has left it.
    first: Option<ServiceLoad>,
    is_failing: bool,
    is_strained: bool,
    /// The last moment at which it was not well, and the time of the last record.
    unwell_at: Option<Time>,
    since: Time,
    stops_when_unwell: bool,
}

impl Watcher<'_> {
    fn pass_time(&mut self, now: Time) {
        if now > self.since && (self.is_failing || self.is_strained) {
            self.unwell_at = Some(now);
        }
        self.since = now;
    }
}

impl Sink for Watcher<'_> {
    fn record(&mut self, record: Record) {
        let is_ours = |it: &crate::trace::ServiceRef| {
            it.service == self.service.name && it.namespace == self.service.namespace
        };
        match record.body {
            Body::Traffic(mix) if is_ours(&mix.service) => {
                self.pass_time(record.t);
                self.is_failing = !mix.failing.is_empty();
            }
            Body::Load(load) if is_ours(&load.service) => {
                self.pass_time(record.t);
                if record.t == Time::ZERO {
                    self.first = Some(load.clone());
                }
                let first = self.first.as_ref().unwrap_or(&load);
                self.is_strained = load.latency.per_second != 0.0
                    || load.latency.value > first.latency.value
                    || load.endpoints < first.endpoints;
            }
            _ => {}
        }
    }

    fn detail(&self) -> Detail {
        Detail::Totals
    }

    fn has_enough(&self) -> bool {
        self.stops_when_unwell && self.unwell_at.is_some()
    }
}

pub struct Trial {
    question: Question,
    scenario: Scenario,
    /// The Service's place in the scenario's `traffic`.
    place: usize,
}

impl Trial {
    /// Each pod keeps `spare` of the requests a second that it could serve free.
    pub fn new(
        source: &dyn Source,
        subject: &Subject,
        cure: &Flags,
        question: Question,
        spare: f64,
    ) -> Option<Trial> {
        let mut scenario = source.load(&subject.flags(cure, question, 1.0))?.scenario;
        scenario.spare_capacity = spare;
        let mut all = scenario.traffic.iter();
        Some(Trial {
            question,
            place: all.position(|it| it.service == subject.traffic.service)?,
            scenario,
        })
    }

    /// `rate` is in 1,000 s. A run that meets a limit has not gone well.
    fn watch(&mut self, rate: u64) -> Watcher<'_> {
        self.scenario.traffic[self.place].rate = rate;
        let mut watcher = Watcher {
            service: &self.scenario.traffic[self.place].service,
            first: None,
            is_failing: false,
            is_strained: false,
            unwell_at: None,
            since: Time::ZERO,
            stops_when_unwell: self.question == Question::Holds,
        };
        watcher.is_failing |= simulate(&self.scenario, &mut watcher).is_err();
        watcher.pass_time(self.scenario.duration);
        watcher
    }

    pub fn goes_well(&mut self, rate: u64) -> bool {
        let (well_from, seeds) = match self.question {
            Question::Holds => (Time::ZERO, 1),
            question => (question.duration() - STAYS_WELL, SEEDS),
        };
        let first = self.scenario.seed;
        let is_well = (0..seeds).all(|next| {
            self.scenario.seed = first.wrapping_add(next);
            self.watch(rate).unwell_at.is_none_or(|at| at <= well_from)
        });
        self.scenario.seed = first;
        is_well
    }

    /// The pods that get requests, and what they can serve together in a second.
    pub fn pods_and_capacity(&mut self) -> Option<(u32, f64)> {
        let first = self.watch(1).first?;
        Some((first.endpoints, first.capacity?)).filter(|(pods, _)| *pods > 0)
    }

    /// What fails at this rate, in turn.
    pub fn first_failures(&mut self, rate: u64) -> Vec<(Time, Failure)> {
        self.scenario.traffic[self.place].rate = rate;
        let mut seen = FirstFailures::default();
        // A run that meets a limit has seen what it saw up to then.
        _ = simulate(&self.scenario, &mut seen);
        seen.0
    }
}
