//! Nodes, namespaces, events, autoscalers, budgets and operators' objects, as the API has them.

use serde_json::{Value, json};

use super::json::{items, set, without_zeros, word};
use super::kinds::Kind;
use super::store::{BEFORE_THE_SESSION, EventsOfObject};
use super::{Cell, Object, Scope, Store, uid};
use crate::spec::{AUTOSCALER, NodeId, ObjectId, Quantity, Resource};
use crate::trace::{MetricStatus, NodeStatus, Of};
use crate::view::folded::{StoredEvent, field_path, source};
use crate::view::get::{Table, autoscaler_cells, budget_cells};
use crate::view::live::since;

pub fn node_ip(name: &str) -> String {
    let number: u32 = name.trim_start_matches("node-").parse().unwrap_or_default();
    format!("10.0.{}.{}", number / 250, 1 + number % 250)
}

fn current_metric(metric: &MetricStatus) -> Option<Value> {
    let value = match metric.resource {
        Resource::Cpu => format!("{}m", (metric.value? * 1000.0).round()),
        Resource::Memory => Quantity::near(metric.value?).to_string(),
    };
    let mut current = json!({"averageValue": value});
    set(
        &mut current,
        &[],
        json!({"averageUtilization": metric.utilization}),
    );
    let fields = without_zeros(
        json!({"container": metric.container, "current": current, "name": metric.resource.to_string()}),
    );
    Some(match metric.container {
        Some(_) => json!({"containerResource": fields, "type": "ContainerResource"}),
        None => json!({"resource": fields, "type": "Resource"}),
    })
}

impl Store {
    pub(super) fn nodes(&self, scope: Scope<'_>) -> Vec<Object> {
        let all = Of::kind("node")
            .nodes(&self.state, &self.header)
            .into_iter();
        let wanted = all.filter(|(id, _)| scope.includes("", &id.name));
        wanted
            .map(|(id, status)| self.node(&id.name, status))
            .collect()
    }

    fn node(&self, name: &str, status: &NodeStatus) -> Object {
        let version = format!("v{}.0", self.header.settings.version);
        let place = NodeId::named(name, self.node_marks.len() as u32).unwrap_or(NodeId::FIRST);
        let (labels, taints) = &self.node_marks[place];
        let mut taints: Vec<Value> = taints.iter().map(|it| without_zeros(json!({"effect": it.effect.to_string(), "key": it.key, "value": (!it.value.is_empty()).then_some(&it.value)}))).collect();
        let own = [
            (status.is_cordoned, "unschedulable", "NoSchedule"),
            (status.is_not_ready, "unreachable", "NoSchedule"),
            (status.is_not_ready, "unreachable", "NoExecute"),
        ];
        taints.extend(own.iter().filter(|it| it.0).map(|(_, key, effect)| json!({"effect": effect, "key": format!("node.kubernetes.io/{key}")})));
        let ready = match status.is_not_ready {
            true => {
                json!({"message": "Kubelet stopped posting node status.", "reason": "NodeStatusUnknown", "status": "Unknown", "type": "Ready"})
            }
            false => {
                json!({"message": "kubelet is posting ready status", "reason": "KubeletReady", "status": "True", "type": "Ready"})
            }
        };
        let json = json!({
            "metadata": {"labels": labels},
            "spec": without_zeros(json!({"taints": (!taints.is_empty()).then_some(taints), "unschedulable": status.is_cordoned.then_some(true)})),
            "status": {
                "addresses": [{"address": node_ip(name), "type": "InternalIP"}, {"address": name, "type": "Hostname"}],
                "conditions": [ready], "nodeInfo": {"kubeletVersion": version},
            },
        });
        let mut object = self.object(ObjectId::new("node", "", name), json, BEFORE_THE_SESSION);
        object.cell("STATUS", status.cell());
        object.cell("ROLES", "<none>");
        object.age(BEFORE_THE_SESSION);
        object.cell("VERSION", version);
        object.wide_cell("INTERNAL-IP", node_ip(name));
        object.wide_cell("EXTERNAL-IP", "");
        for heading in ["OS-IMAGE", "KERNEL-VERSION", "CONTAINER-RUNTIME"] {
            object.wide_cell(heading, "<unknown>");
        }
        object
    }

