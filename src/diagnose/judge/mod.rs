//! What Kubernetes did, from the facts alone and with no simulation.
//!
//! `pod.rs` judges what befalls a whole pod, and `container.rs` each container: `ending.rs` says what
//! ended its last run, `standing.rs` whether that goes on, and `checks.rs` how its present run fares.

mod case;
mod cause;
mod checks;
mod container;
mod ending;
mod forecast;
mod group;
mod health;
mod pod;
mod runs;
mod standing;

pub use case::{Case, EVENTS_LAST, EventSeries};
pub use cause::{Cause, Standing, Verdict};
pub use ending::probe_that_fits;
pub use forecast::next_restart;
pub use group::{Group, Shared, groups, shared};
pub use health::Health;
pub use runs::Run;
