//! What a process spends and can serve, and what its container's limits make of that.

use serde::Serialize;

use super::{Behaviour, Container, Span, is_default, words};
use crate::kernel::Time;

/// The kernel gives a container at least 1 ms in each 100 (`MilliCPUToQuota`).
const LEAST_CORES: f64 = 0.01;
/// What a pod serves in a second when its idle use leaves it no CPU.
const LEAST_CAPACITY: f64 = 0.001;

/// An app's `cpu`. Times are in seconds, and rates in cores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cpu {
    #[serde(skip_serializing_if = "is_default")]
    pub start: Span,
    #[serde(skip_serializing_if = "is_default")]
    pub idle: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub per_request: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub cores: Option<f64>,
}

/// An app's `memory`, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Memory {
    #[serde(skip_serializing_if = "is_default")]
    pub start: f64,
    /// In each second.
    #[serde(skip_serializing_if = "is_default")]
    pub growth: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub per_request: f64,
}

/// An app's `serves`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Serves {
    /// Requests a second.
    #[serde(skip_serializing_if = "is_default")]
    pub rate: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub workers: Option<u32>,
    /// In seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub takes: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub queue: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub checks: Option<Checks>,
    #[serde(skip_serializing_if = "is_default")]
    pub warmup: Option<Warmup>,
}

words!(Checks { Queued = "queued", Apart = "apart" });

/// A new run's requests cost `slower` times as much at first, and the usual once `lasts` has passed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Warmup {
    #[serde(rename = "for")]
    pub lasts: Time,
    pub slower: f64,
}

impl Warmup {
    const STEPS: i64 = 20;

    /// How many times the usual a request costs so long after the app came up, and until what age.
    pub fn cost(self, age: Time) -> (f64, Time) {
        if age >= self.lasts {
            return (1.0, Time::NEVER);
        }
        let (step, until) = step_of(age, self.lasts, Warmup::STEPS);
        (self.slower + (1.0 - self.slower) * step, until)
    }
}

/// Cuts a ramp into steps. Gives the share of it that is done in the middle of the step in which
/// `elapsed` lies, and when that step ends.
pub(super) fn step_of(elapsed: Time, whole: Time, steps: i64) -> (f64, Time) {
    let width = ((whole + Time::ms(steps - 1)) / steps).max(Time::MILLISECOND);
    let from = elapsed.floor(width);
    let until = (from + width).min(whole);
    let middle = (from + until).as_secs_f64() / 2.0;
    (middle / whole.as_secs_f64(), until)
}

words!(
    /// What a container has a request and a limit of.
    #[non_exhaustive]
    Resource { Cpu = "cpu", Memory = "memory" });

/// An amount of each [`Resource`], where there is one: CPU in thousandths of a core, and memory in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ByResource {
    pub cpu: Option<u64>,
    pub memory: Option<u64>,
}

impl ByResource {
    pub fn of(self, resource: Resource) -> Option<u64> {
        match resource {
            Resource::Cpu => self.cpu,
            Resource::Memory => self.memory,
        }
    }

    pub fn or(self, other: ByResource) -> ByResource {
        ByResource {
            cpu: self.cpu.or(other.cpu),
            memory: self.memory.or(other.memory),
        }
    }
}

/// What bounds the requests that a pod serves in a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bottleneck {
    CpuLimit,
    Cores,
    Workers,
    Rate,
}

/// An app's keys of load, with the limits of its container.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Costs {
    pub cpu: Option<Cpu>,
    pub memory: Option<Memory>,
    pub serves: Serves,
    pub limits: ByResource,
}

impl Costs {
    pub fn of(behaviour: &Behaviour, container: &Container) -> Costs {
        Costs {
            cpu: behaviour.cpu,
            memory: behaviour.memory,
            serves: behaviour.serves.unwrap_or_default(),
            limits: container.limits,
        }
    }

    /// In cores.
    pub fn cpu_limit(&self) -> Option<f64> {
        let limit = self.limits.cpu?;
        Some((limit as f64 / 1000.0).max(LEAST_CORES))
    }

    /// The most CPU that it can use.
    pub fn cores(&self) -> f64 {
        let cpu = self.cpu.unwrap_or_default();
        match (cpu.cores, self.cpu_limit()) {
            (Some(cores), Some(limit)) => cores.min(limit),
            (cores, limit) => cores.or(limit).unwrap_or(cpu.idle.max(1.0)),
        }
    }

    /// How long it takes to spend this much CPU time.
    pub fn time_for(&self, cpu_time: Time) -> Time {
        Time::ms((cpu_time.millis() as f64 / self.cores()).round() as i64)
    }

    /// The requests that it serves in a second, and what keeps it from more. `None` is any number.
    pub fn capacity(&self) -> Option<(f64, Bottleneck)> {
        let of_cpu = self.cpu.filter(|cpu| cpu.per_request > 0.0).map(|cpu| {
            let bottleneck = if self.cpu_limit() == Some(self.cores()) {
                Bottleneck::CpuLimit
            } else {
                Bottleneck::Cores
            };
            ((self.cores() - cpu.idle) / cpu.per_request, bottleneck)
        });
        let of_workers = self.serves.workers.zip(self.serves.takes);
        let all = [
            of_cpu,
            of_workers.map(|(workers, takes)| (f64::from(workers) / takes, Bottleneck::Workers)),
            self.serves.rate.map(|rate| (rate, Bottleneck::Rate)),
        ];
        let least = all
            .into_iter()
            .flatten()
            .min_by(|one, other| one.0.total_cmp(&other.0));
        least.map(|(rate, bottleneck)| (rate.max(LEAST_CAPACITY), bottleneck))
    }

    /// The seconds that a request takes when it need not wait.
    pub fn takes(&self) -> f64 {
        let cpu_time = self.cpu.map_or(0.0, |cpu| cpu.per_request);
        self.serves.takes.unwrap_or(cpu_time)
    }
}
