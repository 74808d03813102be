//! `--set [TARGET.]FIELD=YAML`. A manifest is patched before it is validated, so the same rules hold for both.

use super::manifest::canonical::fingerprint;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::catalog::Catalog;
use super::document::diagnostic::suggest;
use super::document::yaml::{self, Node, Value};
use super::manifest::autoscaler::scale_target;
use super::manifest::bundle::{Draft, Kind};
use super::manifest::known;
use super::scenario::keys;
use super::{Diagnostic, Diagnostics};
use crate::spec::{ObjectId, Origin, Source};

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    App,
    Container,
    Pod,
    Workload,
    Autoscaler,
}

pub struct Patch {
    /// As it was given.
    pub text: String,
    pub target: Option<String>,
    pub path: Vec<String>,
    pub level: Level,
    pub value: Node,
    /// Where the whole flag was written.
    pub origin: Origin,
}

/// A name that several levels have belongs to the first.
fn fields() -> impl Iterator<Item = (&'static str, Level)> {
    let app = keys::APP.iter().map(|key| (key.name, Level::App));
    let container = known::CONTAINER
        .legal()
        .filter(|name| !["name", "restartPolicy"].contains(name))
        .map(|name| (name, Level::Container));
    let pod = known::POD.legal().map(|name| (name, Level::Pod));
    let of_workloads = known::WORKLOAD_SPECS.iter().flat_map(|spec| spec.legal());
    let of_autoscalers = known::AUTOSCALER
        .legal()
        .chain(known::AUTOSCALER_V1.legal());
    app.chain(container)
        .chain(pod)
        .chain(of_workloads.map(|name| (name, Level::Workload)))
        .chain(of_autoscalers.map(|name| (name, Level::Autoscaler)))
}

pub fn level_of(name: &str) -> Option<Level> {
    fields().find(|field| field.0 == name).map(|field| field.1)
}

pub fn is_app_key(name: &str) -> bool {
    level_of(name) == Some(Level::App)
}

/// The YAML of a flag's value.
pub fn flag_value(flag: &str, text: &str, log: &Diagnostics) -> Result<Node, Diagnostic> {
    let source = Arc::new(Source {
        name: flag.to_owned(),
        text: text.to_owned(),
    });
    let null = Node {
        value: Value::Null,
        origin: Origin {
            source: source.clone(),
            start: 0,
            end: 0,
            line: 1,
        },
    };
    Ok(yaml::parse(&source, &mut yaml::Counts::default(), log)?
        .pop()
        .unwrap_or(null))
}

impl Patch {
    pub fn parse(text: &str, catalog: &Catalog, log: &Diagnostics) -> Result<Patch, Diagnostic> {
        let source = Arc::new(Source {
            name: "--set".to_owned(),
            text: text.to_owned(),
        });
        let origin = Origin {
            source,
            start: 0,
            end: text.find('=').unwrap_or(text.len()) as u32,
            line: 1,
        };
        let Some((left, value)) = text.split_once('=') else {
            return Err(Diagnostic::error("--set takes [TARGET.]FIELD=YAML")
                .at(&origin)
                .help("for example --set listen=80".to_owned()));
        };
        let (scope, last) = left.split_at(left.rfind('/').map_or(0, |slash| slash + 1));
        let mut path: Vec<String> = last
            .split('.')
            .take(crate::spec::limits::NESTING)
            .map(str::to_owned)
            .collect();
        let names_container = || catalog.target(Some(&path[0]), true).is_ok();
        let has_target = path.len() > 1
            && (!scope.is_empty()
                || names_container()
                    && (level_of(&path[0]).is_none() || level_of(&path[1]).is_some())
                || level_of(&path[0]).is_none() && level_of(&path[1]).is_some());
        let target = has_target.then(|| format!("{scope}{}", path.remove(0)));
        let Some(level) = level_of(&path[0]).filter(|_| has_target || scope.is_empty()) else {
            let help = suggest(&path[0], &fields().map(|field| field.0).collect::<Vec<_>>());
            return Err(Diagnostic::error(format!(
                "`{}` is no app key, and no field of a container, a pod, a workload or an autoscaler",
                path[0]
            ))
            .at(&origin)
            .help(help));
        };
        Ok(Patch {
            text: text.to_owned(),
            target,
            path,
            level,
            value: flag_value(&format!("--set {left}"), value, log)?,
            origin,
        })
    }

    pub fn steps(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }

    fn apply_to_autoscalers<'a>(
        &self,
        drafts: impl Iterator<Item = &'a mut Draft>,
        targets: BTreeSet<ObjectId>,
    ) -> Result<(), Diagnostic> {
        let path = [vec!["spec"], self.steps()].concat();
        let mut has_any = false;
        for draft in drafts.filter(|draft| draft.kind == Kind::Autoscaler) {
            if targets.contains(&scale_target(&draft.node, &draft.id.namespace)) {
                draft.node = draft.node.with(&path, &self.value);
                has_any = true;
            }
        }
        let message = format!(
            "`{}` is a field of an autoscaler, and that workload has none",
            self.path[0]
        );
        has_any
            .then_some(())
            .ok_or(Diagnostic::error(message).at(&self.origin))
    }

    /// Patches the workloads that it targets, and each later version of them that leaves the field as it was.
    pub fn apply<'a>(
        &self,
        drafts: impl Iterator<Item = &'a mut Draft>,
        catalog: &Catalog,
    ) -> Result<(), Diagnostic> {
        let found = catalog.target(self.target.as_deref(), self.level != Level::Container);
        let found = found
            .map_err(|(message, help)| Diagnostic::error(message).at(&self.origin).help(help))?;
        let found: BTreeSet<_> = found
            .into_iter()
            .map(|(entry, container)| (entry.id.clone(), container))
            .collect();
        if self.level == Level::Autoscaler {
            return self
                .apply_to_autoscalers(drafts, found.into_iter().map(|(id, _)| id).collect());
        }
        let mut originals = BTreeMap::new();
        for draft in drafts {
            let containers = draft
                .containers()
                .into_iter()
                .filter(|(name, ..)| found.contains(&(draft.id.clone(), name)));
            let mut places: Vec<(&str, String)> = containers
                .map(|(_, list, index)| (list, index.to_string()))
                .collect();
            places.truncate(if self.level == Level::Container {
                usize::MAX
            } else {
                1
            });
            let is_jobs_own = self.path[0] == "activeDeadlineSeconds"
                && matches!(draft.kind, Kind::Job | Kind::CronJob);
            for (list, index) in &places {
                let base = match self.level {
                    Level::Container => [draft.pod_path(), vec![list, index]].concat(),
                    Level::Pod if !is_jobs_own => draft.pod_path(),
                    _ if known::CRON_JOB.legal().any(|name| name == self.path[0]) => vec!["spec"],
                    _ => draft.spec_path(),
                };
                let path = [base, self.steps()].concat();
                let written = draft.node.at(&path).map(|node| fingerprint(node, &[]));
                if *originals
                    .entry((draft.id.clone(), path.join(".")))
                    .or_insert(written)
                    == written
                {
                    draft.node = draft.node.with(&path, &self.value);
                }
            }
        }
        Ok(())
    }
}
