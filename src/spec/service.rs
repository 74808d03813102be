//! Services, and the workloads that they select.

use std::collections::BTreeMap;

use super::{HelmHook, ObjectId, Origin, PodSpec, Port, Selector, Traits, Workload};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Service {
    pub id: ObjectId,
    pub selector: Selector,
    pub ports: Vec<ServicePort>,
    pub headless: bool,
    /// It only names a host, and has no endpoints whatever its selector.
    pub is_external_name: bool,
    pub publish_not_ready_addresses: bool,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ServicePort {
    pub name: String,
    pub port: u16,
    pub target: Port,
    pub origin: Origin,
}

impl ServicePort {
    /// Whether its `targetPort` is a number, or the name of one of the pod's ports.
    pub fn resolves(&self, pod: &PodSpec, traits: Traits) -> bool {
        pod.find_port(&self.target, traits).is_some()
    }
}

impl Service {
    /// The port with this number or name. With none given, it is the first.
    pub fn port(&self, which: Option<&Port>) -> Option<&ServicePort> {
        self.ports.iter().find(|port| match which {
            Some(Port::Number(number)) => port.port == *number,
            Some(Port::Name(name)) => port.name == *name,
            None => true,
        })
    }

    /// Whether requests to that port can go to the pod.
    pub fn reaches(&self, which: Option<&Port>, pod: &PodSpec, traits: Traits) -> bool {
        match self.port(which) {
            Some(port) => port.resolves(pod, traits),
            None => which.is_none(),
        }
    }
}

/// Finds the Services of a workload without trying each one.
pub struct ServiceIndex<'a> {
    services: &'a [Service],
    /// By namespace, and by the key and value of one label: places in `services`.
    by_label: BTreeMap<(&'a str, (&'a str, &'a str)), Vec<usize>>,
}

impl<'a> ServiceIndex<'a> {
    /// Files each Service under the one of its labels that the fewest share.
    pub fn new(services: &'a [Service]) -> Self {
        let mut by_label: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (place, service) in services.iter().enumerate() {
            let keys = service
                .selector
                .index_keys()
                .map(|label| (service.id.namespace.as_str(), label));
            if let Some(key) = keys.min_by_key(|key| by_label.get(key).map_or(0, Vec::len)) {
                by_label.entry(key).or_default().push(place);
            }
        }
        ServiceIndex { services, by_label }
    }

    /// The places of the Services that select the workload.
    pub fn selecting(&self, workload: &'a Workload) -> impl Iterator<Item = usize> {
        let pods = workload.pod_labels();
        // A test has the chart's labels, but is not there while the chart serves.
        let is_test = workload.helm_hook == Some(HelmHook::Test);
        let filed = pods
            .index_keys()
            .filter_map(|label| self.by_label.get(&(workload.id.namespace.as_str(), label)));
        filed
            .flatten()
            .copied()
            .filter(move |&place| !is_test && self.services[place].selector.selects(pods))
    }
}
