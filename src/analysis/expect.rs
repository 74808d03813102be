//! Holds a simulation to a scenario's `expect`.

use crate::cluster::{Exceeded, simulate};
use crate::kernel::Time;
use crate::spec::{
    Claim, Condition, Expectation, Field, Moment, ObjectId, Origin, PodSelection, Reason, Scenario,
    Span, Subject,
};
use crate::trace::{Conditions, ContainerStatus, Detail, Record, Row, Run, Sink, State, Timeline};

#[derive(Clone, Debug)]
pub struct Unmet {
    pub origin: Origin,
    pub seed: u64,
    pub moment: Moment,
    /// When it was found not to hold.
    pub at: Time,
    pub mismatch: Mismatch,
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub subject: String,
    pub field: String,
    pub wanted: String,
    pub seen: String,
}

/// What a field holds.
enum Seen {
    Text(String),
    Count(u64),
    Time(Time),
    Nothing,
}

struct Judge<'a> {
    scenario: &'a Scenario,
    state: State,
    /// Only where an expectation is about a run.
    timeline: Option<Timeline>,
    now: Time,
    /// For each expectation, whether it is decided, and what was last found wrong with it.
    verdicts: Vec<(bool, Option<(Time, Mismatch)>)>,
}

pub fn judge(scenario: &Scenario) -> Result<Vec<Unmet>, Exceeded> {
    let has_runs = scenario
        .expect
        .iter()
        .any(|expectation| matches!(expectation.subject, Subject::Run { .. }));
    let (timeline, verdicts) = (
        has_runs.then(Timeline::default),
        vec![(false, None); scenario.expect.len()],
    );
    let mut judge = Judge {
        scenario,
        state: State::default(),
        timeline,
        now: Time::ZERO,
        verdicts,
    };
    simulate(scenario, &mut judge)?;
    judge.hold_until(scenario.duration);
    let unmet = scenario
        .expect
        .iter()
        .zip(&judge.verdicts)
        .filter_map(|(expectation, verdict)| {
            let (at, mismatch) = match expectation.moment {
                Moment::End => (
                    scenario.duration,
                    judge.test(expectation, scenario.duration).err()?,
                ),
                Moment::During(span) if span.min > scenario.duration => (
                    span.min,
                    Mismatch {
                        subject: "the run".into(),
                        field: "end".into(),
                        wanted: format!("{}..", span.min),
                        seen: scenario.duration.to_string(),
                    },
                ),
                _ => verdict.1.clone()?,
            };
            Some(Unmet {
                origin: expectation.origin.clone(),
                seed: scenario.seed,
                moment: expectation.moment,
                at,
                mismatch,
            })
        });
    Ok(unmet.collect())
}

impl Sink for Judge<'_> {
    fn record(&mut self, record: Record) {
        if record.t > self.now {
            self.hold_until(record.t - Time::MILLISECOND);
            self.now = record.t;
        }
        self.timeline
            .iter_mut()
            .for_each(|timeline| timeline.note(&record));
        self.state.apply(record);
    }

    fn detail(&self) -> Detail {
        Detail::Counts
    }
}

