//! What the input says of one pod. Whatever it does not say is `None`.

use chrono::{DateTime, FixedOffset};

use super::Signal;
use crate::kernel::Time;
use crate::spec::{Container, ObjectId, Resources, RestartPolicy};
use crate::trace::Age;

/// No pod is older than this, and arithmetic on such times cannot overflow.
const LONGEST_AGE: Time = Time::secs(100 * 365 * 86_400);
/// Before this a timestamp is Go's or Unix's zero, and stands for none.
const EARLIEST_TIMESTAMP: Time = Time::secs(365 * 86_400);

/// A moment, as kubectl gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    /// Since 1970.
    At(Time),
    /// Before the output was taken, cut as kubectl cuts ages.
    Ago(Time),
}

impl When {
    /// Of JSON and YAML, or of `describe`. podsim's own `describe` gives an age.
    pub fn timestamp(text: &str) -> Option<When> {
        let text = text.trim();
        if let Some(age) = text.strip_suffix(" ago") {
            return When::age(age);
        }
        let parsed = text.parse::<DateTime<FixedOffset>>();
        // The weekday adds nothing, and an edited paste may have the wrong one.
        let date = text.split_once(", ").map_or(text, |(_, date)| date);
        let parsed = parsed
            .or_else(|_| DateTime::parse_from_rfc2822(date))
            .ok()?;
        let time = Time::secs(parsed.timestamp());
        (time > EARLIEST_TIMESTAMP).then_some(When::At(time))
    }

    pub fn age(text: &str) -> Option<When> {
        if !text.ends_with(['s', 'm', 'h', 'd', 'y']) {
            return None;
        }
        let age: Time = text.parse().ok()?;
        (Time::ZERO..LONGEST_AGE)
            .contains(&age)
            .then_some(When::Ago(age))
    }

    pub fn instant(self) -> Option<Time> {
        match self {
            When::At(time) => Some(time),
            When::Ago(_) => None,
        }
    }
}

/// How long before the output something was. It may have been up to `cut` longer.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Moment {
    pub age: Time,
    pub cut: Time,
}

/// A run that has ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ended {
    pub reason: Option<String>,
    pub code: Option<i32>,
    pub started: Option<When>,
    pub finished: Option<When>,
}

impl Ended {
    pub fn lifetime(&self) -> Option<Time> {
        let lifetime = match (self.started?, self.finished?) {
            (When::At(started), When::At(finished)) => finished - started,
            (When::Ago(started), When::Ago(finished))
                if Age(started).next().0 - started <= Time::SECOND =>
            {
                started - finished
            }
            _ => return None,
        };
        (lifetime >= Time::ZERO).then_some(lifetime)
    }

    pub fn is(&self, reason: &str) -> bool {
        self.reason.as_deref() == Some(reason)
    }
}

/// A container's `state`.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Unknown,
    Waiting(Option<String>),
    Running(Option<When>),
    Terminated(Ended),
}

/// One container. Its spec has an empty name where the input gives none.
#[derive(Clone, Debug, Default)]
pub struct ContainerEvidence {
    pub spec: Container,
    /// The input has its probes, so one that is absent is not there.
    pub has_spec: bool,
    pub memory_limit: Option<String>,
    pub state: State,
    pub last: Option<Ended>,
    /// What the message of its state or its last state tells.
    pub signal: Option<Signal>,
    pub started: Option<bool>,
    pub ready: Option<bool>,
    pub restarts: Option<u32>,
}

impl ContainerEvidence {
    /// The latest run that has ended.
    pub fn ended(&self) -> Option<&Ended> {
        match &self.state {
            State::Terminated(ended) => Some(ended),
            _ => self.last.as_ref(),
        }
    }

    pub fn running_since(&self) -> Option<When> {
        match self.state {
            State::Running(started) => started,
            _ => None,
        }
    }

    pub fn is_running(&self) -> bool {
        matches!(self.state, State::Running(_))
    }

    pub fn name(&self) -> Option<&str> {
        Some(self.spec.name.as_str()).filter(|name| !name.is_empty())
    }
}

/// One row of events, which stands for `count` that are alike.
#[derive(Clone, Debug, PartialEq)]
pub struct EventEvidence {
    pub signal: Signal,
    pub container: Option<String>,
    pub is_warning: bool,
    pub count: Option<u32>,
    pub first: Option<When>,
    pub last: Option<When>,
}

impl EventEvidence {
    /// What a status or a stray line says, with no count and no time.
    pub fn undated(signal: Signal) -> EventEvidence {
        EventEvidence {
            signal,
            container: None,
            is_warning: true,
            count: None,
            first: None,
            last: None,
        }
    }
}

/// A row of `kubectl get pods`.
#[derive(Clone, Debug, Default)]
pub struct RowEvidence {
    /// Containers that are ready, and all that there are.
    pub ready: Option<(u32, u32)>,
    pub status: String,
    pub restarts: Option<u32>,
    pub restarted: Option<When>,
    pub created: Option<When>,
}

