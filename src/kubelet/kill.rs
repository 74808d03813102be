//! Killing containers: preStop, the sidecars' order, SIGTERM and SIGKILL (`killContainer`).

use super::hook::{HookCall, HookOutcome};
use super::reporter::Reporter;
use super::runtime::Runtime;
use super::timer::FirstTimer;
use super::{ContainerId, Context, Lags, Timer};
use crate::app::Ending;
use crate::kernel::{Deadline, Time};
use crate::spec::{Lag, Role};
use crate::trace::{Cause, Message, What};

/// What a process gets after SIGTERM even when preStop has used up its grace period.
const MINIMUM_GRACE: Time = Time::secs(2);

/// What is being killed.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Container,
    /// All of the pod's containers at once. Sidecars then wait for their turn.
    Pod,
}

/// The stages of a kill, in order. Each lasts until the kill's `due`.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The hook runs, if there is one.
    PreStop { fails: bool },
    /// A sidecar waits for those that must stop before it.
    AwaitingTurn,
    /// SIGTERM is on its way.
    Signalling,
    /// The process has had SIGTERM. At the end it gets SIGKILL.
    Signalled,
    /// The process is gone, and the runtime is about to say so.
    Reaping,
}

/// One kill that is under way.
struct Kill {
    container: ContainerId,
    cause: Cause,
    scope: Scope,
    stage: Stage,
    stage_began: Time,
    due: Time,
    /// What was left of the grace period when the stage began.
    grace_left: Time,
    /// An exec preStop that has outlasted the grace period, and runs on beside the rest of the kill.
    late_hook: Option<LateHook>,
}

#[derive(Clone, Copy)]
struct LateHook {
    ends: Time,
    code: i32,
}

impl LateHook {
    /// It fails by its own code, or when the container dies under it.
    fn fails(self, container_ended: Time) -> bool {
        self.code != 0 || self.ends > container_ended
    }
}

impl Kill {
    fn enter(&mut self, stage: Stage, lasts: Time, now: Time) {
        self.stage = stage;
        self.stage_began = now;
        self.due = now + lasts.max(Time::ZERO);
    }

    fn signal(&mut self, runtime: &Runtime, lags: &Lags, now: Time) {
        let lag = lags.of_run(Lag::Signal, self.container, runtime.run(self.container));
        self.enter(Stage::Signalling, lag, now);
    }

    fn reap(&mut self, runtime: &Runtime, lags: &Lags, now: Time) {
        let lag = lags.of_run(Lag::Reap, self.container, runtime.run(self.container));
        self.enter(Stage::Reaping, lag, now);
    }
}

/// What the rest of the kubelet must know of a stage that has ended.
pub enum KillProgress {
    Nothing,
    /// The process has had SIGTERM, which may change how it answers.
    Signalled,
    /// The last of the kills is over.
    AllDone,
}

/// The kills that a pod's sync is waiting for, in the order of their containers.
#[derive(Default)]
pub struct Kills(Vec<Kill>);

impl Kills {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn position(&self, id: ContainerId) -> Option<usize> {
        self.0.iter().position(|kill| kill.container == id)
    }

    /// Why the container is being killed, if it is.
    pub fn cause(&self, id: ContainerId) -> Option<Cause> {
        self.position(id).map(|position| self.0[position].cause)
    }

    pub fn offer_timers(&self, first: &mut FirstTimer) {
        for kill in &self.0 {
            first.offer(Deadline::at(kill.due), Timer::Kill(kill.container));
        }
    }

