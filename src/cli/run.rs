//! `podsim run`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::output::{Outcome, Verdict, deliver, spare_inputs, warn};
use super::source::Inputs;
use crate::kernel::Time;
use crate::spec::printable;
use crate::trace::{Body, Detail, Record, Summary, write_line};
use crate::view::{Stream, csv, log::Log, summary, watch::Watch};

#[derive(clap::Args)]
pub struct Args {
    /// The format
    #[arg(short, long, value_enum, default_value_t = Format::Table)]
    output: Format,
    /// Write to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Include passing checks in the events and the trace
    #[arg(long)]
    checks: bool,
    /// Replay against the wall clock, this many times as fast: 30x
    #[arg(long, value_parser = speed)]
    speed: Option<f64>,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum Format {
    /// As `kubectl get pods --watch`, then the summary
    Table,
    /// The event log, with causes
    Events,
    /// The trace
    Jsonl,
    /// A line for each change of a pod
    Csv,
    /// Only the summary
    Summary,
}

fn speed(text: &str) -> Result<f64, String> {
    let speed = text
        .trim_end_matches(['x', 'X', '×'])
        .parse()
        .ok()
        .filter(|speed| (0.001..=1e12).contains(speed));
    speed.ok_or_else(|| "write a factor above 0, such as 30x".to_owned())
}

struct Jsonl;

impl Stream for Jsonl {
    fn write(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        write_line(out, record)
    }
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        spare_inputs(self.out.as_deref(), &self.inputs.paths)?;
        let (header, mut player) = self.inputs.open(Time::ZERO)?;
        let detail = match self.output {
            Format::Events | Format::Jsonl if self.checks => Detail::Checks,
            Format::Events | Format::Jsonl => Detail::Full,
            _ => Detail::Counts,
        };
        deliver(self.out.as_deref(), out, |out, colour| {
            let mut stream: Option<Box<dyn Stream>> = match self.output {
                Format::Table => Some(Box::new(Watch::new(&header, colour))),
                Format::Events => Some(Box::new(Log::new(&header, colour))),
                Format::Jsonl if header.is_recording() => Some(Box::new(Jsonl)),
                Format::Jsonl => write_line(out, &header).map(|()| Some(Box::new(Jsonl) as _))?,
                Format::Csv => csv::write_cells(out, &csv::HEADINGS)
                    .map(|()| Some(Box::new(csv::Csv::default()) as _))?,
                Format::Summary => None,
            };
            let is_for_people = !matches!(self.output, Format::Jsonl | Format::Csv);
            let (mut tally, began) = (Summary::new(&header.specs), Instant::now());
            let end = player.play_until(None, detail, |record| {
                self.keep_pace(record.t, began, out)?;
                match &record.body {
                    _ if is_for_people => tally.note(&record),
                    Body::Action(action) if action.refused.is_some() => warn(&format!(
                        "warning: {}\n",
                        printable(&format!("at {}, {action}", record.t))
                    )),
                    _ => {}
                }
                Ok(stream
                    .iter_mut()
                    .try_for_each(|stream| stream.write(&record, out))?)
            })?;
            if is_for_people {
                tally.finish(end);
                write!(
                    out,
                    "{}{}",
                    if stream.is_some() { "\n" } else { "" },
                    summary::summary(&tally, &header, end)
                )?;
            }
            Ok(Verdict::Fine)
        })
    }

    fn keep_pace(&self, moment: Time, began: Instant, out: &mut dyn Write) -> io::Result<()> {
        if let Some(wait) = self.speed.and_then(|speed| {
            Duration::from(moment)
                .div_f64(speed)
                .checked_sub(began.elapsed())
        }) {
            out.flush()?;
            std::thread::sleep(wait);
        }
        Ok(())
    }
}
