//! What a user does to the cluster, and the API server's refusals.

use std::rc::Rc;

use super::Cluster;
use super::owner::Owner;
use super::turn::Turn;
use crate::kubelet::{Pod, Template};
use crate::spec::{Change, Controller, Manifests, ObjectId, PodSelection, node_name};
use crate::trace::{ActionTaken, Body, FORBIDDEN_POD_UPDATE};

/// A word for the kind of refusal, and the API server's message.
type Refusal = (&'static str, String);

const STATIC_POD: Controller = Controller::Pod { is_static: true };

fn not_found(kind: &str, name: &str) -> Refusal {
    ("NotFound", format!("{kind}s \"{name}\" not found"))
}

/// Only what an action applies is announced in the trace.
#[derive(Clone, Copy, PartialEq)]
pub enum Applied {
    AtTheStart,
    ByAction,
}

impl<'a> Cluster<'a, '_> {
    pub fn act(&mut self, change: &'a Change) {
        match change {
            Change::Apply(manifests) => self.apply(manifests, Applied::ByAction),
            Change::Delete(id) => self.delete(id),
            Change::DeletePod(selection) => self.delete_selected(selection),
            Change::SetImage {
                of,
                container,
                image,
            } => self.amend(of, "setImage", image, |template, _| {
                template.set_image(container, image);
            }),
            Change::Scale { of, replicas } => {
                self.amend(of, "scale", &replicas.to_string(), |_, size| {
                    *size = *replicas
                })
            }
            Change::Restart(of) => {
                self.amend(of, "restart", "", |template, _| template.restarts += 1)
            }
            Change::SetGate {
                of,
                condition_type,
                status,
            } => {
                let pods = self.select(of);
                let refusal = pods.is_empty().then(|| not_found("pod", &of.owner.name));
                self.announce(
                    "setGate",
                    of.to_string(),
                    &format!("{condition_type}={status}"),
                    refusal,
                );
                pods.into_iter().for_each(|pod| {
                    self.with_pod(pod, |pod, cx| pod.set_gate(condition_type, *status, cx))
                });
            }
            Change::Edit(id) => {
                let found = self.operators.find(id);
                if let Some(object) = found {
                    self.operators.edit(object, &mut self.cx);
                    self.notify_operators();
                }
                let found = found.is_some();
                self.announce(
                    "edit",
                    id.qualified(),
                    "",
                    (!found).then(|| not_found(&id.kind, &id.name)),
                );
            }
            Change::Node { node, up } => {
                self.announce(
                    if *up { "nodeUp" } else { "nodeDown" },
                    node_name(*node),
                    "",
                    None,
                );
                if *up {
                    self.node_up(*node)
                } else {
                    self.node_down(*node)
                }
            }
        }
    }

    fn announce(
        &mut self,
        action: &'static str,
        object: String,
        value: &str,
        refusal: Option<Refusal>,
    ) {
        let (refused, message) = refusal
            .map(|(word, message)| (word.into(), message))
            .unzip();
        let (value, message) = (value.to_owned(), message.unwrap_or_default());
        self.cx.emit(Body::Action(ActionTaken {
            action: action.into(),
            object,
            value,
            refused,
            message,
        }));
    }

    pub fn apply(&mut self, manifests: &Manifests, applied: Applied) {
        let is_action = applied == Applied::ByAction;
        for version in manifests.services.clone() {
            let service = &self.scenario.services[version];
            if is_action {
                self.announce("apply", service.id.qualified(), "", None);
            }
            self.set_service(self.services.find(&service.id).unwrap(), Some(version));
        }
        for spec in manifests.workloads.clone() {
            let workload = &self.scenario.workloads[spec];
            let index = *self
                .owner_index
                .entry(workload.id.clone())
                .or_insert_with(|| {
                    self.owners.push(Owner::new(workload));
                    self.owners.len() - 1
                });
            let existed = self.exists(index);
            let mut template = Template::new(spec, workload.clone());
            if existed {
                template.restarts = self.owners[index].template().restarts;
            }
            let refusal = existed
                .then(|| self.validate_update(index, &template))
                .flatten();
            if is_action {
                self.announce("apply", workload.id.qualified(), "", refusal.clone());
            }
            if refusal.is_none() {
                let owner = &mut self.owners[index];
                owner.workload = workload.clone();
                if !existed {
                    owner.create(self.cx.now, self.is_warming);
                }
                owner.replicas = workload.replicas.unwrap_or(owner.replicas);
                self.update(index, template, existed);
            }
        }
    }

    /// A bare pod that is being deleted does not: one applied meanwhile is made when its name is free, as after
    /// a `kubectl delete` that waits.
    fn exists(&self, index: usize) -> bool {
        let owner = &self.owners[index];
        owner.exists
            && (!matches!(owner.workload.controller, Controller::Pod { .. })
                || owner.wanted
                || self.bare_pod(index).is_some())
    }

    fn bare_pod(&self, index: usize) -> Option<u32> {
        self.owners[index].pods.first().copied().filter(|&pod| {
            self.member(pod)
                .is_some_and(|member| !member.pod.summary().deleting)
        })
    }

    fn validate_update(&self, index: usize, template: &Template) -> Option<Refusal> {
        let (owner, new) = (&self.owners[index], &template.workload.pod);
        let (old, name) = (&owner.template().workload.pod, &owner.workload.id.name);
        let invalid = |word, kind: &str, problem: &str| {
            Some((word, format!("The {kind} \"{name}\" is invalid: {problem}")))
        };
        let deadline = |problem: &str| {
            invalid(
                "Invalid",
                "Pod",
                &format!("spec.activeDeadlineSeconds: Invalid value: {problem}"),
            )
        };
        match (
            owner.workload.controller,
            old.active_deadline_seconds,
            new.active_deadline_seconds,
        ) {
            (STATIC_POD, ..) => None,
            (Controller::Pod { .. }, ..) if !old.can_become(new) => {
                invalid("Forbidden", "Pod", FORBIDDEN_POD_UPDATE)
            }
            (Controller::Pod { .. }, Some(_), None) => {
                deadline("null: must not update from a positive integer to nil value")
            }
            (Controller::Pod { .. }, Some(old), Some(new)) if new > old => deadline(&format!(
                "{}: must be less than or equal to previous value",
                new.whole_secs()
            )),
            (Controller::Job(_), ..)
                if owner.workload.id.kind == "job"
                    && owner.find(template) != Some(owner.current) =>
            {
                invalid(
                    "Invalid",
                    "Job",
                    "spec.template: Invalid value: field is immutable",
                )
            }
            _ => None,
        }
    }

    fn update(&mut self, index: usize, template: Template, existed: bool) {
        let owner = &mut self.owners[index];
        let before = owner.current;
        owner.adopt(template.clone());
        owner.generation += 1;
        if !existed {
            owner.slots.invalidate(owner.current);
        }
        let (controller, changed) = (owner.workload.controller, before != owner.current);
        match (controller, self.bare_pod(index)) {
            (Controller::Pod { .. }, None) => self.owners[index].wanted = true,
            // The kubelet takes a changed file for a new pod.
            (STATIC_POD, Some(pod)) if changed => {
                self.owners[index].wanted = true;
                self.with_pod(pod, Pod::delete);
            }
            (Controller::Pod { .. }, Some(pod)) if changed => {
                self.with_pod(pod, |pod, cx| pod.update(Rc::new(template), cx));
                self.relist(pod);
            }
            _ => {}
        }
        if existed {
            self.queue.add(self.cx.now, Turn::Sync(index))
        } else {
            self.sync(index)
        }
    }

    /// Changes the template or the size of a workload that exists.
    fn amend(
        &mut self,
        id: &ObjectId,
        action: &'static str,
        value: &str,
        change: impl FnOnce(&mut Template, &mut u32),
    ) {
        let Some(index) = self
            .owner_index
            .get(id)
            .copied()
            .filter(|&index| self.exists(index))
        else {
            return self.announce(
                action,
                id.qualified(),
                value,
                Some(not_found(&id.kind, &id.name)),
            );
        };
        let (mut template, mut replicas) = (
            self.owners[index].template().clone(),
            self.owners[index].replicas,
        );
        change(&mut template, &mut replicas);
        let refusal = self.validate_update(index, &template);
        self.announce(action, id.qualified(), value, refusal.clone());
        if refusal.is_none() {
            self.owners[index].replicas = replicas;
            self.update(index, template, true);
        }
    }

    fn delete(&mut self, id: &ObjectId) {
        let Some(index) = self
            .owner_index
            .get(id)
            .copied()
            .filter(|&index| self.owners[index].exists)
        else {
            let mut found = true;
            if let Some(service) = self.services.find(id)
                && self.services.spec(service).is_some()
            {
                self.set_service(service, None);
            } else if let Some(object) = self.operators.find(id) {
                self.operators.delete(object, &mut self.cx);
                self.notify_operators();
            } else {
                found = false;
            }
            return self.announce(
                "delete",
                id.qualified(),
                "",
                (!found).then(|| not_found(&id.kind, &id.name)),
            );
        };
        self.announce("delete", id.qualified(), "", None);
        let owner = &mut self.owners[index];
        owner.exists = false;
        let (pods, status) = (owner.pods.clone(), owner.status.clone());
        status
            .into_iter()
            .for_each(|status| self.write_status(index, status.counts, status.conditions));
        pods.into_iter()
            .for_each(|pod| self.with_pod(pod, Pod::delete));
        self.notify_operators();
    }

    fn delete_selected(&mut self, selection: &PodSelection) {
        let pods = self.select(selection);
        let victim = pods
            .iter()
            .filter_map(|&pod| self.member(pod))
            .min_by_key(|member| !member.pod.summary().is_active());
        let Some((pod, name, owner)) =
            victim.map(|member| (member.number, member.pod.id().name.clone(), member.owner))
        else {
            let name = selection.name.as_ref().unwrap_or(&selection.owner.name);
            return self.announce(
                "delete",
                selection.to_string(),
                "",
                Some(not_found("pod", name)),
            );
        };
        self.announce("delete", format!("pod/{name}"), "", None);
        self.with_pod(
            pod,
            if self.owners[owner].workload.controller == STATIC_POD {
                Pod::delete_mirror
            } else {
                Pod::delete
            },
        );
    }
}
