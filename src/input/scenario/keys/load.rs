//! The keys of what an app spends and can serve, and of traffic.

use super::Shape::{Duration, Either, Integer, List, Number, Object, Span, Text, Words};
use super::{Keys, Shape, key};

pub(super) const QUANTITY: Shape = Either(&[Number, Text]);

pub const CPU: Keys = &[
    key(
        "start",
        Span,
        "The CPU time that its start takes, as in 11s.",
    ),
    key("idle", QUANTITY, "What it uses at rest, as in 10m."),
    key(
        "perRequest",
        Duration,
        "The CPU time of one request, as in 5ms.",
    ),
    key(
        "cores",
        QUANTITY,
        "The most that it can use. Default: its limit, or else 1.",
    ),
];
pub const MEMORY: Keys = &[
    key(
        "start",
        QUANTITY,
        "What it uses once it is up, as in 300Mi.",
    ),
    key(
        "growth",
        QUANTITY,
        "What it leaks in a time, as in 10Mi/1m.",
    ),
    key(
        "perRequest",
        QUANTITY,
        "What it uses for each request that it holds.",
    ),
];
pub const SERVES: Keys = &[
    key(
        "rate",
        Number,
        "The most requests that one pod serves in a second.",
    ),
    key("workers", Integer, "How many requests it works on at once."),
    key(
        "takes",
        Duration,
        "How long a request takes when it need not wait.",
    ),
    key(
        "queue",
        Integer,
        "How many requests may wait. Default: any number.",
    ),
    key(
        "checks",
        Words(&["queued", "apart"]),
        "Whether checks wait behind requests. Default: those that call the app do.",
    ),
    key("warmup", Object(WARMUP), "A new run is slow at first."),
];
pub const WARMUP: Keys = &[
    key(
        "for",
        Duration,
        "How long it takes to reach its usual speed.",
    ),
    key(
        "slower",
        Number,
        "How many times the usual its first requests cost.",
    ),
];

pub const TRAFFIC: Keys = &[
    key("rate", Number, "Requests a second."),
    key(
        "changes",
        List(&Object(RATE_CHANGE)),
        "Steps and ramps to other rates.",
    ),
    key(
        "proxyLag",
        Duration,
        "How long proxies take to learn of a change of endpoints. Default: 1s.",
    ),
    key(
        "port",
        Either(&[Integer, Text]),
        "The Service's port, by number or name. Default: its first.",
    ),
    key("path", Text, "What the requests ask for. Default: /."),
    key("from", Duration, "When they begin. Default: 0."),
    key(
        "timeout",
        Duration,
        "How long a client waits for an answer. Default: for ever.",
    ),
    key(
        "retries",
        Integer,
        "How often a client tries again. Default: 0.",
    ),
    key(
        "retryAfter",
        Duration,
        "How long it waits before it does. Default: 0.",
    ),
    key(
        "connectionLife",
        Duration,
        "How long clients keep a connection, and so how late the load follows the endpoints. Default: 0.",
    ),
];
pub const RATE_CHANGE: Keys = &[
    key("at", Duration, "When it begins."),
    key("rate", Number, "The requests a second that it leads to."),
    key(
        "over",
        Duration,
        "How long it takes to get there. Default: 0.",
    ),
];

pub const METRICS: Keys = &[key(
    "resolution",
    Duration,
    "How often it scrapes, from 10s. Default: 15s.",
)];
