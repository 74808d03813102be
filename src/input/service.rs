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
    known::SERVICE.check(&spec);
    let is_external_name = spec.node.text_at(&["type"]) == Some("ExternalName");
    let labels = spec.get("selector").map(|selector| selector.labels());
    Service {
        selector: match labels {
            Some(labels) if !is_external_name => Selector(labels),
            _ => Selector::default(),
        },
        is_external_name,
        target_ports: spec.list("ports").iter().filter_map(target).collect(),
        headless: spec.node.text_at(&["clusterIP"]) == Some("None"),
        publish_not_ready_addresses: spec.flag("publishNotReadyAddresses"),
        ..bare
    }
}
