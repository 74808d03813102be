//! `kubectl scale` and `kubectl set image`.

use serde_json::json;

use super::flags::Flags;
use super::{from_server, targets};
use crate::shell::objects::defaults::CONTAINER_LISTS;
use crate::shell::objects::json::{items, word};
use crate::shell::{Context, Done, not_simulated};

pub fn scale(flags: &Flags, cx: &mut Context<'_>) -> Done {
    flags.require("replicas")?;
    let replicas = flags.number("replicas")?.filter(|count| *count >= 0);
    let replicas = replicas.ok_or("error: The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0")?;
    let targets = targets::read(&flags.words, flags, cx)?;
    targets::require_choice(&targets, flags)?;
    for target in &targets {
        let objects = target.find(&cx.session.store);
        if objects.is_empty() {
            let reason = target
                .name
                .as_ref()
                .map(|name| target.kind.not_found(name))
                .unwrap_or_default();
            cx.out
                .fail(format!("error: no objects passed to scale {reason}").trim_end());
        }
        for object in objects {
            if let Some(owner) = object
                .controller()
                .filter(|_| object.id.kind == "replicaset")
            {
                return Err(not_simulated(&format!(
                    "the scaling of a ReplicaSet of {owner}"
                )));
            } else if object.json["spec"]["replicas"].is_null() {
                cx.out.fail(&from_server(
                    "NotFound",
                    "the server could not find the requested resource",
                ));
                continue;
            }
            cx.act(json!({"scale": {"of": object.action_name(), "replicas": replicas}}))?;
            cx.out.say(format!("{} scaled", object.title()));
        }
    }
    Ok(())
}

pub fn set_image(flags: &Flags, cx: &mut Context<'_>) -> Done {
    let (pairs, names): (Vec<String>, Vec<String>) = flags
        .words
        .iter()
        .cloned()
        .partition(|word| word.contains('='));
    let targets = targets::read(&names, flags, cx)?;
    targets::require_choice(&targets, flags)?;
    for object in targets::find(&targets, flags, cx)? {
        if pairs.is_empty() {
            return Err("error: at least one image update is required".to_owned());
        } else if let Some(owner) = object.controller() {
            return Err(not_simulated(&format!("a change to what {owner} has made")));
        }
        let paths = [
            "/spec/template/spec",
            "/spec/jobTemplate/spec/template/spec",
            "/spec",
        ];
        let spec = paths
            .iter()
            .find_map(|path| object.json.pointer(path))
            .unwrap_or(&object.json);
        let mut is_updated = false;
        for (name, image) in pairs.iter().filter_map(|pair| pair.split_once('=')) {
            let all = CONTAINER_LISTS.iter().flat_map(|list| items(&spec[list]));
            let chosen: Vec<_> = all.filter(|it| name == "*" || it["name"] == name).collect();
            if chosen.is_empty() {
                cx.out
                    .fail(&format!("error: unable to find container named \"{name}\""));
            } else if image.trim().is_empty() {
                return Err(format!("error: invalid image format: {name}={image}"));
            }
            for container in chosen.iter().filter(|it| it["image"] != image) {
                cx.act(json!({"setImage": {"of": object.action_name(), "container": word(&container["name"]), "image": image}}))?;
                is_updated = true;
            }
        }
        if is_updated {
            cx.out.say(format!("{} image updated", object.title()));
        }
    }
    Ok(())
}
