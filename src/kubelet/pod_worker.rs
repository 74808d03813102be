//! The pod worker: when a pod is synced (pod_workers.go `podWorkerLoop`).
//!
//! It runs one sync at a time. A sync is a plan of steps, and one that blocks, such as a kill with
//! its grace period, holds back every other sync of the pod. `sync.rs` makes the plan, and
//! `steps.rs` carries it out.

use super::runtime::Sandbox;
use std::collections::VecDeque;

use super::actions::{ToKill, ToStart};
use super::timer::FirstTimer;
use super::{ContainerId, Lags, Timer};
use crate::app::PullPlan;
use crate::kernel::{Deadline, PagedDraws, Time};
use crate::spec::{Lag, Race, Timing, Traits};
use crate::trace::Cause;

/// The requeue of a sync that went well, and of one in which a start failed or was refused.
pub const RESYNC_INTERVAL: Time = Time::secs(60);
const ERROR_REQUEUE: Time = Time::secs(10);
/// The steps that a pod keeps room for. As a rule only its first sync has more.
const USUAL_PLAN: usize = 4;

/// One thing that a sync does.
#[derive(Clone, Copy)]
pub enum Step {
    /// Blocks for this long.
    Wait(Time),
    /// Blocks until the kills that the sync has begun are over.
    AwaitKills,
    Mount {
        failures: u32,
    },
    AddProbeWorkers,
    /// The same, by a new kubelet.
    AddSuccessors,
    /// The sandbox comes up, or is stopped.
    Sandbox(Sandbox),
    /// Every run of a container that is down leaves the runtime.
    Remove(ContainerId),
    Kill(ToKill),
    KillPod(Cause),
    /// Asks the back-off, and then for the image.
    Start(ToStart),
    /// A pull is over. `cause` here and below is why the container is restarted.
    Pulled {
        container: ContainerId,
        pull: PullPlan,
        cause: Option<Cause>,
    },
    /// The process begins.
    Launch {
        container: ContainerId,
        cause: Option<Cause>,
    },
    PostStartFailed {
        container: ContainerId,
        code: i32,
    },
    /// Everything has been stopped.
    CompleteTerminating,
}

/// Which kind of sync the pod gets. It only ever moves on to a later one.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Stage {
    #[default]
    Running,
    Terminating,
    Terminated,
    Finished,
}

/// What the worker's `due` is the end of.
#[derive(Clone, Copy, Default, PartialEq)]
enum Activity {
    /// The requeue.
    #[default]
    Idle,
    /// The wait for a snapshot that is newer than the last sync.
    Woken,
    /// A step that blocks.
    Syncing,
}

/// What has come of the sync under way, which decides its requeue.
#[derive(Clone, Copy, Default)]
pub struct SyncResult {
    /// It has acted, changed the status or triggered a probe. After one that has not, the resync
    /// would do nothing either, so it is left out.
    pub needs_resync: bool,
    /// It has tried to kill or to start something.
    pub has_acted: bool,
    /// A sync that does nothing follows it at every relist, so the worker is always waiting for one.
    pub is_looping: bool,
    /// A start has failed or was refused.
    pub failed: bool,
    /// The earliest end of a crash back-off that refused a start.
    pub crash_back_off_ends: Deadline,
    /// The earliest moment at which any refused start would be let through.
    pub refusal_ends: Deadline,
}

/// The worker of one pod.
#[derive(Default)]
pub struct PodWorker {
    pub result: SyncResult,
    /// Nothing that the status is computed from has changed since the last sync computed it. A
    /// liveness result is not among those things. See `publish_status` and `retries.rs`.
    is_up_to_date: bool,
    stage: Stage,
    activity: Activity,
    due: Deadline,
    plan: VecDeque<Step>,
    /// Requests that arrive while the worker is not idle merge into one more sync.
    has_pending_update: bool,
    /// A request has missed that merging, and gets a sync of its own after that one.
    has_late_update: bool,
    /// When probes last reported, and how many did then.
    probe_updates: (Time, u8),
    /// The pod has changed since the worker took the update for the sync that it is waiting to begin.
    has_old_update: bool,
    last_sync: Option<Time>,
    jitter: PagedDraws,
    /// While this is set, it stands in for `due`. See `retries.rs`.
    sleeps_until: Deadline,
}

impl PodWorker {
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Moves on to a later stage.
    pub fn enter(&mut self, stage: Stage) {
        assert!(stage > self.stage, "a pod is never started again");
        self.stage = stage;
    }

