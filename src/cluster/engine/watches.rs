//! Who hears of what. Each part of the cluster keeps its own state, and learns of the others' here.

use super::Cluster;
use crate::cluster::controllers::{
    PodChange, calls_for_sync, match_pod_failure_policy, reads_changes,
};
use crate::cluster::ids::{DependencyId, OperatorId, PodId, ServiceId};
use crate::cluster::operators::{Facts, Operators};
use crate::cluster::store::replica_counts::Counted;
use crate::cluster::turn::{Furthest, PodTurn, Turn};
use crate::cluster::work_queue::WorkQueue;
use crate::kernel::{Id, Time};
use crate::kubelet::{Context, Pod, Timer};
use crate::spec::{ObjectId, Watched};
use crate::trace::{Body, DependencyState, EndpointConditions};

impl Cluster<'_, '_> {
    /// Does something to a pod, and lets everyone see what came of it.
    pub fn with_pod(&mut self, id: PodId, change: impl FnOnce(&mut Pod, &mut Context<'_>)) {
        self.cx.ticks_passed = self.furthest.ticks_passed(id);
        let entry = &mut self.pods[id];
        if entry.pod.is_asleep() {
            let has_had_its_turn = self.furthest > Furthest::At(PodTurn::new(id, Timer::Sync));
            entry.pod.wake(has_had_its_turn, &self.cx);
        }
        change(&mut entry.pod, &mut self.cx);

        self.queue.set_pod_timer(id, entry.pod.next(self.cx.now));
        let processes_changed = entry.pod.take_process_change();
        let is_watched = entry.load.is_some() || self.has_load;
        let is_forgotten = entry.pod.is_forgotten();
        if let Some(summary) = entry.pod.take_new_summary()
            && summary != entry.counted.summary
        {
            self.note_summary(id);
        }
        if processes_changed && is_watched {
            self.note_processes(id);
        }
        if is_forgotten {
            self.forget(id);
        }
    }

    /// What controllers and Services go by has changed.
    fn note_summary(&mut self, id: PodId) {
        self.recount(id);
        self.wake_autoscalers_of(self.pods[id].owner);
        if !self.scenario.services.is_empty() {
            self.relist(id);
        }
        self.review_hold(id);
        self.count_for_budgets(id);
        let entry = &self.pods[id];
        if let Some(node) = entry.node
            && entry.pod.summary().gone
        {
            self.note_departure(node);
        }
    }

    fn forget(&mut self, id: PodId) {
        let entry = self.pods.remove(id);
        self.queue.set_pod_timer(id, None);
        match entry.node {
            Some(node) => _ = self.nodes[node].pods.remove(&id),
            None => self.unschedulable.remove(&entry),
        }
        self.workloads[entry.owner].unforgotten -= 1;
        self.release_if_done(entry.owner);
        if entry.load.is_some() {
            self.dependencies.release(id);
        }
        self.servers.remove(entry.owner, id);
    }

    /// Tells the pod's owner what has become of it.
    pub fn recount(&mut self, id: PodId) {
        let now = self.cx.now;
        let entry = &mut self.pods[id];
        let owner = &mut self.workloads[entry.owner];
        let summary = entry.pod.summary();
        let available_at = summary.available_at(owner.revisions[entry.revision].min_ready);
        let has_stayed_ready = available_at.has_come(now);
        if !has_stayed_ready {
            self.queue.add_if_set(available_at, Turn::Available(id));
        }
        let before = entry.counted;
        let after = Counted {
            summary,
            node: entry.node,
            has_stayed_ready,
        };
        entry.counted = after;
        // A kubelet may still be stopping a pod that the API server has dropped.
        if before.summary.gone && summary.gone {
            return;
        }

        let counts_changed = owner.count(id, entry.revision, before, after);
        if counts_changed {
            self.operators.note_change(Watched::Object(&owner.spec.id));
        }
        if reads_changes(owner.spec.controller) {
            let mut change = PodChange {
                pod: id,
                slot: entry.slot,
                revision: entry.revision,
                before,
                after,
                finished_at: now,
                rule_match: None,
            };
            if owner.spec.is_job() {
                change.finished_at = entry.pod.finished_at().unwrap_or(now);
                change.rule_match =
                    match_pod_failure_policy(&owner.spec.job_policies.failure, &entry.pod);
            }
            self.controllers[entry.owner].inbox.push(change);
        }
        if calls_for_sync(owner.spec.controller, summary.gone, counts_changed) {
            let owner = entry.owner;
            self.request_sync(owner);
        }
    }

    /// Brings the pod's endpoints up to date.
    pub fn relist(&mut self, id: PodId) {
        let entry = &mut self.pods[id];
        for change in self.services.relist(&entry.pod, &mut entry.listings) {
            let name = &self.pods[id].pod.id().name;
            self.services.count(change, name, &mut self.cx);
            self.note_endpoints(change.service);
            self.tell_proxy(change.service, id, change.after);
        }
    }

    /// A pod that lacks the port is an endpoint all the same, but not one that requests can go to.
    fn tell_proxy(&mut self, service: ServiceId, id: PodId, endpoint: Option<EndpointConditions>) {
        let Some(proxy) = self.proxies.get_mut(&service) else {
            return;
        };
        let pod = self.pods[id].pod.template().pod();
        let spec = self.services.spec(service);
        let lacks_port = spec.is_some_and(|spec| !spec.reaches(proxy.port(), pod, self.cx.traits));
        let route = if lacks_port { None } else { endpoint };
        let lag = if self.is_warming {
            Time::ZERO
        } else {
            proxy.lag()
        };
        proxy.tell(id, route, self.cx.now + lag, &mut self.queue);
    }

    /// Applies the scenario's Service at this place or, with `None`, deletes it.
    pub fn set_service(&mut self, id: ServiceId, applied: Option<usize>) {
        let old = self.services.spec(id);
        let existed = old.is_some();
        self.services.set(id, applied);
        let versions = old.zip(self.services.spec(id));
        let has_new_ports = versions.is_some_and(|(old, new)| old.ports != new.ports);
        for pod in self.pods.ids() {
            self.relist(pod);
            if has_new_ports && let Some(endpoint) = self.pods[pod].listings.get(id) {
                self.tell_proxy(id, pod, Some(endpoint));
            }
        }
        if existed != applied.is_some() {
            self.services.announce(id, &mut self.cx);
            self.note_endpoints(id);
        }
    }

    fn note_endpoints(&mut self, service: ServiceId) {
        self.dependencies
            .note_endpoints(service, self.cx.now, &mut self.queue);
        if !self.scenario.objects.is_empty() {
            self.notify_operators(&self.services.name(service));
        }
    }

    /// A process of the pod has changed, and with it maybe its load and its answers.
    fn note_processes(&mut self, id: PodId) {
        let entry = &mut self.pods[id];
        if let Some(load) = &mut entry.load {
            self.dependencies
                .count_load(&entry.pod, load, self.cx.now, &mut self.queue);
        }
        self.assess_pod(id, None);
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
            self.notify_watchers(Watched::Dependency(id.index()));
        }
        if has_changed {
            for pod in self.dependencies.dependants(id) {
                self.with_pod(pod, Pod::dependencies_changed);
            }
        }
    }

