//! `kubectl get` and `kubectl describe`.

use std::collections::BTreeMap;

use super::flags::Flags;
use super::format::{self, Format};
use super::targets::{self, Target};
use crate::kernel::Time;
use crate::shell::objects::{Object, Store};
use crate::shell::print::jsonpath::{Path, shown};
use crate::shell::print::table::Table;
use crate::shell::print::{self, sorted};
use crate::shell::{Context, Done};
use crate::spec::ObjectId;
use crate::trace::{Body, Record};

/// How long a watch goes on, where no `--request-timeout` says.
const WATCH: Time = Time::secs(5 * 60);
const API_RESOURCES: &str =
    "Use \"kubectl api-resources\" for a complete list of supported resources.";

pub fn get(flags: &Flags, cx: &mut Context<'_>) -> Done {
    let mut format = Format::of(flags)?;
    let targets = targets::read(&flags.words, flags, cx)?;
    let Some(first) = targets.first() else {
        cx.out.warn(format!(
            "You must specify the type of resource to get. {API_RESOURCES}\n"
        ));
        return Err(flags.usage_error(
            "Required resource not specified.\nUse \"kubectl explain <resource>\" for a detailed description of that resource (e.g. kubectl explain pods).",
        ));
    };
    let has_several_kinds = targets.iter().any(|it| it.kind != first.kind);
    if let Format::Table(layout) = &mut format {
        layout.shows_kind |= has_several_kinds;
    }
    let is_deprecated = cx
        .session
        .store
        .header
        .settings
        .version
        .traits()
        .endpoints_are_deprecated;
    if is_deprecated && targets.iter().any(|it| it.kind.name == "Endpoints") {
        cx.out.warn(
            "Warning: v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice",
        );
    }
    let mut objects = targets::find(&targets, flags, cx)?;
    if let Some(path) = flags.get("sort-by") {
        sort(
            &mut objects,
            &Path::relaxed(path).map_err(|problem| format!("error: {problem}"))?,
        );
    }
    if flags.has("watch") || flags.has("watch-only") {
        return match targets.len() {
            _ if cx.out.has_failed() => Ok(()),
            1 => watch(first, objects, &format, flags, cx),
            _ => Err("error: you may only specify a single resource type".to_owned()),
        };
    }
    let now = cx.session.store.now;
    let is_single = targets.len() == 1 && first.name.is_some();
    match &format {
        Format::Table(_)
            if objects.is_empty() && !cx.out.has_failed() && !flags.has("ignore-not-found") =>
        {
            cx.out.warn(targets::none_found(&targets))
        }
        Format::Table(layout) => {
            let kinds = objects.chunk_by(|one, next| one.kind == next.kind);
            let tables: Vec<String> = kinds
                .map(|it| Table::new(layout).rows(&Vec::from_iter(it), now))
                .collect();
            cx.out
                .print(&tables.join(if layout.has_no_headers { "" } else { "\n" }));
        }
        Format::Name => objects.iter().for_each(|object| cx.out.say(object.title())),
        _ => {
            let mut items: Vec<_> = objects
                .into_iter()
                .map(|object| sorted(object.json))
                .collect();
            if let Some(value) = if is_single {
                items.pop()
            } else {
                Some(format::list(items))
            } {
                cx.out.print(&format.print(&value)?.unwrap_or_default());
            }
        }
    }
    Ok(())
}

/// Numbers sort as numbers, and all else as its text.
fn sort(objects: &mut [Object], path: &Path) {
    objects.sort_by_cached_key(|object| {
        let found = path
            .find(&object.json)
            .ok()
            .and_then(|found| found.first().copied());
        found.map(|value| (value.as_i64(), shown(value)))
    });
}

