//! Probe workers (prober/worker.go). Each ticks on a grid that is anchored to the pod's first sync.
//!
//! A worker whose next attempts would change nothing sleeps, and wakes as if it had made them.

use std::rc::Rc;

use super::check::Outcome;
use super::status::State;
use super::template::ContainerId;
use super::{Context, Pod, Timer};
use crate::kernel::Time;
use crate::spec::{Probe, ProbeKind, Role, Word};
use crate::trace::{Body, Cause, Detail, ProbeAttempt, ProbeFailure, ProbeResult};

/// A check that is waiting for its answer, which comes at the worker's `due`.
#[derive(Clone, Copy)]
struct Flight {
    began: Time,
    server: ContainerId,
    failure: Option<ProbeFailure>,
}

/// The checks that a sleeping worker passes over. Those that are skipped take no time.
#[derive(Clone, Copy)]
struct Sleep {
    takes: Time,
    server: ContainerId,
}

pub struct Worker {
    pub kind: ProbeKind,
    pub probe: Rc<Probe>,
    pub due: Time,
    /// The first tick that has not been taken.
    next_tick: Time,
    triggered: bool,
    flight: Option<Flight>,
    sleep: Option<Sleep>,
    stopped: bool,
    /// The run that it last saw in the status, and what it has published about it.
    run: Option<u32>,
    published: Option<bool>,
    on_hold: bool,
    /// The last result, how often it has come in a row, and since when. A new run clears none of them.
    passing: bool,
    streak: u32,
    streak_began: Time,
}

/// What an attempt comes to before any check is sent (`doProbe`).
enum Gate {
    Skip { until: Time },
    NewRun(u32),
    NotRunning,
    Check,
}

impl Worker {
    pub fn new(kind: ProbeKind, probe: Rc<Probe>, first_tick: Time) -> Self {
        Worker {
            kind,
            probe,
            due: first_tick,
            next_tick: first_tick,
            triggered: false,
            flight: None,
            sleep: None,
            stopped: false,
            run: None,
            published: None,
            on_hold: false,
            passing: true,
            streak: 0,
            streak_began: Time::ZERO,
        }
    }

    /// A worker whose probe has long given this result for the first run.
    pub fn settled(self, passing: bool) -> Self {
        let (on_hold, streak) = (
            self.kind == ProbeKind::Startup && passing,
            self.probe.success_threshold,
        );
        Worker {
            run: Some(0),
            published: passing.then_some(true),
            on_hold,
            streak,
            ..self
        }
    }

    pub fn result_for(&self, run: u32) -> Option<bool> {
        self.published.filter(|_| self.run == Some(run))
    }

    pub fn failure(&self, grace: Option<Time>) -> Cause {
        let (failures, period) = (self.probe.failure_threshold, self.probe.period_seconds);
        Cause::ProbeFailed {
            probe: self.kind,
            failures,
            period,
            first: self.streak_began,
            grace,
        }
    }

    fn first_tick_from(&self, time: Time) -> Time {
        time.max(self.next_tick)
            .next_on(self.next_tick, self.probe.period_seconds)
    }

    /// Catches up with the ticks slept through. `passed` says whether one at `now` would have fired already.
    fn wake(&mut self, now: Time, passed: bool) {
        let Some(sleep) = self.sleep.take() else {
            return;
        };
        let horizon = if passed { now + Time::MILLISECOND } else { now };
        let (first_slept, next) = (self.next_tick, self.first_tick_from(horizon));
        let began = next - self.probe.period_seconds;
        (self.next_tick, self.due) = (next, next);
        if began >= first_slept && began + sleep.takes >= horizon {
            self.flight = Some(Flight {
                began,
                server: sleep.server,
                failure: None,
            });
            self.due = began + sleep.takes;
        }
    }
}

impl Pod {
    /// Each worker makes an attempt at once, which finds no container.
    pub(super) fn create_workers(&mut self, cx: &mut Context<'_>) {
        for container in &mut self.containers {
            for (kind, probe) in container.spec().clone().probes() {
                container.workers[kind as usize] = Some(Worker::new(
                    kind,
                    Rc::new(probe.clone()),
                    cx.now + probe.period_seconds,
                ));
            }
        }
        self.rouse_workers(cx);
    }

    /// `StopLivenessAndStartup`, which leaves sidecars alone.
    pub(super) fn stop_liveness_and_startup(&mut self) {
        let regular = self
            .containers
            .iter_mut()
            .filter(|container| container.is(Role::Regular));
        for worker in regular.flat_map(|container| container.workers.iter_mut().flatten()) {
            if worker.kind != ProbeKind::Readiness {
                (worker.stopped, worker.due, worker.flight, worker.sleep) =
                    (true, Time::NEVER, None, None);
            }
        }
    }

