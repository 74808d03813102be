//! Picks the objects that podsim simulates out of a stream of manifests.

use std::collections::{BTreeMap, BTreeSet};

use super::canonical::as_written;
use super::container::UNNAMED;
use super::custom;
use super::scaled_object::ScaledObjects;
use crate::input::document::diagnostic::misspelling;
use crate::input::document::field::Field;
use crate::input::document::yaml::Node;
use crate::input::{Diagnostic, Diagnostics};
use crate::spec::{Assumption, Labels, ObjectId, plural};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Pod,
    StaticPod,
    Deployment,
    ReplicaSet,
    StatefulSet,
    DaemonSet,
    Job,
    CronJob,
    /// Any other kind with a pod template.
    Custom,
    Service,
    Budget,
    Autoscaler,
}

impl Kind {
    pub fn makes_pods(self) -> bool {
        !matches!(self, Kind::Service | Kind::Budget | Kind::Autoscaler)
    }
}

const KINDS: [(&str, Kind); 11] = [
    ("Pod", Kind::Pod),
    ("Deployment", Kind::Deployment),
    ("ReplicaSet", Kind::ReplicaSet),
    ("ReplicationController", Kind::ReplicaSet),
    ("StatefulSet", Kind::StatefulSet),
    ("DaemonSet", Kind::DaemonSet),
    ("Job", Kind::Job),
    ("CronJob", Kind::CronJob),
    ("Service", Kind::Service),
    ("PodDisruptionBudget", Kind::Budget),
    ("HorizontalPodAutoscaler", Kind::Autoscaler),
];

/// An object that has been recognised, and is yet to be patched and validated.
#[derive(Clone)]
pub struct Draft {
    pub id: ObjectId,
    pub kind: Kind,
    pub node: Node,
    /// `--only` has not left it out.
    pub picked: bool,
}

impl Draft {
    /// Where the controller's own fields are.
    pub fn spec_path(&self) -> Vec<&'static str> {
        if self.kind == Kind::CronJob {
            vec!["spec", "jobTemplate", "spec"]
        } else {
            vec!["spec"]
        }
    }

    pub fn pod_path(&self) -> Vec<&'static str> {
        let template: &[&str] = if matches!(self.kind, Kind::Pod | Kind::StaticPod) {
            &[]
        } else {
            &["template", "spec"]
        };
        [&self.spec_path()[..], template].concat()
    }

    /// What is wrong with them is reported later, and only if the draft is picked.
    pub fn labels_at(&self, path: &[&str]) -> Labels {
        let unreported = Diagnostics::default();
        self.node
            .at(path)
            .map(|node| Field::root(node, &unreported).labels())
            .unwrap_or_default()
    }

    pub fn template_labels(&self) -> Labels {
        let mut path = self.pod_path();
        path.pop();
        path.extend(["metadata", "labels"]);
        self.labels_at(&path)
    }

    /// Each container's name, its list and its index there.
    pub fn containers(&self) -> Vec<(&str, &'static str, usize)> {
        let pod = self.node.at(&self.pod_path());
        let lists = ["initContainers", "containers"]
            .into_iter()
            .filter_map(|list| Some((list, pod?.get(list)?.items())));
        lists
            .flat_map(|(list, items)| {
                (0..).zip(items).map(move |(index, item)| {
                    (item.text_at(&["name"]).unwrap_or(UNNAMED), list, index)
                })
            })
            .collect()
    }
}

/// Gathers objects over every batch of manifests, and has one line to say of those that it passed over.
pub struct Bundle<'a> {
    /// For objects that name none.
    namespace: &'a str,
    log: &'a Diagnostics,
    passed_over: BTreeMap<String, usize>,
    pub assumptions: Vec<Assumption>,
    /// The Secrets and ConfigMaps since this was last taken.
    pub configs: Vec<ObjectId>,
    pub scaled_objects: ScaledObjects,
}

impl<'a> Bundle<'a> {
    pub fn new(namespace: &'a str, log: &'a Diagnostics) -> Self {
        Bundle {
            namespace,
            assumptions: Vec::new(),
            log,
            passed_over: BTreeMap::new(),
            configs: Vec::new(),
            scaled_objects: ScaledObjects::default(),
        }
    }

