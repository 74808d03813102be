//! The manifests of `-f`, and the API server's verdict on each.

use std::io;

use serde_json::{Value, json};

use super::flags::Flags;
use super::from_server;
use crate::input::yaml::Node;
use crate::input::{self, Diagnostic, Files, Options, Severity, to_json};
use crate::shell::objects::json::{set, word};
use crate::shell::objects::kinds::Kind;
use crate::shell::{Context, Done, not_simulated};
use crate::spec::{ObjectId, Values, limits, pattern};

const STDIN: &str = "STDIN";

pub struct Manifest {
    pub kind: Kind,
    pub id: ObjectId,
    /// With its namespace, if it is to have one.
    pub json: Value,
    /// It is empty for a manifest that a command has generated.
    pub file: String,
    node: Node,
}

/// Where a mistake is, and what to do, which kubectl does not say.
fn note_place(diagnostic: &Diagnostic, cx: &mut Context<'_>) {
    if let (Some(file), Some(line)) = (
        diagnostic.file().filter(|it| !it.is_empty()),
        diagnostic.line(),
    ) {
        let help = diagnostic
            .help
            .as_ref()
            .map(|help| format!(": {help}"))
            .unwrap_or_default();
        cx.out.note(format!("see line {line} of {file}{help}"));
    }
}

fn paths_below(path: &str, is_recursive: bool, depth: usize, cx: &Context<'_>) -> Vec<String> {
    let is_manifest = |path: &String| {
        [".yaml", ".yml", ".json"]
            .iter()
            .any(|ending| path.ends_with(ending))
    };
    let entries = cx.disk.list(path).unwrap_or_default().into_iter();
    let each = entries.flat_map(|entry| match cx.disk.list(&entry) {
        Some(_) if is_recursive && depth < limits::FOLDER_DEPTH => {
            paths_below(&entry, true, depth + 1, cx)
        }
        Some(_) => Vec::new(),
        None => Vec::from_iter(Some(entry).filter(is_manifest)),
    });
    each.collect()
}

/// What is wrong with one file is an error, after which the others are read.
pub fn read(flags: &Flags, cx: &mut Context<'_>) -> Done<Vec<Manifest>> {
    let mut texts = Vec::new();
    for given in flags
        .all("filename")
        .into_iter()
        .flat_map(|it| it.split(','))
    {
        if given.contains("://") {
            return Err(not_simulated("a download"));
        } else if given == "-" {
            texts.push((STDIN.to_owned(), cx.input.take().unwrap_or_default()));
            continue;
        }
        let is_folder = cx.disk.list(given).is_some();
        for path in if is_folder {
            paths_below(given, flags.has("recursive"), 0, cx)
        } else {
            vec![given.to_owned()]
        } {
            let text = cx.disk.read(&path).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => format!("error: the path \"{path}\" does not exist"),
                _ => format!("error: open {path}: {error}"),
            })?;
            texts.push((path, text));
        }
    }
    let mut manifests = Vec::new();
    for (file, text) in texts {
        manifests.extend(of_text(&file, &text, flags, cx));
    }
    Ok(manifests)
}

pub fn of_text(file: &str, text: &str, flags: &Flags, cx: &mut Context<'_>) -> Vec<Manifest> {
    let documents = match Files::documents(file, text) {
        Ok(documents) => documents,
        Err(error) => {
            // Go's parser counts lines from 0.
            let line = error.line().unwrap_or(1).saturating_sub(1).max(1);
            let problem = error
                .message
                .trim_start_matches("not valid YAML: ")
                .rsplit(", ")
                .next()
                .unwrap_or_default();
            cx.out.fail(&format!("error: error parsing {file}: error converting YAML to JSON: yaml: line {line}: {problem}"));
            note_place(&error, cx);
            return Vec::new();
        }
    };
    let is_list = |node: &Node| {
        node.text_at(&["kind"])
            .is_some_and(|kind| kind.ends_with("List"))
    };
    let nodes =
        documents
            .iter()
            .flat_map(|node| match node.get("items").filter(|_| is_list(node)) {
                Some(list) => list.items(),
                None => std::slice::from_ref(node),
            });
    let mut manifests = Vec::new();
    for node in nodes.filter(|node| !node.is_null()) {
        match identify(file, node, flags, cx) {
            Ok(manifest) => manifests.push(manifest),
            Err(message) => cx.out.fail(&message),
        }
    }
    manifests
}

