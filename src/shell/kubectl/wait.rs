//! `kubectl wait`.

use serde_json::Value;

use super::flags::Flags;
use super::targets::{self, Target};
use crate::kernel::Time;
use crate::shell::objects::json::{items, word};
use crate::shell::objects::{Object, Store};
use crate::shell::print::jsonpath::{Path, shown};
use crate::shell::{Context, Done};
use crate::trace::{Body, Record};

const TIMEOUT: Time = Time::secs(30);

enum Wanted {
    Creation,
    Deletion,
    /// Its type and its status.
    Condition(String, String),
    /// With no value, any will do.
    Path(Path, Option<String>),
}

impl Wanted {
    fn parse(text: &str) -> Done<Wanted> {
        let (kind, rest) = text.split_once('=').unwrap_or((text, ""));
        Ok(match &*kind.to_lowercase() {
            "create" => Wanted::Creation,
            "delete" => Wanted::Deletion,
            "condition" if !rest.is_empty() => {
                let (name, status) = rest.split_once('=').unwrap_or((rest, "true"));
                Wanted::Condition(name.to_owned(), status.to_owned())
            }
            "jsonpath" if !rest.is_empty() => {
                let (path, value) = rest
                    .split_once("}=")
                    .or(rest.split_once('=').filter(|_| !rest.contains('{')))
                    .unzip();
                let path = Path::relaxed(path.unwrap_or(rest))
                    .map_err(|problem| format!("error: {problem}"))?;
                Wanted::Path(
                    path,
                    value.map(|it| it.trim_matches(['\'', '"']).to_owned()),
                )
            }
            _ => return Err(format!("error: unrecognized condition: \"{text}\"")),
        })
    }

    /// `first` is the object as it was when the waiting began.
    fn is_met(&self, first: &Object, store: &Store) -> bool {
        let found = store.get(&first.id).map(|it| it.json);
        let Some(json) = found else {
            return matches!(self, Wanted::Deletion);
        };
        match self {
            Wanted::Creation => true,
            Wanted::Deletion => json["metadata"]["uid"] != first.json["metadata"]["uid"],
            Wanted::Condition(name, status) => {
                items(&json["status"]["conditions"]).iter().any(|it| {
                    let observed = it["observedGeneration"]
                        .as_u64()
                        .or(json["status"]["observedGeneration"].as_u64());
                    let is_stale =
                        observed.is_some() && observed < json["metadata"]["generation"].as_u64();
                    word(&it["type"]).eq_ignore_ascii_case(name)
                        && word(&it["status"]).eq_ignore_ascii_case(status)
                        && !is_stale
                })
            }
            Wanted::Path(path, value) => {
                let is_it =
                    |found: &&Value| value.as_ref().is_none_or(|value| shown(found) == *value);
                path.find(&json)
                    .is_ok_and(|all| all.first().is_some_and(is_it))
            }
        }
    }
}

/// Returns whether it came to hold by the deadline.
fn until(deadline: Time, holds: impl Fn(&Store) -> bool, cx: &mut Context<'_>) -> Done<bool> {
    let is_of_objects = |record: &Record| {
        !matches!(
            record.body,
            Body::Event(_) | Body::Probe(_) | Body::Process(_) | Body::Usage(_) | Body::Load(_)
        )
    };
    Ok(holds(&cx.session.store)
        || cx.session.advance(deadline, &mut |store, record| {
            is_of_objects(record) && holds(store)
        })?)
}

pub fn wait(flags: &Flags, cx: &mut Context<'_>) -> Done {
    let wanted = Wanted::parse(flags.get("for").unwrap_or_default())?;
    let deadline = cx.session.clock() + flags.duration("timeout")?.unwrap_or(TIMEOUT);
    let targets = targets::read(&flags.words, flags, cx)?;
    targets::require_choice(&targets, flags)?;
    let are_there = |store: &Store| targets.iter().all(|it: &Target| !it.find(store).is_empty());
    let objects = match wanted {
        Wanted::Creation if !until(deadline, are_there, cx)? => {
            return Err("error: timed out waiting for the condition".to_owned());
        }
        Wanted::Deletion => targets
            .iter()
            .flat_map(|it| it.find(&cx.session.store))
            .collect(),
        _ => targets::find(&targets, flags, cx)?,
    };
    if objects.is_empty() && !cx.out.has_failed() && !matches!(wanted, Wanted::Deletion) {
        return Err("error: no matching resources found".to_owned());
    }
    let mut late = Vec::new();
    for object in &objects {
        if until(deadline, |store| wanted.is_met(object, store), cx)? {
            cx.out.say(format!("{} condition met", object.title()));
        } else {
            late.push(format!(
                "timed out waiting for the condition on {}/{}",
                object.kind.plural(),
                object.id.name
            ));
        }
    }
    match &late[..] {
        [] => Ok(()),
        [only] => Err(format!("error: {only}")),
        several => Err(several.join("\n")),
    }
}
