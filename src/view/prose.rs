//! A cause in words, with its arithmetic.

use crate::kernel::Time;
use crate::spec::plural;
use crate::trace::{Cause, FaultSpell, Obstacle};

const UNPROTECTED: &str = "the startup probe did not protect it: from Kubernetes 1.35, a run that \
    replaces a killed one counts as started until that probe's next tick";

/// A clause that can follow "because" or a colon.
pub fn because(cause: Cause, now: Time) -> String {
    let clause = clause(cause, now);
    match cause {
        Cause::ProbeFailed {
            before_startup: true,
            ..
        } => format!("{clause} ({UNPROTECTED})"),
        _ => clause,
    }
}

fn clause(cause: Cause, now: Time) -> String {
    let ago = |since: Time| (now - since).rounded();
    match cause {
        Cause::ProbeFailed {
            probe, failures: 1, ..
        } => {
            format!("the {probe} probe failed once, which is its threshold")
        }
        Cause::ProbeFailed {
            probe,
            failures,
            period,
            first,
            ..
        } => {
            format!(
                "the {probe} probe failed {failures} times in a row over {}, with a period of {period}",
                ago(first)
            )
        }
        Cause::ImageChanged { .. } => "its image was changed".into(),
        Cause::PostStartFailed { .. } => "its postStart hook failed".into(),
        Cause::Deleted { .. } => "the pod is being deleted".into(),
        Cause::DeadlineExceeded { deadline, .. } => {
            format!("the pod is past its activeDeadlineSeconds of {deadline}")
        }
        Cause::PodFinished { .. } => "no regular container is left to run".into(),
        Cause::BackOff { delay, since } => {
            format!(
                "{} since the exit at {} is under the delay of {delay}",
                ago(since),
                since.rounded()
            )
        }
        Cause::PullBackOff { delay, since } => {
            format!(
                "{} since the pull failed is under the delay of {delay}",
                ago(since)
            )
        }
        Cause::NoExitSeen => "the sync that killed it sees no earlier exit to back off from".into(),
        Cause::RestartAllContainers => "an exit has matched a RestartAllContainers rule".into(),
        Cause::RunsRemoved => {
            "the pod has begun again, and no exit is left to back off from".into()
        }
        Cause::NoBackOffYet { next } => {
            format!("there is no back-off entry yet; this restart makes one of {next}")
        }
        Cause::BackOffReset { last_start, next } => {
            format!(
                "{} since the last start is over 10m, so the back-off has been reset to {next}",
                ago(last_start)
            )
        }
        Cause::BackOffOver { delay, since, next } => {
            format!(
                "{} since the exit at {} covers the delay of {delay}; the next delay is {next}",
                ago(since),
                since.rounded()
            )
        }
        Cause::ProbePassed {
            probe,
            successes: 1,
        } => format!("the {probe} probe passed"),
        Cause::ProbePassed { probe, successes } => {
            format!(
                "the {probe} probe passed {} in a row",
                plural(successes, "time")
            )
        }
        Cause::Running => "it runs, and has no readiness probe".into(),
        Cause::Replaced => "a new run has yet to pass its probes".into(),
        Cause::Exited => "it is not running".into(),
        Cause::ReadinessGate => "a readiness gate changed".into(),
        Cause::NodeLost => "the node has stopped reporting".into(),
        Cause::NodeBack => "the node reports again".into(),
        Cause::KubeletRestarted => {
            "the kubelet has restarted, and takes a probe for failed until it has passed again"
                .into()
        }
        Cause::Rebooted => "its node has rebooted".into(),
        Cause::Unknown => "of something that this podsim does not know".into(),
    }
}

/// The same, with the grace period of a kill.
pub fn with_grace(cause: Cause, now: Time) -> String {
    because(cause, now)
        + &cause
            .grace()
            .map(|grace| format!("; the grace period is {grace}"))
            .unwrap_or_default()
}

/// Why a check fails, as a clause. `startup` is how long the app takes to come up, after which it
/// may wait for a dependency.
pub fn failing(obstacle: Obstacle, startup: Time, waits_for: Option<&str>) -> String {
    let starting = || match startup.rounded() {
        _ if let Some(dependency) = waits_for => {
            format!("the app waits for {dependency}, which is down")
        }
        Time::ZERO => "the app is still starting".to_owned(),
        startup => format!("the app is still starting (it takes {startup})"),
    };
    match obstacle {
        Obstacle::Starting => format!("the connection is refused, since {}", starting()),
        Obstacle::PortClosed { port } => {
            format!("the connection is refused, since nothing listens on port {port}")
        }
        Obstacle::NotRunning => "the connection is refused, since the process has exited".into(),
        Obstacle::Refused => "the connection is refused, since the app has closed its port".into(),
        Obstacle::TimedOut { timeout } => {
            format!("no answer comes within its timeout of {timeout}")
        }
        Obstacle::Backlog { timeout } => {
            format!(
                "it waits behind the backlog of requests for longer than its timeout of {timeout}"
            )
        }
        Obstacle::Status { status } => format!("the app answers with HTTP {status}"),
        Obstacle::NotServing => "the app answers NOT_SERVING".into(),
        Obstacle::CommandFailed { starting: true } => {
            format!("its command fails, since {}", starting())
        }
        Obstacle::CommandFailed { .. } => "its command fails".into(),
        Obstacle::Cut => "the process exits before it answers".into(),
        Obstacle::Unknown => "something that this podsim does not know is in the way".into(),
    }
}

/// What a fault has the app do, as a verb with what follows it.
pub fn misbehaves(fault: &FaultSpell) -> String {
    let what = match &*fault.effect {
        "hang" => "hangs: it still accepts connections, and answers none",
        "pause" => "pauses: it accepts connections, and answers when that ends",
        "slow" => "answers slowly",
        "refuse" => "refuses connections",
        "error" => "cannot be checked",
        _ => "answers with errors",
    };
    let only = if fault.only.is_empty() {
        String::new()
    } else {
        format!(" (only for {})", fault.only)
    };
    let lasts = match (fault.to, fault.every) {
        (Some(to), Some(every)) => {
            format!(", for {} in every {every}", (to - fault.from).rounded())
        }
        (Some(to), None) => format!(", until {}", to.rounded()),
        (None, _) => String::new(),
    };
    format!("{what}{only}{lasts}")
}

/// A latency, which may be far under the tenth of a second that other times are rounded to.
pub fn latency(time: Time) -> String {
    if time < Time::SECOND {
        format!("{}ms", time.millis())
    } else {
        time.rounded().to_string()
    }
}