    pub fn begin_operators(&mut self) {
        if self.is_warming {
            self.with_operators(|operators, facts, _| operators.settle(facts));
        }
        self.operators.announce(&mut self.cx);
        for object in &self.scenario.objects {
            self.notify_operators(&object.id);
        }
    }

    /// An object that an operator's condition may go by has changed.
    pub fn notify_operators(&mut self, changed: &ObjectId) {
        self.notify_watchers(Watched::Object(changed));
    }

    fn notify_watchers(&mut self, changed: Watched<'_>) {
        let now = self.cx.now;
        if !self.is_warming {
            self.with_operators(|operators, facts, queue| {
                operators.notify(changed, facts, queue, now)
            });
        }
    }

    pub fn reconcile(&mut self, id: OperatorId) {
        if let Some(status) =
            self.with_operators(|operators, facts, _| operators.reconcile(id, facts))
        {
            self.cx.emit(Body::Object(status));
            self.notify_operators(&self.scenario.objects[id].id);
        }
    }

    fn with_operators<T>(
        &mut self,
        act: impl FnOnce(&mut Operators<'_>, Facts<'_>, &mut WorkQueue) -> T,
    ) -> T {
        let facts = Facts {
            workloads: &self.workloads,
            services: &self.services,
            dependencies: &self.scenario.dependencies,
            dependency_latency: &self.cx.dependency_latency,
            budgets: &self.budgets,
        };
        act(&mut self.operators, facts, &mut self.queue)
    }
}
