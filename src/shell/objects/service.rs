//! Services and their endpoints, as the API has them.

use serde_json::{Value, json};

use super::defaults::defaulted;
use super::json::{fill, items, items_mut, or, set, word, word_or};
use super::{BEFORE_THE_SESSION, Object, Scope, Store, made_up, owned_by, selector_text};
use crate::kernel::Time;
use crate::spec::{DEFAULT_NAMESPACE, ObjectId};
use crate::trace::EndpointConditions;

/// The first three, as kubectl lists addresses and ports.
pub fn first_few(all: Vec<String>, absent: &str) -> String {
    match all.len().checked_sub(3) {
        Some(more @ 1..) => format!("{} + {more} more...", all[..3].join(",")),
        _ => or(all.join(","), absent),
    }
}

/// A pod that a Service lists.
struct Endpoint {
    pod: Object,
    conditions: EndpointConditions,
}

impl Endpoint {
    fn reference(&self) -> Value {
        let metadata = &self.pod.json["metadata"];
        json!({"kind": "Pod", "name": metadata["name"], "namespace": metadata["namespace"], "uid": metadata["uid"]})
    }
}

/// The ports of the pods, which a name resolves to in the first of them.
fn target_ports(service: &Value, endpoints: &[Endpoint]) -> Vec<Value> {
    let containers = endpoints
        .iter()
        .take(1)
        .flat_map(|it| items(&it.pod.json["spec"]["containers"]));
    let declared = containers.flat_map(|container| items(&container["ports"]));
    let each = items(&service["spec"]["ports"]).iter().filter_map(|port| {
        let number = match &port["targetPort"] {
            name @ Value::String(_) => {
                &declared.clone().find(|it| it["name"] == *name)?["containerPort"]
            }
            number => number,
        };
        Some(json!({"name": word(&port["name"]), "port": number, "protocol": port["protocol"]}))
    });
    each.filter(|_| !endpoints.is_empty()).collect()
}

/// The API server's own Service. It is always there, since one that is deleted is made anew at once.
pub fn api_service_id() -> ObjectId {
    ObjectId::new("service", DEFAULT_NAMESPACE, "kubernetes")
}

fn api_service() -> Value {
    defaulted(json!({
        "apiVersion": "v1", "kind": "Service",
        "metadata": {"labels": {"component": "apiserver", "provider": "kubernetes"}},
        "spec": {"clusterIP": "10.96.0.1", "ports": [{"name": "https", "port": 443, "targetPort": 6443}]},
    }))
}

impl Store {
    fn applied_services(&self) -> impl Iterator<Item = (&ObjectId, &Value, Time)> {
        let services = self.applied.iter().filter(|(id, _)| id.kind == "service");
        services.map(|(id, (manifest, created))| (id, manifest, *created))
    }

    fn with_selectors(&self) -> impl Iterator<Item = (&ObjectId, &Value, Time)> {
        self.applied_services().filter(|(_, it, _)| {
            it["spec"]["selector"].is_object() && it["spec"]["type"] != "ExternalName"
        })
    }

    fn listed_by(&self, service: &ObjectId) -> Vec<Endpoint> {
        let each =
            self.listed
                .get(service)
                .into_iter()
                .flatten()
                .filter_map(|(name, &conditions)| {
                    let pod = self.get(&ObjectId::new("pod", &service.namespace, name))?;
                    Some(Endpoint { pod, conditions })
                });
        each.collect()
    }

    pub(super) fn services(&self, scope: Scope<'_>) -> Vec<Object> {
        let (own_id, own) = (api_service_id(), api_service());
        let all = self
            .applied_services()
            .filter(|(id, ..)| **id != own_id)
            .chain([(&own_id, &own, BEFORE_THE_SESSION)]);
        let each = all.filter(|(id, ..)| scope.has(id)).map(|(id, manifest, created)| {
            let mut object = self.object(id.clone(), manifest.clone(), created);
            object.json["status"] = json!({"loadBalancer": {}});
            let (spec, number) = (&mut object.json["spec"], made_up(id, "address"));
            let kind = word(&spec["type"]);
            if kind != "ExternalName" {
                fill(spec, &[], json!({"clusterIP": format!("10.96.{}.{}", number >> 8 & 255, 2 + number % 250)}));
                set(spec, &[], json!({"clusterIPs": [spec["clusterIP"]]}));
            }
            let mut ports = Vec::new();
            for (place, port) in (0..).zip(items_mut(spec, "ports")) {
                if kind == "NodePort" || kind == "LoadBalancer" {
                    fill(port, &[], json!({"nodePort": 30_000 + (number % 2700 + place) % 2768}));
                }
                let numbers: Vec<String> = ["port", "nodePort"].iter().filter_map(|key| port.get(key)).map(word).collect();
                ports.push(format!("{}/{}", numbers.join(":"), word(&port["protocol"])));
            }
            let spec = spec.clone();
            let external = word_or(&spec["externalName"], if kind == "LoadBalancer" { "<pending>" } else { "<none>" });
            object.cell("TYPE", kind);
            object.cell("CLUSTER-IP", word_or(&spec["clusterIP"], "<none>"));
            object.cell("EXTERNAL-IP", external);
            object.cell("PORT(S)", or(ports.join(","), "<none>"));
            object.age(created);
            object.wide_cell("SELECTOR", selector_text(&spec["selector"]));
            object
        });
        each.collect()
    }

