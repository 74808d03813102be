//! The lifecycle parts of `kubectl describe`.

mod objects;
mod page;
mod pod;

use page::Page;
pub use pod::describe_probe;
use std::collections::BTreeMap;

use super::folded::Folded;
use super::live::all_at;
use crate::kernel::Time;
use crate::spec::PodSpec;
use crate::trace::{Body, ClusterState, Header, ObjectRef, Of, Record, Row};

/// The state and the folded events of every object that is there.
pub struct Described<'a> {
    header: &'a Header,
    pub state: ClusterState,
    events: BTreeMap<(ObjectRef, String), Folded>,
}

fn key_of(row: &Row) -> (ObjectRef, String) {
    (
        ObjectRef {
            namespace: row.pod.namespace.clone(),
            object: format!("pod/{}", row.pod.name),
        },
        row.pod.uid.clone(),
    )
}

impl<'a> Described<'a> {
    pub fn new(header: &'a Header) -> Self {
        Described {
            header,
            state: ClusterState::default(),
            events: BTreeMap::new(),
        }
    }

    pub fn note(&mut self, record: Record) {
        match &record.body {
            Body::Event(event) => {
                self.events
                    .entry((event.about.clone(), event.uid.clone()))
                    .or_default()
                    .note(record.t, event, self.header);
            }
            Body::Workload(status) if status.gone && status.owner.is_some() => {
                self.events
                    .remove(&(ObjectRef::clone(&status.about), String::new()));
            }
            Body::Row(row) if row.gone => _ = self.events.remove(&key_of(row)),
            Body::Row(row) => {
                self.events.entry(key_of(row)).or_default().second =
                    row.created_at.unwrap_or_default()
            }
            _ => {}
        }
        self.state.apply(record);
    }

    pub(super) fn events_of(&self, row: &Row) -> Option<&Folded> {
        self.events.get(&key_of(row))
    }

    /// Empty where nothing matches.
    pub fn describe(&self, of: &Of, now: Time) -> String {
        let state = &self.state;
        let mut pages: Vec<Page> = of
            .rows(state, self.header)
            .into_iter()
            .map(|row| self.pod(row, now))
            .collect();
        pages.extend(
            state
                .workloads
                .iter()
                .filter(|(id, _)| of.includes(id))
                .map(|(id, status)| self.workload(id, status, now)),
        );
        pages.extend(
            state
                .endpoints
                .keys()
                .filter(|id| of.includes(id))
                .map(|id| self.service(id, now)),
        );
        pages.extend(
            state
                .objects
                .keys()
                .filter(|id| of.includes(id))
                .map(|id| self.object(id)),
        );
        for (id, budget) in state.budgets.iter().filter(|(id, _)| of.includes(id)) {
            pages.push(self.budget(id, budget, now));
        }
        for (id, autoscaler) in state.autoscalers.iter().filter(|(id, _)| of.includes(id)) {
            pages.push(self.autoscaler(id, autoscaler, now));
        }
        for (id, node) in of.nodes(state, self.header) {
            pages.push(self.node(&id, node, now));
        }
        pages
            .iter()
            .map(Page::render)
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    fn events(&self, page: &mut Page, key: &(ObjectRef, String), pod: Option<&PodSpec>, now: Time) {
        let none = Folded::default();
        let folded = self.events.get(key).unwrap_or(&none);
        let table = folded.table(
            &key.0.object,
            now,
            pod,
            self.header.settings.version.traits(),
        );
        page.table(
            "Events",
            table.iter().map(|row| all_at(row, now)).collect(),
            true,
        );
    }
}
