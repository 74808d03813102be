//! Compares a simulation with a golden trace: on every field that the golden could have had,
//! and never on wording.

use std::collections::BTreeMap;
use std::io::{BufRead, Lines};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::outcome::Outcome;
use crate::kernel::Time;
use crate::spec::{Masker, ObjectId, ProbeKind, Workload};
use crate::trace::{
    ADDITIONS, Addition, BadLine, Body, END, Header, MODEL, Part, Record, Sink, Summary,
};

/// Text that may be reworded, or that only restates a time.
const WORDING: [&str; 2] = ["message", "age"];
/// The keys of these fields are names, and one may well be `message`.
const KEYED_BY_NAME: [&str; 3] = ["containers", "conditions", "changed"];

/// The first line at which a simulation and its golden differ.
#[derive(Clone, Debug)]
pub struct Divergence {
    pub at: Time,
    pub line: usize,
    /// `None` for the side that has ended.
    pub golden: Option<Value>,
    pub actual: Option<Value>,
    pub field: Option<Difference>,
    /// The golden's model, where it is not this podsim's.
    pub other_model: Option<u64>,
    /// The runs are the same, but a probe asks another path.
    pub moved_probe: Option<MovedProbe>,
    /// The golden stops before the last line that its header promises.
    pub is_cut_short: bool,
    /// What the whole golden comes to.
    pub golden_outcome: Outcome,
}

/// A simulated app answers on any path, so a path that is misspelt changes no other line.
#[derive(Clone, Debug)]
pub struct MovedProbe {
    pub container: String,
    pub probe: ProbeKind,
    pub golden: String,
    pub actual: String,
}

/// By workload, container and probe. A query is left out, since it may be masked.
fn probed_paths(specs: &[Arc<Workload>]) -> BTreeMap<(ObjectId, String, ProbeKind), String> {
    let mut paths = BTreeMap::new();
    for spec in specs {
        for container in &spec.pod.containers {
            for (kind, probe) in container.probes() {
                let path = probe
                    .handler
                    .path()
                    .and_then(|path| path.split(['?', '#']).next());
                let path = path.map(|path| Masker::default().url(path));
                paths.extend(
                    path.map(|path| ((spec.id.clone(), container.name.clone(), kind), path)),
                );
            }
        }
    }
    paths
}

/// A field with its two values. One that a line leaves out is null.
#[derive(Clone, Debug)]
pub struct Difference {
    pub path: String,
    pub golden: Value,
    pub actual: Value,
}

/// The header of a golden, where it begins with one. Nothing is consumed that is not in `read`.
pub fn read_header(golden: &mut impl BufRead, read: &mut String) -> Option<Header> {
    while read.trim().is_empty() && golden.read_line(read).ok()? > 0 {}
    let header: Header = serde_json::from_str(read).ok()?;
    (!header.is_recording()).then_some(header)
}

/// A sink that reads the golden in step with the simulation, and stops it at the first difference.
pub struct Golden<R> {
    lines: Lines<R>,
    line: usize,
    /// The model that wrote the golden.
    model: u64,
    additions: &'static [Addition],
    /// The golden's next line, where it has been read and not yet parsed.
    upcoming: Option<String>,
    /// The totals of the golden's records that have been read, and the last moment that it covers.
    summary: Summary<'static>,
    specs: Vec<Arc<Workload>>,
    end: Time,
    /// Its header has promised a last line, which has yet to come.
    awaits_end: bool,
    outcome: Result<Option<Divergence>, BadLine>,
}

impl<R: BufRead> Golden<R> {
    pub fn new(golden: R) -> Self {
        Golden {
            lines: golden.lines(),
            line: 0,
            model: MODEL.into(),
            additions: ADDITIONS,
            upcoming: None,
            summary: Summary::new(Vec::new()),
            specs: Vec::new(),
            end: Time::ZERO,
            awaits_end: false,
            outcome: Ok(None),
        }
    }

    /// `specs` are the simulation's.
    pub fn finish(mut self, specs: &[Arc<Workload>]) -> Result<Option<Divergence>, BadLine> {
        if !self.has_enough() {
            self.compare(None);
        }
        if !self.has_enough() {
            self.compare_paths(specs);
        }
        // The rest of the golden is read only for what it comes to.
        while matches!(self.next_record(), Ok(Some(_))) {}
        if let Ok(Some(divergence)) = &mut self.outcome {
            divergence.golden_outcome = Outcome::of(self.summary, self.end);
            divergence.is_cut_short = self.awaits_end;
        }
        self.outcome
    }

