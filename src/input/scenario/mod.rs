//! podsim's own format.

pub mod actions;
pub mod app;
pub mod builtin;
mod costs;
pub mod expect;
pub mod keys;
pub mod nodes;
pub mod objects;
pub mod schema;
pub mod settings;
pub mod traffic;
pub mod world;
