//! Operators' objects: conditions that are derived from the cluster, a reconcile late.

use super::services::Services;
use super::turn::Turn;
use super::work_queue::WorkQueue;
use super::workloads::Workloads;
use crate::kernel::{Id, id};
use crate::kubelet::Context;
use crate::spec::{ConditionRule, Count, CustomObject, Dependency, ObjectId, Term};
use crate::trace::{Body, ObjectCondition, ObjectStatus};

id!(
    /// A place in the scenario's `objects`.
    OperatorId
);

/// What a condition may go by.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub workloads: &'a Workloads,
    pub services: &'a Services<'a>,
    pub dependencies: &'a [Dependency],
}

/// One object, with the status that was last written.
struct Operator<'a> {
    spec: &'a CustomObject,
    status: ObjectStatus,
    is_reconcile_due: bool,
}

/// Why a term does not hold.
struct Objection {
    reason: String,
    message: String,
}

/// All of the scenario's operators.
pub struct Operators<'a>(Vec<Operator<'a>>);

impl<'a> Operators<'a> {
    pub fn new(specs: &'a [CustomObject]) -> Self {
        let operators = specs.iter().map(|spec| Operator {
            spec,
            status: ObjectStatus {
                about: (&spec.id).into(),
                generation: 1,
                conditions: Vec::new(),
                deleting: false,
                gone: false,
            },
            is_reconcile_due: false,
        });
        Operators(operators.collect())
    }

    /// In a warm cluster each has long been reconciled.
    pub fn settle(&mut self, facts: Facts<'_>, cx: &Context<'_>) {
        for operator in &mut self.0 {
            operator.status = operator.derive(facts, cx);
        }
    }

    pub fn announce(&self, cx: &mut Context<'_>) {
        for operator in &self.0 {
            cx.emit(Body::Object(operator.status.clone()));
        }
    }

    /// Something has changed. Each whose status is now out of date is to be reconciled.
    pub fn notify(&mut self, facts: Facts<'_>, queue: &mut WorkQueue, cx: &Context<'_>) {
        for (id, operator) in OperatorId::enumerate(&mut self.0) {
            if !operator.is_reconcile_due
                && !operator.status.gone
                && operator.derive(facts, cx) != operator.status
            {
                operator.is_reconcile_due = true;
                queue.add(cx.now + operator.spec.reconcile, Turn::Reconcile(id));
            }
        }
    }

    pub fn reconcile(&mut self, id: OperatorId, facts: Facts<'_>, cx: &mut Context<'_>) {
        let operator = &mut self.0[id];
        let status = operator.derive(facts, cx);
        operator.is_reconcile_due = false;
        if operator.status != status && !operator.status.gone {
            operator.status = status.clone();
            cx.emit(Body::Object(status));
        }
    }

    /// The object with this name, unless it is gone.
    pub fn find(&self, name: &ObjectId) -> Option<OperatorId> {
        let is_it = |operator: &Operator<'_>| operator.spec.id == *name && !operator.status.gone;
        self.0.iter().position(is_it).map(OperatorId::new)
    }

    pub fn edit(&mut self, id: OperatorId, cx: &mut Context<'_>) {
        let status = &mut self.0[id].status;
        status.generation += 1;
        cx.emit(Body::Object(status.clone()));
    }

    /// A deletion is an edit too. An object with a finalizer stays until a reconcile lets it go.
    pub fn delete(&mut self, id: OperatorId, cx: &mut Context<'_>) {
        let operator = &mut self.0[id];
        operator.status.deleting = true;
        operator.status.gone = operator.spec.finalizer.is_empty();
        self.edit(id, cx);
    }
}

impl Operator<'_> {
    /// The status that a reconcile would write now.
    fn derive(&self, facts: Facts<'_>, cx: &Context<'_>) -> ObjectStatus {
        let mut status = ObjectStatus {
            conditions: Vec::new(),
            ..self.status.clone()
        };
        let first_objection = |terms: &[Term], status: &ObjectStatus| {
            terms
                .iter()
                .find_map(|term| objection(term, status, facts, cx))
        };
        for rule in &self.spec.conditions {
            let objection = first_objection(&rule.when, &status);
            status
                .conditions
                .push(condition(rule, objection, status.generation));
        }
        status.gone = status.deleting && first_objection(&self.spec.finalizer, &status).is_none();
        status
    }
}

fn condition(
    rule: &ConditionRule,
    objection: Option<Objection>,
    generation: u32,
) -> ObjectCondition {
    let holds = objection.is_none();
    let Objection { reason, message } = objection.unwrap_or_else(|| Objection {
        reason: rule.reason.as_deref().unwrap_or("Reconciled").to_owned(),
        message: rule.message.clone().unwrap_or_default(),
    });
    ObjectCondition {
        kind: rule.name.as_str().into(),
        status: holds.into(),
        reason: reason.into(),
        message,
        observed_generation: generation,
    }
}

/// `status` has the conditions that come before the one that the term is of.
fn objection(
    term: &Term,
    status: &ObjectStatus,
    facts: Facts<'_>,
    cx: &Context<'_>,
) -> Option<Objection> {
    let because = |reason: &str, message: String| Objection {
        reason: reason.to_owned(),
        message,
    };
    let unless_within = |wanted: &Count, ready: u32, reason, what: &str, of: &ObjectId| {
        let holds = wanted.contains(ready.into());
        (!holds).then(|| because(reason, format!("ready {what} of {of} are not {wanted}")))
    };
    match term {
        Term::ReadyReplicas(name, wanted) => {
            let ready = facts.workloads.ready_replicas(name);
            unless_within(wanted, ready, "WaitingForReplicas", "replicas", name)
        }
        Term::ReadyEndpoints(name, wanted) => {
            let ready = facts
                .services
                .find(name)
                .map_or(0, |id| facts.services.ready_endpoints(id));
            unless_within(wanted, ready, "WaitingForEndpoints", "endpoints", name)
        }
        Term::Dependency(index) => {
            let name = &facts.dependencies[*index].name;
            let is_down = cx.dependency_latency[*index].is_none();
            is_down.then(|| because("DependencyDown", format!("{name} is down")))
        }
        Term::Condition(name) => {
            let mut earlier = status.conditions.iter();
            let holds =
                earlier.any(|each| each.kind.as_str() == name && each.condition().is_true());
            (!holds).then(|| because(&format!("Not{name}"), format!("{name} is not True")))
        }
        Term::Deleting(wanted) if *wanted == status.deleting => None,
        Term::Deleting(true) => Some(because("NotDeleting", String::new())),
        Term::Deleting(false) => Some(because(
            "Deleting",
            "the object is being deleted".to_owned(),
        )),
    }
}
