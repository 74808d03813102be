//! One sync of a pod (kubelet.go `SyncPod`): publish the status, decide what to do, and do it.

use super::actions::{PodActions, compute_pod_actions};
use super::phase::PodLife;
use super::pod_worker::{Stage, Step};
use super::runtime::Sandbox;
use super::{ContainerId, Context, Pod};
use crate::kernel::{Deadline, Id, Time};
use crate::spec::Lag;
use crate::trace::{Cause, Message};

impl Pod {
    /// Makes the plan that fits the pod's stage, and begins on it.
    pub(super) fn sync(&mut self, cx: &mut Context<'_>) {
        if self.worker.has_latest_update() {
            self.synced_images = self.images.clone();
            if self.worker.stage() == Stage::Running && self.api.is_deleted() {
                self.worker.enter(Stage::Terminating);
            }
        }
        match self.worker.stage() {
            Stage::Running => self.sync_pod(cx),
            Stage::Terminating => self.sync_terminating_pod(cx),
            Stage::Terminated => self.sync_terminated_pod(cx),
            Stage::Finished => {}
        }
        self.take_steps(cx);
    }

    /// `SyncPod`. It publishes the status before it does anything, so the status is a sync behind.
    fn sync_pod(&mut self, cx: &mut Context<'_>) {
        let is_first = self.status.pod.start_time.is_none();
        if is_first {
            self.status.pod.start_time = Some(self.lags.timestamp(cx.now));
            self.watch_active_deadline(cx.now);
        }
        let is_rediscovered = self.take_rediscovery();
        self.publish_status(PodLife::Live, cx);
        if self.status.pod.phase.is_terminal() {
            self.worker.enter_and_sync(Stage::Terminating);
            return;
        }
        if is_first || is_rediscovered {
            let mount = self.lags.of_pod(Lag::Mount);
            let workers = if is_first {
                Step::AddProbeWorkers
            } else {
                Step::AddSuccessors
            };
            self.worker
                .plan([Step::Wait(mount), Step::Mount { failures: 0 }, workers]);
        }
        let has_arrived = |id| self.failure_has_arrived(id, cx.now);
        let mut actions = compute_pod_actions(self.view(), cx.traits, has_arrived);
        self.worker.result.has_acted = !actions.is_empty();
        self.replace_probe_workers(cx.now);
        self.plan(&mut actions, cx);
    }

    /// After a sync that changes nothing, more turns of this loop would change nothing either. They are
    /// left out, but for the wait that they put before the next sync.
    fn replace_probe_workers(&mut self, now: Time) {
        if !self.prober.has_worker_that_quit() {
            return;
        }
        let (spec, result) = (self.runtime.pod_spec(), &mut self.worker.result);
        if result.has_acted || result.needs_resync {
            self.worker.note_news();
            self.prober
                .replace_workers_that_quit(spec, self.status.containers(), || {
                    now + self.lags.rest_of_relist()
                });
        } else {
            result.is_looping = self.prober.keeps_syncs_coming(spec);
        }
    }

    /// Whether this is a new kubelet's first sync of an old pod. That one writes the status whatever
    /// it was, which undoes what the node controller has written.
    fn take_rediscovery(&mut self) -> bool {
        let is_rediscovered = std::mem::take(&mut self.is_rediscovered);
        if is_rediscovered && std::mem::take(&mut self.api.node_lost) {
            self.api.cause = Some(Cause::NodeBack);
            self.status.pod.exists = false;
        }
        is_rediscovered
    }