    /// Moves on to a later stage, whose sync follows this one at once.
    pub fn enter_and_sync(&mut self, stage: Stage) {
        self.enter(stage);
        self.has_pending_update = true;
    }

    /// Something has changed that the status is computed from, or may have.
    pub fn note_news(&mut self) {
        self.is_up_to_date = false;
    }

    /// Whether there has been news since this was last asked.
    pub fn take_news(&mut self) -> bool {
        !std::mem::replace(&mut self.is_up_to_date, true)
    }

    pub fn offer_timer(&self, first: &mut FirstTimer) {
        if self.is_asleep() {
            first.offer(self.sleeps_until, Timer::Sync);
        } else if self.activity == Activity::Syncing {
            first.offer(self.due, Timer::Step);
        } else {
            first.offer(self.due, Timer::Sync);
        }
    }

    /// `UpdatePod`. The sync begins once PLEG has relisted since the last one.
    pub fn request_sync(&mut self, now: Time, lags: &Lags) {
        self.request_sync_at(self.snapshot_for_request(now, lags));
    }

    /// A probe's result has changed. `is_late` is for one that comes a moment after the ticks of its
    /// instant. The first result of an instant brings a sync and the second another, into which a third
    /// merges unless it loses the race with the end of the first.
    pub fn note_probe_update(&mut self, is_late: bool, now: Time, lags: &Lags) {
        let (last, count) = self.probe_updates;
        let count = if last == now {
            count.saturating_add(1)
        } else {
            1
        };
        self.probe_updates = (now, count);
        let is_beginning = self.activity == Activity::Woken && self.due.has_come(now);
        let misses_merging =
            || count == 3 && lags.loses(Race::ThirdSync, 0, now.whole_secs() as u32);
        if is_beginning && misses_merging() {
            self.has_late_update = true;
        }
        if !(is_late && self.has_just_queued_a_sync(now)) || misses_merging() {
            self.request_sync(now, lags);
        }
    }

    /// Whether the sync that ended at this instant has left the worker waiting for another. A real sync
    /// takes some milliseconds, and a request that comes within them merges into that other.
    fn has_just_queued_a_sync(&self, now: Time) -> bool {
        self.activity == Activity::Woken && self.last_sync == Some(now)
    }

    fn snapshot_for_request(&self, now: Time, lags: &Lags) -> Time {
        let newer = lags.snapshot_newer_than(self.last_sync, now);
        if self.result.is_looping {
            newer.max(now + lags.of_moment(Lag::Relist, now))
        } else {
            newer
        }
    }

    /// The pod has changed in the API. A worker takes its update before it waits for a snapshot
    /// (`startPodSync`), so one that is already waiting first syncs the pod as it was.
    pub fn note_update(&mut self, now: Time, lags: &Lags) {
        if self.result.is_looping {
            self.request_sync(now, lags);
        }
        self.has_old_update |=
            self.activity == Activity::Woken && self.last_sync.is_some() && !self.due.has_come(now);
        self.request_sync(now, lags);
    }

    /// Whether the sync that has begun knows the pod as it is now.
    pub fn has_latest_update(&self) -> bool {
        !self.has_old_update
    }

    /// The same, where the caller knows when there is a new snapshot.
    pub fn request_sync_at(&mut self, time: Time) {
        match self.activity {
            Activity::Idle => {
                self.activity = Activity::Woken;
                self.due = Deadline::at(time);
            }
            Activity::Woken | Activity::Syncing => self.has_pending_update = true,
        }
    }

    /// A relist has found a change. A worker that was waiting for a new snapshot has one now,
    /// however long a pinned lag would have kept it.
    pub fn note_relist(&mut self, now: Time) {
        self.note_news();
        if self.activity == Activity::Woken {
            self.due = self.due.min(Deadline::at(now));
        }
        self.request_sync_at(now);
    }

    /// The kubelet has been away, so its snapshot is old and must be waited for anew.
    pub fn note_absence(&mut self, now: Time) {
        self.last_sync = Some(now);
        self.has_old_update = false;
        self.result.is_looping = false;
        if self.activity == Activity::Woken {
            self.activity = Activity::Idle;
        }
    }

    /// Takes [`Timer::Sync`]. Returns whether a sync begins now: a requeue only asks for one.
    pub fn begin_sync(&mut self, now: Time, lags: &Lags) -> bool {
        if self.activity == Activity::Idle && self.due.has_come(now) {
            self.request_sync(now, lags);
        }
        if !self.due.has_come(now) {
            return false;
        }
        assert!(self.plan.is_empty(), "one sync ends before the next begins");
        self.activity = Activity::Syncing;
        self.result = SyncResult::default();
        true
    }

