//! Reads what kubectl has printed of real pods into facts, in any mix and however it was pasted.
//!
//! `paste.rs` takes off what chat and terminals add, and `text.rs` hands each line to the reader of
//! its kind. `gather.rs` keeps one record for each pod, which `settle.rs` puts in order.

mod command;
mod describe;
mod documents;
mod events;
mod gather;
mod log;
mod objects;
mod paste;
mod probe;
mod rows;
mod settle;
mod stand_in;
mod template;
mod text;

pub use events::EventRow;
pub use gather::Gatherer;
pub use paste::without_escapes;
pub use probe::{http_get, is_rewritten, masked_exec, set_probe};
