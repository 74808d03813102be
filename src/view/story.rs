//! A trace as the things that happened to each pod, in sentences.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::drains;
use super::prose::{because, failing, with_grace};
use super::trouble::Troubles;
use super::why::ProbeFacts;
use super::why::Why;
use crate::kernel::{Fingerprint, Time};
use crate::trace::{
    Body, Cause, Event, EventReason, Fraction, Health, NodeStep, Phase, PodRef, ProbeAttempt,
    ProbeResult, Process, Record, Row, What,
};

#[derive(Clone)]
pub struct Beat {
    pub t: Time,
    /// Equal for beats that differ only in their times and counts.
    pub shape: Fingerprint,
    pub text: String,
}

pub struct Tale {
    pub pod: Arc<PodRef>,
    pub spec: Option<usize>,
    pub beats: Vec<Beat>,
    pub why: Why,
    pub troubles: Troubles,
    last: Option<(Fraction, bool, Phase)>,
    is_evicted: bool,
}

#[derive(Default)]
pub struct Story {
    /// In the order of the pods' creation.
    pub tales: Vec<Tale>,
    /// What happened around the pods.
    pub world: Vec<Beat>,
    index: HashMap<Arc<PodRef>, usize>,
    conditions: BTreeMap<(String, String), String>,
    /// The pods whose eviction has been refused.
    refused: BTreeSet<String>,
}

fn beat(t: Time, shape: &[&str], text: String) -> Beat {
    Beat {
        t,
        shape: shape
            .iter()
            .fold(Fingerprint::default(), |shape, word| shape.text(word)),
        text,
    }
}

/// A clause as a sentence. One that begins with an object's name keeps its case.
fn sentence(clause: &str) -> String {
    let clause = clause.trim_end_matches('.');
    match clause.split_once(' ') {
        Some((first, rest)) if !first.contains('/') => {
            format!("{}{} {rest}.", first[..1].to_uppercase(), &first[1..])
        }
        _ => format!("{clause}."),
    }
}

impl Story {
    pub fn tale_of(&self, pod: &PodRef) -> Option<usize> {
        self.index.get(pod).copied()
    }

    /// Returns the tale that the record belongs to.
    pub fn note(&mut self, record: &Record) -> Option<usize> {
        let index = match &record.body {
            Body::Row(row) => Some(*self.index.entry(row.pod.clone()).or_insert_with(|| {
                self.tales.push(Tale {
                    pod: row.pod.clone(),
                    spec: row.spec,
                    beats: Vec::new(),
                    why: Why::default(),
                    troubles: Troubles::default(),
                    last: None,
                    is_evicted: false,
                });
                self.tales.len() - 1
            })),
            Body::Process(Process { pod, .. }) | Body::Probe(ProbeAttempt { pod, .. }) => {
                self.tale_of(pod)
            }
            Body::Event(event) => event.pod().and_then(|pod| self.tale_of(&pod)),
            _ => None,
        };
        let Some(index) = index else {
            self.note_world(record);
            return None;
        };
        self.tales[index].note(record);
        if let Body::Row(Row {
            gone: true, pod, ..
        }) = &record.body
        {
            self.index.remove(pod);
        }
        Some(index)
    }

