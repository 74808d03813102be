//! The objects that exist, with running counts of them.

pub mod budgets;
pub mod dependencies;
pub mod held;
pub mod meter;
pub mod names;
pub mod nodes;
pub mod pods;
pub mod replica_counts;
pub mod samples;
pub mod server;
pub mod servers;
pub mod services;
pub mod workloads;
