//! `podsim wait`.

use std::io::Write;
use std::path::PathBuf;

use super::flags::Flags;
use super::output::{Outcome, Verdict, failure, warn};
use super::source::{Player, read};
use crate::analysis::wait::{Until, Wait};
use crate::input::{Diagnostic, nearest};
use crate::kernel::Time;
use crate::spec::{Span, printable};
use crate::trace::Of;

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
    #[command(flatten)]
    flags: Flags,
}

impl Args {
    pub fn run(mut self, out: &mut dyn Write) -> Outcome {
        let object = self.words.pop().unwrap_or_default().display().to_string();
        if self.words.is_empty() && self.flags.chosen.manifests.is_empty() {
            return Err(failure(
                "give the input and then the object, as in: podsim wait deploy.yaml deployment/web --for=condition=Available",
            ));
        }
        let (of, window) = (
            object.parse::<Of>().map_err(failure)?,
            Span {
                min: self.at,
                max: self.at + self.timeout,
            },
        );
        let (header, mut player) =
            Player::new(read(&self.words, &self.flags)?, &self.flags, window.max)?;
        let mut wait = Wait::new(&header, &of, &self.until, window);
        let end = player.play(&mut wait)?;
        wait.finish(end);
        if wait.met.is_none() && end < window.max {
            warn(&format!("note: the trace ends at {end}\n"));
        }
        if !wait.has_matched {
            let help = nearest(&object, wait.names.iter().map(String::as_str))
                .map(|near| format!("did you mean `{near}`?"));
            return Err(Diagnostic::error(format!(
                "`{object}` matches no pod, workload or operator's object"
            ))
            .help(help)
            .into());
        }
        let object = printable(&object);
        if let Some(met) = wait.met {
            writeln!(out, "{object} condition met at {met}")?;
            return Ok(Verdict::Fine);
        }
        warn(&format!(
            "error: timed out waiting for the condition on {object} at {}\n",
            window.max
        ));
        wait.objects().iter().take(10).for_each(|(name, standing)| {
            warn(&format!(
                "  {}\n",
                printable(&format!("{name}: {standing}"))
            ))
        });
        Ok(Verdict::Failed)
    }
}
