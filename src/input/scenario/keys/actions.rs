//! The keys of `actions`.

use super::Shape::{Boolean, Duration, Either, Integer, List, Manifest, Named, Object, Text};
use super::{APP, Keys, key};

pub const ACTION: Keys = &[
    key("at", Duration, "When."),
    key("apply", List(&Manifest), "Manifests to apply."),
    key(
        "delete",
        Text,
        "KIND/NAME. pod/NAME with a workload's name is its oldest pod.",
    ),
    key("setImage", Object(SET_IMAGE), "As kubectl set image."),
    key("scale", Object(SCALE), "As kubectl scale."),
    key("restart", Text, "KIND/NAME, as kubectl rollout restart."),
    key("pause", Text, "A Deployment, as kubectl rollout pause."),
    key("resume", Text, "A Deployment, as kubectl rollout resume."),
    key("undo", Text, "KIND/NAME, as kubectl rollout undo."),
    key(
        "setGate",
        Object(SET_GATE),
        "Sets the condition of a readiness gate.",
    ),
    key(
        "edit",
        Text,
        "KIND/NAME of an operator's object, whose generation rises.",
    ),
    key(
        "create",
        Text,
        "KIND/NAME of an operator's object that is not there.",
    ),
    key("nodeDown", Text, "The node whose kubelet stops reporting."),
    key("nodeUp", Text, "The node that comes back."),
    key("cordon", Text, "A node, as kubectl cordon."),
    key("uncordon", Text, "A node, as kubectl uncordon."),
    key(
        "drain",
        Text,
        "A node, as kubectl drain --ignore-daemonsets --delete-emptydir-data; or `all`, for each in turn.",
    ),
    key(
        "evict",
        Text,
        "pod/NAME, for one call of the eviction API. With a workload's name it is its oldest pod.",
    ),
    key(
        "restartKubelet",
        Object(INTERRUPTION),
        "Stops a kubelet and starts it again. Its containers run on.",
    ),
    key(
        "reboot",
        Object(INTERRUPTION),
        "Stops a node with no warning, and starts it again.",
    ),
    key(
        "behave",
        Named(&Object(APP)),
        "As `apps`, for how processes behave from then on.",
    ),
    key(
        "force",
        Boolean,
        "With the drain of one node: evict pods that have no controller too.",
    ),
    key(
        "timeout",
        Duration,
        "With the drain of one node: give up after this long.",
    ),
    key(
        "away",
        Duration,
        "With drain: how long each node is gone once it is empty, before it is uncordoned.",
    ),
    key(
        "atOnce",
        NODES_OR_SHARE,
        "With drain: all, how many nodes are draining or away at a time, as 2 or 25%. Default: 1.",
    ),
    key(
        "surge",
        NODES_OR_SHARE,
        "With drain: all, how many spare nodes there are meanwhile, as 1 or 25%. Default: 0.",
    ),
];
/// The last of an action's keys, which go with `drain`.
pub const OF_DRAIN: [&str; 5] = ["force", "timeout", "away", "atOnce", "surge"];
const NODES_OR_SHARE: super::Shape = Either(&[Integer, Text]);

pub const SET_IMAGE: Keys = &[
    key("of", Text, "KIND/NAME."),
    key("container", Text, "Needed where there is a choice."),
    key("image", Text, "The new image."),
];
pub const SCALE: Keys = &[
    key("of", Text, "KIND/NAME."),
    key("replicas", Integer, "The new size."),
];
pub const SET_GATE: Keys = &[
    key(
        "of",
        Text,
        "pod/NAME, where a workload's name is all of its pods.",
    ),
    key("conditionType", Text, "The gate."),
    key("status", Boolean, "Default: true."),
];
pub const INTERRUPTION: Keys = &[
    key("node", Text, "The node."),
    key(
        "for",
        Duration,
        "How long it is away. A restart's default is 0s.",
    ),
];
