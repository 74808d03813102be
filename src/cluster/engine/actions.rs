//! What a user does to the cluster.

use super::Cluster;
use super::update_rules::{Refusal, validate_service_update, validate_update};
use crate::cluster::Exceeded;
use crate::cluster::ids::PodId;
use crate::kubelet::{Pod, Template};
use crate::spec::{Change, Manifests, ObjectId, PodSelection, Word};
use crate::trace::{ActionTaken, Body};

/// Only what an action applies is announced in the trace.
#[derive(Clone, Copy, PartialEq)]
pub enum Applied {
    AtTheStart,
    ByAction,
}

/// An action as the trace names it.
pub struct Request {
    action: &'static str,
    object: String,
    value: String,
}

impl Request {
    pub fn new(action: &'static str, object: String) -> Request {
        Request {
            action,
            object,
            value: String::new(),
        }
    }

    pub fn with(self, value: impl ToString) -> Request {
        Request {
            value: value.to_string(),
            ..self
        }
    }
}

impl Cluster<'_, '_> {
    pub fn act(&mut self, change: &Change) -> Result<(), Exceeded> {
        self.wake_all_autoscalers();
        match change {
            Change::Apply(manifests) => self.apply(manifests, Applied::ByAction)?,
            Change::Delete(name) => self.delete(name),
            Change::DeletePod(selection) => self.delete_selected(selection),
            Change::SetImage {
                of,
                container,
                image,
            } => {
                let request = Request::new("setImage", of.qualified()).with(image);
                self.amend(of, request, |template, _| {
                    template.set_image(container, image);
                });
            }
            Change::Scale { of, replicas } => {
                let request = Request::new("scale", of.qualified()).with(replicas);
                self.amend(of, request, |_, size| *size = *replicas);
            }
            Change::Restart(of) => self.restart_rollout(of),
            Change::Pause(of) => self.set_paused(of, true),
            Change::Resume(of) => self.set_paused(of, false),
            Change::Undo(of) => self.undo_rollout(of),
            Change::SetGate {
                of,
                condition_type,
                status,
            } => self.set_gate(of, condition_type, *status),
            Change::Edit(name) => self.edit(name),
            Change::Create(name) => self.create(name),
            Change::Cordon(node) => {
                self.accept(Request::new("cordon", node.name()));
                self.set_cordon(*node, true);
            }
            Change::Uncordon(node) => {
                self.accept(Request::new("uncordon", node.name()));
                self.set_cordon(*node, false);
            }
            Change::Behave(keys) => {
                self.accept(Request::new("behave", keys.clone()));
                for id in self.pods.ids() {
                    self.with_pod(id, Pod::take_new_behaviour);
                }
            }
            Change::Drain(node, flags) => {
                self.accept(Request::new("drain", node.name()));
                self.begin_drain(*node, None, *flags);
            }
            Change::Upgrade(plan) => {
                self.accept(Request::new("drain", plan.nodes()));
                self.begin_upgrade(*plan);
            }
            Change::Evict(selection) => self.evict_selected(selection),
            Change::Interrupt { node, how, lasts } => {
                let request = Request::new(how.name(), node.name()).with(format!("for {lasts}"));
                if self.nodes[*node].absence.is_some() {
                    self.refuse(
                        request,
                        Refusal::of_kubectl(format!(
                            "the kubelet of {} is away already",
                            node.name()
                        )),
                    );
                } else {
                    self.accept(request);
                    self.interrupt(*node, *how, *lasts);
                }
            }
            Change::NodeDown(node) => {
                self.accept(Request::new("nodeDown", node.name()));
                self.node_down(*node);
            }
            Change::NodeUp(node) => {
                self.accept(Request::new("nodeUp", node.name()));
                self.node_up(*node);
            }
        }
        Ok(())
    }

    pub fn accept(&mut self, request: Request) {
        self.cx.emit(Body::Action(ActionTaken {
            action: request.action.into(),
            object: request.object,
            value: request.value,
            refused: None,
            message: String::new(),
        }));
    }

