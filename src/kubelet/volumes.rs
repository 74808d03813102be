//! Setting up a pod's volumes, which its first sync waits for (volumemanager `WaitForAttachAndMount`).

use super::pod_worker::Step;
use super::{Context, Pod};
use crate::kernel::Time;
use crate::trace::Message;

/// The volume manager's own back-off (goroutinemap/exponentialbackoff).
const FIRST_RETRY: Time = Time::ms(500);
const LONGEST_RETRY: Time = Time::secs(122);

impl Pod {
    /// One try, after so many `failures`. No probe worker and no sandbox is made until one succeeds.
    pub(super) fn mount_volumes(&mut self, failures: u32, cx: &mut Context<'_>) {
        if self.api.is_deleted() && failures > 0 {
            return self.worker.abandon_plan();
        }
        let mut has_failed = false;
        for volume in &self.template.pod().config_volumes {
            if cx.lacks(&volume.source, &self.api.id.namespace) {
                self.reporter.pod_event(&Message::FailedMount(volume), cx);
                has_failed = true;
            }
        }
        if has_failed {
            let delay = (FIRST_RETRY * (1 << failures.min(16))).min(LONGEST_RETRY);
            let failures = failures.saturating_add(1);
            self.worker
                .plan_next([Step::Wait(delay), Step::Mount { failures }]);
        }
    }
}
