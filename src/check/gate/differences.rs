//! The edits between two manifests, as far as podsim models them. Defaults are filled in and values
//! are masked, so spelling out a default is no edit, and no secret is quoted.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use super::pairs::Member;
use crate::spec::{
    Budget, Container, Controller, Handler, Hook, Labels, ObjectId, Origin, Probe, ProbeKind,
    Quantity, Resource, RollingUpdate, Service, Word, Workload,
};

/// What an edit bears on.
#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Version,
    Size,
    Strategy,
    Budget,
    Labels,
    Ports,
    Probe(ProbeKind),
    /// How a pod comes up, its probes aside.
    Start,
    Stop,
    Limit,
}

#[derive(Clone)]
pub struct Difference {
    pub object: ObjectId,
    pub container: Option<String>,
    /// Empty where the whole object has come or gone.
    pub field: String,
    pub old: Option<String>,
    pub new: Option<String>,
    pub topic: Topic,
    /// `None` where nothing is left to point at.
    pub origin: Option<Origin>,
    /// What may come of it that podsim cannot judge, as a sentence.
    pub doubt: Option<String>,
}

/// A clause, with its field and values between backticks.
impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner = self
            .container
            .clone()
            .unwrap_or_else(|| self.object.qualified());
        match self.topic {
            Topic::Version => f.write_str("Kubernetes")?,
            _ if self.field.is_empty() => f.write_str(&owner)?,
            _ => write!(f, "`{}` of {owner}", self.field)?,
        }
        match (self.old.as_deref(), self.new.as_deref()) {
            (Some(old), Some(new)) if old == new => f.write_str(" has changed"),
            (Some(old), Some(new)) => write!(f, " went from `{old}` to `{new}`"),
            (None, Some("")) => f.write_str(" is new"),
            (None, Some(new)) => write!(f, " is now `{new}`"),
            (_, None) => f.write_str(" is removed"),
        }
    }
}

/// Gathers the differences of one object or container.
struct Notes {
    object: ObjectId,
    container: Option<String>,
    all: Vec<Difference>,
}

impl Notes {
    fn of(object: &ObjectId) -> Notes {
        Notes {
            object: object.clone(),
            container: None,
            all: Vec::new(),
        }
    }

    fn add(
        &mut self,
        topic: Topic,
        field: &str,
        [old, new]: [Option<String>; 2],
        origin: Option<&Origin>,
    ) -> &mut Difference {
        self.all.push_mut(Difference {
            object: self.object.clone(),
            container: self.container.clone(),
            field: field.to_owned(),
            old,
            new,
            topic,
            origin: origin.cloned(),
            doubt: None,
        })
    }

    /// Returns the difference, if there is one.
    fn compare(
        &mut self,
        topic: Topic,
        field: &str,
        values: [Option<impl Display>; 2],
        origin: &Origin,
    ) -> Option<&mut Difference> {
        let texts = values.map(|value| Some(value?.to_string()));
        (texts[0] != texts[1]).then(|| self.add(topic, field, texts, Some(origin)))
    }

    fn compare_labels(
        &mut self,
        field: &str,
        both: [&Labels; 2],
        keys: &BTreeSet<&String>,
        origin: &Origin,
    ) {
        for &key in keys {
            self.compare(
                Topic::Labels,
                &format!("{field}.{key}"),
                both.map(|it| it.get(key)),
                origin,
            );
        }
    }
}

fn doubt(difference: Option<&mut Difference>, is_in_doubt: bool, text: &str) {
    if let Some(difference) = difference.filter(|_| is_in_doubt) {
        difference.doubt = Some(text.to_owned());
    }
}

/// That something is there, with no value to show.
fn presence<T>(value: Option<T>) -> Option<&'static str> {
    value.map(|_| "")
}

