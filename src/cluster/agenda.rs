//! What the control plane has to do, and when.

use std::collections::BTreeSet;

use super::turn::Turn;
use crate::kernel::Time;

#[derive(Default)]
pub struct Agenda(BTreeSet<(Time, Turn)>);

impl Agenda {
    pub fn add(&mut self, time: Time, task: Turn) {
        if time != Time::NEVER {
            self.0.insert((time, task));
        }
    }

    /// Moves a task whose time is kept in `due`.
    pub fn reschedule(&mut self, due: &mut Time, time: Time, task: Turn) {
        if *due != time {
            self.0.remove(&(std::mem::replace(due, time), task));
            self.add(time, task);
        }
    }

    pub fn first(&self, end: Time) -> Option<(Time, Turn)> {
        self.0.first().copied().filter(|first| first.0 <= end)
    }

    pub fn pop(&mut self) {
        self.0.pop_first();
    }
}
