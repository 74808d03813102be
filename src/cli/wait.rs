//! `podsim wait`.

use std::io::Write;
use std::path::PathBuf;

use super::flags::Flags;
use super::json::{Format, WaitResult, print_json};
use super::output::{ExitStatus, Outcome, warn};
use super::source::Inputs;
use crate::spec::printable;
use crate::{Error, Time, Until};

const MOST_OBJECTS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The input, and last the object as KIND/NAME. pod/NAME with a workload's name is all of its pods
    #[arg(value_name = "INPUT... OBJECT", required = true)]
    words: Vec<PathBuf>,
    /// condition=TYPE, condition=TYPE=STATUS, delete or create
    #[arg(long = "for", value_name = "WHAT")]
    until: Until,
    /// How long to wait, which extends the duration if it is longer
    #[arg(long, default_value = "30s")]
    timeout: Time,
    /// When the waiting begins
    #[arg(long, default_value = "0s")]
    at: Time,
    /// The format
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    pub output: Format,
    #[command(flatten)]
    flags: Flags,
}

impl Args {
    pub fn run(mut self, out: &mut dyn Write) -> Outcome {
        let object = self.words.pop().unwrap_or_default().display().to_string();
        if self.words.is_empty() && self.flags.chosen.manifests.is_empty() {
            return Err(Error::invalid(
                "give the input and then the object, as in: podsim wait deploy.yaml deployment/web --for=condition=Available",
            ));
        }
        let deadline = self.at + self.timeout;
        let inputs = Inputs {
            paths: self.words,
            flags: self.flags,
        };
        let waited = inputs
            .open(deadline)?
            .wait(&object, &self.until, self.at, self.timeout)?;
        if self.output == Format::Json {
            print_json(&WaitResult::of(&waited), out)?;
            let is_met = waited.met.is_some() && !waited.is_not_found;
            return Ok(if is_met {
                ExitStatus::Fine
            } else {
                ExitStatus::Failed
            });
        }
        let object = printable(&object);
        if waited.is_not_found {
            warn(&format!(
                "Error from server (NotFound): {object} not found at {}\n  to wait for it to appear, use --for=create, or begin later with --at\n",
                self.at
            ));
            return Ok(ExitStatus::Failed);
        }
        if let Some(met) = waited.met {
            if waited.was_never_there {
                warn(&format!(
                    "note: {object} is not there when the waiting begins\n"
                ));
            }
            writeln!(out, "{object} condition met at {met}")?;
            return Ok(ExitStatus::Fine);
        }
        if let Some(end) = waited.ended_at {
            warn(&format!("note: the trace ends at {end}\n"));
        }
        warn(&format!(
            "error: timed out waiting for the condition on {object} at {deadline}\n"
        ));
        for (name, shown) in waited.objects.iter().take(MOST_OBJECTS_SHOWN) {
            warn(&format!("  {}\n", printable(&format!("{name}: {shown}"))));
        }
        for step in &waited.blame {
            warn(&format!("  because {}\n", printable(step)));
        }
        Ok(ExitStatus::Failed)
    }
}
