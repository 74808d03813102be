//! A deterministic simulator of the Kubernetes pod lifecycle, held to recordings of a real kubelet.
//!
//! Give it manifests and a few lines on how the app behaves, and it plays the kubelet on a virtual clock:
//!
//! ```
//! use podsim::{Scenario, Timing};
//!
//! let text = "
//! manifests:
//!   - apiVersion: v1
//!     kind: Pod
//!     metadata: {name: web}
//!     spec: {containers: [{name: app, image: 'web:v1'}]}
//! apps:
//!   app: {exit: {after: 5s, code: 1}}
//! ";
//! let trace = Scenario::from_yaml(text)?.timing(Timing::Ideal).simulate()?;
//! let waits = trace.container("web", "app")?.runs().filter_map(|run| run.waited());
//! assert!(waits.map(|wait| wait.as_secs()).take(8).eq([0, 10, 20, 40, 80, 160, 300, 300]));
//! # Ok::<(), podsim::Error>(())
//! ```
//!
//! The default features are `cli`, the `podsim` command, and `plot`, which draws SVG and PNG.

// Much of the views and of the input serves only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
mod api;
mod app;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cluster;
mod input;
mod kernel;
mod kubelet;
mod report;
mod spec;
mod trace;
mod view;

pub use api::{Container, Error, Run, Scenario, Totals, Trace};
pub use spec::Timing;

/// Public only so that the benchmarks can time the event queue. It is no part of the interface.
#[doc(hidden)]
pub mod benchmarked {
    pub use crate::kernel::{Due, Queue, Time};
}
