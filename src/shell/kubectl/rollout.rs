//! `kubectl rollout`.

use serde_json::{Value, json};

use super::flags::Flags;
use super::{PATIENCE, targets};
use crate::shell::objects::json::{items, mapping};
use crate::shell::objects::{CHANGE_CAUSE, Object, Store};
use crate::shell::{Context, Done};
use crate::trace::{Body, Record};

const ROLLING: [&str; 3] = ["deployment", "statefulset", "daemonset"];

fn objects(flags: &Flags, cx: &mut Context<'_>) -> Done<Vec<Object>> {
    let targets = targets::read(&flags.words, flags, cx)?;
    if targets.is_empty() {
        return Err("error: required resource not specified".to_owned());
    }
    let objects = targets::find(&targets, flags, cx)?;
    if objects.is_empty() && !cx.out.has_failed() {
        cx.out.warn(targets::none_found(&targets));
    }
    Ok(objects)
}

/// `words` are the action's key, and the verb as kubectl's refusal and its answer have it.
fn change(words: [&str; 3], kinds: &[&str], flags: &Flags, cx: &mut Context<'_>) -> Done {
    let [key, doing, done] = words;
    for object in objects(flags, cx)? {
        if !kinds.contains(&&*object.id.kind) {
            return Err(format!(
                "error: {} \"{}\" {doing} is not supported",
                object.kind.resource(),
                object.id.name
            ));
        }
        cx.act(json!({key: object.action_name()}))?;
        cx.out.say(format!("{} {done}", object.title()));
    }
    Ok(())
}

pub fn restart(flags: &Flags, cx: &mut Context<'_>) -> Done {
    change(["restart", "restarting", "restarted"], &ROLLING, flags, cx)
}

pub fn pause(flags: &Flags, cx: &mut Context<'_>) -> Done {
    change(["pause", "pausing", "paused"], &["deployment"], flags, cx)
}

pub fn resume(flags: &Flags, cx: &mut Context<'_>) -> Done {
    change(
        ["resume", "resuming", "resumed"],
        &["deployment"],
        flags,
        cx,
    )
}

fn require_rolling(object: &Object, helper: &str) -> Done {
    let group = object
        .kind
        .singular_with_group()
        .replacen(&object.id.kind, &object.kind.name, 1);
    ROLLING
        .contains(&&*object.id.kind)
        .then_some(())
        .ok_or(format!(
            "error: no {helper} has been implemented for {group}"
        ))
}

pub fn undo(flags: &Flags, cx: &mut Context<'_>) -> Done {
    let wanted = flags.number("to-revision")?.filter(|number| *number != 0);
    for object in objects(flags, cx)? {
        require_rolling(&object, "rollbacker")?;
        let store = &cx.session.store;
        let revisions = store.revisions(&object.id);
        let back = wanted.map(|number| {
            revisions
                .iter()
                .rev()
                .position(|it| i64::from(it.number) == number)
                .ok_or(number)
        });
        let action = match back.transpose().map_err(|number| {
            format!("error: unable to find specified revision {number} in history")
        })? {
            Some(0) => {
                cx.out.say(format!(
                    "{} skipped rollback (current template already matches revision {})",
                    object.title(),
                    wanted.unwrap_or_default()
                ));
                continue;
            }
            Some(back @ 2..) if object.json["spec"]["paused"] != true => {
                let mut manifest = store.manifest(&object.id).unwrap_or_default();
                let revision = &revisions[revisions.len() - 1 - back];
                let template = store.template(&object.id, revision);
                let annotations = mapping(&mut manifest, &["metadata", "annotations"]);
                annotations.shift_remove(CHANGE_CAUSE);
                annotations.extend(
                    revision
                        .change_cause
                        .as_ref()
                        .map(|cause| (CHANGE_CAUSE.to_owned(), json!(cause))),
                );
                mapping(&mut manifest, &["spec"]).insert("template".to_owned(), template);
                json!({"apply": [manifest]})
            }
            _ => json!({"undo": object.action_name()}),
        };
        cx.act(action)?;
        cx.out.say(format!("{} rolled back", object.title()));
    }
    Ok(())
}

