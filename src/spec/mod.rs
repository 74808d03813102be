//! Validated plain types: what is deployed, how it behaves, and what is expected of it.

mod app;
mod autoscaler;
mod budget;
mod condition;
mod config;
mod costs;
mod expect;
mod job;
pub mod limits;
mod mask;
mod node;
mod origin;
mod placement;
mod pod;
mod pool;
mod quantity;
mod range;
mod scenario;
mod schedule;
mod selector;
mod service;
mod settings;
mod sleep;
mod stream;
mod text;
mod traffic;
mod version;
mod word;
mod workload;
mod world;

pub use app::*;
pub use autoscaler::*;
pub use budget::*;
pub use condition::*;
pub use config::*;
pub use costs::*;
pub use expect::*;
pub use job::*;
pub use mask::*;
pub use node::*;
pub use origin::*;
pub use placement::*;
pub use pod::*;
pub use pool::*;
pub use quantity::*;
pub use range::*;
pub use scenario::*;
pub use schedule::*;
pub use selector::*;
pub use service::*;
pub use settings::*;
pub use stream::*;
pub(crate) use text::pattern;
pub use text::*;
pub use traffic::*;
pub use version::*;
pub use word::Word;
pub(crate) use word::{open_words, words};
pub use workload::*;
pub use world::*;

/// For `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
