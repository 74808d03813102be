//! The first half of every sync: computes the pod's status, and sends it to the API server.

use super::conditions::is_ready;
use super::generate::{Earlier, container_status, is_initialized, readiness_cause};
use super::phase::{PodLife, get_phase};
use super::prober::Target;
use super::row::RowSource;
use super::status::Status;
use super::{ContainerId, Context, Pod};
use crate::kernel::Id;
use crate::spec::{ProbeKind, Race};
use crate::trace::{Body, Cause, Detail, Message, Phase, Row, Tally};

impl Pod {
    /// `generateAPIPodStatus` and `SetPodStatus`. Without news the status cannot change, so it is
    /// skipped unless the engine is to stay awake.
    pub(super) fn publish_status(&mut self, life: PodLife, cx: &mut Context<'_>) {
        self.check_active_deadline(cx);
        let may_change = self.worker.take_news() || cx.detail == Detail::Checks;
        if may_change && self.generate_status(life, cx) {
            let status = &mut self.status.pod;
            if life == PodLife::Stopped || !status.phase.is_terminal() {
                status.published_phase = status.phase;
            }
            self.worker.result.needs_resync = true;
            self.write_row(cx);
        }

        let target = Target::new(&self.runtime, &self.status, &self.lags);
        if self.prober.trigger_readiness(target, cx) {
            self.worker.result.needs_resync = true;
            self.worker.note_news();
        }
    }

    /// Returns whether it has changed.
    fn generate_status(&mut self, life: PodLife, cx: &Context<'_>) -> bool {
        let before = self.status.pod;
        let mut containers_changed = false;
        let mut loses_race = None;
        for id in self.template.container_ids() {
            containers_changed |= self.generate_container_status(id, &mut loses_race, cx);
        }
        let has_removed = self.pleg.remove_older_dead_containers();
        self.generate_pod_status(life, cx);

        let after = self.status.pod;
        // A container that shows as terminated loses its `lastState` in the next status.
        let loses_last_state =
            has_removed && self.status.containers().iter().any(Status::is_terminated);
        // The containers' next statuses depend on whether this one restarts them all.
        let bears_on_next = after.is_restarting_all || before.is_restarting_all;
        if loses_last_state || bears_on_next {
            self.worker.note_news();
        }
        if before.exists && after.gates_open != before.gates_open {
            self.api.cause = Some(Cause::ReadinessGate);
        }
        if after.phase != before.phase {
            self.reschedule_probes(cx);
        }
        containers_changed || after != before
    }

    /// Returns whether it has changed. A sync stores one status for all containers, so their workers
    /// win or lose the readiness race together.
    #[inline(never)]
    fn generate_container_status(
        &mut self,
        id: ContainerId,
        loses_race: &mut Option<bool>,
        cx: &Context<'_>,
    ) -> bool {
        // Nothing is restarted in a pod that is being deleted, so nothing waits to be.
        let start_error = if self.api.is_deleted() {
            None
        } else {
            self.starts[id].error
        };
        let pod = self.view();
        let container = pod.container(id);
        let before = &self.status.containers()[id];
        let earlier = Earlier {
            status: before,
            start_error,
            restarted_all: self.status.pod.is_restarting_all,
        };
        let status = container_status(pod, container, earlier, &self.lags, cx.traits);
        if status == *before {
            return false;
        }
        let cause = readiness_cause(container.spec, &status);
        if let Some(run) = status.run
            && before.run != status.run
            && status.awaits_readiness()
            && self.prober.has_worker(id, ProbeKind::Readiness)
            && *loses_race.get_or_insert_with(|| self.lags.loses(Race::Readiness, id.index(), run))
        {
            self.prober.race_for_status(id, *before);
        }
        self.status.set_container(id, status, cause);
        self.note_status_change(id, cx);
        true
    }

    fn generate_pod_status(&mut self, life: PodLife, cx: &Context<'_>) {
        let mut status = self.status.pod;
        let containers = self.status.containers();
        status.exists = true;
        status.initialized = status.initialized && cx.traits.initialized_is_final
            || is_initialized(self.template.pod(), containers);
        status.has_sandbox = self.runtime.has_sandbox();
        status.has_ip |= self.runtime.has_sandbox();
        status.gates_open = self.api.gates.iter().all(|gate| *gate == Some(true));
        status.is_restarting_all = self.view().restarts_all();
        // A terminal phase is final.
        if !status.phase.is_terminal() {
            status.phase = if status.past_deadline {
                Phase::Failed
            } else {
                get_phase(self.template.pod(), containers, life, cx.traits)
            };
        }
        self.status.pod = status;
    }

    /// active_deadline.go `ShouldEvict`, which reports it each time that it is asked.
    pub(super) fn check_active_deadline(&mut self, cx: &mut Context<'_>) {
        let status = &mut self.status.pod;
        let has_ended_in_time = status.phase.is_terminal() && !status.past_deadline;
        if let Some(start) = status.start_time
            && let Some(allowed) = self.template.pod().active_deadline_seconds
            && cx.now >= start + allowed
            && !has_ended_in_time
        {
            status.past_deadline = true;
            self.worker.note_news();
            self.reporter.pod_event(&Message::DeadlineExceeded, cx);
        }
    }

    /// Tells the API server, and so the trace and the controllers, how the pod stands now.
    pub(super) fn write_row(&mut self, cx: &mut Context<'_>) {
        // After a forced deletion the kubelet goes on, and has nothing to write to.
        if self.api.summary().gone {
            return;
        }
        if cx.detail == Detail::Totals {
            let before = self.api.standing();
            self.store_in_api(cx);
            let after = self.api.standing();
            cx.tally(&self.template, Tally::Row { before, after });
        } else {
            let row = self.row(cx);
            self.store_in_api(cx);
            cx.emit(Body::Row(row));
        }
    }

    fn store_in_api(&mut self, cx: &Context<'_>) {
        let is_ready = is_ready(self.template.pod(), &self.api, &self.status);
        self.api
            .accept(is_ready, &self.status, self.lags.timestamp(cx.now));
        self.status.ready_causes.fill(None);
    }

    /// Gives the final STATUS and READY to a sink that takes no rows. Whatever changes these cells
    /// writes a row, so they are still those of the last one.
    pub fn tally_last_cells(&self, cx: &mut Context<'_>) {
        if !self.api.summary().gone {
            let Row { status, ready, .. } = self.row(cx);
            cx.tally(&self.template, Tally::LastCells { status, ready });
        }
    }

    fn row(&self, cx: &Context<'_>) -> Row {
        let source = RowSource {
            api: &self.api,
            status: &self.status,
            template: &self.template,
            images: &self.images,
            lags: &self.lags,
            traits: &cx.traits,
        };
        source.row(cx.now, cx.detail)
    }
}