    pub(super) fn namespace_objects(&self, scope: Scope<'_>) -> Vec<Object> {
        let wanted = self
            .namespaces
            .keys()
            .filter(|name| scope.includes("", name));
        let existing = wanted.filter_map(|name| Some((name, self.namespace_created(name)?)));
        let each = existing.map(|(name, created)| {
            let json = json!({"metadata": {"labels": {"kubernetes.io/metadata.name": name}}, "status": {"phase": "Active"}});
            let mut object = self.object(ObjectId::new("namespace", "", name), json, created);
            object.cell("STATUS", "Active");
            object.age(created);
            object
        });
        each.collect()
    }

    pub(super) fn event_objects(&self, scope: Scope<'_>) -> Vec<Object> {
        let mut objects = Vec::new();
        for ((about, pod_uid), events) in &self.events {
            if scope.namespace.is_none_or(|it| it == about.namespace) {
                let stored = events.folded.stored(self.now);
                objects.extend(
                    stored
                        .iter()
                        .map(|event| self.event(about, pod_uid, events, event)),
                );
            }
        }
        objects.retain(|object| scope.has(&object.id));
        objects
    }

    fn event(
        &self,
        about: &ObjectId,
        pod_uid: &str,
        of: &EventsOfObject,
        event: &StoredEvent<'_>,
    ) -> Object {
        // As a real one's, its name ends in a number that rises with the time of its first occurrence.
        let number = (event.first.millis() + 0x18f_0000_0000) << 20 | event.number as i64;
        let id = ObjectId::new(
            "event",
            &about.namespace,
            &format!("{}.{number:016x}", about.name),
        );
        let (kind, component) = (
            Kind::of(&about.kind),
            source(&about.to_string(), event.reason),
        );
        let pod = of
            .spec
            .and_then(|spec| self.header.specs.get(spec))
            .map(|spec| &spec.pod);
        let path = event.container.map(|name| field_path(name, pod));
        let host = of.node.as_deref().filter(|_| component == "kubelet");
        let involved = json!({
            "apiVersion": kind.api_version, "fieldPath": path, "kind": kind.name, "name": about.name,
            "namespace": kind.is_namespaced().then_some(&about.namespace), "uid": super::json::or(pod_uid.to_owned(), &uid(about)),
        });
        let json = json!({
            "count": event.count, "eventTime": null, "firstTimestamp": self.stamp(event.first), "involvedObject": without_zeros(involved),
            "lastTimestamp": self.stamp(event.last), "message": event.message, "reason": event.reason,
            "reportingComponent": component, "reportingInstance": host.unwrap_or_default(),
            "source": without_zeros(json!({"component": component, "host": host})), "type": event.kind,
        });
        let mut object = self.object(id, json, event.first);
        let wide = |heading, value| Cell {
            heading,
            value,
            is_wide: true,
        };
        let name = object.cells.remove(0).value;
        object.live_cells([("LAST SEEN", since(event.last))]);
        object.cell("TYPE", event.kind);
        object.cell("REASON", event.reason);
        object.cell("OBJECT", about);
        object.cells.push(wide(
            "SUBOBJECT",
            crate::view::live::text(path.unwrap_or_default()),
        ));
        object.wide_cell(
            "SOURCE",
            [Some(&*component), host]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(", "),
        );
        object.cell("MESSAGE", event.message);
        object.cells.push(wide("FIRST SEEN", since(event.first)));
        object.wide_cell("COUNT", event.count);
        object.cells.push(wide("NAME", name));
        object
    }

    /// The table that ends `describe`, with its headings.
    pub fn events_of(&self, object: &Object) -> Table {
        let (pod_uid, namespace) = match &*object.id.kind {
            "pod" => (word(&object.json["metadata"]["uid"]), &*object.id.namespace),
            "node" => (String::new(), crate::spec::DEFAULT_NAMESPACE),
            _ => (String::new(), &*object.id.namespace),
        };
        let key = (
            ObjectId::new(&object.id.kind, namespace, &object.id.name),
            pod_uid,
        );
        let (pod, traits) = (
            object.spec.as_ref().map(|spec| &spec.pod),
            self.header.settings.version.traits(),
        );
        let events = self.events.get(&key);
        events
            .map(|it| {
                it.folded
                    .table(&object.id.to_string(), self.now, pod, traits)
            })
            .unwrap_or_default()
    }

    fn of_applied(&self, id: &ObjectId, status: Value) -> Option<Object> {
        let (manifest, created) = self.applied.get(id)?;
        let mut object = self.object(id.clone(), manifest.clone(), *created);
        object.json["status"] = status;
        Some(object)
    }

