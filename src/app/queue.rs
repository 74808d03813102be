//! A fluid queue: requests as rates, first come and first served.
//!
//! It counts in work, and not in requests. So ten times the traffic on ten times the capacity is the
//! same queue, to the millisecond.

use std::collections::VecDeque;

use crate::kernel::{Line, Time};

/// The rate of work at which a process is just busy all the time.
const FULL: i128 = 1_000_000_000;
/// A rate for a millisecond is an amount, so this is one second's work.
const SECOND_OF_WORK: f64 = 1000.0 * FULL as f64;

fn rate_of(share_of_capacity: f64) -> i128 {
    (share_of_capacity * FULL as f64).round() as i128
}

/// `None` is any amount.
fn work_of(seconds: Option<f64>) -> i128 {
    seconds.map_or(i128::MAX, |seconds| {
        (seconds * SECOND_OF_WORK).round() as i128
    })
}

fn seconds_of(work: i128) -> f64 {
    work as f64 / SECOND_OF_WORK
}

/// Rates are shares of the capacity, and amounts are the seconds that they take at a rate of 1.
pub struct Queue {
    since: Time,
    inflow: i128,
    /// How fast it works when it is not paused.
    speed: i128,
    is_paused: bool,
    /// The most that may wait.
    room: i128,
    backlog: i128,
    offered: i128,
    served: i128,
    refused: i128,
    /// From each place in the stream of admitted work on: the share of it that counts as answered.
    counted_as_answered: VecDeque<(i128, f64)>,
    /// The share of the last of those, which seldom changes.
    share_answered: Option<f64>,
}

impl Queue {
    pub fn new(now: Time, room: Option<f64>) -> Queue {
        Queue {
            since: now,
            inflow: 0,
            speed: FULL,
            is_paused: false,
            room: work_of(room),
            backlog: 0,
            offered: 0,
            served: 0,
            refused: 0,
            counted_as_answered: VecDeque::new(),
            share_answered: None,
        }
    }

    fn speed_now(&self) -> i128 {
        if self.is_paused { 0 } else { self.speed }
    }

    /// Lets the rates run until `now`, and sets new ones.
    pub fn set(&mut self, now: Time, inflow: f64, speed: f64, is_paused: bool) {
        self.advance(now);
        self.inflow = rate_of(inflow);
        self.speed = rate_of(speed).max(1);
        self.is_paused = is_paused;
    }

    /// From now on each request takes `longer` times as long, those that wait too.
    pub fn resize(&mut self, now: Time, longer: f64, room: Option<f64>) {
        self.advance(now);
        let stretched = |work: i128| (work as f64 * longer).round() as i128;
        for (place, _) in &mut self.counted_as_answered {
            *place = self.served + stretched(*place - self.served);
        }
        self.offered += stretched(self.backlog) - self.backlog;
        self.backlog = stretched(self.backlog);
        self.room = work_of(room);
    }

    fn advance(&mut self, now: Time) {
        let elapsed = i128::from((now - self.since).millis());
        let offered = self.inflow * elapsed;
        let served = (self.backlog + offered).min(self.speed_now() * elapsed);
        let waiting = self.backlog + offered - served;
        self.backlog = waiting.min(self.room);
        self.refused += waiting - self.backlog;
        self.offered += offered;
        self.served += served;
        self.since = now;
    }

    /// What the backlog gains in a millisecond.
    fn gain(&self) -> i128 {
        match self.inflow - self.speed_now() {
            ..=0 if self.backlog == 0 => 0,
            1.. if self.backlog == self.room => 0,
            gain => gain,
        }
    }

    /// Whether it works as fast as it can, or would but for a pause.
    pub fn is_behind(&self) -> bool {
        self.backlog > 0 || self.inflow > self.speed_now()
    }

    /// The rate at which it works.
    pub fn throughput(&self) -> f64 {
        let rate = if self.is_behind() {
            self.speed_now()
        } else {
            self.inflow
        };
        rate as f64 / FULL as f64
    }

    /// The share of what arrives that finds no room.
    pub fn overflow(&self) -> f64 {
        match self.inflow - self.speed_now() {
            excess @ 1.. if self.backlog == self.room => excess as f64 / self.inflow as f64,
            _ => 0.0,
        }
    }

