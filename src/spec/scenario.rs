//! Everything that a simulation is a function of.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Autoscaler, Budget, CustomObject, DEFAULT_METRIC_RESOLUTION, Dependency, Expectation,
    Interruption, ObjectId, PodSelection, Service, Settings, Span, Traffic, Version, WallClock,
    Workload, limits,
};
use super::{NodeId, NodePool, Upgrade};
use crate::kernel::Time;

/// The version of the scenario and trace formats.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug)]
pub struct Scenario {
    pub description: String,
    pub duration: Time,
    pub seed: u64,
    /// The wall time of 0, which only CronJobs go by.
    pub start_time: WallClock,
    pub settings: Settings,
    /// The version of kubectl, where that is not the cluster's.
    pub kubectl: Option<Version>,
    pub max_events: u64,
    pub nodes: u32,
    pub pool: NodePool,
    pub warm: bool,
    pub scheduling_delay: Span,
    /// The Secrets and ConfigMaps that do not exist until an action applies them.
    pub missing: BTreeSet<ObjectId>,
    /// Every workload, Service, budget and autoscaler that is ever applied. `applied` and the actions say when.
    pub workloads: Vec<Arc<Workload>>,
    pub services: Vec<Service>,
    pub budgets: Vec<Budget>,
    pub autoscalers: Vec<Autoscaler>,
    /// How often metrics-server scrapes.
    pub metric_resolution: Time,
    pub applied: Manifests,
    pub traffic: Vec<Traffic>,
    /// The requests a second that each pod keeps free. With it, `capacity` allows for chance.
    pub spare_capacity: f64,
    pub dependencies: Vec<Dependency>,
    pub objects: Vec<CustomObject>,
    /// In the order of their times.
    pub actions: Vec<Action>,
    pub expect: Vec<Expectation>,
    pub assumptions: Vec<Assumption>,
}

impl Default for Scenario {
    fn default() -> Scenario {
        Scenario {
            description: String::new(),
            duration: Time::secs(30 * 60),
            seed: 0,
            start_time: WallClock::default(),
            settings: Settings::default(),
            kubectl: None,
            max_events: limits::DEFAULT_EVENTS,
            nodes: 1,
            pool: NodePool::default(),
            warm: false,
            scheduling_delay: Span::default(),
            missing: BTreeSet::new(),
            workloads: Vec::new(),
            services: Vec::new(),
            budgets: Vec::new(),
            autoscalers: Vec::new(),
            metric_resolution: DEFAULT_METRIC_RESOLUTION,
            applied: Manifests::default(),
            traffic: Vec::new(),
            spare_capacity: 0.0,
            dependencies: Vec::new(),
            objects: Vec::new(),
            actions: Vec::new(),
            expect: Vec::new(),
            assumptions: Vec::new(),
        }
    }
}

impl Scenario {
    /// The most containers that it ever asks for.
    pub fn containers(&self) -> u64 {
        let sizes = self.sizes();
        sizes
            .map(|(workload, size)| size * workload.apps.len() as u64)
            .sum()
    }

    /// Each workload once, with the most pods that it is ever asked for.
    pub fn sizes(&self) -> impl Iterator<Item = (&Workload, u64)> {
        let scaled = self.actions.iter().filter_map(|action| {
            if let Change::Scale { of, replicas } = &action.change {
                Some((of, *replicas))
            } else {
                None
            }
        });
        let mut sizes: BTreeMap<&ObjectId, u32> = BTreeMap::new();
        for (id, size) in self
            .workloads
            .iter()
            .map(|workload| (&workload.id, workload.size(self.nodes)))
            .chain(scaled)
        {
            sizes
                .entry(id)
                .and_modify(|largest| *largest = size.max(*largest))
                .or_insert(size);
        }
        self.workloads
            .iter()
            .filter_map(move |workload| Some((&**workload, sizes.remove(&workload.id)?.into())))
    }
}

/// Objects that are applied together, as indices into the scenario's lists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifests {
    pub workloads: std::ops::Range<usize>,
    pub services: std::ops::Range<usize>,
    pub budgets: std::ops::Range<usize>,
    pub autoscalers: std::ops::Range<usize>,
    /// Secrets and ConfigMaps, of which only the names count.
    pub configs: Vec<ObjectId>,
}

/// Something that podsim took for granted, and the flag that changes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Assumption {
    pub text: String,
    /// Empty where no flag would.
    pub flag: String,
    /// It is about how the manifests are read, so it holds for `check` too.
    #[serde(skip)]
    pub is_of_manifests: bool,
}

impl Assumption {
    pub fn of_manifests(text: String, flag: impl Into<String>) -> Assumption {
        Assumption {
            text,
            flag: flag.into(),
            is_of_manifests: true,
        }
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        if !self.flag.is_empty() {
            write!(f, " ({})", self.flag)?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub at: Time,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Apply(Manifests),
    Delete(ObjectId),
    /// The named pod, or the workload's oldest.
    DeletePod(PodSelection),
    SetImage {
        of: ObjectId,
        container: String,
        image: String,
    },
    Scale {
        of: ObjectId,
        replicas: u32,
    },
    Restart(ObjectId),
    Pause(ObjectId),
    Resume(ObjectId),
    Undo(ObjectId),
    SetGate {
        of: PodSelection,
        condition_type: String,
        status: bool,
    },
    /// Raises an operator's object's generation.
    Edit(ObjectId),
    /// Creates an operator's object.
    Create(ObjectId),
    NodeDown(NodeId),
    NodeUp(NodeId),
    Cordon(NodeId),
    Uncordon(NodeId),
    Drain(NodeId, DrainFlags),
    Upgrade(Upgrade),
    /// The named pod, or the workload's oldest.
    Evict(PodSelection),
    Interrupt {
        node: NodeId,
        how: Interruption,
        lasts: Time,
    },
    /// Apps have overrides that hold from now on. It has their keys, for the trace.
    Behave(String),
}

/// kubectl's `--force` and `--timeout`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DrainFlags {
    pub force: bool,
    pub timeout: Option<Time>,
}

impl Change {
    /// Whether what comes of it depends on how many nodes there are.
    pub fn is_of_nodes(&self) -> bool {
        matches!(
            self,
            Change::NodeDown(_)
                | Change::NodeUp(_)
                | Change::Cordon(_)
                | Change::Uncordon(_)
                | Change::Drain(..)
                | Change::Upgrade(_)
                | Change::Interrupt { .. }
        )
    }
}
