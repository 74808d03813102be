//! A pod's probes (prober/prober_manager.go): one worker for each, and their cached results.
//!
//! The prober kills nothing. It caches a result and tells the sync loop, and a sync acts on it.
//! Kubernetes' rule is in `worker`, and its timing in `ticker`. A reader may skip `sleep`.

mod handler;
mod report;
mod results;
mod sleep;
mod successors;
mod ticker;
mod worker;

pub use results::{Cached, Results};
pub use sleep::TicksPassed;

use super::reporter::Reporter;
use super::restart::ends_probe_workers;
use super::runtime::Runtime;
use super::status::{State, Status};
use super::timer::FirstTimer;
use super::{ContainerId, Context, Lags, ProbeId, Timer};
use crate::kernel::{Deadline, Id, Time};
use crate::kubelet::status::StatusManager;
use crate::spec::{PodSpec, Probe, ProbeKind, Race, Role, Stream, Traits};
use crate::trace::{Phase, ProbeResult};
use ticker::{Awaiting, InFlightProbe, Ticker};
use worker::{DoProbe, ProbeWorker};

const ORDER_OF_ADD_POD: [ProbeKind; 3] = [
    ProbeKind::Startup,
    ProbeKind::Readiness,
    ProbeKind::Liveness,
];

/// What probes read of their pod. They change none of it.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub runtime: &'a Runtime,
    pub lags: &'a Lags,
    /// As the last sync found them.
    pub phase: Phase,
    pub statuses: &'a [Status],
}

impl<'a> Target<'a> {
    pub fn new(runtime: &'a Runtime, status: &'a StatusManager, lags: &'a Lags) -> Self {
        Target {
            runtime,
            lags,
            phase: status.pod.phase,
            statuses: status.containers(),
        }
    }
}

/// One probe of one container.
struct Worker {
    container: ContainerId,
    rule: ProbeWorker,
    ticker: Ticker,
    /// The status that its next tick reads, where that tick comes before a sync has stored its own.
    stale_status: Option<Box<Status>>,
    /// It is a new kubelet's, and has yet to send a check.
    is_successor: bool,
    /// For `sleep`: the check that it has just sent failed at once, and so will any before this moment.
    fails_until: Time,
}

impl Worker {
    fn new(container: ContainerId, rule: ProbeWorker, ticker: Ticker) -> Worker {
        Worker {
            container,
            rule,
            ticker,
            stale_status: None,
            is_successor: false,
            fails_until: Time::ZERO,
        }
    }

    fn id(&self) -> ProbeId {
        ProbeId::new(self.container, self.rule.kind)
    }

    fn timer(&self) -> Timer {
        match self.ticker.awaiting {
            Awaiting::Answer(check)
                if self.rule.kind == ProbeKind::Startup
                    && check.failure.is_none()
                    && self.ticker.due == Deadline::at(check.began) =>
            {
                Timer::StartupPassed(self.container)
            }
            _ => Timer::Probe(self.id()),
        }
    }

    fn probe<'a>(&self, target: Target<'a>) -> &'a Probe {
        let probe = target.runtime.spec(self.container).probe(self.rule.kind);
        probe.expect("a worker is made for a probe of the spec")
    }

    fn run(&self) -> u32 {
        self.rule
            .run
            .expect("a worker has results only for a run that it has seen")
    }

    #[inline(always)]
    fn do_probe(&self, target: Target<'_>, now: Time) -> DoProbe {
        self.rule
            .do_probe(self.probe(target), target.phase, self.status(target), now)
    }

    fn status<'a>(&'a self, target: Target<'a>) -> &'a Status {
        self.stale_status
            .as_deref()
            .unwrap_or(&target.statuses[self.container])
    }

    /// Whether it quits on finding its container not running.
    fn would_quit(&self, target: Target<'_>, traits: Traits) -> bool {
        let State::Terminated(terminated) = self.status(target).state else {
            return false;
        };
        let container = target.runtime.spec(self.container);
        ends_probe_workers(
            target.runtime.pod_spec(),
            container,
            terminated.ending.code,
            traits,
        )
    }

    /// The trigger race. Another worker's result has brought on this sync, which on a real node can
    /// trigger this worker before its own tick of the same moment. From 1.32 that drops the tick, so
    /// there is one check and not two. It matters only where passes are counted.
    fn loses_tick_to_trigger(
        &self,
        results: &Results,
        target: Target<'_>,
        cx: &Context<'_>,
    ) -> bool {
        let has_just_ticked = self.ticker.next_tick == cx.now + self.ticker.period;
        let cached = results.get(self.rule.kind, self.rule.run);
        cx.traits.trigger_resets_probe_ticker
            && self.rule.is_counting_passes(self.probe(target))
            && has_just_ticked
            && cached.is_some_and(|cached| cached.first_check < cx.now)
            && target
                .lags
                .loses(Race::Trigger, self.container.index(), self.run())
    }

    /// Sets when it next acts, unless that is when its check is answered.
    fn schedule(&mut self, results: &Results, target: Target<'_>, cx: &Context<'_>) {
        if results.has_quit(self.rule.kind) {
            self.ticker.due = Deadline::UNSET;
            return;
        }
        sleep::wake(self, cx);
        if !matches!(self.ticker.awaiting, Awaiting::Answer(_)) {
            self.ticker.await_tick(cx.now);
            sleep::try_sleep(self, results, target, cx);
        }
    }
}

