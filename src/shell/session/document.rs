//! A session as the text of a scenario: what it began with, and the steps that the user has taken.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::input::{
    self, Diagnostics, Files, Loaded, Options, Severity, flag_value, is_app_key, to_json,
};
use crate::kernel::Time;
use crate::shell::Done;
use crate::shell::objects::json::items;
use crate::shell::objects::{BEFORE_THE_SESSION, Namespaces};
use crate::spec::{DEFAULT_NAMESPACE, ObjectId, Values};

/// A cluster that begins empty has enough for a drain.
const NODES: u32 = 2;
/// A Monday morning.
const START_TIME: &str = "2026-01-05T09:00:00Z";

/// What a command has done to an object. For one that podsim does not model, this is all there is.
#[derive(Clone, PartialEq)]
pub enum Mark {
    Made {
        whole: Value,
        /// As kubectl's annotation has it. Only what this has does a later `apply` take away.
        last_applied: Option<Value>,
    },
    Deleted,
}

pub struct Step {
    pub at: Time,
    /// But for its `at`.
    pub action: Option<Value>,
    /// An entry of the scenario's `set`.
    pub setting: Option<String>,
    pub marks: Vec<(ObjectId, Mark)>,
}

/// A `set`, both as an entry of the scenario's list and as one of `apps`.
pub struct Setting {
    pub text: String,
    pub target: String,
    pub keys: Value,
    /// The key of which it sets only a part, as `exit.after` does.
    pub part_of: Option<String>,
}

pub struct Document {
    base: Value,
    /// In the order of their times.
    pub steps: Vec<Step>,
    pub namespace: String,
    first_namespaces: BTreeSet<String>,
}

/// A bare container's name would be ambiguous once a second workload has it.
fn widened(target: &str) -> String {
    if target.contains(['/', '*']) {
        target.to_owned()
    } else {
        format!("*/{target}")
    }
}

/// The TARGET of a setting, and the rest.
fn split_target(text: &str) -> (String, &str) {
    let field = text.split('=').next().unwrap_or_default();
    let scope = field.rfind('/').unwrap_or_default();
    let steps: Vec<&str> = field[scope..].split('.').collect();
    match steps[..] {
        [first, second, ..]
            if is_app_key(second) && (!is_app_key(first) || steps.len() == 2 && first != "cpu") =>
        {
            let (target, rest) = text.split_at(scope + first.len());
            (widened(target), &rest[1..])
        }
        _ => ("*".to_owned(), text),
    }
}

fn load(scenario: &Value) -> Done<Loaded> {
    let options = Options {
        values: Values::Shown,
        allows_empty: true,
        allows_early_settings: true,
        ..Options::default()
    };
    let mut files = Files::default();
    let parsed = files.add_text("the session", &scenario.to_string());
    let loaded = parsed
        .map_err(|error| Diagnostics::from(vec![error]))
        .and_then(|()| input::load(&files, &options));
    loaded.map_err(|log| {
        let errors = log
            .to_vec()
            .into_iter()
            .filter(|it| it.severity == Severity::Error);
        let each = errors.map(|it| match it.help.filter(|help| !help.contains("--")) {
            Some(help) => format!("podsim: {}; {help}", it.message),
            None => format!("podsim: {}", it.message),
        });
        each.collect::<Vec<_>>().join("\n")
    })
}

impl Document {
    /// It fixes whatever a scenario would otherwise choose by all of its manifests, later ones too.
    pub fn of(input: &Loaded, options: &Options) -> Document {
        let scenario = &input.scenario;
        let mut base = input.written.scenario(options, Values::Shown);
        let is_empty = scenario.workloads.is_empty();
        let first_namespaces: BTreeSet<String> = input
            .written
            .objects()
            .map(|(id, ..)| id.namespace.clone())
            .collect();
        let shared = first_namespaces
            .first()
            .filter(|_| first_namespaces.len() == 1);
        let namespace = base["namespace"].as_str().or(shared.map(String::as_str));
        let namespace = namespace.unwrap_or(DEFAULT_NAMESPACE).to_owned();
        let start_time = if is_empty {
            START_TIME.to_owned()
        } else {
            scenario.start_time.at(Time::ZERO).to_string()
        };

        let apps = base["apps"].as_object().into_iter().flatten();
        let apps: Map<String, Value> = apps
            .map(|(target, app)| (widened(target), app.clone()))
            .collect();
        let settings = items(&base["set"])
            .iter()
            .filter_map(Value::as_str)
            .map(split_target);
        let settings: Vec<String> = settings
            .map(|(target, rest)| format!("{target}.{rest}"))
            .collect();
        base["apps"] = apps.into();
        base["set"] = settings.into();
        base["namespace"] = json!(namespace);
        base["description"] = json!("");
        base["expect"] = json!([]);
        base["kubelet"]["version"] = json!(scenario.settings.version.to_string());
        for (key, value) in [
            (
                "nodes",
                json!(if is_empty { NODES } else { scenario.nodes }),
            ),
            ("startTime", json!(start_time)),
        ] {
            if base[key].is_null() {
                base[key] = value;
            }
        }
        base.as_object_mut()
            .into_iter()
            .for_each(|keys| _ = keys.shift_remove("description"));
        Document {
            base,
            steps: Vec::new(),
            namespace,
            first_namespaces,
        }
    }

