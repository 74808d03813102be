//! What the playground's controls do to a text. It is public only for that, and no part of the interface.

use serde_json::{Value, json};

use super::{Error, Scenario};
use crate::check::report::edits::in_container;
use crate::input::{Edit, Files, Mapping, is_scenario, to_json};
use crate::spec::{Role, Workload};
use crate::view::flow::flow;

/// A container that has controls.
#[derive(serde::Serialize)]
pub struct Subject {
    /// As `KIND/NAMESPACE/NAME/CONTAINER`.
    pub target: String,
    /// Its workload, as `--only` takes it.
    pub workload: String,
    /// The shortest name that only it has.
    pub label: String,
    /// The line that it begins on.
    pub line: u32,
    /// Its ports and its probes, with their defaults.
    pub container: Value,
    /// How its app behaves.
    pub app: Value,
}

fn name_of(workload: &Workload) -> String {
    format!(
        "{}/{}/{}",
        workload.id.kind, workload.id.namespace, workload.id.name
    )
}

/// The containers that keep running, as they are first applied.
pub fn subjects(scenario: &Scenario) -> Vec<Subject> {
    let (workloads, mut all) = (&scenario.loaded.scenario.workloads, Vec::<Subject>::new());
    for workload in workloads {
        let has_namesake = workloads
            .iter()
            .any(|other| other.id.name == workload.id.name && other.id != workload.id);
        let name = if has_namesake {
            name_of(workload)
        } else {
            workload.id.name.clone()
        };
        let mut containers: Vec<_> = workload.pod.containers.iter().zip(&workload.apps).collect();
        containers.sort_by_key(|(container, _)| container.role != Role::Regular);
        for (container, app) in containers
            .into_iter()
            .filter(|(it, _)| it.role != Role::Init)
        {
            let target = format!("{}/{}", name_of(workload), container.name);
            if all.iter().all(|other| other.target != target) {
                let (label, line) = (format!("{name}/{}", container.name), container.origin.line);
                all.push(Subject {
                    target,
                    workload: name_of(workload),
                    label,
                    line,
                    container: json!(container),
                    app: json!(app),
                });
            }
        }
    }
    all
}

/// The text with these edits, which are in its order.
pub fn edited(text: &str, edits: &[Edit]) -> String {
    let mut text = text.to_owned();
    edits
        .iter()
        .rev()
        .for_each(|edit| text.replace_range(edit.range.clone(), &edit.text));
    text
}

/// Sets a field of a container or of its app or, with no target, a key of the scenario. Returns the
/// new text, and the value that the field had.
pub fn set(
    scenario: &Scenario,
    text: &str,
    target: Option<&str>,
    path: &[&str],
    value: Option<&Value>,
) -> Result<(String, Value), Error> {
    let refuse = |why: String| Error::invalid(format!("This control cannot edit the text: {why}."));
    let Some(target) = target else {
        return in_scenario(text, path, value).map_err(refuse);
    };
    let loaded = &scenario.loaded;
    let found = loaded
        .scenario
        .workloads
        .iter()
        .zip(&loaded.targets)
        .find_map(|(workload, shortest)| {
            let place =
                workload.container(target.strip_prefix(&name_of(workload))?.strip_prefix('/')?)?;
            Some((
                &workload.pod.containers[place],
                &shortest[place],
                &workload.id,
            ))
        });
    let (container, shortest, id) =
        found.ok_or_else(|| refuse("it no longer has that container".to_owned()))?;
    if !path
        .first()
        .is_some_and(|key| crate::input::is_app_key(key))
    {
        let edit = |mapping: Mapping<'_>| {
            Ok((
                edited(text, mapping.put(path, value, "")?.as_slice()),
                mapping.value_at(path),
            ))
        };
        return in_container(container, edit).map_err(refuse);
    }
    // The narrowest entry wins, so one that there is already must take the change.
    let own = [
        format!("{}/{}/{}", id.namespace, id.name, container.name),
        format!("{}/{}", id.name, container.name),
    ];
    let apps = loaded.written.root.get("apps");
    let mut keys = [target, &own[0], &own[1]].into_iter();
    let key = keys
        .find(|key| apps.is_some_and(|apps| apps.get(key).is_some()))
        .unwrap_or(shortest);
    in_scenario(text, &[&["apps", key], path].concat(), value).map_err(refuse)
}

/// Bare manifests get a scenario below them.
fn in_scenario(
    text: &str,
    path: &[&str],
    value: Option<&Value>,
) -> Result<(String, Value), String> {
    let documents = Files::documents("", text).map_err(|error| error.message)?;
    let Some(scenario) = documents.iter().find(|it| is_scenario(it)) else {
        let nested = path[1..]
            .iter()
            .rev()
            .fold(json!(value), |inner, key| json!({*key: inner}));
        let ending = if text.ends_with('\n') { "" } else { "\n" };
        return Ok((
            format!("{text}{ending}---\n{}: {}\n", path[0], flow(&nested)),
            Value::Null,
        ));
    };
    let edit = Mapping::new(scenario, flow).put(path, value, "")?;
    Ok((
        edited(text, edit.as_slice()),
        scenario.at(path).map(to_json).unwrap_or_default(),
    ))
}
