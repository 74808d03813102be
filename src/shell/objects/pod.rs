//! A pod, as the API has it.

use serde_json::{Value, json};

use super::defaults::{CONTAINER_LISTS, admit};
use super::json::{self, items, items_mut, set, without_zeros, word};
use super::store::{KnownPod, id_of};
use super::{Object, Scope, Store, owned_by};
use crate::spec::{Condition, ConditionType, Controller, ObjectId, Reason, Role, Workload};
use crate::trace::{ContainerState, ContainerStatus, Row};
use crate::view::get::{POD_COLUMNS, pod_cells};

/// `GetPodQOS`.
fn qos_class(spec: &Value) -> &'static str {
    let all = CONTAINER_LISTS.iter().flat_map(|list| items(&spec[list]));
    let amounts = all.flat_map(|it| {
        ["cpu", "memory"].map(|name| {
            (
                &it["resources"]["requests"][name],
                &it["resources"]["limits"][name],
            )
        })
    });
    match () {
        () if amounts.clone().all(|(request, _)| request.is_null()) => "BestEffort",
        () if amounts
            .clone()
            .all(|(request, limit)| !limit.is_null() && request == limit) =>
        {
            "Guaranteed"
        }
        () => "Burstable",
    }
}

fn message_of(condition: &Condition, row: &Row, spec: &Workload) -> Option<String> {
    let (state, is_init) = match condition.reason.as_ref()? {
        Reason::ContainersNotReady => ("unready", false),
        Reason::ContainersNotInitialized => ("incomplete", true),
        _ => return None,
    };
    let containers = spec.pod.containers.iter();
    let counted =
        containers.filter(|it| it.role != if is_init { Role::Regular } else { Role::Init });
    let unready = counted.filter(|it| {
        row.containers
            .iter()
            .all(|(name, status)| **name != *it.name || !status.ready)
    });
    let names: Vec<&str> = unready.map(|it| it.name.as_str()).collect();
    Some(format!(
        "containers with {state} status: [{}]",
        names.join(" ")
    ))
}

impl Store {
    pub(super) fn pods(&self, scope: Scope<'_>) -> Vec<Object> {
        let rows = self
            .state
            .pods
            .values()
            .filter(|row| scope.includes(&row.pod.namespace, &row.pod.name));
        rows.filter_map(|row| self.pod(row, self.known_pods.get(&row.pod.uid)?))
            .collect()
    }

    fn pod(&self, row: &Row, known: &KnownPod) -> Option<Object> {
        let workload = self.header.specs.get(row.spec?)?;
        let owner = self.workloads.get(&known.made.owner);
        let is_bare = matches!(workload.controller, Controller::Pod { .. });
        let template = owner
            .filter(|_| is_bare)
            .map_or(&known.template, |it| &it.template);
        let mut object = self.object(
            id_of(row),
            self.template(&known.made.owner, template),
            row.created_at?,
        );
        let json = &mut object.json;
        let grace = workload.pod.termination_grace_period_seconds;
        let metadata = json!({
            "uid": row.pod.uid,
            "generation": owner.filter(|_| is_bare).map_or(1, |it| it.stored.generation),
            "deletionTimestamp": row.deleted_at.map(|at| self.stamp(at + grace)),
            "deletionGracePeriodSeconds": row.deleted_at.map(|_| grace.whole_secs()),
        });
        set(json, &["metadata"], metadata);
        if !is_bare {
            adopt(json, known, workload);
        }
        set(json, &["spec"], json!({"nodeName": row.node}));
        admit(&mut json["spec"]);
        json["status"] = self.pod_status(row, known, workload, &json["spec"]);

        let gates = &workload.pod.readiness_gates;
        let open = gates
            .iter()
            .filter(|gate| row.conditions.is_true(gate.as_str().into()))
            .count();
        object.live_cells(POD_COLUMNS.into_iter().zip(pod_cells(row, false)).skip(1));
        object.wide_cell("IP", word(&object.json["status"]["podIP"]));
        object.wide_cell("NODE", row.node.as_deref().unwrap_or_default());
        object.wide_cell("NOMINATED NODE", "");
        object.wide_cell(
            "READINESS GATES",
            if gates.is_empty() {
                String::new()
            } else {
                format!("{open}/{}", gates.len())
            },
        );
        object.spec = Some(workload.clone());
        Some(object)
    }

