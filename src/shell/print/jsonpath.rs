//! kubectl's JSONPath templates (client-go util/jsonpath). What is missing prints nothing.

use std::cmp::Ordering;

use serde_json::Value;

use crate::shell::objects::json::items;
use crate::spec::pattern;

const DEEPEST: usize = 20;
/// Ranges within ranges, and descents, multiply.
const MOST_RESULTS: usize = 1 << 20;

enum Step {
    Field(String),
    Every,
    /// The value and all that is in it.
    Descend,
    Index(i64),
    Slice(Option<i64>, Option<i64>),
    Union(Vec<Step>),
    /// With no comparison it asks whether the path is there.
    Filter(Path, Option<(String, Value)>),
}

pub struct Path(Vec<Step>);

enum Part {
    Text(String),
    Path(Path),
    Range(Path, Vec<Part>),
}

pub struct Template(Vec<Part>);

/// Splits at the first of these signs that is outside quotes and inner brackets.
fn split_at_sign<'a>(text: &'a str, signs: &[char]) -> Option<(&'a str, &'a str)> {
    let (mut quote, mut depth, mut is_escaped) = (None, 0, false);
    for (place, letter) in text.char_indices() {
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            _ if quote.is_some() => quote = quote.filter(|&open| open != letter),
            _ if signs.contains(&letter) && (depth == 0 || letter == '}') => {
                return Some(text.split_at(place));
            }
            '"' | '\'' => quote = Some(letter),
            '[' => depth += 1,
            ']' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn literal(text: &str) -> Option<Value> {
    let single = text.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
    serde_json::from_str(&single.map_or(text.to_owned(), |it| format!("\"{it}\""))).ok()
}

fn bracket(inner: &str, depth: usize) -> Result<Step, String> {
    pattern!(COMPARISON, r"^([^!<>=]+?)\s*(==|!=|<=|>=|<|>)\s*(.+)$");
    let number = |text: &str| match text.trim() {
        "" => Ok(None),
        digits => digits
            .parse()
            .map(Some)
            .map_err(|_| format!("invalid array index {inner}")),
    };
    if let Some(filter) = inner.strip_prefix("?(") {
        let filter = filter
            .strip_suffix(')')
            .ok_or("unterminated filter")?
            .trim();
        let Some(parts) = COMPARISON.captures(filter) else {
            return Ok(Step::Filter(Path::within(filter, depth + 1)?, None));
        };
        let value =
            literal(&parts[3]).ok_or_else(|| format!("unrecognized identifier {}", &parts[3]))?;
        return Ok(Step::Filter(
            Path::within(&parts[1], depth + 1)?,
            Some((parts[2].to_owned(), value)),
        ));
    }
    Ok(match (literal(inner), inner.split_once(':')) {
        _ if inner == "*" => Step::Every,
        (Some(Value::String(key)), _) => Step::Field(key.replace("\\.", ".")),
        _ if inner.contains(',') => Step::Union(
            inner
                .split(',')
                .map(|it| bracket(it.trim(), depth))
                .collect::<Result<_, _>>()?,
        ),
        _ if inner.starts_with('\'') => Step::Field(inner.trim_matches('\'').replace('\\', "")),
        (_, Some((from, to))) => Step::Slice(number(from)?, number(to)?),
        _ => Step::Index(number(inner)?.unwrap_or_default()),
    })
}

impl Path {
    /// As `--sort-by` and `custom-columns` take it, with or without its braces and its first dot.
    pub fn relaxed(text: &str) -> Result<Path, String> {
        let text = text.trim_start_matches('{').trim_end_matches('}');
        Path::within(&format!(".{}", text.strip_prefix('.').unwrap_or(text)), 0)
    }

    fn within(text: &str, depth: usize) -> Result<Path, String> {
        if depth > DEEPEST {
            return Err("it is nested too deeply".to_owned());
        }
        let (mut rest, mut steps) = (text.trim().trim_start_matches(['$', '@']), Vec::new());
        while !rest.is_empty() {
            if let Some(after) = rest.strip_prefix('[') {
                let (inner, after) = split_at_sign(after, &[']']).ok_or("unterminated array")?;
                steps.push(bracket(inner.trim(), depth)?);
                rest = &after[1..];
            } else if rest.starts_with("..") {
                steps.push(Step::Descend);
                rest = &rest[1..];
            } else {
                let after = rest
                    .strip_prefix('.')
                    .ok_or_else(|| format!("unrecognized identifier {rest}"))?;
                let (name, after) = split_at_sign(after, &['.', '[']).unwrap_or((after, ""));
                steps.extend((!name.is_empty()).then(|| {
                    if name == "*" {
                        Step::Every
                    } else {
                        Step::Field(name.replace('\\', ""))
                    }
                }));
                rest = after;
            }
        }
        Ok(Path(steps))
    }

    pub fn find<'a>(&self, value: &'a Value) -> Result<Vec<&'a Value>, String> {
        self.0.iter().try_fold(vec![value], |values, step| {
            let mut found = Vec::new();
            for value in values {
                step.take(value, &mut found)?;
                if found.len() > MOST_RESULTS {
                    return Err("it finds too much".to_owned());
                }
            }
            Ok(found)
        })
    }
}

