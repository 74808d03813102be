//! YAML, read as Kubernetes reads it (version 1.1), into a tree that knows where each value was written.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use granit_parser::{Event, Marker, Parser, ScalarStyle};

use super::syntax::{check_spaces, syntax_error, too_deep, unrendered};
use crate::input::{Diagnostic, Diagnostics, ErrorKind};
use crate::spec::{Origin, Source, limits};

#[derive(Clone)]
pub struct Node {
    pub value: Value,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Value {
    Null,
    /// The text as it was written, and whether that was without quotes.
    Scalar(Arc<str>, bool),
    List(Arc<[Node]>),
    Map(Arc<[(Node, Node)]>),
}

impl Node {
    /// A value that podsim has filled in, where `origin` is the cause. `is_plain` is as if unquoted.
    pub fn scalar(text: &str, is_plain: bool, origin: &Origin) -> Node {
        Node {
            value: Value::Scalar(text.into(), is_plain),
            origin: origin.clone(),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    fn plain(&self) -> Option<&str> {
        self.text()
            .filter(|_| matches!(self.value, Value::Scalar(_, true)))
    }

    pub fn boolean(&self) -> Option<bool> {
        match self.plain()? {
            "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
                Some(true)
            }
            "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False"
            | "FALSE" => Some(false),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        let text = self.plain().filter(|text| {
            text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
        })?;
        let text = text.replace('_', "");
        let (sign, digits) = text
            .strip_prefix('-')
            .map_or((1.0, text.trim_start_matches('+')), |digits| (-1.0, digits));
        let whole = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8)]
            .into_iter()
            .find_map(|(prefix, radix)| {
                u64::from_str_radix(digits.strip_prefix(prefix)?, radix).ok()
            });
        whole
            .map(|whole| sign * whole as f64)
            .or_else(|| text.parse().ok().filter(|number: &f64| number.is_finite()))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value {
            items
        } else {
            &[]
        }
    }

    pub fn entries(&self) -> &[(Node, Node)] {
        if let Value::Map(entries) = &self.value {
            entries
        } else {
            &[]
        }
    }

    /// A key whose value is null is as good as absent.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries()
            .iter()
            .find(|entry| entry.0.text() == Some(key))
            .map(|entry| &entry.1)
            .filter(|value| !value.is_null())
    }

    pub fn at(&self, path: &[&str]) -> Option<&Node> {
        path.iter().try_fold(self, |node, step| {
            node.get(step)
                .or_else(|| node.items().get(step.parse::<usize>().ok()?))
        })
    }

    pub fn text_at(&self, path: &[&str]) -> Option<&str> {
        self.at(path)?.text()
    }

    /// A copy with `value` at `path`, whose steps are keys or indices.
    pub fn with(&self, path: &[&str], value: &Node) -> Node {
        let Some((step, rest)) = path.split_first() else {
            return value.clone();
        };
        let blank = Node {
            value: Value::Null,
            origin: value.origin.clone(),
        };
        if let Some(index) = step
            .parse::<usize>()
            .ok()
            .filter(|&index| index < self.items().len())
        {
            let mut items = self.items().to_vec();
            items[index] = items[index].with(rest, value);
            return Node {
                value: Value::List(items.into()),
                origin: self.origin.clone(),
            };
        }
        let mut entries = self.entries().to_vec();
        let entry = (
            Node {
                value: Value::Scalar((*step).into(), false),
                ..blank.clone()
            },
            self.get(step).unwrap_or(&blank).with(rest, value),
        );
        match entries
            .iter_mut()
            .find(|entry| entry.0.text() == Some(step))
        {
            Some(old) => *old = entry,
            None => entries.push(entry),
        }
        Node {
            value: Value::Map(entries.into()),
            origin: self.origin.clone(),
        }
    }
}

/// A finished node, with its size and depth once every alias in it is expanded.
#[derive(Clone)]
struct Built {
    node: Node,
    weight: u64,
    depth: usize,
}

