//! A pod that was running long before the scenario began.

use std::rc::Rc;

use super::container::{Instance, Life, Terminated};
use super::phase::PodLife;
use super::prober::Worker;
use super::{Clocks, Context, Pod};
use crate::app::{Ending, Process};
use crate::kernel::Time;
use crate::spec::{Role, Stream, node_name};
use crate::trace::What;

/// The age of a warm pod at time 0.
pub const SETTLED_FOR: Time = Time::secs(3600);

impl Pod {
    /// Takes the place of scheduling and of the syncs that start a pod.
    pub fn settle(&mut self, node: u32, clocks: Clocks, cx: &mut Context<'_>) {
        let started = Time::ZERO - SETTLED_FOR;
        (self.api.created, self.api.node, self.lags.clocks) =
            (started, Some(node_name(node).into()), clocks);
        self.api.gates.fill(Some(true));
        (self.sandbox, self.status.start_time) = (true, Some(Time::ZERO));
        self.watch_deadline(cx.now);
        for index in 0..self.containers.len() {
            let script = self.script(index);
            let container = &mut self.containers[index];
            let life = match container.spec().role {
                Role::Init => Life::Exited {
                    terminated: Terminated {
                        ending: Ending::default(),
                        started,
                        finished: started,
                    },
                    seen: true,
                },
                _ => Life::Running(Process::settled(script)),
            };
            (container.current, container.pulled) = (
                Some(Instance {
                    run: 0,
                    image: container.image.name.clone(),
                    started,
                    life,
                }),
                true,
            );
            for (kind, probe) in container.spec().clone().probes() {
                let stream = Stream::WarmProbePhase {
                    container: index,
                    probe: kind,
                };
                let first_tick =
                    self.lags
                        .draws
                        .between(stream, 0, Time::MILLISECOND, probe.period_seconds);
                let can_run = probe
                    .handler
                    .port()
                    .is_none_or(|port| container.spec().resolve(port).is_some());
                container.workers[kind as usize] =
                    Some(Worker::new(kind, Rc::new(probe.clone()), first_tick).settled(can_run));
            }
        }
        self.publish_status(PodLife::Live, cx);
        self.summary.ready_since = self.summary.ready_since.map(|_| Time::ZERO - Time::NEVER);
        for index in
            (0..self.containers.len()).filter(|&index| !self.containers[index].is(Role::Init))
        {
            self.note_process(index, What::Start, None, cx);
        }
        self.process_changed(cx);
    }
}
