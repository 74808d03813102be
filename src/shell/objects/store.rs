//! Follows a simulation, and keeps what the API server would have.

use std::collections::{BTreeMap, VecDeque};
use std::net::Ipv4Addr;
use std::sync::Arc;

use serde_json::Value;

use super::defaults::defaulted;
use crate::input::Loaded;
use crate::kernel::{Id, Time};
use crate::spec::{
    Condition, ConditionStatus, ConditionType, DEFAULT_NAMESPACE, Labels, NodeId, ObjectId, Taint,
    WallClock, Workload,
};
use crate::trace::{
    ActionTaken, Aside, Body, ClusterState, Conditions, EndpointConditions, Header, MadePod,
    NodeChange, Record, Row, StoredWorkload,
};
use crate::view::folded::Folded;

/// The nodes and the namespaces are there this long before the session.
pub const BEFORE_THE_SESSION: Time = Time::secs(-2 * 3600);
pub const CHANGE_CAUSE: &str = "kubernetes.io/change-cause";

/// By name: each time that it was made or deleted, and whether it exists from then on.
pub type Namespaces = BTreeMap<String, Vec<(Time, bool)>>;

/// One template of a workload. For a Deployment it is a ReplicaSet.
#[derive(Clone)]
pub struct Revision {
    pub name: String,
    /// It rises when the workload comes back to the template.
    pub number: u32,
    pub change_cause: Option<String>,
    pub(super) spec: usize,
    pub(super) images: Vec<String>,
    pub(super) restarts: u32,
    pub(super) created: Time,
}

pub(super) struct KnownWorkload {
    pub stored: StoredWorkload,
    /// The template that it has, which a paused Deployment has not rolled out.
    pub template: Revision,
    /// By their numbers.
    pub revisions: Vec<Revision>,
    /// The time of each `rollout restart`.
    pub restarted: Vec<Time>,
}

pub(super) struct KnownPod {
    pub made: MadePod,
    pub template: Revision,
    pub started: Option<Time>,
    pub has_had_sandbox: bool,
}

impl KnownPod {
    pub fn ip(&self) -> Option<Ipv4Addr> {
        self.has_had_sandbox.then_some(self.made.ip)
    }
}

#[derive(Default)]
pub(super) struct EventsOfObject {
    pub folded: Folded,
    /// These two are a pod's.
    pub spec: Option<usize>,
    pub node: Option<Arc<str>>,
}

pub struct Store {
    pub header: Header,
    pub state: ClusterState,
    pub now: Time,
    pub latest_record: Option<Time>,
    /// The actions, and the steps of drains, at that instant.
    latest: Vec<Body>,
    wall_clock: WallClock,
    /// The labels and the taints of each node, spare ones too.
    pub(super) node_marks: Vec<(Labels, Vec<Taint>)>,
    pub(super) namespaces: Namespaces,
    /// That of each of the header's `specs`.
    pub(super) manifests: Vec<Value>,
    /// Those of each object that makes no pods, in the order in which they are to be applied.
    to_apply: BTreeMap<ObjectId, VecDeque<Value>>,
    /// The one that is in force, and when the object was created.
    pub(super) applied: BTreeMap<ObjectId, (Value, Time)>,
    pub(super) workloads: BTreeMap<ObjectId, KnownWorkload>,
    /// By uid.
    pub(super) known_pods: foldhash::HashMap<String, KnownPod>,
    /// By Service and pod.
    pub(super) listed: BTreeMap<ObjectId, BTreeMap<String, EndpointConditions>>,
    /// By object and uid. They outlast their object.
    pub(super) events: BTreeMap<(ObjectId, String), EventsOfObject>,
    transitions: BTreeMap<ObjectId, BTreeMap<ConditionType, (ConditionStatus, Time)>>,
}

/// The object of an action, which the trace has as `kind/name` or `kind/namespace/name`.
fn object_of(action: &ActionTaken) -> ObjectId {
    let (kind, rest) = action.object.split_once('/').unwrap_or_default();
    let (namespace, name) = rest.split_once('/').unwrap_or((DEFAULT_NAMESPACE, rest));
    ObjectId::new(kind, namespace, name)
}

pub(super) fn id_of(row: &Row) -> ObjectId {
    ObjectId::new("pod", &row.pod.namespace, &row.pod.name)
}