/// With those of its containers, its autoscaler and its budgets.
pub fn of_workload(
    old: Member<'_, '_>,
    new: Member<'_, '_>,
    containers: &[(usize, usize)],
) -> Vec<Difference> {
    let both: [&Workload; 2] = [old.workload, new.workload];
    let (mut notes, own) = (Notes::of(&new.workload.id), &new.workload.origin);
    let versions = [old, new].map(|it| Some(it.side.settings().version));
    notes.compare(Topic::Version, "", versions, own);
    notes.compare(
        Topic::Strategy,
        "kind",
        both.map(|it| Some(it.id.api_kind())),
        own,
    );
    let replicas = both.map(|it| it.replicas);
    if replicas.map(|it| it.unwrap_or(1)) != [replicas[1].unwrap_or(1); 2] {
        notes.compare(
            Topic::Size,
            "replicas",
            replicas,
            &new.origin_of(&["spec", "replicas"]),
        );
    }
    of_strategy(&mut notes, both, new);
    let grace = both.map(|it| it.pod.termination_grace_period_seconds);
    let at = new.origin_of(&["spec", "template", "spec", "terminationGracePeriodSeconds"]);
    let found = notes.compare(
        Topic::Stop,
        "terminationGracePeriodSeconds",
        grace.map(|it| Some(it.whole_secs())),
        &at,
    );
    doubt(
        found,
        grace[1] < grace[0],
        "The app may need longer than that to stop.",
    );
    let gates = both.map(|it| Some(it.pod.readiness_gates.join(", ")).filter(|it| !it.is_empty()));
    let is_gated = gates[1].is_some();
    doubt(
        notes.compare(Topic::Start, "readinessGates", gates, own),
        is_gated,
        "No pod is Ready until something sets that condition.",
    );
    notes.compare(
        Topic::Start,
        "schedulingGates",
        both.map(|it| it.pod.scheduling_gated.then_some("")),
        own,
    );
    notes.compare(
        Topic::Start,
        "restartPolicy",
        both.map(|it| Some(it.pod.restart_policy)),
        own,
    );
    let services = old
        .around
        .services
        .iter()
        .flat_map(|it| it.selector.0.keys());
    let budgets = old
        .around
        .budgets
        .iter()
        .filter_map(|it| it.selector.as_ref());
    let selected = services
        .chain(budgets.flat_map(|it| it.match_labels.keys()))
        .collect();
    let at = new.origin_of(&["spec", "template", "metadata", "labels"]);
    notes.compare_labels("labels", both.map(|it| &it.labels), &selected, &at);
    for (place, container) in both[1].pod.containers.iter().enumerate() {
        notes.container = Some(container.name.clone());
        match containers.iter().find(|(_, is)| *is == place) {
            Some(&(was, _)) => of_container(&mut notes, [&both[0].pod.containers[was], container]),
            None => {
                _ = notes.add(
                    Topic::Start,
                    "",
                    [None, Some(String::new())],
                    Some(&container.origin),
                )
            }
        }
    }
    for (place, container) in both[0].pod.containers.iter().enumerate() {
        if containers.iter().all(|(was, _)| *was != place) {
            notes.container = Some(container.name.clone());
            notes.add(Topic::Ports, "", [Some(String::new()), None], None);
        }
    }
    [notes.all, of_autoscaler(old, new), of_budgets(old, new)].concat()
}

fn of_strategy(notes: &mut Notes, both: [&Workload; 2], new: Member<'_, '_>) {
    let key = match both[1].controller {
        Controller::Deployment { .. } => "strategy",
        _ => "updateStrategy",
    };
    let at = new.origin_of(&["spec", key]);
    let kinds = both.map(|it| match it.controller {
        Controller::Deployment {
            rolling_update: None,
            ..
        } => Some("Recreate"),
        Controller::StatefulSet {
            partition: None, ..
        }
        | Controller::DaemonSet {
            rolling_update: None,
        } => Some("OnDelete"),
        Controller::Deployment { .. }
        | Controller::StatefulSet { .. }
        | Controller::DaemonSet { .. } => Some("RollingUpdate"),
        _ => None,
    });
    if notes
        .compare(Topic::Strategy, &format!("{key}.type"), kinds, &at)
        .is_none()
    {
        let [old, new] = both.map(parameters);
        for ((name, old), (_, new)) in old.into_iter().zip(new) {
            notes.compare(Topic::Strategy, name, [old, new], &at);
        }
    }
    notes.compare(
        Topic::Strategy,
        "paused",
        both.map(|it| Some(it.paused)),
        &new.origin_of(&["spec", "paused"]),
    );
    let least = both.map(|it| Some(it.min_ready_seconds.whole_secs()));
    notes.compare(
        Topic::Strategy,
        "minReadySeconds",
        least,
        &new.origin_of(&["spec", "minReadySeconds"]),
    );
}

