//! What pods hold of a node's resources.

use crate::spec::{Amounts, PodSpec, Quantity, Resources};

/// What a missing request counts as: 100m and 200Mi.
const DEFAULT_REQUESTS: Resources = Resources {
    cpu: Quantity(100),
    memory: Quantity((200 << 20) * 1000),
};

pub fn scored_requests(requests: Resources) -> Resources {
    let or = |given: Quantity, default| if given.0 > 0 { given } else { default };
    Resources {
        cpu: or(requests.cpu, DEFAULT_REQUESTS.cpu),
        memory: or(requests.memory, DEFAULT_REQUESTS.memory),
    }
}

/// What the pods that are bound to a node, and have not finished, hold of it.
#[derive(Default, PartialEq)]
pub struct Held {
    pub pods: u32,
    pub requested: Resources,
    /// The same, with a default for each missing request.
    pub scored: Resources,
    /// What they request besides CPU and memory.
    pub others: Amounts,
}

impl Held {
    pub fn add(&mut self, pod: &PodSpec) {
        self.pods += 1;
        self.requested = self.requested.plus(pod.requests);
        self.scored = self.scored.plus(scored_requests(pod.requests));
        for (name, amount) in &pod.other_requests {
            self.others.entry(name.clone()).or_default().0 += amount.0;
        }
    }

    pub fn remove(&mut self, pod: &PodSpec) {
        self.pods -= 1;
        self.requested = self.requested.minus(pod.requests);
        self.scored = self.scored.minus(scored_requests(pod.requests));
        for (name, amount) in &pod.other_requests {
            self.others.entry(name.clone()).or_default().0 -= amount.0;
        }
    }
}
