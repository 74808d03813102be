//! A command's INPUT: a scenario to simulate, or a trace to read.

use std::path::PathBuf;

use super::flags::Flags;
use super::output::{Outcome, failure, warn};
use crate::cluster::simulate;
use crate::input::{self, Files, Input, Loaded};
use crate::kernel::Time;
use crate::spec::Scenario;
use crate::trace::{Detail, Header, Record, Sink, TraceReader};

#[derive(clap::Args)]
pub struct Inputs {
    /// A scenario, manifests or a trace: files, folders, - for standard input, or a built-in scenario's name
    #[arg(value_name = "INPUT", required_unless_present = "manifests")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub flags: Flags,
}

pub enum Player {
    Scenario(Box<Scenario>),
    Trace(String, Box<TraceReader>),
}

pub fn typed(paths: &[PathBuf]) -> Vec<String> {
    paths
        .iter()
        .map(|path| path.display().to_string())
        .collect()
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

pub fn read(paths: &[PathBuf], flags: &Flags) -> Outcome<Input> {
    let mut input = Input::open(paths)?;
    match &mut input {
        Input::Files(files) => files.replace_manifests(&flags.chosen.manifests)?,
        Input::Trace(name, _) if !flags.words().is_empty() => {
            return Err(failure(format!(
                "{name} is a trace, which {} cannot change; give the scenario instead",
                flags.words()[0]
            )));
        }
        Input::Trace(..) => {}
    }
    Ok(input)
}

/// For a command that has to simulate.
pub fn read_files(paths: &[PathBuf], flags: &Flags) -> Outcome<Files> {
    match read(paths, flags)? {
        Input::Files(files) => Ok(files),
        Input::Trace(name, _) => Err(failure(format!(
            "{name} is a trace, and this command needs a scenario or manifests"
        ))),
    }
}

/// Prints the warnings.
pub fn load(files: &Files, flags: &Flags, reach: Time) -> Outcome<Loaded> {
    let loaded = input::load(files, &flags.options(reach))?;
    warn(&loaded.log.to_string());
    Ok(loaded)
}

impl Inputs {
    pub fn open(&self, reach: Time) -> Outcome<(Header, Player)> {
        Player::new(read(&self.paths, &self.flags)?, &self.flags, reach)
    }
}

impl Player {
    pub fn new(input: Input, flags: &Flags, reach: Time) -> Outcome<(Header, Player)> {
        match input {
            Input::Files(files) => Ok(Player::of(load(&files, flags, reach)?.scenario)),
            Input::Trace(name, lines) => {
                let reader =
                    TraceReader::new(lines).map_err(|bad| failure(format!("{name}:{bad}")))?;
                Ok((reader.header.clone(), Player::Trace(name, Box::new(reader))))
            }
        }
    }

    pub fn of(scenario: Scenario) -> (Header, Player) {
        (Header::of(&scenario), Player::Scenario(Box::new(scenario)))
    }

    /// Returns the time at which the run ends.
    pub fn play(&mut self, sink: &mut dyn Sink) -> Outcome<Time> {
        match self {
            Player::Scenario(scenario) => Ok(simulate(scenario, sink).map(|_| scenario.duration)?),
            Player::Trace(name, reader) => reader
                .feed(sink)
                .map_err(|bad| failure(format!("{name}:{bad}"))),
        }
    }

    /// Hands `each` the records up to `until`. Returns that moment or, with none, the end.
    pub fn play_until(
        &mut self,
        until: Option<Time>,
        detail: Detail,
        each: impl FnMut(Record) -> Outcome<()>,
    ) -> Outcome<Time> {
        let mut sink = Each {
            each,
            detail,
            until: until.unwrap_or(Time::NEVER),
            is_past: false,
            result: Ok(()),
        };
        let end = self.play(&mut sink)?;
        if let Some(at) = until.filter(|&at| at > end && !sink.is_past) {
            warn(&format!(
                "note: the trace ends at {end}, so {at} shows its last state\n"
            ));
        }
        sink.result.map(|()| until.unwrap_or(end))
    }
}

struct Each<F> {
    each: F,
    detail: Detail,
    until: Time,
    is_past: bool,
    result: Outcome<()>,
}

impl<F: FnMut(Record) -> Outcome<()>> Sink for Each<F> {
    fn record(&mut self, record: Record) {
        self.is_past |= record.t > self.until;
        if !self.has_enough() {
            self.result = (self.each)(record);
        }
    }

    fn detail(&self) -> Detail {
        self.detail
    }

    fn has_enough(&self) -> bool {
        self.is_past || self.result.is_err()
    }
}
