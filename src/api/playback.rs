//! One pass over a run, whether simulated, read from a file or held in memory.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufRead, Write};

use super::{Error, Scenario, Trace};
use crate::diagnose::transcript::{Transcript, TranscriptReader};
use crate::input::{Diagnostic, not_a_manifest};
use crate::kernel::Time;
use crate::spec::Values;
use crate::trace::{
    Detail, Header, Record, Sink, TraceReader, write_end, write_header, write_line,
};
use crate::view::chart::Given;

enum Source<'a> {
    Scenario(Box<Cow<'a, Scenario>>),
    Lines {
        name: String,
        reader: Box<TraceReader<'a>>,
    },
    Trace(Box<Cow<'a, Trace>>),
    Rows {
        name: String,
        transcript: Box<Transcript>,
        /// The time of its first row.
        shift: Time,
    },
}

/// A run that is played once, to answer one question. Its records go by and are not kept, so it
/// may be of any length.
pub struct Playback<'a> {
    pub(super) header: Box<Header>,
    pub(super) player: Player<'a>,
}

/// The half of a [`Playback`] that is used up, while a view borrows the header.
pub(super) struct Player<'a> {
    source: Source<'a>,
    /// What a view that wants every record gets.
    pub(super) fullest: Detail,
}

/// How far a run was played.
pub(super) struct Played {
    /// The moment that was asked for, or else the end.
    pub now: Time,
    /// The end, if it came before that moment.
    pub ended_at: Option<Time>,
}

impl<'a> Playback<'a> {
    fn new(header: Header, source: Source<'a>) -> Self {
        Playback {
            header: Box::new(header),
            player: Player {
                source,
                fullest: Detail::Full,
            },
        }
    }

    pub(super) fn simulating(scenario: Cow<'a, Scenario>) -> Self {
        let header = Header {
            values: scenario.options.values,
            ..Header::of(&scenario.loaded.scenario)
        };
        Playback::new(header, Source::Scenario(Box::new(scenario)))
    }

    pub(super) fn replaying(trace: &'a Trace) -> Self {
        Playback::new(
            trace.header.clone(),
            Source::Trace(Box::new(Cow::Borrowed(trace))),
        )
    }

    /// Reads a stored trace, or a recording of a real cluster, which errors call `name`.
    pub fn from_jsonl(name: &str, lines: impl BufRead + 'a) -> Result<Self, Error> {
        Playback::reading(name, lines, Values::Masked)
    }

    pub(super) fn reading(
        name: &str,
        lines: impl BufRead + 'a,
        values: Values,
    ) -> Result<Self, Error> {
        let reader =
            TraceReader::new(Box::new(lines), values).map_err(|bad| Error::in_trace(name, bad))?;
        let header = reader.header.clone();
        Ok(Playback::new(
            header,
            Source::Lines {
                name: name.to_owned(),
                reader: Box::new(reader),
            },
        ))
    }

    /// Reads the text of `kubectl get pods`, watched or run again and again, which errors call `name`.
    pub fn from_rows(name: &str, text: impl BufRead) -> Result<Self, Error> {
        let mut reader = TranscriptReader::default();
        reader.read(name, text)?;
        Playback::of_transcript(name, reader)
    }

    pub(super) fn of_transcript(name: &str, reader: TranscriptReader) -> Result<Self, Error> {
        let transcript = reader.finish()?.filter(Transcript::has_history);
        let transcript = Box::new(transcript.ok_or_else(|| not_a_manifest(name))?);
        let (name, shift) = (name.to_owned(), Time::ZERO);
        Ok(Playback::new(
            transcript.header(shift),
            Source::Rows {
                name,
                transcript,
                shift,
            },
        ))
    }

    /// Has real rows count from their oldest pod's creation, if the other run simulates that far from it.
    pub(super) fn align_with(&mut self, other: &Playback<'_>) {
        if let Source::Rows {
            transcript, shift, ..
        } = &mut self.player.source
            && let Source::Scenario(scenario) = &other.player.source
            && !scenario.loaded.scenario.warm
            && transcript.first_age() < scenario.end()
        {
            *shift = transcript.first_age();
            *self.header = transcript.header(*shift);
        }
    }

