//! The objects of `kubectl get -o json` and `-o yaml`, and any part of a pod.

use serde_json::Value;

use super::documents::Place;
use super::gather::{Gatherer, InvolvedObject};
use super::probe::{hook_of_json, probe_of_json, set_probe};
use super::template::Template;
use crate::diagnose::facts::{
    ContainerEvidence, Ended, EventEvidence, PodEvidence, Said, Secrets, State, When, name_of,
};
use crate::kernel::Time;
use crate::spec::{
    ContainerPort, ProbeKind, PullPolicy, Resources, RestartPolicy, Role, Version, Word,
};

const LONGEST_GRACE: u64 = 86_400;
const PHASES: [&str; 5] = ["Pending", "Running", "Succeeded", "Failed", "Unknown"];

fn items(json: &Value) -> &[Value] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn members(json: &Value) -> impl Iterator<Item = (&String, &Value)> {
    json.as_object().into_iter().flatten()
}

fn text(json: &Value) -> &str {
    json.as_str().unwrap_or_default()
}

fn name(json: &Value) -> Option<String> {
    name_of(json.as_str()?)
}

fn when(json: &Value) -> Option<When> {
    When::timestamp(json.as_str()?)
}

/// A tool that has rewritten the JSON may have quoted a number, or given it a point.
pub fn whole<T: TryFrom<i64>>(json: &Value) -> Option<T> {
    let number = json.as_f64().or_else(|| json.as_str()?.parse().ok())?;
    (number as i64).try_into().ok()
}

fn grace(json: &Value) -> Option<Time> {
    whole::<u64>(json).map(|seconds| Time::secs(seconds.min(LONGEST_GRACE) as i64))
}

/// A piece that was cut out of an object has no `kind`, so its fields tell what it is. It goes into `current`.
pub fn read_value(
    json: &Value,
    place: Place<'_>,
    current: &mut PodEvidence,
    gatherer: &mut Gatherer,
) {
    let version = json["status"]["nodeInfo"]["kubeletVersion"]
        .as_str()
        .or(json["serverVersion"]["gitVersion"].as_str());
    gatherer.stated_version = version
        .and_then(Version::nearest_to)
        .or(gatherer.stated_version);
    let kind = text(&json["kind"]);
    let template = [
        &json["spec"]["template"],
        &json["spec"]["jobTemplate"]["spec"]["template"],
    ]
    .into_iter()
    .find(|it| it["spec"]["containers"].is_array());
    if json["object"].is_object() {
        // As `--output-watch-events` wraps it.
        read_value(&json["object"], place.of("object"), current, gatherer);
    } else if json["involvedObject"].is_object() || json["regarding"].is_object() {
        read_event(json, place, gatherer);
    } else if let Some(template) = template {
        let mut pod = PodEvidence::default();
        read_spec(
            &template["spec"],
            place.of("spec"),
            &mut pod,
            &mut gatherer.secrets,
        );
        gatherer.templates.push(Template::new(
            kind,
            name(&json["metadata"]["namespace"]),
            name(&json["metadata"]["name"]),
            pod,
        ));
    } else if kind == "Secret" {
        members(&json["data"])
            .chain(members(&json["stringData"]))
            .for_each(|(_, value)| gatherer.secrets.add_value(text(value)));
    } else if ["Pod", ""].contains(&kind) && name(&json["metadata"]["name"]).is_some() {
        let mut pod = PodEvidence::default();
        read_part(json, place, &mut pod, &mut gatherer.secrets);
        if pod.has_status() {
            gatherer.add_pod(pod);
        } else if kind == "Pod" {
            gatherer.templates.push(Template::new(
                kind,
                pod.namespace.clone(),
                pod.name.clone(),
                pod,
            ));
        }
    } else if ["Pod", ""].contains(&kind) {
        read_part(json, place, current, &mut gatherer.secrets);
    }
}

