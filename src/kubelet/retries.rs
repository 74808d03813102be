//! An optimisation, and no part of Kubernetes: a pod in back-off is synced every 10 to 15 s, and as
//! a rule each of those syncs repeats the last. Where nobody wants their BackOff events, the pod
//! worker sleeps through them, and wakes as if it had made them. `cluster/sleep_properties.rs` holds
//! both ways equal.

use super::{Context, Pod};
use crate::kernel::{Deadline, Time};
use crate::trace::Detail;

impl Pod {
    /// To be called at the end of a sync.
    pub(super) fn sleep_through_retries(&mut self, cx: &Context<'_>) {
        if cx.detail < Detail::Full && self.worker.would_repeat_itself() {
            let until = self.worker.result.refusal_ends.min(self.deadline_passes());
            self.worker.sleep_until(until);
        }
    }

    /// A sync finds that `activeDeadlineSeconds` have passed, even before their timer has fired.
    fn deadline_passes(&self) -> Deadline {
        let allowed = self.template.pod().active_deadline_seconds;
        let both = self.status.pod.start_time.zip(allowed);
        both.map(|(start, allowed)| start + allowed).into()
    }

    pub fn is_asleep(&self) -> bool {
        self.worker.is_asleep()
    }

    /// To be called before anything else is done to a pod that sleeps. `has_had_its_turn` says
    /// whether a sync at this very instant would be over by now.
    pub fn wake(&mut self, has_had_its_turn: bool, cx: &Context<'_>) {
        let slept_through = if has_had_its_turn {
            cx.now
        } else {
            cx.now - Time::MILLISECOND
        };
        self.worker.wake(slept_through, &self.lags, cx.traits);
    }
}
