//! The pods that have found no node, and when they are tried again (scheduling_queue.go).

use std::collections::{BTreeMap, BTreeSet};

use super::Cluster;
use crate::cluster::ids::{PodId, RevisionId, WorkloadId};
use crate::cluster::store::pods::{PodEntry, Slot};
use crate::cluster::turn::Turn;
use crate::kernel::Time;
use crate::kubelet::Pod;
use crate::spec::NodeId;
use crate::trace::{Detail, Message};

const FIRST_BACK_OFF: Time = Time::SECOND;
const LONGEST_BACK_OFF: Time = Time::secs(10);
/// With no change, a pod is tried again after this long, which is checked on a tick.
const LONGEST_WAIT: Time = Time::secs(300);
const FLUSH_TICK: Time = Time::secs(30);

/// Pods that are alike: if one of them finds no node, none does.
type PodClass = (WorkloadId, RevisionId, Option<NodeId>);

fn class_of(entry: &PodEntry) -> PodClass {
    let node = match entry.slot {
        Slot::Node(node) => Some(node),
        Slot::Any | Slot::Ordinal(_) => None,
    };
    (entry.owner, entry.revision, node)
}

/// What may have made room, from the least far-reaching to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occasion {
    PodLeft,
    NodeChanged,
}

#[derive(Default)]
struct Waiting {
    pods: BTreeSet<PodId>,
    last_try: Time,
    back_off: Time,
    /// When a FailedScheduling event last told of it.
    last_report: Time,
    /// What has happened since the last try.
    occasion: Option<Occasion>,
}

/// The scheduler's queue of the pods for which it has found no node.
#[derive(Default)]
pub struct Unschedulable(BTreeMap<PodClass, Waiting>);

impl Unschedulable {
    pub fn remove(&mut self, entry: &PodEntry) {
        if let Some(waiting) = self.0.get_mut(&class_of(entry)) {
            waiting.pods.remove(&entry.id);
            if waiting.pods.is_empty() {
                self.0.remove(&class_of(entry));
            }
        }
    }

    /// Empties it. The oldest pod comes first.
    pub fn take(&mut self) -> BTreeSet<PodId> {
        std::mem::take(&mut self.0)
            .into_values()
            .flat_map(|waiting| waiting.pods)
            .collect()
    }
}

impl Cluster<'_, '_> {
    pub fn leave_unschedulable(&mut self, id: PodId) {
        let class = class_of(&self.pods[id]);
        let waiting = self.unschedulable.0.entry(class).or_default();
        waiting.pods.insert(id);
        waiting.last_try = self.cx.now;
        waiting.back_off = FIRST_BACK_OFF;
        self.with_pod(id, Pod::mark_unschedulable);
        self.report_failure(class, &[id], Occasion::NodeChanged);
    }

    pub fn request_retry(&mut self, occasion: Occasion) {
        for waiting in self.unschedulable.0.values_mut() {
            waiting.occasion = waiting.occasion.max(Some(occasion));
        }
        if !self.unschedulable.0.is_empty() {
            self.queue.add(self.cx.now, Turn::RetryScheduling);
        }
    }

    /// Binds those of the waiting pods that now have a node.
    pub fn retry_scheduling(&mut self) {
        let mut all: Vec<(Option<PodId>, PodClass)> = self
            .unschedulable
            .0
            .iter()
            .map(|(&class, waiting)| (waiting.pods.first().copied(), class))
            .collect();
        all.sort_unstable();
        for (_, class) in all {
            let waiting = self
                .unschedulable
                .0
                .get_mut(&class)
                .expect("only its own retry empties it");
            let may_try_at = waiting.last_try + waiting.back_off;
            if self.cx.now < may_try_at && !self.cx.traits.scheduler_pop_from_back_off_queue {
                self.queue.add(may_try_at, Turn::RetryScheduling);
            } else if let Some(occasion) = waiting.occasion.take() {
                waiting.last_try = self.cx.now;
                waiting.back_off = (waiting.back_off * 2).min(LONGEST_BACK_OFF);
                self.retry(class, occasion);
            }
        }
    }

    fn retry(&mut self, class: PodClass, occasion: Occasion) {
        while let Some(&id) = self
            .unschedulable
            .0
            .get(&class)
            .and_then(|waiting| waiting.pods.first())
        {
            let Some(node) = self.place(id) else {
                return self.report_failure_of_all(class, occasion);
            };
            self.unschedulable.remove(&self.pods[id]);
            self.bind(id, node);
            // One more pod in the emptiest domain may let those of other workloads in.
            if !self.pods[id]
                .pod
                .template()
                .pod()
                .placement
                .spread
                .is_empty()
            {
                self.request_retry(Occasion::PodLeft);
            }
        }
    }

    /// `flushUnschedulablePodsLeftover`. Nothing has changed, so all that comes of it is an event.
    pub fn flush_unschedulable(&mut self) {
        let is_overdue = |(_, waiting): &(&PodClass, &Waiting)| {
            waiting.last_report + LONGEST_WAIT <= self.cx.now
        };
        let overdue: Vec<PodClass> = self
            .unschedulable
            .0
            .iter()
            .filter(is_overdue)
            .map(|(&class, _)| class)
            .collect();
        for class in overdue {
            self.report_failure_of_all(class, Occasion::NodeChanged);
        }
    }

    fn report_failure_of_all(&mut self, class: PodClass, occasion: Occasion) {
        if self.wants_events() {
            let pods = Vec::from_iter(self.unschedulable.0[&class].pods.iter().copied());
            self.report_failure(class, &pods, occasion);
        }
    }

    /// A pod that only nodes keep out is not tried again when another pod leaves.
    fn report_failure(&mut self, class: PodClass, pods: &[PodId], occasion: Occasion) {
        if !self.wants_events() {
            return;
        }
        let error = self.scheduler().fit_error(&self.pods[pods[0]]);
        if occasion == Occasion::PodLeft && !error.is_of_other_pods {
            return;
        }
        for &id in pods {
            self.pods[id]
                .pod
                .event(&Message::FailedScheduling(&error.text), &mut self.cx);
        }
        let now = self.cx.now;
        self.unschedulable
            .0
            .get_mut(&class)
            .expect("its pods wait")
            .last_report = now;
        self.queue.add(
            (now + LONGEST_WAIT).next_on(Time::ZERO, FLUSH_TICK),
            Turn::FlushUnschedulable,
        );
    }

    fn wants_events(&self) -> bool {
        self.cx.detail >= Detail::Full
    }
}
