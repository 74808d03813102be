//! The status that the kubelet computes from its snapshot and caches (kubelet_pods.go `generateAPIPodStatus`).

use super::container::Container;
use super::phase::{PodLife, get_phase};
use super::prober::Target;
use super::restart::should_be_restarted;
use super::runtime::Terminated;
use super::{ContainerId, Context, Pod};
use crate::app::Ending;
use crate::kernel::Time;
use crate::spec::{ProbeKind, Role};
use crate::trace::{Cause, Message, Phase, ProbeResult, Waiting};

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Waiting(Waiting),
    Running {
        started: Time,
    },
    Terminated(Terminated),
    /// The pod ended while the container was waiting.
    NotLocated,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Status {
    /// Stands for the container ID.
    pub run: Option<u32>,
    pub state: State,
    pub last: Option<Terminated>,
    pub started: bool,
    pub ready: bool,
}

impl Default for Status {
    fn default() -> Status {
        Status {
            run: None,
            state: State::Waiting(Waiting::ContainerCreating),
            last: None,
            started: false,
            ready: false,
        }
    }
}

impl Status {
    /// How the container ended, if it is not running and has run.
    pub fn ending(&self) -> Option<Ending> {
        match self.state {
            State::Terminated(terminated) => Some(terminated.ending),
            State::Waiting(_) => self.last.map(|last| last.ending),
            State::Running { .. } => None,
            State::NotLocated => Some(Ending::KILLED),
        }
    }

    /// It has started, and only its readiness probe can make it ready.
    pub fn awaits_readiness(&self) -> bool {
        self.started && !self.ready
    }

