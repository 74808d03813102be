//! The fields of `kubectl describe pod`. It goes by their names and not by their indentation, since a
//! paste may have lost that, or any of its lines.

use super::events::EventRow;
use super::objects::image_of;
use super::paste::Line;
use super::probe::{has_timing, probe_of_line, set_probe};
use crate::diagnose::facts::{
    ContainerEvidence, Ended, EventEvidence, Lines, PodEvidence, Said, Secrets, State, When,
    has_any, name_of,
};
use crate::spec::{ContainerPort, ProbeKind, Resources, Role, Word, pattern};

/// The fields of a container that can follow its name.
const CONTAINER_KEYS: [&str; 14] = [
    "Container ID",
    "Image",
    "Image ID",
    "Port",
    "Ports",
    "Command",
    "Args",
    "State",
    "Last State",
    "Ready",
    "Restart Count",
    "Liveness",
    "Readiness",
    "Startup",
];

/// Fields that only other kinds of object have.
const OF_OTHER_KINDS: [&str; 10] = [
    "Pod Template",
    "Replicas",
    "Selector",
    "Roles",
    "StrategyType",
    "Schedule",
    "StorageClass",
    "API Version",
    "CreationTimestamp",
    "Parallelism",
];

/// A script or a termination message has no more lines than this.
const LONGEST_FIELD: usize = 200;

/// The part of the output that a line is in.
#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    #[default]
    Top,
    InitContainers,
    Containers,
    /// Volumes, conditions and ephemeral containers.
    Other,
    Events,
}

/// What the lines under a field of a container belong to.
#[derive(Clone, Copy, Default, PartialEq)]
enum Under {
    #[default]
    Nothing,
    State,
    LastState,
    Limits,
    Requests,
}

/// A field whose lines are the user's own text, which may look like anything.
#[derive(Clone, Copy, PartialEq)]
enum OwnText {
    /// Its first line is a program, which is no secret.
    Command,
    Arguments,
    Values,
    Labels,
    Mounts,
}

/// One pod, as far as it has been read.
#[derive(Default)]
pub struct Described {
    pub pod: PodEvidence,
    pub is_other_kind: bool,
    section: Section,
    under: Under,
    /// With the indentation of its key.
    own_text: Option<(OwnText, usize)>,
    /// The last state that a repeated block is replacing.
    replaced: Option<Ended>,
}

pub fn is_state(line: &Line) -> bool {
    line.field().is_some_and(|(key, value)| {
        ["State", "Last State"].contains(&key)
            && ["Running", "Waiting", "Terminated"].contains(&first_word(value))
    })
}

/// Someone may have added a remark.
fn first_word(value: &str) -> &str {
    value.split_whitespace().next().unwrap_or_default()
}

impl Described {
    pub fn finish(mut self) -> PodEvidence {
        self.end_container();
        // A description that has its top and its bottom would have named an owner.
        let pod = &mut self.pod;
        let has_ordinal = pod
            .name
            .as_ref()
            .is_some_and(|name| name.ends_with(|last: char| last.is_ascii_digit()));
        if pod.owner.is_none()
            && pod.phase.is_some()
            && pod.is_ready.is_some()
            && (pod.stem().is_none() && !has_ordinal || pod.labels.show_no_controller())
        {
            pod.owner = pod.name.clone().map(|name| ("pod".to_owned(), name));
        }
        self.pod
    }

    /// Takes a line that is under a field of the user's own text, unless a trimmed paste has gone
    /// from there straight to a state or an event.
    pub fn read_own_text(&mut self, line: &Line, secrets: &mut Secrets) -> bool {
        let is_within = |&(_, margin): &(OwnText, usize)| {
            line.indent() > margin && !is_state(line) && EventRow::of(&line.text).is_none()
        };
        self.own_text = self.own_text.filter(is_within);
        if self.own_text.is_some() {
            self.read_value(line.trimmed(), secrets);
        }
        self.own_text.is_some()
    }

    fn read_value(&mut self, text: &str, secrets: &mut Secrets) {
        let Some((kind, _)) = self.own_text.as_mut().filter(|_| !text.is_empty()) else {
            return;
        };
        match kind {
            OwnText::Command => *kind = OwnText::Arguments,
            OwnText::Arguments => secrets.add_argument(text),
            OwnText::Values if text.contains('<') && text.contains("<set to") => {}
            OwnText::Values => secrets.add_value(
                text.split_once(": ")
                    .or(text.split_once('='))
                    .map_or(text, |(_, value)| value),
            ),
            OwnText::Labels => {
                for (key, value) in text.split(',').filter_map(|label| label.split_once('=')) {
                    self.pod.labels.read(key, value);
                }
            }
            OwnText::Mounts => {}
        }
    }

