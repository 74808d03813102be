//! Which workload and which container of the baseline each one of the manifests was.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::differences::{self, Difference, Topic};
use super::{Harm, HarmName};
use crate::check::Surroundings;
use crate::input::Loaded;
use crate::spec::{Container, ObjectId, Origin, Role, Service, Settings, Workload};

/// The manifests, or their baseline.
pub struct Side<'a> {
    pub loaded: &'a Loaded,
    surroundings: Vec<Surroundings<'a>>,
    pub services: BTreeMap<&'a ObjectId, &'a Service>,
    /// For each Service, the places of the workloads that serve it.
    behind: BTreeMap<&'a ObjectId, Vec<usize>>,
}

impl<'a> Side<'a> {
    pub fn new(loaded: &'a Loaded) -> Side<'a> {
        let scenario = &loaded.scenario;
        let mut side = Side {
            loaded,
            surroundings: Surroundings::of_each(scenario),
            services: scenario.services.iter().map(|it| (&it.id, it)).collect(),
            behind: BTreeMap::new(),
        };
        let serving = side.members().filter(|it| it.serves());
        let each = serving.flat_map(|it| {
            it.around
                .services
                .iter()
                .map(move |&service| (&service.id, it.place))
        });
        for (service, place) in each.collect::<Vec<_>>() {
            side.behind.entry(service).or_default().push(place);
        }
        side
    }

    fn member(&self, place: usize) -> Member<'_, 'a> {
        Member {
            side: self,
            place,
            workload: &self.loaded.scenario.workloads[place],
            around: &self.surroundings[place],
        }
    }

    fn members(&self) -> impl Iterator<Item = Member<'_, 'a>> {
        (0..self.surroundings.len()).map(|place| self.member(place))
    }

    pub fn behind(&self, service: &ObjectId) -> impl Iterator<Item = Member<'_, 'a>> {
        let places = self.behind.get(service).into_iter().flatten();
        places.map(|&place| self.member(place))
    }

    pub fn settings(&self) -> Settings {
        self.loaded.scenario.settings
    }
}

/// One workload of a side.
#[derive(Clone, Copy)]
pub struct Member<'s, 'a> {
    pub side: &'s Side<'a>,
    place: usize,
    pub workload: &'a Arc<Workload>,
    pub around: &'s Surroundings<'a>,
}

impl<'a> Member<'_, 'a> {
    /// Whether it is meant to keep running.
    pub fn is_lasting(&self) -> bool {
        !self.workload.is_job() && self.workload.helm_hook.is_none()
    }

    pub fn serves(&self) -> bool {
        self.is_lasting() && self.workload.size(1) > 0
    }

    /// The fewest replicas that it may have, since an autoscaler goes down to its minimum.
    pub fn least_replicas(&self) -> Option<u32> {
        let first = self
            .workload
            .has_replicas()
            .then(|| self.workload.first_replicas())?;
        let minimums = self.around.autoscalers.iter().map(|it| it.min_replicas);
        Some(minimums.min().filter(|_| first > 0).unwrap_or(first))
    }

    /// The other workloads that share a Service with it.
    pub fn beside(&self, service: &Service) -> impl Iterator<Item = &'a Arc<Workload>> {
        let all = self.side.behind(&service.id);
        all.filter(|other| other.place != self.place)
            .map(|other| other.workload)
    }

    /// Where a field of its manifest is written, or else the workload.
    pub fn origin_of(&self, path: &[&str]) -> Origin {
        let written = self.side.loaded.written.origin_of(&self.workload.id, path);
        written.unwrap_or(&self.workload.origin).clone()
    }
}

pub struct Pair<'s, 'a> {
    pub old: Member<'s, 'a>,
    pub new: Member<'s, 'a>,
    /// The place that each container had, and has.
    pub containers: Vec<(usize, usize)>,
    pub differences: Vec<Difference>,
}

