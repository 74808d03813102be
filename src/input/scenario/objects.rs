//! A scenario's `objects`.

use std::collections::BTreeMap;

use super::keys;
use super::world::{Dependencies, few_entries};
use crate::input::document::diagnostic::suggest;
use crate::input::document::field::Field;
use crate::kernel::Time;
use crate::spec::{ConditionRule, Count, CustomObject, DEFAULT_NAMESPACE, ObjectId, Term};

pub fn object_ids(root: &Field<'_>) -> Vec<ObjectId> {
    few_entries(root, "objects")
        .iter()
        .filter_map(|(name, field)| object_id(name, field))
        .collect()
}

fn object_id(name: &str, field: &Field<'_>) -> Option<ObjectId> {
    match name.split('/').collect::<Vec<_>>()[..] {
        [kind, name] => Some(ObjectId::new(kind, DEFAULT_NAMESPACE, name)),
        [kind, namespace, name] => Some(ObjectId::new(kind, namespace, name)),
        _ => field.reject("an object is named KIND/NAME, as in platform/demo"),
    }
}

pub fn objects(root: &Field<'_>, dependencies: &mut Dependencies<'_>) -> Vec<CustomObject> {
    let mut fields = Vec::new();
    let mut conditions = BTreeMap::new();
    for (name, field) in few_entries(root, "objects") {
        if let Some(id) = object_id(name, &field) {
            let own = few_entries(field.check_keys(keys::OBJECT), "conditions");
            conditions.insert(id.clone(), own.iter().map(|&(name, _)| name).collect());
            fields.push((id, field, own));
        }
    }
    let mut objects = Vec::new();
    for (id, field, own) in fields {
        let mut reader = TermReader {
            own: &id,
            conditions: &conditions,
            dependencies,
        };
        let rules = own
            .iter()
            .map(|(name, field)| reader.rule(name, field))
            .collect();
        objects.push(CustomObject {
            reconcile: field.time_at("reconcile").unwrap_or(Time::SECOND),
            exists: field.get("exists").is_none() || field.flag("exists"),
            mode: field
                .get("mode")
                .and_then(|mode| mode.text())
                .unwrap_or_default()
                .to_owned(),
            conditions: in_order(rules, &field.get("conditions").unwrap_or(field.clone())),
            finalizer: field
                .get("finalizer")
                .map(|list| reader.terms(&list))
                .unwrap_or_default(),
            id,
        });
    }
    objects
}

/// Reads the terms of one object.
struct TermReader<'r, 'c> {
    own: &'r ObjectId,
    /// The names of each object's conditions.
    conditions: &'r BTreeMap<ObjectId, Vec<&'r str>>,
    dependencies: &'r mut Dependencies<'c>,
}

impl TermReader<'_, '_> {
    fn rule(&mut self, name: &str, field: &Field<'_>) -> ConditionRule {
        let Some(when) = field.get("when") else {
            return ConditionRule {
                name: name.to_owned(),
                when: self.terms(field),
                reason: None,
                message: None,
            };
        };
        field.check_keys(keys::CONDITION);
        let text = |key: &str| Some(field.get(key)?.text()?.to_owned());
        ConditionRule {
            name: name.to_owned(),
            when: self.terms(&when),
            reason: text("reason"),
            message: text("message"),
        }
    }

    fn terms(&mut self, list: &Field<'_>) -> Vec<Term> {
        list.few()
            .iter()
            .filter_map(|field| self.term(field))
            .collect()
    }

