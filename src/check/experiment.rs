//! One run of a workload, as `check` sets it up.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::kernel::Time;
use crate::spec::{
    Action, App, Change, Lag, ObjectId, Pins, PullPolicy, Race, Timing, Traffic, Workload,
};

/// How long the node takes over each step of an experiment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pace {
    pub timing: Timing,
    pub pins: Pins,
}

impl Pace {
    pub fn ideal() -> Pace {
        Pace {
            timing: Timing::Ideal,
            pins: Pins::default(),
        }
    }

    /// Every lag at its least.
    pub fn quickest() -> Pace {
        Pace {
            timing: Timing::Measured,
            pins: Pins::all(|bounds| bounds.min),
        }
    }

    /// Every lag at its most.
    pub fn slowest() -> Pace {
        Pace {
            timing: Timing::Measured,
            pins: Pins::all(|bounds| bounds.max),
        }
    }

    pub fn with(self, lag: Lag, value: Time) -> Pace {
        Pace {
            pins: self.pins.with(lag, value),
            ..self
        }
    }

    pub fn with_least(self, lag: Lag) -> Pace {
        self.with(lag, lag.bounds().min)
    }

    pub fn with_most(self, lag: Lag) -> Pace {
        self.with(lag, lag.bounds().max)
    }

    pub fn with_race(self, race: Race) -> Pace {
        Pace {
            pins: self.pins.with_race(race, true),
            ..self
        }
    }

    pub fn is_ideal(self) -> bool {
        self.timing == Timing::Ideal
    }
}

/// A run of the workload. `report` turns it into the command that replays it.
#[derive(Clone, Debug, Default)]
pub struct Experiment {
    pub pace: Pace,
    pub duration: Time,
    /// With its container's place: what differs from an app that nothing is said of.
    pub apps: Vec<(usize, App)>,
    pub action: Option<Action>,
    pub replicas: Option<u32>,
    pub warm: bool,
    pub traffic: Option<Traffic>,
    pub nodes: Option<u32>,
    /// Other workloads that must be there too.
    pub companions: Vec<ObjectId>,
}

impl Experiment {
    pub fn app(&self, container: usize) -> Option<&App> {
        let (_, app) = self.apps.iter().find(|(own, _)| *own == container)?;
        Some(app)
    }

    pub fn app_mut(&mut self, container: usize) -> &mut App {
        let (_, app) = match self.apps.iter().position(|(own, _)| *own == container) {
            Some(place) => &mut self.apps[place],
            None => self.apps.push_mut((container, App::default())),
        };
        app
    }

    /// Undoes what a run takes to be wrong with the workload. That is a finding of its own, and
    /// would hide every figure.
    pub fn make_healthy(&mut self, workload: &Workload) {
        for (index, (container, app)) in workload
            .pod
            .containers
            .iter()
            .zip(&workload.apps)
            .enumerate()
        {
            if !app.closed_ports.is_empty() {
                let probed = container
                    .probes()
                    .filter_map(|(_, probe)| container.resolve(probe.handler.port()?));
                let open: BTreeSet<u16> = container.tcp_ports().chain(probed).collect();
                self.app_mut(index).base.listen = Some(open.into_iter().collect());
            }
            if app.base.start_error.is_some() {
                self.app_mut(index).base.start_error = Some(None);
            }
        }
    }

    /// Whether it needs an image to be pulled that the manifest says never to pull.
    pub fn overrides_pull_policy(&self, workload: &Workload, container: usize) -> bool {
        self.app(container)
            .is_some_and(|app| app.base.pull.is_some())
            && workload.pod.containers[container].image_pull_policy == PullPolicy::Never
    }
}

/// An experiment's action as a scenario has it. `workload` is the name to call that by.
pub fn action_keys(action: &Action, workload: &str) -> Value {
    let mut keys = json!({"at": action.at.to_string()});
    match &action.change {
        Change::SetImage {
            container, image, ..
        } => {
            keys["setImage"] = json!({"of": workload, "container": container, "image": image});
        }
        Change::Drain(node, _) => keys["drain"] = json!(node.name()),
        Change::Upgrade(plan) => {
            keys["drain"] = json!(plan.nodes());
            if !plan.surge.is_zero() {
                keys["atOnce"] = json!(plan.at_once.to_string());
                keys["surge"] = json!(plan.surge.to_string());
            }
        }
        Change::Restart(_) => keys["restart"] = json!(workload),
        Change::DeletePod(_) if !workload.starts_with("pod/") => {
            keys["delete"] = json!(format!("pod/{workload}"))
        }
        _ => keys["delete"] = json!(workload),
    }
    keys
}

/// The same for its requests.
pub fn traffic_keys(traffic: &Traffic) -> Value {
    let mut keys =
        json!({"rate": Time::ms(traffic.rate as i64), "proxyLag": traffic.proxy_lag.to_string()});
    if let Some(port) = &traffic.port {
        keys["port"] = json!(port);
    }
    if traffic.from > Time::ZERO {
        keys["from"] = json!(traffic.from.to_string());
    }
    keys
}
