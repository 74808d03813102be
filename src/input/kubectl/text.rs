//! Goes through text a line at a time, and hands each to the reader of its kind.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::describe::{CONTAINER_KEYS, Described, Section};
use super::events::event_row;
use super::gather::{Gatherer, Subject};
use super::message::{container_in, pattern, signal};
use super::rows::{Columns, usual_row};
use super::{EventEvidence, Signal, name_of};
use crate::spec::Version;

/// Fields whose lines are the user's own text, which may look like anything.
const OPAQUE: [&str; 7] = [
    "Command",
    "Args",
    "Environment",
    "Annotations",
    "Labels",
    "Mounts",
    "Message",
];

/// What is being read, from one piece of an input to the next.
#[derive(Default)]
pub struct TextReader {
    described: Described,
    columns: Option<Columns>,
    /// The indentation of an opaque field, while its lines go on.
    opaque: Option<usize>,
}

fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    Some((key.trim(), value.trim()))
}

impl TextReader {
    pub fn read(&mut self, lines: &[String], gatherer: &mut Gatherer) {
        self.opaque = None;
        self.columns = None;
        let lines: Vec<&str> = lines
            .iter()
            .map(String::as_str)
            .filter(|line| !line.is_empty())
            .collect();
        for (place, line) in lines.iter().enumerate() {
            let indent = line.len() - line.trim_start().len();
            let next_key = lines
                .get(place + 1)
                .and_then(|next| field(next))
                .map_or("", |(key, _)| key);
            // A trimmed paste may go from a command straight to a state that is as far in.
            if self.opaque.is_some_and(|margin| indent > margin) {
                continue;
            }
            self.opaque = None;
            if !self.read_row(line, gatherer) && !self.read_field(line, indent, next_key, gatherer)
            {
                self.described.read_condition(line);
                self.read_stray(line, gatherer);
            }
        }
    }

    /// Hands over the pod that has been described.
    pub fn finish(&mut self, gatherer: &mut Gatherer) {
        let described = std::mem::take(&mut self.described);
        if !described.is_other_kind {
            gatherer.add_pod(described.pod);
        }
    }

    fn read_row(&mut self, line: &str, gatherer: &mut Gatherer) -> bool {
        if let Some(row) = event_row(line) {
            gatherer.note_wording(row.wording);
            if let Some(subject) = row.subject {
                self.add_event(subject, row.event, gatherer);
            }
        } else if let Some((subject, row)) =
            usual_row(line).or_else(|| self.columns.as_ref()?.row(line))
        {
            gatherer.add_row(subject, row);
        } else if let Some(columns) = Columns::of(line) {
            self.columns = Some(columns);
        } else {
            return false;
        }
        true
    }

    /// A row that names no pod is of the one that is being described.
    fn add_event(&mut self, subject: Subject, event: EventEvidence, gatherer: &mut Gatherer) {
        let pod = &mut self.described.pod;
        let is_in_table = self.described.section == Section::Events || pod.containers.is_empty();
        if pod.name.is_none()
            && is_in_table
            && subject.name.is_some()
            && event.signal != Signal::Other
            && !subject.is_of_table
        {
            pod.name = subject.name;
            pod.namespace = subject.namespace;
            pod.events.push(event);
        } else if subject.name.is_none() || subject.name == pod.name && !subject.is_of_table {
            pod.events.push(event);
        } else {
            gatherer.add_event(subject, event);
        }
    }

    fn read_field(
        &mut self,
        line: &str,
        indent: usize,
        next_key: &str,
        gatherer: &mut Gatherer,
    ) -> bool {
        let Some((key, value)) = field(line) else {
            return false;
        };
        let section = self.described.section;
        // A volume has a Name too, but no Namespace.
        if key == "Name" && (next_key == "Namespace" || section != Section::Other) {
            self.finish(gatherer);
            self.described.pod.name = name_of(value);
        } else if value.is_empty()
            && CONTAINER_KEYS.contains(&next_key)
            && name_of(key).is_some()
            && key == key.to_lowercase()
        {
            if section == Section::Events {
                self.finish(gatherer);
            }
            if section != Section::Other {
                self.described.begin_container(key);
            }
        } else if key == "Server Version" {
            pattern!(VERSION, r"v\d+\.\d+");
            gatherer.stated_version = VERSION
                .find(value)
                .and_then(|found| Version::nearest_to(found.as_str()));
        } else if key.starts_with(|first: char| first.is_ascii_alphabetic())
            && key.split(' ').count() <= 3
            && !key.contains("probe")
        {
            // Blocks with no name between them are of one container at different times.
            let is_unnamed = self
                .described
                .pod
                .containers
                .last()
                .is_some_and(|last| last.name().is_none());
            if is_unnamed && self.described.repeats(key) {
                self.finish(gatherer);
            }
            self.described.read(key, value);
            self.opaque = OPAQUE.contains(&key).then_some(indent);
        } else {
            return false;
        }
        true
    }

    /// A command that names the pod to come, or a message that someone has copied by itself.
    fn read_stray(&mut self, line: &str, gatherer: &mut Gatherer) {
        pattern!(
            DESCRIBE,
            r"\bdescribe\s+(?:po|pods?)[\s/]+(?:(?:-n|--namespace)[\s=]+\S+\s+)?([a-z0-9][a-z0-9.-]*)"
        );
        if line.contains("describe")
            && let Some(found) = DESCRIBE.captures(line)
        {
            self.finish(gatherer);
            self.described.pod.name = name_of(&found[1]);
            return;
        }
        if line.split_whitespace().eq(["Ready", "False"]) {
            self.described.pod.is_ready = Some(false);
        }
        let told = signal("", line);
        if matches!(
            told,
            Signal::Killed(_) | Signal::ProbeFailed { .. } | Signal::PullFailed(Some(_))
        ) {
            self.described.pod.events.push(EventEvidence {
                container: container_in(line),
                ..EventEvidence::undated(told)
            });
        }
    }
}
