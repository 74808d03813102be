//! The scenarios that are built into the binary.

macro_rules! scenarios {
    ($($name:literal,)+) => {
        &[$(($name, include_str!(concat!("../../../scenarios/", $name, ".yaml")))),+]
    };
}

/// Names and texts, in teaching order.
pub const BUILT_IN: &[(&str, &str)] = scenarios![
    "who-restarts-a-hang",
    "liveness-dead-port",
    "lesson",
    "both-probes-dead-port",
    "probe-change-refused",
    "crash-loop",
    "slow-start-killed",
    "slow-start-protected",
    "one-success-clears",
    "threshold-one",
    "liveness-on-dependency",
    "readiness-on-dependency",
    "default-timeout",
    "tcp-proves-little",
    "out-of-memory",
    "probe-grace-period",
    "whole-life",
    "slow-post-start",
    "restart-policies",
    "two-containers",
    "lost-node",
    "platform-not-ready",
    "stale-condition",
    "gateway-exposure",
    "deletion-blocked",
    "rollout-drops-requests",
    "rollout-with-prestop",
    "node-upgrade",
    "budget-blocks-drain",
    "cronjob-overlaps",
    "throttled-start",
    "memory-leak",
    "overload-spiral",
    "autoscaler-too-late",
    "rollout-stuck",
    "job-backoff",
    "image-pull-backoff",
    "backoff-reset",
    "probe-errors",
    "static-pod",
    "restart-rules",
];

pub fn built_in(name: &str) -> Option<&'static str> {
    BUILT_IN
        .iter()
        .find(|scenario| scenario.0 == name)
        .map(|scenario| scenario.1)
}
