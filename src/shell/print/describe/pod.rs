//! A pod, and a workload's template of one.

use serde_json::Value;

use super::page::{Page, capitalized, date};
use crate::kernel::Time;
use crate::shell::objects::json::{items, labels, or, pairs, word};
use crate::shell::objects::{Object, Store};
use crate::trace::Age;
use crate::view::describe::describe_probe;

pub fn pod(page: &mut Page, object: &Object, store: &Store) {
    let (metadata, spec, status) = (
        &object.json["metadata"],
        &object.json["spec"],
        &object.json["status"],
    );
    page.optional(0, "Priority", &spec["priority"]);
    page.optional(0, "Service Account", &spec["serviceAccountName"]);
    page.field(
        0,
        "Node",
        spec.get("nodeName").map_or("<none>".to_owned(), |node| {
            format!("{}/{}", word(node), word(&status["hostIP"]))
        }),
    );
    status
        .get("startTime")
        .iter()
        .for_each(|time| page.field(0, "Start Time", date(time)));
    page.labels_and_annotations(object);
    let has_ended = status["phase"] == "Succeeded" || status["phase"] == "Failed";
    let seconds = |stamp: &str| {
        stamp
            .parse::<jiff::Timestamp>()
            .ok()
            .map(|it| it.as_second())
    };
    match seconds(&word(&metadata["deletionTimestamp"])).zip(seconds(&store.stamp(store.now))) {
        Some((deleted, now)) if !has_ended => {
            page.field(
                0,
                "Status",
                format!("Terminating (lasts {})", Age(Time::secs(now - deleted))),
            );
            page.field(
                0,
                "Termination Grace Period",
                format!("{}s", metadata["deletionGracePeriodSeconds"]),
            );
        }
        _ => page.field(0, "Status", word(&status["phase"])),
    }
    page.optional(0, "Reason", &status["reason"]);
    page.field(0, "IP", word(&status["podIP"]));
    page.section(
        0,
        "IPs",
        status
            .get("podIP")
            .iter()
            .map(|ip| vec!["IP:".to_owned(), word(ip)])
            .collect(),
    );
    page.controlled_by(object);
    containers(page, 0, spec, object, store);
    if let gates @ [_, ..] = items(&spec["readinessGates"]) {
        let status_of = |gate: &Value| {
            items(&status["conditions"])
                .iter()
                .find(|it| it["type"] == gate["conditionType"])
                .map(|it| word(&it["status"]))
        };
        let rows = gates.iter().map(|gate| {
            [
                word(&gate["conditionType"]),
                status_of(gate).unwrap_or("<none>".to_owned()),
            ]
        });
        statuses(page, "Readiness Gates", rows);
    }
    if let conditions @ [_, ..] = items(&status["conditions"]) {
        statuses(
            page,
            "Conditions",
            conditions
                .iter()
                .map(|it| [word(&it["type"]), word(&it["status"])]),
        );
    }
    volumes(page, 0, spec);
    page.field(0, "QoS Class", word(&status["qosClass"]));
    placement(page, 0, spec);
}

fn statuses(page: &mut Page, name: &str, rows: impl Iterator<Item = [String; 2]>) {
    page.heading(0, name);
    page.line(2, &["Type", "Status"]);
    rows.for_each(|[kind, status]| page.line(2, &[kind + " ", status]));
}

pub fn template(page: &mut Page, template: &Value, object: &Object, store: &Store) {
    page.heading(0, "Pod Template");
    page.list(2, "Labels", pairs(&template["metadata"]["labels"]));
    if template["metadata"]["annotations"].is_object() {
        page.annotations(2, &template["metadata"]);
    }
    containers(page, 2, &template["spec"], object, store);
    volumes(page, 2, &template["spec"]);
    placement(page, 2, &template["spec"]);
}

fn containers(page: &mut Page, depth: usize, spec: &Value, object: &Object, store: &Store) {
    let lists = [
        ("Init Containers", "initContainers", "initContainerStatuses"),
        ("Containers", "containers", "containerStatuses"),
    ];
    for (name, list, statuses) in lists
        .into_iter()
        .filter(|(_, list, _)| !items(&spec[list]).is_empty())
    {
        page.heading(depth, name);
        for each in items(&spec[list]) {
            page.heading(2 + depth / 2, &word(&each["name"]));
            let status = items(&object.json["status"][statuses])
                .iter()
                .find(|it| it["name"] == each["name"]);
            container(page, each, status, object, store);
        }
    }
}

