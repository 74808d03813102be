//! Carries out the plan of a sync, a step at a time (kuberuntime_manager.go `SyncPod`).

use super::actions::{ToKill, reason_to_kill};
use super::hook::HookCall;
use super::kill::{Host, Scope};
use super::pleg::ObservedRun;
use super::pod_worker::Step;
use super::runtime::Sandbox;
use super::start::Start;
use super::{ContainerId, Context, Pod};
use crate::app::Process;
use crate::kernel::Deadline;
use crate::spec::Lag;
use crate::trace::{Cause, Message, Waiting, What};

impl Pod {
    /// Takes steps until one blocks or the sync is over.
    pub(super) fn take_steps(&mut self, cx: &mut Context<'_>) {
        while let Some(step) = self.worker.next_step() {
            match step {
                Step::Wait(time) => {
                    self.worker.block_until(Deadline::at(cx.now + time));
                    return;
                }
                Step::AwaitKills if self.kills.is_empty() => {}
                Step::AwaitKills => {
                    self.worker.block_until(Deadline::UNSET);
                    return;
                }
                Step::Mount { failures } => self.mount_volumes(failures, cx),
                Step::AddProbeWorkers => {
                    self.prober.add_workers(self.runtime.pod_spec(), cx.now);
                    self.reschedule_probes(cx);
                }
                Step::AddSuccessors => {
                    self.prober
                        .add_successors(self.runtime.pod_spec(), &self.lags, cx.now);
                    self.reschedule_probes(cx);
                }
                Step::Sandbox(sandbox) => self.set_sandbox(sandbox, cx),
                Step::Remove(id) => {
                    self.pleg.remove(id);
                    self.pleg.expect_change(Lag::Relist, cx.now, &self.lags);
                }
                Step::Kill(kill) => self.kill_container(kill, cx),
                Step::KillPod(cause) => self.kill_pod(cause, cx),
                Step::Start(start) => self.start(start.container).begin(start, cx),
                Step::Pulled {
                    container,
                    pull,
                    cause,
                } => self.start(container).pulled(pull, cause, cx),
                Step::Launch { container, cause } => self.launch(container, cause, cx),
                Step::PostStartFailed { container, code } => {
                    self.post_start_failed(container, code, cx)
                }
                Step::CompleteTerminating => self.complete_terminating(cx),
            }
        }
        let result = &self.worker.result;
        if cx.traits.pleg_on_demand_relist
            && result.has_acted
            && !result.failed
            && self.pleg.due.is_set()
        {
            self.pleg.due = Deadline::at(cx.now);
        }
        self.worker
            .complete_work(cx.now, self.pleg.due, &self.lags, cx.traits);
        self.sleep_through_retries(cx);
    }

    fn set_sandbox(&mut self, sandbox: Sandbox, cx: &mut Context<'_>) {
        self.runtime.sandbox = sandbox;
        self.pleg
            .expect_change(Lag::SandboxRelist, cx.now, &self.lags);
        if sandbox == Sandbox::Ready && cx.traits.sandbox_ready_is_published_at_once {
            self.status.pod.has_sandbox = true;
            self.write_row(cx);
        }
    }

    /// `killContainer`. The sync waits for it before its next step.
    fn kill_container(&mut self, kill: ToKill, cx: &mut Context<'_>) {
        let ToKill {
            container: id,
            cause,
            restart,
        } = kill;
        let spec = self.runtime.spec(id);
        let message = Message::Killing {
            container: &spec.name,
            role: spec.role,
            cause,
            restart,
        };
        self.reporter.event_because(id, &message, cause, cx);
        self.begin_kill(id, cause, Scope::Container, cx);
        self.worker.plan_next([Step::AwaitKills]);
    }

    /// `killPodWithSyncResult`: every container at once, and then the sandbox.
    fn kill_pod(&mut self, cause: Cause, cx: &mut Context<'_>) {
        for id in self.template.container_ids() {
            let pod = self.view();
            let container = pod.container(id);
            if container.observed.seems_running() {
                let cause =
                    with_probe_behind(cause, reason_to_kill(pod.spec, container, cx.traits));
                let message = Message::Stopping {
                    container: &self.runtime.spec(id).name,
                };
                self.reporter.event_because(id, &message, cause, cx);
                self.begin_kill(id, cause, Scope::Pod, cx);
            }
        }
        if self.runtime.has_sandbox() {
            let teardown = self.lags.of_pod(Lag::Teardown);
            self.worker.plan_next([
                Step::AwaitKills,
                Step::Wait(teardown),
                Step::Sandbox(Sandbox::Stopped),
            ]);
        } else {
            self.worker.plan_next([Step::AwaitKills]);
        }
    }