/// A pod, or any value within one.
fn read_part(json: &Value, place: Place<'_>, pod: &mut PodEvidence, secrets: &mut Secrets) {
    let has = |keys: &[&str]| keys.iter().any(|key| !json[key].is_null());
    for (index, item) in items(json).iter().enumerate() {
        read_part(item, place.at(index), pod, secrets);
    }
    if json["metadata"].is_object() {
        read_metadata(&json["metadata"], place.of("metadata"), pod, secrets);
    } else if has(&["deletionTimestamp", "finalizers"]) {
        read_metadata(json, place, pod, secrets);
    }
    if json["spec"].is_object() {
        read_spec(&json["spec"], place.of("spec"), pod, secrets);
    } else if has(&["containers"]) {
        read_spec(json, place, pod, secrets);
    }
    if json["status"].is_object() {
        read_status(&json["status"], place.of("status"), pod);
    } else if json["state"].is_object() || has(&["lastState", "restartCount"]) {
        read_container_status(json, place, false, pod);
    } else if has(&["terminated", "waiting", "exitCode"]) {
        // Nothing says whether an end is the state or the last state.
        let ended = if has(&["exitCode"]) {
            json
        } else {
            &json["terminated"]
        };
        let status = serde_json::json!({"state": {"waiting": json["waiting"]}, "lastState": {"terminated": ended}});
        read_container_status(&status, place, false, pod);
    } else if has(&["type"]) {
        read_condition(json, place, pod);
    } else {
        read_status(json, place, pod);
    }
}

fn read_event(json: &Value, place: Place<'_>, gatherer: &mut Gatherer) {
    let either = |one: &str, other: &str| {
        if json[one].is_null() {
            &json[other]
        } else {
            &json[one]
        }
    };
    let about = either("involvedObject", "regarding");
    let first =
        when(either("firstTimestamp", "deprecatedFirstTimestamp")).or(when(&json["eventTime"]));
    let last = when(&json["series"]["lastObservedTime"])
        .or(when(either("lastTimestamp", "deprecatedLastTimestamp")))
        .or(first);
    gatherer.note_time(last);
    let subject = InvolvedObject {
        kind: name(&about["kind"])
            .filter(|kind| kind != "Pod")
            .map(|kind| kind.to_lowercase()),
        namespace: name(&about["namespace"]),
        name: name(&about["name"]),
        uid: name(&about["uid"]),
        is_of_table: true,
    };
    let reason = name(&json["reason"]).unwrap_or_default();
    let event = EventEvidence {
        is_warning: json["type"] == "Warning",
        count: whole(&json["series"]["count"])
            .or(whole(either("count", "deprecatedCount")))
            .or(Some(1)),
        first,
        last,
        table: gatherer.tables,
        ..EventEvidence::new(
            &reason,
            text(either("message", "note")),
            text(&about["fieldPath"]),
            place.lines(),
        )
    };
    gatherer.note_wording(&event);
    gatherer.add_event(subject, event);
}

fn read_metadata(metadata: &Value, place: Place<'_>, pod: &mut PodEvidence, secrets: &mut Secrets) {
    let owner = items(&metadata["ownerReferences"]).first();
    let owner =
        owner.and_then(|owner| Some((name(&owner["kind"])?.to_lowercase(), name(&owner["name"])?)));
    pod.namespace = name(&metadata["namespace"]).or(pod.namespace.take());
    pod.name = name(&metadata["name"]).or(pod.name.take());
    pod.uid = name(&metadata["uid"]);
    // A trimmed paste may have lost its owner, but a controller's pod has a generated name.
    let is_bare = metadata["generateName"].is_null() && pod.stem().is_none();
    pod.owner = owner.or(pod
        .name
        .clone()
        .filter(|_| is_bare)
        .map(|own| ("pod".to_owned(), own)));
    pod.created = when(&metadata["creationTimestamp"]);
    pod.deletion_due = when(&metadata["deletionTimestamp"]);
    pod.is_deleting = pod.deletion_due.is_some();
    pod.grace = grace(&metadata["deletionGracePeriodSeconds"]);
    pod.finalizers = items(&metadata["finalizers"])
        .iter()
        .map(|it| text(it).to_owned())
        .collect();
    if pod.is_deleting {
        pod.lines.push(place.of("deletionTimestamp").lines());
    }
    members(&metadata["labels"]).for_each(|(key, value)| pod.labels.read(key, text(value)));
    members(&metadata["annotations"]).for_each(|(_, value)| secrets.add_value(text(value)));
}