    /// What of kubectl's output could not be read. Those of a scenario are [`Scenario::warnings`].
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let all = self
            .header
            .observed
            .iter()
            .flat_map(|observed| &observed.warnings);
        all.map(Diagnostic::warning).collect()
    }

    /// What the input was called.
    pub fn name(&self) -> &str {
        match &self.player.source {
            Source::Scenario(scenario) => scenario.files.words.first().map_or("", String::as_str),
            Source::Lines { name, .. } | Source::Rows { name, .. } => name,
            Source::Trace(_) => "<trace>",
        }
    }

    /// All of its input, where it is simulated.
    pub(super) fn given(&self) -> Option<Given> {
        let Source::Scenario(scenario) = &self.player.source else {
            return None;
        };
        Some(Given {
            scenario: scenario
                .loaded
                .written
                .scenario(&scenario.options, scenario.options.values),
            unmasked: scenario
                .loaded
                .written
                .scenario(&scenario.options, Values::Shown),
            flags: scenario.options.words(),
        })
    }

    /// Has a simulation record passing checks too, as under `--checks`.
    #[must_use]
    pub fn with_checks(mut self) -> Self {
        self.player.fullest = Detail::Checks;
        self
    }

    /// Hands over each record in turn, until one is refused. Returns the time at which the run ends.
    pub fn for_each(self, each: impl FnMut(Record) -> Result<(), Error>) -> Result<Time, Error> {
        let detail = self.player.fullest;
        Ok(self.player.play_until(None, detail, each)?.now)
    }

    /// Keeps all of it.
    pub fn into_trace(self) -> Result<Trace, Error> {
        let header = Header::clone(&self.header);
        let mut records = Vec::new();
        let end = self.for_each(|record| {
            records.push(record);
            Ok(())
        })?;
        Ok(Trace::new(header, records, end))
    }

    /// A stored trace is copied line by line, so it keeps what this podsim does not read.
    pub(super) fn write_jsonl(
        self,
        out: &mut dyn Write,
        mut before: impl FnMut(&Record, &mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        write_header(out, &self.header)?;
        if let Source::Lines { name, mut reader } = self.player.source {
            while let Some((record, text)) = reader
                .next_line()
                .map_err(|bad| Error::in_trace(&name, bad))?
            {
                before(&record, out)?;
                writeln!(out, "{}", text.trim())?;
            }
            return Ok(());
        }
        let detail = self.player.fullest;
        let played = self.player.play_until(None, detail, |record| {
            before(&record, out)?;
            Ok(write_line(out, &record)?)
        })?;
        Ok(write_end(out, &self.header, played.now)?)
    }
}

impl From<Scenario> for Playback<'_> {
    fn from(scenario: Scenario) -> Self {
        Playback::simulating(Cow::Owned(scenario))
    }
}

impl From<Trace> for Playback<'_> {
    fn from(trace: Trace) -> Self {
        Playback::new(
            trace.header.clone(),
            Source::Trace(Box::new(Cow::Owned(trace))),
        )
    }
}

impl fmt::Debug for Playback<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Playback").field(&self.name()).finish()
    }
}

impl Player<'_> {
    /// Returns the time at which the run ends.
    pub(super) fn play(self, sink: &mut dyn Sink) -> Result<Time, Error> {
        match self.source {
            Source::Scenario(scenario) => {
                scenario.run_into(sink)?;
                Ok(scenario.end())
            }
            Source::Lines { name, mut reader } => {
                reader.feed(sink).map_err(|bad| Error::in_trace(&name, bad))
            }
            Source::Rows {
                transcript, shift, ..
            } => {
                transcript.play(shift, sink);
                Ok(transcript.end() + shift)
            }
            Source::Trace(trace) => {
                for record in trace.records() {
                    if sink.has_enough() {
                        break;
                    }
                    sink.record(record.clone());
                }
                Ok(trace.end())
            }
        }
    }

    /// Hands `each` the records up to `until`, or to the end.
    pub(super) fn play_until(
        self,
        until: Option<Time>,
        detail: Detail,
        each: impl FnMut(Record) -> Result<(), Error>,
    ) -> Result<Played, Error> {
        let mut sink = Each {
            each,
            detail,
            until,
            is_past: false,
            result: Ok(()),
        };
        let end = self.play(&mut sink)?;
        sink.result?;
        let now = until.unwrap_or(end);
        Ok(Played {
            now,
            ended_at: (now > end && !sink.is_past).then_some(end),
        })
    }
}

struct Each<F> {
    each: F,
    detail: Detail,
    until: Option<Time>,
    is_past: bool,
    result: Result<(), Error>,
}

impl<F: FnMut(Record) -> Result<(), Error>> Sink for Each<F> {
    fn record(&mut self, record: Record) {
        self.is_past |= self.until.is_some_and(|until| record.t > until);
        if !self.has_enough() {
            self.result = (self.each)(record);
        }
    }

    fn detail(&self) -> Detail {
        self.detail
    }

    fn has_enough(&self) -> bool {
        self.is_past || self.result.is_err()
    }
}
