//! An optimisation: an index of a long list of faults, so that a check meets only those that are near.

use std::collections::BTreeMap;

use crate::kernel::Time;
use crate::spec::Fault;

/// What a fault's times count from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clock {
    Scenario,
    /// The same, for a fault that stays from its moment until the next restart.
    UntilRestart,
    Process,
}

/// All the time that a fault can take up, whatever is drawn for it.
struct Entry {
    fault: usize,
    begins: Time,
    /// The latest end of this entry and of those before it.
    reach: Time,
}

/// Rows in the order of beginning. Faults with no end have rows of their own, since one would keep
/// all that follow it within reach.
pub struct Calendar(BTreeMap<(Clock, bool), Vec<Entry>>);

impl Calendar {
    pub fn new(faults: &[Fault]) -> Calendar {
        let mut rows: BTreeMap<_, Vec<Entry>> = BTreeMap::new();
        for (index, fault) in faults.iter().enumerate() {
            let begins = fault.at.or(fault.after).unwrap_or_default();
            let clock = match fault.at {
                Some(_) if fault.until.is_some() && fault.lasts.is_none() => Clock::UntilRestart,
                Some(_) => Clock::Scenario,
                None => Clock::Process,
            };
            let reach = match fault.lasts {
                _ if fault.every.is_some() => Time::NEVER,
                Some(lasts) => begins.max + lasts.max,
                None if clock == Clock::UntilRestart => begins.max,
                None => Time::NEVER,
            };
            let row = rows.entry((clock, reach == Time::NEVER)).or_default();
            row.push(Entry {
                fault: index,
                begins: begins.min,
                reach,
            });
        }
        for row in rows.values_mut() {
            row.sort_by_key(|entry| entry.begins);
            for place in 1..row.len() {
                row[place].reach = row[place].reach.max(row[place - 1].reach);
            }
        }
        Calendar(rows)
    }

    /// In the list's order: the faults that may touch the stretch which `stretch` gives for their
    /// clock, and `ahead` more of each row. Also how long after that stretch any other begins.
    pub fn near(
        &self,
        stretch: impl Fn(Clock) -> (Time, Time),
        ahead: usize,
    ) -> (Vec<usize>, Time) {
        let mut faults = Vec::new();
        let mut until_next = Time::NEVER;
        for (&(clock, _), row) in &self.0 {
            let (from, to) = stretch(clock);
            let past = row.partition_point(|entry| entry.reach < from);
            let begun = row.partition_point(|entry| entry.begins <= to);
            let taken = row.iter().take(begun + ahead).skip(past);
            faults.extend(taken.map(|entry| entry.fault));
            if let Some(next) = row.get(begun + ahead) {
                until_next = until_next.min(next.begins - to);
            }
        }
        faults.sort_unstable();
        (faults, until_next)
    }
}