/// One pod.
#[derive(Clone, Debug, Default)]
pub struct PodEvidence {
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub uid: Option<String>,
    /// Its kind in lower case, and its name. A pod that is known to have none owns itself.
    pub owner: Option<(String, String)>,
    pub created: Option<When>,
    pub phase: Option<String>,
    pub reason: Option<String>,
    pub deleted: Option<When>,
    pub is_deleting: bool,
    pub restart_policy: Option<RestartPolicy>,
    pub grace: Option<Time>,
    pub requests: Resources,
    pub is_scheduled: Option<bool>,
    /// The Ready condition.
    pub is_ready: Option<bool>,
    /// When a condition last changed.
    pub changed: Option<Time>,
    pub containers: Vec<ContainerEvidence>,
    /// Oldest first, as a watch prints them.
    pub rows: Vec<RowEvidence>,
    pub events: Vec<EventEvidence>,
    /// When the output was taken, or the earliest that that can have been.
    pub now: Time,
    /// Something ties `now` to a timestamp, so it is no mere lower bound.
    pub is_now_known: bool,
}

impl PodEvidence {
    pub fn moment(&self, when: When) -> Moment {
        match when {
            When::At(time) => Moment {
                age: (self.now - time).max(Time::ZERO),
                cut: Time::SECOND,
            },
            When::Ago(age) => Moment {
                age,
                cut: Age(age).next().0 - age,
            },
        }
    }

    pub fn age_of(&self, when: Option<When>) -> Option<Time> {
        Some(self.moment(when?).age)
    }

    /// Whether `[KIND/]NAME` is this pod, its owner or its workload. The kind may be as kubectl shortens it.
    pub fn is_named_by(&self, target: &str) -> bool {
        let (kind, name) = target
            .split_once('/')
            .map_or((None, target), |(kind, name)| {
                (Some(kind_named(kind)), name)
            });
        let mut names: Vec<(String, String)> = self.owner.iter().cloned().collect();
        names.extend(self.name.clone().map(|name| ("pod".to_owned(), name)));
        names.extend(self.workload().map(|id| (id.kind, id.name)));
        if let Some((owner, job)) = &self.owner
            && owner == "job"
            && let Some((cron_job, minutes)) = job.rsplit_once('-')
            && minutes.parse::<u32>().is_ok()
        {
            names.push(("cronjob".to_owned(), cron_job.to_owned()));
        }
        names
            .iter()
            .any(|(own_kind, own)| own == name && kind.as_ref().is_none_or(|kind| kind == own_kind))
    }

    /// The workload that makes it. A ReplicaSet's name gives its Deployment away, and failing an
    /// owner so does the pod's own.
    pub fn workload(&self) -> Option<ObjectId> {
        let namespace = self.namespace.as_deref().unwrap_or_default();
        let (kind, name) = match &self.owner {
            Some((kind, name)) if kind == "replicaset" => match without_hash(name) {
                Some(deployment) => ("deployment", deployment),
                None => ("replicaset", name.as_str()),
            },
            Some((kind, _)) if kind == "node" => ("pod", self.name.as_deref()?),
            Some((kind, name)) => (kind.as_str(), name.as_str()),
            None => {
                let (set, suffix) = self.name.as_deref()?.rsplit_once('-')?;
                if suffix.len() != 5 || !is_generated(suffix) {
                    return None;
                }
                ("deployment", without_hash(set)?)
            }
        };
        Some(ObjectId::new(kind, namespace, name))
    }
}

fn kind_named(word: &str) -> String {
    let word = word
        .split('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let kind = match word.as_str() {
        "po" => "pod",
        "deploy" => "deployment",
        "rs" => "replicaset",
        "sts" => "statefulset",
        "ds" => "daemonset",
        "cj" => "cronjob",
        other => other.trim_end_matches('s'),
    };
    kind.to_owned()
}

/// Kubernetes makes names with no vowels, and without 0, 1 and 3.
fn is_generated(text: &str) -> bool {
    text.chars()
        .all(|letter| "bcdfghjklmnpqrstvwxz2456789".contains(letter))
}

/// A CronJob's Jobs end in eight digits, and a template's hash has letters too.
fn without_hash(set: &str) -> Option<&str> {
    let (name, hash) = set.rsplit_once('-')?;
    let is_minutes = hash.len() == 8 && hash.starts_with('2') && hash.parse::<u32>().is_ok();
    ((6..=10).contains(&hash.len()) && is_generated(hash) && !is_minutes).then_some(name)
}

/// A name, with nothing in it that a shell, a terminal or Markdown would act on.
pub fn name_of(text: &str) -> Option<String> {
    const LONGEST: usize = 253;
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-._".contains(letter);
    let is_name =
        text.len() <= LONGEST && text.starts_with(|first: char| first.is_ascii_alphanumeric());
    (is_name && text.chars().all(is_allowed)).then(|| text.to_owned())
}
