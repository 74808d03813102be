//! What is known of a pod between one of its rows and the next.

use super::listings::{Listing, Listings, skips_a_row};
use super::times::Placed;
use super::{Listed, Named};
use crate::kernel::Time;
use crate::trace::{Text, generated_name};

/// Between two snapshots that agree and are no further apart than this, the state is taken to hold.
const LONGEST_BRIDGED: Time = Time::secs(35);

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

impl Listings {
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
}

/// A gap of a hundredth of the whole would not show in a picture.
pub fn longest_bridged(placed: &[Placed]) -> Time {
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
