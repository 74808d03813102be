//! A workload with the figures that its scenarios are made from.

use serde_json::{Value, json};

use super::Guard;
use crate::check::ports::with_stand_ins;
use crate::check::{self, Figure, Figures, Surroundings};
use crate::input::Loaded;
use crate::kernel::Time;
use crate::spec::{
    Container, DEFAULT_NAMESPACE, Effect, ObjectId, ProbeKind, Role, Scenario, Service, Span,
    Workload,
};

/// The workload that a suite protects.
pub struct Guarded<'a> {
    pub scenario: &'a Scenario,
    pub workload: &'a Workload,
    pub services: &'a [&'a Service],
    pub around: &'a Surroundings<'a>,
    /// Those that are meant to keep running.
    pub containers: Vec<Measured<'a>>,
    /// When a healthy pod has long been Ready.
    pub settled: Time,
    /// What its files begin with.
    stem: String,
}

pub struct Measured<'a> {
    pub spec: &'a Container,
    /// Its place in the pod.
    pub index: usize,
    /// Its key in `apps`.
    pub target: String,
    figures: Figures,
}

impl Measured<'_> {
    pub fn figure(&self, figure: Figure) -> Option<Span> {
        self.figures.span(figure)
    }

    /// The stall that the readiness probe by itself tolerates.
    pub fn readiness_stall(&self) -> Option<Span> {
        self.figures.readiness_stall
    }

    /// `usual`, unless the probe only connects, and so notices nothing but a closed port.
    pub fn effect_for(&self, kind: ProbeKind, usual: Effect) -> Effect {
        match self.spec.probe(kind) {
            Some(probe) if probe.handler.is_tcp() => Effect::Refuse,
            _ => usual,
        }
    }
}

/// A container's key in `apps`. It names the workload and its namespace, so that it stays
/// unambiguous as the manifests grow.
pub fn target(scenario: &Scenario, id: &ObjectId, container: &str) -> String {
    format!("{}/{container}", workload_name(scenario, id))
}

/// With its namespace, and with its kind where another workload there has the same name.
pub fn workload_name(scenario: &Scenario, id: &ObjectId) -> String {
    let mut namesakes = scenario
        .workloads
        .iter()
        .map(|it| &it.id)
        .filter(|it| it.name == id.name && *it != id)
        .peekable();
    if namesakes.peek().is_none() && id.namespace == DEFAULT_NAMESPACE {
        id.name.clone()
    } else if namesakes.any(|it| it.namespace == id.namespace) {
        format!("{}/{}/{}", id.kind, id.namespace, id.name)
    } else {
        format!("{}/{}", id.namespace, id.name)
    }
}

impl Guard {
    pub fn set(&mut self, setting: String) {
        let before = self.keys["set"].as_array().into_iter().flatten().cloned();
        self.keys["set"] = before.chain([json!(setting)]).collect();
    }
}

impl<'a> Guarded<'a> {
    /// `place` is the workload's among the scenario's.
    pub fn new(loaded: &'a Loaded, place: usize, around: &'a Surroundings<'a>) -> Self {
        let scenario = &loaded.scenario;
        let workload = &*scenario.workloads[place];
        let tried = with_stand_ins(workload);
        let mut containers = Vec::new();
        for (index, spec) in workload.pod.containers.iter().enumerate() {
            if spec.role != Role::Init {
                containers.push(Measured {
                    spec,
                    index,
                    target: target(scenario, &workload.id, &spec.name),
                    figures: check::figures(scenario.settings, &tried, index),
                });
            }
        }
        let id = &workload.id;
        let has_namesake = scenario
            .workloads
            .iter()
            .any(|other| other.id.name == id.name && other.id != *id);
        Guarded {
            scenario,
            workload,
            services: &around.services,
            around,
            containers,
            settled: check::settled(scenario.settings, workload),
            stem: if has_namesake {
                format!("{}-{}-{}", id.namespace, id.kind, id.name)
            } else {
                id.name.clone()
            },
        }
    }

    /// What a scenario calls an object.
    pub fn name_of(&self, id: &ObjectId) -> String {
        let workloads = self.scenario.workloads.iter().map(|workload| &workload.id);
        let mut all = workloads.chain(self.scenario.services.iter().map(|service| &service.id));
        if all.any(|other| other.kind == id.kind && other.name == id.name && other != id) {
            format!("{}/{}/{}", id.kind, id.namespace, id.name)
        } else {
            id.qualified()
        }
    }

    /// What an item of `expect` calls the workload.
    pub fn short_name(&self) -> String {
        workload_name(self.scenario, &self.workload.id)
    }

    /// A scenario that has the workload and its Services, and nothing else yet.
    pub fn guard(&self, topic: &str, description: String) -> Guard {
        let ids = std::iter::once(&self.workload.id)
            .chain(self.services.iter().map(|service| &service.id));
        Guard {
            name: format!("{}-{topic}", self.stem),
            description,
            keys: json!({"only": ids.map(|id| self.name_of(id)).collect::<Value>()}),
            expect: Vec::new(),
        }
    }

    /// The same with one pod, which shows all that its probes do.
    pub fn guard_of_one_pod(&self, topic: &str, description: String) -> Guard {
        let mut guard = self.guard(topic, description);
        if self.workload.has_replicas() {
            guard.set("replicas=1".to_owned());
        }
        guard
    }

    /// An item of `expect` about one container. `moment` is a key with its value.
    pub fn claim(
        &self,
        moment: (&str, Value),
        container: &Measured<'_>,
        field: (&str, Value),
        harm: String,
    ) -> Value {
        json!({"harm": harm, moment.0: moment.1, "pod": self.short_name(), "container": container.spec.name, field.0: field.1})
    }
}