    pub fn refuse(&mut self, request: Request, refusal: Refusal) {
        self.cx.emit(Body::Action(ActionTaken {
            action: request.action.into(),
            object: request.object,
            value: request.value,
            refused: Some(refusal.reason.into()),
            message: refusal.message,
        }));
    }

    pub fn apply(&mut self, manifests: &Manifests, applied: Applied) -> Result<(), Exceeded> {
        for id in &manifests.configs {
            if applied == Applied::ByAction && self.cx.missing.remove(id) {
                self.announce_apply(id, applied, &Ok(()));
            }
        }
        for place in manifests.services.clone() {
            let spec = &self.scenario.services[place];
            let id = self
                .services
                .find(&spec.id)
                .expect("every Service has an id");
            let old = self.services.spec(id);
            let admission = old.map_or(Ok(()), |old| validate_service_update(old, spec));
            self.announce_apply(&spec.id, applied, &admission);
            if admission.is_ok() {
                self.set_service(id, Some(place));
            }
        }
        for place in manifests.budgets.clone() {
            self.announce_apply(&self.scenario.budgets[place].id, applied, &Ok(()));
            self.apply_budget(place);
        }
        if !manifests.budgets.is_empty() {
            self.cover_all_pods();
        }
        for place in manifests.workloads.clone() {
            self.apply_workload(place, applied)?;
        }
        for place in manifests.autoscalers.clone() {
            self.announce_apply(&self.scenario.autoscalers[place].id, applied, &Ok(()));
            self.apply_autoscaler(place);
        }
        Ok(())
    }

    fn announce_apply(&mut self, id: &ObjectId, applied: Applied, admission: &Result<(), Refusal>) {
        if applied == Applied::ByAction {
            let request = Request::new("apply", id.qualified());
            match admission {
                Ok(()) => self.accept(request),
                Err(refusal) => self.refuse(request, refusal.clone()),
            }
        }
    }

    fn apply_workload(&mut self, place: usize, applied: Applied) -> Result<(), Exceeded> {
        let spec = &self.scenario.workloads[place];
        let mut template = Template::new(place, spec.clone());
        let existing = self.find_existing(&spec.id);
        let mut admission = Ok(());
        if let Some(id) = existing {
            // An apply keeps the annotation that `rollout restart` has set.
            template.restarts = self.workloads[id].template().restarts;
            admission = validate_update(&self.workloads[id], spec, &template);
        }
        self.announce_apply(&spec.id, applied, &admission);
        match (existing, admission) {
            (_, Err(_)) => {}
            (Some(id), Ok(())) => {
                let entry = &mut self.workloads[id];
                // A three-way merge removes what the last apply set and this one leaves out.
                if entry.spec.paused || spec.paused {
                    entry.is_paused = spec.paused;
                }
                let kept = if entry.spec.replicas.is_some() {
                    spec.first_replicas()
                } else {
                    entry.replicas
                };
                self.update_workload(id, spec.clone(), &template, spec.replicas.unwrap_or(kept));
            }
            (None, Ok(())) => {
                self.create_workload(&template, None)?;
            }
        }
        Ok(())
    }

    /// Changes the template or the size of a workload that exists.
    pub fn amend(
        &mut self,
        name: &ObjectId,
        request: Request,
        change: impl FnOnce(&mut Template, &mut u32),
    ) {
        let Some(id) = self.find_existing(name) else {
            self.refuse(request, Refusal::not_found(&name.kind, &name.name));
            return;
        };
        let entry = &self.workloads[id];
        let mut template = entry.template().clone();
        let mut replicas = entry.replicas;
        change(&mut template, &mut replicas);
        match validate_update(entry, &entry.spec, &template) {
            Ok(()) => {
                let spec = entry.spec.clone();
                self.accept(request);
                self.update_workload(id, spec, &template, replicas);
            }
            Err(refusal) => self.refuse(request, refusal),
        }
    }

    fn set_gate(&mut self, of: &PodSelection, condition_type: &str, status: bool) {
        let request =
            Request::new("setGate", of.to_string()).with(format!("{condition_type}={status}"));
        let pods = self.select(of);
        if pods.is_empty() {
            self.refuse(request, Refusal::not_found("pod", &of.owner.name));
            return;
        }
        self.accept(request);
        for pod in pods {
            self.with_pod(pod, |pod, cx| pod.set_gate(condition_type, status, cx));
        }
    }

