//! What the runtime and the kubelet keep for one container.

use std::rc::Rc;
use std::sync::Arc;

use super::pleg::Observed;
use super::prober::Results;

use super::template::{ContainerId, Template};
use crate::spec::{self, ProbeKind, Role};
use crate::trace::{Cause, ProbeResult};

pub struct Container {
    pub template: Rc<Template>,
    pub index: ContainerId,
    pub name: Arc<str>,

    /// Why `status.ready` has changed since the last row.
    pub ready_cause: Option<Cause>,
}

impl Container {
    pub fn spec(&self) -> &spec::Container {
        &self.template.pod().containers[self.index]
    }

    pub fn new(template: &Rc<Template>, index: ContainerId) -> Self {
        Container {
            template: template.clone(),
            index,
            name: template.names[index].clone(),

            ready_cause: None,
        }
    }

    pub fn has_started(&self, seen: &Observed, results: &Results) -> bool {
        seen.seems_running()
            && (self.spec().startup_probe.is_none()
                || results.is(ProbeKind::Startup, seen.run(), ProbeResult::Success))
    }

    pub fn is(&self, role: Role) -> bool {
        self.spec().role == role
    }
}