fn compare(one: &Value, other: &Value) -> Option<Ordering> {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) => one.as_f64().partial_cmp(&other.as_f64()),
        (Value::String(one), Value::String(other)) => Some(one.cmp(other)),
        _ => (one == other).then_some(Ordering::Equal),
    }
}

fn children(value: &Value) -> impl Iterator<Item = &Value> {
    items(value)
        .iter()
        .chain(value.as_object().into_iter().flat_map(|it| it.values()))
}

impl Step {
    fn take<'a>(&self, value: &'a Value, found: &mut Vec<&'a Value>) -> Result<(), String> {
        let (list, length) = (items(value), items(value).len() as i64);
        let place = |index: i64| if index < 0 { index + length } else { index };
        let out_of_bounds =
            |index| format!("array index out of bounds: index {index}, length {length}");
        match self {
            Step::Field(key) => found.extend(value.get(key)),
            Step::Every => found.extend(children(value)),
            Step::Descend => {
                found.push(value);
                children(value).try_for_each(|child| self.take(child, found))?;
            }
            Step::Index(index) => found.push(
                list.get(place(*index) as usize)
                    .ok_or_else(|| out_of_bounds(*index))?,
            ),
            Step::Slice(from, to) => {
                let (from, to) = (place(from.unwrap_or(0)), place(to.unwrap_or(length)));
                found.extend(
                    list.get(from as usize..to as usize)
                        .ok_or_else(|| out_of_bounds(to.saturating_sub(1)))?,
                );
            }
            Step::Union(steps) => steps.iter().try_for_each(|step| step.take(value, found))?,
            Step::Filter(path, comparison) => {
                let holds = |left: &&Value| {
                    let Some((operator, right)) = comparison else {
                        return true;
                    };
                    match compare(left, right) {
                        Some(Ordering::Equal) => operator != "!=" && operator.ends_with('='),
                        Some(Ordering::Less) => operator.starts_with(['<', '!']),
                        Some(Ordering::Greater) => operator.starts_with(['>', '!']),
                        None => operator == "!=",
                    }
                };
                found.extend(
                    list.iter()
                        .filter(|item| path.find(item).is_ok_and(|all| all.iter().any(holds))),
                );
            }
        }
        Ok(())
    }
}

/// Text as it is, and anything else as JSON.
pub fn shown(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

impl Template {
    pub fn parse(mut text: &str) -> Result<Template, String> {
        // Each range that is open, with the parts before it.
        let (mut open, mut parts) = (Vec::new(), Vec::new());
        while let Some((before, after)) = text.split_once('{') {
            parts.push(Part::Text(before.to_owned()));
            let (action, after) = split_at_sign(after, &['}']).ok_or("unclosed action")?;
            match (action.trim(), literal(action.trim())) {
                (_, Some(Value::String(text))) => parts.push(Part::Text(text)),
                ("end", _) => {
                    let (path, outer) = open.pop().ok_or("not in range, nothing to end")?;
                    let range = Part::Range(path, std::mem::replace(&mut parts, outer));
                    parts.push(range);
                }
                (action, _) => match action.strip_prefix("range ") {
                    Some(path) => {
                        open.push((Path::within(path, open.len())?, std::mem::take(&mut parts)))
                    }
                    None => parts.push(Part::Path(Path::within(action, 0)?)),
                },
            }
            text = &after[1..];
        }
        parts.push(Part::Text(text.to_owned()));
        while let Some((path, mut outer)) = open.pop() {
            outer.push(Part::Range(path, parts));
            parts = outer;
        }
        Ok(Template(parts))
    }

    pub fn render(&self, value: &Value) -> Result<String, String> {
        let (mut out, mut left) = (String::new(), MOST_RESULTS);
        render(&self.0, value, &mut out, &mut left).map(|()| out)
    }
}

fn render(parts: &[Part], value: &Value, out: &mut String, left: &mut usize) -> Result<(), String> {
    *left = left.checked_sub(1).ok_or("it finds too much")?;
    for part in parts {
        match part {
            Part::Text(text) => *out += text,
            Part::Path(path) => {
                *out += &path
                    .find(value)?
                    .into_iter()
                    .map(shown)
                    .collect::<Vec<_>>()
                    .join(" ")
            }
            Part::Range(path, inner) => path
                .find(value)?
                .into_iter()
                .try_for_each(|each| render(inner, each, out, left))?,
        }
    }
    Ok(())
}