pub fn history(flags: &Flags, cx: &mut Context<'_>) -> Done {
    for object in objects(flags, cx)? {
        require_rolling(&object, "history viewer")?;
        let revisions = cx.session.store.revisions(&object.id).iter();
        let rows: String = revisions
            .map(|it| {
                format!(
                    "{:<10}{}\n",
                    it.number,
                    it.change_cause.as_deref().unwrap_or("<none>")
                )
            })
            .collect();
        cx.out.say(format!(
            "{} \nREVISION  CHANGE-CAUSE\n{rows}",
            object.title()
        ));
    }
    Ok(())
}

/// The `StatusViewer` of each kind: its line, and whether the rollout is over.
fn progress(object: &Object) -> Done<(String, bool)> {
    let (name, spec, status) = (
        &object.id.name,
        &object.json["spec"],
        &object.json["status"],
    );
    let count = |value: &Value| value.as_u64().unwrap_or_default();
    let of = |key: &str| count(&status[key]);
    let (wanted, strategy) = (count(&spec["replicas"]), &spec["updateStrategy"]);
    if strategy["type"] == "OnDelete" {
        return Err(
            "error: rollout status is only available for RollingUpdate strategy type".to_owned(),
        );
    } else if items(&status["conditions"])
        .iter()
        .any(|it| it["reason"] == "ProgressDeadlineExceeded")
    {
        return Err(format!(
            "error: deployment \"{name}\" exceeded its progress deadline"
        ));
    }
    let waiting = |what: String| Ok((format!("Waiting for {what}..."), false));
    let (title, noun, wanted, updated, available) = match &*object.id.kind {
        "statefulset" => {
            let (updated, rolled) = (
                of("updatedReplicas"),
                wanted.saturating_sub(count(&strategy["rollingUpdate"]["partition"])),
            );
            return match wanted.saturating_sub(of("readyReplicas")) {
                unready @ 1.. => waiting(format!("{unready} pods to be ready")),
                _ if updated < rolled => waiting(format!(
                    "partitioned roll out to finish: {updated} out of {rolled} new pods have been updated"
                )),
                _ => Ok((
                    format!(
                        "partitioned roll out complete: {updated} new pods have been updated..."
                    ),
                    true,
                )),
            };
        }
        "daemonset" => (
            "daemon set",
            "pods",
            of("desiredNumberScheduled"),
            of("updatedNumberScheduled"),
            of("numberAvailable"),
        ),
        _ => (
            "deployment",
            "replicas",
            wanted,
            of("updatedReplicas"),
            of("availableReplicas"),
        ),
    };
    let unfinished =
        |what: String| waiting(format!("{title} \"{name}\" rollout to finish: {what}"));
    match of("replicas").saturating_sub(updated) {
        _ if updated < wanted => unfinished(format!(
            "{updated} out of {wanted} new {noun} have been updated"
        )),
        old @ 1.. => unfinished(format!("{old} old replicas are pending termination")),
        _ if available < updated => unfinished(format!(
            "{available} of {updated} updated {noun} are available"
        )),
        _ => Ok((format!("{title} \"{name}\" successfully rolled out"), true)),
    }
}

pub fn status(flags: &Flags, cx: &mut Context<'_>) -> Done {
    let timeout = flags.timeout("timeout")?;
    let deadline = cx.session.clock() + timeout.unwrap_or(PATIENCE);
    for object in objects(flags, cx)? {
        require_rolling(&object, "status viewer")?;
        let (line, is_over) =
            progress(cx.session.store.get(&object.id).as_ref().unwrap_or(&object))?;
        cx.out.say(line);
        if is_over || flags.is_off("watch") {
            continue;
        }
        let (out, mut ending) = (&mut cx.out, None);
        let mut look = |store: &Store, record: &Record| {
            let is_of_it = matches!(&record.body, Body::Workload(it) | Body::Controller(it) if it.about.id() == object.id);
            if is_of_it && ending.is_none() {
                match store
                    .get(&object.id)
                    .ok_or("error: object has been deleted".to_owned())
                    .and_then(|it| progress(&it))
                {
                    Ok((line, is_over)) => {
                        out.say(line);
                        ending = is_over.then_some(Ok(()));
                    }
                    Err(message) => ending = Some(Err(message)),
                }
            }
            ending.is_some()
        };
        cx.session.advance(deadline, &mut look)?;
        match ending {
            Some(ending) => ending?,
            None if timeout.is_some() => {
                return Err("error: timed out waiting for the condition".to_owned());
            }
            None => {
                cx.give_up();
                return Ok(());
            }
        }
    }
    Ok(())
}
