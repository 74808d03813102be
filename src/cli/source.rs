//! A command's INPUT: a scenario to simulate, or a trace to read.

use std::path::PathBuf;

use super::flags::Flags;
use super::output::{Outcome, warn_of};
use crate::{Error, Files, Input, Options, Playback, Scenario, Time};

#[derive(clap::Args)]
pub struct Inputs {
    /// A scenario, manifests or a trace: files, folders, - for standard input, or a built-in scenario's name
    #[arg(value_name = "INPUT", required_unless_present = "manifests")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub flags: Flags,
}

/// A title: the files' names without their endings.
pub fn title(paths: &[PathBuf]) -> String {
    let names = paths.iter().map(
        |path| match path.file_stem().and_then(|stem| stem.to_str()) {
            Some("-") => "standard input".to_owned(),
            // Recordings keep their name in their folder.
            Some(stem) if stem == "scenario" || stem.starts_with("take-") => {
                let folder = path
                    .parent()
                    .and_then(|parent| parent.file_name())
                    .map(|folder| format!("{}/", folder.display()));
                folder.unwrap_or_default() + stem
            }
            stem => stem.map_or_else(|| path.display().to_string(), str::to_owned),
        },
    );
    names.collect::<Vec<_>>().join(", ")
}

/// For a command that has to simulate.
pub fn read_files(paths: &[PathBuf], manifests: &[PathBuf]) -> Outcome<Files> {
    Files::open(paths)?.with_manifests(manifests)
}

/// Prints the warnings.
pub fn load(files: &Files, options: &Options) -> Outcome<Scenario> {
    let scenario = files.load(options)?;
    warn_of(&scenario.warnings());
    Ok(scenario)
}

/// A trace is as it is, so it takes no flag.
pub fn read(paths: &[PathBuf], flags: &Flags) -> Outcome<Input> {
    match (
        Input::open_showing(paths, flags.chosen.values())?,
        flags.first_given(),
    ) {
        (Input::Files(files), _) => {
            Ok(Input::Files(files.with_manifests(&flags.chosen.manifests)?))
        }
        (Input::Trace(trace), Some(flag)) => Err(Error::invalid(format!(
            "{} is a trace, which {flag} cannot change; give the scenario instead",
            trace.name()
        ))),
        (trace, None) => Ok(trace),
    }
}

pub fn play(input: Input, options: &Options) -> Outcome<Playback<'static>> {
    match input {
        Input::Files(files) => Ok(load(&files, options)?.into()),
        Input::Trace(trace) => {
            warn_of(&trace.warnings());
            Ok(trace)
        }
    }
}

impl Inputs {
    /// `reach` is the latest moment that the command asks about.
    pub fn open(&self, reach: Time) -> Outcome<Playback<'static>> {
        let options = Options {
            reach,
            ..self.flags.options()
        };
        play(read(&self.paths, &self.flags)?, &options)
    }
}