    /// The objects of documents that are applied together. The files of the `unordered` ones may
    /// not define one object in two ways.
    pub fn drafts(&mut self, ordered: &[Node], unordered: &[Node]) -> Vec<Draft> {
        let mut drafts = Vec::new();
        ordered
            .iter()
            .for_each(|document| self.collect(document, None, &mut drafts));
        let first_unordered = drafts.len();
        unordered
            .iter()
            .for_each(|document| self.collect(document, None, &mut drafts));
        let mut places = BTreeMap::new();
        for (place, draft) in drafts.iter().enumerate() {
            if let Some(earlier) = places.insert(draft.id.clone(), place) {
                self.report_second(&drafts[earlier], draft, earlier < first_unordered);
            }
        }
        let kept = drafts
            .into_iter()
            .enumerate()
            .filter(|(place, draft)| places[&draft.id] == *place)
            .map(|(_, draft)| draft);
        let ids: BTreeSet<&ObjectId> = places.keys().collect();
        let (owned, drafts): (Vec<_>, Vec<_>) = kept.partition(|draft| {
            draft.kind.makes_pods() && owners(draft).any(|id| ids.contains(&id))
        });
        if !owned.is_empty() {
            self.log.add(Diagnostic::note(format!(
                "left out {} whose owners are in the input too",
                plural(owned.len() as u64, "object")
            )));
        }
        custom::follow_references(drafts, self.log)
    }

    fn report_second(&self, first: &Draft, second: &Draft, is_ordered: bool) {
        let (id, earlier, origin) = (
            second.id.qualified(),
            &first.node.origin,
            &second.node.origin,
        );
        if as_written(&first.node) == as_written(&second.node) {
            return;
        }
        let diagnostic = if is_ordered || earlier.source.name == origin.source.name {
            Diagnostic::warning(format!(
                "{id} is defined again, which replaces the one at {earlier}"
            ))
        } else {
            Diagnostic::error(format!(
                "{id} is defined again, and differs from the one at {earlier}"
            ))
            .help(
                "a cluster holds only one of them, so give podsim one file or folder at a time"
                    .to_owned(),
            )
        };
        self.log.add(diagnostic.at(origin));
    }

    pub fn finish(&self) {
        if !self.passed_over.is_empty() {
            let kinds: Vec<String> = self
                .passed_over
                .iter()
                .map(|(kind, count)| format!("{count} {kind}"))
                .collect();
            self.log.add(Diagnostic::note(format!(
                "passed over: {}",
                kinds.join(", ")
            )));
        }
    }

    /// The items of a typed list, such as a PodList, take their kind from it.
    pub fn collect(&mut self, node: &Node, implied: Option<&str>, drafts: &mut Vec<Draft>) {
        if !node.items().is_empty() {
            return node
                .items()
                .iter()
                .for_each(|item| self.collect(item, implied, drafts));
        }
        let Some(name) = node.text_at(&["kind"]).or(implied) else {
            return self.log.add(not_a_manifest(node));
        };
        if let Some(item_kind) = name
            .strip_suffix("List")
            .filter(|_| node.get("spec").is_none())
        {
            let items = node.get("items").map(Node::items).unwrap_or_default();
            return items.iter().for_each(|item| {
                self.collect(
                    item,
                    Some(item_kind).filter(|kind| !kind.is_empty()),
                    drafts,
                )
            });
        }
        let api_version = node.text_at(&["apiVersion"]).unwrap_or_default();
        if api_version.starts_with("kustomize.config.k8s.io") {
            return self.log.add(kustomization(node));
        }
        let is_built_in = !api_version.contains('.');
        let metadata = |key: &str| {
            node.text_at(&["metadata", key])
                .filter(|text| !text.is_empty())
        };
        let namespace = metadata("namespace").unwrap_or(self.namespace);
        let own_name = metadata("name")
            .or(metadata("generateName").map(|prefix| prefix.trim_end_matches('-')))
            .unwrap_or_default();
        if is_built_in && ["Secret", "ConfigMap"].contains(&name) {
            self.configs.push(ObjectId::new(name, namespace, own_name));
        }
        if name == "ScaledObject" {
            return self.scaled_objects.note(namespace, node);
        }
        let kind = match KINDS.iter().find(|kind| is_built_in && kind.0 == name) {
            Some(kind) => kind.1,
            None if is_built_in && let Some(near) = misspelling(name, KINDS.map(|kind| kind.0)) => {
                let error =
                    Diagnostic::error(format!("no kind \"{name}\" in version \"{api_version}\""));
                return self.log.add(
                    error
                        .at(&node.get("kind").unwrap_or(node).origin)
                        .help(format!("did you mean `{near}`?")),
                );
            }
            None => {
                return self.collect_custom(
                    node,
                    name,
                    ObjectId::new(name, namespace, own_name),
                    drafts,
                );
            }
        };
        drafts.push(Draft {
            id: ObjectId::new(name, namespace, own_name),
            kind,
            node: node.clone(),
            picked: true,
        });
    }

