//! A pod that was running long before the scenario began. No part of Kubernetes.

use super::phase::PodLife;
use super::pleg::ObservedRun;
use super::runtime::Sandbox;
use super::{Clocks, ContainerId, Context, Pod};
use crate::app::{Ending, Process};
use crate::kernel::Time;
use crate::spec::Role;

/// The age of a warm pod at time 0.
pub const SETTLED_FOR: Time = Time::secs(3600);

impl Pod {
    /// Takes the place of scheduling and of the syncs that start a pod.
    pub fn settle(&mut self, node: &str, clocks: Clocks, cx: &mut Context<'_>) {
        self.api.created = Time::ZERO - SETTLED_FOR;
        self.api.node = Some(node.into());
        self.api.gates.fill(Some(true));
        self.lags.clocks = clocks;
        self.runtime.sandbox = Sandbox::Ready;
        self.status.pod.start_time = Some(Time::ZERO);
        self.watch_active_deadline(cx.now);
        for id in self.template.container_ids() {
            self.settle_container(id);
        }
        self.prober
            .add_settled_workers(self.runtime.pod_spec(), &self.lags);
        self.pleg.read_all(&self.runtime);
        self.publish_status(PodLife::Live, cx);
        self.api.backdate_readiness();
        for id in self.template.container_ids() {
            if let Some(process) = self.runtime.process(id) {
                self.reporter.start(id, process, None, cx);
            }
        }
        self.note_change_of_all_processes(cx);
    }

    /// An init container has succeeded, and any other is in its first run.
    fn settle_container(&mut self, id: ContainerId) {
        let started = self.api.created;
        let observed = ObservedRun {
            run: 0,
            image: self.images[id].name.clone(),
            started,
            exit: None,
        };
        self.pleg.note_start(id, observed, None);
        let script = self
            .runtime
            .script(id, &self.images[id].name, &self.lags, started);
        if script.pull().is_some() {
            self.pulls.entry(&self.images[id].name).is_pulled = true;
        }
        let mut process = Process::settled(script);
        if self.runtime.spec(id).role == Role::Init {
            process.ending = Ending::default();
            self.runtime.start(id, process, started);
            self.runtime.exit(id, started);
        } else {
            self.runtime.start(id, process, started);
        }
    }
}
