//! The text of files, and its YAML as trees that know where each value was written.

pub mod diagnostic;
pub mod edit;
pub mod field;
#[cfg(feature = "suite")]
pub mod opened;
pub mod syntax;
pub mod wrapping;
pub mod yaml;
