//! Stopping containers: preStop, the sidecars' order, SIGTERM and SIGKILL (`killContainer`).

use super::sync::Step;
use super::{Context, Pod};
use crate::app::Ending;
use crate::kernel::Time;
use crate::spec::{Lag, Role};
use crate::trace::{Cause, Message, What};

const MINIMUM_GRACE: Time = Time::secs(2);

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    PreStop {
        fails: bool,
    },
    /// A sidecar waits for those that must stop before it.
    Turn,
    Signalling,
    Signalled,
    /// The process is gone, and the runtime is about to say so.
    Reaping,
}

pub struct Stopping {
    pub cause: Cause,
    pub due: Time,
    stage: Stage,
    since: Time,
    grace_left: Time,
    /// The whole pod is being stopped.
    in_order: bool,
    /// preStop has outlasted the grace period, and fails when the container dies under it.
    hook_overran: bool,
}

impl Pod {
    pub(super) fn is_stopping(&self) -> bool {
        self.containers
            .iter()
            .any(|container| container.stopping.is_some())
    }

    pub(super) fn kill(&mut self, index: usize, cause: Cause, cx: &mut Context<'_>) {
        let (spec, restart) = (
            self.containers[index].spec().clone(),
            self.restarts_after_kill(index, cause, cx),
        );
        self.reporter.event_because(
            index,
            &Message::Killing {
                container: &spec.name,
                role: spec.role,
                cause,
                restart,
            },
            cause,
            cx,
        );
        self.begin_stop(index, cause, false, cx);
        self.worker.first([Step::AwaitKills]);
    }

    /// `killPodWithSyncResult`: every container at once, then the sandbox.
    pub(super) fn kill_pod(&mut self, cause: Cause, cx: &mut Context<'_>) {
        for index in 0..self.containers.len() {
            let container = &self.containers[index];
            if container.seems_running() {
                let cause = self.probe_behind(index, cause);
                self.reporter.event_because(
                    index,
                    &Message::Stopping {
                        container: &container.name.clone(),
                    },
                    cause,
                    cx,
                );
                self.begin_stop(index, cause, true, cx);
            }
        }
        self.release_sidecars(cx.now);
        if self.sandbox {
            self.worker.first([
                Step::Wait(self.lags.draw(Lag::Teardown, 0, 0)),
                Step::SandboxDown,
            ]);
        }
        self.worker.first([Step::AwaitKills]);
    }

    /// The trace names the probe that ended a pod, though the kubelet's own message does not.
    fn probe_behind(&self, index: usize, cause: Cause) -> Cause {
        match (cause, self.reason_to_kill(&self.containers[index])) {
            (
                Cause::PodFinished { grace },
                Some(Cause::ProbeFailed {
                    probe,
                    failures,
                    period,
                    first,
                    ..
                }),
            ) => Cause::ProbeFailed {
                probe,
                failures,
                period,
                first,
                grace: Some(grace),
            },
            _ => cause,
        }
    }

    fn begin_stop(&mut self, index: usize, cause: Cause, in_order: bool, cx: &mut Context<'_>) {
        let (container, grace) = (&self.containers[index], cause.grace().unwrap_or_default());
        let Some(plan) = container.process().map(|process| process.script.pre_stop()) else {
            return;
        };
        let (mut takes, mut code) = (Time::ZERO, 0);
        if let Some(hook) = container
            .spec()
            .pre_stop
            .as_ref()
            .filter(|_| grace > Time::ZERO)
        {
            (takes, code) = self.run_hook(index, &hook.handler, What::PreStop, plan, cx);
            if let Some(process) = self.containers[index].process_mut().filter(|_| plan.exits) {
                process.exit_by(cx.now + takes, Ending::default());
            }
        }
        let container = &mut self.containers[index];
        let dies_with_container = container
            .spec()
            .pre_stop
            .as_ref()
            .is_some_and(|hook| hook.handler.is_exec());
        container.stopping = Some(Stopping {
            cause,
            due: cx.now + takes.min(grace),
            stage: Stage::PreStop {
                fails: code != 0 && takes <= grace,
            },
            since: cx.now,
            grace_left: grace,
            in_order,
            hook_overran: takes > grace && dies_with_container,
        });
    }

    pub(super) fn fire_stop(&mut self, index: usize, cx: &mut Context<'_>) {
        let container = &mut self.containers[index];
        let is_sidecar = container.is(Role::Sidecar);
        let Some(stopping) = &container.stopping else {
            return;
        };
        let (stage, left) = (
            stopping.stage,
            stopping.grace_left - (cx.now - stopping.since).floor(Time::SECOND),
        );
        match stage {
            Stage::PreStop { fails } => {
                let waits = stopping.in_order && is_sidecar;
                if fails {
                    self.reporter.event(index, &Message::FailedPreStopHook, cx);
                }
                self.enter(
                    index,
                    Stage::Turn,
                    left,
                    if waits { left } else { Time::ZERO },
                    cx.now,
                );
                self.release_sidecars(cx.now);
            }
            Stage::Turn if container.process().is_none() => self.reap(index, cx.now),
            Stage::Turn => {
                let lag = self.lags.draw(Lag::Signal, index, container.run().into());
                self.enter(index, Stage::Signalling, left, lag, cx.now);
            }
            Stage::Signalling => {
                container
                    .process_mut()
                    .into_iter()
                    .for_each(|process| process.sigterm(cx.now));
                self.note_process(index, What::Sigterm, None, cx);
                self.enter(
                    index,
                    Stage::Signalled,
                    Time::ZERO,
                    left.max(MINIMUM_GRACE),
                    cx.now,
                );
                self.process_changed(cx);
            }
            Stage::Signalled => container
                .process_mut()
                .into_iter()
                .for_each(|process| process.exit_by(cx.now, Ending::KILLED)),
            Stage::Reaping => {
                if container
                    .stopping
                    .take()
                    .is_some_and(|stopping| stopping.hook_overran)
                {
                    self.reporter.event(index, &Message::FailedPreStopHook, cx);
                }
                self.release_sidecars(cx.now);
                if !self.is_stopping() {
                    self.worker.resume(cx.now);
                }
            }
        }
    }

    pub(super) fn exited_while_stopping(&mut self, index: usize, cx: &Context<'_>) {
        let stage = self.containers[index]
            .stopping
            .as_ref()
            .map(|stopping| stopping.stage);
        if matches!(stage, Some(Stage::Signalling | Stage::Signalled)) {
            self.reap(index, cx.now);
        }
    }

    fn reap(&mut self, index: usize, now: Time) {
        let lag = self
            .lags
            .draw(Lag::Reap, index, self.containers[index].run().into());
        self.enter(index, Stage::Reaping, Time::ZERO, lag, now);
    }

    fn enter(&mut self, index: usize, stage: Stage, grace_left: Time, lasts: Time, now: Time) {
        if let Some(stopping) = &mut self.containers[index].stopping {
            (
                stopping.stage,
                stopping.grace_left,
                stopping.since,
                stopping.due,
            ) = (stage, grace_left, now, now + lasts.max(Time::ZERO));
        }
    }

    /// A sidecar's turn comes when all that follow it in the spec are down (kuberuntime_termination_order.go).
    fn release_sidecars(&mut self, now: Time) {
        let last = self
            .containers
            .iter_mut()
            .rev()
            .find_map(|container| container.stopping.as_mut());
        if let Some(stopping) = last.filter(|stopping| stopping.stage == Stage::Turn) {
            stopping.due = now;
        }
    }
}
