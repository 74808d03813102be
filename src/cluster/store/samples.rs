//! What cAdvisor and metrics-server have of one container (metrics-server's pkg/storage/pod.go).

use crate::kernel::Time;

/// cAdvisor leaves at least this long between two samples, and metrics-server averages a container
/// from its start once it is this old.
const YOUNGEST: Time = Time::secs(10);

#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub at: Time,
    /// CPU seconds since the start.
    pub cpu: f64,
    pub memory: f64,
}

/// What the metrics API says of a container or a pod: cores and bytes, over a window that ends `at`.
#[derive(Clone, Copy)]
pub struct Reading {
    pub cpu: f64,
    pub memory: f64,
    pub at: Time,
    pub window: Time,
}

pub struct Samples {
    /// cAdvisor's first, which it takes as it finds the container.
    start: Sample,
    newest: Sample,
    /// The two that metrics-server keeps.
    last: Option<Sample>,
    previous: Option<Sample>,
    /// While nobody samples: a true sample, and the cores that it goes on using.
    steady: Option<(Sample, f64)>,
}

impl Samples {
    pub fn new(started: Time) -> Samples {
        let start = Sample {
            at: started,
            ..Sample::default()
        };
        Samples {
            start,
            newest: start,
            last: None,
            previous: None,
            steady: None,
        }
    }

    pub fn take(&mut self, sample: Sample) {
        if sample.at - self.newest.at >= YOUNGEST {
            self.newest = sample;
        }
    }

    /// `Store`. A scrape that finds no newer sample keeps the window that it had. Until cAdvisor has
    /// a second sample, the kubelet serves the runtime's own `counters` (`ListPodCPUAndMemoryStats`).
    pub fn scrape(&mut self, resolution: Time, counters: Sample) {
        let served = if self.newest.at > self.start.at {
            self.newest
        } else {
            counters
        };
        if (YOUNGEST..resolution).contains(&(served.at - self.start.at)) {
            self.previous = Some(self.start);
        } else if self.last.is_some_and(|last| last.at < served.at) {
            self.previous = self.last;
        }
        self.last = Some(served);
    }

    /// Whether metrics-server knows of it at all.
    pub fn is_scraped(&self) -> bool {
        self.last.is_some()
    }

    /// `None` until it has two samples.
    pub fn reading(&self) -> Option<Reading> {
        let (previous, last) = self.previous.zip(self.last)?;
        let window = last.at - previous.at;
        Some(Reading {
            cpu: (last.cpu - previous.cpu) / window.as_secs_f64(),
            memory: last.memory,
            at: last.at,
            window,
        })
    }

    /// Notes a use that will not change before [`Samples::resume`].
    pub fn suspend(&mut self, sample: Sample, cores: f64) {
        self.steady = Some((sample, cores));
    }

    /// Makes up the samples that were not taken: metrics-server's two, and cAdvisor's newest.
    pub fn resume(&mut self, times: [Time; 3]) {
        if let Some((known, cores)) = self.steady.take()
            && times[0] >= self.start.at
        {
            let [previous, last, newest] = times.map(|at| Sample {
                at,
                cpu: known.cpu + cores * (at - known.at).as_secs_f64(),
                ..known
            });
            (self.previous, self.last, self.newest) = (Some(previous), Some(last), newest);
        }
    }
}
