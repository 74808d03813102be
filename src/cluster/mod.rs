//! The control plane, and the main loop that drives it and the pods.
//!
//! Each part may use only those above it:
//!
//! | part | its job |
//! |---|---|
//! | `ids`, `turn`, `work_queue` | what is due when, and in which order |
//! | `store` | the objects that exist, with running counts |
//! | `controllers`, `autoscaler`, `scheduler`, `operators`, `proxy` | decide from the store, and know nothing of one another |
//! | `engine` | owns all of these, carries their decisions out, and tells each what the others have changed |

mod autoscaler;
mod controllers;
mod engine;
mod exceeded;
mod ids;
mod operators;
mod proxy;
mod scheduler;
#[cfg(test)]
mod sleep_properties;
mod store;
mod turn;
mod work_queue;

pub use engine::{changed_immutable_field, simulate};
pub use exceeded::Exceeded;
pub use store::names::{uid_and_ip, with_suffix};
