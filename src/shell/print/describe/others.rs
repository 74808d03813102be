//! The objects that make no pods.

use super::page::Page;
use crate::shell::objects::json::{items, or, pairs, word, word_or};
use crate::shell::objects::kinds::Kind;
use crate::shell::objects::{Object, Store, first_few, selector_text};
use crate::view::autoscaler::described;
use crate::view::table::strings;

pub fn service(page: &mut Page, object: &Object, store: &Store) {
    let spec = &object.json["spec"];
    page.labels_and_annotations(object);
    page.field(0, "Selector", selector_text(&spec["selector"]));
    page.field(0, "Type", word(&spec["type"]));
    page.optional(0, "IP Family Policy", &spec["ipFamilyPolicy"]);
    page.optional(0, "IP Families", &spec["ipFamilies"][0]);
    page.optional(0, "IP", &spec["clusterIP"]);
    page.optional(0, "IPs", &spec["clusterIP"]);
    page.optional(0, "External Name", &spec["externalName"]);
    let mut slices = store.list(&Kind::of("endpointslice"), Some(&object.id.namespace), None);
    slices.retain(|it| it.json["metadata"]["ownerReferences"][0]["name"] == *object.id.name);
    for port in items(&spec["ports"]) {
        let (name, protocol) = (word_or(&port["name"], "<unset>"), word(&port["protocol"]));
        page.line(
            0,
            &["Port:", &name, &format!("{}/{protocol}", port["port"])],
        );
        page.field(
            0,
            "TargetPort",
            format!("{}/{protocol}", word(&port["targetPort"])),
        );
        port.get("nodePort")
            .iter()
            .for_each(|it| page.line(0, &["NodePort:", &name, &format!("{it}/{protocol}")]));
        let mut addresses = Vec::new();
        for slice in &slices {
            let target = items(&slice.json["ports"])
                .iter()
                .find(|it| it["name"] == word(&port["name"]));
            let ready = items(&slice.json["endpoints"])
                .iter()
                .filter(|it| it["conditions"]["ready"] == true);
            addresses.extend(ready.filter_map(|it| {
                Some(format!("{}:{}", word(&it["addresses"][0]), target?["port"]))
            }));
        }
        page.field(
            0,
            "Endpoints",
            first_few(addresses, if slices.is_empty() { "<none>" } else { "" }),
        );
    }
    page.field(0, "Session Affinity", word(&spec["sessionAffinity"]));
    page.optional(0, "Internal Traffic Policy", &spec["internalTrafficPolicy"]);
}

fn port_cells(port: &serde_json::Value) -> Vec<String> {
    vec![
        word_or(&port["name"], "<unset>"),
        word(&port["port"]),
        word(&port["protocol"]),
    ]
}

pub fn endpoint_slice(page: &mut Page, object: &Object, _: &Store) {
    page.labels_and_annotations(object);
    page.field(0, "AddressType", word(&object.json["addressType"]));
    let rows = items(&object.json["ports"]).iter().map(port_cells);
    page.table("Ports", &["Name", "Port", "Protocol"], rows);
    page.heading(0, "Endpoints");
    for endpoint in items(&object.json["endpoints"]) {
        page.field(2, "- Addresses", word(&endpoint["addresses"][0]));
        page.heading(4, "Conditions");
        page.field(6, "Ready", &endpoint["conditions"]["ready"]);
        page.field(4, "Hostname", "<unset>");
        page.field(
            4,
            "TargetRef",
            format!("Pod/{}", word(&endpoint["targetRef"]["name"])),
        );
        page.field(4, "NodeName", word(&endpoint["nodeName"]));
        page.field(4, "Zone", "<unset>");
    }
}

pub fn endpoints(page: &mut Page, object: &Object, _: &Store) {
    page.labels_and_annotations(object);
    page.heading(0, "Subsets");
    for subset in items(&object.json["subsets"]) {
        for (name, key) in [
            ("Addresses", "addresses"),
            ("NotReadyAddresses", "notReadyAddresses"),
        ] {
            let all: Vec<String> = items(&subset[key])
                .iter()
                .map(|it| word(&it["ip"]))
                .collect();
            page.field(2, name, or(all.join(","), "<none>"));
        }
        page.heading(2, "Ports");
        page.line(4, &["Name", "Port", "Protocol"]);
        page.line(4, &["----", "----", "--------"]);
        items(&subset["ports"])
            .iter()
            .for_each(|port| page.line(4, &port_cells(port)));
        page.line(0, &[""]);
    }
}

