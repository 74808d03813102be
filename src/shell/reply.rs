//! What a line prints.

use crate::spec::printable;

/// Where a piece of a [`Reply`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Stream {
    /// A command's standard output.
    Output,
    /// Its standard error.
    Error,
    /// What podsim adds, and no kubectl would print.
    Note,
}

/// What a line has printed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reply {
    /// In order. They have no control character but tabs and line breaks.
    pub pieces: Vec<(Stream, String)>,
    /// Whether its last command failed.
    pub has_failed: bool,
}

impl Reply {
    pub(super) fn add(&mut self, stream: Stream, text: &str) {
        if self.pieces.last().is_none_or(|last| last.0 != stream) {
            self.pieces.push((stream, String::new()));
        }
        let last = self.pieces.len() - 1;
        for part in text.split_inclusive(['\n', '\t']) {
            let body = part.trim_end_matches(['\n', '\t']);
            self.pieces[last]
                .1
                .extend([&printable(body), &part[body.len()..]]);
        }
    }

    pub(super) fn fail(&mut self, message: &str) {
        self.has_failed = true;
        if !message.is_empty() {
            self.add(Stream::Error, &format!("{message}\n"));
        }
    }
}

/// The streams of one command.
pub struct Streams {
    reply: Reply,
    /// Its output, where that goes to a pipe or a file.
    captured: Option<String>,
}

impl Streams {
    pub fn new(is_captured: bool) -> Streams {
        Streams {
            reply: Reply::default(),
            captured: is_captured.then(String::new),
        }
    }

    pub fn print(&mut self, text: &str) {
        match &mut self.captured {
            Some(captured) => *captured += text,
            None if text.is_empty() => {}
            None => self.reply.add(Stream::Output, text),
        }
    }

    pub fn say(&mut self, line: impl AsRef<str>) {
        self.print(&format!("{}\n", line.as_ref()));
    }

    pub fn warn(&mut self, line: impl AsRef<str>) {
        self.reply
            .add(Stream::Error, &format!("{}\n", line.as_ref()));
    }

    pub fn note(&mut self, line: impl AsRef<str>) {
        self.reply
            .add(Stream::Note, &format!("podsim: {}\n", line.as_ref()));
    }

    /// The command goes on with its other objects.
    pub fn fail(&mut self, message: &str) {
        self.reply.fail(message);
    }

    pub fn has_failed(&self) -> bool {
        self.reply.has_failed
    }

    /// Returns what was captured.
    pub fn finish(self, line: &mut Reply) -> Option<String> {
        for (stream, text) in &self.reply.pieces {
            line.add(*stream, text);
        }
        line.has_failed = self.reply.has_failed;
        self.captured
    }
}
