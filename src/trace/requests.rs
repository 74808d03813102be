//! A Service's requests, summed from the rates in its `traffic` records.

use std::collections::BTreeMap;

use super::{Loss, TrafficMix};
use crate::kernel::Time;

/// A Service's requests so far. A rate in 1,000 s times milliseconds gives millionths of one.
#[derive(Clone, Debug, Default)]
pub struct Requests {
    /// The rates that hold now, and since when.
    current: Option<(Time, TrafficMix)>,
    sent_millionths: u128,
    lost: BTreeMap<Loss, LostSoFar>,
}

#[derive(Clone, Copy, Debug)]
struct LostSoFar {
    millionths: u128,
    first: Time,
    last: Time,
}

/// Requests that failed for one reason, and when the first and the last of them did.
pub struct Lost {
    pub loss: Loss,
    pub requests: u64,
    pub first: Time,
    pub last: Time,
}

fn whole(millionths: u128) -> u64 {
    (millionths.saturating_add(500_000) / 1_000_000)
        .try_into()
        .unwrap_or(u64::MAX)
}

impl Requests {
    pub fn change(&mut self, now: Time, mix: TrafficMix) {
        self.accrue(now);
        self.current = Some((now, mix));
    }

    fn accrue(&mut self, now: Time) {
        if let Some((since, mix)) = self.current.take()
            && since < now
        {
            let length = u128::from((now - since).millis().unsigned_abs());
            self.sent_millionths += length * u128::from(mix.rate);
            for (&loss, &rate) in &mix.failing {
                let lost = self.lost.entry(loss).or_insert(LostSoFar {
                    millionths: 0,
                    first: since,
                    last: now,
                });
                lost.millionths += length * u128::from(rate);
                lost.last = now;
            }
        }
    }

    /// How many were sent by `now`, and those that failed.
    pub fn by(&self, now: Time) -> (u64, Vec<Lost>) {
        let mut total = self.clone();
        total.accrue(now);
        let lost = total.lost.iter().map(|(&loss, lost)| Lost {
            loss,
            requests: whole(lost.millionths),
            first: lost.first,
            last: lost.last,
        });
        let lost = lost.filter(|lost| lost.requests > 0).collect();
        (whole(total.sent_millionths), lost)
    }

    pub fn failed_by(&self, now: Time) -> u64 {
        let (_, lost) = self.by(now);
        lost.iter()
            .map(|lost| lost.requests)
            .fold(0, u64::saturating_add)
    }
}
