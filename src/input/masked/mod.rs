//! Manifests, scenarios and flags with only what podsim models in them. They give the same run.

mod flags;
mod shapes;
mod versions;

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

pub use flags::{mask_action, mask_scenario_key, mask_setting};
use shapes::Shape;
pub use versions::Versions;

use crate::spec::{MASK, Masker, is_request, mask_command};

/// What a variable is called in place of its name.
const VARIABLE: &str = "MASKED";

/// Masks the parts of one scenario.
#[derive(Default)]
pub struct Documents {
    masker: Masker,
}

impl Documents {
    pub fn scenario(&mut self, scenario: &Value) -> Value {
        let keys = scenario.as_object().into_iter().flatten();
        let masked = keys.filter_map(|(key, value)| {
            Some((key.clone(), self.mask(shapes::of_scenario_key(key), value)?))
        });
        Value::Object(masked.collect())
    }

    pub fn manifest(&mut self, manifest: &Value) -> Value {
        let text = |key: &str| manifest[key].as_str().unwrap_or_default();
        let (metadata, spec) = shapes::of_object(text("apiVersion"), text("kind"));
        let shapes = [
            ("apiVersion", Shape::Whole),
            ("kind", Shape::Whole),
            ("metadata", metadata),
            ("spec", spec),
        ];
        let kept = shapes.into_iter().filter_map(|(key, shape)| {
            Some((key.to_owned(), self.mask(shape, manifest.get(key)?)?))
        });
        Value::Object(kept.collect())
    }

    /// `None` where nothing of it is kept.
    fn mask(&mut self, shape: Shape, value: &Value) -> Option<Value> {
        match (shape, value) {
            (_, Value::Null) | (Shape::Whole, _) => Some(value.clone()),
            (Shape::Present(_), Value::Array(items)) if items.is_empty() => Some(json!([])),
            (Shape::Present(stand_in), _) => serde_json::from_str(stand_in).ok(),
            (Shape::Only(word), _) => (value == word).then(|| value.clone()),
            (Shape::Command, Value::Array(words)) => {
                let words: Vec<&str> = words
                    .iter()
                    .map(|word| word.as_str().unwrap_or(MASK))
                    .collect();
                let mut masked = mask_command(&words);
                if is_request(&words)
                    && !is_request(&masked)
                    && let Some(last) = masked.last_mut()
                {
                    last.push_str("://");
                }
                Some(json!(masked))
            }
            (_, Value::Array(items)) => Some(
                items
                    .iter()
                    .filter_map(|item| self.mask(shape, item))
                    .collect(),
            ),
            (Shape::Url, Value::String(url)) => Some(json!(self.masker.url(url))),
            (Shape::Paths, Value::String(text)) if text.contains('?') || text.contains("://") => {
                Some(json!(self.masker.url(text)))
            }
            (Shape::Settings, Value::String(setting)) => {
                flags::setting(self, setting).map(Value::String)
            }
            (Shape::Manifests, Value::Object(_)) => Some(self.manifest(value)),
            (Shape::Annotations, Value::Object(all)) => {
                let read = all
                    .iter()
                    .filter(|(name, _)| name.starts_with("podsim/") || *name == "helm.sh/hook");
                let read: Map<_, _> = read
                    .map(|(name, text)| (name.clone(), text.clone()))
                    .collect();
                (!read.is_empty()).then_some(Value::Object(read))
            }
            (Shape::Variables, Value::Object(variable)) => {
                let source = self.mask(shapes::VALUE_FROM, variable.get("valueFrom")?)?;
                (source != json!({})).then(|| json!({"name": VARIABLE, "valueFrom": source}))
            }
            (Shape::Pod, Value::Object(_)) => self.pod(value),
            (Shape::Fields(..) | Shape::Container | Shape::Paths, Value::Object(fields)) => {
                let kept = fields.iter().filter_map(|(key, inner)| {
                    Some((key.clone(), self.mask(shape.of(key)?, inner)?))
                });
                Some(Value::Object(kept.collect()))
            }
            (Shape::Paths | Shape::Manifests, _) => Some(value.clone()),
            _ => None,
        }
    }

    /// Puts back the little that podsim reads of commands, variables and volumes.
    fn pod(&mut self, pod: &Value) -> Option<Value> {
        let mut masked = self.mask(shapes::POD, pod)?;
        // Of a volume that podsim does not read, only the name is left.
        retain(&mut masked, "volumes", |volume| {
            volume.as_object().is_some_and(|fields| fields.len() > 1)
        });
        let volumes: BTreeSet<String> = items(&masked["volumes"])
            .iter()
            .map(|volume| volume["name"].to_string())
            .collect();
        let lists = ["initContainers", "containers"];
        let probed: BTreeSet<u64> = lists
            .iter()
            .flat_map(|list| items(&pod[list]))
            .flat_map(probed_ports)
            .collect();
        for list in lists {
            let containers = masked
                .get_mut(list)
                .and_then(Value::as_array_mut)
                .into_iter()
                .flatten();
            for (container, written) in containers.zip(items(&pod[list])) {
                complete(container, written, &volumes, &probed);
            }
        }
        Some(masked)
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A list that is left empty goes too.
fn retain(holder: &mut Value, list: &str, is_kept: impl Fn(&Value) -> bool) {
    if let Some(Value::Array(all)) = holder.get_mut(list) {
        all.retain(is_kept);
    }
    if let Value::Object(fields) = holder
        && fields.get(list).is_some_and(|all| items(all).is_empty())
    {
        fields.shift_remove(list);
    }
}

fn probed_ports(container: &Value) -> Vec<u64> {
    let probes = ["startupProbe", "livenessProbe", "readinessProbe"].map(|key| &container[key]);
    let handlers = probes
        .into_iter()
        .flat_map(|probe| ["httpGet", "tcpSocket", "grpc"].map(|key| &probe[key]));
    handlers
        .filter_map(|handler| handler["port"].as_u64())
        .collect()
}

/// A port is taken to be meant if the container's words have its number, or if it has any setting
/// that could turn it on.
fn complete(
    container: &mut Value,
    written: &Value,
    volumes: &BTreeSet<String>,
    probed: &BTreeSet<u64>,
) {
    if !container.is_object() {
        return;
    }
    retain(container, "volumeMounts", |mount| {
        volumes.contains(&mount["name"].to_string())
    });
    let mounts = container
        .get_mut("volumeMounts")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten();
    for (place, mount) in mounts.enumerate() {
        mount["mountPath"] = json!(format!("/masked/{place}"));
    }
    if !items(&written["volumeMounts"]).is_empty() && container.get("volumeMounts").is_none() {
        container["args"] = json!([MASK]);
    }
    let words = ["command", "args", "env"]
        .map(|key| written[key].to_string())
        .concat();
    let numbers: BTreeSet<u64> = words
        .split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect();
    for port in probed.intersection(&numbers) {
        add_variable(container, &port.to_string());
    }
    retain(container, "env", |_| true);
}

fn add_variable(container: &mut Value, value: &str) {
    let mut variables = items(&container["env"]).to_vec();
    variables.push(json!({"name": VARIABLE, "value": value}));
    container["env"] = Value::Array(variables);
}
