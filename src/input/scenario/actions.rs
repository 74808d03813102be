//! A scenario's `actions`.

use super::keys;
use super::nodes::node;
use crate::input::catalog::{Catalog, Entry};
use crate::input::document::diagnostic::suggest;
use crate::input::document::field::Field;
use crate::input::manifest::bundle::Kind;
use crate::input::manifest::controller::share;
use crate::spec::{
    Action, Change, DrainFlags, Interruption, Manifests, NodeId, Scenario, Upgrade, canonical_kind,
    limits,
};

/// `applied` is what the action's `apply` holds, if it has one.
pub fn action(
    field: &Field<'_>,
    applied: Manifests,
    scenario: &Scenario,
    catalog: &Catalog,
) -> Option<Action> {
    let names = keys::ACTION[1..].iter().map(|key| key.name);
    let verbs: Vec<&str> = names
        .filter(|name| !keys::OF_DRAIN.contains(name))
        .collect();
    let (at, (verb, what)) = (
        field.check_keys(keys::ACTION).require("at"),
        field.choice(&verbs)?,
    );
    for stray in keys::OF_DRAIN
        .iter()
        .filter(|_| verb != "drain")
        .filter_map(|key| field.get(key))
    {
        stray.reject::<()>(format!("goes with `drain`, and not with `{verb}`"));
    }
    let rolling = || {
        let rolls = |entry: &Entry| {
            matches!(
                entry.kind,
                Some(Kind::Deployment | Kind::StatefulSet | Kind::DaemonSet)
            )
        };
        Some(
            catalog
                .find(&what, "Deployment, StatefulSet or DaemonSet", rolls)?
                .id
                .clone(),
        )
    };
    let deployment = || Some(catalog.of_kind(&what, "deployment")?.id.clone());
    let of_operator = || {
        Some(
            catalog
                .find(&what, "entry of `objects`", |entry| entry.kind.is_none())?
                .id
                .clone(),
        )
    };
    let node = || node(&what, scenario.nodes);
    let change = match verb {
        "apply" => Change::Apply(applied),
        "delete" => delete(&what, catalog)?,
        "setImage" => set_image(what.check_keys(keys::SET_IMAGE), catalog)?,
        "scale" => scale(what.check_keys(keys::SCALE), catalog)?,
        "restart" => Change::Restart(rolling()?),
        "undo" => Change::Undo(rolling()?),
        "pause" => Change::Pause(deployment()?),
        "resume" => Change::Resume(deployment()?),
        "setGate" => set_gate(what.check_keys(keys::SET_GATE), scenario, catalog)?,
        "edit" => Change::Edit(of_operator()?),
        "create" => Change::Create(of_operator()?),
        "nodeDown" => Change::NodeDown(node()?),
        "nodeUp" => Change::NodeUp(node()?),
        "cordon" => Change::Cordon(node()?),
        "uncordon" => Change::Uncordon(node()?),
        "drain" if what.text()? == "all" => upgrade_of_all(field)?,
        "drain" => drain(field, node()?)?,
        "restartKubelet" => interruption(&what, Interruption::KubeletRestart, scenario.nodes)?,
        "reboot" => interruption(&what, Interruption::Reboot, scenario.nodes)?,
        "behave" => behave(&what),
        "evict" => Change::Evict(catalog.pods(&what)?.0),
        _ => unreachable!("every key of an action is read"),
    };
    Some(Action {
        at: at?.time()?,
        change,
    })
}

/// `app::attach` has read what it says.
fn behave(apps: &Field<'_>) -> Change {
    let entries = apps.node.entries().iter();
    let keys = entries.flat_map(|(_, app)| app.entries().iter().filter_map(|(key, _)| key.text()));
    Change::Behave(keys.collect::<Vec<_>>().join(", "))
}

fn refuse_flags(action: &Field<'_>) -> Option<()> {
    match action.get("force").or(action.get("timeout")) {
        Some(stray) => stray.reject("goes with the drain of one node, with no `away`"),
        None => Some(()),
    }
}

fn upgrade_of_all(action: &Field<'_>) -> Option<Change> {
    refuse_flags(action)?;
    let mut plan = Upgrade::IN_TURN;
    plan.away = action.time_at("away").unwrap_or_default();
    if let Some(at_once) = action.get("atOnce") {
        plan.at_once = share(&at_once)?;
        if plan.at_once.is_zero() {
            return at_once.reject("must be at least 1, or no node is ever drained");
        }
    }
    if let Some(surge) = action.get("surge") {
        plan.surge = share(&surge)?;
    }
    Some(Change::Upgrade(plan))
}

