//! Which pods stand behind each Service (endpointslice `podToEndpoint`).

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Cluster;
use super::traffic::Proxy;
use crate::spec::{ObjectId, Scenario, ServiceIndex};
use crate::trace::{Body, Detail, EndpointConditions, Endpoints, ServiceRef};

pub struct ServiceState<'a> {
    pub about: Arc<ServiceRef>,
    /// The version that is applied, if one is.
    pub spec: Option<usize>,
    /// Ready, serving and terminating.
    pub counts: [u32; 3],
    pub proxy: Option<Proxy<'a>>,
}

pub struct Services<'a> {
    pub states: Vec<ServiceState<'a>>,
    pub index: BTreeMap<&'a ObjectId, usize>,
    /// For each of the scenario's workloads, every version of a Service that selects it, with the Service's state.
    pub selecting: Vec<Vec<(usize, usize)>>,
}

impl<'a> Services<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let (mut states, mut index) = (Vec::new(), BTreeMap::new());
        for service in &scenario.services {
            index.entry(&service.id).or_insert_with(|| {
                let about = Arc::new((&service.id).into());
                states.push(ServiceState {
                    about,
                    spec: None,
                    counts: [0; 3],
                    proxy: None,
                });
                states.len() - 1
            });
        }
        let selectors = ServiceIndex::new(&scenario.services);
        let with_state = |place: usize| (index[&scenario.services[place].id], place);
        let selecting = scenario
            .workloads
            .iter()
            .map(|workload| selectors.selecting(workload).map(with_state).collect())
            .collect();
        Services {
            states,
            index,
            selecting,
        }
    }

    pub fn ready(&self, id: &ObjectId) -> u32 {
        self.index
            .get(id)
            .map_or(0, |&slot| self.states[slot].counts[0])
    }
}

impl<'a> Cluster<'a, '_> {
    /// Applies a Service or, with `None`, deletes it. Returns whether it was there before.
    pub fn set_service(&mut self, id: &ObjectId, spec: Option<usize>) -> bool {
        let Some(&slot) = self.services.index.get(id) else {
            return false;
        };
        let existed = std::mem::replace(&mut self.services.states[slot].spec, spec).is_some();
        (0..self.members.len() as u32).for_each(|pod| self.list_in_endpoints(pod));
        if existed != spec.is_some() {
            self.write_endpoints(slot, BTreeMap::new(), spec.is_none());
        }
        existed
    }

    pub fn list_in_endpoints(&mut self, number: u32) {
        let Some(member) = &mut self.members[number as usize] else {
            return;
        };
        let summary = member.pod.summary();
        let is_listed = summary.has_ip && !summary.phase.is_terminal() && !summary.gone;
        let selecting = self.services.selecting[member.pod.template().spec]
            .iter()
            .filter(|(_, spec)| {
                self.scenario.services[*spec]
                    .selector
                    .admits(&member.pod.id().name)
            });
        let applied = selecting
            .filter(|(slot, spec)| is_listed && self.services.states[*slot].spec == Some(*spec));
        let (serving, terminating) = (summary.ready_since.is_some(), summary.deleting);
        let listed = applied.map(|(slot, spec)| {
            (
                *slot,
                EndpointConditions {
                    ready: self.scenario.services[*spec].publish_not_ready_addresses
                        || serving && !terminating,
                    serving,
                    terminating,
                },
            )
        });
        if member.endpoints.iter().copied().eq(listed.clone()) {
            return;
        }
        let after: Vec<_> = listed.collect();
        let (before, pod) = (
            std::mem::replace(&mut member.endpoints, after.clone()),
            member.pod.id().clone(),
        );
        let find = |list: &[(usize, EndpointConditions)], slot| {
            list.iter()
                .find(|entry| entry.0 == slot)
                .map(|entry| entry.1)
        };
        let dropped = before
            .iter()
            .filter(|entry| find(&after, entry.0).is_none());
        for &(slot, _) in after.iter().chain(dropped) {
            let (old, new) = (find(&before, slot), find(&after, slot));
            if old != new {
                let flags = |conditions: Option<EndpointConditions>| {
                    conditions.map_or([false; 3], |it| [it.ready, it.serving, it.terminating])
                };
                for (index, count) in self.services.states[slot].counts.iter_mut().enumerate() {
                    *count = *count + u32::from(flags(new)[index]) - u32::from(flags(old)[index]);
                }
                let changed = (self.cx.detail >= Detail::Full).then(|| (pod.name.clone(), new));
                self.write_endpoints(slot, changed.into_iter().collect(), false);
                self.tell_proxy(slot, number, new);
            }
        }
    }

    fn write_endpoints(
        &mut self,
        slot: usize,
        changed: BTreeMap<String, Option<EndpointConditions>>,
        gone: bool,
    ) {
        let state = &self.services.states[slot];
        let [ready, serving, terminating] = state.counts;
        self.cx.emit(Body::Endpoints(Endpoints {
            service: state.about.clone(),
            ready,
            serving,
            terminating,
            changed,
            gone,
        }));
        self.service_changed(slot);
        self.poke_operators();
    }
}
