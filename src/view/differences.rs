//! What differs between the inputs of two traces.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::chart::Side;
use super::flow::flow;

const MOST_NAMED: usize = 5;

fn add(
    fields: &mut BTreeMap<String, Value>,
    prefix: &str,
    value: &impl Serialize,
    except: &[&str],
) {
    if let Ok(Value::Object(map)) = serde_json::to_value(value) {
        fields.extend(
            map.into_iter()
                .filter(|(key, _)| !except.contains(&key.as_str()))
                .map(|(key, value)| (format!("{prefix}{key}"), value)),
        );
    }
}

/// Names are left out where there is no choice, so that a pod can be compared with one of another name.
fn fields(side: &Side<'_>, with_apps: bool) -> BTreeMap<String, Value> {
    let header = side.header;
    let mut fields = BTreeMap::from([("seed".to_owned(), header.seed.into())]);
    add(&mut fields, "", &header.settings, &[]);
    let actions = side.timeline.actions.iter().map(|(at, it)| {
        format!(
            "{} {} at {at}",
            it.action,
            if it.value.is_empty() {
                &it.object
            } else {
                &it.value
            }
        )
    });
    fields.extend(
        actions
            .reduce(|all, next| all + ", " + &next)
            .map(|all| ("actions".to_owned(), all.into())),
    );
    let mut seen = BTreeSet::new();
    for spec in header.specs.iter().filter(|spec| seen.insert(&spec.id)) {
        let workload = if header.specs.iter().any(|other| other.id != spec.id) {
            format!("{}/", spec.id.name)
        } else {
            String::new()
        };
        add(
            &mut fields,
            &workload,
            spec,
            &["name", "namespace", "labels", "pod", "apps"],
        );
        add(&mut fields, &workload, &spec.pod, &["containers"]);
        for (index, container) in spec.pod.containers.iter().enumerate() {
            let prefix = if spec.pod.containers.len() > 1 {
                format!("{workload}{}.", container.name)
            } else {
                workload.clone()
            };
            add(&mut fields, &prefix, container, &["name"]);
            spec.apps
                .get(index)
                .filter(|_| with_apps)
                .iter()
                .for_each(|app| add(&mut fields, &prefix, app, &[]));
        }
    }
    fields
}

fn compare(path: &str, sides: [Option<&Value>; 2], found: &mut Vec<String>) {
    match sides {
        [first, second] if first == second => {}
        [Some(Value::Object(first)), Some(Value::Object(second))] => {
            for key in first
                .keys()
                .chain(second.keys().filter(|key| !first.contains_key(*key)))
            {
                compare(
                    format!("{path}.{key}").trim_start_matches('.'),
                    [first.get(key), second.get(key)],
                    found,
                );
            }
        }
        [None, Some(_)] | [Some(_), None]
            if sides.iter().flatten().all(|value| flow(value).len() > 60) =>
        {
            found.push(format!(
                "only {} has {path}",
                if sides[0].is_some() { "A" } else { "B" }
            ));
        }
        _ => {
            let [first, second] = sides.map(|side| {
                side.map_or("unset".to_owned(), |value| {
                    value.as_str().map_or_else(|| flow(value), str::to_owned)
                })
            });
            found.push(if first.len() + second.len() > 120 {
                format!("{path} differs")
            } else {
                format!("{path} is {first} in A and {second} in B")
            });
        }
    }
}

pub fn differences(sides: [&Side<'_>; 2]) -> String {
    let [first, second] = sides.map(|side| side.header);
    if first.is_recording() || second.is_recording() {
        return format!("A is {}; B is {}.", first.provenance(), second.provenance());
    }
    // A trace that was read back has no apps.
    let with_apps = first
        .specs
        .iter()
        .chain(&second.specs)
        .all(|spec| !spec.apps.is_empty());
    let [first, second] =
        sides.map(|side| Value::Object(fields(side, with_apps).into_iter().collect()));
    let mut found = Vec::new();
    compare("", [Some(&first), Some(&second)], &mut found);
    match found.len() {
        0 => "A and B have the same kubelet settings, manifests, apps and actions.".to_owned(),
        1..=MOST_NAMED => format!("What differs: {}.", found.join("; ")),
        more => format!(
            "What differs: {}; and {} more.",
            found[..MOST_NAMED].join("; "),
            more - MOST_NAMED
        ),
    }
}
