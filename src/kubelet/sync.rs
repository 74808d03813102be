//! The pod worker: one sync at a time, each a series of steps that may block (pod_workers.go `podWorkerLoop`).

use std::collections::VecDeque;

use super::actions::{PodActions, ToKill, ToStart, compute_pod_actions, reason_to_kill};
use super::kill::{Host, Scope};
use super::phase::PodLife;
use super::template::ContainerId;
use super::{Context, Pod, Timer};
use crate::kernel::{Deadline, PagedDraws, Time};
use crate::spec::{Lag, Timing};
use crate::trace::{Cause, Message, Waiting};

const RESYNC_INTERVAL: Time = Time::secs(60);
const ERROR_REQUEUE: Time = Time::secs(10);

#[derive(Clone, Copy)]
pub enum Step {
    Wait(Time),
    CreateProbeWorkers,
    SandboxUp,
    SandboxDown,
    Kill(ToKill),
    KillPod(Cause),
    AwaitKills,
    Start(ToStart),
    Pulled {
        index: ContainerId,
        took: Time,
        fails: bool,
        cause: Option<Cause>,
    },
    Launch(ContainerId, Option<Cause>),
    PostStartFailed(ContainerId, i32),
    Conclude,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Activity {
    /// `due` is the requeue.
    #[default]
    Idle,
    /// Woken, and waiting for a snapshot that is newer than the last sync.
    Woken,
    /// `due` is the end of a [`Step::Wait`].
    Syncing,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Running,
    Terminating,
    Terminated,
    Finished,
}

pub struct PodWorker {
    pub due: Time,
    pub plan: VecDeque<Step>,
    /// This sync has acted, changed the status or triggered a probe. One that has not needs no resync.
    pub eventful: bool,
    activity: Activity,
    stage: Stage,
    /// Requests that arrive while the worker is not idle merge into one.
    pending: bool,
    last_sync: Time,
    jitter: PagedDraws,
    failed: bool,
    /// The earliest end of a crash back-off, and of any back-off, that refused a start in this sync.
    crash_back_off_ends: Time,
    refusal_ends: Time,
}

impl Default for PodWorker {
    fn default() -> PodWorker {
        PodWorker {
            due: Time::NEVER,
            plan: VecDeque::new(),
            eventful: false,
            activity: Activity::Idle,
            stage: Stage::Running,
            pending: false,
            last_sync: Time::secs(-60),
            jitter: PagedDraws::default(),
            failed: false,
            crash_back_off_ends: Time::NEVER,
            refusal_ends: Time::NEVER,
        }
    }
}

impl PodWorker {
    pub fn timer(&self) -> Timer {
        if self.activity == Activity::Syncing {
            Timer::Step
        } else {
            Timer::Sync
        }
    }

    pub fn admit(&mut self, time: Time) {
        (self.activity, self.due) = (Activity::Woken, time);
    }

    /// The kubelet has been away, so its snapshot is old.
    pub fn interrupted(&mut self, now: Time) {
        self.last_sync = now;
        if self.activity == Activity::Woken {
            self.activity = Activity::Idle;
        }
    }

    pub fn is_finished(&self) -> bool {
        self.stage == Stage::Finished
    }

    /// Puts steps ahead of the rest of the plan.
    pub fn first<const N: usize>(&mut self, steps: [Step; N]) {
        steps
            .into_iter()
            .rev()
            .for_each(|step| self.plan.push_front(step));
    }

    /// The kills that the sync waits for are over.
    pub fn resume(&mut self, now: Time) {
        self.due = now;
    }
}

impl Pod {
    pub(super) fn request_sync(&mut self, cx: &Context<'_>) {
        self.wake_worker(
            self.lags
                .snapshot_newer_than(Some(self.worker.last_sync), cx.now),
        );
    }

    pub(super) fn request_sync_with_snapshot(&mut self, cx: &Context<'_>) {
        self.wake_worker(cx.now);
    }

    fn wake_worker(&mut self, snapshot: Time) {
        match self.worker.activity {
            Activity::Idle => self.worker.admit(snapshot),
            Activity::Woken | Activity::Syncing => self.worker.pending = true,
        }
    }

    pub(super) fn fire_sync(&mut self, cx: &mut Context<'_>) {
        if self.worker.activity == Activity::Idle {
            self.request_sync(cx);
            if self.worker.due > cx.now {
                return;
            }
        }
        let worker = &mut self.worker;
        (worker.activity, worker.eventful, worker.failed) = (Activity::Syncing, false, false);
        (worker.crash_back_off_ends, worker.refusal_ends) = (Time::NEVER, Time::NEVER);
        if worker.stage == Stage::Running && self.api.deleted_at.is_some() {
            worker.stage = Stage::Terminating;
        }
        match worker.stage {
            Stage::Running => self.sync_pod(cx),
            Stage::Terminating => self.sync_terminating_pod(cx),
            Stage::Terminated => self.sync_terminated_pod(cx),
            Stage::Finished => {}
        }
        self.proceed(cx);
    }

