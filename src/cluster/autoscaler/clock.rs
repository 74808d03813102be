//! When an autoscaler syncs, when cAdvisor samples its pods, and when metrics-server scrapes.
//!
//! A real cAdvisor has a clock for each container. Here a workload's containers share one, which
//! gives the same delay at a fraction of the cost.

use crate::kernel::{Draws, Time};
use crate::spec::Stream;

/// `--horizontal-pod-autoscaler-sync-period`.
pub const SYNC_PERIOD: Time = Time::secs(15);
/// Each sample comes up to `JITTER` after its place on this grid, so two are 10 to 20 s apart.
const SAMPLE_PERIOD: Time = Time::secs(15);
const JITTER: Time = Time::secs(5);

#[derive(Clone, Copy)]
pub struct Clock {
    /// `None` under ideal timing, where a scrape reads the counters themselves.
    draws: Option<Draws>,
    pub resolution: Time,
    sync_phase: Time,
    sample_phase: Time,
    scrape_phase: Time,
}

impl Clock {
    /// `created` is `None` for an autoscaler that is long settled.
    pub fn new(draws: Option<Draws>, resolution: Time, created: Option<Time>) -> Clock {
        let phase = |index, period| {
            draws.map_or(Time::ZERO, |it| {
                it.between(Stream::MetricsPhase, index, Time::ZERO, period)
            })
        };
        Clock {
            draws,
            resolution,
            sync_phase: created.unwrap_or_else(|| phase(0, SYNC_PERIOD)),
            sample_phase: phase(1, SAMPLE_PERIOD),
            scrape_phase: phase(2, resolution),
        }
    }

    pub fn sync_after(&self, time: Time) -> Time {
        (time + Time::MILLISECOND).next_on(self.sync_phase, SYNC_PERIOD)
    }

    pub fn last_sync(&self, time: Time) -> Time {
        self.sync_after(time) - SYNC_PERIOD
    }

    pub fn scrape_after(&self, time: Time) -> Time {
        (time + Time::MILLISECOND).next_on(self.scrape_phase, self.resolution)
    }

    fn last_scrape(&self, time: Time) -> Time {
        self.scrape_after(time) - self.resolution
    }

    /// The last sample up to this moment, and the first after it.
    pub fn samples_around(&self, time: Time) -> (Time, Time) {
        let Some(draws) = self.draws else {
            let last = self.last_scrape(time);
            return (last, last + self.resolution);
        };
        let jittered = |place: Time| {
            let index = place.millis().cast_unsigned();
            place + draws.between(Stream::MetricsJitter, index, Time::ZERO, JITTER)
        };
        let place = (time - self.sample_phase).floor(SAMPLE_PERIOD) + self.sample_phase;
        match jittered(place) {
            sample if sample <= time => (sample, jittered(place + SAMPLE_PERIOD)),
            sample => (jittered(place - SAMPLE_PERIOD), sample),
        }
    }

    /// The times of metrics-server's two samples, and of cAdvisor's newest.
    pub fn samples_at(&self, time: Time) -> [Time; 3] {
        let scraped_by = |time| self.samples_around(self.last_scrape(time)).0;
        let last = scraped_by(time);
        [
            scraped_by(last - Time::MILLISECOND),
            last,
            self.samples_around(time).0,
        ]
    }

    /// How long a change takes to leave every window.
    pub fn longest_delay(&self) -> Time {
        (self.resolution + SAMPLE_PERIOD + JITTER) * 2
    }
}
