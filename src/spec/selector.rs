//! Label selectors. Everything that asks whether one fits a pod asks here.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use super::{Labels, Workload, words};

/// Labels that a controller adds to its template's.
const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";
const POD_INDEX: &str = "apps.kubernetes.io/pod-index";
const JOB_NAMES: [&str; 2] = ["job-name", "batch.kubernetes.io/job-name"];
const JOB_INDEX: &str = "batch.kubernetes.io/job-completion-index";

/// A Service's `selector`: labels that a pod must have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector(pub Labels);

/// What a selector sees of a workload's pods.
#[derive(Clone, Copy)]
pub struct PodLabels<'a> {
    pub template: &'a Labels,
    pub generated: Generated<'a>,
}

/// The controller that adds labels of its own, with its workload's name.
#[derive(Clone, Copy)]
pub enum Generated<'a> {
    None,
    StatefulSet(&'a str),
    Job(&'a str),
    IndexedJob(&'a str),
}

impl<'a> Generated<'a> {
    /// Each key, with the [`shared_value`] of its label.
    fn labels(self) -> Vec<(&'a str, &'a str)> {
        match self {
            Generated::None => Vec::new(),
            Generated::StatefulSet(name) => vec![(POD_NAME, name), (POD_INDEX, "")],
            Generated::Job(name) => JOB_NAMES.map(|key| (key, name)).into(),
            Generated::IndexedJob(name) => {
                [Generated::Job(name).labels(), vec![(JOB_INDEX, "")]].concat()
            }
        }
    }
}

impl Selector {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it selects any pod of the workload. An empty selector, as in a Service, selects none.
    pub fn selects(&self, pods: PodLabels<'_>) -> bool {
        let generated = pods.generated.labels();
        let has_label = |(key, value): (&String, &String)| {
            pods.template.get(key) == Some(value)
                || generated.contains(&(key, shared_value(key, value)))
        };
        !self.is_empty() && self.0.iter().all(has_label)
    }

    /// Whether it selects this pod of a workload. It may select one by its name, which has its index.
    pub fn admits(&self, pod: &str) -> bool {
        let part = |from_end| pod.rsplit('-').nth(from_end);
        let wanted = |key: &str| self.0.get(key).map(String::as_str);
        wanted(POD_NAME).is_none_or(|name| name == pod)
            && wanted(POD_INDEX).is_none_or(|index| part(0) == Some(index))
            && wanted(JOB_INDEX).is_none_or(|index| part(1) == Some(index))
    }

    /// Each of these is among the [`PodLabels::index_keys`] of every workload that it selects.
    pub fn index_keys(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(key, value)| (key.as_str(), shared_value(key, value)))
    }
}

impl<'a> PodLabels<'a> {
    /// One label of the pod that has this name.
    fn get(self, key: &str, pod: &'a str) -> Option<&'a str> {
        let part = |from_end| pod.rsplit('-').nth(from_end);
        match (self.generated, key) {
            (Generated::StatefulSet(_), POD_NAME) => Some(pod),
            (Generated::StatefulSet(_), POD_INDEX) => part(0),
            (Generated::IndexedJob(_), JOB_INDEX) => part(1),
            (Generated::Job(name) | Generated::IndexedJob(name), _) if JOB_NAMES.contains(&key) => {
                Some(name)
            }
            _ => self.template.get(key).map(String::as_str),
        }
    }

    /// The labels to look for selectors under, each once.
    pub fn index_keys(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let own = self.template.iter();
        let mut keys: Vec<_> = own
            .map(|(key, value)| (key.as_str(), shared_value(key, value)))
            .collect();
        for label in self.generated.labels() {
            if !keys.contains(&label) {
                keys.push(label);
            }
        }
        keys.into_iter()
    }
}

/// The part of a label's value that all pods of a workload have: of a pod's name the set's, and of
/// an index nothing.
fn shared_value<'a>(key: &str, value: &'a str) -> &'a str {
    match key {
        POD_NAME => value.rsplit_once('-').map_or(value, |(set, _ordinal)| set),
        POD_INDEX | JOB_INDEX => "",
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

words!(
    /// The last two are only for nodes.
    Operator { In = "In", NotIn = "NotIn", Exists = "Exists", DoesNotExist = "DoesNotExist", Gt = "Gt", Lt = "Lt" }
);

/// One of a selector's `matchExpressions`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MatchExpression {
    pub key: String,
    pub operator: Operator,
    pub values: Vec<String>,
}

impl MatchExpression {
    /// Whether it holds of a label with this value, or with none.
    pub fn holds(&self, value: Option<&str>) -> bool {
        let is_listed = || {
            self.values
                .iter()
                .any(|listed| Some(listed.as_str()) == value)
        };
        let order = || {
            Some(
                value?
                    .parse::<i64>()
                    .ok()?
                    .cmp(&self.values.first()?.parse().ok()?),
            )
        };
        match self.operator {
            Operator::In => is_listed(),
            Operator::NotIn => !is_listed(),
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Gt => order().is_some_and(Ordering::is_gt),
            Operator::Lt => order().is_some_and(Ordering::is_lt),
        }
    }
}

/// The selector of a workload. Unlike a Service's, an empty one matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LabelSelector {
    pub match_labels: Labels,
    pub match_expressions: Vec<MatchExpression>,
}

