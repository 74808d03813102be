//! Picking objects out of a trace by kind and name.

use super::{ClusterState, Header, NodeStatus, Row};
use crate::kernel::Id;
use crate::spec::{NodeId, ObjectId, canonical_kind, limits};

/// `all`, `KIND` or `KIND/NAME`.
#[derive(Clone, Debug, PartialEq)]
pub struct Of {
    kind: String,
    name: Option<String>,
}

impl Of {
    pub fn new(text: &str) -> Of {
        let (kind, name) = text.split_once('/').unzip();
        let kind = match kind.unwrap_or(text) {
            "endpoints" | "ep" => "service".to_owned(),
            kind => canonical_kind(kind),
        };
        Of {
            kind,
            name: name.map(str::to_owned),
        }
    }

    pub fn kind(kind: &str) -> Of {
        Of {
            kind: kind.to_owned(),
            name: None,
        }
    }

    pub fn is_pods(&self) -> bool {
        self.kind == "pod"
    }

    pub fn is_jobs(&self) -> bool {
        self.kind == "job" && self.name.is_none()
    }

    pub fn includes(&self, id: &ObjectId) -> bool {
        let is_kind = self.kind == "all"
            || self.kind == id.kind
            || self.kind.strip_suffix('s') == Some(&id.kind)
            || self.kind == "job" && id.kind == "cronjob";
        let is_named = |name: &String| {
            *name == id.name || name.split_once('/') == Some((&id.namespace, &id.name))
        };
        is_kind && self.name.as_ref().is_none_or(is_named)
    }

    /// A pod also goes by its workload's name.
    pub fn includes_pod(
        &self,
        namespace: &str,
        name: &str,
        spec: Option<usize>,
        header: &Header,
    ) -> bool {
        let owner = spec
            .and_then(|spec| header.specs.get(spec))
            .map(|spec| spec.id.name.as_str());
        [Some(name), owner]
            .into_iter()
            .flatten()
            .any(|name| self.includes(&ObjectId::new("pod", namespace, name)))
    }

    fn includes_row(&self, row: &Row, header: &Header) -> bool {
        self.name.is_none() && self.is_pods()
            || self.includes_pod(&row.pod.namespace, &row.pod.name, row.spec, header)
    }

    /// `all` has the nodes only once something has happened to one.
    pub fn nodes<'a>(
        &self,
        state: &'a ClusterState,
        header: &Header,
    ) -> Vec<(ObjectId, &'a NodeStatus)> {
        if self.kind != "node" && state.nodes.is_empty() {
            return Vec::new();
        }
        let mut ids: Vec<ObjectId> = NodeId::all(header.nodes.min(limits::NODES) as usize)
            .map(NodeId::object)
            .collect();
        let is_spare = |id: &ObjectId| NodeId::named(&id.name, header.nodes).is_none();
        let others = state
            .nodes
            .iter()
            .filter(|(id, it)| is_spare(id) && !it.is_removed);
        ids.extend(others.map(|(id, _)| id.clone()));
        let status = |id: &ObjectId| state.nodes.get(id).unwrap_or(NodeStatus::UNTOUCHED);
        ids.into_iter()
            .filter(|id| self.includes(id))
            .map(|id| {
                let status = status(&id);
                (id, status)
            })
            .collect()
    }

    pub fn rows<'a>(&self, state: &'a ClusterState, header: &Header) -> Vec<&'a Row> {
        state
            .pods
            .values()
            .filter(|row| self.includes_row(row, header))
            .collect()
    }
}
