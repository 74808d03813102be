//! Whether a workload's budgets let a node be drained, and how long that takes.

use std::sync::Arc;

use super::experiment::{Experiment, Pace};
use super::findings::{Evidence, Finding};
use super::stage::Stage;
use super::surroundings::Surroundings;
use crate::cluster::simulate;
use crate::kernel::Time;
use crate::spec::{
    Action, Amount, Change, Demand, NodeId, OnTerm, Range, Role, Scenario, Settings, Span, Upgrade,
    Workload, limits,
};
use crate::trace::{Body, Detail, Disruptions, Drain, NodeStep, Record, Sink};

const BEGINS: Time = Time::secs(10);
/// A drain that has evicted nothing by then never will, since no pod is unready.
const PATIENCE: Time = Time::secs(300);
/// A replay ends on a whole minute.
const ROUND: Time = Time::secs(60);

/// How long the drain of one node waits for a workload's pods, if its app is up at once.
pub struct DrainTimes {
    pub span: Span,
    /// At best the node has one pod, which stops at once. At worst it has them all, and each takes
    /// its whole grace period.
    pub witnesses: Range<Experiment>,
}

/// A workload with its budgets and their other workloads.
pub struct Drainer<'a> {
    pub settings: Settings,
    pub workload: &'a Arc<Workload>,
    pub around: &'a Surroundings<'a>,
}

/// Ends a run when so many drains have finished.
struct Watcher {
    disruptions: Disruptions,
    unfinished: u32,
    /// The first refusal's budget, which is empty where several have the pod.
    refused_by: Option<String>,
}

impl Sink for Watcher {
    fn record(&mut self, record: Record) {
        self.disruptions.note(&record);
        match record.body {
            Body::Node(change) if change.what == NodeStep::Drained => self.unfinished -= 1,
            Body::Node(change) if change.what == NodeStep::Refused => {
                _ = self.refused_by.get_or_insert(change.budget)
            }
            _ => {}
        }
    }

    fn detail(&self) -> Detail {
        Detail::Counts
    }

    fn has_enough(&self) -> bool {
        self.unfinished == 0
    }
}

impl Watcher {
    fn drains(&self) -> Vec<&Drain> {
        self.disruptions
            .drains()
            .into_iter()
            .map(|(_, drain)| drain)
            .collect()
    }

    fn is_blocked(&self) -> bool {
        let has_let_none_go =
            |drain: &&Drain| drain.evicted == 0 && drain.waits_for.values().all(Option::is_some);
        self.refused_by.is_some() && self.drains().iter().all(has_let_none_go)
    }
}

