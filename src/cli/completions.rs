//! `podsim completions`.

use std::io::Write;

use clap::CommandFactory;

use super::output::{ExitStatus, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        // The generator panics on a failed write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut super::Cli::command(),
            "podsim",
            &mut script,
        );
        Ok(out.write_all(&script).map(|()| ExitStatus::Fine)?)
    }
}
