//! The kubelet: probe workers, the sync loop, back-off, kills and status.
//!
//! A [`Pod`] is a state machine. Its owner asks for [`Pod::next`], advances the clock to that time, calls
//! [`Pod::fire`], and asks again after every call that takes a [`Context`].

mod actions;
mod api;
mod backoff;

mod container;
mod hook;
mod image;
mod kill;
mod lags;
mod phase;
mod pleg;
mod pod;
mod pod_worker;
mod prober;
mod reporter;
mod restart;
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
mod view;
mod warm;

pub use api::PodSummary;
pub use lags::{Clocks, Lags};
pub use pod::{NewPod, Pod};
pub use prober::TicksPassed;
use template::ContainerId;
pub use template::Template;
pub use timer::Timer;
pub use warm::SETTLED_FOR;

use crate::kernel::Time;
use crate::spec::{Settings, Traits};
use crate::trace::{Body, Detail, Record, Sink};

/// What a pod may know of the world, and where its records go.
pub struct Context<'s> {
    pub now: Time,
    pub traits: Traits,
    pub detail: Detail,
    /// See [`crate::app::DependencyLatency`].
    pub dependency_latency: Vec<Option<Time>>,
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
            ticks_passed: TicksPassed::None,
            sink,
        }
    }

    pub fn emit(&mut self, body: Body) {
        self.sink.record(Record { t: self.now, body });
    }
}