    /// Turns what is to be done into steps.
    fn plan(&mut self, actions: &mut PodActions, cx: &mut Context<'_>) {
        match actions {
            PodActions::KillPod => {
                let grace = self.runtime.pod_spec().termination_grace_period_seconds;
                self.worker
                    .plan([Step::KillPod(Cause::PodFinished { grace })]);
            }
            PodActions::RestartAll { to_kill } => {
                self.worker.plan(to_kill.iter().copied().map(Step::Kill));
                self.worker.plan([Step::Wait(
                    self.lags.of_pod(Lag::Teardown) + self.lags.rest_of_relist(),
                )]);
                self.worker
                    .plan(self.template.container_ids().map(Step::Remove));
            }
            PodActions::NewSandbox { to_start } => {
                self.reporter.pod_event(&Message::SandboxChanged, cx);
                let inits = ContainerId::all(self.runtime.pod_spec().init_count());
                self.worker.plan(inits.map(Step::Remove));
                self.plan_sandbox();
                self.worker.plan(to_start.iter().copied().map(Step::Start));
            }
            PodActions::Sync { to_kill, to_start } => {
                self.lags.shuffle_as_go_map(to_kill, cx.now);
                self.worker.plan(to_kill.iter().copied().map(Step::Kill));
                if self.runtime.sandbox == Sandbox::None {
                    self.plan_sandbox();
                }
                self.worker.plan(to_start.iter().copied().map(Step::Start));
            }
        }
    }

    fn plan_sandbox(&mut self) {
        let lag = self.lags.of_pod(Lag::Sandbox);
        self.worker
            .plan([Step::Wait(lag), Step::Sandbox(Sandbox::Ready)]);
    }

    /// Whether this sync knows of a probe's failure. When probes of several containers fail at one
    /// instant, the first to report wakes the sync, and the others are left for the next. On a real
    /// node a few milliseconds decide which is first. Here the shortest `signal` lag does.
    fn failure_has_arrived(&self, id: ContainerId, now: Time) -> bool {
        let fails_now = |id: ContainerId| self.prober.results()[id].failed_at == Some(now);
        let delay = |id| self.lags.of_run(Lag::Signal, id, self.runtime.run(id));
        let mut all = self.template.container_ids();
        !fails_now(id)
            || !all.any(|other| other != id && fails_now(other) && delay(other) < delay(id))
    }

    /// `SyncTerminatingPod`. The worker is busy until the last container is down, so only readiness
    /// changes meanwhile.
    fn sync_terminating_pod(&mut self, cx: &mut Context<'_>) {
        self.take_rediscovery();
        self.publish_status(PodLife::Live, cx);
        self.prober
            .stop_liveness_and_startup(self.runtime.pod_spec());
        // `calculateEffectiveGracePeriod` leaves every pod a second.
        let grace = self.runtime.pod_spec().termination_grace_period_seconds;
        let grace = grace.max(Time::SECOND);
        let cause = if let Some(deadline) = self.template.pod().active_deadline_seconds
            && self.status.pod.past_deadline
        {
            Cause::DeadlineExceeded { deadline, grace }
        } else if self.api.is_deleted() {
            Cause::Deleted { grace }
        } else {
            Cause::PodFinished { grace }
        };
        self.worker
            .plan([Step::KillPod(cause), Step::CompleteTerminating]);
    }

    /// The end of `SyncTerminatingPod`, which reads the runtime and does not wait for a relist.
    pub(super) fn complete_terminating(&mut self, cx: &mut Context<'_>) {
        self.pleg.read_all(&self.runtime);
        self.active_deadline = Deadline::UNSET;
        self.publish_status(PodLife::Stopped, cx);
        self.prober.remove_workers();
        self.worker.enter_and_sync(Stage::Terminated);
    }

    /// `SyncTerminatedPod`. With the last status written, a deleted pod leaves the API.
    fn sync_terminated_pod(&mut self, cx: &mut Context<'_>) {
        self.worker.enter(Stage::Finished);
        self.check_active_deadline(cx);
        if self.status.terminate(self.runtime.pod_spec()) {
            self.write_row(cx);
        }
        if self.api.is_deleted() {
            self.api.gone = true;
            self.write_row(cx);
        }
    }

    /// The sync loop looks at `activeDeadlineSeconds` on its one-second tick.
    pub(super) fn watch_active_deadline(&mut self, now: Time) {
        if let Some(start) = self.status.pod.start_time
            && let Some(allowed) = self.template.pod().active_deadline_seconds
        {
            self.active_deadline = Deadline::at(self.lags.tick(now.max(start + allowed)));
        }
    }
}