    /// kubelet.go `SyncPod`. The status is published before anything is done, so it is always a sync behind.
    fn sync_pod(&mut self, cx: &mut Context<'_>) {
        if self.status.start_time.is_none() {
            self.status.start_time = Some(self.lags.timestamp(cx.now));
            self.watch_deadline(cx.now);
            self.worker.plan.extend([
                Step::Wait(self.lags.of_pod(Lag::Mount)),
                Step::CreateProbeWorkers,
            ]);
        }
        self.publish_status(PodLife::Live, cx);
        if self.status.phase.is_terminal() {
            self.worker.plan.clear();
            (self.worker.stage, self.worker.pending) = (Stage::Terminating, true);
        } else {
            match compute_pod_actions(self.view(), cx.traits, |id| !self.is_heard_late(id, cx.now))
            {
                PodActions::KillPod => {
                    let grace = self.template.pod().termination_grace_period_seconds;
                    self.worker
                        .plan
                        .push_back(Step::KillPod(Cause::PodFinished { grace }));
                }
                PodActions::Sync { to_kill, to_start } => {
                    self.worker.plan.extend(to_kill.into_iter().map(Step::Kill));
                    if !self.runtime.has_sandbox {
                        self.worker
                            .plan
                            .extend([Step::Wait(self.lags.of_pod(Lag::Sandbox)), Step::SandboxUp]);
                    }
                    self.worker
                        .plan
                        .extend(to_start.into_iter().map(Step::Start));
                }
            }
        }
    }

    fn is_heard_late(&self, id: ContainerId, now: Time) -> bool {
        let fails_now = |id: ContainerId| self.prober.results()[id].failed_at == Some(now);
        let delay = |id| self.lags.of_run(Lag::Signal, id, self.runtime.run(id));
        fails_now(id)
            && self
                .template
                .container_ids()
                .any(|other| fails_now(other) && delay(other) < delay(id))
    }

    /// `SyncTerminatingPod`. The worker is busy until the last container is down, so only readiness changes meanwhile.
    fn sync_terminating_pod(&mut self, cx: &mut Context<'_>) {
        self.publish_status(PodLife::Live, cx);
        self.prober.stop_liveness_and_startup(self.template.pod());
        let grace = self.template.pod().termination_grace_period_seconds;
        let cause = match self
            .template
            .pod()
            .active_deadline_seconds
            .filter(|_| self.status.past_deadline)
        {
            Some(deadline) => Cause::DeadlineExceeded { deadline, grace },
            None if self.api.deleted_at.is_some() => Cause::Deleted {
                grace: grace.max(Time::SECOND),
            },
            None => Cause::PodFinished { grace },
        };
        self.worker
            .plan
            .extend([Step::KillPod(cause), Step::Conclude]);
    }

    fn conclude(&mut self, cx: &mut Context<'_>) {
        self.pleg.relist(&self.runtime);
        self.deadline = Time::NEVER;
        self.publish_status(PodLife::Stopped, cx);
        self.prober.remove_workers();
        (self.worker.stage, self.worker.pending) = (Stage::Terminated, true);
    }

    /// `SyncTerminatedPod`.
    fn sync_terminated_pod(&mut self, cx: &mut Context<'_>) {
        self.worker.stage = Stage::Finished;
        self.finalize_status(cx);
        if self.api.deleted_at.is_some() && !self.api.gone {
            self.api.gone = true;
            self.write_row(cx);
        }
    }

    pub(super) fn watch_deadline(&mut self, now: Time) {
        if let (Some(start), Some(deadline)) = (
            self.status.start_time,
            self.template.pod().active_deadline_seconds,
        ) {
            self.deadline = self.lags.tick(now.max(start + deadline));
        }
    }

