//! One pod with all the kubelet's parts, and what passes between them when a timer fires
//! (kubelet.go `syncLoopIteration`).

use super::conditions::conditions;
use super::image::{ByImage, ImageState};
use std::net::Ipv4Addr;
use std::rc::Rc;
use std::sync::Arc;

use super::api::{ApiPod, PodSummary, ReadySince};
use super::kill::{Host, KillProgress, Kills};
use super::pleg::Pleg;
use super::pod_worker::{PodWorker, Stage};
use super::prober::{Cached, Prober, Target};
use super::reporter::Reporter;
use super::runtime::Runtime;
use super::start::StartRecord;
use super::status::StatusManager;
use super::template::{ContainerId, Image};
use super::timer::FirstTimer;
use super::view::PodView;
use super::{Context, Lags, Template, Timer};
use crate::app::Strain;
use crate::kernel::{Deadline, Draws, Time};
use crate::spec::{Lag, ProbeKind, Role};
use crate::trace::{Cause, Conditions, Detail, PodRef, ProbeResult, Tally, What};

/// What a pod gets from whoever makes it, besides its template.
pub struct NewPod {
    /// Among its workload's pods, in the order of creation.
    pub ordinal: u32,
    /// Its index in an Indexed Job, or its ordinal in a StatefulSet.
    pub index: Option<u32>,
    pub id: PodRef,
    pub ip: Ipv4Addr,
    pub lags: Lags,
}

/// A pod. Its parts hold the state and the rules, and know nothing of one another. Its own methods
/// carry news from one to the next.
pub struct Pod {
    pub(super) template: Rc<Template>,
    /// The template's, until someone changes them on the live pod.
    pub(super) images: Rc<[Image]>,
    /// Those of the update that the pod worker has taken. A sync keeps them to its end.
    pub(super) synced_images: Rc<[Image]>,
    pub(super) lags: Lags,

    pub(super) api: ApiPod,
    pub(super) runtime: Runtime,
    pub(super) pleg: Pleg,
    pub(super) prober: Prober,
    pub(super) status: StatusManager,
    pub(super) worker: PodWorker,
    pub(super) kills: Kills,
    /// By container.
    pub(super) starts: Vec<StartRecord>,
    pub(super) pulls: ByImage<ImageState>,
    pub(super) reporter: Reporter,

    pub(super) active_deadline: Deadline,
    /// A new kubelet has yet to sync it for the first time.
    pub(super) is_rediscovered: bool,
    /// See [`Pod::take_process_change`].
    pub(super) processes_changed: bool,
}

/// What the cluster may ask of a pod.
impl Pod {
    pub fn new(template: &Rc<Template>, new: NewPod, now: Time) -> Pod {
        let runtime = Runtime::new(template.clone(), &new);
        let id = Arc::new(new.id);
        let containers = template.images.len();
        Pod {
            template: template.clone(),
            images: template.images.clone(),
            synced_images: template.images.clone(),
            lags: new.lags,
            api: ApiPod::new(id.clone(), now, template.pod().readiness_gates.len()),
            runtime,
            pleg: Pleg::new(containers),
            prober: Prober::new(containers),
            status: StatusManager::new(containers),
            worker: PodWorker::default(),
            kills: Kills::default(),
            starts: vec![StartRecord::default(); containers],
            pulls: ByImage::default(),
            reporter: Reporter::new(id, template.clone()),
            active_deadline: Deadline::UNSET,
            is_rediscovered: false,
            processes_changed: false,
        }
    }

    pub fn id(&self) -> &Arc<PodRef> {
        &self.api.id
    }

    pub fn template(&self) -> &Template {
        &self.template
    }

    pub fn draws(&self) -> Draws {
        self.lags.draws
    }

    pub fn summary(&self) -> PodSummary {
        self.api.summary()
    }

    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// The summary, if it may have changed since this was last asked.
    pub fn take_new_summary(&mut self) -> Option<PodSummary> {
        self.api.take_new_summary()
    }

    /// Whether a process has started, come up, been signalled or exited since this was last asked.
    pub fn take_process_change(&mut self) -> bool {
        std::mem::take(&mut self.processes_changed)
    }

    /// Gone from the API, with nothing left to stop.
    pub fn is_forgotten(&self) -> bool {
        self.api.gone && (self.api.node.is_none() || self.worker.stage() == Stage::Finished)
    }