    /// Whether the first line can only be of another pod.
    pub fn is_ended_by(&self, lines: &[Line]) -> bool {
        let has_content = self.pod.has_status()
            || !self.pod.containers.is_empty()
            || self.section != Section::Top;
        let last = self.pod.containers.last();
        match lines[0].key() {
            // A volume has a Name too, but no Namespace.
            "Name" => {
                has_content && (next_key(lines) == "Namespace" || self.section != Section::Other)
            }
            // Blocks with no name between them are of one container at different times.
            "State" => {
                is_state(&lines[0])
                    && last.is_some_and(|last| {
                        last.state != State::Unknown
                            && (last.name().is_none() || self.section == Section::Events)
                    })
            }
            "Containers" | "Init Containers" => self.section == Section::Events && last.is_some(),
            _ => false,
        }
    }

    /// Reads a field or a condition. Returns how many lines it has, or `None` if it is neither.
    pub fn read(&mut self, lines: &[Line], secrets: &mut Secrets) -> Option<usize> {
        let line = &lines[0];
        let Some((key, value)) = line.field() else {
            return self.read_condition(line);
        };
        let own_text = match key {
            "Command" => Some(OwnText::Command),
            "Args" => Some(OwnText::Arguments),
            "Environment" | "Environment Variables" | "Annotations" => Some(OwnText::Values),
            "Labels" => Some(OwnText::Labels),
            "Mounts" | "Volume Mounts" | "Environment Variables from" => Some(OwnText::Mounts),
            _ => None,
        };
        self.own_text = own_text.map(|kind| (kind, line.indent()));
        self.read_value(value, secrets);
        if is_variable(key) {
            secrets.add_value(value);
        }
        if self.read_heading(key, value, line) {
            return Some(1);
        }
        let is_name = value.is_empty() && name_of(key).is_some() && key == key.to_lowercase();
        // A trimmed paste may go on with a container after its events.
        let is_loose_probe =
            self.pod.containers.is_empty() && CONTAINER_KEYS.contains(&key) && has_timing(value);
        if self.section == Section::Events
            && (is_state(line)
                || is_loose_probe
                || is_name && CONTAINER_KEYS.contains(&next_key(lines)))
        {
            self.section = Section::Containers;
        }
        match self.section {
            Section::Other | Section::Events => own_text.map(|_| 1),
            _ if is_name
                && (CONTAINER_KEYS.contains(&next_key(lines))
                    || ["Reason", "Started", "Exit Code"].contains(&next_key(lines))) =>
            {
                self.begin_container(key);
                Some(1)
            }
            _ if self.pod.containers.is_empty() && !is_of_container(key, value) => {
                self.read_of_pod(lines).or(own_text.map(|_| 1))
            }
            _ => self
                .read_of_container(lines, secrets)
                .or(own_text.map(|_| 1)),
        }
    }

    fn read_heading(&mut self, key: &str, value: &str, line: &Line) -> bool {
        self.section = match key {
            "Init Containers" => Section::InitContainers,
            "Containers" => Section::Containers,
            "Conditions" => {
                // They follow the containers, so a probe that is absent has not been cut off.
                for container in self
                    .pod
                    .containers
                    .iter_mut()
                    .filter(|it| it.spec.probes().next().is_some())
                {
                    container.has_spec = true;
                }
                Section::Other
            }
            "Volumes" | "Ephemeral Containers" => Section::Other,
            "QoS Class" => {
                self.pod.is_best_effort = value == "BestEffort";
                Section::Other
            }
            "Events" if value.is_empty() || value == "<none>" => {
                self.pod.no_events = Some(line.place.clone()).filter(|_| value == "<none>");
                Section::Events
            }
            _ => return false,
        };
        true
    }

    /// A row of the conditions gives no reason.
    fn read_condition(&mut self, line: &Line) -> Option<usize> {
        match *line.text.split_whitespace().take(3).collect::<Vec<_>>() {
            ["DisruptionTarget", "True"] => self.pod.events.push(EventEvidence::of_status(
                "DisruptionTarget",
                "",
                line.place.clone(),
            )),
            ["Ready", status @ ("True" | "False")] => self.pod.is_ready = Some(status == "True"),
            ["PodScheduled", status @ ("True" | "False")] => {
                self.pod.is_scheduled = Some(status == "True")
            }
            _ => return None,
        }
        self.pod.lines.push(line.place.clone());
        Some(1)
    }

