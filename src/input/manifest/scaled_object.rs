//! KEDA's ScaledObjects, of which podsim takes only the least size that they keep.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::autoscaler::scale_target;
use crate::input::document::yaml::Node;
use crate::spec::{Assumption, ObjectId, Scenario};

/// The least size of each workload that has one.
#[derive(Default)]
pub struct ScaledObjects {
    least: BTreeMap<ObjectId, u32>,
    pub documents: Vec<Node>,
}

impl ScaledObjects {
    pub fn note(&mut self, namespace: &str, node: &Node) {
        let least = node.at(&["spec", "minReplicaCount"]).and_then(Node::number);
        // One that may scale to zero has a pod whenever there is work.
        let least = least.map_or(1, |least| least as u32).max(1);
        self.least.insert(scale_target(node, namespace), least);
        self.documents.push(node.clone());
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