fn container(
    page: &mut Page,
    container: &Value,
    status: Option<&Value>,
    object: &Object,
    store: &Store,
) {
    page.field(4, "Image", word(&container["image"]));
    let ports = items(&container["ports"]);
    for (name, key) in [("Port", "containerPort"), ("Host Port", "hostPort")] {
        let each = ports.iter().map(|it| {
            let name = it
                .get("name")
                .map(|name| format!(" ({})", word(name)))
                .unwrap_or_default();
            format!(
                "{}/{}{name}",
                it[key].as_u64().unwrap_or_default(),
                word(&it["protocol"])
            )
        });
        let plural = if ports.len() > 1 { "s" } else { "" };
        page.field(
            4,
            &format!("{name}{plural}"),
            or(each.collect::<Vec<_>>().join(", "), "<none>"),
        );
    }
    let mut section = |name: &str, lines: Vec<Vec<String>>| {
        if !lines.is_empty() {
            page.section(4, name, lines);
        }
    };
    for (name, key) in [("Command", "command"), ("Args", "args")] {
        let words: Vec<String> = items(&container[key]).iter().map(word).collect();
        section(
            name,
            words
                .iter()
                .flat_map(|it| it.split('\n'))
                .map(|line| vec![line.to_owned()])
                .collect(),
        );
    }
    if let Some(status) = status {
        state(page, "State", &status["state"]);
        state(page, "Last State", &status["lastState"]);
        page.field(4, "Ready", capitalized(&status["ready"]));
        page.field(4, "Restart Count", &status["restartCount"]);
    }
    for (name, key) in [("Limits", "limits"), ("Requests", "requests")] {
        let amounts = labels(&container["resources"][key]);
        if !amounts.is_empty() {
            page.section(
                4,
                name,
                amounts
                    .into_iter()
                    .map(|(name, amount)| vec![name + ":", amount])
                    .collect(),
            );
        }
    }
    let kubectl = store
        .header
        .kubectl
        .unwrap_or(store.header.settings.version);
    let containers = object.spec.iter().flat_map(|spec| &spec.pod.containers);
    for own in containers.filter(|it| container["name"] == *it.name) {
        for (name, probe) in [
            ("Liveness", &own.liveness_probe),
            ("Readiness", &own.readiness_probe),
            ("Startup", &own.startup_probe),
        ] {
            probe.iter().for_each(|probe| {
                page.field(
                    4,
                    name,
                    describe_probe(probe, kubectl.traits().describe_spells_thresholds),
                )
            });
        }
    }
    page.section(
        4,
        "Environment",
        items(&container["env"]).iter().map(variable).collect(),
    );
    let mounts = items(&container["volumeMounts"]).iter().map(|it| {
        let mode = if it["readOnly"] == true { "ro" } else { "rw" };
        vec![format!(
            "{} from {} ({mode})",
            word(&it["mountPath"]),
            word(&it["name"])
        )]
    });
    page.section(4, "Mounts", mounts.collect());
}

fn variable(variable: &Value) -> Vec<String> {
    let source = &variable["valueFrom"];
    let key = |of: &Value, middle: &str| {
        format!(
            "<set to the key '{}' {middle} '{}'>",
            word(&of["key"]),
            word(&of["name"])
        )
    };
    let value = match () {
        () if source["secretKeyRef"].is_object() => key(&source["secretKeyRef"], "in secret"),
        () if source["configMapKeyRef"].is_object() => {
            key(&source["configMapKeyRef"], "of config map")
        }
        () if source["fieldRef"].is_object() => {
            format!(" (v1:{})", word(&source["fieldRef"]["fieldPath"]))
        }
        () => word(&variable["value"]),
    };
    vec![word(&variable["name"]) + ":", value]
}

fn state(page: &mut Page, name: &str, state: &Value) {
    for (key, title) in [
        ("running", "Running"),
        ("waiting", "Waiting"),
        ("terminated", "Terminated"),
    ] {
        let Some(fields) = state.get(key) else {
            continue;
        };
        page.field(4, name, title);
        page.optional(6, "Reason", &fields["reason"]);
        page.optional(6, "Exit Code", &fields["exitCode"]);
        for (name, key) in [("Started", "startedAt"), ("Finished", "finishedAt")] {
            fields
                .get(key)
                .iter()
                .for_each(|time| page.field(6, name, date(time)));
        }
    }
}

/// Only their names, since podsim does not model what is in them.
fn volumes(page: &mut Page, depth: usize, spec: &Value) {
    page.section(
        depth,
        "Volumes",
        items(&spec["volumes"])
            .iter()
            .map(|it| vec![word(&it["name"]) + ":"])
            .collect(),
    );
}

fn placement(page: &mut Page, depth: usize, spec: &Value) {
    page.list(depth, "Node-Selectors", pairs(&spec["nodeSelector"]));
    let tolerations = items(&spec["tolerations"]).iter().map(|it| {
        let part = |key: &str, before: &str, after: &str| {
            it.get(key)
                .map(|value| format!("{before}{}{after}", word(value)))
                .unwrap_or_default()
        };
        let exists = if it["operator"] == "Exists" {
            " op=Exists"
        } else {
            ""
        };
        let text = [
            &part("key", "", ""),
            &part("value", "=", ""),
            &part("effect", ":", ""),
            exists,
            &part("tolerationSeconds", " for ", "s"),
        ]
        .concat();
        text.trim_start().to_owned()
    });
    page.list(depth, "Tolerations", tolerations.collect());
}