fn read_spec(spec: &Value, place: Place<'_>, pod: &mut PodEvidence, secrets: &mut Secrets) {
    pod.node = name(&spec["nodeName"]).or(pod.node.take());
    pod.restart_policy = RestartPolicy::named(text(&spec["restartPolicy"]));
    pod.grace = pod.grace.or(grace(&spec["terminationGracePeriodSeconds"]));
    pod.requests = items(&spec["containers"])
        .iter()
        .map(requests)
        .fold(Resources::default(), Resources::plus);
    for list in ["initContainers", "containers"]
        .into_iter()
        .filter(|list| spec[list].is_array())
    {
        let place = place.of(list);
        for (index, json) in items(&spec[list]).iter().enumerate() {
            let container = entry(pod, name(&json["name"]), list != "containers");
            read_container(json, container);
            let lines = container
                .spec
                .probes()
                .next()
                .map(|_| place.at(index).lines());
            container.probe_lines = [lines.clone(), lines.clone(), lines];
            note_secrets(json, secrets);
        }
    }
}

fn note_secrets(container: &Value, secrets: &mut Secrets) {
    let handlers =
        ["startupProbe", "livenessProbe", "readinessProbe"].map(|probe| &container[probe]);
    let handlers = || {
        handlers
            .into_iter()
            .chain(members(&container["lifecycle"]).map(|(_, hook)| hook))
    };
    let commands = handlers()
        .map(|handler| &handler["exec"]["command"])
        .chain([&container["command"]]);
    for argument in commands
        .flat_map(|command| items(command).iter().skip(1))
        .chain(items(&container["args"]))
    {
        secrets.add_argument(text(argument));
    }
    let headers = handlers().flat_map(|handler| items(&handler["httpGet"]["httpHeaders"]));
    for named in headers.chain(items(&container["env"])) {
        secrets.add_value(text(&named["value"]));
    }
    for (_, query) in
        handlers().filter_map(|handler| text(&handler["httpGet"]["path"]).split_once('?'))
    {
        secrets.add_script(query);
    }
}

fn requests(container: &Value) -> Resources {
    let amount = |name: &str| {
        let amount = &container["resources"]["requests"][name];
        amount
            .as_str()
            .map_or_else(|| amount.to_string().parse(), str::parse)
            .unwrap_or_default()
    };
    Resources {
        cpu: amount("cpu"),
        memory: amount("memory"),
    }
}

/// The container of that name, which is added if the pod lacks it. One with no name is the last.
fn entry(pod: &mut PodEvidence, name: Option<String>, is_init: bool) -> &mut ContainerEvidence {
    let found = pod
        .containers
        .iter()
        .rposition(|it| name.is_none() || it.name().is_none() || it.name() == name.as_deref());
    let place = found.unwrap_or_else(|| {
        let mut container = ContainerEvidence::default();
        container.spec.role = if is_init { Role::Init } else { Role::Regular };
        pod.containers.push(container);
        pod.containers.len() - 1
    });
    let container = &mut pod.containers[place];
    if let Some(name) = name {
        container.spec.name = name;
    }
    container
}

fn read_container(json: &Value, container: &mut ContainerEvidence) {
    let port = |json: &Value| {
        Some(ContainerPort {
            protocol: Default::default(),
            name: name(&json["name"]).unwrap_or_default(),
            container_port: whole::<u32>(&json["containerPort"])?.try_into().ok()?,
        })
    };
    container.has_spec = true;
    container.memory_limit = name(&json["resources"]["limits"]["memory"]);
    let cpu_limit = json["resources"]["limits"]["cpu"].to_string();
    container.note_cpu_limit(cpu_limit.trim_matches('"'));
    let spec = &mut container.spec;
    if spec.role == Role::Init && json["restartPolicy"] == "Always" {
        spec.role = Role::Sidecar;
    }
    spec.image = image_of(text(&json["image"]));
    spec.image_pull_policy = PullPolicy::named(text(&json["imagePullPolicy"])).unwrap_or_default();
    spec.ports = items(&json["ports"]).iter().filter_map(port).collect();
    spec.post_start = hook_of_json(&json["lifecycle"]["postStart"]);
    spec.pre_stop = hook_of_json(&json["lifecycle"]["preStop"]);
    for &kind in ProbeKind::ALL {
        set_probe(spec, kind, probe_of_json(&json[format!("{kind}Probe")]));
    }
}

