//! `podsim explain`.

use std::io::Write;

use super::output::{Outcome, Verdict};
use super::source::Inputs;
use crate::kernel::Time;
use crate::spec::limits;
use crate::trace::Of;
use crate::view::explain::{Explain, LOOK_AHEAD};

#[derive(clap::Args)]
pub struct Args {
    /// Tell why things are as they are at this moment, and what comes next
    #[arg(long)]
    at: Option<Time>,
    /// Tell only of one pod, or of one workload's: pod/NAME
    #[arg(long, default_value = "pods")]
    of: Of,
    #[command(flatten)]
    inputs: Inputs,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let reach = self
            .at
            .map(|at| (at + LOOK_AHEAD).min(limits::DURATION).max(at));
        let (header, mut player) = self.inputs.open(reach.unwrap_or_default())?;
        let mut explain = Explain::new(&header, &self.of, self.at);
        let end = player.play(&mut explain)?;
        Ok(out
            .write_all(explain.finish(end).as_bytes())
            .map(|()| Verdict::Fine)?)
    }
}
