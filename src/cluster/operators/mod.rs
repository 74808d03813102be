//! Operators' objects: conditions that are derived from the cluster, a reconcile late.

mod terms;

use std::collections::{BTreeMap, BTreeSet};

use terms::{Judge, Objection};

use super::store::budgets::Budgets;
use super::store::services::Services;
use super::store::workloads::Workloads;
use super::turn::Turn;
use super::work_queue::WorkQueue;
use crate::cluster::ids::OperatorId;
use crate::kernel::{Id, Time};
use crate::kubelet::Context;
use crate::spec::{ConditionRule, CustomObject, Dependency, ObjectId, Term, Watched};
use crate::trace::{Body, ObjectCondition, ObjectStatus};

/// What a condition may go by.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub workloads: &'a Workloads,
    pub services: &'a Services<'a>,
    pub dependencies: &'a [Dependency],
    pub dependency_latency: &'a [Option<Time>],
    pub budgets: &'a Budgets<'a>,
}

/// One object, with the status that was last written.
pub struct Operator<'a> {
    spec: &'a CustomObject,
    status: ObjectStatus,
    is_reconcile_due: bool,
}

/// All of the scenario's operators.
pub struct Operators<'a> {
    operators: Vec<Operator<'a>>,
    by_name: BTreeMap<&'a ObjectId, OperatorId>,
    /// Those whose status a change of each may put out of date. Each watches its own object too.
    watchers: BTreeMap<Watched<'a>, BTreeSet<OperatorId>>,
    /// Those that are to be looked at when any operator is next notified.
    stale: BTreeSet<OperatorId>,
}

impl<'a> Operators<'a> {
    pub fn new(specs: &'a [CustomObject]) -> Self {
        let operators = specs.iter().map(|spec| Operator {
            spec,
            status: ObjectStatus {
                about: (&spec.id).into(),
                generation: 1,
                conditions: Vec::new(),
                deleting: false,
                gone: !spec.exists,
            },
            is_reconcile_due: false,
        });
        let mut watchers = BTreeMap::<_, BTreeSet<_>>::new();
        for (id, spec) in OperatorId::all(specs.len()).zip(specs) {
            let terms = spec
                .conditions
                .iter()
                .flat_map(|rule| &rule.when)
                .chain(&spec.finalizer);
            for watched in terms
                .flat_map(Term::watched)
                .chain([Watched::Object(&spec.id)])
            {
                watchers.entry(watched).or_default().insert(id);
            }
        }
        Operators {
            operators: operators.collect(),
            by_name: specs
                .iter()
                .map(|spec| &spec.id)
                .zip(OperatorId::all(specs.len()))
                .collect(),
            watchers,
            stale: BTreeSet::new(),
        }
    }

    /// For a change that no watch tells of by itself, as that of a workload's ready pods.
    pub fn note_change(&mut self, changed: Watched<'_>) {
        let watchers: &BTreeMap<Watched<'_>, _> = &self.watchers;
        self.stale
            .extend(watchers.get(&changed).into_iter().flatten());
    }

    /// In a warm cluster each has long been reconciled. A condition never turns False for another's
    /// turning True, so this ends.
    pub fn settle(&mut self, facts: Facts<'_>) {
        self.stale.extend(OperatorId::all(self.operators.len()));
        while let Some(id) = self.stale.pop_first() {
            if let Some(status) = self.update(id, facts) {
                self.operators[id].status = status;
                self.note_change(Watched::Object(&self.operators[id].spec.id));
            }
        }
    }

    pub fn announce(&self, cx: &mut Context<'_>) {
        for operator in self
            .operators
            .iter()
            .filter(|operator| !operator.status.gone)
        {
            cx.emit(Body::Object(operator.status.clone()));
        }
    }

    /// Something has changed. Each whose status is now out of date is to be reconciled.
    pub fn notify(
        &mut self,
        changed: Watched<'_>,
        facts: Facts<'_>,
        queue: &mut WorkQueue,
        now: Time,
    ) {
        self.note_change(changed);
        while let Some(id) = self.stale.pop_first() {
            if !self.operators[id].is_reconcile_due && self.update(id, facts).is_some() {
                self.operators[id].is_reconcile_due = true;
                queue.add(now + self.operators[id].spec.reconcile, Turn::Reconcile(id));
            }
        }
    }

    /// Returns the status, if it has changed.
    pub fn reconcile(&mut self, id: OperatorId, facts: Facts<'_>) -> Option<ObjectStatus> {
        self.operators[id].is_reconcile_due = false;
        let status = self.update(id, facts)?;
        self.operators[id].status = status.clone();
        Some(status)
    }

    /// The status that a reconcile would write now, unless it is the one that stands.
    fn update(&self, id: OperatorId, facts: Facts<'_>) -> Option<ObjectStatus> {
        let own = &self.operators[id];
        if own.status.gone {
            return None;
        }
        let objection = |terms: &[Term], status: &ObjectStatus| {
            let judge = Judge {
                own,
                status,
                all: self,
                facts,
            };
            judge.first_objection(terms).map(|(_, objection)| objection)
        };
        let mut status = ObjectStatus {
            conditions: Vec::new(),
            ..own.status.clone()
        };
        for rule in &own.spec.conditions {
            let objection = objection(&rule.when, &status);
            status
                .conditions
                .push(condition(rule, objection, status.generation));
        }
        status.gone = status.deleting && objection(&own.spec.finalizer, &status).is_none();
        (status != own.status).then_some(status)
    }

    /// Creates the object with this name, which is not there.
    pub fn create(&mut self, name: &ObjectId, cx: &mut Context<'_>) {
        let operator = &mut self.operators[self.by_name[name]];
        operator.status = ObjectStatus {
            about: name.into(),
            generation: 1,
            conditions: Vec::new(),
            deleting: false,
            gone: false,
        };
        cx.emit(Body::Object(operator.status.clone()));
    }

    /// The object with this name, unless it is gone.
    pub fn find(&self, name: &ObjectId) -> Option<OperatorId> {
        self.by_name
            .get(name)
            .copied()
            .filter(|&id| !self.operators[id].status.gone)
    }

    pub fn edit(&mut self, id: OperatorId, cx: &mut Context<'_>) {
        let status = &mut self.operators[id].status;
        status.generation += 1;
        cx.emit(Body::Object(status.clone()));
    }

    /// A deletion is an edit too. An object with a finalizer stays until a reconcile lets it go.
    pub fn delete(&mut self, id: OperatorId, cx: &mut Context<'_>) {
        let operator = &mut self.operators[id];
        operator.status.deleting = true;
        operator.status.gone = operator.spec.finalizer.is_empty();
        self.edit(id, cx);
    }
}

fn condition(
    rule: &ConditionRule,
    objection: Option<Objection>,
    generation: u32,
) -> ObjectCondition {
    let holds = objection.is_none();
    let Objection {
        reason,
        message,
        waits_for,
    } = objection.unwrap_or_else(|| Objection {
        reason: rule.reason.as_deref().unwrap_or("Reconciled").to_owned(),
        message: rule.message.clone().unwrap_or_default(),
        waits_for: None,
    });
    ObjectCondition {
        kind: rule.name.as_str().into(),
        status: holds.into(),
        reason: reason.into(),
        message,
        observed_generation: generation,
        waits_for,
    }
}
