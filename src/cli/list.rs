//! `podsim list`.

use std::io::Write;

use super::output::{Outcome, Verdict};
use crate::input::{self, BUILT_IN, Diagnostic, Files, Options, built_in, nearest};
use crate::view::table::{aligned, strings};

#[derive(clap::Args)]
pub struct Args {
    /// Print this scenario's YAML, to save and edit
    name: Option<String>,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        if let Some(name) = &self.name {
            let help = nearest(name, BUILT_IN.iter().map(|scenario| scenario.0))
                .map(|near| format!("did you mean `{near}`?"));
            let text = built_in(name).ok_or_else(|| {
                Diagnostic::error(format!("no built-in scenario is called `{name}`")).help(help)
            })?;
            return Ok(out.write_all(text.as_bytes()).map(|()| Verdict::Fine)?);
        }
        let mut rows = vec![strings(["NAME", "WHAT IT SHOWS"])];
        for (name, text) in BUILT_IN {
            let mut files = Files::default();
            files.add_text(name, text)?;
            rows.push(strings([
                name,
                &input::load(&files, &Options::default())?
                    .scenario
                    .description,
            ]));
        }
        Ok(out
            .write_all(aligned(&rows, "").as_bytes())
            .map(|()| Verdict::Fine)?)
    }
}
