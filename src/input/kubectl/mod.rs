//! Reads what kubectl has printed of real pods, in any mix and however it was pasted.
//!
//! `paste.rs` takes off what chat and terminals add, and cuts the text into pieces. `objects.rs`
//! reads JSON and YAML, and `text.rs` all else. Each gives [`PodEvidence`], which `gather.rs` merges.
//! No value of a variable, argument, header or annotation gets past the readers.

mod describe;
mod events;
mod evidence;
mod gather;
mod message;
mod objects;
mod paste;
mod probe;
mod rows;
mod text;
mod timeline;

pub use evidence::*;
pub use gather::{Evidence, Gatherer};
pub(super) use message::pattern;
pub use message::{Disruptor, Signal, Symptom};
pub use objects::state_signal;
pub use probe::{http_get, masked_exec, probe, set_probe};
pub use timeline::{observed_timeline, watched_timeline};
