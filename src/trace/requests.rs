//! A Service's requests, summed from the rates in its `traffic` records.

use std::collections::BTreeMap;

use super::{Loss, TrafficMix};
use crate::kernel::Time;
use crate::spec::Word;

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

/// How a count of requests grows until the next record.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Growth {
    pub since: Time,
    /// For each reason, which is rounded by itself: its millionths then, and how many each
    /// millisecond adds.
    pub terms: Vec<(u128, u64)>,
}

impl Growth {
    pub fn at(&self, now: Time) -> u64 {
        let length = u128::from((now - self.since).max(Time::ZERO).millis().unsigned_abs());
        let each = self
            .terms
            .iter()
            .map(|&(millionths, rate)| whole(millionths + length * u128::from(rate)));
        each.fold(0, u64::saturating_add)
    }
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
        self.failures().at(now)
    }

    pub fn failures(&self) -> Growth {
        let (since, mix) = self
            .current
            .as_ref()
            .map(|(since, mix)| (*since, mix))
            .unzip();
        let term = |loss: &Loss| {
            let so_far = self.lost.get(loss).map_or(0, |lost| lost.millionths);
            (
                so_far,
                mix.and_then(|mix| mix.failing.get(loss))
                    .copied()
                    .unwrap_or(0),
            )
        };
        Growth {
            since: since.unwrap_or_default(),
            terms: Loss::ALL
                .iter()
                .map(term)
                .filter(|term| *term != (0, 0))
                .collect(),
        }
    }
}
