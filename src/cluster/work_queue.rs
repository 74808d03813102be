//! All that is due, in the order of time and then of [`Turn`].

use crate::spec::limits;
use std::collections::BTreeSet;

use super::ids::PodId;
use super::turn::{PodTurn, TimerKind, Turn};
use crate::kernel::{Deadline, Due, Queue, Time};
use crate::kubelet::Timer;

/// A pod's rank in the heap has the kind of its timer above its serial number.
const SERIAL_BITS: u32 = 28;
const _: () = assert!(limits::PODS_EVER < 1 << SERIAL_BITS);

/// Pods' timers are many and move often, so they have a heap of their own.
#[derive(Default)]
pub struct WorkQueue {
    control_plane: BTreeSet<(Time, Turn)>,
    pods: Queue,
    /// By a pod's place: the timer that its entry in `pods` stands for.
    pod_timers: Vec<Timer>,
}

impl WorkQueue {
    /// The same turn at the same time is taken once.
    pub fn add(&mut self, time: Time, turn: Turn) {
        self.add_if_set(Deadline::at(time), turn);
    }

    pub fn add_if_set(&mut self, due: Deadline, turn: Turn) {
        if let Some(time) = due.time() {
            self.control_plane.insert((time, turn));
        }
    }

    /// Moves a turn whose time the caller keeps in `kept`.
    pub fn reschedule(&mut self, kept: &mut Deadline, due: Deadline, turn: Turn) {
        if *kept == due {
            return;
        }
        if let Some(time) = kept.time() {
            self.control_plane.remove(&(time, turn));
        }
        *kept = due;
        self.add_if_set(due, turn);
    }

    /// Replaces the pod's one timer.
    #[inline(always)]
    pub fn set_pod_timer(&mut self, pod: PodId, next: Option<(Time, Timer)>) {
        let owner = pod.place;
        let Some((time, timer)) = next else {
            self.pods.clear(owner);
            return;
        };
        let place = owner as usize;
        if self.pod_timers.len() <= place {
            self.pod_timers.resize(place + 1, timer);
        }
        self.pod_timers[place] = timer;
        self.pods.set(Due {
            time,
            rank: (TimerKind::of(timer) as u32) << SERIAL_BITS | pod.serial,
            owner,
        });
    }

    /// The next turn, if it is a pod's and not after `end`. It stays until the timer is set anew.
    pub fn next_if_of_pod(&self, end: Time) -> Option<(Time, PodTurn)> {
        let due = self.pods.first(end)?;
        if self
            .control_plane
            .first()
            .is_some_and(|first| *first < (due.time, Turn::Pods))
        {
            return None;
        }
        let pod = PodId {
            serial: due.rank % (1 << SERIAL_BITS),
            place: due.owner,
        };
        Some((
            due.time,
            PodTurn::new(pod, self.pod_timers[pod.place as usize]),
        ))
    }

    /// Takes out the control plane's next turn, if it is not after `end`. It is the next of all only
    /// when [`WorkQueue::next_if_of_pod`] has none.
    pub fn next_of_control_plane(&mut self, end: Time) -> Option<(Time, Turn)> {
        self.control_plane
            .first()
            .filter(|(time, _)| *time <= end)?;
        self.control_plane.pop_first()
    }
}
