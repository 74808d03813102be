//! Keeping a number of pods: bare pods, ReplicaSets, and the sets inside a Deployment.

use super::Cluster;
use crate::trace::Conditions;

impl Cluster<'_, '_> {
    pub fn sync_bare_pod(&mut self, index: usize) {
        let owner = &mut self.owners[index];
        if owner.wanted && owner.tally.present == 0 {
            owner.wanted = false;
            let revision = owner.current;
            self.create_pod(index, revision, 0);
        }
    }

    /// A new template reaches only the pods that are made after it.
    pub fn sync_replica_set(&mut self, index: usize) {
        self.keep_active(index, self.owners[index].replicas);
        self.write_status(index, self.owners[index].counts(self.owners[index].replicas), Conditions::default());
    }

    /// Creates pods from the current template, or deletes pods of any.
    pub fn keep_active(&mut self, index: usize, wanted: u32) {
        while self.owners[index].tally.active < wanted && self.create_pod(index, self.owners[index].current, 0) {}
        while self.owners[index].tally.active > wanted {
            let Some(&victim) = self.owners[index].revisions.iter().filter_map(|set| set.active.first()).min() else {
                return;
            };
            self.delete_pod(victim.pod.0);
        }
    }

    /// replica_set.go `manageReplicas`, for one revision.
    pub fn manage_replicas(&mut self, index: usize, revision: usize) {
        let counts = |cluster: &Self| {
            let set = &cluster.owners[index].revisions[revision];
            (set.tally.active, set.desired)
        };
        let (active, desired) = counts(self);
        for _ in desired..active {
            let victim = self.owners[index].revisions[revision].active.first().copied();
            victim.into_iter().for_each(|victim| self.delete_pod(victim.pod.0));
        }
        while counts(self).0 < desired && self.create_pod(index, revision, 0) {}
    }
}
