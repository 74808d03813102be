//! Compares a simulation with a golden trace: on the fields that the golden has, and never on wording.

use std::io::BufRead;

use serde_json::Value;

use crate::kernel::Time;
use crate::trace::{BadLine, Body, MODEL, Record, Sink};

/// Text that may be reworded, or that only restates a time.
const WORDING: [&str; 2] = ["message", "age"];

pub struct Divergence {
    pub at: Time,
    pub line: usize,
    /// `None` for the side that has ended.
    pub golden: Option<Value>,
    pub actual: Option<Value>,
    /// The first field that differs, with both values.
    pub field: Option<(String, Value, Value)>,
    /// The golden's, where it is not this podsim's.
    pub other_model: Option<u64>,
}

pub struct Golden<R> {
    lines: std::io::Lines<R>,
    line: usize,
    other_model: Option<u64>,
    outcome: Result<Option<Divergence>, BadLine>,
}

impl<R: BufRead> Golden<R> {
    pub fn new(golden: R) -> Self {
        Golden { lines: golden.lines(), line: 0, other_model: None, outcome: Ok(None) }
    }

    pub fn finish(mut self) -> Result<Option<Divergence>, BadLine> {
        self.compare(None);
        self.outcome
    }

    /// Passes over the header, and over sources that this podsim does not know.
    fn next_record(&mut self) -> Result<Option<Value>, BadLine> {
        for text in &mut self.lines {
            self.line += 1;
            let bad =
                |problem: String| BadLine { line: self.line, problem: format!("not a line of a trace: {problem}") };
            let text = text.map_err(|error| bad(error.to_string()))?;
            if text.trim().is_empty() {
                continue;
            }
            let value: Value = serde_json::from_str(&text).map_err(|error| bad(error.to_string()))?;
            match value.get("source") {
                None => self.other_model = value["model"].as_u64().filter(|&model| model != u64::from(MODEL)),
                Some(source)
                    if serde_json::from_value(serde_json::json!({"source": source}))
                        .is_ok_and(|body: Body| body == Body::Unknown) => {}
                Some(_) => return Ok(Some(value)),
            }
        }
        Ok(None)
    }

    fn compare(&mut self, actual: Option<Value>) {
        if self.has_enough() {
            return;
        }
        self.outcome = self.next_record().map(|golden| {
            let field = match (&golden, &actual) {
                (None, None) => return None,
                (Some(golden), Some(actual)) => Some(first_difference("", golden, actual)?),
                _ => None,
            };
            let times = [&golden, &actual]
                .into_iter()
                .flatten()
                .filter_map(|line| serde_json::from_value(line["t"].clone()).ok());
            Some(Divergence {
                at: times.min().unwrap_or_default(),
                line: self.line,
                golden,
                actual,
                field,
                other_model: self.other_model,
            })
        });
    }
}

impl<R: BufRead> Sink for Golden<R> {
    fn record(&mut self, record: Record) {
        self.compare(serde_json::to_value(record).ok());
    }

    fn has_enough(&self) -> bool {
        !matches!(self.outcome, Ok(None))
    }
}

fn first_difference(path: &str, golden: &Value, actual: &Value) -> Option<(String, Value, Value)> {
    let within = |key: &str| format!("{path}.{key}").trim_start_matches('.').to_owned();
    let is_same = match (golden, actual) {
        (Value::Object(fields), Value::Object(_)) => {
            // Under these the keys are names, and one may well be `message`.
            let is_wording = |key: &str| WORDING.contains(&key) && !["containers", "changed"].contains(&path);
            let mut compared = fields.iter().filter(|(key, _)| !is_wording(key));
            return compared.find_map(|(key, value)| first_difference(&within(key), value, &actual[key]));
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            return (0..ours.len())
                .find_map(|index| first_difference(&within(&index.to_string()), &ours[index], &theirs[index]));
        }
        (Value::Number(ours), Value::Number(theirs)) => ours.as_f64() == theirs.as_f64(),
        (Value::String(ours), Value::String(theirs)) if path == "restarts" => {
            ours.split(' ').next() == theirs.split(' ').next()
        }
        _ => golden == actual,
    };
    (!is_same).then(|| (path.to_owned(), golden.clone(), actual.clone()))
}
