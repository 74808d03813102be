//! A timeline as lanes on one time axis. The plots and the page both draw these.

mod containers;
mod load;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::kernel::{Id, Time};
use crate::spec::{NodeId, Word, words};
use crate::trace::{Band, ConditionBand, Header, Health, Steps, Timeline};
use crate::trace::{ConditionLine, NodeBand};

/// What would be narrower than a pixel or two is averaged over this many columns.
const COLUMNS: i64 = 240;
const MOST_OF_A_KIND: usize = 6;
const MOST_NODES: usize = 24;

words!(Ink { Sky = "sky", Yellow = "yellow", Green = "green", Vermilion = "vermilion", Indigo = "indigo", Grey = "grey", Orange = "orange", Pale = "pale" });

impl Ink {
    /// From the palettes of Okabe and Ito and of Tol, which also differ in lightness.
    pub fn rgb(self) -> [u8; 3] {
        match self {
            Ink::Sky => [136, 204, 238],
            Ink::Yellow => [240, 228, 66],
            Ink::Green => [0, 158, 115],
            Ink::Vermilion => [213, 94, 0],
            Ink::Indigo => [68, 52, 160],
            Ink::Grey => [200, 200, 200],
            Ink::Orange => [230, 159, 0],
            Ink::Pale => [204, 221, 170],
        }
    }

    pub fn is_dark(self) -> bool {
        matches!(self, Ink::Green | Ink::Vermilion | Ink::Indigo)
    }

    fn of_node(band: NodeBand) -> Ink {
        match band {
            NodeBand::Schedulable => Ink::Green,
            NodeBand::Cordoned | NodeBand::Absent => Ink::Grey,
            NodeBand::Draining => Ink::Sky,
            NodeBand::Held => Ink::Orange,
            NodeBand::Away => Ink::Yellow,
            NodeBand::NotReady => Ink::Vermilion,
        }
    }

    fn of(band: Band) -> Ink {
        Ink::ALL[band as usize]
    }
}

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
    pub failed: Vec<Time>,
    pub kills: Vec<Time>,
    pub has_marks: bool,
}

/// Gathers lanes, and what each ink stands for in them.
pub struct Lanes<'a> {
    pub lanes: Vec<Lane>,
    pub legend: &'a mut BTreeMap<Ink, Vec<&'static str>>,
    pub notes: Vec<String>,
    pub end: Time,
    /// With more containers than this, each workload gets one lane.
    pub most_containers: usize,
    pub most_blocks: usize,
}

/// The sum of staircases.
fn sum(changes: impl Iterator<Item = (Time, i64)>) -> Steps<u64> {
    let mut changes: Vec<(Time, i64)> = changes.collect();
    changes.sort_unstable();
    let (mut total, mut steps) = (0, Steps::starting(Time::ZERO, 0));
    for (time, change) in changes {
        total += change;
        steps.set(time, total.max(0).unsigned_abs());
    }
    steps
}

fn changes<T: PartialEq>(
    steps: &Steps<T>,
    value: impl Fn(&T) -> i64,
) -> impl Iterator<Item = (Time, i64)> {
    steps.changes().iter().scan(0, move |before, (time, step)| {
        Some((*time, value(step) - std::mem::replace(before, value(step))))
    })
}

