//! `kubectl rollout`: restart, pause, resume and undo (kubectl/pkg/polymorphichelpers).

use super::Cluster;
use super::actions::Request;
use super::update_rules::Refusal;
use crate::cluster::store::workloads::WorkloadEntry;
use crate::kubelet::Template;
use crate::spec::{Controller, ObjectId};

impl Cluster<'_, '_> {
    pub fn restart_rollout(&mut self, name: &ObjectId) {
        let request = Request::new("restart", name.qualified());
        if self
            .find_existing(name)
            .is_some_and(|id| self.workloads[id].is_paused)
        {
            let problem = "can't restart paused deployment (run rollout resume first)";
            return self.refuse(request, of_deployment(name, problem));
        }
        self.amend(name, request, |template, _| template.restarts += 1);
    }

    pub fn set_paused(&mut self, name: &ObjectId, is_paused: bool) {
        let (action, problem) = if is_paused {
            ("pause", "is already paused")
        } else {
            ("resume", "is not paused")
        };
        let request = Request::new(action, name.qualified());
        if let Some(id) = self.find_existing(name) {
            let entry = &mut self.workloads[id];
            if entry.is_paused == is_paused {
                return self.refuse(request, of_deployment(name, problem));
            }
            entry.is_paused = is_paused;
            entry.generation += 1;
        }
        self.amend(name, request, |_, _| {});
    }

    /// It restores the template, and not the size. A second undo goes back again.
    pub fn undo_rollout(&mut self, name: &ObjectId) {
        let request = Request::new("undo", name.qualified());
        let Some(id) = self.find_existing(name) else {
            return self.refuse(request, Refusal::not_found(&name.kind, &name.name));
        };
        match previous_template(&self.workloads[id]) {
            Ok(previous) => self.amend(name, request, |template, _| *template = previous),
            Err(message) => self.refuse(request, Refusal::of_kubectl(message)),
        }
    }
}

fn of_deployment(name: &ObjectId, problem: &str) -> Refusal {
    Refusal::of_kubectl(format!("deployments.apps \"{}\" {problem}", name.name))
}

fn previous_template(entry: &WorkloadEntry) -> Result<Template, String> {
    if entry.is_paused {
        return Err("you cannot rollback a paused deployment; resume it first with 'kubectl rollout resume' and try again".to_owned());
    }
    let is_pruned =
        entry.spec.keeps_no_history && entry.status.as_ref().is_some_and(|status| !status.rolling);
    match entry.history[..] {
        [.., previous, _] if !is_pruned => Ok(Template::clone(&entry.revisions[previous].template)),
        _ if matches!(entry.spec.controller, Controller::Deployment { .. }) => Err(format!(
            "no rollout history found for deployment \"{}\"",
            entry.spec.id.name
        )),
        _ => Err("no last revision to roll back to".to_owned()),
    }
}
