//! A pod on a node: its timers, and what happens in the runtime without the kubelet's doing.

use std::net::Ipv4Addr;
use std::rc::Rc;
use std::sync::Arc;

use super::api::{Api, PodSummary};
use super::container::Container;
use super::kill::{Host, KillProgress, Kills};
use super::pleg::Pleg;
use super::pod_worker::PodWorker;
use super::prober::{Prober, Target};
use super::reporter::Reporter;
use super::runtime::Runtime;
use super::start::StartRecord;
use super::status::{PodStatus, Status};
use super::template::{ContainerId, Image};
use super::timer::FirstTimer;
use super::view::PodView;
use super::{Context, Lags, Template, Timer};
use crate::kernel::{Deadline, Time};
use crate::spec::{Lag, ProbeKind};
use crate::trace::{Cause, PodRef, ProbeResult, What};

pub struct NewPod {
    /// Its place in the order of ties.
    pub number: u32,
    /// Among its workload's pods.
    pub ordinal: u32,
    pub id: PodRef,
    pub ip: Ipv4Addr,
    pub lags: Lags,
}

pub struct Pod {
    pub id: Arc<PodRef>,
    /// As the API server has it.
    pub summary: PodSummary,
    /// A process has started, come up, been signalled or exited since the owner last cleared this.
    pub processes_changed: bool,
    pub template: Rc<Template>,
    pub(super) number: u32,
    pub(super) ordinal: u32,
    pub runtime: Runtime,
    pub(super) pleg: Pleg,
    pub(super) kills: Kills,
    pub(super) images: Rc<[Image]>,
    pub(super) prober: Prober,
    pub(super) statuses: Vec<Status>,
    pub(super) lags: Lags,
    pub(super) api: Api,
    pub(super) containers: Vec<Container>,

    pub(super) status: PodStatus,
    pub(super) worker: PodWorker,

    pub(super) active_deadline: Deadline,
    pub(super) starts: Vec<StartRecord>,
    /// The node is down: processes go on, and the kubelet does nothing.
    pub(super) node_down: bool,
    pub reporter: Reporter,
}

impl Pod {
    pub fn new(template: &Rc<Template>, birth: NewPod, now: Time) -> Self {
        let workload = &template.workload;
        let id = Arc::new(birth.id);
        Pod {
            reporter: Reporter::new(id.clone(), template.clone()),
            id,
            summary: PodSummary::default(),
            processes_changed: false,
            template: template.clone(),
            number: birth.number,
            ordinal: birth.ordinal,
            runtime: Runtime::new(template.clone(), birth.ip),
            pleg: Pleg::new(workload.apps.len()),
            kills: Kills::default(),
            images: template.images.clone(),
            prober: Prober::new(workload.apps.len()),
            statuses: vec![Status::default(); workload.apps.len()],
            lags: birth.lags,
            api: Api::new(now, workload.pod.readiness_gates.len()),
            containers: template
                .container_ids()
                .map(|index| Container::new(template, index))
                .collect(),

            status: PodStatus::default(),
            worker: PodWorker::default(),

            active_deadline: Deadline::UNSET,
            starts: vec![StartRecord::default(); workload.apps.len()],
            node_down: false,
        }
    }

