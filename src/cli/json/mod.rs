//! What `-o json` prints of `run`, `get`, `explain`, `wait` and `test`, and of an error. The schemas
//! are derived from these types, so their comments are for users.

mod verdicts;

use std::borrow::Cow;
use std::io::Write;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;

pub use self::verdicts::{Failure, TestResults, WaitResult};
use super::output::{ExitStatus, Outcome, unless_closed};
use crate::Time;
use crate::api::answers::{Explanation, Objects, RunSummary};

/// For a command that has no other formats.
#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
}

/// What there is a schema of.
#[derive(clap::ValueEnum, Clone, Copy)]
pub enum Document {
    Scenario,
    Run,
    Get,
    Explain,
    Wait,
    Test,
    Error,
}

impl Document {
    pub fn schema(self) -> String {
        let generator = SchemaSettings::draft2020_12()
            .for_serialize()
            .into_generator();
        let schema = match self {
            Document::Scenario => return crate::schema(),
            Document::Run => generator.into_root_schema_for::<RunSummary>(),
            Document::Get => generator.into_root_schema_for::<Objects>(),
            Document::Explain => generator.into_root_schema_for::<Explanation>(),
            Document::Wait => generator.into_root_schema_for::<WaitResult>(),
            Document::Test => generator.into_root_schema_for::<TestResults>(),
            Document::Error => generator.into_root_schema_for::<Failure>(),
        };
        format!("{:#}\n", schema.as_value())
    }
}

impl JsonSchema for Time {
    fn schema_name() -> Cow<'static, str> {
        "Seconds".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        f64::json_schema(generator)
    }
}

pub fn print_json(document: &impl Serialize, out: &mut dyn Write) -> Outcome {
    let text = serde_json::to_string_pretty(document).expect("it has only text for keys");
    // A reader that has left changes no verdict.
    unless_closed(writeln!(out, "{text}"))?;
    Ok(ExitStatus::Fine)
}
