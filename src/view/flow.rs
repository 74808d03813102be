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
                        .map(|(key, value)| format!("{}: {}", flow(key), flow(value)))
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

/// A mapping as YAML, in which whatever is short enough stays on one line.
pub fn block(mapping: &Value) -> String {
    const LONGEST_LINE: usize = 72;
    let indented = |text: String, first: &str| {
        let leads = std::iter::once(first).chain(std::iter::repeat("  "));
        leads
            .zip(text.lines())
            .map(|(lead, line)| format!("{lead}{line}\n"))
            .collect::<String>()
    };
    let is_long = |value: &Value| flow(value).len() > LONGEST_LINE;
    let mut text = String::new();
    for (key, value) in mapping.as_object().into_iter().flatten() {
        let key = flow(key);
        text += &match value {
            Value::Object(_) if is_long(value) => {
                format!("{key}:\n{}", indented(block(value), "  "))
            }
            Value::Array(items) if is_long(value) => {
                let each = items.iter().map(|item| {
                    indented(
                        if item.is_object() && is_long(item) {
                            block(item)
                        } else {
                            flow(item)
                        },
                        "- ",
                    )
                });
                format!("{key}:\n{}", indented(each.collect(), "  "))
            }
            _ => format!("{key}: {}\n", flow(value)),
        };
    }
    text
}
