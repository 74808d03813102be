//! When a condition is first met, as `kubectl wait` judges it.

use std::collections::BTreeSet;
use std::str::FromStr;

use super::fields::Object;
use crate::kernel::Time;
use crate::spec::{Condition, ConditionStatus, ConditionType, Span, Word};
use crate::trace::{
    Body, Conditions, Detail, Header, ObjectCondition, ObjectStatus, Of, Record, Settled, Sink,
};

/// What is waited for. It is parsed from `condition=TYPE`, `condition=TYPE=STATUS`, `delete` or
/// `create`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Until {
    /// Every object has the condition. Case does not matter.
    Condition {
        /// The condition's type.
        name: String,
        /// Its status.
        status: String,
    },
    /// None of the objects is there.
    Delete,
    /// One of them is there.
    Create,
}

impl FromStr for Until {
    type Err = String;

    fn from_str(text: &str) -> Result<Until, String> {
        let condition = |name: &str, status: &str| Until::Condition {
            name: name.to_owned(),
            status: status.to_owned(),
        };
        match text.to_ascii_lowercase().split('=').collect::<Vec<_>>()[..] {
            ["delete"] => Ok(Until::Delete),
            ["create"] => Ok(Until::Create),
            ["condition", name] => Ok(condition(name, "true")),
            ["condition", name, status] => Ok(condition(name, status)),
            _ => Err("write condition=TYPE, condition=TYPE=STATUS, delete or create".to_owned()),
        }
    }
}

/// What an object that is waited on has to show.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shown {
    /// It exists, and no condition is waited for.
    Exists,
    /// The condition.
    Condition(Condition),
    /// The condition is from an earlier generation of the object, so it does not count.
    Stale {
        /// What it said then.
        status: ConditionStatus,
        /// The generation that it was written for.
        observed: u32,
        /// The object's generation.
        generation: u32,
    },
    /// It has no such condition, only these.
    Only(Vec<ConditionType>),
}

/// A sink that stops the run when the wait is over.
pub struct Wait<'a> {
    header: &'a Header,
    of: &'a Of,
    until: &'a Until,
    window: Span,
    settled: Settled,
    pub met: Option<Time>,
    /// A condition was to be waited for, and no object was there when the waiting began.
    pub is_not_found: bool,
    /// Some object has answered to `of`.
    pub has_matched: bool,
    /// The objects that there have been, as `kind/name`, for a suggestion if none has.
    pub names: BTreeSet<String>,
}

impl<'a> Wait<'a> {
    pub fn new(header: &'a Header, of: &'a Of, until: &'a Until, window: Span) -> Self {
        Wait {
            header,
            of,
            until,
            window,
            settled: Settled::default(),
            met: None,
            is_not_found: false,
            has_matched: false,
            names: BTreeSet::new(),
        }
    }

    /// The run is over at `end`.
    pub fn finish(&mut self, end: Time) {
        self.look(self.settled.until(end));
    }

    fn look(&mut self, held: Span) {
        let objects = self.objects();
        self.has_matched |= !objects.is_empty();
        let is_met = match self.until {
            Until::Delete => objects.is_empty(),
            Until::Create => !objects.is_empty(),
            Until::Condition { status, .. } => {
                let has_it = |(_, shown): &(String, Shown)| matches!(shown, Shown::Condition(seen) if seen.status.name().eq_ignore_ascii_case(status));
                !objects.is_empty() && objects.iter().all(has_it)
            }
        };
        let Some(overlap) = held.overlap(self.window) else {
            return;
        };
        if overlap.min == self.window.min && matches!(self.until, Until::Condition { .. }) {
            self.is_not_found |= objects.is_empty();
        }
        if is_met && !self.is_not_found {
            self.met.get_or_insert(overlap.min);
        }
    }

    /// Each object that is waited on, as `kind/name`, with what it shows now.
    pub fn objects(&self) -> Vec<(String, Shown)> {
        let state = &self.settled.state;
        let mut objects = Vec::new();
        for row in self.of.rows(state, self.header) {
            objects.push((format!("pod/{}", row.pod.name), self.shown(&row.conditions)));
        }
        for (id, workload) in state
            .workloads
            .iter()
            .filter(|(id, _)| self.of.includes(id))
        {
            // A CronJob has no conditions of its own, so its newest Job's stand for it.
            let conditions = match Object::newest_job(state, id) {
                Some(Object::Workload(job)) => &job.conditions,
                _ => &workload.conditions,
            };
            objects.push((id.to_string(), self.shown(conditions)));
        }
        for (id, budget) in &state.budgets {
            if self.of.includes(id) {
                objects.push((id.to_string(), self.shown(&budget.conditions)));
            }
        }
        for (id, autoscaler) in &state.autoscalers {
            if self.of.includes(id) {
                objects.push((id.to_string(), self.shown(&autoscaler.conditions)));
            }
        }
        for (id, object) in &state.objects {
            if self.of.includes(id) {
                objects.push((id.to_string(), self.shown_by_operator(object)));
            }
        }
        objects
    }

    /// From an awaited condition that is False to what is to blame for it, each as a clause.
    pub fn blame(&self) -> Vec<String> {
        let state = &self.settled.state;
        let objects = state.objects.iter().filter(|(id, _)| self.of.includes(id));
        let mut conditions = objects.flat_map(|(_, object)| &object.conditions);
        let is_unmet = |each: &&ObjectCondition| {
            self.is_awaited(&each.kind) && each.status == ConditionStatus::False
        };
        conditions
            .find(is_unmet)
            .map(|unmet| state.blame(unmet))
            .unwrap_or_default()
    }

    fn is_awaited(&self, kind: &ConditionType) -> bool {
        matches!(self.until, Until::Condition { name, .. } if name.eq_ignore_ascii_case(kind.as_str()))
    }

    fn shown(&self, conditions: &Conditions) -> Shown {
        if matches!(self.until, Until::Create | Until::Delete) {
            return Shown::Exists;
        }
        match conditions.iter().find(|each| self.is_awaited(&each.kind)) {
            Some(condition) => Shown::Condition(condition.clone()),
            None => Shown::Only(conditions.iter().map(|each| each.kind.clone()).collect()),
        }
    }

    fn shown_by_operator(&self, object: &ObjectStatus) -> Shown {
        let all = object.conditions.iter();
        match all.clone().find(|each| self.is_awaited(&each.kind)) {
            Some(condition) if object.is_stale(condition) => Shown::Stale {
                status: condition.status,
                observed: condition.observed_generation,
                generation: object.generation,
            },
            _ => self.shown(&all.map(|each| each.condition()).collect::<Vec<_>>().into()),
        }
    }
}

impl Sink for Wait<'_> {
    fn record(&mut self, record: Record) {
        if let Some(span) = self.settled.ended_by(&record) {
            self.look(span);
            self.settled.since = record.t;
        }
        // The state stays as it was when the wait ended.
        if self.has_enough() {
            return;
        }
        if !self.has_matched {
            self.names.extend(match &record.body {
                Body::Row(row) => Some(format!("pod/{}", row.pod.name)),
                Body::Workload(status) | Body::Controller(status) => {
                    Some(status.about.object.clone())
                }
                Body::Object(object) => Some(object.about.object.clone()),
                _ => None,
            });
        }
        self.settled.apply(record);
    }

    fn detail(&self) -> Detail {
        Detail::Counts
    }

    /// Past the timeout it goes on only to tell an object that comes late from one that never does.
    fn has_enough(&self) -> bool {
        let is_over = self.is_not_found || self.settled.since > self.window.max;
        self.met.is_some() || is_over && self.has_matched
    }
}