impl Store {
    pub fn new(loaded: &Loaded, namespaces: Namespaces) -> Store {
        let scenario = &loaded.scenario;
        let marks_of = |node| {
            let taints = scenario.pool.taints.get(&scenario.model_of(node));
            (
                scenario.labels_of(node),
                taints.cloned().unwrap_or_default(),
            )
        };
        let mut store = Store {
            header: Header::of(scenario),
            state: ClusterState::default(),
            now: Time::ZERO,
            latest_record: None,
            latest: Vec::new(),
            wall_clock: scenario.start_time,
            node_marks: NodeId::all(scenario.most_nodes() as usize)
                .map(marks_of)
                .collect(),
            namespaces,
            manifests: Vec::new(),
            to_apply: BTreeMap::new(),
            applied: BTreeMap::new(),
            workloads: BTreeMap::new(),
            known_pods: foldhash::HashMap::default(),
            listed: BTreeMap::new(),
            events: BTreeMap::new(),
            transitions: BTreeMap::new(),
        };
        for (id, manifest, makes_pods) in loaded.written.objects() {
            if makes_pods {
                store.manifests.push(manifest);
            } else {
                store
                    .to_apply
                    .entry(id.clone())
                    .or_default()
                    .push_back(manifest);
            }
        }
        let first = &scenario.applied;
        let services = scenario.services[first.services.clone()]
            .iter()
            .map(|it| &it.id);
        let budgets = scenario.budgets[first.budgets.clone()]
            .iter()
            .map(|it| &it.id);
        let autoscalers = scenario.autoscalers[first.autoscalers.clone()]
            .iter()
            .map(|it| &it.id);
        store.now = if scenario.warm {
            Time::ZERO - crate::kubelet::SETTLED_FOR
        } else {
            Time::ZERO
        };
        for id in services.chain(budgets).chain(autoscalers) {
            store.apply_next(id, true);
        }
        store
    }

    fn apply_next(&mut self, id: &ObjectId, is_accepted: bool) {
        let next = self.to_apply.get_mut(id).and_then(VecDeque::pop_front);
        if let Some(manifest) = next.filter(|_| is_accepted) {
            let created = self
                .applied
                .get(id)
                .map_or(self.now, |(_, created)| *created);
            self.applied
                .insert(id.clone(), (defaulted(manifest), created));
        }
    }

    pub fn note(&mut self, record: &Record) {
        self.now = record.t;
        if self.latest_record.replace(record.t) != Some(record.t) {
            self.latest.clear();
        }
        match &record.body {
            Body::Action(action) => {
                match &*action.action {
                    "apply" => self.apply_next(&object_of(action), action.refused.is_none()),
                    "delete" => _ = self.applied.remove(&object_of(action)),
                    _ => {}
                }
                self.latest.push(record.body.clone());
            }
            Body::Node(_) => self.latest.push(record.body.clone()),
            Body::Row(row) => self.note_row(row),
            Body::Event(event) => {
                let events = self
                    .events
                    .entry((event.about.id(), event.uid.clone()))
                    .or_default();
                events.folded.note(record.t, event, &self.header);
            }
            Body::Endpoints(endpoints) => {
                let listed = self.listed.entry(endpoints.service.id()).or_default();
                for (pod, conditions) in &endpoints.changed {
                    match conditions {
                        Some(conditions) => listed.insert(pod.clone(), *conditions),
                        None => listed.remove(pod),
                    };
                }
                listed.retain(|_, _| !endpoints.gone);
            }
            Body::Workload(status) | Body::Controller(status) if status.gone => {
                self.workloads.remove(&status.about.id());
                self.transitions.remove(&status.about.id());
            }
            Body::Workload(status) | Body::Controller(status) => {
                self.note_conditions(status.about.id(), &status.conditions)
            }
            Body::Autoscaler(status) => self.note_conditions(status.about.id(), &status.conditions),
            _ => {}
        }
        self.state.apply(record.clone());
    }

    fn note_row(&mut self, row: &Row) {
        if row.gone {
            self.known_pods.remove(&row.pod.uid);
            self.transitions.remove(&id_of(row));
            return;
        }
        let events = self
            .events
            .entry((id_of(row), row.pod.uid.clone()))
            .or_default();
        events.folded.second = row.created_at.unwrap_or_default();
        (events.spec, events.node) = (row.spec, row.node.clone());
        if let Some(pod) = self.known_pods.get_mut(&row.pod.uid) {
            pod.has_had_sandbox |= row
                .conditions
                .is_true(ConditionType::PodReadyToStartContainers);
            let first_start = row
                .containers
                .iter()
                .find_map(|(_, status)| status.started_at);
            if !row.containers.is_empty() {
                pod.started.get_or_insert(first_start.unwrap_or(self.now));
            }
        }
        self.note_conditions(id_of(row), &row.conditions);
    }

    fn note_conditions(&mut self, id: ObjectId, conditions: &Conditions) {
        let known = self.transitions.entry(id).or_default();
        for condition in conditions.iter() {
            if known
                .get(&condition.kind)
                .is_none_or(|(status, _)| *status != condition.status)
            {
                known.insert(condition.kind.clone(), (condition.status, self.now));
            }
        }
    }

