//! The objects of the API, as JSON and as rows. A [`Store`] follows a simulation, and makes them on demand.

mod cluster;
pub mod defaults;
pub mod json;
pub mod kinds;
mod pod;
mod service;
mod store;
mod workload;

use std::sync::Arc;

use serde_json::{Value, json};

use self::json::{set, word};
use self::kinds::Kind;
pub use self::service::{api_service_id, first_few};
pub use self::store::{BEFORE_THE_SESSION, CHANGE_CAUSE, Namespaces, Store};
pub use self::workload::selector_text;
use crate::kernel::{Draws, Fingerprint, Time};
use crate::spec::{Condition, ObjectId, Workload};
use crate::view::live::{Live, since, text};

/// A cell of an object's row.
pub struct Cell {
    pub heading: &'static str,
    pub value: Live,
    /// Only `-o wide` shows it.
    pub is_wide: bool,
}

pub struct Object {
    pub kind: Kind,
    pub id: ObjectId,
    pub json: Value,
    pub cells: Vec<Cell>,
    /// What its pod, or its template, was made from.
    pub spec: Option<Arc<Workload>>,
}

impl Object {
    fn cell(&mut self, heading: &'static str, value: impl ToString) {
        self.live_cells([(heading, text(value))]);
    }

    fn live_cells(&mut self, cells: impl IntoIterator<Item = (&'static str, Live)>) {
        let each = cells.into_iter();
        self.cells.extend(each.map(|(heading, value)| Cell {
            heading,
            value,
            is_wide: false,
        }));
    }

    fn age(&mut self, created: Time) {
        self.live_cells([("AGE", since(created))]);
    }

    fn wide_cell(&mut self, heading: &'static str, value: impl ToString) {
        let value = text(json::or(value.to_string(), "<none>"));
        self.cells.push(Cell {
            heading,
            value,
            is_wide: true,
        });
    }

    /// As `deployment.apps/web`.
    pub fn title(&self) -> String {
        format!("{}/{}", self.kind.singular_with_group(), self.id.name)
    }

    /// As an action names it.
    pub fn action_name(&self) -> String {
        format!("{}/{}/{}", self.id.kind, self.id.namespace, self.id.name)
    }

    /// As `ReplicaSet/web-7d4b9c`.
    pub fn controller(&self) -> Option<String> {
        let owner = self.json["metadata"]["ownerReferences"].get(0)?;
        Some(format!("{}/{}", word(&owner["kind"]), word(&owner["name"])))
    }
}

/// A number that is the same for an object in every session.
fn made_up(id: &ObjectId, purpose: &str) -> u64 {
    Draws::new(
        0,
        Fingerprint::default().text(purpose).and(id.fingerprint()),
    )
    .word(0u64, 0)
}

fn uid(id: &ObjectId) -> String {
    crate::cluster::uid_and_ip(id.fingerprint()).0
}

fn owned_by(owner: &ObjectId) -> Value {
    let kind = Kind::of(&owner.kind);
    json!([{"apiVersion": kind.api_version, "blockOwnerDeletion": true, "controller": true, "kind": kind.name, "name": owner.name, "uid": uid(owner)}])
}

/// Which objects are asked for.
#[derive(Clone, Copy)]
struct Scope<'a> {
    namespace: Option<&'a str>,
    name: Option<&'a str>,
}

impl Scope<'_> {
    fn includes(self, namespace: &str, name: &str) -> bool {
        self.namespace
            .is_none_or(|it| it == namespace || namespace.is_empty())
            && self.name.is_none_or(|it| it == name)
    }

    fn has(self, id: &ObjectId) -> bool {
        self.includes(&id.namespace, &id.name)
    }
}

impl Store {
    /// By namespace and name.
    pub fn list(&self, kind: &Kind, namespace: Option<&str>, name: Option<&str>) -> Vec<Object> {
        let (scope, key) = (Scope { namespace, name }, kind.key());
        let mut objects = match &*key {
            "pod" => self.pods(scope),
            "service" => self.services(scope),
            "endpointslice" => self.endpoint_slices(scope),
            "endpoints" => self.endpoints(scope),
            "event" => self.event_objects(scope),
            "node" => self.nodes(scope),
            "namespace" => self.namespace_objects(scope),
            "horizontalpodautoscaler" => self.autoscalers(scope),
            "poddisruptionbudget" => self.budgets(scope),
            _ => self.workloads_of_kind(&key, scope),
        };
        objects.extend(self.operators_objects(&key, scope));
        objects.sort_by(|one, other| one.id.cmp(&other.id));
        objects
    }

    pub fn get(&self, id: &ObjectId) -> Option<Object> {
        self.list(&Kind::of(&id.kind), Some(&id.namespace), Some(&id.name))
            .pop()
    }

    pub fn has(&self, id: &ObjectId) -> bool {
        self.get(id).is_some()
    }

    /// With what the API server gives every object, and its name as the first cell.
    fn object(&self, id: ObjectId, mut json: Value, created: Time) -> Object {
        let kind = Kind::of(&id.kind);
        let api_version = (!kind.api_version.is_empty()).then_some(&kind.api_version);
        json::fill(
            &mut json,
            &[],
            json!({"apiVersion": api_version, "kind": kind.name}),
        );
        let namespace = kind.is_namespaced().then_some(&id.namespace);
        let metadata = json!({"creationTimestamp": self.stamp(created), "name": id.name, "namespace": namespace, "uid": uid(&id)});
        set(&mut json, &["metadata"], metadata);
        let mut object = Object {
            kind,
            id,
            json,
            cells: Vec::new(),
            spec: None,
        };
        object.cell("NAME", object.id.name.clone());
        object
    }

    fn condition(&self, of: &ObjectId, condition: &Condition, message: Option<String>) -> Value {
        let changed = self.transition(of, condition).map(|time| self.stamp(time));
        json::without_zeros(json!({
            "lastTransitionTime": changed, "message": message, "reason": condition.reason,
            "status": condition.status, "type": condition.kind,
        }))
    }
}
