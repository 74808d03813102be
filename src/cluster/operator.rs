//! Operators' objects: conditions that are derived from the cluster, a reconcile late.

use super::Cluster;
use super::turn::Turn;
use crate::kernel::Time;
use crate::spec::{Count, CustomObject, ObjectId, Term};
use crate::trace::{Body, ObjectCondition, ObjectStatus};

pub struct Operator<'a> {
    spec: &'a CustomObject,
    status: ObjectStatus,
    due: Time,
}

impl<'a> Operator<'a> {
    pub fn new(spec: &'a CustomObject) -> Self {
        let status = ObjectStatus {
            about: (&spec.id).into(),
            generation: 1,
            conditions: Vec::new(),
            deleting: false,
            gone: false,
        };
        Operator {
            spec,
            status,
            due: Time::NEVER,
        }
    }
}

impl Cluster<'_, '_> {
    pub fn begin_operators(&mut self) {
        for index in 0..self.operators.len() {
            if self.warming {
                self.operators[index].status = self.derive(index);
            }
            self.cx
                .emit(Body::Object(self.operators[index].status.clone()));
        }
        self.poke_operators();
    }

    /// Something that a condition may go by has changed.
    pub fn poke_operators(&mut self) {
        if self.warming {
            return;
        }
        for index in 0..self.operators.len() {
            let operator = &self.operators[index];
            if operator.due == Time::NEVER
                && !operator.status.gone
                && self.derive(index) != operator.status
            {
                self.operators[index].due = self.cx.now + operator.spec.reconcile;
                self.agenda
                    .add(self.operators[index].due, Turn::Reconcile(index));
            }
        }
    }

    pub fn reconcile(&mut self, index: usize) {
        let (status, operator) = (self.derive(index), &mut self.operators[index]);
        operator.due = Time::NEVER;
        if operator.status != status && !operator.status.gone {
            operator.status = status.clone();
            self.cx.emit(Body::Object(status));
        }
    }

    /// An edit or a deletion, either of which raises the generation. Returns whether the object is there.
    pub fn change_object(&mut self, id: &ObjectId, delete: bool) -> bool {
        let Some(operator) = self
            .operators
            .iter_mut()
            .find(|operator| operator.spec.id == *id && !operator.status.gone)
        else {
            return false;
        };
        operator.status.generation += 1;
        operator.status.deleting |= delete;
        operator.status.gone = delete && operator.spec.finalizer.is_empty();
        self.cx.emit(Body::Object(operator.status.clone()));
        self.poke_operators();
        true
    }

    /// The status that a reconcile would write now.
    fn derive(&self, index: usize) -> ObjectStatus {
        let Operator { spec, status, .. } = &self.operators[index];
        let mut status = ObjectStatus {
            conditions: Vec::new(),
            ..status.clone()
        };
        for rule in &spec.conditions {
            let unmet = rule.when.iter().find_map(|term| self.unmet(term, &status));
            let value = unmet.is_none();
            let met = || {
                (
                    rule.reason.clone().unwrap_or_else(|| "Reconciled".into()),
                    rule.message.clone().unwrap_or_default(),
                )
            };
            let ((reason, message), name) = (unmet.unwrap_or_else(met), rule.name.clone());
            status.conditions.push(ObjectCondition {
                kind: name.into(),
                status: value.into(),
                reason: reason.into(),
                message,
                observed_generation: status.generation,
            });
        }
        status.gone = status.deleting
            && spec
                .finalizer
                .iter()
                .all(|term| self.unmet(term, &status).is_none());
        status
    }

    /// The reason and the message, if the term does not hold.
    fn unmet(&self, term: &Term, status: &ObjectStatus) -> Option<(String, String)> {
        let count = |id: &ObjectId, ready: u32, wanted: &Count, what: &str, reason: &str| {
            (!wanted.contains(ready.into())).then(|| {
                (
                    reason.to_owned(),
                    format!("ready {what} of {id} are not {wanted}"),
                )
            })
        };
        match term {
            Term::ReadyReplicas(id, wanted) => {
                let ready = self
                    .owner_index
                    .get(id)
                    .map_or(0, |&owner| self.owners[owner].tally.ready);
                count(id, ready, wanted, "replicas", "WaitingForReplicas")
            }
            Term::ReadyEndpoints(id, wanted) => count(
                id,
                self.services.ready(id),
                wanted,
                "endpoints",
                "WaitingForEndpoints",
            ),
            Term::Dependency(index) => {
                let name = &self.scenario.dependencies[*index].name;
                self.cx.dependency_latency[*index]
                    .is_none()
                    .then(|| ("DependencyDown".into(), format!("{name} is down")))
            }
            Term::Condition(name) => {
                let holds = status.conditions.iter().any(|condition| {
                    condition.kind.as_str() == name && condition.condition().is_true()
                });
                (!holds).then(|| (format!("Not{name}"), format!("{name} is not True")))
            }
            Term::Deleting(wanted) if *wanted == status.deleting => None,
            Term::Deleting(true) => Some(("NotDeleting".into(), String::new())),
            Term::Deleting(false) => {
                Some(("Deleting".into(), "the object is being deleted".into()))
            }
        }
    }
}
