//! A container's figures as a few sentences. Each gives the worst case.

use super::words::reason;
use crate::check::{Checked, Figure, Unbounded};
use crate::kernel::Time;
use crate::spec::ProbeKind;

/// A restart that may be this much less patient than the first start is worth a mention.
const NOTABLY_LESS: Time = Time::secs(2);

pub fn sentences(checked: &Checked) -> Vec<String> {
    let mut all = vec![
        survives(checked),
        becomes_ready(checked),
        hang(checked),
        deletion(checked),
    ];
    if let Some(drain) = &checked.drain {
        all.push(format!("Under its budget, a node's drain takes {} at best, and {} at worst: with every pod on that node, and each using its whole grace period. A slow start adds to that.", drain.span.min, drain.span.max));
    }
    all
}

fn worst(checked: &Checked, figure: Figure) -> Result<Time, Unbounded> {
    Ok(*figure.worst(&checked.figures.get(figure)?.span))
}

fn survives(checked: &Checked) -> String {
    let start = match (
        worst(checked, Figure::SlowestStart),
        worst(checked, Figure::SlowestRestart),
    ) {
        (Ok(_), _) if checked.container().post_start_needs_app() => {
            "only an instant start, since its postStart hook asks the app at once,".to_owned()
        }
        (Ok(first), Ok(later)) if first - later >= NOTABLY_LESS => {
            format!("a start of {first} ({later} on a restart)")
        }
        (Ok(first), later) => format!("a start of {}", first.min(later.unwrap_or(first))),
        (Err(Unbounded::PodEnds), _) => {
            return "Its probes could not be tried: the pod does not get that far.".to_owned();
        }
        (Err(_), _) => "any start".to_owned(),
    };
    match worst(checked, Figure::LongestStall) {
        Ok(stall) => format!("It survives {start} and a stall of {stall}."),
        Err(Unbounded::PodEnds) => format!(
            "It survives {start}. A stall could not be tried: the pod does not get that far."
        ),
        Err(_) => format!("It survives {start} and any stall."),
    }
}

fn becomes_ready(checked: &Checked) -> String {
    match worst(checked, Figure::UpToReady) {
        Ok(wait) => format!("It is Ready within {wait} of being up."),
        Err(Unbounded::NoProbe(_)) => "It is Ready as soon as it runs, up or not.".to_owned(),
        Err(why) => format!("It does not become Ready: {}.", reason(why)),
    }
}

fn hang(checked: &Checked) -> String {
    match (
        worst(checked, Figure::HangToUnready),
        worst(checked, Figure::HangToRestart),
    ) {
        (Ok(unready), Ok(restart)) => {
            format!("A hang makes it unready within {unready}, and restarts it within {restart}.")
        }
        (Ok(unready), Err(why)) => format!(
            "A hang makes it unready within {unready}, and never restarts it ({}).",
            reason(why)
        ),
        (Err(why), Ok(restart)) => format!(
            "A hang restarts it within {restart}, and until then it stays Ready ({}).",
            reason(why)
        ),
        (Err(Unbounded::NoProbe(_)), Err(Unbounded::NoProbe(ProbeKind::Liveness))) => {
            "A hang is never noticed (no liveness or readiness probe).".to_owned()
        }
        (Err(one), Err(other)) if one == other => {
            format!("A hang is never noticed ({}).", reason(one))
        }
        (Err(one), Err(other)) => format!(
            "A hang is never noticed ({}; {}).",
            reason(other),
            reason(one)
        ),
    }
}

fn deletion(checked: &Checked) -> String {
    let figures = &checked.figures;
    let (Some(term), Some(kill)) = (
        figures.span(Figure::DeleteToTerm),
        figures.span(Figure::DeleteToKill),
    ) else {
        return "A deletion could not be tried: the pod does not get that far.".to_owned();
    };
    let term = match term.min {
        Time::ZERO => format!("within {}", term.max),
        least => format!("after {least} to {}", term.max),
    };
    format!(
        "A deletion sends SIGTERM {term}, and SIGKILL after {}.",
        kill.min
    )
}
