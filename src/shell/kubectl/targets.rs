//! The objects that a command's arguments stand for (kubectl's `resource.Builder`).

use super::flags::Flags;
use super::selector::Selectors;
use super::{from_server, manifests};
use crate::shell::objects::kinds::{self, Kind};
use crate::shell::objects::{Object, Store};
use crate::shell::{Context, Done};
use crate::spec::ObjectId;

pub const NO_RESOURCES: &str =
    "error: You must provide one or more resources by argument or filename.
Example resource specifications include:
   '-f rsrc.yaml'
   '--filename=rsrc.json'
   '<resource> <name>'
   '<resource>'";

/// One object by its name, or all of a kind that the selectors leave.
pub struct Target {
    pub kind: Kind,
    /// `None` is every one.
    pub namespace: Option<String>,
    pub name: Option<String>,
    /// The file that names it.
    pub file: Option<String>,
    selectors: Selectors,
}

impl Target {
    pub fn id(&self) -> Option<ObjectId> {
        Some(self.kind.id(
            self.namespace.as_deref().unwrap_or_default(),
            self.name.as_deref()?,
        ))
    }

    pub fn find(&self, store: &Store) -> Vec<Object> {
        self.find_named(store, self.name.as_deref())
    }

    /// Those of its objects that have this name.
    pub fn find_named(&self, store: &Store, name: Option<&str>) -> Vec<Object> {
        let mut all = store.list(&self.kind, self.namespace.as_deref(), name);
        all.retain(|object| {
            self.selectors.select(object)
                && self.name.as_ref().is_none_or(|it| *it == object.id.name)
        });
        all
    }

    pub fn not_found(&self) -> String {
        from_server(
            "NotFound",
            &self
                .kind
                .not_found(self.name.as_deref().unwrap_or_default()),
        )
    }
}

/// It is empty where nothing is named.
pub fn read(words: &[String], flags: &Flags, cx: &mut Context<'_>) -> Done<Vec<Target>> {
    let namespace = (!flags.has("all-namespaces")).then(|| cx.namespace(flags));
    let target = |kind: Kind, name: Option<&str>| -> Done<Target> {
        let selectors = Selectors::of(flags, &kind)?;
        Ok(Target {
            kind,
            namespace: namespace.clone(),
            name: name.map(str::to_owned),
            file: None,
            selectors,
        })
    };
    let mut targets = Vec::new();
    for manifest in manifests::read(flags, cx)? {
        let named = target(manifest.kind, Some(&manifest.id.name))?;
        targets.push(Target {
            namespace: Some(manifest.id.namespace),
            file: Some(manifest.file),
            ..named
        });
    }
    let store = &cx.session.store;
    match words {
        [] => {}
        _ if words.iter().any(|word| word.contains('/')) => {
            for word in words {
                let (kind, name) = word.split_once('/').ok_or(
                    "error: there is no need to specify a resource type as a separate argument when passing arguments in resource/name form \
                    (e.g. 'kubectl get resource/<resource_name>' instead of 'kubectl get resource resource/<resource_name>'",
                )?;
                targets.push(target(Kind::named(kind, store)?, Some(name))?);
            }
        }
        [types, names @ ..] => {
            for word in types.split(',').filter(|word| !word.is_empty()) {
                for kind in if word == "all" {
                    kinds::ALL.to_vec()
                } else {
                    vec![Kind::named(word, store)?]
                } {
                    if names.is_empty() {
                        targets.push(target(kind.clone(), None)?);
                    }
                    for name in names {
                        targets.push(target(kind.clone(), Some(name))?);
                    }
                }
            }
        }
    }
    let is_named = targets
        .iter()
        .any(|it| it.name.is_some() && it.file.is_none());
    if is_named && flags.get("selector").is_some() {
        return Err("error: name cannot be provided when a selector is specified".to_owned());
    }
    if is_named && namespace.is_none() && targets.iter().any(|it| it.kind.is_namespaced()) {
        return Err(
            "error: a resource cannot be retrieved by name across all namespaces".to_owned(),
        );
    }
    Ok(targets)
}

/// For a command that does not take all of a kind unless it is told to.
pub fn require_choice(targets: &[Target], flags: &Flags) -> Done {
    if targets.is_empty() {
        return Err(NO_RESOURCES.to_owned());
    }
    if targets.iter().any(|it| it.name.is_none())
        && !flags.has("all")
        && !Selectors::are_given(flags)
    {
        return Err("error: resource(s) were provided, but no name was specified".to_owned());
    }
    Ok(())
}

/// Each name that is not there is an error, after which the command goes on.
pub fn find(targets: &[Target], flags: &Flags, cx: &mut Context<'_>) -> Done<Vec<Object>> {
    let mut objects = Vec::new();
    for target in targets {
        target.kind.require_modelled()?;
        let found = target.find(&cx.session.store);
        if found.is_empty() && target.name.is_some() && !flags.has("ignore-not-found") {
            cx.out.fail(&target.not_found());
        }
        objects.extend(found);
    }
    Ok(objects)
}

pub fn none_found(targets: &[Target]) -> String {
    match targets
        .first()
        .filter(|it| it.kind.is_namespaced())
        .and_then(|it| it.namespace.as_ref())
    {
        Some(namespace) => format!("No resources found in {namespace} namespace."),
        None => "No resources found".to_owned(),
    }
}