impl Pair<'_, '_> {
    /// Whether anything that bears on it has.
    pub fn has_changed(&self) -> bool {
        let neighbours = |it: &Member<'_, '_>| {
            let sharing = it
                .around
                .services
                .iter()
                .flat_map(|service| it.beside(service));
            let all = sharing.chain(it.around.companions.iter().copied());
            Vec::from_iter(all.map(|other| other.settled_replicas()))
        };
        !self.differences.is_empty()
            || self.old.workload != self.new.workload
            || self.old.around.services != self.new.around.services
            || neighbours(&self.old) != neighbours(&self.new)
    }

    pub fn causes(&self, is_cause: impl Fn(&Difference) -> bool) -> Vec<Difference> {
        let all = self.differences.iter();
        all.filter(|it| it.topic == Topic::Version || is_cause(it))
            .cloned()
            .collect()
    }

    /// One of the workload as a whole, for the caller to add its replay to.
    pub fn harm(&self, name: HarmName, text: String, topics: &[Topic]) -> Harm {
        Harm {
            name,
            object: self.new.workload.id.clone(),
            container: None,
            text,
            causes: self.causes(|it| topics.contains(&it.topic)),
            origin: self.new.workload.origin.clone(),
            replay: None,
        }
    }
}

/// Every workload that both sides have.
pub struct Pairs<'s, 'a> {
    pub old: &'s Side<'a>,
    pub new: &'s Side<'a>,
    pub all: Vec<Pair<'s, 'a>>,
    by_old: BTreeMap<&'a ObjectId, usize>,
    by_new: BTreeMap<&'a ObjectId, usize>,
}

impl<'s, 'a> Pairs<'s, 'a> {
    /// By name. One whose name or kind has changed is known by the Service that it takes over.
    pub fn new(old: &'s Side<'a>, new: &'s Side<'a>) -> Self {
        let mut left: BTreeMap<_, _> = old.members().map(|it| (&it.workload.id, it)).collect();
        let names: BTreeSet<_> = new.members().map(|it| &it.workload.id).collect();
        let mut all = Vec::new();
        for member in new.members() {
            let services = member.around.services.iter().filter(|_| member.serves());
            let before = services
                .flat_map(|it| old.behind(&it.id))
                .map(|it| &it.workload.id);
            let mut ids =
                std::iter::once(&member.workload.id).chain(before.filter(|id| !names.contains(id)));
            if let Some(was) = ids.find_map(|id| left.remove(id)) {
                let containers = containers(
                    &was.workload.pod.containers,
                    &member.workload.pod.containers,
                );
                let differences = differences::of_workload(was, member, &containers);
                all.push(Pair {
                    old: was,
                    new: member,
                    containers,
                    differences,
                });
            }
        }
        let places = || all.iter().zip(0..);
        Pairs {
            old,
            new,
            by_old: places()
                .map(|(pair, place)| (&pair.old.workload.id, place))
                .collect(),
            by_new: places()
                .map(|(pair, place)| (&pair.new.workload.id, place))
                .collect(),
            all,
        }
    }

    pub fn of_old(&self, id: &ObjectId) -> Option<&Pair<'s, 'a>> {
        self.by_old.get(id).map(|&place| &self.all[place])
    }

    pub fn of_new(&self, id: &ObjectId) -> Option<&Pair<'s, 'a>> {
        self.by_new.get(id).map(|&place| &self.all[place])
    }
}

/// By name. Where one regular container has gone and one has come, it has been renamed.
fn containers(old: &[Container], new: &[Container]) -> Vec<(usize, usize)> {
    let place_in =
        |all: &[Container], own: &Container| all.iter().position(|it| it.name == own.name);
    let alone = |own: &[Container], others: &[Container]| -> Vec<usize> {
        let is_alone = |&place: &usize| {
            own[place].role == Role::Regular && place_in(others, &own[place]).is_none()
        };
        (0..own.len()).filter(is_alone).collect()
    };
    let named = new
        .iter()
        .zip(0..)
        .filter_map(|(own, place)| Some((place_in(old, own)?, place)));
    let mut pairs: Vec<_> = named.collect();
    if let (&[was], &[is]) = (&alone(old, new)[..], &alone(new, old)[..]) {
        pairs.push((was, is));
    }
    pairs
}
