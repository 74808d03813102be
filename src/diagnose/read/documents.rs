//! Finds JSON and YAML in a paste, whole or in fragments, and keeps the line of each value.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::gather::{Gatherer, past_limit};
use super::objects::read_value;
use super::paste::Line;
use crate::diagnose::facts::{Lines, PodEvidence};
use crate::input::yaml::{self, Node};
use crate::input::{Diagnostic, Diagnostics};
use crate::spec::{Source, limits, pattern};

/// How often YAML is read again, each time up to the line that it broke at.
const MOST_CUTS: usize = 4;

/// The keys that a document, or a telling part of one, begins with.
const KEYS: [&str; 28] = [
    "apiVersion",
    "kind",
    "items",
    "metadata",
    "spec",
    "status",
    "containerStatuses",
    "initContainerStatuses",
    "conditions",
    "containerID",
    "lastState",
    "state",
    "terminated",
    "waiting",
    "exitCode",
    "restartCount",
    "phase",
    "message",
    "reason",
    "lastProbeTime",
    "lastTransitionTime",
    "hostIP",
    "containers",
    "deletionTimestamp",
    "finalizers",
    "involvedObject",
    "count",
    "imageID",
];

/// A JSON text with the offsets of its line breaks.
pub struct Numbered<'a> {
    text: &'a str,
    breaks: Vec<usize>,
    start: &'a Lines,
}

/// Where a value stands.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Json(&'a str, &'a Numbered<'a>),
    /// With the first line of its text.
    Yaml(&'a Node, &'a Lines),
}

impl<'a> Place<'a> {
    /// The place of a member, or failing that its own.
    pub fn of(self, key: &str) -> Place<'a> {
        match self {
            Place::Json(raw, whole) => {
                let members: BTreeMap<String, &RawValue> =
                    serde_json::from_str(raw).unwrap_or_default();
                Place::Json(members.get(key).map_or(raw, |member| member.get()), whole)
            }
            Place::Yaml(node, start) => Place::Yaml(node.get(key).unwrap_or(node), start),
        }
    }

    /// The place of an item, or failing that its own.
    pub fn at(self, index: usize) -> Place<'a> {
        match self {
            Place::Json(raw, whole) => {
                let items: Vec<&RawValue> = serde_json::from_str(raw).unwrap_or_default();
                Place::Json(items.get(index).map_or(raw, |item| item.get()), whole)
            }
            Place::Yaml(node, start) => Place::Yaml(node.items().get(index).unwrap_or(node), start),
        }
    }

    pub fn lines(self) -> Lines {
        let (start, from, to) = match self {
            Place::Json(raw, whole) => {
                let offset = raw.as_ptr().addr() - whole.text.as_ptr().addr();
                let line = |offset| whole.breaks.partition_point(|&each| each < offset) as u32;
                (whole.start, line(offset), line(offset + raw.len()))
            }
            Place::Yaml(node, start) => {
                let last = std::iter::successors(Some(node), |node| {
                    node.items()
                        .last()
                        .or(node.entries().last().map(|(_, value)| value))
                });
                let end = last.last().unwrap_or(node);
                let to =
                    end.origin.line + end.origin.text().trim_end().matches('\n').count() as u32;
                (
                    start,
                    node.origin.line.saturating_sub(1),
                    to.saturating_sub(1),
                )
            }
        };
        Lines {
            input: start.input.clone(),
            from: start.from + from,
            to: start.from + to.max(from),
        }
    }
}

