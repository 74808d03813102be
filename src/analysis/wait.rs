//! When a condition is first met, as `kubectl wait` judges it.

use std::collections::BTreeSet;
use std::str::FromStr;

use crate::kernel::Time;
use crate::spec::Span;
use crate::trace::{Body, Conditions, Detail, Header, Of, Record, Sink, State};

#[derive(Clone, Debug)]
pub enum Until {
    Condition { name: String, status: String },
    Delete,
    Create,
}

impl FromStr for Until {
    type Err = String;

    fn from_str(text: &str) -> Result<Until, String> {
        match text.to_ascii_lowercase().split('=').collect::<Vec<_>>()[..] {
            ["delete"] => Ok(Until::Delete),
            ["create"] => Ok(Until::Create),
            ["condition", name] => Ok(Until::Condition {
                name: name.to_owned(),
                status: "true".to_owned(),
            }),
            ["condition", name, status] => Ok(Until::Condition {
                name: name.to_owned(),
                status: status.to_owned(),
            }),
            _ => Err("write condition=TYPE, condition=TYPE=STATUS, delete or create".to_owned()),
        }
    }
}

pub struct Wait<'a> {
    header: &'a Header,
    of: &'a Of,
    until: &'a Until,
    window: Span,
    state: State,
    now: Time,
    pub met: Option<Time>,
    pub has_matched: bool,
    /// The objects that there have been, as `kind/name`.
    pub names: BTreeSet<String>,
}

impl<'a> Wait<'a> {
    pub fn new(header: &'a Header, of: &'a Of, until: &'a Until, window: Span) -> Self {
        Wait {
            header,
            of,
            until,
            window,
            state: State::default(),
            now: Time::ZERO,
            met: None,
            has_matched: false,
            names: BTreeSet::new(),
        }
    }

    /// The state holds from the last record until `last`.
    pub fn hold_until(&mut self, last: Time) {
        let (at, standings) = (self.now.max(self.window.min), self.standings());
        self.has_matched |= !standings.is_empty();
        let is_met = match self.until {
            Until::Delete => standings.is_empty() && self.has_matched,
            Until::Create => !standings.is_empty(),
            Until::Condition { status, .. } => {
                !standings.is_empty()
                    && standings.iter().all(|it| {
                        it.1.split(' ')
                            .next()
                            .is_some_and(|it| it.eq_ignore_ascii_case(status))
                    })
            }
        };
        self.met = self
            .met
            .or((is_met && at <= last.min(self.window.max)).then_some(at));
    }

    /// Each object that is waited on, with its condition's status and reason, or why that does not count.
    pub fn standings(&self) -> Vec<(String, String)> {
        let wanted = if let Until::Condition { name, .. } = self.until {
            name.as_str()
        } else {
            ""
        };
        let missing = |names: Vec<&str>| {
            if wanted.is_empty() {
                "there".to_owned()
            } else {
                format!("absent; it has: {}", names.join(", "))
            }
        };
        let value = |conditions: &Conditions| match conditions
            .iter()
            .find(|each| each.kind.as_str().eq_ignore_ascii_case(wanted))
        {
            Some(condition) => condition.value(),
            None => missing(conditions.iter().map(|each| each.kind.as_str()).collect()),
        };
        let pods = self
            .of
            .rows(&self.state, self.header)
            .into_iter()
            .map(|row| (format!("pod/{}", row.pod.name), value(&row.conditions)));
        let workloads = self
            .state
            .workloads
            .iter()
            .filter(|(id, _)| self.of.includes(id))
            .map(|(id, it)| (id.to_string(), value(&it.conditions)));
        let objects = self
            .state
            .objects
            .iter()
            .filter(|(id, _)| self.of.includes(id))
            .map(|(id, object)| {
                let value = match object
                    .conditions
                    .iter()
                    .find(|it| it.kind.as_str().eq_ignore_ascii_case(wanted))
                {
                    Some(it) if it.observed_generation < object.generation => {
                        format!(
                            "stale ({} for generation {} of {})",
                            it.status, it.observed_generation, object.generation
                        )
                    }
                    Some(it) => format!("{} {}", it.status, it.reason),
                    None => missing(
                        object
                            .conditions
                            .iter()
                            .map(|it| it.kind.as_str())
                            .collect(),
                    ),
                };
                (id.to_string(), value)
            });
        pods.chain(workloads).chain(objects).collect()
    }
}

impl Sink for Wait<'_> {
    fn record(&mut self, record: Record) {
        if record.t > self.now {
            self.hold_until(record.t - Time::MILLISECOND);
            self.now = record.t;
        }
        if self.has_enough() {
            return;
        }
        match &record.body {
            Body::Row(row) if !self.has_matched => {
                _ = self.names.insert(format!("pod/{}", row.pod.name))
            }
            Body::Workload(status) | Body::Controller(status) => {
                _ = self.names.insert(status.about.object.clone())
            }
            Body::Object(object) => _ = self.names.insert(object.about.object.clone()),
            _ => {}
        }
        self.state.apply(record);
    }

    fn detail(&self) -> Detail {
        Detail::Counts
    }

    /// Past the timeout it goes on only to tell an object that comes late from one that never does.
    fn has_enough(&self) -> bool {
        self.met.is_some() || self.now > self.window.max && self.has_matched
    }
}
