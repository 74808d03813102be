//! The records of load: what a Service's pods get, and what each container uses.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{PodRef, ServiceRef};
use crate::kernel::{Line, Time};
use crate::spec::{SPARE_REQUESTS, is_default};

/// To a millionth, so that a number reads well and comes back from JSON as it was.
pub(crate) fn tidy(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

/// An amount at the time of its record, and what it gains each second until the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Level {
    /// The amount.
    pub value: f64,
    /// What it gains each second.
    #[serde(skip_serializing_if = "is_default")]
    pub per_second: f64,
}

impl Level {
    pub(crate) fn of(line: Line, now: Time) -> Level {
        Level {
            value: tidy(line.at(now)),
            per_second: tidy(line.slope),
        }
    }

    /// For bytes, of which a fraction would only be long.
    pub(crate) fn whole(self) -> Level {
        Level {
            value: self.value.round(),
            per_second: (self.per_second * 1000.0).round() / 1000.0,
        }
    }

    pub(crate) fn since(self, recorded: Time) -> Line {
        Line::new(recorded, self.value, self.per_second)
    }
}

/// The load on a Service's pods from now until its next such record. Rates are for one second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ServiceLoad {
    /// The Service.
    #[serde(flatten)]
    pub service: Arc<ServiceRef>,
    /// The users' requests and their retries.
    pub attempts: f64,
    /// How many pods get new connections.
    pub endpoints: u32,
    /// The attempts that each of those gets, but for what old connections add or withhold.
    pub each: f64,
    /// What they can serve together. `None` is any number.
    #[serde(default, skip_serializing_if = "is_default")]
    pub capacity: Option<f64>,
    /// The seconds that the slowest pod takes to answer, whether or not the client still waits.
    pub latency: Level,
    /// The shortest wait in a pod's queue that fails something: a client, a check, or the queue itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shortest_timeout: Option<Time>,
}

impl ServiceLoad {
    /// Whether its pods get more than they can serve.
    pub fn is_over_capacity(&self) -> bool {
        self.endpoints > 0 && self.capacity.is_some_and(|most| self.attempts > most)
    }

    /// Whether its pods keep up, but so narrowly that chance alone could make a queue that fails something.
    pub fn is_near_capacity(&self) -> bool {
        let Some((capacity, timeout)) = self.capacity.zip(self.shortest_timeout) else {
            return false;
        };
        let spare = (capacity - self.attempts) * timeout.as_secs_f64();
        self.attempts > 0.0 && (0.0..SPARE_REQUESTS * f64::from(self.endpoints)).contains(&spare)
    }
}

/// What a container uses from now until its next such record, or its exit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Usage {
    /// The pod.
    #[serde(flatten)]
    pub pod: Arc<PodRef>,
    /// The container's name.
    pub container: Arc<str>,
    /// In cores, where its app has `cpu`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cpu: Option<f64>,
    /// Its limit, in cores.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cpu_limit: Option<f64>,
    /// In bytes, where its app has `memory`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub memory: Option<Level>,
    /// Its limit, in bytes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub memory_limit: Option<u64>,
    /// The requests that wait.
    #[serde(default, skip_serializing_if = "is_default")]
    pub backlog: Level,
    /// While it keeps up with an even share of one Service's requests: what those add to the above.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follows: Option<Follows>,
}

/// How a container's use goes with its Service's `load`, so that a new rate needs no record for each pod.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Follows {
    /// The Service's name.
    pub service: String,
    /// The share of all attempts that it gets besides `each`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra: f64,
    /// The cores that one attempt a second adds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cpu: f64,
    /// The bytes that one attempt a second adds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub memory: f64,
}

/// What a container uses at one moment: cores, bytes and requests.
#[derive(Clone, Copy, Default)]
pub struct Used {
    pub cpu: f64,
    pub memory: f64,
    pub backlog: f64,
}

impl Usage {
    /// The Service whose load adds to it.
    pub(crate) fn followed(&self) -> Option<ServiceRef> {
        self.follows.as_ref().map(|follows| ServiceRef {
            namespace: self.pod.namespace.clone(),
            service: follows.service.clone(),
        })
    }

    /// `load` is that of [`Usage::followed`] at that moment.
    pub(crate) fn at(&self, recorded: Time, now: Time, load: Option<&ServiceLoad>) -> Used {
        let mut used = Used {
            cpu: self.cpu.unwrap_or_default(),
            memory: self.memory.unwrap_or_default().since(recorded).at(now),
            backlog: self.backlog.since(recorded).at(now),
        };
        if let Some((follows, load)) = self.follows.as_ref().zip(load) {
            let attempts = (load.each + follows.extra * load.attempts).max(0.0);
            used.cpu += follows.cpu * attempts;
            used.memory += follows.memory * attempts;
        }
        used
    }

    /// Whether it uses all the CPU that its limit gives it.
    pub fn is_throttled(&self) -> bool {
        self.cpu_limit.is_some() && self.cpu >= self.cpu_limit
    }
}