fn read_status(status: &Value, place: Place<'_>, pod: &mut PodEvidence) {
    if PHASES.contains(&text(&status["phase"])) {
        pod.phase = name(&status["phase"]);
        pod.lines.push(place.of("phase").lines());
    }
    pod.accepted = when(&status["startTime"]).or(pod.accepted);
    pod.is_best_effort |= status["qosClass"] == "BestEffort";
    if status["conditions"].is_array() {
        let place = place.of("conditions");
        for (index, condition) in items(&status["conditions"]).iter().enumerate() {
            read_condition(condition, place.at(index), pod);
        }
    }
    for list in ["initContainerStatuses", "containerStatuses"]
        .into_iter()
        .filter(|list| status[list].is_array())
    {
        let place = place.of(list);
        for (index, each) in items(&status[list]).iter().enumerate() {
            read_container_status(each, place.at(index), list != "containerStatuses", pod);
        }
    }
    if let Some(reason) = name(&status["reason"]) {
        let event = EventEvidence::of_status(
            &reason,
            text(&status["message"]),
            place.of("message").lines(),
        );
        // Any YAML may have these keys.
        if pod.phase.is_some() || event.signal != Default::default() {
            pod.events.push(event);
            pod.reason = Some(reason);
        }
    }
}

fn read_condition(condition: &Value, place: Place<'_>, pod: &mut PodEvidence) {
    let holds = condition["status"] == "True" || condition["status"] == true;
    let said =
        |reason: &str| EventEvidence::of_status(reason, text(&condition["message"]), place.lines());
    let reason = name(&condition["reason"]).unwrap_or_default();
    pod.changed = pod
        .changed
        .max(when(&condition["lastTransitionTime"]).and_then(When::instant));
    match text(&condition["type"]) {
        "Ready" => {
            pod.is_ready = Some(holds);
            pod.lines.push(place.lines());
            pod.events
                .extend((reason == "ReadinessGatesNotReady").then(|| said(&reason)));
        }
        "PodScheduled" => {
            pod.is_scheduled = Some(holds);
            pod.events
                .extend((!holds && !reason.is_empty()).then(|| said(&reason)));
        }
        "DisruptionTarget" if holds => {
            let known = Some(said(&reason)).filter(|event| event.signal != Default::default());
            pod.events
                .push(known.unwrap_or_else(|| said("DisruptionTarget")));
        }
        _ => {}
    }
}

fn read_container_status(status: &Value, place: Place<'_>, is_init: bool, pod: &mut PodEvidence) {
    let ended = |key: &str| {
        let json = &status[key]["terminated"];
        let lines = json.is_object().then(|| place.of(key).lines())?;
        let message = Some(text(&json["message"]).trim()).filter(|message| !message.is_empty());
        Some(Ended {
            reason: name(&json["reason"]),
            code: whole(&json["exitCode"]),
            message: message.map(|message| Said {
                text: message.to_owned(),
                lines: lines.clone(),
            }),
            started: when(&json["startedAt"]),
            finished: when(&json["finishedAt"]),
            lines: vec![lines],
        })
    };
    let state = &status["state"];
    let container = entry(pod, name(&status["name"]), is_init);
    if let Some(ended) = ended("state") {
        container.state = State::Terminated(ended);
    } else if state["running"].is_object() {
        container.state = State::Running(when(&state["running"]["startedAt"]));
    } else if state["waiting"].is_object() {
        container.state = State::Waiting(name(&state["waiting"]["reason"]));
    }
    if container.spec.image.is_empty() {
        container.spec.image = image_of(text(&status["image"]));
    }
    // The spec may have been changed since the container was started.
    container.memory_limit =
        name(&status["resources"]["limits"]["memory"]).or(container.memory_limit.take());
    container.last = ended("lastState").or(container.last.take());
    container.started = status["started"].as_bool().or(container.started);
    container.ready = status["ready"].as_bool().or(container.ready);
    container.restarts = whole(&status["restartCount"]).or(container.restarts);
    container.lines.push(place.lines());
    if let Some(message) = state["waiting"]["message"].as_str() {
        let event = EventEvidence::of_status(
            container.waiting_for().unwrap_or_default(),
            message,
            place.of("state").lines(),
        );
        let container = container.name().map(str::to_owned);
        pod.events.push(EventEvidence { container, ..event });
    }
}

/// Without any user and password before its registry.
pub fn image_of(text: &str) -> String {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "./:@_-".contains(letter);
    let image = text
        .split_once('@')
        .filter(|(_, rest)| rest.contains('/'))
        .map_or(text, |(_, rest)| rest);
    image
        .chars()
        .take_while(|&letter| is_allowed(letter))
        .collect()
}
