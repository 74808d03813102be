//! The parts of a pod spec that decide its lifecycle, with the API server's defaults filled in.

use super::sleep::{time_asleep, time_asleep_first};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Amounts, ByResource, ConfigRef, ConfigVolume, Origin, Placement, Protocol, Resources, Service,
    TaintEffect, Toleration, Traits, is_default, words,
};
use crate::kernel::{Fingerprint, Time};

words!(#[derive(Default)] RestartPolicy { #[default] Always = "Always", OnFailure = "OnFailure", Never = "Never" });
words!(#[derive(Default)] PullPolicy { Always = "Always", #[default] IfNotPresent = "IfNotPresent", Never = "Never" });
words!(#[derive(Default)] Role { Init = "init", Sidecar = "sidecar", #[default] Regular = "regular" });
words!(
    /// One of a container's three probes.
    ProbeKind { Startup = "startup", Liveness = "liveness", Readiness = "readiness" });

pub type Labels = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PodSpec {
    /// Init containers and sidecars first, each group in the manifest's order.
    pub containers: Vec<Container>,
    pub restart_policy: RestartPolicy,
    pub termination_grace_period_seconds: Time,
    #[serde(skip_serializing_if = "is_default")]
    pub active_deadline_seconds: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub readiness_gates: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub scheduling_gated: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub node_name: Option<String>,
    /// How long the pod stays on an unreachable node. `None` is for ever.
    pub toleration_seconds: Option<Time>,
    #[serde(skip)]
    pub tolerations: Vec<Toleration>,
    #[serde(skip)]
    pub config_volumes: Vec<ConfigVolume>,
    #[serde(skip)]
    pub requests: Resources,
    /// What it requests besides CPU and memory, such as GPUs.
    #[serde(skip)]
    pub other_requests: Amounts,
    /// What the pod itself requests, where the version lets it.
    #[serde(skip)]
    pub own_requests: ByResource,
    #[serde(skip)]
    pub placement: Placement,
    #[serde(skip)]
    pub host_network: bool,
    /// A hash of the fields that podsim does not model, so that changing one still starts a rollout, or is refused on a live pod.
    #[serde(skip)]
    pub rest: Fingerprint,
}

impl PodSpec {
    /// The number of init containers, sidecars included.
    pub fn init_count(&self) -> usize {
        self.containers
            .partition_point(|container| container.role != Role::Regular)
    }

    /// The number that a Service's `targetPort` stands for in this pod (`FindPort`).
    pub fn find_port(&self, port: &Port, traits: Traits) -> Option<u16> {
        let (inits, regulars) = self.containers.split_at(self.init_count());
        let is_searched =
            |init: &&Container| init.role == Role::Sidecar && traits.service_finds_sidecar_port;
        let mut containers = regulars.iter().chain(inits.iter().filter(is_searched));
        containers.find_map(|container| container.resolve(port))
    }

    /// The numbered ports that the container's probes ask, and that nothing else in the pod or its
    /// Services speaks of, though the container declares others. On the node's network, or at
    /// another host, a probe may well ask some other process.
    pub fn stray_ports(&self, container: &Container, services: &[&Service]) -> Vec<u16> {
        let is_meant = |port: u16| {
            let mut targets = services.iter().flat_map(|service| &service.ports);
            self.containers.iter().any(|each| {
                each.mentioned_ports.contains(&port) || each.tcp_ports().any(|own| own == port)
            }) || targets.any(|own| own.target == Port::Number(port))
        };
        let mut stray = Vec::new();
        for (_, probe) in container.probes() {
            if let Some(&Port::Number(port)) = probe.handler.port()
                && container.tcp_ports().next().is_some()
                && !(self.host_network
                    || probe.handler.has_host()
                    || is_meant(port)
                    || stray.contains(&port))
            {
                stray.push(port);
            }
        }
        stray
    }

    /// Every Secret and ConfigMap that it needs.
    pub fn config_refs(&self) -> impl Iterator<Item = &ConfigRef> {
        let of_variables = self
            .containers
            .iter()
            .flat_map(|container| &container.config_refs);
        of_variables.chain(self.config_volumes.iter().map(|volume| &volume.source))
    }

    /// Whether it tolerates a taint that has no value.
    pub fn tolerates(&self, key: &str, effect: TaintEffect) -> bool {
        self.tolerations
            .iter()
            .any(|toleration| toleration.matches(key, effect))
    }

    /// `AllContainersCouldRestart`.
    pub fn can_restart_all(&self) -> bool {
        let mut rules = self
            .containers
            .iter()
            .flat_map(|container| &container.restart_policy_rules);
        rules.any(|rule| rule.action == RuleAction::RestartAllContainers)
    }

    /// Equal but for what `ValidatePodUpdate` lets change.
    pub fn can_become(&self, new: &PodSpec) -> bool {
        let mut updated = self.clone();
        for (container, new) in updated.containers.iter_mut().zip(&new.containers) {
            container.image.clone_from(&new.image);
            container.image_pull_policy = new.image_pull_policy;
        }
        updated.active_deadline_seconds = new.active_deadline_seconds;
        updated.scheduling_gated = new.scheduling_gated;
        updated.tolerations.clone_from(&new.tolerations);
        updated.toleration_seconds = new.toleration_seconds;
        updated == *new
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Container {
    pub name: String,
    pub role: Role,
    pub image: String,
    pub image_pull_policy: PullPolicy,
    #[serde(skip_serializing_if = "is_default")]
    pub ports: Vec<ContainerPort>,
    #[serde(skip_serializing_if = "is_default")]
    pub startup_probe: Option<Probe>,
    #[serde(skip_serializing_if = "is_default")]
    pub liveness_probe: Option<Probe>,
    #[serde(skip_serializing_if = "is_default")]
    pub readiness_probe: Option<Probe>,
    #[serde(skip_serializing_if = "is_default")]
    pub post_start: Option<Hook>,
    #[serde(skip_serializing_if = "is_default")]
    pub pre_stop: Option<Hook>,
    #[serde(skip_serializing_if = "is_default")]
    pub restart_policy: Option<RestartPolicy>,
    #[serde(skip_serializing_if = "is_default")]
    pub restart_policy_rules: Vec<RestartRule>,
    /// What its variables come from, in the order in which the kubelet reads them.
    #[serde(skip)]
    pub config_refs: Vec<ConfigRef>,
    /// Numbers in the command, arguments and variables: ports that the process may open without declaring them.
    #[serde(skip)]
    pub mentioned_ports: Vec<u16>,
    /// It has a command, arguments, mounts or `envFrom`, any of which may turn on a port by no number.
    #[serde(skip)]
    pub is_configured: bool,
    /// A limit stands in for a request that is missing.
    #[serde(skip)]
    pub requests: ByResource,
    /// The pod's own stands in for one that is missing.
    #[serde(skip)]
    pub limits: ByResource,
    /// Its memory limit, where that is too small for any process to start.
    #[serde(skip)]
    pub useless_memory_limit: Option<Origin>,
    #[serde(skip)]
    pub origin: Origin,
}

impl Container {
    pub fn probe(&self, kind: ProbeKind) -> Option<&Probe> {
        match kind {
            ProbeKind::Startup => self.startup_probe.as_ref(),
            ProbeKind::Liveness => self.liveness_probe.as_ref(),
            ProbeKind::Readiness => self.readiness_probe.as_ref(),
        }
    }

    pub fn probes(&self) -> impl Iterator<Item = (ProbeKind, &Probe)> {
        <ProbeKind as super::Word>::ALL
            .iter()
            .filter_map(|&kind| Some((kind, self.probe(kind)?)))
    }

    /// The declared ports that a probe can use.
    pub fn tcp_ports(&self) -> impl Iterator<Item = u16> {
        let ports = self
            .ports
            .iter()
            .filter(|port| port.protocol == Protocol::Tcp);
        ports.map(|port| port.container_port)
    }

    /// Whether its postStart hook asks the pod itself, and so fails unless the app is up at once.
    pub fn post_start_needs_app(&self) -> bool {
        let handler = self.post_start.as_ref().map(|hook| &hook.handler);
        handler.is_some_and(|handler| handler.path().is_some())
    }

    /// The action of the first rule that an exit with `code` matches.
    pub fn rule_for(&self, code: i32) -> Option<RuleAction> {
        let mut rules = self.restart_policy_rules.iter();
        let matching = rules.find(|rule| rule.exit_codes.contains(&code) != rule.not_in)?;
        Some(matching.action)
    }

    /// `None` for a name that this container does not declare (probe.ResolveContainerPort).
    pub fn resolve(&self, port: &Port) -> Option<u16> {
        match port {
            Port::Number(number) => Some(*number),
            Port::Name(name) => self
                .ports
                .iter()
                .find(|port| port.name == *name)
                .map(|port| port.container_port),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ContainerPort {
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    pub container_port: u16,
    #[serde(skip_serializing_if = "is_default")]
    pub protocol: Protocol,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RestartRule {
    pub not_in: bool,
    pub exit_codes: Vec<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub action: RuleAction,
}

words!(#[derive(Default)] RuleAction { #[default] Restart = "Restart", RestartAllContainers = "RestartAllContainers" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Probe {
    #[serde(flatten)]
    pub handler: Handler,
    #[serde(default, skip_serializing_if = "is_default")]
    pub initial_delay_seconds: Time,
    pub timeout_seconds: Time,
    pub period_seconds: Time,
    pub success_threshold: u32,
    pub failure_threshold: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub termination_grace_period_seconds: Option<Time>,
    /// The handler as it was written, where `handler` is masked.
    #[serde(skip)]
    pub unmasked: Option<Arc<Handler>>,
    #[serde(skip)]
    pub origin: Origin,
}

impl Probe {
    /// The fields that every probe has a number for, in the order in which `describe` prints them.
    pub const NUMBERS: [&str; 5] = [
        "initialDelaySeconds",
        "timeoutSeconds",
        "periodSeconds",
        "successThreshold",
        "failureThreshold",
    ];

    /// `number` gives a field by its name in the API. The defaults are the API server's, which cannot
    /// tell 0 from absent.
    pub fn new(handler: Handler, number: impl Fn(&str) -> Option<u32>) -> Probe {
        let given = |key| number(key).filter(|&number| number > 0);
        let seconds = |number: u32| Time::secs(number.into());
        Probe {
            handler,
            initial_delay_seconds: seconds(given("initialDelaySeconds").unwrap_or(0)),
            timeout_seconds: seconds(given("timeoutSeconds").unwrap_or(1)),
            period_seconds: seconds(given("periodSeconds").unwrap_or(10)),
            success_threshold: given("successThreshold").unwrap_or(1),
            failure_threshold: given("failureThreshold").unwrap_or(3),
            termination_grace_period_seconds: given("terminationGracePeriodSeconds").map(seconds),
            unmasked: None,
            origin: Origin::default(),
        }
    }

    /// Whether its check is a request to the app.
    pub fn calls_the_app(&self) -> bool {
        match self.unmasked.as_deref().unwrap_or(&self.handler) {
            Handler::Exec { command } => is_request(command),
            handler => !handler.is_tcp(),
        }
    }
}

/// A command is taken for a request to the app if it names a client or the loopback.
pub fn is_request(command: &[impl AsRef<str>]) -> bool {
    const SIGNS: [&str; 8] = [
        "curl",
        "wget",
        "grpc",
        "://",
        "localhost",
        "127.0.0.1",
        "-cli",
        "ping",
    ];
    let mut words = command.iter().map(AsRef::as_ref);
    words.any(|word| SIGNS.iter().any(|sign| word.contains(sign)))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hook {
    #[serde(flatten)]
    pub handler: Handler,
    /// The handler as it was written, where `handler` is masked.
    #[serde(skip)]
    pub unmasked: Option<Arc<Handler>>,
    #[serde(skip)]
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Handler {
    Exec {
        command: Vec<String>,
    },
    HttpGet {
        path: String,
        port: Port,
        #[serde(default, skip_serializing_if = "is_default")]
        host: String,
        #[serde(default, skip_serializing_if = "is_default")]
        scheme: Scheme,
        #[serde(default, skip_serializing_if = "is_default")]
        http_headers: Vec<HttpHeader>,
    },
    TcpSocket {
        port: Port,
    },
    Grpc {
        port: Port,
        #[serde(default, skip_serializing_if = "is_default")]
        service: String,
    },
    Sleep {
        seconds: Time,
    },
}

words!(#[derive(Default)] Scheme { #[default] Http = "HTTP", Https = "HTTPS" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HttpHeader {
    pub name: String,
    pub value: String,
}

impl Handler {
    pub fn port(&self) -> Option<&Port> {
        match self {
            Handler::HttpGet { port, .. }
            | Handler::TcpSocket { port }
            | Handler::Grpc { port, .. } => Some(port),
            Handler::Exec { .. } | Handler::Sleep { .. } => None,
        }
    }

    pub fn path(&self) -> Option<&str> {
        match self {
            Handler::HttpGet { path, .. } => Some(path),
            _ => None,
        }
    }

    /// How long it takes, if it is a `sleep` action or a command that only sleeps.
    pub fn sleeps(&self) -> Option<Time> {
        match self {
            Handler::Sleep { seconds } => Some(*seconds),
            Handler::Exec { command } => time_asleep(command),
            _ => None,
        }
    }

    /// The same, or what its script sleeps before it does anything else.
    pub fn sleeps_at_least(&self) -> Option<Time> {
        match self {
            Handler::Exec { command } => {
                time_asleep(command).or_else(|| time_asleep_first(command))
            }
            _ => self.sleeps(),
        }
    }

    /// Whether it asks some other host than the pod.
    pub fn has_host(&self) -> bool {
        matches!(self, Handler::HttpGet { host, .. } if !host.is_empty())
    }

    /// The field that it is written under.
    pub fn key(&self) -> &'static str {
        match self {
            Handler::Exec { .. } => "exec",
            Handler::HttpGet { .. } => "httpGet",
            Handler::TcpSocket { .. } => "tcpSocket",
            Handler::Grpc { .. } => "grpc",
            Handler::Sleep { .. } => "sleep",
        }
    }

    pub fn is_exec(&self) -> bool {
        matches!(self, Handler::Exec { .. })
    }

    pub fn is_tcp(&self) -> bool {
        matches!(self, Handler::TcpSocket { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Port {
    Number(u16),
    Name(String),
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Port::Number(number) => number.fmt(f),
            Port::Name(name) => name.fmt(f),
        }
    }
}
