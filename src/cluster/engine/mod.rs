//! The main loop. The files beside this one add to [`Cluster`] what takes more than one of its parts.

mod actions;
mod api_server;
mod autoscaling;
mod controller_manager;
mod disruption;
mod drain;
mod eviction;
mod load;
mod node_lifecycle;
mod rollouts;
mod scheduling;
mod unschedulable;
mod update_rules;
mod upgrade;
mod watchdog;
mod watches;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Exceeded;
use super::ids::{DependencyId, ServiceId};
use super::operators::Operators;
use super::proxy::Proxy;
use super::scheduler::Topology;
use super::store::budgets::Budgets;
use super::store::dependencies::Dependencies;
use super::store::nodes::Nodes;
use super::store::pods::Pods;
use super::store::servers::Servers;
use super::store::services::Services;
use super::store::workloads::Workloads;
use super::turn::{Furthest, PodTurn, Turn};
use super::work_queue::WorkQueue;
use crate::kernel::{Draws, Fingerprint, Id, Time};
use crate::kubelet::{Context, Lags, Pod};
use crate::spec::{NodeId, Scenario, Settings};
use crate::trace::{Detail, Sink};
use actions::Applied;
use autoscaling::Autoscalers;
use controller_manager::ControllerSlot;
use drain::Drain;
use unschedulable::Unschedulable;
pub use update_rules::changed_immutable_field;
use watchdog::Watchdog;

/// All that exists in one simulation.
struct Cluster<'a, 's> {
    scenario: &'a Scenario,
    settings: Rc<Settings>,
    cx: Context<'s>,
    queue: WorkQueue,
    /// The last in order of the turns that have been taken at this instant.
    furthest: Furthest,
    /// The manifests are being applied to a cluster that is to be long settled.
    is_warming: bool,

    pods: Pods,
    workloads: Workloads,
    /// By workload.
    controllers: Vec<ControllerSlot>,
    nodes: Nodes,
    drains: BTreeMap<NodeId, Drain>,
    upgrades: Vec<upgrade::Progress>,
    topology: Topology<'a>,
    unschedulable: Unschedulable,
    services: Services<'a>,
    budgets: Budgets<'a>,
    proxies: BTreeMap<ServiceId, Proxy<'a>>,
    servers: Servers,
    /// By the place of the pod.
    last_asked: Vec<Option<load::LastAsked>>,
    autoscalers: Autoscalers<'a>,
    /// The scenario has traffic, or an app that says what it spends.
    has_load: bool,
    dependencies: Dependencies<'a>,
    operators: Operators<'a>,
}

/// Plays the scenario into `sink`, up to and including its last instant. Returns how many events
/// that took.
pub fn simulate(scenario: &Scenario, sink: &mut dyn Sink) -> Result<u64, Exceeded> {
    let mut cluster = Cluster::new(scenario, sink);
    cluster.begin()?;
    let events = cluster.run_until(scenario.duration)?;
    if cluster.cx.detail == Detail::Totals {
        for id in cluster.pods.ids() {
            cluster.pods[id].pod.tally_last_cells(&mut cluster.cx);
        }
    }
    Ok(events)
}

impl<'a, 's> Cluster<'a, 's> {
    pub fn new(scenario: &'a Scenario, sink: &'s mut dyn Sink) -> Self {
        let mut queue = WorkQueue::default();
        let services = Services::new(scenario);
        let dependencies = Dependencies::new(&scenario.dependencies, &services, &mut queue);
        Cluster {
            scenario,
            settings: Rc::new(scenario.settings),
            cx: Context::new(&scenario.settings, sink),
            queue,
            furthest: Furthest::BeforePods,
            is_warming: scenario.warm,
            pods: Pods::default(),
            workloads: Workloads::default(),
            nodes: Nodes::new(scenario),
            controllers: Vec::new(),
            drains: BTreeMap::new(),
            upgrades: Vec::new(),
            topology: Topology::new(scenario),
            unschedulable: Unschedulable::default(),
            services,
            budgets: Budgets::new(scenario),
            proxies: BTreeMap::new(),
            servers: Servers::new(scenario),
            last_asked: Vec::new(),
            autoscalers: Autoscalers::new(scenario),
            has_load: !scenario.traffic.is_empty()
                || scenario.workloads.iter().any(|it| it.has_costs()),
            dependencies,
            operators: Operators::new(&scenario.objects),
        }
    }

