//! `kubectl apply` and `kubectl create -f`.

use serde_json::{Value, json};

use super::admission;
use super::flags::Flags;
use super::format::Format;
use super::manifests::{self, Manifest};
use super::merge::merged;
use crate::shell::objects::defaults::{admit, defaulted};
use crate::shell::objects::json::{mapping, set};
use crate::shell::print::sorted;
use crate::shell::session::Mark;
use crate::shell::{Context, Done, not_simulated};

/// What a manifest comes to.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Created,
    Configured,
    /// It was made by a command other than `apply`.
    Adopted,
    Unchanged,
}

pub fn apply(flags: &Flags, cx: &mut Context<'_>) -> Done {
    of_files(flags, true, cx)
}

pub fn create(flags: &Flags, cx: &mut Context<'_>) -> Done {
    match flags.words.first() {
        Some(kind) => Err(not_simulated(&format!("`kubectl create {kind}`"))),
        None => of_files(flags, false, cx),
    }
}

fn of_files(flags: &Flags, may_update: bool, cx: &mut Context<'_>) -> Done {
    if flags.get("filename").is_none() {
        return Err("error: must specify one of -f and -k".to_owned());
    } else if !flags.words.is_empty() {
        return Err(flags.usage_error(&format!("Unexpected args: [{}]", flags.words.join(" "))));
    }
    let manifests = manifests::read(flags, cx)?;
    if manifests.is_empty() && !cx.out.has_failed() {
        return Err(format!(
            "error: no objects passed to {}",
            if may_update { "apply" } else { "create" }
        ));
    }
    submit(manifests, may_update, flags, cx)
}

/// `client`, `server`, or `None` for a real run.
pub fn dry_run(flags: &Flags) -> Done<Option<&str>> {
    match flags.get("dry-run") {
        None | Some("none" | "false") => Ok(None),
        Some("client" | "true") => Ok(Some("client")),
        Some("server") => Ok(Some("server")),
        Some(other) => Err(format!(
            "error: Invalid dry-run value ({other}). Must be \"none\", \"server\", or \"client\"."
        )),
    }
}

/// Sends the API server all that it accepts, as one action.
pub fn submit(
    manifests: Vec<Manifest>,
    may_update: bool,
    flags: &Flags,
    cx: &mut Context<'_>,
) -> Done {
    let (format, dry_run) = (Format::of(flags)?, dry_run(flags)?);
    let (mut accepted, mut applied, mut marks) =
        (Vec::<(Manifest, Effect)>::new(), Vec::new(), Vec::new());
    for mut manifest in manifests {
        let Some(is_simulated) = (if dry_run == Some("client") {
            Some(false)
        } else {
            manifest.validate(cx)
        }) else {
            continue;
        };
        let namespace = &manifest.id.namespace;
        let comes_with_it = accepted
            .iter()
            .any(|(other, _)| other.id.kind == "namespace" && other.id.name == *namespace);
        if dry_run != Some("client")
            && manifest.kind.is_namespaced()
            && !cx.session.store.has_namespace(namespace)
            && !comes_with_it
        {
            cx.out.fail(
                &manifest.refused("NotFound", &format!("namespaces \"{namespace}\" not found")),
            );
            continue;
        }
        let declared = manifest.json.clone();
        let admitted = match dry_run {
            Some("client") => Ok(()),
            _ => admission::admit(
                &manifest,
                accepted.iter().map(|it| &it.0),
                &cx.session.store,
            ),
        };
        let may_exist = may_update || dry_run == Some("client");
        let effect = match admitted.and_then(|()| effect_of(&mut manifest, may_exist, cx)) {
            Ok(effect) => effect,
            Err(message) => {
                cx.out.fail(&message);
                continue;
            }
        };
        if effect != Effect::Unchanged {
            let json = manifest.json.clone();
            applied.extend(is_simulated.then(|| json.clone()));
            let is_declared = may_update || flags.has("save-config");
            marks.push((
                manifest.id.clone(),
                Mark::Made {
                    whole: json,
                    last_applied: is_declared.then_some(declared),
                },
            ));
        }
        accepted.push((manifest, effect));
    }
    let mut refusals = Vec::new();
    if dry_run.is_none() && !marks.is_empty() {
        refusals = cx.session.act(
            (!applied.is_empty()).then(|| json!({"apply": applied})),
            marks,
        )?;
    }
    for (manifest, effect) in &accepted {
        if *effect == Effect::Adopted {
            cx.out.warn(missing_annotation(manifest));
        }
        match refusals.iter().find(|(id, _)| *id == manifest.id) {
            Some((_, message)) => cx.out.fail(message),
            None => report(manifest, *effect, &format, dry_run, cx)?,
        }
        if let Some(target) = cx.session.store.missing_target(&manifest.id) {
            cx.out.note(format!(
                "it has nothing to scale until there is a {target}."
            ));
        }
    }
    Ok(())
}

