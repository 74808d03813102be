//! Exit codes, failures, and writing to the terminal and to files.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::cluster::Exceeded;
use crate::input::{Diagnostic, Diagnostics};
use crate::view::canvas::{Canvas, Format};

/// The exit code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Fine,
    Failed,
    BadInput,
}

pub enum Failure {
    Message(String),
    ClosedPipe,
}

pub type Outcome<T = Verdict> = Result<T, Failure>;

pub fn failure(problem: impl Display) -> Failure {
    Diagnostic::error(problem.to_string()).into()
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure::Message(diagnostic.to_string())
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Failure {
        Failure::Message(diagnostics.to_string())
    }
}

impl From<Exceeded> for Failure {
    fn from(exceeded: Exceeded) -> Failure {
        match exceeded {
            Exceeded::Events { .. } => failure(format!(
                "{exceeded}; shorten --duration or raise --max-events"
            )),
            Exceeded::Pods(_) => failure(format!("{exceeded}; shorten --duration")),
            _ => failure(exceeded),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Failure::ClosedPipe
        } else {
            failure(format!("cannot write: {error}"))
        }
    }
}

/// For a command whose exit code matters more than its output.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(error)
        }
    })
}

pub fn warn(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

pub fn has_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes beside the file and then renames, so that an interruption leaves the old file whole.
pub fn write_file<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Outcome<T>) -> Outcome<T> {
    let failed = |error: io::Error| failure(format!("cannot write {}: {error}", path.display()));
    if path.exists() && !path.is_file() {
        // A device or a pipe is written to, not replaced.
        return write(
            &mut std::fs::OpenOptions::new()
                .write(true)
                .open(path)
                .map_err(failed)?,
        );
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map_err(failed)?;
    let temporary = tempfile::Builder::new()
        .prefix(".podsim")
        .make_in(folder, |path| std::fs::File::create_new(path))
        .map_err(failed)?;
    let mut buffered = BufWriter::new(temporary);
    let value = write(&mut buffered)?;
    buffered
        .into_inner()
        .map_err(|error| failed(error.into_error()))?
        .persist(&target)
        .map_err(|error| failed(error.error))?;
    Ok(value)
}

pub fn spare_inputs(out: Option<&Path>, inputs: &[PathBuf]) -> Outcome<()> {
    match out.and_then(|out| out.canonicalize().ok()).filter(|out| {
        inputs
            .iter()
            .any(|it| it.canonicalize().is_ok_and(|it| it == *out))
    }) {
        Some(out) => Err(failure(format!(
            "--out would replace the input {}; name another file",
            out.display()
        ))),
        None => Ok(()),
    }
}

/// Writes to `--out` if that is given. The flag that `write` gets says whether to use colour.
pub fn deliver<T>(
    file: Option<&Path>,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write, bool) -> Outcome<T>,
) -> Outcome<T> {
    match file.filter(|file| *file != Path::new("-")) {
        Some(file) => write_file(file, |out| write(out, false)),
        None => write(out, has_colour()),
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

pub fn picture_format(path: &Path) -> Option<Format> {
    [("svg", Format::Svg), ("png", Format::Png)]
        .into_iter()
        .find(|it| has_extension(path, it.0))
        .map(|it| it.1)
}

pub fn write_picture(path: &Path, canvas: &Canvas, format: Format) -> Outcome {
    let bytes = canvas
        .encode(format)
        .map_err(|error| failure(format!("cannot draw {}: {error}", path.display())))?;
    write_file(path, |out| {
        Ok(out.write_all(&bytes).map(|()| Verdict::Fine)?)
    })
}
