//! How an overload spreads, link by link: who left, whose load rose, and which check timed out.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::prose::{latency, misbehaves};
use super::table::hanging;
use crate::kernel::Time;
use crate::spec::{ObjectId, ProbeKind, about, plural};
use crate::trace::{
    Body, Cause, Endpoints, EventReason, Loss, Obstacle, PodRef, Process, Record, ServiceLoad,
    TrafficMix, What,
};

const MOST_LINKS: usize = 24;
/// What happened this long before the first overload may have led to it.
const LEAD_IN: Time = Time::secs(90);
const MOST_LEADING: usize = 4;

/// What the chain has said of one Service.
#[derive(Default)]
struct Service {
    ready: BTreeSet<String>,
    users: f64,
    endpoints: u32,
    is_over_capacity: bool,
    has_retries: bool,
    losses: BTreeSet<Loss>,
}

#[derive(Default)]
pub struct Chain {
    links: Vec<(Time, String)>,
    /// When pods first got more than they could serve.
    began: Option<Time>,
    /// When the last of them caught up, if they have.
    ended: Option<Time>,
    services: BTreeMap<ObjectId, Service>,
    /// Why each pod, by its name, would leave its Services now.
    troubles: HashMap<String, &'static str>,
    /// The runs in which a check has timed out behind the backlog.
    held_up: BTreeSet<(Arc<PodRef>, u32)>,
    /// Links that no record will bring.
    foreseen: Vec<(Time, Arc<PodRef>, String)>,
}

impl Chain {
    fn link(&mut self, at: Time, text: String) {
        if self.began.is_none() {
            let stale = self.links.partition_point(|(then, _)| *then < at - LEAD_IN);
            self.links
                .drain(..stale.max(self.links.len().saturating_sub(MOST_LEADING)));
        }
        if self.links.len() <= MOST_LINKS {
            self.links.push((at, text));
        }
    }

    pub fn note(&mut self, record: &Record) {
        let now = record.t;
        let due = self.foreseen.partition_point(|(at, ..)| *at <= now);
        for (at, _, text) in self.foreseen.drain(..due).collect::<Vec<_>>() {
            self.link(at, text);
        }
        match &record.body {
            Body::Traffic(mix) => self.note_mix(now, mix),
            Body::Load(load) => self.note_load(now, load),
            Body::Endpoints(endpoints) => self.note_endpoints(now, endpoints),
            Body::Process(process) => self.note_process(now, process),
            Body::Probe(check) => {
                if let Some(Obstacle::Backlog { timeout }) = check.obstacle
                    && self.links.len() <= MOST_LINKS
                    && self.held_up.insert((check.pod.clone(), check.run))
                {
                    let (probe, pod) = (check.probe, &check.pod.name);
                    self.link(now, format!("A {probe} check of pod/{pod} waits in the backlog, and times out after {timeout}."));
                }
                if check.probe == ProbeKind::Readiness && check.reaches_threshold() {
                    self.troubles
                        .insert(check.pod.name.clone(), "its readiness probe has failed");
                }
            }
            Body::Event(event) if event.reason == EventReason::SuccessfulRescale => {
                self.link(now, format!("{}: {}.", event.about.object, event.message));
            }
            Body::Row(row) if row.gone => _ = self.troubles.remove(&row.pod.name),
            Body::Row(row) if row.is_deleting() => {
                _ = self
                    .troubles
                    .insert(row.pod.name.clone(), "it is being deleted")
            }
            _ => {}
        }
    }

    fn note_process(&mut self, now: Time, process: &Process) {
        let pod = &process.pod.name;
        for fault in process.faults.iter().filter(|fault| fault.from >= now) {
            let place = self.foreseen.partition_point(|(at, ..)| *at <= fault.from);
            let text = format!("pod/{pod} {}.", misbehaves(fault));
            self.foreseen
                .insert(place, (fault.from, process.pod.clone(), text));
        }
        let What::Exit { oom, .. } = process.what else {
            return;
        };
        self.foreseen.retain(|(_, other, _)| *other != process.pod);
        if let Some(Cause::ProbeFailed { probe, .. }) = process.cause {
            self.troubles.insert(pod.clone(), "it has been killed");
            self.link(now, format!("The {probe} probe kills pod/{pod}."));
        } else if oom {
            self.troubles.insert(pod.clone(), "it has been killed");
            self.link(now, format!("pod/{pod} runs out of memory."));
        } else if process.cause.is_none() {
            self.troubles.insert(pod.clone(), "its process has exited");
        }
    }

