//! `kubectl delete`.

use serde_json::json;

use super::flags::Flags;
use super::targets::{self, Target};
use super::{PATIENCE, from_server};
use crate::kernel::Time;
use crate::shell::objects::kinds::Kind;
use crate::shell::objects::{Object, Store, api_service_id};
use crate::shell::session::Mark;
use crate::shell::{Context, Done, not_simulated};
use crate::spec::{DEFAULT_NAMESPACE, ObjectId};
use crate::trace::{Body, Record};

/// The controller makes a StatefulSet's pod anew before another kubectl has started.
const TIME_TO_REPLACE: Time = Time::ms(250);
/// What a namespace takes with it, where no other object has made it.
const CONTENTS: [&str; 11] = [
    "horizontalpodautoscaler",
    "poddisruptionbudget",
    "service",
    "cronjob",
    "job",
    "deployment",
    "replicaset",
    "replicationcontroller",
    "statefulset",
    "daemonset",
    "pod",
];

/// The garbage collector takes what a workload has made.
fn is_made(object: &Object) -> bool {
    object.id.kind != "pod" && object.controller().is_some()
}

pub fn delete(flags: &Flags, cx: &mut Context<'_>) -> Done {
    let timeout = flags.timeout("timeout")?;
    let targets = targets::read(&flags.words, flags, cx)?;
    targets::require_choice(&targets, flags)?;
    let found: Vec<Vec<Object>> = targets
        .iter()
        .map(|it| it.find(&cx.session.store))
        .collect();
    let is_fixed = |object: &&Object| {
        ["node", "event", "endpoints"].contains(&&*object.id.kind)
            || is_made(object) && targets.len() == 1
    };
    if let Some(object) = found
        .iter()
        .flatten()
        .find(is_fixed)
        .filter(|_| flags.get("filename").is_none())
    {
        return Err(not_simulated(&format!(
            "the deletion of {}",
            object.title()
        )));
    }
    if targets.iter().all(|it| it.name.is_none()) && found.iter().all(Vec::is_empty) {
        cx.out.say("No resources found");
    }
    let mut awaited = Vec::new();
    for (target, objects) in targets.iter().zip(found) {
        if let Some(id) = target.id().filter(|_| objects.is_empty()) {
            delete_unmodelled(target, id, flags, cx)?;
        }
        for object in objects.into_iter().filter(|it| !is_made(it)) {
            let id = object.id.clone();
            if id.kind == "namespace" {
                awaited.extend(delete_namespace(&id, cx)?);
            } else if id != api_service_id() {
                delete_one(&object, cx)?;
                awaited.push(object);
            }
            announce(target, &id, flags, cx);
        }
    }
    if flags.is_off("wait") {
        return Ok(());
    }
    wait_until_gone(&awaited, timeout, cx)
}

fn delete_one(object: &Object, cx: &mut Context<'_>) -> Done {
    if cx.session.store.has(&object.id) {
        let action = json!({"delete": object.action_name()});
        cx.session
            .act(Some(action), vec![(object.id.clone(), Mark::Deleted)])?;
    }
    Ok(())
}

/// Returns its pods, which take a while to go.
fn delete_namespace(id: &ObjectId, cx: &mut Context<'_>) -> Done<Vec<Object>> {
    if [DEFAULT_NAMESPACE, "kube-public", "kube-system"].contains(&&*id.name) {
        let message = format!(
            "namespaces \"{}\" is forbidden: this namespace may not be deleted",
            id.name
        );
        return Err(from_server("Forbidden", &message));
    }
    let list = |kind: &str| cx.session.store.list(&Kind::of(kind), Some(&id.name), None);
    let (pods, contents) = (list("pod"), CONTENTS.map(list));
    for object in contents
        .iter()
        .flatten()
        .filter(|it| it.controller().is_none())
    {
        delete_one(object, cx)?;
    }
    cx.session.act(None, vec![(id.clone(), Mark::Deleted)])?;
    Ok(pods)
}

fn wait_until_gone(deleted: &[Object], timeout: Option<Time>, cx: &mut Context<'_>) -> Done {
    let left = |store: &Store| {
        deleted.iter().find(|it| {
            store
                .get(&it.id)
                .is_some_and(|now| now.json["metadata"]["uid"] == it.json["metadata"]["uid"])
        })
    };
    let mut has_gone = |store: &Store, record: &Record| {
        matches!(record.body, Body::Row(_) | Body::Object(_)) && left(store).is_none()
    };
    let deadline = cx.session.clock() + timeout.unwrap_or(PATIENCE);
    if left(&cx.session.store).is_none() || cx.session.advance(deadline, &mut has_gone)? {
        if deleted
            .iter()
            .filter_map(Object::controller)
            .any(|owner| owner.starts_with("StatefulSet/"))
        {
            cx.session
                .advance(cx.session.clock() + TIME_TO_REPLACE, &mut |_, _| false)?;
        }
        return Ok(());
    }
    match left(&cx.session.store).filter(|_| timeout.is_some()) {
        Some(object) => Err(format!(
            "error: timed out waiting for the condition on {}/{}",
            object.kind.plural(),
            object.id.name
        )),
        None => {
            cx.give_up();
            Ok(())
        }
    }
}

fn announce(target: &Target, id: &ObjectId, flags: &Flags, cx: &mut Context<'_>) {
    let (kind, header) = (target.kind.singular_with_group(), &cx.session.store.header);
    let tells_namespace = header
        .kubectl
        .unwrap_or(header.settings.version)
        .traits()
        .delete_tells_namespace;
    cx.out.say(match () {
        () if flags.get("output") == Some("name") => format!("{kind}/{}", id.name),
        () if tells_namespace && target.kind.is_namespaced() => format!(
            "{kind} \"{}\" deleted from {} namespace",
            id.name, id.namespace
        ),
        () => format!("{kind} \"{}\" deleted", id.name),
    });
}

/// Of such an object the session knows only that it was made.
fn delete_unmodelled(target: &Target, id: ObjectId, flags: &Flags, cx: &mut Context<'_>) -> Done {
    let was_made = cx
        .session
        .mark_of(&id)
        .is_some_and(|mark| *mark != Mark::Deleted);
    if was_made && !cx.session.store.has_had(&id) {
        announce(target, &id, flags, cx);
        cx.session.act(None, vec![(id, Mark::Deleted)])?;
    } else if !flags.has("ignore-not-found") {
        let doing = target
            .file
            .as_ref()
            .map(|file| format!("error when deleting \"{file}\": "))
            .unwrap_or_default();
        cx.out.fail(&from_server(
            "NotFound",
            &(doing + &target.kind.not_found(&id.name)),
        ));
    }
    Ok(())
}
