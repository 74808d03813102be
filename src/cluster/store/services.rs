//! Which pods stand behind each Service (endpointslice `podToEndpoint`).

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::cluster::ids::ServiceId;
use crate::kernel::Id;
use crate::kubelet::{Context, Pod};
use crate::spec::{ObjectId, Scenario, Service, ServiceIndex};
use crate::trace::{Body, Detail, EndpointConditions, Endpoints, ServiceRef};

/// How many of a Service's endpoints have each condition.
#[derive(Clone, Copy, Default)]
struct EndpointCounts {
    ready: u32,
    serving: u32,
    terminating: u32,
}

impl EndpointCounts {
    fn shift(&mut self, from: EndpointConditions, to: EndpointConditions) {
        self.ready = self.ready + u32::from(to.ready) - u32::from(from.ready);
        self.serving = self.serving + u32::from(to.serving) - u32::from(from.serving);
        self.terminating =
            self.terminating + u32::from(to.terminating) - u32::from(from.terminating);
    }
}

struct ServiceEntry {
    about: Arc<ServiceRef>,
    /// The place among the scenario's Services of the one that is applied. `None` is deleted.
    applied: Option<usize>,
    counts: EndpointCounts,
}

/// The Services that list one pod, and how.
#[derive(Default, PartialEq)]
pub struct Listings(Vec<(ServiceId, EndpointConditions)>);

impl Listings {
    pub fn get(&self, service: ServiceId) -> Option<EndpointConditions> {
        let listing = self.0.iter().find(|(own, _)| *own == service);
        listing.map(|&(_, conditions)| conditions)
    }
}

/// How a Service's endpoint for one pod has changed. `None` is not listed.
#[derive(Clone, Copy)]
pub struct EndpointChange {
    pub service: ServiceId,
    before: Option<EndpointConditions>,
    pub after: Option<EndpointConditions>,
}

/// The EndpointSlice controller.
pub struct Services<'a> {
    specs: &'a [Service],
    entries: Vec<ServiceEntry>,
    by_name: BTreeMap<&'a ObjectId, ServiceId>,
    /// For each of the scenario's workloads: the Services that select it, each with its place in `specs`.
    selecting: Vec<Vec<(ServiceId, usize)>>,
}

impl<'a> Services<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let specs = &scenario.services[..];
        let mut entries = Vec::new();
        let mut by_name = BTreeMap::new();
        for service in specs {
            if !by_name.contains_key(&service.id) {
                by_name.insert(&service.id, ServiceId::new(entries.len()));
                entries.push(ServiceEntry {
                    about: Arc::new((&service.id).into()),
                    applied: None,
                    counts: EndpointCounts::default(),
                });
            }
        }
        let selectors = ServiceIndex::new(specs);
        let with_id = |place: usize| (by_name[&specs[place].id], place);
        let selecting = scenario
            .workloads
            .iter()
            .map(|workload| selectors.selecting(workload).map(with_id).collect())
            .collect();
        Services {
            specs,
            entries,
            by_name,
            selecting,
        }
    }

    pub fn name(&self, id: ServiceId) -> ObjectId {
        self.entries[id].about.id()
    }

    pub fn find(&self, name: &ObjectId) -> Option<ServiceId> {
        self.by_name.get(name).copied()
    }

    pub fn about(&self, id: ServiceId) -> Arc<ServiceRef> {
        self.entries[id].about.clone()
    }

    /// `None` while it does not exist.
    pub fn spec(&self, id: ServiceId) -> Option<&'a Service> {
        self.entries[id].applied.map(|place| &self.specs[place])
    }

    pub fn ready_endpoints(&self, id: ServiceId) -> u32 {
        self.entries[id].counts.ready
    }

    /// Those that select the pod at any time.
    pub fn of_pod(&self, pod: &Pod) -> impl Iterator<Item = ServiceId> {
        self.selecting[pod.template().spec]
            .iter()
            .map(|&(id, _)| id)
    }

    /// Applies the scenario's Service at this place or, with `None`, deletes it.
    pub fn set(&mut self, id: ServiceId, applied: Option<usize>) {
        self.entries[id].applied = applied;
    }

    /// Lists the pod anew. Each change is then to be given to [`Services::count`].
    pub fn relist(&self, pod: &Pod, listings: &mut Listings) -> Vec<EndpointChange> {
        let current = self.listings(pod);
        if current.clone().eq(listings.0.iter().copied()) {
            return Vec::new();
        }
        let before = std::mem::replace(listings, Listings(current.collect()));
        let dropped = before
            .0
            .iter()
            .filter(|&&(service, _)| listings.get(service).is_none());
        let changes = listings
            .0
            .iter()
            .chain(dropped)
            .map(|&(service, _)| EndpointChange {
                service,
                before: before.get(service),
                after: listings.get(service),
            });
        changes
            .filter(|change| change.before != change.after)
            .collect()
    }

    fn listings(&self, pod: &Pod) -> impl Iterator<Item = (ServiceId, EndpointConditions)> + Clone {
        let summary = pod.summary();
        let is_listed = summary.has_ip && !summary.phase.is_terminal() && !summary.gone;
        let serving = summary.is_ready();
        let terminating = summary.deleting;
        self.selecting[pod.template().spec]
            .iter()
            .filter_map(move |&(id, place)| {
                let spec = &self.specs[place];
                let is_applied = self.entries[id].applied == Some(place);
                let ready = spec.publish_not_ready_addresses || serving && !terminating;
                (is_listed && is_applied && spec.selector.admits(&pod.id().name)).then_some((
                    id,
                    EndpointConditions {
                        ready,
                        serving,
                        terminating,
                    },
                ))
            })
    }

    /// Counts the change to the endpoint of this pod, and writes it to the trace.
    pub fn count(&mut self, change: EndpointChange, pod: &str, cx: &mut Context<'_>) {
        let counts = &mut self.entries[change.service].counts;
        counts.shift(
            change.before.unwrap_or_default(),
            change.after.unwrap_or_default(),
        );
        let mut endpoints = self.endpoints(change.service);
        if cx.detail >= Detail::Full {
            endpoints.changed.insert(pod.to_owned(), change.after);
        }
        cx.emit(Body::Endpoints(endpoints));
    }

    /// Writes to the trace that it has been created or deleted.
    pub fn announce(&self, id: ServiceId, cx: &mut Context<'_>) {
        let gone = self.spec(id).is_none();
        cx.emit(Body::Endpoints(Endpoints {
            gone,
            ..self.endpoints(id)
        }));
    }

    fn endpoints(&self, id: ServiceId) -> Endpoints {
        let EndpointCounts {
            ready,
            serving,
            terminating,
        } = self.entries[id].counts;
        Endpoints {
            service: self.about(id),
            ready,
            serving,
            terminating,
            changed: BTreeMap::new(),
            gone: false,
        }
    }
}
