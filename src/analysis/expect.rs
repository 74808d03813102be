//! Holds a simulation to a scenario's `expect`.

use std::collections::BTreeMap;

use super::agenda::{Agenda, Tally, drifts};
use super::fields::{self, Object, Reading};
use crate::cluster::{Exceeded, simulate};
use crate::kernel::Time;
use crate::spec::{
    Claim, Expectation, Field, Moment, Origin, PodSelection, Scenario, Span, Subject, Wanted,
};
use crate::trace::{Body, Detail, PodLine, Record, Row, Settled, Sink, Timeline};

/// An expectation that did not hold.
#[derive(Clone, Debug)]
pub struct Unmet {
    /// Its place among the scenario's.
    pub index: usize,
    pub origin: Origin,
    pub seed: u64,
    pub moment: Moment,
    /// When it was found not to hold.
    pub at: Time,
    pub mismatch: Mismatch,
    pub harm: String,
}

/// A claim beside what was there.
#[derive(Clone, Debug)]
pub enum Mismatch {
    Absent {
        subject: String,
    },
    Differs {
        subject: String,
        field: String,
        wanted: String,
        seen: String,
        /// It is an amount, and too small.
        is_below: bool,
    },
}

/// How an expectation with a moment stands.
#[derive(Clone, Default)]
struct Standing {
    /// Nothing that comes later can change it.
    is_final: bool,
    /// What was wrong at the last look, and when that was.
    failure: Option<(Time, Mismatch)>,
}

impl Standing {
    fn is_below(&self) -> bool {
        matches!(
            self.failure,
            Some((_, Mismatch::Differs { is_below: true, .. }))
        )
    }
}

struct Judge<'a> {
    scenario: &'a Scenario,
    settled: Settled,
    /// Only where an expectation is about a run.
    timeline: Option<Timeline>,
    /// One for each expectation.
    verdicts: Vec<Standing>,
    agenda: Agenda,
    /// The tally of each open expectation about pods.
    tallies: BTreeMap<usize, Tally>,
}

/// Simulates the scenario, and returns each expectation that it does not meet.
pub fn judge(scenario: &Scenario) -> Result<Vec<Unmet>, Exceeded> {
    let is_of_a_run = |each: &Expectation| matches!(each.subject, Subject::Run { .. });
    let mut judge = Judge {
        scenario,
        settled: Settled::default(),
        timeline: scenario
            .expect
            .iter()
            .any(is_of_a_run)
            .then(Timeline::default),
        verdicts: vec![Standing::default(); scenario.expect.len()],
        agenda: Agenda::new(&scenario.expect, scenario.duration),
        tallies: BTreeMap::new(),
    };
    simulate(scenario, &mut judge)?;
    judge.look(judge.settled.until(scenario.duration));

    let mut unmet = Vec::new();
    for (index, expectation) in scenario.expect.iter().enumerate() {
        if let Some((at, mismatch)) = judge.failure(expectation, &judge.verdicts[index]) {
            unmet.push(Unmet {
                index,
                origin: expectation.origin.clone(),
                seed: scenario.seed,
                moment: expectation.moment,
                at,
                mismatch,
                harm: expectation.harm.clone(),
            });
        }
    }
    Ok(unmet)
}

impl Sink for Judge<'_> {
    fn record(&mut self, record: Record) {
        if let Some(span) = self.settled.ended_by(&record) {
            self.look(span);
        }
        if let Some(timeline) = &mut self.timeline {
            timeline.note(&record);
        }
        self.touch(&record.body);
        self.settled.apply(record);
    }

    fn detail(&self) -> Detail {
        Detail::Counts
    }
}

