//! What a trace of real pods says of its own limits: when a row was seen, and what was not seen.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{PodRef, WallTime};
use crate::kernel::Time;
use crate::spec::is_default;

/// How well the row just before it is known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sighting {
    /// The pod.
    #[serde(flatten)]
    pub pod: Arc<PodRef>,
    /// The row was printed no sooner than this.
    pub earliest: Time,
    /// It was printed no later than this, where anything tells.
    pub latest: Option<Time>,
    /// The row holds until the pod's next. If not, nothing is known of the pod until then.
    pub holds: bool,
}

/// The part of a header that tells of what kubectl printed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Observed {
    /// It was read from the rows of `kubectl get pods`, and not from whole objects.
    pub is_text: bool,
    /// The time of day at time 0.
    #[serde(skip_serializing_if = "is_default")]
    pub clock: Option<WallTime>,
    /// Before this the input has only the past of its first listing.
    #[serde(skip_serializing_if = "is_default")]
    pub begins: Time,
    pub longest_name: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub spans_namespaces: bool,
    /// Sentences on how the input was read.
    pub notes: Vec<String>,
    /// Sentences on what of it could not be read.
    #[serde(skip_serializing_if = "is_default")]
    pub warnings: Vec<String>,
}
