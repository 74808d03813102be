//! `podsim diagnose`.

use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use super::kubectl::Cluster;
use super::output::{
    ExitStatus, Outcome, Progress, ReportFormat, deliver, print, required_plot_format,
    unless_closed, warn, warn_of,
};
use crate::api::store::{spare_inputs, write_file};
use crate::spec::plural;
use crate::{DiagnoseOptions, Diagnosis, KubectlOutput, PlotFormat, Values, Version};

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
    #[arg(short, long, value_enum, default_value_t = ReportFormat::Text)]
    pub output: ReportFormat,
    /// Also write a scenario that replays the incident, and expects what was observed
    #[arg(long, value_name = "FILE.yaml")]
    out: Option<PathBuf>,
    /// Also draw the observed facts over the fitted run: .svg, .png or .html
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// The cluster's version. Default: what the input shows
    #[arg(long, value_name = "VERSION")]
    kubernetes: Option<Version>,
    /// Mask no command, argument, variable, header or query in the messages that are quoted
    #[arg(long)]
    show_values: bool,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let format = self.plot.as_deref().map(required_plot_format).transpose()?;
        let diagnosis = self.diagnose()?;

        warn_of(diagnosis.warnings());
        let text = match self.output {
            ReportFormat::Text => diagnosis.to_text(),
            ReportFormat::Json => diagnosis.to_json(),
            ReportFormat::Markdown => diagnosis.to_markdown(),
        };
        unless_closed(out.write_all(text.as_bytes()).and_then(|()| out.flush()))?;
        if self.out.is_some() || self.plot.is_some() {
            self.write_fitted(&diagnosis, format, out)?;
        }
        Ok(ExitStatus::Fine)
    }

    fn write_fitted(
        &self,
        diagnosis: &Diagnosis,
        format: Option<PlotFormat>,
        out: &mut dyn Write,
    ) -> Outcome<()> {
        let progress = Progress::of("fitting the scenario");
        let fitted = diagnosis.fit()?;
        drop(progress);
        if fitted.misses > 0 {
            warn(&format!(
                "note: the fitted run misses {}; the scenario names them\n",
                plural(fitted.misses as u64, "observation")
            ));
        }
        if let Some(path) = &self.out {
            deliver(Some(path), out, |out, _| print(&fitted.yaml, out))?;
        }
        if let Some((path, format)) = self.plot.as_ref().zip(format) {
            let bytes = fitted.plot(format)?;
            write_file(path, |out| print(bytes, out))?;
        }
        Ok(())
    }

    fn diagnose(&self) -> Outcome<Diagnosis> {
        let mut output = KubectlOutput::default();
        let mut options = DiagnoseOptions {
            kubernetes: self.kubernetes,
            only: self.from_cluster.clone(),
            values: if self.show_values {
                Values::Shown
            } else {
                Values::Masked
            },
            ..self.cluster.options()
        };
        if self.from_cluster.is_some() {
            self.cluster.collect(&mut output)?;
            options.taken_at = Some(SystemTime::now());
        }
        for path in &self.paths {
            // Someone may be pasting into the terminal.
            let _progress = path.is_file().then(|| Progress::of("reading the input"));
            output.add_file(path)?;
        }
        for path in self.out.iter().chain(&self.plot) {
            spare_inputs(path)?;
        }
        let _progress = Progress::of("simulating the explanations");
        output.diagnose(&options)
    }
}
