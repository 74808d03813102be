//! A workload's manifest beside a paste, which supplies what the paste lacks of its pods.

use super::probe::{is_rewritten, set_probe};
use crate::diagnose::facts::{ContainerEvidence, PodEvidence};
use crate::spec::Role;

/// The pod that a workload makes.
pub struct Template {
    /// In lower case. It is empty where the paste does not say.
    kind: String,
    namespace: Option<String>,
    pub name: Option<String>,
    pod: PodEvidence,
}

impl Template {
    pub fn new(
        kind: &str,
        namespace: Option<String>,
        name: Option<String>,
        pod: PodEvidence,
    ) -> Template {
        Template {
            kind: kind.to_ascii_lowercase(),
            namespace,
            name,
            pod,
        }
    }

    /// Whether it may make the pod, where its name is one that the pod's points to.
    pub fn may_make(&self, pod: &PodEvidence) -> bool {
        let is_elsewhere =
            self.namespace.is_some() && pod.namespace.is_some() && self.namespace != pod.namespace;
        let kind = pod
            .workload()
            .filter(|_| pod.owner.is_some())
            .map(|id| id.kind);
        let has_namesake =
            |own: &ContainerEvidence| own.name().is_none() || self.namesake(own).is_some();
        let shares_container = pod.containers.is_empty() || pod.containers.iter().any(has_namesake);
        !is_elsewhere
            && shares_container
            && kind.is_none_or(|kind| self.kind.is_empty() || kind == self.kind)
    }

    pub fn supply(&self, pod: &mut PodEvidence) {
        if pod.owner.is_none() && !self.kind.is_empty() {
            pod.owner = self.name.clone().map(|name| (self.kind.clone(), name));
        }
        if self.kind == "pod" && pod.name.is_none() {
            pod.name.clone_from(&self.name);
        }
        pod.namespace = pod.namespace.take().or(self.namespace.clone());
        pod.restart_policy = pod.restart_policy.or(self.pod.restart_policy);
        pod.grace = pod.grace.or(self.pod.grace);
        for own in &mut pod.containers {
            if let Some(given) = self.namesake(own).or(self
                .only_one()
                .filter(|_| own.name().is_none() && !own.is_init()))
            {
                let is_listed_with = |other: &&ContainerEvidence| {
                    (other.spec.role == Role::Regular) == (given.spec.role == Role::Regular)
                };
                own.place = self
                    .pod
                    .containers
                    .iter()
                    .filter(is_listed_with)
                    .position(|other| other.name() == given.name());
                supply_container(own, given);
            }
        }
    }

    fn namesake(&self, own: &ContainerEvidence) -> Option<&ContainerEvidence> {
        self.pod
            .containers
            .iter()
            .find(|given| given.name() == own.name())
    }

    fn only_one(&self) -> Option<&ContainerEvidence> {
        let mut running = self.pod.containers.iter().filter(|it| !it.is_init());
        running.next().filter(|_| running.next().is_none())
    }
}

/// The pod's own settings hold, since the manifest may have been changed since. Only the manifest
/// knows what a probe asked before a mesh rewrote it.
fn supply_container(own: &mut ContainerEvidence, given: &ContainerEvidence) {
    for (kind, probe) in given.spec.probes() {
        match own.spec.probe(kind) {
            Some(rewritten) if is_rewritten(&rewritten.handler) => {
                let probe = crate::spec::Probe {
                    handler: probe.handler.clone(),
                    ..rewritten.clone()
                };
                set_probe(&mut own.spec, kind, Some(probe));
            }
            None if !own.has_spec => set_probe(&mut own.spec, kind, Some(probe.clone())),
            _ => continue,
        }
        own.probe_lines[kind as usize].clone_from(&given.probe_lines[kind as usize]);
    }
    if !own.has_spec {
        own.spec.name.clone_from(&given.spec.name);
        own.spec.ports.clone_from(&given.spec.ports);
        own.spec.limits = own.spec.limits.or(given.spec.limits);
        own.memory_limit = own.memory_limit.take().or(given.memory_limit.clone());
    }
    own.spec.role = given.spec.role;
    own.has_spec = true;
}