/// Reads the JSON or YAML that begins at the first line, if any does. Returns how many lines it has.
/// A fragment that names no pod is taken to be of `pod`.
pub fn read(
    lines: &[Line],
    pod: &mut PodEvidence,
    gatherer: &mut Gatherer,
) -> Result<Option<usize>, Diagnostic> {
    pattern!(MEMBER, r#"^"(\w+)"\s*:"#);
    let first = lines[0].trimmed();
    let next = lines.get(1).map_or("", Line::trimmed);
    let is_member = MEMBER
        .captures(first)
        .is_some_and(|member| KEYS.contains(&&member[1]));
    let is_json = is_member
        || first.starts_with("{\"")
        || first.starts_with("[{\"")
        || ["{", "["].contains(&first) && next.starts_with(['"', '{']);
    let is_yaml = KEYS.contains(&lines[0].key().trim_start_matches("- ")) || first == "{";
    let count = if is_json {
        lines
            .iter()
            .take_while(|line| {
                line.is_blank() || line.trimmed().starts_with(['"', '{', '}', '[', ']'])
            })
            .count()
    } else if is_yaml {
        length_of_yaml(lines)
    } else {
        return Ok(None);
    };
    let text = lines[..count]
        .iter()
        .map(|line| line.text.as_str())
        .collect::<Vec<_>>()
        .join("\n");
    if is_json {
        let text = if is_member { format!("{{{text}") } else { text };
        let was_cut = gatherer.was_cut;
        read_json(&text, &lines[0].place, pod, gatherer);
        gatherer.was_cut = was_cut || gatherer.was_cut && !is_member;
        return Ok(Some(count));
    }
    if text.len() as u64 > limits::INPUT_BYTES {
        return Err(past_limit(
            &lines[0].place.input,
            limits::INPUT_BYTES,
            "that is the limit for YAML; collect it with -o json",
        ));
    }
    Ok(Some(
        read_yaml(&text, &lines[0].place, pod, gatherer).clamp(1, count),
    ))
}

/// A fragment that begins deep in a document ends where a line is further out. The rest is read as another.
fn length_of_yaml(lines: &[Line]) -> usize {
    pattern!(ENTRY, r#"^(?:-(?: |--|$)|#|[{}]|[a-z"][\w./"-]*:(?: |$))"#);
    let margin = lines[0].indent();
    let is_list = lines[0].trimmed().starts_with("- ");
    let belongs = |line: &&Line| {
        let is_sibling = line.indent() == margin
            && ENTRY.is_match(line.trimmed())
            && (!is_list || line.trimmed().starts_with(['-', '#']));
        line.is_blank() || !line.is_fence() && (line.indent() > margin || is_sibling)
    };
    1 + lines[1..].iter().take_while(belongs).count()
}

/// A list's items are parsed one at a time, so that a dump of a whole cluster stays small.
#[derive(Deserialize)]
struct List<'a> {
    #[serde(borrow)]
    items: Vec<&'a RawValue>,
}

/// Any number of values, one after another. Returns the text that follows the last.
pub fn read_json<'a>(
    text: &'a str,
    start: &Lines,
    pod: &mut PodEvidence,
    gatherer: &mut Gatherer,
) -> &'a str {
    let whole = Numbered {
        text,
        breaks: text.match_indices('\n').map(|(at, _)| at).collect(),
        start,
    };
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    loop {
        let rest = &text[values.byte_offset()..];
        match values.next() {
            Some(Ok(value)) => {
                let items = serde_json::from_str::<List<'_>>(value.get())
                    .map_or(vec![value], |list| list.items);
                for item in items {
                    read_value(
                        &serde_json::from_str(item.get()).unwrap_or_default(),
                        Place::Json(item.get(), &whole),
                        pod,
                        gatherer,
                    );
                }
            }
            Some(Err(error)) if error.is_eof() || rest.trim_start().starts_with('{') => {
                // What comes before the line that it broke at is sound.
                let end = if error.is_eof() {
                    text.len()
                } else {
                    length_of_lines(text, error.line().saturating_sub(1))
                };
                let before = text.len() - rest.len();
                let closed = close_json(text.get(before..end).unwrap_or_default());
                let start = Lines {
                    from: start.from + text[..before].matches('\n').count() as u32,
                    ..start.clone()
                };
                if let Some(closed) =
                    closed.filter(|closed| serde_json::from_str::<&RawValue>(closed).is_ok())
                {
                    read_json(&closed, &start, pod, gatherer);
                }
                gatherer.was_cut = true;
                return "";
            }
            Some(Err(_)) | None => return rest,
        }
    }
}

fn length_of_lines(text: &str, lines: usize) -> usize {
    text.split_inclusive('\n').take(lines).map(str::len).sum()
}

/// JSON that was cut off, up to its last whole member and with its brackets closed.
fn close_json(text: &str) -> Option<String> {
    let mut open = Vec::new();
    let mut whole = None;
    let mut is_in_string = false;
    let mut is_escaped = false;
    for (place, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' if is_in_string => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'{' => open.push('}'),
            b'[' => open.push(']'),
            b'}' | b']' => {
                open.pop();
                whole = Some((place + 1, open.len()));
            }
            b',' => whole = Some((place, open.len())),
            _ => {}
        }
    }
    let (end, depth) = whole?;
    Some(
        text[..end]
            .chars()
            .chain(open[..depth].iter().rev().copied())
            .collect(),
    )
}

/// Returns how many lines it could read.
fn read_yaml(
    mut text: &str,
    start: &Lines,
    pod: &mut PodEvidence,
    gatherer: &mut Gatherer,
) -> usize {
    for _ in 0..MOST_CUTS {
        let source = Arc::new(Source {
            name: String::new(),
            text: text.to_owned(),
        });
        match yaml::parse(
            &source,
            &mut yaml::Counts::default(),
            &Diagnostics::default(),
        ) {
            Ok(documents) => {
                documents
                    .iter()
                    .for_each(|document| read_node(document, start, pod, gatherer));
                return text.lines().count();
            }
            Err(error) => {
                let line = error.line().unwrap_or(0) as usize;
                let sound = line
                    .saturating_sub(1)
                    .min(text.lines().count().saturating_sub(1));
                text = &text[..length_of_lines(text, sound)];
                gatherer.was_cut |= sound > 0;
            }
        }
    }
    text.lines().count()
}

pub fn read_node(node: &Node, start: &Lines, pod: &mut PodEvidence, gatherer: &mut Gatherer) {
    let items = node.get("items").unwrap_or(node).items();
    for item in if items.is_empty() {
        std::slice::from_ref(node)
    } else {
        items
    } {
        read_value(&json_of(item), Place::Yaml(item, start), pod, gatherer);
    }
}

fn json_of(node: &Node) -> Value {
    match (node.text(), node.number(), node.boolean()) {
        (_, Some(number), _) if number.fract() == 0.0 => (number as i64).into(),
        (_, _, Some(flag)) => flag.into(),
        (Some(text), ..) => text.into(),
        _ if node.is_map() => node
            .entries()
            .iter()
            .map(|(key, value)| (key.text().unwrap_or_default(), json_of(value)))
            .collect(),
        _ if node.is_null() => Value::Null,
        _ => node.items().iter().map(json_of).collect(),
    }
}
