//! One trace, real or simulated, reduced to what can be compared.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use podsim::records::{Body, Cause, Conditions, Event, EventReason, Process, Row, What};
use podsim::{Trace, Version};
use regex::Regex;

/// A real state shorter than this depends on a race, so it is not required.
pub const FLICKER: f64 = 3.0;
/// Past this many of one type the kubelet holds events back, so their times say nothing.
const EVENT_BURST: usize = 25;
/// How many checks of each probe are compared in each run of a container.
const CHECKS: usize = 6;

#[derive(Default)]
pub struct Run {
    /// What happened, and when. Those that begin with `detail` play no part in how sharp the seeds are.
    pub marks: BTreeMap<String, Vec<f64>>,
    pub spent: BTreeMap<String, f64>,
    pub entries: BTreeMap<String, f64>,
    /// For each event's text, its count over time.
    pub messages: BTreeMap<String, Vec<(f64, f64)>>,
    /// By what it is and its run, over all pods: the wait before a start, and the time from a start to
    /// its SIGTERM and to its exit.
    pub intervals: BTreeMap<(String, u32), Vec<f64>>,
    /// The runs that a simulation began with the back-off at its cap.
    pub runs_at_cap: BTreeSet<u32>,
    pub agos: Vec<Ago>,
    pub throttled: bool,
    real: bool,
    /// Warnings and other events are under one rate limit.
    shares_one_limit: bool,
    end: f64,
    counts: BTreeMap<String, usize>,
    /// By pod and container: its last start, and its last exit.
    started: BTreeMap<(String, String), f64>,
    exited: BTreeMap<(String, String), f64>,
    /// By pod: its last place in `agos`.
    last_ago: BTreeMap<String, usize>,
}

/// A stretch in which a pod's READY, STATUS and count of restarts stay the same.
pub struct Ago {
    pub cells: String,
    pub since: f64,
    pub until: f64,
    /// The "ago" that it began with.
    pub ago: Option<f64>,
}

/// A state, and a detail that its time is not split by.
type State = Option<(String, String)>;

/// Leaves out addresses, generated names, the lab's own commands and what a registry said.
fn normal(message: &str) -> String {
    static VARYING: LazyLock<Regex> = LazyLock::new(|| {
        let parts = [
            r"\d+\.\d+\.\d+\.\d+",
            r"[0-9a-f-]{36,}",
            r"(web|work)-[0-9a-z-]{5,}",
            r#"(command|timed out:) "[^"]*""#,
            r": failed to do request.*",
            r#"Chose "\w+""#,
        ];
        Regex::new(&parts.join("|")).unwrap()
    });
    VARYING.replace_all(message, "").into_owned()
}

fn plain(state: String) -> State {
    Some((state, String::new()))
}

fn counted(subject: &str, kind: &str, count: u32) -> (String, State) {
    let state = if count > 0 {
        plain(format!("{subject}: {count} {kind}"))
    } else {
        None
    };
    (format!("{subject} {kind}"), state)
}

fn conditions(subject: &str, lead: &str, conditions: &Conditions) -> Vec<(String, State)> {
    let each = conditions.iter().map(|condition| {
        let kind = &condition.kind;
        (
            format!("{subject} {kind}"),
            plain(format!("{lead} {kind}={}", condition.value())),
        )
    });
    each.collect()
}

fn states_of_pod(row: &Row) -> Vec<(String, State)> {
    let pod = &row.pod.name;
    let cells = format!("row: {} {} (phase {})", row.ready, row.status, row.phase);
    let ready = if row.is_ready() {
        plain("pod condition Ready".into())
    } else {
        None
    };
    let mut states = vec![
        (
            format!("{pod} row"),
            Some((cells, format!(", RESTARTS {}", row.restarts.count))),
        ),
        (format!("{pod} ready"), ready),
    ];
    states.extend(conditions(pod, "detail: condition", &row.conditions));
    for (name, status) in row.containers.iter() {
        let state = format!(
            "detail: container {name} {} {:?} {:?} {:?} {}",
            status.state, status.reason, status.exit_code, status.started, status.ready
        );
        let message = status
            .message
            .as_deref()
            .filter(|message| message.starts_with("back-off"));
        states.push((
            format!("{pod} container {name}"),
            Some((state, message.map(normal).unwrap_or_default())),
        ));
    }
    if row.gone {
        for (_, state) in &mut states {
            *state = None;
        }
    }
    states
}

