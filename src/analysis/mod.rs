//! Expectations, goldens, waits, sweeps and `check`. Each returns data, which `report` turns into text.

#[cfg(feature = "cli")]
pub mod check;
pub mod expect;
#[cfg(feature = "cli")]
pub mod golden;
#[cfg(feature = "cli")]
pub mod sweep;
#[cfg(feature = "cli")]
pub mod wait;
