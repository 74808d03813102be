//! The results of `test`, as text and as JUnit XML.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::golden::Differs;
use super::{command, expect};
use crate::analysis::expect::Unmet;
use crate::input::Diagnostic;
use crate::spec::{plural, printable};
use crate::view::table::Tint;

/// The summary of a larger scenario would bury the expectation that failed.
const MOST_LINES_OF_OUTCOME: usize = 8;

pub enum GoldenVerdict {
    Absent,
    Same,
    Written,
    Differs(Box<Differs>),
}

pub struct Tested {
    pub expectations: usize,
    pub seeds: usize,
    /// For each seed on which an expectation failed.
    pub unmet: Vec<Vec<Unmet>>,
    /// What the run came to on the first of those seeds.
    pub outcome: Vec<String>,
    pub golden_path: String,
    pub golden: GoldenVerdict,
}

/// What came of testing one scenario.
pub struct Case {
    /// The scenario's file.
    pub path: String,
    /// The warnings and notes about it.
    pub warnings: Vec<Diagnostic>,
    /// The flags that were given, for the commands that replay it.
    pub(crate) flags: Vec<String>,
    /// An error is the message of a scenario that could not be run.
    pub(crate) outcome: Result<Tested, String>,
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

    /// Whether it met its `expect` and its golden, and has at least one of them.
    pub fn passed(&self) -> bool {
        self.problems().is_empty()
    }

    /// Why it could not be run, if it could not.
    pub fn error(&self) -> Option<&str> {
        self.outcome.as_ref().err().map(String::as_str)
    }

    /// What is wrong, a line at a time. It is empty for a case that passed.
    pub fn problems(&self) -> Vec<String> {
        let tested = match &self.outcome {
            Ok(tested) => tested,
            Err(message) => return message.lines().map(str::to_owned).collect(),
        };
        let mut lines = match &tested.golden {
            GoldenVerdict::Differs(differs) => differs.outcome(),
            _ if tested.outcome.len() <= MOST_LINES_OF_OUTCOME => tested.outcome.clone(),
            _ => Vec::new(),
        };
        lines.extend(self.unmet(tested));
        let golden = &tested.golden_path;
        match &tested.golden {
            GoldenVerdict::Absent if tested.expectations == 0 => {
                lines.push(format!(
                    "it checks nothing: add `expect`, or write {golden} with --update"
                ));
            }
            GoldenVerdict::Differs(differs) => {
                lines.extend(differs.first_difference(golden));
                let both = self.replay("plot", &["--vs", golden, "--out", "both.html"]);
                lines.push(format!("compare: {both}"));
                lines.push(format!("replay: {}", self.replay("run", &["-o", "events"])));
                // A run that fails its expectations is never written as a golden.
                if tested.unmet.is_empty() {
                    lines.push(format!("accept: {}", self.replay("test", &["--update"])));
                }
            }
            _ => {}
        }
        lines
            .iter()
            .map(|line| printable(line).into_owned())
            .collect()
    }

    /// The expectations that fail on the first seed that has any, and the command that shows why.
    fn unmet(&self, tested: &Tested) -> Vec<String> {
        let Some(first) = tested.unmet.first() else {
            return Vec::new();
        };
        let mut lines: Vec<String> = first.iter().flat_map(expect::unmet).collect();
        if tested.seeds > 1 {
            let seeds = plural(tested.seeds as u64, "seed");
            lines.push(format!("it fails on {} of {seeds}", tested.unmet.len()));
        }
        let (seed, at) = (first[0].seed.to_string(), first[0].at.to_string());
        let has_seed = tested.seeds == 1 && self.flags.iter().any(|flag| flag == "--seed");
        let flags: &[&str] = if has_seed {
            &["--at", &at]
        } else {
            &["--seed", &seed, "--at", &at]
        };
        lines.push(format!("replay: {}", self.replay("explain", flags)));
        lines
    }

    /// What `podsim test` prints of it.
    pub fn to_text(&self, colour: bool) -> String {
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

impl Case {
    /// The last line of `podsim test`.
    pub fn totals(cases: &[Case]) -> String {
        let failed = cases
            .iter()
            .filter(|case| !case.problems().is_empty())
            .count();
        format!("{} passed, {failed} failed\n", cases.len() - failed)
    }

    /// The results as JUnit XML.
    pub fn junit(cases: &[Case]) -> String {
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
        report.to_string().expect("the text is printable")
    }
}
