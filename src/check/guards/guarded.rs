//! A workload with the figures that its scenarios are made from.

use serde_json::{Value, json};

use super::Guard;
use crate::check::{self, Figure, Figures, Surroundings};
use crate::input::Loaded;
use crate::kernel::Time;
use crate::spec::{
    Container, Effect, Handler, ObjectId, ProbeKind, Role, Scenario, Service, Span, Workload,
};

/// The timeout of a probe that stands in for a TCP one. A refusal comes that much sooner.
pub const STAND_IN_TIMEOUT: Time = Time::SECOND;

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
    /// Its key in `apps`.
    pub target: &'a str,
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

/// `check` tries hangs, which a TCP probe passes. An HTTP one with its timing stands in.
fn with_stand_ins(workload: &Workload) -> Workload {
    let mut workload = workload.clone();
    for container in &mut workload.pod.containers {
        for probe in [
            &mut container.liveness_probe,
            &mut container.readiness_probe,
        ]
        .into_iter()
        .flatten()
        {
            if let Handler::TcpSocket { port } = &probe.handler {
                probe.timeout_seconds = STAND_IN_TIMEOUT;
                probe.handler = Handler::HttpGet {
                    path: "/".to_owned(),
                    port: port.clone(),
                    host: String::new(),
                    scheme: Default::default(),
                    http_headers: Vec::new(),
                };
            }
        }
    }
    workload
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
                    target: &loaded.targets[place][index],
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
            id.to_string()
        }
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
            guard.keys["set"] = json!(["replicas=1"]);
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
        json!({"harm": harm, moment.0: moment.1, "pod": self.workload.id.name, "container": container.spec.name, field.0: field.1})
    }
}
