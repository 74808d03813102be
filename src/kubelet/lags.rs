//! The lags and the periodic loops of a node: drawn from the seed, pinned, or absent.

use std::rc::Rc;

use super::ContainerId;
use crate::kernel::{Draws, Id, PagedDraws, Time};
use crate::spec::{Lag, Race, Settings, Stream, Timing};

const HOUSEKEEPING_PERIOD: Time = Time::secs(2);
/// PLEG sleeps a second between relists, and a relist takes a little time of its own.
const SHORTEST_RELIST_PERIOD: Time = Time::ms(1004);
/// From a start to the check that its prompt relist leads to. The clock does not count it.
const PROMPT_RELIST_TAKES: Time = Time::ms(40);
/// The wait that the bounds of [`Lag::Jitter`] are given for.
const JITTERED_WAIT: Time = Time::secs(60);
/// Of two syncs this close only the later one's requeue counts, so they can share a draw.
const MILLIS_PER_JITTER: u64 = 10_000;

/// The phases of a node's periodic loops, whose ticks are computed and never scheduled.
#[derive(Clone, Copy, Default)]
pub struct Clocks {
    relist: Time,
    relist_period: Time,
    tick: Time,
    housekeeping: Time,
    wall: Time,
}

impl Clocks {
    /// All nodes share the wall clock, so it comes from the cluster's draws.
    pub fn new(node: Draws, cluster: Draws) -> Clocks {
        let phase = |draws: Draws, lag: Lag| {
            draws.between(Stream::Clock(lag), 0, Time::ZERO, lag.bounds().max)
        };
        let longest_period = Lag::Relist.bounds().max;
        Clocks {
            relist: phase(node, Lag::Relist),
            relist_period: node.between(
                Stream::Clock(Lag::Relist),
                1,
                SHORTEST_RELIST_PERIOD,
                longest_period,
            ),
            tick: phase(node, Lag::Tick),
            housekeeping: phase(node, Lag::Housekeeping),
            wall: phase(cluster, Lag::Clock),
        }
    }
}

/// How long each resync must wait for one of them to come just as `stretch` ends. It is `None`
/// where no jitter gives such a wait.
fn even_resyncs(stretch: Time) -> Option<Time> {
    let longest = JITTERED_WAIT + Lag::Jitter.bounds().max;
    let resyncs = stretch.next_on(Time::ZERO, longest).millis() / longest.millis();
    let each = stretch / resyncs.max(1);
    (each >= JITTERED_WAIT).then_some(each)
}

/// How long things take for one pod, node or controller.
#[derive(Clone)]
pub struct Lags {
    pub settings: Rc<Settings>,
    pub draws: Draws,
    pub clocks: Clocks,
}

impl Lags {
    /// The lag's value where it is pinned, or where ideal timing makes it 0.
    fn fixed(&self, lag: Lag) -> Option<Time> {
        match self.settings.pin.get(lag) {
            None if self.settings.timing == Timing::Ideal => Some(Time::ZERO),
            pinned => pinned,
        }
    }

    fn draw(&self, lag: Lag, container: usize, index: u64) -> Time {
        self.fixed(lag).unwrap_or_else(|| {
            let bounds = lag.bounds();
            self.draws.between(
                Stream::Lag { lag, container },
                index,
                bounds.min,
                bounds.max,
            )
        })
    }

    /// A lag that comes once in a pod's life.
    pub fn of_pod(&self, lag: Lag) -> Time {
        self.draw(lag, 0, 0)
    }

    /// A lag that comes once in each run of a container.
    pub fn of_run(&self, lag: Lag, container: ContainerId, run: u32) -> Time {
        self.draw(lag, container.index(), run.into())
    }

    /// A lag that is drawn anew at each moment.
    pub fn of_moment(&self, lag: Lag, now: Time) -> Time {
        self.draw(lag, 0, now.millis().unsigned_abs())
    }

    /// For how long after a start a check finds the port still closed. Only the prompt relist of
    /// 1.36 brings a check that early as a rule.
    pub fn port_opens_after(&self, container: ContainerId, run: u32) -> Time {
        (self.of_run(Lag::Listen, container, run) - PROMPT_RELIST_TAKES).max(Time::ZERO)
    }

    /// Whether a race comes at this one of its chances.
    pub fn loses(&self, race: Race, container: usize, chance: u32) -> bool {
        self.settings.pin.race(race).unwrap_or_else(|| {
            let stream = Stream::Race { race, container };
            self.settings.timing != Timing::Ideal
                && self.draws.below(stream, chance.into(), 100) < race.percent()
        })
    }

