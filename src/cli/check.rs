//! `podsim check`.

use std::io::Write;
use std::path::PathBuf;

use super::flags::{ManifestFlags, word};
use super::output::{ExitStatus, Outcome, deliver, unless_closed, warn_of};
use super::source::read_files;
use crate::{CheckOptions, Error, Files, FindingName, Requirement, TextStyle, Time, Version};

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
    /// Require that a start this slow always survives. web=2m is for one workload or container, and web=none waives it
    #[arg(long, value_name = "[TARGET=]DURATION", value_parser = required)]
    startup: Vec<Required>,
    /// Require that a start which needs this much CPU time survives under the container's limit
    #[arg(long, value_name = "[TARGET=]DURATION", value_parser = required)]
    startup_cpu: Vec<Required>,
    /// Require that a pause this long never causes a restart
    #[arg(long, value_name = "[TARGET=]DURATION", value_parser = required)]
    stall: Vec<Required>,
    /// Require that a hung process is always restarted this soon
    #[arg(long, value_name = "[TARGET=]DURATION", value_parser = required)]
    restart_within: Vec<Required>,
    /// What fails the check, besides an unmet requirement
    #[arg(long, value_name = "WHAT", value_enum, value_delimiter = ',')]
    fail_on: Vec<FailOn>,
    /// The same as --fail-on findings
    #[arg(long)]
    strict: bool,
    /// Pass if no object in the input makes pods
    #[arg(long)]
    allow_empty: bool,
    /// Silence a finding
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = word::<FindingName>())]
    ignore: Vec<FindingName>,
    /// Show what has changed since these manifests, and fail only on what is new
    #[arg(long, value_name = "OLD")]
    baseline: Vec<PathBuf>,
    /// Show what has changed since this version of Kubernetes. Without --baseline the manifests are the same
    #[arg(long, value_name = "VERSION")]
    baseline_kubernetes: Option<Version>,
    /// Print a command that reaches each end of each figure
    #[arg(long)]
    replays: bool,
    #[command(flatten)]
    chosen: ManifestFlags,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Format {
    /// A few sentences on each container
    Text,
    /// Every figure, with its range
    Table,
    /// A comment for a pull request
    Markdown,
    Json,
    Sarif,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum FailOn {
    /// Something that the baseline guaranteed no longer holds
    Worse,
    /// There is a finding that is no mere note
    Findings,
}

/// The value of a requirement's flag. No time is `none`.
#[derive(Clone)]
struct Required {
    target: Option<String>,
    time: Option<Time>,
}

fn required(text: &str) -> Result<Required, String> {
    let (target, time) = match text.split_once('=') {
        Some((target, time)) => (Some(target.to_owned()), time),
        None => (None, text),
    };
    let time = if time == "none" {
        None
    } else {
        Some(time.parse()?)
    };
    Ok(Required { target, time })
}

impl Args {
    pub fn is_json(&self) -> bool {
        matches!(self.output, Format::Json)
    }

    fn against(&self) -> Outcome<CheckOptions> {
        let for_all =
            |values: &[Required]| values.iter().rfind(|value| value.target.is_none())?.time;
        let mut against = CheckOptions::default();
        against.startup = for_all(&self.startup);
        against.startup_cpu = for_all(&self.startup_cpu);
        against.stall = for_all(&self.stall);
        against.restart_within = for_all(&self.restart_within);
        against.ignore.clone_from(&self.ignore);
        against.allow_empty = self.allow_empty;
        against.baseline_kubernetes = self.baseline_kubernetes;
        if !self.baseline.is_empty() {
            against.baseline = Some(Files::open(&self.baseline)?);
        }
        for (requirement, values) in [
            (Requirement::Startup, &self.startup),
            (Requirement::StartupCpu, &self.startup_cpu),
            (Requirement::Stall, &self.stall),
            (Requirement::RestartWithin, &self.restart_within),
        ] {
            for value in values {
                if let Some(target) = &value.target {
                    against.require(target, requirement, value.time);
                }
            }
        }
        Ok(against)
    }

    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let fails_on = |what| self.fail_on.contains(&what);
        if fails_on(FailOn::Worse) && self.baseline.is_empty() && self.baseline_kubernetes.is_none()
        {
            return Err(Error::invalid(
                "--fail-on worse needs something to compare with: add --baseline OLD",
            ));
        }
        let files = read_files(&self.paths, &self.chosen.manifests)?;
        let report = files.check(&self.chosen.options(), &self.against()?)?;
        warn_of(report.warnings());
        deliver(self.out.as_deref(), out, |out, colour| {
            let text = match self.output {
                Format::Text | Format::Table => report.to_text(TextStyle {
                    table: matches!(self.output, Format::Table),
                    replays: self.replays,
                    colour,
                }),
                Format::Markdown => report.to_markdown(),
                Format::Json => report.to_json(),
                Format::Sarif => report.to_sarif(),
            };
            Ok(unless_closed(out.write_all(text.as_bytes()))?)
        })?;
        let fails = report.has_unmet()
            || (self.strict || fails_on(FailOn::Findings)) && report.has_findings()
            || fails_on(FailOn::Worse) && report.has_worse();
        Ok(if fails {
            ExitStatus::Failed
        } else {
            ExitStatus::Fine
        })
    }
}
