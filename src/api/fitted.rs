//! An incident as a regression test.

use std::collections::BTreeSet;

use super::{Diagnosis, Error, Files, PlotFormat, PlotOptions, Scenario, Trace};
use crate::analysis::expect::judge;
use crate::diagnose::replay::scenario::{Draft, entry};
use crate::diagnose::replay::{Replay, observed_timeline};
use crate::input::Options;
use crate::kernel::Time;
use crate::spec::Span;
use crate::trace::{Body, Header, Observed, PodRef, Record, Sink};

const SEEDS: i64 = 32;
/// The search stops early where the seeds together would simulate more than this for each pod.
const SEARCHED_TIME: Time = Time::secs(10 * 86_400);
/// Enough to show the next restart at the longest back-off.
const PLOTTED_FORECAST: Time = Time::secs(330);
const NAME: &str = "<fitted scenario>";

/// A scenario with the app of each problem's best explanation, whose `expect` holds what was observed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FittedScenario {
    /// What `podsim diagnose --out` writes.
    pub yaml: String,
    /// The same, ready to be run.
    pub scenario: Scenario,
    /// What the output shows of those pods, on the scenario's clock.
    pub observed: Trace,
    /// How many observations the simulation does not meet exactly. The YAML names each.
    pub misses: usize,
    /// The fixes, as settings for [`Scenario::set`]. It is empty where podsim has none.
    pub fixes: Vec<String>,
    /// When each next restart comes, on the scenario's clock.
    forecasts: Vec<(String, Span)>,
    /// Why the rows of the output could not be placed in time.
    unplaced: Option<Error>,
}

impl FittedScenario {
    /// What `podsim diagnose --plot` writes: what was observed, above the fitted run.
    pub fn plot(&self, format: PlotFormat) -> Result<Vec<u8>, Error> {
        if let Some(error) = &self.unplaced {
            return Err(error.clone());
        }
        let until = self
            .scenario
            .end()
            .min(self.observed.end() + PLOTTED_FORECAST);
        let fitted = self.scenario.clone().duration(until.into());
        let options = PlotOptions {
            forecasts: self.forecasts.clone(),
            ..PlotOptions::default()
        };
        let runs = vec![
            ("observed".to_owned(), self.observed.play()),
            ("fitted".to_owned(), fitted.into()),
        ];
        options.plot(runs, format)
    }
}

fn load(yaml: &str) -> Result<Scenario, Error> {
    Files::from_yaml(NAME, yaml)?.load(&Options::default())
}

/// For each of the scenario's expectations, whether it is met.
fn met(scenario: &Scenario) -> Result<Vec<bool>, Error> {
    let scenario = scenario.runnable()?;
    let unmet = judge(scenario).map_err(Error::exceeded)?;
    let each = scenario.expect.iter();
    Ok(each
        .map(|own| {
            !unmet
                .iter()
                .any(|unmet| unmet.origin.line == own.origin.line)
        })
        .collect())
}