    /// Adds steps to the end of the plan.
    #[inline(always)]
    pub fn plan(&mut self, steps: impl IntoIterator<Item = Step>) {
        for step in steps {
            self.plan.push_back(step);
        }
    }

    /// Puts steps ahead of the rest of the plan.
    pub fn plan_next<const N: usize>(&mut self, steps: [Step; N]) {
        for step in steps.into_iter().rev() {
            self.plan.push_front(step);
        }
    }

    pub fn next_step(&mut self) -> Option<Step> {
        let step = self.plan.pop_front()?;
        self.result.needs_resync = true;
        if !matches!(step, Step::Start(_)) {
            self.note_news();
        }
        Some(step)
    }

    pub fn abandon_plan(&mut self) {
        self.plan.clear();
    }

    /// A pod that is to be stopped gives up its wait for volumes. It gives up no other wait.
    pub fn cancel_wait_for_volumes(&mut self, now: Time) {
        if let Some(Step::Mount { failures: 1.. }) = self.plan.front() {
            self.abandon_plan();
            self.due = Deadline::at(now);
        }
    }

    /// Sets when a sync that is blocked goes on.
    pub fn block_until(&mut self, due: Deadline) {
        assert!(self.activity == Activity::Syncing, "only a sync blocks");
        self.due = due;
    }

    /// `completeWork`: requeues the pod. `relist` is PLEG's next relist that has news.
    pub fn complete_work(&mut self, now: Time, relist: Deadline, lags: &Lags, traits: Traits) {
        self.due = self.requeue(now, lags, traits);
        self.activity = Activity::Idle;
        self.last_sync = Some(now);
        if std::mem::take(&mut self.has_old_update) {
            self.note_news();
        }
        if self.plan.capacity() > USUAL_PLAN {
            self.plan = VecDeque::new();
        }
        if self.has_pending_update {
            self.has_pending_update = std::mem::take(&mut self.has_late_update);
            self.request_sync(now, lags);
            self.due = self.due.min(relist);
        }
    }

    /// When the sync that ends `now` is to be followed by another, if nothing asks for one sooner.
    #[inline(always)]
    fn requeue(&mut self, now: Time, lags: &Lags, traits: Traits) -> Deadline {
        let due = match self.requeue_after(now, traits) {
            Some(wait) => Deadline::at(lags.tick(now + lags.jitter(wait, now, &mut self.jitter))),
            None => Deadline::UNSET,
        };
        if lags.settings.timing == Timing::Ideal {
            return due.min(self.result.refusal_ends.not_before(now));
        }
        due
    }

    /// Before 1.35 nothing wakes a pod when its back-off ends. It is tried every 10 to 15 s.
    fn requeue_after(&self, now: Time, traits: Traits) -> Option<Time> {
        if let Some(ends) = self.result.crash_back_off_ends.time()
            && traits.requeue_at_back_off_expiry
        {
            Some((ends - now).clamp(Time::ZERO, RESYNC_INTERVAL))
        } else if self.result.failed {
            Some(ERROR_REQUEUE)
        } else if self.result.needs_resync && self.stage == Stage::Running {
            Some(RESYNC_INTERVAL)
        } else {
            None
        }
    }
}

/// What `retries.rs` needs.
impl PodWorker {
    /// Whether the sync that has just ended was refused by the crash back-off and left nothing new for
    /// the next to find, and nothing has asked for another.
    pub fn would_repeat_itself(&self) -> bool {
        self.result.crash_back_off_ends.is_set()
            && self.is_up_to_date
            && self.activity == Activity::Idle
    }

    pub fn sleep_until(&mut self, until: Deadline) {
        if self.due < until {
            self.sleeps_until = until;
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.sleeps_until.is_set()
    }

    /// Catches up with the requeues up to and including `slept_through`.
    pub fn wake(&mut self, slept_through: Time, lags: &Lags, traits: Traits) {
        self.sleeps_until = Deadline::UNSET;
        while let Some(due) = self.due.time()
            && due <= slept_through
        {
            let begins = self.snapshot_for_request(due, lags);
            if begins > slept_through {
                return self.request_sync_at(begins);
            }
            self.last_sync = Some(begins);
            self.due = self.requeue(begins, lags, traits);
        }
    }
}