    fn read_of_pod(&mut self, lines: &[Line]) -> Option<usize> {
        pattern!(DUE, r"\((?:lasts|expires) ([^)]*)\)");
        let (line, pod) = (&lines[0], &mut self.pod);
        let (key, value) = line.field()?;
        match (key, first_word(value)) {
            ("Name", name) => {
                pod.name = name_of(name);
                pod.was_described = true;
            }
            ("Namespace", name) => pod.namespace = name_of(name),
            ("Node", node) => {
                pod.is_scheduled = Some(!["<none>", "/", ""].contains(&node));
                pod.node = node.split('/').next().and_then(name_of);
            }
            ("Start Time", _) => pod.accepted = When::timestamp(value),
            ("Status", "Terminating") => {
                let due = DUE.captures(value);
                let due = due.as_ref().map_or("", |due| &due[1]);
                pod.is_deleting = true;
                pod.is_within_grace = due == "<invalid>";
                pod.deletion_due = When::age(due).or(When::timestamp(due));
                pod.lines.push(line.place.clone());
            }
            ("Status", phase @ ("Pending" | "Running" | "Succeeded" | "Failed" | "Unknown")) => {
                pod.phase = Some(phase.to_owned());
                pod.lines.push(line.place.clone());
            }
            ("Termination Grace Period", grace) => {
                pod.grace = When::age(grace).and(grace.parse().ok())
            }
            ("Reason", reason) => {
                pod.reason = name_of(reason);
                pod.events.push(EventEvidence::of_status(
                    pod.reason.as_ref()?,
                    "",
                    line.place.clone(),
                ));
            }
            ("Message", _) => {
                let (message, count) = message(lines);
                pod.events.retain(|event| !event.is_status);
                pod.events.push(EventEvidence::of_status(
                    pod.reason.as_deref().unwrap_or_default(),
                    &message.text,
                    message.lines,
                ));
                return Some(count);
            }
            ("Controlled By" | "Controllers" | "Created By", owner) => {
                let (kind, name) = owner.split_once('/')?;
                pod.owner = name_of(&kind.to_lowercase()).zip(name_of(name));
            }
            _ if OF_OTHER_KINDS.contains(&key) => self.is_other_kind = true,
            _ => return None,
        }
        Some(1)
    }

    fn begin_container(&mut self, name: &str) {
        self.end_container();
        let mut container = ContainerEvidence::default();
        container.spec.name = name_of(name).unwrap_or_default();
        if self.section == Section::InitContainers {
            container.spec.role = Role::Init;
        } else {
            self.section = Section::Containers;
        }
        self.pod.containers.push(container);
        self.under = Under::Nothing;
    }

    /// A block that repeats an earlier one in part adds nothing to it.
    fn end_container(&mut self) {
        // With no restart, an end whose heading has been cut can only be its state.
        if let Some(container) = self.pod.containers.last_mut()
            && container.state == State::Unknown
            && container.restarts == Some(0)
        {
            container.state = container
                .last
                .take()
                .map_or(State::Unknown, State::Terminated);
        }
        let last = self
            .pod
            .containers
            .last_mut()
            .and_then(|container| container.last.as_mut());
        if let Some((last, earlier)) = last.zip(self.replaced.take())
            && last.finished.is_none()
            && last.reason == earlier.reason
        {
            *last = earlier;
        }
    }