    fn scenario(&self) -> Value {
        let mut scenario = self.base.clone();
        let time = |action: &Value| match &action["at"] {
            Value::String(text) => text.parse::<Time>().ok(),
            number => number.as_f64().map(Time::near),
        };
        let mut actions = items(&scenario["actions"]).to_vec();
        let mut settings = items(&scenario["set"]).to_vec();
        for step in &self.steps {
            settings.extend(step.setting.as_deref().map(Value::from));
            if let Some(Value::Object(keys)) = &step.action {
                let at = ("at".to_owned(), json!(step.at.to_string()));
                actions.push([at].into_iter().chain(keys.clone()).collect());
            }
        }
        actions.sort_by_cached_key(time);
        scenario["actions"] = actions.into();
        scenario["set"] = settings.into();
        scenario
    }

    pub fn load(&self, moment: Time) -> Done<Loaded> {
        let mut scenario = self.scenario();
        scenario["duration"] = json!(moment.to_string());
        load(&scenario)
    }

    pub fn steps_by(&self, moment: Time) -> usize {
        self.steps.partition_point(|step| step.at <= moment)
    }

    /// The moment of the last command that was typed while the clock stood at this time.
    pub fn end_of_burst(&self, time: Time) -> Time {
        let later = self.steps[self.steps_by(time)..].iter();
        later.fold(time, |end, step| {
            if step.at <= end + Time::MILLISECOND {
                step.at
            } else {
                end
            }
        })
    }

    pub fn mark_of(&self, id: &ObjectId, moment: Time) -> Option<&Mark> {
        let marks = self.steps[..self.steps_by(moment)]
            .iter()
            .flat_map(|step| &step.marks);
        let is_of_its_namespace =
            |marked: &ObjectId| marked.kind == "namespace" && marked.name == id.namespace;
        marks
            .rev()
            .find(|(marked, mark)| {
                marked == id || *mark == Mark::Deleted && is_of_its_namespace(marked)
            })
            .map(|(_, mark)| mark)
    }

    pub fn namespaces(&self) -> Namespaces {
        let usual = [
            DEFAULT_NAMESPACE,
            "kube-node-lease",
            "kube-public",
            "kube-system",
            &self.namespace,
        ];
        let first = usual
            .map(str::to_owned)
            .into_iter()
            .chain(self.first_namespaces.clone());
        let mut all: Namespaces = first
            .map(|name| (name, vec![(BEFORE_THE_SESSION, true)]))
            .collect();
        for step in &self.steps {
            for (id, mark) in step.marks.iter().filter(|(id, _)| id.kind == "namespace") {
                let (changes, exists) = (
                    all.entry(id.name.clone()).or_default(),
                    *mark != Mark::Deleted,
                );
                if changes.last().is_none_or(|last| last.1 != exists) {
                    changes.push((step.at, exists));
                }
            }
        }
        all
    }

    /// It is tried on a pod of its own, since its container may be yet to come.
    pub fn read_setting(&self, text: &str) -> Done<Setting> {
        let (target, rest) = split_target(text);
        let (field, yaml) = rest
            .split_once('=')
            .ok_or("podsim: set takes [CONTAINER.]FIELD=YAML, as in: set startup=40s")?;
        let key = field.split('.').next().unwrap_or_default();
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": {"containers": [{"name": "a", "image": "a"}]}});
        let loaded = load(
            &json!({"manifests": [pod], "dependencies": self.base["dependencies"], "set": [format!("*.{rest}")]}),
        );
        if !is_app_key(key) {
            let keys = "listen, startup, latency, exit, onTerm, faults, cpu or memory";
            return Err(format!(
                "podsim: `{key}` does not say how an app behaves, as {keys} do. To change a manifest, edit it and apply it."
            ));
        }
        // Only the session has the Services that it may name.
        if key != "dependsOn" {
            loaded?;
        }
        let value = flag_value("set", yaml, &Diagnostics::default())
            .map_err(|error| format!("podsim: {}", error.message))?;
        Ok(Setting {
            text: format!("{target}.{rest}"),
            target,
            keys: json!({key: to_json(&value)}),
            part_of: (key != field).then(|| key.to_owned()),
        })
    }

    /// Whether the setting's target names any container of the session.
    pub fn has_containers(&self, setting: &Setting) -> bool {
        let mut scenario = self.scenario();
        scenario["set"] = json!([format!("{}.latency=0", setting.target)]);
        load(&scenario).is_ok_and(|loaded| !loaded.written.app_settings.is_empty())
    }
}
