//! One run of a container under load: its queue, its CPU and its memory.

use std::sync::Arc;

use super::meter::Meter;
use super::samples::{Sample, Samples};
use crate::app::{Process, Queue, Strain};
use crate::cluster::ids::ServiceId;
use crate::kernel::{Line, Time};
use crate::kubelet::ContainerId;
use crate::spec::Costs;

/// What one Service sends to a container.
#[derive(Clone, Copy)]
pub struct Intake {
    pub service: ServiceId,
    pub container: ContainerId,
    /// In a second.
    pub attempts: f64,
    /// The share of them on which it works.
    pub admitted: f64,
    /// Its extra share, where it gets no more than any other endpoint.
    pub extra: Option<f64>,
}

/// What a request meets in a container.
#[derive(Clone, Copy)]
pub struct Backlog {
    /// In seconds: the wait, and its own time.
    pub latency: Line,
    /// The share that finds the queue full.
    pub overflow: f64,
    /// What it serves in a second. `None` is any number.
    pub capacity: Option<f64>,
    /// All this holds while each endpoint gets fewer attempts a second. `None` is at any rate.
    pub headroom: Option<f64>,
}

impl Backlog {
    pub const NONE: Backlog = Backlog {
        latency: Line {
            since: Time::ZERO,
            value: 0.0,
            slope: 0.0,
        },
        overflow: 0.0,
        capacity: None,
        headroom: None,
    };
}

/// A server that keeps up with its share of one Service reads that from the Service's [`Meter`].
#[derive(Clone, Copy, PartialEq)]
pub struct Following {
    pub service: ServiceId,
    pub extra: f64,
    /// The cores and the bytes that one attempt a second adds.
    pub cpu: f64,
    pub memory: f64,
}

/// What it uses: cores, bytes and waiting requests.
#[derive(Clone, Copy, Default)]
pub struct Levels {
    pub cpu: f64,
    pub memory: Line,
    pub backlog: Line,
    pub following: Option<Following>,
}

impl Levels {
    pub fn continues(&self, earlier: &Levels) -> bool {
        self.cpu == earlier.cpu
            && self.memory.continues(earlier.memory)
            && self.backlog.continues(earlier.backlog)
            && self.following == earlier.following
    }
}

/// What bears on how fast a process works, its load aside.
#[derive(Clone, Copy)]
pub struct Pace {
    up_at: Time,
    is_warm: bool,
    is_paused: bool,
    pub pause_changes: Time,
}

impl Pace {
    pub fn of(process: &Process, now: Time) -> Pace {
        let (is_paused, pause_changes) = process.is_paused(now);
        Pace {
            up_at: process.up_at,
            is_warm: process.warm,
            is_paused,
            pause_changes,
        }
    }
}

pub struct Server {
    pub container: ContainerId,
    pub name: Arc<str>,
    pub run: u32,
    pub pace: Pace,
    pub levels: Levels,
    pub samples: Samples,
    /// The CPU seconds that it had used at `since`, and the attempts of the meter that it follows.
    cpu_used: f64,
    metered: f64,
    since: Time,
    /// Time 0 for a run that began before the scenario did.
    started: Time,
    start_cpu_ends: Time,
    /// The memory that it has leaked.
    leak: Line,
    pub costs: Costs,
    /// Only one that has a capacity has a queue.
    queue: Option<(f64, Queue)>,
    /// The last Service to have sent it anything.
    client: Option<ServiceId>,
    pub backlog: Backlog,
    /// As its process was last told.
    pub strain: Strain,
    /// As the trace last had them.
    pub written: Option<Levels>,
}

/// What it serves in a second, and how many seconds of that may wait.
fn queue_size(costs: &Costs) -> Option<(f64, Option<f64>)> {
    let (capacity, _) = costs.capacity()?;
    Some((
        capacity,
        costs.serves.queue.map(|room| f64::from(room) / capacity),
    ))
}

impl Server {
    pub fn new(container: ContainerId, name: Arc<str>, process: &Process, now: Time) -> Server {
        let costs = process.script.costs().unwrap_or_default();
        let queue = queue_size(&costs).map(|(capacity, room)| (capacity, Queue::new(now, room)));
        Server {
            container,
            name,
            run: process.script.identity.run,
            pace: Pace::of(process, now),
            levels: Levels::default(),
            samples: Samples::new(process.started()),
            cpu_used: 0.0,
            metered: 0.0,
            since: now,
            started: now,
            start_cpu_ends: process.up_at.min(now + process.script.time_for_start_cpu()),
            leak: Line::new(now, 0.0, costs.memory.unwrap_or_default().growth),
            costs,
            queue,
            client: None,
            backlog: Backlog::NONE,
            strain: Strain::default(),
            written: None,
        }
    }