    fn note_world(&mut self, record: &Record) {
        let mut say = |text: String| self.world.push(beat(record.t, &[&text], text.clone()));
        let mut condition = |object: &str, name: &str, value: String| {
            let old = self
                .conditions
                .insert((object.to_owned(), name.to_owned()), value.clone());
            (old.as_ref() != Some(&value)).then(|| format!("{object} has {name}={value}."))
        };
        match &record.body {
            Body::Action(action) => say(format!("Action: {action}.")),
            Body::Dependency(change) if record.t > Time::ZERO || change.state != Health::Up => {
                say(format!("{} is {}.", change.dependency, change.state))
            }
            // A CronJob tells of its own Jobs.
            Body::Workload(status) | Body::Controller(status) if status.owner.is_none() => {
                status
                    .conditions
                    .iter()
                    .filter_map(|each| {
                        condition(&status.about.object, each.kind.as_str(), each.value())
                    })
                    .for_each(say);
            }
            Body::Object(object) if object.gone => say(format!("{} is gone.", object.about.object)),
            Body::Object(object) => {
                let value = |it: &crate::trace::ObjectCondition| match it.observed_generation
                    < object.generation
                {
                    true => format!(
                        "{}, which is stale: it is about generation {}",
                        it.status, it.observed_generation
                    ),
                    false => it.condition().value(),
                };
                object
                    .conditions
                    .iter()
                    .filter_map(|it| condition(&object.about.object, it.kind.as_str(), value(it)))
                    .for_each(say);
            }
            Body::Node(change) => match change.what {
                // The action says as much.
                NodeStep::Draining | NodeStep::Evicting | NodeStep::Down => {}
                NodeStep::Refused if !self.refused.insert(change.pod.clone()) => {}
                NodeStep::Refused if !change.budget.is_empty() => say(format!(
                    "The budget {} refuses the eviction of pod/{}, which is tried again every 5s.",
                    change.budget, change.pod
                )),
                _ => say(sentence(&drains::step(change))),
            },
            Body::Event(event)
                if event.about.object.starts_with("cronjob/")
                    && event.reason != EventReason::SuccessfulDelete =>
            {
                let text = format!("{}: {}.", event.about.object, event.message);
                self.world.push(beat(
                    record.t,
                    &[&event.about.object, event.reason.as_str()],
                    text,
                ));
            }
            Body::Event(event) if event.reason == EventReason::ScalingReplicaSet => {
                say(format!("{}: {}.", event.about.object, event.message))
            }
            _ => {}
        }
    }
}

impl Tale {
    fn note(&mut self, record: &Record) {
        let now = record.t;
        let before = match &record.body {
            Body::Event(event) => self.event_beat(event, now),
            Body::Probe(result) => self.probe_beat(result, now),
            _ => None,
        };
        self.why.note(record);
        self.troubles.note(record, &self.why);
        match &record.body {
            Body::Process(process) => self.beats.extend(self.process_beat(process, now)),
            Body::Row(row) => self.row_beats(row, now),
            _ => self.beats.extend(before),
        }
    }

    fn process_beat(&self, process: &Process, now: Time) -> Option<Beat> {
        let (name, facts) = (&*process.container, self.why.0.get(&process.container)?);
        Some(match (&process.what, facts.kill) {
            (What::Start, _) => match (facts.restart(), process.cause) {
                (None, _) => beat(now, &[name, "start"], format!("{name} starts.")),
                (Some(how), cause) => {
                    let shape = match cause {
                        Some(Cause::BackOffOver { delay, since, .. }) => {
                            format!("{delay} {}", Some(since) == facts.exit_before)
                        }
                        cause => format!("{:?}", cause.as_ref().map(std::mem::discriminant)),
                    };
                    beat(
                        now,
                        &[name, "restart", &shape],
                        format!("Restart {} of {name} comes {how}.", process.run),
                    )
                }
            },
            (What::Exit { .. }, _) if process.cause == Some(Cause::Rebooted) => beat(
                now,
                &[name, "reboot"],
                format!("{name} ends with its node."),
            ),
            (What::Exit { code, oom }, None) => {
                let how = if *oom {
                    "is OOM-killed (137)".to_owned()
                } else {
                    format!("exits with {code}")
                };
                beat(
                    now,
                    &[name, &how],
                    format!("{name} {how} after {}.", (now - facts.started?).rounded()),
                )
            }
            (What::Exit { code, .. }, Some((killed, _))) if now - killed >= Time::SECOND => {
                let how = if *code == 137 {
                    "outlasts its grace period and gets SIGKILL".to_owned()
                } else {
                    format!("exits with {code}")
                };
                beat(
                    now,
                    &[name, &how],
                    format!(
                        "{name} {how}, {} after the kill began.",
                        (now - killed).rounded()
                    ),
                )
            }
            (What::Sigterm, Some((killed, _))) if now - killed >= Time::SECOND => beat(
                now,
                &[name, "sigterm"],
                format!(
                    "{name} gets SIGTERM, {} after the kill began.",
                    (now - killed).rounded()
                ),
            ),
            _ => return None,
        })
    }

