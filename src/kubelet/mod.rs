//! The kubelet, as it treats one pod.
//!
//! A [`Pod`] is a state machine. Its owner asks for [`Pod::next`], advances the clock to that time,
//! calls [`Pod::fire`], and asks again after every call that takes a [`Context`].
//!
//! # Three views of a container
//!
//! Most surprises come from these being out of step:
//!
//! | view | file | is brought up to date | who goes by it |
//! |---|---|---|---|
//! | the process | `runtime.rs` | at once | checks, hooks and kills |
//! | the snapshot | `pleg.rs` | starts at once, and exits by a *relist*, about once a second | a *sync*, which decides all kills and starts |
//! | the status | `status.rs` | at the beginning of a sync; `ready` and `started` also by probe results | probe workers, and the API server |
//!
//! A *run* is one life of a container's process, counted from 0. A *check* is one try of a probe.
//!
//! # One liveness restart
//!
//! 1. The probe's worker ticks (`prober/ticker.rs`), finds in the status that a check is due
//!    (`do_probe` in `prober/worker.rs`) and sends it (`prober/handler.rs`).
//! 2. At `failureThreshold` failures in a row (`count`) it caches Failure (`prober/results.rs`).
//!    That kills nothing. It asks for a sync (`fire_probe` in `pod.rs`).
//! 3. The pod worker begins one (`pod_worker.rs`, then `sync_pod` in `sync.rs`). The sync first
//!    publishes the status (`publish.rs`), in which the container is still running.
//! 4. `compute_pod_actions` (`actions.rs`) finds the cached Failure, and lists the container both
//!    to kill and to start. It notes the last exit in the snapshot, which is of the run *before*.
//! 5. The sync takes its steps (`steps.rs`). It blocks for the kill: preStop, SIGTERM, and SIGKILL
//!    after the grace period (`kill.rs`).
//! 6. The same sync tries the start (`start.rs`), and asks the back-off about the exit from step 4
//!    (`do_back_off` in `backoff.rs`). If that lets it, it launches the next run.
//! 7. PLEG's next relist finds the change and asks for another sync, whose status shows the new run.
//!    The worker's next tick sees that, and begins to probe it.
//!
//! Run 0 has no run before it, so in step 6 it restarts at once and the back-off writes nothing.
//! If the back-off refuses a later restart, the sync of step 7 sees the killed run's own exit, and
//! the wait counts from there. Each later sync asks again, until one is let through.
//!
//! `do_back_off` says why restarts come in pairs at the cap, and `container_status` in
//! `generate.rs` why `CrashLoopBackOff` shows late. How long each step takes is in `lags.rs`, how
//! soon a sync is tried again in `pod_worker.rs`, and the first and longest back-off in
//! `Settings::crash_back_off`.

mod absence;
mod actions;
mod api;
mod backoff;
mod conditions;
mod generate;
mod hook;
mod image;
mod kill;
mod lags;
mod phase;
mod pleg;
mod pod;
mod pod_worker;
mod prober;
mod publish;
mod reporter;
mod restart;
mod retries;
mod row;
mod runtime;
mod start;
mod status;
mod steps;
mod sync;
mod template;
#[cfg(test)]
mod testing;
mod timer;
mod updates;
mod view;
mod volumes;
mod warm;

pub use api::{Disruption, PodSummary, ReadySince};
pub use lags::{Clocks, Lags};
pub use pod::{NewPod, Pod};
pub use pod_worker::RESYNC_INTERVAL;
pub use prober::TicksPassed;
pub use template::{ContainerId, Template};
pub use timer::{ProbeId, Timer};
pub use warm::SETTLED_FOR;

use std::collections::BTreeSet;

use crate::kernel::Time;
use crate::spec::{ConfigRef, ObjectId, Settings, Traits};
use crate::trace::{Body, Detail, Record, Sink, Tally};

/// What a pod may know of the world, and where its records go.
pub struct Context<'s> {
    pub now: Time,
    pub traits: Traits,
    pub detail: Detail,
    /// See [`crate::app::DependencyLatency`].
    pub dependency_latency: Vec<Option<Time>>,
    /// The Secrets and ConfigMaps that do not exist.
    pub missing: BTreeSet<ObjectId>,
    /// Only probe workers that have slept go by this.
    pub ticks_passed: TicksPassed,
    pub sink: &'s mut dyn Sink,
}

impl<'s> Context<'s> {
    pub fn new(settings: &Settings, sink: &'s mut dyn Sink) -> Self {
        let (traits, detail) = (settings.version.traits(), sink.detail());
        Context {
            now: Time::ZERO,
            traits,
            detail,
            dependency_latency: Vec::new(),
            missing: BTreeSet::new(),
            ticks_passed: TicksPassed::None,
            sink,
        }
    }

    fn lacks(&self, needed: &ConfigRef, namespace: &str) -> bool {
        !self.missing.is_empty() && self.missing.contains(&needed.id(namespace))
    }

    fn tally(&mut self, template: &Template, tally: Tally) {
        self.sink.add_to_totals(self.now, template.spec, tally);
    }

    pub fn emit(&mut self, body: Body) {
        self.sink.record(Record { t: self.now, body });
    }
}