/// What the sync loop hears from a worker that has acted.
#[derive(Default)]
pub struct Updates {
    /// It has cached the initial result of a new run.
    pub initial: bool,
    /// That run was there before its kubelet.
    pub is_successor: bool,
    /// It has cached a result that differs from the last.
    pub changed: Option<Cached>,
}

/// The probe manager, as far as it concerns one pod.
pub struct Prober {
    /// In the order of their containers and kinds.
    workers: Vec<Worker>,
    /// By container.
    results: Vec<Results>,
}

impl Prober {
    pub fn new(containers: usize) -> Prober {
        Prober {
            workers: Vec::new(),
            results: vec![Results::default(); containers],
        }
    }

    pub fn results(&self) -> &[Results] {
        &self.results
    }

    /// `AddPod`. Each worker probes at once, which finds no container, and then every period.
    pub fn add_workers(&mut self, spec: &PodSpec, now: Time) {
        self.workers.reserve_exact(probes(spec).count());
        for (container, kind, probe) in probes(spec) {
            let ticker = Ticker::new(probe.period_seconds, now + probe.period_seconds);
            self.workers
                .push(Worker::new(container, ProbeWorker::new(kind), ticker));
        }
    }

    pub fn has_worker_that_quit(&self) -> bool {
        self.results.iter().any(Results::has_any_quit)
    }

