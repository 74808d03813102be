//! What podsim takes for granted about apps.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::warnings::{note_gates, warn_of_idle_keys};
use crate::input::Diagnostics;
use crate::input::scenario::app::Described;
use crate::kernel::Time;
use crate::spec::{
    App, Assumption, Behaviour, Change, ConcurrencyPolicy, Container, Controller,
    DEFAULT_TASK_TIME, Draining, Exit, FindingName, Handler, Hook, HookRun, INTERRUPTED_TASK_CODE,
    OnTerm, Port, RestartPolicy, Role, Scenario, Service, ServiceIndex, Span, Workload,
};

/// One container, with the TARGET that names it.
pub struct NamedContainer<'a> {
    pub workload: &'a Workload,
    pub container: &'a Container,
    pub app: &'a App,
    pub target: &'a str,
    pub is_described: bool,
}

impl NamedContainer<'_> {
    /// An override may never match, so only the app's own keys count.
    pub fn says<T>(&self, key: impl Fn(&Behaviour) -> &Option<T>) -> bool {
        let overrides = self.app.overrides.iter();
        let mut later = overrides.filter(|layer| layer.when.from.is_some());
        key(&self.app.base).is_some() || later.any(|layer| key(&layer.behaviour).is_some())
    }

    pub fn has_start_cpu(&self) -> bool {
        self.app
            .base
            .cpu
            .is_some_and(|cpu| cpu.start != Span::default())
    }

    /// A probed port that no container of the pod declares.
    fn undeclared_port(&self) -> Option<u16> {
        let declared = |number: u16| {
            self.workload
                .pod
                .containers
                .iter()
                .any(|it| it.tcp_ports().any(|port| port == number))
        };
        let mut probed = self
            .container
            .probes()
            .filter_map(|(_, probe)| probe.handler.port());
        probed.find_map(|port| {
            if let Port::Number(number) = *port {
                Some(number).filter(|&it| !declared(it) && !self.app.closed_ports.contains(&it))
            } else {
                None
            }
        })
    }
}

/// Whether the kubelet leaves it to the container how the hook goes.
pub fn is_opaque(hook: &Option<Hook>) -> bool {
    hook.as_ref()
        .is_some_and(|hook| matches!(hook.handler, Handler::Exec { .. } | Handler::HttpGet { .. }))
}

/// Closes each port that `check` would call a mistake, and not a mere note. A Service that is applied
/// after a workload does not count, or it would change what has already happened.
fn close_stray_ports(scenario: &mut Scenario) {
    let index = ServiceIndex::new(&scenario.services);
    let mut workload_times = vec![Time::ZERO; scenario.workloads.len()];
    let mut service_times = vec![Time::ZERO; scenario.services.len()];
    for action in &scenario.actions {
        if let Change::Apply(applied) = &action.change {
            workload_times[applied.workloads.clone()].fill(action.at);
            service_times[applied.services.clone()].fill(action.at);
        }
    }
    for (workload, applied_at) in scenario.workloads.iter_mut().zip(workload_times) {
        let services: Vec<&Service> = index
            .selecting(workload)
            .filter(|&place| service_times[place] <= applied_at)
            .map(|place| &scenario.services[place])
            .collect();
        let workload = Arc::make_mut(workload);
        for (place, container) in workload.pod.containers.iter().enumerate() {
            if !container.is_configured
                && !workload.silences(FindingName::ProbePortUndeclared, container)
            {
                workload.apps[place].closed_ports = workload.pod.stray_ports(container, &services);
            }
        }
    }
}

/// Fills in what the scenario leaves unsaid of tasks, and of containers that cannot start.
fn fill_in(workload: &mut Workload) {
    for (place, container) in workload.pod.containers.iter().enumerate() {
        let is_task = workload.is_task(container);
        let app = &mut workload.apps[place].base;
        if is_task {
            app.exit.get_or_insert(Some(Exit {
                after: Span::exactly(DEFAULT_TASK_TIME),
                ..Exit::default()
            }));
            app.on_term.get_or_insert(OnTerm::Exit {
                after: Span::default(),
                code: INTERRUPTED_TASK_CODE,
                checks: Draining::Pass,
            });
        }
        if container.useless_memory_limit.is_some() {
            app.start_error.get_or_insert(Some(
                "container init was OOM-killed (memory limit too low?)".to_owned(),
            ));
        }
    }
}

