//! An optimisation: in a large pod, each row of plain containers beside the one under test is played
//! by its first. So an experiment costs the same however many there are.
//!
//! All that a plain container does to another is to take its turn in the first sync. The stand-in
//! takes as long as its whole row would, by a pull of an image of its own.

use crate::kernel::Time;
use crate::spec::{App, Container, Lag, Pull, PullPolicy, Role, Span, Workload};

use super::Pace;

/// A pod of up to so many containers is simulated as it is.
const LARGEST_WHOLE_POD: usize = 8;

/// One container of the simulated pod.
#[derive(Clone, Copy)]
pub struct Part {
    /// Its place in the manifest's pod.
    pub index: usize,
    /// How many of those after it it stands in for.
    pub others: i64,
}

fn is_plain(container: &Container) -> bool {
    container.role == Role::Regular
        && container.post_start.is_none()
        && container.pre_stop.is_none()
}

/// Every container for itself.
pub fn whole_pod(workload: &Workload) -> Vec<Part> {
    (0..workload.pod.containers.len())
        .map(|index| Part { index, others: 0 })
        .collect()
}

pub fn parts_around(workload: &Workload, tested: usize) -> Vec<Part> {
    let containers = &workload.pod.containers;
    if containers.len() <= LARGEST_WHOLE_POD {
        return whole_pod(workload);
    }
    let may_share = |index: usize| index != tested && is_plain(&containers[index]);
    let mut parts: Vec<Part> = Vec::new();
    for index in 0..containers.len() {
        match parts.last_mut() {
            Some(last) if may_share(last.index) && may_share(index) => last.others += 1,
            _ => parts.push(Part { index, others: 0 }),
        }
    }
    parts
}

impl Part {
    pub fn container(self, workload: &Workload) -> Container {
        let mut container = workload.pod.containers[self.index].clone();
        if self.others > 0 {
            container.image = format!("stand-in-{}", self.index);
            container.image_pull_policy = PullPolicy::IfNotPresent;
        }
        container
    }

    /// Has the app take as long to start as the others would at this pace.
    pub fn delay(self, app: &mut App, pace: Pace) {
        if self.others > 0 {
            let each = pace.pins.get(Lag::Start).unwrap_or(Time::ZERO);
            app.base.pull = Some(Pull {
                takes: Span::exactly(each * self.others),
                fails: false,
            });
        }
    }
}
