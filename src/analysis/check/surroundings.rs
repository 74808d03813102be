//! What else in the manifests bears on a workload.

use crate::spec::{Scenario, Service, ServiceIndex, ServicePort};

/// Names that charts give to a Service or a port that is only there to be scraped.
const WORDS_FOR_METRICS: [&str; 3] = ["metrics", "exporter", "telemetry"];

#[derive(Clone, Default)]
pub struct Surroundings<'a> {
    /// Those that select it.
    pub services: Vec<&'a Service>,
    /// Their ports that lead to no pod at all. Each is given to the first workload behind it.
    pub unresolved: Vec<(&'a Service, &'a ServicePort)>,
}

impl<'a> Surroundings<'a> {
    /// One for each of the scenario's workloads.
    pub fn of_each(scenario: &'a Scenario) -> Vec<Surroundings<'a>> {
        let index = ServiceIndex::new(&scenario.services);
        let mut all = vec![Surroundings::default(); scenario.workloads.len()];
        let mut behind = vec![Vec::new(); scenario.services.len()];
        for (place, workload) in scenario.workloads.iter().enumerate() {
            for service in index.selecting(workload) {
                all[place].services.push(&scenario.services[service]);
                behind[service].push(place);
            }
        }
        let traits = scenario.settings.version.traits();
        for (service, places) in scenario.services.iter().zip(behind) {
            for port in &service.ports {
                let resolves =
                    |&place: &usize| port.resolves(&scenario.workloads[place].pod, traits);
                if let Some(&first) = places.first()
                    && !places.iter().any(resolves)
                {
                    all[first].unresolved.push((service, port));
                }
            }
        }
        all
    }

    /// The first Service whose requests somebody waits for.
    pub fn service_with_users(&self) -> Option<&'a Service> {
        self.services
            .iter()
            .copied()
            .find(|service| has_users(service))
    }
}

fn is_for_metrics(name: &str) -> bool {
    WORDS_FOR_METRICS.iter().any(|word| name.contains(word))
}

/// Peers find each other through a headless Service, and nobody waits for a scrape of metrics.
fn has_users(service: &Service) -> bool {
    !service.headless
        && !service.publish_not_ready_addresses
        && !is_for_metrics(&service.id.name)
        && !service.ports.iter().all(|port| is_for_metrics(&port.name))
}