impl Judge<'_> {
    /// Notes the expectations that a record may decide.
    fn touch(&mut self, body: &Body) {
        let object = match body {
            Body::Row(row) => return self.touch_pod(row),
            Body::Workload(status) | Body::Controller(status) => status.about.id(),
            Body::Endpoints(endpoints) => endpoints.service.id(),
            Body::Object(object) => object.about.id(),
            Body::Budget(budget) => budget.about.id(),
            Body::Autoscaler(autoscaler) => autoscaler.about.id(),
            Body::Node(change) => change.id(),
            _ => return,
        };
        self.agenda.touch(&object, |_| true);
        if let Some((cron_job, _)) = object.cron_job() {
            self.agenda.touch(&cron_job, |_| true);
        }
    }

    fn touch_pod(&mut self, row: &Row) {
        let workloads = &self.scenario.workloads;
        let owner = &workloads[row.spec.expect("a simulated row has one")].id;
        self.agenda.touch(owner, |index| {
            let expectation = &self.scenario.expect[index];
            let Subject::Pods { pods, container } = &expectation.subject else {
                return true;
            };
            if !pods.includes(&row.pod, row.spec, workloads) {
                return false;
            }
            let tally = self.tallies.get_mut(&index).expect("it is open");
            tally.note(
                row,
                meets(expectation, row, container.as_deref(), &self.settled),
            );
            let is_undecided = matches!(expectation.moment, Moment::During(_));
            tally.all_pass() != Some(is_undecided)
        });
    }

    /// Tests what is to hold at some time in the span, through which the state has not changed.
    fn look(&mut self, held: Span) {
        for index in self.agenda.take_due(held) {
            let expectation = &self.scenario.expect[index];
            if let Moment::During(span) | Moment::Within(span) = expectation.moment
                && !self.verdicts[index].is_final
                && let Some(overlap) = span.overlap(held)
            {
                let mut verdict = self.verdict(expectation, overlap.min);
                if !verdict.is_final && drifts(expectation) {
                    verdict = self.verdict_after_drift(expectation, overlap, verdict);
                }
                let is_open = !verdict.is_final && span.max > held.max;
                self.agenda.set_open(index, expectation, is_open);
                if !is_open {
                    self.tallies.remove(&index);
                } else if !drifts(expectation) && !self.tallies.contains_key(&index) {
                    self.tallies.insert(index, self.tally(expectation));
                }
                self.verdicts[index] = verdict;
            }
        }
    }

    fn tally(&self, expectation: &Expectation) -> Tally {
        let mut tally = Tally::default();
        if let Subject::Pods { pods, container } = &expectation.subject {
            for row in self.settled.state.rows_of(pods, &self.scenario.workloads) {
                tally.note(
                    row,
                    meets(expectation, row, container.as_deref(), &self.settled),
                );
            }
        }
        tally
    }

    /// One failure decides `during`, and one success decides `by`.
    fn verdict(&self, expectation: &Expectation, at: Time) -> Standing {
        let result = self.test(expectation, at);
        Standing {
            is_final: match expectation.moment {
                Moment::During(_) => result.is_err(),
                _ => result.is_ok(),
            },
            failure: result.err().map(|mismatch| (at, mismatch)),
        }
    }

    /// An amount moves one way through the span, so it may pass through its range between the ends.
    fn verdict_after_drift(
        &self,
        expectation: &Expectation,
        mut span: Span,
        first: Standing,
    ) -> Standing {
        let last = self.verdict(expectation, span.max);
        while !last.is_final
            && first.is_below() != last.is_below()
            && span.max - span.min > Time::MILLISECOND
        {
            let middle = span.min + (span.max - span.min) / 2;
            match self.verdict(expectation, middle) {
                verdict if verdict.is_final => return verdict,
                verdict if verdict.is_below() == first.is_below() => span.min = middle,
                _ => span.max = middle,
            }
        }
        last
    }

    /// Once the run is over.
    fn failure(&self, expectation: &Expectation, verdict: &Standing) -> Option<(Time, Mismatch)> {
        let end = self.scenario.duration;
        match expectation.moment {
            Moment::End => Some((end, self.test(expectation, end).err()?)),
            Moment::During(span) | Moment::Within(span) if span.min > end => {
                let too_short = Mismatch::Differs {
                    subject: "the run".into(),
                    field: "end".into(),
                    wanted: format!("{}..", span.min),
                    seen: end.to_string(),
                    is_below: true,
                };
                Some((span.min, too_short))
            }
            _ => verdict.failure.clone(),
        }
    }

    fn test(&self, expectation: &Expectation, now: Time) -> Result<(), Mismatch> {
        let claims = &expectation.claims;
        match &expectation.subject {
            Subject::Object(id) => match Object::find(&self.settled.state, id) {
                Some(object) => {
                    // A CronJob has no conditions of its own.
                    let read = |claim: &Claim| match claim.field {
                        Field::Conditions
                            if let Some(job) = Object::newest_job(&self.settled.state, id) =>
                        {
                            job.read(claim, now)
                        }
                        _ => object.read(claim, now),
                    };
                    hold(claims, || id.qualified(), read)
                }
                None => hold_absent(claims, id.qualified()),
            },
            Subject::Pods { pods, container } => {
                self.test_pods(claims, pods, container.as_deref(), now)
            }
            Subject::Run {
                pods,
                container,
                run,
            } => self.test_runs(claims, pods, container, *run),
        }
    }

    fn test_pods(
        &self,
        claims: &[Claim],
        pods: &PodSelection,
        container: Option<&str>,
        now: Time,
    ) -> Result<(), Mismatch> {
        let rows = self.settled.state.selected(pods, &self.scenario.workloads);
        if rows.is_empty() {
            return hold_absent(claims, pods.to_string());
        }
        rows.into_iter()
            .try_for_each(|row| test_pod(claims, row, container, &self.settled, now))
    }

    /// Pods that are gone count only when there is no other.
    fn test_runs(
        &self,
        claims: &[Claim],
        pods: &PodSelection,
        container: &str,
        number: u32,
    ) -> Result<(), Mismatch> {
        let timeline = self.timeline.as_ref().expect("`judge` keeps one for runs");
        let is_selected =
            |line: &&PodLine| pods.includes(&line.pod, line.spec, &self.scenario.workloads);
        let mut lines: Vec<&PodLine> = timeline.pods.iter().filter(is_selected).collect();
        if lines.is_empty() {
            return hold_absent(claims, pods.to_string());
        }
        if lines.iter().any(|line| line.gone.is_none()) {
            lines.retain(|line| line.gone.is_none());
        }
        for line in lines {
            let subject = || format!("run {number} of {container} in pod/{}", line.pod.name);
            let runs = line.container(container).map(|line| &line.runs);
            match runs.and_then(|runs| runs.get(number as usize)) {
                Some(run) => hold(claims, subject, |claim| fields::of_run(run, claim))?,
                None => hold_absent(claims, subject())?,
            }
        }
        Ok(())
    }
}