/// With no `away` the node stays cordoned, as after kubectl's drain.
fn drain(action: &Field<'_>, node: NodeId) -> Option<Change> {
    if let Some(stray) = action.get("atOnce").or(action.get("surge")) {
        return stray.reject("goes with `drain: all`, and not with one node");
    }
    Some(match action.time_at("away") {
        Some(away) => {
            refuse_flags(action)?;
            Change::Upgrade(Upgrade {
                node: Some(node),
                away,
                ..Upgrade::IN_TURN
            })
        }
        None => {
            let timeout = action.get("timeout").and_then(|it| it.positive_time());
            Change::Drain(
                node,
                DrainFlags {
                    force: action.flag("force"),
                    timeout,
                },
            )
        }
    })
}

fn interruption(field: &Field<'_>, how: Interruption, nodes: u32) -> Option<Change> {
    if let Some(name) = field.node.text() {
        field.error_with(
            "needs a node and a time",
            format!("write {how}: {{node: {name}, for: 40s}}"),
        );
        return None;
    }
    let node = node(
        &field.check_keys(keys::INTERRUPTION).require("node")?,
        nodes,
    )?;
    let lasts = match how {
        Interruption::KubeletRestart => field.time_at("for").unwrap_or_default(),
        Interruption::Reboot => field.require("for")?.time()?,
    };
    Some(Change::Interrupt { node, how, lasts })
}

fn delete(field: &Field<'_>, catalog: &Catalog) -> Option<Change> {
    if field
        .text()?
        .split_once('/')
        .is_some_and(|(kind, _)| canonical_kind(kind) == "pod")
    {
        return Some(Change::DeletePod(catalog.pods(field)?.0));
    }
    let entry = catalog.find(field, "object", |_| true)?;
    Some(if entry.id.kind == "pod" {
        Change::DeletePod(catalog.pods(field)?.0)
    } else {
        Change::Delete(entry.id.clone())
    })
}

/// The container that `field` names in its `container`, which it may leave out where there is no choice.
pub fn container_of(field: &Field<'_>, entry: &Entry) -> Option<String> {
    let names = Vec::from_iter(&entry.containers);
    let Some(container) = field.get("container") else {
        return match names[..] {
            [only] => Some(only.clone()),
            _ => field.reject(format!(
                "needs `container`: one of {}",
                names
                    .iter()
                    .map(|name| name.as_str())
                    .collect::<Vec<_>>()
                    .join(", ")
            )),
        };
    };
    let name = container.text()?;
    if !entry.containers.contains(name) {
        container.error_with(
            format!("`{name}` matches no container of {}", entry.id),
            suggest(name, &names),
        );
    }
    entry.containers.get(name).cloned()
}

fn set_image(field: &Field<'_>, catalog: &Catalog) -> Option<Change> {
    let entry = catalog.find(&field.require("of")?, "workload", Entry::is_workload)?;
    Some(Change::SetImage {
        of: entry.id.clone(),
        container: container_of(field, entry)?,
        image: field.require("image")?.text()?.to_owned(),
    })
}

fn scale(field: &Field<'_>, catalog: &Catalog) -> Option<Change> {
    let scales = |entry: &Entry| {
        matches!(
            entry.kind,
            Some(Kind::Deployment | Kind::StatefulSet | Kind::ReplicaSet | Kind::Custom)
        )
    };
    let (entry, size) = (
        catalog.find(&field.require("of")?, "workload with replicas", scales)?,
        field.require("replicas")?,
    );
    if size.integer()? > limits::LIVE_PODS as i64 {
        return size.past_limit(format!(
            "{} replicas are past the limit of {} live pods",
            size.text()?,
            limits::LIVE_PODS
        ));
    }
    Some(Change::Scale {
        of: entry.id.clone(),
        replicas: size.unsigned()?,
    })
}

fn set_gate(field: &Field<'_>, scenario: &Scenario, catalog: &Catalog) -> Option<Change> {
    let ((of, _), gate) = (
        catalog.pods(&field.require("of")?)?,
        field.require("conditionType")?,
    );
    let versions = scenario
        .workloads
        .iter()
        .filter(|workload| workload.id == of.owner);
    let (gates, name): (Vec<&String>, _) = (
        versions
            .flat_map(|workload| &workload.pod.readiness_gates)
            .collect(),
        gate.text()?,
    );
    if !gates.iter().any(|gate| *gate == name) {
        gate.error_with(
            format!("`{name}` matches no readiness gate of {}", of.owner),
            suggest(name, &gates),
        );
    }
    Some(Change::SetGate {
        of,
        condition_type: name.to_owned(),
        status: field.get("status").is_none() || field.flag("status"),
    })
}
