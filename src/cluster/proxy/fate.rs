//! What becomes of the attempts that reach one pod.

use smallvec::SmallVec;

use super::losses::Losses;
use crate::app::{Answer, Reply, Request};
use crate::cluster::store::server::Backlog;
use crate::kernel::{Line, Time};
use crate::kubelet::{ContainerId, Context, Pod};
use crate::spec::{CERTAIN, Effect, Service, Traffic, limits};
use crate::trace::Loss;

/// How a pod would answer the Service's requests if it had no backlog.
pub struct Answers {
    /// The container that gets them, and its run. `None` where they reach no process.
    pub server: Option<(ContainerId, u32)>,
    /// Those on which it does no work.
    turned_away: Losses,
    /// Each of the others, with its share.
    admitted: SmallVec<[(Answer, u32); 1]>,
    changes: Time,
}

/// How the attempts fare, until the pod or its load changes.
#[derive(Clone, Copy, Default)]
pub struct Fate {
    pub losses: Losses,
    /// In seconds, of the slowest that is answered at all.
    pub latency: Option<Line>,
    /// What it can serve in 1,000 s. `None` is any number.
    pub capacity: Option<u64>,
}

impl Answers {
    fn all_lost(loss: Loss) -> Answers {
        Answers {
            server: None,
            turned_away: Losses::total(loss),
            admitted: SmallVec::new(),
            changes: Time::NEVER,
        }
    }

    /// A route may outlive its pod and its Service.
    pub fn of(
        pod: Option<&Pod>,
        spec: Option<&Service>,
        traffic: &Traffic,
        cx: &Context<'_>,
    ) -> Answers {
        let Some(runtime) = pod.map(Pod::runtime) else {
            return Answers::all_lost(Loss::Stopped);
        };
        if runtime.is_node_down {
            return Answers::all_lost(Loss::Unreachable);
        }
        let target = spec.and_then(|spec| spec.port(traffic.port.as_ref()));
        let port = target.and_then(|port| runtime.pod_spec().find_port(&port.target, cx.traits));
        let container = runtime.serving(port);
        let Some(process) = runtime.process(container) else {
            return Answers::all_lost(Loss::Stopped);
        };
        let request = Request {
            probe: None,
            port,
            path: Some(&traffic.path),
            only_connects: false,
        };
        let (mut turned_away, mut admitted) = (Losses::default(), SmallVec::new());
        let changes =
            process.shares(
                request,
                cx.now,
                &cx.dependency_latency,
                |answer, share| match answer.reply {
                    _ if share == 0 => {}
                    _ if answer.starting => turned_away.add(Loss::Starting, share),
                    Reply::Refused => turned_away.add(Loss::Failing, share),
                    _ if answer.after > limits::DURATION => turned_away.add(Loss::Hung, share),
                    _ => admitted.push((answer, share)),
                },
            );
        Answers {
            server: Some((container, runtime.run(container))),
            turned_away,
            admitted,
            changes,
        }
    }

    /// Until when the pod would answer the same. What is left of a pause changes all the time.
    pub fn hold_until(&self) -> Time {
        let is_paused = |(answer, _): &(Answer, u32)| answer.effect == Some(Effect::Pause);
        if self.admitted.iter().any(is_paused) {
            Time::ZERO
        } else {
            self.changes
        }
    }

    /// The share on which the process works.
    pub fn admitted(&self) -> f64 {
        let parts: u32 = self.admitted.iter().map(|(_, share)| share).sum();
        f64::from(parts) / f64::from(CERTAIN)
    }

    /// Also gives the share of what joins the backlog that gets a good answer in time, and when
    /// any of this changes by itself. With no timeout a slow answer is no loss, but a pause is.
    pub fn fate(&self, backlog: Backlog, timeout: Option<Time>, now: Time) -> (Fate, f64, Time) {
        let mut fate = Fate {
            losses: self.turned_away,
            latency: None,
            capacity: if self.admitted.is_empty() {
                Some(0)
            } else {
                backlog.capacity.map(|rate| (1000.0 * rate).round() as u64)
            },
        };
        let (mut queued, mut answered, mut changes) = (0, 0, self.changes);
        for &(answer, share) in &self.admitted {
            let refused = (f64::from(share) * backlog.overflow).round() as u32;
            fate.losses.add(Loss::QueueFull, refused);
            let share = share - refused;
            queued += share;

            let is_paused = answer.effect == Some(Effect::Pause);
            let own = Line::new(now, answer.after.as_secs_f64(), -f64::from(is_paused));
            let latency = own.plus(backlog.latency);
            if fate.latency.is_none_or(|other| other.value < latency.value) {
                fate.latency = Some(latency);
            }
            let timeout = timeout.map(Time::as_secs_f64);
            changes = changes.min(timeout.map_or(Time::NEVER, |it| latency.crosses(it)));
            match timeout {
                None if is_paused => fate.losses.add(Loss::Hung, share),
                Some(it) if latency.has_reached(it) => fate.losses.add(Loss::TimedOut, share),
                _ if answer.reply == Reply::Pass => answered += share,
                _ => fate.losses.add(Loss::Failing, share),
            }
        }
        (
            fate,
            f64::from(answered) / f64::from(queued.max(1)),
            changes,
        )
    }
}
