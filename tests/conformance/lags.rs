//! The lags of all recordings, pooled. One recording cannot tell a lag of 0.1 s from one of 0.2 s,
//! but the quartiles of some hundreds can.

use std::collections::BTreeMap;
use std::ops::Range;

use podsim::Trace;
use podsim::records::{Body, ContainerState, EventReason, Process, Row, What};

/// Something that both a recording and a simulation show.
#[derive(Clone, Copy, PartialEq)]
enum Moment {
    Bound,
    FirstStatus,
    Pulled,
    Start,
    Killing,
    SigtermAfterHook,
    FailedLivenessCheck,
    Sigterm,
    OwnExit,
    ExitAfterSigterm,
    ShownRunning,
    ShownEnded,
    BackOff,
    ReadyChanged,
    Finished,
    DeploymentStatus,
    JobStatus,
}

/// The time from one moment to the next of another kind.
struct Lag {
    /// The lags of `docs/fidelity.md` that it is made of.
    name: &'static str,
    from: Moment,
    to: Moment,
    /// Two moments that are closer or further apart have nothing to do with each other.
    within: Range<f64>,
}

impl Lag {
    fn sample(&self, length: f64) -> Option<f64> {
        // The lab's hooks take whole seconds, which are no part of the lag.
        let own = if self.to == Moment::SigtermAfterHook {
            length.floor()
        } else {
            self.within.start
        };
        self.within.contains(&length).then_some(length - own)
    }
}

const fn lag(name: &'static str, from: Moment, to: Moment, within: Range<f64>) -> Lag {
    Lag {
        name,
        from,
        to,
        within,
    }
}

const LAGS: [Lag; 12] = {
    use Moment::*;
    [
        lag("admit", Bound, FirstStatus, 0.0..1.0),
        lag("mount and sandbox", FirstStatus, Pulled, 0.0..3.0),
        lag("start", Pulled, Start, 0.0..2.0),
        lag("hook and signal", Killing, SigtermAfterHook, 0.0..10.0),
        lag("signal", FailedLivenessCheck, Sigterm, 0.0..0.9),
        lag("reap", ExitAfterSigterm, Pulled, 0.0..1.0),
        lag("reap and teardown", ExitAfterSigterm, Finished, 0.0..2.0),
        lag("relist", Start, ShownRunning, 0.0..2.0),
        lag("reap and exitRelist", OwnExit, ShownEnded, 0.0..2.0),
        lag("jitter and tick", BackOff, BackOff, 10.0..18.0),
        lag("controller", ReadyChanged, DeploymentStatus, 0.0..1.0),
        lag("jobBatch", Finished, JobStatus, 0.0..3.0),
    ]
};

/// What a quartile may be off by: the lab's own delay in noting a moment, and a share of the median.
const SLACK: f64 = 0.025;
const SLACK_SHARE: f64 = 0.25;
/// A busy node only makes a lag longer, so the real upper quartile may be so many times as far above.
const BUSY_NODE: f64 = 2.5;
/// With fewer, the quartiles are too uncertain to hold anything.
const FEWEST_SAMPLES: usize = 50;

/// The samples of each of [`LAGS`].
#[derive(Default)]
pub struct Samples([Vec<f64>; LAGS.len()]);

