//! `capacity`: how much load a Service holds, found by experiment on the simulator.
//!
//! `setup` makes a steady scenario of the user's, and `trial` asks one question of it at one rate.
//! This file searches over rates, `cures` lists what to try, and `report` has the words.

mod cures;
mod first_failures;
mod report;
mod setup;
mod trial;

pub use report::CapacityReport;
pub use setup::{Flags, Subject};
pub use trial::SEEDS;

use crate::analysis::parallel;
use crate::input::Loaded;
use crate::kernel::Time;
use crate::spec::{SPARE_REQUESTS, Scenario, Word};
use cures::Cure;
use first_failures::Failure;
use trial::{Question, Trial};

/// What gives way is looked for at this many times the most that is held.
const PAST_THE_MOST: f64 = 1.2;

/// The scenario that the user's becomes under more flags.
pub trait Source: Sync {
    /// `None` where the flags make it invalid.
    fn load(&self, flags: &Flags) -> Option<Loaded>;

    /// The command that runs it.
    fn command(&self, flags: &Flags) -> String;
}

/// Requests a second.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RateRange {
    /// What is left once chance is allowed for. It is 0 where the model cannot tell.
    pub min: f64,
    /// What holds where requests arrive evenly.
    pub max: f64,
}

/// What `capacity` found of one Service.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServiceCapacity {
    /// Its name.
    pub service: String,
    /// Its namespace.
    pub namespace: String,
    /// The most that fails nothing.
    pub holds: RateRange,
    /// The most at which it is well again after one pod is killed.
    pub holds_less_one: RateRange,
    /// The most at which it is well again after every pod has stalled for a minute.
    pub recovers: RateRange,
    /// A pod serves enough requests in one timeout for rates to say how it goes.
    pub can_tell: bool,
    pods: u32,
    /// What they serve together in a second, and what bounds that.
    capacity: f64,
    bottleneck: String,
    shortest_timeout: Option<Time>,
    /// A rate above what it holds, what fails there in turn, and the command that shows it.
    overload: (f64, Vec<(Time, Failure)>, String),
    /// The one that gains most comes first.
    cures: Vec<Tried>,
}

/// A cure, with the most that it answers each [`Question`] with.
#[derive(Clone, Debug)]
struct Tried {
    cure: Cure,
    most: [f64; 3],
    gain: f64,
    replay: String,
}

/// The greatest rate up to `highest` at which the trial goes well, given that it then does at lower ones.
/// It has three digits, or four where the first is 1.
fn most(trial: &mut Trial, highest: f64) -> f64 {
    let mut step: u64 = 1;
    while highest * 1000.0 >= 2000.0 * step as f64 {
        step *= 10;
    }
    let (mut well, mut unwell) = (0, (highest * 1000.0 + 1e-3) as u64 / step + 1);
    let mut steps = unwell - 1;
    while unwell - well > 1 {
        if trial.goes_well(steps * step) {
            well = steps;
        } else {
            unwell = steps;
        }
        steps = well.midpoint(unwell);
    }
    (well * step) as f64 / 1000.0
}

/// The answer to each [`Question`], where each pod keeps `spare` requests a second free.
fn answers(source: &dyn Source, subject: &Subject, cure: &Flags, spare: f64) -> Option<[f64; 3]> {
    let trial = |question| Trial::new(source, subject, cure, question, spare);
    let mut steady = trial(Question::Holds)?;
    let (_, capacity) = steady.pods_and_capacity()?;
    let holds = most(&mut steady, capacity);
    let others = vec![Question::HoldsLessOne, Question::Recovers];
    let others = parallel::map(others, |question| Some(most(&mut trial(question)?, holds)));
    Some([holds, others[0]?, others[1]?])
}

fn try_cure(
    source: &dyn Source,
    subject: &Subject,
    cure: Cure,
    as_it_is: [f64; 3],
) -> Option<Tried> {
    let most = answers(source, subject, &cure.flags, 0.0)?;
    let gain = |question: &Question| most[*question as usize] - as_it_is[*question as usize];
    let shown = Question::ALL
        .iter()
        .max_by(|one, other| gain(one).total_cmp(&gain(other)))?;
    let flags = subject.flags(&cure.flags, *shown, most[*shown as usize]);
    Some(Tried {
        gain: Question::ALL.iter().map(gain).sum(),
        replay: source.command(&flags),
        cure,
        most,
    })
}

/// `None` where no rate is too much for its pods.
pub fn measure(
    source: &dyn Source,
    scenario: &Scenario,
    subject: &Subject,
) -> Option<ServiceCapacity> {
    let none = Flags::default();
    let mut steady = Trial::new(source, subject, &none, Question::Holds, 0.0)?;
    let (pods, capacity) = steady.pods_and_capacity()?;
    let shortest_timeout = scenario.shortest_timeout(&subject.traffic);
    let spare = shortest_timeout.map_or(0.0, |timeout| SPARE_REQUESTS / timeout.as_secs_f64());
    let can_tell = capacity > spare * f64::from(pods);
    let both = parallel::map(vec![0.0, spare], |spare| {
        (can_tell || spare == 0.0).then(|| answers(source, subject, &none, spare))?
    });
    let (max, min) = (both[0]?, both[1].unwrap_or_default());
    let range = |question: Question| RateRange {
        min: min[question as usize].min(max[question as usize]),
        max: max[question as usize],
    };
    let cures = cures::cures(scenario, subject, shortest_timeout);
    let cures = parallel::map(cures, |cure| try_cure(source, subject, cure, max));
    let mut cures: Vec<Tried> = cures.into_iter().flatten().collect();
    cures.sort_by(|one, other| other.gain.total_cmp(&one.gain));

    let holds = range(Question::Holds);
    let too_much =
        (if holds.max > 0.0 { holds.max } else { capacity } * PAST_THE_MOST * 1000.0).ceil();
    let failures = steady.first_failures(too_much as u64);
    let replay = source.command(&subject.flags(&none, Question::Holds, too_much / 1000.0));
    Some(ServiceCapacity {
        service: subject.traffic.service.name.clone(),
        namespace: subject.traffic.service.namespace.clone(),
        holds,
        holds_less_one: range(Question::HoldsLessOne),
        recovers: range(Question::Recovers),
        can_tell,
        pods,
        capacity,
        bottleneck: report::bottleneck(&subject.servers.first()?.costs),
        shortest_timeout,
        overload: (too_much / 1000.0, failures, replay),
        cures,
    })
}
