//! The library's one error.

use std::{fmt, io};

use crate::cluster::Exceeded;
use crate::input::{Diagnostic, Diagnostics, ErrorKind, Severity};
use crate::trace::BadLine;

/// What went wrong, as the `podsim` command would print it: for bad input, with the file, the line
/// and a fix.
#[derive(Clone)]
pub struct Error(Box<Cause>);

#[derive(Clone)]
enum Cause {
    /// With the warnings of the same input.
    Input(Vec<Diagnostic>),
    Trace {
        file: String,
        bad: BadLine,
    },
    Exceeded(Exceeded),
    Write {
        kind: io::ErrorKind,
        message: String,
    },
    Other {
        kind: ErrorKind,
        message: String,
    },
}

impl Error {
    /// What sort of thing went wrong. Of several mistakes in the input, the first decides.
    pub fn kind(&self) -> ErrorKind {
        match &*self.0 {
            Cause::Input(_) => self.first().map_or(ErrorKind::Invalid, |first| first.kind),
            Cause::Trace { .. } => ErrorKind::Invalid,
            Cause::Exceeded(_) => ErrorKind::Limit,
            Cause::Write { .. } => ErrorKind::Unwritable,
            Cause::Other { kind, .. } => *kind,
        }
    }

    /// The file with the first mistake.
    pub fn file(&self) -> Option<&str> {
        match &*self.0 {
            Cause::Trace { file, .. } => Some(file),
            _ => self.first()?.file(),
        }
    }

    /// The line of the first mistake, from 1.
    pub fn line(&self) -> Option<u32> {
        match &*self.0 {
            Cause::Trace { bad, .. } => bad.line.try_into().ok(),
            _ => self.first()?.line(),
        }
    }

    /// Each mistake in a scenario or its manifests, and each warning about them.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match &*self.0 {
            Cause::Input(all) => all,
            _ => &[],
        }
    }

    /// The message as the command prints it, which may name the flags that would help.
    pub fn to_report(&self) -> String {
        let message = match &*self.0 {
            Cause::Input(_) => return self.to_string(),
            Cause::Exceeded(Exceeded::Events { .. }) => {
                format!("{self}; shorten --duration or raise --max-events")
            }
            Cause::Exceeded(Exceeded::Pods(_)) => format!("{self}; shorten --duration"),
            _ => self.to_string(),
        };
        Diagnostic::error(message).to_string()
    }

    /// Whether the output's reader has left, as `head` does.
    pub fn is_broken_pipe(&self) -> bool {
        matches!(
            *self.0,
            Cause::Write {
                kind: io::ErrorKind::BrokenPipe,
                ..
            }
        )
    }

    fn first(&self) -> Option<&Diagnostic> {
        let mut all = self.diagnostics().iter();
        all.find(|each| each.severity == Severity::Error)
    }

    pub(crate) fn new(kind: ErrorKind, message: impl ToString) -> Error {
        let message = message.to_string();
        Error(Box::new(Cause::Other { kind, message }))
    }

    pub(crate) fn invalid(message: impl ToString) -> Error {
        Error::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn in_trace(file: &str, bad: BadLine) -> Error {
        let file = file.to_owned();
        Error(Box::new(Cause::Trace { file, bad }))
    }

    pub(crate) fn exceeded(exceeded: Exceeded) -> Error {
        Error(Box::new(Cause::Exceeded(exceeded)))
    }

    pub(crate) fn input(log: Diagnostics) -> Error {
        Error(Box::new(Cause::Input(log.to_vec())))
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error(Box::new(Cause::Input(vec![diagnostic])))
    }
}

/// The error for output that could not be written.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error(Box::new(Cause::Write {
            kind: error.kind(),
            message: format!("cannot write: {error}"),
        }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Input(all) => f.write_str(Diagnostics::from(all.clone()).to_string().trim_end()),
            Cause::Trace { file, bad } => write!(f, "{file}:{bad}"),
            Cause::Exceeded(exceeded) => exceeded.fmt(f),
            Cause::Write { message, .. } | Cause::Other { message, .. } => f.write_str(message),
        }
    }
}

/// The same as `Display`, so that a test that fails with `?` or `unwrap` stays readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