    /// `wait.Jitter` with a factor of a half: `wait`, and up to half as much again.
    #[inline(always)]
    pub fn jitter(&self, wait: Time, now: Time, drawn: &mut PagedDraws) -> Time {
        if let Some(moment) = self.settings.pin.resync_at
            && wait == JITTERED_WAIT
            && let Some(steered) = even_resyncs(moment - now)
        {
            return steered;
        }
        let jitter = self.fixed(Lag::Jitter).unwrap_or_else(|| {
            let stream = Stream::Lag {
                lag: Lag::Jitter,
                container: 0,
            };
            let index = now.millis().unsigned_abs() / MILLIS_PER_JITTER;
            let most = Lag::Jitter.bounds().max.millis() as u32;
            Time::ms(drawn.below(self.draws, stream, index, most).into())
        });
        wait + Time::ms(wait.millis() * jitter.millis() / JITTERED_WAIT.millis())
    }

    /// The kills of one sync go in the order of a Go map. A small one keeps its entries in a row of
    /// eight slots, and is read from a slot that is picked at random.
    pub fn shuffle_as_go_map<T>(&self, entries: &mut [T], now: Time) {
        const SLOTS: usize = 8;
        if entries.len() > 1 && self.fixed(Lag::Signal).is_none() {
            let slots = entries.len().max(SLOTS) as u64;
            let first = self
                .draws
                .below(Stream::KillOrder, now.millis().unsigned_abs(), slots)
                as usize;
            if first < entries.len() {
                entries.rotate_left(first);
            }
        }
    }

    /// When PLEG notices what happens at `time`. A sandbox has a `lag` of its own to pin, because a
    /// relist that sees it before its containers costs the pod one more sync. So has an exit,
    /// which falls anywhere between two relists, however long the waits that follow it are.
    pub fn relist_after(&self, time: Time, lag: Lag) -> Time {
        match self.fixed(lag) {
            Some(lag) => time + lag,
            None => {
                (time + Time::MILLISECOND).next_on(self.clocks.relist, self.clocks.relist_period)
            }
        }
    }

    /// When a pod worker that is woken `now` has a snapshot newer than its last sync
    /// (`GetNewerThan`).
    pub fn snapshot_newer_than(&self, last_sync: Option<Time>, now: Time) -> Time {
        // A pinned lag holds every sync back, since any one of them may follow closely on another.
        if let Some(lag) = self.fixed(Lag::Relist) {
            return now + lag;
        }
        match last_sync {
            Some(last) if now - last <= self.clocks.relist_period => {
                self.relist_after(last, Lag::Relist).max(now)
            }
            _ => now,
        }
    }

    /// What a loop of syncs must wait besides, for it to go round once a relist. It is nothing unless
    /// the wait for a relist is fixed, and may be 0.
    pub fn rest_of_relist(&self) -> Time {
        match self.fixed(Lag::Relist) {
            Some(lag) => (Time::SECOND - lag).max(Time::ZERO),
            None => Time::ZERO,
        }
    }

    /// When the sync loop's one-second tick finds that `time` has come.
    pub fn tick(&self, time: Time) -> Time {
        match self.fixed(Lag::Tick) {
            Some(lag) => time + lag,
            None => time.next_on(self.clocks.tick, Time::SECOND),
        }
    }

    /// When housekeeping finds that `time` has come.
    pub fn housekeeping(&self, time: Time) -> Time {
        match self.fixed(Lag::Housekeeping) {
            Some(lag) => time + lag,
            None => time.next_on(self.clocks.housekeeping, HOUSEKEEPING_PERIOD),
        }
    }

    /// `time` as the API stores it: cut to a whole second of the wall clock.
    pub fn timestamp(&self, time: Time) -> Time {
        match self.fixed(Lag::Clock) {
            Some(lag) => time - lag,
            None => (time + self.clocks.wall).floor(Time::SECOND) - self.clocks.wall,
        }
    }
}

#[cfg(test)]
impl Lags {
    pub fn ideal() -> Lags {
        let settings = Settings {
            timing: Timing::Ideal,
            ..Settings::default()
        };
        Lags {
            settings: Rc::new(settings),
            draws: Draws::new(0, Default::default()),
            clocks: Clocks::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resyncs_are_steered_only_within_the_jitter() {
        for (stretch, each) in [
            (-5, None),
            (59, None),
            (70, Some(70)),
            (100, None),
            (130, Some(65)),
            (270, Some(90)),
        ] {
            assert_eq!(even_resyncs(Time::secs(stretch)), each.map(Time::secs));
        }
    }
}
