//! A scenario's `dependencies`.

use crate::spec::{Dependency, ObjectId, Overload, Spell, limits};
use std::collections::BTreeMap;

use super::keys;
use crate::input::Diagnostic;
use crate::input::catalog::Catalog;
use crate::input::document::diagnostic::suggest;
use crate::input::document::field::Field;
use crate::input::document::yaml::{Node, Value};
use crate::input::manifest::bundle::Kind;
use crate::kernel::Time;

/// A key as a value, so that a mistake in it is reported as one in any other name.
pub fn key_node(name: &str, field: &Field<'_>) -> Node {
    Node {
        value: Value::Scalar(name.into(), false),
        origin: field.key_origin.clone(),
    }
}

pub fn service_named(name: &str, field: &Field<'_>, catalog: &Catalog) -> Option<ObjectId> {
    let key = key_node(name, field);
    catalog
        .find(
            &Field {
                node: &key,
                ..field.clone()
            },
            "Service",
            |entry| entry.kind == Some(Kind::Service),
        )
        .map(|entry| entry.id.clone())
}

/// The entries of a mapping that is searched at each step of a simulation.
pub fn few_entries<'a>(root: &Field<'a>, key: &str) -> Vec<(&'a str, Field<'a>)> {
    let Some(field) = root.get(key) else {
        return Vec::new();
    };
    let entries = field.entries();
    if entries.len() > limits::FAULTS_IN_A_LIST {
        return field
            .past_limit(format!(
                "{} entries are past the limit of {}",
                entries.len(),
                limits::FAULTS_IN_A_LIST
            ))
            .unwrap_or_default();
    }
    entries
}

/// Those that are declared, and each Service that an app has named as one.
pub struct Dependencies<'a> {
    pub all: Vec<Dependency>,
    index: BTreeMap<String, usize>,
    pub catalog: &'a Catalog,
}

impl<'a> Dependencies<'a> {
    pub fn new(root: &Field<'_>, catalog: &'a Catalog) -> Self {
        let mut dependencies = Dependencies {
            all: Vec::new(),
            index: BTreeMap::new(),
            catalog,
        };
        for (name, field) in few_entries(root, "dependencies") {
            field.check_keys(keys::DEPENDENCY);
            let spells = [("outages", keys::OUTAGE), ("slow", keys::SLOW)]
                .into_iter()
                .flat_map(|(key, keys)| {
                    let spells = field.get(key).map(|list| list.few()).unwrap_or_default();
                    spells
                        .into_iter()
                        .filter_map(move |field| spell(field.check_keys(keys), key == "slow"))
                });
            let overload = field.get("overload").and_then(|overload| {
                let above = overload
                    .check_keys(keys::OVERLOAD)
                    .require("above")?
                    .unsigned()?;
                Some(Overload {
                    above,
                    lasts: overload.require("for")?.positive_time()?,
                })
            });
            let service = name
                .contains('/')
                .then(|| service_named(name, &field, catalog))
                .flatten();
            dependencies.push(Dependency {
                name: name.to_owned(),
                service,
                spells: spells.collect(),
                overload,
            });
        }
        dependencies
    }

    fn push(&mut self, dependency: Dependency) -> usize {
        self.index.insert(dependency.name.clone(), self.all.len());
        self.all.push(dependency);
        self.all.len() - 1
    }

    pub fn index_of(&mut self, name: &str, field: &Field<'_>) -> Option<usize> {
        if let Some(&index) = self.index.get(name) {
            return Some(index);
        }
        if name.contains('/') {
            let service = Some(service_named(name, field, self.catalog)?);
            return Some(self.push(Dependency {
                name: name.to_owned(),
                service,
                ..Dependency::default()
            }));
        }
        let help = suggest(name, &Vec::from_iter(self.index.keys()));
        let help = help.unwrap_or_else(|| {
            format!("declare it under `dependencies`, or write service/{name} for a Service")
        });
        field.log.add(
            Diagnostic::error(format!("`{name}` matches no dependency"))
                .at(field.key_origin)
                .help(help),
        );
        None
    }
}

fn spell(field: &Field<'_>, is_slow: bool) -> Option<Spell> {
    let (from, lasts) = (
        field.require("at")?.time()?,
        field
            .get("for")
            .map_or(Some(Time::NEVER), |lasts| lasts.positive_time())?,
    );
    Some(Spell {
        from,
        to: from + lasts,
        latency: if is_slow {
            Some(field.require("latency")?.time()?)
        } else {
            None
        },
    })
}
