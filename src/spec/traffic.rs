//! The requests that users send to a Service.

use super::costs::step_of;
use super::{Checks, Costs, ObjectId, Port, ProbeKind, Scenario, ServiceIndex, Workload};
use crate::kernel::Time;

/// A ramp has at most so many steps, and none shorter than the next constant.
const RAMP_STEPS: i64 = 100;
const SHORTEST_STEP: Time = Time::ms(100);

/// With fewer spare requests than this in one timeout, random arrivals make queues that rates do not.
pub const SPARE_REQUESTS: f64 = 10.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traffic {
    pub service: ObjectId,
    /// The Service as the scenario names it.
    pub key: String,
    /// Requests in 1,000 s, until the first change.
    pub rate: u64,
    /// In the order of their times. Each has ended before the next begins.
    pub changes: Vec<RateChange>,
    pub proxy_lag: Time,
    /// One of the Service's, by number or name. `None` is its first.
    pub port: Option<Port>,
    pub path: String,
    pub from: Time,
    pub timeout: Option<Time>,
    pub retries: u32,
    pub retry_after: Time,
    /// How long the load takes to follow the endpoints.
    pub connection_life: Time,
}

/// A step to another rate or, with `over`, a ramp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RateChange {
    pub at: Time,
    pub rate: u64,
    pub over: Time,
}

impl Traffic {
    /// The users' requests in 1,000 s, and when that changes.
    pub fn rate_at(&self, now: Time) -> (f64, Time) {
        if now < self.from {
            return (0.0, self.from);
        }
        let begun = self.changes.partition_point(|change| change.at <= now);
        let next = self.changes.get(begun).map_or(Time::NEVER, |next| next.at);
        let rate_after = |count: usize| match count.checked_sub(1) {
            Some(last) => self.changes[last].rate as f64,
            None => self.rate as f64,
        };
        match self.changes[..begun].last() {
            Some(ramp) if now < ramp.at + ramp.over => {
                let steps = (ramp.over.millis() / SHORTEST_STEP.millis()).clamp(1, RAMP_STEPS);
                let (done, until) = step_of(now - ramp.at, ramp.over, steps);
                let (before, after) = (rate_after(begun - 1), rate_after(begun));
                (before + (after - before) * done, ramp.at + until)
            }
            _ => (rate_after(begun), next),
        }
    }
}

impl Workload {
    /// Whether any of its apps says what it spends or can serve.
    pub fn has_costs(&self) -> bool {
        let mut layers = self.apps.iter().flat_map(|app| app.layers());
        layers.any(|layer| layer.cpu.is_some() || layer.memory.is_some() || layer.serves.is_some())
    }

    /// Those of each container, its overrides aside.
    pub fn costs(&self) -> impl Iterator<Item = Costs> {
        let containers = self.apps.iter().zip(&self.pod.containers);
        containers.map(|(app, container)| Costs::of(&app.base, container))
    }
}

impl Scenario {
    /// The workloads whose pods get these requests.
    pub fn behind(&self, traffic: &Traffic) -> Vec<&Workload> {
        let index = ServiceIndex::new(&self.services);
        let is_ours = |place: usize| self.services[place].id == traffic.service;
        let all = self.workloads.iter().map(|workload| &**workload);
        all.filter(|workload| index.selecting(workload).any(is_ours))
            .collect()
    }

    /// Whether there is more to say of these requests than how many fail.
    pub fn has_load(&self, traffic: &Traffic) -> bool {
        let has_costs = |workload: &Workload| workload.has_costs();
        traffic.timeout.is_some()
            || traffic.retries > 0
            || !traffic.changes.is_empty()
            || self.workloads.iter().any(|workload| has_costs(workload))
                && self.behind(traffic).into_iter().any(has_costs)
    }

    /// Whether any of the pods that get these requests can serve only so many.
    pub fn has_capacity(&self, traffic: &Traffic) -> bool {
        let layers = |workload: &Workload| {
            let mut containers = workload.apps.iter().zip(&workload.pod.containers);
            containers.any(|(app, it)| {
                app.layers()
                    .any(|layer| Costs::of(layer, it).capacity().is_some())
            })
        };
        self.has_load(traffic) && self.behind(traffic).into_iter().any(layers)
    }

    /// The shortest wait in a pod's queue that fails something: a client, a check, or the queue itself.
    pub fn shortest_timeout(&self, traffic: &Traffic) -> Option<Time> {
        let mut timeouts = Vec::from_iter(traffic.timeout);
        for workload in self.behind(traffic) {
            for (costs, container) in workload.costs().zip(&workload.pod.containers) {
                let Some((capacity, _)) = costs.capacity() else {
                    continue;
                };
                let of_queue = |queue| Time::ms((1000.0 * f64::from(queue) / capacity) as i64);
                timeouts.extend(costs.serves.queue.map(of_queue));
                let queued = container.probes().filter(|(kind, probe)| {
                    *kind != ProbeKind::Startup && costs.queues(probe.calls_the_app())
                });
                timeouts.extend(queued.map(|(_, probe)| probe.timeout_seconds));
            }
        }
        timeouts.into_iter().min()
    }
}

impl Costs {
    /// Whether a check waits in its queue. `calls_the_app` is what podsim makes of the probe.
    pub fn queues(&self, calls_the_app: bool) -> bool {
        self.serves
            .checks
            .map_or(calls_the_app, |checks| checks == Checks::Queued)
    }
}

#[cfg(test)]
mod tests {
    use super::{RateChange, Time, Traffic};

    #[test]
    fn the_steps_of_a_ramp_add_up_to_its_area() {
        let (at, over) = (Time::secs(10), Time::ms(61_234));
        let traffic = Traffic {
            rate: 1000,
            changes: vec![RateChange {
                at,
                rate: 9000,
                over,
            }],
            ..Traffic::default()
        };
        let (mut now, mut area) = (at, 0.0);
        while now < at + over {
            let (rate, until) = traffic.rate_at(now);
            area += rate * (until - now).as_secs_f64();
            now = until;
        }
        assert!((area - 5000.0 * over.as_secs_f64()).abs() < 1e-6);
        assert_eq!(traffic.rate_at(Time::ZERO), (1000.0, at));
        assert_eq!(traffic.rate_at(now), (9000.0, Time::NEVER));
    }
}