    fn compare_paths(&mut self, specs: &[Arc<Workload>]) {
        let mut now = probed_paths(specs);
        let moved = probed_paths(&self.specs)
            .into_iter()
            .find_map(|(key, golden)| {
                let actual = now.remove(&key).filter(|actual| {
                    actual.trim_start_matches('/') != golden.trim_start_matches('/')
                })?;
                Some(MovedProbe {
                    container: key.1,
                    probe: key.2,
                    golden,
                    actual,
                })
            });
        if moved.is_some() {
            self.diverge(None, None, None);
        }
        if let Ok(Some(divergence)) = &mut self.outcome {
            divergence.moved_probe = moved;
        }
    }

    /// Holds the simulation's next line, or its end, to the golden's.
    fn compare(&mut self, actual: Option<Value>) {
        let golden = match self.next_record() {
            Ok(golden) => golden,
            Err(error) => return self.reject(&error),
        };
        match (&golden, &actual) {
            (None, None) if !self.awaits_end => {}
            (Some(expected), Some(seen)) => {
                if let Some(field) = first_difference("", expected, seen) {
                    self.diverge(golden, actual, Some(field));
                }
            }
            _ => self.diverge(golden, actual, None),
        }
    }

    /// The next line that is neither blank nor the header.
    fn peek(&mut self) -> std::io::Result<Option<&str>> {
        while self.upcoming.is_none()
            && let Some(text) = self.lines.next()
        {
            self.line += 1;
            let text = text?;
            if !text.trim().is_empty() && !self.take_header(&text) {
                self.upcoming = Some(text);
            }
        }
        Ok(self.upcoming.as_deref())
    }

    fn take_header(&mut self, text: &str) -> bool {
        if text.starts_with(r#"{"t":"#) {
            return false;
        }
        let Ok(line) = serde_json::from_str::<Value>(text) else {
            return false;
        };
        if line.get("source").is_some() {
            return false;
        }
        self.model = line["model"].as_u64().unwrap_or(self.model);
        let header = Header::deserialize(&line).unwrap_or_default();
        self.end = header.duration.unwrap_or_default();
        self.awaits_end = header.has_end;
        self.specs.clone_from(&header.specs);
        self.summary = Summary::new(header.specs);
        true
    }

    fn reject(&mut self, error: &std::io::Error) {
        let problem = format!("not a line of a trace: {error}");
        self.outcome = Err(BadLine {
            line: self.line,
            problem,
        });
    }

    /// Passes over sources and fields that this podsim does not know.
    fn next_record(&mut self) -> std::io::Result<Option<Value>> {
        while let Some(text) = self.peek()? {
            let line: Value = serde_json::from_str(text)?;
            self.upcoming = None;
            if line["source"] == END {
                self.awaits_end = false;
            }
            let mut record = Record::deserialize(&line)?;
            // It may have been written with its values, and a difference is printed.
            record.mask();
            self.summary.note(&record);
            self.end = self.end.max(record.t);
            if record.body != Body::Unknown {
                // Written again, it leaves out exactly the defaults that a simulated line does.
                return Ok(Some(serde_json::to_value(record)?));
            }
        }
        Ok(None)
    }

    /// The line as the golden's model would have written it, if it would have.
    fn without_additions(&self, mut line: Value) -> Option<Value> {
        for addition in self.additions {
            if u64::from(addition.model) > self.model && line["source"] == addition.source {
                match addition.part {
                    Part::EveryLine => return None,
                    Part::Reason(reason) if line["reason"] == reason => return None,
                    Part::Reason(_) => {}
                    Part::Field(path) => remove(&mut line, path),
                }
            }
        }
        Some(line)
    }

    fn diverge(&mut self, golden: Option<Value>, actual: Option<Value>, field: Option<Difference>) {
        let lines = golden.iter().chain(&actual);
        let times = lines.filter_map(|line| Time::deserialize(&line["t"]).ok());
        self.outcome = Ok(Some(Divergence {
            at: times.min().unwrap_or_default(),
            line: self.line,
            golden,
            actual,
            field,
            other_model: (self.model != u64::from(MODEL)).then_some(self.model),
            moved_probe: None,
            is_cut_short: false,
            golden_outcome: Outcome::default(),
        }));
    }
}