    /// When it finished, as the Job controller reads that from the API (`getFinishedTime`): when the
    /// last of its regular containers and sidecars did, or else when it last turned unready. Each of the
    /// two groups counts only if all of its containers have exited.
    pub fn finished_at(&self) -> Option<Time> {
        let last_exit = |role| {
            let group = self
                .view()
                .containers()
                .filter(|container| container.spec.role == role);
            let mut exits = group.map(|container| container.observed.exit());
            exits.try_fold(None, |last: Option<Time>, exit| {
                Some(last.max(Some(exit?.finished)))
            })?
        };
        let last = last_exit(Role::Regular).max(last_exit(Role::Sidecar));
        last.map(|last| self.lags.timestamp(last))
            .or(self.api.unready_since)
    }

    /// When the kubelet took it up, and when its Ready condition last changed. `None` until the first.
    pub fn start_and_last_transition(&self) -> Option<(Time, Time)> {
        let start = if self.api.created < Time::ZERO {
            self.api.created
        } else {
            self.lags.timestamp(self.status.pod.start_time?)
        };
        let transition = match self.api.summary().ready_since {
            Some(ReadySince::At(since)) => since,
            Some(ReadySince::LongAgo) => start,
            None => self.api.unready_since.unwrap_or(start),
        };
        Some((start, transition))
    }

    /// Each container that the status shows as terminated, with its exit code. Regular ones come first.
    pub fn exit_codes(&self) -> impl Iterator<Item = (&str, i32)> {
        let spec = self.template.pod();
        let all = spec.containers.iter().zip(self.status.containers());
        let ordered = all
            .clone()
            .skip(spec.init_count())
            .chain(all.take(spec.init_count()));
        let terminated = ordered.filter(|(_, status)| !status.is_waiting());
        terminated.filter_map(|(container, status)| {
            Some((container.name.as_str(), status.ending()?.code))
        })
    }

    pub fn conditions(&self) -> Conditions {
        conditions(self.template.pod(), &self.api, &self.status)
    }

    /// The earliest timer. A pod in which nothing will change by itself has none.
    #[inline(always)]
    pub fn next(&self, now: Time) -> Option<(Time, Timer)> {
        let mut first = FirstTimer::new(now);
        self.runtime.offer_timers(&mut first);
        if !self.runtime.is_kubelet_away {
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
            Timer::Probe(probe) => self.fire_probe(probe.container(), probe.kind(), cx),
            Timer::StartupPassed(id) => self.fire_probe(id, ProbeKind::Startup, cx),
            Timer::Exit(id) => self.exit(id, cx),
            Timer::Kill(id) => self.advance_kill(id, cx),
            Timer::Step => self.take_steps(cx),
            Timer::Relist => {
                self.pleg.relist(&self.runtime, cx.now, &self.lags);
                self.worker.note_relist(cx.now);
            }
            Timer::ActiveDeadline => {
                self.active_deadline = Deadline::UNSET;
                self.worker.cancel_wait_for_volumes(cx.now);
                self.worker.request_sync(cx.now, &self.lags);
            }
            Timer::Sync => {
                let begins = self.worker.begin_sync(cx.now, &self.lags);
                if begins {
                    self.sync(cx);
                }
            }
        }
    }

    /// Tells a running container what its load does to it. Only its probes and its exit go by that.
    pub fn set_strain(&mut self, id: ContainerId, strain: Strain, cx: &Context<'_>) {
        let process = self.runtime.process_mut(id);
        process.expect("it is running").set_strain(strain);
        let target = Target::new(&self.runtime, &self.status, &self.lags);
        self.prober.note_process_change(id, target, cx);
    }

    /// An action says how apps behave from now on.
    pub fn take_new_behaviour(&mut self, cx: &mut Context<'_>) {
        for id in self.template().container_ids() {
            if let Some(process) = self.runtime.process_mut(id) {
                process.take_new_behaviour(cx.now);
            }
        }
        self.note_change_of_all_processes(cx);
    }

    /// A dependency has come, gone or changed its pace.
    pub fn dependencies_changed(&mut self, cx: &mut Context<'_>) {
        self.runtime.connect(cx);
        self.note_change_of_all_processes(cx);
    }
}

