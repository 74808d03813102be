//! What the runtime and the kubelet keep for one container.

use std::rc::Rc;
use std::sync::Arc;

use super::backoff::BackOff;
use super::pleg::Observed;

use super::prober::Worker;
use super::status::Status;
use super::template::{ContainerId, Image, Template};
use crate::kernel::Time;
use crate::spec::{self, ProbeKind, Role};
use crate::trace::{Cause, Waiting};

pub struct Container {
    pub template: Rc<Template>,
    pub index: ContainerId,
    pub name: Arc<str>,
    pub image: Image,

    /// The last exit in the snapshot that the sync under way began with.
    pub last_exit_in_snapshot: Option<Time>,
    /// When a liveness or startup probe last reached its threshold.
    pub failed_at: Time,
    pub back_off: Option<BackOff>,
    pub pull_back_off: Option<BackOff>,
    pub pulled: bool,
    /// The reason cache: why the last start failed.
    pub start_error: Option<Waiting>,

    /// By [`ProbeKind`].
    pub workers: [Option<Worker>; 3],
    pub status: Status,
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
            image: template.images[index].clone(),

            last_exit_in_snapshot: None,
            failed_at: Time::NEVER,
            back_off: None,
            pull_back_off: None,
            pulled: false,
            start_error: None,

            workers: [None, None, None],
            status: Status::default(),
            ready_cause: None,
        }
    }

    pub fn worker(&self, kind: ProbeKind) -> Option<&Worker> {
        self.workers[kind as usize].as_ref()
    }

    /// What a probe has published about the current run.
    pub fn result(&self, kind: ProbeKind, seen: &Observed) -> Option<bool> {
        self.worker(kind)?.result_for(seen.run()?)
    }

    pub fn has_started(&self, seen: &Observed) -> bool {
        seen.seems_running()
            && (self.spec().startup_probe.is_none()
                || self.result(ProbeKind::Startup, seen) == Some(true))
    }

    pub fn is(&self, role: Role) -> bool {
        self.spec().role == role
    }
}
