//! How `kubectl apply` changes an object: a strategic merge of the live, the last applied and the new manifest.

use serde_json::Value;

use crate::shell::objects::json::items;

/// What tells the items of a list apart. Any other list is replaced whole.
fn merge_key(list: &str, item: &Value) -> Option<&'static str> {
    match list {
        "containers" | "initContainers" | "env" | "volumes" | "imagePullSecrets" => Some("name"),
        "volumeMounts" => Some("mountPath"),
        "ports" if item["port"].is_null() => Some("containerPort"),
        "ports" => Some("port"),
        _ => None,
    }
}

/// Returns `new`, and with it each field of `live` that is in neither `new` nor `last`.
pub fn merged(live: &Value, last: &Value, new: &Value) -> Value {
    merged_field("", live, last, new)
}

fn merged_field(name: &str, live: &Value, last: &Value, new: &Value) -> Value {
    match (live, new) {
        // Its patch strategy is `retainKeys`, which drops the fields that the new manifest lacks.
        _ if name == "strategy" => new.clone(),
        (Value::Object(old), Value::Object(given)) => {
            let own = given.iter().map(|(key, value)| {
                (
                    key.clone(),
                    merged_field(key, &live[key], &last[key], value),
                )
            });
            let kept = old
                .iter()
                .filter(|(key, _)| !given.contains_key(*key) && last.get(key).is_none());
            own.chain(kept.map(|(key, value)| (key.clone(), value.clone())))
                .collect()
        }
        (Value::Array(old), Value::Array(given)) => {
            match old.first().and_then(|item| merge_key(name, item)) {
                Some(key) => {
                    let namesake = |list: &Value, item: &Value| {
                        items(list)
                            .iter()
                            .find(|other| other[key] == item[key])
                            .cloned()
                            .unwrap_or_default()
                    };
                    let own = given
                        .iter()
                        .map(|item| merged(&namesake(live, item), &namesake(last, item), item));
                    let kept = old.iter().filter(|item| {
                        namesake(new, item).is_null() && namesake(last, item).is_null()
                    });
                    own.chain(kept.cloned()).collect()
                }
                None => new.clone(),
            }
        }
        _ => new.clone(),
    }
}
