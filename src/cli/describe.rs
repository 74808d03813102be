//! `podsim describe`.

use std::io::Write;

use super::output::Outcome;
use super::show::show;
use super::source::Inputs;
use crate::kernel::Time;
use crate::trace::{Detail, Of};
use crate::view::describe::Described;

#[derive(clap::Args)]
pub struct Args {
    /// The moment, which extends the duration if it is later [default: the end]
    #[arg(long)]
    at: Option<Time>,
    /// What to describe: all, a kind (deployments, jobs, services) or KIND/NAME
    #[arg(long, default_value = "pods")]
    of: Of,
    #[command(flatten)]
    inputs: Inputs,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let (header, mut player) = self.inputs.open(self.at.unwrap_or_default())?;
        let mut described = Described::new(&header);
        let now = player.play_until(self.at, Detail::Full, |record| {
            described.note(record);
            Ok(())
        })?;
        show(
            &described.describe(&self.of, now),
            &self.of,
            &header,
            &described.state,
            out,
        )
    }
}