    fn event_beat(&self, event: &Event, now: Time) -> Option<Beat> {
        let name = event.container.as_deref().unwrap_or_default();
        let facts = self.why.0.get(name).cloned().unwrap_or_default();
        Some(match (&event.reason, event.cause) {
            (EventReason::Killing, Some(cause)) => beat(
                now,
                &[name, &event.message],
                format!("{name} is killed: {}.", with_grace(cause, now)),
            ),
            (_, Some(cause @ Cause::BackOff { delay, since })) if facts.refusal.is_none() => {
                let exit = facts.exit.map_or(since, |exit| exit.0);
                let why = if since == exit {
                    String::new()
                } else {
                    format!(
                        ": {}, so the whole delay is served from this exit",
                        because(cause, now)
                    )
                };
                beat(
                    now,
                    &[name, "wait", &delay.to_string()],
                    format!(
                        "{name} must wait {delay}, until {}{why}.",
                        (exit + delay).rounded()
                    ),
                )
            }
            (_, Some(cause @ Cause::PullBackOff { delay, since }))
                if facts.refusal != Some(cause) =>
            {
                let text = format!(
                    "The image of {name} could not be pulled. The next try must wait {delay}, until {}.",
                    (since + delay).rounded()
                );
                beat(now, &[name, "pull", &delay.to_string()], text)
            }
            (
                EventReason::Killing
                | EventReason::FailedPreStopHook
                | EventReason::FailedScheduling
                | EventReason::TaintManagerEviction
                | EventReason::ErrImageNeverPull,
                _,
            ) => beat(
                now,
                &[event.reason.as_str()],
                format!("{}.", event.message.trim_end_matches('.')),
            ),
            _ => return None,
        })
    }

    fn probe_beat(&self, result: &ProbeAttempt, now: Time) -> Option<Beat> {
        let (name, probe) = (&*result.container, result.probe);
        let facts = self.why.0.get(name).cloned().unwrap_or_default();
        let ProbeFacts {
            failures, errored, ..
        } = facts.probes[probe as usize];
        let text = match result.result {
            ProbeResult::Failure if self.troubles.is_news(result) => {
                let why = failing(result.obstacle?, facts.startup);
                format!("The {probe} probe of {name} fails: {why}.")
            }
            ProbeResult::Unknown if !errored => {
                format!(
                    "The {probe} probe of {name} cannot be run, which counts as neither a failure nor a pass."
                )
            }
            ProbeResult::Success
                if failures < result.threshold && probe == crate::spec::ProbeKind::Liveness =>
            {
                format!(
                    "The {probe} probe of {name} passes after {failures} of {} failures, which clears the count.",
                    result.threshold
                )
            }
            _ => return None,
        };
        Some(beat(now, &[&text], text.clone()))
    }

    fn row_beats(&mut self, row: &Row, now: Time) {
        let new = (row.ready, row.is_ready(), row.phase);
        let old = self.last.replace(new).unwrap_or(new);
        let mut say = |shape: &str, text: String| self.beats.push(beat(now, &[shape], text));
        if row.is_evicted() && !std::mem::replace(&mut self.is_evicted, true) {
            say("evicted", "The pod is evicted.".to_owned());
        }
        let several = row.containers.len() > 1;
        let causes = row.containers.iter().filter_map(|(name, status)| {
            Some(format!(
                "{}{}",
                if several {
                    format!("for {name}, ")
                } else {
                    String::new()
                },
                because(status.cause?, now)
            ))
        });
        let causes: Vec<String> = causes
            .chain(row.cause.map(|cause| because(cause, now)))
            .collect();
        let why = if causes.is_empty() {
            String::new()
        } else {
            format!(": {}", causes.join("; "))
        };
        if row.gone {
            say("gone", "The pod is gone.".to_owned());
        } else if old.0 != new.0 {
            say(&new.0.to_string(), format!("READY is {}{why}.", new.0));
        } else if old.1 != new.1 {
            let status = if new.1 { "True" } else { "False" };
            say(status, format!("The Ready condition is {status}{why}."));
        }
        if old.2 != new.2 && new.2.is_terminal() && !row.is_deleting() {
            say(
                "end",
                format!(
                    "The pod ends in phase {}, with STATUS {}.",
                    new.2, row.status
                ),
            );
        }
    }
}
