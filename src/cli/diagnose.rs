//! `podsim diagnose`.

use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use super::kubectl::Cluster;
use super::output::{Outcome, Progress, Verdict, unless_closed, warn_of};
use crate::{DiagnoseOptions, Diagnosis, KubectlOutput, Version};

#[derive(clap::Args)]
pub struct Args {
    /// What kubectl printed, as JSON, YAML or text: files, or - for standard input
    #[arg(value_name = "INPUT", required_unless_present = "from_cluster")]
    paths: Vec<PathBuf>,
    /// Ask your kubectl about this pod or workload. It only reads
    #[arg(long, value_name = "[KIND/]NAME", conflicts_with = "paths")]
    from_cluster: Option<String>,
    #[command(flatten)]
    cluster: Cluster,
    /// The format
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
    /// The cluster's version. Default: what the input shows
    #[arg(long, value_name = "VERSION")]
    kubernetes: Option<Version>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Format {
    Text,
    Json,
    Markdown,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let diagnosis = self.diagnose()?;
        warn_of(diagnosis.warnings());
        let text = match self.output {
            Format::Text => diagnosis.to_text(),
            Format::Json => diagnosis.to_json(),
            Format::Markdown => diagnosis.to_markdown(),
        };
        unless_closed(out.write_all(text.as_bytes()).and_then(|()| out.flush()))?;
        Ok(Verdict::Fine)
    }

    fn diagnose(&self) -> Outcome<Diagnosis> {
        let mut output = KubectlOutput::default();
        let mut options = DiagnoseOptions {
            kubernetes: self.kubernetes,
            only: self.from_cluster.clone(),
            taken_at: None,
        };
        if self.from_cluster.is_some() {
            let _progress = Progress::of("asking kubectl");
            options.taken_at = Some(SystemTime::now());
            self.cluster.collect(&mut output)?;
        }
        for path in &self.paths {
            // Someone may be pasting into the terminal.
            let _progress = path.is_file().then(|| Progress::of("reading the input"));
            output.add_file(path)?;
        }
        let _progress = Progress::of("simulating the explanations");
        output.diagnose(&options)
    }
}
