//! `kubectl run`, `create deployment` and `create namespace`. Their fields are in the order of Go's structs.

use serde_json::{Value, json};

use super::flags::Flags;
use super::format::Format;
use super::{apply, manifests};
use crate::shell::objects::json::set;
use crate::shell::{Context, Done};

fn metadata(name: &str, labels: &Value, flags: &Flags, cx: &Context<'_>) -> Value {
    let mut metadata = json!({"name": name});
    set(
        &mut metadata,
        &[],
        json!({"namespace": flags.get("namespace"), "labels": labels}),
    );
    if cx.prints_null_timestamp() {
        metadata["creationTimestamp"] = Value::Null;
    }
    metadata
}

impl Context<'_> {
    fn prints_null_timestamp(&self) -> bool {
        let header = &self.session.store.header;
        !header
            .kubectl
            .unwrap_or(header.settings.version)
            .traits()
            .kubectl_omits_null_timestamp
    }
}

fn ports(flags: &Flags) -> Done<Option<Value>> {
    Ok(flags
        .number("port")?
        .map(|port| json!([{"containerPort": port}])))
}

fn only_name(flags: &Flags) -> Done<&str> {
    match &flags.words[..] {
        [name] => Ok(name),
        all => Err(flags.usage_error(&format!("exactly one NAME is required, got {}", all.len()))),
    }
}

fn submit(manifest: &Value, flags: &Flags, cx: &mut Context<'_>) -> Done {
    if apply::dry_run(flags)? == Some("client")
        && let Some(text) = Format::of(flags)?.print(manifest)?
    {
        cx.out.print(&text);
        return Ok(());
    }
    let manifests = manifests::of_text("", &manifest.to_string(), flags, cx);
    apply::submit(manifests, false, flags, cx)
}

fn key_and_value<'a>(text: &'a str, what: &str) -> Done<(&'a str, &'a str)> {
    text.split_once('=')
        .ok_or_else(|| format!("error: {what}: {text}"))
}

pub fn run(flags: &Flags, cx: &mut Context<'_>) -> Done {
    let image = flags.require("image")?;
    let (name, words) = flags
        .words
        .split_first()
        .ok_or_else(|| flags.usage_error("NAME is required for run"))?;
    let restart = flags.get("restart").unwrap_or("Always");
    if !["Always", "OnFailure", "Never"].contains(&restart) {
        return Err(flags.usage_error(&format!("invalid restart policy: {restart}")));
    }
    let labels = match flags.get("labels") {
        Some(text) => text
            .split(',')
            .map(|it| key_and_value(it, "unexpected label spec"))
            .collect::<Done<Value>>()?,
        None => json!({"run": name}),
    };
    let variable = |text| {
        key_and_value(text, "invalid env")
            .map(|(name, value)| json!({"name": name, "value": value}))
    };
    let variables: Vec<Value> = flags
        .all("env")
        .into_iter()
        .map(variable)
        .collect::<Done<_>>()?;
    let words = [words, &flags.after_dashes].concat();
    let key = if flags.has("command") {
        "command"
    } else {
        "args"
    };
    let mut container = json!({"name": name, "image": image});
    let fields = json!({
        key: (!words.is_empty()).then_some(&words), "ports": ports(flags)?, "env": (!variables.is_empty()).then_some(&variables),
        "resources": {}, "imagePullPolicy": flags.get("image-pull-policy"),
    });
    set(&mut container, &[], fields);
    let pod = json!({
        "kind": "Pod", "apiVersion": "v1", "metadata": metadata(name, &labels, flags, cx),
        "spec": {"containers": [container], "restartPolicy": restart, "dnsPolicy": "ClusterFirst"}, "status": {},
    });
    submit(&pod, flags, cx)
}

pub fn deployment(flags: &Flags, cx: &mut Context<'_>) -> Done {
    flags.require("image")?;
    let name = only_name(flags)?;
    let (labels, mut ports) = (json!({"app": name}), ports(flags)?);
    let containers = flags.all("image").into_iter().flat_map(|it| it.split(',')).map(|image| {
        let last = image.rsplit('/').next().and_then(|it| it.split([':', '@']).next());
        let mut container = json!({"name": last.unwrap_or_default().to_lowercase().replace(['_', '.'], "-"), "image": image});
        let command = (!flags.after_dashes.is_empty()).then_some(&flags.after_dashes);
        set(&mut container, &[], json!({"command": command, "ports": ports.take(), "resources": {}}));
        container
    });
    let mut template = json!({"metadata": {"labels": labels}, "spec": {"containers": containers.collect::<Value>()}});
    if cx.prints_null_timestamp() {
        template["metadata"]["creationTimestamp"] = Value::Null;
    }
    let deployment = json!({
        "kind": "Deployment", "apiVersion": "apps/v1", "metadata": metadata(name, &labels, flags, cx),
        "spec": {"replicas": flags.number("replicas")?.unwrap_or(1), "selector": {"matchLabels": labels}, "template": template, "strategy": {}},
        "status": {},
    });
    submit(&deployment, flags, cx)
}

pub fn namespace(flags: &Flags, cx: &mut Context<'_>) -> Done {
    let name = only_name(flags)?;
    submit(
        &json!({"kind": "Namespace", "apiVersion": "v1", "metadata": {"name": name}, "spec": {}, "status": {}}),
        flags,
        cx,
    )
}
