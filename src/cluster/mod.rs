//! Controllers, endpoints, nodes, dependencies and actions, and the main loop that drives them and the pods.

mod actions;
mod agenda;
mod daemonset;
mod dependencies;
mod deployment;
mod endpoints;
mod engine;
mod job;
mod members;
mod names;
mod nodes;
mod operator;
mod owner;
mod replicas;
mod statefulset;
mod traffic;
mod turn;

use engine::Cluster;
pub use engine::{Exceeded, simulate};