/// Whether the record may change an object of the kind. For a pod it gives the name.
fn concerns<'a>(record: &'a Record, kind: &str) -> Option<Option<&'a str>> {
    match (&record.body, kind) {
        (Body::Row(row), "pod") => Some(Some(&row.pod.name)),
        (Body::Event(_), "event") | (Body::Row(_), "replicaset") => Some(None),
        (_, "pod" | "event")
        | (
            Body::Row(_)
            | Body::Event(_)
            | Body::Probe(_)
            | Body::Process(_)
            | Body::Usage(_)
            | Body::Load(_),
            _,
        ) => None,
        _ => Some(None),
    }
}

/// Prints each object again when it changes, and once more when it goes.
fn watch(
    target: &Target,
    first: Vec<Object>,
    format: &Format,
    flags: &Flags,
    cx: &mut Context<'_>,
) -> Done {
    let mut table = if let Format::Table(layout) = format {
        Some(Table::new(layout))
    } else {
        None
    };
    let mut print = |objects: &[&Object], now: Time| match (&mut table, format) {
        (Some(table), _) => table.rows(objects, now),
        (_, Format::Name) => objects.iter().map(|it| it.title() + "\n").collect(),
        _ => {
            let each = objects.iter().map(|it| {
                format
                    .print(&sorted(it.json.clone()))
                    .unwrap_or_else(Some)
                    .unwrap_or_default()
            });
            each.map(|text| {
                if matches!(format, Format::Yaml) {
                    text + "---\n"
                } else {
                    text
                }
            })
            .collect()
        }
    };
    let (out, kind) = (&mut cx.out, target.kind.key());
    if !flags.has("watch-only") {
        out.print(&print(&Vec::from_iter(&first), cx.session.store.now));
    }
    let mut known: BTreeMap<ObjectId, Object> =
        first.into_iter().map(|it| (it.id.clone(), it)).collect();
    let mut look = |store: &Store, record: &Record| {
        let Some(name) = concerns(record, &kind) else {
            return false;
        };
        let found = target.find_named(store, name);
        let is_gone = |id: &ObjectId| {
            name.is_none_or(|name| name == id.name) && found.iter().all(|it| it.id != *id)
        };
        for (_, object) in known
            .extract_if(.., |id, _| is_gone(id))
            .filter(|_| kind != "event")
        {
            out.print(&print(&[&object], record.t));
        }
        for object in found {
            if known
                .get(&object.id)
                .is_none_or(|old| old.json != object.json)
            {
                out.print(&print(&[&object], record.t));
                known.insert(object.id.clone(), object);
            }
        }
        false
    };
    let timeout = flags.timeout("request-timeout")?;
    cx.session
        .advance(cx.session.clock() + timeout.unwrap_or(WATCH), &mut look)?;
    if timeout.is_none() {
        cx.out.note(format!(
            "watched for {WATCH}. Give --request-timeout=10m to watch for another length of time."
        ));
    }
    Ok(())
}

pub fn describe(flags: &Flags, cx: &mut Context<'_>) -> Done {
    let targets = targets::read(&flags.words, flags, cx)?;
    if targets.is_empty() {
        return Err(format!(
            "error: You must specify the type of resource to describe. {API_RESOURCES}"
        ));
    }
    let (store, mut pages) = (&cx.session.store, Vec::new());
    for target in &targets {
        target.kind.require_modelled()?;
        let mut found = target.find(store);
        // A name that is not there stands for all that begin with it.
        if let Some(name) = target.name.as_ref().filter(|_| found.is_empty()) {
            found = store.list(&target.kind, target.namespace.as_deref(), None);
            found.retain(|object| object.id.name.starts_with(name));
            if found.is_empty() {
                cx.out.fail(&target.not_found());
            }
        }
        pages.extend(
            found
                .iter()
                .map(|object| print::describe::describe(object, store)),
        );
    }
    if pages.is_empty() && !cx.out.has_failed() {
        cx.out.warn(targets::none_found(&targets));
    }
    cx.out.print(&pages.join("\n\n"));
    Ok(())
}