impl Diagnosis {
    /// Searches for the seed that meets most of the observations. It is an error if no problem can
    /// be simulated, as an eviction cannot.
    pub fn fit(&self) -> Result<FittedScenario, Error> {
        let replay = Replay::of(&self.report);
        let draft = Draft::of(&replay, self.version());
        let nothing = || {
            Error::invalid("the output shows too little of these pods to make a scenario of them")
        };
        if draft.observations.is_empty() {
            return Err(nothing());
        }
        let observations = draft.observations.iter();
        let both = observations.flat_map(|each| {
            [
                entry(&each.exact),
                entry(each.wider.as_ref().unwrap_or(&each.exact)),
            ]
        });
        let trial = load(&draft.text(0, &both.collect::<Vec<_>>()))?;

        let misses = |met: &[bool]| met.iter().filter(|&&is_met| !is_met).count();
        let mut best = (0, met(&trial)?);
        for seed in 1..(SEARCHED_TIME.millis() / trial.end().millis()).min(SEEDS) as u64 {
            if misses(&best.1) == 0 {
                break;
            }
            let met = met(&trial.clone().seed(seed))?;
            if misses(&met) < misses(&best.1) {
                best = (seed, met);
            }
        }

        let (seed, met) = best;
        if !met.contains(&true) {
            return Err(nothing());
        }
        let mut expect = Vec::new();
        for (observation, met) in draft.observations.iter().zip(met.chunks(2)) {
            if met[0] {
                expect.push(entry(&observation.exact));
            } else {
                expect.push(format!(
                    "# Observed, but not met by the simulation: {}",
                    entry(&observation.exact)
                ));
                expect.extend(observation.wider.as_ref().filter(|_| met[1]).map(entry));
            }
        }
        let yaml = draft.text(seed, &expect);
        Ok(FittedScenario {
            scenario: load(&yaml)?,
            yaml,
            fixes: draft.fixes(&self.report.problems),
            observed: self.observed(&replay),
            forecasts: self.forecasts(replay.now),
            unplaced: self.transcript.as_ref().err().cloned(),
            misses: met.chunks(2).filter(|met| !met[0]).count(),
        })
    }

    fn forecasts(&self, now: Time) -> Vec<(String, Span)> {
        let problems = &self.report.problems;
        let forecasts = problems.iter().filter_map(|problem| {
            let label = match problem.pods().first().filter(|_| problems.len() > 1) {
                Some(pod) => format!("next restart of {pod}"),
                None => "next restart".to_owned(),
            };
            let Span { min, max } = problem.next_restart?;
            Some((
                label,
                Span {
                    min: now + min,
                    max: now + max,
                },
            ))
        });
        forecasts.collect()
    }

    /// A pod's rows are its history, unless there is only one and its containers tell more.
    fn observed(&self, replay: &Replay) -> Trace {
        let transcript = self.transcript.as_ref().ok().and_then(Option::as_ref);
        let mut rows = RowsOf::default();
        for case in replay
            .replicas
            .iter()
            .flat_map(|replicas| &replicas.watched[0].cases)
        {
            let pod = &case.pod;
            let is_it = |id: &PodRef| Some(&id.name) == pod.name.as_ref();
            let has_runs = pod
                .containers
                .iter()
                .any(|it| it.last.is_some() || it.running_since().is_some());
            if transcript
                .is_some_and(|transcript| transcript.rows_of(is_it) > usize::from(has_runs))
            {
                rows.names.extend(pod.name.clone());
            } else {
                rows.records
                    .extend(observed_timeline(pod, pod.clock.now - replay.now));
            }
        }
        let mut header = Header {
            duration: Some(replay.now),
            ..Header::default()
        };
        if let Some(transcript) = transcript.filter(|_| !rows.names.is_empty()) {
            let shift = replay.now - transcript.end();
            transcript.play(shift, &mut rows);
            header = transcript.header(shift);
        }
        let mut records = rows.records;
        records.sort_by_key(|record| record.t);
        // A pod that is days old is drawn from a little before the first that is known of it.
        let first = records.first().map_or(Time::ZERO, |first| first.t);
        let shown = replay.now - first + PLOTTED_FORECAST;
        let observed: &mut Observed = header.observed.get_or_insert_default();
        observed.begins = if first > shown {
            first - shown / 10
        } else {
            Time::ZERO
        };
        Trace::new(header, records, replay.now)
    }
}

/// Keeps the records of the pods with these names.
#[derive(Default)]
struct RowsOf {
    names: BTreeSet<String>,
    records: Vec<Record>,
}

impl Sink for RowsOf {
    fn record(&mut self, record: Record) {
        let name = match &record.body {
            Body::Row(row) => &row.pod.name,
            Body::Sighting(sighting) => &sighting.pod.name,
            Body::Event(event) => event.about.object.trim_start_matches("pod/"),
            _ => return,
        };
        if self.names.contains(name) {
            self.records.push(record);
        }
    }
}