impl LabelSelector {
    pub fn matches(&self, labels: &Labels) -> bool {
        self.matches_by(|key| labels.get(key).map(String::as_str))
    }

    /// Whether it selects the workload's pod that has this name.
    pub fn matches_pod(&self, labels: PodLabels<'_>, pod: &str) -> bool {
        self.matches_by(|key| labels.get(key, pod))
    }

    fn matches_by<'a>(&self, label: impl Fn(&str) -> Option<&'a str>) -> bool {
        let holds = |expression: &MatchExpression| expression.holds(label(&expression.key));
        let mut wanted = self.match_labels.iter();
        wanted.all(|(key, value)| label(key) == Some(value))
            && self.match_expressions.iter().all(holds)
    }
}

/// A label under which a selector is filed. `None` is for those that ask for no one label.
type Filing<'a> = (&'a str, Option<(&'a str, &'a str)>);

/// Finds the label selectors that fit a pod without trying each one.
pub struct SelectorIndex<'a, T>(BTreeMap<Filing<'a>, Vec<(&'a LabelSelector, T)>>);

impl<T> Default for SelectorIndex<'_, T> {
    fn default() -> Self {
        SelectorIndex(BTreeMap::new())
    }
}

impl<'a, T: Copy> SelectorIndex<'a, T> {
    /// Files it under the one of its labels that the fewest share.
    pub fn add(&mut self, namespace: &'a str, selector: &'a LabelSelector, item: T) {
        let labels = selector
            .match_labels
            .iter()
            .map(|(key, value)| (key.as_str(), shared_value(key, value)));
        let mut labels: Vec<_> = labels.collect();
        for expression in &selector.match_expressions {
            if let (Operator::In, [value]) = (expression.operator, &expression.values[..]) {
                labels.push((&expression.key, shared_value(&expression.key, value)));
            }
        }
        let rarest = labels
            .into_iter()
            .min_by_key(|&label| self.0.get(&(namespace, Some(label))).map_or(0, Vec::len));
        self.0
            .entry((namespace, rarest))
            .or_default()
            .push((selector, item));
    }

    /// The items whose selectors fit the workload's pod that has this name.
    pub fn selecting(&self, workload: &'a Workload, pod: &str) -> Vec<T> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let labels = workload.pod_labels();
        let filings = labels.index_keys().map(Some).chain([None]);
        let filed = filings
            .filter_map(|label| self.0.get(&(workload.id.namespace.as_str(), label)))
            .flatten();
        filed
            .filter(|(selector, _)| selector.matches_pod(labels, pod))
            .map(|&(_, item)| item)
            .collect()
    }
}
