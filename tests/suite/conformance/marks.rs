//! One trace, real or simulated, reduced to what can be compared.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::support::time;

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

fn text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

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

fn seconds(age: &str) -> f64 {
    let parts = age.split_inclusive(['s', 'm']).map(|part| {
        part[..part.len() - 1].parse::<f64>().unwrap()
            * if part.ends_with('m') { 60.0 } else { 1.0 }
    });
    parts.sum()
}

fn states(line: &Value) -> Vec<(String, State)> {
    let plain = |state: String| (state, String::new());
    let counted = |name: &str, kind: &str| {
        (
            format!("{name} {kind}"),
            line[kind]
                .as_u64()
                .filter(|&n| n > 0)
                .map(|n| plain(format!("{name}: {n} {kind}"))),
        )
    };
    let entries = |key: &str| line[key].as_object().unwrap().iter();
    match line["source"].as_str().unwrap() {
        "row" => {
            let (pod, here) = (text(&line["pod"]), line["gone"] != true);
            let row = format!(
                "row: {} {} (phase {})",
                text(&line["ready"]),
                text(&line["status"]),
                text(&line["phase"])
            );
            let restarts = format!(
                ", RESTARTS {}",
                text(&line["restarts"]).split(' ').next().unwrap()
            );
            let ready = (line["conditions"]["Ready"] == "True")
                .then(|| plain("pod condition Ready".into()));
            let mut states = vec![
                (format!("{pod} row"), Some((row, restarts))),
                (format!("{pod} ready"), ready),
            ];
            states.extend(entries("conditions").map(|(name, value)| {
                (
                    format!("{pod} {name}"),
                    Some(plain(format!("detail: condition {name}={}", text(value)))),
                )
            }));
            states.extend(entries("containers").map(|(name, status)| {
                let fields = ["state", "reason", "exitCode", "started", "ready"]
                    .map(|field| text(&status[field]));
                let message = status["message"]
                    .as_str()
                    .filter(|message| message.starts_with("back-off"))
                    .map(normal)
                    .unwrap_or_default();
                (
                    format!("{pod} container {name}"),
                    Some((
                        format!("detail: container {name} {}", fields.join(" ")),
                        message,
                    )),
                )
            }));
            states
                .into_iter()
                .map(|(subject, state)| (subject, state.filter(|_| here)))
                .collect()
        }
        "endpoints" => ["ready", "serving", "terminating"]
            .map(|kind| counted(&format!("endpoints {}", line["service"]), kind))
            .into(),
        "workload" => {
            let object = text(&line["object"]);
            let conditions = entries("conditions").map(|(name, value)| {
                (
                    format!("{object} {name}"),
                    Some(plain(format!("{object}: {name}={}", text(value)))),
                )
            });
            conditions
                .chain(
                    ["availableReplicas", "succeeded", "failed"].map(|kind| counted(&object, kind)),
                )
                .collect()
        }
        _ => Vec::new(),
    }
}

impl Run {
    pub fn new(lines: &[Value], end: f64, real: bool) -> Run {
        let bare = lines
            .iter()
            .filter(|line| line["source"] == "row")
            .all(|line| line["pod"] == "web" || line["pod"] == "live-test");
        let (mut run, mut changes) = (
            Run {
                real,
                bare,
                ..Run::default()
            },
            BTreeMap::<String, Vec<(State, f64)>>::new(),
        );
        for line in lines {
            match line["source"].as_str().unwrap() {
                "process" => run.note_process(line),
                "event" => run.note_event(line),
                "row" if bare => run.note_ago(line),
                _ => {}
            }
            for (subject, state) in states(line) {
                let history = changes.entry(subject).or_default();
                if history.last().is_none_or(|last| last.0 != state) {
                    history.push((state, time(line)));
                }
            }
        }
        changes
            .values()
            .for_each(|history| run.note_states(history, end));
        run
    }

    fn count(&mut self, what: &str) -> usize {
        *self
            .counts
            .entry(what.to_owned())
            .and_modify(|count| *count += 1)
            .or_insert(1)
    }

    fn note_process(&mut self, line: &Value) {
        let detail = line
            .get("code")
            .or(line.get("probe"))
            .map(|detail| format!(" {}", text(detail)))
            .unwrap_or_default();
        let what = format!(
            "{} {}{detail}",
            text(&line["container"]),
            text(&line["what"])
        );
        let (number, run) = (self.count(&what), format!("in run {}", line["run"]));
        if line["what"] != "check" {
            self.marks
                .entry(format!(
                    "process: {what} {}",
                    if self.bare { run } else { format!("#{number}") }
                ))
                .or_default()
                .push(time(line));
        } else if self.bare && detail != " tcp" {
            let times = self
                .marks
                .entry(format!("probe: {what} {run}"))
                .or_default();
            times.extend((!self.real || times.len() < CHECKS).then(|| time(line)));
        }
    }

    fn note_event(&mut self, line: &Value) {
        let (kind, message) = (
            format!("{} {}", text(&line["type"]), text(&line["reason"])),
            text(&line["message"]),
        );
        self.messages
            .entry(format!("{kind} {}", normal(&message)))
            .or_default()
            .push((time(line), line["count"].as_f64().unwrap_or(1.0)));
        if !text(&line["object"]).starts_with("pod/") {
            return;
        }
        if self.count(&format!("{} {}", line["object"], line["type"])) >= EVENT_BURST && self.real {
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
                .or_insert(vec![time(line)]);
        }
    }

    fn note_ago(&mut self, line: &Value) {
        let cell = text(&line["restarts"]);
        let (count, ago) = cell
            .split_once(" (")
            .map_or((&*cell, None), |(count, ago)| {
                (count, Some(seconds(ago.trim_end_matches(" ago)"))))
            });
        let cells = format!("{} {} {count}", text(&line["ready"]), text(&line["status"]));
        if self.agos.last().is_none_or(|last| last.0 != cells) {
            self.agos.push((cells, time(line), ago));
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
