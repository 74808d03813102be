//! What the command's flags change about a scenario.

use super::masked::{mask_action, mask_scenario_key, mask_setting};
use crate::kernel::Time;
use crate::spec::{Pins, Requirements, Timing, Values, Version};

/// Changes to a scenario as it is read. Each field is the flag of the same name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The workloads to keep. With none named, all are kept.
    pub only: Vec<String>,
    /// The namespace of objects that name none.
    pub namespace: Option<String>,
    /// The version to model.
    pub kubernetes: Option<Version>,
    /// App keys and fields of manifests, each as `[TARGET.]FIELD=YAML`.
    pub set: Vec<String>,
    /// How long to simulate.
    pub duration: Option<Time>,
    /// A moment that the run must reach, whatever its duration.
    pub reach: Time,
    /// Picks the lags and the draws.
    pub seed: Option<u64>,
    /// The lags of a real node, or none.
    pub timing: Option<Timing>,
    /// Lags to fix instead of drawing them.
    pub pin: Option<Pins>,
    /// Actions to add, each as YAML.
    pub actions: Vec<String>,
    /// Keys of the scenario itself, each as `KEY=YAML`.
    pub with: Vec<String>,
    /// The run stops with an error after this many events.
    pub max_events: Option<u64>,
    /// Takes from a scenario only what is deployed and where.
    pub manifests_only: bool,
    /// Whether what may be secret is masked in all that comes of the scenario.
    pub values: Values,
    /// The version to model where neither `kubernetes` nor the scenario names one.
    pub(crate) kubernetes_unless_named: Option<Version>,
    /// What `check` holds the containers of each TARGET to, whatever their annotations say.
    pub(crate) required: Vec<(String, Requirements)>,
    /// Input that makes no pods is no mistake.
    pub(crate) allows_empty: bool,
    /// A setting of containers that no manifest has yet is passed over.
    pub(crate) allows_early_settings: bool,
}

impl Options {
    /// As flags, for a command that replays a run.
    pub(crate) fn words(&self) -> Vec<String> {
        fn flag<T: ToString>(name: &str, values: impl IntoIterator<Item = T>) -> Vec<String> {
            let values = values.into_iter();
            values
                .flat_map(|value| [name.to_owned(), value.to_string()])
                .collect()
        }
        let shown = |all: &[String], mask: fn(&str) -> Option<String>| match self.values {
            Values::Masked => all.iter().filter_map(|text| mask(text)).collect(),
            Values::Shown => all.to_vec(),
        };
        let mut words = [
            flag("--only", &self.only),
            flag("--namespace", &self.namespace),
            flag("--kubernetes", self.kubernetes),
            flag("--set", shown(&self.set, mask_setting)),
            flag("--duration", self.duration),
            flag("--seed", self.seed),
            flag("--timing", self.timing),
            flag("--pin", self.pin),
            flag("--action", shown(&self.actions, mask_action)),
            flag("--with", shown(&self.with, mask_scenario_key)),
            flag("--max-events", self.max_events),
        ]
        .concat();
        if self.manifests_only {
            words.push("--manifests-only".to_owned());
        }
        words
    }
}
