//! kubectl on the virtual clock. Nothing here runs a program or opens a socket.
//!
//! A line is split by `line`, and its commands are carried out by `kubectl` and `builtins`. They
//! add steps to a `session`, which simulates itself anew and leaves the API's `objects` for `print`.

mod builtins;
mod complete;
mod grep;
mod kubectl;
mod line;
mod objects;
mod print;
mod reply;
mod session;

use std::io;

pub use self::complete::complete;
use self::line::{Pipeline, Redirect};
use self::reply::Streams;
pub use self::reply::{Reply, Stream};
use self::session::Checkpoint;
pub use self::session::Session;
use crate::spec::limits;

/// The files that a shell's commands name.
pub trait Disk {
    /// The text of a file.
    fn read(&self, path: &str) -> io::Result<String>;

    /// Replaces a file, or makes it.
    fn write(&mut self, path: &str, text: &str) -> io::Result<()>;

    /// The paths of what a folder holds, in order. It is `None` for what is no folder, and the
    /// working folder is the empty path.
    fn list(&self, path: &str) -> Option<Vec<String>>;
}

/// The error is what the command prints.
type Done<T = ()> = Result<T, String>;

fn not_simulated(what: &str) -> String {
    format!("podsim: {what} is not simulated. Type `help` for what is.")
}

/// What one command works with.
struct Context<'a> {
    session: &'a mut Session,
    disk: &'a mut dyn Disk,
    /// What a pipe has brought.
    input: Option<String>,
    out: Streams,
}

pub struct Shell {
    pub session: Session,
    /// The session before each line that changed it, for `rewind`.
    checkpoints: Vec<Checkpoint>,
}

impl Shell {
    pub fn new(session: Session) -> Shell {
        Shell {
            session,
            checkpoints: Vec::new(),
        }
    }

    pub fn run(&mut self, line: &str, disk: &mut dyn Disk) -> Reply {
        let mut reply = Reply::default();
        let pipelines = if line.len() > limits::COMMAND_BYTES {
            let most = limits::COMMAND_BYTES >> 10;
            Err(format!(
                "podsim: this line is past the limit of {most} KiB."
            ))
        } else {
            line::parse(line)
        };
        match pipelines {
            Ok(pipelines) => {
                for pipeline in pipelines {
                    if !(pipeline.needs_success && reply.has_failed) {
                        self.run_pipeline(&pipeline, disk, &mut reply);
                    }
                }
            }
            Err(message) => reply.fail(&message),
        }
        for note in self.session.take_news() {
            reply.add(Stream::Note, &format!("podsim: {note}\n"));
        }
        reply
    }

    fn run_pipeline(&mut self, pipeline: &Pipeline, disk: &mut dyn Disk, reply: &mut Reply) {
        let mut piped = None;
        for (place, words) in pipeline.commands.iter().enumerate() {
            let is_captured = place + 1 < pipeline.commands.len() || pipeline.redirect.is_some();
            let before = self.session.checkpoint();
            let mut cx = Context {
                session: &mut self.session,
                disk,
                input: piped.take(),
                out: Streams::new(is_captured),
            };
            let done = match &*words[0] {
                "kubectl" | "k" => kubectl::run(&words[1..], &mut cx),
                "grep" => grep::run(&words[1..], &mut cx),
                "rewind" => builtins::rewind(&words[1..], &mut self.checkpoints, &mut cx),
                name => builtins::run(name, &words[1..], &mut cx),
            };
            if let Err(message) = done {
                cx.out.fail(&message);
            }
            piped = cx.out.finish(reply);
            if words[0] != "rewind" && self.session.checkpoint() != before {
                self.checkpoints.retain(|earlier| earlier.is_before(before));
                self.checkpoints.push(before);
            }
        }
        // A real shell would empty the file, and so lose what it had.
        if let Some(redirect) = pipeline.redirect.as_ref().filter(|_| !reply.has_failed)
            && let Err(error) = write(redirect, &piped.unwrap_or_default(), disk)
        {
            reply.fail(&format!("podsim: cannot write {}: {error}", redirect.path));
        }
    }
}

fn write(redirect: &Redirect, text: &str, disk: &mut dyn Disk) -> io::Result<()> {
    let earlier = match redirect.appends.then(|| disk.read(&redirect.path)) {
        Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        read => read.and_then(Result::ok).unwrap_or_default(),
    };
    disk.write(&redirect.path, &(earlier + text))
}
