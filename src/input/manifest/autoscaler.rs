//! Autoscalers, of which podsim takes only the least size that they keep.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::input::document::yaml::Node;
use crate::spec::{Assumption, ObjectId, Scenario};

/// The least size of each workload that has an autoscaler.
#[derive(Default)]
pub struct Autoscalers {
    least: BTreeMap<ObjectId, u32>,
    pub documents: Vec<Node>,
}

impl Autoscalers {
    /// Takes a HorizontalPodAutoscaler or KEDA's ScaledObject. Returns whether it was one.
    pub fn note(&mut self, kind: &str, namespace: &str, node: &Node) -> bool {
        let key = match kind {
            "HorizontalPodAutoscaler" => "minReplicas",
            "ScaledObject" => "minReplicaCount",
            _ => return false,
        };
        let target = |key| node.text_at(&["spec", "scaleTargetRef", key]);
        let id = ObjectId::new(
            target("kind").unwrap_or("Deployment"),
            namespace,
            target("name").unwrap_or_default(),
        );
        let least = node.at(&["spec", key]).and_then(Node::number);
        // One that may scale to zero has a pod whenever there is work.
        self.least
            .insert(id, least.map_or(1, |least| least as u32).max(1));
        self.documents.push(node.clone());
        true
    }

    pub fn targets(&self) -> impl Iterator<Item = &ObjectId> {
        self.least.keys()
    }

    /// Sizes the workloads that leave `replicas` to their autoscaler.
    pub fn apply(&self, scenario: &mut Scenario) {
        for workload in &mut scenario.workloads {
            let Some(&least) = self
                .least
                .get(&workload.id)
                .filter(|_| workload.has_replicas())
            else {
                continue;
            };
            Arc::make_mut(workload).min_replicas = Some(least);
            let size = match workload.replicas {
                Some(replicas) => {
                    format!("its replicas of {replicas}, whatever its autoscaler would do")
                }
                None => format!("its autoscaler's minReplicas of {least}"),
            };
            scenario.assumptions.push(Assumption::of_manifests(
                format!("{}: it stays at {size}", workload.id.qualified()),
                format!(
                    "--set '{}/*.replicas={}'",
                    workload.id.name,
                    least.saturating_mul(2)
                ),
            ));
        }
    }
}
