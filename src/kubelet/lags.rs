//! The lags and the periodic clocks of a node: drawn, pinned, or absent.

use std::rc::Rc;

use crate::kernel::{Draws, PagedDraws, Time};
use crate::spec::{Lag, Settings, Stream, Timing};

const HOUSEKEEPING_PERIOD: Time = Time::secs(2);
/// PLEG sleeps a second between relists, and a relist takes a little time of its own.
const SHORTEST_RELIST_PERIOD: Time = Time::ms(1004);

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
        Clocks {
            relist: phase(node, Lag::Relist),
            relist_period: node.between(
                Stream::Clock(Lag::Relist),
                1,
                SHORTEST_RELIST_PERIOD,
                Lag::Relist.bounds().max,
            ),
            tick: phase(node, Lag::Tick),
            housekeeping: phase(node, Lag::Housekeeping),
            wall: phase(cluster, Lag::Clock),
        }
    }
}

#[derive(Clone)]
pub struct Lags {
    pub settings: Rc<Settings>,
    pub draws: Draws,
    pub clocks: Clocks,
}

impl Lags {
    fn fixed(&self, lag: Lag) -> Option<Time> {
        self.settings
            .pin
            .get(lag)
            .or((self.settings.timing == Timing::Ideal).then_some(Time::ZERO))
    }

    /// `item` tells containers apart, and `index` is a run or a tick.
    pub fn draw(&self, lag: Lag, item: usize, index: u64) -> Time {
        self.fixed(lag).unwrap_or_else(|| {
            let bounds = lag.bounds();
            self.draws.between(
                Stream::Lag {
                    lag,
                    container: item,
                },
                index,
                bounds.min,
                bounds.max,
            )
        })
    }

    /// `wait.Jitter` with a factor of a half. Of two syncs close together only the later one's requeue counts, so
    /// they can share a draw.
    pub fn jitter(&self, wait: Time, now: Time, tape: &mut PagedDraws) -> Time {
        let (purpose, tick) = (
            Stream::Lag {
                lag: Lag::Jitter,
                container: 0,
            },
            now.whole_secs().unsigned_abs() / 10,
        );
        let drawn = || {
            Time::ms(
                tape.below(
                    self.draws,
                    purpose,
                    tick,
                    Lag::Jitter.bounds().max.millis() as u32,
                )
                .into(),
            )
        };
        wait + Time::ms(
            wait.millis() * self.fixed(Lag::Jitter).unwrap_or_else(drawn).millis() / 60_000,
        )
    }

    /// When PLEG notices what happens at `time`. A sandbox has a `lag` of its own to pin, because a relist that sees
    /// it before its containers costs the pod one more sync.
    pub fn relist_after(&self, time: Time, lag: Lag) -> Time {
        match self.fixed(lag) {
            Some(lag) => time + lag,
            None => {
                (time + Time::MILLISECOND).next_on(self.clocks.relist, self.clocks.relist_period)
            }
        }
    }

    /// When a worker that is woken `now` has a snapshot newer than its last sync (`GetNewerThan`).
    /// A pinned lag holds every sync back, since any one of them may follow closely on another.
    pub fn snapshot(&self, last_sync: Time, now: Time) -> Time {
        match self.fixed(Lag::Relist) {
            Some(lag) => now + lag,
            None if now - last_sync > self.clocks.relist_period => now,
            None => self.relist_after(last_sync, Lag::Relist).max(now),
        }
    }

    /// When the sync loop's one-second tick finds that `time` has come.
    pub fn tick(&self, time: Time) -> Time {
        self.fixed(Lag::Tick).map_or_else(
            || time.next_on(self.clocks.tick, Time::SECOND),
            |lag| time + lag,
        )
    }

    pub fn housekeeping(&self, time: Time) -> Time {
        self.fixed(Lag::Housekeeping).map_or_else(
            || time.next_on(self.clocks.housekeeping, HOUSEKEEPING_PERIOD),
            |lag| time + lag,
        )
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
