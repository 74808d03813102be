//! The pod as a row of the trace. Nothing here decides anything.

use super::api::ApiPod;
use super::conditions::conditions;
use super::runtime::Terminated;
use super::status::{Last, State, StatusManager};
use super::template::Image;
use super::{ContainerId, Lags, Template};
use crate::app::Ending;
use crate::kernel::Time;
use crate::spec::{Reason, Traits};
use crate::trace::{ByName, ContainerState, ContainerStatus, Detail, LastState, Phase, Row};

const NOT_LOCATED: &str = "The container could not be located when the pod was terminated";

/// What a row is made from.
pub struct RowSource<'a> {
    pub api: &'a ApiPod,
    pub status: &'a StatusManager,
    pub template: &'a Template,
    pub images: &'a [Image],
    pub lags: &'a Lags,
    pub traits: &'a Traits,
}

impl RowSource<'_> {
    pub fn row(&self, now: Time, detail: Detail) -> Row {
        let status = &self.status.pod;
        let phase = status.published_phase;
        let has_timed_out = status.past_deadline && phase == Phase::Failed;
        let containers = if status.exists {
            let statuses = self
                .template
                .container_ids()
                .map(|id| self.container(id, detail));
            ByName::new(self.template.names.clone(), statuses.collect())
        } else {
            ByName::new(Default::default(), Vec::new())
        };
        let mut row = Row {
            pod: self.api.id.clone(),
            ready: Default::default(),
            status: Default::default(),
            restarts: Default::default(),
            age: Default::default(),
            phase,
            reason: has_timed_out.then_some(Reason::DeadlineExceeded),
            conditions: conditions(self.template.pod(), self.api, self.status),
            containers,
            spec: Some(self.template.spec),
            node: self.api.node.clone(),
            created_at: Some(self.lags.timestamp(self.api.created)),
            restarted_at: None,
            deleted_at: self.api.deleted_at,
            cause: self.api.cause,
            gone: self.api.gone,
        };
        row.fill_cells(self.template.pod(), now, self.traits);
        row
    }

    fn started_at(&self, terminated: Terminated) -> Option<Time> {
        (!terminated.ending.never_ran).then(|| self.lags.timestamp(terminated.started))
    }

    fn last_state(&self, last: Last) -> LastState {
        match last {
            Last::Exit(terminated) => LastState {
                reason: terminated.ending.reason(),
                exit_code: terminated.ending.code,
                started_at: self.started_at(terminated),
                finished_at: Some(self.lags.timestamp(terminated.finished)),
            },
            Last::Removed => LastState {
                reason: Reason::RestartingAllContainers,
                exit_code: Ending::KILLED.code,
                started_at: None,
                finished_at: None,
            },
        }
    }

    fn container(&self, id: ContainerId, detail: Detail) -> ContainerStatus {
        let status = &self.status.containers()[id];
        let image = &self.images[id];
        let mut shown = ContainerStatus {
            started: Some(status.started),
            ready: status.ready,
            restart_count: status.restart_count,
            image: image.is_changed.then(|| image.name.to_string()),
            last_state: status.last.map(|last| self.last_state(last)),
            cause: self.status.ready_causes[id],
            ..ContainerStatus::default()
        };
        match status.state {
            State::Waiting(waiting) => {
                shown.state = ContainerState::Waiting;
                shown.reason = Some(waiting.reason());
                if detail >= Detail::Full {
                    let spec = &self.template.pod().containers[id];
                    shown.message = waiting.message(&self.api.id, spec, &image.name, *self.traits);
                }
            }
            State::Running { started } => {
                shown.state = ContainerState::Running;
                shown.started_at = Some(started);
            }
            State::Terminated(terminated) => {
                shown.state = ContainerState::Terminated;
                shown.reason = Some(terminated.ending.reason());
                shown.exit_code = Some(terminated.ending.code);
                shown.started_at = self.started_at(terminated);
                shown.finished_at = Some(self.lags.timestamp(terminated.finished));
            }
            State::NotLocated => {
                shown.state = ContainerState::Terminated;
                shown.reason = Some(Reason::ContainerStatusUnknown);
                shown.exit_code = Some(Ending::KILLED.code);
                shown.message = Some(NOT_LOCATED.to_owned());
            }
        }
        shown
    }
}
