//! What the process in a container does and answers, given a read-only view of its dependencies.

mod answer;
mod calendar;
mod fault;
mod process;
mod queue;
mod strain;

pub use answer::{Answer, Reply, Request};
pub use process::{Apps, Ending, HookPlan, Identity, Process, PullPlan, Script};
pub use queue::Queue;
pub use strain::Strain;

use crate::kernel::Time;

/// How long each of the scenario's dependencies takes to answer. `None` while it is down.
pub type DependencyLatency<'a> = &'a [Option<Time>];
