//! When a probe worker acts: on a grid of ticks, on a manual trigger, and when a check is answered.
//!
//! The grid is anchored to the pod's first sync and not to the container's start. A restart does
//! not move it, so a run that begins between two ticks gets less than a period to its first check.

use super::sleep::Sleep;
use crate::kernel::{Deadline, Time};
use crate::kubelet::ContainerId;
use crate::spec::Traits;
use crate::trace::ProbeFailure;

/// A check that has been sent. What comes of it is fixed then, unless its server exits first.
#[derive(Clone, Copy)]
pub struct InFlightProbe {
    pub began: Time,
    /// The container whose process has it.
    pub server: ContainerId,
    /// `None` is a pass.
    pub failure: Option<ProbeFailure>,
    /// It is late only because it waits behind requests.
    pub is_held_up: bool,
}

/// What a worker's `due` is the end of.
#[derive(Clone, Copy)]
pub enum Awaiting {
    Tick,
    Answer(InFlightProbe),
    Sleep(Sleep),
}

/// The loop of prober/worker.go `run`.
pub struct Ticker {
    pub period: Time,
    /// The first tick that has not been taken.
    pub next_tick: Time,
    /// A sync has asked for a check out of turn.
    pub triggered: bool,
    pub awaiting: Awaiting,
    pub due: Deadline,
}

impl Ticker {
    pub fn new(period: Time, first_tick: Time) -> Ticker {
        Ticker {
            period,
            next_tick: first_tick,
            triggered: false,
            awaiting: Awaiting::Tick,
            due: Deadline::at(first_tick),
        }
    }

    /// The first tick that is yet to be taken and is not before `time`.
    pub fn first_tick_from(&self, time: Time) -> Time {
        if time <= self.next_tick {
            self.next_tick
        } else {
            time.next_on(self.next_tick, self.period)
        }
    }

    /// Of the ticks that came while a check was in flight, one is remembered, and is due at once.
    pub fn await_tick(&mut self, now: Time) {
        self.awaiting = Awaiting::Tick;
        self.due = Deadline::at(if self.triggered {
            now
        } else {
            self.next_tick.max(now)
        });
    }

    /// From 1.32 a trigger starts the period afresh. A late tick leaves the grid where it is.
    pub fn take_tick(&mut self, now: Time, traits: Traits) {
        if !self.triggered {
            self.next_tick = self.first_tick_from(now + Time::MILLISECOND);
        } else if traits.trigger_resets_probe_ticker {
            self.next_tick = now + self.period;
        }
        self.triggered = false;
    }

    pub fn await_answer(&mut self, check: InFlightProbe, takes: Time) {
        self.awaiting = Awaiting::Answer(check);
        self.due = Deadline::at(check.began + takes);
    }

    /// A check that the container has yet to answer fails as soon as it exits. One whose command
    /// has yet to start cannot be run.
    pub fn note_exit(&mut self, exited: ContainerId, start_of_command: Time, now: Time) {
        // A refused gRPC dial has no connection to lose, and goes on until its deadline.
        if let Awaiting::Answer(check) = &mut self.awaiting
            && check.server == exited
            && check.failure != Some(ProbeFailure::Refused)
        {
            let has_begun = now >= check.began + start_of_command;
            check.failure = Some(if has_begun {
                ProbeFailure::Cut
            } else {
                ProbeFailure::NoTask
            });
            self.due = Deadline::at(now);
        }
    }
}
