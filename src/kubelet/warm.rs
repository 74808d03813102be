//! A pod that was running long before the scenario began.

use super::phase::PodLife;
use super::pleg::ObservedRun;

use super::{Clocks, Context, Pod};
use crate::app::{Ending, Process};
use crate::kernel::Time;
use crate::spec::{Role, node_name};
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
        (self.runtime.has_sandbox, self.status.start_time) = (true, Some(Time::ZERO));
        self.watch_active_deadline(cx.now);
        for index in self.template.container_ids() {
            let script = self.script(index);
            let container = &mut self.containers[index];
            let observed = ObservedRun {
                run: 0,
                image: self.images[container.index].name.clone(),
                started,
                exit: None,
            };
            self.pleg.note_start(index, observed, None);
            let mut process = Process::settled(script);
            if container.is(Role::Init) {
                process.ending = Ending::default();
            }
            self.runtime.start(index, process, started);
            if container.is(Role::Init) {
                self.runtime.exit(index, started);
            }
            self.starts[index].image.is_pulled = true;
        }
        self.prober
            .add_settled_workers(self.runtime.pod_spec(), &self.lags);
        self.pleg.relist(&self.runtime);
        self.publish_status(PodLife::Live, cx);
        self.summary.ready_since = self.summary.ready_since.map(|_| Time::ZERO - Time::NEVER);
        for index in self
            .template
            .container_ids()
            .filter(|&index| !self.containers[index].is(Role::Init))
        {
            self.note_process(index, What::Start, None, cx);
        }
        self.note_process_change(cx);
    }
}
