//! YAML and JSON to `spec`, with diagnostics.
//!
//! `document` reads text into trees, `manifest` reads Kubernetes' objects from those, and `scenario`
//! podsim's own format. `files.rs` tells the two apart, and `load.rs` joins them and applies the flags.

mod assumptions;
mod batches;
mod catalog;
mod document;
mod files;
mod load;
mod manifest;
mod masked;
mod only;
mod options;
mod patch;
mod repository;
mod required;
mod scenario;
mod written;

pub use document::diagnostic::{Diagnostic, Diagnostics, ErrorKind, Severity, nearest};
pub use document::edit::{Edit, Mapping};
#[cfg(feature = "suite")]
pub use document::opened;
pub use document::yaml;
pub use files::{Files, Input, cannot_read, is_scenario, name_of_input, not_a_manifest, open_text};
#[cfg(feature = "suite")]
pub use files::{open_golden, yaml_files};
pub use load::{Loaded, load};
pub use masked::mask_setting;
pub use options::Options;
pub use patch::{flag_value, is_app_key};
pub use repository::Repository;
pub use scenario::builtin::{BUILT_IN, built_in};
pub use scenario::schema::schema;
pub use written::to_json;
