//! Keeps what the readers find, in one record for each pod.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::documents::{read_json, read_node};
use super::log::Log;
use super::template::Template;
use super::{paste, text};
use crate::diagnose::facts::{
    EventEvidence, Lines, PodEvidence, RowEvidence, Secrets, When, version_of,
};
use crate::diagnose::transcript::TranscriptReader;
use crate::input::yaml::Node;
use crate::input::{Diagnostic, ErrorKind, cannot_read, name_of_input, open_text};
use crate::kernel::Time;
use crate::spec::{Version, limits};

/// The object that a row or an event is about, as far as it says.
#[derive(Default)]
pub struct InvolvedObject {
    /// In lower case, where it is no pod.
    pub kind: Option<String>,
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub uid: Option<String>,
    /// It is named in a column of its own, and not only in passing in a message.
    pub is_of_table: bool,
}

/// Takes any number of inputs.
#[derive(Default)]
pub struct Gatherer {
    pub(super) pods: Vec<PodEvidence>,
    by_name: BTreeMap<String, Vec<usize>>,
    /// They wait until every pod is known.
    pub(super) events: Vec<(InvolvedObject, EventEvidence)>,
    /// What later listings of a pod have replaced, in the order of the input.
    pub replaced: Vec<PodEvidence>,
    /// The rows of pods, each of which is kept.
    pub transcript: TranscriptReader,
    pub(super) templates: Vec<Template>,
    /// The names in a table of Jobs.
    pub(super) jobs: BTreeSet<String>,
    pub(super) logs: Vec<Log>,
    /// Lines that look like a log's errors, with no command before them.
    pub(super) stray_errors: Log,
    pub(super) secrets: Secrets,
    /// Those of each pasted command that has any.
    pub(super) cluster_flags: BTreeSet<Vec<String>>,
    pub(super) stated_version: Option<Version>,
    pub(super) worded_version: Option<Version>,
    pub(super) was_cut: bool,
    /// The number of the table that is being read.
    pub(super) tables: u32,
    /// The latest timestamp of the input.
    pub(super) latest: Time,
    bytes: u64,
}

pub(super) fn past_limit(name: &str, limit: u64, help: &str) -> Diagnostic {
    let error = Diagnostic::error(format!(
        "{name} takes the input past the limit of {} MiB",
        limit >> 20
    ));
    error.of_kind(ErrorKind::Limit).help(help.to_owned())
}

impl Gatherer {
    pub fn read(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        self.bytes += text.len() as u64;
        if self.bytes > limits::DIAGNOSED_BYTES {
            return Err(past_limit(
                name,
                limits::DIAGNOSED_BYTES,
                "collect one namespace at a time",
            ));
        }
        let start = Lines {
            input: name.into(),
            from: 1,
            to: 1,
        };
        let mut rest = text;
        // A clean dump is read where it lies.
        if text
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"'))
            && !text.contains('\x1b')
        {
            let mut fragments = PodEvidence::default();
            self.tables += 1;
            rest = read_json(text, &start, &mut fragments, self);
            self.add_pod(fragments);
        }
        let first = 1 + text[..text.len() - rest.len()].matches('\n').count() as u32;
        self.transcript.read(name, rest.as_bytes())?;
        text::read(&paste::lines(&start.input, rest, first), self)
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
        read_node(node, &Lines::default(), &mut PodEvidence::default(), self);
    }

    /// One with no namespace may be the same as one with any. The latest of that name is meant.
    pub(super) fn find(&self, namespace: Option<&String>, name: Option<&String>) -> Option<usize> {
        let is_same = |&&place: &&usize| {
            let own = self.pods[place].namespace.as_ref();
            own.is_none() || namespace.is_none() || own == namespace
        };
        self.by_name.get(name?)?.iter().rfind(is_same).copied()
    }

    fn push(&mut self, pod: PodEvidence) -> usize {
        if let Some(name) = &pod.name {
            self.by_name
                .entry(name.clone())
                .or_default()
                .push(self.pods.len());
        }
        self.pods.push(pod);
        self.pods.len() - 1
    }

    pub(super) fn entry(
        &mut self,
        namespace: Option<String>,
        name: Option<String>,
    ) -> &mut PodEvidence {
        let place = self
            .find(namespace.as_ref(), name.as_ref())
            .unwrap_or_else(|| {
                self.push(PodEvidence {
                    name,
                    ..PodEvidence::default()
                })
            });
        let pod = &mut self.pods[place];
        pod.namespace = namespace.or(pod.namespace.take());
        pod
    }

    /// A later listing replaces an earlier one, unless only the earlier has the containers or the whole spec.
    pub(super) fn add_pod(&mut self, mut new: PodEvidence) {
        if !new.has_status() {
            if new
                .containers
                .iter()
                .any(|it| it.spec.probes().next().is_some())
            {
                self.templates.push(Template::new("", None, None, new));
            }
            return;
        }
        self.note_time(new.latest_timestamp().map(When::At));
        // A paste may have a pod as it was, and its namesake after a fix.
        let is_namesake = |old: &PodEvidence| {
            old.uid.is_none()
                && old
                    .accepted
                    .zip(new.accepted)
                    .is_some_and(|(old, new)| old != new)
        };
        let Some(place) = self
            .find(new.namespace.as_ref(), new.name.as_ref())
            .filter(|&place| !is_namesake(&self.pods[place]))
        else {
            self.push(new);
            return;
        };
        let old = &mut self.pods[place];
        new.namespace = new.namespace.or(old.namespace.clone());
        new.was_described |= old.was_described;
        old.was_described = new.was_described;
        if new.containers.is_empty() && !old.containers.is_empty()
            || old.uid.is_some() && new.uid.is_none()
        {
            old.events
                .extend(new.events.into_iter().filter(|event| !event.is_status));
            return;
        }
        new.rows = std::mem::take(&mut old.rows);
        let (statuses, mut events): (Vec<_>, Vec<_>) = std::mem::take(&mut old.events)
            .into_iter()
            .partition(|event| event.is_status);
        old.events = statuses;
        events.append(&mut new.events);
        new.events = events;
        let old = std::mem::replace(old, new);
        if old.uid.is_some() {
            self.replaced.push(old);
        }
    }

    /// What `describe` printed of a workload, a claim or a node.
    pub(super) fn add_other_kind(&mut self, mut object: PodEvidence) {
        for event in std::mem::take(&mut object.events)
            .into_iter()
            .filter(|event| !event.is_status)
        {
            self.add_event(
                InvolvedObject {
                    kind: Some(String::new()),
                    name: object.name.clone(),
                    ..InvolvedObject::default()
                },
                event,
            );
        }
        if !object.containers.is_empty() {
            self.templates.push(Template::new(
                "",
                object.namespace.clone(),
                object.name.clone(),
                object,
            ));
        }
    }

    pub(super) fn add_row(&mut self, subject: InvolvedObject, row: RowEvidence) {
        self.entry(subject.namespace, subject.name).rows.push(row);
    }

    pub(super) fn add_event(&mut self, subject: InvolvedObject, event: EventEvidence) {
        self.events.push((subject, event));
    }

    pub(super) fn note_time(&mut self, when: Option<When>) {
        self.latest = self
            .latest
            .max(when.and_then(When::instant).unwrap_or_default());
    }

    pub(super) fn note_wording(&mut self, event: &EventEvidence) {
        self.worded_version = self
            .worded_version
            .max(version_of(&event.reason, &event.message));
    }

    pub(super) fn note_cluster(&mut self, flags: Vec<String>) {
        self.cluster_flags
            .extend(Some(flags).filter(|flags| !flags.is_empty()));
    }
}
