//! The regression suite that `podsim init` writes.

use super::Scenario;
use crate::check::guards::{guards, starter};
use crate::{input, spec};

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
    /// A first scenario for these manifests, as `podsim init` writes it. It names them by `paths`.
    pub fn starter(&self, paths: &[String]) -> String {
        starter::starter(&self.loaded, paths, &|text| self.with_scenario(text))
    }

    /// These manifests under the scenario that a text has.
    fn with_scenario(&self, text: &str) -> Option<spec::Scenario> {
        let mut files = self.files.parsed.as_replacement();
        files.add_text("<init>", text).ok()?;
        Some(input::load(&files, &self.options).ok()?.scenario)
    }
    /// The suite that `podsim init` writes for these manifests, which it names by `paths`. They
    /// must have been opened with no scenario among them.
    pub fn regression_suite(&self, paths: &[String]) -> RegressionSuite {
        let found = guards(&self.loaded, &|text| self.with_scenario(text));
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