impl Judge<'_> {
    /// The state holds from `now` to `last`. One that does not outlast its instant is never looked at.
    fn hold_until(&mut self, last: Time) {
        for (index, expectation) in self.scenario.expect.iter().enumerate() {
            let (Moment::During(span) | Moment::Within(span)) = expectation.moment else {
                continue;
            };
            let overlap = Span {
                min: span.min.max(self.now),
                max: span.max.min(last),
            };
            if self.verdicts[index].0 || overlap.min > overlap.max {
                continue;
            }
            // Only the count of failed requests changes between records.
            let drifts = expectation
                .claims
                .iter()
                .any(|claim| matches!(claim, Claim::Count(Field::FailedRequests, _)));
            for at in std::iter::once(overlap.min).chain(drifts.then_some(overlap.max)) {
                let mismatch = self.test(expectation, at).err();
                let is_decided =
                    mismatch.is_some() == matches!(expectation.moment, Moment::During(_));
                self.verdicts[index] = (is_decided, mismatch.map(|mismatch| (at, mismatch)));
                if is_decided {
                    break;
                }
            }
        }
    }

    fn test(&self, expectation: &Expectation, now: Time) -> Result<(), Mismatch> {
        let claims = &expectation.claims;
        match &expectation.subject {
            Subject::Object(id) => match self.object(id, Field::Exists, now) {
                Seen::Nothing => absent(claims, id.qualified()),
                _ => hold(
                    claims,
                    || id.qualified(),
                    |field| self.object(id, field, now),
                    &self.conditions(id),
                ),
            },
            Subject::Pods { pods, container } => {
                let rows = self.state.selected(pods, &self.scenario.workloads);
                rows.iter().try_for_each(|row| match container {
                    Some(name) => {
                        let look = |field| {
                            row.containers
                                .get(name)
                                .map_or(Seen::Nothing, |status| of_container(status, field))
                        };
                        hold(
                            claims,
                            || format!("{name} of pod/{}", row.pod.name),
                            look,
                            &row.conditions,
                        )
                    }
                    None => hold(
                        claims,
                        || format!("pod/{}", row.pod.name),
                        |field| of_pod(row, field, claims),
                        &row.conditions,
                    ),
                })?;
                if rows.is_empty() {
                    absent(claims, pods.to_string())
                } else {
                    Ok(())
                }
            }
            Subject::Run {
                pods,
                container,
                run,
            } => self.test_runs(claims, pods, container, *run),
        }
    }

    fn test_runs(
        &self,
        claims: &[Claim],
        pods: &PodSelection,
        container: &str,
        number: u32,
    ) -> Result<(), Mismatch> {
        let all = self.timeline.iter().flat_map(|timeline| &timeline.pods);
        let mut lines: Vec<_> = all
            .filter(|line| pods.includes(&line.pod, line.spec, &self.scenario.workloads))
            .collect();
        if lines.iter().any(|line| line.gone.is_none()) {
            lines.retain(|line| line.gone.is_none());
        }
        lines.iter().try_for_each(|line| {
            let subject = || format!("run {number} of {container} in pod/{}", line.pod.name);
            match line
                .containers
                .iter()
                .find(|each| *each.name == *container)
                .and_then(|each| each.runs.get(number as usize))
            {
                Some(run) => hold(
                    claims,
                    subject,
                    |field| of_run(run, field),
                    &Conditions::default(),
                ),
                None => absent(claims, subject()),
            }
        })?;
        if lines.is_empty() {
            absent(claims, pods.to_string())
        } else {
            Ok(())
        }
    }

    fn object(&self, id: &ObjectId, field: Field, now: Time) -> Seen {
        let (state, count) = (&self.state, |count: u32| Seen::Count(count.into()));
        match (
            field,
            state.workloads.get(id).map(|status| status.counts),
            state.endpoints.get(id),
            state.objects.get(id),
        ) {
            (_, None, None, None) => Seen::Nothing,
            (Field::FailedRequests, ..) => Seen::Count(
                state
                    .requests
                    .get(id)
                    .map_or(0, |requests| requests.failed_by(now)),
            ),
            (Field::ReadyEndpoints, _, Some(endpoints), _) => count(endpoints.ready),
            (Field::ServingEndpoints, _, Some(endpoints), _) => count(endpoints.serving),
            (Field::TerminatingEndpoints, _, Some(endpoints), _) => count(endpoints.terminating),
            (Field::Replicas, Some(counts), ..) => count(counts.replicas),
            (Field::ReadyReplicas, Some(counts), ..) => count(counts.ready_replicas),
            (Field::AvailableReplicas, Some(counts), ..) => count(counts.available_replicas),
            (Field::UpdatedReplicas, Some(counts), ..) => count(counts.updated_replicas),
            (Field::Active, Some(counts), ..) => count(counts.active),
            (Field::Succeeded, Some(counts), ..) => count(counts.succeeded),
            (Field::Failed, Some(counts), ..) => count(counts.failed),
            (Field::ObservedGeneration, Some(counts), ..) => count(counts.observed_generation),
            (Field::ObservedGeneration, .., Some(object)) => count(
                object
                    .conditions
                    .first()
                    .map_or(0, |it| it.observed_generation),
            ),
            (Field::Generation, .., Some(object)) => count(object.generation),
            _ => Seen::Text("true".into()),
        }
    }

    fn conditions(&self, id: &ObjectId) -> Conditions {
        let of_object = self
            .state
            .objects
            .get(id)
            .into_iter()
            .flat_map(|object| &object.conditions);
        let of_object: Vec<Condition> = of_object.map(|each| each.condition()).collect();
        self.state
            .workloads
            .get(id)
            .map_or_else(|| of_object.into(), |status| status.conditions.clone())
    }
}