/// It has no list of events.
pub fn namespace(mut page: Page, object: &Object) -> String {
    page.labels_and_annotations(object);
    page.field(0, "Status", word(&object.json["status"]["phase"]));
    page.render() + "\nNo resource quota.\n\nNo LimitRange resource.\n"
}

fn conditions(page: &mut Page, object: &Object) {
    if let all @ [_, ..] = items(&object.json["status"]["conditions"]) {
        let rows = all.iter().map(|it| {
            ["type", "status", "reason", "message"]
                .map(|key| word(&it[key]))
                .into()
        });
        page.table("Conditions", &["Type", "Status", "Reason", "Message"], rows);
    }
}

pub fn autoscaler(page: &mut Page, object: &Object, store: &Store) {
    page.labels_and_annotations(object);
    page.created(object);
    let Some(status) = store.state.autoscalers.get(&object.id) else {
        page.field(
            0,
            "Reference",
            store.missing_target(&object.id).unwrap_or_default(),
        );
        page.optional(0, "Min replicas", &object.json["spec"]["minReplicas"]);
        page.optional(0, "Max replicas", &object.json["spec"]["maxReplicas"]);
        return conditions(page, object);
    };
    page.field(0, "Reference", &status.reference);
    page.field(0, "Metrics", "( current / target )");
    status
        .metrics
        .iter()
        .map(described)
        .for_each(|(name, value)| page.field(2, &name, value));
    page.field(0, "Min replicas", status.min_replicas);
    page.field(0, "Max replicas", status.max_replicas);
    let kind = word(&object.json["spec"]["scaleTargetRef"]["kind"]);
    page.field(
        0,
        &format!("{kind} pods"),
        format!(
            "{} current / {} desired",
            status.current_replicas, status.desired_replicas
        ),
    );
    conditions(page, object);
}

pub fn budget(page: &mut Page, object: &Object, _: &Store) {
    let (spec, status) = (&object.json["spec"], &object.json["status"]);
    page.optional(0, "Min available", &spec["minAvailable"]);
    page.optional(0, "Max unavailable", &spec["maxUnavailable"]);
    page.field(0, "Selector", selector_text(&spec["selector"]));
    page.heading(0, "Status");
    for (name, key) in [
        ("Allowed disruptions", "disruptionsAllowed"),
        ("Current", "currentHealthy"),
        ("Desired", "desiredHealthy"),
        ("Total", "expectedPods"),
    ] {
        page.field(4, name, &status[key]);
    }
}

pub fn node(page: &mut Page, object: &Object, store: &Store) {
    let (spec, status) = (&object.json["spec"], &object.json["status"]);
    page.field(0, "Roles", "<none>");
    page.list(0, "Labels", pairs(&object.json["metadata"]["labels"]));
    page.created(object);
    let taints = items(&spec["taints"]).iter().map(|it| {
        let value = it
            .get("value")
            .map(|value| format!("={}", word(value)))
            .unwrap_or_default();
        format!("{}{value}:{}", word(&it["key"]), word(&it["effect"]))
    });
    page.list(0, "Taints", taints.collect());
    page.field(0, "Unschedulable", spec["unschedulable"] == true);
    conditions(page, object);
    page.section(
        0,
        "Addresses",
        items(&status["addresses"])
            .iter()
            .map(|it| vec![word(&it["type"]) + ":", word(&it["address"])])
            .collect(),
    );
    let rows = store.state.pods.values();
    let own: Vec<_> = rows
        .filter(|row| row.node.as_deref() == Some(&object.id.name) && !row.phase.is_terminal())
        .collect();
    page.field(
        0,
        "Non-terminated Pods",
        format!("({} in total)", own.len()),
    );
    page.line(2, &["Namespace", "Name"]);
    page.line(2, &["---------", "----"]);
    own.iter()
        .for_each(|row| page.line(2, &strings([&row.pod.namespace, &row.pod.name])));
}

pub fn any(page: &mut Page, object: &Object, _: &Store) {
    page.labels_and_annotations(object);
    page.field(0, "Kind", &object.kind.name);
    page.optional(0, "Generation", &object.json["metadata"]["generation"]);
    conditions(page, object);
}
