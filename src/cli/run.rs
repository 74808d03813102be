//! `podsim run`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::json::print_json;
use super::output::{ExitStatus, Outcome, deliver, warn};
use super::source::Inputs;
use crate::records::Body;
use crate::spec::printable;
use crate::{Listing, Time};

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
    /// The summary as JSON
    Json,
}

fn speed(text: &str) -> Result<f64, String> {
    let speed = text
        .trim_end_matches(['x', 'X', '×'])
        .parse()
        .ok()
        .filter(|speed| (0.001..=1e12).contains(speed));
    speed.ok_or_else(|| "write a factor above 0, such as 30x".to_owned())
}

impl Args {
    pub fn is_json(&self) -> bool {
        self.output == Format::Json
    }

    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let mut run = self.inputs.open(Time::ZERO)?;
        if self.checks {
            run = run.with_checks();
        }
        deliver(self.out.as_deref(), out, |out, colour| {
            let listing = match self.output {
                Format::Table => Listing::Table { colour },
                Format::Events => Listing::Events { colour },
                Format::Jsonl => Listing::Jsonl,
                Format::Csv => Listing::Csv,
                Format::Summary => Listing::Summary,
                Format::Json => {
                    return print_json(&run.run_summary()?, out).map(drop);
                }
            };
            // A summary lists the refused actions itself, so nothing here needs to see each record.
            if listing.has_summary() && self.speed.is_none() {
                return run.write(listing, out);
            }
            let began = Instant::now();
            run.write_with(listing, out, |record, out| {
                if let Body::Action(action) = &record.body
                    && action.refused.is_some()
                    && !listing.has_summary()
                {
                    let refusal = format!("at {}, {action}", record.t);
                    warn(&format!("warning: {}\n", printable(&refusal)));
                }
                self.keep_pace(record.t, began, out)
            })
        })?;
        Ok(ExitStatus::Fine)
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
