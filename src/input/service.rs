//! A Service.

use super::bundle::Draft;
use super::field::Field;
use super::workload::check_metadata;
use super::{Diagnostics, handler, known};
use crate::spec::{Selector, Service};

pub fn service(draft: &Draft, log: &Diagnostics) -> Service {
    let root = Field::root(&draft.node, log);
    check_metadata(&root);
    let bare = Service {
        id: draft.id.clone(),
        origin: draft.node.origin.clone(),
        ..Service::default()
    };
    let Some(spec) = root.get("spec") else {
        return bare;
    };
    let target = |port: &Field<'_>| {
        let target = port
            .get("targetPort")
            .filter(|target| !matches!(target.node.text(), Some("0" | "")));
        handler::port(&target.or_else(|| port.require("port"))?)
    };
    Service {
        selector: known::SERVICE
            .check(&spec)
            .get("selector")
            .map(|selector| Selector(selector.labels()))
            .unwrap_or_default(),
        target_ports: spec.list("ports").iter().filter_map(target).collect(),
        headless: spec.node.text_at(&["clusterIP"]) == Some("None"),
        publish_not_ready_addresses: spec.flag("publishNotReadyAddresses"),
        ..bare
    }
}
