//! One trace, real or simulated, reduced to what can be compared.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use podsim::Trace;
use podsim::records::{Body, Conditions, Event, Process, Row, What};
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
    /// Each change of READY, STATUS or the count of restarts: those cells, the time, and the "ago".
    pub agos: Vec<(String, f64, Option<f64>)>,
    pub throttled: bool,
    /// A controller names its pods at random, so their starts and exits are counted across all of them.
    pub bare: bool,
    real: bool,
    counts: BTreeMap<String, usize>,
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
            r#"timed out: "[^"]*""#,
            r": failed to do request.*",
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
        Body::Workload(status) => {
            let object = &status.about.object;
            let mut states = conditions(object, &format!("{object}:"), &status.conditions);
            states.push(counted(
                object,
                "availableReplicas",
                status.counts.available_replicas,
            ));
            states.push(counted(object, "succeeded", status.counts.succeeded));
            states.push(counted(object, "failed", status.counts.failed));
            states
        }
        _ => Vec::new(),
    }
}

impl Run {
    pub fn new(trace: &Trace, end: f64, real: bool) -> Run {
        let bare = trace
            .pods()
            .all(|pod| ["web", "live-test"].contains(&pod.name()));
        let mut run = Run {
            real,
            bare,
            ..Run::default()
        };
        let mut changes = BTreeMap::<String, Vec<(State, f64)>>::new();
        for record in trace.records() {
            let time = record.t.as_secs_f64();
            match &record.body {
                Body::Process(process) => run.note_process(time, process),
                Body::Event(event) => run.note_event(time, event),
                Body::Row(row) if bare => run.note_ago(time, row),
                _ => {}
            }
            for (subject, state) in states(&record.body) {
                let history = changes.entry(subject).or_default();
                if history.last().is_none_or(|last| last.0 != state) {
                    history.push((state, time));
                }
            }
        }
        for history in changes.values() {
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

    fn note_process(&mut self, time: f64, process: &Process) {
        let container = &process.container;
        let run = format!("in run {}", process.run);
        let what = match &process.what {
            What::Check { probe, .. } => {
                if self.bare && probe != "tcp" {
                    let times = self
                        .marks
                        .entry(format!("probe: {container} check {probe} {run}"))
                        .or_default();
                    if !self.real || times.len() < CHECKS {
                        times.push(time);
                    }
                }
                return;
            }
            What::Exit { code, .. } => format!("{container} exit {code}"),
            other => format!("{container} {}", format!("{other:?}").to_lowercase()),
        };
        let which = if self.bare {
            run
        } else {
            format!("#{}", self.count(&what))
        };
        self.marks
            .entry(format!("process: {what} {which}"))
            .or_default()
            .push(time);
    }

    fn note_event(&mut self, time: f64, event: &Event) {
        let kind = format!("{} {}", event.kind, event.reason);
        let message = &event.message;
        let counts = self
            .messages
            .entry(format!("{kind} {}", normal(message)))
            .or_default();
        counts.push((time, event.count.unwrap_or(1).into()));
        if event.pod().is_none() {
            return;
        }
        if self.count(&format!("{} {}", event.about.object, event.kind)) >= EVENT_BURST && self.real
        {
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
        if self.agos.last().is_none_or(|last| last.0 != cells) {
            self.agos.push((cells, time, ago));
        }
    }

    fn note_states(&mut self, history: &[(State, f64)], end: f64) {
        let (ends, mut previous) = (
            history.iter().skip(1).map(|change| change.1).chain([end]),
            &None,
        );
        for ((state, since), until) in history.iter().zip(ends) {
            if let Some((name, _)) = state {
                *self.spent.entry(name.clone()).or_default() += until - since;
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
