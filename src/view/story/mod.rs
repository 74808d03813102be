//! A trace as the things that happened to each pod, in sentences.

mod pod;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::drains;
use super::trouble::Troubles;
use super::why::Why;
use crate::kernel::{Fingerprint, Time};
use crate::spec::{Reason, Workload};
use crate::trace::{
    Body, EventReason, Fraction, Header, Health, NodeStep, Phase, PodRef, ProbeAttempt, Process,
    Record, Row, Text, Usage,
};

/// One sentence of a story, at its time.
#[derive(Clone)]
pub struct Beat {
    pub t: Time,
    /// Equal for beats that differ only in their times and counts.
    pub shape: Fingerprint,
    pub text: String,
}

/// What has happened to one pod, and why.
pub struct PodStory {
    pub pod: Arc<PodRef>,
    pub spec: Option<usize>,
    pub beats: Vec<Beat>,
    pub why: Why,
    pub troubles: Troubles,
    last: Option<(Fraction, bool, Phase)>,
    /// The cells that were last told, of a pod that has nothing else.
    cells: Option<(Fraction, Text, u32)>,
    is_evicted: bool,
    /// By container: what it last used.
    usage: BTreeMap<Arc<str>, Usage>,
    workload: Option<Arc<Workload>>,
    /// Beats that no record will bring, each with its container.
    foreseen: Vec<(Arc<str>, Beat)>,
}

#[derive(Default)]
pub struct Story {
    specs: Vec<Arc<Workload>>,
    /// In the order of the pods' creation.
    pub stories: Vec<PodStory>,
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
    pub fn new(header: &Header) -> Story {
        Story {
            specs: header.specs.clone(),
            ..Story::default()
        }
    }

    /// The run is over at `end`.
    pub fn finish(&mut self, end: Time) {
        for pod_story in &mut self.stories {
            pod_story.catch_up(end);
        }
    }

    pub fn story_of(&self, pod: &PodRef) -> Option<usize> {
        self.index.get(pod).copied()
    }

    /// Returns the story that the record belongs to.
    pub fn note(&mut self, record: &Record) -> Option<usize> {
        let index = match &record.body {
            Body::Row(row) => Some(*self.index.entry(row.pod.clone()).or_insert_with(|| {
                self.stories.push(PodStory {
                    pod: row.pod.clone(),
                    spec: row.spec,
                    beats: Vec::new(),
                    why: Why::default(),
                    troubles: Troubles::default(),
                    last: None,
                    cells: None,
                    is_evicted: false,
                    usage: BTreeMap::new(),
                    workload: row.spec.and_then(|spec| self.specs.get(spec)).cloned(),
                    foreseen: Vec::new(),
                });
                self.stories.len() - 1
            })),
            Body::Process(Process { pod, .. }) | Body::Probe(ProbeAttempt { pod, .. }) => {
                self.story_of(pod)
            }
            Body::Usage(usage) => self.story_of(&usage.pod),
            Body::Sighting(sighting) => self.story_of(&sighting.pod),
            Body::Event(event) => event.pod().and_then(|pod| self.story_of(&pod)),
            _ => None,
        };
        let Some(index) = index else {
            self.note_world(record);
            return None;
        };
        self.stories[index].note(record);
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
            Body::Autoscaler(status) => {
                let stuck = status.failure().or_else(|| {
                    let is_at_most = status.has_reason(Reason::TooManyReplicas);
                    is_at_most.then_some("it wants more than its maxReplicas")
                });
                let key = (status.about.object.clone(), String::new());
                let old = self
                    .conditions
                    .insert(key, stuck.unwrap_or_default().to_owned());
                if let Some(why) = stuck.filter(|why| old.as_deref() != Some(why)) {
                    say(format!("{} cannot scale: {why}.", status.about.object));
                }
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
            Body::Event(event)
                if matches!(
                    event.reason,
                    EventReason::ScalingReplicaSet | EventReason::SuccessfulRescale
                ) =>
            {
                say(format!("{}: {}.", event.about.object, event.message))
            }
            _ => {}
        }
    }
}
