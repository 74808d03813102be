//! What the API server fills in (pkg/apis/*/v1/defaults.go).

use serde_json::{Value, json};

use super::json::{fill, items_mut, mapping, word};

pub const CONTAINER_LISTS: [&str; 2] = ["initContainers", "containers"];

/// The manifest as the API server would store it, less what it generates.
pub fn defaulted(mut manifest: Value) -> Value {
    mapping(&mut manifest, &[]).shift_remove("status");
    let generated = [
        "creationTimestamp",
        "generation",
        "managedFields",
        "resourceVersion",
        "uid",
    ];
    mapping(&mut manifest, &["metadata"]).retain(|key, _| !generated.contains(&key.as_str()));
    let kind = word(&manifest["kind"]);
    if let Some(spec) = manifest.get_mut("spec").filter(|spec| spec.is_object()) {
        match &*kind {
            "Pod" => pod_spec(spec),
            "Service" => service(spec),
            "HorizontalPodAutoscaler" => fill(spec, &[], json!({"minReplicas": 1})),
            _ => controller(&kind, spec),
        }
    }
    manifest
}

pub fn controller(kind: &str, spec: &mut Value) {
    let mut strategy = |key: &str, rolling: Value| {
        fill(spec, &[key], json!({"type": "RollingUpdate"}));
        if spec[key]["type"] == "RollingUpdate" {
            fill(spec, &[key, "rollingUpdate"], rolling);
        }
    };
    let fields = match kind {
        "Deployment" => {
            strategy(
                "strategy",
                json!({"maxSurge": "25%", "maxUnavailable": "25%"}),
            );
            json!({"progressDeadlineSeconds": 600, "revisionHistoryLimit": 10})
        }
        "StatefulSet" => {
            strategy("updateStrategy", json!({"partition": 0}));
            json!({
                "persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Retain", "whenScaled": "Retain"},
                "podManagementPolicy": "OrderedReady", "revisionHistoryLimit": 10,
            })
        }
        "DaemonSet" => {
            strategy(
                "updateStrategy",
                json!({"maxSurge": 0, "maxUnavailable": 1}),
            );
            json!({"revisionHistoryLimit": 10})
        }
        "Job" => json!({
            "backoffLimit": if spec["backoffLimitPerIndex"].is_null() { 6 } else { i32::MAX },
            "completionMode": "NonIndexed", "completions": spec["parallelism"].is_null().then_some(1),
            "manualSelector": false, "parallelism": 1, "suspend": false,
            "podReplacementPolicy": if spec["podFailurePolicy"].is_null() { "TerminatingOrFailed" } else { "Failed" },
        }),
        "CronJob" => {
            json!({"concurrencyPolicy": "Allow", "failedJobsHistoryLimit": 1, "successfulJobsHistoryLimit": 3, "suspend": false})
        }
        _ => json!({}),
    };
    fill(spec, &[], fields);
    for path in ["/template/spec", "/jobTemplate/spec/template/spec"] {
        spec.pointer_mut(path).into_iter().for_each(pod_spec);
    }
}

fn service(spec: &mut Value) {
    fill(
        spec,
        &[],
        json!({"sessionAffinity": "None", "type": "ClusterIP"}),
    );
    if spec["type"] != "ExternalName" {
        fill(
            spec,
            &[],
            json!({"internalTrafficPolicy": "Cluster", "ipFamilies": ["IPv4"], "ipFamilyPolicy": "SingleStack"}),
        );
    }
    for port in items_mut(spec, "ports") {
        let defaults = json!({"protocol": "TCP", "targetPort": port["port"]});
        fill(port, &[], defaults);
    }
}

fn pod_spec(spec: &mut Value) {
    let defaults = json!({
        "dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "schedulerName": "default-scheduler",
        "securityContext": {}, "terminationGracePeriodSeconds": 30,
    });
    fill(spec, &[], defaults);
    for list in CONTAINER_LISTS {
        items_mut(spec, list).iter_mut().for_each(container);
    }
}

fn container(container: &mut Value) {
    let image = word(&container["image"]);
    let name = image.rsplit('/').next().unwrap_or_default();
    let is_latest = name.ends_with(":latest") || !name.contains([':', '@']);
    let defaults = json!({
        "imagePullPolicy": if is_latest { "Always" } else { "IfNotPresent" }, "resources": {},
        "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
    });
    fill(container, &[], defaults);
    for port in items_mut(container, "ports") {
        fill(port, &[], json!({"protocol": "TCP"}));
    }
    for path in [
        "/livenessProbe",
        "/readinessProbe",
        "/startupProbe",
        "/lifecycle/postStart",
        "/lifecycle/preStop",
    ] {
        let Some(handler) = container.pointer_mut(path).filter(|it| it.is_object()) else {
            continue;
        };
        if path.ends_with("Probe") {
            fill(
                handler,
                &[],
                json!({"failureThreshold": 3, "periodSeconds": 10, "successThreshold": 1, "timeoutSeconds": 1}),
            );
        }
        if handler["httpGet"].is_object() {
            fill(
                handler,
                &["httpGet"],
                json!({"path": "/", "scheme": "HTTP"}),
            );
        }
    }
    for list in ["/resources/limits", "/resources/requests"] {
        let quantities = container.pointer_mut(list).and_then(Value::as_object_mut);
        for quantity in quantities.into_iter().flat_map(|it| it.values_mut()) {
            *quantity = match quantity.as_f64().filter(|number| number.fract() != 0.0) {
                Some(number) => format!("{}m", (number * 1000.0).round()).into(),
                None => word(quantity).into(),
            };
        }
    }
}

/// What admission adds to a pod, and to no template.
pub fn admit(spec: &mut Value) {
    fill(
        spec,
        &[],
        json!({"enableServiceLinks": true, "preemptionPolicy": "PreemptLowerPriority"}),
    );
    if spec["priorityClassName"].is_null() {
        fill(spec, &[], json!({"priority": 0}));
    }
    let mut tolerations = super::json::items(&spec["tolerations"]).to_vec();
    for key in [
        "node.kubernetes.io/not-ready",
        "node.kubernetes.io/unreachable",
    ] {
        if tolerations
            .iter()
            .all(|it| it["key"] != key && !it["key"].is_null())
        {
            tolerations.push(json!({"effect": "NoExecute", "key": key, "operator": "Exists", "tolerationSeconds": 300}));
        }
    }
    super::json::set(spec, &[], json!({"tolerations": tolerations}));
    for list in CONTAINER_LISTS {
        for container in items_mut(spec, list) {
            if let limits @ Value::Object(_) = container["resources"]["limits"].clone() {
                fill(container, &["resources", "requests"], limits);
            }
        }
    }
}
