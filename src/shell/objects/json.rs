//! Reads and changes manifests, whose fields that podsim does not model may have any type.

use serde_json::{Map, Value};

use crate::spec::Labels;

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn items_mut<'a>(holder: &'a mut Value, key: &str) -> &'a mut [Value] {
    let list = holder.get_mut(key).and_then(Value::as_array_mut);
    list.map_or(&mut [], Vec::as_mut_slice)
}

/// A scalar as it prints. Anything else is empty.
pub fn word(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => String::new(),
    }
}

pub fn word_or(value: &Value, absent: &str) -> String {
    or(word(value), absent)
}

pub fn or(text: String, absent: &str) -> String {
    if text.is_empty() {
        absent.to_owned()
    } else {
        text
    }
}

pub fn labels(mapping: &Value) -> Labels {
    let entries = mapping.as_object().into_iter().flatten();
    entries
        .map(|(key, value)| (key.clone(), word(value)))
        .collect()
}

/// Each as `key=value`, in order.
pub fn pairs(mapping: &Value) -> Vec<String> {
    labels(mapping)
        .iter()
        .map(|(key, value)| format!("{key}={value}"))
        .collect()
}

/// The mapping at a path, which is made if need be.
pub fn mapping<'a>(value: &'a mut Value, path: &[&str]) -> &'a mut Map<String, Value> {
    if !value.is_object() {
        *value = Map::new().into();
    }
    let Value::Object(fields) = value else {
        unreachable!("it has just been made one")
    };
    match path.split_first() {
        Some((key, rest)) => mapping(fields.entry(*key).or_insert(Value::Null), rest),
        None => fields,
    }
}

/// Sets each field of `fields` in the mapping at a path. One that is null is left out.
pub fn set(value: &mut Value, path: &[&str], fields: Value) {
    if let Value::Object(mut fields) = fields {
        fields.retain(|_, value| !value.is_null());
        mapping(value, path).extend(fields);
    }
}

/// The same, but for the fields that it has already.
pub fn fill(value: &mut Value, path: &[&str], mut fields: Value) {
    let own = mapping(value, path);
    mapping(&mut fields, &[]).retain(|key, _| own.get(key).is_none_or(Value::is_null));
    set(value, path, fields);
}

/// As Go's `omitempty`: without the fields that are null or 0.
pub fn without_zeros(mut fields: Value) -> Value {
    mapping(&mut fields, &[]).retain(|_, value| !value.is_null() && *value != 0);
    fields
}
