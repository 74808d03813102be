//! The event log: Kubernetes' events and what lies behind them, each with its cause.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::sync::Arc;

use super::prose::{because, failing, with_grace};
use super::table::{Columns, Tint};
use super::watch::pod_columns;
use super::{Stream, drains};
use crate::kernel::Time;
use crate::spec::{ObjectId, about, plural};
use crate::trace::{
    Body, Cause, EventType, Fraction, Header, Loss, PodRef, ProbeResult, Process, Record, Row,
    ServiceLoad, TrafficMix, What,
};

/// The TYPE of a line that no cluster would show as an event.
const UNSEEN: &str = "-";
/// Under load the rates change all the time. With no new reason of failure they get a line this often.
const RATES_EVERY: Time = Time::secs(10);

pub struct Log {
    columns: Columns,
    colour: bool,
    has_headings: bool,
    ready: HashMap<Arc<PodRef>, (Fraction, bool)>,
    loads: BTreeMap<ObjectId, Logged>,
}

/// What the log last said of a Service that has a load.
#[derive(Default)]
struct Logged {
    is_over_capacity: bool,
    /// When it last gave the rates, and the reasons of failure that those had.
    rates: Option<(Time, Vec<Loss>)>,
}

/// The type, the reason, the object and the message.
type Line = (&'static str, String, String, String);

fn caused(text: String, cause: Option<Cause>, now: Time) -> String {
    cause.iter().fold(text, |text, &cause| {
        format!("{text} [{}]", with_grace(cause, now))
    })
}

fn process_line(process: &Process, now: Time) -> Option<Line> {
    let who = format!("{}, run {}", process.container, process.run);
    let (reason, text) = match &process.what {
        What::Start => ("start", caused(who, process.cause, now)),
        What::Sigterm => ("sigterm", who),
        What::Exit { code, oom } => (
            "exit",
            format!(
                "{who}, with code {code}{}",
                if *oom { " (OOMKilled)" } else { "" }
            ),
        ),
        What::PostStart => ("postStart", who),
        What::PreStop => ("preStop", who),
        What::Check { probe, effect } if effect == "none" => ("check", format!("{who}: {probe}")),
        What::Check { .. } | What::Unknown => return None,
    };
    Some((
        UNSEEN,
        reason.to_owned(),
        format!("pod/{}", process.pod.name),
        text,
    ))
}

fn load_in_words(load: &ServiceLoad) -> String {
    let capacity = load.capacity.map_or("any number".to_owned(), about);
    format!(
        "{} attempts/s go to {}, with capacity for {capacity}",
        about(load.attempts),
        plural(load.endpoints, "endpoint")
    )
}

impl Log {
    pub fn new(header: &Header, colour: bool) -> Log {
        let object = 4 + pod_columns(header)
            .into_iter()
            .rev()
            .nth(3)
            .unwrap_or_default();
        Log {
            columns: Columns(vec![8, 7, 10, object]),
            colour,
            has_headings: false,
            ready: HashMap::new(),
            loads: BTreeMap::new(),
        }
    }

    fn ready_line(&mut self, row: &Row, now: Time) -> Option<Line> {
        let (object, new) = (format!("pod/{}", row.pod.name), (row.ready, row.is_ready()));
        if row.gone {
            self.ready.remove(&row.pod);
            return Some((
                UNSEEN,
                "gone".into(),
                object,
                "removed from the API server".into(),
            ));
        }
        let old = self
            .ready
            .insert(row.pod.clone(), new)
            .filter(|old| *old != new)?;
        let text = match new.1 {
            _ if old.0 != new.0 => format!("{} -> {}", old.0, new.0),
            ready => format!(
                "the Ready condition is {}",
                if ready { "True" } else { "False" }
            ),
        };
        let causes = row.containers.iter().filter_map(|(name, status)| {
            Some(format!(" [{name}: {}]", because(status.cause?, now)))
        });
        Some((
            UNSEEN,
            "READY".into(),
            object,
            caused(text + &causes.collect::<String>(), row.cause, now),
        ))
    }

    fn traffic_line(&mut self, mix: &TrafficMix, now: Time) -> Option<Line> {
        if let Some(logged) = self.loads.get_mut(&mix.service.id()) {
            let reasons: Vec<Loss> = mix.failing.keys().copied().collect();
            let is_recent = |(at, old): &(Time, _)| *old == reasons && now - *at < RATES_EVERY;
            if logged.rates.as_ref().is_some_and(is_recent) {
                return None;
            }
            logged.rates = Some((now, reasons));
        }
        let rate = |rate: u64| Time::ms(rate.try_into().unwrap_or(i64::MAX)).decimal();
        let losses: Vec<String> = mix
            .failing
            .iter()
            .map(|(loss, lost)| format!("{}/s {loss}", rate(*lost)))
            .collect();
        let losses = if losses.is_empty() {
            "none".into()
        } else {
            losses.join(", ")
        };
        let text = format!("of {} requests/s, failing: {losses}", rate(mix.rate));
        Some((UNSEEN, "traffic".into(), mix.service.id().to_string(), text))
    }

    fn line(&mut self, record: &Record) -> Option<Line> {
        let now = record.t;
        Some(match &record.body {
            Body::Event(event) => {
                let count = event
                    .count
                    .filter(|&count| count > 1)
                    .map(|count| format!(" (x{count})"))
                    .unwrap_or_default();
                let text = caused(format!("{}{count}", event.message), event.cause, now);
                (
                    crate::spec::Word::name(event.kind),
                    event.reason.to_string(),
                    event.about.object.clone(),
                    text,
                )
            }
            Body::Process(process) => process_line(process, now)?,
            Body::Row(row) => self.ready_line(row, now)?,
            Body::Probe(result) if result.result == ProbeResult::Success => {
                let text = format!(
                    "{}: the {} probe passes again, which clears its count",
                    result.container, result.probe
                );
                (
                    UNSEEN,
                    "recovered".into(),
                    format!("pod/{}", result.pod.name),
                    text,
                )
            }
            Body::Endpoints(it) => {
                let text = format!(
                    "{} ready, {} serving, {} terminating",
                    it.ready, it.serving, it.terminating
                );
                (
                    UNSEEN,
                    "endpoints".into(),
                    it.service.id().to_string(),
                    text,
                )
            }
            Body::Traffic(mix) => self.traffic_line(mix, now)?,
            Body::Load(load) => {
                let logged = self.loads.entry(load.service.id()).or_default();
                let is_over = load.is_over_capacity();
                if std::mem::replace(&mut logged.is_over_capacity, is_over) == is_over {
                    return None;
                }
                (
                    UNSEEN,
                    "load".into(),
                    load.service.id().to_string(),
                    load_in_words(load),
                )
            }
            Body::Dependency(change) => (
                UNSEEN,
                "dependency".into(),
                change.dependency.clone(),
                change.state.to_string(),
            ),
            Body::Object(object) => {
                let conditions = object
                    .conditions
                    .iter()
                    .map(|it| format!(", {}={} at {}", it.kind, it.status, it.observed_generation));
                let text = if object.gone {
                    "gone".to_owned()
                } else {
                    format!(
                        "generation {}{}",
                        object.generation,
                        conditions.collect::<String>()
                    )
                };
                (
                    UNSEEN,
                    "conditions".into(),
                    object.about.object.clone(),
                    text,
                )
            }
            Body::Node(change) => (
                UNSEEN,
                change.what.to_string(),
                format!("node/{}", change.node),
                drains::step(change),
            ),
            Body::Budget(budget) => {
                let text = if budget.gone {
                    "gone".to_owned()
                } else {
                    drains::standing(budget)
                };
                (UNSEEN, "budget".into(), budget.about.object.clone(), text)
            }
            Body::Action(action) => match &action.refused {
                Some(reason) => (
                    "Warning",
                    reason.to_string(),
                    action.object.clone(),
                    action.to_string(),
                ),
                None => (
                    UNSEEN,
                    "action".into(),
                    action.object.clone(),
                    action.to_string(),
                ),
            },
            _ => return None,
        })
    }
}

impl Stream for Log {
    fn write(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        let Some((kind, reason, object, message)) = self.line(record) else {
            return Ok(());
        };
        if !std::mem::replace(&mut self.has_headings, true) {
            out.write_all(
                self.columns
                    .line(&["TIME", "TYPE", "REASON", "OBJECT", "MESSAGE"], None)
                    .as_bytes(),
            )?;
        }
        let tinted = (self.colour && kind == crate::spec::Word::name(EventType::Warning))
            .then_some((1, Tint::Bad));
        out.write_all(
            self.columns
                .line(
                    &[
                        &record.t.rounded().to_string(),
                        kind,
                        &reason,
                        &object,
                        &message,
                    ],
                    tinted,
                )
                .as_bytes(),
        )
    }
}

/// Any record by itself, as a clause.
pub fn in_words(record: &Record) -> String {
    match &record.body {
        Body::Row(row) if !row.gone => format!(
            "pod/{} is {} {}, with RESTARTS {}",
            row.pod.name, row.ready, row.status, row.restarts.count
        ),
        Body::Probe(check) if check.result != ProbeResult::Success => {
            let outcome = match check.obstacle {
                Some(obstacle) => format!(
                    "fails: {}",
                    failing(obstacle, Time::ZERO, check.waits_for.as_deref())
                ),
                None if check.result == ProbeResult::Failure => "fails".to_owned(),
                None => "cannot be run".to_owned(),
            };
            format!(
                "the {} probe of {} in pod/{} {outcome}",
                check.probe, check.container, check.pod.name
            )
        }
        Body::Process(Process {
            what: What::Check { probe, .. },
            container,
            pod,
            ..
        }) => {
            format!("a {probe} check reaches {container} in pod/{}", pod.name)
        }
        Body::Autoscaler(status) => format!(
            "{} reads {}, and wants {}",
            status.about.object,
            super::autoscaler::targets(status),
            plural(status.desired_replicas, "replica")
        ),
        Body::Load(load) => format!("{}: {}", load.service.id(), load_in_words(load)),
        Body::Usage(usage) => format!(
            "what {} in pod/{} uses changes",
            usage.container, usage.pod.name
        ),
        Body::Workload(status) | Body::Controller(status) => {
            let counts = status.counts;
            let numbers = if status.about.object.contains("job/") {
                format!(
                    "{} active, {} succeeded and {} failed",
                    counts.active, counts.succeeded, counts.failed
                )
            } else {
                format!(
                    "{}/{} ready, {} up to date and {} available",
                    counts.ready_replicas,
                    counts.desired,
                    counts.updated_replicas,
                    counts.available_replicas
                )
            };
            format!("{} has {numbers}", status.about.object)
        }
        _ => match Log::new(&Header::default(), false).line(record) {
            Some((_, reason, object, message)) => format!("{object}: {reason}: {message}"),
            None => "something that this podsim does not know".to_owned(),
        },
    }
}
