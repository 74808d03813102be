//! A kubelet that is away, and what it knows when it is back.
//!
//! One that was only cut off goes on where it was. A new process has the API's pods and the
//! runtime's containers, and nothing else: no back-off, no probe result and no kill under way.

use super::kill::Kills;
use super::pod_worker::{PodWorker, Stage};
use super::runtime::Sandbox;
use super::start::StartRecord;
use super::{Context, Pod};
use crate::app::Ending;
use crate::kernel::Time;
use crate::spec::Lag;
use crate::trace::{Cause, Message, What};

impl Pod {
    /// Its processes go on, and nothing reaches them.
    pub fn node_went_down(&mut self, cx: &mut Context<'_>) {
        self.runtime.is_node_down = true;
        self.runtime.is_kubelet_away = true;
        self.note_change_of_all_processes(cx);
    }

    /// Its processes go on serving. One that has had SIGTERM gets no SIGKILL.
    pub fn kubelet_stopped(&mut self, cx: &mut Context<'_>) {
        self.runtime.is_kubelet_away = true;
        self.kills = Kills::default();
        self.reschedule_probes(cx);
    }

    /// Every process ends at once. The runtime dates those exits when it is back.
    pub fn node_rebooted(&mut self, back_at: Time, cx: &mut Context<'_>) {
        self.kubelet_stopped(cx);
        for id in self.template.container_ids() {
            if let Some(process) = self.runtime.process_mut(id) {
                process.ending = Ending::UNSEEN;
                let ending = self.runtime.exit(id, back_at);
                let what = What::Exit {
                    code: ending.code,
                    oom: false,
                };
                self.reporter
                    .process(id, self.runtime.run(id), what, Some(Cause::Rebooted), cx);
            }
        }
        if self.runtime.has_sandbox() {
            self.runtime.sandbox = Sandbox::Stopped;
        }
        self.node_went_down(cx);
    }

    /// The node controller's `MarkPodsNotReady`.
    pub fn mark_not_ready(&mut self, cx: &mut Context<'_>) {
        if self.summary().is_ready() {
            self.api.node_lost = true;
            self.api.cause = Some(Cause::NodeLost);
            self.write_row(cx);
            self.event(&Message::NodeNotReady, cx);
        }
    }

    /// The kubelet is back. It restores the status that it last computed, and its overdue timers fire.
    pub fn node_came_back(&mut self, cx: &mut Context<'_>) {
        self.runtime.is_node_down = false;
        self.runtime.is_kubelet_away = false;
        self.processes_changed = true;
        self.worker.note_absence(cx.now);
        if self.api.node_lost {
            self.api.node_lost = false;
            self.api.cause = Some(Cause::NodeBack);
            self.write_row(cx);
        }
    }

    /// A new kubelet finds the pod (`HandlePodAdditions`).
    pub fn kubelet_started(&mut self, cx: &mut Context<'_>) {
        self.runtime.is_node_down = false;
        self.runtime.is_kubelet_away = false;
        self.runtime.refuses_execs = false;
        self.processes_changed = true;
        if self.worker.stage() >= Stage::Terminated {
            return;
        }
        self.worker = PodWorker::default();
        self.starts.fill(StartRecord::default());
        self.pulls.forget_back_offs();
        self.reporter.forget_counts();
        self.pleg.read_all(&self.runtime);
        // From 1.35 a kubelet believes what the API says of a container that was there before it.
        let keeps_results = !cx.traits.change_container_status_on_kubelet_restart;
        let survivors = self.pleg.snapshot().iter().map(|observed| {
            observed
                .run()
                .filter(|_| keeps_results && observed.seems_running())
        });
        self.is_rediscovered = self.status.pod.start_time.is_some();
        if self.is_rediscovered {
            self.prober.forget(survivors, self.api.summary().is_ready());
        }
        self.worker
            .request_sync_at(cx.now + self.lags.of_pod(Lag::Admit));
    }
}
