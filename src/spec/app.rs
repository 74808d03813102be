//! How the process in a container behaves: a scenario's `apps`.

use serde::{Serialize, Serializer};

use super::{Count, Cpu, Memory, ProbeKind, Serves, Span, is_default, words};
use crate::kernel::Time;

/// How long a plain init container or a Job's container runs when nothing says otherwise.
pub const DEFAULT_TASK_TIME: Time = Time::SECOND;
/// What such a container exits with when SIGTERM cuts its work short: 128 and the signal's number.
pub const INTERRUPTED_TASK_CODE: i32 = 143;

/// A certainty, in the parts per million that chances and shares are counted in.
pub const CERTAIN: u32 = 1_000_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct App {
    #[serde(flatten)]
    pub base: Behaviour,
    #[serde(skip_serializing_if = "is_default")]
    pub overrides: Vec<Override>,
    /// With no `listen` it answers on any port but these, which are taken for slips.
    #[serde(skip)]
    pub closed_ports: Vec<u16>,
}

impl App {
    pub fn layers(&self) -> impl Iterator<Item = &Behaviour> {
        std::iter::once(&self.base).chain(self.overrides.iter().map(|layer| &layer.behaviour))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Override {
    pub when: When,
    #[serde(flatten)]
    pub behaviour: Behaviour,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct When {
    #[serde(skip_serializing_if = "is_default")]
    pub runs: Option<Count>,
    #[serde(skip_serializing_if = "is_default")]
    pub pods: Option<Count>,
    #[serde(skip_serializing_if = "is_default")]
    pub indexes: Option<Count>,
    #[serde(skip_serializing_if = "is_default")]
    pub image: Option<String>,
    /// The time of the action `behave` that it comes from.
    #[serde(skip_serializing_if = "is_default")]
    pub from: Option<Time>,
}

/// The keys of an `apps` entry. `None` is a key that was not given.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Behaviour {
    #[serde(skip_serializing_if = "is_default")]
    pub listen: Option<Vec<u16>>,
    #[serde(skip_serializing_if = "is_default")]
    pub startup: Option<Span>,
    #[serde(skip_serializing_if = "is_default")]
    pub latency: Option<Span>,
    /// `Some(None)` is `exit: null`: never.
    #[serde(skip_serializing_if = "is_default")]
    pub exit: Option<Option<Exit>>,
    #[serde(skip_serializing_if = "is_default")]
    pub on_term: Option<OnTerm>,
    #[serde(skip_serializing_if = "is_default")]
    pub post_start: Option<HookRun>,
    #[serde(skip_serializing_if = "is_default")]
    pub pre_stop: Option<HookRun>,
    #[serde(skip_serializing_if = "is_default")]
    pub pull: Option<Pull>,
    #[serde(skip_serializing_if = "is_default")]
    pub faults: Option<Vec<Fault>>,
    /// Why the runtime cannot start it. `Some(None)` is that it can.
    #[serde(skip_serializing_if = "is_default")]
    pub start_error: Option<Option<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub depends_on: Option<Vec<Need>>,
    #[serde(skip_serializing_if = "is_default")]
    pub cpu: Option<Cpu>,
    #[serde(skip_serializing_if = "is_default")]
    pub memory: Option<Memory>,
    #[serde(skip_serializing_if = "is_default")]
    pub serves: Option<Serves>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Exit {
    pub after: Span,
    pub code: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub oom: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum OnTerm {
    Ignore,
    #[serde(untagged)]
    Exit {
        after: Span,
        code: i32,
        checks: Draining,
    },
}

words!(#[derive(Default)] Draining { #[default] Pass = "pass", Fail = "fail" });

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct HookRun {
    /// `None` is as long as its command sleeps, or else no time.
    #[serde(skip_serializing_if = "is_default")]
    pub takes: Option<Span>,
    #[serde(skip_serializing_if = "is_default")]
    pub code: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub exits: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Pull {
    pub takes: Span,
    #[serde(skip_serializing_if = "is_default")]
    pub fails: bool,
}

words!(#[derive(Default)] Effect {
    #[default] Fail = "fail", Hang = "hang", Pause = "pause", Slow = "slow", Refuse = "refuse", Error = "error"
});
words!(Until { Restart = "restart" });

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Fault {
    #[serde(skip_serializing_if = "is_default")]
    pub at: Option<Span>,
    #[serde(skip_serializing_if = "is_default")]
    pub after: Option<Span>,
    #[serde(rename = "for", skip_serializing_if = "is_default")]
    pub lasts: Option<Span>,
    #[serde(skip_serializing_if = "is_default")]
    pub until: Option<Until>,
    #[serde(skip_serializing_if = "is_default")]
    pub every: Option<Time>,
    #[serde(skip_serializing_if = "is_default", serialize_with = "as_fraction")]
    pub chance: Option<u32>,
    pub effect: Effect,
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub latency: Option<Span>,
    #[serde(skip_serializing_if = "is_default")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub port: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub probe: Option<ProbeKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub on_term: Option<OnTerm>,
}

fn as_fraction<S: Serializer>(chance: &Option<u32>, serializer: S) -> Result<S::Ok, S::Error> {
    chance
        .map(|parts| f64::from(parts) / f64::from(CERTAIN))
        .serialize(serializer)
}

/// What of an app relies on one dependency.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Need {
    pub name: String,
    /// Into [`Scenario::dependencies`](super::Scenario::dependencies).
    #[serde(skip)]
    pub dependency: usize,
    pub start: bool,
    /// Every check and request.
    pub all: bool,
    pub paths: Vec<String>,
}

/// Whether a path in a scenario names the path of a check, which may carry a query.
pub fn same_path(named: &str, asked: &str) -> bool {
    let (named, asked) = (named.trim_start_matches('/'), asked.trim_start_matches('/'));
    named == asked || asked.split('?').next() == Some(named)
}