    fn begin_kill(&mut self, id: ContainerId, cause: Cause, scope: Scope, cx: &mut Context<'_>) {
        let host = Host {
            runtime: &mut self.runtime,
            reporter: &mut self.reporter,
            lags: &self.lags,
        };
        self.kills.begin(id, cause, scope, host, cx);
    }

    fn start(&mut self, id: ContainerId) -> Start<'_> {
        Start {
            id,
            image: &self.synced_images[id].name,
            record: &mut self.starts[id],
            pulls: &mut self.pulls,
            worker: &mut self.worker,
            reporter: &mut self.reporter,
            runtime: &self.runtime,
            lags: &self.lags,
        }
    }

    /// The end of `startContainer`. The sync waits for postStart, but the process does not.
    #[inline(never)]
    fn launch(&mut self, id: ContainerId, cause: Option<Cause>, cx: &mut Context<'_>) {
        let script = self
            .runtime
            .script(id, &self.synced_images[id].name, &self.lags, cx.now);
        let run = script.identity.run;
        let mut observed = ObservedRun {
            run,
            image: script.identity.image.clone(),
            started: cx.now,
            exit: None,
        };
        let is_kept = self.pleg.snapshot()[id].latest.is_some();
        let replaced = if is_kept {
            self.runtime.terminated(id)
        } else {
            None
        };
        self.pleg.expect_change(Lag::Relist, cx.now, &self.lags);
        let container = &self.template.pod().containers[id].name;
        self.reporter.event(id, &Message::Created { container }, cx);
        if let Some(error) = script.start_error() {
            observed.exit = Some(self.runtime.fail_to_start(id, cx.now));
            self.pleg.note_start(id, observed, replaced);
            self.reporter.event(id, &Message::CannotStart(error), cx);
            return self
                .start(id)
                .fail(Waiting::RunContainerError, Deadline::UNSET);
        }

        let mut process = Process::start(script, cx.now, self.api.created);
        if cx.traits.pleg_on_demand_relist {
            process.late_by = self.lags.port_opens_after(id, run);
        }
        process.connect(cx.now, &cx.dependency_latency);

        self.pleg.note_start(id, observed, replaced);
        self.runtime.start(id, process, cx.now);
        self.starts[id].error = None;
        self.reporter.event(id, &Message::Started { container }, cx);
        let process = self.runtime.process(id).expect("it has just started");
        self.reporter.start(id, process, cause, cx);
        self.note_process_change(id, cx);

        if let Some(hook) = &self.runtime.spec(id).post_start {
            let process = self.runtime.process(id).expect("it has just started");
            let call = HookCall {
                container: id,
                handler: &hook.handler,
                what: What::PostStart,
                plan: process.script.post_start(&hook.handler),
            };
            let outcome = call.run(&self.runtime, &self.reporter, &self.lags, cx);
            let wait = Step::Wait(outcome.takes);
            match outcome.code {
                0 => self.worker.plan_next([wait]),
                code => self.worker.plan_next([
                    wait,
                    Step::PostStartFailed {
                        container: id,
                        code,
                    },
                ]),
            }
        }
    }

    /// The start has failed after all, and the container is killed. A later sync restarts it.
    fn post_start_failed(&mut self, id: ContainerId, code: i32, cx: &mut Context<'_>) {
        self.reporter.event(id, &Message::FailedPostStartHook, cx);
        self.start(id)
            .fail(Waiting::PostStartHookError(code), Deadline::UNSET);
        let grace = self.runtime.pod_spec().termination_grace_period_seconds;
        let cause = Cause::PostStartFailed { grace };
        self.kill_container(
            ToKill {
                container: id,
                cause,
                restart: false,
            },
            cx,
        );
    }
}

/// The trace names the probe that ended a pod, though the kubelet's own message does not. The
/// grace period stays the pod's.
fn with_probe_behind(of_pod: Cause, mut of_container: Option<Cause>) -> Cause {
    if let Cause::PodFinished { grace: of_pod } = of_pod
        && let Some(Cause::ProbeFailed { grace, .. }) = &mut of_container
    {
        *grace = Some(of_pod);
        return of_container.expect("it has just matched");
    }
    of_pod
}
