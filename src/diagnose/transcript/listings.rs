//! Tells a watch from snapshots.

use std::collections::BTreeSet;
use std::ops::Range;

use super::line::coarse_unit;
use super::sequels::longest_bridged;
use super::times::Placed;
use super::{Listed, Named};
use crate::kernel::Time;
use crate::spec::Span;
use crate::trace::{Age, Text, WallTime};

/// A clock and an age are each cut to whole seconds, and are not read at the same instant.
pub const CLOCK_SLACK: Time = Time::secs(2);

/// What the lines before a stretch of rows say of it.
#[derive(Clone, Copy, Default)]
pub struct Block {
    pub is_watch: bool,
    /// It goes on from the last, with rows left out between them.
    pub is_resumed: bool,
    pub clock: Option<WallTime>,
}

impl Block {
    pub fn resumed(self) -> Block {
        Block {
            is_resumed: true,
            clock: None,
            ..self
        }
    }
}

/// The rows of one `kubectl get pods`.
pub struct Listing {
    pub rows: Range<usize>,
    /// Otherwise all of its rows are of one moment.
    pub is_watch: bool,
    pub is_resumed: bool,
    /// It is a snapshot that no heading parts from the next or the last.
    pub is_run_together: bool,
}

/// The rows of a transcript, by the command that printed them.
pub struct Listings {
    pub all: Vec<Listing>,
    has_fine_ages: bool,
    was_sorted: bool,
    /// Each pod whose name a later one took, with the first row of that.
    pub replaced: Vec<(u32, u32)>,
}

/// Whether a watch would have printed a row between the two.
pub fn skips_a_row(before: &Listed, after: &Listed, statuses: &[Text]) -> bool {
    let backs_off = |row: &Listed| statuses[row.status as usize] == "CrashLoopBackOff";
    let gain = after.restarts.saturating_sub(before.restarts);
    gain > after.ready.total.max(1)
        || gain > 0 && after.ready.total == 1 && backs_off(before) && backs_off(after)
}

/// Whether rows with no command before them come of a loop: a watch seldom repeats itself, never
/// skips a restart, and keeps no beat.
fn is_polled(rows: &[Listed], last: &mut [usize], first: usize, statuses: &[Text]) -> bool {
    let (mut idle, mut changes, mut skips) = (0, 0, 0);
    for (place, row) in rows.iter().enumerate() {
        let before = std::mem::replace(&mut last[row.pod as usize], first + place);
        let Some(before) = before.checked_sub(first).and_then(|place| rows.get(place)) else {
            continue;
        };
        let status = &statuses[row.status as usize];
        if before.cells() != row.cells() {
            changes += 1;
            skips += usize::from(skips_a_row(before, row, statuses));
        } else if status == "Running"
            || status.ends_with("BackOff")
            || before.age < row.age.map(|age| age.saturating_sub(2))
        {
            idle += 1;
        }
    }
    let mut clocks: Vec<Time> = rows.iter().filter_map(|row| row.clock).collect();
    clocks.dedup();
    let gaps = || clocks.windows(2).map(|pair| pair[1] - pair[0]);
    let keeps_a_beat = gaps().min().zip(gaps().max()).is_some_and(|(least, most)| {
        clocks.len() > 3 && least >= CLOCK_SLACK && most <= least + least / 10 + Time::SECOND
    });
    idle >= changes || 4 * skips >= changes || keeps_a_beat
}

impl Listings {
    /// Puts rows that all have a clock in its order, and gives each namesake a number of its own.
    pub fn of(
        rows: &mut [Listed],
        blocks: &[Block],
        pods: &mut Vec<Named>,
        statuses: &[Text],
        has_fine_ages: bool,
    ) -> Listings {
        let mut listings = Listings {
            all: Vec::new(),
            has_fine_ages,
            was_sorted: sort_by_clock(rows, blocks),
            replaced: Vec::new(),
        };
        let (mut last, mut first) = (vec![usize::MAX; pods.len()], 0);
        let mut listed_in = vec![usize::MAX; pods.len()];
        for stretch in rows.chunk_by(|one, next| one.block == next.block) {
            let block = blocks[stretch[0].block as usize];
            let is_watch = block.is_watch || !is_polled(stretch, &mut last, first, statuses);
            let mut distinct = BTreeSet::new();
            let has_repeats = !stretch.iter().all(|row| distinct.insert(row.pod));
            for (place, row) in (first..).zip(stretch) {
                let number = listings.all.len();
                let is_listed_again = listed_in[row.pod as usize].checked_add(1) == Some(number);
                let is_later = || {
                    row.clock
                        .zip(rows[place - 1].clock)
                        .is_some_and(|(now, then)| now - then >= CLOCK_SLACK)
                };
                // kubectl lists pods by name.
                let id = |row: &Listed| &pods[row.pod as usize].id;
                let begins_anew =
                    || has_repeats && row.clock.is_none() && id(row) < id(&rows[place - 1]);
                if place == first || !is_watch && (is_listed_again || is_later() || begins_anew()) {
                    let is_resumed = block.is_resumed && place == first;
                    if let Some(last) = listings.all.last_mut().filter(|_| place > first) {
                        last.is_run_together = true;
                    }
                    listings.all.push(Listing {
                        rows: place..place,
                        is_watch,
                        is_resumed,
                        is_run_together: place > first,
                    });
                }
                listed_in[row.pod as usize] = listings.all.len() - 1;
                listings
                    .all
                    .last_mut()
                    .expect("one has been begun")
                    .rows
                    .end += 1;
            }
            first += stretch.len();
        }
        listings.number_namesakes(rows, pods, statuses);
        listings
    }

    /// The lengths that kubectl prints as this many seconds.
    pub fn span_of(&self, age: u32) -> Span {
        let min = Time::secs(age.into());
        let next = match self.has_fine_ages {
            true => Age(min).next().0,
            false => min + coarse_unit(age).1,
        };
        Span {
            min,
            max: next - Time::MILLISECOND,
        }
    }

    /// How the rows were read, in sentences.
    pub fn notes(&self, placed: &[Placed]) -> Vec<String> {
        let mut notes = Vec::new();
        if self.all.iter().any(|listing| listing.is_watch) {
            notes.push(
                "Read as a watch of real pods, in which each row holds until the pod's next."
                    .to_owned(),
            );
        }
        if let snapshots @ 2.. = self.all.iter().filter(|listing| !listing.is_watch).count() {
            let apart = longest_bridged(placed).floor(Time::SECOND);
            notes.push(format!("Read as {snapshots} snapshots of real pods. A state is drawn between two only where they agree and are at most {apart} apart."));
        }
        if self.was_sorted {
            notes.push("The rows were put in the order of their clock.".to_owned());
        }
        notes
    }
}

/// Returns whether any row has moved.
fn sort_by_clock(rows: &mut [Listed], blocks: &[Block]) -> bool {
    if rows.iter().any(|row| row.clock.is_none()) || rows.is_sorted_by_key(|row| row.clock) {
        return false;
    }
    rows.sort_by_key(|row| row.clock);
    // Headings no longer part the rows, unless each has a clock above it.
    if blocks.iter().all(|block| block.clock.is_none()) {
        let block = rows[0].block;
        rows.iter_mut().for_each(|row| row.block = block);
    }
    true
}
