//! Turns the names that a scenario or a flag uses into objects and containers.

use std::collections::{BTreeMap, BTreeSet};

use super::document::diagnostic::suggest;
use super::document::field::Field;
use super::manifest::bundle::{Draft, Kind};
use crate::spec::{DEFAULT_NAMESPACE, ObjectId, PodSelection, canonical_kind};

/// An object, over all the versions of it that are applied.
pub struct Entry {
    pub id: ObjectId,
    /// `None` for an operator's object.
    pub kind: Option<Kind>,
    pub picked: bool,
    pub containers: BTreeSet<String>,
}

impl Entry {
    pub fn is_workload(&self) -> bool {
        self.kind.is_some_and(Kind::makes_pods)
    }

    fn is_called(&self, kind: Option<&str>, namespace: Option<&str>) -> bool {
        let is_kind =
            |kind: &str| self.id.kind == kind || kind == "job" && self.id.kind == "cronjob";
        kind.is_none_or(|kind| is_kind(&canonical_kind(kind)))
            && namespace.is_none_or(|namespace| self.id.namespace == namespace)
    }
}

/// Why a name gave nothing: a message and a help.
pub type Miss = (String, Option<String>);

#[derive(Default)]
pub struct Catalog {
    entries: Vec<Entry>,
    by_name: BTreeMap<String, Vec<usize>>,
    by_container: BTreeMap<String, Vec<usize>>,
}

fn listed(names: impl Iterator<Item = String>) -> String {
    let names: Vec<String> = names.take(31).collect();
    names[..names.len().min(30)].join(", ") + if names.len() > 30 { ", ..." } else { "" }
}

impl Catalog {
    pub fn add_draft(&mut self, draft: &Draft) {
        let index = self.add(&draft.id, Some(draft.kind), draft.picked);
        for (name, ..) in draft.containers() {
            if self.entries[index].containers.insert(name.to_owned()) {
                self.by_container
                    .entry(name.to_owned())
                    .or_default()
                    .push(index);
            }
        }
    }

