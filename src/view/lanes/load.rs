//! The lanes of load: attempts against capacity, latency, CPU, memory and an autoscaler's replicas.

use std::collections::{BTreeMap, HashMap};

use super::{Block, Ink, Lane, Lanes, column_width};
use crate::kernel::Time;
use crate::spec::{ObjectId, Quantity, about};
use crate::trace::{Header, LoadHistory, ServiceLoad, Timeline, Usage, Used};
use crate::view::prose::latency;

/// An amount over time, as its greatest value in each column.
#[derive(Clone)]
struct Peaks {
    width: Time,
    start: Time,
    end: Time,
    columns: Vec<f64>,
}

impl Peaks {
    fn new(start: Time, end: Time) -> Peaks {
        let width = column_width(end - start);
        let columns = vec![0.0; (((end - start).millis() - 1) / width.millis() + 1) as usize];
        Peaks {
            width,
            start,
            end,
            columns,
        }
    }

    /// Takes an amount that has no peak of its own within a column, over `from..to`.
    fn add(&mut self, from: Time, to: Time, amount: impl Fn(Time) -> f64) {
        let (mut at, to) = (from.max(self.start), to.min(self.end));
        while at < to {
            let column = (at - self.start).millis() / self.width.millis();
            let until = to.min(self.start + self.width * (column + 1));
            let peak = &mut self.columns[column as usize];
            *peak = peak.max(amount(at)).max(amount(until - Time::MILLISECOND));
            at = until;
        }
    }

    fn most(&self) -> f64 {
        self.columns.iter().copied().fold(0.0, f64::max)
    }

    /// In thousandths of `top`.
    fn stairs(&self, top: f64) -> Vec<(Time, u16)> {
        let heights = self
            .columns
            .iter()
            .map(|value| (1000.0 * value / top).round().min(1000.0) as u16);
        let mut stairs: Vec<(Time, u16)> = (0..)
            .map(|column| self.start + self.width * column)
            .zip(heights)
            .collect();
        stairs.dedup_by_key(|(_, height)| *height);
        stairs
    }
}

/// Each record with the time of the next.
fn spans<T>(records: &[(Time, T)]) -> impl Iterator<Item = (Time, Time, &T)> {
    let ends = records
        .iter()
        .skip(1)
        .map(|(next, _)| *next)
        .chain([Time::NEVER]);
    records
        .iter()
        .zip(ends)
        .map(|((from, record), to)| (*from, to, record))
}

/// The busiest of the containers of one name in one workload.
struct Busiest {
    cpu: Peaks,
    memory: Peaks,
    /// One of their records, for what they have and their limits.
    last: Usage,
    pods: u32,
}