    fn read_of_container(&mut self, lines: &[Line], secrets: &mut Secrets) -> Option<usize> {
        let line = &lines[0];
        let (key, value) = line.field()?;
        // The line with the next container's name may have been cut.
        let is_of_next = |last: &ContainerEvidence| match key {
            "Image" => !last.spec.image.is_empty() || last.has_status(),
            "State" => {
                is_state(line)
                    && (last.state != State::Unknown
                        || last.ready.is_some() && last.name().is_some())
            }
            "Last State" | "Ready" | "Restart Count" => {
                last.restarts.is_some() && self.pod.phase.is_some()
            }
            _ => false,
        };
        if self.pod.containers.last().is_none_or(is_of_next) {
            self.begin_container("");
        }
        let container = self.pod.containers.last_mut()?;
        let word = first_word(value);
        let ended = || Ended {
            lines: vec![line.place.clone()],
            ..Ended::default()
        };
        let under = std::mem::take(&mut self.under);
        match (key, word) {
            ("Image", _) => container.spec.image = image_of(value),
            ("Port" | "Ports", _) => {
                container.spec.ports = value.split(',').filter_map(port).collect()
            }
            ("State", "Running") => container.state = State::Running(None),
            ("State", "Waiting") => container.state = State::Waiting(None),
            ("State", "Terminated") => container.state = State::Terminated(ended()),
            ("Last State", _) => {
                self.under = Under::LastState;
                self.replaced = container.last.replace(ended());
            }
            ("Ready", _) => container.ready = word.to_lowercase().parse().ok(),
            ("Restart Count", _) => container.restarts = word.parse().ok(),
            ("Limits", _) => self.under = Under::Limits,
            ("Requests", _) => self.under = Under::Requests,
            ("Liveness" | "Readiness" | "Startup", _) => {
                return Some(read_probe(
                    container,
                    ProbeKind::named(&key.to_lowercase())?,
                    lines,
                    secrets,
                ));
            }
            // These follow the probes, so none of those can have been cut off.
            ("Environment" | "Environment Variables from" | "Mounts", _) => {
                container.has_spec = true
            }
            _ => return self.read_under(under, lines),
        }
        if key == "State" {
            self.under = Under::State;
        }
        if ["State", "Ready", "Restart Count"].contains(&key) {
            container.lines.push(line.place.clone());
        }
        Some(1)
    }

    fn read_under(&mut self, under: Under, lines: &[Line]) -> Option<usize> {
        self.under = under;
        let (key, value) = lines[0].field()?;
        let container = self.pod.containers.last_mut()?;
        match (under, key) {
            (Under::Limits, "memory") => container.memory_limit = name_of(first_word(value)),
            (Under::Limits, "cpu") => container.note_cpu_limit(first_word(value)),
            (Under::Requests, "cpu" | "memory") if container.spec.role == Role::Regular => {
                let amount = value.parse().unwrap_or_default();
                let requests = if key == "cpu" {
                    Resources {
                        cpu: amount,
                        ..Resources::default()
                    }
                } else {
                    Resources {
                        memory: amount,
                        ..Resources::default()
                    }
                };
                self.pod.requests = self.pod.requests.plus(requests);
            }
            (Under::Limits | Under::Requests, _) => return None,
            _ => return self.read_of_state(lines),
        }
        Some(1)
    }

    fn read_of_state(&mut self, lines: &[Line]) -> Option<usize> {
        let line = &lines[0];
        let (key, value) = line.field()?;
        let container = self.pod.containers.last_mut()?;
        let is_of_state = self.under == Under::State;
        let ended = match (&mut container.state, key) {
            (State::Running(started @ None), "Started") if is_of_state => {
                *started = When::timestamp(value);
                container.lines.push(line.place.clone());
                return Some(1);
            }
            // An old kubelet has a whole message here, which its events repeat.
            (State::Waiting(None), "Reason")
                if is_of_state && value.starts_with(char::is_lowercase) =>
            {
                container.lines.push(line.place.clone());
                return Some(1);
            }
            (State::Waiting(reason @ None), "Reason") if is_of_state => {
                *reason = name_of(first_word(value));
                container.lines.push(line.place.clone());
                return Some(1);
            }
            (State::Waiting(reason), "Message") if is_of_state => {
                let (message, count) = message(lines);
                let event = EventEvidence::of_status(
                    reason.as_deref().unwrap_or_default(),
                    &message.text,
                    message.lines,
                );
                self.pod.events.push(EventEvidence {
                    container: container.name().map(str::to_owned),
                    ..event
                });
                return Some(count);
            }
            (State::Terminated(ended), _) if is_of_state && !has_field(ended, key) => ended,
            (state @ State::Unknown, "Reason") if is_of_waiting(value) => {
                *state = State::Waiting(name_of(first_word(value)));
                container.lines.push(line.place.clone());
                self.under = Under::State;
                return Some(1);
            }
            // Where the heading has been cut, only a last state has these.
            (_, "Exit Code" | "Finished" | "Reason") => {
                self.under = Under::LastState;
                container.last.get_or_insert_default()
            }
            _ if self.under == Under::LastState => container.last.as_mut()?,
            _ => return None,
        };
        read_of_ended(ended, lines)
    }
}

