//! `podsim capacity`.

use std::io::Write;
use std::path::PathBuf;

use super::output::{Outcome, ReportFormat, deliver, print, warn_of};
use super::source::{Inputs, read_files};

#[derive(clap::Args)]
pub struct Args {
    /// Only this Service [default: each that has traffic]
    #[arg(long, value_name = "NAME")]
    service: Option<String>,
    /// The format
    #[arg(short, long, value_enum, default_value_t = ReportFormat::Text)]
    pub output: ReportFormat,
    /// Write to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let Inputs { paths, flags } = &self.inputs;
        let scenario = read_files(paths, &flags.chosen.manifests)?.load(&flags.options())?;
        let report = scenario.capacity(self.service.as_deref())?;
        warn_of(&report.warnings);
        let text = match self.output {
            ReportFormat::Text => report.to_text(),
            ReportFormat::Json => report.to_json(),
            ReportFormat::Markdown => report.to_markdown(),
        };
        deliver(self.out.as_deref(), out, |out, _| print(&text, out))
    }
}