fn test_pod(
    claims: &[Claim],
    row: &Row,
    container: Option<&str>,
    settled: &Settled,
    now: Time,
) -> Result<(), Mismatch> {
    let read = |claim: &Claim| {
        let all = settled.state.usage_of(&row.pod, now);
        let own = all.filter(|(usage, _)| container.is_none_or(|name| *usage.container == *name));
        fields::of_usage(own.map(|(_, used)| used), claim).unwrap_or_else(|| {
            match container.map(|name| row.containers.get(name)) {
                None => fields::of_pod(row, claim),
                Some(Some(status)) => fields::of_container(status, claim),
                Some(None) => Reading::Nothing,
            }
        })
    };
    let subject = || match container {
        Some(name) => format!("{name} of pod/{}", row.pod.name),
        None => format!("pod/{}", row.pod.name),
    };
    hold(claims, subject, read)
}

/// Of what is not there, only `exists: false` holds.
fn hold_absent(claims: &[Claim], subject: String) -> Result<(), Mismatch> {
    let is_not_there = Claim {
        field: Field::Exists,
        wanted: Wanted::Flag(false),
    };
    if claims == [is_not_there] {
        Ok(())
    } else {
        Err(Mismatch::Absent { subject })
    }
}

/// Holds a subject that is there to each claim.
fn hold(
    claims: &[Claim],
    subject: impl Fn() -> String,
    read: impl Fn(&Claim) -> Reading,
) -> Result<(), Mismatch> {
    for claim in claims {
        let seen = match claim.field {
            Field::Exists => Reading::Flag(true),
            _ => read(claim),
        };
        if !seen.meets(&claim.wanted) {
            return Err(Mismatch::Differs {
                subject: subject(),
                field: match &claim.wanted {
                    Wanted::Condition(condition) => condition.kind.to_string(),
                    _ => claim.field.to_string(),
                },
                wanted: claim.wanted.to_string(),
                seen: seen.to_string(),
                is_below: seen.is_below(&claim.wanted),
            });
        }
    }
    Ok(())
}

/// Whether the pod meets the claims as things stand.
fn meets(expectation: &Expectation, row: &Row, container: Option<&str>, settled: &Settled) -> bool {
    test_pod(&expectation.claims, row, container, settled, settled.since).is_ok()
}