/// `ready` is the READY cell where that is what the claim gives, and otherwise the Ready condition.
fn of_pod(row: &Row, field: Field, claims: &[Claim]) -> Seen {
    let wants_cell = || {
        claims
            .iter()
            .any(|claim| matches!(claim, Claim::Text(Field::Ready, wanted) if wanted.contains('/')))
    };
    match field {
        Field::Ready if wants_cell() => Seen::Text(row.ready.to_string()),
        Field::Ready => Seen::Text(row.is_ready().to_string()),
        Field::Status => Seen::Text(row.status.to_string()),
        Field::Phase => Seen::Text(row.phase.to_string()),
        Field::Restarts => Seen::Count(row.restarts.count.into()),
        _ => Seen::Text("true".into()),
    }
}

fn of_container(status: &ContainerStatus, field: Field) -> Seen {
    match field {
        Field::Ready => Seen::Text(status.ready.to_string()),
        Field::Status => Seen::Text(
            status
                .reason
                .as_ref()
                .map_or("Running", Reason::as_str)
                .to_owned(),
        ),
        Field::Restarts => Seen::Count(status.restart_count.into()),
        _ => exit_code(
            status
                .exit_code
                .or(status.last_state.as_ref().map(|last| last.exit_code)),
        ),
    }
}

fn of_run(run: &Run, field: Field) -> Seen {
    match field {
        Field::Waited => run.waited.map_or(Seen::Nothing, Seen::Time),
        Field::Lived => run.lived().map_or(Seen::Nothing, Seen::Time),
        Field::ExitCode => exit_code(run.exit.map(|exit| exit.1)),
        _ => Seen::Text("true".into()),
    }
}

fn exit_code(code: Option<i32>) -> Seen {
    code.map_or(Seen::Nothing, |code| {
        Seen::Count(code.unsigned_abs().into())
    })
}

/// Of what is not there, only `exists: false` holds.
fn absent(claims: &[Claim], subject: String) -> Result<(), Mismatch> {
    match claims {
        [Claim::Text(Field::Exists, wanted)] if wanted == "false" => Ok(()),
        _ => Err(Mismatch {
            subject,
            field: Field::Exists.to_string(),
            wanted: "true".into(),
            seen: "false".into(),
        }),
    }
}

fn hold(
    claims: &[Claim],
    subject: impl Fn() -> String,
    look: impl Fn(Field) -> Seen,
    conditions: &Conditions,
) -> Result<(), Mismatch> {
    for claim in claims {
        let (field, wanted, seen): (&dyn std::fmt::Display, &dyn std::fmt::Display, _) = match claim
        {
            Claim::Text(field, wanted) => (field, wanted, look(*field)),
            Claim::Count(field, wanted) => (field, wanted, look(*field)),
            Claim::Span(field, wanted) => (field, wanted, look(*field)),
            Claim::Condition(wanted) => {
                let seen = conditions.get(&wanted.kind);
                if seen.is_some_and(|seen| {
                    seen == wanted || wanted.reason.is_none() && seen.status == wanted.status
                }) {
                    continue;
                }
                let seen = seen.map_or("none".to_owned(), Condition::value);
                return Err(Mismatch {
                    subject: subject(),
                    field: wanted.kind.to_string(),
                    wanted: wanted.value(),
                    seen,
                });
            }
        };
        let (holds, seen) = match (claim, seen) {
            (Claim::Text(_, wanted), Seen::Text(seen)) => (*wanted == seen, seen),
            (Claim::Count(_, wanted), Seen::Count(seen)) => {
                (wanted.contains(seen), seen.to_string())
            }
            (Claim::Span(_, wanted), Seen::Time(seen)) => (wanted.contains(seen), seen.to_string()),
            _ => (false, "none".to_owned()),
        };
        if !holds {
            return Err(Mismatch {
                subject: subject(),
                field: field.to_string(),
                wanted: wanted.to_string(),
                seen,
            });
        }
    }
    Ok(())
}
