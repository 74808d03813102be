//! `podsim sweep`.

use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use super::flags::seeds;
use super::output::{ExitStatus, Outcome, deliver, plot_format, print, warn, warn_of};
use super::source::{Inputs, read_files, title};
use crate::{Error, PlotFormat, Sweep, SweepOptions};

#[derive(clap::Args)]
pub struct Args {
    /// Seeds 0 to N-1, or A..B
    #[arg(long, value_name = "N", value_parser = seeds, default_value = "100")]
    seeds: RangeInclusive<u64>,
    /// Try each value of a --set field, or of `kubernetes` or `timing`. Several make a grid
    #[arg(long, value_name = "FIELD=A,B,C", value_parser = variation)]
    vary: Vec<(String, Vec<String>)>,
    /// The format
    #[arg(short, long, value_enum, default_value_t = Format::Table)]
    output: Format,
    /// Write to this file; one that ends in .svg or .png gets a plot
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Format {
    Table,
    Csv,
    Json,
}

/// A comma inside brackets belongs to its value.
fn variation(text: &str) -> Result<(String, Vec<String>), String> {
    let (field, list) = text
        .split_once('=')
        .ok_or("write FIELD=A,B,C, as in startup=20s,40s")?;
    let mut depth = 0;
    let values = list.split(|letter: char| {
        depth += i32::from("[{".contains(letter)) - i32::from("]}".contains(letter));
        letter == ',' && depth == 0
    });
    let values: Vec<String> = values.map(|value| value.trim().to_owned()).collect();
    if values.iter().any(String::is_empty) {
        Err("a value is empty; write null for none".to_owned())
    } else {
        Ok((field.to_owned(), values))
    }
}

impl Args {
    pub fn is_json(&self) -> bool {
        matches!(self.output, Format::Json)
    }

    pub fn run(self, out: &mut dyn Write) -> Outcome {
        if self.inputs.flags.seed.is_some() {
            return Err(Error::invalid(
                "a sweep takes --seeds, as N or A..B, and not --seed",
            ));
        }

        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.into())
                .build_global()
                .map_err(Error::invalid)?;
        }
        let sweep = self.sweep()?;
        warn_of(&sweep.warnings);
        deliver(self.out.as_deref(), out, |out, _| {
            match (self.out.as_deref().and_then(plot_format), self.output) {
                (Some(format @ (PlotFormat::Svg | PlotFormat::Png)), _) => {
                    print(sweep.plot(&title(&self.inputs.paths), format)?, out)
                }
                (_, Format::Table) => print(sweep.to_table(), out),
                (_, Format::Json) => print(sweep.to_json(), out),
                (_, Format::Csv) => {
                    sweep.write_csv(out)?;
                    Ok(ExitStatus::Fine)
                }
            }
        })
    }

    /// Shows its progress on a terminal.
    fn sweep(&self) -> Outcome<Sweep> {
        let Inputs { paths, flags } = &self.inputs;
        let files = read_files(paths, &flags.chosen.manifests)?;
        let plan = SweepOptions {
            seeds: self.seeds.clone(),
            vary: self.vary.clone(),
        };
        if !io::stderr().is_terminal() {
            return files.sweep(&flags.options(), &plan, || {});
        }
        let runs = plan.runs();
        let done = AtomicU64::new(0);
        let sweep = files.sweep(&flags.options(), &plan, || {
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            if done.is_multiple_of((runs / 100).max(1)) {
                warn(&format!("\r{done} of {runs} runs"));
            }
        });
        warn("\r\x1b[K");
        sweep
    }
}
