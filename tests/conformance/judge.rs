//! Holds the takes of a recording against many seeds. `docs/fidelity.md` has each test, and the reason
//! for each exemption.

use std::collections::BTreeSet;

use podsim::RangeOfSeeds;

use super::marks::{Ago, FLICKER, Run};

/// What a real time may be off by: a relist, and a node that is busier than the lags allow for.
const SLACK: f64 = 2.0;
/// Fewer seeds than this are no more than a race.
const RARE: usize = 2;
/// The least share of seeds that must fall within the takes' range, on average.
const SHARP: f64 = 0.1;
/// With two takes, what this share of the seeds has is missing from both by chance one time in 100.
const MOST: f64 = 0.9;

struct Judge<'a> {
    takes: &'a [Run],
    seeds: &'a [Run],
    end: f64,
}

pub fn faults(takes: &[Run], seeds: &[Run], end: f64) -> Vec<String> {
    let judge = Judge { takes, seeds, end };
    [
        judge.mistimed(),
        judge.misspaced(),
        judge.invented(),
        judge.misspent(),
        judge.vague(),
        judge.misworded(),
        judge.miscounted(),
        judge.misdated(),
    ]
    .concat()
}

fn outside(what: &str, real: f64, simulated: &RangeOfSeeds, slack: f64) -> Option<String> {
    let (low, high) = simulated.ends();
    (!simulated.admits(real, slack))
        .then(|| format!("{what}: real {real:.1}, simulated {low:.1}..{high:.1}"))
}

/// For each run that has the mark, its time that is nearest to this one.
fn nearest(runs: &[Run], mark: &str, time: f64) -> Vec<f64> {
    let by_distance = |one: &f64, other: &f64| (one - time).abs().total_cmp(&(other - time).abs());
    let each = runs.iter().filter_map(|run| run.marks.get(mark));
    each.filter_map(|times| times.iter().copied().min_by(by_distance))
        .collect()
}

