//! The public interface, which the commands call too. What the user docs show of it is promised to stay.

#[cfg(feature = "cli")]
pub mod answers;
mod capacity;
mod check;
pub mod controls;
mod diagnose;
mod error;
mod files;
mod fitted;
mod guards;
mod listing;
mod playback;
mod plot;
mod queries;
mod scenario;
mod shell;
#[cfg(feature = "suite")]
pub mod store;
#[cfg(feature = "suite")]
mod suite;
mod sweep;
mod trace;

pub use check::{CheckOptions, CheckReport, CheckedContainer, Finding, Harm};
pub use diagnose::{DiagnoseOptions, Diagnosis, KubectlOutput, Problem};
pub use error::Error;
pub use files::{Files, Input, built_in_scenarios, schema};
pub use fitted::FittedScenario;
pub use guards::{RegressionSuite, RegressionTest};
pub use listing::Listing;
pub use playback::Playback;
pub use plot::{PlotFormat, PlotOptions, plot};
pub use queries::{Printed, Waited};
pub use scenario::{Scenario, Totals};
pub use shell::Shell;
#[cfg(feature = "suite")]
pub use suite::Suite;
pub use sweep::SweepOptions;
pub use trace::{Container, Pod, Run, Trace};