/// What has been seen of one pod.
#[derive(Default)]
struct Watch<'a> {
    row: Option<&'a Row>,
    hooked: Vec<(&'a str, u32)>,
    signalled: Vec<(&'a str, u32)>,
}

impl<'a> Watch<'a> {
    fn moment_of_process(&mut self, process: &'a Process) -> Option<Moment> {
        let run = (&*process.container, process.run);
        Some(match &process.what {
            What::Start => Moment::Start,
            What::PreStop => {
                self.hooked.push(run);
                return None;
            }
            What::Check { probe, effect } if probe == "liveness" && effect == "fail" => {
                Moment::FailedLivenessCheck
            }
            What::Sigterm => {
                self.signalled.push(run);
                if self.hooked.contains(&run) {
                    Moment::SigtermAfterHook
                } else {
                    Moment::Sigterm
                }
            }
            What::Exit { .. } if self.signalled.contains(&run) => Moment::ExitAfterSigterm,
            What::Exit { .. } => Moment::OwnExit,
            _ => return None,
        })
    }

    fn moments_of_row(&mut self, row: &'a Row) -> Vec<Moment> {
        let before = self.row.replace(row);
        let becomes = |holds: fn(&Row) -> bool| holds(row) && !before.is_some_and(holds);
        let enters = |state| {
            row.containers.iter().any(|(name, now)| {
                let earlier = before.and_then(|before| before.containers.get(name));
                now.state == state
                    && earlier.is_none_or(|earlier| {
                        earlier.state != state || earlier.restart_count != now.restart_count
                    })
            })
        };
        let moments = [
            (Moment::Bound, becomes(|row| row.node.is_some())),
            (
                Moment::FirstStatus,
                becomes(|row| row.containers.iter().next().is_some()),
            ),
            (Moment::ShownRunning, enters(ContainerState::Running)),
            (Moment::ShownEnded, enters(ContainerState::Terminated)),
            (
                Moment::ReadyChanged,
                row.is_ready() != before.is_some_and(Row::is_ready),
            ),
            (Moment::Finished, becomes(|row| row.phase.is_terminal())),
        ];
        let shown = moments.into_iter().filter(|(_, is_shown)| *is_shown);
        shown.map(|(moment, _)| moment).collect()
    }
}

impl Samples {
    pub fn add(&mut self, trace: &Trace, end: f64) {
        let mut watches = BTreeMap::<&str, Watch>::new();
        // For each lag: the pods in which it has begun, and when.
        let mut begun: [BTreeMap<&str, f64>; LAGS.len()] = Default::default();
        let records = trace.records().iter();
        for record in records.take_while(|record| record.t.as_secs_f64() <= end) {
            let time = record.t.as_secs_f64();
            let (pod, moments) = match &record.body {
                Body::Process(process) => {
                    let watch = watches.entry(&process.pod.name).or_default();
                    (
                        Some(&*process.pod.name),
                        Vec::from_iter(watch.moment_of_process(process)),
                    )
                }
                Body::Row(row) => {
                    let watch = watches.entry(&row.pod.name).or_default();
                    (Some(&*row.pod.name), watch.moments_of_row(row))
                }
                Body::Event(event) => {
                    let pod = event.about.object.strip_prefix("pod/");
                    match event.reason {
                        EventReason::Pulled => (pod, vec![Moment::Pulled]),
                        EventReason::Killing => (pod, vec![Moment::Killing]),
                        EventReason::BackOff => (pod, vec![Moment::BackOff]),
                        _ => continue,
                    }
                }
                Body::Workload(status) if status.about.object.starts_with("job/") => {
                    (None, vec![Moment::JobStatus])
                }
                Body::Workload(_) => (None, vec![Moment::DeploymentStatus]),
                _ => continue,
            };
            for ((lag, samples), begun) in LAGS.iter().zip(&mut self.0).zip(&mut begun) {
                if moments.contains(&lag.to) {
                    // A workload's status answers all of its pods.
                    let ended = begun.extract_if(.., |name, _| pod.is_none_or(|pod| pod == *name));
                    samples.extend(ended.filter_map(|(_, since)| lag.sample(time - since)));
                }
                if let Some(pod) = pod.filter(|_| moments.contains(&lag.from)) {
                    begun.insert(pod, time);
                }
            }
        }
    }
}

fn quartiles(samples: &[f64]) -> Option<[f64; 3]> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted.len() >= FEWEST_SAMPLES)
        .then(|| [1, 2, 3].map(|quarter| sorted[sorted.len() * quarter / 4]))
}

pub fn faults(real: &Samples, simulated: &Samples) -> Vec<String> {
    let mut faults = Vec::new();
    for ((Lag { name, .. }, real), simulated) in LAGS.iter().zip(&real.0).zip(&simulated.0) {
        let count = real.len();
        let Some((real, simulated)) = quartiles(real).zip(quartiles(simulated)) else {
            faults.push(format!("lag {name}: too few samples"));
            continue;
        };
        let line = format!("lag {name}: real {real:.2?} of {count}, simulated {simulated:.2?}");
        println!("{line}");
        let slack = SLACK + SLACK_SHARE * real[1];
        let is_near = |quartile: usize, most_later: f64| {
            (-slack..=most_later).contains(&(real[quartile] - simulated[quartile]))
        };
        if !(is_near(0, slack) && is_near(1, slack) && is_near(2, BUSY_NODE * slack)) {
            faults.push(line);
        }
    }
    faults
}
