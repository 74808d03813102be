//! A value as one line of YAML, as a user would type it after `--set`.

use serde::Serialize;
use serde_json::Value;

pub fn flow(value: &impl Serialize) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match serde_json::to_value(value).unwrap_or_default() {
        Value::Object(map) => {
            format!(
                "{{{}}}",
                join(
                    map.iter()
                        .map(|(key, value)| format!("{key}: {}", flow(value)))
                        .collect()
                )
            )
        }
        Value::Array(items) => format!("[{}]", join(items.iter().map(flow).collect())),
        Value::String(text) if is_plain(&text) => text,
        other => other.to_string(),
    }
}

/// Whether YAML 1.1 reads it back as the same string.
fn is_plain(text: &str) -> bool {
    let is_word = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/');
    let is_duration =
        text.starts_with(|first: char| first.is_ascii_digit()) && text.ends_with(['s', 'm', 'h']);
    (is_word || is_duration)
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "/._-".contains(letter))
        && !["y", "n", "yes", "no", "on", "off", "true", "false", "null"]
            .contains(&text.to_lowercase().as_str())
}
