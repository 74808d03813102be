//! Workloads as the API has them, and the ReplicaSets of a Deployment.

use serde_json::{Value, json};

use super::defaults::{self, defaulted};
use super::json::{items, or, pairs, set, without_zeros, word};
use super::pod::set_images;
use super::store::{KnownWorkload, Revision, id_of};
use super::{Object, Scope, Store, owned_by, uid};
use crate::spec::{Condition, ConditionType, ObjectId};
use crate::trace::{Counts, Row, WorkloadStatus};
use crate::view::get::workload_cells;

const REVISION: &str = "deployment.kubernetes.io/revision";

pub(super) fn job_labels(job: &ObjectId) -> Value {
    json!({
        "batch.kubernetes.io/controller-uid": uid(job), "batch.kubernetes.io/job-name": job.name,
        "controller-uid": uid(job), "job-name": job.name,
    })
}

/// A `LabelSelector`, or a plain mapping, as `-l` would take it.
pub fn selector_text(selector: &Value) -> String {
    let is_plain = selector["matchLabels"].is_null() && selector["matchExpressions"].is_null();
    let mut terms = pairs(if is_plain {
        selector
    } else {
        &selector["matchLabels"]
    });
    for expression in items(&selector["matchExpressions"]) {
        let (key, values) = (
            word(&expression["key"]),
            items(&expression["values"]).iter().map(word),
        );
        terms.push(match &*word(&expression["operator"]).to_lowercase() {
            "exists" => key,
            "doesnotexist" => format!("!{key}"),
            operator => format!(
                "{key} {operator} ({})",
                values.collect::<Vec<_>>().join(",")
            ),
        });
    }
    terms.sort();
    or(terms.join(","), "<none>")
}

fn message_of(condition: &Condition, known: &KnownWorkload) -> Option<String> {
    let set = &known.revisions.last().unwrap_or(&known.template).name;
    Some(match condition.reason.as_ref()?.as_str() {
        "MinimumReplicasAvailable" => "Deployment has minimum availability.".to_owned(),
        "MinimumReplicasUnavailable" => "Deployment does not have minimum availability.".to_owned(),
        "NewReplicaSetAvailable" => format!("ReplicaSet \"{set}\" has successfully progressed."),
        "ReplicaSetUpdated" => format!("ReplicaSet \"{set}\" is progressing."),
        "ProgressDeadlineExceeded" => format!("ReplicaSet \"{set}\" has timed out progressing."),
        "DeploymentPaused" => "Deployment is paused".to_owned(),
        "DeploymentResumed" => "Deployment is resumed".to_owned(),
        "CompletionsReached" => "Reached expected number of succeeded pods".to_owned(),
        "BackoffLimitExceeded" => "Job has reached the specified backoff limit".to_owned(),
        "DeadlineExceeded" => "Job was active longer than specified deadline".to_owned(),
        _ => return None,
    })
}

fn counts_of(kind: &str, it: Counts) -> Value {
    let (mut optional, always) = match kind {
        "daemonset" => (
            json!({"numberAvailable": it.available_replicas, "numberUnavailable": it.desired.saturating_sub(it.available_replicas), "updatedNumberScheduled": it.updated_replicas}),
            json!({"currentNumberScheduled": it.replicas, "desiredNumberScheduled": it.desired, "numberMisscheduled": 0, "numberReady": it.ready_replicas}),
        ),
        "job" => (
            json!({"active": it.active, "failed": it.failed, "succeeded": it.succeeded}),
            json!({"ready": it.ready, "terminating": it.terminating}),
        ),
        "cronjob" => (json!({}), json!({})),
        _ => (
            json!({
                "availableReplicas": it.available_replicas, "readyReplicas": it.ready_replicas, "replicas": it.replicas,
                "unavailableReplicas": it.unavailable_replicas, "updatedReplicas": it.updated_replicas,
            }),
            json!({"replicas": (kind != "deployment").then_some(it.replicas)}),
        ),
    };
    if !kind.ends_with("job") {
        optional["observedGeneration"] = json!(it.observed_generation);
    }
    let mut status = without_zeros(optional);
    set(&mut status, &[], always);
    status
}

fn add_wide_cells(object: &mut Object, template: &Value) {
    let containers = items(&template["spec"]["containers"]).iter();
    let joined = |key| {
        containers
            .clone()
            .map(|it| word(&it[key]))
            .collect::<Vec<_>>()
            .join(",")
    };
    object.wide_cell("CONTAINERS", joined("name"));
    object.wide_cell("IMAGES", joined("image"));
    if object.id.kind != "statefulset" {
        object.wide_cell("SELECTOR", selector_text(&object.json["spec"]["selector"]));
    }
}

