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
//! `docs/library.md` says what else it can do, and which features that takes.

mod analysis;
mod api;
mod app;
mod capacity;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cluster;
mod diagnose;
mod input;
mod kernel;
mod kubelet;
mod report;
mod shell;
mod spec;
mod trace;
mod view;

pub use analysis::range_of_seeds::RangeOfSeeds;
pub use analysis::sweep::{Percentiles, Spread};
pub use analysis::wait::{Shown, Until};
#[cfg(feature = "suite")]
pub use api::Suite;
pub use api::{
    CheckOptions, CheckReport, CheckedContainer, Container, DiagnoseOptions, Diagnosis, Error,
    Files, Finding, FittedScenario, Harm, Input, KubectlOutput, Listing, Playback, Pod, Printed,
    Problem, RegressionSuite, RegressionTest, Run, Scenario, Shell, SweepOptions, Totals, Trace,
    Waited, built_in_scenarios, schema,
};
pub use api::{PlotFormat, PlotOptions, plot};
pub use capacity::{CapacityReport, RateRange, ServiceCapacity};
pub use check::report::TextStyle;
pub use check::{Figure, HarmName, Requirement, Trend};
pub use diagnose::{Cause, Explanation};
pub use input::{Diagnostic, Edit, ErrorKind, Options, Severity};
pub use kernel::Time;
pub use report::sweep::{Sweep, Variant};
#[cfg(feature = "suite")]
pub use report::test::Case;
pub use shell::{Disk, Reply, Stream};
pub use spec::{FindingName, Pins, Timing, Values, Version};
pub use view::canvas::Theme;
pub use view::chart::LaneKind;

/// The records of a trace. `docs/trace.md` describes their JSON form.
pub mod records {
    pub use crate::spec::{Condition, ConditionStatus, ConditionType, ProbeKind, Reason, Resource};
    pub use crate::trace::{
        ActionTaken, Age, AutoscalerStatus, Awaited, Body, BudgetStatus, ByName, Cause, Conditions,
        ContainerState, ContainerStatus, Counts, CronStatus, DependencyState, EndpointConditions,
        Endpoints, Event, EventReason, EventType, FaultSpell, Follows, Fraction, Health, LastState,
        Level, Loss, MetricStatus, NodeChange, NodeStep, ObjectCondition, ObjectRef, ObjectStatus,
        Obstacle, Phase, PodRef, ProbeAttempt, ProbeResult, Process, Record, Restarts, Row,
        ServiceLoad, ServiceRef, Sighting, TrafficMix, Usage, What, WorkloadStatus,
    };
}

#[doc(hidden)]
pub use api::controls;

/// Public only so that the benchmarks can time the event queue. It is no part of the interface.
#[doc(hidden)]
pub mod benchmarked {
    pub use crate::kernel::{Due, Queue, Time};
}
