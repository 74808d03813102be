//! What a sync knows when it begins. The status and the actions are both computed from this.

use super::runtime::Sandbox;
use std::ops::Range;

use super::ContainerId;
use super::pleg::Observed;
use super::prober::Results;
use super::template::Image;
use crate::kernel::Id;
use crate::spec::{Container, PodSpec, ProbeKind, RuleAction};
use crate::trace::ProbeResult;

/// The spec, PLEG's snapshot and the probes' cached results. The lists go by container.
#[derive(Clone, Copy)]
pub struct PodView<'a> {
    pub spec: &'a PodSpec,
    pub images: &'a [Image],
    pub snapshot: &'a [Observed],
    pub results: &'a [Results],
    pub sandbox: Sandbox,
}

/// The same, for one container.
#[derive(Clone, Copy)]
pub struct ContainerView<'a> {
    pub id: ContainerId,
    pub spec: &'a Container,
    pub image: &'a Image,
    pub observed: &'a Observed,
    pub results: &'a Results,
}

impl<'a> PodView<'a> {
    pub fn container(self, id: ContainerId) -> ContainerView<'a> {
        ContainerView {
            id,
            spec: &self.spec.containers[id],
            image: &self.images[id],
            observed: &self.snapshot[id],
            results: &self.results[id],
        }
    }

    pub fn containers(self) -> impl DoubleEndedIterator<Item = ContainerView<'a>> {
        self.within(0..self.snapshot.len())
    }

    /// Init containers and sidecars.
    pub fn inits(self) -> impl DoubleEndedIterator<Item = ContainerView<'a>> {
        self.within(0..self.spec.init_count())
    }

    pub fn regulars(self) -> impl DoubleEndedIterator<Item = ContainerView<'a>> {
        self.within(self.spec.init_count()..self.snapshot.len())
    }

    /// Whether an exit has matched a RestartAllContainers rule (`ShouldAllContainersRestart`).
    pub fn restarts_all(self) -> bool {
        for (spec, observed) in self.spec.containers.iter().zip(self.snapshot) {
            if let Some(exit) = observed.exit()
                && spec.rule_for(exit.ending.code) == Some(RuleAction::RestartAllContainers)
            {
                return true;
            }
        }
        false
    }

    fn within(self, places: Range<usize>) -> impl DoubleEndedIterator<Item = ContainerView<'a>> {
        places.map(move |place| self.container(ContainerId::new(place)))
    }
}

impl ContainerView<'_> {
    /// Whether it has no such probe, or the probe has passed for this run.
    pub fn passes(self, kind: ProbeKind) -> bool {
        self.spec.probe(kind).is_none()
            || self
                .results
                .is(kind, self.observed.run(), ProbeResult::Success)
    }

    /// The same for the status, in which a probe with no worker counts as no probe.
    pub fn seems_to_pass(self, kind: ProbeKind) -> bool {
        self.passes(kind) || self.results.has_quit(kind)
    }

    /// The code of its latest run, if that is known to have exited.
    pub fn exit_code(self) -> Option<i32> {
        self.observed.exit().map(|exit| exit.ending.code)
    }
}