impl Pod {
    pub(super) fn view(&self) -> PodView<'_> {
        PodView {
            spec: self.runtime.pod_spec(),
            images: &self.synced_images,
            snapshot: self.pleg.snapshot(),
            results: self.prober.results(),
            sandbox: self.runtime.sandbox,
        }
    }

    /// Every result that a worker caches asks for a sync, but for a liveness probe's success.
    fn fire_probe(&mut self, id: ContainerId, kind: ProbeKind, cx: &mut Context<'_>) {
        let target = Target::new(&self.runtime, &self.status, &self.lags);
        let updates = self.prober.fire(id, kind, target, &mut self.reporter, cx);
        if kind != ProbeKind::Liveness {
            self.worker.note_news();
        }
        if updates.initial && kind != ProbeKind::Liveness {
            // This ends an inherited `started`.
            if kind == ProbeKind::Startup && self.status.set_startup(id, false) {
                self.write_row(cx);
                self.note_status_change(id, cx);
            }
            self.worker.note_probe_update(false, cx.now, &self.lags);
        }
        // Before 1.35 a new kubelet's worker begins with Failure, even for a container that is ready.
        if updates.is_successor
            && kind == ProbeKind::Readiness
            && self
                .status
                .set_readiness(id, false, Cause::KubeletRestarted)
        {
            self.write_row(cx);
        }
        if let Some(cached) = updates.changed {
            self.show_probe_result(id, kind, cached, cx);
            if kind != ProbeKind::Liveness || cached.result == ProbeResult::Failure {
                let is_late = kind == ProbeKind::Startup && cached.result == ProbeResult::Success;
                self.worker.note_probe_update(is_late, cx.now, &self.lags);
            }
        }
        let target = Target::new(&self.runtime, &self.status, &self.lags);
        self.prober.schedule(id, kind, target, cx);
    }

    /// Readiness and startup results reach the status at once, even while a sync is blocked.
    fn show_probe_result(
        &mut self,
        id: ContainerId,
        kind: ProbeKind,
        cached: Cached,
        cx: &mut Context<'_>,
    ) {
        // The run may have been replaced while its check was in flight.
        if self.status.containers()[id].run != Some(cached.run) {
            return;
        }
        let probe = self.runtime.spec(id).probe(kind).expect("it has a worker");
        let passed = cached.result == ProbeResult::Success;
        match kind {
            ProbeKind::Readiness => {
                let cause = if passed {
                    Cause::ProbePassed {
                        probe: kind,
                        successes: probe.success_threshold,
                    }
                } else {
                    cached.failure(kind, probe, None)
                };
                if self.status.set_readiness(id, passed, cause) {
                    self.write_row(cx);
                }
            }
            ProbeKind::Startup => {
                if self.status.set_startup(id, passed) {
                    self.write_row(cx);
                    self.note_status_change(id, cx);
                }
            }
            ProbeKind::Liveness => {}
        }
    }

    fn advance_kill(&mut self, id: ContainerId, cx: &mut Context<'_>) {
        let host = Host {
            runtime: &mut self.runtime,
            reporter: &mut self.reporter,
            lags: &self.lags,
        };
        match self.kills.advance(id, host, cx) {
            KillProgress::Nothing => {}
            KillProgress::Signalled => self.note_process_change(id, cx),
            KillProgress::AllDone => self.worker.block_until(Deadline::at(cx.now)),
        }
    }

    /// A kill that waits for the exit hears of it at once. The snapshot does at the next relist.
    fn exit(&mut self, id: ContainerId, cx: &mut Context<'_>) {
        let ending = self.runtime.exit(id, cx.now);
        let what = What::Exit {
            code: ending.code,
            oom: ending.oom,
        };
        let cause = self.kills.cause(id);
        self.reporter
            .process(id, self.runtime.run(id), what, cause, cx);
        if cx.detail == Detail::Totals && !self.api.summary().gone {
            let oom = ending.oom;
            cx.tally(&self.template, Tally::Exit { oom, cause });
        }
        let reap = self.lags.of_run(Lag::Reap, id, self.runtime.run(id));
        self.pleg.expect_exit(id, cx.now + reap, cx.now, &self.lags);
        self.note_process_change(id, cx);
        let target = Target::new(&self.runtime, &self.status, &self.lags);
        self.prober.note_exit(id, target, cx.now);
        self.kills.note_exit(id, reap, cx.now);
    }

    pub(super) fn note_process_change(&mut self, id: ContainerId, cx: &Context<'_>) {
        self.processes_changed = true;
        let target = Target::new(&self.runtime, &self.status, &self.lags);
        self.prober.note_process_change(id, target, cx);
    }

    pub(super) fn note_change_of_all_processes(&mut self, cx: &Context<'_>) {
        self.processes_changed = true;
        self.reschedule_probes(cx);
    }

    pub(super) fn note_status_change(&mut self, id: ContainerId, cx: &Context<'_>) {
        let target = Target::new(&self.runtime, &self.status, &self.lags);
        self.prober.note_status_change(id, target, cx);
    }

    pub(super) fn reschedule_probes(&mut self, cx: &Context<'_>) {
        let target = Target::new(&self.runtime, &self.status, &self.lags);
        self.prober.reschedule_all(target, cx);
    }
}
