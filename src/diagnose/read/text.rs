//! Goes through a paste a line at a time, and hands each to the reader of its kind.

use super::command::{Command, is_prompt};
use super::describe::{Described, is_state};
use super::documents;
use super::events::{EventRow, stray};
use super::gather::{Gatherer, InvolvedObject};
use super::log::{self, Log};
use super::paste::Line;
use super::rows::{Table, usual_row};
use crate::diagnose::facts::{EventEvidence, has_any, name_of};
use crate::input::Diagnostic;
use crate::spec::{Version, pattern};

/// No message of an event has more lines than this.
const LONGEST_MESSAGE: usize = 60;
/// No terminal is narrower than this.
const NARROWEST: usize = 70;

/// What is being read.
pub struct TextReader<'a> {
    gatherer: &'a mut Gatherer,
    described: Described,
    table: Option<Table>,
    /// What the last command gave to `-n`.
    namespace: Option<String>,
    log: Option<Log>,
    /// The width that the terminal has broken lines at, if it has.
    width: Option<usize>,
}

pub fn read(lines: &[Line], gatherer: &mut Gatherer) -> Result<(), Diagnostic> {
    let widths = || lines.iter().map(|line| line.text.chars().count());
    let width = widths().max().filter(|&widest| {
        widest >= NARROWEST && widths().filter(|&width| width == widest).count() > 1
    });
    let mut reader = TextReader {
        gatherer,
        described: Described::default(),
        table: None,
        namespace: None,
        log: None,
        width,
    };
    reader.gatherer.tables += 1;
    let mut rest = lines;
    while !rest.is_empty() {
        rest = &rest[reader.read_from(rest)?..];
    }
    reader.end_block();
    reader.end_pod();
    Ok(())
}

impl TextReader<'_> {
    /// Reads the first line, with any that belong to it. Returns how many those are.
    fn read_from(&mut self, lines: &[Line]) -> Result<usize, Diagnostic> {
        let line = &lines[0];
        if line.is_blank()
            || self
                .described
                .read_own_text(line, &mut self.gatherer.secrets)
        {
            return Ok(1);
        }
        if let Some(command) = Command::of(line.text.trim_start_matches(['`', ' '])) {
            self.read_command(command);
            return Ok(1);
        }
        if let Some(name) = pod_heading(lines) {
            self.end_pod();
            self.described.pod.name = Some(name);
            return Ok(1);
        }
        let is_row = || usual_row(line).is_some() || EventRow::of(&line.text).is_some();
        if line.is_fence() || is_prompt(&line.text) && !is_row() {
            // A command may stand before the fence that holds its output.
            if !line.is_fence() || self.log.as_ref().is_none_or(|log| !log.is_empty()) {
                self.end_block();
            }
            self.read_stray(line);
            if has_any(&line.text, &["docker logs ", "crictl logs "]) {
                self.log = Some(Log::of(None, None));
            }
            return Ok(1);
        }
        if let Some(count) = self
            .read_event(lines)
            .or_else(|| self.read_row(line).then_some(1))
        {
            self.end_log();
            return Ok(count);
        }
        if let Some(log) = self.log.as_mut().filter(|_| !begins_object(lines)) {
            log.add(line);
            return Ok(1);
        }
        self.end_log();
        if let Some(count) = documents::read(lines, &mut self.described.pod, self.gatherer)? {
            return Ok(count);
        }
        if self.described.is_ended_by(lines) {
            self.end_pod();
        }
        Ok(self
            .described
            .read(lines, &mut self.gatherer.secrets)
            .unwrap_or_else(|| {
                self.read_stray(line);
                1
            }))
    }

    fn read_command(&mut self, command: Command) {
        self.end_block();
        self.gatherer.note_cluster(command.cluster_flags);
        if command.verb == "logs" {
            self.log = Some(Log::of(command.namespace, command.pod));
            return;
        }
        if command.verb == "describe" || command.pod.is_some() {
            self.end_pod();
            self.described.is_other_kind = command.is_of_other_kind;
            self.described.pod.was_described = command.verb == "describe";
            self.described.pod.name = command.pod;
            self.described.pod.namespace.clone_from(&command.namespace);
        }
        self.namespace = command.namespace;
    }

    fn end_block(&mut self) {
        self.table = None;
        self.gatherer.tables += 1;
        self.end_log();
    }

    fn end_log(&mut self) {
        self.gatherer.logs.extend(self.log.take());
    }

    fn end_pod(&mut self) {
        self.gatherer.tables += 1;
        let described = std::mem::take(&mut self.described);
        // Only a pod has containers with a state, whatever the command was.
        if described.is_other_kind && !described.pod.containers.iter().any(|it| it.has_status()) {
            self.gatherer.add_other_kind(described.finish());
        } else {
            self.gatherer.add_pod(described.finish());
        }
    }

    fn read_row(&mut self, line: &Line) -> bool {
        if let Some((mut subject, row)) = usual_row(line).or_else(|| self.table.as_ref()?.pod(line))
        {
            subject.namespace = subject.namespace.or(self.namespace.clone());
            self.gatherer.add_row(subject, row);
        } else if let Some(table) = Table::of(&line.text) {
            self.table = Some(table);
        } else if let Some(job) = self.table.as_ref().and_then(|table| table.job(line)) {
            self.gatherer.jobs.insert(job);
        } else {
            return false;
        }
        true
    }

    fn read_event(&mut self, lines: &[Line]) -> Option<usize> {
        let mut row = EventRow::of(&lines[0].text)?;
        let count = lines_of_event(&row, lines, self.width);
        for (before, line) in lines.iter().zip(&lines[1..count]) {
            let is_wrapped = Some(before.text.chars().count()) == self.width
                && line.indent() == 0
                && !before.text.starts_with("Mounting ");
            // These repeat the pod's volume, with any password in its options.
            if !line.is_blank() && !line.text.starts_with("Mounting ") {
                row.message.extend((!is_wrapped).then_some(' '));
                row.message.push_str(line.trimmed());
            }
        }
        let (subject, event) = row.finish(lines[0].through(&lines[count - 1]));
        self.add_event(subject, event);
        Some(count)
    }

    /// A row that names no pod in a column is of the one that is being described.
    fn add_event(&mut self, mut subject: InvolvedObject, mut event: EventEvidence) {
        event.table = self.gatherer.tables;
        self.gatherer.note_wording(&event);
        if subject.is_of_table && (subject.name.is_some() || subject.kind.is_some()) {
            subject.namespace = subject.namespace.or(self.namespace.clone());
            return self.gatherer.add_event(subject, event);
        }
        let pod = &self.described.pod;
        // A paste may go from one pod's events straight to another's.
        if subject.name.is_some()
            && pod.name.is_some()
            && pod.name != subject.name
            && event.reason == "Scheduled"
            && pod.events.iter().any(|it| it.reason == "Scheduled")
        {
            self.end_pod();
        }
        let pod = &mut self.described.pod;
        // `describe` takes the beginning of a name, too.
        let is_longer = |begun: &String| {
            !pod.has_status()
                && subject
                    .name
                    .as_ref()
                    .is_some_and(|name| name.starts_with(begun))
        };
        if pod.name.as_ref().is_none_or(is_longer) {
            pod.name = subject.name.clone();
        }
        if pod.namespace.is_none() && pod.name == subject.name {
            pod.namespace = subject.namespace;
        }
        pod.was_described |= event.count.is_some();
        pod.events.push(event);
    }

    fn read_stray(&mut self, line: &Line) {
        pattern!(VERSION, r"^\s*Server Version:.*?(v\d+\.\d+)");
        pattern!(
            DESCRIBE,
            r"\bdescribe\s+(?:po|pods?)[\s/]+(?:(?:-n|--namespace)[\s=]+\S+\s+)?([a-z0-9][a-z0-9.]*-[a-z0-9.-]*[a-z0-9])"
        );
        if let Some(event) = stray(&line.text, line.place.clone()) {
            self.add_event(InvolvedObject::default(), event);
        } else if let Some(found) = VERSION.captures(&line.text) {
            self.gatherer.stated_version = Version::nearest_to(&found[1]);
        } else if let Some(found) = DESCRIBE.captures(&line.text) {
            self.end_pod();
            self.described.pod.name = name_of(&found[1]);
        } else if log::is_error(&line.text) {
            self.gatherer.stray_errors.add(line);
        }
    }
}

