//! YAML as kubectl writes it: keys in order, lists with no indentation, and long text folded.

use serde_json::Value;

use crate::spec::pattern;

/// Text is folded at the first space past this column.
const WIDTH: usize = 80;

pub fn yaml(value: &Value) -> String {
    let mut out = String::new();
    block(&super::sorted(value.clone()), 0, &mut out);
    out
}

fn has_entries(value: &Value) -> bool {
    value.as_object().is_some_and(|it| !it.is_empty())
        || value.as_array().is_some_and(|it| !it.is_empty())
}

/// Its first line goes on from what `out` ends with.
fn block(value: &Value, indent: usize, out: &mut String) {
    let margin = |place: usize| " ".repeat(if place > 0 { indent } else { 0 });
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            for (place, (key, inner)) in fields.iter().enumerate() {
                *out += &format!("{}{}:", margin(place), quoted(key));
                let depth = if inner.is_array() { indent } else { indent + 2 };
                *out += &if has_entries(inner) {
                    format!("\n{:depth$}", "")
                } else {
                    " ".to_owned()
                };
                block(inner, depth, out);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (place, item) in items.iter().enumerate() {
                *out += &format!("{}- ", margin(place));
                block(item, indent + 2, out);
            }
        }
        Value::String(text) if is_for_a_block(text) => {
            *out += if text.ends_with('\n') { "|\n" } else { "|-\n" };
            for line in text.lines() {
                *out += format!("{:indent$}{line}", "").trim_end();
                *out += "\n";
            }
        }
        Value::String(text) => fold(&quoted(text), indent, out),
        other => *out += &format!("{other}\n"),
    }
}

fn is_for_a_block(text: &str) -> bool {
    let is_plain = |letter: char| letter == '\n' || !letter.is_control();
    text.contains('\n')
        && text.chars().all(is_plain)
        && !text.starts_with([' ', '\n'])
        && !text.ends_with("\n\n")
        && !text.ends_with(' ')
        && !text.contains(" \n")
}

fn quoted(text: &str) -> String {
    pattern!(
        NO_STRING,
        r"^(?i:|~|null|true|false|y|n|yes|no|on|off|[-+]?\.?\d[\d_]*(\.\d*)?(e[-+]?\d+)?|0[xo][\da-f]+|[-+]?\.(inf|nan)|\d+(:[0-5]?\d)+|\d{4}-\d\d?-\d\d?([t ].*)?)$"
    );
    pattern!(
        NOT_PLAIN,
        r##"^([-?:]( |$)|---|[ #,\[\]{}&*!|>'"%@`])|: | #|[ :]$"##
    );
    if NO_STRING.is_match(text) || text.contains(char::is_control) {
        Value::from(text).to_string()
    } else if NOT_PLAIN.is_match(text) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        text.to_owned()
    }
}

fn fold(text: &str, indent: usize, out: &mut String) {
    let mut column = out.rsplit('\n').next().unwrap_or_default().chars().count();
    for (place, letter) in text.char_indices() {
        let is_lone_space = letter == ' '
            && !text[..place].ends_with([' ', '\\'])
            && !text[place + 1..].starts_with([' ', '#', '\'', '"']);
        if is_lone_space && column > WIDTH {
            *out += &format!("\n{:indent$}", "");
            column = indent;
        } else {
            out.push(letter);
            column += 1;
        }
    }
    out.push('\n');
}
