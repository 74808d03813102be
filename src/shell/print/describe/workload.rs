//! Each kind of workload.

use serde_json::Value;

use super::page::{Page, capitalized, date};
use super::pod::template;
use crate::shell::objects::json::{items, or, word, word_or};
use crate::shell::objects::kinds::Kind;
use crate::shell::objects::{Object, Store, selector_text};

fn count(number: &Value) -> u64 {
    number.as_u64().unwrap_or_default()
}

fn dependents(kind: &str, owner: &Object, store: &Store) -> Vec<Object> {
    let name = format!("{}/{}", owner.kind.name, owner.id.name);
    let mut all = store.list(&Kind::of(kind), Some(&owner.id.namespace), None);
    all.retain(|it| it.controller().as_ref() == Some(&name));
    all
}

fn selector(page: &mut Page, object: &Object) {
    page.field(
        0,
        "Selector",
        selector_text(&object.json["spec"]["selector"]),
    );
}

fn pods_and_template(page: &mut Page, object: &Object, store: &Store) {
    let pods = dependents("pod", object, store);
    let [running, waiting, succeeded, failed] =
        ["Running", "Pending", "Succeeded", "Failed"].map(|phase| {
            pods.iter()
                .filter(|it| it.json["status"]["phase"] == phase)
                .count()
        });
    page.field(
        0,
        "Pods Status",
        format!("{running} Running / {waiting} Waiting / {succeeded} Succeeded / {failed} Failed"),
    );
    template(page, &object.json["spec"]["template"], object, store);
}

pub fn deployment(page: &mut Page, object: &Object, store: &Store) {
    let (spec, status) = (&object.json["spec"], &object.json["status"]);
    page.created(object);
    page.labels_and_annotations(object);
    selector(page, object);
    let [updated, total, available, unavailable] = [
        "updatedReplicas",
        "replicas",
        "availableReplicas",
        "unavailableReplicas",
    ]
    .map(|key| count(&status[key]));
    let desired = &spec["replicas"];
    page.field(0, "Replicas", format!("{desired} desired | {updated} updated | {total} total | {available} available | {unavailable} unavailable"));
    page.field(0, "StrategyType", word(&spec["strategy"]["type"]));
    page.field(0, "MinReadySeconds", count(&spec["minReadySeconds"]));
    if let Some(rolling) = spec["strategy"].get("rollingUpdate") {
        let text = format!(
            "{} max unavailable, {} max surge",
            word(&rolling["maxUnavailable"]),
            word(&rolling["maxSurge"])
        );
        page.field(0, "RollingUpdateStrategy", text);
    }
    template(page, &spec["template"], object, store);
    let conditions = items(&status["conditions"]).iter();
    let rows = conditions.map(|it| {
        vec![
            word(&it["type"]) + " ",
            word(&it["status"]),
            word(&it["reason"]),
        ]
    });
    page.table("Conditions", &["Type", "Status", "Reason"], rows);
    let newest = store.revisions(&object.id).last().map(|it| &it.name);
    let sets = dependents("replicaset", object, store);
    for (name, is_new) in [("OldReplicaSets", false), ("NewReplicaSet", true)] {
        let these = sets
            .iter()
            .filter(|it| (Some(&it.id.name) == newest) == is_new);
        let each = these.map(|it| {
            format!(
                "{} ({}/{} replicas created)",
                it.id.name, it.json["status"]["replicas"], it.json["spec"]["replicas"]
            )
        });
        page.field(0, name, or(each.collect::<Vec<_>>().join(", "), "<none>"));
    }
}

pub fn replica_set(page: &mut Page, object: &Object, store: &Store) {
    selector(page, object);
    page.labels_and_annotations(object);
    page.controlled_by(object);
    page.field(
        0,
        "Replicas",
        format!(
            "{} current / {} desired",
            object.json["status"]["replicas"], object.json["spec"]["replicas"]
        ),
    );
    pods_and_template(page, object, store);
}

pub fn stateful_set(page: &mut Page, object: &Object, store: &Store) {
    let spec = &object.json["spec"];
    page.created(object);
    selector(page, object);
    page.labels_and_annotations(object);
    page.field(
        0,
        "Replicas",
        format!(
            "{} desired | {} total",
            spec["replicas"], object.json["status"]["replicas"]
        ),
    );
    page.field(0, "Update Strategy", word(&spec["updateStrategy"]["type"]));
    page.optional(
        2,
        "Partition",
        &spec["updateStrategy"]["rollingUpdate"]["partition"],
    );
    pods_and_template(page, object, store);
    let claims = items(&spec["volumeClaimTemplates"]).iter();
    page.section(
        0,
        "Volume Claims",
        claims
            .map(|it| vec!["Name:".to_owned(), word(&it["metadata"]["name"])])
            .collect(),
    );
}

