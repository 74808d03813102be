//! Integer time, the event queue and keyed random draws. Knows nothing of pods.

mod draws;
mod queue;
mod time;

pub use draws::{Draws, Fingerprint, Tape};
pub use queue::{Due, Queue};
pub use time::Time;
