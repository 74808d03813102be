//! What podsim can tell at once will not work, or will have no effect.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::apps::{NamedContainer, is_opaque};
use crate::input::{Diagnostic, Diagnostics};
use crate::spec::{Change, Handler, Scenario, ServiceIndex, Workload, same_path};

/// A key that nothing in the manifests could ever meet is more likely a slip than a wish.
pub fn warn_of_idle_keys(subjects: &[NamedContainer<'_>], scenario: &Scenario, log: &Diagnostics) {
    let is_replaced = scenario.workloads.len() > scenario.applied.workloads.len();
    for subject in subjects
        .iter()
        .filter(|subject| subject.is_described && !is_replaced && subject.workload.apps.len() == 1)
    {
        let container = subject.container;
        let warn =
            |text: String| log.add(Diagnostic::warning(format!("{}: {text}", subject.target)));
        for (key, is_idle) in [
            (
                "postStart",
                subject.says(|app| &app.post_start) && !is_opaque(&container.post_start),
            ),
            (
                "preStop",
                subject.says(|app| &app.pre_stop) && !is_opaque(&container.pre_stop),
            ),
        ] {
            if is_idle {
                warn(format!(
                    "`{key}` has no effect: the manifest has no exec or httpGet {key} hook"
                ));
            }
        }
        let probes = || container.probes().map(|(_, probe)| &probe.handler);
        let requested = scenario.traffic.iter().map(|traffic| traffic.path.as_str());
        let asked: Vec<&str> = probes()
            .filter_map(Handler::path)
            .chain(requested)
            .collect();
        let is_probed = |port: u16| {
            probes()
                .filter_map(Handler::port)
                .any(|it| container.resolve(it) == Some(port))
        };
        for fault in subject
            .app
            .layers()
            .flat_map(|layer| layer.faults.iter().flatten())
        {
            let idle = [
                fault
                    .path
                    .clone()
                    .filter(|path| !asked.iter().any(|asked| same_path(path, asked))),
                fault
                    .port
                    .filter(|&port| !is_probed(port) && scenario.traffic.is_empty())
                    .map(|port| format!("port {port}")),
                fault
                    .probe
                    .filter(|&kind| container.probe(kind).is_none())
                    .map(|kind| format!("the {kind} probe")),
            ];
            idle.into_iter().flatten().for_each(|what| {
                warn(format!(
                    "the fault on {what} has no effect: no check or request matches it"
                ))
            });
        }
        let is_set = |image: &String| {
            scenario
                .actions
                .iter()
                .any(|action| matches!(&action.change, Change::SetImage { image: set, .. } if set == image))
        };
        for image in subject
            .app
            .overrides
            .iter()
            .filter_map(|layer| layer.when.image.as_ref())
        {
            if *image != container.image && !is_set(image) {
                warn(format!(
                    "the override for {image} has no effect: the container never has that image"
                ));
            }
        }
    }
}

pub fn note_gates(scenario: &Scenario, log: &Diagnostics) {
    let set = scenario.actions.iter().filter_map(|action| {
        if let Change::SetGate { condition_type, .. } = &action.change {
            Some(condition_type)
        } else {
            None
        }
    });
    let set: BTreeSet<&String> = set.collect();
    for workload in &scenario.workloads {
        let id = format!(
            "{}{}",
            if scenario.warm { "a new pod of " } else { "" },
            workload.id.qualified()
        );
        if let Some(gate) = workload
            .pod
            .readiness_gates
            .iter()
            .find(|gate| !set.contains(gate))
        {
            log.add(Diagnostic::note(format!(
                "{id} cannot become Ready: no `setGate` action sets its readiness gate {gate}"
            )));
        }
        let is_released =
            |other: &Arc<Workload>| other.id == workload.id && !other.pod.scheduling_gated;
        if workload.pod.scheduling_gated && !scenario.workloads.iter().any(is_released) {
            log.add(Diagnostic::note(format!(
                "{id} is never scheduled: it has a scheduling gate (--set schedulingGates=null)"
            )));
        }
        if workload.cron.as_ref().is_some_and(|cron| cron.suspend) && scenario.actions.is_empty() {
            log.add(Diagnostic::note(format!(
                "{id} is suspended, so it makes no Job (--set suspend=false)"
            )));
        }
        if workload.size(scenario.nodes) == 0 && scenario.actions.is_empty() {
            log.add(Diagnostic::note(format!(
                "{id} asks for no pods (--set replicas=1)"
            )));
        }
    }
}

pub fn check_selectors(scenario: &Scenario, log: &Diagnostics) {
    let index = ServiceIndex::new(&scenario.services);
    let mut used = BTreeSet::new();
    for workload in &scenario.workloads {
        for place in index.selecting(workload) {
            used.insert(place);
            let service = &scenario.services[place];
            if let Some(first) = service.port(None)
                && !first.resolves(&workload.pod, scenario.settings.version.traits())
            {
                let port = &first.target;
                let message = format!(
                    "no port of {} is named \"{port}\", so {} sends it no requests",
                    workload.id.qualified(),
                    service.id.qualified()
                );
                let help = "name the container's port, or give `targetPort` its number".to_owned();
                log.add(Diagnostic::warning(message).at(&service.origin).help(help));
            }
        }
    }
    for (place, service) in scenario.services.iter().enumerate() {
        if used.contains(&place) || service.selector.is_empty() {
            continue;
        }
        let message = format!(
            "the selector {} of {} matches no pod in the input",
            service.selector,
            service.id.qualified()
        );
        log.add(Diagnostic::warning(message).at(&service.origin));
    }
}
