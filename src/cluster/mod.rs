//! Controllers, endpoints, nodes, dependencies and actions, and the main loop that drives them and the pods.

mod actions;
mod daemonset;
mod dependencies;
mod deployment;
mod engine;
mod job;
mod members;
mod names;
mod nodes;
mod operators;
mod owner;
mod proxy;
mod replicas;
mod services;
mod statefulset;
mod turn;
mod watches;
mod work_queue;

use engine::Cluster;
pub use engine::{Exceeded, simulate};

type PodId = u32;
