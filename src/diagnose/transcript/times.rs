//! When each row was printed, as exactly as AGE, "ago" and the clock together allow.

use super::Listed;
use super::listings::{CLOCK_SLACK, Listing, Listings};
use super::network::Network;
use crate::kernel::Time;
use crate::spec::Span;
use crate::trace::Text;

const ANY_LATER: Span = Span {
    min: Time::ZERO,
    max: Time::NEVER,
};
/// A watch shows an exit at most this long after its timestamp.
const EXIT_SHOWN: Span = Span {
    min: Time::ZERO,
    max: Time::secs(5),
};
/// A watch shows a new pod sooner than at this age, so an older one is of its first listing.
const NEWBORN_SECONDS: u32 = 5;

/// A row on a clock whose time 0 is the first row.
#[derive(Clone, Copy)]
pub struct Placed {
    pub time: Time,
    pub earliest: Time,
    /// [`Time::NEVER`] where nothing tells.
    pub latest: Time,
    /// What AGE and "ago" count from.
    pub created: Time,
    pub restarted: Time,
}

/// Every row's place.
pub struct Solved {
    pub placed: Vec<Placed>,
    /// What the input's clock showed at time 0.
    pub clock: Option<Time>,
}

/// What the rows are held to. An edited paste may meet only the lesser.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Trust {
    Clock,
    Ages,
    /// Also "ago", and that the rows of one listing are of one moment.
    All,
}

/// What is known of a pod from its rows so far.
#[derive(Clone, Copy, Default)]
struct Past {
    created: Option<usize>,
    /// The moment that "ago" last counted from, how many runs had ended by it, and that "ago".
    last_exit: Option<(usize, u32, u32)>,
    /// The row in which a watch first showed the exit of its latest run.
    exit_shown: Option<usize>,
    row: Option<usize>,
}

struct Linker<'a> {
    rows: &'a [Listed],
    listings: &'a Listings,
    statuses: &'a [Text],
    trust: Trust,
    network: Network,
    pods: Vec<Past>,
    /// The moment at which the clock showed this, which is its first reading.
    first_clock: Option<(usize, Time)>,
}

/// An error is a row that contradicts the others.
pub fn place(rows: &[Listed], listings: &Listings, statuses: &[Text]) -> Result<Solved, usize> {
    let with = |trust| {
        let pods = rows
            .iter()
            .map(|row| row.pod as usize + 1)
            .max()
            .unwrap_or(0);
        let linker = Linker {
            rows,
            listings,
            statuses,
            trust,
            network: Network::new(rows.len()),
            pods: vec![Past::default(); pods],
            first_clock: None,
        };
        linker.solve()
    };
    let has_clocks = listings.all.iter().all(|listing| {
        let mut own = rows[listing.rows.clone()].iter();
        own.all(|row| row.clock.is_some())
            || !listing.is_watch && rows[listing.rows.start].clock.is_some()
    });
    match with(Trust::All).or_else(|_| with(Trust::Ages)) {
        Err(_) if has_clocks => with(Trust::Clock),
        solved => solved,
    }
}

