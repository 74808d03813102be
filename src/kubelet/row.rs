//! The pod's status as the API server gets it: conditions, container statuses and kubectl's cells.

use super::container::Container;
use super::status::State;
use super::{Context, Pod, PodSummary};
use crate::spec::{Condition, ConditionType, Reason, Role};
use crate::trace::{
    Body, Conditions, ContainerState, ContainerStatus, Detail, LastState, Phase, Row, Text,
};

impl Pod {
    pub(super) fn write_row(&mut self, cx: &mut Context<'_>) {
        if self.summary.gone {
            return;
        }
        let shown = self.containers.iter().filter(|_| self.status.exists);
        let containers = shown
            .map(|container| {
                (
                    container.name.clone(),
                    self.api_status(container, cx.detail),
                )
            })
            .collect();
        let phase = self.status.published_phase;
        let mut row = Row {
            pod: self.id.clone(),
            ready: Default::default(),
            status: Text::default(),
            restarts: Default::default(),
            age: Default::default(),
            phase,
            reason: (self.status.past_deadline && phase == Phase::Failed)
                .then_some(Reason::DeadlineExceeded),
            conditions: self.conditions(),
            containers,
            spec: Some(self.template.spec),
            node: self.api.node.clone(),
            created_at: Some(self.lags.timestamp(self.api.created)),
            restarted_at: None,
            deleted_at: self.api.deleted_at,
            cause: self.api.cause.take(),
            gone: self.api.gone,
        };
        row.fill_cells(self.template.pod(), cx.now);
        self.containers
            .iter_mut()
            .for_each(|container| container.ready_cause = None);
        self.summary = PodSummary {
            bound: self.api.node.is_some(),
            phase,
            has_ip: self.status.has_ip,
            ready_since: row.is_ready().then(|| {
                self.summary
                    .ready_since
                    .unwrap_or_else(|| self.lags.timestamp(cx.now))
            }),
            restarts: self
                .containers
                .iter()
                .filter_map(|container| self.statuses[container.index].run)
                .fold(0, u32::saturating_add),
            deleting: self.api.deleted_at.is_some(),
            gone: self.api.gone,
        };
        cx.emit(Body::Row(row));
    }

    fn api_status(&self, container: &Container, detail: Detail) -> ContainerStatus {
        let status = &self.statuses[container.index];
        let common = ContainerStatus {
            started: Some(status.started),
            ready: status.ready,
            restart_count: status.run.unwrap_or_default(),
            image: self.images[container.index]
                .is_changed
                .then(|| self.images[container.index].name.to_string()),
            last_state: status.last.map(|last| LastState {
                reason: last.ending.reason(),
                exit_code: last.ending.code,
                started_at: self.lags.timestamp(last.started),
                finished_at: self.lags.timestamp(last.finished),
            }),
            cause: container.ready_cause,
            ..ContainerStatus::default()
        };
        match status.state {
            State::Waiting(waiting) => ContainerStatus {
                reason: Some(waiting.reason()),
                message: (detail >= Detail::Full)
                    .then(|| {
                        waiting.message(
                            &self.id,
                            container.spec(),
                            &self.images[container.index].name,
                        )
                    })
                    .flatten(),
                ..common
            },
            State::Running { started } => ContainerStatus {
                state: ContainerState::Running,
                started_at: Some(started),
                ..common
            },
            State::Terminated(terminated) => ContainerStatus {
                state: ContainerState::Terminated,
                reason: Some(terminated.ending.reason()),
                exit_code: Some(terminated.ending.code),
                started_at: Some(self.lags.timestamp(terminated.started)),
                finished_at: Some(self.lags.timestamp(terminated.finished)),
                ..common
            },
            State::NotLocated => ContainerStatus {
                state: ContainerState::Terminated,
                reason: Some(Reason::ContainerStatusUnknown),
                exit_code: Some(137),
                message: Some(
                    "The container could not be located when the pod was terminated".into(),
                ),
                ..common
            },
        }
    }

    /// status/generate.go.
    fn conditions(&self) -> Conditions {
        use ConditionType::*;
        let mut conditions = Vec::with_capacity(5);
        for (name, gate) in self
            .template
            .pod()
            .readiness_gates
            .iter()
            .zip(&self.api.gates)
        {
            conditions.extend(gate.map(|open| Condition::new(name.as_str().into(), open, None)));
        }
        let mut add = |kind, holds, reason: Option<Reason>| {
            conditions.push(Condition::new(kind, holds, reason))
        };
        let status = &self.status;
        if status.exists {
            let all_ready = self
                .containers
                .iter()
                .all(|container| container.is(Role::Init) || self.statuses[container.index].ready);
            let unready = match status.phase {
                Phase::Succeeded => Some(Reason::PodCompleted),
                Phase::Failed => Some(Reason::PodFailed),
                _ => (!all_ready).then_some(Reason::ContainersNotReady),
            };
            add(PodReadyToStartContainers, status.sandbox, None);
            if status.phase == Phase::Succeeded {
                add(Initialized, true, Some(Reason::PodCompleted));
            } else {
                add(
                    Initialized,
                    status.initialized,
                    (!status.initialized).then_some(Reason::ContainersNotInitialized),
                );
            }
            if self.api.node_lost {
                add(Ready, false, None);
            } else if unready.is_none() && !status.gates_open {
                add(Ready, false, Some(Reason::ReadinessGatesNotReady));
            } else {
                add(Ready, unready.is_none(), unready.clone());
            }
            add(ContainersReady, unready.is_none(), unready);
        }
        if self.api.node.is_some() {
            add(PodScheduled, true, None);
        } else if self.api.unschedulable {
            add(PodScheduled, false, Some(Reason::Unschedulable));
        } else if self.template.pod().scheduling_gated {
            add(PodScheduled, false, Some(Reason::SchedulingGated));
        }
        if self.api.evicted {
            add(DisruptionTarget, true, Some(Reason::DeletionByTaintManager));
        }
        conditions.into()
    }
}
