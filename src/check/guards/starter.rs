//! The scenarios that `init` writes.

use serde_json::{Value, json};

use super::Guard;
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

/// `paths` are the manifests as the scenario is to name them.
pub fn starter(loaded: &Loaded, paths: &[String]) -> String {
    let workloads = &loaded.scenario.workloads;
    let mut text = format!(
        "description: How {} starts and recovers.\nduration: 10m\n{}apps:\n",
        workloads[0].id.name,
        block(&deployment(loaded, paths))
    );
    let mut has_hints = false;
    for (workload, targets) in workloads.iter().zip(&loaded.targets) {
        for (container, target) in workload.pod.containers.iter().zip(targets) {
            text += &format!("  {}:\n", flow(target));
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
    text += "expect:  # what `podsim test` checks\n";
    for workload in workloads
        .iter()
        .filter(|workload| workload.size(1) > 0 && !workload.is_job())
    {
        let is_unique = workloads
            .iter()
            .filter(|other| other.id.name == workload.id.name)
            .count()
            == 1;
        let name = if is_unique {
            workload.id.name.clone()
        } else {
            format!(
                "{}/{}/{}",
                workload.id.kind, workload.id.namespace, workload.id.name
            )
        };
        text += &format!(
            "  - {{at: 10m, pod: {}, ready: true, restarts: 0}}\n",
            flow(&name)
        );
    }
    for workload in workloads {
        let name = flow(&format!("{}/{}", workload.id.namespace, workload.id.name));
        let clock = loaded.scenario.start_time;
        if let Some(cron) = &workload.cron {
            let is_due = clock
                .first_due(cron)
                .is_some_and(|due| clock.when(due) < Time::secs(540));
            text += &if is_due {
                format!("  - {{at: 10m, job: {name}, started: \"1..\", failed: 0}}\n")
            } else {
                format!(
                    "  # {name} starts no Job in this time. A scenario with `only: [{}]` begins when it is due.\n",
                    workload.id.name
                )
            };
        } else if let Controller::Job(job) = workload.controller
            && workload.id.kind == "job"
        {
            // Past its time to live there is no Job to ask.
            let claim = if job.ttl_seconds_after_finished.is_some() {
                "conditions: {Complete: true}"
            } else {
                "failed: 0"
            };
            let moment = if job.ttl_seconds_after_finished.is_some() {
                "by"
            } else {
                "at"
            };
            text += &format!("  - {{{moment}: 10m, job: {name}, {claim}}}\n");
        }
    }
    text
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
