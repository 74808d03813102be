//! The pod's status as the API server gets it: conditions, container statuses and kubectl's cells.

use super::container::Container;
use super::status::State;
use super::{Context, Pod, Standing};
use crate::spec::Role;
use crate::trace::{
    Body, Conditions, ContainerState, ContainerStatus, Detail, LastState, Pairs, Phase, Row, Text,
};

impl Pod<'_> {
    pub(super) fn write_row(&mut self, cx: &mut Context<'_>) {
        if self.standing.gone {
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
                .then_some("DeadlineExceeded".into()),
            conditions: self.conditions(),
            containers: Pairs(containers),
            spec: Some(self.spec_index),
            node: self.api.node.clone(),
            created_at: Some(self.lags.timestamp(self.api.created)),
            restarted_at: None,
            deleted_at: self.api.deleted_at,
            cause: self.api.cause.take(),
            gone: self.api.gone,
        };
        row.fill_cells(self.spec, cx.now);
        self.containers
            .iter_mut()
            .for_each(|container| container.ready_cause = None);
        self.standing = Standing {
            bound: self.api.node.is_some(),
            phase,
            has_ip: self.status.has_ip,
            ready_since: row.is_ready().then(|| {
                self.standing
                    .ready_since
                    .unwrap_or_else(|| self.lags.timestamp(cx.now))
            }),
            restarts: self
                .containers
                .iter()
                .filter_map(|container| container.status.run)
                .fold(0, u32::saturating_add),
            deleting: self.api.deleted_at.is_some(),
            gone: self.api.gone,
        };
        cx.emit(Body::Row(row));
    }

    fn api_status(&self, container: &Container<'_>, detail: Detail) -> ContainerStatus {
        let status = &container.status;
        let common = ContainerStatus {
            started: Some(status.started),
            ready: status.ready,
            restart_count: status.run.unwrap_or_default(),
            image: (!std::ptr::eq(container.image, container.spec.image.as_str()))
                .then(|| container.image.to_owned()),
            last_state: status.last.map(|last| LastState {
                reason: last.ending.reason().into(),
                exit_code: last.ending.code,
                started_at: self.lags.timestamp(last.started),
                finished_at: self.lags.timestamp(last.finished),
            }),
            cause: container.ready_cause,
            ..ContainerStatus::default()
        };
        match status.state {
            State::Waiting(waiting) => ContainerStatus {
                reason: Some(waiting.reason().into()),
                message: (detail >= Detail::Full)
                    .then(|| waiting.message(&self.id, container.spec, container.image))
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
                reason: Some(terminated.ending.reason().into()),
                exit_code: Some(terminated.ending.code),
                started_at: Some(self.lags.timestamp(terminated.started)),
                finished_at: Some(self.lags.timestamp(terminated.finished)),
                ..common
            },
            State::NotLocated => ContainerStatus {
                state: ContainerState::Terminated,
                reason: Some("ContainerStatusUnknown".into()),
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
        let mut conditions: Vec<(Text, Text)> = Vec::with_capacity(5);
        for (name, gate) in self.spec.readiness_gates.iter().zip(&self.api.gates) {
            conditions.extend(gate.map(|open| {
                (
                    name.clone().into(),
                    if open { "True" } else { "False" }.into(),
                )
            }));
        }
        let mut add =
            |name: &'static str, value: &'static str| conditions.push((name.into(), value.into()));
        let status = &self.status;
        if status.exists {
            let containers_ready = match status.phase {
                Phase::Succeeded => "False PodCompleted",
                Phase::Failed => "False PodFailed",
                _ if self
                    .containers
                    .iter()
                    .all(|container| container.is(Role::Init) || container.status.ready) =>
                {
                    "True"
                }
                _ => "False ContainersNotReady",
            };
            let initialized = match status.phase {
                Phase::Succeeded => "True PodCompleted",
                _ if status.initialized => "True",
                _ => "False ContainersNotInitialized",
            };
            let ready = match containers_ready {
                _ if self.api.node_lost => "False",
                "True" if !status.gates_open => "False ReadinessGatesNotReady",
                same => same,
            };
            add(
                "PodReadyToStartContainers",
                if status.sandbox { "True" } else { "False" },
            );
            add("Initialized", initialized);
            add("Ready", ready);
            add("ContainersReady", containers_ready);
        }
        match &self.api {
            api if api.node.is_some() => add("PodScheduled", "True"),
            api if api.unschedulable => add("PodScheduled", "False Unschedulable"),
            _ if self.spec.scheduling_gated => add("PodScheduled", "False SchedulingGated"),
            _ => {}
        }
        if self.api.evicted {
            add("DisruptionTarget", "True DeletionByTaintManager");
        }
        Pairs(conditions)
    }
}