    fn worker_mut(&mut self, index: ContainerId, kind: ProbeKind) -> Option<&mut Worker> {
        self.containers[index].workers[kind as usize]
            .as_mut()
            .filter(|worker| !worker.stopped)
    }

    /// To be called after any change to what an attempt would find.
    pub(super) fn rouse_workers(&mut self, cx: &Context<'_>) {
        for index in self.template.container_ids() {
            for &kind in ProbeKind::ALL {
                if self.containers[index]
                    .worker(kind)
                    .is_some_and(|worker| worker.flight.is_none())
                {
                    self.wake(index, kind, cx);
                    self.schedule(index, kind, cx);
                }
            }
        }
    }

    fn wake(&mut self, index: ContainerId, kind: ProbeKind, cx: &Context<'_>) {
        let timer = Timer::Probe(index, kind);
        let passed = Some((timer.kind(), self.number, timer)) <= cx.fired;
        self.worker_mut(index, kind)
            .into_iter()
            .for_each(|worker| worker.wake(cx.now, passed));
    }

    /// The manual trigger: an attempt as soon as the worker is free, from which the period starts afresh.
    pub(super) fn trigger_readiness(&mut self, index: ContainerId, cx: &Context<'_>) {
        self.wake(index, ProbeKind::Readiness, cx);
        self.worker_mut(index, ProbeKind::Readiness)
            .into_iter()
            .for_each(|worker| worker.triggered = true);
        self.schedule(index, ProbeKind::Readiness, cx);
    }

    /// A check that the container at `exited` has yet to answer fails at once.
    pub(super) fn cut_check(
        &mut self,
        index: ContainerId,
        kind: ProbeKind,
        exited: ContainerId,
        now: Time,
    ) {
        let Some(worker) = self.worker_mut(index, kind) else {
            return;
        };
        if let Some(flight) = worker.flight.as_mut().filter(|flight| {
            flight.server == exited && flight.failure != Some(ProbeFailure::Refused)
        }) {
            (flight.failure, worker.due) = (Some(ProbeFailure::Cut), now);
        }
    }

    fn gate(&self, index: ContainerId, worker: &Worker, at: Time) -> Gate {
        let (status, never) = (
            &self.containers[index].status,
            Gate::Skip { until: Time::NEVER },
        );
        match (
            status.run.filter(|_| !self.status.phase.is_terminal()),
            status.state,
        ) {
            (None, _) => never,
            (Some(run), _) if worker.run != Some(run) => Gate::NewRun(run),
            _ if worker.on_hold => never,
            (_, State::Running { started }) => match started + worker.probe.initial_delay_seconds {
                _ if status.started == (worker.kind == ProbeKind::Startup) => never,
                until if at < until => Gate::Skip { until },
                _ => Gate::Check,
            },
            _ if worker.published == Some(false) => never,
            _ => Gate::NotRunning,
        }
    }

    /// Sets when an awake worker with no check in flight next matters.
    fn schedule(&mut self, index: ContainerId, kind: ProbeKind, cx: &Context<'_>) {
        let Some(worker) = self.containers[index]
            .worker(kind)
            .filter(|worker| worker.flight.is_none())
        else {
            return;
        };
        let tick = worker.next_tick;
        let idle = match self.gate(index, worker, tick) {
            _ if worker.triggered
                || tick <= cx.now
                || self.node_down
                || cx.detail == Detail::Checks =>
            {
                None
            }
            Gate::Skip { until } => Some((
                Sleep {
                    takes: Time::ZERO,
                    server: index,
                },
                until,
            )),
            Gate::Check
                if worker.passing
                    && worker.published == Some(true)
                    && worker.streak >= worker.probe.success_threshold =>
            {
                let Outcome {
                    failure,
                    takes,
                    server,
                    holds_until,
                    ..
                } = self.check(index, worker, tick, cx);
                (failure.is_none() && takes < worker.probe.period_seconds)
                    .then_some((Sleep { takes, server }, holds_until))
            }
            _ => None,
        };
        let Some(worker) = self.worker_mut(index, kind) else {
            return;
        };
        worker.sleep = idle.map(|idle| idle.0);
        worker.due = match idle {
            Some((_, until)) => worker.first_tick_from(until),
            None if worker.triggered => cx.now,
            None => tick.max(cx.now),
        };
    }

    pub(super) fn fire_probe(&mut self, index: ContainerId, kind: ProbeKind, cx: &mut Context<'_>) {
        let Some(worker) = self.worker_mut(index, kind) else {
            return;
        };
        worker.sleep = None;
        if let Some(flight) = worker.flight.take() {
            self.conclude_check(index, kind, flight, cx);
        } else {
            let period = worker.probe.period_seconds;
            // Of the ticks that came while a check was in flight, one is remembered, and the grid does not move.
            worker.next_tick = match std::mem::take(&mut worker.triggered) {
                true => cx.now + period,
                false => worker.first_tick_from(cx.now + Time::MILLISECOND),
            };
            self.attempt(index, kind, cx);
        }
        self.wake(index, kind, cx);
        self.schedule(index, kind, cx);
    }

