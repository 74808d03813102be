//! Integer time, the event queue and keyed random draws. Knows nothing of pods.

mod deadline;
mod draws;
mod id;
mod line;
mod queue;
mod time;

pub use deadline::Deadline;
pub use draws::{Draws, Fingerprint, PagedDraws};
pub use id::Id;
pub(crate) use id::id;
pub use line::Line;
pub use queue::{Due, Queue};
pub use time::{Time, exact_duration};
