//! Takes off what terminals, chat and tickets add to kubectl's output.

use std::borrow::Cow;
use std::sync::Arc;

use crate::diagnose::facts::Lines;
use crate::diagnose::transcript::without_clock;
use crate::spec::pattern;

/// One line of a paste. Its indentation is kept.
pub struct Line {
    pub text: String,
    pub place: Lines,
}

impl Line {
    pub fn indent(&self) -> usize {
        self.text.len() - self.trimmed().len()
    }

    pub fn trimmed(&self) -> &str {
        self.text.trim_start()
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_fence(&self) -> bool {
        self.trimmed().starts_with("```") || self.trimmed().starts_with("~~~")
    }

    /// Its text before and after the first colon.
    pub fn field(&self) -> Option<(&str, &str)> {
        let (key, value) = self.text.split_once(':')?;
        Some((key.trim(), value.trim()))
    }

    pub fn key(&self) -> &str {
        self.field().map_or("", |(key, _)| key)
    }

    /// From this line to that one.
    pub fn through(&self, last: &Line) -> Lines {
        Lines {
            to: last.place.to,
            ..self.place.clone()
        }
    }
}

/// `first` is the number of the text's first line.
pub fn lines(input: &Arc<str>, text: &str, first: u32) -> Vec<Line> {
    // A script or a program may keep output in its comments.
    pattern!(COMMENTED, r"(?m)^(#|//) +(?:State|Events|Restart Count):");
    let mark = COMMENTED
        .captures(text)
        .and_then(|found| found.get(1))
        .map_or("", |mark| mark.as_str());
    let mut lines = Vec::new();
    for (line, number) in text
        .lines()
        .flat_map(|line| line.trim_end_matches('\r').split('\r'))
        .zip(first..)
    {
        let place = Lines {
            input: input.clone(),
            from: number,
            to: number,
        };
        lines.extend(
            unflatten(clean(line.strip_prefix(mark).unwrap_or(line)))
                .into_iter()
                .map(|text| Line {
                    text,
                    place: place.clone(),
                }),
        );
    }
    lines
}

/// Without a terminal's colour codes.
pub fn without_escapes(line: &str) -> Cow<'_, str> {
    pattern!(ESCAPE, r"\x1b\[[0-9;?]*[A-Za-z]");
    if line.contains('\x1b') {
        ESCAPE.replace_all(line, "")
    } else {
        line.into()
    }
}

/// Without colour codes, emphasis, the marks of mail and diffs, borders, and a CI job's timestamps.
fn clean(line: &str) -> String {
    pattern!(STAMP, r"^\[?\d{4}-\d\d-\d\dT[\d:.]+Z\]? ");
    // An item of a YAML list has one space after its dash, and begins in lower case.
    pattern!(DIFF, r"^(?:\+|-\s\s|-\s?[A-Z][\w ]*(?::|\s\s))");
    pattern!(
        ELISION,
        r"(?i)^\s*[\[(<#]*\s*(?:\.{3,}|…|snip\w*|redacted|truncated|omitted)\s*[\])>]*$"
    );
    let plain = without_escapes(line);
    let mut line = Cow::Borrowed(without_clock(&plain));
    if line.starts_with(['2', '[']) {
        line = STAMP.replace(&line, "").into_owned().into();
    }
    let mut line = without_emphasis(&line)
        .replace(['│', '┃', '║', '\u{a0}', '\u{200b}'], " ")
        .replace('\t', "    ");
    if line.starts_with('>') {
        line = line.trim_start_matches('>').to_owned();
    }
    if line.starts_with('|') {
        line = line.replace('|', "  ");
    }
    if line.starts_with(['+', '-']) && DIFF.is_match(&line) {
        line.replace_range(..1, " ");
    }
    if !line.contains("```") && line.matches('`').count() <= 2 {
        let inner = line.strip_prefix('`').map(|rest| rest.replace('`', ""));
        line = inner.unwrap_or(line);
    }
    line.truncate(line.trim_end().len());
    if line.len() < 20 && ELISION.is_match(&line) {
        String::new()
    } else {
        line
    }
}

/// Three stars or more stand for something that was hidden.
fn without_emphasis(line: &str) -> Cow<'_, str> {
    if line.contains("**") && !line.contains("***") {
        line.replace("**", "").into()
    } else {
        line.into()
    }
}

/// Markdown runs the rows of a table that has no fence together.
fn unflatten(line: String) -> Vec<String> {
    pattern!(ROW, r"\b(?:Normal|Warning) +[A-Z]\w+ +(?:\d+[smhd]|<\w+>)");
    if line.matches("Normal ").count() + line.matches("Warning ").count() < 2 {
        return vec![line];
    }
    let mut starts: Vec<usize> = std::iter::once(0)
        .chain(ROW.find_iter(&line).map(|row| row.start()))
        .collect();
    starts.push(line.len());
    starts
        .windows(2)
        .map(|ends| line[ends[0]..ends[1]].trim_end().to_owned())
        .collect()
}