/// Lists the assumptions, and makes the apps act on them.
pub fn assume(
    scenario: &mut Scenario,
    described: &Described,
    targets: &[Vec<String>],
    log: &Diagnostics,
) {
    close_stray_ports(scenario);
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
                    NamedContainer {
                        workload,
                        container,
                        app,
                        target,
                        is_described,
                    }
                })
        });
    let subjects: Vec<NamedContainer<'_>> = subjects
        .filter(|subject| seen.insert(subject.target))
        .collect();
    let assumptions = list(&subjects, !scenario.actions.is_empty());
    warn_of_idle_keys(&subjects, scenario, log);
    super::load::warn_of_limits(&subjects, log);
    note_gates(scenario, log);

    let mut listed = BTreeSet::new();
    scenario
        .assumptions
        .retain(|each| listed.insert(each.text.clone()));
    scenario.assumptions.splice(..0, assumptions);
    scenario
        .workloads
        .iter_mut()
        .map(Arc::make_mut)
        .for_each(fill_in);
}

fn list(subjects: &[NamedContainer<'_>], has_actions: bool) -> Vec<Assumption> {
    let mut assumptions = Vec::new();
    // `about` gives what is assumed of a container and the setting that changes it.
    let mut add = |about: &dyn Fn(&NamedContainer<'_>) -> Option<(String, String)>| {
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
            flag: if setting.contains('[') {
                format!("--set '{setting}'")
            } else {
                format!("--set {setting}")
            },
            ..Assumption::default()
        });
    };
    let say = |holds: bool, text: &str, setting: &str| {
        holds.then(|| (text.to_owned(), setting.to_owned()))
    };
    let serves = |it: &NamedContainer<'_>| !it.workload.is_task(it.container);
    add(&|it| {
        say(
            serves(it) && !it.is_described && it.container.useless_memory_limit.is_none(),
            "healthy at once, and stays so",
            "startup=40s",
        )
    });
    add(&|it| {
        say(
            serves(it) && it.is_described && !it.says(|app| &app.startup) && !it.has_start_cpu(),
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
        let declared = it.container.tcp_ports().next().unwrap_or(80);
        Some((
            format!("port {port} is open, though the pod does not declare it"),
            format!("listen={declared}"),
        ))
    });
    add(&|it| {
        of_hook(
            "postStart",
            &it.container.post_start,
            it.app.base.post_start,
        )
    });
    add(&|it| {
        let port = it
            .app
            .closed_ports
            .first()
            .filter(|_| !it.says(|app| &app.listen))?;
        let open: BTreeSet<u16> = it
            .container
            .tcp_ports()
            .chain(it.app.closed_ports.iter().copied())
            .collect();
        let open: Vec<String> = open.iter().map(u16::to_string).collect();
        Some((
            format!(
                "port {port} is closed, since the container declares others and only a probe speaks of this one"
            ),
            format!("listen=[{}]", open.join(",")),
        ))
    });
    add(&|it| {
        say(
            it.container.useless_memory_limit.is_some() && !it.says(|app| &app.start_error),
            "cannot start, since its memory limit is 2Mi or less",
            "resources.limits.memory=512Mi",
        )
    });
    add(&|it| of_hook("preStop", &it.container.pre_stop, it.app.base.pre_stop));
    let may_get_sigterm = |it: &NamedContainer<'_>| {
        let pod = &it.workload.pod;
        let outlives_the_work =
            it.container.role == Role::Sidecar && pod.restart_policy != RestartPolicy::Always;
        let is_stopped_by_controller = match (it.workload.controller, &it.workload.cron) {
            (_, Some(cron)) if cron.concurrency_policy == ConcurrencyPolicy::Replace => true,
            (Controller::Job(job), _) => {
                job.active_deadline_seconds.is_some() || it.is_described && job.parallelism > 1
            }
            _ => false,
        };
        let may_fail_a_probe = it.is_described || !it.app.closed_ports.is_empty();
        let may_be_stopped = has_actions
            || outlives_the_work
            || is_stopped_by_controller
            || pod.active_deadline_seconds.is_some()
            || may_fail_a_probe && it.container.probes().next().is_some();
        may_be_stopped && !it.says(|app| &app.on_term)
    };
    add(&|it| {
        say(
            serves(it) && may_get_sigterm(it),
            "exits 0 at once on SIGTERM",
            "onTerm=ignore",
        )
    });
    for about in super::load::OF_CONTAINERS {
        add(about);
    }
    let interrupted = format!("exits {INTERRUPTED_TASK_CODE} at once on SIGTERM");
    add(&|it| {
        say(
            !serves(it) && may_get_sigterm(it),
            &interrupted,
            "onTerm=ignore",
        )
    });
    assumptions
}

/// What is assumed of a hook, with the setting that changes it.
fn of_hook(name: &str, hook: &Option<Hook>, given: Option<HookRun>) -> Option<(String, String)> {
    let text = match hook.as_ref()?.handler.sleeps_at_least() {
        _ if !is_opaque(hook) => return None,
        Some(sleep) if given.is_none_or(|given| given.takes.is_none()) => {
            format!("{name} takes the {sleep} that its command sleeps")
        }
        None if given.is_none() => format!("{name} passes at once"),
        _ => return None,
    };
    Some((text, format!("{name}.takes=5s")))
}
