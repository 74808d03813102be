//! `podsim sweep`.

use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use super::flags::{Flags, seeds};
use super::output::{
    Outcome, Verdict, deliver, failure, picture_format, spare_inputs, warn, write_picture,
};
use super::source::{Inputs, read_files, title, typed};
use crate::analysis::sweep::sweep;
use crate::input;
use crate::kernel::Time;
use crate::report::sweep::{Sweep, Variant};
use crate::spec::{Timing, Word, limits};
use crate::trace::Header;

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
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let variants = self.vary.iter().fold(1, |count: usize, (_, values)| {
            count.saturating_mul(values.len())
        });
        let runs = (variants as u64).saturating_mul(self.seeds.end() - self.seeds.start() + 1);
        if variants > limits::SWEEP_VARIANTS || runs > limits::SWEEP_RUNS {
            let (most_runs, most) = (limits::SWEEP_RUNS, limits::SWEEP_VARIANTS);
            return Err(failure(format!(
                "{runs} runs of {variants} variants are past the limit of {most_runs} runs or {most} variants in a sweep"
            )));
        }
        if self.inputs.flags.seed.is_some() {
            return Err(failure(
                "a sweep takes --seeds, as N or A..B, and not --seed",
            ));
        }
        if let Some((_, (field, _))) = self
            .vary
            .iter()
            .enumerate()
            .find(|(index, it)| self.vary[..*index].iter().any(|other| other.0 == it.0))
        {
            return Err(failure(format!(
                "--vary names {field} twice; give all its values in one"
            )));
        }
        spare_inputs(self.out.as_deref(), &self.inputs.paths)?;
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.into())
                .build_global()
                .map_err(failure)?;
        }
        let report = self.sweep(runs)?;
        if let Some((path, format)) = self
            .out
            .as_deref()
            .and_then(|path| Some((path, picture_format(path)?)))
        {
            return write_picture(path, &report.canvas(&title(&self.inputs.paths)), format);
        }
        deliver(self.out.as_deref(), out, |out, _| {
            match self.output {
                Format::Table => out.write_all(report.to_table().as_bytes())?,
                Format::Csv => report.write_csv(out)?,
                Format::Json => out.write_all(report.to_json().as_bytes())?,
            }
            Ok(Verdict::Fine)
        })
    }

    /// Each point of the grid, with the flags that give it. The last field varies fastest.
    fn grid(&self) -> Outcome<Vec<(Vec<String>, Flags)>> {
        let mut grid = vec![(Vec::new(), self.inputs.flags.clone())];
        for (field, values) in &self.vary {
            let points = grid
                .iter()
                .flat_map(|point| values.iter().map(move |value| (point.clone(), value)))
                .map(|((mut chosen, mut flags), value)| {
                    match field.as_str() {
                        "kubernetes" => {
                            flags.chosen.kubernetes = Some(value.parse().map_err(failure)?)
                        }
                        "timing" => {
                            flags.timing = Some(
                                Timing::named(value)
                                    .ok_or_else(|| failure("timing is measured or ideal"))?,
                            )
                        }
                        _ => flags.chosen.set.push(format!("{field}={value}")),
                    }
                    chosen.push(value.clone());
                    Ok((chosen, flags))
                });
            grid = points.collect::<Outcome<_>>()?;
        }
        Ok(grid)
    }

    fn sweep(&self, runs: u64) -> Outcome<Sweep> {
        let (paths, grid) = (&self.inputs.paths, self.grid()?);
        let files = read_files(paths, &self.inputs.flags)?;
        // Every variant is validated before any is run.
        let loaded = grid
            .iter()
            .map(|(_, flags)| input::load(&files, &flags.options(Time::ZERO)))
            .collect::<Result<Vec<_>, _>>()?;
        warn(&loaded[0].log.to_string());
        let (done, is_watched) = (AtomicU64::new(0), io::stderr().is_terminal());
        let progress = || {
            let done = if is_watched {
                done.fetch_add(1, Ordering::Relaxed) + 1
            } else {
                return;
            };
            if done % (runs / 100).max(1) == 0 {
                warn(&format!("\r{done} of {runs} runs"));
            }
        };
        let variants = grid
            .into_iter()
            .zip(&loaded)
            .map(|((values, flags), loaded)| {
                Ok(Variant {
                    values,
                    words: [typed(paths), flags.words()].concat(),
                    spread: sweep(&loaded.scenario, self.seeds.clone(), &progress)?,
                })
            });
        let variants = variants.collect::<Outcome<_>>();
        warn(if is_watched { "\r\x1b[K" } else { "" });
        let fields = self.vary.iter().map(|(field, _)| field.clone()).collect();
        Ok(Sweep {
            header: Header::of(&loaded[0].scenario),
            fields,
            seeds: self.seeds.clone(),
            variants: variants?,
        })
    }
}