    pub fn add(&mut self, id: &ObjectId, kind: Option<Kind>, picked: bool) -> usize {
        let same_name = self.by_name.entry(id.name.clone()).or_default();
        let index = same_name
            .iter()
            .copied()
            .find(|&index| self.entries[index].id == *id)
            .unwrap_or_else(|| {
                same_name.push(self.entries.len());
                self.entries.push(Entry {
                    id: id.clone(),
                    kind,
                    picked,
                    containers: BTreeSet::new(),
                });
                self.entries.len() - 1
            });
        self.entries[index].picked = picked;
        index
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Entry> {
        self.by_name
            .get(name)
            .into_iter()
            .flatten()
            .map(|&index| &self.entries[index])
    }

    /// `text` is `[KIND/][NAMESPACE/]NAME`.
    pub fn matching(&self, text: &str, accept: impl Fn(&Entry) -> bool) -> Vec<&Entry> {
        let parts: Vec<&str> = text.split('/').collect();
        let is_match = |entry: &&Entry| match parts[..] {
            [_] => true,
            [first, _] => entry.is_called(Some(first), None) || entry.is_called(None, Some(first)),
            [kind, namespace, _] => entry.is_called(Some(kind), Some(namespace)),
            _ => false,
        };
        self.named(parts[parts.len() - 1])
            .filter(is_match)
            .filter(|entry| accept(entry))
            .collect()
    }

    pub fn miss(&self, text: &str, what: &str, accept: impl Fn(&Entry) -> bool) -> Miss {
        let accepted = self
            .entries
            .iter()
            .filter(|entry| accept(entry))
            .take(10_000);
        let names: Vec<String> = accepted
            .map(|entry| {
                if text.contains('/') {
                    entry.id.qualified()
                } else {
                    entry.id.name.clone()
                }
            })
            .collect();
        (format!("`{text}` matches no {what}"), suggest(text, &names))
    }

    /// The one object that a field names. `None` with no error is one that `--only` has left out.
    pub fn find(
        &self,
        field: &Field<'_>,
        what: &str,
        accept: impl Fn(&Entry) -> bool,
    ) -> Option<&Entry> {
        let text = field.text()?;
        let mut found = self.matching(text, &accept);
        // A budget or an autoscaler as a rule has its workload's name, which by itself means the workload.
        let is_main = |entry: &&Entry| !matches!(entry.kind, Some(Kind::Budget | Kind::Autoscaler));
        if found.iter().any(is_main) {
            found.retain(is_main);
        }
        if found.len() > 1 && found.iter().any(|entry| entry.picked) {
            found.retain(|entry| entry.picked);
        }
        let (message, help) = match found[..] {
            [entry] => return entry.picked.then_some(entry),
            [] if field.log.is_full() => (format!("`{text}` matches no {what}"), None),
            [] => self.miss(text, what, accept),
            _ => {
                let choices = found.iter().map(|entry| {
                    format!("{}/{}/{}", entry.id.kind, entry.id.namespace, entry.id.name)
                });
                (
                    format!("`{text}` is ambiguous"),
                    Some(format!("write one of {}", listed(choices))),
                )
            }
        };
        field.error_with(message, help);
        None
    }

    pub fn of_kind(&self, field: &Field<'_>, kind: &str) -> Option<&Entry> {
        self.find(field, kind, |entry| entry.is_called(Some(kind), None))
    }

    /// A workload's name for all of its pods, or the name of one of them. Either may follow `pod/`.
    pub fn pods(&self, field: &Field<'_>) -> Option<(PodSelection, &Entry)> {
        let whole = field.text()?;
        let text = whole
            .split_once('/')
            .filter(|(kind, _)| canonical_kind(kind) == "pod")
            .map_or(whole, |(_, rest)| rest);
        let mut found = self.matching(text, Entry::is_workload);
        // `pod/web` is the pod of that name, though a Deployment has it too.
        let is_pod = |entry: &&Entry| entry.kind == Some(Kind::Pod);
        if text != whole && found.iter().any(is_pod) {
            found.retain(is_pod);
        }
        if let [entry] = found[..] {
            return entry.picked.then(|| {
                (
                    PodSelection {
                        owner: entry.id.clone(),
                        name: None,
                    },
                    entry,
                )
            });
        }
        if let Some(entry) = self.owner_of_pod(text).filter(|_| found.is_empty()) {
            let name = text.rsplit('/').next().map(str::to_owned);
            return entry.picked.then(|| {
                (
                    PodSelection {
                        owner: entry.id.clone(),
                        name,
                    },
                    entry,
                )
            });
        }
        let entry = self.find(field, "pod or workload", Entry::is_workload)?;
        Some((
            PodSelection {
                owner: entry.id.clone(),
                name: None,
            },
            entry,
        ))
    }

    fn owner_of_pod(&self, text: &str) -> Option<&Entry> {
        text.rmatch_indices('-').take(3).find_map(|(cut, _)| {
            let suffix: Vec<&str> = text[cut + 1..].split('-').collect();
            let fits = |entry: &Entry| match (entry.kind, &suffix[..]) {
                (Some(Kind::StatefulSet), [ordinal]) => ordinal.parse::<u32>().is_ok(),
                (Some(Kind::Deployment), [hash, random]) => hash.len() == 10 && random.len() == 5,
                (Some(Kind::StaticPod), ["node", "1"]) => true,
                // With a Job's minute, a pod's index, or both.
                (Some(Kind::Job | Kind::CronJob), [numbers @ .., random]) => {
                    random.len() == 5 && numbers.iter().all(|it| it.parse::<u64>().is_ok())
                }
                (Some(Kind::ReplicaSet | Kind::DaemonSet | Kind::Custom), [random]) => {
                    random.len() == 5
                }
                _ => false,
            };
            self.matching(&text[..cut], fits).first().copied()
        })
    }

    /// The containers of `[[NAMESPACE/]WORKLOAD/]CONTAINER`, where any part may be `*`. With no target there must be
    /// no choice. `whole` is for a field of the pod or the workload, so that containers of one pod are no choice.
    pub fn target(&self, target: Option<&str>, whole: bool) -> Result<Vec<(&Entry, &str)>, Miss> {
        let text = target.unwrap_or("*");
        let (workload, container) = text
            .rsplit_once('/')
            .map_or((None, text), |(workload, container)| {
                (Some(workload), container)
            });
        let entries: Vec<&Entry> = match workload {
            Some(workload) if !workload.ends_with('*') => {
                self.matching(workload.trim_start_matches("*/"), Entry::is_workload)
            }
            _ if container == "*" => self.entries.iter().collect(),
            _ => self
                .by_container
                .get(container)
                .into_iter()
                .flatten()
                .map(|&index| &self.entries[index])
                .collect(),
        };
        let namespace = workload
            .and_then(|workload| workload.strip_suffix("/*"))
            .filter(|namespace| *namespace != "*");
        let entries = entries
            .into_iter()
            .filter(|entry| entry.is_called(None, namespace));
        let mut found: Vec<(&Entry, &str)> = entries
            .flat_map(|entry| {
                entry
                    .containers
                    .iter()
                    .map(move |name| (entry, name.as_str()))
            })
            .collect();
        found.retain(|(_, name)| container == "*" || *name == container);
        if found.is_empty() {
            return match whole && container != "*" {
                true => self
                    .target(Some(&format!("{text}/*")), true)
                    .map_err(|_| self.no_container(text)),
                false => Err(self.no_container(text)),
            };
        }
        found.retain(|(entry, _)| entry.picked);
        let spans_workloads = found.iter().any(|(entry, _)| entry.id != found[0].0.id);
        let is_ambiguous = match target {
            None => spans_workloads || !whole && found.len() > 1,
            Some(text) => {
                spans_workloads
                    && text != "*"
                    && !workload.is_some_and(|workload| workload.contains('*'))
            }
        };
        if is_ambiguous {
            let message = target.map_or(
                "there is more than one container to choose from".to_owned(),
                |text| format!("`{text}` is ambiguous"),
            );
            let all = if container == "*" {
                "*".to_owned()
            } else {
                format!("*/{container}")
            };
            let choices = listed(found.iter().map(|(entry, name)| self.spell(entry, name)));
            return Err((
                message,
                Some(format!("name one of {choices}; or `{all}` for all")),
            ));
        }
        Ok(found)
    }

    fn no_container(&self, text: &str) -> Miss {
        let all = self
            .entries
            .iter()
            .flat_map(|entry| entry.containers.iter().map(move |name| (entry, name)))
            .take(10_000);
        let is_long = text.contains('/') || self.by_name.contains_key(text);
        let names: BTreeSet<String> = all
            .map(|(entry, name)| {
                if is_long {
                    self.spell(entry, name)
                } else {
                    name.clone()
                }
            })
            .collect();
        (
            format!("`{text}` matches no container"),
            suggest(text, &Vec::from_iter(names)),
        )
    }

    /// A target for this container and no other.
    fn spell(&self, entry: &Entry, container: &str) -> String {
        let namesakes: Vec<&Entry> = self
            .named(&entry.id.name)
            .filter(|other| other.is_workload() && other.id != entry.id)
            .collect();
        let ObjectId {
            kind,
            namespace,
            name,
        } = &entry.id;
        match namesakes
            .iter()
            .any(|other| other.id.namespace == *namespace)
        {
            _ if namesakes.is_empty() => format!("{name}/{container}"),
            false => format!("{namespace}/{name}/{container}"),
            true if namespace == DEFAULT_NAMESPACE => format!("{kind}/{name}/{container}"),
            true => format!("{kind}/{namespace}/{name}/{container}"),
        }
    }

    /// The shortest target for this container.
    pub fn shortest(&self, id: &ObjectId, container: &str) -> String {
        let entry = self.named(&id.name).find(|entry| entry.id == *id);
        match entry.filter(|_| {
            self.by_container
                .get(container)
                .is_some_and(|owners| owners.len() > 1)
        }) {
            Some(entry) => self.spell(entry, container),
            None => container.to_owned(),
        }
    }
}
