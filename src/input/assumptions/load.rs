//! What podsim takes for granted about limits, queues and clients.

use std::collections::BTreeSet;

use super::apps::NamedContainer;
use super::cluster::{assumed, some_of};
use crate::input::{Diagnostic, Diagnostics};
use crate::kernel::Time;
use crate::spec::{Assumption, Costs, Quantity, Scenario, Traffic};

/// What is assumed of a container, and the setting that changes it.
type About = dyn Fn(&NamedContainer<'_>) -> Option<(String, String)>;

fn say(holds: bool, text: &str, setting: &str) -> Option<(String, String)> {
    holds.then(|| (text.to_owned(), setting.to_owned()))
}

fn costs(it: &NamedContainer<'_>) -> Costs {
    Costs::of(&it.app.base, it.container)
}

pub const OF_CONTAINERS: [&About; 6] = [
    &|it| {
        let is_limited = it.container.limits.cpu.is_some() && !it.says(|app| &app.cpu);
        say(is_limited, "its CPU limit never slows it", "cpu.start=10s")
    },
    &|it| {
        let is_limited = it.container.limits.memory.is_some()
            && it.container.useless_memory_limit.is_none()
            && !it.says(|app| &app.memory)
            && !it.app.base.exit.flatten().is_some_and(|exit| exit.oom);
        say(
            is_limited,
            "stays within its memory limit",
            "memory.growth=10Mi/1m",
        )
    },
    &|it| {
        let cpu = it.app.base.cpu?;
        let is_bounded = cpu.cores.is_some() || it.container.limits.cpu.is_some();
        let is_busy = it.has_start_cpu() || cpu.per_request > 0.0;
        say(
            is_busy && !is_bounded,
            "uses at most one core",
            "cpu.cores=4",
        )
    },
    &|it| {
        let cpu = it.app.base.cpu?;
        let has_many = cpu.cores.is_none() && it.container.limits.cpu > Some(1000);
        say(
            has_many,
            "can use all the cores of its limit at once",
            "cpu.cores=1",
        )
    },
    &|it| {
        say(
            it.has_start_cpu() && it.says(|app| &app.startup),
            "its start waits and computes at the same time, and could take as long as both together",
            "startup=0s",
        )
    },
    &|it| {
        let costs = costs(it);
        costs.capacity().filter(|_| costs.serves.checks.is_none())?;
        let probes = || it.container.probes().map(|(_, probe)| probe);
        if probes().any(|probe| probe.calls_the_app()) {
            say(
                true,
                "its checks wait behind its requests",
                "serves.checks=apart",
            )
        } else {
            let text = "the commands of its probes do not wait behind its requests";
            let has_command = probes().any(|probe| probe.handler.is_exec());
            say(has_command, text, "serves.checks=queued")
        }
    },
];

/// A limit that the app cannot live with is as likely a slip in `apps` as the point of the scenario.
pub fn warn_of_limits(subjects: &[NamedContainer<'_>], log: &Diagnostics) {
    for it in subjects {
        let costs = costs(it);
        let warn = |text: String| {
            let warning = Diagnostic::warning(format!("{}: {text}", it.target));
            log.add(warning.at(&it.container.origin));
        };
        if let Some((memory, limit)) = costs.memory.zip(costs.limits.memory)
            && memory.start > limit as f64
        {
            warn(format!(
                "its start needs {} of memory and its limit is {}, so it is OOM-killed before it is up",
                Quantity::near(memory.start),
                Quantity::near(limit as f64)
            ));
        }
        if let Some(cpu) = costs.cpu
            && cpu.per_request > 0.0
            && cpu.idle >= costs.cores()
        {
            warn(format!(
                "at rest it uses all its {} of CPU, so it serves next to nothing",
                Quantity::near(costs.cores())
            ));
        }
    }
}

/// What is assumed of each Service that has traffic.
pub fn of_traffic(scenario: &Scenario) -> Vec<Assumption> {
    let (limited, unlimited): (Vec<&Traffic>, Vec<&Traffic>) = scenario
        .traffic
        .iter()
        .partition(|it| scenario.has_capacity(it));
    let mut assumptions = Vec::new();
    let mut add = |all: &[&Traffic], applies: fn(&Traffic) -> bool, text: &str, flag: &str| {
        let matching: Vec<&&Traffic> = all.iter().filter(|it| applies(it)).collect();
        let names: BTreeSet<String> = matching.iter().map(|it| it.service.qualified()).collect();
        if let Some((names, first)) = some_of(names).zip(matching.first()) {
            let flag = flag.replace("NAME", &first.service.name);
            assumptions.extend(assumed(format!("{names}: {text}"), flag));
        }
    };
    add(
        &unlimited,
        |_| true,
        "each pod has unlimited capacity, so no rate of requests slows it",
        "--set '*.serves.rate=100'",
    );
    add(
        &limited,
        |_| true,
        "requests arrive evenly and are served in turn; users do not slow down, nor does a pod as its queue grows",
        "",
    );
    add(
        &limited,
        |it| it.timeout.is_none(),
        "its clients wait for ever",
        "--with traffic.NAME.timeout=2s",
    );
    add(
        &limited,
        |it| it.connection_life == Time::ZERO,
        "its clients keep no connection, so the load follows the endpoints at once",
        "--with traffic.NAME.connectionLife=5m",
    );
    let all: Vec<&Traffic> = scenario.traffic.iter().collect();
    add(
        &all,
        |it| it.connection_life > Time::ZERO,
        "when a process exits, its idle connections move to other pods with no request lost",
        "",
    );
    assumptions
}
