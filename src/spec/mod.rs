//! Validated plain types: what is deployed, how it behaves, and what is expected of it.

mod app;
mod expect;
pub mod limits;
mod origin;
mod pod;
mod range;
mod scenario;
mod selector;
mod service;
mod settings;
mod stream;
mod text;
mod workload;
mod world;

pub use app::*;
pub use expect::*;
pub use origin::*;
pub use pod::*;
pub use range::*;
pub use scenario::*;
pub use selector::*;
pub use service::*;
pub use settings::*;
pub use stream::*;
pub use text::*;
pub use workload::*;
pub use world::*;

/// For `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares an enum of Kubernetes' words, with `ALL`, `name` and `Display`, and the same words in JSON.
macro_rules! words {
    ($(#[$meta:meta])* $type:ident { $($(#[$each:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $type { $($(#[$each])* #[serde(rename = $word)] $variant),+ }

        impl $crate::spec::Word for $type {
            const ALL: &'static [$type] = &[$($type::$variant),+];

            fn name(self) -> &'static str {
                match self { $($type::$variant => $word),+ }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::spec::Word::name(*self))
            }
        }
    };
}
pub(crate) use words;

/// One of a fixed set of words.
pub trait Word: Copy + 'static {
    const ALL: &'static [Self];

    fn name(self) -> &'static str;

    fn names() -> Vec<&'static str> {
        Self::ALL.iter().map(|word| word.name()).collect()
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.name() == name)
    }
}
