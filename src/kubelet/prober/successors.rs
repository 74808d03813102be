//! The probe workers of a kubelet that has restarted.
//!
//! Its first sync of a pod writes the status before the pod has workers, so every running container
//! counts as started and ready. Each worker then begins at a random point of its period, and takes
//! the container for a new one. So a pod that was Ready turns unready until its next check passes,
//! and runs its startup probe again.

use super::results::Results;
use super::ticker::Ticker;
use super::worker::ProbeWorker;
use super::{Prober, Worker, probes};
use crate::kernel::{Id, Time};
use crate::kubelet::lags::Lags;
use crate::spec::{PodSpec, ProbeKind, Stream, Word};
use crate::trace::ProbeResult;

pub const FIRST_CHECK_TAKES: Time = Time::ms(20);

impl Prober {
    /// Drops every worker. `survivors` has, by container, the run whose passes are to be believed:
    /// its startup probe's, and its readiness probe's too if the pod `is_ready`.
    pub fn forget(&mut self, survivors: impl Iterator<Item = Option<u32>>, is_ready: bool) {
        self.workers.clear();
        for (results, survivor) in self.results.iter_mut().zip(survivors) {
            let before = std::mem::take::<Results>(results);
            for &kind in ProbeKind::ALL {
                let is_believed =
                    kind == ProbeKind::Startup || kind == ProbeKind::Readiness && is_ready;
                match before.get(kind, survivor) {
                    _ if survivor.is_none() => results.set_has_quit(kind, true),
                    Some(cached) if is_believed && cached.result == ProbeResult::Success => {
                        results.set(kind, cached)
                    }
                    _ => {}
                }
            }
        }
    }

    /// `AddPod`, soon after the kubelet's start (worker.go `run`).
    pub fn add_successors(&mut self, spec: &PodSpec, lags: &Lags, now: Time) {
        for (container, kind, probe) in probes(spec) {
            let results = &mut self.results[container];
            if results.has_quit(kind) {
                results.set_has_quit(kind, false);
            }
            let mut rule = ProbeWorker::new(kind);
            rule.run = results.run_of(kind);
            let stream = Stream::SuccessorProbePhase {
                container: container.index(),
                probe: kind,
            };
            let wait = lags.draws.between(
                stream,
                now.millis().unsigned_abs(),
                Time::MILLISECOND,
                probe.period_seconds,
            );
            self.workers.push(Worker {
                is_successor: true,
                ..Worker::new(
                    container,
                    rule,
                    Ticker::new(probe.period_seconds, now + wait),
                )
            });
        }
    }
}
