//! A trace as JSON Lines.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;

use super::{Body, Header, Record, Sink};
use crate::kernel::Time;
use crate::spec::{FORMAT, limits};

/// The header holds all the input's workloads, with their defaults filled in.
const LONGEST_LINE: u64 = 4 * limits::INPUT_BYTES;

/// Room for the row of a pod with one container.
const USUAL_LINE: usize = 1000;

/// Writes the header or a record.
pub fn write_line(out: &mut dyn Write, line: &impl Serialize) -> io::Result<()> {
    let mut bytes = Vec::with_capacity(USUAL_LINE);
    serde_json::to_writer(&mut bytes, line)?;
    bytes.push(b'\n');
    out.write_all(&bytes)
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
}

impl<'a> TraceReader<'a> {
    pub fn new(input: Box<dyn BufRead + 'a>) -> Result<Self, BadLine> {
        let mut reader = TraceReader {
            header: Header::default(),
            input,
            text: String::new(),
            line: 0,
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
            reader.check_time(reader.header.duration.unwrap_or_default(), Time::ZERO)?;
            reader.advance()?;
        }
        Ok(reader)
    }

    /// Returns the time at which the trace ends.
    pub fn feed(&mut self, sink: &mut dyn Sink) -> Result<Time, BadLine> {
        let mut last = Time::ZERO;
        while !self.text.is_empty() && !sink.has_enough() {
            let mut record: Record = self.parse()?;
            self.check_time(record.t, last)?;
            last = record.t;
            if let Body::Row(row) = &mut record.body {
                // A recording has only the cells, which are rounded down.
                row.restarted_at = row
                    .restarted_at
                    .or(row.restarts.ago.map(|ago| last - ago.0));
            }
            if record.body != Body::Unknown {
                sink.record(record);
            }
            self.advance()?;
        }
        Ok(self.header.duration.unwrap_or_default().max(last))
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