    /// Begins with preStop, which may take the whole grace period and no more.
    pub fn begin(
        &mut self,
        id: ContainerId,
        cause: Cause,
        scope: Scope,
        host: Host<'_>,
        cx: &mut Context<'_>,
    ) {
        assert!(
            self.0.iter().all(|kill| kill.container < id),
            "a sync kills in the spec's order"
        );
        let Host {
            runtime,
            reporter,
            lags,
        } = host;
        let grace = cause.grace().expect("every kill has a grace period");
        // The snapshot may be behind: a process that has exited by itself needs no kill.
        let Some(process) = runtime.process(id) else {
            return;
        };
        let mut outcome = HookOutcome::default();
        let mut late_hook = None;
        if let Some(hook) = &runtime.spec(id).pre_stop
            && grace > Time::ZERO
        {
            let plan = process.script.pre_stop(&hook.handler);
            let call = HookCall {
                container: id,
                handler: &hook.handler,
                what: What::PreStop,
                plan,
            };
            outcome = call.run(runtime, reporter, lags, cx);
            if outcome.takes > grace && hook.handler.is_exec() {
                late_hook = Some(LateHook {
                    ends: cx.now + outcome.takes,
                    code: outcome.code,
                });
            }
            if plan.exits {
                let process = runtime.process_mut(id).expect("it was running just now");
                process.exit_by(cx.now + outcome.takes, Ending::default());
            }
        }
        let mut kill = Kill {
            container: id,
            cause,
            scope,
            stage: Stage::PreStop {
                fails: outcome.code != 0 && outcome.takes <= grace,
            },
            stage_began: cx.now,
            due: cx.now + outcome.takes.min(grace),
            grace_left: grace,
            late_hook,
        };
        if scope == Scope::Container && runtime.spec(id).pre_stop.is_none() {
            kill.signal(runtime, lags, cx.now);
        }
        self.0.push(kill);
    }

    /// Ends the stage of the container's kill, and begins the next.
    pub fn advance(
        &mut self,
        id: ContainerId,
        host: Host<'_>,
        cx: &mut Context<'_>,
    ) -> KillProgress {
        let Host {
            runtime,
            reporter,
            lags,
        } = host;
        let position = self.position(id).expect("only a kill sets this timer");
        let kill = &mut self.0[position];
        // The kubelet counts the grace period in whole seconds.
        kill.grace_left = kill.grace_left - (cx.now - kill.stage_began).floor(Time::SECOND);
        match kill.stage {
            Stage::PreStop { fails } => {
                if fails {
                    reporter.event(id, &Message::FailedPreStopHook, cx);
                }
                let waits = kill.scope == Scope::Pod && runtime.spec(id).role == Role::Sidecar;
                let longest_wait = if waits { kill.grace_left } else { Time::ZERO };
                kill.enter(Stage::AwaitingTurn, longest_wait, cx.now);
                self.release_next_sidecar(cx.now);
            }
            Stage::AwaitingTurn if runtime.process(id).is_none() => {
                kill.reap(runtime, lags, cx.now)
            }
            Stage::AwaitingTurn => kill.signal(runtime, lags, cx.now),
            Stage::Signalling => {
                let process = runtime.process_mut(id).expect("an exit ends this stage");
                process.sigterm(cx.now);
                reporter.process(id, runtime.run(id), What::Sigterm, None, cx);
                kill.enter(Stage::Signalled, kill.grace_left.max(MINIMUM_GRACE), cx.now);
                return KillProgress::Signalled;
            }
            Stage::Signalled => {
                let process = runtime.process_mut(id).expect("an exit ends this stage");
                process.exit_by(cx.now, Ending::KILLED);
            }
            Stage::Reaping => {
                if kill
                    .late_hook
                    .is_some_and(|hook| hook.fails(kill.stage_began))
                {
                    reporter.event(id, &Message::FailedPreStopHook, cx);
                }
                self.0.remove(position);
                self.release_next_sidecar(cx.now);
                if self.is_empty() {
                    return KillProgress::AllDone;
                }
            }
        }
        KillProgress::Nothing
    }

    /// An exit cuts short the wait for it. It does not cut short a hook, or the wait for a turn.
    pub fn note_exit(&mut self, id: ContainerId, reap: Time, now: Time) {
        for kill in &mut self.0 {
            if kill.container == id && matches!(kill.stage, Stage::Signalling | Stage::Signalled) {
                kill.enter(Stage::Reaping, reap, now);
            }
        }
    }

    /// A sidecar's turn comes when all that follow it in the spec are down
    /// (kuberuntime_termination_order.go).
    fn release_next_sidecar(&mut self, now: Time) {
        if let Some(last) = self.0.last_mut()
            && last.stage == Stage::AwaitingTurn
        {
            last.due = now;
        }
    }
}

/// The parts of a pod that a kill works with.
pub struct Host<'a> {
    pub runtime: &'a mut Runtime,
    pub reporter: &'a mut Reporter,
    pub lags: &'a Lags,
}