impl Lanes<'_> {
    fn peaks(&mut self, label: String, peaks: &Peaks, top: f64, top_text: String) -> &mut Lane {
        self.lanes.push_mut(Lane {
            label,
            stairs: peaks.stairs(top),
            scale: Some(("0".to_owned(), top_text)),
            ..Lane::default()
        })
    }

    pub(super) fn service_load(&mut self, id: &ObjectId, loads: &[(Time, ServiceLoad)]) {
        let [mut attempts, mut capacity, mut latencies] =
            [(); 3].map(|()| Peaks::new(self.start, self.end));
        for (from, to, load) in spans(loads) {
            attempts.add(from, to, |_| load.attempts);
            capacity.add(from, to, |_| load.capacity.unwrap_or_default());
            latencies.add(from, to, |at| load.latency.since(from).at(at));
        }
        let label = format!("{} attempts/s", id.name);
        let top = self.shared_top(&label, attempts.most().max(capacity.most()));
        let steps = capacity.stairs(top);
        let areas = spans(&steps).filter(|(_, _, height)| **height > 0);
        let mut blocks = Vec::new();
        for (from, to, &height) in areas {
            let ink = self.explain(Ink::Pale, "capacity");
            blocks.push(Block(from, to.min(self.end), ink, 0, height, String::new()));
        }
        // One rate with nothing to hold it against says nothing.
        if !blocks.is_empty() || attempts.stairs(top).len() > 1 {
            self.peaks(label, &attempts, top, about(top)).blocks = blocks;
        }
        let label = format!("{} latency", id.name);
        if let top @ 0.001.. = self.shared_top(&label, latencies.most()) {
            self.peaks(label, &latencies, top, latency(Time::near(top)));
        }
    }

    pub(super) fn usage(&mut self, timeline: &Timeline, header: &Header) {
        let all = self.busiest(timeline, header);
        let has_namesakes = |name: &str| all.keys().filter(|(_, other)| other == name).count() > 1;
        for ((workload, name), busiest) in
            self.first_few(all.iter().collect(), "containers' CPU and memory")
        {
            let name = if has_namesakes(name) {
                format!("{workload}/{name}")
            } else {
                name.clone()
            };
            let of = if busiest.pods > 1 { " (busiest)" } else { "" };
            let last = &busiest.last;
            let memory_limit = last.memory_limit.map(|limit| limit as f64);
            for (what, is_there, peaks, limit) in [
                ("CPU", last.cpu.is_some(), &busiest.cpu, last.cpu_limit),
                (
                    "memory",
                    last.memory.is_some(),
                    &busiest.memory,
                    memory_limit,
                ),
            ] {
                let label = format!("{name} {what}{of}");
                let top = self.shared_top(&label, limit.unwrap_or_default().max(peaks.most()));
                if is_there && top > 0.0 {
                    let is_limit = limit.is_some_and(|limit| top < limit * 1.001);
                    let text = match limit.filter(|_| is_limit) {
                        Some(limit) => format!("limit {}", Quantity::near(limit)),
                        None => Quantity::near(if what == "CPU" { top } else { top.round() })
                            .to_string(),
                    };
                    self.peaks(label, peaks, top, text);
                }
            }
        }
    }

    /// By the names of the workload and the container.
    fn busiest(&self, timeline: &Timeline, header: &Header) -> BTreeMap<(String, String), Busiest> {
        let (history, mut all) = (&timeline.load, BTreeMap::new());
        if history.containers.is_empty() {
            return all;
        }
        let specs = timeline
            .pods
            .iter()
            .filter_map(|it| Some((&it.pod, header.specs.get(it.spec?)?)));
        let specs: HashMap<_, _> = specs.collect();
        for ((pod, container), usages) in &history.containers {
            let (Some(spec), Some((_, Some(first)))) = (specs.get(pod), usages.first()) else {
                continue;
            };
            let key = (spec.id.name.clone(), container.to_string());
            let busiest = all.entry(key).or_insert_with(|| Busiest {
                cpu: Peaks::new(self.start, self.end),
                memory: Peaks::new(self.start, self.end),
                last: first.clone(),
                pods: 0,
            });
            busiest.pods += 1;
            for (from, to, usage) in spans(usages) {
                if let Some(usage) = usage {
                    let used = used_at(history, from, usage);
                    busiest.cpu.add(from, to, |at| used(at).cpu);
                    busiest.memory.add(from, to, |at| used(at).memory);
                }
            }
        }
        all
    }

    pub(super) fn autoscalers(&mut self, history: &LoadHistory) {
        for (id, (sizes, most)) in
            self.first_few(history.autoscalers.iter().collect(), "autoscalers")
        {
            if sizes.changes().len() > 1 {
                let reached = self.most_of(sizes);
                self.stairs(
                    format!("{} replicas wanted", id.name),
                    sizes,
                    reached,
                    |size| {
                        if size == u64::from(*most) {
                            format!("max {size}")
                        } else {
                            size.to_string()
                        }
                    },
                );
            }
        }
    }
}

fn used_at(history: &LoadHistory, recorded: Time, usage: &Usage) -> impl Fn(Time) -> Used {
    let service = usage.followed().map(|service| service.id());
    move |at| {
        usage.at(
            recorded,
            at,
            service.as_ref().and_then(|id| history.load_at(id, at)),
        )
    }
}
