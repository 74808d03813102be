//! The keys of `objects`.

use super::Shape::{Boolean, Count, Duration, Either, List, Named, Object, Terms, Text};
use super::{Keys, Shape, key};

pub const OBJECT: Keys = &[
    key(
        "exists",
        Boolean,
        "With false, it is not there until a `create` action. Default: true.",
    ),
    key(
        "mode",
        Text,
        "A word that its terms can ask for, in place of a spec.",
    ),
    key(
        "reconcile",
        Duration,
        "How late the operator writes the status. Default: 1s.",
    ),
    key(
        "conditions",
        Named(&Either(&[List(&TERM_SHAPE), Object(CONDITION)])),
        "By type: what must all hold for it to be True.",
    ),
    key(
        "finalizer",
        List(&TERM_SHAPE),
        "A deletion waits until all of these hold.",
    ),
];
pub const CONDITION: Keys = &[
    key("when", List(&TERM_SHAPE), "What must all hold."),
    key("reason", Text, "The reason while it is True."),
    key("message", Text, "The message while it is True."),
];
const TERM_SHAPE: Shape = Either(&[Text, Object(TERM)]);
pub const TERM: Keys = &[
    key("deployment", Text, "With readyReplicas."),
    key("statefulset", Text, "With readyReplicas."),
    key("daemonset", Text, "With readyReplicas."),
    key("replicaset", Text, "With readyReplicas."),
    key("pod", Text, "With readyReplicas."),
    key("service", Text, "With readyEndpoints."),
    key("dependency", Text, "It is not down."),
    key(
        "condition",
        Text,
        "Another condition of this object is True or, with `object`, one of that object.",
    ),
    key(
        "object",
        Text,
        "KIND/NAME of any other object. With `condition`, or with `exists`.",
    ),
    key(
        "exists",
        Boolean,
        "Whether the object is there. Default: true.",
    ),
    key("mode", Text, "This object's `mode` is this."),
    key(
        "any",
        List(&Terms),
        "At least one item holds. An item is a term, or a list of terms that must all hold.",
    ),
    key("deleting", Boolean, "Whether this object is being deleted."),
    key("readyReplicas", Count, "Default: 1.."),
    key("readyEndpoints", Count, "Default: 1.."),
];
