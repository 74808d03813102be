//! Clients that try again. The first attempts of all requests are one *generation*, their first
//! retries the next, and so on. Rates are in 1,000 s.

use std::collections::VecDeque;

use crate::kernel::Time;
use crate::spec::Traffic;

/// Retries change only on a grid, or each pod's edges would breed more. A short timeout gets a finer one.
const COARSEST_GRID: Time = Time::ms(100);
const FINEST_GRID: Time = Time::ms(10);
/// The requests that an exit fails at once are counted as a rate over this long.
const BURST: Time = Time::SECOND;
/// A feedback loop has settled once it changes a rate by less than this share.
const SETTLED: f64 = 1e-4;

fn differs(one: f64, other: f64) -> bool {
    (one - other).abs() > SETTLED * one.max(other)
}

/// Failed attempts that come back after a delay, by the generation that they failed in.
#[derive(Default)]
struct Returning {
    now: Vec<f64>,
    to_come: VecDeque<(Time, Vec<f64>)>,
}

impl Returning {
    fn of(&self, generation: usize) -> f64 {
        self.now.get(generation).copied().unwrap_or_default()
    }

    fn catch_up(&mut self, now: Time) {
        while let Some((_, rates)) = self.to_come.pop_front_if(|(due, _)| *due <= now) {
            self.now = rates;
        }
    }

    fn plan(&mut self, due: Time, rates: Vec<f64>) {
        self.to_come.pop_back_if(|(other, _)| *other >= due);
        let last = self.to_come.back().map_or(&self.now, |(_, rates)| rates);
        let before = last.iter().copied().chain(std::iter::repeat(0.0));
        if rates
            .iter()
            .zip(before)
            .any(|(&new, old)| differs(new, old))
        {
            self.to_come.push_back((due, rates));
        }
    }

    fn next(&self) -> Time {
        self.to_come.front().map_or(Time::NEVER, |(due, _)| *due)
    }
}

/// A backlog that an exit has failed.
struct Burst {
    until: Time,
    /// By generation.
    rates: Vec<f64>,
}

pub struct Clients<'a> {
    traffic: &'a Traffic,
    grid: Time,
    generations: Vec<f64>,
    after_timeout: Returning,
    after_error: Returning,
    bursts: Vec<Burst>,
    /// The share that fails at once, as the generations have it, and when it was taken. It depends
    /// on them in turn, so it is taken once in an instant.
    errors: (f64, Option<Time>),
}

impl<'a> Clients<'a> {
    pub fn new(traffic: &'a Traffic) -> Self {
        let tenth = traffic
            .timeout
            .map_or(COARSEST_GRID, |timeout| timeout / 10);
        Clients {
            traffic,
            grid: tenth.clamp(FINEST_GRID, COARSEST_GRID),
            generations: vec![0.0; 1 + traffic.retries as usize],
            after_timeout: Returning::default(),
            after_error: Returning::default(),
            bursts: Vec::new(),
            errors: (0.0, None),
        }
    }

    pub fn attempts(&self) -> f64 {
        self.generations.iter().sum()
    }

    /// Those after which the client gives up.
    pub fn last_attempts(&self) -> f64 {
        self.generations[self.traffic.retries as usize]
    }

    fn in_bursts(&self, generation: usize) -> f64 {
        self.bursts.iter().map(|it| it.rates[generation]).sum()
    }

    /// The last attempts that exits are failing.
    pub fn last_attempts_cut_off(&self) -> f64 {
        self.in_bursts(self.traffic.retries as usize)
    }

    /// So many requests have failed at once. They are taken to be of the generations that are being sent.
    pub fn cut_off(&mut self, requests: f64, now: Time) {
        let rate = 1000.0 * requests / BURST.as_secs_f64();
        let attempts = self.attempts();
        let mut rates = self.generations.clone();
        if attempts > 0.0 {
            rates.iter_mut().for_each(|own| *own *= rate / attempts);
        } else {
            rates[0] = rate;
        }
        let until = now + BURST;
        self.bursts.push(Burst { until, rates });
    }

    /// Works out the generations from the users' rate, and the share of attempts that fails at once.
    pub fn send(&mut self, now: Time, users: f64, errors: f64) {
        if self.errors.1 != Some(now) {
            self.errors = (errors, Some(now));
        }
        self.bursts.retain(|burst| burst.until > now);
        self.after_timeout.catch_up(now);
        self.after_error.catch_up(now);
        self.generations[0] = users;
        for failed in 0..self.traffic.retries as usize {
            let after_error = match self.traffic.retry_after {
                Time::ZERO => self.failing_at_once(failed, self.errors.0),
                _ => self.after_error.of(failed),
            };
            self.generations[failed + 1] = after_error + self.after_timeout.of(failed);
        }
    }

    fn failing_at_once(&self, generation: usize, errors: f64) -> f64 {
        errors * self.generations[generation] + self.in_bursts(generation)
    }

    /// Takes the shares of attempts that fail at once and in silence. Returns when to send anew.
    pub fn plan_retries(&mut self, now: Time, errors: f64, silences: f64) -> Time {
        let next_step = now.floor(self.grid) + self.grid;
        let on_grid = |delay: Time| {
            (now + delay + self.grid / 2)
                .floor(self.grid)
                .max(next_step)
        };
        let retried = 0..self.traffic.retries as usize;
        let mut next = self.bursts.first().map_or(Time::NEVER, |it| it.until);
        if retried.is_empty() {
            return next;
        }
        let pause = self.traffic.retry_after;
        if let Some(timeout) = self.traffic.timeout {
            let rates = retried.clone().map(|it| silences * self.generations[it]);
            self.after_timeout
                .plan(on_grid(timeout + pause), rates.collect());
        }
        if pause > Time::ZERO {
            let rates = retried.map(|it| self.failing_at_once(it, errors));
            self.after_error.plan(on_grid(pause), rates.collect());
        } else if differs(errors, self.errors.0) {
            next = next.min(next_step);
        }
        next.min(self.after_timeout.next())
            .min(self.after_error.next())
    }
}
