//! The JSON of `wait`, `test` and errors.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Case, Diagnostic, Error, ErrorKind, Severity, Time, Waited};

/// How a wait ended.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WaitResult {
    result: Ending,
    /// When the condition was first met.
    met_at: Option<Time>,
    /// The end of a trace that cut the wait short.
    ended_at: Option<Time>,
    objects: Vec<WaitedOn>,
    /// Why an operator's condition is False: each that it waits for in turn, and last the cause.
    because: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Ending {
    Met,
    TimedOut,
    NotFound,
}

#[derive(Serialize, JsonSchema)]
struct WaitedOn {
    /// As `kind/name`.
    object: String,
    /// What it showed last.
    shows: String,
}

impl WaitResult {
    pub fn of(waited: &Waited) -> WaitResult {
        let objects = waited.objects.iter().map(|(object, shown)| WaitedOn {
            object: object.clone(),
            shows: shown.to_string(),
        });
        WaitResult {
            result: match waited.met {
                _ if waited.is_not_found => Ending::NotFound,
                Some(_) => Ending::Met,
                None => Ending::TimedOut,
            },
            met_at: waited.met,
            ended_at: waited.ended_at,
            objects: objects.collect(),
            because: waited.blame.clone(),
        }
    }
}

/// What came of testing scenarios.
#[derive(Serialize, JsonSchema)]
pub struct TestResults {
    /// Whether every case did.
    passed: bool,
    cases: Vec<TestCase>,
}

#[derive(Serialize, JsonSchema)]
struct TestCase {
    path: String,
    result: Verdict,
    /// What is wrong, a line at a time.
    problems: Vec<String>,
    warnings: Vec<Remark>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Verdict {
    Passed,
    Failed,
    Error,
}

impl TestResults {
    pub fn of(cases: &[Case]) -> TestResults {
        let each = cases.iter().map(|case| TestCase {
            path: case.path.clone(),
            result: match case.error() {
                Some(_) => Verdict::Error,
                None if case.passed() => Verdict::Passed,
                None => Verdict::Failed,
            },
            problems: case.problems(),
            warnings: case.warnings.iter().map(Remark::of).collect(),
        });
        TestResults {
            passed: cases.iter().all(Case::passed),
            cases: each.collect(),
        }
    }
}

/// One mistake in the input, or one warning or note about it.
#[derive(Serialize, JsonSchema)]
struct Remark {
    #[schemars(extend("enum" = ["error", "warning", "note"]))]
    severity: &'static str,
    message: String,
    /// What to do about it.
    help: Option<String>,
    file: Option<String>,
    line: Option<u32>,
}

impl Remark {
    fn of(diagnostic: &Diagnostic) -> Remark {
        Remark {
            severity: match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "note",
            },
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            file: diagnostic.file().map(str::to_owned),
            line: diagnostic.line(),
        }
    }
}

/// What a command prints in place of its answer when its exit code is 2.
#[derive(Serialize, JsonSchema)]
pub struct Failure {
    #[schemars(extend("enum" = ["unreadable", "invalid", "notFound", "limit", "unmet", "unwritable"]))]
    kind: &'static str,
    /// Each mistake. There is at least one.
    errors: Vec<Remark>,
}

impl Failure {
    pub fn of(error: &Error) -> Failure {
        let all = error.diagnostics().iter();
        let mistakes = all.filter(|each| each.severity == Severity::Error);
        let mut errors: Vec<Remark> = mistakes.map(Remark::of).collect();
        if errors.is_empty() {
            errors.push(Remark::of(&Diagnostic::error(error.to_string())));
        }
        Failure {
            kind: match error.kind() {
                ErrorKind::Unreadable => "unreadable",
                ErrorKind::Invalid => "invalid",
                ErrorKind::NotFound => "notFound",
                ErrorKind::Limit => "limit",
                ErrorKind::Unmet => "unmet",
                ErrorKind::Unwritable => "unwritable",
            },
            errors,
        }
    }
}
