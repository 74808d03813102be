//! A real kubelet never repeats itself exactly, so each take is held against the range of many seeds.

use std::collections::BTreeSet;

use super::marks::{FLICKER, Run};

/// The share of seeds at each end that does not count toward their range.
const TRIM: f64 = 0.02;
/// Seconds on top of that range, and a share of it for the trimmed tails.
const SLACK: f64 = 2.0;
const TAIL: f64 = 0.35;
/// The least share of seeds that must fall within the takes' range, on average.
const SHARP: f64 = 0.1;
const NO_AGO: f64 = -1000.0;

struct Judge<'a> {
    takes: &'a [Run],
    seeds: &'a [Run],
    end: f64,
}

pub fn faults(takes: &[Run], seeds: &[Run], end: f64) -> Vec<String> {
    let judge = Judge { takes, seeds, end };
    [
        judge.mistimed(),
        judge.invented(),
        judge.misspent(),
        judge.vague(),
        judge.misworded(),
        judge.miscounted(),
        judge.misdated(),
    ]
    .concat()
}

fn span(mut values: Vec<f64>) -> (f64, f64) {
    values.sort_by(f64::total_cmp);
    let cut = (TRIM * values.len() as f64) as usize;
    (values[cut], values[values.len() - 1 - cut])
}

fn outside(what: &str, real: f64, (low, high): (f64, f64), slack: f64) -> Option<String> {
    let slack = slack + TAIL * (high - low);
    (real < low - slack || real > high + slack)
        .then(|| format!("{what}: real {real:.1}, simulated {low:.1}..{high:.1}"))
}

fn nearest(runs: &[Run], mark: &str, time: f64) -> Vec<f64> {
    let each = runs.iter().filter_map(|run| run.marks.get(mark));
    each.filter_map(|times| {
        times
            .iter()
            .copied()
            .min_by(|one, other| (one - time).abs().total_cmp(&(other - time).abs()))
    })
    .collect()
}

