//! Goes through a transcript a line at a time, and keeps what it says.

use std::io::BufRead;
use std::sync::Arc;

use foldhash::HashMap;

use super::line::{Cells, Line};
use super::listings::{Block, Listings};
use super::{Aged, Listed, Named, Transcript, times};
use crate::diagnose::facts::When;
use crate::diagnose::read::{EventRow, without_escapes};
use crate::diagnose::replay::trouble_event;
use crate::input::{Diagnostic, ErrorKind};
use crate::kernel::Time;
use crate::spec::{DEFAULT_NAMESPACE, limits};
use crate::trace::{A_DAY, Observed, PodRef, Text, WallTime};

/// Of the lines that are left out, so many are named.
const MOST_NAMED: usize = 5;
/// Held as they are, so that a row of the usual kind copies no text.
const USUAL_STATUSES: [&str; 8] = [
    "Running",
    "Pending",
    "ContainerCreating",
    "Terminating",
    "CrashLoopBackOff",
    "Error",
    "Completed",
    "OOMKilled",
];

/// Takes any number of inputs, in the order of their times.
#[derive(Default)]
pub struct TranscriptReader {
    /// Each input's name, and how many lines came before it.
    inputs: Vec<(String, u32)>,
    line: u32,
    bytes: u64,
    rows: Vec<Listed>,
    blocks: Vec<Block>,
    pods: Vec<Named>,
    statuses: Vec<Text>,
    /// Into those two, by `NAMESPACE/NAME` and by the STATUS.
    numbers: [HashMap<String, u32>; 2],
    events: Vec<Aged>,
    /// What the next row's block is to be, if that is a new one.
    next_block: Option<Block>,
    /// What the last command gave to `-n`.
    namespace: Option<String>,
    last_clock: Option<WallTime>,
    has_fine_ages: bool,
    cut_short: Vec<u32>,
}

impl TranscriptReader {
    pub fn read(&mut self, name: &str, input: impl BufRead) -> Result<(), Diagnostic> {
        self.inputs.push((name.to_owned(), self.line));
        self.next_block = Some(Block::default());
        let mut input = input.take((limits::DIAGNOSED_BYTES + 1).saturating_sub(self.bytes));
        let mut bytes = Vec::new();
        let unreadable = |error| {
            Diagnostic::error(format!("cannot read {name}: {error}")).of_kind(ErrorKind::Unreadable)
        };
        while let count @ 1.. = input.read_until(b'\n', &mut bytes).map_err(unreadable)? {
            self.bytes += count as u64;
            let text = String::from_utf8_lossy(&bytes);
            for line in text.trim_end().split('\r') {
                self.line += 1;
                self.read_line(&without_escapes(line));
            }
            if !text.ends_with(['\n', '\r']) {
                self.drop_age_cut_short();
            }
            bytes.clear();
        }
        if self.bytes > limits::DIAGNOSED_BYTES {
            let limit = limits::DIAGNOSED_BYTES >> 20;
            let error = Diagnostic::error(format!(
                "{name} takes the input past the limit of {limit} MiB"
            ));
            return Err(error
                .of_kind(ErrorKind::Limit)
                .help("keep the rows of one workload, as with grep".to_owned()));
        }
        Ok(())
    }

    fn read_line(&mut self, text: &str) {
        let current = self
            .next_block
            .or(self.blocks.last().copied())
            .unwrap_or_default();
        match Line::of(text) {
            Line::Row(cells) => self.add_row(&cells),
            Line::CutShort => {
                self.cut_short.push(self.line);
                self.next_block.get_or_insert(current.resumed());
            }
            // An old kubectl repeats the heading in a watch.
            Line::Heading if current.is_watch => {}
            Line::Heading => _ = self.next_block.get_or_insert_default(),
            Line::Command {
                is_watch,
                namespace,
            } => {
                self.namespace = namespace.map(str::to_owned);
                self.next_block = Some(Block {
                    is_watch,
                    ..Block::default()
                });
            }
            _ if self.add_event(text) => {}
            Line::Clock(clock) => {
                let is_watch = self
                    .next_block
                    .is_some_and(|block| block.is_watch && !block.is_resumed);
                self.next_block = Some(Block {
                    is_watch,
                    clock: Some(clock),
                    ..Block::default()
                });
            }
            Line::Break => _ = self.next_block.get_or_insert(current.resumed()),
            // A time that is not just above the rows may be that of anything.
            Line::Other if !text.trim().is_empty() && text.contains(char::is_alphanumeric) => {
                if let Some(block) = &mut self.next_block {
                    block.clock = None;
                }
            }
            Line::Other => {}
        }
    }

