//! What the API server demands of the parts of a pod spec that do not bear on its lifecycle
//! (`ValidatePodSpec`). A manifest that breaks one of these never makes a pod.

use std::collections::BTreeSet;

use super::names::{Syntax, check_key, check_labels};
use super::resources::{check_pod_resources, check_resources};
use crate::input::document::field::Field;
use crate::spec::Traits;

/// What only a Pod is held to, and not a template.
pub fn check_images(pod: &Field<'_>) {
    for container in pod
        .list("initContainers")
        .iter()
        .chain(&pod.list("containers"))
    {
        if let Some(image) = container.get("image")
            && image.node.text().is_some_and(|text| text.trim() != text)
        {
            image.invalid::<()>("must not have leading or trailing whitespace");
        }
    }
}

/// `claims` are the volumes that a StatefulSet adds.
pub fn check_pod(pod: &Field<'_>, claims: &[&str], traits: Traits) {
    if traits.pod_level_resources {
        check_pod_resources(pod);
    }
    let mut volumes = BTreeSet::new();
    for volume in pod.list("volumes") {
        if let Some(name) = volume.require("name")
            && let Some(text) = Syntax::Label.check(&name)
            && !volumes.insert(text)
        {
            name.duplicate();
        }
        let entries = volume.entries();
        let mut sources = entries
            .iter()
            .filter(|(key, source)| *key != "name" && !source.node.is_null());
        if let Some((_, second)) = sources.nth(1) {
            second.error("Forbidden: may not specify more than 1 volume type");
        }
    }
    volumes.extend(claims);
    for container in pod
        .list("initContainers")
        .iter()
        .chain(&pod.list("containers"))
    {
        check_mounts(container, &volumes);
        check_variables(container);
        check_ports(container, pod.flag("hostNetwork"));
        check_resources(container);
    }

    if let Some(policy) = pod.given("dnsPolicy")
        && policy.one_of(&["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"])
            == Some("None")
    {
        pod.require("dnsConfig");
    }
    if let Some(selector) = pod.get("nodeSelector") {
        selector.labels();
        check_labels(&selector);
    }
    for (key, syntax) in [
        ("hostname", Syntax::Label),
        ("subdomain", Syntax::Label),
        ("nodeName", Syntax::Subdomain),
        ("serviceAccountName", Syntax::Subdomain),
        ("priorityClassName", Syntax::Subdomain),
    ] {
        if let Some(name) = pod.given(key) {
            syntax.check(&name);
        }
    }
    if let Some(node) = pod.given("nodeName")
        && !pod.list("schedulingGates").is_empty()
    {
        node.error("Forbidden: cannot be set until all schedulingGates have been cleared");
    }
    for (list, key) in [
        ("readinessGates", "conditionType"),
        ("schedulingGates", "name"),
    ] {
        for name in pod.list(list).iter().filter_map(|gate| gate.get(key)) {
            check_key(&name, name.node.text().unwrap_or_default());
        }
    }
}

fn check_mounts(container: &Field<'_>, volumes: &BTreeSet<&str>) {
    let mut paths = BTreeSet::new();
    for mount in container.list("volumeMounts") {
        if let Some(name) = mount.require("name")
            && let Some(text) = name.string()
            && !volumes.contains(text)
        {
            let help = "add it to the pod's `volumes`".to_owned();
            name.error_with(format!("Not found: \"{text}\""), help);
        }
        if let Some(path) = mount.require("mountPath")
            && !paths.insert(path.string())
        {
            path.invalid::<()>("must be unique");
        }
    }
}

fn check_variables(container: &Field<'_>) {
    for variable in container.list("env") {
        variable.require("name");
        for key in ["secretKeyRef", "configMapKeyRef"] {
            if let Some(reference) = variable.at("valueFrom").get(key) {
                reference.require("key");
            }
        }
        if variable.string_at("value").is_some()
            && let Some(source) = variable.get("valueFrom")
        {
            source.error("Invalid value: may not be specified when `value` is not empty");
        }
    }
    for word in container
        .list("command")
        .iter()
        .chain(&container.list("args"))
    {
        if !word.node.is_null() {
            word.string();
        }
    }
}

fn check_ports(container: &Field<'_>, is_host_network: bool) {
    for port in container.list("ports") {
        if let Some(protocol) = port.given("protocol") {
            protocol.one_of(&["SCTP", "TCP", "UDP"]);
        }
        if let Some(host_port) = port.get("hostPort")
            && let Some(number @ 1..) = host_port.between(0, u16::MAX.into())
            && is_host_network
            && port.get("containerPort").and_then(|own| own.integer()) != Some(number)
        {
            host_port.invalid::<()>("must match `containerPort` when `hostNetwork` is true");
        }
    }
}