    pub(super) fn autoscalers(&self, scope: Scope<'_>) -> Vec<Object> {
        let each = self.state.autoscalers.iter().filter(|(id, _)| scope.has(id)).filter_map(|(id, it)| {
            let conditions: Value = it.conditions.iter().map(|each| self.condition(id, each, it.messages.get(&each.kind).cloned())).collect();
            let metrics: Value = it.metrics.iter().filter_map(current_metric).collect();
            let listed = |list: Value| (!items(&list).is_empty()).then_some(list);
            let mut status = without_zeros(json!({"conditions": listed(conditions), "currentMetrics": listed(metrics), "currentReplicas": it.current_replicas}));
            status["desiredReplicas"] = json!(it.desired_replicas);
            let mut object = self.of_applied(id, status)?;
            object.live_cells(autoscaler_cells(it));
            Some(object)
        });
        let applied = self
            .applied
            .keys()
            .filter(|id| id.kind == AUTOSCALER && scope.has(id));
        let idle = applied.filter(|id| !self.state.autoscalers.contains_key(id));
        each.chain(idle.filter_map(|id| self.autoscaler_with_no_target(id)))
            .collect()
    }

    /// What an autoscaler is to scale, where no manifest has that.
    pub fn missing_target(&self, id: &ObjectId) -> Option<String> {
        let is_idle = id.kind == AUTOSCALER && !self.state.autoscalers.contains_key(id);
        let target = &self.applied.get(id).filter(|_| is_idle)?.0["spec"]["scaleTargetRef"];
        Some(format!(
            "{}/{}",
            word(&target["kind"]),
            word(&target["name"])
        ))
    }

    /// It is not simulated until some manifest has its target.
    fn autoscaler_with_no_target(&self, id: &ObjectId) -> Option<Object> {
        let mut object = self.of_applied(id, json!({"desiredReplicas": 0}))?;
        let spec = object.json["spec"].clone();
        let target = &spec["scaleTargetRef"];
        let missing = Kind::of(&word(&target["kind"]).to_lowercase())
            .resource()
            .replacen('.', "/scale.", 1);
        let message = format!(
            "the HPA controller was unable to get the target's current scale: {missing} {} not found",
            target["name"]
        );
        object.json["status"]["conditions"] = json!([{"message": message, "reason": "FailedGetScale", "status": "False", "type": "AbleToScale"}]);
        object.cell("REFERENCE", self.missing_target(id)?);
        object.cell("TARGETS", "<unknown>");
        object.cell("MINPODS", &spec["minReplicas"]);
        object.cell("MAXPODS", &spec["maxReplicas"]);
        object.cell("REPLICAS", 0);
        object.age(self.applied.get(id)?.1);
        Some(object)
    }

    pub(super) fn budgets(&self, scope: Scope<'_>) -> Vec<Object> {
        let each = self.state.budgets.iter().filter(|(id, _)| scope.has(id)).filter_map(|(id, it)| {
            let status = json!({
                "conditions": it.conditions.iter().map(|each| self.condition(id, each, None)).collect::<Value>(),
                "currentHealthy": it.current_healthy, "desiredHealthy": it.desired_healthy,
                "disruptionsAllowed": it.disruptions_allowed, "expectedPods": it.expected_pods,
            });
            let mut object = self.of_applied(id, status)?;
            object.live_cells(budget_cells(it));
            Some(object)
        });
        each.collect()
    }

    /// A scenario gives them no spec and no group.
    pub(super) fn operators_objects(&self, kind: &str, scope: Scope<'_>) -> Vec<Object> {
        let wanted = self
            .state
            .objects
            .iter()
            .filter(|(id, _)| id.kind == kind && scope.has(id));
        let each = wanted.map(|(id, it)| {
            let conditions = it.conditions.iter().map(|each| {
                json!({"message": each.message, "observedGeneration": each.observed_generation, "reason": each.reason, "status": each.status, "type": each.kind})
            });
            let json = json!({"metadata": {"generation": it.generation}, "status": {"conditions": conditions.collect::<Value>()}});
            let created = self.applied.get(id).map(|(_, created)| *created).unwrap_or_default();
            let mut object = self.object(id.clone(), json, created);
            object.age(created);
            object
        });
        each.collect()
    }
}