    pub fn backlog(&self) -> Line {
        let slope = self.gain() as f64 / FULL as f64;
        Line::new(self.since, seconds_of(self.backlog), slope)
    }

    /// The seconds that the backlog takes, a pause aside.
    pub fn wait(&self) -> Line {
        self.backlog().times(FULL as f64 / self.speed as f64)
    }

    /// When it is empty or full, if the rates stay.
    pub fn next_edge(&self) -> Time {
        let gain = self.gain();
        let distance = match gain {
            0 => return Time::NEVER,
            ..0 => self.backlog,
            _ => self.room - self.backlog,
        };
        let millis = distance.unsigned_abs().div_ceil(gain.unsigned_abs());
        self.since + Time::ms(millis.try_into().unwrap_or(i64::MAX))
    }

    /// Of what is admitted from now on, this share counts as answered. The rest has failed already,
    /// as a request does whose wait will outlast its client.
    pub fn count_as_answered(&mut self, share: f64) {
        if self.share_answered.replace(share) == Some(share) {
            return;
        }
        let marks = &mut self.counted_as_answered;
        while marks.get(1).is_some_and(|next| next.0 <= self.served) {
            marks.pop_front();
        }
        marks.push_back((self.served + self.backlog, share));
    }

    /// What an exit fails that had counted as answered.
    pub fn lost_at_exit(mut self, now: Time) -> f64 {
        self.advance(now);
        let marks = &self.counted_as_answered;
        let ends = marks.iter().skip(1).map(|next| next.0);
        let stretches = marks.iter().zip(ends.chain([self.served + self.backlog]));
        let each = stretches
            .map(|(&(from, share), to)| share * seconds_of((to - from.max(self.served)).max(0)));
        each.sum()
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::{Queue, Time};

    #[test]
    fn all_that_is_offered_is_served_or_refused_or_waits() {
        for seed in 0..200 {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let room = random
                .random_bool(0.5)
                .then(|| random.random_range(0.0..3.0));
            let (mut queue, mut now) = (Queue::new(Time::ZERO, room), Time::ZERO);
            for _ in 0..50 {
                let (inflow, speed) =
                    (random.random_range(0.0..2.0), random.random_range(0.2..1.0));
                queue.set(now, inflow, speed, random.random_bool(0.1));
                assert_eq!(queue.offered, queue.served + queue.refused + queue.backlog);
                assert!((0..=queue.room).contains(&queue.backlog));
                queue.count_as_answered(1.0);
                now += Time::ms(random.random_range(0..5000));
            }
            let (backlog, since) = (queue.backlog().value, queue.since);
            assert_eq!(queue.lost_at_exit(since), backlog, "an exit fails the rest");
        }
    }

    #[test]
    fn from_empty_to_empty_the_area_under_the_backlog_is_the_sum_of_all_waits() {
        let (mut queue, mut now) = (Queue::new(Time::ZERO, None), Time::ZERO);
        let (mut area, mut waits) = (0.0, 0.0);
        for (inflow, lasts) in [
            (1.5, Some(4000)),
            (0.9, Some(3000)),
            (2.0, Some(500)),
            (0.3, None),
        ] {
            queue.set(now, inflow, 0.8, false);
            let until = lasts.map_or(queue.next_edge(), |lasts| now + Time::ms(lasts));
            let length = (until - now).as_secs_f64();
            area += length * queue.backlog().at(now).midpoint(queue.backlog().at(until));
            waits += length * inflow * queue.wait().at(now).midpoint(queue.wait().at(until));
            now = until;
        }
        assert!((area / waits - 1.0).abs() < 1e-4, "{area} and {waits}");
    }

    #[test]
    fn an_exit_does_not_fail_again_what_has_timed_out() {
        let mut queue = Queue::new(Time::ZERO, None);
        queue.set(Time::ZERO, 2.0, 1.0, false);
        queue.count_as_answered(1.0);
        queue.set(Time::secs(1), 2.0, 1.0, false);
        queue.count_as_answered(0.0);
        assert_eq!(queue.lost_at_exit(Time::ms(1500)), 0.5);
    }
}