    /// Follows its process, whose costs a `behave` action may have changed.
    pub fn follow(&mut self, process: &Process, now: Time) {
        self.pace = Pace::of(process, now);
        let costs = process.script.costs().unwrap_or_default();
        if costs == self.costs {
            return;
        }
        self.leak = Line::new(
            now,
            self.leak.at(now),
            costs.memory.unwrap_or_default().growth,
        );
        self.queue = queue_size(&costs).map(|(capacity, room)| {
            let (earlier, mut queue) = self
                .queue
                .take()
                .unwrap_or((capacity, Queue::new(now, room)));
            queue.resize(now, earlier / capacity, room);
            (capacity, queue)
        });
        (self.costs, self.written) = (costs, None);
    }

    /// What cAdvisor would read.
    pub fn sample(&self, now: Time, meters: &[Meter]) -> Sample {
        Sample {
            at: now,
            cpu: self.cpu_used(now, meters),
            memory: self.in_use(now, meters).1,
        }
    }

    fn cpu_used(&self, now: Time, meters: &[Meter]) -> f64 {
        let of_requests = self.levels.following.map_or(0.0, |it| {
            it.cpu * (meters[it.service].total(now).with_extra(it.extra) - self.metered).max(0.0)
        });
        self.cpu_used + self.levels.cpu * (now - self.since).as_secs_f64() + of_requests
    }

    /// The cores and the bytes that it is using.
    pub fn in_use(&self, now: Time, meters: &[Meter]) -> (f64, f64) {
        let (cpu, memory) = (self.levels.cpu, self.levels.memory.at(now));
        self.levels.following.map_or((cpu, memory), |it| {
            let attempts = meters[it.service].rate.with_extra(it.extra).max(0.0);
            (cpu + it.cpu * attempts, memory + it.memory * attempts)
        })
    }

    /// Takes what comes to it from now on. Returns whether its process must be told of its strain, and
    /// when anything changes by itself. It keeps `spare` of the requests a second that it could serve unused.
    pub fn update(
        &mut self,
        now: Time,
        intakes: &[Intake],
        meters: &[Meter],
        spare: f64,
    ) -> (bool, Time) {
        self.cpu_used = self.cpu_used(now, meters);
        self.since = now;
        let is_paused = self.pace.is_paused;
        let (cost, cost_changes) = self.cost(now);
        let arriving = intakes.iter().map(|it| it.attempts * it.admitted).sum();
        self.client = intakes.first().map(|it| it.service).or(self.client);

        // Requests a second: what it could serve, and what it does.
        let (mut capacity, mut served) = (None, if is_paused { 0.0 } else { arriving });
        let (mut waiting, mut wait) = (Line::flat(now, 0.0), Line::flat(now, 0.0));
        let (mut overflow, mut is_behind, mut queue_changes) = (0.0, false, Time::NEVER);
        if let Some((usual, queue)) = &mut self.queue {
            let speed = (1.0 / cost - spare / *usual).max(0.0);
            queue.set(now, arriving / *usual, speed, is_paused);
            capacity = Some(f64::from(!is_paused) * speed * *usual);
            served = queue.throughput() * *usual;
            (waiting, wait) = (queue.backlog().times(*usual), queue.wait());
            (overflow, is_behind) = (queue.overflow(), queue.is_behind());
            queue_changes = queue.next_edge();
        }

        let takes = self.costs.takes() * cost;
        let cpu_of_one = self.costs.cpu.unwrap_or_default().per_request * cost;
        let memory_of_one = self.costs.memory.unwrap_or_default().per_request;
        let at_rest = self.memory_at_rest(now);
        let roomy_until = self.roomy_until(at_rest, memory_of_one * takes, capacity);
        let keeps_up = !is_behind && !is_paused && now < roomy_until;
        let even = match intakes {
            [only] if keeps_up => only.extra.map(|extra| (only, extra)),
            _ => None,
        };
        let memory = at_rest.plus(waiting.times(memory_of_one));
        let in_service = Line::flat(now, memory_of_one * takes * served);
        self.levels = Levels {
            cpu: self.cpu(
                now,
                if even.is_some() {
                    0.0
                } else {
                    served * cpu_of_one
                },
            ),
            memory: if even.is_some() {
                memory
            } else {
                memory.plus(in_service)
            },
            backlog: waiting,
            following: even.map(|(intake, extra)| Following {
                service: intake.service,
                extra,
                cpu: intake.admitted * cpu_of_one,
                memory: intake.admitted * memory_of_one * takes,
            }),
        };
        if let Some(it) = self.levels.following {
            self.metered = meters[it.service].total(now).with_extra(it.extra);
        }
        self.backlog = Backlog {
            latency: wait.plus(Line::flat(now, takes)),
            overflow,
            capacity,
            headroom: match even {
                Some((intake, _)) => capacity.map(|capacity| capacity / intake.admitted),
                None => Some(0.0),
            },
        };

        let out_of_memory_at = self.out_of_memory_at(memory.plus(in_service));
        let is_news = self.strain.change_to(wait, out_of_memory_at);
        let edges = [self.start_cpu_ends, self.pace.up_at, roomy_until];
        let changes = self.pace.pause_changes.min(cost_changes).min(queue_changes);
        let to_come = edges.into_iter().filter(|&edge| edge > now);
        (is_news, to_come.fold(changes, Time::min))
    }