impl<R: BufRead> Sink for Golden<R> {
    fn record(&mut self, record: Record) {
        if self.has_enough() {
            return;
        }
        // As a rule the two are the same text, and neither need be taken apart.
        let text = serde_json::to_string(&record).expect("a record is JSON");
        match self.peek() {
            Ok(Some(golden)) if golden == text => {
                self.upcoming = None;
                self.summary.note(&record);
                self.end = self.end.max(record.t);
            }
            Ok(_) => {
                let line = serde_json::to_value(record).expect("a record is JSON");
                if let Some(actual) = self.without_additions(line) {
                    self.compare(Some(actual));
                }
            }
            Err(error) => self.reject(&error),
        }
    }

    fn has_enough(&self) -> bool {
        !matches!(self.outcome, Ok(None))
    }
}

/// Removes the field at a path such as `containers.*.image`.
fn remove(value: &mut Value, path: &str) {
    if let (Value::Array(items), Some(rest)) = (&mut *value, path.strip_prefix("*.")) {
        for item in items {
            remove(item, rest);
        }
    }
    let Value::Object(fields) = value else { return };
    let Some((first, rest)) = path.split_once('.') else {
        fields.shift_remove(path);
        return;
    };
    for (key, inner) in fields {
        if first == "*" || first == key {
            remove(inner, rest);
        }
    }
}

fn first_difference(path: &str, golden: &Value, actual: &Value) -> Option<Difference> {
    let within = |key: &str| format!("{path}.{key}").trim_start_matches('.').to_owned();
    let is_same = match (golden, actual) {
        (Value::Object(golden_fields), Value::Object(actual_fields)) => {
            let added = actual_fields
                .keys()
                .filter(|key| !golden_fields.contains_key(*key));
            let is_wording = |key: &str| WORDING.contains(&key) && !KEYED_BY_NAME.contains(&path);
            let mut keys = golden_fields
                .keys()
                .chain(added)
                .filter(|key| !is_wording(key));
            return keys.find_map(|key| first_difference(&within(key), &golden[key], &actual[key]));
        }
        (Value::Array(golden), Value::Array(actual)) if golden.len() == actual.len() => {
            let mut items = golden.iter().zip(actual).enumerate();
            return items.find_map(|(index, (golden, actual))| {
                first_difference(&within(&index.to_string()), golden, actual)
            });
        }
        // The "(5s ago)" of RESTARTS only restates a time.
        (Value::String(golden), Value::String(actual)) if path == "restarts" => {
            golden.split(' ').next() == actual.split(' ').next()
        }
        // Either may have its query masked.
        (Value::String(golden), Value::String(actual)) if path.ends_with(".only") => {
            golden.split('?').next() == actual.split('?').next()
        }
        _ => golden == actual,
    };
    (!is_same).then(|| Difference {
        path: path.to_owned(),
        golden: golden.clone(),
        actual: actual.clone(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const LATER: &[Addition] = &[
        Addition {
            model: 2,
            source: "process",
            part: Part::Field("cause.grace"),
        },
        Addition {
            model: 2,
            source: "dependency",
            part: Part::EveryLine,
        },
    ];
    const EXIT: &str = r#"{"t":1,"source":"process","pod":"web","container":"app","run":0,"what":"exit","code":1,"cause":{"kind":"probeFailed","probe":"liveness","failures":1,"period":1,"first":1}}"#;
    const OUTAGE: &str = r#"{"t":0,"source":"dependency","dependency":"db","state":"down"}"#;

    /// The first field in which these lines differ from a golden of this model that has only `EXIT`.
    fn difference(model: u32, lines: &[&str]) -> Option<String> {
        let text = format!("{{\"model\":{model}}}\n{EXIT}");
        let mut golden = Golden {
            additions: LATER,
            ..Golden::new(text.as_bytes())
        };
        for line in lines {
            golden.record(serde_json::from_str(line).unwrap());
        }
        Some(golden.finish(&[]).unwrap()?.field.unwrap().path)
    }

    #[test]
    fn a_field_that_the_golden_left_out_counts() {
        assert_eq!(difference(1, &[EXIT]), None);
        let oom = EXIT.replace(r#""code":1"#, r#""code":1,"oom":true"#);
        assert_eq!(difference(1, &[&oom]).unwrap(), "oom");
    }

    #[test]
    fn what_is_newer_than_the_golden_does_not() {
        let with_grace = EXIT.replace(r#""first":1"#, r#""first":1,"grace":30"#);
        assert_eq!(difference(1, &[OUTAGE, &with_grace]), None);
        assert_eq!(difference(2, &[&with_grace]).unwrap(), "cause.grace");
        assert_eq!(difference(2, &[OUTAGE, EXIT]).unwrap(), "t");
    }
}
