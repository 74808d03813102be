//! Integer time, the event queue and keyed random draws. Knows nothing of pods.

mod draws;
mod queue;
mod time;

pub use draws::{Draws, Fingerprint, PagedDraws};
pub use queue::{Due, Queue};
pub use time::Time;
