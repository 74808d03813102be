//! How the parts of the cluster refer to one another's objects.

use crate::kernel::id;

/// A pod, for good: no other ever has the same. They sort in the order of creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PodId {
    pub serial: u32,
    /// Where it is kept. A later pod takes this over, so that memory follows the pods that exist.
    pub place: u32,
}

id!(
    /// A workload's place in the order of creation. One that is made again keeps it. A Job that
    /// a CronJob has made and deleted leaves it to the next.
    WorkloadId
);

id!(
    /// A revision's place among its workload's, oldest first.
    RevisionId
);

id!(
    /// A Service, through all the times that it is applied.
    ServiceId
);

id!(
    /// A budget's name, over all the versions of it that are applied.
    BudgetId
);

id!(
    /// A place in the scenario's `dependencies`.
    DependencyId
);

id!(
    /// A place in the scenario's `objects`.
    OperatorId
);

id!(
    /// An autoscaler's name, over all the versions of it that are applied.
    AutoscalerId
);
