//! Merges what the readers found into one record for each pod, and sets each pod's clock.

use crate::input::files::{cannot_read, name_of_input, open_text};
use crate::input::yaml::Node;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::objects::{read_json, read_node, read_yaml};
use super::paste::{Piece, pieces};
use super::text::TextReader;
use super::{EventEvidence, PodEvidence, RowEvidence, Signal, State, When};
use crate::input::{Diagnostic, ErrorKind};
use crate::kernel::Time;
use crate::spec::{ObjectId, Role, Version, limits};

/// The pod that a row or an event is about, as far as it says.
#[derive(Default)]
pub struct Subject {
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub uid: Option<String>,
    /// It is named in a column of its own, and not only in passing in a message.
    pub is_of_table: bool,
}

/// All that the input says.
pub struct Evidence {
    pub pods: Vec<PodEvidence>,
    /// By workload: the names of its template's containers.
    pub templates: BTreeMap<ObjectId, Vec<String>>,
    /// As `kubectl version` or a node gives it.
    pub stated_version: Option<Version>,
    /// As the wording of the events suggests it.
    pub worded_version: Option<Version>,
    /// Some JSON or YAML broke off, and was read up to there.
    pub was_cut: bool,
}

/// Takes any number of inputs.
#[derive(Default)]
pub struct Gatherer {
    pods: Vec<PodEvidence>,
    by_name: BTreeMap<String, Vec<usize>>,
    /// They wait until every pod is known.
    events: Vec<(Subject, EventEvidence)>,
    /// What later listings of a pod have replaced, in the order of the input.
    pub(super) replaced: Vec<PodEvidence>,
    pub(super) templates: BTreeMap<ObjectId, Vec<String>>,
    pub(super) stated_version: Option<Version>,
    worded_version: Option<Version>,
    pub(super) was_cut: bool,
    latest: Time,
    bytes: u64,
}

impl Gatherer {
    pub fn read(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let past = |limit: u64, help: &str| {
            let error = Diagnostic::error(format!(
                "{name} takes the input past the limit of {} MiB",
                limit >> 20
            ));
            Err(error.of_kind(ErrorKind::Limit).help(help.to_owned()))
        };
        self.bytes += text.len() as u64;
        if self.bytes > limits::DIAGNOSED_BYTES {
            return past(limits::DIAGNOSED_BYTES, "collect one namespace at a time");
        }
        // A clean dump is read where it lies.
        let is_clean_json = text.trim_start().starts_with('{') && !text.contains('\x1b');
        let text = if is_clean_json {
            read_json(text, self)
        } else {
            text
        };
        let mut reader = TextReader::default();
        for piece in pieces(text) {
            match piece {
                Piece::Text(lines) => reader.read(&lines, self),
                Piece::Json(json) => _ = read_json(&json, self),
                Piece::Yaml(yaml) if yaml.len() as u64 > limits::INPUT_BYTES => {
                    return past(
                        limits::INPUT_BYTES,
                        "that is the limit for YAML; collect it with -o json",
                    );
                }
                Piece::Yaml(yaml) => read_yaml(&yaml, self),
            }
        }
        reader.finish(self);
        Ok(())
    }

    /// A file, the files of a folder, or `-`. A paste may have been cut in the middle of a letter.
    pub fn read_path(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let failed = |error: io::Error| cannot_read(path, &error);
        if path.is_dir() {
            let entries = path
                .read_dir()
                .map_err(failed)?
                .map(|entry| Ok(entry?.path()));
            let mut files = entries
                .collect::<io::Result<Vec<PathBuf>>>()
                .map_err(failed)?;
            files.retain(|file| file.is_file());
            files.sort();
            return files.iter().try_for_each(|file| self.read_path(file));
        }
        let room = (limits::DIAGNOSED_BYTES + 1).saturating_sub(self.bytes);
        let mut bytes = Vec::new();
        open_text(path)
            .and_then(|text| text.take(room).read_to_end(&mut bytes))
            .map_err(failed)?;
        self.read(&name_of_input(path), &String::from_utf8_lossy(&bytes))
    }

    /// A document that has been parsed already.
    pub fn read_node(&mut self, node: &Node) {
        read_node(node, self);
    }