struct Open {
    origin: Origin,
    anchor: usize,
    children: Vec<Node>,
    weight: u64,
    depth: usize,
}

impl Open {
    fn close(self, end: &Origin, is_list: bool, log: &Diagnostics) -> Result<Built, Diagnostic> {
        let is_flow = end.text().starts_with([']', '}']);
        let mut origin = self.origin;
        origin.end = match self.children.iter().map(|child| child.origin.end).max() {
            Some(last) if !is_flow => last,
            _ => end.end,
        };
        let value = if is_list {
            Value::List(self.children.into())
        } else {
            mapping(self.children, log)?
        };
        Ok(Built {
            node: Node { value, origin },
            weight: self.weight,
            depth: self.depth,
        })
    }
}

fn scalar(text: &str, is_plain: bool, origin: Origin) -> Built {
    let is_null = is_plain && ["", "~", "null", "Null", "NULL"].contains(&text);
    let value = if is_null {
        Value::Null
    } else {
        Value::Scalar(text.into(), is_plain)
    };
    Built {
        node: Node { value, origin },
        weight: 1 + text.len() as u64 / 32,
        depth: 0,
    }
}

/// How many values the whole input has had so far.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    written: u64,
    /// What aliases have added.
    aliased: u64,
}

/// Reads a source's documents, but for the empty ones.
pub fn parse(
    source: &Arc<Source>,
    counts: &mut Counts,
    log: &Diagnostics,
) -> Result<Vec<Node>, Diagnostic> {
    parse_stretches(source, std::iter::once(0..source.text.len()), counts, log)
}

/// The same for some stretches of it, in their order.
pub fn parse_stretches(
    source: &Arc<Source>,
    stretches: impl IntoIterator<Item = Range<usize>>,
    counts: &mut Counts,
    log: &Diagnostics,
) -> Result<Vec<Node>, Diagnostic> {
    let mut documents = Vec::new();
    let mut stretch = Stretch {
        source,
        range: 0..0,
        lines_before: 0,
    };
    for range in stretches {
        stretch.lines_before += source.text[stretch.range.start..range.start]
            .matches('\n')
            .count();
        stretch.range = range;
        documents.extend(documents_of(&stretch, counts, log)?);
    }
    Ok(documents)
}

struct Stretch<'a> {
    source: &'a Arc<Source>,
    range: Range<usize>,
    lines_before: usize,
}

impl Stretch<'_> {
    fn origin(&self, start: Marker, end: Marker) -> Origin {
        let offset = |marker: Marker| {
            self.range.start + marker.byte_offset().unwrap_or_else(|| marker.index())
        };
        Origin {
            source: self.source.clone(),
            start: offset(start) as u32,
            end: offset(end) as u32,
            line: (self.lines_before + start.line()) as u32,
        }
    }
}