    fn term(&mut self, field: &Field<'_>) -> Option<Term> {
        if !field.node.is_map() {
            return Some(Term::Condition(self.condition(field, self.own)?));
        }
        field.check_keys(keys::TERM);
        let is_subject = |name: &&str| match *name {
            "readyReplicas" | "readyEndpoints" | "exists" => false,
            "condition" => field.get("object").is_none(),
            _ => true,
        };
        let subjects: Vec<&str> = keys::TERM
            .iter()
            .map(|key| key.name)
            .filter(is_subject)
            .collect();
        let (kind, subject) = field.choice(&subjects)?;
        if kind != "object"
            && let Some(exists) = field.get("exists")
        {
            return exists.reject("goes only with `object`");
        }
        let count = |key: &str, other: &str| match (field.get(key), field.get(other)) {
            (_, Some(other)) => other.reject(format!("a {kind} has `{key}`")),
            (Some(count), None) => count.count(),
            (None, None) => Some(Count {
                min: 1,
                max: u64::MAX,
            }),
        };
        let catalog = self.dependencies.catalog;
        let id = || Some(catalog.of_kind(&subject, kind)?.id.clone());
        Some(match kind {
            "any" if subject.few().is_empty() => subject.reject("needs at least one item")?,
            "any" => Term::Any(subject.few().iter().map(|item| self.terms(item)).collect()),
            "mode" => Term::Mode(subject.text()?.to_owned()),
            "object" => self.of_object(field, &catalog.find(&subject, "object", |_| true)?.id)?,
            "deleting" => Term::Deleting(subject.boolean()?),
            "dependency" => {
                Term::Dependency(self.dependencies.index_of(subject.text()?, &subject)?)
            }
            "service" => Term::ReadyEndpoints(id()?, count("readyEndpoints", "readyReplicas")?),
            "condition" => Term::Condition(self.condition(&subject, self.own)?),
            _ => Term::ReadyReplicas(id()?, count("readyReplicas", "readyEndpoints")?),
        })
    }

    fn of_object(&self, field: &Field<'_>, id: &ObjectId) -> Option<Term> {
        match (field.get("condition"), field.get("exists")) {
            (Some(_), Some(exists)) => {
                exists.reject("cannot go with `condition`; give each a term of its own")
            }
            (Some(name), None) if id == self.own => {
                Some(Term::Condition(self.condition(&name, id)?))
            }
            (Some(name), None) => Some(Term::ConditionOf(id.clone(), self.condition(&name, id)?)),
            (None, Some(exists)) => Some(Term::Exists(id.clone(), exists.boolean()?)),
            (None, None) => Some(Term::Exists(id.clone(), true)),
        }
    }

    /// The name of a condition that the object can have.
    fn condition(&self, field: &Field<'_>, of: &ObjectId) -> Option<String> {
        let name = field.text()?;
        let known: &[&str] = match (self.conditions.get(of), of.kind.as_str()) {
            (Some(names), _) => names,
            (None, "deployment") => &["Available", "Progressing"],
            (None, "job" | "cronjob") => &[
                "Complete",
                "Failed",
                "Suspended",
                "SuccessCriteriaMet",
                "FailureTarget",
            ],
            (None, _) => &[],
        };
        if !known.contains(&name) {
            let whose = if of == self.own {
                "this object".to_owned()
            } else {
                of.qualified()
            };
            field.error_with(
                format!("`{name}` matches no condition of {whose}"),
                suggest(name, known),
            );
            return None;
        }
        Some(name.to_owned())
    }
}

/// Puts each condition after those that it names, and otherwise keeps their order.
fn in_order(mut waiting: Vec<ConditionRule>, field: &Field<'_>) -> Vec<ConditionRule> {
    let mut places: BTreeMap<String, bool> = waiting
        .iter()
        .map(|rule| (rule.name.clone(), false))
        .collect();
    let blocker = |rule: &ConditionRule, placed: &BTreeMap<String, bool>| {
        let mut named = rule.when.iter().flat_map(Term::own_conditions);
        named.find(|name| !placed[*name]).map(str::to_owned)
    };
    let mut ordered = Vec::new();
    while let Some(next) = waiting
        .iter()
        .position(|rule| blocker(rule, &places).is_none())
    {
        places.insert(waiting[next].name.clone(), true);
        ordered.push(waiting.remove(next));
    }
    let (mut path, mut next) = (Vec::new(), waiting.first().map(|rule| rule.name.clone()));
    while let Some(name) = next {
        if let Some(first) = path.iter().position(|earlier| *earlier == name) {
            field.get(&name).unwrap_or(field.clone()).error(format!(
                "a cycle among conditions: {} -> {name}",
                path[first..].join(" -> ")
            ));
            break;
        }
        next = waiting
            .iter()
            .find(|rule| rule.name == name)
            .and_then(|rule| blocker(rule, &places));
        path.push(name);
    }
    ordered
}
