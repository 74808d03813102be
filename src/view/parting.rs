//! Where a simulation first parts from what was seen of real pods.

use super::chart::{Chart, Lane, Side};
use super::lanes::totals;
use crate::kernel::Time;
use crate::spec::plural;
use crate::trace::{Steps, Timeline};

/// Two runs of a real cluster differ by this much in the time of one change.
const TOLERANCE: Time = Time::secs(5);

/// One count on both sides.
struct Counts {
    noun: &'static str,
    real: Steps<u64>,
    /// Above 0 where the real one is not known.
    unknown: Steps<u64>,
    simulated: Steps<u64>,
}

impl Counts {
    /// The first moment whose real count the simulation has at no time near it, and the two counts.
    fn first_parting(&self, from: Time, to: Time, tolerance: Time) -> Option<(Time, u64, u64)> {
        let times = |steps: &Steps<u64>| -> Vec<Time> {
            steps.changes().iter().map(|step| step.0).collect()
        };
        let settled = times(&self.simulated)
            .into_iter()
            .map(|time| time + tolerance);
        let mut moments = [
            times(&self.real),
            times(&self.unknown),
            settled.collect(),
            vec![from, to],
        ]
        .concat();
        moments.sort_unstable();
        moments.retain(|now| (from..=to).contains(now) && self.unknown.at(*now) == Some(&0));
        moments.into_iter().find_map(|now| {
            let near = self.simulated.during(now - tolerance, now + tolerance);
            let seen = *self.real.at(now)?;
            let is_met = near.iter().any(|(_, count)| *count == seen);
            (!is_met).then_some((now, seen, *self.simulated.at(now)?))
        })
    }
}

/// The moment, if they part from `from` to `to`, and a sentence. `name` names a moment.
fn parting(
    real: &Timeline,
    simulated: &Timeline,
    (from, to): (Time, Time),
    name: impl Fn(Time) -> String,
) -> (Option<Time>, String) {
    let vagueness = real.pods.iter().map(|pod| pod.vagueness).max();
    let tolerance = TOLERANCE + vagueness.unwrap_or_default().floor(Time::SECOND);
    let doubts = real.pods.iter().filter_map(|pod| pod.doubts.last());
    let unplaced = doubts.filter(|doubt| doubt.1 == Time::NEVER);
    let to = unplaced.map(|doubt| doubt.0).fold(to, Time::min);
    let both = [
        Counts {
            noun: "restart",
            real: totals::restarts(real),
            unknown: totals::unknown_restarts(real),
            simulated: totals::restarts(simulated),
        },
        Counts {
            noun: "Ready pod",
            real: totals::ready_pods(real),
            unknown: totals::unknown_readiness(real),
            simulated: totals::ready_pods(simulated),
        },
    ];
    let partings = both
        .iter()
        .filter_map(|counts| Some((counts.first_parting(from, to, tolerance)?, counts.noun)));
    match partings.min_by_key(|((at, ..), _)| *at) {
        Some(((at, seen, simulated), noun)) => {
            let (moment, seen) = (name(at), plural(seen, noun));
            let sentence = format!(
                "They first part at {moment}, where the cluster has {seen} and the simulation {simulated}."
            );
            (Some(at), sentence)
        }
        None => {
            let sentence = format!(
                "Wherever the real Ready pods and restarts are known, the simulation has them within {tolerance}."
            );
            (None, sentence)
        }
    }
}

impl Chart {
    /// Marks the real kills, and where the two first part, in the simulated panel. Returns a sentence.
    pub(super) fn compare(&mut self, sides: &[Side<'_>]) -> String {
        let simulated = usize::from(sides[0].header.is_recording());
        let real = &sides[1 - simulated];
        let shown = self
            .panels
            .iter()
            .map(|panel| panel.end)
            .fold(real.end, Time::min);
        let window = (self.start.max(real.begins()), shown);
        let (at, sentence) = parting(real.timeline, sides[simulated].timeline, window, |at| {
            self.name_of(at)
        });
        let real_lanes = &self.panels[1 - simulated].lanes;
        let marks = |of: fn(&Lane) -> &Vec<Time>| real_lanes.iter().flat_map(of).copied().collect();
        let observed = Lane {
            label: "observed".to_owned(),
            kills: marks(|lane| &lane.kills),
            restarts: marks(|lane| &lane.restarts),
            ..Lane::default()
        };
        if !observed.kills.is_empty() || !observed.restarts.is_empty() {
            self.panels[simulated].lanes.insert(0, observed);
        }
        if let Some(at) = at {
            for panel in &mut self.panels {
                let place = panel.actions.partition_point(|action| action.0 <= at);
                panel
                    .actions
                    .insert(place, (at, "they first part".to_owned()));
            }
        }
        sentence
    }
}
