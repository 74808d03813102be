//! The ports that an app is taken to listen on, and probes that notice when those close.

use std::collections::BTreeSet;

use crate::kernel::Time;
use crate::spec::{Container, Handler, PodSpec, Port, Service, Workload};

/// The timeout of a probe that stands in for a TCP one. A refusal comes that much sooner.
pub const STAND_IN_TIMEOUT: Time = Time::SECOND;

pub fn declared(container: &Container) -> impl Iterator<Item = u16> {
    container.ports.iter().map(|port| port.container_port)
}

pub fn probed(container: &Container) -> impl Iterator<Item = u16> {
    let probes = container
        .probes()
        .filter(|(_, probe)| !probe.handler.has_host());
    probes.filter_map(|(_, probe)| container.resolve(probe.handler.port()?))
}

pub fn targets<'a>(services: &'a [&Service]) -> impl Iterator<Item = &'a Port> {
    services
        .iter()
        .flat_map(|service| &service.ports)
        .map(|port| &port.target)
}

/// The ports that the container at this place declares, and those that it is asked on and no other
/// declares. The first regular container takes what Services send to an undeclared port.
pub fn open_ports(pod: &PodSpec, index: usize, services: &[&Service]) -> BTreeSet<u16> {
    let container = &pod.containers[index];
    let served = targets(services).filter(|_| index == pod.init_count());
    let asked = probed(container).chain(served.filter_map(|port| container.resolve(port)));
    let is_undeclared = |port: &u16| {
        pod.containers
            .iter()
            .flat_map(declared)
            .all(|it| it != *port)
    };
    declared(container)
        .chain(asked.filter(is_undeclared))
        .collect()
}

/// `check` tries hangs, which a TCP probe passes. An HTTP one with its timing stands in.
pub fn with_stand_ins(workload: &Workload) -> Workload {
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