    fn attempt(&mut self, index: ContainerId, kind: ProbeKind, cx: &mut Context<'_>) {
        let Some(worker) = self.containers[index].worker(kind) else {
            return;
        };
        match self.gate(index, worker, cx.now) {
            Gate::Skip { .. } => {}
            Gate::NewRun(run) => {
                let Some(worker) = self.worker_mut(index, kind) else {
                    return;
                };
                (worker.run, worker.on_hold) = (Some(run), false);
                worker.published =
                    (kind != ProbeKind::Startup).then_some(kind == ProbeKind::Liveness);
                if kind != ProbeKind::Liveness {
                    self.request_sync(cx);
                }
                self.attempt(index, kind, cx);
            }
            Gate::NotRunning => self.publish_result(index, kind, false, cx),
            Gate::Check => {
                let outcome = self.check(index, worker, cx.now, cx);
                self.note_arrival(worker, &outcome, cx);
                let flight = Flight {
                    began: cx.now,
                    server: outcome.server,
                    failure: outcome.failure,
                };
                match self.worker_mut(index, kind) {
                    Some(worker) if outcome.takes > Time::ZERO => {
                        (worker.flight, worker.due) = (Some(flight), cx.now + outcome.takes)
                    }
                    _ => self.conclude_check(index, kind, flight, cx),
                }
            }
        }
    }

    fn conclude_check(
        &mut self,
        index: ContainerId,
        kind: ProbeKind,
        flight: Flight,
        cx: &mut Context<'_>,
    ) {
        let Some(worker) = self.worker_mut(index, kind) else {
            return;
        };
        let (probe, was_failing) = (worker.probe.clone(), !worker.passing && worker.streak > 0);
        let result = match flight.failure {
            None => ProbeResult::Success,
            Some(failure) if failure.is_error() => ProbeResult::Unknown,
            Some(_) => ProbeResult::Failure,
        };
        let passed = result == ProbeResult::Success;
        if result != ProbeResult::Unknown {
            if worker.passing != passed || worker.streak == 0 {
                (worker.passing, worker.streak, worker.streak_began) = (passed, 0, flight.began);
            }
            worker.streak = worker.streak.saturating_add(1);
        }
        let (run, failures) = (
            worker.run.unwrap_or_default(),
            if worker.passing { 0 } else { worker.streak },
        );
        let threshold = if passed {
            probe.success_threshold
        } else {
            probe.failure_threshold
        };
        let decides = result != ProbeResult::Unknown && worker.streak >= threshold;
        if decides && (kind == ProbeKind::Startup || kind == ProbeKind::Liveness && !passed) {
            (worker.on_hold, worker.streak) = (true, 0);
        }

        if cx.detail >= Detail::Probes && (!passed || was_failing) {
            let (pod, container, threshold) = (
                self.id.clone(),
                self.containers[index].name.clone(),
                probe.failure_threshold,
            );
            cx.emit(Body::Probe(ProbeAttempt {
                pod,
                container,
                run,
                probe: kind,
                result,
                began: flight.began,
                failures,
                threshold,
            }));
        }
        flight
            .failure
            .into_iter()
            .for_each(|failure| self.report_failure(index, kind, &probe, failure, cx));
        if decides {
            self.publish_result(index, kind, passed, cx);
        }
    }

    /// results_manager.go `Set`, and what the sync loop does on hearing of a change.
    fn publish_result(
        &mut self,
        index: ContainerId,
        kind: ProbeKind,
        passed: bool,
        cx: &mut Context<'_>,
    ) {
        let Some(worker) = self
            .worker_mut(index, kind)
            .filter(|worker| worker.published != Some(passed))
        else {
            return;
        };
        worker.published = Some(passed);
        let (run, successes) = (worker.run, worker.probe.success_threshold);
        let cause = if passed {
            Cause::ProbePassed {
                probe: kind,
                successes,
            }
        } else {
            worker.failure(None)
        };
        match kind {
            _ if self.containers[index].status.run != run => {}
            ProbeKind::Readiness => self.set_container_readiness(index, passed, cause, cx),
            ProbeKind::Startup => self.set_container_startup(index, passed, cx),
            ProbeKind::Liveness => {}
        }
        if kind != ProbeKind::Readiness && !passed {
            self.containers[index].failed_at = cx.now;
        }
        if kind != ProbeKind::Liveness || !passed {
            self.request_sync(cx);
        }
    }
}