    fn pod_status(&self, row: &Row, known: &KnownPod, workload: &Workload, spec: &Value) -> Value {
        let conditions = row.conditions.iter().map(|condition| {
            let message = match condition.kind {
                ConditionType::PodScheduled if !condition.is_true() => {
                    self.latest_message(row, "FailedScheduling")
                }
                _ => message_of(condition, row, workload),
            };
            let mut json = self.condition(&id_of(row), condition, message);
            json["lastProbeTime"] = Value::Null;
            json
        });
        let statuses = |list: &str| {
            let each = items(&spec[list]).iter().filter_map(|container| {
                let (_, status) = row
                    .containers
                    .iter()
                    .find(|(name, _)| container["name"] == ***name)?;
                Some(self.container_status(container, status))
            });
            Some(each.collect::<Vec<Value>>()).filter(|all| !all.is_empty())
        };
        let host = row
            .node
            .as_deref()
            .filter(|_| known.started.is_some())
            .map(super::cluster::node_ip);
        let listed = |ip: Option<String>| ip.map(|ip| json!([{"ip": ip}]));
        let ip = known.ip().map(|ip| ip.to_string());
        without_zeros(json!({
            "conditions": Some(conditions.collect::<Vec<Value>>()).filter(|all| !all.is_empty()),
            "containerStatuses": statuses("containers"), "initContainerStatuses": statuses("initContainers"),
            "hostIP": host, "hostIPs": listed(host.clone()), "podIP": ip, "podIPs": listed(ip.clone()),
            "phase": row.phase, "qosClass": qos_class(spec), "reason": row.reason,
            "startTime": known.started.map(|time| self.stamp(time)),
        }))
    }

    fn latest_message(&self, row: &Row, reason: &str) -> Option<String> {
        let events = self
            .events
            .get(&(id_of(row), row.pod.uid.clone()))?
            .folded
            .stored(self.now);
        events
            .iter()
            .rfind(|event| event.reason.as_str() == reason)
            .map(|event| event.message.to_owned())
    }

    fn container_status(&self, container: &Value, status: &ContainerStatus) -> Value {
        let stamp = |time: Option<_>| time.map(|time| self.stamp(time));
        let terminated = |code: Option<i32>, reason: Option<&Reason>, started, finished| {
            let mut fields = without_zeros(
                json!({"finishedAt": stamp(finished), "reason": reason, "startedAt": stamp(started)}),
            );
            fields["exitCode"] = json!(code);
            json!({"terminated": fields})
        };
        let state = match status.state {
            ContainerState::Waiting => {
                json!({"waiting": without_zeros(json!({"message": status.message, "reason": status.reason}))})
            }
            ContainerState::Running => json!({"running": {"startedAt": stamp(status.started_at)}}),
            ContainerState::Terminated => terminated(
                status.exit_code,
                status.reason.as_ref(),
                status.started_at,
                status.finished_at,
            ),
        };
        let last = status.last_state.as_ref();
        let last = last.map_or(json!({}), |it| {
            terminated(
                Some(it.exit_code),
                Some(&it.reason),
                it.started_at,
                it.finished_at,
            )
        });
        json!({
            "image": container["image"], "lastState": last, "name": container["name"], "ready": status.ready,
            "restartCount": status.restart_count, "started": status.started == Some(true), "state": state,
        })
    }
}

/// What a controller gives the pods that it makes.
fn adopt(pod: &mut Value, known: &KnownPod, workload: &Workload) {
    let (owner, made) = (&known.made.owner, &known.made);
    let index = made.index.map(|index| index.to_string());
    let (controller, labels) = match workload.controller {
        Controller::Deployment { .. } => (
            ObjectId::new("replicaset", &owner.namespace, &made.revision),
            json!({"pod-template-hash": made.revision.rsplit('-').next()}),
        ),
        Controller::StatefulSet { .. } => (
            owner.clone(),
            json!({"apps.kubernetes.io/pod-index": index, "statefulset.kubernetes.io/pod-name": made.pod.name}),
        ),
        Controller::Job(_) => {
            let mut labels = super::workload::job_labels(owner);
            labels["batch.kubernetes.io/job-completion-index"] = json!(index);
            (owner.clone(), labels)
        }
        _ => (owner.clone(), json!({})),
    };
    set(pod, &["metadata", "labels"], labels);
    set(
        pod,
        &["metadata"],
        json!({"generateName": format!("{}-", controller.name), "ownerReferences": owned_by(&controller)}),
    );
}

/// Gives the containers of a pod's spec their images, init containers first.
pub(super) fn set_images(spec: &mut Value, images: &[String]) {
    let mut images = images.iter();
    for list in CONTAINER_LISTS {
        for (container, image) in items_mut(spec, list).iter_mut().zip(&mut images) {
            json::set(container, &[], json!({"image": image}));
        }
    }
}
