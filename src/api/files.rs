//! Input that has been read, and not yet made into a scenario.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Error, Playback, Scenario, Trace};
use crate::diagnose::replay::watched_timeline;
use crate::diagnose::transcript::TranscriptReader;
use crate::input::{self, BUILT_IN, Options};
use crate::spec::Values;
use crate::trace::Header;

/// What some paths turned out to hold.
#[derive(Debug)]
#[non_exhaustive]
pub enum Input {
    /// A scenario, manifests, or both.
    Files(Files),
    /// A stored trace, a recording of a real cluster, or what `kubectl get pods` printed over time.
    Trace(Playback<'static>),
}

impl Input {
    /// Each path is a file, a folder, `-` for standard input, or the name of a built-in scenario.
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Input, Error> {
        Input::open_showing(paths, Values::Masked)
    }

    /// The same, with a choice of whether a trace is masked. Files are masked when they are loaded.
    pub fn open_showing(paths: &[impl AsRef<Path>], values: Values) -> Result<Input, Error> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().into()).collect();
        match input::Input::open(&paths, watched_timeline)? {
            input::Input::Trace(name, lines) => {
                Playback::reading(&name, lines, values).map(Input::Trace)
            }
            input::Input::Rows(inputs) => {
                let name = inputs[0].0.clone();
                let mut reader = TranscriptReader::default();
                for (name, text) in inputs {
                    reader.read(&name, text)?;
                }
                Playback::of_transcript(&name, reader).map(Input::Trace)
            }
            input::Input::Watch(observed, mut records) => {
                if values == Values::Masked {
                    records.iter_mut().for_each(|record| _ = record.mask());
                }
                let end = records.last().map(|record| record.t).unwrap_or_default();
                Ok(Input::Trace(
                    Trace::new(
                        Header {
                            values,
                            observed: Some(observed),
                            ..Header::default()
                        },
                        records,
                        end,
                    )
                    .into(),
                ))
            }
            input::Input::Files(parsed) => Ok(Input::Files(Files {
                parsed: Arc::new(parsed),
                words: paths
                    .iter()
                    .map(|path| path.display().to_string())
                    .collect(),
            })),
        }
    }

    /// For work that has to simulate, so that a trace will not do.
    pub fn into_files(self) -> Result<Files, Error> {
        match self {
            Input::Files(files) => Ok(files),
            Input::Trace(rows) if rows.header.is_transcript() => {
                Err(input::not_a_manifest(rows.name()).into())
            }
            Input::Trace(trace) => Err(Error::invalid(format!(
                "{} is a trace, not a scenario or manifests",
                trace.name()
            ))),
        }
    }
}

/// Parsed YAML or JSON, from which a scenario can be made any number of times.
#[derive(Clone, Default)]
pub struct Files {
    pub(super) parsed: Arc<input::Files>,
    /// How a command would name them.
    pub(super) words: Vec<String>,
}

impl Files {
    /// As [`Input::open`], where a trace is an error.
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Files, Error> {
        Input::open(paths)?.into_files()
    }

    /// Parses text. Messages and replay commands call it `name`, and paths in it are relative to
    /// the working folder.
    pub fn from_yaml(name: &str, text: &str) -> Result<Files, Error> {
        let mut parsed = input::Files::default();
        parsed.add_text(name, text)?;
        Ok(Files {
            parsed: Arc::new(parsed),
            words: vec![name.to_owned()],
        })
    }

    /// Replaces the scenario's manifests with those at these paths, as `--manifests` does.
    pub fn with_manifests(mut self, paths: &[PathBuf]) -> Result<Files, Error> {
        Arc::make_mut(&mut self.parsed).replace_manifests(paths)?;
        for path in paths {
            self.words.push("--manifests".to_owned());
            self.words.push(path.display().to_string());
        }
        Ok(self)
    }

    /// Whether there is a scenario among them, and not only manifests.
    pub fn has_scenario(&self) -> bool {
        self.parsed.has_scenario()
    }

    /// Validates them. The error has every mistake that was found.
    pub fn load(&self, options: &Options) -> Result<Scenario, Error> {
        let loaded = input::load(&self.parsed, options).map_err(Error::input)?;
        Ok(Scenario {
            files: self.clone(),
            options: options.clone(),
            loaded,
        })
    }

    /// The inputs and flags of a command that loads the same.
    pub(super) fn words_with(&self, options: &Options) -> Vec<String> {
        [self.words.clone(), options.words()].concat()
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Files").field(&self.words).finish()
    }
}

/// The name and the YAML of each built-in scenario, in teaching order.
pub fn built_in_scenarios() -> &'static [(&'static str, &'static str)] {
    BUILT_IN
}

/// The JSON Schema of scenario files.
pub fn schema() -> String {
    format!("{:#}\n", input::schema())
}
