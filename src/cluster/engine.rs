//! The main loop.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use super::actions::Applied;
use super::dependencies::Dependencies;
use super::dependencies::DependencyId;
use super::members::Member;
use super::nodes::Nodes;
use super::operators::Operators;
use super::owner::Owner;
use super::proxy::Proxy;
use super::services::ServiceId;
use super::services::Services;
use super::turn::Turn;
use super::work_queue::WorkQueue;
use crate::kernel::Id;
use crate::kernel::Time;
use crate::kubelet::Context;
use crate::spec::{ObjectId, Scenario, Settings, limits};
use crate::trace::Sink;

/// A limit that a simulation ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exceeded {
    Events { limit: u64, at: Time },
    EventsAtAnInstant(Time),
    Pods(Time),
    LivePods(Time),
}

impl fmt::Display for Exceeded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Exceeded::Events { limit, at } => {
                write!(
                    f,
                    "the limit of {limit} events was reached at {at}; shorten --duration or raise --max-events"
                )
            }
            Exceeded::EventsAtAnInstant(at) => write!(
                f,
                "the clock does not advance past {at} (the limit on events at one instant); \
                 give the loop some time, such as an `exit.after` above 0"
            ),
            Exceeded::Pods(at) => write!(
                f,
                "the limit of {} pods ever created was reached at {at}; shorten --duration",
                limits::PODS_EVER
            ),
            Exceeded::LivePods(at) => {
                write!(
                    f,
                    "over twice the limit of {} live pods exist at {at}, counting old and finished ones",
                    limits::LIVE_PODS
                )
            }
        }
    }
}

pub struct Cluster<'a, 's> {
    pub scenario: &'a Scenario,
    pub settings: Rc<Settings>,
    pub cx: Context<'s>,

    /// The last in order of the turns that have been taken at this instant.
    pub furthest_turn: Option<Turn>,
    pub queue: WorkQueue,
    /// By number, which is the order of creation.
    pub members: Vec<Option<Box<Member>>>,
    pub owners: Vec<Owner>,
    pub owner_index: BTreeMap<ObjectId, usize>,
    pub nodes: Nodes,
    pub services: Services<'a>,
    pub proxies: BTreeMap<ServiceId, Proxy<'a>>,
    pub dependencies: Dependencies<'a>,
    pub operators: Operators<'a>,
    /// The manifests are being applied to a cluster that is to be long settled.
    pub is_warming: bool,
    pub live_pods: u64,
    pub live_containers: u64,
    pub exceeded: Option<Exceeded>,
}

/// Plays the scenario into `sink`, up to and including its last instant. Returns how many events that took.
pub fn simulate(scenario: &Scenario, sink: &mut dyn Sink) -> Result<u64, Exceeded> {
    let mut queue = WorkQueue::default();
    let services = Services::new(scenario);
    let dependencies = Dependencies::new(&scenario.dependencies, &services, &mut queue);
    let mut cluster = Cluster {
        scenario,
        settings: Rc::new(scenario.settings),
        cx: Context::new(&scenario.settings, sink),
        queue,
        furthest_turn: None,

        members: Vec::new(),
        owners: Vec::new(),
        owner_index: BTreeMap::new(),
        nodes: Nodes::new(scenario),
        services,
        proxies: BTreeMap::new(),
        dependencies,
        operators: Operators::new(&scenario.objects),
        is_warming: scenario.warm,
        live_pods: 0,
        live_containers: 0,
        exceeded: None,
    };
    cluster.begin();
    cluster.run()
}

impl Cluster<'_, '_> {
    fn begin(&mut self) {
        self.cx.dependency_latency = vec![None; self.scenario.dependencies.len()];
        for traffic in &self.scenario.traffic {
            if let Some(service) = self.services.find(&traffic.service) {
                self.proxies.insert(
                    service,
                    Proxy::new(service, self.services.about(service), traffic),
                );
                self.queue.add(traffic.from, Turn::Proxy(service));
            }
        }
        self.apply(&self.scenario.applied, Applied::AtTheStart);
        for id in DependencyId::all(self.scenario.dependencies.len()) {
            self.assess_dependency(id);
        }
        self.begin_operators();
        self.is_warming = false;
        for (index, action) in self.scenario.actions.iter().enumerate() {
            self.queue.add(action.at, Turn::Action(index));
        }
    }

    fn run(&mut self) -> Result<u64, Exceeded> {
        let (end, mut events, mut before_instant) = (self.scenario.duration, 0, 0);
        let containers: u64 = self
            .scenario
            .sizes()
            .map(|(workload, size)| size * workload.apps.len() as u64)
            .sum();
        let most_at_an_instant =
            limits::EVENTS_AT_AN_INSTANT.0 + limits::EVENTS_AT_AN_INSTANT.1 * containers;
        while self.exceeded.is_none() && !self.cx.sink.has_enough() {
            let Some((now, turn)) = self.queue.next(end) else {
                break;
            };
            if now > self.cx.now {
                (self.cx.now, self.furthest_turn, before_instant) = (now, None, events);
            }
            events += 1;
            if events > self.scenario.max_events {
                return Err(Exceeded::Events {
                    limit: self.scenario.max_events,
                    at: now,
                });
            }
            if events - before_instant > most_at_an_instant {
                return Err(Exceeded::EventsAtAnInstant(now));
            }
            self.perform(turn);
        }
        self.exceeded.map_or(Ok(events), Err)
    }

    fn perform(&mut self, turn: Turn) {
        self.furthest_turn = self.furthest_turn.max(Some(turn));
        match turn {
            Turn::Pod { pod, timer, .. } => self.with_pod(pod, |pod, cx| pod.fire(timer, cx)),
            Turn::Action(index) => self.act(&self.scenario.actions[index].change),
            Turn::Dependency(dependency) => self.assess_dependency(dependency),
            Turn::NodeNotReady(node) => self.mark_not_ready(node),
            Turn::Evict(pod) => self.evict(pod),
            Turn::Schedule(pod) => self.schedule(pod),
            Turn::Available(pod) => self.recount(pod),
            Turn::Sync(owner) => self.sync(owner),
            Turn::Serve { service, pod } => self.assess_route(service, pod),
            Turn::Proxy(service) => self.update_proxy(service),
            Turn::Reconcile(operator) => self.reconcile(operator),
        }
    }
}
