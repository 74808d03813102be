//! A timeline as lanes on one time axis. The plots and the page both draw these.

mod containers;
mod ink;
mod load;
mod stairs;
pub mod totals;

use std::collections::BTreeMap;

use serde::Serialize;

pub use self::ink::Ink;
use self::totals::{changes, sum};
use crate::kernel::{Id, Time};
use crate::spec::{NodeId, Word, words};
use crate::trace::{ConditionBand, ConditionLine, Header, Health, NodeBand, Steps, Timeline};

/// What would be narrower than a pixel or two is averaged over this many columns.
const COLUMNS: i64 = 240;
const MOST_OF_A_KIND: usize = 6;
const MOST_NODES: usize = 24;

words!(
    /// The lanes that a plot may have, where the run has anything for them.
    #[non_exhaustive]
    LaneKind {
        Pods = "pods", Ready = "ready", Restarts = "restarts", Endpoints = "endpoints",
        Requests = "requests", Load = "load", Replicas = "replicas", Usage = "usage", Jobs = "jobs",
        Budgets = "budgets", Nodes = "nodes", Dependencies = "dependencies", Conditions = "conditions",
    }
);

/// A box from `low` to `high` thousandths of its lane's height.
#[derive(Clone, Serialize)]
pub struct Block(pub Time, pub Time, pub Ink, pub u16, pub u16, pub String);

#[derive(Default, Serialize)]
pub struct Lane {
    pub label: String,
    /// Into the timeline's pods.
    pub pod: Option<usize>,
    pub blocks: Vec<Block>,
    /// A staircase, in thousandths of the lane's height.
    pub stairs: Vec<(Time, u16)>,
    /// What the bottom and the top stand for, where the height is a number.
    pub scale: Option<(String, String)>,
    /// Checks of liveness and startup probes.
    pub failed: Vec<Time>,
    /// Checks of readiness probes.
    pub unready: Vec<Time>,
    pub kills: Vec<Time>,
    pub crashes: Vec<Time>,
    pub oom_kills: Vec<Time>,
    pub faults: Vec<Time>,
    /// Only where no band shows them.
    pub restarts: Vec<Time>,
    pub has_marks: bool,
}

/// Gathers lanes, and what each ink stands for in them.
pub struct Lanes<'a> {
    pub lanes: Vec<Lane>,
    pub legend: &'a mut BTreeMap<Ink, Vec<&'static str>>,
    /// By label: what the top of a staircase's lane stands for, so that two panels can share it.
    pub tops: &'a mut BTreeMap<String, f64>,
    /// All, if it is empty.
    pub wanted: &'a [LaneKind],
    pub notes: Vec<String>,
    pub start: Time,
    pub end: Time,
    /// With more containers than this, each workload gets one lane.
    pub most_containers: usize,
    pub most_blocks: usize,
}

fn column_width(length: Time) -> Time {
    Time::ms((length.millis() + COLUMNS - 1) / COLUMNS).max(Time::MILLISECOND)
}