    fn create(&mut self, name: &ObjectId) {
        let request = Request::new("create", name.qualified());
        if self.operators.find(name).is_some() {
            let message = format!("{}s \"{}\" already exists", name.kind, name.name);
            return self.refuse(
                request,
                Refusal {
                    reason: "AlreadyExists",
                    message,
                },
            );
        }
        self.accept(request);
        self.operators.create(name, &mut self.cx);
        self.notify_operators(name);
    }

    fn edit(&mut self, name: &ObjectId) {
        let request = Request::new("edit", name.qualified());
        if let Some(object) = self.operators.find(name) {
            self.operators.edit(object, &mut self.cx);
            self.notify_operators(name);
            self.accept(request);
        } else {
            self.refuse(request, Refusal::not_found(&name.kind, &name.name));
        }
    }

    fn delete(&mut self, name: &ObjectId) {
        let request = Request::new("delete", name.qualified());
        if let Some(workload) = self.workloads.find(name)
            && self.workloads[workload].exists
        {
            self.accept(request);
            self.delete_workload(workload);
        } else if let Some(service) = self.services.find(name)
            && self.services.spec(service).is_some()
        {
            self.set_service(service, None);
            self.accept(request);
        } else if let Some(budget) = self.budgets.find(name) {
            self.accept(request);
            self.delete_budget(budget);
            self.notify_operators(name);
        } else if let Some(autoscaler) = self.autoscalers.find(name) {
            self.accept(request);
            self.delete_autoscaler(autoscaler);
        } else if let Some(object) = self.operators.find(name) {
            self.operators.delete(object, &mut self.cx);
            self.notify_operators(name);
            self.accept(request);
        } else {
            self.refuse(request, Refusal::not_found(&name.kind, &name.name));
        }
    }

    /// The oldest of the pods, an active one if there is any. With none, the action is refused.
    fn one_of(&mut self, selection: &PodSelection, action: &'static str) -> Option<PodId> {
        let pods = self.select(selection);
        let is_active = |id: &&PodId| self.pods[**id].pod.summary().is_active();
        let found = pods.iter().find(is_active).or(pods.first()).copied();
        if found.is_none() {
            let name = selection.name.as_ref().unwrap_or(&selection.owner.name);
            self.refuse(
                Request::new(action, selection.to_string()),
                Refusal::not_found("pod", name),
            );
        }
        found
    }

    fn evict_selected(&mut self, selection: &PodSelection) {
        let Some(id) = self.one_of(selection, "evict") else {
            return;
        };
        let request = Request::new("evict", format!("pod/{}", self.pods[id].pod.id().name));
        match self.may_evict(id) {
            Ok(()) => {
                self.accept(request);
                self.delete_for_eviction(id);
            }
            Err(denial) => self.refuse(request, denial.into()),
        }
    }

    fn delete_selected(&mut self, selection: &PodSelection) {
        let Some(id) = self.one_of(selection, "delete") else {
            return;
        };
        let entry = &self.pods[id];
        let is_static = self.workloads[entry.owner].spec.is_static_pod();
        self.accept(Request::new(
            "delete",
            format!("pod/{}", entry.pod.id().name),
        ));
        if is_static {
            self.with_pod(id, Pod::delete_mirror);
        } else {
            self.with_pod(id, Pod::delete);
        }
    }

    /// Oldest first.
    fn select(&self, selection: &PodSelection) -> Vec<PodId> {
        let Some(owner) = self.workloads.find(&selection.owner) else {
            return Vec::new();
        };
        let is_named = |&id: &PodId| match &selection.name {
            Some(name) => *name == self.pods[id].pod.id().name,
            None => true,
        };
        let owners = self.workloads[owner].dependents.iter().chain([&owner]);
        let pods = owners.flat_map(|&owner| self.workloads[owner].pods.iter().copied());
        let mut pods: Vec<PodId> = pods.filter(is_named).collect();
        pods.sort_unstable();
        pods
    }
}
