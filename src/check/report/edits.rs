//! A verified fix as changes to the text of its file, which leave everything else as it was written.

use serde_json::{Value, json};

use crate::check::{Checked, Finding};
use crate::input::{Edit, Files, Mapping};
use crate::spec::{Container, Origin, Probe};
use crate::view::flow::flow;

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

/// Does something with the mapping that a container is written as.
pub fn in_container<T>(
    container: &Container,
    edit: impl FnOnce(Mapping<'_>) -> Result<T, String>,
) -> Result<T, String> {
    let source = &container.origin.source;
    let documents = Files::documents(&source.name, &source.text).map_err(|error| error.message)?;
    let node = Mapping::find(&documents, container.origin.start)
        .ok_or("the container comes from a flag")?;
    edit(Mapping::new(node, flow))
}

fn fields(probe: &Probe) -> Value {
    // It goes into the file that it came from.
    let handler = probe.unmasked.as_deref().unwrap_or(&probe.handler).clone();
    let mut fields = json!(Probe {
        handler,
        ..probe.clone()
    });
    fields
        .as_object_mut()
        .into_iter()
        .for_each(|it| _ = it.shift_remove("successThreshold"));
    fields
}

/// In the order of the file, or else why there are none. Only the fields that differ are written, and
/// a new probe goes before the liveness probe that it is made from.
pub fn of_probes(checked: &Checked, fixed: &Container) -> Result<Vec<Edit>, String> {
    let old = checked.container();
    in_container(old, |container| {
        let mut edits = Vec::new();
        for (kind, probe) in fixed.probes() {
            let (key, new) = (format!("{kind}Probe"), fields(probe));
            let Some(earlier) = old.probe(kind) else {
                edits.extend(container.put(&[&key], Some(&new), "livenessProbe")?);
                continue;
            };
            if earlier.origin.source.name != old.origin.source.name && earlier != probe {
                return Err(format!("its {key} comes from a flag"));
            }
            let earlier = fields(earlier);
            let changed = new
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(field, value)| earlier[field] != **value);
            edits.extend(container.put_all(&key, changed.collect())?);
        }
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        Ok(edits)
    })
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
    Some(Edit {
        file: origin.source.name.clone(),
        range: start..origin.end as usize,
        text,
    })
}