fn next_key(lines: &[Line]) -> &str {
    lines[1..]
        .iter()
        .find(|line| !line.is_blank())
        .map_or("", Line::key)
}

fn is_of_waiting(reason: &str) -> bool {
    has_any(
        reason,
        &[
            "BackOff",
            "ErrImage",
            "CreateContainer",
            "ContainerCreating",
            "PodInitializing",
        ],
    )
}

/// A pod has a reason too, but other ones.
fn is_of_container(key: &str, value: &str) -> bool {
    let is_its_reason = key == "Reason"
        && (is_of_waiting(value)
            || ["OOMKilled", "Error", "Completed", "StartError"].contains(&first_word(value)));
    CONTAINER_KEYS.contains(&key) || key == "Exit Code" || is_its_reason
}

fn is_variable(key: &str) -> bool {
    key.contains('_')
        && key
            .chars()
            .all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit() || letter == '_')
}

fn has_field(ended: &Ended, key: &str) -> bool {
    match key {
        "Reason" => ended.reason.is_some(),
        "Exit Code" => ended.code.is_some(),
        "Started" => ended.started.is_some(),
        "Finished" => ended.finished.is_some(),
        _ => false,
    }
}

fn read_of_ended(ended: &mut Ended, lines: &[Line]) -> Option<usize> {
    let (key, value) = lines[0].field().filter(|(key, _)| !has_field(ended, key))?;
    match key {
        "Reason" => ended.reason = name_of(first_word(value)),
        "Exit Code" => ended.code = first_word(value).parse().ok(),
        "Started" => ended.started = When::timestamp(value),
        "Finished" => ended.finished = When::timestamp(value),
        "Message" => {
            let (message, count) = message(lines);
            ended.message = Some(message).filter(|message| !message.text.is_empty());
            return Some(count);
        }
        _ => return None,
    }
    ended.lines.push(lines[0].place.clone());
    Some(1)
}

/// With the number of its lines. A termination message is printed raw, up to the exit code.
fn message(lines: &[Line]) -> (Said, usize) {
    let rest = || lines[1..].iter().take(LONGEST_FIELD);
    let is_indented = |line: &&Line| line.indent() > lines[0].indent() && !is_state(line);
    let to_code = rest()
        .take_while(|line| !is_state(line) && !line.is_fence())
        .position(|line| line.key() == "Exit Code");
    let count = 1 + to_code.unwrap_or_else(|| rest().take_while(is_indented).count());
    let first = lines[0].field().map_or("", |(_, value)| value);
    let parts: Vec<&str> = std::iter::once(first)
        .chain(lines[1..count].iter().map(Line::trimmed))
        .collect();
    (
        Said {
            text: parts.join("\n").trim().to_owned(),
            lines: lines[0].through(&lines[count - 1]),
        },
        count,
    )
}

/// A script's line breaks are printed raw, and a terminal may add others. Returns the number of its lines.
fn read_probe(
    container: &mut ContainerEvidence,
    kind: ProbeKind,
    lines: &[Line],
    secrets: &mut Secrets,
) -> usize {
    let is_next = |line: &Line| {
        CONTAINER_KEYS.contains(&line.key())
            || ["Environment", "Mounts", "Events"].contains(&line.key())
            || line.is_fence()
    };
    let own = 1 + lines[1..]
        .iter()
        .take(LONGEST_FIELD)
        .take_while(|line| !is_next(line))
        .count();
    let mut text = lines[0].field().map_or("", |(_, value)| value).to_owned();
    let mut count = 1;
    while !has_timing(&text) && count < own {
        text = format!("{text}\n{}", lines[count].trimmed());
        count += 1;
    }
    let Some(probe) = probe_of_line(&text, secrets) else {
        return 1;
    };
    let place: Lines = lines[0].through(&lines[count - 1]);
    set_probe(&mut container.spec, kind, Some(probe));
    container.probe_lines[kind as usize] = Some(place);
    count
}

/// As `8080/TCP (http)`.
fn port(text: &str) -> Option<ContainerPort> {
    let (number, rest) = text.trim().split_once('/')?;
    let name = rest
        .split_once('(')
        .and_then(|(_, name)| name_of(name.trim_end_matches(')')));
    Some(ContainerPort {
        protocol: Default::default(),
        name: name.unwrap_or_default(),
        container_port: number.parse().ok().filter(|&number| number > 0)?,
    })
}
