//! A trace as JSON Lines.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;

use super::identities::Identities;
use super::{Body, Header, Record, Sink};
use crate::kernel::Time;
use crate::spec::{FORMAT, Values, limits};

/// The header holds all the input's workloads, with their defaults filled in.
const LONGEST_LINE: u64 = 4 * limits::INPUT_BYTES;

/// The source of a whole trace's last line.
pub const END: &str = "end";

/// Room for the row of a pod with one container.
const USUAL_LINE: usize = 1000;

/// Whether a file that begins with this line is a trace.
pub(crate) fn begins_trace(line: &[u8]) -> bool {
    #[derive(serde::Deserialize)]
    struct Keys {
        t: Option<f64>,
        source: Option<String>,
        model: Option<u32>,
    }
    let line = line.split(|&byte| byte == b'\r').next().unwrap_or(line);
    line.starts_with(br#"{"t":"#)
        || serde_json::from_slice(line).is_ok_and(|keys: Keys| {
            keys.model.is_some() || keys.t.is_some() && keys.source.is_some()
        })
}

/// Writes the header or a record.
pub fn write_line(out: &mut dyn Write, line: &impl Serialize) -> io::Result<()> {
    let mut bytes = Vec::with_capacity(USUAL_LINE);
    serde_json::to_writer(&mut bytes, line)?;
    bytes.push(b'\n');
    out.write_all(&bytes)
}

/// A recording has none, unless it was made of text.
pub fn write_header(out: &mut dyn Write, header: &Header) -> io::Result<()> {
    match &header.stored {
        Some(line) => writeln!(out, "{line}"),
        None if header.is_recording() && !header.is_transcript() => Ok(()),
        None => write_line(out, header),
    }
}

/// The last line, where the header promises one.
pub fn write_end(out: &mut dyn Write, header: &Header, end: Time) -> io::Result<()> {
    if header.has_end {
        write_line(out, &serde_json::json!({"t": end, "source": END}))?;
    }
    Ok(())
}

/// A line that is no part of a trace.
#[derive(Clone, Debug)]
pub struct BadLine {
    pub line: usize,
    pub problem: String,
}

impl std::fmt::Display for BadLine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.line, self.problem)
    }
}

/// Reads a trace of any size, a line at a time.
pub struct TraceReader<'a> {
    pub header: Header,
    input: Box<dyn BufRead + 'a>,
    text: String,
    line: usize,
    /// The time of the last record.
    last: Time,
    has_met_end: bool,
    identities: Identities,
}

impl<'a> TraceReader<'a> {
    pub fn new(input: Box<dyn BufRead + 'a>, values: Values) -> Result<Self, BadLine> {
        let mut reader = TraceReader {
            header: Header::default(),
            input,
            text: String::new(),
            line: 0,
            last: Time::ZERO,
            has_met_end: false,
            identities: Identities::default(),
        };
        reader.advance()?;
        let first: serde_json::Value = reader.parse()?;
        if first.get("source").is_none() {
            if first["format"]
                .as_u64()
                .is_some_and(|format| format > FORMAT.into())
            {
                return Err(reader.bad(format!(
                    "format {} is newer than this podsim; upgrade it",
                    first["format"]
                )));
            }
            reader.header = reader.parse()?;
            reader.header.stored = Some(reader.text.trim().into());
            reader.check_time(reader.header.duration.unwrap_or_default(), Time::ZERO)?;
            reader.advance()?;
        }
        reader.header.values = values;
        if values == Values::Masked {
            reader.header.mask();
        }
        Ok(reader)
    }

    /// Returns the time at which the trace ends.
    pub fn feed(&mut self, sink: &mut dyn Sink) -> Result<Time, BadLine> {
        while !sink.has_enough()
            && let Some((record, _)) = self.next_line()?
        {
            if record.body != Body::Unknown {
                sink.record(record);
            }
        }
        Ok(self.header.duration.unwrap_or_default().max(self.last))
    }

    /// The next record, known or not, with the text that it was read from.
    pub fn next_line(&mut self) -> Result<Option<(Record, String)>, BadLine> {
        if self.text.is_empty() {
            if self.header.has_end && !self.has_met_end {
                self.line -= 1;
                return Err(self.cut_short());
            }
            return Ok(None);
        }
        let mut record: Record = self.parse()?;
        self.check_time(record.t, self.last)?;
        self.last = record.t;
        if !self.header.is_recording() {
            self.identities
                .check(&record, &self.header)
                .map_err(|problem| self.bad(problem))?;
        }
        if self.header.values == Values::Masked && record.mask() {
            self.text = serde_json::to_string(&record).expect("a record is JSON");
        }
        match &mut record.body {
            Body::Row(row) => {
                // A recording has only the cells, which are rounded down.
                row.restarted_at = row
                    .restarted_at
                    .or(row.restarts.ago.map(|ago| record.t - ago.0));
            }
            Body::Unknown => {
                self.has_met_end |= self.parse::<serde_json::Value>()?["source"] == END
            }
            _ => {}
        }
        let text = std::mem::take(&mut self.text);
        self.advance()?;
        Ok(Some((record, text)))
    }

    fn cut_short(&self) -> BadLine {
        self.bad(format!(
            "the trace is cut short after {}; copy all of it, or write it again",
            self.last
        ))
    }

    /// Moves to the next line that is not blank. At the end `text` is empty.
    fn advance(&mut self) -> Result<(), BadLine> {
        loop {
            self.text.clear();
            self.line += 1;
            let read = self
                .input
                .by_ref()
                .take(LONGEST_LINE)
                .read_line(&mut self.text);
            let is_at_the_end = read.map_err(|error| self.bad(error.to_string()))? == 0;
            if is_at_the_end || !self.text.trim().is_empty() {
                return Ok(());
            }
        }
    }

    fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T, BadLine> {
        serde_json::from_str(&self.text).map_err(|error| {
            if error.is_eof() && !self.text.ends_with('\n') {
                return self.cut_short();
            }
            if self.text.trim().contains("}\r{") {
                return self.bad(
                    "the lines of this trace end in CR alone; make them LF: tr '\\r' '\\n'"
                        .to_owned(),
                );
            }
            let error = error.to_string();
            self.bad(format!(
                "not a line of a trace: {}",
                error.split(" at line ").next().unwrap_or_default()
            ))
        })
    }

    fn check_time(&self, time: Time, earliest: Time) -> Result<(), BadLine> {
        if time < earliest {
            return Err(self.bad(format!(
                "time runs backwards, to {time}; sort the lines by `t`"
            )));
        }
        if time > limits::DURATION {
            return Err(self.bad(format!("{time} is past the limit of {}", limits::DURATION)));
        }
        Ok(())
    }

    fn bad(&self, problem: String) -> BadLine {
        BadLine {
            line: self.line,
            problem,
        }
    }
}