    /// Takes steps until one blocks or the sync is over.
    pub(super) fn proceed(&mut self, cx: &mut Context<'_>) {
        while let Some(step) = self.worker.plan.pop_front() {
            self.worker.eventful = true;
            match step {
                Step::Wait(time) => return self.worker.due = cx.now + time,
                Step::AwaitKills if !self.kills.is_empty() => return self.worker.due = Time::NEVER,
                Step::AwaitKills => {}
                Step::CreateProbeWorkers => {
                    self.prober.add_workers(self.runtime.pod_spec(), cx.now);
                    self.reschedule_probes(cx);
                }
                Step::SandboxUp | Step::SandboxDown => {
                    self.runtime.has_sandbox = matches!(step, Step::SandboxUp);
                    self.pleg
                        .expect_change(Lag::SandboxRelist, cx.now, &self.lags);
                }
                Step::Kill(kill) => self.kill(kill, cx),
                Step::KillPod(cause) => self.kill_pod(cause, cx),
                Step::Start(start) => self.start(start, cx),
                Step::Pulled {
                    index,
                    took,
                    fails,
                    cause,
                } => self.pulled(index, took, fails, cause, cx),
                Step::Launch(index, cause) => self.launch(index, cause, cx),
                Step::PostStartFailed(index, code) => self.post_start_failed(index, code, cx),
                Step::Conclude => self.conclude(cx),
            }
        }
        self.complete_work(cx);
    }

    pub(super) fn kill(
        &mut self,
        ToKill {
            container: index,
            cause,
            restart,
        }: ToKill,
        cx: &mut Context<'_>,
    ) {
        let spec = self.runtime.spec(index);

        let message = Message::Killing {
            container: &spec.name,
            role: spec.role,
            cause,
            restart,
        };
        self.reporter.event_because(index, &message, cause, cx);
        let host = Host {
            runtime: &mut self.runtime,
            reporter: &mut self.reporter,
            lags: &self.lags,
        };
        self.kills.begin(index, cause, Scope::Container, host, cx);
        self.worker.first([Step::AwaitKills]);
    }

    /// `killPodWithSyncResult`: every container at once, then the sandbox.
    fn kill_pod(&mut self, cause: Cause, cx: &mut Context<'_>) {
        for index in self.template.container_ids() {
            if self.pleg.snapshot()[index].seems_running() {
                let cause = self.probe_behind(index, cause);
                let message = Message::Stopping {
                    container: &self.runtime.spec(index).name,
                };
                self.reporter.event_because(index, &message, cause, cx);
                let host = Host {
                    runtime: &mut self.runtime,
                    reporter: &mut self.reporter,
                    lags: &self.lags,
                };
                self.kills.begin(index, cause, Scope::Pod, host, cx);
            }
        }
        if self.runtime.has_sandbox {
            self.worker.first([
                Step::Wait(self.lags.of_pod(Lag::Teardown)),
                Step::SandboxDown,
            ]);
        }
        self.worker.first([Step::AwaitKills]);
    }

    /// The trace names the probe that ended a pod, though the kubelet's own message does not.
    fn probe_behind(&self, index: ContainerId, cause: Cause) -> Cause {
        match (
            cause,
            reason_to_kill(self.template.pod(), self.view().container(index)),
        ) {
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

    /// Notes a start that failed, or that a back-off refuses until `until`.
    pub(super) fn fail_start(&mut self, index: ContainerId, reason: Waiting, until: Time) {
        self.containers[index].start_error = Some(reason);
        self.worker.failed = true;
        self.worker.refusal_ends = self.worker.refusal_ends.min(until);
    }

    pub(super) fn note_crash_back_off(&mut self, ends: Time) {
        self.worker.crash_back_off_ends = self.worker.crash_back_off_ends.min(ends);
    }

    /// pod_workers.go `completeWork`.
    fn complete_work(&mut self, cx: &Context<'_>) {
        let worker = &mut self.worker;
        let wait = match worker.crash_back_off_ends {
            ends if ends != Time::NEVER && cx.traits.wakes_at_expiry => {
                Some((ends - cx.now).clamp(Time::ZERO, RESYNC_INTERVAL))
            }
            _ if worker.failed => Some(ERROR_REQUEUE),
            _ => (worker.eventful && worker.stage == Stage::Running).then_some(RESYNC_INTERVAL),
        };
        worker.due = wait.map_or(Time::NEVER, |wait| {
            self.lags
                .tick(cx.now + self.lags.jitter(wait, cx.now, &mut worker.jitter))
        });
        if self.lags.settings.timing == Timing::Ideal {
            worker.due = worker.due.min(worker.refusal_ends.max(cx.now));
        }
        (worker.activity, worker.last_sync) = (Activity::Idle, cx.now);
        if cx.traits.prompt_relist && !worker.failed && self.pleg.due.is_set() {
            self.pleg.due = Deadline::at(cx.now);
        }
        if std::mem::take(&mut worker.pending) {
            self.request_sync(cx);
            self.worker.due = self
                .worker
                .due
                .min(self.pleg.due.time().unwrap_or(Time::NEVER));
        }
    }
}
