//! What its load does to a process: checks wait, and its memory may run out.

use std::cell::Cell;
use std::rc::Rc;

use super::{Ending, Process};
use crate::kernel::{Line, Time};
use crate::spec::{Effect, Fault};

/// How things stand for a process, until it is told otherwise.
#[derive(Clone)]
pub struct Strain {
    /// The seconds that it needs to work off its backlog. Copies share it: see [`Strain::change_to`].
    wait: Rc<Cell<Line>>,
    /// The same, where it can be read without waiting for memory.
    last_wait: Line,
    out_of_memory_at: Time,
}

impl Default for Strain {
    fn default() -> Strain {
        Strain {
            wait: Rc::default(),
            last_wait: Line::default(),
            out_of_memory_at: Time::NEVER,
        }
    }
}

impl Strain {
    /// Returns whether the process must be told. No probe sleeps through a wait that moves, so one
    /// that only moves at another pace is changed where the process will read it.
    pub fn change_to(&mut self, wait: Line, out_of_memory_at: Time) -> bool {
        let earlier = self.last_wait;
        if out_of_memory_at == self.out_of_memory_at {
            if wait.continues(earlier) {
                return false;
            }
            if wait.slope != 0.0 && earlier.slope != 0.0 {
                self.wait.set(wait);
                self.last_wait = wait;
                return false;
            }
        }
        *self = Strain {
            wait: Rc::new(Cell::new(wait)),
            last_wait: wait,
            out_of_memory_at,
        };
        true
    }
}

pub(super) struct Strained {
    wait: Rc<Cell<Line>>,
    /// When and how the process exits if its memory lasts.
    planned_exit: (Time, Ending),
}

impl Strained {
    pub(super) fn plan_exit_by(&mut self, time: Time, ending: Ending) {
        if time < self.planned_exit.0 {
            self.planned_exit = (time, ending);
        }
    }
}

/// A pause that is of the whole process, and not of some of its answers.
fn stops_all_work(fault: &Fault) -> bool {
    fault.effect == Effect::Pause
        && fault.chance.is_none()
        && fault.path.is_none()
        && fault.port.is_none()
        && fault.probe.is_none()
}

impl Process {
    pub fn set_strain(&mut self, strain: Strain) {
        let strained = self.strained.get_or_insert_with(|| {
            Box::new(Strained {
                wait: strain.wait.clone(),
                planned_exit: (self.exits_at, self.ending),
            })
        });
        strained.wait = strain.wait;
        (self.exits_at, self.ending) = strained.planned_exit;
        if strain.out_of_memory_at < self.exits_at {
            (self.exits_at, self.ending) = (strain.out_of_memory_at, Ending::OUT_OF_MEMORY);
        }
    }

    /// How long a check that is sent at this moment waits behind requests, and until when that holds.
    /// `calls_the_app` is asked only where there is a backlog.
    pub fn wait_of_check(&self, at: Time, calls_the_app: impl Fn() -> bool) -> (Time, Time) {
        let is_queued = || {
            self.script
                .costs()
                .is_some_and(|it| it.queues(calls_the_app()))
        };
        match self.strained.as_ref().map(|strained| strained.wait.get()) {
            Some(wait) if (wait.value > 0.0 || wait.slope != 0.0) && is_queued() => {
                let holds_until = if wait.slope == 0.0 { Time::NEVER } else { at };
                (Time::near(wait.at(at)), holds_until)
            }
            _ => (Time::ZERO, Time::NEVER),
        }
    }

    /// Whether it does no work for now, and when that may change.
    pub fn is_paused(&self, now: Time) -> (bool, Time) {
        let (faults, mut changes) = self.faults_near(now, 0);
        let mut is_paused = false;
        for (index, _) in faults.filter(|(_, fault)| stops_all_work(fault)) {
            let window = self.window(index, now);
            is_paused |= window.contains(now);
            changes = changes.min(window.next_edge(now));
        }
        (is_paused, changes)
    }
}
