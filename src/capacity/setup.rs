//! Makes a steady scenario of the user's: settled pods, one rate, and none of its own troubles.
//! It does so by flags, so that each experiment is a command which anyone can run.

use std::sync::Arc;

use super::trial::{Question, STALL, TROUBLE_AT};
use crate::input::Loaded;
use crate::spec::{Behaviour, Costs, Scenario, Traffic, Workload};

/// The values of `--set`, `--with` and `--action`.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub set: Vec<String>,
    pub with: Vec<String>,
    pub actions: Vec<String>,
}

/// A container that has a capacity, in a workload behind the Service.
pub struct Server {
    pub workload: Arc<Workload>,
    pub index: usize,
    /// The TARGET that names it.
    pub target: String,
    pub costs: Costs,
}

/// One Service that has traffic.
pub struct Subject {
    pub traffic: Traffic,
    /// The one that can serve least comes first.
    pub servers: Vec<Server>,
    steady: Flags,
    /// What `steady` has left out of the scenario.
    pub left_out: Vec<&'static str>,
}

impl Subject {
    pub fn new(loaded: &Loaded, traffic: &Traffic) -> Subject {
        let scenario = &loaded.scenario;
        let behind = scenario.behind(traffic);
        let mut subject = Subject {
            traffic: traffic.clone(),
            servers: Vec::new(),
            steady: Flags::default(),
            left_out: Vec::new(),
        };
        subject.calm_surroundings(scenario);
        for place in scenario.applied.workloads.clone() {
            let (workload, targets) = (&scenario.workloads[place], &loaded.targets[place]);
            subject.calm(workload, targets);
            for (index, costs) in workload.costs().enumerate() {
                if costs.capacity().is_some() && behind.iter().any(|it| it.id == workload.id) {
                    subject.servers.push(Server {
                        workload: workload.clone(),
                        index,
                        target: targets[index].clone(),
                        costs,
                    });
                }
            }
        }
        let capacity = |server: &Server| server.costs.capacity().map_or(0.0, |(rate, _)| rate);
        subject
            .servers
            .sort_by(|one, other| capacity(one).total_cmp(&capacity(other)));
        subject
    }

    fn leave_out(&mut self, what: &'static str) {
        if !self.left_out.contains(&what) {
            self.left_out.push(what);
        }
    }

    fn calm_surroundings(&mut self, scenario: &Scenario) {
        let with = &mut self.steady.with;
        with.extend((!scenario.warm).then(|| "warm=true".to_owned()));
        with.extend((!scenario.expect.is_empty()).then(|| "expect=null".to_owned()));
        for traffic in &scenario.traffic {
            let key = &traffic.key;
            with.extend(
                (!traffic.changes.is_empty()).then(|| format!("traffic.{key}.changes=null")),
            );
            with.extend((traffic.from.millis() > 0).then(|| format!("traffic.{key}.from=0s")));
            with.extend((traffic.rate == 0).then(|| format!("traffic.{key}.rate=0.001")));
        }
        if !scenario.actions.is_empty() {
            self.steady.with.push("actions=null".to_owned());
            self.leave_out("actions");
        }
        for dependency in scenario
            .dependencies
            .iter()
            .filter(|it| !it.spells.is_empty())
        {
            for key in ["outages", "slow"] {
                self.steady
                    .with
                    .push(format!("dependencies.{}.{key}=null", dependency.name));
            }
            self.leave_out("outages");
        }
    }

    fn calm(&mut self, workload: &Workload, targets: &[String]) {
        for ((app, container), target) in workload
            .apps
            .iter()
            .zip(&workload.pod.containers)
            .zip(targets)
        {
            let Behaviour {
                faults,
                exit,
                memory,
                ..
            } = &app.base;
            for (is_there, setting, what) in [
                (
                    faults.as_ref().is_some_and(|it| !it.is_empty()),
                    "faults=null",
                    "faults",
                ),
                (!app.overrides.is_empty(), "overrides=null", "overrides"),
                (
                    exit.flatten().is_some() && !workload.is_task(container),
                    "exit=null",
                    "exits",
                ),
                (
                    memory.is_some_and(|it| it.growth > 0.0),
                    "memory.growth=0",
                    "leaks",
                ),
            ] {
                if is_there {
                    self.steady.set.push(format!("{target}.{setting}"));
                    self.leave_out(what);
                }
            }
        }
        if workload.autoscaled.is_some() {
            let sizes = sized(workload, &targets[0], workload.settled_replicas().max(1));
            self.steady.set.extend(sizes);
            self.leave_out("autoscaling");
        }
    }

    /// All that make the experiment, at this many requests a second.
    pub fn flags(&self, cure: &Flags, question: Question, rate: f64) -> Flags {
        let mut flags = self.steady.clone();
        let key = |setting: &String| setting.split('=').next().map(str::to_owned);
        let is_cured = |setting: &String| cure.set.iter().any(|it| key(it) == key(setting));
        flags.set.retain(|setting| !is_cured(setting));
        flags.set.extend(cure.set.iter().cloned());
        flags.with.extend(cure.with.iter().cloned());
        flags.with.push(format!(
            "traffic.{}.rate={}",
            self.traffic.key,
            rate.max(0.001)
        ));
        flags.with.push(format!("duration={}", question.duration()));
        match question {
            Question::Holds => {}
            Question::HoldsLessOne => {
                let id = &self.servers[0].workload.id;
                let pod = format!("pod/{}", id.qualified().trim_start_matches("pod/"));
                flags
                    .actions
                    .push(format!("{{at: {TROUBLE_AT}, delete: {pod}}}"));
            }
            Question::Recovers => {
                let stall = format!("faults=[{{at: {TROUBLE_AT}, for: {STALL}, effect: pause}}]");
                flags.set.extend(
                    self.servers
                        .iter()
                        .map(|it| format!("{}.{stall}", it.target)),
                );
            }
        }
        flags
    }
}

/// The settings that give a workload this size, whatever its autoscaler would do.
pub fn sized(workload: &Workload, target: &str, replicas: u32) -> Vec<String> {
    let fields = ["replicas", "minReplicas", "maxReplicas"];
    let count = if workload.autoscaled.is_some() {
        fields.len()
    } else {
        1
    };
    let each = fields[..count].iter();
    each.map(|field| format!("{target}.{field}={replicas}"))
        .collect()
}
