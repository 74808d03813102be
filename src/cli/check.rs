//! `podsim check`.

use std::io::Write;
use std::path::PathBuf;

use super::flags::{Flags, ManifestFlags, word};
use super::output::{Outcome, Verdict, deliver, failure, spare_inputs, unless_closed};
use super::source::{load, read_files, typed};
use crate::analysis::check::check;
use crate::input;
use crate::kernel::Time;
use crate::report::check::Report;
use crate::spec::{FindingName, Requirements};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, or - for standard input
    #[arg(value_name = "MANIFESTS", required_unless_present = "manifests")]
    paths: Vec<PathBuf>,
    /// The format
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
    /// Write to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Require that a start this slow always survives
    #[arg(long, value_name = "DURATION")]
    startup: Option<Time>,
    /// Require that a pause this long never causes a restart
    #[arg(long, value_name = "DURATION")]
    stall: Option<Time>,
    /// Require that a hung process is always restarted this soon
    #[arg(long, value_name = "DURATION")]
    restart_within: Option<Time>,
    /// Fail on findings too
    #[arg(long)]
    strict: bool,
    /// Silence a finding
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = word::<FindingName>())]
    ignore: Vec<FindingName>,
    /// Show what has changed since these manifests, and fail only on what is new
    #[arg(long, value_name = "OLD")]
    baseline: Vec<PathBuf>,
    /// Print a command that reaches each end of each figure
    #[arg(long)]
    replays: bool,
    #[command(flatten)]
    chosen: ManifestFlags,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Format {
    Text,
    Json,
    Sarif,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        spare_inputs(
            self.out.as_deref(),
            &[&self.paths[..], &self.baseline].concat(),
        )?;
        let mut flags = Flags {
            chosen: self.chosen.clone(),
            ..Flags::default()
        };
        let files = read_files(&self.paths, &flags)?;
        flags.manifests_only = files.has_scenario();
        let loaded = load(&files, &flags, Time::ZERO)?;
        if loaded.describes_apps {
            return Err(failure(
                "check tries out apps of its own, so --set can change only the manifests",
            ));
        }
        let required = Requirements {
            startup: self.startup,
            stall: self.stall,
            restart_within: self.restart_within,
        };
        let mut checked = check(&loaded.scenario, required, &self.ignore);
        if !self.baseline.is_empty() {
            // --set is part of the change. What --only leaves out of the new manifests is not compared.
            let options = input::Options {
                version: flags.chosen.kubernetes,
                manifests_only: true,
                ..Default::default()
            };
            let old =
                input::load(&read_files(&self.baseline, &Flags::default())?, &options)?.scenario;
            checked.compare_with(&check(&old, Requirements::default(), &self.ignore));
            checked.removed.retain(|_| flags.chosen.only.is_empty());
        }
        let picks_by_name = !std::mem::take(&mut flags.chosen.only).is_empty()
            || loaded.scenario.workloads.len() > 1;
        let words = [typed(&self.paths), flags.words()].concat();
        let report = Report {
            check: &checked,
            words: &words,
            picks_by_name,
        };
        deliver(self.out.as_deref(), out, |out, colour| {
            Ok(unless_closed(match self.output {
                Format::Text => out.write_all(report.text(self.replays, colour).as_bytes()),
                Format::Json => writeln!(out, "{:#}", report.json()),
                Format::Sarif => writeln!(out, "{:#}", report.sarif()),
            })?)
        })?;
        Ok(
            if checked.has_new_shortfalls() || self.strict && checked.has_new_findings() {
                Verdict::Failed
            } else {
                Verdict::Fine
            },
        )
    }
}
