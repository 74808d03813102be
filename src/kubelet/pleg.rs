//! The pod lifecycle event generator, and the snapshot of the runtime that it keeps (pleg/generic.go).
//!
//! PLEG relists about once a second. So the kubelet learns of an exit up to a second late, and
//! until then a container that has exited still seems to run, even to the sync that killed it.

use std::rc::Rc;

use super::runtime::{Runtime, Terminated};
use super::{ContainerId, Lags};
use crate::kernel::{Deadline, Id, Time};
use crate::spec::Lag;

/// What the kubelet knows of one container.
#[derive(Clone, Default)]
pub struct Observed {
    pub latest: Option<ObservedRun>,
    /// The run before, for as long as its dead container is kept.
    pub previous: Option<Terminated>,
    /// The runtime lists a run as exited only once it has reaped it.
    pub reaped_at: Time,
}

/// What the kubelet knows of one run.
#[derive(Clone)]
pub struct ObservedRun {
    pub run: u32,
    pub image: Rc<str>,
    pub started: Time,
    /// Set by the first relist after the exit.
    pub exit: Option<Terminated>,
}

impl Observed {
    pub fn run(&self) -> Option<u32> {
        self.latest.as_ref().map(|latest| latest.run)
    }

    /// The latest run's exit, if a relist has seen it.
    pub fn exit(&self) -> Option<Terminated> {
        self.latest.as_ref()?.exit
    }

    pub fn seems_running(&self) -> bool {
        self.latest.is_some() && self.exit().is_none()
    }

    /// When the newest dead container finished. While a run seems to live, that is the run before.
    pub fn last_exit(&self) -> Option<Time> {
        self.exit().or(self.previous).map(|exit| exit.finished)
    }
}

/// PLEG, as far as it concerns one pod.
pub struct Pleg {
    /// The next relist. It is set only while the runtime has a change to report.
    pub due: Deadline,
    /// By container.
    snapshot: Vec<Observed>,
}

impl Pleg {
    pub fn new(containers: usize) -> Pleg {
        Pleg {
            due: Deadline::UNSET,
            snapshot: vec![Observed::default(); containers],
        }
    }

    pub fn snapshot(&self) -> &[Observed] {
        &self.snapshot
    }

    /// Something in the runtime has changed, which the next relist will find.
    pub fn expect_change(&mut self, lag: Lag, now: Time, lags: &Lags) {
        if !self.due.has_come(now) {
            self.due = Deadline::at(lags.relist_after(now, lag));
        }
    }

    /// A relist that is due for another change comes all the same, and may miss this exit.
    pub fn expect_exit(&mut self, id: ContainerId, reaped_at: Time, now: Time, lags: &Lags) {
        self.snapshot[id].reaped_at = reaped_at;
        let from = if self.due.is_set() { now } else { reaped_at };
        self.expect_change(Lag::ExitRelist, from, lags);
    }

    /// A start is entered at once: the next sync waits for a relist, so it could never miss one.
    pub fn note_start(&mut self, id: ContainerId, run: ObservedRun, replaced: Option<Terminated>) {
        self.snapshot[id] = Observed {
            latest: Some(run),
            previous: replaced,
            reaped_at: Time::ZERO,
        };
    }

    /// Brings the exits that the runtime lists into the snapshot. The others wait for a later relist.
    pub fn relist(&mut self, runtime: &Runtime, now: Time, lags: &Lags) {
        self.due = Deadline::UNSET;
        for (id, observed) in ContainerId::enumerate(&mut self.snapshot) {
            if let Some(latest) = &mut observed.latest
                && latest.exit.is_none()
                && let Some(exit) = runtime.terminated(id)
            {
                if observed.reaped_at <= now {
                    latest.exit = Some(exit);
                } else {
                    let next = lags.relist_after(observed.reaped_at, Lag::ExitRelist);
                    self.due = self.due.min(Deadline::at(next));
                }
            }
        }
    }

    /// Brings every exit into the snapshot, where all have long been reaped or waited for.
    pub fn read_all(&mut self, runtime: &Runtime) {
        self.due = Deadline::UNSET;
        for (id, observed) in ContainerId::enumerate(&mut self.snapshot) {
            if let Some(latest) = &mut observed.latest {
                latest.exit = runtime.terminated(id);
            }
        }
    }

    pub fn remove(&mut self, id: ContainerId) {
        self.snapshot[id] = Observed::default();
    }

    /// Only the newest dead container of each name is kept (pod_container_deletor.go). Returns
    /// whether any was removed.
    pub fn remove_older_dead_containers(&mut self) -> bool {
        let mut has_removed = false;
        for observed in &mut self.snapshot {
            if observed.exit().is_some() && observed.previous.is_some() {
                observed.previous = None;
                has_removed = true;
            }
        }
        has_removed
    }
}
