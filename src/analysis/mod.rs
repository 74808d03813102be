//! Expectations, goldens, waits, sweeps and `check`. Each returns data, which `report` turns into text.

mod agenda;
pub mod check;
pub mod expect;
mod fields;
pub mod golden;
pub mod guards;
pub mod outcome;
pub mod parallel;
pub mod range_of_seeds;
pub mod search;
pub mod sweep;
pub mod wait;
