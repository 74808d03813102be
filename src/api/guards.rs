//! The regression suite that `podsim init` writes.

use super::Scenario;
use crate::check::guards::{Guard, guards, starter};
use crate::input;

/// Scenarios that hold manifests to what they tolerate today.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RegressionSuite {
    /// Each has passed on several seeds, and with the lags at their ends.
    pub scenarios: Vec<RegressionTest>,
    /// What is left out because the manifests fail it already, a sentence each.
    pub gaps: Vec<String>,
}

/// One scenario of a [`RegressionSuite`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RegressionTest {
    /// A name for its file, without the ending.
    pub name: String,
    /// What it protects.
    pub description: String,
    /// The file's text.
    pub yaml: String,
}

impl Scenario {
    /// The suite that `podsim init` writes for these manifests, which it names by `paths`. They
    /// must have been opened with no scenario among them.
    pub fn regression_suite(&self, paths: &[String]) -> RegressionSuite {
        let load = |guard: &Guard| {
            let mut files = self.files.parsed.as_replacement();
            files
                .add_text(&guard.name, &starter::guard(guard, &self.loaded, &[]))
                .ok()?;
            Some(input::load(&files, &self.options).ok()?.scenario)
        };
        let found = guards(&self.loaded, &load);
        let scenarios = found.guards.iter().map(|guard| RegressionTest {
            name: guard.name.clone(),
            description: guard.description.clone(),
            yaml: starter::guard(guard, &self.loaded, paths),
        });
        RegressionSuite {
            scenarios: scenarios.collect(),
            gaps: found.gaps,
        }
    }
}
