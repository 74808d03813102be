//! Moments of which only bounds on their differences are known: a simple temporal network.

use crate::kernel::Time;
use crate::spec::Span;

/// Bounds that have not settled after so many rounds contradict each other.
const MOST_ROUNDS: usize = 200;
/// How many links are looked at to even the moments out.
const EVENING_WORK: usize = 4_000_000;

const ANY_TIME: Span = Span {
    min: Time::ms(i64::MIN),
    max: Time::NEVER,
};

/// `to` comes so long after `from`.
struct Link {
    from: u32,
    to: u32,
    after: Span,
}

/// Moment 0 is at time 0.
pub struct Network {
    links: Vec<Link>,
    /// For each moment, the earliest and the latest that it can be.
    pub bounds: Vec<Span>,
}

impl Network {
    pub fn new(moments: usize) -> Network {
        let mut bounds = vec![ANY_TIME; moments];
        bounds[0] = Span::exactly(Time::ZERO);
        Network {
            links: Vec::new(),
            bounds,
        }
    }

    pub fn add_moment(&mut self) -> usize {
        self.bounds.push(ANY_TIME);
        self.bounds.len() - 1
    }

    /// A `max` of [`Time::NEVER`] is no bound.
    pub fn link(&mut self, from: usize, to: usize, after: Span) {
        let bounds = meet(self.bounds[to], after);
        if from == 0 && bounds.min <= bounds.max {
            // Moment 0 never moves, so the link need not be kept.
            self.bounds[to] = bounds;
        } else {
            self.links.push(Link {
                from: from as u32,
                to: to as u32,
                after,
            });
        }
    }

    /// Narrows the bounds to what all links allow. An error is the moment at which two contradict.
    pub fn settle(&mut self) -> Result<(), usize> {
        let mut moved = None;
        for _ in 0..MOST_ROUNDS {
            moved = None;
            for link in self.links.iter().chain(self.links.iter().rev()) {
                if link.narrow(&mut self.bounds)? {
                    moved = Some(link.to as usize);
                }
            }
            if moved.is_none() {
                break;
            }
        }
        moved.map_or(Ok(()), Err)
    }

    /// Has each of the first `count` moments that nothing bounds from above come as soon as it can.
    pub fn close(&mut self, count: usize) -> Result<(), usize> {
        if self.bounds[..count]
            .iter()
            .all(|bounds| bounds.max != Time::NEVER)
        {
            return Ok(());
        }
        let mut links = self.links.iter().peekable();
        for moment in 1..count {
            let is_earlier = |link: &&Link| link.to as usize <= moment || link.to as usize >= count;
            let own: Vec<&Link> = std::iter::from_fn(|| links.next_if(is_earlier)).collect();
            for link in &own {
                link.narrow(&mut self.bounds)?;
            }
            if self.bounds[moment].max == Time::NEVER {
                self.bounds[moment].max = self.bounds[moment].min.max(self.bounds[moment - 1].max);
                for link in &own {
                    link.narrow(&mut self.bounds)?;
                }
            }
        }
        self.settle()
    }

    /// Times that meet every link, with each near the middle of what its neighbours leave it.
    pub fn into_times(self) -> Vec<Time> {
        // The earliest of all is a solution, and so is the latest, and so is any mean of two solutions.
        let middle = |span: &Span| Time::ms(span.min.millis().midpoint(span.max.millis()));
        let mut times: Vec<Time> = self.bounds.iter().map(middle).collect();
        for _ in 0..(EVENING_WORK / self.links.len().max(1)).min(MOST_ROUNDS) {
            let mut room = self.bounds.clone();
            for link in &self.links {
                let (from, to) = (link.from as usize, link.to as usize);
                room[to] = meet(room[to], link.reach(Span::exactly(times[from])));
                room[from] = meet(room[from], link.origin(Span::exactly(times[to])));
            }
            // Each takes at most half of a link's slack, so both of its ends may move at once.
            times = room.iter().map(middle).collect();
        }
        times
    }
}

fn meet(one: Span, other: Span) -> Span {
    Span {
        min: one.min.max(other.min),
        max: one.max.min(other.max),
    }
}

impl Link {
    /// When `to` can be, if `from` is within this.
    fn reach(&self, from: Span) -> Span {
        let is_open = from.max == Time::NEVER || self.after.max == Time::NEVER;
        Span {
            min: if from.min == ANY_TIME.min {
                from.min
            } else {
                from.min + self.after.min
            },
            max: if is_open {
                Time::NEVER
            } else {
                from.max + self.after.max
            },
        }
    }

    /// The same the other way round.
    fn origin(&self, to: Span) -> Span {
        let is_open = to.min == ANY_TIME.min || self.after.max == Time::NEVER;
        Span {
            min: if is_open {
                ANY_TIME.min
            } else {
                to.min - self.after.max
            },
            max: if to.max == Time::NEVER {
                to.max
            } else {
                to.max - self.after.min
            },
        }
    }

    /// Returns whether either end has been narrowed.
    fn narrow(&self, bounds: &mut [Span]) -> Result<bool, usize> {
        let (from, to) = (self.from as usize, self.to as usize);
        let before = (bounds[from], bounds[to]);
        bounds[to] = meet(bounds[to], self.reach(bounds[from]));
        bounds[from] = meet(bounds[from], self.origin(bounds[to]));
        if bounds[to].min > bounds[to].max {
            return Err(to);
        }
        Ok(before != (bounds[from], bounds[to]))
    }
}
