//! `podsim get`.

use std::io::Write;

use super::json::{Format, print_json};
use super::output::{ExitStatus, Outcome, note_early_end, show};
use super::source::Inputs;
use crate::{Error, Time};

#[derive(clap::Args)]
pub struct Args {
    /// The moment, which extends the duration if it is later; with --every, the last moment [default: the end]
    #[arg(long)]
    at: Option<Time>,
    /// Print it again at this interval
    #[arg(long, value_name = "INTERVAL")]
    every: Option<Time>,
    /// What to show: all, a kind (deployments, jobs, services) or KIND/NAME
    #[arg(long, default_value = "pods")]
    of: String,
    /// The format
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    pub output: Format,
    #[command(flatten)]
    inputs: Inputs,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let run = self.inputs.open(self.at.unwrap_or_default())?;
        match self.every {
            Some(_) if self.output == Format::Json => Err(Error::invalid(
                "-o json is of one moment; leave out --every, or read each change from `run -o csv`",
            )),
            None if self.output == Format::Json => {
                let (objects, ended_at) = run.objects(&self.of, self.at)?;
                note_early_end(ended_at, self.at);
                print_json(&objects, out)
            }
            None => show(&run.get(&self.of, self.at)?, self.at, out),
            Some(every) => {
                note_early_end(run.get_every(&self.of, every, self.at, out)?, self.at);
                Ok(ExitStatus::Fine)
            }
        }
    }
}