    /// One with no namespace may be the same as one with any.
    fn find(&self, namespace: Option<&String>, name: Option<&String>) -> Option<usize> {
        let is_same = |&&place: &&usize| {
            let own = self.pods[place].namespace.as_ref();
            own.is_none() || namespace.is_none() || own == namespace
        };
        self.by_name.get(name?)?.iter().find(is_same).copied()
    }

    fn entry(&mut self, namespace: Option<String>, name: Option<String>) -> &mut PodEvidence {
        let place = self
            .find(namespace.as_ref(), name.as_ref())
            .unwrap_or_else(|| {
                if let Some(name) = &name {
                    self.by_name
                        .entry(name.clone())
                        .or_default()
                        .push(self.pods.len());
                }
                self.pods.push(PodEvidence {
                    name,
                    ..PodEvidence::default()
                });
                self.pods.len() - 1
            });
        let pod = &mut self.pods[place];
        pod.namespace = namespace.or(pod.namespace.take());
        pod
    }

    /// A later listing replaces an earlier one, unless only the earlier has the spec.
    pub(super) fn add_pod(&mut self, mut new: PodEvidence) {
        let says_something = !new.events.is_empty()
            || new.phase.is_some()
            || new
                .containers
                .iter()
                .any(|it| it.state != State::Unknown || it.last.is_some());
        if !says_something {
            return;
        }
        self.note_time(latest_timestamp(&new).map(When::At));
        let old = self.entry(new.namespace.clone(), new.name.clone());
        new.namespace.clone_from(&old.namespace);
        if new.containers.is_empty() && !old.containers.is_empty()
            || old.uid.is_some() && new.uid.is_none()
        {
            return old.events.append(&mut new.events);
        }
        new.rows = std::mem::take(&mut old.rows);
        new.events.append(&mut old.events);
        let old = std::mem::replace(old, new);
        if old.uid.is_some() {
            self.replaced.push(old);
        }
    }

    pub(super) fn add_row(&mut self, subject: Subject, row: RowEvidence) {
        self.entry(subject.namespace, subject.name).rows.push(row);
    }

    pub(super) fn add_event(&mut self, subject: Subject, event: EventEvidence) {
        self.events.push((subject, event));
    }

    pub(super) fn note_time(&mut self, when: Option<When>) {
        self.latest = self
            .latest
            .max(when.and_then(When::instant).unwrap_or_default());
    }

    pub(super) fn note_wording(&mut self, version: Option<Version>) {
        self.worded_version = self.worded_version.max(version);
    }

    /// `now` is when the output was taken, if the caller knows.
    pub fn finish(mut self, now: Option<Time>) -> Evidence {
        // Where whole pods are listed, an event of any other is of one that has gone.
        let lists_pods = self
            .pods
            .iter()
            .any(|pod| pod.name.is_some() && (pod.phase.is_some() || !pod.rows.is_empty()));
        for (subject, event) in std::mem::take(&mut self.events) {
            let found = self.find(subject.namespace.as_ref(), subject.name.as_ref());
            let is_of_predecessor = found
                .and_then(|place| self.pods[place].uid.as_ref().zip(subject.uid.as_ref()))
                .is_some_and(|(own, other)| own != other);
            if !is_of_predecessor && (found.is_some() || !lists_pods) {
                self.entry(subject.namespace, subject.name)
                    .events
                    .push(event);
            }
        }
        self.adopt_unnamed_events();
        for pod in &mut self.pods {
            let linked = now.or_else(|| linked_now(pod));
            let mut of_events = pod.events.iter().filter_map(|event| event.last?.instant());
            pod.is_now_known =
                linked.is_some() || latest_timestamp(pod).is_none() && of_events.next().is_none();
            let bounds = [
                latest_timestamp(pod),
                after_oldest_event(pod).filter(|_| linked.is_none()),
            ];
            pod.now = bounds
                .into_iter()
                .flatten()
                .fold(linked.unwrap_or(self.latest), Time::max);
            drop_repeated_events(pod);
            tell_sidecars(pod);
        }
        Evidence {
            pods: self.pods,
            templates: self.templates,
            stated_version: self.stated_version,
            worded_version: self.worded_version,
            was_cut: self.was_cut,
        }
    }

