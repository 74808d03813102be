//! What `diagnose` found, for people and for programs.

mod account;
mod commands;
mod evidence;
mod explanations;
mod layout;
mod machine;
mod manifest;
mod outlook;
mod patch;
pub mod scenario;

pub use account::Account;
pub use commands::COLLECT;

use crate::diagnose::Problem;
use crate::spec::Version;

/// How the version of Kubernetes was chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chosen {
    Given,
    Stated,
    Worded,
    Default,
}

/// All the problems of one input.
pub struct Report {
    pub problems: Vec<Problem>,
    /// How many pods the input has, healthy or not.
    pub pods: usize,
    pub version: Version,
    pub chosen: Chosen,
}
