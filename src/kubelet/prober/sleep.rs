//! An optimisation, and no part of Kubernetes: a worker whose next ticks would change nothing
//! sleeps, and wakes as if it had taken them. So a healthy pod costs the same for a year as for an
//! hour. Where nobody wants each failure, it sleeps through those that decide nothing too. Under
//! `--checks` no worker sleeps, and `cluster/sleep_properties.rs` holds all ways equal.

use super::handler::run_probe;
use super::ticker::{Awaiting, InFlightProbe};
use super::worker::DoProbe;
use super::{Results, Target, Worker};
use crate::kernel::{Deadline, Time};
use crate::kubelet::{ContainerId, Context, ProbeId};
use crate::spec::ProbeKind;
use crate::trace::{Detail, ProbeResult};

/// What the ticks that are slept through would have done.
#[derive(Clone, Copy)]
pub enum Sleep {
    Idle,
    /// Each would have sent a check that `server` passes after this long.
    Passing {
        takes: Time,
        server: ContainerId,
    },
    /// Each would have failed at once, with nothing to come of it but one more in the count.
    Failing,
}

/// Puts a worker that awaits a tick to sleep, if it can be.
pub fn try_sleep(worker: &mut Worker, results: &Results, target: Target<'_>, cx: &Context<'_>) {
    let fails_until = std::mem::take(&mut worker.fails_until);
    let is_due = worker.ticker.due.has_come(cx.now);
    if is_due || target.runtime.is_kubelet_away || cx.detail == Detail::Checks {
        return;
    }
    if let Some((sleep, until)) = plan(worker, fails_until, results, target, cx) {
        let ticker = &mut worker.ticker;
        ticker.awaiting = Awaiting::Sleep(sleep);
        ticker.due = until.time().map(|time| ticker.first_tick_from(time)).into();
    }
}

/// How the worker may sleep from its next tick on, and until when if nothing wakes it.
fn plan(
    worker: &Worker,
    fails_until: Time,
    results: &Results,
    target: Target<'_>,
    cx: &Context<'_>,
) -> Option<(Sleep, Deadline)> {
    let tick = worker.ticker.next_tick;
    let probe = worker.probe(target);
    let has_cached = |result| results.is(worker.rule.kind, worker.rule.run, result);
    match worker.do_probe(target, tick) {
        DoProbe::Idle => Some((Sleep::Idle, Deadline::UNSET)),
        DoProbe::WaitUntil(time) => Some((Sleep::Idle, Deadline::at(time))),
        DoProbe::NotRunning
            if has_cached(ProbeResult::Failure) && !worker.would_quit(target, cx.traits) =>
        {
            Some((Sleep::Idle, Deadline::UNSET))
        }
        DoProbe::Run if fails_until > tick && cx.detail < Detail::Probes => {
            let is_unready =
                worker.rule.kind == ProbeKind::Readiness && has_cached(ProbeResult::Failure);
            let deciding_tick = if is_unready && cx.detail < Detail::Decisions {
                Time::NEVER
            } else {
                let to_come = probe
                    .failure_threshold
                    .saturating_sub(worker.rule.failures() + 1);
                tick + probe.period_seconds * i64::from(to_come)
            };
            Some((Sleep::Failing, Deadline::at(deciding_tick.min(fails_until))))
        }
        DoProbe::Run
            if has_cached(ProbeResult::Success) && worker.rule.is_steadily_passing(probe) =>
        {
            let outcome = run_probe(worker, target, tick, cx);
            let passes_in_time = outcome.failure.is_none() && outcome.takes < probe.period_seconds;
            let sleep = Sleep::Passing {
                takes: outcome.takes,
                server: outcome.server,
            };
            passes_in_time.then_some((sleep, Deadline::at(outcome.holds_until)))
        }
        DoProbe::NewContainer(_) | DoProbe::NotRunning | DoProbe::Run => None,
    }
}

/// Whether it sleeps through ticks that would send no check.
pub fn is_idle(worker: &Worker) -> bool {
    matches!(worker.ticker.awaiting, Awaiting::Sleep(Sleep::Idle))
}

/// Catches up with the ticks that were slept through. The last may have left a check in flight.
pub fn wake(worker: &mut Worker, cx: &Context<'_>) {
    let Awaiting::Sleep(sleep) = worker.ticker.awaiting else {
        return;
    };
    let has_ticked_now = cx.ticks_passed.includes(worker.id());
    let awake_from = if has_ticked_now {
        cx.now + Time::MILLISECOND
    } else {
        cx.now
    };
    count_failures(worker, awake_from);
    let ticker = &mut worker.ticker;
    let first_slept = ticker.next_tick;
    ticker.next_tick = ticker.first_tick_from(awake_from);
    ticker.await_tick(cx.now);

    let began = ticker.next_tick - ticker.period;
    if let Sleep::Passing { takes, server } = sleep
        && began >= first_slept
        && began + takes >= awake_from
    {
        ticker.await_answer(
            InFlightProbe {
                began,
                server,
                failure: None,
                is_held_up: false,
            },
            takes,
        );
    }
}

/// Counts the failures that a worker has slept through, up to the moment from which it is awake.
#[inline(always)]
pub fn count_failures(worker: &mut Worker, awake_from: Time) {
    let ticker = &worker.ticker;
    if let Awaiting::Sleep(Sleep::Failing) = ticker.awaiting {
        let slept = ticker.first_tick_from(awake_from) - ticker.next_tick;
        let ticks = slept.millis() / ticker.period.millis();
        worker
            .rule
            .repeat_last_result(ticks.try_into().unwrap_or(u32::MAX));
    }
}

/// Which of a pod's ticks at this very instant have had their turn, had their workers been awake.
#[derive(Clone, Copy)]
pub enum TicksPassed {
    None,
    UpTo(ProbeId),
    All,
}

impl TicksPassed {
    fn includes(self, tick: ProbeId) -> bool {
        match self {
            TicksPassed::None => false,
            TicksPassed::UpTo(last) => tick <= last,
            TicksPassed::All => true,
        }
    }
}
