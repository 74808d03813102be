//! A simulator of single requests, which shares nothing with podsim and is the judge of its rates.

use std::collections::VecDeque;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A readiness probe with the default period and thresholds.
const PERIOD: f64 = 10.0;
const FAILURE_THRESHOLD: u32 = 3;

/// Pods behind a Service. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Fleet {
    pub pods: usize,
    pub workers: usize,
    pub takes: f64,
    /// What a request takes is exponential, and not fixed.
    pub varies: bool,
    pub queue: Option<usize>,
    /// The users' requests a second, which come at random.
    pub rate: f64,
    pub timeout: Option<f64>,
    pub retries: u32,
    /// The timeout of a readiness probe that waits in the queue.
    pub readiness: Option<u32>,
    /// When every pod stalls, and for how long.
    pub pause: Option<(f64, f64)>,
    /// When so many pods leave the Service.
    pub loss: Option<(f64, usize)>,
}

pub const ONE_POD: Fleet = Fleet {
    pods: 1,
    workers: 1,
    takes: 0.001,
    varies: false,
    queue: None,
    rate: 0.0,
    timeout: None,
    retries: 0,
    readiness: None,
    pause: None,
    loss: None,
};

/// What became of the attempts that were made in one second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Second {
    pub sent: f64,
    pub attempts: f64,
    /// Users' requests that have no retry left.
    pub failed: f64,
    pub timed_out: f64,
    pub refused: f64,
    /// The sum of all waits for a worker.
    pub waited: f64,
}

impl Second {
    pub fn mean_wait(&self) -> f64 {
        self.waited / (self.attempts - self.refused)
    }
}

pub fn sum(seconds: &[Second]) -> Second {
    seconds.iter().fold(Second::default(), |all, it| Second {
        sent: all.sent + it.sent,
        attempts: all.attempts + it.attempts,
        failed: all.failed + it.failed,
        timed_out: all.timed_out + it.timed_out,
        refused: all.refused + it.refused,
        waited: all.waited + it.waited,
    })
}

/// First come is first served, so a request's whole future is known as it arrives.
#[derive(Clone)]
struct Pod {
    /// When each worker has done all that it was given.
    free_at: Vec<f64>,
    /// When each request in the queue gets a worker.
    waiting: VecDeque<f64>,
    failed_checks: u32,
}

impl Pod {
    fn next_free(&mut self) -> &mut f64 {
        let workers = self.free_at.iter_mut();
        workers.min_by(|one, other| one.total_cmp(other)).unwrap()
    }
}

fn exponential(random: &mut ChaCha8Rng, mean: f64) -> f64 {
    -mean * (1.0 - random.random::<f64>()).ln()
}

impl Fleet {
    fn after_pause(&self, time: f64) -> f64 {
        match self.pause {
            Some((at, lasts)) if (at..at + lasts).contains(&time) => at + lasts,
            _ => time,
        }
    }

    /// Checks each pod, and returns those that get requests.
    fn endpoints(&self, pods: &mut [Pod], second: usize) -> Vec<usize> {
        let now = second as f64;
        for (place, pod) in pods.iter_mut().enumerate() {
            if let Some(timeout) = self.readiness
                && (now + 3.0 * place as f64) % PERIOD == 0.0
            {
                let answered = self.after_pause(pod.next_free().max(now));
                let has_failed = answered - now >= timeout.into();
                pod.failed_checks = if has_failed { pod.failed_checks + 1 } else { 0 };
            }
        }
        let lost = self.loss.filter(|(at, _)| *at <= now).map_or(0, |it| it.1);
        let all = lost..pods.len();
        all.filter(|&place| pods[place].failed_checks < FAILURE_THRESHOLD)
            .collect()
    }

    pub fn run(&self, duration: usize, seed: u64) -> Vec<Second> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let idle = Pod {
            free_at: vec![0.0; self.workers],
            waiting: VecDeque::new(),
            failed_checks: 0,
        };
        let mut pods = vec![idle; self.pods];
        // Each attempt that will time out: when, and the retries that are then left.
        let mut returning: VecDeque<(f64, u32)> = VecDeque::new();
        let mut next_user = exponential(&mut random, 1.0 / self.rate);
        let mut seconds = vec![Second::default(); duration];
        for (second, counts) in seconds.iter_mut().enumerate() {
            let endpoints = self.endpoints(&mut pods, second);
            let next_retry = |all: &VecDeque<(f64, u32)>| all.front().map_or(f64::MAX, |it| it.0);
            while next_user.min(next_retry(&returning)) < (second + 1) as f64 {
                let (now, retries) = if next_user < next_retry(&returning) {
                    counts.sent += 1.0;
                    let now = next_user;
                    next_user += exponential(&mut random, 1.0 / self.rate);
                    (now, self.retries)
                } else {
                    returning.pop_front().unwrap()
                };
                // A refusal is tried again at once.
                let taken = (0..=retries).rev().find_map(|left| {
                    counts.attempts += 1.0;
                    let pod = endpoints.get(random.random_range(0..endpoints.len().max(1)));
                    let served = pod.and_then(|&it| self.serve(&mut pods[it], now, &mut random));
                    counts.refused += f64::from(served.is_none());
                    Some((served?, left))
                });
                let Some(((begun, done), left)) = taken else {
                    counts.failed += 1.0;
                    continue;
                };
                counts.waited += begun - now;
                if let Some(timeout) = self.timeout.filter(|it| done - now >= *it) {
                    counts.timed_out += 1.0;
                    match left.checked_sub(1) {
                        Some(left) => returning.push_back((now + timeout, left)),
                        None => counts.failed += 1.0,
                    }
                }
            }
        }
        seconds
    }

    /// When the request gets a worker and when it is done, unless the queue is full.
    fn serve(&self, pod: &mut Pod, now: f64, random: &mut ChaCha8Rng) -> Option<(f64, f64)> {
        let begun = self.after_pause(pod.next_free().max(now));
        if let Some(most) = self.queue.filter(|_| begun > now) {
            while pod.waiting.pop_front_if(|it| *it <= now).is_some() {}
            if pod.waiting.len() >= most {
                return None;
            }
            pod.waiting.push_back(begun);
        }
        let takes = if self.varies {
            exponential(random, self.takes)
        } else {
            self.takes
        };
        *pod.next_free() = begun + takes;
        Some((begun, begun + takes))
    }
}

#[test]
fn it_gives_the_mean_waits_of_queueing_theory() {
    let fleet = Fleet {
        takes: 0.01,
        rate: 70.0,
        ..ONE_POD
    };
    let of_m_m_1 = 0.7 / (100.0 - 70.0);
    for (varies, expected) in [(true, of_m_m_1), (false, of_m_m_1 / 2.0)] {
        let mean = sum(&Fleet { varies, ..fleet }.run(5000, 1)).mean_wait();
        assert!((mean / expected - 1.0).abs() < 0.05, "{mean} {expected}");
    }
}