impl Drainer<'_> {
    /// A drain passes over a DaemonSet, and a Job's pods go by themselves.
    pub fn applies(&self) -> bool {
        self.workload.has_replicas()
            && self.workload.settled_replicas() > 0
            && !self.around.budgets.is_empty()
    }

    fn scenario(&self, experiment: &Experiment) -> Scenario {
        let stage = Stage {
            settings: self.settings,
            workload: self.workload,
            companions: self.around.companions.clone(),
            service: None,
            budgets: self.around.budgets.clone(),
        };
        stage.scenario(experiment)
    }

    /// On at least so many `nodes`, and on one more than the pods need to keep apart.
    fn experiment(&self, pace: Pace, nodes: u32, change: Change) -> Experiment {
        let needed = self.scenario(&Experiment::default()).nodes;
        let nodes = nodes.max(needed + 1).min(limits::NODES);
        let mut experiment = Experiment {
            pace,
            duration: PATIENCE,
            warm: true,
            nodes: Some(nodes),
            action: Some(Action { at: BEGINS, change }),
            companions: self
                .around
                .companions
                .iter()
                .map(|other| other.id.clone())
                .collect(),
            ..Experiment::default()
        };
        experiment.make_healthy(self.workload);
        experiment
    }

    /// With a `demand`, the one budget has that in place of its own.
    fn run(&self, experiment: &Experiment, demand: Option<Demand>) -> Watcher {
        let mut scenario = self.scenario(experiment);
        for budget in &mut scenario.budgets {
            budget.demand = demand.unwrap_or(budget.demand);
        }
        let is_upgrade = scenario
            .actions
            .iter()
            .any(|action| matches!(action.change, Change::Upgrade(_)));
        let mut watcher = Watcher {
            disruptions: Disruptions::default(),
            unfinished: if is_upgrade { scenario.nodes } else { 1 },
            refused_by: None,
        };
        _ = simulate(&scenario, &mut watcher);
        watcher
    }

    /// A budget that refuses every eviction though all its pods are healthy.
    pub fn blocked(&self) -> Option<Finding> {
        let experiment = self.experiment(
            Pace::default(),
            2,
            Change::Drain(NodeId::FIRST, Default::default()),
        );
        let watcher = self.run(&experiment, None);
        if !watcher.is_blocked() {
            return None;
        }
        let budgets = &self.around.budgets;
        let evidence = match budgets[..] {
            [budget] => {
                let status = watcher.disruptions.budgets.get(&budget.id)?;
                Evidence::BudgetBlocks {
                    budget: budget.id.name.clone(),
                    demand: budget.demand,
                    healthy: status.current_healthy,
                    fix: self.fix(&experiment, status.current_healthy),
                }
            }
            _ => Evidence::SeveralBudgets {
                budgets: budgets
                    .iter()
                    .map(|budget| budget.id.name.clone())
                    .collect(),
            },
        };
        Some(Finding::new(evidence, &budgets[0].origin, experiment))
    }

    /// The first demand under which pods are evicted. Not every owner has the count of replicas
    /// that `maxUnavailable` takes.
    fn fix(&self, experiment: &Experiment, healthy: u32) -> Option<Demand> {
        let tried = [
            Demand::MaxUnavailable(Amount::Pods(1)),
            Demand::MinAvailable(Amount::Pods(healthy.saturating_sub(1))),
        ];
        tried
            .into_iter()
            .find(|&demand| !self.run(experiment, Some(demand)).is_blocked())
    }

    /// `None` where a drain does not end.
    pub fn times(&self) -> Option<DrainTimes> {
        let most_pods = self
            .around
            .companions
            .iter()
            .map(|other| other.size(1))
            .fold(self.workload.settled_replicas(), u32::max);
        let best = self.experiment(
            Pace::quickest(),
            most_pods.clamp(2, limits::NODES),
            Change::Drain(NodeId::FIRST, Default::default()),
        );
        // The first node's pods move to the second, which then has them all.
        let mut worst = self.experiment(Pace::slowest(), 2, Change::Upgrade(Upgrade::IN_TURN));
        for (index, container) in self.workload.pod.containers.iter().enumerate() {
            if container.role != Role::Init {
                worst.app_mut(index).base.on_term = Some(OnTerm::Ignore);
            }
        }
        let (min, best) = self.longest_drain(best)?;
        let (max, worst) = self.longest_drain(worst)?;
        Some(DrainTimes {
            span: Span { min, max },
            witnesses: Range {
                min: best,
                max: worst,
            },
        })
    }

    /// With the experiment, made just long enough.
    fn longest_drain(&self, mut experiment: Experiment) -> Option<(Time, Experiment)> {
        let each = super::settled(self.settings, self.workload)
            + self.workload.pod.termination_grace_period_seconds;
        let pods: u32 = self
            .around
            .companions
            .iter()
            .map(|other| other.size(1))
            .sum::<u32>()
            + self.workload.settled_replicas();
        experiment.duration = (PATIENCE + each * (2 * i64::from(pods))).min(limits::DURATION);
        let watcher = self.run(&experiment, None);
        let spans: Option<Vec<(Time, Time)>> = watcher
            .drains()
            .iter()
            .map(|drain| Some((drain.began, drain.finished?)))
            .collect();
        let spans = spans?;
        experiment.duration = spans.last()?.1.next_on(Time::ZERO, ROUND);
        Some((
            spans.iter().map(|&(began, end)| end - began).max()?,
            experiment,
        ))
    }
}