/// Those of a rolling update.
fn parameters(workload: &Workload) -> [(&'static str, Option<String>); 3] {
    let (mut surge, mut unavailable, mut partition) = (None, None, None);
    match workload.controller {
        Controller::Deployment {
            rolling_update:
                Some(RollingUpdate {
                    max_surge,
                    max_unavailable,
                }),
            ..
        }
        | Controller::DaemonSet {
            rolling_update:
                Some(RollingUpdate {
                    max_surge,
                    max_unavailable,
                }),
        } => {
            (surge, unavailable) = (Some(max_surge), Some(max_unavailable));
        }
        Controller::StatefulSet {
            partition: own,
            max_unavailable,
            ..
        } => (partition, unavailable) = (own, max_unavailable),
        _ => {}
    }
    [
        ("maxSurge", surge.map(|it| it.to_string())),
        ("maxUnavailable", unavailable.map(|it| it.to_string())),
        ("partition", partition.map(|it| it.to_string())),
    ]
}

fn of_container(notes: &mut Notes, both: [&Container; 2]) {
    let own = &both[1].origin;
    for &kind in ProbeKind::ALL {
        match both.map(|it| it.probe(kind)) {
            [Some(old), Some(new)] => of_probe(notes, kind, [old, new]),
            probes => {
                let at = probes[1].map_or(own, |probe| &probe.origin);
                notes.compare(
                    Topic::Probe(kind),
                    &format!("{kind}Probe"),
                    probes.map(presence),
                    at,
                );
            }
        }
    }
    of_hook(
        notes,
        Topic::Start,
        "lifecycle.postStart",
        both.map(|it| it.post_start.as_ref()),
        own,
    );
    of_hook(
        notes,
        Topic::Stop,
        "lifecycle.preStop",
        both.map(|it| it.pre_stop.as_ref()),
        own,
    );
    let ports = both.map(|it| {
        let each = it.ports.iter().map(|port| {
            format!("{} {}", port.name, port.container_port)
                .trim()
                .to_owned()
        });
        (!it.ports.is_empty()).then(|| each.collect::<Vec<_>>().join(", "))
    });
    let is_kept = |old: u16| both[1].ports.iter().any(|it| it.container_port == old);
    let has_moved = both[0].ports.len() <= both[1].ports.len() && !both[0].tcp_ports().all(is_kept);
    doubt(
        notes.compare(Topic::Ports, "ports", ports, own),
        has_moved,
        "The app must listen there too.",
    );
    for (resource, unit, harm) in [
        (
            Resource::Cpu,
            1,
            "A start and the answers to probes may be slower under it.",
        ),
        (
            Resource::Memory,
            1000,
            "The app is killed if it needs more.",
        ),
    ] {
        let limits = both.map(|it| it.limits.of(resource));
        let amounts = limits.map(|limit| Some(Quantity(unit * i128::from(limit?))));
        let found = notes.compare(
            Topic::Limit,
            &format!("resources.limits.{resource}"),
            amounts,
            own,
        );
        doubt(
            found,
            limits[1].unwrap_or(u64::MAX) < limits[0].unwrap_or(u64::MAX),
            harm,
        );
    }
}

fn of_probe(notes: &mut Notes, kind: ProbeKind, both: [&Probe; 2]) {
    let (topic, at) = (Topic::Probe(kind), &both[1].origin);
    let numbers = both.map(|it| {
        let seconds = [
            it.initial_delay_seconds,
            it.timeout_seconds,
            it.period_seconds,
        ]
        .map(|it| it.whole_secs());
        [
            &seconds[..],
            &[it.success_threshold.into(), it.failure_threshold.into()],
        ]
        .concat()
    });
    for (place, name) in Probe::NUMBERS.iter().enumerate() {
        notes.compare(
            topic,
            &format!("{kind}Probe.{name}"),
            [0, 1].map(|side| Some(numbers[side][place])),
            at,
        );
    }
    let grace = both.map(|it| Some(it.termination_grace_period_seconds?.whole_secs()));
    notes.compare(
        topic,
        &format!("{kind}Probe.terminationGracePeriodSeconds"),
        grace,
        at,
    );
    let unknown = "podsim cannot tell whether the app passes that check.";
    let found = notes.compare(
        topic,
        &format!("{kind}Probe"),
        both.map(|it| Some(it.handler.key())),
        at,
    );
    if found.is_some() {
        return doubt(found, !both[1].handler.is_tcp(), unknown);
    }
    let handler = format!("{kind}Probe.{}", both[1].handler.key());
    notes.compare(
        Topic::Ports,
        &format!("{handler}.port"),
        both.map(|it| it.handler.port()),
        at,
    );
    let found = notes.compare(
        topic,
        &format!("{handler}.path"),
        both.map(|it| it.handler.path()),
        at,
    );
    let [old, new] = both.map(|it| without_port(it.unmasked.as_deref().unwrap_or(&it.handler)));
    if found.is_some() {
        doubt(found, true, unknown);
    } else if old != new {
        doubt(
            Some(notes.add(
                topic,
                &handler,
                [0, 1].map(|_| Some(String::new())),
                Some(at),
            )),
            true,
            unknown,
        );
    }
}

fn without_port(handler: &Handler) -> Handler {
    let mut handler = handler.clone();
    if let Handler::HttpGet { port, .. }
    | Handler::TcpSocket { port }
    | Handler::Grpc { port, .. } = &mut handler
    {
        *port = crate::spec::Port::Number(0);
    }
    handler
}

fn of_hook(
    notes: &mut Notes,
    topic: Topic,
    field: &str,
    both: [Option<&Hook>; 2],
    container: &Origin,
) {
    let sleeps = both.map(|hook| hook?.handler.sleeps_at_least());
    let texts = [0, 1].map(|side| match sleeps[side] {
        Some(time) => Some(format!("sleep {time}")),
        None => Some(both[side]?.handler.key().to_owned()),
    });
    let found = notes.compare(
        topic,
        field,
        texts,
        both[1].map_or(container, |hook| &hook.origin),
    );
    let is_shorter = topic == Topic::Stop && sleeps[1].is_some() && sleeps[1] < sleeps[0];
    doubt(
        found,
        is_shorter,
        "A load balancer may need longer than that to stop sending requests.",
    );
}

fn of_autoscaler(old: Member<'_, '_>, new: Member<'_, '_>) -> Vec<Difference> {
    let both = [old, new].map(|it| it.around.autoscalers.first());
    let Some(named) = both[1].or(both[0]) else {
        return Vec::new();
    };
    let (mut notes, less) = (
        Notes::of(&named.id),
        "It may no longer have enough pods at a peak.",
    );
    let Some(own) = both[1] else {
        doubt(
            Some(notes.add(Topic::Size, "", [Some(String::new()), None], None)),
            true,
            less,
        );
        return notes.all;
    };
    notes.compare(
        Topic::Size,
        "minReplicas",
        both.map(|it| Some(it?.min_replicas)),
        &own.origin,
    );
    let most = both.map(|it| Some(it?.max_replicas));
    doubt(
        notes.compare(Topic::Limit, "maxReplicas", most, &own.origin),
        most[1] < most[0],
        less,
    );
    notes.all
}

/// Of the budgets that select the workload, or did.
fn of_budgets(old: Member<'_, '_>, new: Member<'_, '_>) -> Vec<Difference> {
    let mut both: BTreeMap<&ObjectId, [Option<&Budget>; 2]> = BTreeMap::new();
    for (side, member) in [old, new].iter().enumerate() {
        for &budget in &member.around.budgets {
            both.entry(&budget.id).or_default()[side] = Some(budget);
        }
    }
    let mut all = Vec::new();
    for (id, [was, is]) in both {
        let is = is.or_else(|| {
            new.side
                .loaded
                .scenario
                .budgets
                .iter()
                .find(|it| it.id == *id)
        });
        let mut notes = Notes::of(id);
        match (was, is) {
            (Some(was), Some(is)) => {
                notes.compare(
                    Topic::Budget,
                    "",
                    [was, is].map(|it| Some(it.demand)),
                    &is.origin,
                );
                if was.selector != is.selector {
                    notes.add(
                        Topic::Budget,
                        "selector",
                        [0, 1].map(|_| Some(String::new())),
                        Some(&is.origin),
                    );
                }
            }
            _ => {
                _ = notes.add(
                    Topic::Budget,
                    "",
                    [was, is].map(|it| Some(it?.demand.to_string())),
                    is.map(|it| &it.origin),
                )
            }
        }
        all.extend(notes.all);
    }
    all
}

pub fn removal(object: &ObjectId) -> Difference {
    Notes::of(object)
        .add(Topic::Labels, "", [Some(String::new()), None], None)
        .clone()
}

pub fn of_service(old: &Service, new: Option<&Service>) -> Vec<Difference> {
    let Some(new) = new else {
        return vec![removal(&old.id)];
    };
    let mut notes = Notes::of(&old.id);
    let selectors = [old, new].map(|it| &it.selector.0);
    let keys = selectors.iter().flat_map(|it| it.keys()).collect();
    notes.compare_labels("selector", selectors, &keys, &new.origin);
    notes.compare(
        Topic::Labels,
        "type",
        [old, new].map(|it| it.is_external_name.then_some("ExternalName")),
        &new.origin,
    );
    for port in &old.ports {
        match new.ports.iter().find(|it| it.port == port.port) {
            Some(kept) => {
                let field = format!("ports[{}].targetPort", port.port);
                notes.compare(
                    Topic::Ports,
                    &field,
                    [Some(&port.target), Some(&kept.target)],
                    &kept.origin,
                );
            }
            None => {
                _ = notes.compare(
                    Topic::Ports,
                    &format!("ports[{}]", port.port),
                    [Some(""), None],
                    &new.origin,
                )
            }
        }
    }
    notes.all
}