    fn collect_custom(&mut self, node: &Node, kind: &str, id: ObjectId, drafts: &mut Vec<Draft>) {
        if let Some(diagnostic) = custom::unreadable(node, &id) {
            let text = format!(
                "{}: its pods are left out, since podsim cannot read them",
                id.qualified()
            );
            self.assumptions.push(Assumption::of_manifests(text, ""));
            return self.log.add(diagnostic);
        }
        let workloads = custom::workloads(node, id);
        if workloads.is_empty() {
            *self.passed_over.entry(kind.to_owned()).or_default() += 1;
        }
        drafts.extend(workloads);
    }
}

/// Its owners and, for the pod of a ReplicaSet, the Deployment that the set's name gives away.
fn owners(draft: &Draft) -> impl Iterator<Item = ObjectId> {
    let references = draft
        .node
        .at(&["metadata", "ownerReferences"])
        .map(Node::items)
        .unwrap_or_default();
    let hash = draft
        .node
        .text_at(&["metadata", "labels", "pod-template-hash"]);
    references
        .iter()
        .filter_map(|owner| owner.text_at(&["kind"]).zip(owner.text_at(&["name"])))
        .flat_map(move |(kind, name)| {
            let deployment = hash
                .and_then(|hash| name.strip_suffix(hash)?.strip_suffix('-'))
                .map(|name| ("deployment", name));
            [Some((kind, name)), deployment]
                .into_iter()
                .flatten()
                .map(|(kind, name)| ObjectId::new(kind, &draft.id.namespace, name))
        })
}

fn kustomization(node: &Node) -> Diagnostic {
    let help = "build it first: kubectl kustomize FOLDER | podsim run -".to_owned();
    Diagnostic::error("this is a kustomization, not a manifest")
        .at(&node.origin)
        .help(help)
}

/// Whether a document without a kind shows that its folder has to be built or rendered.
pub fn needs_building(node: &Node) -> bool {
    is_kustomization(node) || is_chart(node)
}

fn is_kustomization(node: &Node) -> bool {
    let lists = ["resources", "bases", "patches", "patchesStrategicMerge"];
    node.origin.source.name.contains("kustomization.")
        || lists
            .iter()
            .any(|key| node.get(key).is_some_and(|list| !list.items().is_empty()))
}

fn is_chart(node: &Node) -> bool {
    ["apiVersion", "name", "version"]
        .iter()
        .all(|key| node.get(key).is_some())
}

fn not_a_manifest(node: &Node) -> Diagnostic {
    if is_kustomization(node) {
        return kustomization(node);
    }
    let (message, help) = match node.is_map() {
        true if is_chart(node) => (
            "this is a Helm chart, not a manifest",
            "render it first: helm template . | podsim run -",
        ),
        true => (
            "this document has no `kind`",
            "a manifest has `apiVersion` and `kind`, and a scenario has `manifests`",
        ),
        false => (
            "this is neither a manifest, a scenario nor a trace",
            "a manifest is a mapping with `apiVersion` and `kind`",
        ),
    };
    Diagnostic::error(message)
        .at(&node.origin)
        .help(help.to_owned())
}

/// What a dump's status says is wrong, if anything.
pub fn trouble_in_status(node: &Node) -> Option<String> {
    let status = node.get("status")?;
    let is_positive = |node: &Node, key: &str| {
        node.get(key)
            .and_then(Node::number)
            .is_some_and(|count| count > 0.0)
    };
    let lists = ["initContainerStatuses", "containerStatuses"]
        .into_iter()
        .filter_map(|key| status.get(key));
    let in_container = lists.flat_map(Node::items).find_map(|container| {
        let reasons = ["waiting", "terminated"]
            .into_iter()
            .filter_map(|state| container.text_at(&["state", state, "reason"]));
        let reason = reasons
            .into_iter()
            .find(|reason| !["Completed", "ContainerCreating", "PodInitializing"].contains(reason));
        let is_unready = container.at(&["state", "running"]).is_some()
            && container.get("ready").and_then(Node::boolean) == Some(false);
        reason
            .or(is_positive(container, "restartCount").then_some("restarts"))
            .or(is_unready.then_some("an unready container"))
    });
    let counted = [
        ("failed", "failed pods"),
        ("unavailableReplicas", "unavailable pods"),
        ("numberUnavailable", "unavailable pods"),
    ];
    let in_counts = counted
        .into_iter()
        .find(|(key, _)| is_positive(status, key))
        .map(|(_, what)| what);
    in_container
        .or(in_counts)
        .or(status
            .text_at(&["phase"])
            .filter(|phase| *phase == "Failed"))
        .map(str::to_owned)
}
