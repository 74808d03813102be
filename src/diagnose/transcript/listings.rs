//! Tells a watch from snapshots, a pod from its namesakes, and what is known after each row.

use std::collections::BTreeSet;
use std::ops::Range;

use super::line::coarse_unit;
use super::times::Placed;
use super::{Listed, Named};
use crate::kernel::Time;
use crate::spec::Span;
use crate::trace::{Age, Text, WallTime, generated_name};

/// Between two snapshots that agree and are no further apart than this, the state is taken to hold.
const LONGEST_BRIDGED: Time = Time::secs(35);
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

/// What is known of a pod after one of its rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Sequel {
    /// The row holds until the pod's next.
    Holds,
    Unseen,
    /// The row is of its removal.
    Gone,
    /// Nothing is known of it until that row, by which it is gone.
    GoneBy(u32),
}

/// The rows of a transcript, by the command that printed them.
pub struct Listings {
    pub all: Vec<Listing>,
    has_fine_ages: bool,
    was_sorted: bool,
    /// Each pod whose name a later one took, with the first row of that.
    replaced: Vec<(u32, u32)>,
}

/// Whether a watch would have printed a row between the two.
fn skips_a_row(before: &Listed, after: &Listed, statuses: &[Text]) -> bool {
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

    fn number_namesakes(&mut self, rows: &mut [Listed], pods: &mut Vec<Named>, statuses: &[Text]) {
        // By name: the last row, its listing, and whether a watch has shown that the pod may go.
        let mut last: Vec<Option<(Listed, usize, bool)>> = vec![None; pods.len()];
        for (number, listing) in self.all.iter().enumerate() {
            for place in listing.rows.clone() {
                let row = &mut rows[place];
                let name = row.pod as usize;
                let status = &*statuses[row.status as usize];
                let mut may_go = row.is_deleted || status == "Terminating";
                if let Some((before, listed_in, might_go)) = last[name] {
                    row.pod = before.pod;
                    let elapsed = row
                        .clock
                        .zip(before.clock)
                        .map_or(Time::ZERO, |(now, then)| now - then - CLOCK_SLACK * 2);
                    let is_younger = row.age.zip(before.age).is_some_and(|(now, then)| {
                        self.span_of(now).max < self.span_of(then).min + elapsed.max(Time::ZERO)
                    });
                    let is_reborn = might_go && status == "Pending";
                    let could_be_new = (might_go || listed_in != number || status == "Pending")
                        && !generated_name(&pods[name].id.name).is_unique;
                    if before.is_deleted || could_be_new && (is_younger || is_reborn) {
                        self.replaced.push((before.pod, place as u32));
                        row.pod = pods.len() as u32;
                        pods.push(Named {
                            node: None,
                            ..pods[name].clone()
                        });
                    } else {
                        may_go |= might_go;
                    }
                }
                last[name] = Some((*row, number, may_go));
            }
        }
    }

    /// For each row.
    pub fn sequels(
        &self,
        rows: &[Listed],
        placed: &[Placed],
        pods: &[Named],
        statuses: &[Text],
    ) -> Vec<Sequel> {
        let mut sequels = vec![Sequel::Unseen; rows.len()];
        // By pod: its last row and the listing of that, and how many rows it has had since its deletion.
        let mut last: Vec<Option<(usize, usize, u32)>> = vec![None; pods.len()];
        for (number, listing) in self.all.iter().enumerate() {
            for place in listing.rows.clone() {
                let row = &rows[place];
                let mut since_deletion = u32::from(statuses[row.status as usize] == "Terminating");
                if let Some((before, listed_in, earlier)) = last[row.pod as usize] {
                    let is_watched = listing.is_watch
                        && listed_in == number
                        && !skips_a_row(&rows[before], row, statuses);
                    let is_bridged = rows[before].cells() == row.cells()
                        && placed[place].time - placed[before].time <= longest_bridged(placed);
                    if is_watched || is_bridged {
                        sequels[before] = Sequel::Holds;
                    }
                    since_deletion = since_deletion.max(earlier + u32::from(earlier > 0));
                }
                last[row.pod as usize] = Some((place, number, since_deletion));
            }
        }
        for &(place, number, since_deletion) in last.iter().flatten() {
            let (row, listing) = (&rows[place], &self.all[number]);
            let next = self.all.get(number + 1);
            sequels[place] = match next {
                _ if row.is_deleted => Sequel::Gone,
                // A watch prints a pod once more as it is removed.
                _ if listing.is_watch && since_deletion > 1 && row.ready.ready == 0 => Sequel::Gone,
                None if listing.is_watch && since_deletion > 0 && place + 1 < rows.len() => {
                    Sequel::Unseen
                }
                None => Sequel::Holds,
                Some(next) if is_missed(row, since_deletion > 0, next, rows, pods) => {
                    Sequel::GoneBy(next.rows.start as u32)
                }
                Some(_) => Sequel::Unseen,
            };
        }
        for &(pod, successor) in &self.replaced {
            if let Some((place, ..)) = last[pod as usize]
                && matches!(sequels[place], Sequel::Holds | Sequel::Unseen)
            {
                sequels[place] = Sequel::GoneBy(successor);
            }
        }
        sequels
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

/// A gap of a hundredth of the whole would not show in a picture.
fn longest_bridged(placed: &[Placed]) -> Time {
    LONGEST_BRIDGED.max(placed.last().map_or(Time::ZERO, |last| last.time / 100))
}

/// Whether a pod that the next listing lacks is gone, and was not merely left out of it.
fn is_missed(
    row: &Listed,
    is_deleting: bool,
    next: &Listing,
    rows: &[Listed],
    pods: &[Named],
) -> bool {
    let own = &pods[row.pod as usize].id;
    let workload = generated_name(&own.name).workload;
    let mut others = rows[next.rows.clone()]
        .iter()
        .map(|other| &pods[other.pod as usize].id);
    // The last listing may be cut short, and kubectl lists pods by name.
    let is_whole = next.rows.end < rows.len() || others.clone().any(|other| other > own);
    let has_fellow = others.any(|other| {
        other.namespace == own.namespace && generated_name(&other.name).workload == workload
    });
    !next.is_resumed && is_whole && (is_deleting || has_fellow)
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
