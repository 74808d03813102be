//! `podsim list`.

use std::io::Write;

use super::output::{Outcome, print};
use crate::input::nearest;
use crate::view::table::{aligned, strings};
use crate::{Diagnostic, Scenario, built_in_scenarios};

#[derive(clap::Args)]
pub struct Args {
    /// Print this scenario's YAML, to save and edit
    name: Option<String>,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let all = built_in_scenarios();
        let Some(name) = &self.name else {
            let mut rows = vec![strings(["NAME", "WHAT IT SHOWS"])];
            for (name, text) in all {
                rows.push(strings([name, Scenario::from_yaml(text)?.description()]));
            }
            return print(aligned(&rows, ""), out);
        };
        if let Some((_, text)) = all.iter().find(|(own, _)| own == name) {
            return print(text, out);
        }
        let near = nearest(name, all.iter().map(|(name, _)| *name));
        let error = Diagnostic::error(format!("no built-in scenario is called `{name}`"));
        let help = match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`podsim list` names them all".to_owned(),
        };
        Err(error.help(help).into())
    }
}
