//! The scenarios that `init` writes.

use serde_json::{Value, json};

use super::guarded::{target, workload_name};
use super::{Guard, LoadText, what_holds};
use crate::input::Loaded;
use crate::kernel::Time;
use crate::spec::{Controller, Role};
use crate::view::flow::{block, flow};

/// The keys that say what is deployed, and on what.
fn deployment(loaded: &Loaded, paths: &[String]) -> Value {
    let mut keys =
        json!({"kubelet": {"version": loaded.scenario.settings.version}, "manifests": paths});
    if let Some(namespace) = loaded.written.root.text_at(&["namespace"]) {
        keys["namespace"] = json!(namespace);
    }
    keys
}

/// `paths` are the manifests as the scenario is to name them. What they do not meet today is a comment.
pub fn starter(loaded: &Loaded, paths: &[String], load: LoadText<'_>) -> String {
    let expectations = expectations(loaded);
    let all: String = expectations
        .iter()
        .map(|it| format!("  - {it}\n"))
        .collect();
    let holds = load(&(apps(loaded, &[]) + &all)).map(|scenario| what_holds(&scenario));
    let holds = holds
        .filter(|it| it.len() == expectations.len())
        .unwrap_or(vec![false; expectations.len()]);
    let mut text = apps(loaded, paths);
    for (expectation, &holds) in expectations.iter().zip(&holds) {
        text += &if holds {
            format!("  - {expectation}\n")
        } else {
            format!("  # - {expectation}  # not so today; `podsim explain` tells why\n")
        };
    }
    let clock = loaded.scenario.start_time;
    for workload in &loaded.scenario.workloads {
        if let Some(cron) = &workload.cron
            && clock
                .first_due(cron)
                .is_some_and(|due| clock.when(due) >= Time::secs(3600))
        {
            let name = &workload.id.name;
            text += &format!(
                "  # {name} starts no Job in this time. A scenario with `only: [{name}]` begins when it is due.\n"
            );
        }
    }
    if !holds.contains(&true) {
        let first = &loaded.scenario.workloads[0].id;
        text += &format!(
            "  - {{by: 1s, object: {}, exists: true}}\n",
            flow(&first.qualified())
        );
    }
    text
}

/// The starter up to its first expectation.
fn apps(loaded: &Loaded, paths: &[String]) -> String {
    let workloads = &loaded.scenario.workloads;
    let mut text = format!(
        "description: How {} starts and recovers.\nduration: 1h\n{}apps:\n",
        workloads[0].id.name,
        block(&deployment(loaded, paths))
    );
    let mut has_hints = false;
    for workload in workloads {
        for container in &workload.pod.containers {
            let target = target(&loaded.scenario, &workload.id, &container.name);
            text += &format!("  {}:\n", flow(&target));
            if container.role == Role::Init || workload.is_job() && container.role == Role::Regular
            {
                text += "    exit: {after: 5s, code: 0}  # how long it works, and how it ends\n";
                continue;
            }
            text += "    startup: 0s  # how long until it answers; a range such as 20s..40s is drawn at each start\n";
            if !std::mem::replace(&mut has_hints, true) {
                let ports: Vec<u16> = container
                    .ports
                    .iter()
                    .map(|port| port.container_port)
                    .collect();
                text.extend((!ports.is_empty()).then(|| {
                    format!(
                        "    # listen: {}  # the ports that are really open\n",
                        flow(&ports)
                    )
                }));
                text += "    # onTerm: {after: 5s, code: 0}  # or `ignore`\n";
                text += "    # exit: {after: 2m, code: 1}  # a crash\n";
                text += "    # faults:\n    #   - {at: 2m, for: 20s, effect: pause}  # or fail, hang, slow, refuse\n";
            }
        }
    }
    text + "expect:  # what `podsim test` checks\n"
}

fn expectations(loaded: &Loaded) -> Vec<String> {
    let scenario = &loaded.scenario;
    let each = scenario
        .workloads
        .iter()
        .filter(|it| it.size(1) > 0)
        .map(|workload| {
            let name = flow(&workload_name(scenario, &workload.id));
            match workload.controller {
                _ if workload.cron.is_some() => {
                    format!("{{cronjob: {name}, started: \"1..\", failed: 0}}")
                }
                // Past its time to live there is no Job to ask.
                Controller::Job(job)
                    if job
                        .ttl_seconds_after_finished
                        .is_some_and(|ttl| ttl < Time::secs(3600)) =>
                {
                    format!("{{job: {name}, exists: false}}")
                }
                Controller::Job(_) if workload.id.kind == "job" => {
                    format!("{{job: {name}, failed: 0}}")
                }
                Controller::Job(_) => format!("{{pod: {name}, phase: Succeeded}}"),
                _ => format!("{{pod: {name}, ready: true, restarts: 0}}"),
            }
        });
    each.collect()
}

/// One scenario of the regression suite.
pub fn guard(guard: &Guard, loaded: &Loaded, paths: &[String]) -> String {
    let mut keys = deployment(loaded, paths);
    for key in [
        "only", "set", "duration", "nodes", "warm", "apps", "traffic", "actions",
    ] {
        if let Some(value) = guard.keys.get(key) {
            keys[key] = value.clone();
        }
    }
    let mut text = block(&json!({"description": guard.description})) + &block(&keys);
    if !guard.expect.is_empty() {
        text += "expect:\n";
    }
    for item in &guard.expect {
        let lines = block(item);
        let leads = std::iter::once("  - ").chain(std::iter::repeat("    "));
        text.extend(
            leads
                .zip(lines.lines())
                .map(|(lead, line)| format!("{lead}{line}\n")),
        );
    }
    text
}