impl Linker<'_> {
    fn solve(mut self) -> Result<Solved, usize> {
        let has_clock = self.rows.iter().any(|row| row.clock.is_some());
        let slack = if has_clock { CLOCK_SLACK } else { Time::ZERO };
        // For each row, the moment that its "ago" counts from.
        let mut exits = Vec::with_capacity(self.rows.len());
        for listing in &self.listings.all {
            let at_once = self.rows_of_one_moment(listing);
            let mut was_new = false;
            for place in listing.rows.clone() {
                // With nothing between two snapshots, a new pod may be of either.
                let is_new = listing.is_run_together
                    && self.pods[self.rows[place].pod as usize].row.is_none();
                let is_sure = !std::mem::replace(&mut was_new, is_new) && !is_new;
                self.link_clock(
                    place,
                    is_sure && place > listing.rows.start && place < at_once,
                );
                self.link_age(place, slack);
                exits.push(self.link_ago(place, listing, slack).map(|exit| exit as u32));
                self.pods[self.rows[place].pod as usize].row = Some(place);
            }
        }
        let Linker {
            rows,
            listings,
            mut network,
            pods,
            first_clock,
            ..
        } = self;
        let as_row = |moment: usize| moment.min(rows.len() - 1);
        network.settle().map_err(as_row)?;
        let bounds = network.bounds[..rows.len()].to_vec();
        network.close(rows.len()).map_err(as_row)?;
        let times = network.into_times();
        let mut placed = Vec::with_capacity(rows.len());

        // Each row of a pod gets an instant of its own, and the next, in which it may go unseen.
        let (mut now, mut free_from) = (Time::ZERO, vec![Time::ZERO; pods.len()]);
        for (place, (row, bounds)) in rows.iter().zip(bounds).enumerate() {
            let pod = row.pod as usize;
            now = now.max(times[place]).max(free_from[pod]);
            free_from[pod] = now + Time::ms(2);
            // The cells are to print as they were read, whatever slack a clock has been given.
            let origin = |moment: Option<usize>, age: Option<u32>| {
                let span = age.map_or(ANY_LATER, |age| listings.span_of(age));
                now - moment.map_or(span.min, |moment| {
                    (now - times[moment]).clamp(span.min, span.max)
                })
            };
            placed.push(Placed {
                time: now,
                earliest: (bounds.min - slack / 2).max(Time::ZERO),
                latest: match bounds.max {
                    Time::NEVER => Time::NEVER,
                    latest => now.max(latest + slack / 2),
                },
                created: origin(pods[pod].created, row.age),
                restarted: origin(exits[place].map(|exit| exit as usize), row.ago),
            });
        }
        let clock = first_clock.map(|(moment, reading)| reading - times[moment]);
        Ok(Solved { placed, clock })
    }

    /// The end of those with which a listing begins. A watch first lists the pods that are there.
    fn rows_of_one_moment(&self, listing: &Listing) -> usize {
        if !listing.is_watch {
            return listing.rows.end;
        }
        let mut listed = std::collections::BTreeSet::new();
        let is_of_first_listing = |place: &usize| {
            let row = &self.rows[*place];
            !listing.is_resumed && row.age >= Some(NEWBORN_SECONDS) && listed.insert(row.pod)
        };
        listing.rows.start + listing.rows.clone().take_while(is_of_first_listing).count()
    }

    fn link_clock(&mut self, place: usize, is_with_last: bool) {
        let clock = self.rows[place].clock;
        let is_ordered_by_clock = |before: &Listed| before.clock.is_some() && before.clock <= clock;
        if place > 0 && !is_ordered_by_clock(&self.rows[place - 1]) {
            let is_at_once = is_with_last && clock.is_none() && self.trust != Trust::Ages;
            let after = if is_at_once {
                Span::exactly(Time::ZERO)
            } else {
                ANY_LATER
            };
            self.network.link(place - 1, place, after);
        }
        if let Some(clock) = clock {
            let (first, reading) = *self.first_clock.get_or_insert((place, clock));
            self.network
                .link(first, place, Span::exactly(clock - reading));
        }
    }

    fn link_age(&mut self, place: usize, slack: Time) {
        let row = &self.rows[place];
        if let Some(age) = row.age.filter(|_| self.trust >= Trust::Ages) {
            let past = &mut self.pods[row.pod as usize];
            let created = *past
                .created
                .get_or_insert_with(|| self.network.add_moment());
            self.network
                .link(created, place, widened(self.listings.span_of(age), slack));
        }
    }

    /// "ago" counts from the last exit that a container's `lastState` has. Returns that moment.
    fn link_ago(&mut self, place: usize, listing: &Listing, slack: Time) -> Option<usize> {
        let row = &self.rows[place];
        // With several containers, it is the latest of several.
        if self.trust < Trust::All || row.ready.total != 1 {
            return None;
        }
        let status_of = |row: &Listed| &*self.statuses[row.status as usize];
        let has_exited =
            |row: &Listed| ["Error", "Completed", "OOMKilled"].contains(&status_of(row));
        let past = &mut self.pods[row.pod as usize];
        let watched = past
            .row
            .filter(|before| listing.is_watch && listing.rows.contains(before));
        let before = watched.map(|before| &self.rows[before]);
        let exit_shown = past
            .exit_shown
            .filter(|_| before.is_some_and(|before| before.restarts == row.restarts));
        past.exit_shown = match before {
            Some(before)
                if has_exited(row)
                    && status_of(before) == "Running"
                    && before.restarts == row.restarts =>
            {
                Some(place)
            }
            _ => exit_shown.filter(|_| has_exited(row)),
        };
        let ended = match status_of(row) {
            "CrashLoopBackOff" => row.restarts.saturating_add(1),
            status if status == "Running" || has_exited(row) => row.restarts,
            _ => return None,
        };
        let ago = row.ago?;
        let same = past
            .last_exit
            .filter(|&(_, runs, earlier)| runs == ended && earlier <= ago);
        let exit = same.map_or_else(|| self.network.add_moment(), |(exit, ..)| exit);
        past.last_exit = Some((exit, ended, ago));
        if let Some(shown) = exit_shown.filter(|_| ended > row.restarts && same.is_none()) {
            self.network.link(exit, shown, widened(EXIT_SHOWN, slack));
        }
        self.network
            .link(exit, place, widened(self.listings.span_of(ago), slack));
        Some(exit)
    }
}

fn widened(span: Span, slack: Time) -> Span {
    Span {
        min: span.min - slack,
        max: span.max + slack,
    }
}