    /// Applies the manifests, and queues the actions.
    pub fn begin(&mut self) -> Result<(), Exceeded> {
        self.cx.dependency_latency = vec![None; self.scenario.dependencies.len()];
        self.cx.missing = self.scenario.missing.clone();
        for traffic in &self.scenario.traffic {
            if let Some(service) = self.services.find(&traffic.service) {
                let proxy = Proxy::new(
                    service,
                    self.services.about(service),
                    traffic,
                    self.scenario,
                );
                self.proxies.insert(service, proxy);
                self.queue.add(traffic.from, Turn::Proxy(service));
            }
        }
        self.apply(&self.scenario.applied, Applied::AtTheStart)?;
        for id in DependencyId::all(self.scenario.dependencies.len()) {
            self.assess_dependency(id);
        }
        self.begin_operators();
        self.is_warming = false;
        for (index, action) in self.scenario.actions.iter().enumerate() {
            self.queue.add(action.at, Turn::Action(index));
        }
        Ok(())
    }

    /// Takes every turn that is due by `end`, and returns how many those were.
    pub fn run_until(&mut self, end: Time) -> Result<u64, Exceeded> {
        let mut watchdog = Watchdog::new(self.scenario);
        while !self.cx.sink.has_enough() {
            if let Some((now, turn)) = self.queue.next_if_of_pod(end) {
                watchdog.count(now)?;
                self.advance(now, Furthest::At(turn));
                let PodTurn { pod, timer, .. } = turn;
                self.with_pod(pod, |pod, cx| pod.fire(timer, cx));
            } else if let Some((now, turn)) = self.queue.next_of_control_plane(end) {
                watchdog.count(now)?;
                self.advance(now, turn.into());
                self.take_turn(turn)?;
            } else {
                break;
            }
        }
        Ok(watchdog.events)
    }

    /// A turn can make one due that comes before it, so the furthest need not be the latest.
    #[inline]
    fn advance(&mut self, now: Time, to: Furthest) {
        if now > self.cx.now {
            self.cx.now = now;
            self.furthest = to;
        } else if to > self.furthest {
            self.furthest = to;
        }
    }

    fn take_turn(&mut self, turn: Turn) -> Result<(), Exceeded> {
        match turn {
            Turn::Pods => unreachable!("pods' timers have a queue of their own"),
            Turn::Action(index) => self.act(&self.scenario.actions[index].change)?,
            Turn::Dependency(dependency) => self.assess_dependency(dependency),
            Turn::KubeletStarted(node) => {
                self.wake_all_autoscalers();
                self.report_again(node, Pod::kubelet_started);
                if let Some(upgrade) = self.nodes[node].upgrade.take() {
                    self.bring_back(node, upgrade);
                }
            }
            Turn::NodeNotReady(node) => self.mark_not_ready(node),
            Turn::RetryScheduling => self.retry_scheduling(),
            Turn::FlushUnschedulable => self.flush_unschedulable(),
            Turn::Taint => self.taint_lost_nodes(),
            // A pod's turns with the control plane stay in the queue when it goes.
            Turn::Evict(pod) | Turn::Schedule(pod) | Turn::Available(pod)
                if self.pods.get(pod).is_none() => {}
            Turn::Evict(pod) => self.evict(pod),
            Turn::Schedule(pod) => self.schedule(pod),
            Turn::Available(pod) => self.recount(pod),
            Turn::Sync(workload) => self.sync(workload)?,
            Turn::Budget(budget) => self.sync_budget(budget),
            Turn::Drain(node) => self.advance_drain(node),
            Turn::NextDrain(node, upgrade) => {
                self.begin_drain(node, Some(upgrade), Default::default())
            }
            Turn::Serve(pod) => self.serve_anew(pod, None),
            Turn::Proxy(service) | Turn::Clients(service) => self.update_proxy(service),
            Turn::Usage => self.write_usage(),
            Turn::Autoscaler(autoscaler) => self.run_autoscaler(autoscaler),
            Turn::Reconcile(operator) => self.reconcile(operator),
        }
        Ok(())
    }

    /// The lags of an object that is on no node, or on none yet.
    pub fn lags(&self, key: Fingerprint) -> Lags {
        Lags {
            settings: self.settings.clone(),
            draws: Draws::new(self.scenario.seed, key),
            clocks: self.nodes[NodeId::FIRST].clocks,
        }
    }
}
