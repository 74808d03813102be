//! All of a run's input as one scenario, with its flags applied and its files drawn in.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::document::yaml::Node;
use super::manifest::bundle::{Draft, Kind};
use super::masked::{Documents, Versions};
use super::options::Options;
use crate::spec::{ObjectId, Origin, Values, Version};

/// The documents that a scenario was made from, kept until someone asks for them.
pub struct Written {
    pub root: Node,
    /// The scenario's own, and then those of flags.
    pub actions: Vec<Node>,
    /// What is applied at 0 and by each action, as `--set` has left it.
    pub batches: Vec<Vec<Draft>>,
    /// That of each object in the first of those.
    pub places: BTreeMap<ObjectId, usize>,
    pub configs: Vec<Vec<ObjectId>>,
    pub scaled_objects: Vec<Node>,
    /// The settings that change an app, and so are in no manifest.
    pub app_settings: Vec<String>,
    /// The version that they were read for.
    pub version: Version,
}

impl std::fmt::Debug for Written {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Written").field(&self.root.origin).finish()
    }
}

impl Written {
    /// Where a field of an object that is applied at 0 is written.
    pub fn origin_of(&self, id: &ObjectId, path: &[&str]) -> Option<&Origin> {
        let place = *self.places.get(id)?;
        let (last, above) = path.split_last()?;
        let mut entries = self.batches[0][place].node.at(above)?.entries().iter();
        entries
            .rfind(|(key, _)| key.text() == Some(last))
            .map(|(key, _)| &key.origin)
    }

    /// Each object that is simulated, in the order of the scenario's lists, with whether it makes pods.
    pub fn objects(&self) -> impl Iterator<Item = (&ObjectId, Value, bool)> {
        let picked = self.batches.iter().flatten().filter(|draft| draft.picked);
        picked.map(|draft| (&draft.id, of_draft(draft), draft.kind.makes_pods()))
    }

    /// A scenario that needs no other file and no flag.
    pub fn scenario(&self, options: &Options, values: Values) -> Value {
        let whole = self.whole(options);
        if values == Values::Shown {
            return whole;
        }
        let mut masked = Documents::default().scenario(&whole);
        let mut versions = Versions::default();
        for (place, batch) in self.batches.iter().enumerate() {
            let mut counts = BTreeMap::<String, usize>::new();
            for draft in batch {
                let list = match place.checked_sub(1) {
                    Some(action) => format!("/actions/{action}/apply"),
                    None if draft.kind == Kind::StaticPod => "/staticPods".to_owned(),
                    None => "/manifests".to_owned(),
                };
                let count = counts.entry(list.clone()).or_default();
                if let Some(manifest) = masked.pointer_mut(&format!("{list}/{count}")) {
                    versions.mark(draft, self.version, manifest);
                }
                *count += 1;
            }
        }
        masked
    }

    fn whole(&self, options: &Options) -> Value {
        let mut scenario =
            Value::Object(to_json(&self.root).as_object().cloned().unwrap_or_default());
        let statics = self.batches[0]
            .iter()
            .filter(|draft| draft.kind == Kind::StaticPod);
        let statics: Vec<Value> = statics.map(|draft| manifest(&draft.node)).collect();
        let mut manifests = self.batch(0, |draft| draft.kind != Kind::StaticPod);
        manifests.extend(self.scaled_objects.iter().map(manifest));
        let mut actions: Vec<Value> = self.actions.iter().map(to_json).collect();
        for (place, action) in actions.iter_mut().enumerate() {
            if let Some(applied) = action.get_mut("apply") {
                *applied = self.batch(place + 1, |_| true).into();
            }
        }
        let only: Vec<&str> = options
            .only
            .iter()
            .flat_map(|names| names.split(','))
            .collect();
        if !only.is_empty() {
            scenario["only"] = json!(only);
        }
        for (key, list) in [
            ("manifests", json!(manifests)),
            ("staticPods", json!(statics)),
            ("set", json!(self.app_settings)),
            ("actions", json!(actions)),
        ] {
            scenario[key] = list;
        }
        let mut kubelet = scenario["kubelet"].as_object().cloned().unwrap_or_default();
        for (key, value) in [
            ("version", options.kubernetes.map(|it| it.to_string())),
            ("timing", options.timing.map(|it| it.to_string())),
            ("pin", options.pin.map(|it| it.to_string())),
        ] {
            kubelet.extend(value.map(|value| (key.to_owned(), json!(value))));
        }
        scenario["kubelet"] = Value::Object(kubelet);
        if let Some(seed) = options.seed {
            scenario["seed"] = json!(seed);
        }
        if let Some(duration) = options.duration {
            scenario["duration"] = json!(duration.to_string());
        }
        let is_empty = |value: &Value| *value == json!([]) || *value == json!({});
        scenario
            .as_object_mut()
            .expect("it began as one")
            .retain(|_, value| !is_empty(value));
        scenario
    }

    /// Of a Secret or a ConfigMap only the name counts, and only once an action applies it.
    fn batch(&self, place: usize, is_wanted: impl Fn(&Draft) -> bool) -> Vec<Value> {
        let drafts = self.batches[place].iter().filter(|draft| is_wanted(draft));
        let mut manifests: Vec<Value> = drafts.map(of_draft).collect();
        for id in self.configs[place].iter().filter(|_| place > 0) {
            let kind = if id.kind == "secret" {
                "Secret"
            } else {
                "ConfigMap"
            };
            manifests.push(json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": id.name, "namespace": id.namespace}}));
        }
        manifests
    }
}

/// An item of a typed list has no kind of its own.
fn of_draft(draft: &Draft) -> Value {
    let mut manifest = manifest(&draft.node);
    if manifest.get("kind").is_none() {
        manifest["kind"] = json!(draft.id.api_kind());
    }
    manifest
}

/// Without what a cluster has added to it.
fn manifest(node: &Node) -> Value {
    let mut manifest = to_json(node);
    if let Value::Object(fields) = &mut manifest {
        fields.shift_remove("status");
    }
    if let Some(Value::Object(metadata)) = manifest.get_mut("metadata") {
        metadata.shift_remove("managedFields");
    }
    manifest
}

pub fn to_json(node: &Node) -> Value {
    if node.is_map() {
        let field = |(key, value): &(Node, Node)| {
            let key = key.text().unwrap_or("null");
            // As a number, the version 1.30 would be 1.3.
            let as_written = value
                .text()
                .filter(|_| key == "version")
                .map(|text| json!(text));
            (key.to_owned(), as_written.unwrap_or_else(|| to_json(value)))
        };
        return Value::Object(node.entries().iter().map(field).collect::<Map<_, _>>());
    }
    match (node.text(), node.boolean(), node.number()) {
        _ if node.is_null() => Value::Null,
        (None, ..) => node.items().iter().map(to_json).collect(),
        (_, Some(flag), _) => json!(flag),
        // A seed may have more digits than a float.
        (Some(text), _, Some(number))
            if let Ok(whole) = text.parse::<u64>()
                && whole as f64 == number =>
        {
            json!(whole)
        }
        (_, _, Some(number)) if number.fract() == 0.0 => json!(number as i64),
        (_, _, Some(number)) => json!(number),
        (Some(text), ..) => json!(text),
    }
}