impl Lanes<'_> {
    pub fn add(&mut self, timeline: &Timeline, header: &Header) {
        self.containers(timeline, header);
        match &timeline.pods[..] {
            [pod] => {
                let all = pod.ready.last().map_or(0, |ready| ready.total);
                let ready = sum(changes(&pod.ready, |ready| ready.ready.into()));
                self.stairs("READY".to_owned(), &ready, all.into(), |count| {
                    format!("{count}/{all}")
                });
            }
            pods => self.count(
                "Ready pods".to_owned(),
                &sum(pods
                    .iter()
                    .flat_map(|pod| changes(&pod.is_ready, |ready| (*ready).into()))),
            ),
        }
        let restarts = timeline
            .pods
            .iter()
            .flat_map(|pod| &pod.containers)
            .flat_map(|line| {
                // What kubectl printed has only the latest runs, so their numbers are counted.
                let before = std::iter::once(0).chain(line.runs.iter().map(|run| run.number));
                let gains = line
                    .runs
                    .iter()
                    .zip(before)
                    .map(|(run, before)| (run.started, run.number.saturating_sub(before)));
                gains.filter(|&(_, gain)| gain > 0)
            });
        self.count(
            "RESTARTS".to_owned(),
            &sum(restarts.map(|(time, gain)| (time, gain.into()))),
        );

        let mut services: Vec<_> = timeline.endpoints.iter().collect();
        services.sort_by_key(|(id, steps)| {
            std::cmp::Reverse((timeline.failing.contains_key(id), steps.changes().len()))
        });
        for (id, steps) in self.first_few(services, "Services") {
            self.count(
                format!("{} ready endpoints", id.name),
                &sum(changes(steps, |ready| (*ready).into())),
            );
            if let Some(loads) = timeline.load.services.get(id) {
                self.service_load(id, loads);
            }
            if let Some(failing) = timeline.failing.get(id) {
                let most = failing
                    .changes()
                    .iter()
                    .map(|step| step.1)
                    .max()
                    .unwrap_or(0);
                self.stairs(
                    format!("{} failed requests/s", id.name),
                    failing,
                    most,
                    |rate| Time::ms(rate as i64).rounded().decimal(),
                );
            }
        }
        self.autoscalers(&timeline.load);
        self.usage(timeline, header);
        self.disruptions(timeline, header);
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
            self.words(format!("{} {name}", id.name), spans.collect());
        }
    }

    /// CronJobs, and where something happens to a node, the budgets and every node.
    fn disruptions(&mut self, timeline: &Timeline, header: &Header) {
        for (id, steps) in self.first_few(timeline.active_jobs.iter().collect(), "CronJobs") {
            self.count(
                format!("{} active Jobs", id.name),
                &sum(changes(steps, |active| (*active).into())),
            );
        }
        let evicts = timeline
            .actions
            .iter()
            .any(|(_, action)| action.action == "evict");
        if evicts || !timeline.nodes.is_empty() {
            for (id, steps) in self.first_few(timeline.allowed.iter().collect(), "budgets") {
                self.count(
                    format!("{} disruptions allowed", id.name),
                    &sum(changes(steps, |allowed| (*allowed).into())),
                );
            }
        }
        if timeline.nodes.is_empty() {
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

    /// At most one mark for each place where a block could be told apart.
    fn thinned(&self, times: impl Iterator<Item = Time>) -> Vec<Time> {
        let mut times: Vec<Time> = times.collect();
        times.sort_unstable();
        times.dedup_by_key(|time| {
            time.millis() / (self.end.millis() / (2 * self.most_blocks as i64)).max(1)
        });
        times
    }

    /// The width of a column, and for each the sum of the values over its milliseconds.
    fn columns(&self, spans: impl Iterator<Item = (Time, Time, u64)>) -> (Time, Vec<u128>) {
        let width = Time::ms((self.end.millis() + COLUMNS - 1) / COLUMNS).max(Time::MILLISECOND);
        let mut sums = vec![0; COLUMNS as usize];
        for (from, to, value) in spans {
            for column in from.millis() / width.millis()
                ..=((to.millis() - 1) / width.millis()).min(COLUMNS - 1)
            {
                let overlap = to.min(width * (column + 1)) - from.max(width * column);
                sums[column as usize] +=
                    u128::from(value) * u128::from(overlap.millis().unsigned_abs());
            }
        }
        (width, sums)
    }

    fn count(&mut self, label: String, steps: &Steps<u64>) {
        self.stairs(
            label,
            steps,
            steps.changes().iter().map(|step| step.1).max().unwrap_or(0),
            |count| count.to_string(),
        );
    }

    fn stairs(
        &mut self,
        mut label: String,
        steps: &Steps<u64>,
        most: u64,
        print: impl Fn(u64) -> String,
    ) {
        let height = |value: u128| (value / u128::from(most.max(1))).min(1000) as u16;
        let stairs = if steps.changes().len() > self.most_blocks {
            let (width, sums) = self.columns(
                steps
                    .spans(self.end)
                    .map(|(from, to, &value)| (from, to, value)),
            );
            label += if steps.changes().is_sorted_by_key(|step| step.1) {
                ""
            } else {
                " (mean)"
            };
            let columns = (0..)
                .zip(sums)
                .map(|(column, sum)| (width * column, sum))
                .filter(|column| column.0 < self.end);
            columns
                .map(|(from, sum)| {
                    (
                        from,
                        height(sum * 1000 / width.min(self.end - from).millis() as u128),
                    )
                })
                .collect()
        } else {
            steps
                .changes()
                .iter()
                .map(|&(time, value)| (time, height(u128::from(value) * 1000)))
                .collect()
        };
        let scale = Some((
            print(0),
            if most == 0 {
                String::new()
            } else {
                print(most)
            },
        ));
        self.lanes.push(Lane {
            label,
            stairs,
            scale,
            ..Lane::default()
        });
    }

    fn words(&mut self, label: String, spans: Vec<(Time, Time, Ink, &'static str)>) {
        let blocks = spans
            .into_iter()
            .map(|(from, to, ink, word)| {
                Block(from, to, self.explain(ink, word), 0, 1000, word.to_owned())
            })
            .collect();
        self.lanes.push(Lane {
            label,
            blocks,
            ..Lane::default()
        });
    }
}
