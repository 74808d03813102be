//! Label selectors. Everything that asks whether one fits a pod asks here.

use std::fmt;

use super::Labels;

/// The label that a StatefulSet gives each of its pods.
const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";

/// Labels that a pod must have: a Service's `selector`, or a workload's `matchLabels`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector(pub Labels);

/// What a selector sees of a workload's pods.
#[derive(Clone, Copy)]
pub struct PodLabels<'a> {
    pub template: &'a Labels,
    /// Its name, where the workload is a StatefulSet.
    pub stateful_set: Option<&'a str>,
}

impl Selector {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it selects any pod of the workload. An empty selector, as in a Service, selects none.
    pub fn selects(&self, pods: PodLabels<'_>) -> bool {
        let has_label = |(key, value): (&String, &String)| match pods.stateful_set {
            Some(set) if key == POD_NAME => shared_value(key, value) == set,
            _ => pods.template.get(key) == Some(value),
        };
        !self.is_empty() && self.0.iter().all(has_label)
    }

    /// Of the pods of a workload that it selects, it may be for only one.
    pub fn admits(&self, pod: &str) -> bool {
        self.0.get(POD_NAME).is_none_or(|name| name == pod)
    }

    /// Each of these is among the [`PodLabels::index_keys`] of every workload that it selects.
    pub fn index_keys(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(key, value)| (key.as_str(), shared_value(key, value)))
    }
}

impl<'a> PodLabels<'a> {
    /// The labels to look for selectors under.
    pub fn index_keys(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let labels = self
            .template
            .iter()
            .filter(move |(key, _)| *key != POD_NAME || self.stateful_set.is_none());
        let labels = labels.map(|(key, value)| (key.as_str(), shared_value(key, value)));
        labels.chain(self.stateful_set.map(|set| (POD_NAME, set)))
    }
}

/// The part of a label's value that all pods of a workload have: of a pod's name, the set's.
fn shared_value<'a>(key: &str, value: &'a str) -> &'a str {
    match value.rsplit_once('-') {
        Some((set, _ordinal)) if key == POD_NAME => set,
        _ => value,
    }
}

/// As kubectl writes it: `app=web,tier=front`.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels: Vec<String> = self
            .0
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        f.write_str(&labels.join(","))
    }
}
