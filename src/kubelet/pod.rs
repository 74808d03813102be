//! A pod on a node: its timers, and what happens in the runtime without the kubelet's doing.

use std::net::Ipv4Addr;
use std::rc::Rc;
use std::sync::Arc;

use super::api::{Api, PodSummary};
use super::container::{Container, Life, Terminated};
use super::reporter::Reporter;
use super::status::PodStatus;
use super::sync::PodWorker;
use super::{Context, Lags, Template};
use crate::app::Process;
use crate::kernel::Time;
use crate::spec::{Lag, ProbeKind, Word};
use crate::trace::{Cause, PodRef, What};

pub struct NewPod {
    /// Its place in the order of ties.
    pub number: u32,
    /// Among its workload's pods.
    pub ordinal: u32,
    pub id: PodRef,
    pub ip: Ipv4Addr,
    pub lags: Lags,
}

/// Timers that are due at the same instant fire in this order, so a probe tick at the instant of a start finds no
/// container, and a sync sees everything else that happened at its instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    Connect(u16),
    Probe(u16, ProbeKind),
    Exit(u16),
    Stop(u16),
    Step,
    Relist,
    Deadline,
    Sync,
}

impl Timer {
    pub fn kind(self) -> u8 {
        match self {
            Timer::Connect(_) => 0,
            Timer::Probe(..) => 1,
            Timer::Exit(_) => 2,
            Timer::Stop(_) => 3,
            Timer::Step => 4,
            Timer::Relist => 5,
            Timer::Deadline => 6,
            Timer::Sync => 7,
        }
    }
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
    pub(super) ip: Ipv4Addr,
    pub(super) lags: Lags,
    pub(super) api: Api,
    pub(super) containers: Vec<Container>,
    pub(super) sandbox: bool,
    pub(super) status: PodStatus,
    pub(super) worker: PodWorker,
    pub(super) relist: Time,
    pub(super) deadline: Time,
    /// The node is down: processes go on, and the kubelet does nothing.
    pub(super) node_down: bool,
    /// Processes whose start waits for a dependency have tried it up to this time.
    connected_until: Time,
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
            ip: birth.ip,
            lags: birth.lags,
            api: Api::new(now, workload.pod.readiness_gates.len()),
            containers: (0..workload.apps.len())
                .map(|index| Container::new(template, index))
                .collect(),
            sandbox: false,
            status: PodStatus::default(),
            worker: PodWorker::default(),
            relist: Time::NEVER,
            deadline: Time::NEVER,
            node_down: false,
            connected_until: now - Time::MILLISECOND,
        }
    }

    pub fn number(&self) -> u32 {
        self.number
    }

    /// The earliest timer. Its time is [`Time::NEVER`] while the pod sleeps. Those that a freeze made overdue are due `now`.
    pub fn next(&self, now: Time) -> (Time, Timer) {
        let mut next = (Time::NEVER, Timer::Connect(0));
        let mut offer = |time: Time, timer: Timer| {
            let time = time.max(now);
            if time <= next.0 && (time, timer) < next {
                next = (time, timer);
            }
        };
        for (index, container) in (0..).zip(&self.containers) {
            if let Some(process) = container.process() {
                offer(process.exits_at, Timer::Exit(index));
                if let Some(time) = process
                    .connects_at()
                    .filter(|&time| time > self.connected_until)
                {
                    offer(time, Timer::Connect(index));
                }
            }
            if !self.node_down {
                container
                    .workers
                    .iter()
                    .flatten()
                    .for_each(|worker| offer(worker.due, Timer::Probe(index, worker.kind)));
                container
                    .stopping
                    .iter()
                    .for_each(|stopping| offer(stopping.due, Timer::Stop(index)));
            }
        }
        if !self.node_down {
            offer(self.worker.due, self.worker.timer());
            offer(self.relist, Timer::Relist);
            offer(self.deadline, Timer::Deadline);
        }
        next
    }

    pub fn fire(&mut self, timer: Timer, cx: &mut Context<'_>) {
        match timer {
            Timer::Connect(_) => self.dependencies_changed(cx),
            Timer::Probe(index, kind) => self.fire_probe(index.into(), kind, cx),
            Timer::Exit(index) => self.exit(index.into(), cx),
            Timer::Stop(index) => self.fire_stop(index.into(), cx),
            Timer::Step => self.proceed(cx),
            Timer::Relist => {
                self.take_snapshot();
                self.request_sync_with_snapshot(cx);
            }
            Timer::Deadline => {
                self.deadline = Time::NEVER;
                self.request_sync(cx);
            }
            Timer::Sync => self.fire_sync(cx),
        }
    }

    /// A dependency has come, gone or changed its pace.
    pub fn dependencies_changed(&mut self, cx: &mut Context<'_>) {
        for process in self
            .containers
            .iter_mut()
            .filter_map(Container::process_mut)
        {
            process.connect(cx.now, &cx.dependency_latency);
        }
        self.connected_until = cx.now;
        self.process_changed(cx);
    }

    /// The processes that are running.
    pub fn processes(&self) -> impl Iterator<Item = &Process> {
        self.containers.iter().filter_map(Container::process)
    }

    /// The process, if it is running, that would get a user's request to `port`.
    pub fn serving(&self, port: Option<&crate::spec::Port>) -> (Option<&Process>, Option<u16>) {
        let number = port.and_then(|port| {
            self.containers
                .iter()
                .find_map(|container| container.spec().resolve(port))
        });
        let declares = |container: &Container| {
            container
                .spec()
                .ports
                .iter()
                .any(|port| Some(port.container_port) == number)
        };
        let owner = self
            .containers
            .iter()
            .position(declares)
            .unwrap_or(self.template.pod().init_count());
        (
            self.containers[number.map_or(owner, |number| self.listener(owner, number))].process(),
            number,
        )
    }

    /// Containers share the pod's network, so a port that only another one's `listen` names is that one's.
    pub(super) fn listener(&self, usual: usize, port: u16) -> usize {
        let claims = |index: &usize| {
            self.containers[*index]
                .process()
                .is_some_and(|process| process.claims(port))
        };
        std::iter::once(usual)
            .chain(0..self.containers.len())
            .find(claims)
            .unwrap_or(usual)
    }

    pub(super) fn process_changed(&mut self, cx: &mut Context<'_>) {
        self.processes_changed = true;
        self.rouse_workers(cx);
    }

    /// Something in the runtime has changed that the next relist will report.
    pub(super) fn await_relist(&mut self, now: Time, lag: Lag) {
        if self.relist > now {
            self.relist = self.lags.relist_after(now, lag);
        }
    }

    pub(super) fn take_snapshot(&mut self) {
        self.relist = Time::NEVER;
        for instance in self
            .containers
            .iter_mut()
            .filter_map(|container| container.current.as_mut())
        {
            if let Life::Exited { seen, .. } = &mut instance.life {
                *seen = true;
            }
        }
    }

    fn exit(&mut self, index: usize, cx: &mut Context<'_>) {
        let container = &mut self.containers[index];
        let (Some(ending), Some(instance)) = (
            container.process().map(|process| process.ending),
            &mut container.current,
        ) else {
            return;
        };
        instance.life = Life::Exited {
            terminated: Terminated {
                ending,
                started: instance.started,
                finished: cx.now,
            },
            seen: false,
        };
        let cause = container.stopping.as_ref().map(|stopping| stopping.cause);
        self.note_process(
            index,
            What::Exit {
                code: ending.code,
                oom: ending.oom,
            },
            cause,
            cx,
        );
        self.await_relist(cx.now, Lag::Relist);
        self.process_changed(cx);
        for probed in 0..self.containers.len() {
            ProbeKind::ALL
                .iter()
                .for_each(|&kind| self.cut_check(probed, kind, index, cx.now));
        }
        self.exited_while_stopping(index, cx);
    }

    pub(super) fn note_process(
        &self,
        index: usize,
        what: What,
        cause: Option<Cause>,
        cx: &mut Context<'_>,
    ) {
        self.reporter
            .process(index, self.containers[index].run(), what, cause, cx);
    }
}