    fn note_endpoints(&mut self, now: Time, endpoints: &Endpoints) {
        let id = endpoints.service.id();
        for (pod, conditions) in &endpoints.changed {
            let ready = &mut self.services.entry(id.clone()).or_default().ready;
            if conditions.is_some_and(|it| it.ready) {
                if ready.insert(pod.clone()) && self.began.is_some() {
                    self.link(now, format!("pod/{pod} is Ready, and joins {id}."));
                }
            } else if ready.remove(pod) {
                let why = self.troubles.get(pod).map(|why| format!(": {why}"));
                self.link(
                    now,
                    format!("pod/{pod} leaves {id}{}.", why.unwrap_or_default()),
                );
            }
        }
    }

    fn note_mix(&mut self, now: Time, mix: &TrafficMix) {
        let id = mix.service.id();
        let service = self.services.entry(id.clone()).or_default();
        service.users = mix.rate as f64 / 1000.0;
        let news = [
            (Loss::TimedOut, "time out"),
            (Loss::QueueFull, "find the queue full"),
        ];
        let news = news
            .into_iter()
            .filter(|(loss, _)| mix.failing.contains_key(loss) && service.losses.insert(*loss));
        for (_, what) in news.collect::<Vec<_>>() {
            self.link(now, format!("Requests to {id} begin to {what}."));
        }
    }

    fn note_load(&mut self, now: Time, load: &ServiceLoad) {
        let id = load.service.id();
        let service = self.services.entry(id.clone()).or_default();
        let is_over = load.is_over_capacity();
        let was_over = std::mem::replace(&mut service.is_over_capacity, is_over);
        let has_fewer = load.endpoints < std::mem::replace(&mut service.endpoints, load.endpoints);
        let (users, pods) = (service.users, f64::from(load.endpoints));
        let is_storm = is_over
            && load.attempts > 1.5 * users
            && !std::mem::replace(&mut service.has_retries, true);
        if is_over {
            self.began.get_or_insert(now);
            self.ended = None;
        } else if load.endpoints > 0 && load.latency.per_second == 0.0 && self.began.is_some() {
            self.ended.get_or_insert(now);
        }
        if is_over && (!was_over || has_fewer) {
            let who = match load.endpoints {
                1 => format!("The one endpoint of {id} gets"),
                endpoints => format!("Each of the {} of {id} gets", plural(endpoints, "endpoint")),
            };
            let can = about(load.capacity.unwrap_or_default() / pods);
            let each = about(load.attempts / pods);
            let mean = if load.endpoints > 1 {
                " on average"
            } else {
                ""
            };
            self.link(
                now,
                format!("{who} {each} attempts a second, and can serve {can}{mean}."),
            );
        } else if has_fewer && load.endpoints == 0 {
            self.link(now, format!("{id} has no endpoint left."));
        }
        if is_storm {
            let (attempts, slowest) = (
                about(load.attempts),
                latency(Time::near(load.latency.value)),
            );
            self.link(now, format!("Retries make {attempts} attempts of {} requests a second. The slowest pod takes {slowest}.", about(users)));
        }
    }

    /// Empty where no pod got more than it could serve.
    pub fn text(&self) -> String {
        let Some(began) = self.began else {
            return String::new();
        };
        let mut text = "How the overload spreads\n".to_owned();
        let told = self.links.iter().filter(|(at, _)| *at >= began - LEAD_IN);
        let told = told.filter(|(at, _)| self.ended.is_none_or(|ended| *at <= ended));
        for (at, link) in told.take(MOST_LINKS) {
            text += &hanging(&format!("  {:>9}  ", at.rounded()), link);
        }
        let goes_on = self
            .links
            .get(MOST_LINKS)
            .filter(|(at, _)| self.ended.is_none_or(|ended| *at < ended));
        text.extend(goes_on.map(|_| "        ...  And so it goes on.\n"));
        text += &match self.ended {
            Some(at) => format!("  {:>9}  From here on the pods keep up.\n", at.rounded()),
            None => "  It has not ended when the run does.\n".to_owned(),
        };
        text + "\n"
    }
}
