//! What podsim takes for granted about apps, and what it can tell at once will not work.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::app::Described;
use super::{Diagnostic, Diagnostics};
use crate::spec::{
    App, Assumption, Behaviour, Change, Container, Controller, DEFAULT_TASK_TIME, Exit, Handler,
    Hook, Port, Role, Scenario, ServiceIndex, Span, Workload, same_path,
};

/// One container, with the TARGET that names it.
struct Subject<'a> {
    workload: &'a Workload,
    container: &'a Container,
    app: &'a App,
    target: &'a str,
    is_described: bool,
}

impl Subject<'_> {
    /// An override may never match, so only the app's own keys count.
    fn says<T>(&self, key: impl Fn(&Behaviour) -> &Option<T>) -> bool {
        key(&self.app.base).is_some()
    }

    /// A probed port that no container of the pod declares.
    fn undeclared_port(&self) -> Option<u16> {
        let declared = |number: u16| {
            self.workload
                .pod
                .containers
                .iter()
                .flat_map(|it| &it.ports)
                .any(|port| port.container_port == number)
        };
        let mut probed = self
            .container
            .probes()
            .filter_map(|(_, probe)| probe.handler.port());
        probed.find_map(|port| {
            if let Port::Number(number) = *port {
                Some(number).filter(|&it| !declared(it))
            } else {
                None
            }
        })
    }
}

fn is_task(workload: &Workload, container: &Container) -> bool {
    container.role == Role::Init || container.role == Role::Regular && workload.is_job()
}

fn is_opaque(hook: &Option<Hook>) -> bool {
    hook.as_ref()
        .is_some_and(|hook| matches!(hook.handler, Handler::Exec { .. } | Handler::HttpGet { .. }))
}

/// Lists the assumptions, and makes tasks that have no `exit` finish.
pub fn assume(
    scenario: &mut Scenario,
    described: &Described,
    targets: &[Vec<String>],
    log: &Diagnostics,
) {
    let mut seen = BTreeSet::new();
    let subjects = scenario
        .workloads
        .iter()
        .zip(targets)
        .flat_map(|(workload, targets)| {
            workload
                .pod
                .containers
                .iter()
                .zip(&workload.apps)
                .zip(targets)
                .map(move |((container, app), target)| {
                    let is_described =
                        described.contains(&(workload.id.clone(), container.name.clone()));
                    Subject {
                        workload,
                        container,
                        app,
                        target,
                        is_described,
                    }
                })
        });
    let subjects: Vec<Subject<'_>> = subjects
        .filter(|subject| seen.insert(subject.target))
        .collect();
    let assumptions = list(&subjects, !scenario.actions.is_empty());
    warn_of_idle_keys(&subjects, scenario, log);
    note_gates(scenario, log);

    scenario.assumptions = assumptions;
    for workload in scenario.workloads.iter_mut().map(Arc::make_mut) {
        for index in (0..workload.apps.len())
            .filter(|&index| is_task(workload, &workload.pod.containers[index]))
            .collect::<Vec<_>>()
        {
            workload.apps[index].base.exit.get_or_insert(Some(Exit {
                after: Span::exactly(DEFAULT_TASK_TIME),
                ..Exit::default()
            }));
        }
    }
}

fn list(subjects: &[Subject<'_>], has_actions: bool) -> Vec<Assumption> {
    let mut assumptions = Vec::new();
    // `about` gives what is assumed of a container and the setting that changes it.
    let mut add = |about: &dyn Fn(&Subject<'_>) -> Option<(String, String)>| {
        let matching: Vec<_> = subjects
            .iter()
            .filter_map(|subject| Some((subject.target, about(subject)?)))
            .collect();
        let Some((first, (text, setting))) = matching.first() else {
            return;
        };
        let alike = matching.iter().all(|(_, about)| about.0 == *text);
        let shown: Vec<&str> = matching
            .iter()
            .map(|entry| entry.0)
            .take(if alike { 3 } else { 1 })
            .collect();
        let text = match matching.len() - shown.len() {
            0 => format!("{}: {text}", shown.join(", ")),
            more if alike => format!("{} and {more} more: {text}", shown.join(", ")),
            more => format!("{first}: {text}; likewise {more} more"),
        };
        let setting = if subjects.len() == 1 {
            setting.clone()
        } else {
            format!("{first}.{setting}")
        };
        assumptions.push(Assumption {
            text,
            flag: format!("--set {setting}"),
        });
    };
    let say = |holds: bool, text: &str, setting: &str| {
        holds.then(|| (text.to_owned(), setting.to_owned()))
    };
    let serves = |it: &Subject<'_>| !is_task(it.workload, it.container);
    add(&|it| {
        say(
            serves(it) && !it.is_described,
            "healthy at once, and stays so",
            "startup=40s",
        )
    });
    add(&|it| {
        say(
            serves(it) && it.is_described && !it.says(|app| &app.startup),
            "up as soon as it starts",
            "startup=40s",
        )
    });
    add(&|it| {
        say(
            !serves(it) && it.app.base.exit.is_none(),
            &format!("exits 0 after {DEFAULT_TASK_TIME}"),
            "exit.after=30s",
        )
    });
    add(&|it| {
        let port = it
            .undeclared_port()
            .filter(|_| !it.says(|app| &app.listen))?;
        let declared = it
            .container
            .ports
            .first()
            .map_or(80, |port| port.container_port);
        Some((
            format!("port {port} is open, though the pod does not declare it"),
            format!("listen={declared}"),
        ))
    });
    add(&|it| {
        say(
            is_opaque(&it.container.post_start) && !it.says(|app| &app.post_start),
            "postStart passes at once",
            "postStart.takes=5s",
        )
    });
    add(&|it| {
        say(
            is_opaque(&it.container.pre_stop) && !it.says(|app| &app.pre_stop),
            "preStop passes at once",
            "preStop.takes=5s",
        )
    });
    add(&|it| {
        let may_be_stopped =
            has_actions || it.is_described && it.container.probes().next().is_some();
        say(
            serves(it) && may_be_stopped && !it.says(|app| &app.on_term),
            "exits 0 at once on SIGTERM",
            "onTerm=ignore",
        )
    });
    assumptions
}

/// A key that nothing in the manifests could ever meet is more likely a slip than a wish.
fn warn_of_idle_keys(subjects: &[Subject<'_>], scenario: &Scenario, log: &Diagnostics) {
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

/// How many nodes there are matters only to a DaemonSet, or when one is lost.
pub fn assume_one_node(scenario: &mut Scenario) {
    let has_daemons = scenario
        .workloads
        .iter()
        .any(|workload| matches!(workload.controller, Controller::DaemonSet { .. }));
    if has_daemons
        || scenario
            .actions
            .iter()
            .any(|action| matches!(action.change, Change::NodeDown(_) | Change::NodeUp(_)))
    {
        scenario.assumptions.push(Assumption {
            text: "the cluster: it has one node".into(),
            flag: "--with nodes=3".into(),
        });
    }
}

fn note_gates(scenario: &Scenario, log: &Diagnostics) {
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
            if let Some(port) =
                service.unresolved_port(&workload.pod, scenario.settings.version.traits())
            {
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