    fn add_row(&mut self, cells: &Cells<'_>) {
        let mut clock = cells.clock;
        if let Some(block) = self.next_block.take() {
            clock = clock.or(block.clock);
            self.blocks.push(block);
        }
        self.has_fine_ages |= cells.has_fine_age;
        let row = Listed {
            line: self.line,
            pod: self.pod_number(cells),
            status: self.status_number(cells.status),
            block: self.blocks.len() as u32 - 1,
            ready: cells.ready,
            restarts: cells.restarts,
            age: cells.age,
            ago: cells.ago,
            clock: clock.map(|clock| self.past_midnights(clock)),
            is_deleted: cells.is_deleted,
        };
        self.rows.push(row);
    }

    /// A clock with no date is taken to be on the day that puts it nearest to the last.
    fn past_midnights(&mut self, mut clock: WallTime) -> Time {
        if let Some(last) = self.last_clock.filter(|_| !clock.has_date) {
            clock = WallTime {
                seconds: (last.seconds - A_DAY / 2).next_on(clock.seconds, A_DAY),
                has_date: last.has_date,
            };
        }
        self.last_clock = Some(clock);
        clock.seconds
    }

    fn pod_number(&mut self, cells: &Cells<'_>) -> u32 {
        let namespace = cells
            .namespace
            .or(self.namespace.as_deref())
            .unwrap_or(DEFAULT_NAMESPACE);
        let key = [namespace, cells.name].join("/");
        let number = *self.numbers[0].entry(key).or_insert_with(|| {
            let id = PodRef {
                namespace: namespace.to_owned(),
                name: cells.name.to_owned(),
                uid: String::new(),
            };
            self.pods.push(Named {
                id: Arc::new(id),
                node: None,
            });
            self.pods.len() as u32 - 1
        });
        let node = &mut self.pods[number as usize].node;
        *node = node.take().or_else(|| cells.node.map(Arc::from));
        number
    }

    fn status_number(&mut self, status: &str) -> u32 {
        if let Some(&number) = self.numbers[1].get(status) {
            return number;
        }
        let usual = USUAL_STATUSES.into_iter().find(|usual| *usual == status);
        self.numbers[1].insert(status.to_owned(), self.statuses.len() as u32);
        self.statuses
            .push(usual.map_or_else(|| status.to_owned().into(), Text::from));
        self.statuses.len() as u32 - 1
    }

    /// `4m30s` may have been cut to `4m`, which only the row before can tell.
    fn drop_age_cut_short(&mut self) {
        if let [earlier @ .., last] = &self.rows[..]
            && last.line == self.line
            && let Some(before) = earlier.iter().rfind(|row| row.pod == last.pod)
            && last.age < before.age
            && last.age >= before.age.map(|age| age / 60 * 60).max(Some(1))
        {
            self.rows.pop();
            self.cut_short.push(self.line);
        }
    }

