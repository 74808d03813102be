//! The order in which things happen at one instant. Goldens depend on it.

use super::ids::{AutoscalerId, BudgetId, DependencyId, OperatorId, PodId, ServiceId, WorkloadId};
use crate::kubelet::{TicksPassed, Timer};
use crate::spec::NodeId;

/// Everything that can be due. What is due at the same instant happens in the order of this type:
/// its variants from first to last, and within one its fields. Pods' timers go by [`PodTurn`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    /// The scenario's action with this index.
    Action(usize),
    /// A dependency may have come, gone or changed its pace.
    Dependency(DependencyId),
    /// A new kubelet has started.
    KubeletStarted(NodeId),
    /// The node controller gives up on a node that is down.
    NodeNotReady(NodeId),
    /// The node controller may taint another lost node.
    Taint,
    /// A pod's toleration of its unreachable node runs out.
    Evict(PodId),
    /// A pod's scheduling delay is over.
    Schedule(PodId),
    /// A node has more room, so the pods that found none are tried again.
    RetryScheduling,
    /// Those that have waited long are tried again anyway.
    FlushUnschedulable,
    /// The place of the pods' timers, which have an order of their own: see [`PodTurn`].
    Pods,
    /// A pod has been ready for `minReadySeconds`.
    Available(PodId),
    /// A workload's controller syncs.
    Sync(WorkloadId),
    /// The disruption controller writes a budget's status.
    Budget(BudgetId),
    /// kubectl tries an eviction again, or looks whether a pod has gone.
    Drain(NodeId),
    /// The upgrade at this place comes to this node.
    NextDrain(NodeId, usize),
    /// How a pod answers requests changes, or what it uses.
    Serve(PodId),
    /// The proxies hear of endpoints, and requests are counted anew.
    Proxy(ServiceId),
    /// The same, since the clients send at another rate.
    Clients(ServiceId),
    /// The trace gets what containers use.
    Usage,
    /// An autoscaler syncs, or its pods are sampled.
    Autoscaler(AutoscalerId),
    /// An operator writes its object's status.
    Reconcile(OperatorId),
}

/// A [`Timer`] without its container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TimerKind {
    Connect,
    Probe,
    Exit,
    Kill,
    Step,
    Relist,
    ActiveDeadline,
    Sync,
    StartupPassed,
}

impl TimerKind {
    pub fn of(timer: Timer) -> TimerKind {
        match timer {
            Timer::Connect(_) => TimerKind::Connect,
            Timer::Probe(_) => TimerKind::Probe,
            Timer::Exit(_) => TimerKind::Exit,
            Timer::Kill(_) => TimerKind::Kill,
            Timer::Step => TimerKind::Step,
            Timer::Relist => TimerKind::Relist,
            Timer::ActiveDeadline => TimerKind::ActiveDeadline,
            Timer::Sync => TimerKind::Sync,
            Timer::StartupPassed(_) => TimerKind::StartupPassed,
        }
    }
}

/// A timer of a pod. At one instant all pods' probes come before any pod's exit, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PodTurn {
    kind: TimerKind,
    pub pod: PodId,
    pub timer: Timer,
}

impl PodTurn {
    pub fn new(pod: PodId, timer: Timer) -> PodTurn {
        PodTurn {
            kind: TimerKind::of(timer),
            pod,
            timer,
        }
    }
}

/// How far the turns of one instant have come, as the pods see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Furthest {
    BeforePods,
    At(PodTurn),
    AfterPods,
}

impl Furthest {
    /// Which of the pod's probe ticks have had their turn.
    pub fn ticks_passed(&self, of: PodId) -> TicksPassed {
        match self {
            Furthest::BeforePods => TicksPassed::None,
            Furthest::At(turn) => match turn.timer {
                Timer::Connect(_) => TicksPassed::None,
                Timer::Probe(probe) if turn.pod == of => TicksPassed::UpTo(probe),
                Timer::Probe(_) if turn.pod < of => TicksPassed::None,
                _ => TicksPassed::All,
            },
            Furthest::AfterPods => TicksPassed::All,
        }
    }
}

impl From<Turn> for Furthest {
    fn from(turn: Turn) -> Furthest {
        if turn < Turn::Pods {
            Furthest::BeforePods
        } else {
            Furthest::AfterPods
        }
    }
}