impl Store {
    /// Its `metadata` and its `spec`.
    pub fn template(&self, owner: &ObjectId, revision: &Revision) -> Value {
        let manifest = defaulted(self.manifests[revision.spec].clone());
        let found = ["/spec/template", "/spec/jobTemplate/spec/template"]
            .iter()
            .find_map(|path| manifest.pointer(path));
        let source = found.unwrap_or(&manifest);
        let mut template = json!({"metadata": {}, "spec": {}});
        set(
            &mut template,
            &[],
            json!({"metadata": source["metadata"], "spec": source["spec"]}),
        );
        set_images(&mut template["spec"], &revision.images);
        let restarted = self.workloads.get(owner).and_then(|it| {
            it.restarted
                .get((revision.restarts as usize).checked_sub(1)?)
        });
        if let Some(&time) = restarted {
            set(
                &mut template,
                &["metadata", "annotations"],
                json!({"kubectl.kubernetes.io/restartedAt": self.stamp(time)}),
            );
        }
        template
    }

    /// The last that it keeps, oldest first.
    pub fn revisions(&self, id: &ObjectId) -> &[Revision] {
        let Some(known) = self.workloads.get(id) else {
            return &[];
        };
        let limit = self.applied_manifest(known)["spec"]["revisionHistoryLimit"]
            .as_u64()
            .unwrap_or(10);
        let in_use = known
            .revisions
            .iter()
            .position(|it| self.active_pods(id, it).next().is_some() && id.kind == "deployment");
        let first = known.revisions.len().saturating_sub(limit as usize + 1);
        &known.revisions[first.min(in_use.unwrap_or(first))..]
    }

    fn applied_manifest(&self, known: &KnownWorkload) -> &Value {
        self.manifest_of(&known.stored.applied)
            .unwrap_or(&self.manifests[known.template.spec])
    }

    /// What an apply of the object is compared with: its manifest, as `set image` and `scale` have left it.
    pub fn manifest(&self, id: &ObjectId) -> Option<Value> {
        let Some(known) = self.workloads.get(id) else {
            return Some(self.applied.get(id)?.0.clone());
        };
        let mut manifest = defaulted(self.applied_manifest(known).clone());
        let template = self.template(
            id,
            &Revision {
                restarts: 0,
                ..known.template.clone()
            },
        );
        match ["/spec/template", "/spec/jobTemplate/spec/template"]
            .iter()
            .find(|path| manifest.pointer(path).is_some())
        {
            Some(path) => {
                let fields = template
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter(|(_, value)| **value != json!({}));
                *manifest.pointer_mut(path)? = fields
                    .map(|(key, value)| (key.clone(), value.clone()))
                    .collect();
            }
            None => set(&mut manifest, &[], json!({"spec": template["spec"]})),
        }
        if !manifest["spec"]["replicas"].is_null() {
            manifest["spec"]["replicas"] = json!(known.stored.replicas);
        }
        Some(manifest)
    }

    pub(super) fn workloads_of_kind(&self, kind: &str, scope: Scope<'_>) -> Vec<Object> {
        let mut objects = Vec::new();
        for (id, status) in &self.state.workloads {
            let Some(known) = self.workloads.get(id) else {
                continue;
            };
            if id.kind == kind && scope.has(id) {
                objects.push(self.workload(id, known, status));
            } else if id.kind == "deployment" && kind == "replicaset" {
                let wanted = self
                    .revisions(id)
                    .iter()
                    .filter(|it| scope.includes(&id.namespace, &it.name));
                objects.extend(wanted.map(|revision| self.replica_set(id, known, revision)));
            }
        }
        objects
    }

