//! What podsim takes for granted where the input says nothing, and what it warns of.

pub mod apps;
pub mod autoscalers;
pub mod cluster;
pub mod load;
pub mod warnings;
