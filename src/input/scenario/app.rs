//! A scenario's `apps`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::world::Dependencies;
use super::{costs, keys};
use crate::input::Diagnostic;
use crate::input::catalog::Catalog;
use crate::input::document::field::Field;
use crate::input::document::yaml::{Node, Value};
use crate::input::patch::{Level, Patch};
use crate::kernel::Time;
use crate::spec::{
    App, Behaviour, CERTAIN, Effect, Exit, Fault, HookRun, Need, ObjectId, OnTerm, Origin,
    Override, Pull, Span, When, Workload,
};

/// Gives each container its app: the entries of `apps` that match it, from the widest target to the narrowest, and
/// then each `--set`, and then each action `behave`. Returns the containers that any of them matched.
pub fn attach(
    workloads: &mut [Arc<Workload>],
    root: &Field<'_>,
    patches: &[Patch],
    actions: &[Field<'_>],
    catalog: &Catalog,
    dependencies: &mut Dependencies<'_>,
) -> Described {
    let mut entries = root
        .get("apps")
        .map(|apps| apps.entries())
        .unwrap_or_default();
    entries.sort_by_key(|(target, _)| {
        (
            !target.ends_with('*'),
            target.split('/').filter(|part| *part != "*").count(),
        )
    });
    let mut versions: BTreeMap<ObjectId, Vec<usize>> = BTreeMap::new();
    (0..)
        .zip(&*workloads)
        .for_each(|(index, workload)| versions.entry(workload.id.clone()).or_default().push(index));
    let containers_of = |target: Option<&str>, origin: &Origin| match catalog.target(target, false)
    {
        Ok(found) => found
            .into_iter()
            .map(|(entry, name)| (entry.id.clone(), name.to_owned()))
            .collect(),
        Err((message, help)) => {
            root.log
                .add(Diagnostic::error(message).at(origin).help(help));
            Vec::new()
        }
    };
    let mut written: BTreeMap<(ObjectId, String), Vec<Node>> = BTreeMap::new();
    let mut lay = |field: &Field<'_>,
                   containers: Vec<(ObjectId, String)>,
                   written: &mut BTreeMap<_, Vec<Node>>| {
        let entry = app(field, dependencies);
        for (id, name) in containers {
            for &version in versions.get(&id).into_iter().flatten() {
                if let Some(index) = workloads[version].container(&name) {
                    overlay(
                        &mut Arc::make_mut(&mut workloads[version]).apps[index],
                        &entry,
                        field.entry("overrides").is_some(),
                    );
                }
            }
            written
                .entry((id, name))
                .or_default()
                .push(field.node.clone());
        }
    };
    for (target, field) in entries.iter().take_while(|_| !root.log.is_full()) {
        lay(
            field,
            containers_of(Some(target), field.key_origin),
            &mut written,
        );
    }
    for patch in patches.iter().filter(|patch| patch.level == Level::App) {
        for container in containers_of(patch.target.as_deref(), &patch.origin) {
            // `exit.after=5s` keeps the rest of `exit`.
            let earlier = written
                .get(&container)
                .and_then(|nodes| nodes.iter().rev().find_map(|node| node.get(&patch.path[0])));
            let blank = Node {
                value: Value::Null,
                origin: patch.value.origin.clone(),
            };
            let node = blank
                .with(&[&patch.path[0]], earlier.unwrap_or(&blank))
                .with(&patch.steps(), &patch.value);
            lay(&Field::root(&node, root.log), vec![container], &mut written);
        }
    }
    let timed = |action: &Field<'_>| action.get("at")?.node.text()?.parse::<Time>().ok();
    let mut actions: Vec<&Field<'_>> = actions.iter().collect();
    actions.sort_by_key(|action| timed(action));
    for action in actions {
        for (target, field) in action.get("behave").iter().flat_map(Field::entries) {
            let layer = from_then_on(&field, timed(action), dependencies);
            for (id, name) in containers_of(Some(target), field.key_origin) {
                for &version in versions.get(&id).into_iter().flatten() {
                    if let Some(index) = workloads[version].container(&name) {
                        let app = &mut Arc::make_mut(&mut workloads[version]).apps[index];
                        app.overrides.push(layer.clone());
                    }
                }
                written.entry((id, name)).or_default();
            }
        }
    }
    written.into_keys().collect()
}

fn from_then_on(
    field: &Field<'_>,
    from: Option<Time>,
    dependencies: &mut Dependencies<'_>,
) -> Override {
    if let Some(overrides) = field.get("overrides") {
        overrides.error("cannot change during a run; write it under `apps`");
    }
    Override {
        when: When {
            from,
            ..When::default()
        },
        behaviour: behaviour(field.check_keys(keys::APP), dependencies),
    }
}

pub type Described = BTreeSet<(ObjectId, String)>;

/// Lays the keys that `entry` has over `app`.
fn overlay(app: &mut App, entry: &App, has_overrides: bool) {
    let (base, new) = (&mut app.base, entry.base.clone());
    *base = Behaviour {
        listen: new.listen.or(base.listen.take()),
        startup: new.startup.or(base.startup),
        latency: new.latency.or(base.latency),
        exit: new.exit.or(base.exit),
        on_term: new.on_term.or(base.on_term),
        post_start: new.post_start.or(base.post_start),
        pre_stop: new.pre_stop.or(base.pre_stop),
        pull: new.pull.or(base.pull),
        faults: new.faults.or(base.faults.take()),
        start_error: new.start_error.or(base.start_error.take()),
        depends_on: new.depends_on.or(base.depends_on.take()),
        cpu: new.cpu.or(base.cpu),
        memory: new.memory.or(base.memory),
        serves: new.serves.or(base.serves),
    };
    if has_overrides {
        app.overrides.clone_from(&entry.overrides);
    }
}

fn app(field: &Field<'_>, dependencies: &mut Dependencies<'_>) -> App {
    let base = behaviour(field.check_keys(keys::APP), dependencies);
    let layers = field
        .get("overrides")
        .map(|list| list.few())
        .unwrap_or_default();
    let overrides = layers.iter().filter_map(|layer| {
        let behaviour = behaviour(layer.check_keys(keys::OVERRIDE), dependencies);
        let when = layer.require("when")?;
        let count = |key: &str| when.get(key)?.count();
        let image = when
            .check_keys(keys::WHEN)
            .get("image")
            .and_then(|image| image.text())
            .map(str::to_owned);
        Some(Override {
            when: When {
                runs: count("runs"),
                pods: count("pods"),
                indexes: count("indexes"),
                image,
                from: None,
            },
            behaviour,
        })
    });
    App {
        closed_ports: Vec::new(),
        base,
        overrides: overrides.collect(),
    }
}

/// A key that is null goes back to its default, which matters in an override or a `--set`.
fn behaviour(field: &Field<'_>, dependencies: &mut Dependencies<'_>) -> Behaviour {
    let span = |key: &str| {
        field
            .entry(key)
            .map(|_| field.span_at(key).unwrap_or_default())
    };
    Behaviour {
        listen: field
            .entry("listen")
            .map(|ports| ports.few().iter().filter_map(Field::port).collect()),
        startup: span("startup"),
        latency: span("latency"),
        exit: field
            .entry("exit")
            .map(|field| (!field.node.is_null()).then(|| exit(&field))),
        on_term: field.entry("onTerm").map(|field| on_term(&field)),
        post_start: field
            .entry("postStart")
            .map(|field| hook(field.check_keys(keys::POST_START))),
        pre_stop: field
            .entry("preStop")
            .map(|field| hook(field.check_keys(keys::PRE_STOP))),
        pull: field.entry("pull").map(|pull| Pull {
            takes: pull
                .check_keys(keys::PULL)
                .span_at("takes")
                .unwrap_or_default(),
            fails: pull.flag("fails"),
        }),
        faults: field
            .entry("faults")
            .map(|faults| faults.few().iter().filter_map(fault).collect()),
        cpu: field.entry("cpu").map(|field| costs::cpu(&field)),
        memory: field.entry("memory").map(|field| costs::memory(&field)),
        serves: field.entry("serves").map(|field| costs::serves(&field)),
        start_error: field.entry("startError").map(|field| start_error(&field)),
        depends_on: field.entry("dependsOn").map(|needs| {
            needs
                .entries()
                .iter()
                .filter_map(|(name, field)| need(name, field, dependencies))
                .collect()
        }),
    }
}

fn start_error(field: &Field<'_>) -> Option<String> {
    const USUAL: &str = "exec: \"/app/server\": stat /app/server: no such file or directory";
    match field.node.boolean() {
        _ if field.node.is_null() => None,
        Some(fails) => fails.then(|| USUAL.to_owned()),
        None => field.text().map(str::to_owned),
    }
}

fn code(field: &Field<'_>) -> i32 {
    field
        .get("code")
        .and_then(|code| code.between(0, 255))
        .unwrap_or(0) as i32
}

fn exit(field: &Field<'_>) -> Exit {
    Exit {
        after: field
            .check_keys(keys::EXIT)
            .span_at("after")
            .unwrap_or_default(),
        code: code(field),
        oom: field.flag("oom"),
    }
}

fn on_term(field: &Field<'_>) -> OnTerm {
    if field.node.text().is_some() {
        field.one_of(&["ignore"]);
        return OnTerm::Ignore;
    }
    let after = field
        .check_keys(keys::ON_TERM)
        .span_at("after")
        .unwrap_or_default();
    OnTerm::Exit {
        after,
        code: code(field),
        checks: field.word_at("checks").unwrap_or_default(),
    }
}

fn hook(field: &Field<'_>) -> HookRun {
    HookRun {
        takes: field.span_at("takes"),
        code: code(field),
        exits: field.flag("exits"),
    }
}

fn fault(field: &Field<'_>) -> Option<Fault> {
    field.check_keys(keys::FAULT);
    let chance = field
        .get("chance")
        .and_then(|chance| match chance.node.number() {
            Some(share) if (0.0..=1.0).contains(&share) => {
                Some((share * f64::from(CERTAIN)).round() as u32)
            }
            _ => chance.invalid("must be a number from 0 to 1"),
        });
    let fault = Fault {
        at: field.span_at("at"),
        after: field.span_at("after"),
        lasts: field.span_at("for"),
        until: field.word_at("until"),
        every: field.get("every").and_then(|every| every.positive_time()),
        chance,
        status: field
            .get("status")
            .and_then(|status| status.between(100, 599))
            .map(|status| status as u16),
        latency: field.span_at("latency"),
        path: field
            .get("path")
            .and_then(|path| path.text())
            .map(str::to_owned),
        port: field.get("port").and_then(|port| port.port()),
        probe: field.word_at("probe"),
        on_term: field.get("onTerm").map(|field| on_term(&field)),
        effect: field.require("effect")?.word()?,
    };
    let has = |key: &str| field.get(key).is_some();
    let (key, problem) = match fault.effect {
        _ if has("at") && has("after") => (
            "after",
            "cannot go with `at`: a fault counts from each start or from the scenario's",
        ),
        _ if has("for") && has("until") => ("until", "cannot go with `for`: a fault has one end"),
        _ if has("every") && !has("for") && !has("until") => {
            ("every", "needs `for`: how long the fault lasts each time")
        }
        _ if fault.lasts == Some(Span::exactly(Time::ZERO)) => {
            ("for", "an interval must be longer than 0s")
        }
        Effect::Slow if !has("latency") => {
            ("effect", "`slow` needs `latency`: how long an answer takes")
        }
        effect if effect != Effect::Slow && has("latency") => {
            ("latency", "goes only with `effect: slow`")
        }
        effect if effect != Effect::Fail && has("status") => {
            ("status", "goes only with `effect: fail`")
        }
        _ => return Some(fault),
    };
    field.get(key)?.reject(problem)
}

fn need(name: &str, field: &Field<'_>, dependencies: &mut Dependencies<'_>) -> Option<Need> {
    let mut need = Need {
        name: name.to_owned(),
        dependency: dependencies.index_of(name, field)?,
        ..Need::default()
    };
    for part in field.few() {
        match part.text()? {
            "start" => need.start = true,
            "all" => need.all = true,
            path if path.starts_with('/') => need.paths.push(path.to_owned()),
            _ => return part.invalid("must be `start`, `all`, or a path such as /ready"),
        }
    }
    Some(need)
}
