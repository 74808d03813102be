//! A Service (`ValidateService`).

use std::collections::BTreeSet;
use std::net::IpAddr;

use super::bundle::Draft;
use super::names::{Syntax, check_labels, check_metadata};
use super::{handler, known};
use crate::input::Diagnostics;
use crate::input::document::field::Field;
use crate::spec::{Port, Selector, Service, ServicePort, Traits};

pub fn service(draft: &Draft, traits: Traits, log: &Diagnostics) -> Service {
    let root = Field::root(&draft.node, log);
    let syntax = if traits.relaxed_service_name_validation {
        Syntax::Label
    } else {
        Syntax::LetterLabel
    };
    check_metadata(&root, syntax, None);
    let bare = Service {
        id: draft.id.clone(),
        origin: draft.node.origin.clone(),
        ..Service::default()
    };
    let Some(spec) = root.get("spec") else {
        return bare;
    };
    check_spec(known::SERVICE.check(&spec));
    let is_external_name = spec.node.text_at(&["type"]) == Some("ExternalName");
    let labels = spec.get("selector").map(|selector| selector.labels());
    Service {
        selector: match labels {
            Some(labels) if !is_external_name => Selector(labels),
            _ => Selector::default(),
        },
        is_external_name,
        ports: spec.list("ports").iter().filter_map(port).collect(),
        headless: spec.node.text_at(&["clusterIP"]) == Some("None"),
        publish_not_ready_addresses: spec.flag("publishNotReadyAddresses"),
        ..bare
    }
}

fn port(field: &Field<'_>) -> Option<ServicePort> {
    let port = field.get("port")?.port()?;
    let target = field
        .get("targetPort")
        .filter(|target| !matches!(target.node.text(), Some("0" | "")));
    Some(ServicePort {
        name: field.node.text_at(&["name"]).unwrap_or_default().to_owned(),
        port,
        target: match &target {
            Some(target) => handler::port(target)?,
            None => Port::Number(port),
        },
        origin: target.as_ref().unwrap_or(field).node.origin.clone(),
    })
}

fn check_spec(spec: &Field<'_>) {
    let types = ["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"];
    let kind = spec
        .given("type")
        .map_or(Some("ClusterIP"), |kind| kind.one_of(&types));
    let is_headless = spec.node.text_at(&["clusterIP"]) == Some("None");
    match kind {
        Some("ExternalName") => {
            spec.require("externalName");
            if let Some(address) = spec.given("clusterIP") {
                address.error("Forbidden: may not be set for ExternalName services");
            }
        }
        Some(kind @ ("LoadBalancer" | "NodePort")) if is_headless => {
            spec.at("clusterIP")
                .invalid::<()>(format!("may not be set to 'None' for {kind} services"));
        }
        _ if !is_headless && spec.list("ports").is_empty() => {
            spec.at("ports").error("Required value")
        }
        _ => {}
    }
    if let Some(address) = spec.given("clusterIP")
        && address
            .string()
            .is_some_and(|text| text != "None" && text.parse::<IpAddr>().is_err())
    {
        address.invalid::<()>("must be a valid IP address, or None");
    }
    if let Some(selector) = spec.get("selector") {
        check_labels(&selector);
    }
    if let Some(affinity) = spec.given("sessionAffinity") {
        affinity.one_of(&["ClientIP", "None"]);
    }
    check_ports(&spec.list("ports"), kind == Some("ClusterIP"));
}

fn check_ports(ports: &[Field<'_>], is_cluster_ip: bool) {
    let mut names = BTreeSet::new();
    let mut numbers = BTreeSet::new();
    for port in ports {
        match port.given("name") {
            Some(name) if !names.insert(Syntax::Label.check(&name)) => name.duplicate(),
            None if ports.len() > 1 => {
                let help = "give each port a name, since there are several".to_owned();
                port.at("name").error_with("Required value", help);
            }
            _ => {}
        }
        let protocol = port
            .given("protocol")
            .map_or(Some("TCP"), |it| it.one_of(&["SCTP", "TCP", "UDP"]));
        if let Some(number) = port.require("port").and_then(|number| number.port())
            && !numbers.insert((number, protocol))
        {
            port.error(format!("Duplicate value: port {number} is listed twice"));
        }
        if let Some(node_port) = port.get("nodePort")
            && node_port.integer() != Some(0)
            && is_cluster_ip
        {
            node_port.error("Forbidden: may not be used when `type` is 'ClusterIP'");
        }
    }
}