pub fn daemon_set(page: &mut Page, object: &Object, store: &Store) {
    selector(page, object);
    page.field(
        0,
        "Node-Selector",
        selector_text(&object.json["spec"]["template"]["spec"]["nodeSelector"]),
    );
    page.labels_and_annotations(object);
    for (name, key) in [
        (
            "Desired Number of Nodes Scheduled",
            "desiredNumberScheduled",
        ),
        (
            "Current Number of Nodes Scheduled",
            "currentNumberScheduled",
        ),
        (
            "Number of Nodes Scheduled with Up-to-date Pods",
            "updatedNumberScheduled",
        ),
        (
            "Number of Nodes Scheduled with Available Pods",
            "numberAvailable",
        ),
        ("Number of Nodes Misscheduled", "numberMisscheduled"),
    ] {
        page.line(
            0,
            &[format!("{name}: {}", count(&object.json["status"][key]))],
        );
    }
    pods_and_template(page, object, store);
}

pub fn job(page: &mut Page, object: &Object, store: &Store) {
    let (spec, status) = (&object.json["spec"], &object.json["status"]);
    selector(page, object);
    page.labels_and_annotations(object);
    page.controlled_by(object);
    page.optional(0, "Parallelism", &spec["parallelism"]);
    page.field(0, "Completions", word_or(&spec["completions"], "<unset>"));
    for (name, key) in [
        ("Completion Mode", "completionMode"),
        ("Suspend", "suspend"),
        ("Backoff Limit", "backoffLimit"),
    ] {
        page.optional(0, name, &spec[key]);
    }
    page.field(0, "Start Time", date(&status["startTime"]));
    if let Some(time) = status.get("completionTime") {
        page.field(0, "Completed At", date(time));
        let duration = object.cells.iter().find(|cell| cell.heading == "DURATION");
        duration
            .iter()
            .for_each(|cell| page.field(0, "Duration", cell.value.at(store.now)));
    }
    let [active, ready, succeeded, failed] =
        ["active", "ready", "succeeded", "failed"].map(|key| count(&status[key]));
    page.field(
        0,
        "Pods Statuses",
        format!("{active} Active ({ready} Ready) / {succeeded} Succeeded / {failed} Failed"),
    );
    template(page, &spec["template"], object, store);
}

pub fn cron_job(page: &mut Page, object: &Object, store: &Store) {
    let (spec, job) = (
        &object.json["spec"],
        &object.json["spec"]["jobTemplate"]["spec"],
    );
    page.labels_and_annotations(object);
    page.field(0, "Schedule", word(&spec["schedule"]));
    page.field(0, "Concurrency Policy", word(&spec["concurrencyPolicy"]));
    page.field(0, "Suspend", capitalized(&spec["suspend"]));
    page.optional(
        0,
        "Successful Job History Limit",
        &spec["successfulJobsHistoryLimit"],
    );
    page.optional(
        0,
        "Failed Job History Limit",
        &spec["failedJobsHistoryLimit"],
    );
    page.field(
        0,
        "Starting Deadline Seconds",
        spec.get("startingDeadlineSeconds")
            .map_or("<unset>".to_owned(), |it| format!("{it}s")),
    );
    page.field(0, "Selector", "<unset>");
    page.field(0, "Parallelism", word_or(&job["parallelism"], "<unset>"));
    page.field(0, "Completions", word_or(&job["completions"], "<unset>"));
    template(page, &job["template"], object, store);
    page.field(
        0,
        "Last Schedule Time",
        date(&object.json["status"]["lastScheduleTime"]),
    );
    let has_ended = |job: &Object| {
        items(&job.json["status"]["conditions"])
            .iter()
            .any(|it| it["type"] == "Complete" || it["type"] == "Failed")
    };
    let active = dependents("job", object, store)
        .into_iter()
        .filter(|job| !has_ended(job));
    page.field(
        0,
        "Active Jobs",
        or(
            active.map(|job| job.id.name).collect::<Vec<_>>().join(", "),
            "<none>",
        ),
    );
}
