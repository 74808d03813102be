//! The records of load over a whole trace, for plots.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Body, PodRef, Record, ServiceLoad, Steps, Usage, What};
use crate::kernel::Time;
use crate::spec::ObjectId;

/// What a container used from each time on. `None` is once it had exited.
pub type Usages = Vec<(Time, Option<Usage>)>;

#[derive(Clone, Debug, Default)]
pub struct LoadHistory {
    pub services: BTreeMap<ObjectId, Vec<(Time, ServiceLoad)>>,
    pub containers: BTreeMap<(Arc<PodRef>, Arc<str>), Usages>,
    /// The replicas that each autoscaler asked for, and the most that it may.
    pub autoscalers: BTreeMap<ObjectId, (Steps<u64>, u32)>,
}

impl LoadHistory {
    pub fn note(&mut self, record: &Record) {
        let now = record.t;
        match &record.body {
            Body::Load(load) => {
                let loads = self.services.entry(load.service.id()).or_default();
                loads.pop_if(|(since, _)| *since == now);
                loads.push((now, load.clone()));
            }
            Body::Usage(usage) => {
                let key = (usage.pod.clone(), usage.container.clone());
                let usages = self.containers.entry(key).or_default();
                usages.push((now, Some(Usage::clone(usage))));
            }
            Body::Process(process) if matches!(process.what, What::Exit { .. }) => {
                let key = (process.pod.clone(), process.container.clone());
                if let Some(usages) = self.containers.get_mut(&key) {
                    usages.push((now, None));
                }
            }
            // Until it has worked out a size, its status says 0.
            Body::Autoscaler(status) if status.current_replicas > 0 => {
                let (sizes, most) = self.autoscalers.entry(status.about.id()).or_default();
                let has_decided = status.failure().is_none();
                let size = if has_decided {
                    status.desired_replicas
                } else {
                    status.current_replicas
                };
                sizes.set(now, size.into());
                *most = status.max_replicas;
            }
            _ => {}
        }
    }

    /// The load of a Service at this moment.
    pub fn load_at(&self, service: &ObjectId, now: Time) -> Option<&ServiceLoad> {
        let loads = self.services.get(service)?;
        let begun = loads.partition_point(|(since, _)| *since <= now);
        loads[..begun].last().map(|(_, load)| load)
    }
}
