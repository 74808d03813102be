//! `podsim test`.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::flags::{Flags, seeds};
use super::json::{Format, TestResults, print_json};
use super::output::{ExitStatus, Outcome, has_colour, print, unless_closed, warn, warn_of};
use crate::api::store::write_file;
use crate::{Case, Suite};

#[derive(clap::Args)]
pub struct Args {
    /// Scenarios, or folders to search for them. scenarios/a/b.yaml has golden/a/b.jsonl
    #[arg(value_name = "PATH", default_value = "scenarios")]
    paths: Vec<PathBuf>,
    /// Write the golden traces that are missing, differ or are of an older model
    #[arg(long)]
    update: bool,
    /// Hold `expect` on seeds 0 to N-1, or on A..B
    #[arg(long, value_name = "N", value_parser = seeds)]
    seeds: Option<RangeInclusive<u64>>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The format
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    pub output: Format,
    #[command(flatten)]
    flags: Flags,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let suite = Suite {
            paths: self.paths,
            options: self.flags.options(),
            manifests: self.flags.chosen.manifests,
            seeds: self.seeds,
            update: self.update,
        };
        // Scenarios that share their manifests share the warnings about them.
        let mut told = BTreeSet::new();
        let cases = suite.run(|case| {
            let mut warnings = case.warnings.clone();
            warnings.retain(|warning| told.insert(warning.to_string()));
            warn_of(&warnings);
            if let Some(message) = case.error() {
                warn(&format!("{message}\n"));
            }
            if self.output == Format::Text {
                unless_closed(out.write_all(case.to_text(has_colour()).as_bytes()))?;
            }
            Ok(unless_closed(out.flush())?)
        })?;
        if self.output == Format::Text {
            unless_closed(out.write_all(Case::totals(&cases).as_bytes()))?;
        }
        if let Some(path) = &self.junit {
            write_file(path, |out| print(Case::junit(&cases), out))?;
        }
        if self.output == Format::Json {
            print_json(&TestResults::of(&cases), out)?;
        }
        Ok(if cases.iter().any(|case| case.error().is_some()) {
            ExitStatus::BadInput
        } else if cases.iter().all(Case::passed) {
            ExitStatus::Fine
        } else {
            ExitStatus::Failed
        })
    }
}
