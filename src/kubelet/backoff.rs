//! The crash back-off: whether a container may start now (kuberuntime_manager.go `doBackOff`).
//!
//! Three things about it are not in Kubernetes' documentation:
//!
//! - The delay counts from the last exit that the sync knew of when it began, and not from the
//!   kill. See [`do_back_off`].
//! - The entry is written when a start that follows a known exit is let through, and not at the
//!   exit.
//! - An entry expires ten minutes after it was written, and time spent waiting counts too.

use super::Lags;
use crate::kernel::Time;
use crate::spec::Span;
use crate::trace::{BackOff, Cause};

impl BackOff {
    /// `Next`: the first of `delays`, or twice the last delay up to the cap.
    pub fn next(entry: Option<BackOff>, delays: Span, now: Time) -> BackOff {
        let delay = match entry {
            Some(entry) => (entry.delay * 2).min(delays.max),
            None => delays.min,
        };
        BackOff {
            delay,
            last_update: now,
        }
    }

    /// When housekeeping deletes the entry (`HandlePodCleanups`).
    pub fn collected_at(self, lags: &Lags) -> Time {
        lags.housekeeping(self.expires_at())
    }

    /// `hasExpired`, which goes by the time of the exit, or else the collection.
    fn has_expired(self, last_exit: Time, now: Time, lags: &Lags) -> bool {
        last_exit > self.expires_at() || now >= self.collected_at(lags)
    }
}

/// What the back-off makes of a start.
#[derive(Debug, PartialEq)]
pub enum StartDecision {
    /// The sync knows of no exit, so the table is neither read nor written. This is a first start,
    /// or the restart of a first run by the sync that killed it.
    NoExitSeen,
    /// The start goes ahead, and `entry` replaces the container's.
    Restart { entry: BackOff, cause: Cause },
    /// The start is refused, because `entry.delay` has not passed `since` the last exit.
    BackingOff { entry: BackOff, since: Time },
}

/// `last_exit` comes from the snapshot that the sync began with. A container that this sync has
/// killed is still running in that snapshot, so `last_exit` is then the exit of the run *before*.
///
/// That is why restarts come in pairs at the cap of 300 s. Say that run A exits at 0, and that
/// liveness kills every run after 30 s:
///
/// - Run B starts at 300 and is killed at 330. The last exit known is A's, 330 s ago, so run C
///   starts at once.
/// - C is killed at 360. The last exit known is B's, 30 s ago, so the start is refused.
/// - Later syncs see C's own exit, so run D waits until 660. It is then where B was.
pub fn do_back_off(
    entry: Option<BackOff>,
    last_exit: Option<Time>,
    now: Time,
    lags: &Lags,
) -> StartDecision {
    let Some(since) = last_exit else {
        return StartDecision::NoExitSeen;
    };
    let in_force = entry.filter(|entry| !entry.has_expired(since, now, lags));
    if let Some(entry) = in_force
        && now < entry.served_at(since)
    {
        return StartDecision::BackingOff { entry, since };
    }
    let advanced = BackOff::next(in_force, lags.settings.crash_back_off(), now);
    let next = advanced.delay;
    let cause = match (in_force, entry) {
        (Some(served), _) => Cause::BackOffOver {
            delay: served.delay,
            since,
            next,
        },
        (None, Some(expired)) => Cause::BackOffReset {
            last_start: expired.last_update,
            next,
        },
        (None, None) => Cause::NoBackOffYet { next },
    };
    StartDecision::Restart {
        entry: advanced,
        cause,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_is_decided_by_the_entry_and_the_last_exit() {
        // The entry's delay and when it was written, the last exit, the start, and the outcome.
        let cases = [
            (None, None, 30, "no exit"),
            (Some((300, 0)), None, 30, "no exit"),
            (None, Some(5), 5, "next 10s"),
            (Some((10, 5)), Some(10), 19, "until 20s"),
            (Some((10, 5)), Some(10), 20, "next 20s"),
            (Some((160, 0)), Some(5), 165, "next 5m"),
            // A pair at the cap: one run from 300 s to 330 s, and the next until 360 s.
            (Some((300, 300)), Some(0), 330, "next 5m"),
            (Some((300, 330)), Some(330), 360, "until 10m30s"),
            // A run of over ten minutes resets the delay, and so does a run and a wait.
            (Some((300, 0)), Some(601), 601, "next 10s"),
            (Some((300, 0)), Some(400), 599, "until 11m40s"),
            (Some((300, 0)), Some(400), 600, "next 10s"),
        ];
        for case @ (entry, last_exit, now, expected) in cases {
            let entry = entry.map(|(delay, written)| BackOff {
                delay: Time::secs(delay),
                last_update: Time::secs(written),
            });
            let outcome = match do_back_off(
                entry,
                last_exit.map(Time::secs),
                Time::secs(now),
                &Lags::ideal(),
            ) {
                StartDecision::NoExitSeen => "no exit".to_owned(),
                StartDecision::Restart { entry, .. } => format!("next {}", entry.delay),
                StartDecision::BackingOff { entry, since } => {
                    format!("until {}", since + entry.delay)
                }
            };
            assert_eq!(outcome, expected, "{case:?}");
        }
    }
}