    /// Events that were pasted beside the rows of one troubled workload are of that.
    fn adopt_unnamed_events(&mut self) {
        let is_troubled = |pod: &PodEvidence| {
            let row = pod.rows.last();
            pod.name.is_some()
                && pod.events.is_empty()
                && row.is_some_and(|row| {
                    row.restarts > Some(0) || row.ready.is_some_and(|(ready, all)| ready < all)
                })
        };
        let troubled: Vec<usize> = (0..self.pods.len())
            .filter(|&place| is_troubled(&self.pods[place]))
            .collect();
        let Some(&first) = troubled.first() else {
            return;
        };
        let workload = self.pods[first].workload();
        let is_one = troubled.len() == 1
            || workload.is_some()
                && troubled
                    .iter()
                    .all(|&place| self.pods[place].workload() == workload);
        if is_one && let Some(unnamed) = self.pods.iter().position(|pod| pod.name.is_none()) {
            let unnamed = std::mem::take(&mut self.pods[unnamed]);
            let pod = &mut self.pods[first];
            pod.events = unnamed.events;
            if pod.containers.is_empty() {
                pod.containers = unnamed.containers;
            }
            self.pods.retain(|pod| {
                pod.name.is_some() || !pod.events.is_empty() || !pod.containers.is_empty()
            });
        }
    }
}

pub(super) fn latest_timestamp(pod: &PodEvidence) -> Option<Time> {
    let of_containers = pod.containers.iter().flat_map(|it| {
        [
            it.running_since(),
            it.ended().and_then(|ended| ended.finished),
        ]
    });
    let all = of_containers.chain([pod.created, pod.deleted]).flatten();
    all.filter_map(When::instant).chain(pod.changed).max()
}

/// A pod is at least as old as its oldest event.
fn after_oldest_event(pod: &PodEvidence) -> Option<Time> {
    let ages = pod.events.iter().filter_map(|event| match event.first? {
        When::Ago(age) => Some(age),
        When::At(_) => None,
    });
    Some(pod.created?.instant()? + ages.max()?)
}

/// Text has timestamps and ages, and whatever has both gives the time at which it was printed. An age
/// is cut, and a row may be older than the rest, so the latest of those times is the best.
fn linked_now(pod: &PodEvidence) -> Option<Time> {
    let mut links = Vec::new();
    for event in &pod.events {
        if event.signal == Signal::Scheduled {
            links.push((pod.created, event.last));
        }
        // The rate limit may have held later starts back.
        if let [only] = &pod.containers[..]
            && event.signal == Signal::Started
            && event.count.is_some()
            && event.count == only.restarts.map(|restarts| restarts.saturating_add(1))
        {
            links.push((
                only.running_since()
                    .or(only.ended().and_then(|ended| ended.started)),
                event.last,
            ));
        }
    }
    if let Some(row) = pod.rows.last() {
        let last_states = pod
            .containers
            .iter()
            .filter_map(|it| it.last.as_ref()?.finished?.instant());
        links.push((pod.created, row.created));
        links.push((last_states.max().map(When::At), row.restarted));
    }
    let times = links.into_iter().filter_map(|link| match link {
        (Some(When::At(at)), Some(When::Ago(age))) => Some(at + age),
        _ => None,
    });
    times.max()
}

/// `describe` and `get events` show the same events, and a watch shows each count. The row that
/// says most is kept.
fn drop_repeated_events(pod: &mut PodEvidence) {
    let mut events = std::mem::take(&mut pod.events);
    events.sort_by_key(|event| std::cmp::Reverse((event.count, event.container.is_some())));
    for event in events {
        let is_same = |kept: &EventEvidence| {
            kept.signal == event.signal
                && (kept.container == event.container
                    || event.container.is_none()
                    || kept.container.is_none())
        };
        if !pod.events.iter().any(is_same) {
            pod.events.push(event);
        }
    }
}

/// `describe` does not say which init containers are sidecars. One is if it has a probe, or runs
/// beside a regular container.
fn tell_sidecars(pod: &mut PodEvidence) {
    let is_initialized = pod
        .containers
        .iter()
        .any(|it| it.spec.role == Role::Regular && (it.is_running() || it.ended().is_some()));
    let has_succeeded = pod.phase.as_deref() == Some("Succeeded");
    for container in &mut pod.containers {
        let was_stopped =
            has_succeeded && container.ended().is_some_and(|ended| ended.code != Some(0));
        let is_alive =
            was_stopped || matches!(container.state, State::Running(_) | State::Waiting(_));
        if container.spec.role == Role::Init
            && (container.spec.probes().next().is_some()
                || is_initialized && is_alive && pod.uid.is_none())
        {
            container.spec.role = Role::Sidecar;
        }
    }
}