/// Each subject that the record speaks of, with its state.
fn states(body: &Body) -> Vec<(String, State)> {
    match body {
        Body::Row(row) => states_of_pod(row),
        Body::Endpoints(endpoints) => {
            let subject = format!("endpoints {}", endpoints.service.service);
            vec![
                counted(&subject, "ready", endpoints.ready),
                counted(&subject, "serving", endpoints.serving),
                counted(&subject, "terminating", endpoints.terminating),
            ]
        }
        Body::Workload(status) | Body::Controller(status) => {
            let object = &status.about.object;
            let counts = status.counts;
            let mut states = conditions(object, &format!("{object}:"), &status.conditions);
            for (kind, count) in [
                ("observedGeneration", counts.observed_generation),
                ("replicas", counts.replicas),
                ("updatedReplicas", counts.updated_replicas),
                ("readyReplicas", counts.ready_replicas),
                ("availableReplicas", counts.available_replicas),
                ("active", counts.active),
                ("succeeded", counts.succeeded),
                ("failed", counts.failed),
            ] {
                states.push(counted(object, kind, count));
            }
            states
        }
        Body::Budget(budget) => {
            let object = &budget.about.object;
            let mut states = conditions(object, &format!("{object}:"), &budget.conditions);
            for (kind, count) in [
                ("disruptionsAllowed", budget.disruptions_allowed),
                ("currentHealthy", budget.current_healthy),
                ("desiredHealthy", budget.desired_healthy),
                ("expectedPods", budget.expected_pods),
            ] {
                states.push(counted(object, kind, count));
            }
            states
        }
        _ => Vec::new(),
    }
}

/// A Deployment's status trails its ReplicaSets', so it counts one pod fewer for the few
/// milliseconds in which that is replaced.
fn remove_blinks(history: &mut Vec<(State, f64)>) {
    const BLINK: f64 = 0.1;
    while let Some(first) = history
        .windows(3)
        .position(|three| three[0].0 == three[2].0 && three[2].1 - three[1].1 < BLINK)
    {
        history.drain(first + 1..=first + 2);
    }
}

impl Run {
    /// A simulation may run on past the `end` of the takes. `has_controllers` says whether those have
    /// the status of StatefulSets and DaemonSets.
    pub fn new(
        trace: &Trace,
        end: f64,
        real: bool,
        has_controllers: bool,
        version: Version,
    ) -> Run {
        let mut run = Run {
            real,
            end,
            shares_one_limit: version < "1.32".parse().unwrap(),
            ..Run::default()
        };
        let mut changes = BTreeMap::<String, Vec<(State, f64)>>::new();
        for record in trace.records() {
            let time = record.t.as_secs_f64();
            match &record.body {
                // The lab's app dies with its node, and cannot say so.
                Body::Process(process) if process.cause == Some(Cause::Rebooted) => continue,
                Body::Process(process) => run.note_process(time, process),
                // The lab keeps no events of nodes. Whether a budget is seen before its pods is a race.
                Body::Event(event)
                    if event.about.object.starts_with("node/")
                        || event.reason == EventReason::NoPods && time < 1.0 =>
                {
                    continue;
                }
                Body::Node(change) => run.note_step(
                    time,
                    format!(
                        "node: {} {} {}",
                        change.node,
                        change.what,
                        normal(&change.message)
                    ),
                ),
                Body::Action(action) if action.action == "evict" => run.note_step(
                    time,
                    format!("evict: {:?} {}", action.refused, action.message),
                ),
                Body::Event(event) => run.note_event(time, event),
                Body::Row(row) => run.note_ago(time, row),
                Body::Controller(_) if !has_controllers => continue,
                _ => {}
            }
            for (subject, state) in states(&record.body) {
                let history = changes.entry(subject).or_default();
                if history.last().is_none_or(|last| last.0 != state) {
                    history.push((state, time));
                }
            }
        }
        for (subject, history) in &mut changes {
            if real && subject.starts_with("deployment/") {
                remove_blinks(history);
            }
            run.note_states(history, end);
        }
        run
    }

    fn count(&mut self, what: &str) -> usize {
        *self
            .counts
            .entry(what.to_owned())
            .and_modify(|count| *count += 1)
            .or_insert(1)
    }