impl Judge<'_> {
    /// An event that only some takes have came from a race.
    fn required(&self) -> impl Iterator<Item = (&String, f64)> {
        let marks = self.takes.iter().flat_map(|take| &take.marks);
        let marks = marks.filter(|(mark, _)| {
            !mark.starts_with("event")
                || self.takes.iter().all(|take| take.marks.contains_key(*mark))
        });
        marks.flat_map(|(mark, times)| times.iter().map(move |&time| (mark, time)))
    }

    /// The seeds run on past the end, so a mark near it is held to them like any other.
    fn mistimed(&self) -> Vec<String> {
        let each = self.required().filter_map(|(mark, time)| {
            let simulated = nearest(self.seeds, mark, time);
            if simulated.len() < RARE {
                return Some(format!("missing: {mark}, real at {time:.1}"));
            }
            outside(mark, time, &RangeOfSeeds::of(simulated)?, SLACK)
        });
        each.collect()
    }

    /// Absolute times drift apart late in a run, and intervals do not. At the cap, waits and runs
    /// alternate, so there each is also looked for in the run before and the run after.
    fn misspaced(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for ((what, run), lengths) in self.takes.iter().flat_map(|take| &take.intervals) {
            let is_at_cap = self.seeds.iter().any(|seed| seed.runs_at_cap.contains(run));
            let around = if is_at_cap {
                run - 1..=run + 1
            } else {
                *run..=*run
            };
            let keys: Vec<(String, u32)> = around.map(|run| (what.clone(), run)).collect();
            let of_seed = |seed: &'_ Run| {
                keys.iter()
                    .filter_map(|key| seed.intervals.get(key))
                    .flatten()
                    .copied()
                    .collect::<Vec<_>>()
            };
            let simulated = RangeOfSeeds::of(self.seeds.iter().flat_map(of_seed));
            for &length in lengths {
                if !simulated
                    .as_ref()
                    .is_some_and(|all| all.has_near(length, SLACK))
                {
                    faults.push(format!(
                        "interval: {what} run {run}, real {length:.1}, and no seed near it"
                    ));
                }
            }
        }
        faults
    }

    /// Whether most seeds have had it well before the takes ended.
    fn is_usual(&self, times: impl Iterator<Item = f64>) -> bool {
        let in_time = times.filter(|&time| time < self.end - FLICKER - SLACK);
        in_time.count() as f64 >= MOST * self.seeds.len() as f64
    }

    fn invented(&self) -> Vec<String> {
        let throttled = self.takes.iter().any(|take| take.throttled);
        let marks: BTreeSet<&String> = self
            .seeds
            .iter()
            .flat_map(|seed| seed.marks.keys())
            .collect();
        let each = marks.into_iter().filter(|mark| {
            (mark.starts_with("process") || !throttled && mark.starts_with("event: Warning"))
                && !self.takes.iter().any(|take| take.marks.contains_key(*mark))
                && self.is_usual(nearest(self.seeds, mark, 0.0).into_iter())
        });
        each.map(|mark| format!("invented: {mark}")).collect()
    }

    /// Each entry into a state is seen up to a relist late.
    fn misspent(&self) -> Vec<String> {
        let runs = self.takes.iter().chain(self.seeds);
        let states: BTreeSet<&String> = runs.flat_map(|run| run.spent.keys()).collect();
        let mut faults = Vec::new();
        for state in states {
            let spent = |run: &Run| run.spent.get(state).copied().unwrap_or(0.0);
            let entries = |run: &Run| run.entries.get(state).copied().unwrap_or(0.0);
            let range = RangeOfSeeds::of(self.seeds.iter().map(spent)).unwrap();
            for take in self.takes {
                let slack = FLICKER + entries(take).max(entries(&self.seeds[0]));
                faults.extend(outside(
                    &format!("time in {state}"),
                    spent(take),
                    &range,
                    slack,
                ));
            }
        }
        faults
    }

    /// In each third of the run, the seeds lie about as close together as the takes do.
    fn vague(&self) -> Vec<String> {
        let mut thirds = [Vec::new(), Vec::new(), Vec::new()];
        for (mark, time) in self
            .required()
            .filter(|(mark, _)| !mark.starts_with("detail"))
        {
            let simulated = nearest(self.seeds, mark, time);
            let real = nearest(self.takes, mark, time);
            if !simulated.is_empty() && real.len() >= 2 {
                let (low, high) = RangeOfSeeds::of(real).unwrap().ends();
                let near = simulated
                    .iter()
                    .filter(|other| (low - SLACK..=high + SLACK).contains(*other));
                let third = ((3.0 * time / self.end) as usize).min(2);
                thirds[third].push(near.count() as f64 / simulated.len() as f64);
            }
        }
        let busy = thirds.iter().filter(|shares| !shares.is_empty());
        let shares = busy.map(|shares| shares.iter().sum::<f64>() / shares.len() as f64);
        let low = shares.filter(|share| *share < SHARP);
        low.map(|share| {
            format!("vague: only {share:.2} of simulated times fall among the real ones")
        })
        .collect()
    }

    /// What every take says the seeds say, and the other way round unless the rate limit has hidden it.
    fn misworded(&self) -> Vec<String> {
        let having = |runs: &[Run], message: &String| {
            runs.iter()
                .filter(|run| run.messages.contains_key(message))
                .count()
        };
        let throttled = self.takes.iter().any(|take| take.throttled);
        let mut faults = Vec::new();
        for message in self.takes[0].messages.keys() {
            if having(self.takes, message) == self.takes.len() && having(self.seeds, message) < RARE
            {
                faults.push(format!("message missing: {message}"));
            }
        }
        for message in self.seeds[0].messages.keys() {
            let firsts = self
                .seeds
                .iter()
                .filter_map(|seed| Some(seed.messages.get(message)?[0].0));
            if having(self.takes, message) == 0 && !throttled && self.is_usual(firsts) {
                faults.push(format!("message invented: {message}"));
            }
        }
        faults
    }

    /// A count that the rate limit lets through includes the events that it dropped. Of several pods,
    /// the highest count is compared.
    fn miscounted(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for (message, counts) in self.takes.iter().flat_map(|take| &take.messages) {
            let (time, count) = counts[counts.len() - 1];
            let count_by = |seed: &Run, time: f64| {
                let counts = seed.messages.get(message).map_or(&[][..], Vec::as_slice);
                counts
                    .iter()
                    .rfind(|(at, _)| *at <= time)
                    .map_or(0.0, |&(_, count)| count)
            };
            let around = |seed| [count_by(seed, time - SLACK), count_by(seed, time + SLACK)];
            let simulated = RangeOfSeeds::of(self.seeds.iter().flat_map(around)).unwrap();
            faults.extend(outside(
                &format!("count of {message}"),
                count,
                &simulated,
                1.0,
            ));
        }
        faults
    }

    /// A row that has its "ago" in only some takes has raced with the removal of the dead container.
    fn misdated(&self) -> Vec<String> {
        const NO_AGO: f64 = -1000.0;
        let shown = |run: &Run, row: &Ago| {
            let distance = |other: &Ago| (other.since - row.since).abs();
            let same = run.agos.iter().filter(|other| other.cells == row.cells);
            let nearest = same.min_by(|one, other| distance(one).total_cmp(&distance(other)));
            nearest.map(|nearest| nearest.ago)
        };
        let rows = self.takes.iter().flat_map(|take| &take.agos);
        let each = rows
            .filter(|row| row.until - row.since >= FLICKER)
            .filter_map(|row| {
                let mut real = self.takes.iter().filter_map(|take| shown(take, row));
                if real.any(|other| other.is_some() != row.ago.is_some()) {
                    return None;
                }
                let simulated = self.seeds.iter().filter_map(|seed| shown(seed, row));
                let simulated = RangeOfSeeds::of(simulated.map(|ago| ago.unwrap_or(NO_AGO)))?;
                outside(
                    &format!("ago of {}", row.cells),
                    row.ago.unwrap_or(NO_AGO),
                    &simulated,
                    SLACK,
                )
            });
        each.collect()
    }
}
