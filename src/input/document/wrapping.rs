//! Finds the YAML in what people pipe or paste in. Helm, jq, a terminal and Markdown each put
//! something around it.

use std::ops::Range;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::input::Diagnostic;
use crate::spec::{Origin, Source, pattern};
use crate::trace::begins_trace;

const FENCE: &str = "```";
const DASHES: &str = "---";
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// What has been read up to a line.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Yaml,
    /// The status and the values that `helm install --dry-run` prints first, or its notes.
    HelmProse,
    /// Outside the fences of a text that has some.
    Markdown,
}

/// The stretches of a source that are YAML, each to be parsed alone. What is passed over begins in
/// the first column, where no manifest or scenario has anything like it.
pub fn stretches(source: &Arc<Source>) -> Result<Vec<Range<usize>>, Diagnostic> {
    refuse_wrapped_trace(source)?;
    let text = &source.text;
    let has_line = |start: &str| text.split(LINE_ENDS).any(|line| line.starts_with(start));
    let is_dry_run = has_line("MANIFEST:") && has_line("NAME: ");
    let mut within = if has_line(FENCE) {
        Within::Markdown
    } else {
        Within::Yaml
    };
    let mut stretches = Vec::new();
    let mut start = 0;
    let mut offset = 0;
    let mut has_notes = false;
    for whole_line in text.split_inclusive(LINE_ENDS) {
        let line = whole_line.trim_end();
        let next = match within {
            _ if is_dry_run && ["HOOKS:", "MANIFEST:"].contains(&line) => Some(Within::Yaml),
            _ if is_dry_run
                && (line == "NOTES:"
                    || line.starts_with("NAME: ")
                    || line.starts_with("Release \"")
                    || line.starts_with(FENCE)) =>
            {
                Some(Within::HelmProse)
            }
            Within::HelmProse => Some(within),
            Within::Markdown if line.starts_with(FENCE) => Some(Within::Yaml),
            Within::Yaml if line.starts_with(FENCE) => Some(Within::Markdown),
            _ if is_noise(line) => Some(within),
            Within::Markdown if is_blank(line) || line == DASHES => Some(within),
            Within::Markdown => {
                return Err(outside_the_fence(source, offset..offset + line.len()));
            }
            Within::Yaml => None,
        };
        has_notes = line == "NOTES:" || has_notes && within == Within::HelmProse;
        if within == Within::HelmProse && line.split(' ').next() == Some(DASHES) {
            refuse_a_document_in_prose(source, offset + DASHES.len())?;
        } else if has_notes && line.starts_with("apiVersion:") {
            refuse_a_document_in_prose(source, offset)?;
        }
        if let Some(next) = next {
            stretches.extend(json_values(text, start..offset));
            start = offset + whole_line.len();
            within = next;
        }
        offset += whole_line.len();
    }
    stretches.extend(json_values(text, start..offset));
    stretches.retain(|stretch| !stretch.is_empty());
    Ok(stretches)
}

fn is_blank(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with('#')
}

/// The length in bytes of the lines at the start of a text that are passed over.
fn leading_lines(text: &str, is_passed_over: impl Fn(&str) -> bool) -> usize {
    let lines = text.split_inclusive(LINE_ENDS);
    lines
        .take_while(|line| is_passed_over(line))
        .map(str::len)
        .sum()
}

/// A shell's prompt, or what Helm says as it fetches a chart or about its surroundings.
fn is_noise(line: &str) -> bool {
    const HELM: [&str; 14] = [
        "Pulled: ",
        "Digest: sha256:",
        "WARNING: ",
        "Getting updates for unmanaged Helm",
        "Hang tight while we grab",
        "...Successfully got an update from",
        "...Unable to get an update from",
        "Update Complete. ",
        "Saving ",
        "Downloading ",
        "Already downloaded ",
        "Dependency ",
        "Deleting outdated charts",
        "Pulling ",
    ];
    pattern!(
        PROMPT,
        r"^(?:[$%❯➜]|(?:\(\S+\) )?\[?[\w.-]+@[\w.-]+[^$#%]{0,80}[$#%]|~\S* ?[$%]|PS [^>]{0,200}>|[A-Z]:\\[^>]{0,200}>\S*)(?: |$)"
    );
    // Nearly all lines are indented, and are spared the pattern.
    !line.starts_with(' ')
        && (HELM.iter().any(|start| line.starts_with(start))
            || line.contains(['$', '%', '#', '>', '❯', '➜']) && PROMPT.is_match(line))
}

