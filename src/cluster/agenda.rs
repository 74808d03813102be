//! What the control plane has to do, and when.

use std::collections::BTreeSet;

use crate::kernel::Time;

/// Tasks that are due at the same instant run in this order. Those up to `Schedule` come before the pods' timers at
/// that instant, and the rest after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Task {
    Action(usize),
    Dependency(usize),
    NodeNotReady(u32),
    Evict(u32),
    Schedule(u32),
    Available(u32),
    Sync(usize),
    Serve { service: usize, pod: u32 },
    Proxy(usize),
    Reconcile(usize),
}

impl Task {
    pub fn precedes_pods(self) -> bool {
        self <= Task::Schedule(u32::MAX)
    }
}

#[derive(Default)]
pub struct Agenda(BTreeSet<(Time, Task)>);

impl Agenda {
    pub fn add(&mut self, time: Time, task: Task) {
        if time != Time::NEVER {
            self.0.insert((time, task));
        }
    }

    /// Moves a task whose time is kept in `due`.
    pub fn reschedule(&mut self, due: &mut Time, time: Time, task: Task) {
        if *due != time {
            self.0.remove(&(std::mem::replace(due, time), task));
            self.add(time, task);
        }
    }

    pub fn first(&self, end: Time) -> Option<(Time, Task)> {
        self.0.first().copied().filter(|first| first.0 <= end)
    }

    pub fn pop(&mut self) {
        self.0.pop_first();
    }
}
