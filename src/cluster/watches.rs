//! Who hears of what. Each part of the cluster keeps its own state, and learns of the others' here.

use super::dependencies::DependencyId;
use super::operators::{Facts, OperatorId};
use super::services::ServiceId;
use super::{Cluster, PodId};
use crate::kernel::Time;
use crate::kubelet::Pod;
use crate::trace::{Body, DependencyState};

impl Cluster<'_, '_> {
    /// Brings the pod's endpoints up to date.
    pub fn relist(&mut self, id: PodId) {
        let Some(entry) = &mut self.members[id as usize] else {
            return;
        };
        for change in self.services.relist(&entry.pod, &mut entry.listings) {
            let name = &self.members[id as usize].as_ref().unwrap().pod.id().name;
            self.services.count(change, name, &mut self.cx);
            self.note_endpoints(change.service);
            if let Some(proxy) = self.proxies.get_mut(&change.service) {
                let lag = if self.is_warming {
                    Time::ZERO
                } else {
                    proxy.lag()
                };
                proxy.tell(id, change.after, self.cx.now + lag, &mut self.queue);
            }
        }
    }

    /// Applies the scenario's Service at this place or, with `None`, deletes it.
    pub fn set_service(&mut self, id: ServiceId, applied: Option<usize>) {
        let existed = self.services.spec(id).is_some();
        self.services.set(id, applied);
        for pod in 0..self.members.len() as u32 {
            self.relist(pod);
        }
        if existed != applied.is_some() {
            self.services.announce(id, &mut self.cx);
            self.note_endpoints(id);
        }
    }

    fn note_endpoints(&mut self, service: ServiceId) {
        self.dependencies
            .note_endpoints(service, self.cx.now, &mut self.queue);
        self.notify_operators();
    }

    /// A process of the pod has changed, and with it maybe its load and its answers.
    pub fn note_processes(&mut self, id: PodId) {
        let entry = self.members[id as usize].as_mut().unwrap();
        if let Some(load) = &mut entry.load {
            self.dependencies
                .count_load(&entry.pod, load, self.cx.now, &mut self.queue);
        }
        for service in self.services.of_pod(&entry.pod) {
            if let Some(proxy) = self.proxies.get_mut(&service) {
                let spec = self.services.spec(service);
                proxy.assess(id, Some(&entry.pod), spec, &mut self.queue, &self.cx);
            }
        }
    }

    /// Asks anew how a pod answers the Service's requests.
    pub fn assess_route(&mut self, service: ServiceId, id: PodId) {
        let proxy = self
            .proxies
            .get_mut(&service)
            .expect("only a proxy has routes");
        let pod = self.members[id as usize].as_ref().map(|entry| &entry.pod);
        proxy.assess(
            id,
            pod,
            self.services.spec(service),
            &mut self.queue,
            &self.cx,
        );
    }

    pub fn update_proxy(&mut self, service: ServiceId) {
        let proxy = self
            .proxies
            .get_mut(&service)
            .expect("only a proxy asks for this turn");
        while let Some(id) = proxy.hear(self.cx.now) {
            let pod = self.members[id as usize].as_ref().map(|entry| &entry.pod);
            proxy.assess(
                id,
                pod,
                self.services.spec(service),
                &mut self.queue,
                &self.cx,
            );
        }
        proxy.report(&mut self.cx);
    }

    pub fn assess_dependency(&mut self, id: DependencyId) {
        let assessment = self
            .dependencies
            .assess(id, &self.services, self.cx.now, &mut self.queue);
        let has_changed = self.cx.dependency_latency[id] != assessment.latency;
        self.cx.dependency_latency[id] = assessment.latency;
        if let Some(state) = assessment.new_health {
            let dependency = self.scenario.dependencies[id].name.clone();
            self.cx
                .emit(Body::Dependency(DependencyState { dependency, state }));
            self.notify_operators();
        }
        if has_changed {
            for pod in self.dependencies.dependants(id) {
                self.with_pod(pod, Pod::dependencies_changed);
            }
        }
    }

    pub fn begin_operators(&mut self) {
        if self.is_warming {
            let facts = Facts {
                workloads: &|name| {
                    self.owner_index
                        .get(name)
                        .map_or(0, |&owner| self.owners[owner].tally.ready)
                },
                services: &self.services,
                dependencies: &self.scenario.dependencies,
            };
            self.operators.settle(facts, &self.cx);
        }
        self.operators.announce(&mut self.cx);
        self.notify_operators();
    }

    /// Something that an operator's condition may go by has changed.
    pub fn notify_operators(&mut self) {
        if !self.is_warming {
            let facts = Facts {
                workloads: &|name| {
                    self.owner_index
                        .get(name)
                        .map_or(0, |&owner| self.owners[owner].tally.ready)
                },
                services: &self.services,
                dependencies: &self.scenario.dependencies,
            };
            self.operators.notify(facts, &mut self.queue, &self.cx);
        }
    }

    pub fn reconcile(&mut self, id: OperatorId) {
        let facts = Facts {
            workloads: &|name| {
                self.owner_index
                    .get(name)
                    .map_or(0, |&owner| self.owners[owner].tally.ready)
            },
            services: &self.services,
            dependencies: &self.scenario.dependencies,
        };
        self.operators.reconcile(id, facts, &mut self.cx);
    }
}