/// Someone who pastes the events of several pods may put each pod's name above them.
fn pod_heading(lines: &[Line]) -> Option<String> {
    let name = lines[0]
        .text
        .strip_suffix(':')
        .filter(|name| name.contains('-') && *name == name.to_lowercase())?;
    EventRow::of(&lines.get(1)?.text).and(name_of(name))
}

/// Whether what kubectl printed of an object begins here, where a log might go on.
fn begins_object(lines: &[Line]) -> bool {
    let line = &lines[0];
    let next_key = lines.get(1).map_or("", Line::key);
    is_state(line)
        || ["Events", "Containers", "Init Containers", "apiVersion"].contains(&line.key())
        || line.key() == "Name" && next_key == "Namespace"
}

/// A message goes on up to the next row. After the last row there may be prose, so there it goes on
/// only if it is of a kind that does, or was broken by the terminal.
fn lines_of_event(row: &EventRow, lines: &[Line], width: Option<usize>) -> usize {
    let is_other = |at: usize| {
        let line = &lines[at];
        line.is_fence()
            || is_prompt(&line.text)
            || pod_heading(&lines[at..]).is_some()
            || Command::of(&line.text).is_some()
            || begins_object(&lines[at..])
            || usual_row(line).is_some()
            || Table::of(&line.text).is_some()
            || ["Error from server", "Type ", "----", "LAST SEEN"]
                .iter()
                .any(|lead| line.trimmed().starts_with(lead))
    };
    let mut count = 1;
    let mut has_gap = false;
    for at in 1..lines.len().min(LONGEST_MESSAGE) {
        let line = &lines[at];
        if EventRow::of(&line.text).is_some() {
            return if !has_gap || row.may_go_on() {
                at
            } else {
                count
            };
        }
        if is_other(at) {
            break;
        }
        has_gap |= line.is_blank();
        let before = lines[at - 1].text.chars().count();
        let is_broken = Some(before) == width
            || before >= NARROWEST
                && !row.is_whole()
                && !line.trimmed().starts_with(char::is_uppercase)
                && !line.trimmed().starts_with(['#', '-', '*', '<']);
        if !has_gap && count == at && (row.may_go_on() || is_broken) {
            count += 1;
        }
    }
    count
}