    /// Each Service has one, however many endpoints that holds.
    pub(super) fn endpoint_slices(&self, scope: Scope<'_>) -> Vec<Object> {
        let each = self.with_selectors().filter_map(|(service, manifest, created)| {
            let name = crate::cluster::with_suffix(&service.name, service.fingerprint(), 0);
            let id = Some(ObjectId::new("endpointslice", &service.namespace, &name)).filter(|id| scope.has(id))?;
            let listed = self.listed_by(service);
            let ports = target_ports(manifest, &listed);
            let endpoints = listed.iter().map(|it| {
                let EndpointConditions { ready, serving, terminating } = it.conditions;
                json!({
                    "addresses": [it.pod.json["status"]["podIP"]], "nodeName": it.pod.json["spec"]["nodeName"], "targetRef": it.reference(),
                    "conditions": {"ready": ready, "serving": serving, "terminating": terminating},
                })
            });
            let mut json = json!({
                "addressType": "IPv4",
                "endpoints": (!listed.is_empty()).then(|| endpoints.collect::<Value>()),
                "metadata": {"generateName": format!("{}-", service.name), "labels": manifest["metadata"]["labels"], "ownerReferences": owned_by(service)},
                "ports": (!ports.is_empty()).then_some(&ports),
            });
            let labels = json!({"endpointslice.kubernetes.io/managed-by": "endpointslice-controller.k8s.io", "kubernetes.io/service-name": service.name});
            set(&mut json, &["metadata", "labels"], labels);
            let mut object = self.object(id, json, created);
            object.cell("ADDRESSTYPE", "IPv4");
            object.cell("PORTS", first_few(ports.iter().map(|it| word(&it["port"])).collect(), "<unset>"));
            object.cell("ENDPOINTS", first_few(listed.iter().map(|it| word(&it.pod.json["status"]["podIP"])).collect(), "<unset>"));
            object.age(created);
            Some(object)
        });
        each.collect()
    }

    /// The older form, which leaves out the pods that are being deleted.
    pub(super) fn endpoints(&self, scope: Scope<'_>) -> Vec<Object> {
        let each = self.with_selectors().filter(|(id, ..)| scope.has(id)).map(|(service, manifest, created)| {
            let mut listed = self.listed_by(service);
            listed.retain(|it| it.conditions.ready || !it.conditions.terminating);
            listed.sort_by_key(|it| word(&it.pod.json["status"]["podIP"]));
            let ports = target_ports(manifest, &listed);
            let addresses = |is_ready: bool| {
                let these = listed.iter().filter(|it| it.conditions.ready == is_ready);
                let each = these.map(|it| json!({"ip": it.pod.json["status"]["podIP"], "nodeName": it.pod.json["spec"]["nodeName"], "targetRef": it.reference()}));
                Some(each.collect::<Vec<Value>>()).filter(|all| !all.is_empty())
            };
            let mut subset = json!({});
            set(&mut subset, &[], json!({"addresses": addresses(true), "notReadyAddresses": addresses(false), "ports": ports}));
            let ready = ports.iter().flat_map(|port| items(&subset["addresses"]).iter().map(move |it| format!("{}:{}", word(&it["ip"]), port["port"])));
            let cell = first_few(ready.collect(), if listed.is_empty() { "<none>" } else { "" });
            let json = if listed.is_empty() { json!({}) } else { json!({"subsets": [subset]}) };
            let mut object = self.object(ObjectId::new("endpoints", &service.namespace, &service.name), json, created);
            object.cell("ENDPOINTS", cell);
            object.age(created);
            object
        });
        each.collect()
    }
}
