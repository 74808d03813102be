//! The kubelet's version and settings, and the lags of a real node.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Gate, Span, Version, Word, is_default, words};
use crate::kernel::Time;

words!(
    /// Whether a simulation has the lags of a real node.
    #[derive(Default)]
    #[non_exhaustive]
    Timing {
        /// Lags and jitter are drawn from the seed, within the bounds seen on a real node.
        #[default]
        Measured = "measured",
        /// Every rule, but no lag, and a refused start is retried exactly when its back-off ends.
        Ideal = "ideal",
    }
);

// Draws are keyed by these positions, so a new lag goes last.
words!(Lag {
    Admit = "admit",
    Mount = "mount",
    Sandbox = "sandbox",
    Start = "start",
    Hook = "hook",
    Signal = "signal",
    Reap = "reap",
    Teardown = "teardown",
    Relist = "relist",
    SandboxRelist = "sandboxRelist",
    Tick = "tick",
    Housekeeping = "housekeeping",
    Jitter = "jitter",
    Clock = "clock",
    Controller = "controller",
    JobBatch = "jobBatch",
    Lease = "lease",
    NodeMonitor = "nodeMonitor",
    Listen = "listen",
    /// Unless it is pinned by name, it is as `relist` is.
    ExitRelist = "exitRelist",
    KubeletStart = "kubeletStart",
});

impl Lag {
    /// `docs/fidelity.md` says what each lag is and where its bounds come from.
    pub fn bounds(self) -> Span {
        let (min, max) = match self {
            Lag::Admit => (5, 30),
            Lag::Mount => (210, 330),
            Lag::Sandbox => (100, 300),
            Lag::Start => (90, 180),
            Lag::Hook => (50, 100),
            Lag::Signal => (5, 20),
            Lag::Reap => (50, 120),
            Lag::Teardown => (50, 150),
            Lag::Relist | Lag::SandboxRelist | Lag::ExitRelist => (0, 1020),
            Lag::Tick | Lag::Clock => (0, 999),
            Lag::Housekeeping => (0, 1999),
            // For a wait of 60 s; a shorter one gets its share.
            Lag::Jitter => (0, 30_000),
            Lag::Controller => (5, 40),
            Lag::JobBatch => (1000, 1020),
            Lag::Lease => (0, 10_000),
            Lag::NodeMonitor => (0, 5000),
            Lag::Listen => (0, 100),
            Lag::KubeletStart => (1100, 1500),
        };
        Span {
            min: Time::ms(min),
            max: Time::ms(max),
        }
    }
}

words!(
    /// An outcome that a few milliseconds between two goroutines decide. Draws are keyed by these
    /// positions, so a new race goes last.
    Race {
        /// A triggered readiness worker reads the status before the sync has stored the new one.
        Readiness = "readinessRace",
        /// A Deployment's first progress is written together with its new ReplicaSet.
        Progress = "progressRace",
        /// A startup check passes before the other probes' ticks of that moment are taken.
        Startup = "startupRace",
        /// A sync's trigger comes just before a readiness tick of that moment, and takes its place.
        Trigger = "triggerRace",
        /// The third result of probes that tick together comes after the first one's sync has ended.
        ThirdSync = "thirdSyncRace",
    }
);

impl Race {
    /// In how many of a hundred chances it comes. `docs/fidelity.md` has the counts.
    pub fn percent(self) -> u64 {
        match self {
            Race::Startup => 3,
            Race::ThirdSync => 50,
            Race::Trigger => 20,
            Race::Readiness | Race::Progress => 5,
        }
    }
}

/// Lags and races that are fixed instead of drawn. It is parsed from text such as
/// `all=max,relist=min`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pins {
    lags: [Option<Time>; Lag::ALL.len()],
    races: [Option<bool>; Race::ALL.len()],
    /// The jitters before this moment are chosen so that a resync falls on it, if their bounds allow.
    pub(crate) resync_at: Option<Time>,
}

const RESYNC_AT: &str = "resyncAt";

impl Pins {
    /// Every lag at one end, and no race.
    pub(crate) fn all(end: fn(Span) -> Time) -> Pins {
        Pins {
            lags: std::array::from_fn(|index| match Lag::ALL[index] {
                Lag::ExitRelist => None,
                lag => Some(end(lag.bounds())),
            }),
            races: [Some(false); Race::ALL.len()],
            resync_at: None,
        }
    }

    pub(crate) fn get(&self, lag: Lag) -> Option<Time> {
        match self.lags[lag as usize] {
            None if lag == Lag::ExitRelist => self.lags[Lag::Relist as usize],
            pinned => pinned,
        }
    }

    pub(crate) fn with(mut self, lag: Lag, value: Time) -> Pins {
        self.lags[lag as usize] = Some(value);
        self
    }