    pub fn note_aside(&mut self, now: Time, aside: Aside) {
        match aside {
            Aside::Workload(stored) => self.note_workload(now, stored),
            Aside::Pod(made) => {
                let Some(owner) = self.workloads.get(&made.owner) else {
                    return;
                };
                let template = owner.revisions.iter().rfind(|it| it.name == made.revision);
                let template = template.unwrap_or(&owner.template).clone();
                let pod = KnownPod {
                    made,
                    template,
                    started: None,
                    has_had_sandbox: false,
                };
                self.known_pods.insert(pod.made.pod.uid.clone(), pod);
            }
        }
    }

    fn note_workload(&mut self, now: Time, stored: StoredWorkload) {
        let earlier = self.workloads.remove(&stored.id);
        let is_applied = earlier
            .as_ref()
            .is_none_or(|it| !Arc::ptr_eq(&it.stored.applied, &stored.applied));
        let applied = self.manifest_of(&stored.applied).filter(|_| is_applied);
        let given_cause = applied
            .and_then(|it| it["metadata"]["annotations"][CHANGE_CAUSE].as_str())
            .map(str::to_owned);
        let (mut revisions, mut restarted) = earlier
            .map(|it| (it.revisions, it.restarted))
            .unwrap_or_default();
        restarted.resize(restarted.len().max(stored.restarts as usize), now);
        let mut template = Revision {
            name: stored.revision.clone(),
            number: 1 + revisions.last().map_or(0, |last| last.number),
            change_cause: revisions.last().and_then(|last| last.change_cause.clone()),
            spec: stored.spec,
            images: stored.images.clone(),
            restarts: stored.restarts,
            created: if revisions.is_empty() {
                stored.created
            } else {
                now
            },
        };
        let is_same = |other: &Revision| {
            (other.spec, &other.images, other.restarts)
                == (stored.spec, &stored.images, stored.restarts)
        };
        match revisions.iter().position(is_same) {
            _ if stored.is_paused => {}
            Some(place) if place + 1 == revisions.len() => {}
            place => {
                if let Some(old) = place.map(|place| revisions.remove(place)) {
                    (template.created, template.change_cause) = (old.created, old.change_cause);
                }
                revisions.push(template.clone());
            }
        }
        // The controller copies the workload's annotations to its newest revision.
        if let Some((newest, cause)) = revisions.last_mut().zip(given_cause) {
            newest.change_cause = Some(cause);
        }
        self.workloads.insert(
            stored.id.clone(),
            KnownWorkload {
                stored,
                template,
                revisions,
                restarted,
            },
        );
    }

    pub(super) fn manifest_of(&self, workload: &Arc<Workload>) -> Option<&Value> {
        let mut specs = self.header.specs.iter();
        self.manifests
            .get(specs.position(|spec| Arc::ptr_eq(spec, workload))?)
    }

    fn of_this_instant(&self) -> &[Body] {
        if self.latest_record == Some(self.now) {
            &self.latest
        } else {
            &[]
        }
    }

    /// Each object that an action has been refused for at this instant, with the message.
    pub fn refusals(&self) -> Vec<(ObjectId, String)> {
        let each = self.of_this_instant().iter().filter_map(|body| match body {
            Body::Action(action) if action.refused.is_some() => {
                Some((object_of(action), action.message.clone()))
            }
            _ => None,
        });
        each.collect()
    }

    /// What has happened to nodes at this instant.
    pub fn node_changes(&self) -> impl Iterator<Item = &NodeChange> {
        self.of_this_instant().iter().filter_map(|body| match body {
            Body::Node(change) => Some(change),
            _ => None,
        })
    }

    pub(super) fn transition(&self, of: &ObjectId, condition: &Condition) -> Option<Time> {
        Some(self.transitions.get(of)?.get(&condition.kind)?.1)
    }

    /// The API's seconds begin a little before the session's, so this rounds to the nearest.
    pub fn stamp(&self, time: Time) -> String {
        let time = (time + Time::ms(500)).floor(Time::SECOND);
        self.wall_clock.at(time).strftime("%FT%TZ").to_string()
    }

    /// Whether the scenario has a manifest of it, so that it is simulated.
    pub fn has_had(&self, id: &ObjectId) -> bool {
        self.to_apply.contains_key(id) || self.header.specs.iter().any(|spec| spec.id == *id)
    }

    pub fn has_namespace(&self, name: &str) -> bool {
        self.namespace_created(name).is_some()
    }

    pub(super) fn namespace_created(&self, name: &str) -> Option<Time> {
        let &(since, exists) = self
            .namespaces
            .get(name)?
            .iter()
            .rfind(|change| change.0 <= self.now)?;
        exists.then_some(since)
    }
}
