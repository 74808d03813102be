//! What a sync decides to kill and to start (kuberuntime_manager.go `computePodActions`).

use super::container::Container;
use super::restart::{restart_policy, should_be_restarted};
use super::sync::Step;
use super::template::ContainerId;
use super::{Context, Pod};
use crate::kernel::{Id, Time};
use crate::spec::{Lag, ProbeKind, RestartPolicy, Role};
use crate::trace::{Cause, ProbeResult};

impl Pod {
    /// Adds to the plan: the kills one after another, then the sandbox, then the starts in the spec's order.
    pub(super) fn compute_actions(&mut self, cx: &Context<'_>) {
        for container in &mut self.containers {
            container.last_exit_in_snapshot = self.pleg.snapshot()[container.index].last_exit();
        }
        let inits = self.template.pod().init_count();
        let reached = self.reached();
        let base = self.worker.plan.len();
        let (mut kills, mut regular_lives) = (0, false);
        for index in ContainerId::all(reached) {
            let container = &self.containers[index];
            let kill = self
                .reason_to_kill(container)
                .filter(|_| !self.is_heard_late(index, cx.now));
            let starts = match (kill, self.pleg.snapshot()[container.index].exit()) {
                (Some(cause), _) => self.restarts_after_kill(index, cause, cx),
                (None, None) => self.pleg.snapshot()[container.index].latest.is_none(),
                (None, Some(_)) if container.is(Role::Sidecar) => true,
                (None, Some(exit)) if container.is(Role::Init) && exit.ending.code == 0 => false,
                (None, Some(exit)) => should_be_restarted(
                    self.template.pod(),
                    container.spec(),
                    exit.ending.code,
                    cx.traits,
                ),
            };
            regular_lives |= index.index() >= inits
                && (starts
                    || kill.is_none() && self.pleg.snapshot()[container.index].seems_running());
            if let Some(cause) = kill {
                self.worker
                    .plan
                    .insert(base + kills, Step::Kill(index, cause));
                kills += 1;
            }
            if starts {
                self.worker.plan.push_back(Step::Start(index));
            }
        }
        if reached > inits && !regular_lives {
            // Sidecars keep no pod alive. Even a probe's victim is then stopped with the pod, under the pod's grace.
            let grace = self.template.pod().termination_grace_period_seconds;
            self.worker.plan.truncate(base);
            self.worker
                .plan
                .push_back(Step::KillPod(Cause::PodFinished { grace }));
        } else if !self.runtime.has_sandbox {
            self.worker.plan.insert(base + kills, Step::SandboxUp);
            self.worker
                .plan
                .insert(base + kills, Step::Wait(self.lags.of_pod(Lag::Sandbox)));
        }
    }

    /// How many containers have had their turn or have it now: one more init container each sync, then all the
    /// regular ones (`computeInitContainerActions`).
    fn reached(&self) -> usize {
        let (inits, all) = (self.template.pod().init_count(), self.containers.len());
        let next = match self
            .containers
            .iter()
            .rposition(|container| self.pleg.snapshot()[container.index].latest.is_some())
        {
            Some(last) if last >= inits => return all,
            Some(last) => {
                let container = &self.containers[last];
                let is_done = match container.spec().role {
                    Role::Sidecar => container.has_started(
                        &self.pleg.snapshot()[container.index],
                        &self.prober.results()[container.index],
                    ),
                    _ => self.pleg.snapshot()[container.index]
                        .exit()
                        .is_some_and(|exit| exit.ending.code == 0),
                };
                last + usize::from(is_done)
            }
            None => 0,
        };
        if next >= inits { all } else { next + 1 }
    }

    /// Of failures on one tick, the first wakes the sync and the rest wait for the next. A few milliseconds settle
    /// which is first, so each container's signal lag stands in for them.
    fn is_heard_late(&self, index: ContainerId, now: Time) -> bool {
        let fails_now = |index: ContainerId| self.prober.results()[index].failed_at == Some(now);
        let delay = |index: ContainerId| {
            self.lags
                .of_run(Lag::Signal, index, self.runtime.run(index))
        };
        fails_now(index)
            && self
                .template
                .container_ids()
                .any(|other| fails_now(other) && delay(other) < delay(index))
    }

    pub(super) fn reason_to_kill(&self, container: &Container) -> Option<Cause> {
        let instance = self.pleg.snapshot()[container.index]
            .latest
            .as_ref()
            .filter(|_| {
                self.pleg.snapshot()[container.index].seems_running() && !container.is(Role::Init)
            })?;
        let grace = self.template.pod().termination_grace_period_seconds;
        if instance.image != container.image.name {
            return Some(Cause::ImageChanged { grace });
        }
        [ProbeKind::Liveness, ProbeKind::Startup]
            .into_iter()
            .find_map(|kind| {
                let cached = self.prober.results()[container.index]
                    .get(kind, Some(instance.run))
                    .filter(|cached| cached.result == ProbeResult::Failure)?;
                let probe = container.spec().probe(kind)?;
                Some(cached.failure(
                    kind,
                    probe,
                    Some(probe.termination_grace_period_seconds.unwrap_or(grace)),
                ))
            })
    }

    /// The exit code plays no part: the restart is decided before the process has one.
    pub(super) fn restarts_after_kill(
        &self,
        index: ContainerId,
        cause: Cause,
        cx: &Context<'_>,
    ) -> bool {
        let container = &self.containers[index];
        matches!(cause, Cause::ImageChanged { .. })
            || container.is(Role::Sidecar)
            || restart_policy(self.template.pod(), container.spec(), cx.traits)
                != RestartPolicy::Never
    }
}
