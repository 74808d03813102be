//! YAML and JSON to `spec`, with diagnostics.

mod actions;
mod annotations;
mod app;
mod assumptions;
mod autoscaler;
mod budget;
mod builtin;
mod bundle;
mod canonical;
mod catalog;
mod config;
mod container;
mod controller;
mod diagnostic;
mod expect;
mod field;
mod files;
mod handler;
mod job;
mod job_policies;
mod keys;
mod known;
pub mod kubectl;
mod load;
mod names;
mod nodes;
mod objects;
mod only;
#[cfg(feature = "suite")]
pub mod opened;
mod options;
mod patch;
mod placement;
mod pod;
mod pod_rules;
mod resources;
mod scenario;
mod schema;
mod selector;
mod service;
mod syntax;
mod tolerations;
mod warnings;
mod workload;
mod world;
mod wrapping;
mod written;
mod yaml;

pub use builtin::{BUILT_IN, built_in};
pub use diagnostic::{Diagnostic, Diagnostics, ErrorKind, Severity, nearest};
pub use files::{Files, Input};
#[cfg(feature = "suite")]
pub use files::{open_golden, yaml_files};
pub use load::{Loaded, load};
pub use options::Options;
pub use schema::schema;