    /// A controller names its pods at random, so marks are not kept by pod. The first exit of a first
    /// run is one mark, the second another, and so on.
    fn note_process(&mut self, time: f64, process: &Process) {
        let container = &process.container;
        let run = process.run;
        let pod = &process.pod.name;
        let key = (pod.clone(), container.to_string());
        let (what, interval) = match &process.what {
            What::Check { probe, .. } => {
                let mark = format!("probe: {container} check {probe} in run {run}");
                if probe != "tcp" && (!self.real || self.count(&format!("{pod} {mark}")) <= CHECKS)
                {
                    self.marks.entry(mark).or_default().push(time);
                }
                return;
            }
            What::Start => {
                self.started.insert(key.clone(), time);
                if matches!(process.cause, Some(Cause::BackOffOver { delay, next, .. }) if delay == next)
                {
                    self.runs_at_cap.insert(run);
                }
                let exit = self.exited.get(&key).filter(|_| run > 0);
                (
                    "start".to_owned(),
                    exit.map(|exit| ("wait before", time - exit)),
                )
            }
            What::Exit { code, .. } => {
                self.exited.insert(key.clone(), time);
                (
                    format!("exit {code}"),
                    self.started
                        .get(&key)
                        .map(|start| ("life of", time - start)),
                )
            }
            What::Sigterm => (
                "sigterm".to_owned(),
                self.started
                    .get(&key)
                    .map(|start| ("time to SIGTERM in", time - start)),
            ),
            other => (format!("{other:?}").to_lowercase(), None),
        };
        if let Some((name, length)) = interval {
            let lengths = self.intervals.entry((format!("{container}'s {name}"), run));
            lengths.or_default().push(length);
        }
        let mark = format!("process: {container} {what} in run {run}");
        let number = self.count(&mark);
        self.marks.insert(format!("{mark} #{number}"), vec![time]);
    }

    fn note_step(&mut self, time: f64, mark: String) {
        self.marks.entry(mark).or_default().push(time);
    }

    fn note_event(&mut self, time: f64, event: &Event) {
        let kind = format!("{} {}", event.kind, event.reason);
        let message = &event.message;
        let counts = self
            .messages
            .entry(format!("{kind} {}", normal(message)))
            .or_default();
        let count = f64::from(event.count.unwrap_or(1));
        if counts.last().is_none_or(|&(_, highest)| count > highest) {
            counts.push((time, count));
        }
        if event.pod().is_none() {
            return;
        }
        let limit = (!self.shares_one_limit).then_some(event.kind);
        if self.count(&format!("{} {limit:?}", event.about.object)) >= EVENT_BURST && self.real {
            self.throttled = true;
        } else {
            let words = message.split_whitespace().take(3).filter(|word| {
                word.chars()
                    .all(|letter| letter.is_alphabetic() || letter == '-')
            });
            self.marks
                .entry(format!(
                    "event: {kind} '{}'",
                    words.collect::<Vec<_>>().join(" ")
                ))
                .or_insert(vec![time]);
        }
    }

    fn note_ago(&mut self, time: f64, row: &Row) {
        // As it is printed, which is all that a recording has.
        let printed = row
            .restarts
            .ago
            .map(|ago| ago.to_string().parse::<podsim::Time>().unwrap());
        let ago = printed.map(|ago| ago.as_secs_f64());
        let cells = format!("{} {} {}", row.ready, row.status, row.restarts.count);
        if let Some(&last) = self.last_ago.get(&row.pod.name) {
            if self.agos[last].cells == cells && !row.gone {
                return;
            }
            self.agos[last].until = time;
        }
        self.last_ago.remove(&row.pod.name);
        if !row.gone {
            self.last_ago.insert(row.pod.name.clone(), self.agos.len());
            self.agos.push(Ago {
                cells,
                since: time,
                until: self.end,
                ago,
            });
        }
    }

    fn note_states(&mut self, history: &[(State, f64)], end: f64) {
        let (ends, mut previous) = (
            history.iter().skip(1).map(|change| change.1).chain([end]),
            &None,
        );
        for ((state, since), until) in history.iter().zip(ends) {
            if let Some((name, _)) = state
                && *since <= end
            {
                *self.spent.entry(name.clone()).or_default() += until.min(end) - since;
                *self.entries.entry(name.clone()).or_default() += 1.0;
            }
            if !self.real || until - since >= FLICKER {
                if let Some((name, detail)) = state.as_ref().filter(|_| state != previous) {
                    self.marks
                        .entry(format!("{name}{detail}"))
                        .or_default()
                        .push(*since);
                }
                previous = state;
            }
        }
    }
}