fn missing_annotation(manifest: &Manifest) -> String {
    format!(
        "Warning: resource {}/{} is missing the kubectl.kubernetes.io/last-applied-configuration annotation which is required by kubectl apply. \
        kubectl apply should only be used on resources created declaratively by either kubectl create --save-config or kubectl apply. \
        The missing annotation will be patched automatically.",
        manifest.kind.plural(),
        manifest.id.name
    )
}

fn report(
    manifest: &Manifest,
    effect: Effect,
    format: &Format,
    dry_run: Option<&str>,
    cx: &mut Context<'_>,
) -> Done {
    let stored = cx
        .session
        .store
        .get(&manifest.id)
        .filter(|_| dry_run.is_none());
    let title = format!(
        "{}/{}",
        manifest.kind.singular_with_group(),
        manifest.id.name
    );
    let verb = ["created", "configured", "configured", "unchanged"][effect as usize];
    match (
        format.print(&sorted(stored.map_or(manifest.json.clone(), |it| it.json)))?,
        dry_run,
    ) {
        (Some(text), _) => cx.out.print(&text),
        _ if matches!(format, Format::Name) => cx.out.say(title),
        (_, Some("client")) => cx.out.say(format!("{title} {verb} (dry run)")),
        (_, Some(_)) => cx.out.say(format!("{title} {verb} (server dry run)")),
        (_, None) => cx.out.say(format!("{title} {verb}")),
    }
    Ok(())
}

fn effect_of(manifest: &mut Manifest, may_update: bool, cx: &mut Context<'_>) -> Done<Effect> {
    let (store, id) = (&cx.session.store, &manifest.id);
    let (live, mark) = (store.get(id), cx.session.mark_of(id));
    let earlier = match (&live, mark) {
        (Some(_), _) => store.manifest(id),
        (None, Some(Mark::Made { whole, .. })) if !store.has_had(id) => {
            Some(defaulted(whole.clone()))
        }
        _ => return Ok(Effect::Created),
    };
    let is_deleting = live
        .as_ref()
        .is_some_and(|it| !it.json["metadata"]["deletionTimestamp"].is_null());
    if !may_update {
        let state = if is_deleting {
            "object is being deleted: "
        } else {
            ""
        };
        return Err(manifest.refused(
            "AlreadyExists",
            &format!(
                "{state}{} \"{}\" already exists",
                manifest.kind.resource(),
                id.name
            ),
        ));
    } else if is_deleting {
        cx.out.warn(format!(
            "Warning: Detected changes to resource {} which is currently being deleted.",
            id.name
        ));
        return Ok(Effect::Unchanged);
    } else if let Some(owner) = live.as_ref().and_then(|it| it.controller()) {
        return Err(not_simulated(&format!("a change to what {owner} has made")));
    }
    if let (Some(live), Some(earlier), "pod") = (&live, &earlier, &*id.kind) {
        leave_out_additions(&mut manifest.json, &live.json, earlier);
    }
    if let Some(Mark::Made {
        whole,
        last_applied,
    }) = mark
    {
        let mut whole = whole.clone();
        // It may have been scaled since.
        if let Some((replicas, live)) = whole.pointer_mut("/spec/replicas").zip(earlier.as_ref()) {
            *replicas = live["spec"]["replicas"].clone();
        }
        manifest.json = merged(
            &whole,
            last_applied.as_ref().unwrap_or(&Value::Null),
            &manifest.json,
        );
        if last_applied.is_none() {
            return Ok(Effect::Adopted);
        }
    }
    let is_same = earlier.is_some_and(|mut earlier| {
        set(
            &mut earlier,
            &["metadata"],
            json!({"namespace": manifest.json["metadata"]["namespace"]}),
        );
        earlier == defaulted(manifest.json.clone())
    });
    Ok(if is_same || id.kind == "namespace" && mark.is_none() {
        Effect::Unchanged
    } else {
        Effect::Configured
    })
}

/// A pod that was saved with `get -o yaml` has what the cluster added, and that is no change.
fn leave_out_additions(pod: &mut Value, live: &Value, earlier: &Value) {
    let mut added = json!({"nodeName": live["spec"]["nodeName"]});
    admit(&mut added);
    mapping(pod, &["spec"])
        .retain(|key, value| added[key] != *value || !earlier["spec"][key].is_null());
}