impl Lanes<'_> {
    pub fn add(&mut self, timeline: &Timeline, header: &Header) {
        if self.wants(LaneKind::Pods) {
            self.containers(timeline, header);
        }
        if self.wants(LaneKind::Ready) {
            self.ready(timeline);
        }
        if self.wants(LaneKind::Restarts) {
            self.restarts(timeline);
        }
        self.services(timeline);
        if self.wants(LaneKind::Replicas) {
            self.autoscalers(&timeline.load);
        }
        if self.wants(LaneKind::Usage) {
            self.usage(timeline, header);
        }
        self.disruptions(timeline, header);
        if self.wants(LaneKind::Dependencies) {
            self.dependencies(timeline);
        }
        if self.wants(LaneKind::Conditions) {
            self.conditions(timeline);
        }
    }

    fn wants(&self, kind: LaneKind) -> bool {
        self.wanted.is_empty() || self.wanted.contains(&kind)
    }

    fn ready(&mut self, timeline: &Timeline) {
        match &timeline.pods[..] {
            [pod] => {
                let all = pod.ready.last().map_or(0, |ready| ready.total);
                let ready = sum(changes(&pod.ready, |ready| ready.ready.into()));
                self.stairs("READY".to_owned(), &ready, all.into(), |count| {
                    format!("{count}/{all}")
                });
            }
            _ => self.count("Ready pods".to_owned(), &totals::ready_pods(timeline)),
        }
        self.blank_out(&totals::unknown_readiness(timeline));
    }

    fn restarts(&mut self, timeline: &Timeline) {
        const LABEL: &str = "RESTARTS";
        let restarts = totals::restarts(timeline);
        let is_empty = self.most_of(&restarts) == 0 && !self.tops.contains_key(LABEL);
        if is_empty && self.wanted.is_empty() {
            return self.notes.push("RESTARTS stays at 0.".to_owned());
        }
        self.count(LABEL.to_owned(), &restarts);
        self.blank_out(&totals::unknown_restarts(timeline));
    }

    fn services(&mut self, timeline: &Timeline) {
        let mut services: Vec<_> = timeline.endpoints.iter().collect();
        services.sort_by_key(|(id, steps)| {
            std::cmp::Reverse((timeline.failing.contains_key(id), steps.changes().len()))
        });
        for (id, steps) in self.first_few(services, "Services") {
            if self.wants(LaneKind::Endpoints) {
                let ready = sum(changes(steps, |ready| (*ready).into()));
                self.count(format!("{} ready endpoints", id.name), &ready);
            }
            if let Some(loads) = timeline.load.services.get(id)
                && self.wants(LaneKind::Load)
            {
                self.service_load(id, loads);
            }
            if let Some(failing) = timeline.failing.get(id)
                && self.wants(LaneKind::Requests)
            {
                let (label, most) = (
                    format!("{} failed requests/s", id.name),
                    self.most_of(failing),
                );
                // With none, the caption says as much.
                if most > 0 || self.tops.contains_key(&label) || !self.wanted.is_empty() {
                    self.stairs(label, failing, most, |rate| {
                        Time::ms(rate as i64).rounded().decimal()
                    });
                }
            }
        }
    }

    fn dependencies(&mut self, timeline: &Timeline) {
        for (name, steps) in self.first_few(timeline.dependencies.iter().collect(), "dependencies")
        {
            let ink = |health: Health| {
                [Ink::Green, Ink::Yellow, Ink::Vermilion, Ink::Indigo][health as usize]
            };
            self.words(
                name.clone(),
                steps
                    .spans(self.end)
                    .map(|(from, to, &health)| (from, to, ink(health), health.name()))
                    .collect(),
            );
        }
    }

    fn conditions(&mut self, timeline: &Timeline) {
        for ConditionLine {
            object: id,
            kind: name,
            bands: steps,
        } in timeline.conditions.iter().take(4 * MOST_OF_A_KIND)
        {
            let ink = |band: ConditionBand| [Ink::Green, Ink::Grey, Ink::Yellow][band as usize];
            let spans = steps
                .spans(self.end)
                .filter_map(|(from, to, band)| band.map(|it| (from, to, ink(it), it.name())));
            let mut others = timeline.conditions.iter().map(|other| &other.object);
            let label = match others.any(|other| other.name == id.name && other.kind != id.kind) {
                true => format!("{id} {name}"),
                false => format!("{} {name}", id.name),
            };
            self.words(label, spans.collect());
        }
    }

    /// CronJobs, and where something happens to a node, the budgets and every node.
    fn disruptions(&mut self, timeline: &Timeline, header: &Header) {
        let cron_jobs = timeline
            .active_jobs
            .iter()
            .filter(|_| self.wants(LaneKind::Jobs))
            .collect();
        for (id, steps) in self.first_few(cron_jobs, "CronJobs") {
            self.count(
                format!("{} active Jobs", id.name),
                &sum(changes(steps, |active| (*active).into())),
            );
        }
        let evicts = timeline
            .actions
            .iter()
            .any(|(_, action)| action.action == "evict");
        if (evicts || !timeline.nodes.is_empty()) && self.wants(LaneKind::Budgets) {
            for (id, steps) in self.first_few(timeline.allowed.iter().collect(), "budgets") {
                self.count(
                    format!("{} disruptions allowed", id.name),
                    &sum(changes(steps, |allowed| (*allowed).into())),
                );
            }
        }
        if timeline.nodes.is_empty() || !self.wants(LaneKind::Nodes) {
            return;
        }
        let mut names: Vec<String> = timeline.nodes.keys().cloned().collect();
        if header.nodes as usize <= MOST_NODES {
            names.extend(NodeId::all(header.nodes as usize).map(NodeId::name));
        }
        names.sort_by_key(|name| (name.len(), name.clone()));
        names.dedup();
        if names.len() > MOST_NODES {
            self.notes.push(format!(
                "{} more nodes are not shown.",
                names.len() - MOST_NODES
            ));
        }
        let untouched = Steps::starting(Time::ZERO, NodeBand::Schedulable);
        for name in names.into_iter().take(MOST_NODES) {
            let bands = timeline
                .nodes
                .get(&name)
                .map_or(&untouched, |(_, bands)| bands);
            let spans = bands
                .spans(self.end)
                .filter(|(_, _, band)| **band != NodeBand::Absent)
                .map(|(from, to, &band)| (from, to, Ink::of_node(band), band.name()));
            self.words(name, spans.collect());
        }
    }

    fn first_few<T>(&mut self, mut all: Vec<T>, what: &str) -> Vec<T> {
        self.notes.extend(
            (all.len() > MOST_OF_A_KIND)
                .then(|| format!("{} more {what} are not shown.", all.len() - MOST_OF_A_KIND)),
        );
        all.truncate(MOST_OF_A_KIND);
        all
    }

    fn explain(&mut self, ink: Ink, meaning: &'static str) -> Ink {
        let meanings = self.legend.entry(ink).or_default();
        if !meanings.contains(&meaning) {
            meanings.push(meaning);
        }
        ink
    }

    fn length(&self) -> Time {
        self.end - self.start
    }

    /// The part of a stretch that is in view.
    fn clipped(&self, from: Time, to: Time) -> Option<(Time, Time)> {
        Some((from.max(self.start), to.min(self.end))).filter(|(from, to)| from < to)
    }

    /// At most one mark for each place in view where a block could be told apart.
    fn thinned<'t>(&self, times: impl IntoIterator<Item = &'t Time>) -> Vec<Time> {
        let is_in_view = |time: &Time| (self.start..=self.end).contains(time);
        let mut times: Vec<Time> = times.into_iter().copied().filter(is_in_view).collect();
        times.sort_unstable();
        let place = (self.length().millis() / (2 * self.most_blocks as i64)).max(1);
        times.dedup_by_key(|time| time.millis() / place);
        times
    }

    /// The width of a column, and for each the sum of the values over its milliseconds.
    fn columns(&self, spans: impl Iterator<Item = (Time, Time, u64)>) -> (Time, Vec<u128>) {
        let width = column_width(self.length());
        let mut sums = vec![0; COLUMNS as usize];
        for (from, to, value) in spans {
            let Some((from, to)) = self.clipped(from, to) else {
                continue;
            };
            let (from, to) = (from - self.start, to - self.start);
            for column in from.millis() / width.millis()..=(to.millis() - 1) / width.millis() {
                let overlap = to.min(width * (column + 1)) - from.max(width * column);
                sums[column as usize] +=
                    u128::from(value) * u128::from(overlap.millis().unsigned_abs());
            }
        }
        (width, sums)
    }

    fn words(&mut self, label: String, spans: Vec<(Time, Time, Ink, &'static str)>) {
        let mut blocks = Vec::new();
        for (from, to, ink, word) in spans {
            if let Some((from, to)) = self.clipped(from, to) {
                blocks.push(Block(
                    from,
                    to,
                    self.explain(ink, word),
                    0,
                    1000,
                    word.to_owned(),
                ));
            }
        }
        if !blocks.is_empty() {
            self.lanes.push(Lane {
                label,
                blocks,
                ..Lane::default()
            });
        }
    }
}
