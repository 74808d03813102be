//! Enums of Kubernetes' words.

/// Declares an enum of Kubernetes' words, with `ALL`, `name` and `Display`, and the same words in JSON.
macro_rules! words {
    ($(#[$meta:meta])* $type:ident { $($(#[$each:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $type { $(#[doc = concat!("`", $word, "`.")] $(#[$each])* #[serde(rename = $word)] $variant),+ }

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

/// Declares an enum of the words that podsim goes by, in a field that may hold any other.
/// Each variant is spelt as its word.
macro_rules! open_words {
    ($(#[$meta:meta])* $type:ident { $($variant:ident),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
        #[serde(from = "String")]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = concat!("`", stringify!($variant), "`.")] $variant,)+
            /// Any other word. A later release may give it a variant, so go by `as_str` for these.
            #[non_exhaustive]
            Other(std::sync::Arc<str>),
        }

        impl $type {
            /// The word.
            pub fn as_str(&self) -> &str {
                match self {
                    $($type::$variant => stringify!($variant),)+
                    $type::Other(word) => word,
                }
            }
        }

        impl From<&str> for $type {
            fn from(word: &str) -> $type {
                match word {
                    $(stringify!($variant) => $type::$variant,)+
                    other => $type::Other(other.into()),
                }
            }
        }

        impl From<String> for $type {
            fn from(word: String) -> $type {
                word.as_str().into()
            }
        }

        impl From<&$type> for std::borrow::Cow<'static, str> {
            fn from(word: &$type) -> Self {
                match word {
                    $($type::$variant => stringify!($variant).into(),)+
                    $type::Other(word) => word.to_string().into(),
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }
    };
}
pub(crate) use open_words;