fn origin(source: &Arc<Source>, range: Range<usize>) -> Origin {
    Origin {
        source: source.clone(),
        start: range.start as u32,
        end: range.end as u32,
        line: 1 + source.text[..range.start].matches('\n').count() as u32,
    }
}

fn outside_the_fence(source: &Arc<Source>, range: Range<usize>) -> Diagnostic {
    Diagnostic::error("this file has a Markdown fence (```), and this line is outside it")
        .at(&origin(source, range))
        .help("remove the text around the fence".to_owned())
}

/// Nothing marks the end of a chart's notes, so a document after them may be an example in them.
/// Neither reading it nor passing over it is safe. `from` is where one may begin.
fn refuse_a_document_in_prose(source: &Arc<Source>, from: usize) -> Result<(), Diagnostic> {
    pattern!(DOCUMENT, r"^(?:[a-z][A-Za-z]*:|\{)");
    let comments = leading_lines(&source.text[from..], is_blank);
    let rest = source.text[from + comments..].trim_start();
    let start = source.text.len() - rest.len();
    let first_line = rest.split(LINE_ENDS).next().unwrap_or_default();
    if !DOCUMENT.is_match(first_line) {
        return Ok(());
    }
    let help = "if it is to be applied, put it first or in a file of its own; if it is part of Helm's notes, use `helm template`";
    Err(
        Diagnostic::error("this document is outside the MANIFEST of `helm install --dry-run`")
            .at(&origin(source, start..start + first_line.len()))
            .help(help.to_owned()),
    )
}

/// A trace is read a line at a time, however long it is, so nothing around it can be passed over.
fn refuse_wrapped_trace(source: &Arc<Source>) -> Result<(), Diagnostic> {
    let text = &source.text;
    let is_wrapping = |line: &str| is_blank(line) || is_noise(line) || line.starts_with(FENCE);
    let start = leading_lines(text, is_wrapping);
    let rest = text[start..].trim_start();
    if let Some(items) = rest.strip_prefix('[')
        && let mut values = serde_json::Deserializer::from_str(items).into_iter::<&RawValue>()
        && values
            .next()
            .is_some_and(|first| first.is_ok_and(|first| begins_trace(first.get().as_bytes())))
    {
        return Err(
            Diagnostic::error("this is a trace that has been made into a JSON array")
                .at(&origin(source, start..start + 1))
                .help("a trace has a line for each record: jq -c '.[]' FILE".to_owned()),
        );
    }
    let first = text[start..].split(LINE_ENDS).next().unwrap_or_default();
    if start == 0 || !begins_trace(first.as_bytes()) {
        return Ok(());
    }
    Err(
        Diagnostic::error("a trace begins here, after a comment, a prompt or a Markdown fence")
            .at(&origin(source, start..start + 1))
            .help("remove the lines around the trace".to_owned()),
    )
}

/// Each of several JSON values that follow one another, as jq writes them. Anything else stays whole,
/// and so does the rest from a mistake on, which the parser of YAML then reports.
fn json_values(text: &str, stretch: Range<usize>) -> Vec<Range<usize>> {
    let first = stretch.start + leading_lines(&text[stretch.clone()], is_blank);
    let mut values =
        serde_json::Deserializer::from_str(&text[first..stretch.end]).into_iter::<IgnoredAny>();
    let begins_object = |at: usize| text[at..stretch.end].trim_start().starts_with(['{', '[']);
    let mut stretches = Vec::new();
    let mut start = first;
    while begins_object(start)
        && let Some(Ok(_)) = values.next()
        && begins_object(first + values.byte_offset())
    {
        let end = first + values.byte_offset();
        stretches.push(start..end);
        start = end;
    }
    stretches.push(start..stretch.end);
    stretches
}