    /// How many times the usual a request costs, and until when.
    fn cost(&self, now: Time) -> (f64, Time) {
        match self.costs.serves.warmup {
            Some(warmup) if !self.pace.is_warm && now >= self.pace.up_at => {
                let (cost, until) = warmup.cost(now - self.pace.up_at);
                (cost, self.pace.up_at + until)
            }
            _ => (1.0, Time::NEVER),
        }
    }

    /// A start uses all that it may, until its CPU time is spent.
    fn cpu(&self, now: Time, of_requests: f64) -> f64 {
        match self.costs.cpu {
            None => 0.0,
            Some(_) if now < self.start_cpu_ends => self.costs.cores(),
            Some(cpu) => (cpu.idle + of_requests).min(self.costs.cores()),
        }
    }

    /// The memory of its start builds up over the start. A leak counts from the same moment.
    fn memory_at_rest(&self, now: Time) -> Line {
        let memory = self.costs.memory.unwrap_or_default();
        let of_start = if now < self.pace.up_at {
            let slope = memory.start / (self.pace.up_at - self.started).as_secs_f64();
            Line::new(self.started, 0.0, slope)
        } else {
            Line::flat(self.started, memory.start)
        };
        of_start.from(now).plus(self.leak)
    }

    /// Until when no rate that it keeps up with could fill its memory. One request a second holds `bytes`.
    fn roomy_until(&self, at_rest: Line, bytes: f64, capacity: Option<f64>) -> Time {
        let Some(limit) = self.costs.limits.memory.filter(|_| bytes > 0.0) else {
            return Time::NEVER;
        };
        match capacity.map(|capacity| limit as f64 - bytes * capacity) {
            Some(left) if !at_rest.has_reached(left) => at_rest.crosses(left),
            _ => at_rest.since,
        }
    }

    /// A start that just fits its limit is not killed.
    fn out_of_memory_at(&self, memory: Line) -> Time {
        let Some(limit) = self.costs.limits.memory.map(|limit| limit as f64) else {
            return Time::NEVER;
        };
        let (now, grows) = (memory.since, memory.slope > 0.0);
        if memory.value > limit || grows && memory.has_reached(limit) {
            return now;
        }
        match memory.crosses(limit) {
            at if grows && (now >= self.pace.up_at || at < self.pace.up_at) => at,
            _ => Time::NEVER,
        }
    }

    /// See [`Queue::count_as_answered`].
    pub fn count_as_answered(&mut self, share: f64) {
        if let Some((_, queue)) = &mut self.queue {
            queue.count_as_answered(share);
        }
    }

    /// The requests that its exit fails, and whose they are.
    pub fn exit(self, now: Time) -> Option<(ServiceId, f64)> {
        let (capacity, queue) = self.queue?;
        let lost = capacity * queue.lost_at_exit(now);
        self.client.zip((lost > 0.0).then_some(lost))
    }
}
