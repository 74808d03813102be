//! The disruption controller, which keeps each PodDisruptionBudget's status (pkg/controller/disruption).

use super::Cluster;
use crate::cluster::ids::{BudgetId, PodId};
use crate::cluster::store::pods::Share;
use crate::cluster::turn::Turn;
use crate::kubelet::SETTLED_FOR;
use crate::trace::{Body, BudgetMessage, BudgetStatus, Message, ObjectRef};

impl Cluster<'_, '_> {
    /// Applies the scenario's budget at this place.
    pub fn apply_budget(&mut self, place: usize) {
        let spec = &self.scenario.budgets[place];
        let id = self.budgets.by_name[&spec.id];
        let entry = &mut self.budgets.entries[id];
        if entry.spec.replace(spec).is_none() {
            entry.created = if self.is_warming {
                self.cx.now - SETTLED_FOR
            } else {
                self.cx.now
            };
        }
        self.budgets.applied[id] = Some(place);
        self.queue.add(self.cx.now, Turn::Budget(id));
    }

    pub fn delete_budget(&mut self, id: BudgetId) {
        self.budgets.applied[id] = None;
        let entry = &mut self.budgets.entries[id];
        entry.spec = None;
        if let Some(status) = entry.status.take() {
            self.cx.emit(Body::Budget(BudgetStatus {
                gone: true,
                ..status
            }));
        }
        self.cover_all_pods();
    }

    /// To be called when budgets have come or gone.
    pub fn cover_all_pods(&mut self) {
        for pod in self.pods.ids() {
            self.set_share(pod, Share::Absent);
            self.cover(pod);
            self.count_for_budgets(pod);
        }
    }

    /// Finds the budgets of a pod that none has counted.
    pub fn cover(&mut self, id: PodId) {
        let entry = &mut self.pods[id];
        let workload = &self.scenario.workloads[entry.pod.template().spec];
        let selecting = self.budgets.index.selecting(workload, &entry.pod.id().name);
        let applied = selecting
            .into_iter()
            .filter(|&(budget, place)| self.budgets.applied[budget] == Some(place));
        entry.coverage.budgets = applied.map(|(budget, _)| budget).collect();
    }

    /// The pod has changed.
    pub fn count_for_budgets(&mut self, id: PodId) {
        let entry = &mut self.pods[id];
        let share = Share::of(entry.pod.summary());
        match entry.coverage.budgets[..] {
            [] => return,
            [first, _, ..] if share != Share::Absent && !self.is_warming => {
                let chosen = &self.budgets.entries[first]
                    .spec
                    .expect("it covers a pod")
                    .id
                    .name;
                let pod = entry.pod.id().clone();
                entry.pod.event(
                    &Message::OfBudget(BudgetMessage::Several { pod: &pod, chosen }),
                    &mut self.cx,
                );
            }
            _ => {}
        }
        self.set_share(id, share);
    }

    fn set_share(&mut self, id: PodId, share: Share) {
        let entry = &mut self.pods[id];
        let before = std::mem::replace(&mut entry.coverage.share, share);
        for &budget in &entry.coverage.budgets {
            self.budgets.entries[budget].count(entry.owner, before, share);
            self.queue.add(self.cx.now, Turn::Budget(budget));
        }
    }

    /// `trySync`. Its own write of the status brings it round once more.
    pub fn sync_budget(&mut self, id: BudgetId) {
        let records_events = self.records_events();
        let entry = &mut self.budgets.entries[id];
        let Some(spec) = entry.spec else { return };
        let standing = entry.standing(&self.workloads);
        let message = match (standing.unscalable, &spec.selector) {
            _ if entry.pods == 0 => Some(BudgetMessage::NoPods),
            (Some(kind), _) => Some(BudgetMessage::NoScale(kind)),
            (None, Some(selector)) if standing.has_unmanaged => {
                Some(BudgetMessage::Unmanaged(selector))
            }
            _ => None,
        };
        let status = entry.status(spec, standing);
        let has_changed = entry.status.as_ref() != Some(&status);
        if let Some(message) = message
            && records_events
        {
            for _ in 0..1 + u32::from(has_changed) {
                let about = ObjectRef::clone(&entry.about);
                let event = entry.recorder.event(
                    self.cx.now,
                    about,
                    None,
                    &Message::OfBudget(message),
                    self.cx.traits,
                );
                self.cx.emit(Body::Event(event));
            }
        }
        if has_changed {
            entry.status = Some(status.clone());
            let name = status.about.id();
            self.cx.emit(Body::Budget(status));
            self.notify_operators(&name);
        }
    }
}
