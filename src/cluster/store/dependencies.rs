//! What apps rely on: outages, slow spells, other Services, and one illustrative rule of load.

use std::collections::BTreeSet;

use super::services::Services;
use crate::cluster::ids::{DependencyId, PodId, ServiceId};
use crate::cluster::turn::Turn;
use crate::cluster::work_queue::WorkQueue;
use crate::kernel::{Id, Time};
use crate::kubelet::Pod;
use crate::spec::{Dependency, Workload};
use crate::trace::Health;

/// Where a dependency stands with its `overload` rule.
#[derive(Clone, Copy, PartialEq)]
enum Overloaded {
    /// Too many of its dependants are starting.
    Now,
    Until(Time),
}

struct DependencyEntry<'a> {
    spec: &'a Dependency,
    /// The Service that it is, if it is one.
    service: Option<ServiceId>,
    /// As the trace has it.
    health: Option<Health>,
    dependants: BTreeSet<PodId>,
    /// Containers that are starting against it.
    starting: u32,
    overloaded: Overloaded,
}

/// What one pod that has dependencies puts on them: each that it is starting against, once for
/// each container.
#[derive(Default)]
pub struct Load(Vec<DependencyId>);

/// How a dependency is now.
pub struct Assessment {
    /// `None` while it does not answer.
    pub latency: Option<Time>,
    /// Its health, if the trace has yet to say so.
    pub new_health: Option<Health>,
}

/// All of the scenario's dependencies.
pub struct Dependencies<'a>(Vec<DependencyEntry<'a>>);

impl<'a> Dependencies<'a> {
    pub fn new(specs: &'a [Dependency], services: &Services<'_>, queue: &mut WorkQueue) -> Self {
        let mut entries = Vec::new();
        for (id, spec) in DependencyId::enumerate(specs) {
            for spell in &spec.spells {
                queue.add(spell.from, Turn::Dependency(id));
                queue.add(spell.to, Turn::Dependency(id));
            }
            entries.push(DependencyEntry {
                spec,
                service: spec.service.as_ref().and_then(|name| services.find(name)),
                health: None,
                dependants: BTreeSet::new(),
                starting: 0,
                overloaded: Overloaded::Until(Time::ZERO),
            });
        }
        Dependencies(entries)
    }

    pub fn dependants(&self, id: DependencyId) -> BTreeSet<PodId> {
        self.0[id].dependants.clone()
    }

    /// Returns `None` for a pod that depends on nothing in any of its runs.
    pub fn register(&mut self, pod: PodId, workload: &Workload) -> Option<Load> {
        let mut load = None;
        for layer in workload.apps.iter().flat_map(|app| app.layers()) {
            for need in layer.depends_on.iter().flatten() {
                self.0[need.dependency].dependants.insert(pod);
                load = Some(Load::default());
            }
        }
        load
    }

    pub fn release(&mut self, pod: PodId) {
        for entry in &mut self.0 {
            entry.dependants.remove(&pod);
        }
    }

    pub fn note_endpoints(&self, service: ServiceId, now: Time, queue: &mut WorkQueue) {
        for (id, entry) in DependencyId::enumerate(&self.0) {
            if entry.service == Some(service) {
                queue.add(now, Turn::Dependency(id));
            }
        }
    }

    /// A container loads its dependencies from its start until its `startup` time is over.
    pub fn count_load(&mut self, pod: &Pod, load: &mut Load, now: Time, queue: &mut WorkQueue) {
        let starting = pod
            .runtime()
            .processes()
            .filter(|process| process.connects_at() > Some(now));
        let current: Vec<DependencyId> = starting
            .flat_map(|process| process.needs())
            .map(|need| DependencyId::new(need.dependency))
            .collect();
        if current == load.0 {
            return;
        }
        for &id in &current {
            self.0[id].starting += 1;
            queue.add(now, Turn::Dependency(id));
        }
        for &id in &load.0 {
            self.0[id].starting -= 1;
            queue.add(now, Turn::Dependency(id));
        }
        *load = Load(current);
    }

    pub fn assess(
        &mut self,
        id: DependencyId,
        services: &Services<'_>,
        now: Time,
        queue: &mut WorkQueue,
    ) -> Assessment {
        let entry = &mut self.0[id];
        if let Some(overload) = entry.spec.overload {
            if entry.starting > overload.above {
                entry.overloaded = Overloaded::Now;
            } else if entry.overloaded == Overloaded::Now {
                entry.overloaded = Overloaded::Until(now + overload.lasts);
                queue.add(now + overload.lasts, Turn::Dependency(id));
            }
        }
        let is_overloaded = match entry.overloaded {
            Overloaded::Now => true,
            Overloaded::Until(time) => now < time,
        };
        let has_endpoint = entry
            .service
            .is_none_or(|service| services.ready_endpoints(service) > 0);
        let (health, latency) = match latency_by_spells(entry.spec, now) {
            None => (Health::Down, None),
            Some(_) if !has_endpoint => (Health::Down, None),
            Some(_) if is_overloaded => (Health::Overloaded, None),
            Some(Time::ZERO) => (Health::Up, Some(Time::ZERO)),
            Some(latency) => (Health::Slow, Some(latency)),
        };
        let is_news = entry.health != Some(health);
        entry.health = Some(health);
        Assessment {
            latency,
            new_health: is_news.then_some(health),
        }
    }
}

/// That of the slowest spell in force, or `None` in an outage.
fn latency_by_spells(spec: &Dependency, now: Time) -> Option<Time> {
    let mut slowest = Time::ZERO;
    for spell in &spec.spells {
        if (spell.from..spell.to).contains(&now) {
            slowest = slowest.max(spell.latency?);
        }
    }
    Some(slowest)
}
