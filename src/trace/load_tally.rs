//! What the load on a Service came to.

use super::ServiceLoad;
use crate::kernel::Time;
use crate::spec::SPARE_REQUESTS;

/// Totals of a Service's `load` records.
#[derive(Default)]
pub struct LoadTally {
    current: Option<(Time, ServiceLoad)>,
    /// In a second.
    pub most_attempts: f64,
    pub most_capacity: Option<f64>,
    pub longest_latency: Time,
    /// For how long its pods got more than they could serve.
    pub over_capacity: Time,
    /// For how long they kept up so narrowly that chance would matter.
    pub near_capacity: Time,
    pub shortest_timeout: Option<Time>,
    /// The most that one pod could serve in a second.
    most_of_a_pod: f64,
}

impl LoadTally {
    pub fn change(&mut self, now: Time, load: ServiceLoad) {
        self.count_until(now);
        self.current = Some((now, load));
    }

    /// What does not outlast its instant is not counted.
    pub fn count_until(&mut self, now: Time) {
        let Some((since, load)) = self.current.take().filter(|(since, _)| *since < now) else {
            return;
        };
        let latency = load.latency.since(since);
        let longest = Time::near(latency.value.max(latency.at(now)));
        self.longest_latency = self.longest_latency.max(longest);
        self.most_attempts = self.most_attempts.max(load.attempts);
        self.shortest_timeout = load.shortest_timeout;
        if let Some(capacity) = load.capacity.filter(|&capacity| capacity > 0.0) {
            self.most_capacity = Some(capacity.max(self.most_capacity.unwrap_or_default()));
            self.most_of_a_pod = self.most_of_a_pod.max(capacity / f64::from(load.endpoints));
        }
        self.over_capacity += (now - since) * load.is_over_capacity().into();
        self.near_capacity += (now - since) * load.is_near_capacity().into();
    }

    /// Whether a pod serves so few requests in one timeout that chance decides, at any rate.
    pub fn is_ruled_by_chance(&self) -> bool {
        let served = |timeout: Time| self.most_of_a_pod * timeout.as_secs_f64();
        self.most_of_a_pod > 0.0
            && self
                .shortest_timeout
                .is_some_and(|it| served(it) <= SPARE_REQUESTS)
    }
}