    /// Returns whether the line is a row of events.
    fn add_event(&mut self, text: &str) -> bool {
        let Some(row) = EventRow::of(text) else {
            return false;
        };
        let (subject, evidence) = row.finish(Default::default());
        let is_meant = |pod: &&Named| {
            subject.kind.is_none()
                && subject
                    .name
                    .as_ref()
                    .map_or(self.pods.len() == 1, |name| *name == pod.id.name)
                && subject
                    .namespace
                    .as_ref()
                    .is_none_or(|namespace| *namespace == pod.id.namespace)
        };
        if let Some(pod) = self.pods.iter().find(is_meant)
            && let Some(event) = trouble_event(&pod.id, &evidence)
        {
            let first = evidence.first.filter(|_| evidence.count > Some(1));
            for when in [first, evidence.last] {
                if let Some(When::Ago(age)) = when {
                    let (after_row, event) = (self.rows.len() - 1, event.clone());
                    self.events.push(Aged {
                        after_row,
                        age,
                        event,
                    });
                }
            }
        }
        true
    }

    /// As `FILE:LINE`. It may go into a picture, so it has no folder.
    fn place(&self, line: u32) -> String {
        let mut inputs = self.inputs.iter();
        let (name, before) = inputs
            .rfind(|(_, before)| *before < line)
            .expect("a line is of some input");
        let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
        format!("{file}:{}", line - before)
    }

    /// `None` where there is no row.
    pub fn finish(mut self) -> Result<Option<Transcript>, Diagnostic> {
        if self.rows.is_empty() {
            return Ok(None);
        }
        let mut observed = Observed {
            is_text: true,
            longest_name: self
                .pods
                .iter()
                .map(|pod| pod.id.name.len())
                .max()
                .unwrap_or(0),
            spans_namespaces: self
                .pods
                .iter()
                .any(|pod| pod.id.namespace != self.pods[0].id.namespace),
            warnings: self.left_out(),
            ..Observed::default()
        };
        let listings = Listings::of(
            &mut self.rows,
            &self.blocks,
            &mut self.pods,
            &self.statuses,
            self.has_fine_ages,
        );
        let solved = times::place(&self.rows, &listings, &self.statuses).map_err(|row| {
            let place = self.place(self.rows[row].line);
            let error = Diagnostic::error(format!(
                "{place}: the AGE of this row does not fit those of the rows around it"
            ));
            error.help(
                "put the rows in the order in which kubectl printed them, or take this one out"
                    .to_owned(),
            )
        })?;
        if solved
            .placed
            .last()
            .is_some_and(|last| last.time > limits::DURATION)
        {
            let error = Diagnostic::error(format!(
                "the rows span more than the limit of {}",
                limits::DURATION
            ));
            return Err(error.of_kind(ErrorKind::Limit));
        }
        observed.clock = self
            .last_clock
            .zip(solved.clock)
            .map(|(last, seconds)| WallTime { seconds, ..last });
        observed.notes = listings.notes(&solved.placed);
        if let Some(row) = solved
            .placed
            .iter()
            .position(|placed| placed.latest == Time::NEVER)
        {
            let place = self.place(self.rows[row].line);
            observed.notes.push(format!("Nothing tells how much later the row at {place} came than the one before, so it is placed as early as it can be."));
        }
        let aged = self.events.into_iter();
        let timed = aged.map(|aged| (solved.placed[aged.after_row].time - aged.age, aged.event));
        let mut events: Vec<_> = timed.filter(|(time, _)| *time >= Time::ZERO).collect();
        events.sort_by_key(|(time, _)| *time);
        if !events.is_empty() {
            observed.notes.push("Events are taken to have been listed with the row above them, and each shows only its first and last time.".to_owned());
        }
        Ok(Some(Transcript {
            observed,
            sequels: listings.sequels(&self.rows, &solved.placed, &self.pods, &self.statuses),
            placed: solved.placed,
            pods: self.pods,
            statuses: self.statuses,
            rows: self.rows,
            events,
        }))
    }

    fn left_out(&self) -> Vec<String> {
        let named = self.cut_short.iter().take(MOST_NAMED);
        let mut sentences: Vec<String> = named
            .map(|&line| {
                format!(
                    "The row at {} is cut short, and is left out.",
                    self.place(line)
                )
            })
            .collect();
        if self.cut_short.len() > MOST_NAMED {
            sentences.push(format!(
                "In all, {} rows are cut short.",
                self.cut_short.len()
            ));
        }
        sentences
    }
}
