//! A verified fix as changes to the text of its file, which leave everything else as it was written.

use std::ops::Range;

use serde_json::{Value, json};

use crate::check::{Checked, Finding};
use crate::spec::{Container, Origin, Probe};
use crate::view::flow::flow;

/// A stretch of a file, and what to put in its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// The file's name.
    pub file: String,
    /// In bytes.
    pub range: Range<usize>,
    /// The new text.
    pub text: String,
}

fn edit(origin: &Origin, range: Range<usize>, text: String) -> Edit {
    Edit {
        file: origin.source.name.clone(),
        range,
        text,
    }
}

fn range(origin: &Origin) -> Range<usize> {
    origin.start as usize..origin.end as usize
}

/// Where the key begins whose value is at `value`. There is none for a value that an alias or a
/// flag has brought.
fn key_before(value: &Origin, key: &str) -> Option<usize> {
    let before = value.source.text.get(..value.start as usize)?;
    let start = before.rfind(key)?;
    let between = before[start + key.len()..]
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default());
    let is_only_a_colon = between
        .collect::<String>()
        .trim_matches(['"', '\'', ' ', '\r'])
        == ":";
    is_only_a_colon.then(|| start - usize::from(before[..start].ends_with(['"', '\''])))
}

/// The spaces that bring a new line to where this byte is in its own.
fn margin(text: &str, at: usize) -> String {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    format!("{ending}{}", " ".repeat(line.chars().count()))
}

/// One key with its mapping, in the style of the container that it goes in.
fn entry(key: &str, fields: &Value, container: &Origin, at: usize) -> String {
    match container.text().strip_prefix('{') {
        Some(rest) if rest.trim_start().starts_with('"') => format!("\"{key}\": {fields}"),
        Some(_) => format!("{key}: {}", flow(fields)),
        None => {
            let margin = margin(&container.source.text, at);
            let lines = fields
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, value)| format!("{margin}  {key}: {}", flow(value)));
            format!("{key}:{}", lines.collect::<String>())
        }
    }
}

/// In the order of the file. A new probe goes before the liveness probe that it is made from.
pub fn of_probes(checked: &Checked, fixed: &Container) -> Option<Vec<Edit>> {
    let old = checked.container();
    let container = &old.origin;
    let mut edits = Vec::new();
    for (kind, probe) in fixed
        .probes()
        .filter(|(kind, probe)| old.probe(*kind) != Some(probe))
    {
        let key = format!("{kind}Probe");
        // It goes into the file that it came from.
        let handler = probe.unmasked.as_deref().unwrap_or(&probe.handler).clone();
        let mut fields = json!(Probe {
            handler,
            ..probe.clone()
        });
        fields.as_object_mut()?.shift_remove("successThreshold");
        let is_inside = |origin: &Origin| {
            origin.source.name == container.source.name
                && range(container).contains(&range(origin).start)
        };
        let beside = old.probe(kind).or(old.liveness_probe.as_ref())?;
        let start = range(&beside.origin).start;
        if !is_inside(&beside.origin)
            || key_before(
                &beside.fields_origin,
                beside.origin.text().trim_matches(['"', '\'']),
            ) != Some(start)
        {
            return None;
        }
        let text = entry(&key, &fields, container, start);
        edits.push(if old.probe(kind).is_some() {
            edit(container, start..range(&beside.fields_origin).end, text)
        } else if container.text().starts_with('{') {
            edit(container, start..start, text + ", ")
        } else {
            edit(
                container,
                start..start,
                text + &margin(&container.source.text, start),
            )
        });
    }
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    Some(edits)
}

/// A budget's new demand, in place of its old one.
pub fn of_finding(finding: &Finding) -> Option<Edit> {
    let fix = finding.evidence.fix()?;
    let origin = &finding.origin;
    let start =
        key_before(origin, "minAvailable").or_else(|| key_before(origin, "maxUnavailable"))?;
    let text = if origin.source.text[start..].starts_with('"') {
        format!("\"{}", fix.replacen(':', "\":", 1))
    } else {
        fix
    };
    Some(edit(origin, start..range(origin).end, text))
}
