//! The regression suite of `init`: scenarios that hold a workload to what it tolerates today.
//!
//! Their numbers are the worst cases of `check`, or of a rollout at the ends of the lags, so they
//! hold on every seed and fail as soon as an edit takes something away.

mod guarded;
mod probes;
mod replacements;
mod serving;
pub mod starter;

use serde_json::{Value, json};

use super::Surroundings;
use super::disturbance::{Disturbance, runs};
use crate::analysis::expect::judge;
use crate::analysis::parallel;
use crate::input::Loaded;
use crate::kernel::Time;
use crate::spec::Scenario;
use guarded::Guarded;

/// The seeds that each scenario is tried on, besides the ends of the lags.
const SEEDS: u64 = 8;

/// One scenario, less its manifests.
#[derive(Clone)]
pub struct Guard {
    /// For its file.
    pub name: String,
    /// What it protects, in a sentence.
    pub description: String,
    /// Its other keys.
    pub keys: Value,
    /// Each has a `harm`.
    pub expect: Vec<Value>,
}

/// The scenarios, and what they cannot protect because the manifests fail it already.
#[derive(Default)]
pub struct Guards {
    pub guards: Vec<Guard>,
    pub gaps: Vec<String>,
}

/// Makes a scenario of a text and the manifests.
pub type LoadText<'a> = &'a (dyn Fn(&str) -> Option<Scenario> + Sync);
/// The same of a guard.
type Load<'a> = &'a (dyn Fn(&Guard) -> Option<Scenario> + Sync);

pub fn guards(loaded: &Loaded, load_text: LoadText<'_>) -> Guards {
    let load: Load<'_> = &|guard| load_text(&starter::guard(guard, loaded, &[]));
    let scenario = &loaded.scenario;
    let surroundings = Surroundings::of_each(scenario);
    let serving = (0..scenario.workloads.len()).filter(|&place| {
        let workload = &scenario.workloads[place];
        !workload.is_job() && workload.helm_hook.is_none() && workload.size(1) > 0
    });
    let each = parallel::map(serving.collect(), |place| {
        let guarded = Guarded::new(loaded, place, &surroundings[place]);
        let mut drafts = Vec::new();
        drafts.extend(probes::slow_start(&guarded));
        drafts.extend(probes::readiness(&guarded));
        drafts.extend(probes::stall(&guarded));
        drafts.extend(probes::hang(&guarded));
        drafts.extend(serving::ports(&guarded));
        drafts.extend(replacements::guard(&guarded, Disturbance::Rollout, load));
        drafts.extend(replacements::guard(&guarded, Disturbance::Drain, load));
        let mut own = Guards::default();
        for draft in drafts {
            own.keep_what_holds(draft, load);
        }
        own
    });
    let mut all = Guards::default();
    for own in each {
        all.guards.extend(own.guards);
        all.gaps.extend(own.gaps);
    }
    all
}

impl Guards {
    fn keep_what_holds(&mut self, mut guard: Guard, load: Load<'_>) {
        let Some(scenario) = load(&guard) else {
            return self
                .gaps
                .push(format!("{}: it cannot be simulated.", guard.name));
        };
        let holds = what_holds(&scenario);
        for (expectation, holds) in std::mem::take(&mut guard.expect).into_iter().zip(holds) {
            if holds {
                guard.expect.push(expectation);
            } else {
                let harm = expectation["harm"].as_str().unwrap_or_default();
                self.gaps.push(format!("{}: {harm}", guard.name));
            }
        }
        if !guard.expect.is_empty() {
            self.guards.push(guard);
        }
    }
}

/// For each expectation, whether it holds in every run.
fn what_holds(scenario: &Scenario) -> Vec<bool> {
    let mut holds = vec![true; scenario.expect.len()];
    for run in runs(scenario, SEEDS) {
        match judge(&run) {
            Ok(unmet) => unmet.iter().for_each(|unmet| holds[unmet.index] = false),
            Err(_) => holds.fill(false),
        }
    }
    holds
}

/// A time as a scenario has it.
fn text(time: Time) -> Value {
    json!(time.to_string())
}

fn span(from: Time, to: Time) -> Value {
    json!(format!("{from}..{to}"))
}

fn whole_seconds_up(time: Time) -> Time {
    time.next_on(Time::ZERO, Time::SECOND)
}

fn whole_minutes_up(time: Time) -> Time {
    time.next_on(Time::ZERO, Time::secs(60))
}
