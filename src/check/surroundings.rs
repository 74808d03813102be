//! What else in the manifests bears on a workload.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::spec::{
    Autoscaler, Budget, Scenario, SelectorIndex, Service, ServiceIndex, ServicePort, Workload,
};

/// Names that charts give to a Service or a port that is only there to be scraped.
const WORDS_FOR_METRICS: [&str; 3] = ["metrics", "exporter", "telemetry"];

#[derive(Clone, Default)]
pub struct Surroundings<'a> {
    /// Those that select it.
    pub services: Vec<&'a Service>,
    /// Their ports that lead to no pod at all. Each is given to the first workload behind it.
    pub unresolved: Vec<(&'a Service, &'a ServicePort)>,
    /// Those that select it.
    pub budgets: Vec<&'a Budget>,
    /// Those that scale it.
    pub autoscalers: Vec<&'a Autoscaler>,
    /// The other workloads that those select, whose pods count towards them too.
    pub companions: Vec<&'a Arc<Workload>>,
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
        add_budgets(scenario, &mut all);
        let mut by_target: BTreeMap<_, Vec<&Autoscaler>> = BTreeMap::new();
        for autoscaler in &scenario.autoscalers {
            by_target
                .entry(&autoscaler.target)
                .or_default()
                .push(autoscaler);
        }
        for (workload, around) in scenario.workloads.iter().zip(&mut all) {
            around.autoscalers = by_target.get(&workload.id).cloned().unwrap_or_default();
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

fn add_budgets<'a>(scenario: &'a Scenario, all: &mut [Surroundings<'a>]) {
    let mut index = SelectorIndex::default();
    for (place, budget) in scenario.budgets.iter().enumerate() {
        if let Some(selector) = &budget.selector {
            index.add(&budget.id.namespace, selector, place);
        }
    }
    let mut selected = vec![Vec::new(); scenario.budgets.len()];
    // Helm's hooks are not there while the chart serves.
    for (place, workload) in scenario
        .workloads
        .iter()
        .enumerate()
        .filter(|(_, workload)| workload.helm_hook.is_none())
    {
        for budget in index.selecting(workload, &format!("{}-0", workload.id.name)) {
            all[place].budgets.push(&scenario.budgets[budget]);
            selected[budget].push(place);
        }
    }
    for places in selected {
        for &place in &places {
            let others = places
                .iter()
                .filter(|&&other| other != place)
                .map(|&other| &scenario.workloads[other]);
            let companions = &mut all[place].companions;
            companions.extend(others.filter(|other| !other.is_job()));
            companions.sort_by_key(|other| &other.id);
            companions.dedup_by_key(|other| &other.id);
        }
    }
}

pub fn is_for_metrics(name: &str) -> bool {
    WORDS_FOR_METRICS.iter().any(|word| name.contains(word))
}

/// Peers find each other through a headless Service, and nobody waits for a scrape of metrics.
pub fn has_users(service: &Service) -> bool {
    !service.headless
        && !service.publish_not_ready_addresses
        && !is_for_metrics(&service.id.name)
        && !service.ports.iter().all(|port| is_for_metrics(&port.name))
}
