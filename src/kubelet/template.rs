//! What a pod is made from.

use std::rc::Rc;
use std::sync::Arc;

use crate::app::Apps;
use crate::kernel::{Id, id};
use crate::spec::{PodSpec, Workload};

id!(
/// A container's place in its pod's spec, where init containers and sidecars come first.
ContainerId
);

/// A workload as it was applied, with what `setImage` and `restart` have changed since.
/// All the pods of one revision share it.
#[derive(Clone)]
pub struct Template {
    /// The manifest that it came from, as a row's `spec` names it.
    pub spec: usize,
    pub workload: Arc<Workload>,
    /// One for each container.
    pub images: Rc<[Image]>,
    /// How often `kubectl rollout restart` has changed it.
    pub restarts: u32,
    /// The containers' names, for every record to share.
    pub(super) names: Arc<[Arc<str>]>,
    pub(super) apps: Rc<Apps>,
}

/// A container's image.
#[derive(Clone)]
pub struct Image {
    pub name: Rc<str>,
    /// It does not come from the manifest that the pod was made from, so rows name it.
    pub is_changed: bool,
}

impl Template {
    pub fn new(spec: usize, workload: Arc<Workload>) -> Template {
        let containers = workload.pod.containers.iter();
        let images = containers.clone().map(|container| Image {
            name: container.image.as_str().into(),
            is_changed: false,
        });
        Template {
            spec,
            images: images.collect(),
            restarts: 0,
            apps: Rc::new(Apps::new(workload.clone())),
            names: containers
                .map(|container| container.name.as_str().into())
                .collect(),
            workload,
        }
    }

    pub fn pod(&self) -> &PodSpec {
        &self.workload.pod
    }

    /// See [`Workload::has_costs`].
    pub fn has_costs(&self) -> bool {
        self.apps.has_costs
    }

    pub fn container_name(&self, id: ContainerId) -> Arc<str> {
        self.names[id.index()].clone()
    }

    pub fn container_ids(&self) -> impl DoubleEndedIterator<Item = ContainerId> + Clone + use<> {
        ContainerId::all(self.names.len())
    }

    pub fn set_image(&mut self, container: &str, image: &str) {
        if let Some(index) = self.workload.container(container) {
            Rc::make_mut(&mut self.images)[index] = Image {
                name: image.into(),
                is_changed: true,
            };
        }
    }

    /// Whether pods of the two are alike, so that going from one to the other starts no rollout.
    pub fn is_like(&self, other: &Template) -> bool {
        let mut images = self.images.iter().zip(other.images.iter());
        self.pod().can_become(other.pod())
            && images.all(|(own, other)| own.name == other.name)
            && self.pod().scheduling_gated == other.pod().scheduling_gated
            && self.restarts == other.restarts
            && self.workload.mutable_rest == other.workload.mutable_rest
            && self.workload.labels == other.workload.labels
            && self.pod().active_deadline_seconds == other.pod().active_deadline_seconds
    }
}