    pub fn is_running(&self) -> bool {
        matches!(self.state, State::Running { .. })
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct PodStatus {
    /// The kubelet has published a status.
    pub exists: bool,
    pub start_time: Option<Time>,
    pub phase: Phase,
    /// A terminal phase reaches the API only once no container can be running (`mergePodStatus`).
    pub published_phase: Phase,
    pub past_deadline: bool,
    pub sandbox: bool,
    pub has_ip: bool,
    pub initialized: bool,
    pub gates_open: bool,
}

impl Pod {
    pub(super) fn publish_status(&mut self, life: PodLife, cx: &mut Context<'_>) {
        let mut changed = false;
        for index in self.template.container_ids() {
            let status = self.container_status(&self.containers[index], cx);
            let container = &mut self.containers[index];
            if status.ready != self.statuses[container.index].ready && !container.is(Role::Init) {
                container.ready_cause = Some(readiness_cause(container, &status));
            }
            changed |= std::mem::replace(&mut self.statuses[container.index], status) != status;
        }

        self.pleg.remove_older_dead_containers();
        let before = self.status;
        self.check_deadline(cx);
        self.status.initialized = self.is_initialized();
        if !self.status.phase.is_terminal() {
            self.status.phase = if self.status.past_deadline {
                Phase::Failed
            } else {
                let statuses: Vec<Status> = self
                    .containers
                    .iter()
                    .map(|container| self.statuses[container.index])
                    .collect();
                get_phase(self.template.pod(), &statuses, life, cx.traits)
            };
        }
        let status = &mut self.status;
        (status.exists, status.sandbox, status.has_ip) = (
            true,
            self.runtime.has_sandbox,
            status.has_ip || self.runtime.has_sandbox,
        );
        status.gates_open = self.api.gates.iter().all(|gate| *gate == Some(true));
        if before.exists && status.gates_open != before.gates_open {
            self.api.cause = Some(Cause::ReadinessGate);
        }
        if changed || *status != before {
            if life == PodLife::Stopped || !status.phase.is_terminal() {
                status.published_phase = status.phase;
            }
            self.worker.result.needs_resync = true;
            self.write_row(cx);
            self.reschedule_probes(cx);
        }

        // prober_manager.go `UpdatePodStatus`.
        for index in self.template.container_ids() {
            let status = &self.statuses[index];
            if status.awaits_readiness() && self.containers[index].spec().readiness_probe.is_some()
            {
                self.worker.result.needs_resync = true;
            }
        }
        self.prober.trigger_readiness(
            Target {
                runtime: &self.runtime,
                lags: &self.lags,
                phase: self.status.phase,
                statuses: &self.statuses,
                node_down: self.node_down,
            },
            cx,
        );
    }

    /// status_manager.go `TerminatePod`.
    pub(super) fn finalize_status(&mut self, cx: &mut Context<'_>) {
        self.check_deadline(cx);
        let mut changed = false;
        for container in self
            .containers
            .iter_mut()
            .filter(|container| container.is(Role::Regular))
        {
            if self.status.initialized
                && matches!(self.statuses[container.index].state, State::Waiting(_))
            {
                (self.statuses[container.index].state, changed) = (State::NotLocated, true);
            }
        }
        if !self.status.phase.is_terminal() {
            self.status.phase = Phase::Failed;
        }
        if changed || self.status.published_phase != self.status.phase {
            self.status.published_phase = self.status.phase;
            self.write_row(cx);
        }
    }

    /// active_deadline.go `ShouldEvict`, which reports it each time that it is asked.
    fn check_deadline(&mut self, cx: &mut Context<'_>) {
        let deadline = self
            .status
            .start_time
            .zip(self.template.pod().active_deadline_seconds);
        let applies = self.status.past_deadline || !self.status.phase.is_terminal();
        if applies && deadline.is_some_and(|(start, deadline)| cx.now >= start + deadline) {
            self.status.past_deadline = true;
            self.reporter.pod_event(&Message::DeadlineExceeded, cx);
        }
    }

    /// `convertToAPIContainerStatuses`.
    fn container_status(&self, container: &Container, cx: &Context<'_>) -> Status {
        let exit = self.pleg.snapshot()[container.index].exit();
        let mut state = match (&self.pleg.snapshot()[container.index].latest, exit) {
            (_, Some(terminated)) => State::Terminated(terminated),
            (Some(instance), None) => State::Running {
                started: self.lags.timestamp(instance.started),
            },
            (None, _) if self.containers[0].is(Role::Regular) => {
                State::Waiting(Waiting::ContainerCreating)
            }
            (None, _) => State::Waiting(Waiting::PodInitializing),
        };
        let mut last = self.pleg.snapshot()[container.index].previous;
        let code = exit.map(|exit| exit.ending.code);
        // An exit of 0 counts as the end of any init container here, even of a sidecar that will restart.
        let is_done = code == Some(0) && !container.is(Role::Regular);
        if let Some(reason) = self.starts[container.index]
            .error
            .filter(|_| !self.pleg.snapshot()[container.index].seems_running() && !is_done)
            && self.api.deleted_at.is_none()
            && code.is_none_or(|code| {
                should_be_restarted(self.template.pod(), container.spec(), code, cx.traits)
            })
        {
            (state, last) = (State::Waiting(reason), exit);
        }
        let started = container.has_started(
            &self.pleg.snapshot()[container.index],
            &self.prober.results()[container.index],
        );
        let ready = match container.spec().role {
            Role::Init => is_done,
            _ => {
                started
                    && (container.spec().readiness_probe.is_none()
                        || self.prober.results()[container.index].is(
                            ProbeKind::Readiness,
                            self.pleg.snapshot()[container.index].run(),
                            ProbeResult::Success,
                        ))
            }
        };
        Status {
            run: self.pleg.snapshot()[container.index]
                .latest
                .as_ref()
                .map(|instance| instance.run),
            state,
            last,
            started,
            ready,
        }
    }

    /// generate.go `GeneratePodInitializedCondition`.
    fn is_initialized(&self) -> bool {
        let (inits, regulars) = self.containers.split_at(self.template.pod().init_count());
        self.status.initialized
            || regulars
                .iter()
                .any(|container| self.pleg.snapshot()[container.index].latest.is_some())
            || inits.iter().all(|init| {
                if init.is(Role::Sidecar) {
                    self.statuses[init.index].started
                } else {
                    self.statuses[init.index].ready
                }
            })
    }

    /// status_manager.go `SetContainerReadiness`: it does not wait for the pod worker.
    pub(super) fn set_container_readiness(
        &mut self,
        index: ContainerId,
        ready: bool,
        cause: Cause,
        cx: &mut Context<'_>,
    ) {
        let container = &mut self.containers[index];
        if self.statuses[container.index].ready != ready {
            (self.statuses[container.index].ready, container.ready_cause) = (ready, Some(cause));
            self.write_row(cx);
        }
    }

    /// `SetContainerStartup`.
    pub(super) fn set_container_startup(
        &mut self,
        index: ContainerId,
        started: bool,
        cx: &mut Context<'_>,
    ) {
        if std::mem::replace(&mut self.statuses[index].started, started) != started {
            self.write_row(cx);
            self.reschedule_probes(cx);
        }
    }
}

/// Why a sync finds that `ready` has changed. A readiness probe's own result does not wait for a sync.
fn readiness_cause(container: &Container, status: &Status) -> Cause {
    match (status.ready, status.is_running()) {
        (true, _) if container.spec().startup_probe.is_some() => Cause::ProbePassed {
            probe: ProbeKind::Startup,
            successes: 1,
        },
        (true, _) => Cause::Running,
        (false, true) => Cause::Replaced,
        (false, false) => Cause::Exited,
    }
}
