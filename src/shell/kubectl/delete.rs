//! `kubectl delete`.

use serde_json::json;

use super::flags::Flags;
use super::targets::{self, Target};
use super::{PATIENCE, from_server};
use crate::shell::objects::{Object, Store};
use crate::shell::session::Mark;
use crate::shell::{Context, Done, not_simulated};
use crate::spec::ObjectId;
use crate::trace::{Body, Record};

pub fn delete(flags: &Flags, cx: &mut Context<'_>) -> Done {
    let timeout = flags.timeout("timeout")?;
    let targets = targets::read(&flags.words, flags, cx)?;
    targets::require_choice(&targets, flags)?;
    let found: Vec<Vec<Object>> = targets
        .iter()
        .map(|it| it.find(&cx.session.store))
        .collect();
    // The garbage collector takes what a workload has made.
    let is_made = |object: &Object| object.id.kind != "pod" && object.controller().is_some();
    let is_fixed = |object: &&Object| {
        ["node", "namespace", "event", "endpoints"].contains(&&*object.id.kind)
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
    for (target, objects) in targets.iter().zip(&found) {
        for object in objects
            .iter()
            .filter(|it| !is_made(it) && it.id.kind != "namespace")
        {
            if cx.session.store.has(&object.id) {
                cx.session.act(
                    Some(json!({"delete": object.action_name()})),
                    vec![(object.id.clone(), Mark::Deleted)],
                )?;
            }
            announce(target, &object.id, flags, cx);
        }
        if let Some(id) = target.id().filter(|_| objects.is_empty()) {
            delete_unmodelled(target, id, flags, cx)?;
        }
    }
    if targets.iter().all(|it| it.name.is_none()) && found.iter().all(Vec::is_empty) {
        cx.out.say("No resources found");
    }

    let deleted: Vec<&Object> = found
        .iter()
        .flatten()
        .filter(|it| it.id.kind != "namespace" && !is_made(it))
        .collect();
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
    if flags.is_off("wait")
        || left(&cx.session.store).is_none()
        || cx.session.advance(
            cx.session.clock() + timeout.unwrap_or(PATIENCE),
            &mut has_gone,
        )?
    {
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
