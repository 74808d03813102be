//! Takes off what terminals, chat and tickets add to kubectl's output, and tells its kinds apart.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::message::pattern;

/// The output of one command, or a stretch of prose.
pub enum Piece {
    Json(String),
    Yaml(String),
    Text(Vec<String>),
}

/// Without colour codes, emphasis, quotation marks of mail and the borders of k9s. Its indentation is kept.
fn clean(line: &str) -> String {
    pattern!(ESCAPE, r"\x1b\[[0-9;?]*[A-Za-z]");
    let line = if line.contains('\x1b') {
        ESCAPE.replace_all(line, "")
    } else {
        Cow::Borrowed(line)
    };
    let mut line = line
        .replace("**", "")
        .replace(['│', '┃', '║', '\u{a0}', '\u{200b}'], " ")
        .replace('\t', "    ");
    if line.starts_with('>') {
        line = line.trim_start_matches('>').to_owned();
    }
    line.truncate(line.trim_end().len());
    line
}

/// A fence, or a prompt with a call of kubectl.
fn is_boundary(line: &str) -> bool {
    pattern!(
        COMMAND,
        r"^(?:\S.{0,80}?[$#>%❯➜]|[$#>%❯➜])?\s*(?:sudo |microk8s )?(?:kubectl|k|oc) .*\b(?:get|describe|events|version)\b"
    );
    let line = line.trim_start();
    line.starts_with("```")
        || (line.contains("kubectl ") || line.contains("k ") || line.contains("oc "))
            && COMMAND.is_match(line)
}

fn begins_yaml(line: &str) -> bool {
    const KEYS: [&str; 8] = [
        "apiVersion:",
        "kind:",
        "items:",
        "metadata:",
        "spec:",
        "status:",
        "containerStatuses:",
        "initContainerStatuses:",
    ];
    let line = line.trim_start().trim_start_matches("- ");
    KEYS.iter().any(|key| line.starts_with(key))
}

/// An annotation or an argument in `describe` may hold JSON or YAML, and is indented further than
/// the text's first line.
fn split(mut lines: Vec<String>, pieces: &mut Vec<Piece>) {
    let indent = |line: &String| line.len() - line.trim_start().len();
    let margin = lines.iter().find(|line| !line.is_empty()).map_or(0, indent);
    let is_json = |line: &String| line.trim() == "{" || line.trim_start().starts_with("{\"");
    let begins = |line: &String| indent(line) <= margin && (is_json(line) || begins_yaml(line));
    let Some(first) = lines.iter().position(begins) else {
        return pieces.push(Piece::Text(lines));
    };
    let mut objects = lines.split_off(first);
    // kubectl's text begins its lines with a capital, and its JSON and YAML never do.
    let is_text = |line: &String| {
        indent(line) <= margin
            && line
                .trim_start()
                .starts_with(|first: char| first.is_ascii_uppercase())
    };
    let rest = objects
        .iter()
        .position(is_text)
        .map(|end| objects.split_off(end));
    pieces.push(Piece::Text(lines));
    let text = objects.join("\n");
    pieces.push(if is_json(&objects[0]) {
        Piece::Json(text)
    } else {
        Piece::Yaml(text)
    });
    pieces.extend(rest.map(Piece::Text));
}

pub fn pieces(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut lines = Vec::new();
    for line in text.lines().flat_map(|line| line.split('\r')).map(clean) {
        if is_boundary(&line) {
            split(std::mem::take(&mut lines), &mut pieces);
            // The command may name the pod that follows.
            pieces.push(Piece::Text(vec![line]));
        } else {
            lines.push(line);
        }
    }
    split(lines, &mut pieces);
    pieces
}

/// JSON that was cut off, up to its last whole member and with its brackets closed.
pub fn close_json(text: &str) -> Option<String> {
    let mut open = Vec::new();
    let mut whole = None;
    let mut is_in_string = false;
    let mut is_escaped = false;
    for (place, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' if is_in_string => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'{' => open.push('}'),
            b'[' => open.push(']'),
            b'}' | b']' => {
                open.pop();
                whole = Some((place + 1, open.len()));
            }
            b',' => whole = Some((place, open.len())),
            _ => {}
        }
    }
    let (end, depth) = whole?;
    Some(
        text[..end]
            .chars()
            .chain(open[..depth].iter().rev().copied())
            .collect(),
    )
}