fn identify(file: &str, node: &Node, flags: &Flags, cx: &Context<'_>) -> Done<Manifest> {
    let mut json = to_json(node);
    let unset = ["apiVersion", "kind"]
        .iter()
        .filter(|key| word(&json[key]).is_empty());
    let problems: Vec<String> = unset.map(|key| format!("{key} not set")).collect();
    if !problems.is_empty() {
        let problems = if let [only] = &problems[..] {
            only.clone()
        } else {
            format!("[{}]", problems.join(", "))
        };
        return Err(format!(
            "error: error validating \"{file}\": error validating data: {problems}; if you choose to ignore these errors, turn validation off with --validate=false"
        ));
    }
    let (name, own) = (
        word(&json["metadata"]["name"]),
        word(&json["metadata"]["namespace"]),
    );
    let (kind_name, api_version) = (word(&json["kind"]), word(&json["apiVersion"]));
    let known = Kind::of(&kind_name.to_ascii_lowercase());
    let is_served = known.api_version == api_version
        || api_version == "autoscaling/v1" && known.api_version == "autoscaling/v2";
    let kind = match () {
        () if known.name == kind_name && is_served => known,
        () if api_version.contains('.') => Kind::custom(&kind_name, &api_version),
        () => {
            return Err(format!(
                "error: resource mapping not found for name: \"{name}\" namespace: \"{own}\" from \"{file}\": no matches for kind \"{kind_name}\" in version \"{api_version}\"\nensure CRDs are installed first"
            ));
        }
    };
    let namespace = match flags.get("namespace") {
        Some(given) if !own.is_empty() && given != own => {
            return Err(format!(
                "error: the namespace from the provided object \"{own}\" does not match the namespace \"{given}\". You must pass '--namespace={own}' to perform this operation."
            ));
        }
        _ if own.is_empty() => cx.namespace(flags),
        _ => own,
    };
    if name.is_empty() && !json["metadata"]["generateName"].is_null() {
        return Err(not_simulated("`generateName`"));
    } else if name.is_empty() {
        return Err(format!(
            "error: error when retrieving current configuration of:\nfrom server for: \"{file}\": resource name may not be empty"
        ));
    }
    set(
        &mut json,
        &["metadata"],
        json!({"namespace": kind.is_namespaced().then_some(&namespace)}),
    );
    Ok(Manifest {
        id: kind.id(&namespace, &name),
        kind,
        json,
        file: file.to_owned(),
        node: node.clone(),
    })
}

impl Manifest {
    /// An error of the server's, as kubectl words it for a manifest that it was to create.
    pub fn refused(&self, reason: &str, message: &str) -> String {
        match &*self.file {
            "" if self.id.kind == "deployment" => {
                format!("error: failed to create deployment: {message}")
            }
            "" => from_server(reason, message),
            file => from_server(
                reason,
                &format!("error when creating \"{file}\": {message}"),
            ),
        }
    }

    /// Returns whether the API server accepts it and, if so, whether a scenario has a use for it.
    pub fn validate(&self, cx: &mut Context<'_>) -> Option<bool> {
        let options = Options {
            kubernetes: Some(cx.session.store.header.settings.version),
            values: Values::Shown,
            allows_empty: true,
            ..Options::default()
        };
        let mut errors = match input::load(&Files::of_manifest(self.node.clone()), &options) {
            Ok(loaded) => {
                return Some(
                    loaded.written.objects().next().is_some()
                        || !loaded.written.configs[0].is_empty(),
                );
            }
            Err(log) => log.to_vec(),
        };
        errors.retain(|it| it.severity == Severity::Error);
        cx.out.fail(&self.verdict(&errors));
        errors
            .iter()
            .take(3)
            .for_each(|error| note_place(error, cx));
        None
    }

    /// The API server decodes a manifest before it validates it.
    fn verdict(&self, errors: &[Diagnostic]) -> String {
        pattern!(
            WRONG_TYPE,
            r#"^([^ ]+): (?:Invalid value: (.).*: )?must be (an integer|a string|true or false|a list|a mapping|a single value)"#
        );
        pattern!(INDEX, r"\[\d+\]");
        let kind = &self.kind.name;
        let version = self.kind.api_version.rsplit('/').next().unwrap_or_default();
        let undecoded = |problem: String| {
            self.refused(
                "BadRequest",
                &format!(
                    "{kind} in version \"{version}\" cannot be handled as a {kind}: {problem}"
                ),
            )
        };
        let messages = errors.iter().map(|error| error.message.as_str());
        if let Some(found) = messages
            .clone()
            .find_map(|message| WRONG_TYPE.captures(message))
        {
            let given = match found.get(2).map(|first| first.as_str()) {
                Some("\"") => "string",
                Some("t" | "f" | "y" | "n" | "o") => "bool",
                Some("a") | None => "object",
                Some(_) => "number",
            };
            let wanted = match &found[3] {
                "an integer" => "int32",
                "true or false" => "bool",
                "a list" => "array",
                "a mapping" => "object",
                _ => "string",
            };
            let path = INDEX.replace_all(&found[1], "");
            return undecoded(format!(
                "json: cannot unmarshal {given} into Go struct field {}.{path} of type {wanted}",
                go_type(&path, kind)
            ));
        }
        let unknown: Vec<&str> = messages
            .clone()
            .filter(|message| message.starts_with("unknown field"))
            .collect();
        if !unknown.is_empty() {
            return undecoded(format!("strict decoding error: {}", unknown.join(", ")));
        }
        let problems = match errors {
            [only] => only.message.clone(),
            _ => messages.map(|message| format!("\n* {message}")).collect(),
        };
        format!("The {kind} \"{}\" is invalid: {problems}", self.id.name)
    }
}

/// The struct that has the last field of a path.
fn go_type(path: &str, kind: &str) -> String {
    match path.rsplit('.').nth(1).unwrap_or_default() {
        parent if parent.ends_with("Probe") => "Probe".to_owned(),
        "containers" | "initContainers" => "Container".to_owned(),
        "env" => "EnvVar".to_owned(),
        "ports" if kind == "Service" => "ServicePort".to_owned(),
        "ports" => "ContainerPort".to_owned(),
        "spec" if path.contains("template.") => "PodSpec".to_owned(),
        "spec" => format!("{kind}Spec"),
        _ => kind.to_owned(),
    }
}
