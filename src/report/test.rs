//! The results of `test`, as text and as JUnit XML.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::Value;

use super::{command, expect};
use crate::analysis::expect::Unmet;
use crate::analysis::golden::Divergence;
use crate::spec::{plural, printable};
use crate::trace::MODEL;
use crate::view::flow::flow;
use crate::view::table::Tint;

pub enum GoldenVerdict {
    Absent,
    Same,
    Written,
    Differs(Box<Divergence>),
}

pub struct Tested {
    pub expectations: usize,
    pub seeds: usize,
    /// For each seed on which an expectation failed.
    pub unmet: Vec<Vec<Unmet>>,
    pub golden_path: String,
    pub golden: GoldenVerdict,
}

pub struct Case {
    pub path: String,
    /// The flags that were given, for the commands that replay it.
    pub flags: Vec<String>,
    /// An error is the message of a scenario that could not be run.
    pub outcome: Result<Tested, String>,
}

/// A line of a trace, by the fields that say what it is.
fn gist(line: &Option<Value>) -> String {
    let Some(line) = line else {
        return "nothing more".to_owned();
    };
    let keys = [
        "source",
        "pod",
        "object",
        "service",
        "container",
        "probe",
        "what",
        "result",
        "reason",
        "ready",
        "status",
        "restarts",
    ];
    let words = keys.iter().filter_map(|key| line.get(key)).map(|value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    });
    format!("{}s {}", line["t"], words.collect::<Vec<_>>().join(" "))
}

fn spoken(value: &Value) -> String {
    if value.is_null() {
        "absent".to_owned()
    } else {
        flow(value)
    }
}

impl Case {
    fn replay(&self, verb: &str, more: &[&str]) -> String {
        command(
            [verb, &self.path]
                .into_iter()
                .chain(self.flags.iter().map(String::as_str))
                .chain(more.iter().copied()),
        )
    }

    /// Empty for a case that passed.
    pub fn problems(&self) -> Vec<String> {
        let tested = match &self.outcome {
            Ok(tested) => tested,
            Err(message) => return message.lines().map(str::to_owned).collect(),
        };
        let mut lines = Vec::new();
        if let Some(first) = tested.unmet.first() {
            lines.extend(first.iter().map(expect::unmet));
            lines.extend((tested.seeds > 1).then(|| {
                format!(
                    "it fails on {} of {}",
                    tested.unmet.len(),
                    plural(tested.seeds as u64, "seed")
                )
            }));
            let seed = first[0].seed.to_string();
            let seed: &[&str] =
                if self.flags.iter().any(|flag| flag == "--seed") && tested.seeds == 1 {
                    &[]
                } else {
                    &["--seed", &seed]
                };
            lines.push(format!(
                "replay: {}",
                self.replay(
                    "explain",
                    &[seed, &["--at", &first[0].at.to_string()]].concat()
                )
            ));
        }
        match &tested.golden {
            GoldenVerdict::Absent if tested.expectations == 0 => {
                lines.push(format!(
                    "it checks nothing: add `expect`, or write {} with --update",
                    tested.golden_path
                ));
            }
            GoldenVerdict::Differs(divergence) => {
                lines.extend(self.divergence(divergence, &tested.golden_path))
            }
            _ => {}
        }
        lines
            .iter()
            .map(|line| printable(line).into_owned())
            .collect()
    }

    fn divergence(&self, it: &Divergence, path: &str) -> Vec<String> {
        let mut lines = vec![
            format!("{path}:{}: the trace first differs at {}", it.line, it.at),
            format!("  golden: {}", gist(&it.golden)),
            format!("  now:    {}", gist(&it.actual)),
        ];
        lines.extend(it.field.iter().map(|field| {
            format!(
                "  {} was {} and is {}",
                field.path,
                spoken(&field.golden),
                spoken(&field.actual)
            )
        }));
        lines.extend(it.other_model.map(|model| {
            format!(
                "the golden is of model {model} and this podsim is of model {MODEL}, so a rule or a lag has changed"
            )
        }));
        lines.push(format!("replay: {}", self.replay("run", &["-o", "events"])));
        lines.push(format!("accept: {}", self.replay("test", &["--update"])));
        lines
    }

    pub fn text(&self, colour: bool) -> String {
        let problems = self.problems();
        let (word, tint, note) = match &self.outcome {
            Err(_) => ("ERROR", Tint::Bad, String::new()),
            Ok(_) if !problems.is_empty() => ("FAIL ", Tint::Bad, String::new()),
            Ok(tested) => {
                let seeds = if tested.seeds > 1 {
                    format!(" on {} seeds", tested.seeds)
                } else {
                    String::new()
                };
                let golden = match tested.golden {
                    GoldenVerdict::Same => ", golden",
                    GoldenVerdict::Written => ", golden written",
                    _ => "",
                };
                (
                    "ok   ",
                    Tint::Good,
                    format!(
                        " ({}{seeds}{golden})",
                        plural(tested.expectations as u64, "expectation")
                    ),
                )
            }
        };
        // The message of an error goes to standard error.
        let details: String = problems
            .iter()
            .filter(|_| self.outcome.is_ok())
            .map(|line| format!("      {line}\n"))
            .collect();
        format!(
            "{} {}{note}\n{details}",
            tint.paint(word, colour),
            printable(&self.path)
        )
    }
}

pub fn totals(cases: &[Case]) -> String {
    let failed = cases
        .iter()
        .filter(|case| !case.problems().is_empty())
        .count();
    format!("{} passed, {failed} failed\n", cases.len() - failed)
}

pub fn junit(cases: &[Case]) -> Result<String, quick_junit::SerializeError> {
    let mut suite = TestSuite::new("podsim");
    suite.add_test_cases(cases.iter().map(|case| {
        let (problems, kind) = (
            case.problems(),
            if case.outcome.is_ok() {
                NonSuccessKind::Failure
            } else {
                NonSuccessKind::Error
            },
        );
        let mut status = if problems.is_empty() {
            TestCaseStatus::success()
        } else {
            TestCaseStatus::non_success(kind)
        };
        problems.first().into_iter().for_each(|first| {
            _ = status
                .set_message(first)
                .set_description(problems.join("\n"))
        });
        let mut test = TestCase::new(printable(&case.path).into_owned(), status);
        test.set_classname("podsim");
        test
    }));
    let mut report = Report::new("podsim");
    report.add_test_suite(suite);
    report.to_string()
}
