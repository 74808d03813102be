//! Expectations, goldens, waits and sweeps. Each returns data, which `report` turns into text.

mod agenda;
pub mod expect;
mod fields;
pub mod follow;
pub mod golden;
pub mod outcome;
pub mod parallel;
pub mod range_of_seeds;
pub mod search;
pub mod sweep;
pub mod wait;
