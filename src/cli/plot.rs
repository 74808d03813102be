//! `podsim plot`.

use std::path::PathBuf;

use super::flags::{Flags, word};
use super::output::{Outcome, print, required_plot_format};
use super::source::{Inputs, play, read, title};
use crate::api::store::write_file;
use crate::input::mask_setting;
use crate::{Error, Input, LaneKind, Playback, PlotOptions, Theme, Values, Version};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, whose ending is its format: .svg, .png or .html
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Put this input on the same time axis
    #[arg(long, value_name = "INPUT")]
    vs: Vec<PathBuf>,
    /// Put the input with this --set on the same time axis
    #[arg(long, value_name = "[TARGET.]FIELD=YAML")]
    vs_set: Vec<String>,
    /// Put the input under this version on the same time axis
    #[arg(long, value_name = "VERSION")]
    vs_kubernetes: Option<Version>,
    /// Begin here: a duration, or a time of day where the input has a clock
    #[arg(long, value_name = "TIME")]
    from: Option<String>,
    /// End here
    #[arg(long, value_name = "TIME")]
    to: Option<String>,
    /// The title [default: the input's name]
    #[arg(long)]
    title: Option<String>,
    /// The width in pixels. A PNG has twice as many, for a dense screen [default: 1280]
    #[arg(long)]
    width: Option<u32>,
    /// The colours [default: light]
    #[arg(long, value_parser = word::<Theme>())]
    theme: Option<Theme>,
    /// Only these lanes
    #[arg(long, value_delimiter = ',', value_parser = word::<LaneKind>())]
    lanes: Vec<LaneKind>,
    #[command(flatten)]
    inputs: Inputs,
}

impl Args {
    pub fn run(self) -> Outcome {
        let format = required_plot_format(&self.out)?;
        let mut options = PlotOptions::default();
        (options.from, options.to) = (self.from.clone(), self.to.clone());
        (options.width, options.theme) = (self.width, self.theme);
        (options.title, options.lanes) = (self.title.clone(), self.lanes.clone());
        let bytes = options.plot(self.sides()?, format)?;
        write_file(&self.out, |out| print(bytes, out))
    }

    /// Each run with its title. The shared flags go to both.
    fn sides(&self) -> Outcome<Vec<(String, Playback<'static>)>> {
        let Inputs { paths, flags } = &self.inputs;
        let mut changed = flags.clone();
        let mut changes: Vec<String> = self
            .vs_set
            .iter()
            .map(|setting| match flags.chosen.values() {
                Values::Masked => {
                    mask_setting(setting).unwrap_or_else(|| "a masked change".to_owned())
                }
                Values::Shown => setting.clone(),
            })
            .collect();
        changed.chosen.set.extend(self.vs_set.clone());
        if let Some(version) = self.vs_kubernetes {
            changed.chosen.kubernetes = Some(version);
            changes.insert(0, format!("Kubernetes {version}"));
        }
        let with_changes = format!("with {}", changes.join(", "));
        let named = if paths.is_empty() {
            &flags.chosen.manifests
        } else {
            paths
        };
        let mut name = title(named);
        if !self.vs.is_empty() {
            let mut other = title(&self.vs);
            if other == name && self.vs != *named {
                name = told_apart(named, &self.vs);
                other = told_apart(&self.vs, named);
            }
            let second = beside(&self.vs, &changed)?;
            if !changes.is_empty() {
                if let Input::Trace(trace) = &second {
                    return Err(Error::invalid(format!(
                        "{} is a trace, which --vs-set and --vs-kubernetes cannot change; give its scenario instead",
                        trace.name()
                    )));
                }
                other += &format!(" {with_changes}");
            }
            return Ok(vec![
                (name, play(beside(paths, flags)?, &flags.options())?),
                (other, play(second, &changed.options())?),
            ]);
        }
        let input = read(paths, &changed)?;
        let second = match &input {
            Input::Files(files) if !changes.is_empty() => Some(files.load(&changed.options())?),
            _ => None,
        };
        let mut sides = vec![(name, play(input, &flags.options())?)];
        sides.extend(second.map(|scenario| (with_changes, scenario.into())));
        Ok(sides)
    }
}

/// The shared flags may be meant for the other side, so here a trace passes over them.
fn beside(paths: &[PathBuf], flags: &Flags) -> Outcome<Input> {
    Ok(match Input::open_showing(paths, flags.chosen.values())? {
        Input::Files(files) => Input::Files(files.with_manifests(&flags.chosen.manifests)?),
        trace => trace,
    })
}

/// For inputs whose names are alike: each from the last folder in which it differs from the other.
fn told_apart(paths: &[PathBuf], others: &[PathBuf]) -> String {
    let each = paths
        .iter()
        .zip(others.iter().cycle())
        .map(|(path, other)| {
            let pairs = path.iter().rev().zip(other.iter().rev());
            let shared = pairs.take_while(|(one, other)| one == other).count();
            let tail: PathBuf = path
                .iter()
                .skip(path.iter().count().saturating_sub(shared + 1))
                .collect();
            tail.display().to_string()
        });
    each.collect::<Vec<_>>().join(", ")
}
