//! Exit codes, and writing to the terminal and to files.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::api::store::write_file;
use crate::input::Diagnostics;
use crate::{Diagnostic, Error, PlotFormat, Printed, Time};

/// The exit code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitStatus {
    Fine,
    Failed,
    BadInput,
}

/// Of a report that people read, or post.
#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
pub enum ReportFormat {
    Text,
    Json,
    Markdown,
}

pub type Outcome<T = ExitStatus> = Result<T, Error>;

/// For a command whose exit code matters more than its output.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

pub fn warn(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// While it lives, a terminal is told each second what is taking so long.
pub struct Progress(Option<(Sender<()>, JoinHandle<()>)>);

impl Progress {
    pub fn of(work: &'static str) -> Progress {
        if !io::stderr().is_terminal() {
            return Progress(None);
        }
        let (working, done) = channel();
        let teller = std::thread::spawn(move || {
            let mut seconds = 0;
            while done.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                seconds += 1;
                warn(&format!("\r{work}: {seconds}s"));
            }
            if seconds > 0 {
                warn("\r\x1b[K");
            }
        });
        Progress(Some((working, teller)))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((working, teller)) = self.0.take() {
            drop(working);
            _ = teller.join();
        }
    }
}

pub fn warn_of(warnings: &[Diagnostic]) {
    warn(&Diagnostics::from(warnings.to_vec()).to_string());
}

pub fn note_early_end(ended_at: Option<Time>, at: Option<Time>) {
    if let (Some(end), Some(at)) = (ended_at, at) {
        warn(&format!(
            "note: the trace ends at {end}, so {at} shows its last state\n"
        ));
    }
}

/// What `get` or `describe` found at that moment.
pub fn show(printed: &Printed, at: Option<Time>, out: &mut dyn Write) -> Outcome {
    note_early_end(printed.ended_at, at);
    if printed.text.is_empty() {
        warn("No resources found.\n");
    }
    print(&printed.text, out)
}

pub fn print(bytes: impl AsRef<[u8]>, out: &mut dyn Write) -> Outcome {
    out.write_all(bytes.as_ref())?;
    Ok(ExitStatus::Fine)
}

pub fn has_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes to `--out` if that is given. The flag that `write` gets says whether to use colour.
pub fn deliver<T>(
    file: Option<&Path>,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write, bool) -> Outcome<T>,
) -> Outcome<T> {
    match file {
        Some(file) if file != Path::new("-") => write_file(file, |out| write(out, false)),
        _ => write(out, has_colour()),
    }
}

/// By the file's ending.
pub fn plot_format(path: &Path) -> Option<PlotFormat> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "svg" => Some(PlotFormat::Svg),
        "png" => Some(PlotFormat::Png),
        "html" => Some(PlotFormat::Html),
        _ => None,
    }
}

pub fn required_plot_format(path: &Path) -> Outcome<PlotFormat> {
    plot_format(path).ok_or_else(|| {
        Error::invalid(format!(
            "{} must end in .svg, .png or .html",
            path.display()
        ))
    })
}