    pub(super) fn view(&self) -> PodView<'_> {
        PodView {
            spec: self.runtime.pod_spec(),
            images: &self.images,
            snapshot: self.pleg.snapshot(),
            results: self.prober.results(),
        }
    }

    pub fn number(&self) -> u32 {
        self.number
    }

    /// The earliest timer. Its time is [`Time::NEVER`] while the pod sleeps. Those that a freeze made overdue are due `now`.
    pub fn next(&self, now: Time) -> Option<(Time, Timer)> {
        let mut first = FirstTimer::new(now);
        self.runtime.offer_timers(&mut first);
        if !self.node_down {
            self.prober.offer_timers(&mut first);
            self.kills.offer_timers(&mut first);
            self.worker.offer_timer(&mut first);
            first.offer(self.pleg.due, Timer::Relist);
            first.offer(self.active_deadline, Timer::ActiveDeadline);
        }
        first.get()
    }

    pub fn fire(&mut self, timer: Timer, cx: &mut Context<'_>) {
        match timer {
            Timer::Connect(_) => self.dependencies_changed(cx),
            Timer::Probe(index, kind) => self.fire_probe(index, kind, cx),
            Timer::Exit(index) => self.exit(index, cx),
            Timer::Kill(index) => {
                let host = Host {
                    runtime: &mut self.runtime,
                    reporter: &mut self.reporter,
                    lags: &self.lags,
                };
                match self.kills.advance(index, host, cx) {
                    KillProgress::Nothing => {}
                    KillProgress::Signalled => self.note_process_change(cx),
                    KillProgress::AllDone => self.worker.block_until(Deadline::at(cx.now)),
                }
            }
            Timer::Step => self.take_steps(cx),
            Timer::Relist => {
                self.pleg.relist(&self.runtime);
                self.worker.request_sync_at(cx.now);
            }
            Timer::ActiveDeadline => {
                self.active_deadline = Deadline::UNSET;
                self.worker.request_sync(cx.now, &self.lags);
            }
            Timer::Sync => {
                if self.worker.begin_sync(cx.now, &self.lags) {
                    self.sync(cx);
                }
            }
        }
    }

    /// A dependency has come, gone or changed its pace.
    pub fn dependencies_changed(&mut self, cx: &mut Context<'_>) {
        self.runtime.connect(cx);
        self.note_process_change(cx);
    }

    pub(super) fn reschedule_probes(&mut self, cx: &Context<'_>) {
        self.prober.reschedule_all(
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

    fn fire_probe(&mut self, id: ContainerId, kind: ProbeKind, cx: &mut Context<'_>) {
        let updates = self.prober.fire(
            id,
            kind,
            Target {
                runtime: &self.runtime,
                lags: &self.lags,
                phase: self.status.phase,
                statuses: &self.statuses,
                node_down: self.node_down,
            },
            &mut self.reporter,
            cx,
        );
        if updates.initial && kind != ProbeKind::Liveness {
            self.worker.request_sync(cx.now, &self.lags);
        }
        if let Some(cached) = updates.changed {
            let passed = cached.result == ProbeResult::Success;
            if self.statuses[id].run == Some(cached.run) {
                let probe = self.runtime.spec(id).probe(kind).expect("it has a worker");
                let cause = if passed {
                    Cause::ProbePassed {
                        probe: kind,
                        successes: probe.success_threshold,
                    }
                } else {
                    cached.failure(kind, probe, None)
                };
                match kind {
                    ProbeKind::Readiness => self.set_container_readiness(id, passed, cause, cx),
                    ProbeKind::Startup => self.set_container_startup(id, passed, cx),
                    ProbeKind::Liveness => {}
                }
            }
            if kind != ProbeKind::Liveness || !passed {
                self.worker.request_sync(cx.now, &self.lags);
            }
        }
        self.prober.schedule(
            id,
            kind,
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

    pub(super) fn note_process_change(&mut self, cx: &mut Context<'_>) {
        self.processes_changed = true;
        self.reschedule_probes(cx);
    }

    fn exit(&mut self, index: ContainerId, cx: &mut Context<'_>) {
        let ending = self.runtime.exit(index, cx.now);
        let cause = self.kills.cause(index);
        self.note_process(
            index,
            What::Exit {
                code: ending.code,
                oom: ending.oom,
            },
            cause,
            cx,
        );
        self.pleg.expect_change(Lag::Relist, cx.now, &self.lags);
        self.note_process_change(cx);
        self.prober.note_exit(index, cx.now);
        self.kills
            .note_exit(index, &self.runtime, &self.lags, cx.now);
    }

    pub(super) fn note_process(
        &self,
        index: ContainerId,
        what: What,
        cause: Option<Cause>,
        cx: &mut Context<'_>,
    ) {
        self.reporter
            .process(index, self.runtime.run(index), what, cause, cx);
    }
}
