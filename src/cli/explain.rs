//! `podsim explain`.

use std::io::Write;

use super::json::{Format, print_json};
use super::output::{Outcome, print};
use super::source::Inputs;
use crate::Playback;
use crate::Time;
use crate::spec::limits;

#[derive(clap::Args)]
pub struct Args {
    /// Tell why things are as they are at this moment, and what comes next
    #[arg(long)]
    at: Option<Time>,
    /// Tell only of one pod, or of one workload's: pod/NAME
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
        let reach = self
            .at
            .map(|at| (at + Playback::LOOK_AHEAD).min(limits::DURATION).max(at));
        let run = self.inputs.open(reach.unwrap_or_default())?;
        if self.output == Format::Json {
            return print_json(&run.explanation(&self.of, self.at)?, out);
        }
        print(run.explain(&self.of, self.at)?, out)
    }
}
