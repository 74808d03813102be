//! `podsim shell`.

use std::cell::RefCell;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Editor};

use super::flags::ManifestFlags;
use super::output::{ExitStatus, Outcome, has_colour, print, warn};
use super::source::{load, read_files};
use crate::api::store::{replace, spare_inputs, write_file};
use crate::input::open_text;
use crate::spec::limits;
use crate::view::table::Tint;
use crate::{Disk, Error, Files, Options, Shell, Stream, Time};

#[derive(clap::Args)]
pub struct Args {
    /// What the cluster begins with: a scenario, manifests, or a built-in scenario's name [default: nothing]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,
    /// Picks the lags and the draws [default: 0]
    #[arg(long)]
    seed: Option<u64>,
    /// Save the session as a scenario
    #[arg(long, value_name = "FILE.yaml")]
    out: Option<PathBuf>,
    #[command(flatten)]
    flags: ManifestFlags,
}

/// The working folder.
struct RealDisk;

impl Disk for RealDisk {
    fn read(&self, path: &str) -> io::Result<String> {
        // A device or a pipe might never end, and `-` is where the commands come from.
        if !std::fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let mut text = String::new();
        open_text(&Path::new(".").join(path))?
            .take(limits::INPUT_BYTES + 1)
            .read_to_string(&mut text)?;
        Ok(text)
    }

    fn write(&mut self, path: &str, text: &str) -> io::Result<()> {
        replace(Path::new(path), |out| print(text, out))
            .map(drop)
            .map_err(io::Error::other)
    }

    fn list(&self, path: &str) -> Option<Vec<String>> {
        let entries = std::fs::read_dir(Path::new(".").join(path)).ok()?.flatten();
        let mut paths: Vec<String> = entries
            .map(|entry| {
                Path::new(path)
                    .join(entry.file_name())
                    .display()
                    .to_string()
            })
            .collect();
        paths.sort();
        Some(paths)
    }
}

struct Completion<'a>(&'a RefCell<Shell>);

impl Completer for Completion<'_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.0.borrow().complete(&line[..cursor], &RealDisk))
    }
}

impl rustyline::Helper for Completion<'_> {}
impl rustyline::highlight::Highlighter for Completion<'_> {}
impl rustyline::validate::Validator for Completion<'_> {}
impl rustyline::hint::Hinter for Completion<'_> {
    type Hint = String;
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        if self
            .paths
            .iter()
            .chain(&self.flags.manifests)
            .any(|path| path == Path::new("-"))
        {
            return Err(Error::invalid(
                "the shell reads its commands from standard input, so give the manifests as a file",
            ));
        }
        let options = Options {
            seed: self.seed,
            ..self.flags.options()
        };
        let mut files = Files::default();
        if !self.paths.is_empty() || !self.flags.manifests.is_empty() {
            files = read_files(&self.paths, &self.flags.manifests)?;
            load(
                &files,
                &Options {
                    allows_empty: true,
                    ..options.clone()
                },
            )?;
        }
        let shell = RefCell::new(Shell::new(&files, &options)?);
        self.out.as_deref().map_or(Ok(()), spare_inputs)?;
        let ended = if io::stdin().is_terminal() {
            self.converse(&shell, out)
        } else {
            follow_script(&shell, out)
        };
        self.save(&shell.borrow())?;
        ended.map(|()| ExitStatus::Fine)
    }

    fn save(&self, shell: &Shell) -> Outcome<()> {
        let text = || shell.to_yaml(self.flags.values());
        self.out
            .iter()
            .try_for_each(|path| write_file(path, |out| print(text(), out)).map(drop))
    }

    fn converse(&self, shell: &RefCell<Shell>, out: &mut dyn Write) -> Outcome<()> {
        let config = Config::builder()
            .auto_add_history(true)
            .completion_type(CompletionType::List)
            .build();
        let mut editor =
            Editor::with_history(config, MemHistory::new()).map_err(io::Error::other)?;
        editor.set_helper(Some(Completion(shell)));
        warn("This is kubectl on a virtual clock. Type `help` for more, and `exit` to leave.\n");
        let read_line = |is_continued: bool| {
            // So that a terminal that is closed loses nothing.
            self.save(&shell.borrow())?;
            let clock = shell.borrow().clock().floor(Time::SECOND);
            match editor.readline(&if is_continued {
                "> ".to_owned()
            } else {
                format!("[{clock}] $ ")
            }) {
                Ok(line) => Ok(Some(line)),
                Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
                Err(ReadlineError::Eof) => Ok(None),
                Err(error) => Err(io::Error::other(error).into()),
            }
        };
        serve(shell, read_line, out)
    }
}

fn follow_script(shell: &RefCell<Shell>, out: &mut dyn Write) -> Outcome<()> {
    let mut lines = open_text(Path::new("-"))?.split(b'\n');
    let read_line = |_| {
        Ok(lines
            .next()
            .transpose()?
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    };
    serve(shell, read_line, out)
}

/// `read_line` is told whether the line before ended in a backslash.
fn serve(
    shell: &RefCell<Shell>,
    mut read_line: impl FnMut(bool) -> Outcome<Option<String>>,
    out: &mut dyn Write,
) -> Outcome<()> {
    let mut command = String::new();
    while let Some(lines) = read_line(!command.is_empty())? {
        for line in lines.split('\n').map(str::trim_end) {
            command += line.strip_suffix('\\').unwrap_or(line);
            if ["exit", "quit"].contains(&command.trim()) {
                return Ok(());
            } else if !line.ends_with('\\') {
                answer(&mut shell.borrow_mut(), &std::mem::take(&mut command), out)?;
            }
        }
    }
    Ok(())
}

fn answer(shell: &mut Shell, line: &str, out: &mut dyn Write) -> io::Result<()> {
    for (stream, text) in shell.run(line, &mut RealDisk).pieces {
        match stream {
            // The prompt would overwrite a last line that has no end.
            Stream::Output if !text.ends_with('\n') && io::stdin().is_terminal() => {
                writeln!(out, "{text}")?
            }
            Stream::Output => out.write_all(text.as_bytes())?,
            Stream::Note => warn(&Tint::Faint.paint(&text, has_colour())),
            Stream::Error => warn(&text),
        }
        out.flush()?;
    }
    Ok(())
}
