//! The control plane, and the main loop that drives it and the pods.
//!
//! [`Cluster`] owns every object. Each part keeps its own state: `pods.rs`, `workloads.rs`,
//! `nodes.rs`, `services.rs`, `proxy.rs`, `dependencies.rs` and `operators.rs`. What one part
//! changes reaches the others through `watches.rs`. The controllers see only a `Client`.

mod actions;
mod api_server;
mod budgets;
mod controllers;
mod dependencies;
mod drain;
mod engine;
mod eviction;
mod exceeded;
mod names;
mod node_lifecycle;
mod nodes;
mod operators;
mod pods;
mod proxy;
mod replica_counts;
mod rollouts;
mod scheduler;
mod services;
mod turn;
mod update_rules;
mod watchdog;
mod watches;
mod work_queue;
mod workloads;

use engine::Cluster;
pub use engine::simulate;
pub use exceeded::Exceeded;
use pods::PodId;
