//! Every kind of random draw. A draw's key is the seed, its owner, its stream and an index.

use super::{Lag, ProbeKind, Race};

/// What a draw is for. Goldens depend on the numbers below, so a new stream takes a new number.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    /// The phase or the period of one of a node's loops.
    Clock(Lag),
    /// One of the lags of a node or a controller.
    Lag {
        lag: Lag,
        container: usize,
    },
    /// A value that an app gives as a range or a chance. `item` tells its faults apart.
    App {
        value: AppValue,
        container: usize,
        item: usize,
    },
    /// The runtime's name for one exec of a probe.
    ExecId(ProbeKind),
    /// The first tick of a probe in a warm pod.
    WarmProbePhase {
        container: usize,
        probe: ProbeKind,
    },
    /// The first tick of a probe after a kubelet's restart.
    SuccessorProbePhase {
        container: usize,
        probe: ProbeKind,
    },
    SchedulingDelay,
    /// The phases of an autoscaler's loops, and then how late each sample of its metrics comes.
    MetricsPhase,
    MetricsJitter,
    /// Which of the kills of one sync goes first.
    KillOrder,
    Race {
        race: Race,
        container: usize,
    },
    /// The last three are for names, which are drawn under seed 0 whatever the scenario's.
    TemplateHash,
    NameSuffix,
    UidAndIp,
}

/// What of an app is drawn. The numbers below 64 are those of the [`Lag`]s.
#[derive(Clone, Copy, Debug)]
pub enum AppValue {
    Startup = 64,
    Latency = 65,
    Exit = 66,
    OnTerm = 67,
    PostStart = 68,
    PreStop = 69,
    Pull = 70,
    FaultBegins = 71,
    FaultLasts = 72,
    FaultLatency = 73,
    Chance = 74,
    /// When a fault with `every` and no time of its own first comes.
    FaultPhase = 75,
    /// How long such a fault lasts each time after the first.
    FaultLastsAgain = 76,
    StartCpu = 77,
}

impl From<Stream> for u64 {
    fn from(stream: Stream) -> u64 {
        let numbered = |number: u64, detail: usize| number << 48 | detail as u64;
        match stream {
            Stream::Clock(lag) => lag as u64,
            Stream::Lag { lag, container } => numbered(lag as u64, container),
            Stream::App {
                value,
                container,
                item,
            } => numbered(value as u64, item) | (container as u64) << 32,
            Stream::ExecId(probe) => numbered(128, probe as usize),
            Stream::WarmProbePhase { container, probe } => {
                numbered(129, container << 8 | probe as usize)
            }
            Stream::SchedulingDelay => numbered(130, 0),
            Stream::KillOrder => numbered(131, 0),
            Stream::Race { race, container } => numbered(132, container << 8 | race as usize),
            Stream::SuccessorProbePhase { container, probe } => {
                numbered(133, container << 8 | probe as usize)
            }
            Stream::MetricsPhase => numbered(134, 0),
            Stream::MetricsJitter => numbered(135, 0),
            Stream::TemplateHash => 0,
            Stream::NameSuffix => 1,
            Stream::UidAndIp => 2,
        }
    }
}
