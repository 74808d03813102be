//! What apps rely on: outages, slow spells, other Services, and one illustrative rule of load.

use std::collections::BTreeSet;

use super::Cluster;
use super::turn::Turn;
use crate::kernel::Time;
use crate::kubelet::Pod;
use crate::spec::Workload;
use crate::trace::{self, Body, Health};

#[derive(Default)]
pub struct DependencyState {
    pub health: Option<Health>,
    /// The Service that it is, if it is one.
    service: Option<usize>,
    dependants: BTreeSet<u32>,
    starting: u32,
    overloaded_until: Time,
}

impl DependencyState {
    pub fn release(&mut self, pod: u32) {
        self.dependants.remove(&pod);
    }
}

impl Cluster<'_, '_> {
    pub fn begin_dependencies(&mut self) {
        for (index, dependency) in self.scenario.dependencies.iter().enumerate() {
            let service = dependency
                .service
                .as_ref()
                .and_then(|id| self.services.index.get(id).copied());
            self.dependencies.push(DependencyState {
                service,
                ..DependencyState::default()
            });
            self.cx.dependency_latency.push(None);
            for edge in dependency
                .spells
                .iter()
                .flat_map(|spell| [spell.from, spell.to])
            {
                self.agenda.add(edge, Turn::Dependency(index));
            }
        }
    }

    /// Returns whether the pod depends on anything.
    pub fn register_needs(&mut self, pod: u32, workload: &Workload) -> bool {
        let layers = workload.apps.iter().flat_map(|app| app.layers());
        let needs = layers.flat_map(|layer| layer.depends_on.iter().flatten());
        needs
            .map(|need| self.dependencies[need.dependency].dependants.insert(pod))
            .count()
            > 0
    }

    pub fn service_changed(&mut self, service: usize) {
        for (index, _) in self
            .dependencies
            .iter()
            .enumerate()
            .filter(|(_, dependency)| dependency.service == Some(service))
        {
            self.agenda.add(self.cx.now, Turn::Dependency(index));
        }
    }

    /// A container loads its dependencies from its start until its `startup` time is over.
    pub fn count_load(&mut self, pod: u32) {
        let now = self.cx.now;
        let Some(member) = self.members[pod as usize]
            .as_mut()
            .filter(|member| member.has_needs)
        else {
            return;
        };
        let starting = member
            .pod
            .runtime()
            .processes()
            .filter(|process| process.connects_at() > Some(now));
        let loads: Vec<usize> = starting
            .flat_map(|process| process.needs())
            .map(|need| need.dependency)
            .collect();
        if loads != member.loads {
            loads
                .iter()
                .for_each(|&index| self.dependencies[index].starting += 1);
            member
                .loads
                .iter()
                .for_each(|&index| self.dependencies[index].starting -= 1);
            loads
                .iter()
                .chain(&member.loads)
                .for_each(|&index| self.agenda.add(now, Turn::Dependency(index)));
            member.loads = loads;
        }
    }

    pub fn assess_dependency(&mut self, index: usize) {
        let (now, spec, state) = (
            self.cx.now,
            &self.scenario.dependencies[index],
            &mut self.dependencies[index],
        );
        match spec.overload {
            Some(overload) if state.starting > overload.above => {
                state.overloaded_until = Time::NEVER
            }
            Some(overload) if state.overloaded_until == Time::NEVER => {
                state.overloaded_until = now + overload.lasts;
                self.agenda
                    .add(state.overloaded_until, Turn::Dependency(index));
            }
            _ => {}
        }
        let mut spells = spec
            .spells
            .iter()
            .filter(|spell| (spell.from..spell.to).contains(&now));
        let latency = spells.try_fold(Time::ZERO, |slowest, spell| {
            Some(slowest.max(spell.latency?))
        });
        let latency = latency.filter(|_| {
            state
                .service
                .is_none_or(|service| self.services.states[service].counts[0] > 0)
        });
        let (health, latency) = match latency {
            None => (Health::Down, None),
            _ if now < state.overloaded_until => (Health::Overloaded, None),
            Some(Time::ZERO) => (Health::Up, latency),
            Some(_) => (Health::Slow, latency),
        };
        let has_changed =
            std::mem::replace(&mut self.cx.dependency_latency[index], latency) != latency;
        if state.health.replace(health) != Some(health) {
            self.cx.emit(Body::Dependency(trace::DependencyState {
                dependency: spec.name.clone(),
                state: health,
            }));
            self.poke_operators();
        }
        if has_changed {
            for pod in self.dependencies[index].dependants.clone() {
                self.with_pod(pod, Pod::dependencies_changed);
            }
        }
    }
}