    /// The places of the workers that `AddPod` would make anew. It goes through the regular containers
    /// and then the sidecars, and returns at the first worker that has not quit.
    fn workers_to_replace(&self, spec: &PodSpec) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.workers.len()).collect();
        places.sort_by_key(|&place| {
            let Worker {
                container, rule, ..
            } = &self.workers[place];
            let is_sidecar = container.index() < spec.init_count();
            (
                is_sidecar,
                *container,
                ORDER_OF_ADD_POD.iter().position(|&kind| kind == rule.kind),
            )
        });
        let has_quit = |&place: &usize| {
            let worker = &self.workers[place];
            self.results[worker.container].has_quit(worker.rule.kind)
        };
        places.into_iter().take_while(has_quit).collect()
    }

    /// Whether each sync makes a worker that brings on another sync.
    pub fn keeps_syncs_coming(&self, spec: &PodSpec) -> bool {
        !self.workers_to_replace(spec).is_empty()
    }

    /// `AddPod` again, as in every sync. Each new worker probes at `first_tick`. If its container is
    /// still down, it caches Failure, which asks for another sync, and quits: a loop that goes round
    /// once a relist. The new workers all read the sync's status before any result has changed it.
    pub fn replace_workers_that_quit(
        &mut self,
        spec: &PodSpec,
        statuses: &[Status],
        first_tick: impl Fn() -> Time,
    ) {
        for place in self.workers_to_replace(spec) {
            let worker = &mut self.workers[place];
            self.results[worker.container].set_has_quit(worker.rule.kind, false);
            worker.rule = ProbeWorker::new(worker.rule.kind);
            worker.ticker = Ticker::new(worker.ticker.period, first_tick());
            let status = statuses[worker.container];
            worker.stale_status = status.is_running().then(|| Box::new(status));
        }
    }

    /// The workers of a warm pod: each has long passed if it can run at all, at a phase of its own.
    pub fn add_settled_workers(&mut self, spec: &PodSpec, lags: &Lags) {
        self.workers.reserve_exact(probes(spec).count());
        for (container, kind, probe) in probes(spec) {
            let port = probe.handler.port();
            let can_run =
                port.is_none_or(|port| spec.containers[container].resolve(port).is_some());
            if can_run {
                let passed = Cached {
                    run: 0,
                    result: ProbeResult::Success,
                    first_check: Time::ZERO,
                };
                self.results[container].set(kind, passed);
            }
            let stream = Stream::WarmProbePhase {
                container: container.index(),
                probe: kind,
            };
            let first_tick = lags
                .draws
                .between(stream, 0, Time::MILLISECOND, probe.period_seconds);
            let rule = ProbeWorker::settled(kind, probe, can_run, lags.settings.version.traits());
            self.workers.push(Worker::new(
                container,
                rule,
                Ticker::new(probe.period_seconds, first_tick),
            ));
        }
    }

    /// `StopLivenessAndStartup`, which leaves sidecars alone.
    pub fn stop_liveness_and_startup(&mut self, spec: &PodSpec) {
        self.workers.retain(|worker| {
            worker.rule.kind == ProbeKind::Readiness
                || spec.containers[worker.container].role != Role::Regular
        });
    }

    /// `RemovePod`.
    pub fn remove_workers(&mut self) {
        self.workers = Vec::new();
    }

    pub fn offer_timers(&self, first: &mut FirstTimer) {
        for worker in &self.workers {
            first.offer(worker.ticker.due, worker.timer());
        }
    }

    fn find(&self, id: ContainerId, kind: ProbeKind) -> usize {
        let found = self
            .workers
            .binary_search_by_key(&ProbeId::new(id, kind), Worker::id);
        found.expect("the probe has a worker")
    }

    /// Takes the worker's tick, or the answer to its check. The pod is to act on the updates, and
    /// then to call [`Prober::schedule`].
    pub fn fire(
        &mut self,
        id: ContainerId,
        kind: ProbeKind,
        target: Target<'_>,
        reporter: &mut Reporter,
        cx: &mut Context<'_>,
    ) -> Updates {
        let index = self.find(id, kind);
        let worker = &mut self.workers[index];
        let results = &mut self.results[id];
        let mut updates = Updates::default();

        let mut quits = false;
        sleep::count_failures(worker, cx.now);
        let awaited = std::mem::replace(&mut worker.ticker.awaiting, Awaiting::Tick);
        let result = if let Awaiting::Answer(check) = awaited {
            conclude(worker, check, target, reporter, cx)
        } else {
            worker.ticker.take_tick(cx.now, cx.traits);
            let mut decision = worker.do_probe(target, cx.now);
            if let DoProbe::NewContainer(run) = decision {
                let result = worker.rule.begin_run(run);
                results.set(
                    kind,
                    Cached {
                        run,
                        result,
                        first_check: cx.now,
                    },
                );
                updates.initial = true;
                updates.is_successor = worker.is_successor;
                decision = worker.do_probe(target, cx.now);
            }
            match decision {
                DoProbe::Idle | DoProbe::WaitUntil(_) => None,
                DoProbe::NewContainer(_) => unreachable!("the worker has just taken it up"),
                DoProbe::NotRunning => {
                    quits = worker.would_quit(target, cx.traits);
                    Some(ProbeResult::Failure)
                }
                DoProbe::Run => send(worker, target, reporter, cx),
            }
        };

        worker.stale_status = None;

        // results_manager.go `Set` tells the sync loop only of a change.
        if let Some(result) = result
            && !results.is(kind, worker.rule.run, result)
        {
            let cached = Cached {
                run: worker.run(),
                result,
                first_check: worker.rule.result_run_began(),
            };
            results.set(kind, cached);
            updates.changed = Some(cached);
            if result == ProbeResult::Failure && kind != ProbeKind::Readiness {
                results.failed_at = Some(cx.now);
            }
        }
        if quits {
            results.set_has_quit(kind, true);
        }
        updates
    }

    /// Sets when one worker next acts.
    pub fn schedule(
        &mut self,
        id: ContainerId,
        kind: ProbeKind,
        target: Target<'_>,
        cx: &Context<'_>,
    ) {
        let index = self.find(id, kind);
        self.workers[index].schedule(&self.results[id], target, cx);
    }

    /// To be called after any change to what a tick would find, since workers may be asleep. For a
    /// change of one container, `note_status_change` or `note_process_change` is enough.
    pub fn reschedule_all(&mut self, target: Target<'_>, cx: &Context<'_>) {
        self.reschedule(|_| true, target, cx);
    }

    pub fn note_status_change(&mut self, id: ContainerId, target: Target<'_>, cx: &Context<'_>) {
        self.reschedule(|worker| worker.container == id, target, cx);
    }

    /// A process bears only on the workers that send checks which may reach it.
    pub fn note_process_change(&mut self, id: ContainerId, target: Target<'_>, cx: &Context<'_>) {
        let serves_others = target.runtime.may_serve_others(id);
        let may_reach_it =
            |worker: &Worker| (worker.container == id || serves_others) && !sleep::is_idle(worker);
        self.reschedule(may_reach_it, target, cx);
    }

    fn reschedule(
        &mut self,
        is_concerned: impl Fn(&Worker) -> bool,
        target: Target<'_>,
        cx: &Context<'_>,
    ) {
        for worker in &mut self.workers {
            if is_concerned(worker) {
                worker.schedule(&self.results[worker.container], target, cx);
            }
        }
    }

    /// `UpdatePodStatus`: each sync gives a container that has started and is unready a readiness
    /// check out of turn, as soon as its worker is free. Returns whether there is such a container.
    pub fn trigger_readiness(&mut self, target: Target<'_>, cx: &Context<'_>) -> bool {
        let mut has_triggered = false;
        for worker in &mut self.workers {
            if worker.rule.kind == ProbeKind::Readiness
                && target.statuses[worker.container].awaits_readiness()
            {
                let results = &self.results[worker.container];
                if !worker.loses_tick_to_trigger(results, target, cx) {
                    worker.ticker.triggered = true;
                    worker.schedule(results, target, cx);
                }
                has_triggered = true;
            }
        }
        has_triggered
    }

    /// The readiness race. `UpdatePodStatus` sends its trigger before `SetPodStatus` has stored the
    /// status that shows the new run, so a worker that is quick reads the one `before`. It then finds
    /// nothing to check, and its trigger is spent.
    pub fn race_for_status(&mut self, id: ContainerId, before: Status) {
        let index = self.find(id, ProbeKind::Readiness);
        let worker = &mut self.workers[index];
        if !matches!(worker.ticker.awaiting, Awaiting::Answer(_)) {
            worker.stale_status = Some(Box::new(before));
        }
    }

    pub fn has_worker(&self, id: ContainerId, kind: ProbeKind) -> bool {
        let mut workers = self.workers.iter();
        !self.results[id].has_quit(kind)
            && workers.any(|worker| worker.container == id && worker.rule.kind == kind)
    }

    /// Fails the checks that the container has yet to answer.
    pub fn note_exit(&mut self, exited: ContainerId, target: Target<'_>, now: Time) {
        for worker in &mut self.workers {
            let start_of_command = handler::start_of_command(worker, target);
            worker.ticker.note_exit(exited, start_of_command, now);
        }
    }
}

