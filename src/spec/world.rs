//! What surrounds the pods: dependencies and operators' objects.

use super::{Count, ObjectId};
use crate::kernel::Time;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dependency {
    pub name: String,
    /// Set where the dependency is a simulated Service, which is up while it has a ready endpoint.
    pub service: Option<ObjectId>,
    pub spells: Vec<Spell>,
    pub overload: Option<Overload>,
}

/// An outage, or with `latency` a slow spell. It covers `from..to`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spell {
    pub from: Time,
    pub to: Time,
    pub latency: Option<Time>,
}

/// Down while more than `above` dependants are starting, and for `lasts` after.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overload {
    pub above: u32,
    pub lasts: Time,
}

/// An operator's object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CustomObject {
    pub id: ObjectId,
    pub reconcile: Time,
    /// It is there at 0. Otherwise an action creates it.
    pub exists: bool,
    /// What its spec says it is to do, in a word of the scenario's.
    pub mode: String,
    /// Each comes after those that it names.
    pub conditions: Vec<ConditionRule>,
    /// A deletion waits until all of these hold.
    pub finalizer: Vec<Term>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConditionRule {
    pub name: String,
    pub when: Vec<Term>,
    /// While it is True. While it is False they name the term that fails.
    pub reason: Option<String>,
    pub message: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    ReadyReplicas(ObjectId, Count),
    ReadyEndpoints(ObjectId, Count),
    Dependency(usize),
    Condition(String),
    Deleting(bool),
    /// A condition of another object is True, and not stale.
    ConditionOf(ObjectId, String),
    Exists(ObjectId, bool),
    Mode(String),
    /// All the terms of at least one of these lists hold.
    Any(Vec<Vec<Term>>),
}

/// Something whose change may turn a term.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watched<'a> {
    Object(&'a ObjectId),
    Dependency(usize),
}

impl Term {
    /// What it goes by, besides its own object.
    pub fn watched(&self) -> Vec<Watched<'_>> {
        match self {
            Term::ReadyReplicas(id, _)
            | Term::ReadyEndpoints(id, _)
            | Term::ConditionOf(id, _)
            | Term::Exists(id, _) => vec![Watched::Object(id)],
            Term::Dependency(index) => vec![Watched::Dependency(*index)],
            Term::Any(alternatives) => alternatives
                .iter()
                .flatten()
                .flat_map(Term::watched)
                .collect(),
            Term::Condition(_) | Term::Deleting(_) | Term::Mode(_) => Vec::new(),
        }
    }

    /// The conditions of its own object that it names.
    pub fn own_conditions(&self) -> Vec<&str> {
        match self {
            Term::Condition(name) => vec![name],
            Term::Any(alternatives) => alternatives
                .iter()
                .flatten()
                .flat_map(Term::own_conditions)
                .collect(),
            _ => Vec::new(),
        }
    }
}