impl Judge<'_> {
    fn is_rare(&self, seeds: usize) -> bool {
        seeds as f64 <= TRIM * self.seeds.len() as f64
    }

    fn is_near_the_end(&self, time: f64) -> bool {
        time >= 0.95 * self.end - FLICKER
    }

    /// An event that only some takes have came from a race.
    fn required(&self) -> impl Iterator<Item = (&String, f64)> {
        let marks = self.takes.iter().flat_map(|take| &take.marks);
        let marks = marks.filter(|(mark, _)| {
            !mark.starts_with("event")
                || self.takes.iter().all(|take| take.marks.contains_key(*mark))
        });
        marks.flat_map(|(mark, times)| times.iter().map(move |&time| (mark, time)))
    }

    fn mistimed(&self) -> Vec<String> {
        let each =
            self.required()
                .filter_map(|(mark, time)| match nearest(self.seeds, mark, time) {
                    simulated if self.is_rare(simulated.len()) => (!self.is_near_the_end(time))
                        .then(|| format!("missing: {mark}, real at {time:.1}")),
                    simulated => outside(mark, time, span(simulated), SLACK),
                });
        each.collect()
    }

    fn invented(&self) -> Vec<String> {
        let throttled = self.takes.iter().any(|take| take.throttled);
        let marks: BTreeSet<&String> = self
            .seeds
            .iter()
            .flat_map(|seed| seed.marks.keys())
            .collect();
        let marks = marks.into_iter().filter(|mark| {
            mark.starts_with("process") || !throttled && mark.starts_with("event: Warning")
        });
        let each = marks
            .filter(|mark| !self.takes.iter().any(|take| take.marks.contains_key(*mark)))
            .filter(|mark| {
                let times = nearest(self.seeds, mark, 0.0);
                let (count, (low, high)) = (times.len() as f64, span(times));
                // Near the end, a take may just have run out of time.
                count >= if high < 0.9 * self.end { 0.7 } else { 0.97 } * self.seeds.len() as f64
                    && low < self.end - FLICKER
            });
        each.map(|mark| format!("invented: {mark}")).collect()
    }

    fn misspent(&self) -> Vec<String> {
        let states: BTreeSet<&String> = self
            .takes
            .iter()
            .chain(self.seeds)
            .flat_map(|run| run.spent.keys())
            .collect();
        let each = states.into_iter().flat_map(|state| {
            let (spent, entries) = (
                |run: &Run| run.spent.get(state).copied().unwrap_or(0.0),
                |run: &Run| run.entries.get(state).copied().unwrap_or(0.0),
            );
            let range = span(self.seeds.iter().map(spent).collect());
            self.takes.iter().filter_map(move |take| {
                outside(
                    &format!("time in {state}"),
                    spent(take),
                    range,
                    FLICKER + entries(take).max(entries(&self.seeds[0])),
                )
            })
        });
        each.collect()
    }

    /// In each third of the run, the seeds lie about as close together as the takes do.
    fn vague(&self) -> Vec<String> {
        let mut thirds = [Vec::new(), Vec::new(), Vec::new()];
        for (mark, time) in self
            .required()
            .filter(|(mark, _)| !mark.starts_with("detail"))
        {
            let (simulated, real) = (
                nearest(self.seeds, mark, time),
                nearest(self.takes, mark, time),
            );
            if !simulated.is_empty() && real.len() >= 3 {
                let (low, high) = span(real);
                let near = simulated
                    .iter()
                    .filter(|other| (low - SLACK..=high + SLACK).contains(*other))
                    .count();
                thirds[((3.0 * time / self.end) as usize).min(2)]
                    .push(near as f64 / simulated.len() as f64);
            }
        }
        let shares = thirds
            .iter()
            .map(|shares| shares.iter().sum::<f64>() / shares.len() as f64);
        shares
            .filter(|share| *share < SHARP)
            .map(|share| {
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
        let missing = self.takes[0].messages.keys().filter(|it| {
            having(self.takes, it) == self.takes.len() && self.is_rare(having(self.seeds, it))
        });
        let invented = self.seeds[0].messages.iter().filter(|(it, times)| {
            having(self.seeds, it) == self.seeds.len()
                && having(self.takes, it) == 0
                && !self.is_near_the_end(times[0].0)
                && !self.takes[0].throttled
        });
        missing
            .map(|it| format!("message missing: {it}"))
            .chain(invented.map(|it| format!("message invented: {}", it.0)))
            .collect()
    }

    /// A count that the rate limit lets through includes the events that it dropped.
    fn miscounted(&self) -> Vec<String> {
        let lasts = self
            .takes
            .iter()
            .filter(|take| take.bare)
            .flat_map(|take| &take.messages)
            .map(|(message, counts)| (message, counts[counts.len() - 1]));
        let each = lasts.filter_map(|(message, (time, count))| {
            let by = |time: f64| {
                let count = |seed: &Run| {
                    seed.messages
                        .get(message)
                        .and_then(|counts| counts.iter().rfind(|it| it.0 <= time))
                        .map_or(0.0, |it| it.1)
                };
                span(self.seeds.iter().map(count).collect())
            };
            outside(
                &format!("count of {message}"),
                count,
                (by(time - SLACK).0, by(time + SLACK).1),
                1.0,
            )
        });
        each.collect()
    }

    /// A row that has its "ago" in only some takes has raced with the removal of the dead container.
    fn misdated(&self) -> Vec<String> {
        let shown = |run: &Run, cells: &str, time: f64| {
            let same = run.agos.iter().filter(|row| row.0 == cells);
            same.min_by(|one, other| (one.1 - time).abs().total_cmp(&(other.1 - time).abs()))
                .map(|row| row.2)
        };
        let lasting = self.takes.iter().flat_map(|take| {
            let ends = take
                .agos
                .iter()
                .skip(1)
                .map(|next| next.1)
                .chain([self.end]);
            take.agos
                .iter()
                .zip(ends)
                .filter(|(row, end)| end - row.1 >= FLICKER)
                .map(|(row, _)| row)
        });
        let each = lasting.filter_map(|(cells, time, ago)| {
            let is_agreed = self
                .takes
                .iter()
                .filter_map(|take| shown(take, cells, *time))
                .all(|other| other.is_some() == ago.is_some());
            let simulated: Vec<f64> = self
                .seeds
                .iter()
                .filter_map(|seed| shown(seed, cells, *time))
                .map(|ago| ago.unwrap_or(NO_AGO))
                .collect();
            (is_agreed && !self.is_rare(simulated.len())).then(|| {
                outside(
                    &format!("ago of {cells}"),
                    ago.unwrap_or(NO_AGO),
                    span(simulated),
                    SLACK,
                )
            })?
        });
        each.collect()
    }
}
