//! Services, and the workloads that they select.

use super::{Controller, Labels, ObjectId, Origin, Port, Workload};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Service {
    pub id: ObjectId,
    pub selector: Labels,
    pub target_ports: Vec<Port>,
    pub headless: bool,
    pub publish_not_ready_addresses: bool,
    pub origin: Origin,
}

impl Service {
    pub fn selects(&self, workload: &Workload) -> bool {
        let has_label = |(key, value): (&String, &String)| match workload.controller {
            Controller::StatefulSet { .. } if key == POD_NAME => filed_under(key, value) == workload.id.name,
            _ => workload.labels.get(key) == Some(value),
        };
        self.id.namespace == workload.id.namespace && !self.selector.is_empty() && self.selector.iter().all(has_label)
    }

    /// Of the pods of a workload that it selects, it may be for only one.
    pub fn admits(&self, pod: &str) -> bool {
        self.selector.get(POD_NAME).is_none_or(|name| name == pod)
    }
}

/// The label that a StatefulSet gives each of its pods.
const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";

fn filed_under<'a>(key: &str, value: &'a str) -> &'a str {
    value.rsplit_once('-').filter(|_| key == POD_NAME).map_or(value, |(set, _)| set)
}

/// Finds the Services of a workload without trying each one.
#[derive(Default)]
pub struct Selectors<'a>(std::collections::BTreeMap<Label<'a>, Vec<(usize, &'a Service)>>);

/// A namespace, a key and a value.
type Label<'a> = (&'a str, &'a str, &'a str);

impl<'a> Selectors<'a> {
    /// Files each Service under the one of its labels that the fewest share.
    pub fn new(services: impl IntoIterator<Item = (usize, &'a Service)>) -> Self {
        let mut index = Selectors::default();
        for (number, service) in services {
            let keys =
                service.selector.iter().map(|(key, value)| (&*service.id.namespace, &**key, filed_under(key, value)));
            if let Some(key) = keys.min_by_key(|key| index.0.get(key).map_or(0, Vec::len)) {
                index.0.entry(key).or_default().push((number, service));
            }
        }
        index
    }

    pub fn matching(&self, workload: &'a Workload) -> impl Iterator<Item = (usize, &'a Service)> {
        let labels = workload.labels.iter().filter(|label| label.0 != POD_NAME).map(|(key, value)| (&**key, &**value));
        let labels = labels.chain([(POD_NAME, &*workload.id.name)]);
        let filed = labels.filter_map(|(key, value)| self.0.get(&(&*workload.id.namespace, key, value)));
        filed.flatten().copied().filter(|(_, service)| service.selects(workload))
    }
}