    /// Whether the race always comes or never does, if it is pinned.
    pub(crate) fn race(&self, race: Race) -> Option<bool> {
        self.races[race as usize]
    }

    pub(crate) fn with_race(mut self, race: Race, comes: bool) -> Pins {
        self.races[race as usize] = Some(comes);
        self
    }
}

type End = fn(Span) -> Time;
const ENDS: [(&str, End); 2] = [("min", |span| span.min), ("max", |span| span.max)];

/// As `all=max,relist=min,jitter=12s`.
impl FromStr for Pins {
    type Err = String;

    fn from_str(text: &str) -> Result<Pins, String> {
        // The narrower pin wins, in any order.
        let (all, named): (Vec<_>, Vec<_>) = text
            .split(',')
            .partition(|part| part.trim().starts_with("all=") || !part.contains('='));
        all.into_iter()
            .chain(named)
            .try_fold(Pins::default(), |pins, part| {
                let (name, value) = part.trim().split_once('=').unwrap_or(("all", part.trim()));
                if name == RESYNC_AT {
                    let resync_at = Some(value.parse()?);
                    return Ok(Pins { resync_at, ..pins });
                }
                if let Some(race) = Race::named(name) {
                    return match value {
                        "min" | "max" => Ok(pins.with_race(race, value == "max")),
                        _ => Err(format!(
                            "write {race}=max for always, or {race}=min for never"
                        )),
                    };
                }
                match (Lag::named(name), ENDS.iter().find(|end| end.0 == value)) {
                    (None, Some(end)) if name == "all" => Ok(Pins::all(end.1)),
                    (None, _) => Err(format!(
                        "`{part}` is not all=min, all=max or one of {}",
                        [Lag::names(), Race::names(), vec![RESYNC_AT]]
                            .concat()
                            .join(", ")
                    )),
                    (Some(lag), Some(end)) => Ok(pins.with(lag, end.1(lag.bounds()))),
                    (Some(lag), None) => match value.parse()? {
                        time if lag.bounds().contains(time) => Ok(pins.with(lag, time)),
                        _ => Err(format!("the lag `{lag}` lies within {}", lag.bounds())),
                    },
                }
            })
    }
}

impl fmt::Display for Pins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let differing = |base: Pins| {
            Lag::ALL
                .iter()
                .filter(move |&&lag| self.lags[lag as usize] != base.lags[lag as usize])
        };
        let nearest = ENDS
            .iter()
            .min_by_key(|end| differing(Pins::all(end.1)).count());
        let base = nearest.filter(|_| {
            Lag::ALL.iter().all(|&lag| self.get(lag).is_some())
                && self.races.iter().all(Option::is_some)
        });
        let mut parts: Vec<String> = base.iter().map(|end| format!("all={}", end.0)).collect();
        for &lag in differing(base.map_or_else(Pins::default, |end| Pins::all(end.1))) {
            let value = self.get(lag).unwrap_or_default();
            let end = ENDS.iter().find(|end| end.1(lag.bounds()) == value);
            parts.push(format!(
                "{lag}={}",
                end.map_or_else(|| value.to_string(), |end| end.0.to_owned())
            ));
        }
        for &race in Race::ALL {
            match self.race(race) {
                Some(true) => parts.push(format!("{race}=max")),
                Some(false) if base.is_none() => parts.push(format!("{race}=min")),
                Some(false) | None => {}
            }
        }
        if let Some(time) = self.resync_at {
            parts.push(format!("{RESYNC_AT}={time}"));
        }
        f.write_str(&parts.join(","))
    }
}

impl Serialize for Pins {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Pins {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Pins, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

/// A scenario's `kubelet`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Settings {
    pub version: Version,
    pub timing: Timing,
    #[serde(skip_serializing_if = "is_default")]
    pub pin: Pins,
    #[serde(skip_serializing_if = "is_default")]
    pub max_container_restart_period: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub reduce_default_crash_loop_back_off_decay: bool,
}

impl Settings {
    /// The first crash back-off delay and the cap (kubelet.go `newCrashLoopBackOff`). Where
    /// KubeletCrashLoopBackOffMax is on, its default of 300 s overrides the reduced cap.
    pub fn crash_back_off(&self) -> Span {
        let is_reduced = self.reduce_default_crash_loop_back_off_decay;
        let first = Time::secs(if is_reduced { 1 } else { 10 });
        let has_default_cap = self.version.traits().kubelet_crash_loop_back_off_max == Gate::On;
        let cap = Time::secs(if is_reduced && !has_default_cap {
            60
        } else {
            300
        });
        let max = self.max_container_restart_period.unwrap_or(cap);
        Span {
            min: first.min(max),
            max,
        }
    }
}