fn documents_of(
    stretch: &Stretch<'_>,
    counts: &mut Counts,
    log: &Diagnostics,
) -> Result<Vec<Node>, Diagnostic> {
    let mut documents = Vec::new();
    let mut open = Vec::<Open>::new();
    let mut anchors = HashMap::<usize, Built>::new();
    for event in Parser::new_from_str(&stretch.source.text[stretch.range.clone()]) {
        let (event, span) = event.map_err(|error| {
            syntax_error(
                &stretch.origin(*error.marker(), *error.marker()),
                &error.info(),
            )
        })?;
        let origin = stretch.origin(span.start, span.end);
        let (built, anchor) = match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let plain = matches!(style, ScalarStyle::Plain { .. })
                    && !tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                if plain {
                    check_spaces(&origin, false)?;
                }
                (scalar(&value, plain, origin.clone()), anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let built = anchors.get(&anchor_id).ok_or_else(|| {
                    Diagnostic::error("this alias refers to what it is part of").at(&origin)
                })?;
                counts.aliased += built.weight;
                if counts.aliased > limits::ALIASED_NODES {
                    let message = format!(
                        "YAML aliases expand past the limit of {} values",
                        limits::ALIASED_NODES
                    );
                    return Err(Diagnostic::error(message)
                        .at(&origin)
                        .of_kind(ErrorKind::Limit));
                }
                (built.clone(), 0)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                check_nesting(open.len() + 1, &origin)?;
                open.push(Open {
                    origin,
                    anchor: anchor_id,
                    children: Vec::new(),
                    weight: 1,
                    depth: 1,
                });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let finished = open.pop().expect("the parser ends only what it began");
                let anchor = finished.anchor;
                (
                    finished.close(&origin, matches!(event, Event::SequenceEnd { .. }), log)?,
                    anchor,
                )
            }
            _ => continue,
        };
        check_nesting(open.len() + built.depth, &origin)?;
        counts.written += 1;
        if counts.written > limits::WRITTEN_NODES {
            let message = format!(
                "the input is past the limit of {} keys and values",
                limits::WRITTEN_NODES
            );
            return Err(Diagnostic::error(message)
                .at(&origin)
                .of_kind(ErrorKind::Limit));
        }
        if anchor != 0 {
            anchors.insert(anchor, built.clone());
        }
        match open.last_mut() {
            Some(parent) => {
                parent.weight += built.weight;
                parent.depth = parent.depth.max(built.depth + 1);
                parent.children.push(built.node);
            }
            None => documents.extend(Some(built.node).filter(|node| !node.is_null())),
        }
    }
    Ok(documents)
}

fn check_nesting(depth: usize, origin: &Origin) -> Result<(), Diagnostic> {
    if depth > limits::NESTING {
        return Err(too_deep(origin));
    }
    Ok(())
}

/// Of two equal keys the later wins, as with kubectl. A key of its own wins over a merged one.
fn mapping(children: Vec<Node>, log: &Diagnostics) -> Result<Value, Diagnostic> {
    let (mut entries, mut merged) = (
        Vec::<(Node, Node)>::with_capacity(children.len() / 2),
        Vec::new(),
    );
    let mut places = HashMap::<Arc<str>, usize>::with_capacity(children.len() / 2);
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        if key.text().is_some() {
            check_spaces(&key.origin, true)?;
        }
        let name: Arc<str> = match &key.value {
            Value::Scalar(name, true) if &**name == "<<" => {
                merged.push(value);
                continue;
            }
            Value::Scalar(name, _) => name.clone(),
            Value::Null => "null".into(),
            _ => {
                return Err(unrendered(&key.origin).unwrap_or_else(|| {
                    Diagnostic::error("a key must be plain text").at(&key.origin)
                }));
            }
        };
        let place = *places.entry(name.clone()).or_insert(entries.len());
        if place == entries.len() {
            entries.push((key, value));
        } else {
            let line = entries[place].0.origin.line;
            let help = (&*name == "kind")
                .then(|| "if these are two objects, put a line with `---` between them".to_owned());
            log.add(
                Diagnostic::warning(format!(
                    "duplicate key `{name}`: the one on line {line} is dropped"
                ))
                .at(&key.origin)
                .help(help),
            );
            entries[place] = (key, value);
        }
    }
    for source in merged.iter().flat_map(|source| {
        if source.items().is_empty() {
            std::slice::from_ref(source)
        } else {
            source.items()
        }
    }) {
        if !source.is_map() {
            return Err(
                Diagnostic::error("`<<` merges a mapping or a list of mappings").at(&source.origin),
            );
        }
        let is_new = |entry: &&(Node, Node)| {
            places
                .insert(entry.0.text().unwrap_or_default().into(), 0)
                .is_none()
        };
        entries.extend(source.entries().iter().filter(is_new).cloned());
    }
    Ok(Value::Map(entries.into()))
}