    fn workload(&self, id: &ObjectId, known: &KnownWorkload, status: &WorkloadStatus) -> Object {
        let (mut manifest, stored) = (
            defaulted(self.applied_manifest(known).clone()),
            &known.stored,
        );
        let mut template = self.template(id, &known.template);
        if let Some(owner) = status.owner_id() {
            manifest = json!({"metadata": {"ownerReferences": owned_by(&owner)}, "spec": manifest["spec"]["jobTemplate"]["spec"]});
            defaults::controller("Job", &mut manifest["spec"]);
        }
        let created = status.created_at.unwrap_or_default();
        let mut object = self.object(id.clone(), manifest, created);
        let json = &mut object.json;
        json["status"] = counts_of(&id.kind, status.counts);
        match &*id.kind {
            "deployment" => {
                let number = known.revisions.last().map(|last| last.number.to_string());
                set(
                    json,
                    &["metadata", "annotations"],
                    json!({REVISION: number}),
                );
                super::json::mapping(json, &["spec"]).shift_remove("paused");
                set(
                    json,
                    &["spec"],
                    json!({"paused": stored.is_paused.then_some(true)}),
                );
            }
            "job" => {
                set(&mut template, &["metadata", "labels"], job_labels(id));
                super::json::fill(
                    json,
                    &["metadata"],
                    json!({"labels": template["metadata"]["labels"]}),
                );
                super::json::fill(
                    json,
                    &["spec"],
                    json!({"selector": {"matchLabels": {"batch.kubernetes.io/controller-uid": uid(id)}}}),
                );
                let started = self.stamp(status.resumed_at.unwrap_or(created));
                set(
                    json,
                    &["status"],
                    json!({"completionTime": status.completed_at.map(|at| self.stamp(at)), "startTime": started}),
                );
            }
            _ => {}
        }
        match &status.cron {
            Some(cron) => {
                set(
                    json,
                    &["spec", "jobTemplate", "spec"],
                    json!({"template": template}),
                );
                set(
                    json,
                    &["status"],
                    json!({"lastScheduleTime": cron.last_schedule_time.map(|at| self.stamp(at))}),
                );
            }
            None => {
                let replicas = stored.applied.has_replicas().then_some(stored.replicas);
                set(
                    json,
                    &["spec"],
                    json!({"replicas": replicas, "template": template}),
                );
                let conditions: Vec<Value> = status
                    .conditions
                    .iter()
                    .map(|it| self.condition(id, it, message_of(it, known)))
                    .collect();
                set(
                    json,
                    &["status"],
                    json!({"conditions": (!conditions.is_empty()).then_some(conditions)}),
                );
            }
        }
        set(
            json,
            &["metadata"],
            json!({"generation": stored.generation}),
        );

        let mut cells = workload_cells(&id.kind, status, Some(stored.applied.controller));
        if id.kind == "daemonset" {
            let selector =
                crate::view::live::text(selector_text(&template["spec"]["nodeSelector"]));
            cells.insert(cells.len() - 1, ("NODE SELECTOR", selector));
        }
        object.live_cells(cells);
        add_wide_cells(&mut object, &template);
        object.spec = self.header.specs.get(known.template.spec).cloned();
        object
    }

    fn active_pods(&self, owner: &ObjectId, revision: &Revision) -> impl Iterator<Item = &Row> {
        self.state.pods.values().filter(move |row| {
            let is_own = |pod: &super::store::KnownPod| {
                pod.made.revision == revision.name && pod.made.owner == *owner
            };
            !row.is_deleting()
                && !row.phase.is_terminal()
                && self.known_pods.get(&row.pod.uid).is_some_and(is_own)
        })
    }

    /// podsim's ReplicaSets make their pods at once, so each has as many as it wants.
    fn replica_set(&self, owner: &ObjectId, known: &KnownWorkload, revision: &Revision) -> Object {
        let hash = json!({"pod-template-hash": revision.name.rsplit('-').next()});
        let mut template = self.template(owner, revision);
        set(&mut template, &["metadata", "labels"], hash.clone());
        let mut selector = self.applied_manifest(known)["spec"]["selector"].clone();
        set(&mut selector, &["matchLabels"], hash);
        let ready_since = |row: &Row| {
            self.transition(
                &id_of(row),
                row.conditions
                    .get(&ConditionType::Ready)
                    .filter(|it| it.is_true())?,
            )
        };
        let pods: Vec<_> = self.active_pods(owner, revision).map(ready_since).collect();
        let ready = pods.iter().flatten().count();
        let available = pods
            .iter()
            .flatten()
            .filter(|&&since| since + known.stored.applied.min_ready_seconds <= self.now);
        let mut status = without_zeros(
            json!({"availableReplicas": available.count(), "fullyLabeledReplicas": pods.len(), "readyReplicas": ready}),
        );
        status["replicas"] = json!(pods.len());
        let json = json!({
            "metadata": {"annotations": {REVISION: revision.number.to_string()}, "labels": template["metadata"]["labels"], "ownerReferences": owned_by(owner)},
            "spec": {"replicas": pods.len(), "selector": selector, "template": template},
            "status": status,
        });
        let mut object = self.object(
            ObjectId::new("replicaset", &owner.namespace, &revision.name),
            json,
            revision.created,
        );
        for (heading, count) in [
            ("DESIRED", pods.len()),
            ("CURRENT", pods.len()),
            ("READY", ready),
        ] {
            object.cell(heading, count);
        }
        object.age(revision.created);
        add_wide_cells(&mut object, &template);
        object.spec = self.header.specs.get(revision.spec).cloned();
        object
    }
}