fn probes(spec: &PodSpec) -> impl Iterator<Item = (ContainerId, ProbeKind, &Probe)> {
    ContainerId::enumerate(&spec.containers).flat_map(|(id, container)| {
        container
            .probes()
            .map(move |(kind, probe)| (id, kind, probe))
    })
}

/// Sends a check. Returns a result to cache, if the answer comes at once and decides one.
fn send(
    worker: &mut Worker,
    target: Target<'_>,
    reporter: &mut Reporter,
    cx: &mut Context<'_>,
) -> Option<ProbeResult> {
    let outcome = handler::run_probe(worker, target, cx.now, cx);
    report::sent(worker, &outcome, target, reporter, cx);
    let check = InFlightProbe {
        began: cx.now,
        server: outcome.server,
        failure: outcome.failure,
        is_held_up: outcome.is_held_up,
    };
    // A check takes a moment, which shows only where it ends a spell of being unready.
    let least = if std::mem::take(&mut worker.is_successor) {
        successors::FIRST_CHECK_TAKES
    } else {
        Time::ZERO
    };
    let takes = outcome.takes.max(least);
    let outlasts_other_ticks = worker.rule.kind == ProbeKind::Startup
        && check.failure.is_none()
        && !target
            .lags
            .loses(Race::Startup, worker.container.index(), worker.run());
    if takes > Time::ZERO || outlasts_other_ticks {
        worker.ticker.await_answer(check, takes);
        return None;
    }
    if ProbeResult::of(check.failure) == ProbeResult::Failure && worker.stale_status.is_none() {
        worker.fails_until = outcome.holds_until;
    }
    conclude(worker, check, target, reporter, cx)
}

/// Counts a check that is over. Returns its result if that has reached its threshold.
fn conclude(
    worker: &mut Worker,
    check: InFlightProbe,
    target: Target<'_>,
    reporter: &mut Reporter,
    cx: &mut Context<'_>,
) -> Option<ProbeResult> {
    let result = ProbeResult::of(check.failure);
    let count = worker
        .rule
        .count(worker.probe(target), result, check.began, cx.traits);
    report::counted(worker, check, &count, target, reporter, cx);
    count.reaches_threshold.then_some(result)
}
