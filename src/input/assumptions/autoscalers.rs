//! What each autoscaler has to go by, and the sizes that it may give its workload.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::input::{Diagnostic, Diagnostics};
use crate::spec::{
    Assumption, Autoscaler, ObjectId, Resource, Scenario, Workload, in_prose, limits,
};

/// Tells each workload of its autoscalers, and lists what those cannot go by.
pub fn attach(scenario: &mut Scenario, log: &Diagnostics) {
    let mut versions: BTreeMap<ObjectId, Vec<usize>> = BTreeMap::new();
    for (place, workload) in scenario.workloads.iter().enumerate() {
        if !scenario.autoscalers.is_empty() && workload.has_replicas() {
            versions.entry(workload.id.clone()).or_default().push(place);
        }
    }
    for (place, autoscaler) in scenario.autoscalers.iter().enumerate() {
        let Some(targets) = versions.get(&autoscaler.target) else {
            let message = format!(
                "{} is left out: its target {} is no workload with replicas in the input",
                autoscaler.id.qualified(),
                autoscaler.target.qualified()
            );
            log.add(Diagnostic::warning(message).at(&autoscaler.origin));
            continue;
        };
        let is_there_at_first = scenario.applied.autoscalers.contains(&place);
        for &target in targets.iter().filter(|_| is_there_at_first) {
            size(Arc::make_mut(&mut scenario.workloads[target]), autoscaler);
        }
        let first = &scenario.workloads[targets[0]];
        scenario.assumptions.extend(assumptions(autoscaler, first));
    }
}

/// With no load it asks for no more than it must, and the workload is taken to begin at that.
fn size(workload: &mut Workload, autoscaler: &Autoscaler) {
    let least = autoscaler.min_replicas;
    let most = if autoscaler.has_load(workload) {
        // A bound that stands for none is no reason to refuse the input.
        autoscaler.max_replicas.min(limits::NODES).max(least)
    } else {
        workload.min_replicas = Some(least);
        least
    };
    let given = workload.first_replicas().min(autoscaler.max_replicas);
    workload.autoscaled = Some(least..=most.max(given));
}

fn assumptions(autoscaler: &Autoscaler, workload: &Workload) -> Vec<Assumption> {
    let (id, name) = (autoscaler.id.qualified(), &workload.id.name);
    let mut all = Vec::new();
    if !autoscaler.other_metrics.is_empty() {
        let mut kinds = autoscaler.other_metrics.clone();
        kinds.dedup();
        let kinds = in_prose(&kinds, "and");
        let text =
            format!("{id}: its metrics of the type {kinds} are not modelled, and ask for no pods");
        all.push(Assumption::of_manifests(text, ""));
    }
    let metrics = autoscaler.metrics.iter();
    for metric in metrics.filter(|metric| !metric.has_load(workload)) {
        let resource = metric.resource;
        let container = workload.pod.containers.last().map(|it| &it.name);
        let container = metric.container.as_ref().or(container).map_or("*", |it| it);
        let setting = match resource {
            Resource::Cpu => "cpu.perRequest=5ms",
            Resource::Memory => "memory.start=300Mi",
        };
        let text = if autoscaler.has_load(workload) {
            format!("{id}: it has no load of {resource} to go by, so that metric asks for no pods")
        } else if workload.replicas.is_some() {
            format!("{id}: it has no load to go by, so it only keeps {name} within its bounds")
        } else {
            let least = autoscaler.min_replicas;
            format!("{id}: it has no load to go by, so {name} stays at its minReplicas of {least}")
        };
        all.push(Assumption::of_manifests(
            text,
            format!("--set {name}/{container}.{setting}"),
        ));
    }
    all
}
