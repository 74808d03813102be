//! The main loop.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use super::actions::Applied;
use super::agenda::Agenda;
use super::dependencies::DependencyState;
use super::endpoints::Services;
use super::members::Member;
use super::nodes::Nodes;
use super::operator::Operator;
use super::owner::Owner;
use super::turn::Turn;
use crate::kernel::{Queue, Time};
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
    pub queue: Queue,
    /// The last in order of the turns that have been taken at this instant.
    pub furthest_turn: Option<Turn>,
    pub agenda: Agenda,
    /// By number, which is the order of creation.
    pub members: Vec<Option<Box<Member>>>,
    pub owners: Vec<Owner>,
    pub owner_index: BTreeMap<ObjectId, usize>,
    pub nodes: Nodes,
    pub services: Services<'a>,
    pub dependencies: Vec<DependencyState>,
    pub operators: Vec<Operator<'a>>,
    /// The manifests are being applied to a cluster that is to be long settled.
    pub warming: bool,
    pub live_pods: u64,
    pub live_containers: u64,
    pub exceeded: Option<Exceeded>,
}

/// Plays the scenario into `sink`, up to and including its last instant. Returns how many events that took.
pub fn simulate(scenario: &Scenario, sink: &mut dyn Sink) -> Result<u64, Exceeded> {
    let mut cluster = Cluster {
        scenario,
        settings: Rc::new(scenario.settings),
        cx: Context::new(&scenario.settings, sink),
        queue: Queue::default(),
        furthest_turn: None,
        agenda: Agenda::default(),
        members: Vec::new(),
        owners: Vec::new(),
        owner_index: BTreeMap::new(),
        nodes: Nodes::new(scenario),
        services: Services::new(scenario),
        dependencies: Vec::new(),
        operators: scenario.objects.iter().map(Operator::new).collect(),
        warming: scenario.warm,
        live_pods: 0,
        live_containers: 0,
        exceeded: None,
    };
    cluster.begin();
    cluster.run()
}

impl Cluster<'_, '_> {
    fn begin(&mut self) {
        self.begin_dependencies();
        self.begin_traffic();
        self.apply(&self.scenario.applied, Applied::AtTheStart);
        (0..self.dependencies.len()).for_each(|dependency| self.assess_dependency(dependency));
        self.begin_operators();
        self.warming = false;
        for (index, action) in self.scenario.actions.iter().enumerate() {
            self.agenda.add(action.at, Turn::Action(index));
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
            let of_pod = self.queue.first(end).and_then(|due| {
                Some((
                    due.time,
                    Turn::of_pod(due.owner, self.member(due.owner)?.timer),
                ))
            });
            let Some((now, turn)) = of_pod.into_iter().chain(self.agenda.first(end)).min() else {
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
        if !matches!(turn, Turn::Pod { .. }) {
            self.agenda.pop();
        }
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
