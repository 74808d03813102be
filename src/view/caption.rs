//! The sentences below a picture.

use super::chart::Side;
use crate::kernel::Time;
use crate::spec::plural;

const MOST_ASSUMPTIONS: usize = 3;

/// `end` is how far the side is drawn.
pub fn caption(side: &Side<'_>, end: Time) -> Vec<String> {
    let (header, mut lines) = (side.header, Vec::new());
    for (service, requests) in &side.timeline.requests {
        let (failed, (sent, _)) = (requests.failed_by(side.end), requests.by(side.end));
        let service = service.qualified();
        lines.push(format!("{failed} of {sent} requests to {service} failed."));
    }
    if !header.is_recording() {
        lines.push(format!("Simulated: {}.", header.provenance()));
    } else if !header.is_transcript() {
        lines.push("Recorded on a real cluster. A failed check has a mark only where its event got through the kubelet's rate limit.".to_owned());
    }
    if let Some(observed) = &header.observed {
        lines.extend(observed.notes.iter().chain(&observed.warnings).cloned());
    }
    if header.duration.is_none() && end > side.end.max(Time::SECOND) {
        lines.push(format!(
            "The last record is at {}, and its state is drawn on from there.",
            side.end.rounded()
        ));
    }
    if let Some(given) = side.given.filter(|given| !given.flags.is_empty()) {
        lines.push(format!("Given: {}", given.flags.join(" ")));
    }
    let mut assumptions = header.assumptions.iter();
    // One more takes no more room than to say that it is left out.
    let room = MOST_ASSUMPTIONS + usize::from(assumptions.len() == MOST_ASSUMPTIONS + 1);
    let named = assumptions.by_ref().take(room);
    lines.extend(named.map(|assumption| format!("Assumed of {}.", assumption.text)));
    if let more @ 1.. = assumptions.len() {
        lines.push(format!(
            "The run makes {}.",
            plural(more as u64, "more assumption")
        ));
    }
    lines
}

/// What holds for one side only is marked with its letter.
pub fn merge(ours: &[String], theirs: &[String]) -> Vec<String> {
    let own = |letter: &str, lines: &[String], others: &[String]| -> Vec<String> {
        let own = lines.iter().filter(|line| !others.contains(line));
        own.map(|line| format!("{letter}: {line}")).collect()
    };
    let shared = ours.iter().filter(|line| theirs.contains(line)).cloned();
    [
        own("A", ours, theirs),
        own("B", theirs, ours),
        shared.collect(),
    ]
    .concat()
}
